//! A spec, a subject, and what the emitted tests must make of that subject.

use casewise::{Options, Spec, Suite};
use serde_json::{Value, json};

pub const SHIPPING: &str = include_str!("fixtures/shipping.json");
pub const AWKWARD: &str = include_str!("fixtures/awkward.json");
pub const RESULTS: &str = include_str!("fixtures/results.json");
pub const AGE: &str = r#"{
    "name": "Age",
    "columns": [{ "name": "age", "values": { "min": 18, "max": 120 }, "error": "bad age" }]
}"#;

/// The subject must return each number as it got it.
pub const EXTREMES: &str = r#"{
    "name": "Extremes",
    "strength": 2,
    "columns": [
        { "name": "x", "values": { "valid": [-0.0, "Infinity", 1.7976931348623157e308], "invalid": ["NaN"] } },
        { "name": "n", "values": [1, 170141183460469231731687303715884105727] }
    ],
    "outcomes": [{ "when": "x == 0", "contains": { "x": -0.0 } }, { "formula": { "x": "x", "n": "n" } }]
}"#;
/// A step that is finer than a float is at the maximum, which stands for `MAX`.
pub const FINE_STEP: &str = r#"{
    "name": "Price",
    "columns": [{ "name": "x", "values": { "min": 0.01, "max": MAX } }]
}"#;
/// Its last column only has the name of the one that a schema gets.
pub const OWN_EXTRA_KEY: &str = r#"{
    "name": "Second",
    "columns": [{ "name": "a", "values": [1] }, { "name": "extraKey", "values": ["x"], "optional": true }],
    "outcomes": [{ "when": "present(extraKey)", "returns": "x" }, { "returns": "none" }]
}"#;
/// Its last column stands for any key but `age`.
pub const NO_EXTRA_KEY: &str = r#"{
    "name": "Age",
    "strength": 2,
    "columns": [
        { "name": "age", "values": [18] },
        { "name": "more", "values": { "valid": [], "invalid": [1] }, "optional": true, "extra": true }
    ],
    "outcomes": [{ "returns": 18 }]
}"#;
/// More columns than a case's reason names.
pub const FIVE: &str = r#"{
    "name": "Five & more",
    "columns": [
        { "name": "a", "values": [1, 2] }, { "name": "b", "values": [1, 2] }, { "name": "c", "values": [1, 2] },
        { "name": "d", "values": [1, 2] }, { "name": "last", "values": [8, 9] }
    ]
}"#;

/// Edits that each break the shipping subject, which is written alike in every language.
const SHIPPING_FAULTS: [(&str, &str, &str, &str); 9] = [
    ("min_too_high", "weight < 1", "weight < 2", "must be accepted"),
    ("min_too_low", "weight < 1", "weight < 0", "must be rejected"),
    ("max_too_high", "weight > 30", "weight > 31", "must be rejected"),
    ("max_too_low", "weight > 30", "weight > 29", "must be accepted"),
    ("rule_too_high", "weight > 10", "weight > 11", "must be rejected"),
    ("rule_too_low", "weight > 10", "weight > 9", "must be accepted"),
    ("outcome_too_low", "weight <= 2", "weight <= 1", "must return"),
    ("wrong_result", "4.9", "4.9001", "must return"),
    ("wrong_text", "too heavy", "too light", "must be rejected with"),
];

#[derive(Clone)]
pub struct Trial {
    pub name: String,
    pub spec: String,
    pub target: Value,
    pub subject: String,
    /// Text that a failure must show. Without it, every test must pass.
    pub failure: Option<String>,
    /// How many cases cannot be run, and must be shown so.
    pub skips: usize,
}

/// What a runner reported of one trial.
#[derive(Default, Debug)]
pub struct Report {
    pub passed: Vec<String>,
    pub skipped: Vec<String>,
    pub failures: Vec<String>,
}

impl Trial {
    pub fn new(name: &str, spec: &str, target: Value, subject: &str) -> Trial {
        Trial {
            name: name.into(),
            spec: spec.into(),
            target,
            subject: subject.into(),
            failure: None,
            skips: 0,
        }
    }

    /// The same trial under another name, with an edit to its subject that must be caught.
    pub fn broken(&self, name: &str, from: &str, to: &str, failure: &str) -> Trial {
        assert!(self.subject.contains(from), "{} has no `{from}`", self.name);
        Trial {
            name: format!("{}_{name}", self.name),
            subject: self.subject.replace(from, to),
            failure: Some(failure.into()),
            ..self.clone()
        }
    }

    pub fn skipping(self, skips: usize) -> Trial {
        Trial { skips, ..self }
    }

    pub fn with_shipping_faults(&self) -> Vec<Trial> {
        let faults =
            SHIPPING_FAULTS.map(|(name, from, to, text)| self.broken(name, from, to, text));
        [&faults[..], std::slice::from_ref(self)].concat()
    }

    /// The same trial, whose spec knows of a bug.
    pub fn knowing(&self, name: &str, when: &str, failure: Option<&str>) -> Trial {
        let known = json!([{ "when": when, "reason": "a \"known\" bug" }]);
        Trial {
            name: format!("{}_{name}", self.name),
            spec: self.spec.replacen('{', &format!("{{ \"known\": {known},"), 1),
            failure: failure.map(str::to_owned),
            ..self.clone()
        }
    }

    /// `module` stands where the target has `MODULE`, and is its default.
    pub fn suite(&self, format: &str, module: &str) -> Suite {
        generate(&self.aimed_spec(format, module))
    }

    pub fn aimed_spec(&self, format: &str, module: &str) -> String {
        let mut target = self.target.clone();
        if target.get("adapter").is_none() && target.get("module").is_none() {
            target["module"] = module.into();
        }
        // Another crate in the build may change the order of keys, and with it the places in errors.
        target.sort_all_objects();
        let targets = json!({ format: target }).to_string().replace("MODULE", module);
        self.spec.replacen('{', &format!("{{ \"targets\": {targets},"), 1)
    }

    /// What is wrong with a runner's report, if anything.
    pub fn judge(&self, suite: &Suite, report: &Report) -> Option<String> {
        let is_right = match &self.failure {
            Some(text) => report.failures.iter().any(|failure| failure.contains(text)),
            None => {
                let names = || report.passed.iter().chain(&report.skipped);
                let is_shown = |id| names().filter(|name| name.contains(id)).count() == 1;
                report.failures.is_empty()
                    && report.skipped.len() == self.skips
                    && suite.cases().iter().all(|case| is_shown(case.id()))
            }
        };
        let (name, passed, first) = (&self.name, report.passed.len(), report.failures.first());
        (!is_right).then(|| {
            format!(
                "{name} (wanted {:?}): {passed} passed, {first:?}, {:?} skipped",
                self.failure, report.skipped
            )
        })
    }
}

pub fn generate(spec: &str) -> Suite {
    Spec::from_str(spec).unwrap().generate(&Options::default()).unwrap()
}

#[track_caller]
pub fn assert_none(mistakes: impl IntoIterator<Item = String>) {
    let mistakes: Vec<String> = mistakes.into_iter().collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n\n"));
}
