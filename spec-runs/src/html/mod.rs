//! A run as one HTML page, which needs no other file and runs no script.

mod grid;

use std::collections::BTreeMap;
use std::path::Path;

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use casewise::error::error;
use casewise::{Error, Explanation};

use grid::Grid;

use crate::{Outcome, Run, TestResult, by_cause};

const SIGNATURE: &str = r#"<meta name="generator" content="Casewise">"#;

/// The report of a run. Every text that it is given stays text.
#[derive(Template)]
#[template(path = "report.html")]
pub struct Page<'a> {
    title: &'a str,
    run: &'a Run,
    facts: Vec<(String, String)>,
    notes: Vec<(String, String)>,
    grids: Vec<Grid>,
    /// PNG images in Base64, by the test's name.
    screenshots: BTreeMap<String, String>,
}

impl<'a> Page<'a> {
    /// A page with the run's totals, its failures with their errors, and then its other tests.
    pub fn new(title: &'a str, run: &'a Run) -> Page<'a> {
        let mut page = Page {
            title,
            run,
            facts: vec![],
            notes: vec![],
            grids: vec![],
            screenshots: BTreeMap::new(),
        };
        if let Some(environment) = &run.environment {
            for (name, value) in [("os", &environment.os), ("python", &environment.python_version)]
            {
                page = page.fact(name, value);
            }
        }
        if let Some(time) = run.end.as_ref().and_then(|end| end.time.as_ref()) {
            page = page.fact("ended", time);
        }
        page
    }

    /// Adds `name: value` under the title.
    pub fn fact(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        if !value.is_empty() {
            self.facts.push((name.to_owned(), value));
        }
        self
    }

    /// Adds a section of preformatted text before the tests.
    pub fn note(mut self, heading: &str, text: impl ToString) -> Self {
        self.notes.push((heading.to_owned(), text.to_string()));
        self
    }

    /// Adds the causes of the failures, and a grid of the spec's pairs of values.
    pub fn explained(self, explanation: &Explanation) -> Result<Self, Error> {
        let grids =
            casewise::explain::pairs(explanation)?.into_iter().filter_map(Grid::new).collect();
        Ok(Page { grids, ..self.note("What the failures have in common", explanation) })
    }

    /// Shows a PNG image with the test that has this name.
    pub fn screenshot(mut self, nodeid: &str, png: &[u8]) -> Self {
        self.screenshots.insert(nodeid.to_owned(), BASE64_STANDARD.encode(png));
        self
    }

    /// The whole document.
    pub fn render(&self) -> String {
        self.to_string()
    }

    /// Writes the document. It replaces an earlier report, but no other file.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let is_ours = |old: String| old.trim().is_empty() || old.contains(SIGNATURE);
        if path.is_file() && !casewise::read::read_text(path).is_ok_and(is_ours) {
            let message = format!("{} is not a report that Casewise wrote", path.display());
            return Err(error(message, "write to another file, or remove this one"));
        }
        casewise::output::write_text(path, &self.render())
    }

    fn count(&self, outcome: &Outcome) -> usize {
        self.run.count(*outcome)
    }

    /// The cases of one test function that end in the same words stand together.
    fn tests(&self, outcome: &Outcome) -> Vec<Vec<&'a TestResult>> {
        by_cause(&self.run.tests, *outcome, |test| match test.nodeid.split_once('[') {
            Some((function, _)) if test.error.is_some() => {
                format!("{function}\n{}", test.headline())
            }
            _ => test.nodeid.clone(),
        })
    }

    /// The word for the whole run, and its colour.
    fn verdict(&self) -> (&'static str, &'static str) {
        match &self.run.end {
            None => ("unfinished", "skipped"),
            Some(end) if end.summary.failed > 0 || self.run.count(Outcome::Failed) > 0 => {
                ("failed", "failed")
            }
            Some(_) if self.run.count(Outcome::Passed) == 0 => ("nothing ran", "skipped"),
            Some(end) if end.summary.exitstatus != 0 => ("stopped", "skipped"),
            Some(_) => ("passed", "passed"),
        }
    }

    fn image(&self, test: &TestResult) -> Option<&str> {
        self.screenshots.get(&test.nodeid).map(String::as_str)
    }
}

/// Whether the text of a report shows this PNG image.
pub fn shows(report: &str, png: &[u8]) -> bool {
    report.contains(&format!("base64,{}\"", BASE64_STANDARD.encode(png)))
}

/// Drops a terminal's colour codes, and shows other control characters as their pictures.
fn legible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\u{1b}' if chars.next_if_eq(&'[').is_some() => {
                chars.find(char::is_ascii_alphabetic);
            }
            '\t' | '\n' | '\r' => shown.push(c),
            '\0'..' ' => shown.extend(char::from_u32(0x2400 + u32::from(c))),
            c => shown.push(c),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_cause_is_one_finding_and_crashes_come_first() {
        let errors = ["Refused\nlong values", "Refused\nshort", "The application failed: HTTP 500"];
        let failed = |(at, error)| TestResult::failure(format!("t[{at}]"), error);
        let run =
            Run { tests: errors.into_iter().enumerate().map(failed).collect(), ..Run::default() };
        let html = Page::new("t", &run).render();
        let place = |part| html.find(part).unwrap();
        assert!(place("t[2]") < place("t[1]") && place("t[1]") < place("1 more in the same words"));
        assert!(place("1 more in the same words") < place("t[0]") && html.contains("Failed (3)"));
    }

    #[test]
    fn markup_stays_text() {
        let markup = "</pre><script>alert(\"x\")</script>";
        let error = Some(format!("\u{1b}[31m{markup}\0"));
        let test =
            TestResult { nodeid: markup.into(), outcome: Outcome::Failed, duration: 0.0, error };
        let run = Run { tests: vec![test], ..Run::default() };
        let page = Page::new(markup, &run).fact(markup, markup).note(markup, markup);
        let html = page.screenshot(markup, b"png").render();
        assert!(!html.contains("<script") && !html.contains("[31m") && html.contains('␀'));
        assert_eq!(html.matches("&#60;script&#62;").count(), 8);
        assert!(html.contains("data:image/png;base64,cG5n") && html.contains("unfinished"));
    }
}
