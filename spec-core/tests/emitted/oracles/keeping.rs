//! What snapshots and references mean without a runner, and which cases a new generation keeps.

use std::collections::BTreeSet;

use casewise::output::Output;
use casewise::{Case, Column, Format, Oracle, Spec, Suite, Table};
use serde_json::{Value, json};

use super::{aimed, generate, parcel, prepare, with};
use crate::project::{Project, repository};

const FILE: &str = "test_fee.py";

fn fee(threshold: u32) -> Value {
    json!({
        "name": "Fee",
        "columns": [
            { "name": "weight", "values": { "min": 1, "max": 30 } },
            { "name": "zone", "values": ["home", "eu", "\u{2028}é\n😀"] },
            { "name": "express", "type": "boolean" },
        ],
        "boundaries": [format!("express and weight > {threshold}")],
        "outcomes": [{ "snapshot": true }],
    })
}

fn snapshot_ids(suite: &Suite) -> BTreeSet<&str> {
    suite.cases().iter().filter(|it| it.oracle() == Some(Oracle::Snapshot)).map(Case::id).collect()
}

/// Writes the keys that syrupy would.
fn record(project: &Project, suite: &Suite) {
    let keys =
        snapshot_ids(suite).into_iter().map(|id| format!("# name: test_as_recorded[{id}]\n"));
    project.write("__snapshots__/test_fee.ambr", &keys.collect::<String>());
}

#[track_caller]
fn assert_is_current(project: &Project, spec: &Value) {
    let (output, suite) = prepare(project, FILE, spec).unwrap();
    assert_eq!(output.diff(&suite).unwrap(), "");
}

/// Generates, and sees that a check agrees both before and after recording.
#[track_caller]
fn settle(project: &Project, spec: &Value) -> Suite {
    let suite = generate(project, FILE, spec);
    assert_is_current(project, spec);
    record(project, &suite);
    assert_is_current(project, spec);
    suite
}

#[test]
fn recorded_cases_outlast_any_edit_that_lets_them_be_passed() {
    let project = Project::new("keeping");
    let mut spec = fee(10);
    let mut before = settle(&project, &spec);
    let edits: [fn(&mut Value); 7] = [
        |spec| *spec = fee(20),
        |spec| spec["columns"][0]["values"]["max"] = 25.into(),
        |spec| spec["columns"][1]["values"] = json!(["home", "world"]),
        |spec| spec["columns"].as_array_mut().unwrap().reverse(),
        |spec| spec["seed"] = 5.into(),
        |spec| {
            let note = json!({ "name": "note", "values": ["x"], "optional": true });
            spec["columns"].as_array_mut().unwrap().insert(0, note);
        },
        |spec| spec["columns"][3]["values"]["max"] = 30.into(),
    ];
    for edit in edits {
        edit(&mut spec);
        let after = settle(&project, &spec);
        assert!(snapshot_ids(&before).is_subset(&snapshot_ids(&after)), "{spec}");
        assert!(after.warnings().is_empty());
        before = after;
    }
}

#[test]
fn a_moved_threshold_adds_only_its_own_cases() {
    let project = Project::new("keeping-few");
    let before = settle(&project, &fee(10)).cases().len();
    let added = settle(&project, &fee(20)).cases().len() - before;
    assert!((1..=3).contains(&added), "{added}");
}

#[test]
fn the_examples_are_current_once_they_are_recorded() {
    for path in
        std::fs::read_dir(repository().join("examples")).unwrap().map(|it| it.unwrap().path())
    {
        if let Ok(spec) = Spec::from_path(path) {
            let spec = serde_json::from_str(&spec.to_json().unwrap()).unwrap();
            let spec = with(spec, "outcomes", json!([{ "snapshot": true }]));
            settle(&Project::new("keeping-examples"), &spec);
        }
    }
}

#[test]
fn a_case_without_a_snapshot_is_not_kept() {
    let project = Project::new("keeping-none");
    generate(&project, FILE, &fee(10));
    let fresh = crate::trial::generate(&fee(20).to_string());
    assert_eq!(snapshot_ids(&generate(&project, FILE, &fee(20))), snapshot_ids(&fresh));
}

