//! What a pytest file says of the requests that it sends.

use itertools::Itertools;

use crate::emit::code::python_quote as quote;
use crate::judge::{cells, judge};
use crate::model::{Encoding, Http, Location, Media, Model, Style};
use crate::suite::{Case, Suite};
use crate::value::Value;

/// The table that says how each operation is called.
pub(super) fn operations<'a>(suites: impl Iterator<Item = &'a Suite>) -> String {
    let rows = suites.filter_map(|suite| {
        Some(format!("    {}: {},\n", quote(suite.name()), describe(suite.model.http()?)))
    });
    format!("OPERATIONS: dict = {{\n{}}}", rows.collect::<String>())
}

/// What the support code must be able to write, beyond JSON and forms.
pub(super) fn need(suite: &Suite) -> Option<&'static str> {
    match suite.model.http()?.media() {
        Media::Multipart => Some("multipart"),
        Media::Raw => Some("raw"),
        Media::Json | Media::Form => None,
    }
}

fn describe(http: &Http) -> String {
    let encodings = http.encodings.iter().map(|(column, Encoding { style, explodes })| {
        // In a path or a header, the styles of a query stand without the parameter's name.
        let is_bare = (column.starts_with("path.") || column.starts_with("header."))
            && Location::Query.styles().contains(style);
        let suffix = if is_bare { "-value" } else { "" };
        let explodes = if *explodes { "True" } else { "False" };
        format!("{}: (\"{style}{suffix}\", {explodes})", quote(column))
    });
    format!(
        "{{\n        \"method\": \"{}\", \"path\": {}, \"content_type\": {},\n        \"encodings\": {{{}}}{}}}",
        http.method,
        quote(&http.path),
        quote(http.content_type.as_deref().unwrap_or("application/json")),
        encodings.format(", "),
        describe_parts(http),
    )
}

fn describe_parts(http: &Http) -> String {
    if http.media() != Media::Multipart {
        return String::new();
    }
    let parts = http.parts.iter().map(|(column, part)| {
        let [content_type, filename] =
            [&part.content_type, &part.filename].map(|text| quote(text.as_deref().unwrap_or("")));
        format!("{}: ({content_type}, {filename})", quote(column))
    });
    format!(",\n        \"parts\": {{{}}}", parts.format(", "))
}

/// A query has no way to say `filter={}`, so the server sees no `filter`. That may make a valid
/// case invalid, or mend the fault of an invalid one.
pub(super) fn obstacle(case: &Case, model: &Model) -> Option<&'static str> {
    let received = as_received(model.http()?, case.inputs());
    let is_changed = received != *case.inputs()
        && judge(model, &cells(model, &received)).is_valid() != case.is_valid();
    is_changed.then_some("an empty object cannot be sent in this style")
}

/// The inputs without the empty objects that leave no trace in the request.
fn as_received(http: &Http, inputs: &Value) -> Value {
    let mut inputs = inputs.entries().to_vec();
    for (part, value) in &mut inputs {
        let Value::Object(fields) = value else { continue };
        if part == "query" || part == "cookie" || (part == "body" && http.media().has_fields()) {
            fields.retain_mut(|(name, field)| match http.encoding(part, name) {
                Some(Encoding { style: Style::DeepObject, .. }) => prune(field),
                Some(Encoding { style, explodes: true }) if style != Style::Json => {
                    *field != Value::Object(Vec::new())
                }
                _ => true,
            });
        }
    }
    Value::Object(inputs)
}

/// Removes what is empty at any depth, and says whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => items.retain_mut(prune),
        Value::Object(entries) => entries.retain_mut(|(_, inner)| prune(inner)),
        _ => return true,
    }
    !matches!(value, Value::Array(items) if items.is_empty()) && *value != Value::Object(Vec::new())
}

/// The headers that make the case invalid, which the environment's headers could put right.
pub(super) fn wrong_headers(case: &Case, model: &Model) -> Option<String> {
    model.http()?;
    let columns = case.invalid_columns.iter().map(|&id| model.column(id));
    let names = columns
        .filter(|own| {
            own.parent.is_some_and(|id| model.column(id).path == Location::Header.as_str())
        })
        .map(|header| quote(&header.field.name.to_lowercase()))
        .join(", ");
    (!names.is_empty()).then(|| format!("[{names}]"))
}
