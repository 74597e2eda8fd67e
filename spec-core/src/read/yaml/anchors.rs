//! Anchors and aliases, with a limit on what they may copy.

use std::collections::BTreeMap;

use crate::error::{Note, Span};
use crate::read::node::{Data, MAX_DEPTH, Node, too_deep};

/// A few lines of aliases of aliases can stand for billions of values.
const MOST_COPIED: usize = 1_000_000;
/// Text of this length takes about the memory of a value, and counts as one.
const BYTES_PER_VALUE: usize = 64;

#[derive(Default)]
pub(super) struct Anchors {
    defined: BTreeMap<usize, (Node, Size)>,
    copied: usize,
}

#[derive(Clone, Copy)]
struct Size {
    values: usize,
    /// The levels of lists and objects.
    height: usize,
}

impl Anchors {
    pub fn define(&mut self, id: usize, node: &Node) -> Result<(), Note> {
        let size = measure(node);
        spend(&mut self.copied, size, node.span)?;
        self.defined.insert(id, (node.clone(), size));
        Ok(())
    }

    /// The value of an alias. What is inside it keeps the place where it was written.
    pub fn copy(&mut self, id: usize, span: Span, depth: usize) -> Result<Node, Note> {
        let (node, size) = self.defined.get(&id).ok_or_else(|| {
            let hint = "a schema can refer to itself with `$ref`";
            Note::error(span, "this alias stands for a value that contains it", hint)
        })?;
        if depth + size.height > MAX_DEPTH + 1 {
            return Err(too_deep(span));
        }
        spend(&mut self.copied, *size, span)?;
        Ok(Node { span, data: node.data.clone() })
    }
}

fn spend(copied: &mut usize, size: Size, span: Span) -> Result<(), Note> {
    *copied += size.values;
    if *copied > MOST_COPIED {
        let message = format!(
            "the anchors and aliases up to here copy {copied} values, and the limit is {MOST_COPIED}"
        );
        return Err(Note::error(span, message, "use fewer aliases, or share schemas with `$ref`"));
    }
    Ok(())
}

fn measure(node: &Node) -> Size {
    let of_text = |text: &str| 1 + text.len() / BYTES_PER_VALUE;
    let add = |sum: Size, extra: usize, child: &Node| {
        let Size { values, height } = measure(child);
        Size { values: sum.values + extra + values, height: sum.height.max(height + 1) }
    };
    let empty = Size { values: 1, height: 1 };
    match &node.data {
        Data::Null | Data::Bool(_) => Size { values: 1, height: 0 },
        Data::Number(text) | Data::String(text) => Size { values: of_text(text), height: 0 },
        Data::Array(items) => items.iter().fold(empty, |sum, item| add(sum, 0, item)),
        Data::Object(entries) => {
            entries.iter().fold(empty, |sum, entry| add(sum, of_text(&entry.key), &entry.value))
        }
    }
}
