//! Which keywords each draft has, and what to say of a key that is not read.

use crate::error::{Note, Span, nearest, suggest};
use crate::read::node::Entry;
use crate::read::{Data, Node};

/// Keywords that hold instances, in which `type` and `$ref` are keys like any other.
pub(in crate::read) const INSTANCES: [&str; 5] =
    ["const", "enum", "default", "example", "examples"];

/// Keywords whose own keys are the user's names, which may be spelt like keywords.
pub(in crate::read) const MAPS: [&str; 9] = [
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
    "$defs",
    "definitions",
    "schemas",
    "parameters",
    "requestBodies",
];

const UNSUPPORTED: [&str; 4] = ["unevaluatedItems", "minContains", "maxContains", "extends"];

/// A key that is nearly one of these is more likely a slip than an annotation.
pub(super) const LIMITS: [&str; 19] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "minItems",
    "maxItems",
    "uniqueItems",
    "required",
    "properties",
    "additionalProperties",
    "patternProperties",
    "propertyNames",
    "minProperties",
    "maxProperties",
    "dependentRequired",
];

/// A draft of JSON Schema. The third is read as the fourth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub(super) enum Edition {
    Four,
    Six,
    Seven,
    Of2019,
    Of2020,
}

impl Edition {
    /// The one that a `$schema` names.
    pub fn named(uri: &str) -> Option<Edition> {
        let signs = [
            ("draft-03", Edition::Four),
            ("draft-04", Edition::Four),
            ("draft-06", Edition::Six),
            ("draft-0", Edition::Seven),
            ("2019-09", Edition::Of2019),
            ("2020-12", Edition::Of2020),
        ];
        signs.into_iter().find(|(sign, _)| uri.contains(sign)).map(|(_, edition)| edition)
    }

    /// Whether all that stands beside a `$ref` is ignored.
    pub fn has_lone_references(self) -> bool {
        self <= Edition::Seven
    }

    /// False only for a keyword of another draft.
    pub fn has(self, key: &str) -> bool {
        match key {
            "const" | "contains" | "propertyNames" => self > Edition::Four,
            "if" => self > Edition::Six,
            "$recursiveRef" => self == Edition::Of2019,
            "prefixItems" | "$dynamicRef" => self == Edition::Of2020,
            "additionalItems" => self < Edition::Of2020,
            "dependentRequired"
            | "dependentSchemas"
            | "unevaluatedProperties"
            | "unevaluatedItems" => self > Edition::Seven,
            "dependencies" => self <= Edition::Seven,
            _ => true,
        }
    }
}

/// An error for a keyword that decides validity, a warning for a likely slip, and nothing for an
/// annotation.
pub(super) fn unread(Entry { key, key_span, value }: &Entry) -> Option<Note> {
    if UNSUPPORTED.contains(&key.as_str()) && !is_trivial(key, value) {
        return Some(unsupported(
            *key_span,
            format!("`{key}` decides validity, and is not supported"),
        ));
    }
    let is_slip =
        |&meant: &&str| meant != key && key.len() > 4 && strsim::osa_distance(key, meant) <= 2;
    let meant = nearest(key, LIMITS).filter(is_slip)?;
    let message = format!("`{key}` is no keyword, so it is ignored");
    Some(Note::error(*key_span, message, suggest(key, [meant])).into_warning())
}

pub(super) fn unsupported(span: Span, message: String) -> Note {
    let hint =
        "remove it from a copy of the schema, and say what it meant with `rules` or listed values";
    Note::error(span, message, hint)
}

/// Whether the keyword, with this value, rules nothing out.
pub(super) fn is_trivial(key: &str, node: &Node) -> bool {
    match (key, &node.data) {
        ("minContains", Data::Number(count)) => count == "1",
        ("propertyNames", Data::Object(entries)) => entries
            .iter()
            .all(|entry| entry.key == "type" && entry.value.as_str() == Some("string")),
        (_, Data::Object(entries)) => entries.is_empty(),
        (_, data) => matches!(data, Data::Bool(true)),
    }
}
