//! A request need not have what only responses do, so nothing requires a `readOnly` property.

use std::sync::Arc;

use super::tree::{Id, Tree};

/// Takes such properties out of `required`, also where another part of `allOf` says `readOnly`.
pub(super) fn release(tree: &mut Tree, id: Id) {
    let parts = tree.with_all_beside([id]);
    let properties = parts.iter().flat_map(|&part| &tree[part].properties);
    let read_only = properties.filter(|(_, property)| tree.is_read_only(*property));
    let names: Vec<String> = read_only.map(|(name, _)| name.clone()).collect();
    for part in parts {
        if tree[part].required.iter().any(|name| names.contains(name)) {
            Arc::make_mut(&mut tree.schemas[part]).required.retain(|name| !names.contains(name));
        }
    }
}
