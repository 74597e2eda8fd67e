//! The examples that stand beside a schema, in a parameter or a media type.

use super::columns::{column, listed, set_listed};
use crate::expr::ColumnId;
use crate::judge::allows;
use crate::model::{Form, Model};
use crate::read::Node;
use crate::read::schema::Schemas;
use crate::value::Value;

/// The holder's `example`, or else the first of its `examples` that has a value.
pub(super) fn beside(holder: &Node, schemas: &mut Schemas) -> Option<Value> {
    holder.get("example").and_then(Node::to_example).or_else(|| {
        holder.get("examples")?.entries().iter().find_map(|entry| {
            let example = schemas.follow(&entry.value).ok()?;
            example.get("value").or(example.get("dataValue"))?.to_example()
        })
    })
}

/// Makes each example the first of its column, where it is valid. Says whether any was.
pub(super) fn list(document: &mut Node, model: &Model, examples: &[(String, Value)]) -> bool {
    let mut has_any = false;
    for (path, example) in examples {
        if let Some(id) = model.ids().find(|&id| model.column(id).path == *path) {
            has_any |= list_one(document, model, id, example);
        }
    }
    has_any
}

fn list_one(document: &mut Node, model: &Model, id: ColumnId, example: &Value) -> bool {
    let own = model.column(id);
    if matches!(own.field.form, Form::Object(_)) {
        let mut has_any = false;
        for &child in &own.children {
            if let Some(part) = example.get(&model.column(child).field.name) {
                has_any |= list_one(document, model, child, part);
            }
        }
        return has_any;
    }
    // YAML makes a number of an id that is written without quotes.
    let as_text = example.as_number().map(|number| Value::text(number.to_string()));
    let mut readings = [example.clone()].into_iter().chain(as_text);
    let example = readings.find(|it| *it != Value::Null && allows(&own.field, it));
    let names = model.names(id);
    let (Some(example), Some(node)) = (example, column(document, &names)) else { return false };
    if !own.field.valid.is_empty() || own.field.examples.first() == Some(&example) {
        return false;
    }
    let all = [&[Node::of(&example, node.span)], listed(node, "examples")].concat();
    set_listed(node, "examples", all);
    true
}
