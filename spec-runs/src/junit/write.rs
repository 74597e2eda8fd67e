//! Writes one suite as JUnit XML.

use std::io;

use quick_xml::escape::partial_escape;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};

type Xml = Writer<Vec<u8>>;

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
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        // Writing to memory cannot fail.
        let _ = self.write(&mut xml);
        String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let count = |is: fn(&Verdict) -> bool| self.cases.iter().filter(|c| is(&c.verdict)).count();
        let attributes = [
            ("name", legal(&self.name)),
            ("tests", self.cases.len().to_string()),
            ("failures", count(|verdict| matches!(verdict, Verdict::Failure(_))).to_string()),
            ("errors", count(|verdict| matches!(verdict, Verdict::Error(_))).to_string()),
            ("skipped", count(|verdict| matches!(verdict, Verdict::Skipped)).to_string()),
            ("time", "0".to_owned()),
        ];
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        element(xml, "testsuites", &attributes).write_inner_content(|xml| {
            element(xml, "testsuite", &attributes)
                .write_inner_content(|xml| self.write_cases(xml))?;
            Ok(())
        })?;
        Ok(())
    }

    fn write_cases(&self, xml: &mut Xml) -> io::Result<()> {
        self.cases.iter().try_for_each(|case| case.write(xml))?;
        if let Some(remark) = &self.system_out {
            xml.create_element("system-out").write_text_content(content(remark))?;
        }
        Ok(())
    }
}

impl Case {
    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let (name, classname) = (legal(&self.name), legal(&self.classname));
        let attributes = [("name", name), ("classname", classname), ("time", "0".to_owned())];
        let case = element(xml, "testcase", &attributes);
        match &self.verdict {
            Verdict::Passed => case.write_empty(),
            Verdict::Failure(details) => {
                case.write_inner_content(|xml| details.write(xml, "failure"))
            }
            Verdict::Error(details) => case.write_inner_content(|xml| details.write(xml, "error")),
            Verdict::Skipped => case
                .write_inner_content(|xml| xml.create_element("skipped").write_empty().map(drop)),
        }?;
        Ok(())
    }
}

impl Details {
    fn write(&self, xml: &mut Xml, tag: &str) -> io::Result<()> {
        let attributes = [("message", legal(&self.message)), ("type", legal(&self.kind))];
        // On lines of its own, as MCPeak writes it.
        let text = content(&format!("\n{}\n      ", self.text));
        element(xml, tag, &attributes).write_text_content(text).map(drop)
    }
}

fn element<'a>(
    xml: &'a mut Xml,
    name: &'a str,
    attributes: &[(&str, String)],
) -> ElementWriter<'a, Vec<u8>> {
    xml.create_element(name).with_attributes(attributes.iter().map(|(key, value)| (*key, &**value)))
}

fn content(text: &str) -> BytesText<'static> {
    BytesText::from_escaped(partial_escape(legal(text)))
}

/// XML 1.0 cannot hold most control characters even as references, so they are spelt out.
fn legal(text: &str) -> String {
    let mut legal = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' => legal.push(c),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => legal += &format!("\\u{:04x}", u32::from(c)),
            c => legal.push(c),
        }
    }
    legal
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
