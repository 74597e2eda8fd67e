//! Reads one node as one type. A node that is something else is noted, and gives nothing.

use std::str::FromStr;

use rust_decimal::Decimal;

use super::node::{Data, Entry, Node};
use crate::error::{Error, Note, Notes, Span, suggest};
use crate::text::Pattern;
use crate::value::{NonFinite, Value, parse_decimal};

pub(crate) struct Reader<'n> {
    pub notes: &'n mut Notes,
}

impl Reader<'_> {
    pub fn refuse<T>(&mut self, node: &Node, wanted: &str, hint: &str) -> Option<T> {
        let hint = if matches!(node.data, Data::Null) {
            "give it a value, or remove the key"
        } else {
            hint
        };
        self.notes.keep(Err(node.mismatch(wanted, hint)))
    }

    /// Whether the node is an object. Keys other than these are mistakes.
    pub fn object(&mut self, node: &Node, keys: &[&str], hint: &str) -> bool {
        if !matches!(node.data, Data::Object(_)) {
            self.notes.push(node.mismatch("an object", hint));
            return false;
        }
        unknown_keys(node, keys).for_each(|note| self.notes.push(note));
        true
    }

    /// The entries of an object whose keys are the user's own.
    pub fn entries<'a>(&mut self, node: &'a Node, hint: &str) -> &'a [Entry] {
        if !matches!(node.data, Data::Object(_)) {
            self.notes.push(node.mismatch("an object", hint));
        }
        node.entries()
    }

    pub fn required<'a>(&mut self, object: &'a Node, key: &str, hint: &str) -> Option<&'a Node> {
        let missing = || Note::error(object.span, format!("`{key}` is missing"), hint);
        self.notes.keep(object.get(key).ok_or_else(missing))
    }

    pub fn list<'a>(&mut self, node: &'a Node) -> Option<&'a [Node]> {
        match &node.data {
            Data::Array(items) => Some(items),
            _ => self.refuse(node, "a list", "put it in square brackets"),
        }
    }

    /// Reads each item of a list that may be left out.
    pub fn each<'a, T>(
        &mut self,
        list: Option<&'a Node>,
        mut read: impl FnMut(&mut Self, &'a Node) -> Option<T>,
    ) -> Vec<T> {
        let items = list.and_then(|list| self.list(list)).unwrap_or_default();
        items.iter().filter_map(|item| read(self, item)).collect()
    }

    pub fn value(&mut self, node: &Node) -> Option<Value> {
        self.notes.keep(node.to_value())
    }

    pub fn string<'a>(&mut self, node: &'a Node) -> Option<&'a str> {
        node.as_str().or_else(|| self.refuse(node, "a string", "put it in double quotes"))
    }

    /// A string with something in it.
    pub fn name<'a>(&mut self, node: &'a Node) -> Option<&'a str> {
        let text = self.string(node)?;
        let empty = || Note::error(node.span, "this string is empty", "fill it in");
        self.notes.keep(Some(text).filter(|text| !text.trim().is_empty()).ok_or_else(empty))
    }

    /// The text under a key that may be left out.
    pub fn text_at(&mut self, object: &Node, key: &str) -> Option<String> {
        self.name(object.get(key)?).map(str::to_owned)
    }

    pub fn flag_at(&mut self, object: &Node, key: &str) -> Option<bool> {
        self.flag(object.get(key)?)
    }

    pub fn flag(&mut self, node: &Node) -> Option<bool> {
        match node.data {
            Data::Bool(truth) => Some(truth),
            _ => self.refuse(node, "`true` or `false`", "write one of them, without quotes"),
        }
    }

    pub fn decimal(&mut self, node: &Node) -> Option<Decimal> {
        let Data::Number(text) = &node.data else {
            return self.refuse(node, "a number", "write digits, without quotes");
        };
        self.notes.keep(parse_decimal(text).ok_or_else(|| {
            if NonFinite::parse(text).is_some() {
                let message = format!("`{text}` is not a finite number");
                return Note::error(node.span, message, "for no limit, leave the key out");
            }
            let hint = "here a number has up to 28 digits in all; use a shorter one";
            Note::error(node.span, "this number has too many digits", hint)
        }))
    }

    pub fn count<T: TryFrom<i128>>(&mut self, node: &Node) -> Option<T> {
        let number = self.decimal(node)?;
        let count = Some(number).filter(|n| n.scale() == 0 && !n.is_sign_negative());
        let count = count.and_then(|count| T::try_from(count.mantissa()).ok());
        self.notes.keep(count.ok_or_else(|| {
            let message = format!("{number} is out of range");
            Note::error(node.span, message, "use a whole number, from 0 and not too large")
        }))
    }

    /// A limit on a length or a count.
    pub fn size(&mut self, node: &Node) -> Option<usize> {
        self.count::<u64>(node).map(|size| usize::try_from(size).unwrap_or(usize::MAX))
    }

    /// The pattern in a string or a key.
    pub fn pattern(&mut self, source: &str, span: Span, hint: &str) -> Option<Pattern> {
        let refuse = |why| Note::error(span, format!("this pattern cannot be read: {why}"), hint);
        self.notes.keep(Pattern::parse(source).map_err(refuse))
    }

    pub fn word<'w>(&mut self, node: &Node, words: &[&'w str]) -> Option<&'w str> {
        let text = self.string(node)?;
        self.notes.keep(words.iter().copied().find(|&word| word == text).ok_or_else(|| {
            let hint = suggest(text, words.iter().copied());
            Note::error(node.span, format!("`{text}` means nothing here"), hint)
        }))
    }

    pub fn keyword<T: FromStr<Err = Error>>(&mut self, node: &Node) -> Option<T> {
        let text = match &node.data {
            Data::Number(text) => text,
            _ => self.string(node)?,
        };
        self.notes.keep(text.parse().map_err(|error| placed(&error, node)))
    }
}

/// The first mistake of an error, at the node.
pub(super) fn placed(error: &Error, node: &Node) -> Note {
    let first = error.diagnostics().first();
    let (message, hint) = first.map(|d| (d.message(), d.hint())).unwrap_or_default();
    Note::error(node.span, message, hint)
}

pub(super) fn unknown_keys<'a>(node: &'a Node, keys: &'a [&str]) -> impl Iterator<Item = Note> {
    let unknown = node.entries().iter().filter(|entry| !keys.contains(&entry.key.as_str()));
    unknown.map(|entry| {
        // Other formats' names for the same thing, which are not near in spelling.
        let meant = match entry.key.as_str() {
            "regex" => "pattern",
            "enum" => "valid",
            "fields" | "properties" | "parameters" => "columns",
            key => key,
        };
        let meant = if keys.contains(&meant) { meant } else { &entry.key };
        let message = format!("`{}` is not a key here", entry.key);
        let hint = match meant {
            "required" if keys.contains(&"optional") => {
                r#"write "optional": false to test that it is required"#.into()
            }
            _ => suggest(meant, keys.iter().copied()),
        };
        Note::error(entry.key_span, message, hint)
    })
}
