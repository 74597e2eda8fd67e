//! The part of a pytest file that sends each case as an HTTP request.

use itertools::Itertools;

use super::pytest::quote;
use crate::spec::{Http, Location, Model, Style};
use crate::suite::{Case, Suite};

const CLIENT: &str = include_str!("templates/requests.txt");

/// The table of operations and the code that calls them, or nothing for other subjects.
pub(super) fn client(suites: &[&Suite]) -> String {
    let operations = suites.iter().filter_map(|suite| {
        Some(format!("    {}: {},\n", quote(suite.name()), describe(suite.model.http()?)))
    });
    match operations.collect::<String>() {
        table if table.is_empty() => table,
        table => format!("OPERATIONS: dict = {{\n{table}}}\n\n\n{}", CLIENT.trim_end()),
    }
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
