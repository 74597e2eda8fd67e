//! An element as a model is shown it.

use std::collections::BTreeSet;

use serde::Serialize;
use url::{Position, Url};

use super::excerpt;
use crate::page::{Choice, Element};

const LONGEST_TEXT: usize = 80;
const MOST_OPTIONS: usize = 15;

#[derive(Serialize)]
struct Description<'a> {
    key: &'a str,
    #[serde(flatten, serialize_with = "as_map")]
    facts: Vec<(&'static str, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<String>,
}

/// One line of JSON, of bounded length, in which the page's text stands only inside strings.
/// Of many options, those with a word in `wanted` come first.
pub(crate) fn describe(key: &str, element: &Element, wanted: &BTreeSet<String>) -> String {
    let limits = &element.constraints;
    let states = [
        (limits.required, "required"),
        (limits.disabled, "disabled"),
        (limits.readonly, "readonly"),
        (element.hidden, "hidden"),
    ];
    let states: Vec<_> =
        states.into_iter().filter_map(|(holds, state)| holds.then_some(state)).collect();
    let length = |limit: Option<u64>| limit.map(|limit| limit.to_string());
    let facts = [
        ("type", Some(if element.kind.is_empty() { &element.role } else { &element.kind }.clone())),
        (
            "label",
            Some(if element.label.is_empty() { &element.text } else { &element.label }.clone()),
        ),
        ("name", Some(element.name.clone())),
        ("placeholder", Some(element.placeholder.clone())),
        ("href", Some(public_address(&element.href))),
        ("under", Some(element.context.clone())),
        ("state", Some(states.join(" "))),
        ("min", limits.min.clone()),
        ("max", limits.max.clone()),
        ("minlength", length(limits.min_length)),
        ("maxlength", length(limits.max_length)),
        ("pattern", limits.pattern.clone()),
    ];
    let facts =
        facts.into_iter().filter_map(|(name, text)| Some((name, excerpt(&text?, LONGEST_TEXT))));

    let mut options: Vec<&Choice> =
        limits.options.iter().filter(|choice| !choice.disabled).collect();
    if options.len() > MOST_OPTIONS {
        let is_wanted = |word: &str| wanted.contains(&word.to_lowercase());
        options.sort_by_key(|choice| !choice.label.split_whitespace().any(is_wanted));
    }
    let description = Description {
        key,
        facts: facts.filter(|(_, text)| !text.is_empty()).collect(),
        options: options
            .iter()
            .take(MOST_OPTIONS)
            .map(|it| excerpt(&it.label, LONGEST_TEXT))
            .collect(),
    };
    serde_json::to_string(&description).unwrap_or_default()
}

/// An address without what may be secret in it: a user and password, and the query.
pub(crate) fn public_address(address: &str) -> String {
    let bare = address.split('?').next().unwrap_or_default();
    match Url::parse(bare).ok().filter(Url::has_host) {
        Some(url) => format!("{}://{}", url.scheme(), &url[Position::BeforeHost..]),
        None => bare.to_owned(),
    }
}

fn as_map<S: serde::Serializer>(facts: &[(&str, String)], into: S) -> Result<S::Ok, S::Error> {
    into.collect_map(facts.iter().map(|(name, text)| (name, text)))
}
