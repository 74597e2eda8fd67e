//! Writes values as JSON. Key order is ours, because a map's order can differ between builds.

use std::fmt::{self, Write};

use super::Value;

const LINE_WIDTH: usize = 100;
const BRIEF_LENGTH: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Spaced,
    /// Sorted keys and no spaces. Ids are a hash of this, so it never changes.
    Canonical,
}

/// JSON on one line.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Style::Spaced)
    }
}

impl Value {
    pub(super) fn canonical(&self) -> String {
        let mut text = String::new();
        let _ = self.write(&mut text, Style::Canonical);
        text
    }

    /// Short enough for a message or a title.
    pub(crate) fn brief(&self) -> String {
        let text = self.to_string();
        if text.chars().nth(BRIEF_LENGTH).is_none() || self.as_number().is_some() {
            return text;
        }
        let start: String = text.chars().take(BRIEF_LENGTH / 2).collect();
        match self {
            Value::String(whole) => format!("{start}…\" ({} characters)", whole.chars().count()),
            Value::Array(items) if items.len() == 1 => format!("{start}…] (1 item)"),
            Value::Array(items) => format!("{start}…] ({} items)", items.len()),
            _ => format!("{start}…}}"),
        }
    }

    /// A document for people to read and edit: whatever fits a line stays on one.
    pub(crate) fn pretty(&self) -> String {
        let mut text = String::new();
        self.write_pretty(&mut text, 0);
        text + "\n"
    }

    fn write_pretty(&self, out: &mut String, depth: usize) {
        let line = self.to_string();
        let used = out.len() - out.rfind('\n').map_or(0, |at| at + 1);
        let (open, close, members): (_, _, Vec<_>) = match self {
            _ if depth > 0 && used + line.len() < LINE_WIDTH => return out.push_str(&line),
            Value::Array(items) => ('[', ']', items.iter().map(|item| (None, item)).collect()),
            Value::Object(entries) => {
                ('{', '}', entries.iter().map(|(k, v)| (Some(k), v)).collect())
            }
            _ => return out.push_str(&line),
        };
        out.push(open);
        for (at, (key, member)) in members.into_iter().enumerate() {
            out.push_str(if at == 0 { "\n" } else { ",\n" });
            out.push_str(&"  ".repeat(depth + 1));
            if let Some(key) = key {
                out.push_str(&quote(key));
                out.push_str(": ");
            }
            member.write_pretty(out, depth + 1);
        }
        out.push('\n');
        out.push_str(&"  ".repeat(depth));
        out.push(close);
    }

    fn write(&self, out: &mut dyn Write, style: Style) -> fmt::Result {
        let (comma, colon) = if style == Style::Spaced { (", ", ": ") } else { (",", ":") };
        match self {
            Value::Null => out.write_str("null"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Number(number) => write!(out, "{number}"),
            Value::String(text) => write_quoted(out, text),
            Value::Array(items) => {
                out.write_char('[')?;
                for (at, item) in items.iter().enumerate() {
                    out.write_str(if at == 0 { "" } else { comma })?;
                    item.write(out, style)?;
                }
                out.write_char(']')
            }
            Value::Object(entries) => {
                let entries = match style {
                    Style::Spaced => entries.iter().collect(),
                    Style::Canonical => self.sorted_entries(),
                };
                out.write_char('{')?;
                for (at, (key, value)) in entries.into_iter().enumerate() {
                    out.write_str(if at == 0 { "" } else { comma })?;
                    write_quoted(out, key)?;
                    out.write_str(colon)?;
                    value.write(out, style)?;
                }
                out.write_char('}')
            }
        }
    }
}

/// A JSON string that stays on one line in any editor.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    let _ = write_quoted(&mut quoted, text);
    quoted
}

fn write_quoted(out: &mut dyn Write, text: &str) -> fmt::Result {
    out.write_char('"')?;
    let mut written = 0;
    let is_escaped = |c: char| c.is_control() || matches!(c, '"' | '\\' | '\u{2028}' | '\u{2029}');
    for (at, escaped) in text.char_indices().filter(|&(_, c)| is_escaped(c)) {
        out.write_str(&text[written..at])?;
        written = at + escaped.len_utf8();
        match escaped {
            '"' | '\\' => write!(out, "\\{escaped}")?,
            '\n' => out.write_str("\\n")?,
            '\r' => out.write_str("\\r")?,
            '\t' => out.write_str("\\t")?,
            _ => write!(out, "\\u{:04x}", u32::from(escaped))?,
        }
    }
    out.write_str(&text[written..])?;
    out.write_char('"')
}
