//! JSON, with comments and trailing commas.

use std::collections::HashSet;

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::node::{Data, Entry, MAX_DEPTH, Node, repeated_key, too_deep};
use crate::error::{Note, Notes, Span};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Gives nothing where the text is not JSON. A repeated key is noted, and the rest is read.
pub(crate) fn parse_json(text: &str, notes: &mut Notes) -> Option<Node> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &STRICT);
    let root = notes.keep(parsed.map_err(|error| syntax_error(text, &error)))?.value;
    let Some(root) = root else {
        let hint = r#"a spec looks like {"name": "Age", "columns": [{"name": "age", "values": {"min": 0, "max": 120}}]}"#;
        notes.error(Span::default(), "there is nothing to read", hint);
        return None;
    };
    let node = convert(root, 1, notes);
    notes.keep(node)
}

fn span(range: Range) -> Span {
    Span::from(range.start..range.end)
}

fn syntax_error(text: &str, error: &ParseError) -> Note {
    let span = span(error.range());
    let hint = match error.kind() {
        ParseErrorKind::NestingDepthExceeded => return too_deep(span),
        _ if text.get(span.start..).is_some_and(|rest| rest.starts_with(['“', '”', '‘', '’'])) => {
            "use straight double quotes"
        }
        _ if text.get(span.start..).is_some_and(starts_with_non_finite) => {
            r#"write "NaN", "Infinity" or "-Infinity", with the quotes"#
        }
        ParseErrorKind::ExpectedComma => "add a comma",
        ParseErrorKind::SingleQuotedStringsNotAllowed
        | ParseErrorKind::ExpectedStringObjectProperty => "keys and strings take double quotes",
        ParseErrorKind::UnexpectedWord => {
            "a string takes double quotes; `true` and `null` are lower case"
        }
        ParseErrorKind::String(_) => r#"close the string, and write a backslash as `\\`"#,
        ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => "close it",
        _ => "this is read as JSON, with comments and trailing commas allowed",
    };
    let mut message = error.kind().to_string();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    Note::error(span, message, hint)
}

fn starts_with_non_finite(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    unsigned.starts_with("NaN") || unsigned.starts_with("Infinity")
}

fn convert(value: ast::Value, depth: usize, notes: &mut Notes) -> Result<Node, Note> {
    let place = span(value.range());
    let data = match value {
        ast::Value::NullKeyword(_) => Data::Null,
        ast::Value::BooleanLit(literal) => Data::Bool(literal.value),
        ast::Value::NumberLit(literal) => Data::Number(literal.value.to_owned()),
        ast::Value::StringLit(literal) => Data::String(literal.value.into_owned()),
        _ if depth > MAX_DEPTH => return Err(too_deep(place)),
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| convert(item, depth + 1, notes));
            Data::Array(items.collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let (mut entries, mut seen) = (Vec::new(), HashSet::new());
            for property in object.properties {
                let (key_span, key) = (span(property.name.range()), property.name.into_string());
                if seen.insert(key.clone()) {
                    let value = convert(property.value, depth + 1, notes)?;
                    entries.push(Entry { key, key_span, value });
                } else {
                    notes.push(repeated_key(&key, key_span));
                }
            }
            Data::Object(entries)
        }
    };
    Ok(Node { span: place, data })
}
