//! What uploaded files hold.
//!
//! In a spec, a file is a string: its text, or a `data:` URL with its bytes in Base64.

use super::columns::{BODY, column, list};
use crate::error::{Notes, Span};
use crate::read::Node;
use crate::value::Value;

const ANY_TYPE: &str = "application/octet-stream";

/// A grey pixel in each type, in Base64, for servers that decode what they are sent.
const IMAGES: [(&str, &str); 3] = [
    (
        "image/png",
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5E\
         rkJggg==",
    ),
    ("image/gif", "R0lGODlhAQABAIAAAICAgAAAACwAAAAAAQABAAACAkQBADs="),
    (
        "image/jpeg",
        "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB\
         AQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wAALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAP/E\
         ABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP//Z",
    ),
];

const TEXT: &str = "abcdefgh";

/// `\0`, `\xff` and `\r\n--`, which code that takes a file for text trips over.
const NO_TEXT: &str = "AP8NCi0t";

/// A body that is a file, or a field of one that holds files.
pub(super) struct File {
    pub field: Option<String>,
    pub content_type: String,
    pub span: Span,
}

/// One media type among those that a list such as `image/*, application/pdf` allows. It is one
/// that there is a sample of, if possible.
pub(super) fn within(ranges: &str) -> &str {
    let types = ranges.split(',').map(|range| match range.trim() {
        "image/*" => IMAGES[0].0,
        "text/*" => "text/plain",
        "*/*" | "application/*" => ANY_TYPE,
        "audio/*" => "audio/wav",
        "video/*" => "video/mp4",
        exact => exact,
    });
    types.min_by_key(|content_type| samples(content_type).is_none()).unwrap_or(ANY_TYPE)
}

/// Some servers tell a file's type by its extension.
pub(super) fn name_for(content_type: &str) -> String {
    let subtype = essence(content_type).rsplit('/').next().unwrap_or_default();
    let extension = match subtype.split('+').next().unwrap_or_default() {
        "plain" => "txt",
        word if word.len() <= 4 && word.chars().all(|c| c.is_ascii_alphanumeric()) => word,
        _ => "bin",
    };
    format!("file.{extension}")
}

/// Gives contents to the files whose schemas say nothing of them.
pub(super) fn give_contents(document: &mut Node, files: &[File], notes: &mut Notes) {
    for File { field, content_type, span } in files {
        let names: Vec<&str> = [BODY].into_iter().chain(field.as_deref()).collect();
        let Some(column) = column(document, &names) else { continue };
        let known = samples(content_type);
        if fill(column, known.as_deref().unwrap_or(&[TEXT.to_owned()])) && known.is_none() {
            let message = format!("there is no sample of `{content_type}`, so plain text is sent");
            let hint = "give its schema an example: a text, or a `data:` URL in Base64";
            notes.warn(*span, message, hint);
        }
    }
}

fn essence(content_type: &str) -> &str {
    content_type.split(';').next().unwrap_or_default().trim()
}

fn samples(content_type: &str) -> Option<Vec<String>> {
    let essence = essence(content_type);
    let url = |bytes: &str| format!("data:{essence};base64,{bytes}");
    match essence {
        ANY_TYPE => Some(vec![TEXT.into(), url(NO_TEXT)]),
        "text/plain" => Some(vec![TEXT.into()]),
        "application/json" => Some(vec!["{}".into()]),
        _ => IMAGES.iter().find(|(own, _)| *own == essence).map(|(_, bytes)| vec![url(bytes)]),
    }
}

/// Lists contents for the column, or for its items and alternatives, where any string would do.
/// Examples take the place of the samples. Says whether the samples were used.
fn fill(column: &mut Node, samples: &[String]) -> bool {
    let kind = column.get("type").and_then(Node::as_str);
    let mut keys = column.get("values").map_or(&[][..], Node::entries).iter();
    if matches!(kind, Some("string" | "any"))
        && keys.all(|entry| matches!(&*entry.key, "examples" | "untested" | "invalid"))
    {
        let has_examples = column.get("values").and_then(|it| it.get("examples")).is_some();
        column.set("type", Node::text("string", column.span));
        list(column, "valid", samples.iter().filter(|_| !has_examples).map(Value::text));
        list(column, "otherTypes", [Value::text("string")]);
        return !has_examples;
    }
    let Some(values) = column.get_mut("values") else { return false };
    let mut is_used = values.get_mut("items").is_some_and(|items| fill(items, samples));
    for alternative in values.items_mut("anyOf") {
        is_used |= fill(alternative, samples);
    }
    is_used
}
