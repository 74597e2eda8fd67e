//! A lock keeps cases as the spec changes.

use std::collections::BTreeSet;
use std::fs;

use casewise::{Error, Format, Negatives, Options, Spec, Strength, Suite, Table};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{inputs, spec_of, warnings};

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Project {
        Project(TempDir::new().unwrap())
    }

    fn spec(&self, spec: &Value) -> Spec {
        let path = self.0.path().join("spec.json");
        fs::write(&path, spec.to_string()).unwrap();
        Spec::from_path(path).unwrap()
    }

    pub fn generate(&self, spec: &Value) -> Result<Suite, Error> {
        self.spec(spec).generate(&Options::default())
    }

    pub fn lock(&self, spec: &Value, options: Options) -> Suite {
        let suite = self.spec(spec).generate(&options.for_lock()).unwrap();
        self.write_lock(&suite.lock());
        suite
    }

    pub fn write_lock(&self, text: &str) {
        fs::write(self.0.path().join("spec.json.lock"), text).unwrap();
    }
}

fn cases(suite: &Suite) -> BTreeSet<String> {
    suite.cases().iter().map(|case| inputs(case).to_string()).collect()
}

fn ten_columns() -> Value {
    let column = |at| match at % 2 {
        0 => {
            json!({ "name": format!("c{at}"), "values": { "valid": ["a", "b", "c", "d"], "invalid": [""] } })
        }
        _ => json!({ "name": format!("c{at}"), "values": { "min": 1, "max": 100 } }),
    };
    let outcomes = json!([{ "when": "c1 < 30 and c2 == 'b'", "returns": 1 }, { "returns": 2 }]);
    spec_of(
        (0..10).map(column).collect(),
        json!({ "rules": ["c3 + c5 <= 150"], "outcomes": outcomes, "effort": "fast" }),
    )
}

#[test]
fn adding_a_value_keeps_every_case() {
    let (project, mut spec) = (Project::new(), ten_columns());
    let before = cases(&project.lock(&spec, Options::default()));
    spec["columns"][2]["values"]["valid"] = json!(["new", "a", "b", "c", "d"]);
    let after = project.generate(&spec).unwrap();
    assert!(cases(&after).is_superset(&before));
    assert!((5..=7).contains(&(after.cases().len() - before.len())));
    assert!(warnings(&after)[0].contains("spec.json.lock is stale"));
}

