//! The text of a schema without its annotations, by which repeats of it are recognised.

use crate::read::node::Entry;
use crate::read::{Data, Node};

const PROSE: [&str; 4] = ["title", "description", "markdownDescription", "$comment"];

/// Whether the keyword could bear on what is valid. A property of such a name has no string.
fn matters(entry: &Entry) -> bool {
    !(PROSE.contains(&entry.key.as_str()) && entry.value.as_str().is_some())
}

pub(super) fn is_only_reference(node: &Node) -> bool {
    let is_aside = |it: &Entry| !matters(it) || ["default", "examples"].contains(&it.key.as_str());
    node.entries().iter().all(|entry| entry.key == "$ref" || is_aside(entry))
}

pub(super) fn text_of(node: &Node) -> String {
    let mut text = String::new();
    write(node, false, &mut text);
    text
}

/// `is_instance` is for a listed value, all of whose keys count.
fn write(node: &Node, is_instance: bool, text: &mut String) {
    match &node.data {
        Data::Null => text.push('~'),
        Data::Bool(truth) => text.push(if *truth { 'T' } else { 'F' }),
        Data::Number(digits) => text.extend(["#", digits, ";"]),
        Data::String(own) => write_string(own, text),
        Data::Array(items) => {
            text.push('[');
            items.iter().for_each(|item| write(item, is_instance, text));
            text.push(']');
        }
        Data::Object(entries) => {
            text.push('{');
            for entry in entries.iter().filter(|entry| is_instance || matters(entry)) {
                write_string(&entry.key, text);
                let lists = matches!(entry.key.as_str(), "const" | "enum" | "mapping");
                write(&entry.value, is_instance || lists, text);
            }
            text.push('}');
        }
    }
}

fn write_string(own: &str, text: &mut String) {
    text.extend([&own.len().to_string(), ":", own]);
}
