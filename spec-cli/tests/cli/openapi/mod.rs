//! OpenAPI documents and lists of MCP tools.

mod live;
mod operations;
mod reading;
mod requests;
mod versions;

use std::collections::BTreeSet;

use casewise::Spec;
use serde_json::Value;

use crate::project::Project;

const PETS: &str = include_str!("pets.yaml");

fn pets() -> Project {
    let project = Project::new();
    project.write("pets.yaml", PETS);
    project
}

/// What the valid cases, or the invalid ones, have at this pointer.
fn tested(spec: &Spec, is_valid: bool, pointer: &str) -> BTreeSet<String> {
    let suite = spec.generate(&Default::default()).unwrap();
    let cases = suite.cases().iter().filter(|case| case.is_valid() == is_valid);
    let inputs =
        cases.map(|case| serde_json::from_str::<Value>(&case.inputs().to_string()).unwrap());
    inputs.map(|inputs| inputs.pointer(pointer).map_or("absent".into(), Value::to_string)).collect()
}

/// The `http` of the spec, as it is converted.
fn http(spec: &Spec) -> Value {
    serde_json::from_str::<Value>(&spec.to_json().unwrap()).unwrap()["http"].take()
}
