//! How a run is spelt in entities, observations and relations. Other programs read these words.

use std::str::FromStr;

use casewise::Error;
use casewise::error::error;
use serde::{Deserialize, Serialize};

use crate::{End, Environment, Outcome, Summary, TestResult};

pub const RUN: &str = "TestRun_Latest";
pub const ENVIRONMENT: &str = "Env_Current";

pub const RUN_TYPE: &str = "TestRun";
pub const ENVIRONMENT_TYPE: &str = "TestEnvironment";
pub const TEST_TYPE: &str = "TestCase";

const RAN_ON: &str = "ran_on";
const CONTAINS_TEST: &str = "contains_test";

const RUN_KEYS: &[&str] =
    &["status", "total_tests", "passed", "failed", "skipped", "exitstatus", "end_time"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    pub name: String,
    pub entity_type: String,
    pub observations: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Relation {
    pub from: String,
    pub to: String,
    pub relation_type: String,
}

impl Entity {
    fn new(name: &str, entity_type: &str, observations: Vec<String>) -> Entity {
        Entity { name: name.to_owned(), entity_type: entity_type.to_owned(), observations }
    }

    pub fn started_run() -> Entity {
        Entity::new(RUN, RUN_TYPE, vec!["status: running".to_owned()])
    }

    /// This run with its end. Notes that others added to it stay.
    pub fn finished(&self, end: &End) -> Entity {
        let Summary { total_tests, passed, failed, skipped, exitstatus } = end.summary;
        let mut observations = vec![
            "status: finished".to_owned(),
            format!("total_tests: {total_tests}"),
            format!("passed: {passed}"),
            format!("failed: {failed}"),
            format!("skipped: {skipped}"),
            format!("exitstatus: {exitstatus}"),
        ];
        observations.extend(end.time.iter().map(|time| format!("end_time: {time}")));
        let is_note = |text: &&String| RUN_KEYS.iter().all(|key| value(text, key).is_none());
        observations.extend(self.observations.iter().filter(is_note).cloned());
        Entity::new(RUN, RUN_TYPE, observations)
    }

    pub fn environment(Environment { os, python_version }: &Environment) -> Entity {
        let observations = vec![format!("os: {os}"), format!("python_version: {python_version}")];
        Entity::new(ENVIRONMENT, ENVIRONMENT_TYPE, observations)
    }

    pub fn test(result: &TestResult) -> Entity {
        let mut observations = vec![
            format!("outcome: {}", result.outcome.as_str()),
            // Zero has no sign in JavaScript's spelling.
            format!("duration: {}", result.duration.abs()),
        ];
        if let (Outcome::Failed, Some(error)) = (result.outcome, &result.error) {
            observations.push(format!("error: {error}"));
        }
        Entity::new(&result.nodeid, TEST_TYPE, observations)
    }

    pub fn is_finished(&self) -> bool {
        self.observed("status") == Some("finished")
    }

    pub fn to_end(&self) -> Result<Option<End>, Error> {
        if !self.is_finished() {
            return Ok(None);
        }
        let summary = Summary {
            total_tests: self.number("total_tests")?,
            passed: self.number("passed")?,
            failed: self.number("failed")?,
            skipped: self.number("skipped")?,
            exitstatus: self.number("exitstatus")?,
        };
        Ok(Some(End { summary, time: self.observed("end_time").map(str::to_owned) }))
    }

    pub fn to_environment(&self) -> Option<Environment> {
        let (os, python_version) = self.observed("os").zip(self.observed("python_version"))?;
        Some(Environment { os: os.to_owned(), python_version: python_version.to_owned() })
    }

    pub fn to_result(&self) -> Result<TestResult, Error> {
        let outcome = [Outcome::Passed, Outcome::Failed, Outcome::Skipped]
            .into_iter()
            .find(|outcome| self.observed("outcome") == Some(outcome.as_str()))
            .ok_or_else(|| self.lacks("outcome"))?;
        let duration: f64 = self.number("duration")?;
        if !is_duration(duration) {
            return Err(self.lacks("duration"));
        }
        let error = self.observed("error").filter(|_| outcome == Outcome::Failed);
        Ok(TestResult {
            nodeid: self.name.clone(),
            outcome,
            duration,
            error: error.map(Into::into),
        })
    }

    /// The last one counts, since a server gets a new observation before it loses the old.
    fn observed(&self, key: &str) -> Option<&str> {
        self.observations.iter().rev().find_map(|text| value(text, key))
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<T, Error> {
        self.observed(key).and_then(|text| text.parse().ok()).ok_or_else(|| self.lacks(key))
    }

    fn lacks(&self, key: &str) -> Error {
        error(
            format!("the recorded entity {:?} has no valid `{key}` observation", self.name),
            "put it back, or record a new run",
        )
    }
}

fn value<'a>(observation: &'a str, key: &str) -> Option<&'a str> {
    observation.strip_prefix(key)?.strip_prefix(": ")
}

pub fn is_duration(seconds: f64) -> bool {
    seconds.is_finite() && seconds >= 0.0
}

impl Relation {
    fn from_run(relation_type: &str, to: &str) -> Relation {
        Relation { from: RUN.to_owned(), to: to.to_owned(), relation_type: relation_type.into() }
    }

    pub fn ran_on() -> Relation {
        Relation::from_run(RAN_ON, ENVIRONMENT)
    }

    pub fn contains(test: &str) -> Relation {
        Relation::from_run(CONTAINS_TEST, test)
    }

    /// The name of the test, if this says that the run contains one.
    pub fn contained(&self) -> Option<&str> {
        (self.from == RUN && self.relation_type == CONTAINS_TEST).then_some(&self.to)
    }

    /// What anyone said of one run is not true of the next, so such a relation goes with it.
    pub fn touches_run(&self) -> bool {
        self.from == RUN || self.to == RUN
    }

    pub fn is_ours(&self) -> bool {
        self.contained().is_some()
            || (self.from == RUN && self.relation_type == RAN_ON && self.to == ENVIRONMENT)
    }
}
