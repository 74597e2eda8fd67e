//! The suite as JSON, with one case to a line.

use itertools::Itertools;

use crate::suite::{Case, Suite};
use crate::value::{Value, quote};

const FORMAT_VERSION: u32 = 1;

pub(super) fn emit(suite: &Suite) -> String {
    let name = quote(suite.name());
    let cases = suite.cases().iter().map(|case| format!("    {}", to_value(case))).join(",\n");
    let coverage = suite.coverage().to_value();
    format!(
        "{{\n  \"formatVersion\": {FORMAT_VERSION},\n  \"name\": {name},\n  \"cases\": [\n{cases}\n  ],\n  \"coverage\": {coverage}\n}}\n"
    )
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
