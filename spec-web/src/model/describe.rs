//! An element as a model is shown it.

use std::collections::BTreeSet;

use casewise::error::wording::first_words;
use serde_json::{Value, json};
use url::{Position, Url};

use crate::page::{Choice, Element};

const LONGEST_TEXT: usize = 80;
const MOST_OPTIONS: usize = 15;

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
    let length = |limit: Option<u64>| limit.map(|limit| limit.to_string()).unwrap_or_default();
    let facts: [(&str, &str); 12] = [
        ("type", if element.kind.is_empty() { &element.role } else { &element.kind }),
        ("label", element.wording()),
        ("name", &element.name),
        ("placeholder", &element.placeholder),
        ("href", &public_address(&element.href)),
        ("under", &element.context),
        ("state", &states.join(" ")),
        ("min", limits.min.as_deref().unwrap_or_default()),
        ("max", limits.max.as_deref().unwrap_or_default()),
        ("minlength", &length(limits.min_length)),
        ("maxlength", &length(limits.max_length)),
        ("pattern", limits.pattern.as_deref().unwrap_or_default()),
    ];
    let mut description = json!({ "key": key });
    for (name, text) in facts.into_iter().filter(|(_, text)| !text.is_empty()) {
        description[name] = first_words(text, LONGEST_TEXT).into();
    }

    let mut options: Vec<&Choice> =
        limits.options.iter().filter(|choice| !choice.disabled).collect();
    if options.len() > MOST_OPTIONS {
        let is_wanted = |word: &str| wanted.contains(&word.to_lowercase());
        options.sort_by_key(|choice| !choice.label.split_whitespace().any(is_wanted));
        options.truncate(MOST_OPTIONS);
    }
    if !options.is_empty() {
        let labels = options.iter().map(|choice| first_words(&choice.label, LONGEST_TEXT));
        description["options"] = Value::from_iter(labels);
    }
    description.to_string()
}

/// An address without what may be secret in it: a user and password, and the query.
pub(crate) fn public_address(address: &str) -> String {
    let bare = address.split('?').next().unwrap_or_default();
    match Url::parse(bare).ok().filter(Url::has_host) {
        Some(url) => format!("{}://{}", url.scheme(), &url[Position::BeforeHost..]),
        None => bare.to_owned(),
    }
}
