//! Rewrites what only OpenAPI's schemas say into keywords that the reader of schemas knows.

use super::facets::names_type;
use crate::read::schema::{INSTANCES, MAPS};
use crate::read::{Data, Node};

/// The formats of whole numbers, each with its least and its greatest.
const WHOLE_FORMATS: [(&str, i128, i128); 4] = [
    ("int32", i32::MIN as i128, i32::MAX as i128),
    ("int64", i64::MIN as i128, i64::MAX as i128),
    ("uint32", 0, u32::MAX as i128),
    ("uint64", 0, u64::MAX as i128),
];

pub(in crate::read) fn amend(root: &mut Node) {
    // OpenAPI 3.2 has its own word for the address that references start from.
    if let Some(address) = root.get("$self").cloned() {
        root.set("$id", address);
    }
    visit(root, root.get("swagger").is_some());
}

fn visit(node: &mut Node, is_swagger: bool) {
    match &mut node.data {
        Data::Array(items) => items.iter_mut().for_each(|item| visit(item, is_swagger)),
        Data::Object(entries) => {
            for entry in entries.iter_mut().filter(|entry| !INSTANCES.contains(&&*entry.key)) {
                match &mut entry.value.data {
                    Data::Object(named) if MAPS.contains(&&*entry.key) => {
                        named.iter_mut().for_each(|each| visit(&mut each.value, is_swagger));
                    }
                    _ => visit(&mut entry.value, is_swagger),
                }
            }
            if is_swagger {
                upgrade_keywords(node);
            }
            spell_numbers(node);
        }
        _ => {}
    }
}

/// Swagger 2's words, and those that its tools agree on, as OpenAPI 3.0 has them.
fn upgrade_keywords(schema: &mut Node) {
    if let Some(span) =
        schema.get("type").filter(|it| it.as_str() == Some("file")).map(|it| it.span)
    {
        schema.set("type", Node::text("string", span));
        schema.set("format", Node::text("binary", span));
    }
    for (old, new) in [("x-nullable", "nullable"), ("x-example", "example")] {
        if let Some(value) = schema.get(old).cloned() {
            schema.set(new, value);
        }
    }
    if let Some(name) = schema.get("discriminator").filter(|it| it.as_str().is_some()).cloned() {
        schema.set("discriminator", Node::object(name.span, [("propertyName", name)]));
    }
}

/// A string with a number's format holds such a number, as in `"9007199254740993"`. APIs send
/// numbers so where JavaScript would round them.
fn spell_numbers(schema: &mut Node) {
    let Some(format) = schema.get("format") else { return };
    let is_string = schema.get("type").is_some_and(|types| names_type(types, "string"));
    let says_more = ["pattern", "enum", "const", "not"].iter().any(|key| schema.get(key).is_some());
    if !is_string || says_more {
        return;
    }
    let (span, name) = (format.span, format.as_str().unwrap_or_default());
    let mut examples = schema.get("examples").map_or(&[][..], Node::items).to_vec();
    if let Some(&(_, least, greatest)) = WHOLE_FORMATS.iter().find(|(own, ..)| *own == name) {
        let text = |number: i128| Node::text(&number.to_string(), span);
        examples.extend([7, greatest].map(text));
        let beyond = Node::list(span, [least - 1, greatest + 1].map(text));
        schema.set("pattern", Node::text(if least < 0 { "^-?[0-9]+$" } else { "^[0-9]+$" }, span));
        schema.set("not", Node::object(span, [("enum", beyond)]));
    } else if matches!(name, "decimal" | "double" | "float") {
        examples.push(Node::text("1.5", span));
    } else {
        return;
    }
    schema.set("examples", Node::list(span, examples));
}
