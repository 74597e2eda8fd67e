//! MCPeak's JSON report.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Summary, TestRun};
use crate::runner::outcome::{Basis, Outcome, Status, StepResult};
use crate::suite::Case;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    schema_version: u32,
    suite: Value,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<Value>,
    cases: Cases<'a>,
    summary: Summary,
    spec: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    determinism: Option<Value>,
}

/// Each case is made as it is written, so that a long report is never one tree in memory.
struct Cases<'a>(&'a TestRun<'a>);

impl Serialize for Cases<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.0.cases().map(|(case, outcome)| self.0.case_json(case, outcome)))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CaseReport<'a> {
    spec: Value,
    status: Status,
    operation: Value,
    assertions: Vec<Value>,
    rejection_basis: Basis,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejection_body: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    excused_error: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inconclusive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    control_accepted: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_input: Option<Value>,
}

impl TestRun<'_> {
    /// The report for programs, with a line break at its end.
    pub fn to_json(&self) -> String {
        let suite = self.job.suite;
        let mut head = json!({ "id": suite.id, "name": suite.name });
        if let Some(timeout) = suite.default_timeout_ms {
            head["defaultTimeoutMs"] = timeout.into();
        }
        let comparison = self.comparison.as_ref().and_then(|comparison| comparison.as_ref().ok());
        let report = Report {
            schema_version: 1,
            suite: self.redacted(head),
            status: match (self.pass.is_aborted(), self.is_passed()) {
                (true, _) => "aborted",
                (false, true) => "passed",
                (false, false) => "failed",
            },
            stop_reason: self.pass.stop.as_ref().map(|stop| self.redacted(json!(stop))),
            cases: Cases(self),
            summary: self.summary(),
            spec: self.spec_json(),
            determinism: comparison.map(|comparison| self.redacted(json!(comparison))),
        };
        serde_json::to_string_pretty(&report).unwrap_or_default() + "\n"
    }

    fn case_json<'a>(&self, case: &Case, outcome: &'a Outcome) -> CaseReport<'a> {
        let mut spec = self.redacted(serde_json::from_str(&case.source).unwrap_or_default());
        if let Some((_, input)) = case.call() {
            spec["operation"]["input"] = self.input(input);
        }
        if let Some(control) = &case.control {
            spec["control"]["input"] = self.input(&control.input);
        }
        let with_diagnostic = |mut report: Value, step: &StepResult| {
            if let Some(diagnostic) = &step.diagnostic {
                report["diagnostic"] = self.redacted(json!(diagnostic));
            }
            report
        };
        let mut operation = json!({ "status": outcome.operation.status });
        if outcome.operation.status != Status::NotRun {
            operation["timeoutMs"] = self.job.suite.timeout_ms(case).into();
        }
        let assertion = |(index, step): (usize, &StepResult)| {
            with_diagnostic(
                json!({ "spec": spec["assertions"][index], "status": step.status }),
                step,
            )
        };
        CaseReport {
            assertions: outcome.assertions.iter().enumerate().map(assertion).collect(),
            spec,
            status: outcome.status(),
            operation: with_diagnostic(operation, &outcome.operation),
            rejection_basis: outcome.basis,
            rejection_body: outcome.rejection_body.as_deref(),
            excused_error: outcome
                .reply
                .as_deref()
                .filter(|_| case.asserts_accepted() && !outcome.is_failed()),
            inconclusive: outcome.status() == Status::Skipped,
            control_accepted: outcome.is_control_accepted,
            sent_input: outcome.renewed.as_ref().map(|input| self.input(input)),
        }
    }

    fn spec_json(&self) -> Value {
        let suite = self.job.suite;
        let findings = self.cases().flat_map(|(case, outcome)| {
            self.findings(case, outcome).into_iter().map(|it| {
                json!({ "code": it.code, "severity": it.severity(), "caseId": case.id, "path": it.path })
            })
        });
        let approval = match self.is_approved() {
            None => "absent",
            Some(true) => "matched",
            Some(false) => "mismatched",
        };
        let mut spec = json!({ "approval": approval, "fingerprint": suite.fingerprint });
        spec["findings"] = self.redacted(findings.collect());
        if let Some(approval) = &suite.approval {
            spec["approvedFingerprint"] = approval.fingerprint.as_str().into();
            if let Some(cases) = &approval.cases {
                spec["cases"] = self.redacted(cases.clone());
            }
        }
        spec
    }

    fn redacted(&self, mut value: Value) -> Value {
        self.job.target.secrets().redact_json(&mut value);
        value
    }
}
