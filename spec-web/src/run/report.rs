//! What a run leaves: the summary, the HTML report and the last screenshot.

use std::fmt::{self, Write};
use std::fs;
use std::path::{Path, PathBuf};

use casewise::error::error;
use casewise::output::refuse_read_only;
use casewise::read::read_text;
use casewise::{Error, Explanation};
use casewise_runs::{Outcome, TestResult, html};
use url::Url;

use super::failures;
use super::healing::Healing;
use super::pytest::Attempt;
use crate::folder::Folder;
use crate::script::literal;
use crate::setup::setting;

/// How a run went. It displays as a text summary.
#[derive(Debug, Clone)]
pub struct Report {
    /// Whether no test failed, and one passed.
    pub passed: bool,
    /// The HTML report.
    path: PathBuf,
    summary: String,
}

impl Report {
    pub(super) fn save(
        folder: &Folder,
        file: &Path,
        attempt: &Attempt,
        healing: &Healing,
        explanation: Option<&Explanation>,
    ) -> Result<Report, Error> {
        let run = &attempt.run;
        let title = file.file_name().unwrap_or_default().to_string_lossy();
        let plain = || html::Page::new(&title, run);
        let explained = explanation.and_then(|it| plain().explained(it).ok());
        let mut page = explained
            .unwrap_or_else(plain)
            .fact("page", address(file).unwrap_or_default())
            .fact("ended", jiff::ZonedDateTime::now().strftime("%F %T %z"))
            .fact("healed", healing.healed);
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
        page.save(&path)?;
        let screenshot = folder.screenshot()?;
        let is_replaceable = is_own_screenshot(&screenshot, &path);
        if is_replaceable {
            save_screenshot(&screenshot, attempt)?;
        }

        let passed = run.count(Outcome::Failed) == 0 && run.count(Outcome::Passed) > 0;
        let verdict = if passed { "PASSED" } else { "FAILED" };
        let counts = [Outcome::Passed, Outcome::Failed, Outcome::Skipped]
            .map(|outcome| format!("{} {}", run.count(outcome), outcome.as_str()));
        let mut summary = format!("{verdict}: {} in {}\n", counts.join(", "), file.display());
        if let Some(explanation) = explanation {
            let _ = writeln!(summary, "\nWhat the failures have in common\n{explanation}");
        }
        summary += &failures::list(&run.tests);
        summary += &failures::skips(&run.tests);
        for (heading, text) in &healing.notes {
            let _ = writeln!(summary, "\n{heading}\n{}", text.trim_end());
        }
        if !is_replaceable {
            let name = screenshot.display();
            let _ = writeln!(summary, "\n{name} is read-only or from no report, so it is kept.");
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

/// The page that the file tests, without a login: reports get passed around.
fn address(file: &Path) -> Option<String> {
    let mut url = Url::parse(literal::assigned(&read_text(file).ok()?, "URL")?.as_str()?).ok()?;
    // An address that cannot hold a login has none to remove.
    let _ = (url.set_password(None), url.set_username(""));
    Some(url.into())
}

fn is_desktop(is_set: impl Fn(&str) -> bool) -> bool {
    let unattended = ["CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "PYTEST_CURRENT_TEST"];
    let remote = ["SSH_CONNECTION", "SSH_TTY"];
    let has_display =
        cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    has_display && !is_set("CASEWISE_NO_OPEN") && !unattended.into_iter().chain(remote).any(is_set)
}

/// Whether there is no file yet, or a writable one that a report beside `report` shows.
fn is_own_screenshot(path: &Path, report: &Path) -> bool {
    let Ok(png) = fs::read(path) else { return !path.exists() };
    let reports = fs::read_dir(report.with_file_name("")).into_iter().flatten().flatten();
    let mut reports: Vec<PathBuf> = reports.map(|entry| entry.path()).collect();
    reports.sort();
    let shows_it = |report: &PathBuf| read_text(report).is_ok_and(|text| html::shows(&text, &png));
    refuse_read_only(path).is_ok() && reports.iter().rev().any(shows_it)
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
