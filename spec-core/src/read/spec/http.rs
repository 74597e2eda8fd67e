//! Reads how a case is sent as an HTTP request.

use super::Reader;
use crate::error::{Span, nearest, suggest};
use crate::model::{
    Column, Encoding, Http, Location, Media, Method, Part, Style, placeholders, without_greed,
};
use crate::read::Node;
use crate::value::Value;

const EXAMPLE: &str = r#"write {"method": "POST", "path": "/pets/{id}"}"#;
const DETAILS: [&str; 4] = ["security", "ids", "responses", "schemas"];
const PARTS: [&str; 5] = ["path", "query", "header", "cookie", "body"];

impl Reader<'_> {
    /// A spec's `http`, which may also stand in `targets.pytest`.
    pub(super) fn request(&mut self, root: &Node, columns: &[Column]) -> Option<Http> {
        let in_target = ["targets", "pytest", "http"].iter().try_fold(root, |it, key| it.get(key));
        if let Some(second) = root.get("http").and(in_target) {
            self.notes.error(second.span, "the spec has `http` twice", "remove this one");
        }
        self.http(root.get("http").or(in_target)?, columns)
    }

    fn http(&mut self, node: &Node, columns: &[Column]) -> Option<Http> {
        let keys = ["method", "path", "contentType", "encodings", "parts"];
        let keys = [&keys[..], &DETAILS].concat();
        self.object(node, &keys, EXAMPLE).then_some(())?;
        for stray in columns.iter().filter(|c| c.parent.is_none() && !PARTS.contains(&&*c.path)) {
            let message = format!("`{}` is no part of a request", stray.path);
            let hint = "make it a field of `path`, `query`, `header`, `cookie` or `body`";
            self.notes.error(stray.field.span, message, hint);
        }
        let method = self.required(node, "method", EXAMPLE).and_then(|node| self.method(node));
        let path = self.required(node, "path", EXAMPLE).and_then(|node| self.route(node, columns));
        let content_type =
            node.get("contentType").and_then(|node| self.content_type(node, columns));
        let encodings = node.get("encodings").map(|node| self.encodings(node, columns));
        let media = content_type.as_deref().and_then(Media::of);
        let parts = node.get("parts").map(|node| self.parts(node, media, columns));
        let details = self.details(node, columns);
        Some(Http {
            details,
            method: method?,
            path: path?,
            content_type,
            encodings: encodings.unwrap_or_default(),
            parts: parts.unwrap_or_default(),
        })
    }

    fn details(&mut self, http: &Node, columns: &[Column]) -> Value {
        self.each(http.get("security"), |reader, alternative| {
            let hint = r#"write [{"key": "query.api_key"}, {"token": "Bearer"}]"#;
            for scheme in reader.entries(alternative, hint) {
                reader.string(&scheme.value);
            }
            Some(())
        });
        let hint = r#"write {"path.id": {"createdBy": {"operation": "createPet"}}}"#;
        for entry in http.get("ids").map(|node| self.entries(node, hint)).unwrap_or_default() {
            self.warn_if_unknown(&entry.key, entry.key_span, columns);
            self.object(&entry.value, &["createdBy", "listedBy", "readBy"], hint);
            for source in entry.value.entries().iter().map(|source| &source.value) {
                if self.object(source, &["operation", "at", "method", "path", "security"], hint) {
                    self.required(source, "operation", hint);
                }
            }
        }
        for schemas in ["responses", "schemas"].into_iter().filter_map(|key| http.get(key)) {
            self.entries(schemas, r#"write {"200": {"type": "array"}}"#);
        }
        let given = DETAILS.into_iter().filter_map(|key| Some((key, self.value(http.get(key)?)?)));
        Value::object(given)
    }

    /// The `style` and `explode` of an object, with OpenAPI's defaults.
    pub fn encoding(&mut self, node: &Node, location: Location) -> Encoding {
        let words: Vec<&str> = location.styles().iter().map(|style| style.as_str()).collect();
        let style = node.get("style").and_then(|node| self.word(node, &words)?.parse().ok());
        let style = style.unwrap_or(location.encoding().style);
        let explodes = self.flag_at(node, "explode");
        Encoding {
            style,
            explodes: explodes.unwrap_or(matches!(style, Style::Form | Style::Cookie)),
        }
    }

    /// An API may have methods of its own, such as WebDAV's `COPY`.
    fn method(&mut self, node: &Node) -> Option<String> {
        let text = self.string(node)?;
        let is_word = text.starts_with(|c: char| c.is_ascii_uppercase())
            && text.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '-' | '_'));
        if !is_word {
            return self.keyword(node).map(|method: Method| method.to_string());
        }
        let known = Method::ALL.iter().map(|method| method.as_str());
        if let Some(meant) = nearest(text, known).filter(|&meant| meant != text) {
            let message = format!("`{text}` is no usual method, and is sent as it is");
            self.notes.warn(node.span, message, suggest(text, [meant]));
        }
        Some(text.to_owned())
    }

    fn route(&mut self, node: &Node, columns: &[Column]) -> Option<String> {
        let path = self.string(node)?;
        if !path.starts_with('/') {
            let hint = "start it with `/`: the host comes from CASEWISE_BASE_URL";
            self.notes.error(node.span, format!("`{}` is not a path", path.escape_debug()), hint);
        }
        for name in placeholders(path) {
            if !parameters(columns)
                .any(|found| found == ("path", name) || found == ("path", without_greed(name)))
            {
                let message = format!("the column `path` has no field `{name}`");
                self.notes.error(node.span, message, "give each name in braces a field");
            }
        }
        Some(path.to_owned())
    }

    fn content_type(&mut self, node: &Node, columns: &[Column]) -> Option<String> {
        let text = self.media_type(node)?;
        let has_fields = parameters(columns).any(|(part, _)| part == "body");
        if Media::of(&text).is_none_or(|media| media == Media::Raw && has_fields) {
            let hint = format!(
                "use a JSON type, {} or {}; with another, the body is one string",
                Media::FORM,
                Media::MULTIPART
            );
            self.notes.error(node.span, "a body of this type cannot be sent", hint);
        }
        Some(text)
    }

    /// It goes into a header.
    fn media_type(&mut self, node: &Node) -> Option<String> {
        let text = self.string(node)?;
        if !text.contains('/') || !text.chars().all(|c| matches!(c, ' '..='~')) {
            self.notes.error(node.span, "this is no media type", "write one like `image/png`");
            return None;
        }
        Some(text.to_owned())
    }

    fn parts(
        &mut self,
        node: &Node,
        media: Option<Media>,
        columns: &[Column],
    ) -> Vec<(String, Part)> {
        if media != Some(Media::Multipart) {
            let hint = format!("set `contentType` to {}", Media::MULTIPART);
            self.notes.error(node.span, "only a multipart form has `parts`", hint);
        }
        let hint = r#"write {"body.photo": {"contentType": "image/png", "filename": "a.png"}}"#;
        let mut parts = Vec::new();
        for entry in self.entries(node, hint) {
            self.object(&entry.value, &["contentType", "filename"], hint);
            self.warn_if_unknown(&entry.key, entry.key_span, columns);
            let content_type = entry.value.get("contentType").and_then(|it| self.media_type(it));
            let filename = self.text_at(&entry.value, "filename");
            parts.push((entry.key.clone(), Part { content_type, filename }));
        }
        parts
    }

    /// A part of the request that is judged whole may have any key.
    fn warn_if_unknown(&mut self, path: &str, span: Span, columns: &[Column]) {
        let part = path.split('.').next();
        let is_whole = |column: &Column| Some(&*column.path) == part && column.children.is_empty();
        let names: Vec<String> =
            parameters(columns).map(|(part, name)| format!("{part}.{name}")).collect();
        if !names.iter().any(|name| name == path) && !columns.iter().any(is_whole) {
            let hint = suggest(path, names.iter().map(String::as_str));
            self.notes.warn(span, format!("there is no column `{path}`"), hint);
        }
    }

    fn encodings(&mut self, node: &Node, columns: &[Column]) -> Vec<(String, Encoding)> {
        let hint = r#"write {"query.tags": {"style": "form", "explode": false}}"#;
        let mut encodings = Vec::new();
        for entry in self.entries(node, hint) {
            self.object(&entry.value, &["style", "explode"], hint);
            self.warn_if_unknown(&entry.key, entry.key_span, columns);
            // A form's fields are written like the query's.
            let location = entry.key.split('.').next().and_then(|part| part.parse().ok());
            let encoding = self.encoding(&entry.value, location.unwrap_or(Location::Query));
            encodings.push((entry.key.clone(), encoding));
        }
        encodings
    }
}

/// Each field of an object, after the path of that object.
fn parameters(columns: &[Column]) -> impl Iterator<Item = (&str, &str)> {
    columns.iter().filter_map(|c| Some((&*columns[c.parent?.0].path, &*c.field.name)))
}
