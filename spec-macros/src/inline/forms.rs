//! `#[range(…)]`, `#[text(…)]` and `#[list(…)]`.

use std::ops::Bound;

use casewise::Value;
use casewise::emit::macro_support::Shape;
use casewise::error::suggest;
use casewise::inline::Description;
use syn::{Attribute, Error, Expr, ExprRange, RangeLimits};

use super::token::{bare, constant, integer, name};
use crate::attributes::Attributes;

/// The named arguments of an attribute, each with its key in a spec.
type Names = &'static [(&'static str, &'static str)];

const RANGE: Names = &[("step", "step"), ("multiple_of", "multipleOf")];
const TEXT: Names = &[
    ("min_length", "minLength"),
    ("max_length", "maxLength"),
    ("pattern", "pattern"),
    ("format", "format"),
];
const LIST: Names =
    &[("min_size", "minItems"), ("max_size", "maxItems"), ("unique", "uniqueItems")];

pub(super) fn range(
    (attributes, attribute): (&Attributes, &Attribute),
    shape: &Shape,
    keys: &mut Description,
) -> syn::Result<()> {
    let (is_nonzero, number) = match shape {
        Shape::NonZero(inner) => (true, &**inner),
        other => (false, other),
    };
    match number {
        Shape::Integer { .. } => keys.set("type", "integer"),
        Shape::Float { .. } => keys.set("type", "number"),
        Shape::Text | Shape::Other => {}
        _ => {
            return Err(Error::new_spanned(
                attribute,
                "this type has no range\nhelp: use `#[values(…)]`",
            ));
        }
    }
    let mut ranges = Vec::new();
    for argument in unnamed(attributes.arguments("range")?, RANGE, keys)? {
        let Expr::Range(range) = bare(&argument) else {
            return Err(Error::new_spanned(argument, "expected a range, such as `1..=12`"));
        };
        ranges.push(ends(range, shape)?);
    }
    if ranges.is_empty() {
        let message = "there is no range\nhelp: write `1..=12`, or `..` for the whole type";
        return Err(Error::new_spanned(attribute, message));
    }
    keys.set_ranges(ranges, shape.edges());
    if is_nonzero {
        keys.add("untested", 0);
    }
    Ok(())
}

fn ends(range: &ExprRange, shape: &Shape) -> syn::Result<[Bound<Value>; 2]> {
    let end = |written: &Option<Box<Expr>>, is_excluded: bool| {
        let Some(written) = written else { return Ok(Bound::Unbounded) };
        let refuse = |message: String| Error::new_spanned(written, message);
        let limit = constant(written).ok_or_else(|| {
            refuse(
                "a macro cannot see this value\nhelp: write a literal, or like `u64::MAX`".into(),
            )
        })?;
        let is_whole = matches!(shape, Shape::Integer { .. } | Shape::NonZero(_));
        let before = integer(written).and_then(|it| it.checked_sub(1)).filter(|_| is_whole);
        let (limit, is_excluded) = match before.filter(|_| is_excluded) {
            Some(before) => (before.into(), false),
            None => (limit, is_excluded),
        };
        if !shape.holds(&limit) {
            return Err(refuse(format!("the parameter's type cannot hold {limit}")));
        }
        Ok(if is_excluded { Bound::Excluded(limit) } else { Bound::Included(limit) })
    };
    Ok([end(&range.start, false)?, end(&range.end, is_half_open(range))?])
}

fn is_half_open(range: &ExprRange) -> bool {
    matches!(range.limits, RangeLimits::HalfOpen(_))
}

pub(super) fn text(attributes: &Attributes, keys: &mut Description) -> syn::Result<()> {
    keys.set("type", "string");
    let lengths = unnamed(attributes.arguments("text")?, TEXT, keys)?;
    sizes(&lengths, ["minLength", "maxLength"], keys)
}

pub(super) fn list(attributes: &Attributes, keys: &mut Description) -> syn::Result<()> {
    let lengths = unnamed(attributes.arguments("list")?, LIST, keys)?;
    sizes(&lengths, ["minItems", "maxItems"], keys)
}

/// One size, or one range of them.
fn sizes(arguments: &[Expr], names: [&str; 2], keys: &mut Description) -> syn::Result<()> {
    let size = |written: &Expr| {
        let size = integer(written).and_then(|size| usize::try_from(size).ok());
        size.ok_or_else(|| {
            Error::new_spanned(written, "expected a size, or a range such as `1..=8`")
        })
    };
    let end = |written: &Option<Box<Expr>>, bound: fn(usize) -> Bound<usize>| {
        written.as_deref().map_or(Ok(Bound::Unbounded), |written| size(written).map(bound))
    };
    let ends = match arguments.iter().map(bare).collect::<Vec<_>>()[..] {
        [] => return Ok(()),
        [Expr::Range(range)] => {
            let upper = if is_half_open(range) { Bound::Excluded } else { Bound::Included };
            (end(&range.start, Bound::Included)?, end(&range.end, upper)?)
        }
        [one] => (Bound::Included(size(one)?), Bound::Included(size(one)?)),
        [_, second, ..] => return Err(Error::new_spanned(second, "there is a size already")),
    };
    keys.set_sizes(names, ends);
    Ok(())
}

/// Sets the named arguments, and gives the others. A name alone is `true`.
fn unnamed(arguments: Vec<Expr>, names: Names, keys: &mut Description) -> syn::Result<Vec<Expr>> {
    let key = |word: &str| names.iter().find(|(name, _)| *name == word).map(|(_, key)| *key);
    let mut others = Vec::new();
    for argument in arguments {
        if let Expr::Assign(pair) = &argument {
            let word = name(&pair.left).unwrap_or_default();
            let key = key(&word).ok_or_else(|| {
                let hint = suggest(&word, names.iter().map(|(name, _)| *name));
                Error::new_spanned(&pair.left, format!("`{word}` is no option\nhelp: {hint}"))
            })?;
            let unseen = || Error::new_spanned(&pair.right, "expected a literal");
            keys.set(key, constant(&pair.right).ok_or_else(unseen)?);
        } else if let Some(key) = name(&argument).and_then(|word| key(&word)) {
            keys.set(key, true);
        } else {
            others.push(argument);
        }
    }
    Ok(others)
}
