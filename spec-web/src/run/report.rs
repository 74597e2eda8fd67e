//! What a run leaves: the summary, the HTML report and the last screenshot.

use std::fmt::{self, Write};
use std::fs;
use std::path::{Path, PathBuf};

use casewise::Error;
use casewise::plumbing::{error, write_text};
use casewise_runs::{Outcome, TestResult, html};

use super::Healing;
use super::pytest::{Attempt, Fault, headline};
use crate::folder::Folder;
use crate::setup::setting;

const MOST_LISTED: usize = 30;

/// How a run went. It displays as a text summary.
#[derive(Debug, Clone)]
pub struct Report {
    /// Whether no test failed, and one passed.
    pub passed: bool,
    /// The HTML report.
    pub path: PathBuf,
    summary: String,
}

impl Report {
    pub(super) fn save(
        folder: &Folder,
        file: &Path,
        attempt: &Attempt,
        healing: &Healing,
    ) -> Result<Report, Error> {
        let run = &attempt.run;
        let title = file.file_name().unwrap_or_default().to_string_lossy();
        let mut page = html::Page::new(&title, run).fact("healed", healing.healed);
        for (heading, text) in &healing.notes {
            page = page.note(heading, text);
        }
        for (name, png) in &attempt.screenshots {
            let is_its = |test: &&TestResult| test.nodeid.ends_with(&format!("::{name}"));
            // The page at the end is the last test's, which has its own picture if it failed.
            let last = run.tests.last().filter(|test| test.outcome != Outcome::Failed);
            let test = if name.is_empty() { last } else { run.tests.iter().find(is_its) };
            if let Some(test) = test {
                page = page.screenshot(&test.nodeid, png);
            }
        }
        let path = folder.claim_report()?;
        write_text(&path, &page.render())?;
        save_screenshot(&folder.screenshot()?, attempt)?;

        let passed = run.count(Outcome::Failed) == 0 && run.count(Outcome::Passed) > 0;
        let verdict = if passed { "PASSED" } else { "FAILED" };
        let counts = [Outcome::Passed, Outcome::Failed, Outcome::Skipped]
            .map(|outcome| format!("{} {}", run.count(outcome), outcome.as_str()));
        let mut summary = format!("{verdict}: {} in {}\n", counts.join(", "), file.display());
        summary += &list(&run.tests);
        for (heading, text) in &healing.notes {
            let _ = writeln!(summary, "\n{heading}\n{}", text.trim_end());
        }
        let _ = writeln!(summary, "\nhealed: {}\nReport: {}", healing.healed, path.display());
        Ok(Report { passed, path, summary })
    }

    /// Shows the report in the user's browser, if there is a user at a desktop.
    pub fn open_on_desktop(&self) {
        if is_desktop(|name| setting(name).is_some())
            && let Err(cause) = open::that_detached(&self.path)
        {
            log::debug!("cannot open the report: {cause}");
        }
    }
}

fn is_desktop(is_set: impl Fn(&str) -> bool) -> bool {
    let unattended = ["CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "PYTEST_CURRENT_TEST"];
    let remote = ["SSH_CONNECTION", "SSH_TTY"];
    let has_display =
        cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    has_display && !is_set("CASEWISE_NO_OPEN") && !unattended.into_iter().chain(remote).any(is_set)
}

/// The first failure, or else the page at the end. An older run's picture would mislead.
fn save_screenshot(path: &Path, attempt: &Attempt) -> Result<(), Error> {
    let saved = match attempt.screenshots.iter().min_by_key(|(test, _)| test.is_empty()) {
        Some((_, png)) => fs::write(path, png),
        None if path.exists() => fs::remove_file(path),
        None => Ok(()),
    };
    saved.map_err(|cause| {
        error(format!("cannot write {}: {cause}", path.display()), "check the path")
    })
}

/// The tests that did not pass. Those with the same cause are told once.
fn list(tests: &[TestResult]) -> String {
    let mut groups: Vec<(String, &TestResult, usize)> = Vec::new();
    for test in tests.iter().filter(|test| test.outcome == Outcome::Failed) {
        let cause = match Fault::of(test) {
            Some(Fault::Lost(lost)) if lost.found == 1 => {
                format!("the locator of `{}` finds a changed element on {}", lost.key, lost.url)
            }
            Some(Fault::Lost(lost)) => {
                format!(
                    "the locator of `{}` finds {} elements on {}",
                    lost.key, lost.found, lost.url
                )
            }
            _ => test.error.as_deref().map_or_else(String::new, |error| cause(test, error)),
        };
        match groups.iter_mut().find(|(known, ..)| *known == cause) {
            Some((.., more)) => *more += 1,
            None => groups.push((cause, test, 0)),
        }
    }
    let mut text = String::new();
    for (cause, test, more) in groups.iter().take(MOST_LISTED) {
        let name = test.nodeid.split_once("::").map_or(test.nodeid.as_str(), |(_, name)| name);
        let more = if *more > 0 { format!(" and {more} more") } else { String::new() };
        let _ = writeln!(text, "\n{name}{more}\n  {cause}");
    }
    if groups.len() > MOST_LISTED {
        let _ = writeln!(text, "\nThe report has {} more.", groups.len() - MOST_LISTED);
    }
    text
}

/// The headline, and a form's values where they are what is wrong. A page's text is in these, so
/// control characters are kept from the terminal.
fn cause(test: &TestResult, error: &str) -> String {
    let plain = |line: &str| line.replace(char::is_control, " ");
    let values = error.lines().nth(1).filter(|line| line.starts_with("Values: "));
    match values.filter(|_| !headline(test).starts_with("Cannot tell")) {
        Some(values) => format!("{}\n  {}", plain(headline(test)), plain(values)),
        None => plain(headline(test)),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.summary)
    }
}

#[cfg(test)]
mod tests {
    use super::is_desktop;

    #[test]
    fn the_report_opens_only_on_a_desktop() {
        let with = |names: &[&str]| is_desktop(|name| names.contains(&name));
        assert!(with(&["DISPLAY"]) && with(&["WAYLAND_DISPLAY"]));
        for other in ["CI", "SSH_CONNECTION", "PYTEST_CURRENT_TEST", "CASEWISE_NO_OPEN"] {
            assert!(!with(&["DISPLAY", other]), "{other}");
        }
        assert_eq!(with(&[]), cfg!(any(windows, target_os = "macos")));
    }
}
