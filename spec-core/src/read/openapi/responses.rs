//! Copies the schemas of an operation's successful responses, as far as emitted tests check them.

use indexmap::IndexSet;

use super::routes::Route;
use crate::model::Media;
use crate::read::schema::Schemas;
use crate::read::{Data, Node};
use crate::value::Value;

/// The keywords whose values are data.
const PLAIN: [&str; 15] = [
    "type",
    "nullable",
    "enum",
    "const",
    "required",
    "writeOnly",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
];

/// In some documents each schema leads to all others. References are followed nearest first, until
/// so many schemas have been copied for one operation.
const MOST_SCHEMAS: usize = 400;

/// The entries `responses` and `schemas` of a spec's `http`.
pub(super) fn read(
    route: &Route,
    schemas: &mut Schemas,
) -> [(&'static str, Vec<(String, Value)>); 2] {
    let mut copier = Copier::default();
    let mut responses = Vec::new();
    let all = route.responses.iter().flat_map(Node::entries);
    for entry in all.filter(|entry| entry.key.starts_with(['2', '3'])) {
        let response = schemas.follow(&entry.value).ok();
        let schema = response.and_then(|response| json_schema(&response, schemas));
        let schema = schema.map_or(Value::Bool(true), |schema| copier.copy(&schema));
        responses.push((entry.key.to_ascii_uppercase(), schema));
    }
    let (mut named, mut at) = (Vec::new(), 0);
    while let Some(reference) = copier.references.get_index(at).cloned()
        && copier.count < MOST_SCHEMAS
    {
        let node = Node::object(route.span, [("$ref", Node::text(&reference, route.span))]);
        if let Ok(target) = schemas.follow(&node) {
            named.push((reference, copier.copy(&target)));
        }
        at += 1;
    }
    [("responses", responses), ("schemas", named)]
}

fn json_schema(response: &Node, schemas: &mut Schemas) -> Option<Node> {
    let Some(content) = response.get("content") else { return response.get("schema").cloned() };
    let is_json = |key: &str| Media::of(key) == Some(Media::Json) || key == "*/*";
    let media = content.entries().iter().find(|entry| is_json(&entry.key))?;
    schemas.follow(&media.value).ok()?.get("schema").cloned()
}

#[derive(Default)]
struct Copier {
    references: IndexSet<String>,
    count: usize,
}

impl Copier {
    fn copy(&mut self, schema: &Node) -> Value {
        if let Data::Bool(truth) = schema.data {
            return Value::Bool(truth);
        }
        self.count += 1;
        let mut kept = Vec::new();
        for entry in schema.entries() {
            let (key, node) = (&*entry.key, &entry.value);
            let value = match key {
                // One that leads to another file would put this machine's paths into the tests.
                "$ref" => node.as_str().filter(|it| it.starts_with('#')).map(|reference| {
                    self.references.insert(reference.to_owned());
                    Value::text(reference)
                }),
                "properties" => {
                    let each =
                        node.entries().iter().map(|it| (it.key.clone(), self.copy(&it.value)));
                    Some(Value::Object(each.collect()))
                }
                "allOf" | "anyOf" | "oneOf" | "prefixItems" => {
                    Some(Value::Array(node.items().iter().map(|it| self.copy(it)).collect()))
                }
                "additionalProperties" if schema.get("patternProperties").is_some() => None,
                "items" | "additionalProperties" => Some(self.copy(node)),
                _ => PLAIN.contains(&key).then(|| node.to_example()).flatten(),
            };
            kept.extend(value.map(|value| (entry.key.clone(), value)));
        }
        Value::Object(kept)
    }
}
