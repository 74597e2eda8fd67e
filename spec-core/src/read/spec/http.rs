//! Reads how a case is sent as an HTTP request.

use super::Reader;
use crate::error::suggest;
use crate::model::{Column, Encoding, Http, Location, Media, Style, placeholders};
use crate::read::Node;

const EXAMPLE: &str = r#"write {"method": "POST", "path": "/pets/{id}"}"#;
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
        self.object(node, &["method", "path", "contentType", "encodings"], EXAMPLE).then_some(())?;
        for stray in columns.iter().filter(|c| c.parent.is_none() && !PARTS.contains(&&*c.path)) {
            let message = format!("`{}` is no part of a request", stray.path);
            let hint = "make it a field of `path`, `query`, `header`, `cookie` or `body`";
            self.notes.error(stray.field.span, message, hint);
        }
        let method = self.required(node, "method", EXAMPLE).and_then(|node| self.keyword(node));
        let path = self.required(node, "path", EXAMPLE).and_then(|node| self.route(node, columns));
        let content_type = node.get("contentType").and_then(|node| self.content_type(node));
        let encodings = node.get("encodings").map(|node| self.encodings(node, columns));
        Some(Http {
            method: method?,
            path: path?,
            content_type,
            encodings: encodings.unwrap_or_default(),
        })
    }

    /// The `style` and `explode` of an object, with OpenAPI's defaults.
    pub fn encoding(&mut self, node: &Node, location: Location) -> Encoding {
        let words: Vec<&str> = location.styles().iter().map(|style| style.as_str()).collect();
        let style = node.get("style").and_then(|node| self.word(node, &words)?.parse().ok());
        let style = style.unwrap_or(location.encoding().style);
        let explodes = node.get("explode").and_then(|flag| self.flag(flag));
        Encoding { style, explodes: explodes.unwrap_or(style == Style::Form) }
    }

    fn route(&mut self, node: &Node, columns: &[Column]) -> Option<String> {
        let path = self.string(node)?;
        if !path.starts_with('/') {
            let hint = "start it with `/`: the host comes from CASEWISE_BASE_URL";
            self.notes.error(node.span, format!("`{}` is not a path", path.escape_debug()), hint);
        }
        for name in placeholders(path) {
            if !parameters(columns).any(|found| found == ("path", name)) {
                let message = format!("the column `path` has no field `{name}`");
                self.notes.error(node.span, message, "give each name in braces a field");
            }
        }
        Some(path.to_owned())
    }

    fn content_type(&mut self, node: &Node) -> Option<String> {
        let text = self.string(node)?;
        if Media::of(text).is_none() {
            let hint = "use a JSON type, or application/x-www-form-urlencoded";
            self.notes.error(node.span, "a body of this type cannot be sent", hint);
        }
        Some(text.to_owned())
    }

    fn encodings(&mut self, node: &Node, columns: &[Column]) -> Vec<(String, Encoding)> {
        let hint = r#"write {"query.tags": {"style": "form", "explode": false}}"#;
        let names: Vec<String> =
            parameters(columns).map(|(part, name)| format!("{part}.{name}")).collect();
        let mut encodings = Vec::new();
        for entry in self.entries(node, hint) {
            self.object(&entry.value, &["style", "explode"], hint);
            if !names.contains(&entry.key) {
                let hint = suggest(&entry.key, names.iter().map(String::as_str));
                self.notes.warn(
                    entry.key_span,
                    format!("there is no column `{}`", entry.key),
                    hint,
                );
            }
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
