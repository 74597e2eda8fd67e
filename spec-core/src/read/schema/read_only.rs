//! A request need not have what only responses do, so nothing requires a `readOnly` property.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::tree::{Choice, Id, Schema, Tree};

/// Takes such properties out of `required`, also where another part of `allOf` says `readOnly`.
pub(super) fn release(tree: &mut Tree, ids: impl IntoIterator<Item = Id>) {
    let mut done = HashSet::new();
    for id in ids {
        release_one(tree, id, &mut done);
    }
}

/// The parts come first, so that one which says `readOnly` itself needs no copy.
fn release_one(tree: &mut Tree, id: Id, done: &mut HashSet<Id>) {
    if !done.insert(id) {
        return;
    }
    for part in tree[id].beside().collect_vec() {
        release_one(tree, part, done);
    }
    let parts = tree.with_all_beside([id]);
    let properties = parts.iter().flat_map(|&part| &tree[part].properties);
    let read_only = properties.filter(|(_, property)| tree.is_read_only(*property));
    let mut names: Vec<String> = read_only.map(|(name, _)| name.clone()).collect();
    // What one alternative only returns, another may take.
    let alternatives =
        parts.iter().flat_map(|&part| &tree[part].choices).flat_map(Choice::outcomes);
    let alternatives = alternatives.collect_vec();
    names.retain(|name| {
        let is_taken =
            alternatives.iter().any(|&it| is_read_only_in(tree, it, name) == Some(false));
        !is_taken || is_read_only_in(tree, id, name) == Some(true)
    });
    if let Some(schema) = not_requiring(tree, id, &names) {
        tree.schemas[id] = Arc::new(schema);
    }
}

/// What the schema and its `allOf` say of the property, if they describe it.
fn is_read_only_in(tree: &Tree, id: Id, name: &str) -> Option<bool> {
    let own = tree[id].properties.iter().filter(|(own, _)| own == name);
    let own = own.map(|(_, property)| tree.is_read_only(*property));
    own.chain(tree[id].all_of.iter().filter_map(|&part| is_read_only_in(tree, part, name))).max()
}

/// The schema without these names in any `required`, if it has one of them. A part that changes is
/// copied, since elsewhere it may describe a value whose property is not `readOnly`.
fn not_requiring(tree: &mut Tree, id: Id, names: &[String]) -> Option<Schema> {
    if !tree.any_beside(id, &|schema| schema.required.iter().any(|name| names.contains(name))) {
        return None;
    }
    let mut schema = tree[id].clone();
    schema.required.retain(|name| !names.contains(name));
    let chosen = schema.choices.iter_mut().flat_map(Choice::outcomes_mut);
    for part in schema.all_of.iter_mut().chain(chosen) {
        if let Some(copy) = not_requiring(tree, *part, names) {
            *part = tree.add(Schema { likeness: None, ..copy });
        }
    }
    Some(schema)
}
