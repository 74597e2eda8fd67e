//! How a case becomes an HTTP request. The words are OpenAPI's.

#[cfg(feature = "schema")]
use crate::value::Value;

#[derive(Debug, Clone)]
pub(crate) struct Http {
    pub method: Method,
    /// With a `{name}` for each field of the column `path`.
    pub path: String,
    pub content_type: Option<String>,
    /// By column, such as `query.tags`. The rest take their location's default.
    pub encodings: Vec<(String, Encoding)>,
}

#[cfg(feature = "schema")]
impl Http {
    pub fn encoding(&self, column: &str) -> Option<Encoding> {
        self.encodings.iter().find(|(name, _)| name == column).map(|&(_, encoding)| encoding)
    }
}

/// The names in braces.
pub(crate) fn placeholders(path: &str) -> impl Iterator<Item = &str> {
    path.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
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
        use Style::{DeepObject, Form, Json, Label, Matrix, PipeDelimited, Simple, SpaceDelimited};
        match self {
            Location::Path => &[Simple, Label, Matrix, Json],
            Location::Query => &[Form, SpaceDelimited, PipeDelimited, DeepObject, Json],
            Location::Header => &[Simple, Json],
            Location::Cookie => &[Form, Json],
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
        DeepObject = "deepObject",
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

/// The kinds of body that can be sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Media {
    Json,
    Form,
}

impl Media {
    pub fn of(content_type: &str) -> Option<Media> {
        let essence = content_type.split(';').next()?.trim().to_ascii_lowercase();
        if essence.ends_with("/json") || essence.ends_with("+json") {
            return Some(Media::Json);
        }
        (essence == "application/x-www-form-urlencoded").then_some(Media::Form)
    }
}
