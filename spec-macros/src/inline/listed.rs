//! `#[values(…)]` and `#[invalid(…)]`.

use casewise::Value;
use casewise::inline::Description;
use itertools::Itertools;
use syn::Expr;

use super::token::{bare, constant, name, spelling};
use crate::attributes::Attributes;

/// A listed expression, and what stands for it in the spec.
#[derive(Clone)]
pub(crate) struct Listed {
    pub token: Value,
    pub expression: Expr,
    /// The token is the value itself, and not just its name.
    pub is_constant: bool,
}

/// Adds the listed values to `keys`. Within an `Option`, `Some(x)` is `x`, and `None` is null.
pub(super) fn describe(
    attributes: &Attributes,
    is_in_option: bool,
    keys: &mut Description,
) -> syn::Result<Vec<Listed>> {
    let mut written = Vec::new();
    for (attribute, key) in [("values", "valid"), ("invalid", "invalid")] {
        for argument in attributes.arguments(attribute)? {
            let (label, expression) = match argument {
                Expr::Assign(pair) => (Some(label(&pair.left)), *pair.right),
                expression => (None, expression),
            };
            match is_in_option.then(|| within_option(&expression)) {
                Some(None) => keys.set("nullable", key == "valid"),
                Some(Some(inner)) => written.push((key, label, inner.clone())),
                None => written.push((key, label, expression)),
            }
        }
    }
    let names = written.iter().filter_map(|(.., expression)| name(expression)).counts();
    let listed = written.into_iter().map(|(key, label, expression)| {
        let (value, spelt) = (constant(&expression), spelling(&expression));
        let is_constant = label.is_none() && value.is_some();
        let name = name(&expression).filter(|name| names[name] == 1);
        let token =
            label.map(Value::from).or(value).unwrap_or(name.unwrap_or(spelt.clone()).into());
        if !is_constant && token.as_str() != Some(&spelt) {
            keys.add("synonyms", [token.clone(), spelt.into()]);
        }
        keys.add(key, token.clone());
        Listed { token, expression, is_constant }
    });
    Ok(listed.collect())
}

fn label(written: &Expr) -> String {
    let text = constant(written).and_then(|value| value.as_str().map(str::to_owned));
    text.unwrap_or_else(|| spelling(written))
}

/// What the expression gives an `Option`: nothing, or this.
fn within_option(expression: &Expr) -> Option<&Expr> {
    let is_named = |expression, word: &str| name(expression).is_some_and(|name| name == word);
    match bare(expression) {
        Expr::Call(call) if is_named(&call.func, "Some") => call.args.first(),
        Expr::Path(_) if ["None", "Option::None"].contains(&&*spelling(expression)) => None,
        _ => Some(expression),
    }
}

/// The token of a value that `include` names: a listed one, its label, or a literal.
pub(super) fn token_of(wanted: &Expr, listed: &[Listed]) -> Option<Value> {
    let find = |wanted: &Expr| {
        let spelt = spelling(wanted);
        let is_it =
            |it: &&Listed| spelling(&it.expression) == spelt || it.token.as_str() == Some(&spelt);
        listed.iter().find(is_it).map(|it| it.token.clone()).or_else(|| constant(wanted))
    };
    find(wanted).or_else(|| within_option(wanted).map_or(Some(Value::Null), find))
}
