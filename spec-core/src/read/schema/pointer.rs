//! JSON pointers (RFC 6901) into a document.

use crate::read::{Data, Node};

pub(super) fn resolve<'a>(root: &'a Node, pointer: &str) -> Option<&'a Node> {
    keys(pointer).try_fold(root, |node, key| match &node.data {
        Data::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => node.get(&key),
    })
}

pub(super) fn resolve_mut<'a>(root: &'a mut Node, pointer: &str) -> Option<&'a mut Node> {
    keys(pointer).try_fold(root, |node, key| match &mut node.data {
        Data::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        Data::Object(entries) => Some(&mut entries.iter_mut().find(|it| it.key == key)?.value),
        _ => None,
    })
}

/// The pointer from an object to one of its keys.
pub(super) fn step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn keys(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|token| token.replace("~1", "/").replace("~0", "~"))
}
