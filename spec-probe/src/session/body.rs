//! A body's bytes, stored in the most readable form that gives them back exactly.

use std::io;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use serde_json::ser::{Formatter, PrettyFormatter};

/// The file's own nesting comes on top of this, and serde_json reads 128 levels.
const MAX_DEPTH: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Body(pub Vec<u8>);

impl Body {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(skip_serializing_if = "Option::is_none")]
    json: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Layout>,
    /// The white space after the JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<Binary>,
}

#[derive(Deserialize, Serialize)]
struct Binary(#[serde(with = "base64")] Vec<u8>);

/// How JSON that is not compact was written.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
enum Layout {
    /// A space after each comma and colon.
    Spaced,
    /// Two spaces for each level.
    Indented,
}

impl Stored {
    fn json(text: &str) -> Option<Stored> {
        let value: Value = serde_json::from_str(text).ok()?;
        if value.is_null() || depth(&value) > MAX_DEPTH {
            return None;
        }
        let (json, end) = text.split_at(text.trim_end().len());
        let layout = [None, Some(Layout::Spaced), Some(Layout::Indented)]
            .into_iter()
            .find(|&layout| render(&value, layout).is_ok_and(|bytes| bytes == json.as_bytes()))?;
        let end = (!end.is_empty()).then(|| end.to_owned());
        Some(Stored { json: Some(value), layout, end, ..Stored::default() })
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match str::from_utf8(&self.0) {
            Ok(text) if !text.contains('\0') => Stored::json(text)
                .unwrap_or_else(|| Stored { text: Some(text.to_owned()), ..Stored::default() }),
            _ => Stored { base64: Some(Binary(self.0.clone())), ..Stored::default() },
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Body, D::Error> {
        let Stored { json, layout, end, text, base64 } = Stored::deserialize(deserializer)?;
        match (json, text, base64) {
            (Some(value), None, None) => {
                let mut bytes = render(&value, layout).map_err(de::Error::custom)?;
                bytes.extend(end.unwrap_or_default().bytes());
                Ok(Body(bytes))
            }
            (None, Some(text), None) => Ok(Body(text.into_bytes())),
            (None, None, Some(Binary(bytes))) => Ok(Body(bytes)),
            _ => Err(de::Error::custom("a body needs one of `json`, `text` and `base64`")),
        }
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn render(value: &Value, layout: Option<Layout>) -> serde_json::Result<Vec<u8>> {
    fn with(formatter: impl Formatter, value: &Value) -> serde_json::Result<Vec<u8>> {
        let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
        value.serialize(&mut serializer)?;
        Ok(serializer.into_inner())
    }
    match layout {
        None => serde_json::to_vec(value),
        Some(Layout::Spaced) => with(Spaced, value),
        Some(Layout::Indented) => with(PrettyFormatter::new(), value),
    }
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + io::Write>(
        &mut self,
        to: &mut W,
        first: bool,
    ) -> io::Result<()> {
        if first { Ok(()) } else { to.write_all(b", ") }
    }

    fn begin_object_key<W: ?Sized + io::Write>(
        &mut self,
        to: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.begin_array_value(to, first)
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, to: &mut W) -> io::Result<()> {
        to.write_all(b": ")
    }
}

/// Bytes as a Base64 string, for `#[serde(with)]`.
pub mod base64 {
    use ::base64::Engine;
    use ::base64::engine::general_purpose::STANDARD;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_body_comes_back_exactly() {
        let deep = "[".repeat(125) + &"]".repeat(125);
        let bodies: [(&[u8], &str); 10] = [
            (r#"{"b":1,"a":["é"]}"#.as_bytes(), "json"),
            (b"{\"b\": 1, \"a\": [2, 3]}\n", "json"),
            (b"{\n  \"a\": [\n    1\n  ]\n}", "json"),
            (br#"{"id":123456789012345678901234567890,"price":1.50}"#, "text"),
            (br#"{"a":1,"a":2}"#, "text"),
            (b"null", "text"),
            (deep.as_bytes(), "text"),
            (b"one\r\ntwo", "text"),
            (b"a\0b", "base64"),
            (b"\xff\xfe", "base64"),
        ];
        for (bytes, form) in bodies {
            let stored = serde_json::to_value(Body(bytes.to_vec())).unwrap();
            assert!(stored.get(form).is_some(), "{stored}");
            assert_eq!(serde_json::from_value::<Body>(stored).unwrap().0, bytes);
        }
    }
}
