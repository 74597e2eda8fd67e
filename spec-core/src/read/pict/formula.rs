//! A translated predicate, and its text in the spec's expression language.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::parameter::Parameter;
use crate::expr::{Relation, write_literal, write_name};

#[derive(Clone)]
pub(super) enum Formula<'a> {
    Constant(bool),
    /// Whether each value of the parameter is allowed. Some are, and some are not.
    Among(&'a Parameter<'a>, Vec<bool>),
    Compare(&'a Parameter<'a>, Relation, &'a Parameter<'a>),
    Not(Box<Formula<'a>>),
    All(Vec<Formula<'a>>),
    Any(Vec<Formula<'a>>),
}

impl<'a> Formula<'a> {
    pub fn among(parameter: &'a Parameter<'a>, allowed: Vec<bool>) -> Formula<'a> {
        match allowed.iter().all_equal_value() {
            Ok(&truth) => Formula::Constant(truth),
            Err(_) => Formula::Among(parameter, allowed),
        }
    }

    pub fn negated(self) -> Formula<'a> {
        match self {
            Formula::Constant(truth) => Formula::Constant(!truth),
            Formula::Among(parameter, allowed) => {
                Formula::Among(parameter, allowed.into_iter().map(|truth| !truth).collect())
            }
            Formula::Not(inner) => *inner,
            other => Formula::Not(Box::new(other)),
        }
    }

    pub fn all(parts: Vec<Formula<'a>>) -> Formula<'a> {
        Formula::join(parts, false, Formula::All)
    }

    pub fn any(parts: Vec<Formula<'a>>) -> Formula<'a> {
        Formula::join(parts, true, Formula::Any)
    }

    fn join(mut parts: Vec<Self>, decisive: bool, join: fn(Vec<Self>) -> Self) -> Self {
        if parts.iter().any(|part| part.constant() == Some(decisive)) {
            return Formula::Constant(decisive);
        }
        parts.retain(|part| part.constant().is_none());
        match parts.len() {
            0 => Formula::Constant(!decisive),
            1 => parts.remove(0),
            _ => join(parts),
        }
    }

    pub fn constant(&self) -> Option<bool> {
        match self {
            Formula::Constant(truth) => Some(*truth),
            _ => None,
        }
    }
}

impl Display for Formula<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Formula::Constant(truth) => write!(f, "{truth}"),
            Formula::Among(parameter, allowed) => write_among(f, parameter, allowed),
            Formula::Compare(left, relation, right) => {
                write!(
                    f,
                    "{} {} {}",
                    write_name(left.name.text),
                    relation.sign(),
                    write_name(right.name.text)
                )
            }
            Formula::Not(inner) => write!(f, "not ({inner})"),
            Formula::All(parts) => write_joined(f, parts, " and "),
            Formula::Any(parts) => write_joined(f, parts, " or "),
        }
    }
}

fn write_joined(f: &mut fmt::Formatter<'_>, parts: &[Formula], word: &str) -> fmt::Result {
    let parts = parts.iter().format_with(word, |part, write| match part {
        Formula::Any(_) => write(&format_args!("({part})")),
        _ => write(part),
    });
    write!(f, "{parts}")
}

/// Names the allowed values, or the others where those are fewer.
fn write_among(f: &mut fmt::Formatter<'_>, parameter: &Parameter, allowed: &[bool]) -> fmt::Result {
    let count = allowed.iter().filter(|&&truth| truth).count();
    let names_allowed = 2 * count <= allowed.len();
    let named = parameter.values.iter().zip(allowed).filter(|(_, truth)| **truth == names_allowed);
    let named: Vec<_> = named.map(|(value, _)| write_literal(value)).collect();
    let name = write_name(parameter.name.text);
    match (&named[..], names_allowed) {
        ([only], true) => write!(f, "{name} == {only}"),
        ([only], false) => write!(f, "{name} != {only}"),
        (_, true) => write!(f, "{name} in [{}]", named.iter().format(", ")),
        (_, false) => write!(f, "{name} not in [{}]", named.iter().format(", ")),
    }
}
