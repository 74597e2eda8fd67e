//! The suite as JSON, with one case to a line.

use itertools::Itertools;

use crate::read::{Frame, seal};
use crate::suite::{Case, Suite};
use crate::value::{Value, quote};

const FORMAT_VERSION: u32 = 1;

pub(super) fn emit(suite: &Suite) -> String {
    let name = quote(suite.name());
    let cases = suite.cases().iter().map(|case| format!("    {}", to_value(case))).join(",\n");
    let coverage = suite.coverage().to_value();
    let checksum = Frame::JSON.blank();
    let text = format!(
        "{{\n  \"formatVersion\": {FORMAT_VERSION},\n  \"name\": {name},\n  \"cases\": [\n{cases}\n  ],\n  \"coverage\": {coverage}{checksum}\n}}\n"
    );
    drop(cases);
    seal(text, false)
}

/// The same shape, in which each case names its operation and the coverage is the sum of theirs.
#[cfg(feature = "schema")]
pub(super) fn emit_together(name: &str, suites: &[&Suite]) -> String {
    let mut cases = suites.iter().flat_map(|suite| {
        suite.cases().iter().map(|case| {
            let mut entries = vec![("operation".to_owned(), Value::text(suite.name()))];
            entries.extend_from_slice(to_value(case).entries());
            format!("    {}", Value::Object(entries))
        })
    });
    let mut operations = suites.iter().map(|suite| {
        let entries =
            [("name", Value::text(suite.name())), ("coverage", suite.coverage().to_value())];
        format!("    {}", Value::object(entries))
    });
    let coverage = crate::audit::Coverage::total(suites.iter().map(|suite| suite.coverage()));
    let text = format!(
        "{{\n  \"formatVersion\": {FORMAT_VERSION},\n  \"name\": {},\n  \"cases\": [\n{}\n  ],\n  \"coverage\": {},\n  \"operations\": [\n{}\n  ]{}\n}}\n",
        quote(name),
        cases.join(",\n"),
        coverage.to_value(),
        operations.join(",\n"),
        Frame::JSON.blank(),
    );
    seal(text, false)
}

fn to_value(case: &Case) -> Value {
    let entries = [
        ("id", Some(Value::text(case.id()))),
        ("valid", Some(Value::Bool(case.is_valid()))),
        ("inputs", Some(case.inputs().clone())),
        ("reason", Some(Value::text(case.reason()))),
        ("returns", case.returns().cloned()),
        ("error", case.error().map(Value::text)),
        ("known", case.known().map(Value::text)),
    ];
    Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
