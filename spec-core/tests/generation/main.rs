//! From a spec to its cases, through the public API.

mod api;
mod audit;
mod best_cases;
mod boundaries;
mod builder;
mod business;
mod combinations;
mod compat;
#[cfg(all(feature = "_output", feature = "schema"))]
mod documents;
mod examples;
mod explain;
mod forms;
mod frozen;
mod guarantees;
mod inline;
mod limits;
mod lists;
mod lock;
mod mistakes;
mod numbers;
mod outcomes;
mod random;
#[path = "../../src/seeded.rs"]
mod seeded;
#[path = "../shared_data/mod.rs"]
mod shared_data;
mod solver;
mod telling;
mod terms;
mod unrolled;
mod values;

use casewise::{Case, Options, Spec, Suite};
use serde_json::{Value, json};

/// Keys are sorted here and in [`inputs`], as another crate in the build may change their order.
fn spec_of(columns: Value, rest: Value) -> Value {
    let mut spec = json!({ "name": "Subject", "columns": columns });
    spec.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    spec.sort_all_objects();
    spec
}

fn read(spec: &Value) -> Spec {
    Spec::from_str(&spec.to_string()).unwrap()
}

fn generate(columns: Value, rest: Value) -> Suite {
    read(&spec_of(columns, rest)).generate(&Options::default()).unwrap()
}

fn inputs(case: &Case) -> Value {
    let mut inputs: Value = serde_json::from_str(&case.inputs().to_string()).unwrap();
    inputs.sort_all_objects();
    inputs
}

/// The inputs of the valid cases, or of the invalid ones.
fn inputs_where(suite: &Suite, is_valid: bool) -> Vec<Value> {
    suite.cases().iter().filter(|case| case.is_valid() == is_valid).map(inputs).collect()
}

/// The valid and the invalid values of a lone column, as JSON texts.
fn tested(column: &str) -> (Vec<String>, Vec<String>) {
    let text = format!(r#"{{"name": "Subject", "columns": [{{"name": "x", {column}}}]}}"#);
    let suite = Spec::from_str(&text).unwrap().generate(&Options::default()).unwrap();
    let shown = |is_valid| {
        let cases = suite.cases().iter().filter(|case| case.is_valid() == is_valid);
        cases
            .map(|case| case.inputs().get("x").map_or("absent".into(), ToString::to_string))
            .collect()
    };
    (shown(true), shown(false))
}

fn warnings(suite: &Suite) -> Vec<&str> {
    suite.warnings().iter().map(|warning| warning.message()).collect()
}
