//! An explanation for people, and for programs.

use std::collections::HashSet;
use std::fmt;

use itertools::Itertools;

use super::causes::Finding;
use super::conditions::Condition;
use super::phrases::list;
use super::results::printable;
use super::{Explanation, Group};
use crate::value::Value;

const FORMAT_VERSION: u32 = 1;

/// The lines of each list that are shown as text.
const MOST_SHOWN: usize = 10;

impl Explanation {
    /// The explanation for programs, with the likeliest of its `causes` first.
    ///
    /// Where the results are of several subjects, `groups` has each one's own counts and causes.
    pub fn to_json(&self) -> String {
        let mut report = vec![
            ("formatVersion", Value::number(FORMAT_VERSION)),
            ("name", Value::text(self.suite.name())),
        ];
        report.extend(summary(&self.groups));
        let group = |group: &Group| {
            let own = summary(std::slice::from_ref(group));
            Value::object([("name", Value::text(&group.title))].into_iter().chain(own))
        };
        if self.groups.len() > 1 {
            report.push(("groups", Value::Array(self.groups.iter().map(group).collect())));
        }
        Value::object(report).pretty()
    }
}

fn summary(groups: &[Group]) -> Vec<(&'static str, Value)> {
    let count = |result| Value::number(groups.iter().map(|it| it.count(result)).sum::<usize>());
    let flaky = groups.iter().flat_map(|group| group.flaky.iter().map(|&at| group.id(at)));
    let findings = groups.iter().flat_map(|group| group.findings.iter().map(move |it| (group, it)));
    let findings = findings.sorted_by_key(|(_, finding)| !finding.suspect.is_best());
    let sequences: Vec<_> = groups.iter().filter_map(Group::sequence_as_json).collect();
    let mut entries = vec![
        ("passed", count(Some(true))),
        ("failed", count(Some(false))),
        ("flaky", Value::Array(flaky.collect())),
        ("ambiguous", Value::Bool(groups.iter().any(Group::is_ambiguous))),
        ("causes", Value::Array(findings.map(|(group, it)| group.cause_as_json(it)).collect())),
    ];
    entries.extend((!sequences.is_empty()).then_some(("order", Value::Array(sequences))));
    entries
}

impl Group {
    fn cause_as_json(&self, finding: &Finding) -> Value {
        let strata = &self.strata;
        let example = &strata.rows[finding.failed[0]];
        let cells = finding.conditions.iter().map(|it| (it.column, example[it.column])).collect();
        let conditions = finding.conditions.iter().map(|it| strata.condition_as_json(it));
        let mut entries = strata.suite.model.pins_as_json(&strata.pins(&cells));
        entries.extend([
            ("conditions", Value::Array(conditions.collect())),
            ("failed", Value::number(finding.failed.len())),
            ("settled", Value::Bool(finding.suspect.is_settled())),
            ("reason", Value::text(self.sentence(&[finding]))),
            ("group", Value::text(&self.title)),
            ("cases", Value::Array(finding.failed.iter().map(|&at| self.id(at)).collect())),
        ]);
        Value::object(entries)
    }

    fn sequence_as_json(&self) -> Option<Value> {
        let sequence = self.sequence.as_ref()?;
        let column = |id| Value::text(&self.strata.suite.model.column(id).path);
        Some(Value::object([
            ("repeated", sequence.repeated.map_or(Value::Null, column)),
            ("reason", Value::text(sequence.sentence(&self.strata))),
            ("group", Value::text(&self.title)),
            ("cases", Value::Array(sequence.failed.iter().map(|&at| self.id(at)).collect())),
        ]))
    }

    fn id(&self, case: usize) -> Value {
        Value::text(self.strata.suite.cases()[case].id())
    }

    fn count(&self, result: Option<bool>) -> usize {
        let count = self.strata.passed.iter().filter(|&&passed| passed == result).count();
        let set_aside = self.sequence.as_ref().map_or(0, |sequence| sequence.failed.len());
        match result {
            Some(true) => count,
            Some(false) => count + set_aside,
            None => count - set_aside,
        }
    }

