//! What is kept of a test file's suite, to explain its results by.

use itertools::Itertools;

use super::reading::Written;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// How the name of a test tells its case.
#[derive(Debug, Clone, Copy)]
pub enum Naming {
    /// It has the id in it.
    ById,
    /// It ends in the values, as pytest joins them: `[f32-row-3]`.
    ByValues,
}

/// The spec, and each case's inputs under the part of a test's name that tells it.
pub fn record(written: &Written, suite: &Suite, naming: Naming) -> String {
    let key = |case: &Case| match naming {
        Naming::ById => case.id().to_owned(),
        Naming::ByValues => case.inputs().entries().iter().filter_map(|it| it.1.as_str()).join("-"),
    };
    let cases = suite.cases().iter().map(|case| (key(case), case.inputs().clone()));
    let cases = cases.unique_by(|case| case.0.clone()).collect();
    Value::object([("spec", written.document.clone()), ("cases", Value::Object(cases))]).to_string()
}
