//! How a case becomes an HTTP request. The words are OpenAPI's.

use crate::value::Value;

#[derive(Debug, Clone)]
pub(crate) struct Http {
    /// A [`Method`], or another word in capitals.
    pub method: String,
    /// With a `{name}` for each field of the column `path`.
    pub path: String,
    pub content_type: Option<String>,
    /// By column, such as `query.tags`. The rest take their location's default.
    pub encodings: Vec<(String, Encoding)>,
    /// By column, such as `body.photo`. The rest of a multipart form are plain fields.
    pub parts: Vec<(String, Part)>,
    /// `security`, `ids`, `responses` and `schemas`, which only the emitted tests interpret.
    pub details: Value,
}

#[cfg(any(feature = "schema", feature = "emit"))]
impl Http {
    /// How a parameter is written. A field of the body may have no style.
    pub fn encoding(&self, part: &str, name: &str) -> Option<Encoding> {
        let column = format!("{part}.{name}");
        let own = self.encodings.iter().find(|(own, _)| *own == column);
        let location = Location::ALL.iter().find(|location| location.as_str() == part);
        own.map(|&(_, encoding)| encoding).or(location.map(|location| location.encoding()))
    }
}

impl Http {
    pub fn media(&self) -> Media {
        self.content_type.as_deref().and_then(Media::of).unwrap_or(Media::Json)
    }
}

/// How a field of a multipart form is sent.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub content_type: Option<String>,
    /// With one, each of the field's strings is a file's content.
    pub filename: Option<String>,
}

#[cfg(feature = "schema")]
impl Part {
    pub fn to_value(&self) -> Value {
        let entries = [("contentType", &self.content_type), ("filename", &self.filename)];
        Value::object(entries.into_iter().filter_map(|(k, v)| Some((k, Value::text(v.as_ref()?)))))
    }
}

/// The names in braces.
pub(crate) fn placeholders(path: &str) -> impl Iterator<Item = &str> {
    path.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// Gateways write `{proxy+}` for the parameter `proxy`, which takes the rest of the path.
pub(crate) fn without_greed(placeholder: &str) -> &str {
    placeholder.trim_end_matches(['+', '*'])
}

keywords! {
    pub(crate) enum Method("an HTTP method") {
        Get = "GET",
        Put = "PUT",
        Post = "POST",
        Delete = "DELETE",
        Options = "OPTIONS",
        Head = "HEAD",
        Patch = "PATCH",
        Trace = "TRACE",
        Query = "QUERY",
    }
}

keywords! {
    /// Also the name of the column that holds such parameters.
    pub(crate) enum Location("a place for a parameter") {
        Path = "path",
        Query = "query",
        Header = "header",
        Cookie = "cookie",
    }
}

impl Location {
    /// The default first.
    pub fn styles(self) -> &'static [Style] {
        use Style::{
            Cookie, DeepObject, Form, Json, Label, Matrix, PipeDelimited, Simple, SpaceDelimited,
            TabDelimited,
        };
        match self {
            Location::Path => {
                &[Simple, Label, Matrix, SpaceDelimited, PipeDelimited, TabDelimited, Json]
            }
            Location::Query => {
                &[Form, SpaceDelimited, PipeDelimited, TabDelimited, DeepObject, Json]
            }
            Location::Header => &[Simple, SpaceDelimited, PipeDelimited, TabDelimited, Json],
            Location::Cookie => &[Form, Cookie, Json],
        }
    }

    /// The default.
    pub fn encoding(self) -> Encoding {
        let style = self.styles()[0];
        Encoding { style, explodes: style == Style::Form }
    }
}

keywords! {
    pub(crate) enum Style("a style") {
        Simple = "simple",
        Label = "label",
        Matrix = "matrix",
        Form = "form",
        SpaceDelimited = "spaceDelimited",
        PipeDelimited = "pipeDelimited",
        /// Swagger 2's `tsv`.
        TabDelimited = "tabDelimited",
        DeepObject = "deepObject",
        Cookie = "cookie",
        /// For a parameter whose `content` is JSON.
        Json = "json",
    }
}

#[cfg(feature = "schema")]
impl Style {
    /// What may stand between items.
    pub fn delimiter(self) -> &'static [char] {
        match self {
            Style::SpaceDelimited => &[' '],
            Style::PipeDelimited => &['|'],
            Style::TabDelimited => &['\t'],
            Style::Label => &['.', ','],
            Style::Matrix => &[';', ','],
            _ => &[','],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub style: Style,
    /// Each item or key travels as a parameter of its own.
    pub explodes: bool,
}

#[cfg(feature = "schema")]
impl Encoding {
    pub fn to_value(self) -> Value {
        let style = Value::text(self.style.as_str());
        Value::object([("style", style), ("explode", Value::Bool(self.explodes))])
    }
}

/// The kinds of body that can be sent, the most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Media {
    Json,
    Form,
    Multipart,
    /// One string, sent as it is: a text, or a file's content.
    Raw,
}

impl Media {
    pub const FORM: &str = "application/x-www-form-urlencoded";
    pub const MULTIPART: &str = "multipart/form-data";

    pub fn of(content_type: &str) -> Option<Media> {
        let essence = content_type.split(';').next()?.trim().to_ascii_lowercase();
        match &*essence {
            _ if essence.ends_with("/json") || essence.ends_with("+json") => Some(Media::Json),
            Media::FORM => Some(Media::Form),
            Media::MULTIPART => Some(Media::Multipart),
            _ if essence.starts_with("multipart/") || essence.contains('*') => None,
            _ => essence.contains('/').then_some(Media::Raw),
        }
    }

    #[cfg(any(feature = "schema", feature = "emit"))]
    pub fn has_fields(self) -> bool {
        matches!(self, Media::Form | Media::Multipart)
    }
}
