//! Reads the JUnit XML of pytest, Vitest, Jest, nextest and their like.
//!
//! The JUnit crates have no place for a failure that only a `status` attribute or a suite's own
//! `<error>` tells of, and a failed run would pass. So this takes quick-xml's events.

use std::collections::HashMap;
use std::error::Error as StdError;
use std::path::Path;

use casewise::Error;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::names::Parts;
use super::suite::Suite;
use crate::gather::{Gathered, WHOLE_RUN};
use crate::{Outcome, Run, RunnerReport, TestResult};

const HINT: &str = "give the whole file that the runner wrote, as with `pytest --junitxml=FILE` \
                    or `vitest run --reporter=junit --outputFile=FILE`";

const JEST_HINT: &str = "`jest --json --outputFile=FILE` writes a report that leaves nothing out";

type Parsed<T> = Result<T, Box<dyn StdError>>;

/// Reads a file as a finished run.
pub fn read(path: &Path) -> Result<Run, Error> {
    Ok(parse(&casewise::read::read_text(path)?, path)?.run)
}

/// Reads a file's text. The path is for messages.
pub(crate) fn parse(text: &str, path: &Path) -> Result<RunnerReport, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut walk = Walk::default();
    loop {
        let at = usize::try_from(reader.buffer_position()).unwrap_or(text.len());
        match reader.read_event().map_err(Into::into).and_then(|event| walk.take(event)) {
            Ok(true) => {}
            Ok(false) => return Ok(walk.finish()),
            Err(why) => {
                let cause = why.source().unwrap_or(&*why);
                let message = format!("this is not JUnit XML: {cause}");
                return Err(casewise::error::error_at(path, text, at..at + 1, &message, HINT));
            }
        }
    }
}

