//! An explanation for people, and for programs.

use std::collections::HashSet;
use std::fmt;

use itertools::Itertools;

use super::Explanation;
use super::causes::Finding;
use crate::expr::ColumnId;
use crate::spec::{Model, Pick, Pins};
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
                ("settled", Value::Bool(finding.suspect.is_sure())),
                ("reason", Value::text(self.sentence(&[finding]))),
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

    /// Findings that differ only in the value of one column, such as all those above a threshold.
    fn gather<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        for &finding in findings {
            let fits = |group: &&mut Vec<&Finding>| {
                let columns =
                    |finding: &Finding| finding.cells.iter().map(|cell| cell.0).collect_vec();
                let first = group[0];
                let varies = |at: &usize| {
                    group.iter().chain([&finding]).any(|other| other.cells[*at] != first.cells[*at])
                };
                columns(first) == columns(finding)
                    && (&first.faults.rules, first.faults.count())
                        == (&finding.faults.rules, finding.faults.count())
                    && (0..first.cells.len()).filter(varies).count() == 1
            };
            match groups.iter_mut().find(fits) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        groups
    }

    /// Says what one finding, or a group of them, has and why that counts.
    fn sentence(&self, group: &[&Finding]) -> String {
        let (model, finding) = (&self.strata.suite.model, group[0]);
        let these: usize = group.iter().map(|finding| finding.failed.len()).sum();
        let all = self.count(Some(false));
        if finding.cells.is_empty() && finding.faults.count() == 0 {
            let advice = match self.count(None) {
                0 => "look at the errors, and at what the tests call",
                _ => "run the other cases too",
            };
            return format!("no valid case passes, so no value stands out: {advice}");
        }
        let subject = match (these, all) {
            (_, 1) => "the one failure".to_owned(),
            (2, 2) => "both failures".to_owned(),
            _ if these == all => format!("all {all} failures"),
            _ => format!("{these} of {all} failures"),
        };
        let (has, breaks) = if these == 1 { ("has", "breaks") } else { ("have", "break") };
        let pins: Vec<Pins> =
            group.iter().map(|finding| self.strata.pins(&finding.cells)).collect();
        let picks = |id: &ColumnId| pins.iter().map(|pins| &pins[id]).unique().collect_vec();
        let values = pins[0].keys().map(|id| equation(model, *id, &picks(id)));
        let values = Some(list(values.collect(), "and")).filter(|values| !values.is_empty());
        let rules =
            finding.faults.rules.iter().map(|&at| {
                format!("{breaks} the rule {}", model.quote(&model.rules[at].as_written))
            });
        let traits =
            values.map(|values| format!("{has} {values}")).into_iter().chain(rules).join(", and ");
        let them = match finding.cells.len() {
            _ if group.len() > 1 => "such values",
            1 => "it",
            2 => "both",
            _ => "them all",
        };
        let proof = match (finding.faults.count(), group.iter().any(|finding| finding.is_masked)) {
            (0, false) => format!("no passing case has {them}"),
            (0, true) => format!("no passing valid case has {them}"),
            _ if finding.faults.values.is_empty() || group.len() > 1 => {
                "such input must be rejected".to_owned()
            }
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
        let explained: HashSet<_> = sure.iter().flat_map(|finding| &finding.failed).collect();
        let is_open = |rival: &&Finding| rival.failed.iter().any(|at| !explained.contains(at));
        let rivals = unsure.into_iter().filter(is_open).map(|finding| vec![finding]).collect();
        let doubt = match sure.is_empty() {
            true => "The results cannot tell the candidates apart. The likeliest are",
            false => {
                "For the rest, the results cannot tell the candidates apart. The likeliest are"
            }
        };
        let sure = Explanation::gather(&sure);
        let sections = [(if sure.len() == 1 { "Cause" } else { "Causes" }, sure), (doubt, rivals)];
        for (title, groups) in sections.iter().filter(|(_, groups)| !groups.is_empty()) {
            write!(f, "\n\n{title}:")?;
            for group in groups.iter().take(MOST_SHOWN) {
                write!(f, "\n  {}", self.sentence(group))?;
            }
            if groups.len() > MOST_SHOWN {
                write!(f, "\n  … and {} more", groups.len() - MOST_SHOWN)?;
            }
        }
        Ok(())
    }
}

fn equation(model: &Model, id: ColumnId, picks: &[&Pick]) -> String {
    let sign = if matches!(picks[0], Pick::Value(_)) { " =" } else { "" };
    let shown = || picks.iter().take(MOST_SHOWN);
    let mut words: Vec<String> = shown().map(|pick| label(pick)).collect();
    if words.iter().any(|word| word.starts_with('"')) {
        words = shown().map(|pick| pick.brief()).collect();
    }
    words.extend((picks.len() > MOST_SHOWN).then(|| format!("{} more", picks.len() - MOST_SHOWN)));
    format!("{}{sign} {}", model.column(id).path, list(words, "or"))
}

/// A plain word needs no quotes, unless it could be taken for another type.
pub(super) fn label(pick: &Pick) -> String {
    let Pick::Value(value) = pick else { return pick.brief() };
    let is_word = |text: &&str| {
        text.len() <= 30
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            && !["true", "false", "null", "absent", "present"].contains(text)
    };
    value.as_str().filter(is_word).map_or_else(|| value.brief(), str::to_owned)
}

fn list(items: Vec<String>, word: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {word} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
