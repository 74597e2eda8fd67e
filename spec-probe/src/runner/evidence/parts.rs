//! Takes an input apart, and says of each value how firmly the tool's schema promises it.

use serde_json::{Map, Value};

use crate::javascript::{canonical, same};

/// How many schemas are read for one value, through references and alternatives.
const MOST_SCHEMAS: usize = 64;
/// Limits from here on are those of a machine's integers, which SDKs add unasked.
const MACHINE_LIMIT: f64 = i32::MAX as f64;
/// The last words of the keys of ids, and of places in data that may end before the schema's limit.
const REFERENCES: [&str; 10] =
    ["id", "ids", "pid", "uid", "pk", "page", "offset", "index", "line", "row"];

/// One value of an input, at any depth.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    /// Like `filter.tags[]`.
    pub path: String,
    /// Its JSON, or nothing for a key that is left out.
    pub value: String,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// A member of an `enum`, a boolean or null.
    Named,
    /// An optional key that is left out.
    Absent,
    /// It is at the limit that this keyword sets.
    Limit(&'static str),
    /// A number between two limits.
    Within,
    /// Any other value. It may be well-formed and still mean nothing to the server.
    Guess,
}

impl Part {
    pub fn number(&self) -> Option<f64> {
        self.value.parse().ok()
    }

    pub fn is_list(&self) -> bool {
        self.value.starts_with('[')
    }

    /// Whether it stands for a thing that may not exist, as `orderId` and `issue_number` do.
    pub fn names_a_thing(&self) -> bool {
        let key = self.path.rsplit('.').next().unwrap_or_default().trim_end_matches("[]");
        let word = last_word(key);
        let is_numbered = word == "number" && key.len() > word.len();
        !self.is_list() && (is_numbered || REFERENCES.contains(&word.as_str()))
    }

    /// Whether it is `other`, or the array that holds it, or one of its items.
    pub fn is_related_to(&self, other: &Part) -> bool {
        let holds = |outer: &str, inner: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
        };
        holds(&self.path, &other.path) || holds(&other.path, &self.path)
    }
}

/// In lowercase, from a key in any style.
fn last_word(key: &str) -> String {
    let mut word = String::new();
    let mut follows_lowercase = false;
    for c in key.chars() {
        if !c.is_alphanumeric() || (c.is_uppercase() && follows_lowercase) {
            word.clear();
        }
        word.extend(c.to_lowercase().filter(|c| c.is_alphanumeric()));
        follows_lowercase = c.is_lowercase();
    }
    word
}

/// The parts of an input, sorted and each once.
pub(super) fn of(input: &Map<String, Value>, root: &Value) -> Vec<Part> {
    let mut reader = Reader { root, parts: Vec::new() };
    reader.object("", input, &reader.expand(vec![root]));
    reader.parts.sort();
    reader.parts.dedup();
    reader.parts
}

struct Reader<'a> {
    root: &'a Value,
    parts: Vec<Part>,
}

impl<'a> Reader<'a> {
    /// The schemas, with those that they refer to or are made of.
    fn expand(&self, mut schemas: Vec<&'a Value>) -> Vec<&'a Value> {
        let mut next = 0;
        while let Some(&schema) = schemas.get(next).filter(|_| next < MOST_SCHEMAS) {
            let pointer = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
            schemas.extend(pointer.and_then(|pointer| self.root.pointer(pointer)));
            for keyword in ["allOf", "anyOf", "oneOf"] {
                schemas.extend(schema[keyword].as_array().into_iter().flatten());
            }
            next += 1;
        }
        schemas
    }

    fn object(&mut self, path: &str, entries: &Map<String, Value>, schemas: &[&'a Value]) {
        let declared = || schemas.iter().filter_map(|&schema| schema["properties"].as_object());
        let join = |key: &str| if path.is_empty() { key.into() } else { format!("{path}.{key}") };
        for (key, value) in entries {
            let own = declared().filter_map(|properties| properties.get(key)).collect();
            self.value(join(key), value, own);
        }
        for key in declared().flat_map(Map::keys).filter(|key| !entries.contains_key(*key)) {
            let (path, value) = (join(key), String::new());
            self.parts.push(Part { path, value, standing: Standing::Absent });
        }
    }

    fn value(&mut self, path: String, value: &Value, schemas: Vec<&'a Value>) {
        let schemas = self.expand(schemas);
        match value {
            // An empty object has no parts of its own, so it is one itself.
            Value::Object(entries) if entries.is_empty() => self.object(&path, entries, &schemas),
            Value::Object(entries) => return self.object(&path, entries, &schemas),
            Value::Array(items) => {
                for item in items {
                    let own = schemas.iter().filter_map(|&schema| schema.get("items")).collect();
                    self.value(format!("{path}[]"), item, own);
                }
            }
            _ => {}
        }
        self.parts.push(Part {
            path,
            value: canonical(value),
            standing: standing(value, &schemas),
        });
    }
}

fn measure(value: &Value) -> f64 {
    match value {
        Value::String(text) => text.chars().count() as f64,
        Value::Array(items) => items.len() as f64,
        _ => value.as_f64().unwrap_or_default(),
    }
}

fn standing(value: &Value, schemas: &[&Value]) -> Standing {
    let names = |schema: &&Value| {
        let members = schema["enum"].as_array().into_iter().flatten();
        members.chain(schema.get("const")).any(|member| same(member, value))
    };
    if value.is_boolean() || value.is_null() || schemas.iter().any(names) {
        return Standing::Named;
    }
    // Each keyword, with how far inside it the last allowed measure lies.
    let keywords: &[(&str, f64)] = match value {
        Value::String(_) => &[("minLength", 0.0), ("maxLength", 0.0)],
        Value::Array(_) => &[("minItems", 0.0), ("maxItems", 0.0)],
        _ => &[
            ("minimum", 0.0),
            ("maximum", 0.0),
            ("exclusiveMinimum", 1.0),
            ("exclusiveMaximum", -1.0),
        ],
    };
    let measure = measure(value);
    let is_reached = |&&(keyword, step): &&(&str, f64)| {
        let applies = |schema: &&&Value| step == 0.0 || schema["type"] == "integer";
        let mut limits =
            schemas.iter().filter(applies).filter_map(|schema| schema[keyword].as_f64());
        limits.any(|limit| limit + step == measure && limit.abs() < MACHINE_LIMIT)
    };
    if let Some((keyword, _)) = keywords.iter().find(is_reached) {
        return Standing::Limit(keyword);
    }
    let is_stated = |keywords: [&str; 2]| {
        let limits = schemas.iter().flat_map(|schema| keywords.map(|it| schema[it].as_f64()));
        limits.flatten().any(|limit| limit.abs() < MACHINE_LIMIT)
    };
    let is_bounded =
        is_stated(["minimum", "exclusiveMinimum"]) && is_stated(["maximum", "exclusiveMaximum"]);
    // A fraction may be refused for its digits, which no limit speaks of.
    if is_bounded && (value.is_i64() || value.is_u64()) {
        Standing::Within
    } else {
        Standing::Guess
    }
}