#[derive(Default)]
struct Walk {
    gathered: Gathered,
    /// The suites that are open, the outermost first.
    suites: Vec<Suite>,
    /// How many suites have had each name.
    suite_names: HashMap<String, usize>,
    /// The passes that count as skipped, since they look like tests that did not run.
    counted_as_skipped: usize,
    /// Whether it is from jest-junit, and whether that was asked to name files.
    is_jest: bool,
    has_files: bool,
    is_interrupted: bool,
    depth: usize,
    has_root: bool,
    is_pytest: bool,
    test: Option<TestResult>,
    /// The message and the text of the open `<failure>` or `<error>`.
    failure: Option<(String, String)>,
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
                let name = attribute("name")?.unwrap_or_default();
                let count = |key| -> Parsed<Option<usize>> {
                    Ok(attribute(key)?
                        .and_then(|text| text.trim().parse::<u32>().ok())
                        .map(|n| n as usize))
                };
                self.has_root = true;
                self.is_pytest |= matches!(&*name, "pytest" | "pytest tests");
                self.is_jest |= name == "jest tests";
                self.suites.push(Suite {
                    name,
                    tests: count("tests")?,
                    skipped: count("skipped")?.unwrap_or(0),
                    failures: count("failures")?.unwrap_or(0) + count("errors")?.unwrap_or(0),
                    ..Suite::default()
                });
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
                self.is_jest |= !parts.name.is_empty()
                    && parts.name == parts.classname
                    && parts.name.contains(' ');
                self.has_files |= parts.file.is_some();
                // Some runners say so in an attribute, and in no element.
                let outcome = match attribute("status")?.as_deref() {
                    Some("failed" | "fail" | "error") => Outcome::Failed,
                    Some("skipped" | "notrun" | "disabled" | "todo" | "pending") => {
                        Outcome::Skipped
                    }
                    _ => Outcome::Passed,
                };
                let seconds = attribute("time")?.and_then(|time| time.trim().parse().ok());
                let duration = seconds.filter(|s: &f64| s.is_finite() && *s >= 0.0).unwrap_or(0.0);
                let nodeid = parts.full_name();
                self.test = Some(TestResult { nodeid, outcome, duration, error: None });
            }
            ("failure" | "error", test) => {
                if let Some(test) = test {
                    test.outcome = Outcome::Failed;
                }
                self.failure = Some((attribute("message")?.unwrap_or_default(), String::new()));
            }
            ("skipped", Some(test)) if test.outcome == Outcome::Passed => {
                test.outcome = Outcome::Skipped;
                test.add_error(attribute("message")?.unwrap_or_default().trim());
            }
            _ => {}
        }
        Ok(())
    }

    fn add_text(&mut self, more: &str) {
        if let Some((_, text)) = &mut self.failure {
            text.push_str(more);
        }
    }

    fn close(&mut self, name: &str) {
        self.depth = self.depth.saturating_sub(1);
        match name {
            "failure" | "error" => self.close_failure(),
            "testcase" => match (self.test.take(), self.suites.last_mut()) {
                // An interrupted pytest leaves one with no name.
                (Some(test), _) if test.nodeid.is_empty() && test.outcome != Outcome::Failed => {
                    self.is_interrupted |= self.is_pytest;
                }
                (Some(test), Some(suite)) => suite.cases.push(test),
                _ => {}
            },
            "testsuite" | "testsuites" => self.close_suite(),
            _ => {}
        }
    }

    fn close_failure(&mut self) {
        let Some((message, text)) = self.failure.take() else { return };
        let (message, text) = (message.trim(), text.trim());
        // `pytest.fail` puts this before the message, but not before the text.
        let gist = message.strip_prefix("Failed: ").unwrap_or(message);
        let mut of_suite = TestResult::failure("", "");
        let test = self.test.as_mut().unwrap_or(&mut of_suite);
        test.add_error(if text.contains(gist) { "" } else { message });
        test.add_error(text);
        if let (None, Some(suite)) = (&self.test, self.suites.last_mut()) {
            suite.cases.push(of_suite);
        }
    }

    fn close_suite(&mut self) {
        let Some(mut suite) = self.suites.pop() else { return };
        let name =
            if suite.name.trim().is_empty() { WHOLE_RUN.to_owned() } else { suite.name.clone() };
        if !self.is_pytest {
            self.counted_as_skipped += suite.skip_those_that_did_not_run(self.is_jest);
        }
        suite.add_hidden_failure(&name);
        if let Some(outer) = self.suites.last_mut() {
            outer.has_inner_failure |= suite.has_failure();
            outer.inner_skipped += suite.skips();
        }
        // jest-junit names no file, so two files with one `describe` block would be taken for one.
        let turn = *self.suite_names.entry(name.clone()).and_modify(|turn| *turn += 1).or_insert(1);
        let is_taken = |case: &TestResult| self.gathered.tests.contains_key(&case.nodeid);
        let is_double = !self.is_pytest && turn > 1 && suite.cases.iter().any(is_taken);
        for mut case in suite.cases {
            if case.nodeid.is_empty() {
                case.nodeid.clone_from(&name);
            } else if is_double {
                case.nodeid = format!("{name} ({turn})::{}", case.nodeid);
            }
            self.keep(case);
        }
    }

    /// pytest writes a failed tear-down as a second case, and an attempt that is repeated as a pass.
    fn keep(&mut self, test: TestResult) {
        let first = self.gathered.tests.get_mut(&test.nodeid).filter(|_| self.is_pytest);
        let Some(first) = first else { return self.gathered.add(test) };
        let duration = first.duration + test.duration;
        if test.outcome == Outcome::Failed {
            first.outcome = Outcome::Failed;
            first.add_error(&test.error.unwrap_or_default());
        } else {
            first.absorb(test);
        }
        first.duration = duration;
    }

    fn finish(mut self) -> RunnerReport {
        let has_failure = self.gathered.tests.values().any(|test| test.outcome == Outcome::Failed);
        if self.is_interrupted && !has_failure {
            self.gathered.add(TestResult::failure(WHOLE_RUN, "pytest was interrupted."));
        }
        let mut warnings = Vec::new();
        if self.counted_as_skipped > 0 {
            warnings.push(format!(
                "{} passed, but cannot be told from tests that did not run, and so count as skipped{}",
                self.counted_as_skipped,
                if self.is_jest { format!("; {JEST_HINT}") } else { String::new() },
            ));
        }
        if self.is_jest && !self.has_files && !has_failure {
            warnings.push(format!(
                "by default, jest-junit leaves out a test file that fails to load; {JEST_HINT}"
            ));
        }
        RunnerReport { run: self.gathered.finish(), warnings }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(xml: &str) -> Vec<(String, Outcome, Option<String>)> {
        let tests = parse(xml, "r.xml".as_ref()).unwrap().run.tests;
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
    fn a_failure_outside_any_case_is_a_result() {
        for (xml, name) in [
            (r#"<testsuite name="db"><error message="no server"/></testsuite>"#, "db"),
            (r#"<testsuite name="db" errors="1"><testcase name="a"/></testsuite>"#, "db"),
            (
                r#"<testsuites failures="2"><testsuite><testcase name="a"/></testsuite></testsuites>"#,
                WHOLE_RUN,
            ),
            (r#"<testsuite name="pytest"><testcase name="a"/><testcase/></testsuite>"#, WHOLE_RUN),
            (r#"<testsuite name="db"><testcase><failure/></testcase></testsuite>"#, "db"),
            (r#"<testsuite><testcase name="a" status="failed"/></testsuite>"#, "a"),
        ] {
            let failed = results(xml).into_iter().filter(|test| test.1 == Outcome::Failed);
            assert_eq!(failed.map(|test| test.0).collect::<Vec<_>>(), [name], "{xml}");
        }
    }

    #[test]
    fn a_skip_that_is_only_counted_is_no_pass_unless_it_is_not_listed() {
        let cases = r#"<testcase name="a" time="0.5"/><testcase name="b" time="0"/>"#;
        for (tests, second) in [(2, Outcome::Skipped), (3, Outcome::Passed)] {
            let xml = format!(r#"<testsuite tests="{tests}" skipped="1">{cases}</testsuite>"#);
            let outcomes: Vec<_> = results(&xml).into_iter().map(|test| test.1).collect();
            assert_eq!(outcomes, [Outcome::Passed, second]);
        }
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
