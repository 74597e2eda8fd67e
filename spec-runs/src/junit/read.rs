//! Reads the JUnit XML of pytest, Vitest, Jest, nextest and their like.

use std::collections::HashMap;
use std::error::Error as StdError;
use std::path::Path;

use casewise::{Error, plumbing};
use indexmap::IndexMap;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::names::Parts;
use crate::{End, Outcome, Run, TestResult};

const HINT: &str = "give the whole file that the runner wrote, as with `pytest --junitxml=FILE` \
                    or `vitest run --reporter=junit --outputFile=FILE`";

type Parsed<T> = Result<T, Box<dyn StdError>>;

/// Reads a file as a finished run.
pub fn read(path: &Path) -> Result<Run, Error> {
    parse(&plumbing::read_text(path)?, path)
}

/// Reads a file's text. The path is for messages.
pub fn parse(text: &str, path: &Path) -> Result<Run, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut walk = Walk::default();
    loop {
        let at = usize::try_from(reader.buffer_position()).unwrap_or(text.len());
        match reader.read_event().map_err(Into::into).and_then(|event| walk.take(event)) {
            Ok(true) => {}
            Ok(false) => return Ok(finished(walk.tests.into_values().collect())),
            Err(why) => {
                let cause = why.source().unwrap_or(&*why);
                let message = format!("this is not JUnit XML: {cause}");
                return Err(plumbing::error_at(path, text, at..at + 1, &message, HINT));
            }
        }
    }
}

fn finished(tests: Vec<TestResult>) -> Run {
    let run = Run { tests, ..Run::default() };
    Run { end: Some(End { summary: run.tally(), time: None }), ..run }
}

#[derive(Default)]
struct Walk {
    tests: IndexMap<String, TestResult>,
    /// How often each name has come again.
    repeats: HashMap<String, usize>,
    depth: usize,
    has_root: bool,
    is_pytest: bool,
    test: Option<TestResult>,
    /// The message and the text of the open `<failure>` or `<error>`.
    problem: Option<(String, String)>,
}

impl Walk {
    /// Whether there is more to read.
    fn take(&mut self, event: Event) -> Parsed<bool> {
        match event {
            Event::Start(tag) => self.open(&tag)?,
            Event::End(tag) => self.close(tag.local_name().as_ref()),
            Event::Text(text) if self.depth == 0 && !text.trim().is_empty() => {
                return Err("there is text outside the elements".into());
            }
            Event::Text(text) => self.add_text(&text.xml10_content()),
            Event::CData(text) => self.add_text(&text.xml10_content()),
            Event::GeneralRef(name) => match (name.resolve_char_ref(), &*name) {
                (Ok(Some(c)), _) => self.add_text(c.encode_utf8(&mut [0; 4])),
                (_, name) => match resolve_predefined_entity(name) {
                    Some(text) => self.add_text(text),
                    None => self.add_text(&format!("&{name};")),
                },
            },
            Event::Eof if self.depth > 0 => return Err("it ends in the middle".into()),
            Event::Eof if !self.has_root => return Err("it is empty".into()),
            Event::Eof => return Ok(false),
            _ => {}
        }
        Ok(true)
    }

