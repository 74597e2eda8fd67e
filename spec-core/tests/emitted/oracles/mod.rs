//! Snapshots and references under their real runners, and the cases that generating again keeps.

mod javascript;
mod keeping;
mod python;
mod rust;

use casewise::output::Output;
use casewise::{Error, Format, Options, Spec, Suite};
use serde_json::{Value, json};

use crate::project::{Project, Run};

/// A weight of 0 gets a guard's error, and one of 31 is invalid.
fn parcel(outcome: &str) -> Value {
    json!({
        "name": "Parcel",
        "columns": [
            { "name": "weight", "values": { "valid": [0, 2, 30], "invalid": [31] } },
            { "name": "tags", "values": [["b", "c", "a"]] },
        ],
        "outcomes": [{ outcome: true }],
    })
}

fn with(mut spec: Value, key: &str, value: Value) -> Value {
    spec[key] = value;
    spec
}

fn aimed(spec: Value, format: Format, target: Value) -> Value {
    with(spec, "targets", json!({ format.as_str(): target }))
}

/// The output and the suite, as the command line makes them.
fn prepare(project: &Project, file: &str, spec: &Value) -> Result<(Output, Suite), Error> {
    let spec = Spec::from_str(&spec.to_string())?;
    let output = Output::new(&spec, Some(&project.root.join(file)), None)?;
    let suite = spec.generate(&output.options(Options::default()))?;
    Ok((output, suite))
}

fn generate(project: &Project, file: &str, spec: &Value) -> Suite {
    let (output, suite) = prepare(project, file, spec).unwrap();
    output.write(&suite).unwrap();
    suite
}

/// After the runner has recorded `parcel("snapshot")`, its weight 2 outlasts a change to the spec.
fn assert_keeps_recorded(project: &Project, file: &str, mut spec: Value) {
    spec["columns"][0]["values"]["valid"] = json!([0, 3, 30]);
    let (_, suite) = prepare(project, file, &spec).unwrap();
    let kept = suite.cases().iter().find(|case| case.id().starts_with("weight_2_"));
    assert_eq!(kept.map(|case| case.reason()), Some("recorded before the spec changed"));
}

#[track_caller]
fn assert_fails(run: &Run, texts: &[&str]) {
    let output = format!("{}\n{}", run.stdout, run.stderr);
    assert!(!run.is_success, "{output}");
    for text in texts {
        assert!(output.contains(text), "{text:?} is not in {output}");
    }
}

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "there is no {from:?}");
    text.replace(from, to)
}
