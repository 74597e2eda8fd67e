//! Writes one suite as JUnit XML.
//!
//! The lines are those of MCPeak, whose users compare reports. An XML writer would escape `'` too.

use std::fmt::{self, Display};

/// The results of one suite. It holds no times, so equal results give equal bytes.
#[derive(Debug, Clone)]
pub struct Report {
    /// The suite's name.
    pub name: String,
    /// In the order in which they ran.
    pub cases: Vec<Case>,
    /// A remark on the whole run, such as why it stopped.
    pub system_out: Option<String>,
}

/// The result of one case.
#[derive(Debug, Clone)]
pub struct Case {
    /// What CI tools show.
    pub name: String,
    /// What CI tools group by.
    pub classname: String,
    /// How it ended.
    pub verdict: Verdict,
}

/// How a case ended.
#[derive(Debug, Clone)]
pub enum Verdict {
    /// Every assertion held.
    Passed,
    /// An assertion did not hold.
    Failure(Details),
    /// It never got as far as its assertions.
    Error(Details),
    /// It did not run.
    Skipped,
    /// It ran, and showed nothing. It is written as skipped, with its reason.
    Inconclusive(Details),
}

/// Why a case did not pass.
#[derive(Debug, Clone)]
pub struct Details {
    /// A code, for the attribute `type`.
    pub kind: String,
    /// One line.
    pub message: String,
    /// The whole account.
    pub text: String,
}

impl Report {
    /// A whole document, which is well formed whatever the texts hold.
    pub fn to_xml(&self) -> String {
        self.to_string()
    }

    fn attributes(&self) -> String {
        let count = |is: fn(&Verdict) -> bool| self.cases.iter().filter(|c| is(&c.verdict)).count();
        format!(
            r#"name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="0""#,
            attribute(&self.name),
            self.cases.len(),
            count(|verdict| matches!(verdict, Verdict::Failure(_))),
            count(|verdict| matches!(verdict, Verdict::Error(_))),
            count(|verdict| matches!(verdict, Verdict::Skipped | Verdict::Inconclusive(_))),
        )
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attributes = self.attributes();
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(f, "<testsuites {attributes}>\n  <testsuite {attributes}>")?;
        self.cases.iter().try_for_each(|case| writeln!(f, "    {case}"))?;
        if let Some(remark) = &self.system_out {
            writeln!(f, "    <system-out>{}</system-out>", content(remark))?;
        }
        writeln!(f, "  </testsuite>\n</testsuites>")
    }
}

impl Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, classname) = (attribute(&self.name), attribute(&self.classname));
        write!(f, r#"<testcase name="{name}" classname="{classname}" time="0""#)?;
        let inner = match &self.verdict {
            Verdict::Passed => return write!(f, "/>"),
            Verdict::Failure(details) => details.element("failure"),
            Verdict::Error(details) => details.element("error"),
            Verdict::Inconclusive(details) => details.element("skipped"),
            Verdict::Skipped => "<skipped/>".to_owned(),
        };
        write!(f, ">\n      {inner}\n    </testcase>")
    }
}

impl Details {
    fn element(&self, tag: &str) -> String {
        let (message, kind) = (attribute(&self.message), attribute(&self.kind));
        let text = content(&self.text);
        format!("<{tag} message=\"{message}\" type=\"{kind}\">\n{text}\n      </{tag}>")
    }
}

/// XML 1.0 cannot hold most control characters even as references, so they are spelt out.
fn content(text: &str) -> String {
    let mut legal = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => legal.push(c),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => legal += &format!("\\u{:04x}", u32::from(c)),
            c => legal.push(c),
        }
    }
    quick_xml::escape::partial_escape(legal).replace('\r', "&#13;")
}

/// A parser would turn tabs and line ends into spaces.
fn attribute(text: &str) -> String {
    content(text).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome::{Failed, Passed, Skipped};

    #[test]
    fn any_text_comes_back_as_text() {
        let awkward = "<b a=\"1\">&amp; ]]> \t\r\n'é'";
        let text = format!("{awkward}\u{1b}[0m");
        let details = Details { kind: awkward.into(), message: awkward.into(), text };
        let case = |name: &str, verdict| Case { name: name.into(), classname: "s".into(), verdict };
        let cases = vec![
            case(awkward, Verdict::Failure(details.clone())),
            case("b", Verdict::Error(details)),
            case("c", Verdict::Skipped),
            case("d", Verdict::Passed),
        ];
        let xml = Report { name: awkward.into(), cases, system_out: Some(awkward.into()) }.to_xml();
        assert!(xml.contains(r#"tests="4" failures="1" errors="1" skipped="1" time="0">"#));

        let tests = crate::junit::parse(&xml, "x.xml".as_ref()).unwrap().run.tests;
        let outcomes: Vec<_> = tests.iter().map(|test| test.outcome).collect();
        assert_eq!(outcomes, [Failed, Failed, Skipped, Passed]);
        assert_eq!(tests[0].nodeid, format!("s::{awkward}"));
        assert_eq!(tests[0].error, Some(format!("{awkward}\\u001b[0m")));
    }
}