    fn open(&mut self, tag: &BytesStart) -> Parsed<()> {
        let attribute = |name: &str| -> Parsed<Option<String>> {
            let Some(found) = tag.try_get_attribute(name)? else { return Ok(None) };
            Ok(Some(found.normalized_value(XmlVersion::Explicit1_0)?.into_owned()))
        };
        self.depth += 1;
        match (tag.local_name().as_ref(), &mut self.test) {
            ("testsuites" | "testsuite", _) => {
                self.has_root = true;
                self.is_pytest |=
                    matches!(attribute("name")?.as_deref(), Some("pytest" | "pytest tests"));
            }
            (other, _) if self.depth == 1 => {
                return Err(format!("it starts with <{other}>, not <testsuites>").into());
            }
            ("testcase", None) => {
                let parts = Parts {
                    name: attribute("name")?.unwrap_or_default(),
                    classname: attribute("classname")?.unwrap_or_default(),
                    file: attribute("file")?,
                    is_pytest: self.is_pytest,
                };
                let seconds = attribute("time")?.and_then(|time| time.trim().parse().ok());
                let duration = seconds.filter(|s: &f64| s.is_finite() && *s >= 0.0).unwrap_or(0.0);
                let nodeid = parts.full_name();
                self.test =
                    Some(TestResult { nodeid, outcome: Outcome::Passed, duration, error: None });
            }
            ("failure" | "error", Some(test)) => {
                test.outcome = Outcome::Failed;
                self.problem = Some((attribute("message")?.unwrap_or_default(), String::new()));
            }
            ("skipped", Some(test)) if test.outcome == Outcome::Passed => {
                test.outcome = Outcome::Skipped
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, more: &str) {
        if let Some((_, text)) = &mut self.problem {
            text.push_str(more);
        }
    }

    fn close(&mut self, name: &str) {
        self.depth = self.depth.saturating_sub(1);
        match name {
            "failure" | "error" => {
                if let (Some((message, text)), Some(test)) = (self.problem.take(), &mut self.test) {
                    let (message, text) = (message.trim(), text.trim());
                    // `pytest.fail` puts this before the message, but not before the text.
                    let gist = message.strip_prefix("Failed: ").unwrap_or(message);
                    add_error(test, if text.contains(gist) { "" } else { message });
                    add_error(test, text);
                }
            }
            "testcase" => {
                // An interrupted pytest leaves one with no name.
                if let Some(test) = self.test.take().filter(|test| !test.nodeid.is_empty()) {
                    self.keep(test);
                }
            }
            _ => {}
        }
    }

    /// pytest writes a failed tear-down as a second case. Other runners allow equal titles.
    fn keep(&mut self, mut test: TestResult) {
        if let Some(first) = self.tests.get_mut(&test.nodeid).filter(|_| self.is_pytest) {
            first.duration += test.duration;
            if test.outcome == Outcome::Failed || first.outcome == Outcome::Skipped {
                first.outcome = test.outcome;
            }
            return add_error(first, &test.error.unwrap_or_default());
        }
        let name = test.nodeid.clone();
        while self.tests.contains_key(&test.nodeid) {
            let repeats = self.repeats.entry(name.clone()).or_insert(1);
            *repeats += 1;
            test.nodeid = format!("{name} ({repeats})");
        }
        self.tests.insert(test.nodeid.clone(), test);
    }
}

fn add_error(test: &mut TestResult, more: &str) {
    match &mut test.error {
        _ if more.is_empty() => {}
        Some(error) => error.extend(["\n\n", more]),
        None => test.error = Some(more.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(xml: &str) -> Vec<(String, Outcome, Option<String>)> {
        let tests = parse(xml, "r.xml".as_ref()).unwrap().tests;
        tests.into_iter().map(|test| (test.nodeid, test.outcome, test.error)).collect()
    }

    #[test]
    fn a_failed_tear_down_joins_its_test() {
        let xml = r#"<testsuite name="pytest">
            <testcase classname="t" name="a"><failure message="no">x &lt; 1&#10;no</failure></testcase>
            <testcase classname="t" name="a"><error message="down"><![CDATA[<y>]]></error></testcase>
            <testcase time="0.0"/></testsuite>"#;
        let error = Some("x < 1\nno\n\ndown\n\n<y>".into());
        assert_eq!(results(xml), [("t.py::a".into(), Outcome::Failed, error)]);
    }

    #[test]
    fn a_message_that_the_text_repeats_is_told_once() {
        let xml = r#"<testsuite><testcase name="a">
            <failure message="Failed: no&#10;x = 1">no&#10;x = 1</failure></testcase></testsuite>"#;
        assert_eq!(results(xml), [("a".into(), Outcome::Failed, Some("no\nx = 1".into()))]);
    }

    #[test]
    fn equal_titles_stay_apart_and_a_flaky_test_passed() {
        let xml = r#"<testsuites><testsuite>
            <testcase name="a"><flakyFailure message="once">x</flakyFailure></testcase>
            <testcase name="a"><skipped/></testcase></testsuite></testsuites>"#;
        let expected =
            [("a".into(), Outcome::Passed, None), ("a (2)".into(), Outcome::Skipped, None)];
        assert_eq!(results(xml), expected);
    }

    #[test]
    fn anything_else_is_refused_in_its_place() {
        let cases = [
            ("", "it is empty", 1),
            ("{}", "text outside", 1),
            ("\n<html/>", "starts with <html>", 2),
            ("<testsuite>\n<testcase name='a'>", "ends in the middle", 2),
            ("<testsuite>\n\n</testcase>", "`</testsuite>`", 3),
        ];
        for (xml, why, line) in cases {
            let error = parse(xml, "r.xml".as_ref()).unwrap_err();
            assert!(error.to_string().contains(why), "{error}");
            assert_eq!(error.diagnostics()[0].place().unwrap().0, line, "{error}");
        }
    }
}
