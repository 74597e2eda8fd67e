//! Values as Rust source: variants of the `Value` in the emitted checks.

use itertools::Itertools;

use crate::emit::code::{Numeral, Piece, Syntax, escape, pieces};
use crate::value::Number;

pub(super) fn quote(text: &str) -> String {
    let escaped = escape(text, '"', |code| format!("\\u{{{code:x}}}"));
    let only_quotes_are_escaped = escaped.len() == text.len() + text.matches('"').count() + 2;
    if text.contains('"') && only_quotes_are_escaped && !text.contains("\"#") {
        return format!("r#\"{text}\"#");
    }
    escaped
}

pub(super) fn entries(entries: Vec<(&str, String)>) -> String {
    let entries = entries.iter().map(|(key, value)| format!("({}, {value})", quote(key)));
    format!("&[{}]", entries.format(", "))
}

pub(super) struct Rust;

impl Syntax for Rust {
    fn null(&self) -> String {
        "Null".into()
    }

    fn boolean(&self, truth: bool) -> String {
        format!("Bool({truth})")
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        let variant = if numeral == Numeral::Misplaced { "NotText" } else { "Number" };
        format!("{variant}(\"{number}\")")
    }

    fn string(&self, text: &str) -> String {
        let write = |Piece { text, count }: &Piece| match count {
            1 => quote(text),
            _ => format!("&{}.repeat({count})", quote(text)),
        };
        match &pieces(text)[..] {
            [piece] => format!("Text({})", write(piece)),
            pieces => {
                let pieces = pieces.iter().map(write).join(", ");
                format!("Text(&<[&str]>::concat(&[{pieces}]))")
            }
        }
    }

    fn array(&self, items: Vec<String>) -> String {
        format!("List(&[{}])", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        format!("List(&[{item}].repeat({count}))")
    }

    fn object(&self, members: Vec<(&str, String)>) -> String {
        format!("Object({})", entries(members))
    }

    fn within(&self, number: Number, margin: Option<Number>) -> String {
        match margin {
            Some(margin) => format!("Near(\"{number}\", {:?})", margin.to_f64()),
            None => format!("Number(\"{number}\")"),
        }
    }

    fn containing(&self, members: Vec<(&str, String)>) -> String {
        format!("Containing({})", entries(members))
    }
}