    /// Says what one column is in a finding, or in some that differ in its value.
    fn phrase(&self, findings: &[&Finding], at: usize) -> String {
        let first = &findings[0].conditions[at];
        let values = findings.iter().filter_map(|it| it.conditions[at].only_value()).unique();
        match values.collect_vec() {
            values if values.len() > 1 => self.strata.equation(first.column, &values),
            _ => self.strata.phrase(first),
        }
    }

    /// Says what one finding, or a group of them, has and why that counts.
    fn sentence(&self, group: &[&Finding]) -> String {
        let (model, finding) = (&self.strata.suite.model, group[0]);
        let these = group.iter().flat_map(|finding| &finding.failed).unique().count();
        let all = self.count(Some(false));
        if finding.conditions.is_empty() && finding.faults.count() == 0 {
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
        let values = (0..finding.conditions.len()).map(|at| self.phrase(group, at));
        let values = Some(list(values.collect(), "and")).filter(|values| !values.is_empty());
        let rules =
            finding.faults.rules.iter().map(|&at| {
                format!("{breaks} the rule {}", model.quote(&model.rules[at].as_written))
            });
        let traits =
            values.map(|values| format!("{has} {values}")).into_iter().chain(rules).join(", and ");
        let them = match finding.conditions.len() {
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

/// Puts findings together that differ only in the value of one column, such as two invalid values.
fn gather<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let mut sets: Vec<Vec<&Finding>> = Vec::new();
    for &finding in findings {
        match sets.iter_mut().find(|set| differ_in_one_value(set, finding)) {
            Some(set) => set.push(finding),
            None => sets.push(vec![finding]),
        }
    }
    sets
}

fn differ_in_one_value(set: &[&Finding], new: &Finding) -> bool {
    let columns = |finding: &Finding| finding.conditions.iter().map(|it| it.column).collect_vec();
    let first = set[0];
    if columns(first) != columns(new)
        || (&first.faults.rules, first.faults.count()) != (&new.faults.rules, new.faults.count())
    {
        return false;
    }
    let conditions_at = |at: usize| -> Vec<&Condition> {
        set.iter().chain([&new]).map(|finding| &*finding.conditions[at]).collect()
    };
    let varies =
        |all: &Vec<&Condition>| !all.iter().all(|it| it.values.ones().eq(all[0].values.ones()));
    let varying = (0..new.conditions.len()).map(conditions_at).filter(varies).exactly_one();
    varying.is_ok_and(|all| all.iter().all(|condition| condition.only_value().is_some()))
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.suite.name();
        if let [only] = &self.groups[..] {
            return write!(f, "{name}: {only}");
        }
        let sections = self.groups.iter().map(|it| format!("{name}, in {}: {it}", it.heading()));
        write!(f, "{}", sections.format("\n\n"))
    }
}

impl Group {
    pub(super) fn heading(&self) -> String {
        if self.title.is_empty() { "the other tests".to_owned() } else { printable(&self.title) }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (passed, failed) = (self.count(Some(true)), self.count(Some(false)));
        let plural = if passed + failed == 1 { "" } else { "s" };
        write!(f, "{failed} of {} case{plural} failed", passed + failed)?;
        if let flaky @ 1.. = self.flaky.len() {
            write!(f, ", and {flaky} more both passed and failed")?;
        }
        if let without @ 1.. = self.count(None) - self.flaky.len() {
            write!(f, ", and {without} more gave no result")?;
        }
        if let Some(sequence) = &self.sequence {
            write!(f, "\n\nOrder, and no value:\n  {}", sequence.sentence(&self.strata))?;
        }
        let (sure, unsure): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.suspect.is_settled());
        let explained: HashSet<_> = sure.iter().flat_map(|finding| &finding.failed).collect();
        let is_open = |rival: &&Finding| rival.failed.iter().any(|at| !explained.contains(at));
        let rivals = unsure.into_iter().filter(is_open).map(|finding| vec![finding]).collect();
        let heading = match sure.is_empty() {
            true => "The results cannot tell the candidates apart. The likeliest are",
            false => {
                "For the rest, the results cannot tell the candidates apart. The likeliest are"
            }
        };
        let sure = gather(&sure);
        let sections =
            [(if sure.len() == 1 { "Cause" } else { "Causes" }, sure), (heading, rivals)];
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