#[test]
fn removing_a_value_drops_only_the_cases_that_held_it() {
    for (column, left, removed) in
        [(4, ["b", "c", "d"], r#""c4":"a""#), (2, ["a", "b", "c"], r#""c2":"d""#)]
    {
        let (project, mut spec) = (Project::new(), ten_columns());
        let before = cases(&project.lock(&spec, Options::default()));
        spec["columns"][column]["values"]["valid"] = json!(left);
        let after = cases(&project.lock(&spec, Options::default()));
        assert!(before.iter().all(|case| after.contains(case) != case.contains(removed)));
    }
}

#[test]
fn a_moved_limit_takes_its_boundary_cases_along() {
    let (project, mut spec) = (Project::new(), ten_columns());
    project.lock(&spec, Options::default());
    spec["columns"][7]["values"]["max"] = json!(200);
    let after = project.lock(&spec, Options::default());
    let values: BTreeSet<i64> =
        after.cases().iter().map(|case| inputs(case)["c7"].as_i64().unwrap()).collect();
    assert_eq!(values, [0, 1, 2, 100, 199, 200, 201].into());
}

#[test]
fn a_new_column_is_filled_into_the_old_cases() {
    let (project, mut spec) = (Project::new(), ten_columns());
    let before = project.lock(&spec, Options::default());
    spec["columns"].as_array_mut().unwrap().push(json!({ "name": "z", "type": "boolean" }));
    let after = project.lock(&spec, Options::default());
    let after: BTreeSet<String> = cases(&after)
        .iter()
        .map(|case| case.split(r#","z""#).next().unwrap().to_owned() + "}")
        .collect();
    assert!(after.is_superset(&cases(&before)));
}

#[test]
fn labels_and_outcomes_are_worked_out_again() {
    let project = Project::new();
    let spec = |values, result| {
        spec_of(
            json!([{ "name": "x", "values": values }]),
            json!({ "outcomes": [{ "returns": result }] }),
        )
    };
    project.lock(&spec(json!({ "valid": ["a", "b"] }), 1), Options::default());
    let suite = project.generate(&spec(json!({ "valid": ["a"], "invalid": ["b"] }), 2)).unwrap();
    let labels: Vec<_> = suite
        .cases()
        .iter()
        .map(|case| (case.is_valid(), case.returns().and_then(|value| value.as_i64())))
        .collect();
    assert_eq!((labels, warnings(&suite)), (vec![(true, Some(2)), (false, None)], vec![]));
}

#[test]
fn the_lock_keeps_its_options_but_not_the_specs() {
    let (project, mut spec) = (Project::new(), ten_columns());
    spec["strength"] = json!(1);
    project.lock(&spec, Options::default().negatives(Negatives::None));
    spec["strength"] = json!(2);
    let suite = project.generate(&spec).unwrap();
    assert_eq!(suite.coverage().strength(), 2);
    assert!(
        suite.cases().iter().all(|case| case.is_valid() || case.id().starts_with("breaks_rule"))
    );
    assert_eq!(
        project.lock(&spec, Options::default().strength(Strength::Of(1))).coverage().strength(),
        1
    );
}

#[test]
fn extended_rows_aliases_and_wrong_confirmations_stay_as_they_are() {
    let columns = json!([
        { "name": "n", "values": { "min": 0, "max": 100 } },
        { "name": "os", "values": { "valid": ["mac", "bsd"], "aliases": [["mac", "osx"]] } },
        { "name": "again", "values": { "formula": "n" } },
    ]);
    let (project, spec) = (Project::new(), spec_of(columns, json!({ "rules": ["again == n"] })));
    let table = Table::from_str("n,os\n42,osx").unwrap();
    let first = project.spec(&spec).extend(&table, &Options::default()).unwrap();
    assert_eq!(inputs(&first.cases()[0]), json!({ "n": 42, "os": "osx", "again": 42 }));
    project.write_lock(&first.lock());
    let second = project.generate(&spec).unwrap();
    assert_eq!(
        (second.lock(), second.emit(Format::Json).unwrap()),
        (first.lock(), first.emit(Format::Json).unwrap())
    );
}

/// A lock as format 1 wrote it. Every later version opens it.
#[test]
fn format_1_opens() {
    let project = Project::new();
    project.write_lock(include_str!("fixtures/format-1.lock"));
    let columns = json!([{ "name": "n", "values": { "min": 1, "max": 2 }, "type": "integer" }, { "name": "on", "type": "boolean" }]);
    let suite = project.generate(&spec_of(columns, json!({}))).unwrap();
    let cases: Vec<String> = suite.cases().iter().map(|case| case.inputs().to_string()).collect();
    assert_eq!(
        cases,
        [r#"{"n": 2, "on": true}"#, r#"{"n": 1, "on": false}"#, r#"{"n": 7, "on": true}"#]
    );
    assert_eq!(suite.lock(), include_str!("fixtures/format-1.lock"));
}

#[test]
fn a_damaged_lock_is_an_error() {
    let project = Project::new();
    for (text, message) in [
        ("", "the lock is empty"),
        ("{\n<<<<<<< ours\n", "the lock has a merge conflict"),
        (r#"{"formatVersion": 2}"#, "this lock has format 2, and this Casewise reads 1"),
        (
            r#"{"formatVersion": 1, "columns": [], "cases": [7]}"#,
            "expected a case's inputs, found a number",
        ),
    ] {
        project.write_lock(text);
        assert_eq!(
            project.generate(&ten_columns()).unwrap_err().diagnostics()[0].message(),
            message
        );
    }
}

#[test]
fn a_locked_flag_that_overrides_the_spec_is_a_warning() {
    let (project, mut spec) = (Project::new(), ten_columns());
    project.lock(&spec, Options::default().negatives(Negatives::None));
    spec["negatives"] = json!("single");
    let expected = r#"the lock's `negatives` is "none", which overrides the spec's "single""#;
    assert_eq!(warnings(&project.generate(&spec).unwrap()), [expected]);
}

#[test]
fn a_locked_case_stays_when_its_value_has_a_substitute() {
    let columns = json!([{ "name": "s", "values": { "minLength": 3, "maxLength": 6 } }]);
    let spec = spec_of(columns, json!({ "rules": ["matches(s, '[0-9]')"] }));
    let project = Project::new();
    project.write_lock(
        r#"{"formatVersion": 1, "options": {}, "columns": ["s"], "cases": [{"s": "aa"}]}"#,
    );
    let suite = project.generate(&spec).unwrap();
    assert!(suite.cases().iter().any(|case| inputs(case) == json!({ "s": "aa" })));
}

#[test]
fn extreme_numbers_come_back_from_locks_and_tables_and_zero_keeps_its_id() {
    let spec = |values| spec_of(json!([{ "name": "x", "values": values }]), json!({}));
    let project = Project::new();
    let zero = project.lock(&spec(json!([0])), Options::default()).cases()[0].id().to_owned();
    let extremes = spec(json!([-0.0, 0, f64::MAX, -5e-324, "NaN", "-Infinity"]));
    let suite = project.lock(&extremes, Options::default());
    assert_eq!((suite.cases().len(), suite.cases()[0].id()), (6, &*zero));
    assert!(project.generate(&extremes).unwrap().warnings().is_empty());
    let without_zero = project.generate(&spec(json!([-0.0]))).unwrap();
    assert!(without_zero.cases().iter().any(|case| case.id() == zero && case.is_valid()));

    let typed = "x\n-0.0\n0\n1.7976931348623157E+308\n-5e-324\nnan\n-inf\n".to_owned();
    for table in [suite.emit(Format::Csv).unwrap(), typed] {
        let table = Table::from_str(&table).unwrap();
        let audit = project.spec(&extremes).audit(&table, &Options::default()).unwrap();
        assert!(audit.passes(), "{audit}");
    }
}
