//! What a pytest file says of the requests that it sends.

use itertools::Itertools;

use crate::emit::code::python_quote as quote;
use crate::model::{Http, Location, Model, Style};
use crate::suite::{Case, Suite};

/// The table that says how each operation is called.
pub(super) fn operations<'a>(suites: impl Iterator<Item = &'a Suite>) -> String {
    let rows = suites.filter_map(|suite| {
        Some(format!("    {}: {},\n", quote(suite.name()), describe(suite.model.http()?)))
    });
    format!("OPERATIONS: dict = {{\n{}}}", rows.collect::<String>())
}

fn describe(http: &Http) -> String {
    let encodings = http.encodings.iter().map(|(column, encoding)| {
        // In a path or a header, JSON stands without the parameter's name.
        let is_bare = column.starts_with("path.") || column.starts_with("header.");
        let style = match encoding.style {
            Style::Json if is_bare => "json-value",
            style => style.as_str(),
        };
        let explodes = if encoding.explodes { "True" } else { "False" };
        format!("{}: (\"{style}\", {explodes})", quote(column))
    });
    format!(
        "{{\n        \"method\": \"{}\", \"path\": {}, \"content_type\": {},\n        \"encodings\": {{{}}}}}",
        http.method,
        quote(&http.path),
        quote(http.content_type.as_deref().unwrap_or("application/json")),
        encodings.format(", "),
    )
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
