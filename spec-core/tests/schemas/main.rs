//! JSON Schema as a source.

mod keys;
mod keywords;
mod large;
mod mistakes;
mod nullable;
mod random;
mod real;
mod recursion;
mod resources;
#[path = "../shared_data/mod.rs"]
mod shared_data;
mod tools;
mod unions;

use casewise::{Case, Effort, Error, Options, Spec, Suite};
use serde_json::Value;

fn generate(schema: &Value) -> Result<Suite, Error> {
    Spec::from_str(&schema.to_string())?.generate(&Options::default().effort(Effort::Fast))
}

/// Each case's inputs, and whether they are labelled valid.
fn cases(suite: &Suite) -> Vec<(Value, bool)> {
    let inputs = |case: &Case| serde_json::from_str(&case.inputs().to_string()).unwrap();
    suite.cases().iter().map(|case| (inputs(case), case.is_valid())).collect()
}

fn validator(schema: &Value) -> jsonschema::Validator {
    jsonschema::options().should_validate_formats(true).build(schema).unwrap()
}

/// Asserts that an independent validator agrees with every label, and that the schema as a spec
/// gives the same cases.
#[track_caller]
fn assert_is_right(schema: &Value, suite: &Suite) {
    let validator = validator(schema);
    for (inputs, is_valid) in cases(suite) {
        assert_eq!(validator.is_valid(&inputs), is_valid, "{inputs} in {schema}");
    }
    let spec = Spec::from_str(&schema.to_string()).unwrap().to_json().unwrap();
    let converted =
        Spec::from_str(&spec).unwrap().generate(&Options::default().effort(Effort::Fast));
    assert_eq!(cases(&converted.unwrap()), cases(suite), "{schema}");
}
