//! Names and values as an expression spells them, for readers that translate into expressions.

use super::lex::{KEYWORDS, is_name_part};
use crate::value::Value;

/// One column's own name, in backticks where it needs them.
pub(crate) fn write_name(name: &str) -> String {
    let is_plain = name.chars().all(is_name_part)
        && name.starts_with(|c: char| !c.is_ascii_digit())
        && !KEYWORDS.contains(&name)
        && !["true", "false", "null"].contains(&name);
    if is_plain { name.to_owned() } else { format!("`{}`", name.replace('`', "``")) }
}

/// For anything but an array or an object, which expressions cannot spell.
pub(crate) fn write_literal(value: &Value) -> String {
    match value.as_str() {
        Some(text) => format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")),
        None => value.to_string(),
    }
}
