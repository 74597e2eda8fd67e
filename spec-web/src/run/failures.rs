//! The failures of a run, as the summary tells them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use casewise::error::wording::printable_line;
use casewise::read::read_text;
use casewise::{Error, Explanation, Options};
use casewise_runs::{Inquiry, Outcome, TestResult, by_cause};

use super::pytest::{Attempt, FailureCause, LostElement};
use crate::form::examples_in;
use crate::setup::Setup;

const MOST_LISTED: usize = 30;
const MOST_SKIPS: usize = 5;

/// The values that a form's failures have in common, if its spec lies beside the file.
pub(super) fn explain(setup: &Setup, file: &Path, attempt: &Attempt) -> Option<Explanation> {
    let run = &attempt.run;
    let has_contrast = run.count(Outcome::Failed) > 1 && run.count(Outcome::Passed) > 0;
    if !has_contrast || attempt.may_blame_locators() {
        return None;
    }
    let slug = file.file_stem()?.to_str()?.strip_prefix("test_")?;
    let inquire = || -> Result<Explanation, Error> {
        let spec = setup.spec(&file.with_file_name(format!("{slug}.spec.json")))?.live()?;
        let inquiry = Inquiry {
            spec: spec.with_examples(&examples_in(&read_text(file)?)?)?,
            cases: None,
            tests: Some("test_form[".into()),
            files: Default::default(),
        };
        inquiry.explain(run, &Options::default().monitor(setup.monitor.clone()))
    };
    inquire().inspect_err(|cause| log::debug!("cannot explain the failures: {cause}")).ok()
}

/// Tests that failed with the same words.
struct Group<'a> {
    cause: String,
    first: &'a TestResult,
    more: usize,
}

/// The tests that failed. Those with the same cause are told once.
pub(super) fn list(tests: &[TestResult]) -> String {
    let group =
        |alike: Vec<_>| Group { cause: cause(alike[0]), first: alike[0], more: alike.len() - 1 };
    let groups =
        kinds_first(by_cause(tests, Outcome::Failed, key).into_iter().map(group).collect());
    let mut text = String::new();
    for Group { cause, first, more } in groups.iter().take(MOST_LISTED) {
        let name = first.nodeid.split_once("::").map_or(first.nodeid.as_str(), |(_, name)| name);
        let more = if *more > 0 { format!(" and {more} more") } else { String::new() };
        let _ = writeln!(text, "\n{name}{more}\n  {cause}");
    }
    if groups.len() > MOST_LISTED {
        let _ = writeln!(text, "\nThe report has {} more.", groups.len() - MOST_LISTED);
    }
    text
}

/// Puts crashes first, and a headline's repeats last. The rest take turns by their opening words,
/// since an application that echoes the values never repeats itself.
fn kinds_first(groups: Vec<Group>) -> Vec<Group> {
    let (mut headlines, mut openings) = (HashMap::new(), HashMap::new());
    let mut ranked = Vec::new();
    for group in groups {
        let line = group.first.headline();
        let repeat = *headlines.entry(line).and_modify(|seen| *seen += 1).or_insert(0_usize);
        let opening = (repeat, line.split([':', ',']).next());
        let turn = *openings.entry(opening).and_modify(|seen| *seen += 1).or_insert(0_usize);
        ranked.push(((!group.first.is_crash(), repeat, turn), group));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, group)| group).collect()
}

fn loss(LostElement { key, url, found, also }: &LostElement) -> String {
    let what = if *found == 1 { "a changed element".into() } else { format!("{found} elements") };
    let mut text = format!("the locator of `{key}` finds {what} on {url}");
    if !also.is_empty() {
        let _ = write!(text, "; also lost: `{}`", also.join("`, `"));
    }
    text
}

/// The headline, and a form's values where they are what is wrong. A page's text is in these, so
/// control characters are kept from the terminal.
fn cause(test: &TestResult) -> String {
    if let Some(FailureCause::Lost(lost)) = FailureCause::of(test) {
        return loss(&lost);
    }
    let second = test.error.as_deref().and_then(|error| error.lines().nth(1));
    let (values, headline) = (second.filter(|line| line.starts_with("Values: ")), test.headline());
    match values.filter(|_| !headline.starts_with("Cannot tell")) {
        Some(values) => format!("{}\n  {}", printable_line(headline), printable_line(values)),
        None => printable_line(headline),
    }
}

/// A crash or a field's own error is one cause whatever the values. A bare refusal may be several.
fn key(test: &TestResult) -> String {
    let is_specific = test.is_crash() || test.headline().contains(": the field ");
    if is_specific { test.headline().to_owned() } else { cause(test) }
}

/// The reasons for which tests were skipped, each once.
pub(super) fn skips(tests: &[TestResult]) -> String {
    let mut groups = by_cause(tests, Outcome::Skipped, |test| test.headline().to_owned());
    groups.retain(|alike| alike[0].error.is_some());
    groups.sort_by_key(|alike| Reverse(alike.len()));
    let line = |alike: &Vec<&TestResult>| {
        format!("\n{} skipped\n  {}\n", alike.len(), printable_line(alike[0].headline()))
    };
    groups.iter().take(MOST_SKIPS).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_failure_comes_before_any_repeat() {
        let errors = ["Refused: a", "Refused: a", "Refused: b", "Accepted, though c"];
        let failed = |(at, error)| TestResult {
            nodeid: format!("t.py::t{at}"),
            outcome: Outcome::Failed,
            duration: 0.0,
            error: Some(format!("{error}\nValues: {at}")),
        };
        let text = list(&errors.into_iter().enumerate().map(failed).collect::<Vec<_>>());
        let names: Vec<_> = text.lines().filter(|line| line.starts_with('t')).collect();
        assert_eq!(names, ["t0", "t3", "t2", "t1"]);
    }
}
