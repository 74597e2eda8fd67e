//! Finds and edits the columns of a spec document.

use crate::read::{Data, Node};
use crate::value::Value;

/// The column that holds the request's body.
pub(super) const BODY: &str = "body";

pub(super) fn column<'a>(document: &'a mut Node, names: &[&str]) -> Option<&'a mut Node> {
    names.iter().try_fold(document, |parent, &name| {
        fields(parent)
            .iter_mut()
            .find(|field| field.get("name").and_then(Node::as_str) == Some(name))
    })
}

/// The columns of a spec, or of one of its objects.
pub(super) fn fields(parent: &mut Node) -> &mut [Node] {
    let holder =
        if parent.get("values").is_some() { parent.get_mut("values") } else { Some(parent) };
    holder.map(|holder| holder.items_mut("columns")).unwrap_or_default()
}

pub(super) fn remove(object: &mut Node, key: &str) {
    if let Data::Object(entries) = &mut object.data {
        entries.retain(|entry| entry.key != key);
    }
}

/// What the column lists under this key of its `values`.
pub(super) fn listed<'a>(column: &'a Node, key: &str) -> &'a [Node] {
    column.get("values").and_then(|values| values.get(key)).map_or(&[], Node::items)
}

/// Adds to what the column lists under this key of its `values`.
pub(super) fn list(column: &mut Node, key: &str, more: impl IntoIterator<Item = Value>) {
    let more = more.into_iter().map(|value| Node::of(&value, column.span));
    let all = listed(column, key).iter().cloned().chain(more).collect();
    set_listed(column, key, all);
}

/// Replaces what the column lists under this key of its `values`.
pub(super) fn set_listed(column: &mut Node, key: &str, items: Vec<Node>) {
    let span = column.span;
    let mut values = column.get("values").cloned().unwrap_or_else(|| Node::object(span, []));
    values.set(key, Node::list(span, items));
    column.set("values", values);
}
