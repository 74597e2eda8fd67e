//! An explanation for people, and for programs.

use std::fmt;

use itertools::Itertools;

use super::Explanation;
use super::causes::Finding;
use crate::expr::ColumnId;
use crate::spec::{Model, Pick};
use crate::value::Value;

const FORMAT_VERSION: u32 = 1;

/// The lines of each list that are shown as text.
const MOST_SHOWN: usize = 10;

impl Explanation {
    /// The explanation for programs, with the likeliest of its `causes` first.
    pub fn to_json(&self) -> String {
        let suite = &self.strata.suite;
        let cause = |finding: &Finding| {
            let mut entries = suite.model.pins_as_json(&self.strata.pins(&finding.cells));
            let ids = finding.failed.iter().map(|&at| Value::text(suite.cases()[at].id()));
            entries.extend([
                ("failed", Value::number(finding.failed.len())),
                ("certain", Value::Bool(finding.suspect.is_sure())),
                ("reason", Value::text(self.sentence(finding))),
                ("cases", Value::Array(ids.collect())),
            ]);
            Value::object(entries)
        };
        let report = Value::object([
            ("formatVersion", Value::number(FORMAT_VERSION)),
            ("name", Value::text(suite.name())),
            ("passed", Value::number(self.count(Some(true)))),
            ("failed", Value::number(self.count(Some(false)))),
            ("ambiguous", Value::Bool(self.is_ambiguous())),
            ("causes", Value::Array(self.findings.iter().map(cause).collect())),
        ]);
        report.pretty()
    }

    fn count(&self, result: Option<bool>) -> usize {
        self.strata.passed.iter().filter(|&&passed| passed == result).count()
    }

    fn sentence(&self, finding: &Finding) -> String {
        let model = &self.strata.suite.model;
        let (these, all) = (finding.failed.len(), self.count(Some(false)));
        if finding.cells.is_empty() && finding.faults.count() == 0 {
            return "no valid case passes, so no value stands out: look at the errors, and at what the tests call".into();
        }
        let subject = match (these, all) {
            (_, 1) => "the one failure".to_owned(),
            (2, 2) => "both failures".to_owned(),
            _ if these == all => format!("all {all} failures"),
            _ => format!("{these} of {all} failures"),
        };
        let (has, breaks) = if these == 1 { ("has", "breaks") } else { ("have", "break") };
        let values = self
            .strata
            .pins(&finding.cells)
            .into_iter()
            .map(|(id, pick)| equation(model, id, &pick));
        let values = Some(list(values.collect())).filter(|values| !values.is_empty());
        let rules =
            finding.faults.rules.iter().map(|&at| {
                format!("{breaks} the rule {}", model.quote(&model.rules[at].as_written))
            });
        let traits =
            values.map(|values| format!("{has} {values}")).into_iter().chain(rules).join(", and ");
        let them = match finding.cells.len() {
            1 => "it",
            2 => "both",
            _ => "them all",
        };
        let proof = match (finding.faults.count(), finding.is_masked) {
            (0, false) => format!("no passing case has {them}"),
            (0, true) => format!("no passing valid case has {them}"),
            _ if finding.faults.values.is_empty() => "such input must be rejected".to_owned(),
            _ => format!(
                "it must be rejected, since {}",
                self.strata.suite.cases()[finding.failed[0]].reason()
            ),
        };
        format!("{subject} {traits}; {proof}")
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (passed, failed) = (self.count(Some(true)), self.count(Some(false)));
        let plural = if passed + failed == 1 { "" } else { "s" };
        write!(
            f,
            "{}: {failed} of {} case{plural} failed",
            self.strata.suite.name(),
            passed + failed
        )?;
        if let without @ 1.. = self.count(None) {
            write!(f, ", and {without} more gave no result")?;
        }
        let (sure, unsure): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.suspect.is_sure());
        let sections = [
            (if sure.len() == 1 { "Cause" } else { "Causes" }, sure),
            ("The results cannot tell these candidates apart", unsure),
        ];
        for (title, findings) in sections.iter().filter(|(_, findings)| !findings.is_empty()) {
            write!(f, "\n\n{title}:")?;
            for finding in findings.iter().take(MOST_SHOWN) {
                write!(f, "\n  {}", self.sentence(finding))?;
            }
            if findings.len() > MOST_SHOWN {
                write!(f, "\n  … and {} more", findings.len() - MOST_SHOWN)?;
            }
        }
        Ok(())
    }
}

fn equation(model: &Model, id: ColumnId, pick: &Pick) -> String {
    let path = &model.column(id).path;
    match pick {
        Pick::Value(value) => format!("{path} = {}", bare(value)),
        _ => format!("{path} {}", pick.brief()),
    }
}

/// A plain word needs no quotes, unless it could be taken for another type.
pub(super) fn bare(value: &Value) -> String {
    let is_word = |text: &&str| {
        text.len() <= 30
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            && !["true", "false", "null", "absent", "present"].contains(text)
    };
    value.as_str().filter(is_word).map_or_else(|| value.brief(), str::to_owned)
}

fn list(items: Vec<String>) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
