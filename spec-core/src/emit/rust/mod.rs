//! Rust tests. The macro makes its tests of the same parts.
//!
//! A test holds its inputs as plain data, and the compiler picks each conversion from the
//! subject's signature: see `support/rust/arguments.rs`.

mod columns;
mod literal;
mod parameters;
mod parts;
mod shape;
mod sources;
mod subject;

use std::path::Path;

use itertools::Itertools;

pub use columns::Column;
use literal::quote;
pub use parameters::{Parameter, Parameters};
pub use parts::RustTests;
pub use shape::Shape;
pub use sources::Sources;
pub(super) use subject::Subject;

use super::stamp::stamp;
use crate::error::Error;
use crate::suite::{Case, Suite};

const ATTRIBUTES: &str = "#[cfg(test)]\n#[rustfmt::skip]";

/// `file` is where the tests will go.
pub(super) fn emit(suite: &Suite, file: Option<&Path>) -> Result<String, Error> {
    let subject = Subject::find(suite, file)?;
    let tests = match subject.error_field.clone() {
        Some(field) => RustTests::new(suite).with_error_field(field),
        None => RustTests::new(suite),
    };
    let parameters = subject.known_parameters(suite);

    let mut parts = Vec::new();
    for (name, is_valid) in [("valid", true), ("invalid", false)] {
        let cases = suite.cases().iter().filter(|case| case.is_valid() == is_valid);
        // A valid case that cannot be run is the subject's fault, so it runs and fails.
        let obstacle = |case| if is_valid { None } else { parameters.obstacle(suite, case) };
        let functions = cases.map(|case| test(&tests, case, obstacle(case))).join("\n\n");
        if !functions.is_empty() {
            let imports = "use super::{checks::Value::*, checks::*, run};";
            let allow = "#[allow(unused_imports)]";
            parts.push(format!(
                "{ATTRIBUTES}\nmod {name} {{\n    {allow}\n    {imports}\n\n{functions}\n}}"
            ));
        }
    }
    parts.push(run(&tests, &subject, suite));
    let indented = |line: &str| if line.is_empty() { String::new() } else { format!("    {line}") };
    parts.push(format!(
        "/// Turns inputs into arguments of whatever types the subject takes, and judges its results.\n\
         {ATTRIBUTES}\n#[allow(dead_code, unused_imports)]\nmod checks {{\n{}\n}}",
        tests.support().lines().map(indented).join("\n")
    ));
    Ok(stamp("//", &[suite], &format!("\n{}\n", parts.join("\n\n"))))
}

fn test(tests: &RustTests, case: &Case, obstacle: Option<String>) -> String {
    let attribute = match obstacle {
        Some(obstacle) => format!("\n    #[ignore = {}]", quote(&obstacle)),
        None if case.known().is_some() => "\n    #[should_panic]".into(),
        None => String::new(),
    };
    let statements = tests.statements(case, |inputs| format!("run({inputs})")).join("\n        ");
    format!("    #[test]{attribute}\n    fn {}() {{\n        {statements}\n    }}", case.id())
}

/// The function that each test calls.
fn run(tests: &RustTests, subject: &Subject, suite: &Suite) -> String {
    let names = (1..=subject.parameters.len()).map(|at| format!("arg{at}")).collect_vec();
    let mut lines = vec!["use checks::*;".to_owned(), format!("let report = {};", tests.report())];
    if subject.path.ends_with("::from_str") {
        lines.insert(0, "use std::str::FromStr as _;".into());
    }
    for (name, (column, _)) in names.iter().zip(&subject.parameters) {
        let needs_serde = suite.model.policies.is_one_document || column.holds_objects(suite);
        let convert = tests.using(if needs_serde { "deserialize" } else { "argument" });
        let value =
            format!("input(inputs, &[{}])", column.path.iter().map(|it| quote(it)).join(", "));
        lines.push(match tests.stand_in(column) {
            Some(other) => format!(
                "let {name} = {}({value}, {{ use Value::*; {other} }}, {convert});",
                tests.using("or_stand_in")
            ),
            None => format!("let {name} = {convert}({value});"),
        });
    }
    lines.push(
        tests.outcome(&names, &tests.waited(&format!("{}({})", subject.path, names.join(", ")))),
    );
    format!(
        "{ATTRIBUTES}\n#[allow(unreachable_patterns, unused_imports)]\n\
         fn run(inputs: checks::Inputs<'_>) -> checks::Outcome {{\n    {}\n}}",
        lines.join("\n    ")
    )
}
