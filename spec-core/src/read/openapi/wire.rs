//! Keeps values out of the cases that would not reach the operation as they are.
//!
//! They are listed under `untested` in the spec document, so a converted spec shows them.

use super::body::BODY;
use crate::error::Notes;
use crate::model::{Encoding, Location, Media, Model, Pick, Style};
use crate::partition::partition;
use crate::read::{Data, Node};
use crate::value::Value;

/// Servers refuse longer URLs and headers, often from 8 KB in all, whatever the schema allows.
const LONGEST_TEXT: usize = 4_096;

/// A request without one of its path's values is one to another route.
pub(super) fn keep_route(document: &mut Node) {
    let path = column(document, &[Location::Path.as_str()]);
    for field in path.map(fields).unwrap_or_default() {
        if let Data::Object(entries) = &mut field.data {
            entries.retain(|entry| entry.key != "optional");
        }
    }
}

/// Many servers take a body of `null` for none at all.
pub(super) fn exclude_null_body(document: &mut Node) {
    column(document, &[BODY]).into_iter().for_each(|body| leave_untested(body, [Value::Null]));
}

/// Says whether there were any.
pub(super) fn exclude_unsendable(document: &mut Node, model: &Model, notes: &mut Notes) -> bool {
    let Some(http) = model.http() else { return false };
    let has_form = http.content_type.as_deref().and_then(Media::of) == Some(Media::Form);
    let mut has_excluded = false;
    for (id, values) in model.ids().zip(partition(model, &mut Notes::default())) {
        let lineage = model.lineage(id);
        let mut names: Vec<&str> = lineage.map(|id| model.column(id).field.name.as_str()).collect();
        names.reverse();
        let [part, name, ..] = names[..] else { continue };
        let location = part.parse::<Location>().ok();
        if location.is_none() && !has_form {
            continue;
        }
        let default = location.unwrap_or(Location::Query).encoding();
        let encoding = http.encoding(&format!("{part}.{name}")).unwrap_or(default);
        let all = values.valid.keys().chain(values.invalid.keys()).filter_map(Pick::cell);
        let is_long = |value: &Value| location.is_some() && value.to_string().len() > LONGEST_TEXT;
        let is_lost = |value: &&Value| is_long(value) || !survives(value, location, encoding);
        let lost: Vec<Value> = all.filter(is_lost).cloned().collect();
        let own = model.column(id);
        if lost.iter().any(is_long) {
            let message =
                format!("values of `{}` past {LONGEST_TEXT} bytes are not tested", own.path);
            notes.warn(own.field.span, message, "servers limit the size of URLs and headers");
        }
        if let Some(column) = column(document, &names).filter(|_| !lost.is_empty()) {
            leave_untested(column, lost);
            has_excluded = true;
        }
    }
    has_excluded
}

/// Whether the server reads the value that was sent. Without a location, it is a form's field.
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
        Value::Array(items) => !items.is_empty() && items.iter().all(is_part_clear),
        // A form carries an object as JSON.
        Value::Object(_) if location.is_none() => true,
        Value::Object(entries) => {
            !entries.is_empty() && entries.iter().all(|(_, part)| is_part_clear(part))
        }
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

fn leave_untested(column: &mut Node, values: impl IntoIterator<Item = Value>) {
    let span = column.span;
    let mut form = column.get("values").cloned().unwrap_or_else(|| Node::object(span, []));
    let mut untested = match form.get("untested").map(|list| &list.data) {
        Some(Data::Array(items)) => items.clone(),
        _ => Vec::new(),
    };
    untested.extend(values.into_iter().map(|value| Node::of(&value, span)));
    form.set("untested", Node::list(span, untested));
    column.set("values", form);
}

fn column<'a>(document: &'a mut Node, names: &[&str]) -> Option<&'a mut Node> {
    names.iter().try_fold(document, |parent, &name| {
        fields(parent)
            .iter_mut()
            .find(|field| field.get("name").and_then(Node::as_str) == Some(name))
    })
}

/// The columns of a spec, or of one of its objects.
fn fields(parent: &mut Node) -> &mut [Node] {
    let Data::Object(entries) = &mut parent.data else { return &mut [] };
    match entries.iter_mut().find(|entry| matches!(&*entry.key, "columns" | "values")) {
        Some(entry) if entry.key == "values" => fields(&mut entry.value),
        Some(entry) => match &mut entry.value.data {
            Data::Array(columns) => columns,
            _ => &mut [],
        },
        None => &mut [],
    }
}
