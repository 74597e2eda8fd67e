//! The column that a parameter's type and attributes describe.

use casewise::emit::macro_support::{Shape, Sources};
use casewise::inline::Description;
use quote::ToTokens;
use syn::{Error, Type};

use super::forms;
use super::listed::{self, Listed};
use crate::attributes::Attributes;
use crate::types;

pub(super) struct Described {
    pub keys: Description,
    pub listed: Vec<Listed>,
    /// The values are the listed expressions, and no others.
    pub is_only_listed: bool,
    /// Of what is within any option and list.
    pub shape: Shape,
}

pub(super) fn describe(
    ty: &Type,
    attributes: &Attributes,
    sources: &Sources,
) -> syn::Result<Described> {
    if let Some(attribute) = attributes.get("variant") {
        let message = "`#[variant]` is for the values of a spec file\nhelp: list the variants, \
                       as in `#[values(Mode::Strict, Mode::Lax)]`";
        return Err(Error::new_spanned(attribute, message));
    }
    let own = types::optional(ty).unwrap_or(ty);
    let is_bytes = types::item(own).and_then(types::name).is_some_and(|name| name == "u8");
    let has_item_form =
        attributes.get("range").is_some() || (attributes.get("text").is_some() && !is_bytes);
    if attributes.get("list").is_none() && !(has_item_form && types::is_list(own)) {
        return single(ty, attributes, sources);
    }
    let item = types::item(own).ok_or_else(|| {
        Error::new_spanned(ty, "`#[list]` needs a type such as `Vec<T>` or `&[T]`")
    })?;
    let (item, mut keys) = (single(item, attributes, sources)?, Description::default());
    forms::list(attributes, &mut keys)?;
    if types::name(types::referent(own)).is_some_and(|name| name.ends_with("Set")) {
        keys.set("uniqueItems", true);
    }
    keys.set("items", item.keys.to_column());
    if types::optional(ty).is_some() {
        keys.set("nullable", true);
    }
    Ok(Described { keys, ..item })
}

/// A value that is no list of the attribute's values, though it may be an `Option` of them.
fn single(ty: &Type, attributes: &Attributes, sources: &Sources) -> syn::Result<Described> {
    let (inner, mut keys) = (types::optional(ty), Description::default());
    let shape = Shape::of(inner.unwrap_or(ty).to_token_stream(), sources);
    if inner.is_some() {
        keys.set("nullable", true);
    }
    let listed = listed::describe(attributes, inner.is_some(), &mut keys)?;
    let has_values = attributes.get("values").is_some();
    let is_only_listed = match (attributes.get("range"), attributes.get("text")) {
        (Some(_), Some(second)) => {
            return Err(Error::new_spanned(second, "`#[text]` does not go with `#[range]`"));
        }
        (Some(attribute), None) => {
            forms::range((attributes, attribute), &shape, &mut keys).map(|()| false)?
        }
        (None, Some(_)) => forms::text(attributes, &mut keys).map(|()| false)?,
        (None, None) if has_values => true,
        (None, None) if matches!(shape, Shape::Bool) => {
            keys.set("type", "boolean");
            false
        }
        (None, None) => return Err(Error::new_spanned(ty, missing_attribute(&shape))),
    };
    if is_only_listed && keys.get("valid").is_none() {
        let message = "there are no values\nhelp: list some in `#[values(…)]`";
        return Err(Error::new_spanned(attributes.get("values"), message));
    }
    if let Some(unseen) = listed.iter().find(|it| !it.is_constant && !is_only_listed) {
        let message = "a macro cannot see this value, to place it among the others\n\
                       help: write a literal, or list all the values";
        return Err(Error::new_spanned(&unseen.expression, message));
    }
    Ok(Described { keys, listed, is_only_listed, shape })
}

fn missing_attribute(shape: &Shape) -> String {
    let advice = match shape {
        Shape::Integer { .. } | Shape::NonZero(_) => "`#[range(1..=12)]` or `#[values(…)]`",
        Shape::Float { .. } => "`#[range(0.5..=9.5)]` or `#[values(…)]`",
        Shape::Text => "`#[text(1..=20)]` or `#[values(…)]`",
        Shape::List(_) => "`#[list(..=8)]` and an attribute for the items, or `#[values(…)]`,",
        _ => "`#[values(…)]`",
    };
    format!("this parameter has no values\nhelp: put {advice} before it")
}