#[test]
fn a_case_that_cannot_be_passed_goes_with_a_warning() {
    let project = Project::new("keeping-lost");
    settle(&project, &fee(10));
    let forbidding = with(fee(10), "constraints", json!(["zone != 'eu' or express"]));
    let mut renamed = fee(10);
    renamed["columns"][1]["name"] = "region".into();
    for (spec, lost) in [(forbidding, r#""zone": "eu", "express": false"#), (renamed, r#""zone""#)]
    {
        assert!(project.read(FILE).contains(lost));
        let suite = settle(&project, &spec);
        assert!(suite.warnings()[0].message().contains("that the spec no longer allows"));
        assert!(!project.read(FILE).contains(lost));
    }
}

#[test]
fn a_lock_holds_only_what_the_spec_gives() {
    let project = Project::new("keeping-locked");
    let recorded = settle(&project, &fee(10));
    project.write("fee.json", &fee(20).to_string());
    let spec = Spec::from_path(project.root.join("fee.json")).unwrap();
    let output =
        Output::new(&spec, Some(&project.root.join(FILE)), None).unwrap().with_lock().unwrap();
    let suite = || spec.generate(&output.options(casewise::Options::default().for_lock())).unwrap();
    output.write(&suite()).unwrap();
    assert!(snapshot_ids(&recorded).is_subset(&snapshot_ids(&suite())));
    assert_eq!(output.diff(&suite()).unwrap(), "");
    assert!(spec.generate(&Default::default()).unwrap().warnings().is_empty());
}

#[test]
fn a_snapshots_id_depends_on_its_inputs_alone() {
    let spec = |threshold| with(fee(threshold), "strength", "all".into()).to_string();
    let [first, second] = [10, 15].map(|threshold| crate::trial::generate(&spec(threshold)));
    let same = |case: &Case| second.cases().iter().find(|it| it.inputs() == case.inputs());
    let pairs: Vec<_> = first.cases().iter().filter_map(|case| Some((case, same(case)?))).collect();
    assert!(pairs.iter().any(|(old, new)| old.reason() != new.reason()));
    assert!(pairs.iter().all(|(old, new)| old.id() == new.id()));
}

#[test]
fn nothing_but_a_test_passes_for_an_oracle() {
    for oracle in ["snapshot", "reference"] {
        let spec = Spec::from_str(&parcel(oracle).to_string()).unwrap();
        let suite = spec.generate(&Default::default()).unwrap();
        assert!(suite.cases().iter().all(|case| !case.allows(&1.into())));
        let cases: Value = serde_json::from_str(&suite.emit(Format::Json).unwrap()).unwrap();
        assert_eq!(cases["cases"][0][oracle], true);
        let warnings = Output::new(&spec, None, Some(Format::Csv)).unwrap().warnings(&suite);
        assert!(warnings[0].message().contains("a table has no result"));
    }
    let built =
        Spec::builder("Age").column(&Column::boolean("adult")).oracle(None, Oracle::Snapshot);
    let suite = built.build().unwrap().generate(&Default::default()).unwrap();
    let caution = "what the code does today, not what it should do";
    assert!(suite.summary().contains("2 of 2 results checked, 2 by snapshots"));
    assert!(
        suite.summary().contains(caution) && suite.emit(Format::Rust).unwrap().contains(caution)
    );
}

#[test]
fn a_worked_example_replaces_a_snapshot_and_a_known_bug_is_recorded() {
    let spec =
        with(parcel("snapshot"), "include", json!([{ "inputs": { "weight": 2 }, "returns": 5 }]));
    let spec = with(spec, "known", json!([{ "when": "weight == 30", "reason": "late" }]));
    let suite = crate::trial::generate(&spec.to_string());
    let case = |start| suite.cases().iter().find(|case| case.id().starts_with(start)).unwrap();
    assert!(case("weight_2_").allows(&5.into()) && case("weight_2_").oracle().is_none());
    assert!(case("weight_30_").known().is_none() && case("weight_30_").reason().contains("late"));
}

#[test]
fn a_table_keeps_a_users_results_but_not_those_of_an_old_formula() {
    let old = with(parcel("snapshot"), "outcomes", json!([{ "formula": "weight + 1" }]));
    let written = crate::trial::generate(&old.to_string()).emit(Format::Csv).unwrap();
    let table = Table::from_str(&format!("{written},,2,\"[\"\"x\"\"]\",,7\n")).unwrap();
    let mut new = parcel("snapshot");
    new["columns"][1]["values"] = json!([["b", "c", "a"], ["x"]]);
    let spec = Spec::from_str(&new.to_string()).unwrap();
    let suite = spec.extend(&table, &Default::default()).unwrap();
    let results: Vec<_> = suite.cases().iter().filter_map(Case::returns).collect();
    assert_eq!(results, [&7.into()]);
}

#[test]
fn a_given_reference_takes_the_results_that_the_spec_does_not_state() {
    let oracles = |outcomes: Value| {
        let spec = Spec::from_str(&with(parcel("snapshot"), "outcomes", outcomes).to_string())?;
        let suite = spec.with_reference("old:parcel")?.generate(&Default::default())?;
        let compared =
            suite.cases().iter().filter(|it| it.oracle() == Some(Oracle::Reference)).count();
        let tests = suite.with_target("new:parcel")?.emit(Format::Pytest)?;
        assert!(tests.contains("from old import parcel as reference"));
        Ok::<_, casewise::Error>(compared)
    };
    assert_eq!(oracles(json!([])).unwrap(), 3);
    assert_eq!(oracles(json!([{ "snapshot": true }])).unwrap(), 3);
    assert_eq!(oracles(json!([{ "when": "weight == 2", "returns": 1 }])).unwrap(), 2);
    assert!(oracles(json!([{ "returns": 1 }])).unwrap_err().to_string().contains("none is left"));
}

#[test]
fn a_reference_must_be_named_and_be_another_function() {
    for format in [Format::Pytest, Format::Vitest, Format::Jest, Format::Rust] {
        for (target, text) in [
            (json!({}), "names no reference"),
            (json!({ "module": "shop", "reference": "shop:parcel" }), "is the subject itself"),
        ] {
            let suite =
                crate::trial::generate(&aimed(parcel("reference"), format, target).to_string());
            assert!(suite.emit(format).unwrap_err().to_string().contains(text), "{format}");
        }
    }
}
