//! The JSON Schema of a tool's inputs, from a caller that has it as data.

use super::node::{MAX_DEPTH, too_deep};
use super::{Fence, Node, Reading, schema};
use crate::error::{Error, Notes, Source, Span};
use crate::value::Value;

pub(crate) fn read_input_schema(name: &str, schema: Value) -> Result<Reading, Error> {
    let (source, span) = (Source::nameless(""), Span::default());
    let tool = Value::object([("name", Value::text(name)), ("inputSchema", schema)]);
    if depth(&tool) > MAX_DEPTH {
        return Err(too_deep(span).into_error(&source));
    }
    schema::read(source, &Node::of(&tool, span), Fence::default(), Notes::default())
}

/// How many arrays and objects lie within each other.
fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.iter().map(|(_, it)| depth(it)).max().unwrap_or(0),
        _ => 0,
    }
}
