//! Which values reach the operation as they were sent.

use crate::model::{Encoding, Http, Location, Part, Style};
use crate::value::Value;

/// How a parameter or a field of a form travels.
#[derive(Clone, Copy)]
pub(super) enum Carrier {
    /// In one of OpenAPI's styles. Without a location, it is a form's field.
    Styled(Option<Location>, Encoding),
    /// A form's field with no style: once for each item, and an object as JSON.
    Field,
    /// The same, where a string is a file's content.
    File,
}

impl Carrier {
    pub fn of(http: &Http, part: &str, name: &str) -> Carrier {
        let column = format!("{part}.{name}");
        let is_file = |(own, part): &(String, Part)| *own == column && part.filename.is_some();
        match http.encoding(part, name) {
            Some(encoding) => Carrier::Styled(part.parse().ok(), encoding),
            None if http.parts.iter().any(is_file) => Carrier::File,
            None => Carrier::Field,
        }
    }

    pub fn carries(self, value: &Value) -> bool {
        match (self, value) {
            (Carrier::Styled(location, encoding), _) => survives(value, location, encoding),
            (_, Value::Null) => false,
            (_, Value::Array(items)) => {
                let is_item = |item: &Value| !matches!(item, Value::Array(_)) && self.carries(item);
                !items.is_empty() && items.iter().all(is_item)
            }
            (Carrier::File, Value::String(text)) => is_file_content(text),
            (_, Value::String(text)) => is_clear(text, None),
            _ => true,
        }
    }

    /// The same for a value that stands in an object.
    pub fn carries_inside(self, value: &Value) -> bool {
        match self {
            Carrier::Styled(_, Encoding { style: Style::DeepObject, .. }) => fits_brackets(value),
            Carrier::Styled(location, encoding) => survives(value, location, encoding),
            Carrier::Field | Carrier::File => true,
        }
    }
}

/// Whether a body that is neither JSON nor a form can be this value.
pub(super) fn is_raw_body(http: &Http, value: &Value) -> bool {
    let is_text = http.content_type.as_ref().is_some_and(|name| name.starts_with("text/"));
    value.as_str().is_some_and(|text| is_file_content(text) || (is_text && !text.is_empty()))
}

/// An empty file is taken for none. Limits on a file count bytes, and those on a string characters.
fn is_file_content(text: &str) -> bool {
    !text.is_empty() && text.is_ascii()
}

fn survives(value: &Value, location: Option<Location>, encoding: Encoding) -> bool {
    let is_part_clear = |part: &Value| {
        let is_joined =
            !encoding.explodes || matches!(location, Some(Location::Path | Location::Header));
        let splits = |text: &str| text.is_empty() || text.contains(encoding.style.delimiter());
        part.is_scalar()
            && survives(part, location, encoding)
            && !(is_joined && part.as_str().is_some_and(splits))
    };
    match value {
        _ if encoding.style == Style::Json => is_clear(&value.to_string(), location),
        Value::Null => false,
        Value::Bool(_) | Value::Number(_) => true,
        Value::String(text) => is_clear(text, location),
        _ if encoding.style == Style::DeepObject => fits_brackets(value),
        Value::Array(items) => !items.is_empty() && items.iter().all(is_part_clear),
        Value::Object(entries) => {
            !entries.is_empty() && entries.iter().all(|(_, part)| is_part_clear(part))
        }
    }
}

/// Whether names such as `lines[0][qty]` can spell it. They cannot spell what is empty.
fn fits_brackets(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(items) => !items.is_empty() && items.iter().all(fits_brackets),
        Value::Object(entries) => {
            let is_name = |key: &str| !key.is_empty() && !key.contains(['[', ']']);
            !entries.is_empty() && entries.iter().all(|(key, it)| is_name(key) && fits_brackets(it))
        }
        _ => true,
    }
}

fn is_clear(text: &str, location: Option<Location>) -> bool {
    match location {
        // Routers see the path after it is decoded and normalised.
        Some(Location::Path) => {
            !matches!(text, "" | "." | "..")
                && !text.contains(|c: char| c.is_control() || matches!(c, '/' | '\\'))
        }
        Some(Location::Query) => true,
        Some(Location::Header) => {
            text.trim() == text && text.chars().all(|c| matches!(c, ' '..='~'))
        }
        Some(Location::Cookie) => {
            text.chars().all(|c| c.is_ascii_graphic() && !"\",;\\".contains(c))
        }
        // Frameworks take an empty field for one that was left out.
        None => !text.is_empty(),
    }
}
