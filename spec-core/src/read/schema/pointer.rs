//! JSON pointers (RFC 6901) into a document.

use crate::read::{Data, Node};

pub(super) fn resolve<'a>(root: &'a Node, pointer: &str) -> Option<&'a Node> {
    pointer.split('/').skip(1).try_fold(root, |node, token| {
        let key = token.replace("~1", "/").replace("~0", "~");
        match &node.data {
            Data::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => node.get(&key),
        }
    })
}

/// The pointer to the first object of this sort.
pub(super) fn search(node: &Node, is_sought: &dyn Fn(&Node) -> bool) -> Option<String> {
    if is_sought(node) {
        return Some(String::new());
    }
    let within = |key: &str, child| {
        Some(format!("/{}{}", key.replace('~', "~0").replace('/', "~1"), search(child, is_sought)?))
    };
    match &node.data {
        Data::Array(items) => {
            items.iter().enumerate().find_map(|(at, item)| within(&at.to_string(), item))
        }
        _ => node.entries().iter().find_map(|entry| within(&entry.key, &entry.value)),
    }
}
