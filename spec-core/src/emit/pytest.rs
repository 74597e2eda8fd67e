//! Python tests for pytest.

use itertools::Itertools;

use super::code::calls::{cell, completed, extra_key, hinges_on, is_valid_as_none};
use super::code::{
    Inputs, Language, Margin, Names, Numeral, Piece, Support, Syntax, fits_a_float, pieces,
    python_quote as quote,
};
use super::requests;
use super::stamp::{spec_label, stamp};
use crate::error::Error;
use crate::model::{Arguments, Name, Rejects, Target};
use crate::suite::{Case, Suite};
use crate::value::Number;

const SUPPORT: [&str; 4] = [
    include_str!("../../support/python/calls.py"),
    include_str!("../../support/python/rejections.py"),
    include_str!("../../support/python/results.py"),
    include_str!("../../support/python/requests.py"),
];
const BUILTIN_ERRORS: &str = "ArithmeticError AssertionError AttributeError EOFError \
    ExceptionGroup FileExistsError FileNotFoundError ImportError IndexError KeyError LookupError \
    NameError NotImplementedError OSError OverflowError PermissionError RecursionError \
    RuntimeError StopIteration SyntaxError SystemExit TimeoutError TypeError UnicodeDecodeError \
    UnicodeEncodeError UnicodeError ValueError ZeroDivisionError";

/// How tests are named in a file of several operations.
pub(crate) const IDS_OF_SEVERAL: &str = r#"f"{case['operation']}-{case['id']}""#;

/// Several suites must all be sent as requests.
pub(super) fn emit(suites: &[&Suite]) -> Result<String, Error> {
    let suite = suites.first().ok_or_else(|| Error::plain("there is no suite to write", ""))?;
    let target = completed(suite.model.targets.pytest.as_ref(), &suite.model, Language::Python);
    let file = File {
        subject: Subject::new(suite, &target)?,
        all: suites.iter().map(|suite| Inputs::new(suite, target.arguments)).collect(),
        syntax: Python(Support::new(Language::Python, &SUPPORT)),
        target,
    };
    Ok(stamp("#", suites, &file.text()))
}

/// How the tests reach the code under test. A request needs none of it.
#[derive(Default)]
struct Subject {
    imports: Vec<String>,
    /// The attributes that lead from the import to the function, if that is a method.
    method: Option<String>,
    /// The adapter's name as a fixture.
    fixture: Option<String>,
    /// The class of the exception that rejects an input, as the file names it.
    rejection: Option<String>,
}

impl Subject {
    fn new(suite: &Suite, target: &Target) -> Result<Subject, Error> {
        let mut subject = Subject::default();
        if target.http.is_some() {
            return Ok(subject);
        }
        let mut names = Names::new(&suite.model, Language::Python);
        let (module, function) = target.callee();
        let module = names.path(module, "shop.shipping").join(".");
        let path = names.path(function, "SignUp.model_validate");
        subject.method = (path.len() > 1).then(|| path[1..].join("."));
        match &target.adapter {
            None => subject.imports.push(format!("from {module} import {} as subject", path[0])),
            Some((_, name)) if path.len() > 1 => {
                let message =
                    format!("`{}` is not the name of a fixture", name.text.escape_debug());
                names.refuse(name.span, message, "write it like `conftest:run`".into());
            }
            // pytest loads that file itself, and importing it could find another.
            Some(_) if module.rsplit('.').next() == Some("conftest") => {
                subject.fixture = Some(path.concat());
            }
            Some(_) => {
                subject
                    .imports
                    .push(format!("from {module} import {} as adapter  # noqa: F401", path[0]));
                subject.fixture = Some("adapter".into());
            }
        }

        // Every crash is an `Exception` too, so naming that class says nothing.
        let is_telling = |class: &&Name| !matches!(&*class.text, "Exception" | "BaseException");
        let is_used = target.throws() && suite.cases().iter().any(|case| !case.is_valid());
        subject.rejection =
            target.error.as_ref().filter(is_telling).filter(|_| is_used).map(|class| {
                if BUILTIN_ERRORS.split(' ').contains(&&*class.text) {
                    return class.text.clone();
                }
                let dotted = Name { text: class.text.replacen(':', ".", 1), span: class.span };
                let mut from = names.path(Some(&dotted), "shop.errors.TooHeavy");
                let name = from.pop().unwrap_or_default();
                let from = if from.is_empty() { module.clone() } else { from.join(".") };
                subject.imports.push(format!("from {from} import {name} as Rejection"));
                "Rejection".into()
            });
        names.finish().map(|()| subject)
    }
}

struct File<'a> {
    target: Target,
    subject: Subject,
    /// One for each suite.
    all: Vec<Inputs<'a>>,
    syntax: Python,
}

impl File<'_> {
    fn text(&self) -> String {
        let tests = [self.test(true), self.test(false), Some(self.run())].into_iter().flatten();
        let tests = tests.collect_vec();

        let Python(support) = &self.syntax;
        let standard = support.imports().into_iter().filter(|line| line != "import pytest");
        let mut head = vec![
            ["# fmt: off".into(), "# isort: skip_file".into()]
                .into_iter()
                .chain(standard)
                .join("\n"),
            "import pytest".into(),
            self.subject.imports.join("\n"),
        ];
        // Looked up once, so that a missing method cannot pass for a rejection.
        head.extend(self.subject.method.iter().map(|method| format!("method = subject.{method}")));
        head.retain(|part| !part.is_empty());

        // The tables of cases make instances of the classes that match results.
        let (matchers, rest): (Vec<_>, Vec<_>) =
            support.definitions().into_iter().partition(|code| code.contains("def __call__"));
        [vec![head.join("\n\n")], matchers, tests, rest].concat().join("\n\n\n") + "\n"
    }

    /// The table of the valid or the invalid cases, and the function that tests each.
    fn test(&self, is_valid: bool) -> Option<String> {
        let cases = self.cases().filter(|(_, case)| case.is_valid() == is_valid);
        let rows = cases.map(|(inputs, case)| self.row(inputs, case)).join("\n");
        let (table, name) = if is_valid { ("VALID", "accepts") } else { ("INVALID", "rejects") };
        (!rows.is_empty()).then_some(())?;

        let (ids, spec) = match &self.all[..] {
            [only] => (r#"case["id"]"#, quote(&spec_label(only.suite))),
            _ => (IDS_OF_SEVERAL, r#"case["operation"]"#.into()),
        };
        let validity = self.syntax.boolean(is_valid);
        let (parameters, set_up, arguments) = match &self.subject.fixture {
            Some(fixture) => (
                "case, request",
                format!("    call = request.getfixturevalue(\"{fixture}\")\n"),
                format!("{{**case, \"valid\": {validity}}}, call"),
            ),
            None if self.target.http.is_some() => {
                ("case", String::new(), format!("case, must_accept={validity}"))
            }
            None => ("case", String::new(), "case".into()),
        };
        let checks = if is_valid { self.checks_of_valid() } else { self.checks_of_invalid() };
        Some(format!(
            "{table} = [\n{rows}\n]\n\n\n\
             @pytest.mark.parametrize(\"case\", {table}, ids=lambda case: {ids})\n\
             def test_{name}({parameters}):\n{set_up}    with {}({spec}, case):\n        \
             outcome = run({arguments})\n        {}",
            self.using("Report"),
            checks.join("\n        "),
        ))
    }

    fn checks_of_valid(&self) -> Vec<String> {
        let mut checks = vec![self.using("assert_accepted(outcome)").into()];
        if matches!(self.target.rejects, Some(Rejects::False)) {
            checks.push(self.using("assert_affirmed(outcome, case)").into());
        }
        if self.cases().any(|(_, case)| case.returns().is_some()) {
            checks.push(self.using("assert_result(outcome, case)").into());
        }
        checks
    }

    fn checks_of_invalid(&self) -> Vec<String> {
        let mut checks = vec![self.using("assert_rejected(outcome)").into()];
        if self.cases().any(|(inputs, case)| self.signature_entry(inputs.suite, case).is_some()) {
            checks.push(self.using("if is_refused_by_signature(outcome, case):").into());
            checks.push("    return".into());
        }
        match &self.subject.rejection {
            Some(class) => {
                checks.push(format!("{}(outcome, {class})", self.using("assert_raised")))
            }
            None if self.target.throws() => {
                checks.push(self.using("assert_no_crash(outcome)").into())
            }
            None => {}
        }
        if !self.target.has_no_error_text() && self.cases().any(|(_, case)| case.error().is_some())
        {
            checks.push(self.using("assert_error_text(outcome, case)").into());
        }
        checks
    }

    fn run(&self) -> String {
        if self.target.http.is_some() {
            self.using("reaches_the_api");
            let operations = self.all.iter().map(|inputs| inputs.suite);
            let call =
                self.using(r#"by_request(OPERATIONS[case["operation"]], case, must_accept)"#);
            let table = requests::operations(operations);
            return format!("{table}\n\n\ndef run(case, must_accept):\n    return {call}");
        }
        if self.target.adapter.is_some() {
            let call = self.using(r#"by_adapter(lambda: call(case["inputs"], case))"#);
            return format!("def run(case, call):\n    return {call}");
        }
        let callee = if self.subject.method.is_some() { "method" } else { "subject" };
        let arguments = match self.target.arguments {
            Some(Arguments::Object) => "case[\"inputs\"]",
            Some(Arguments::Positional) => "*case[\"inputs\"].values()",
            _ => "**case[\"inputs\"]",
        };
        let start = match &self.target.rejects {
            None | Some(Rejects::Throws) => self.using("by_exception(").into(),
            Some(Rejects::False) => self.using("by_false(").into(),
            Some(Rejects::Null) => self.using("by_none(").into(),
            Some(Rejects::Field(field)) => {
                format!("{}({}, ", self.using("by_field"), quote(&field.text))
            }
        };
        format!("def run(case):\n    return {start}lambda: {callee}({arguments}))")
    }

    fn row(&self, inputs: &Inputs, case: &Case) -> String {
        let (suite, python) = (inputs.suite, &self.syntax);
        let values = if self.target.arguments == Some(Arguments::Positional) {
            // Only the last arguments can be left out.
            let mut cells = inputs.cells(case, python);
            while cells.pop_if(|(_, cell)| cell.is_none()).is_some() {}
            python.object(
                cells.into_iter().map(|(k, cell)| (k, cell.unwrap_or(python.null()))).collect(),
            )
        } else {
            inputs.object(case, python)
        };
        let entries = [
            ("id", Some(quote(case.id()))),
            ("operation", self.target.http.as_ref().map(|_| quote(suite.name()))),
            ("reason", Some(quote(case.reason()))),
            ("inputs", Some(values)),
            ("wrong_headers", requests::wrong_headers(case, &suite.model)),
            ("returns", inputs.expected(case, python)),
            ("error", case.error().filter(|_| !self.target.has_no_error_text()).map(quote)),
        ];
        let entries = entries.into_iter().filter_map(|(key, text)| Some((key, text?)));
        let entries = entries.chain(self.signature_entry(suite, case));
        let mut entries = entries.map(|(key, text)| format!("\"{key}\": {text}"));
        let mark = match (self.obstacle(inputs, case), case.known()) {
            (Some(obstacle), _) => format!("skip(reason={})", quote(obstacle)),
            (None, Some(bug)) => format!("xfail(reason={}, strict=True)", quote(bug)),
            (None, None) => return format!("    {{{}}},", entries.join(",\n     ")),
        };
        format!(
            "    pytest.param(\n        {{{}}},\n        marks=pytest.mark.{mark}),",
            entries.join(",\n         ")
        )
    }

    /// Names the argument that the case lacks or adds, for which Python itself may refuse the call.
    fn signature_entry(&self, suite: &Suite, case: &Case) -> Option<(&'static str, String)> {
        let model = &suite.model;
        (self.target.throws() && self.target.arguments != Some(Arguments::Object)).then_some(())?;
        let is_positional = self.target.arguments == Some(Arguments::Positional);
        let added = extra_key(model).filter(|&id| !is_positional && hinges_on(model, case, id));
        let mut invalid = case.invalid_columns.iter().copied();
        let lacking = invalid
            .find(|&id| model.column(id).parent.is_none() && cell(model, case, id).is_none());
        let (key, id) = added.map(|id| ("adds", id)).or(lacking.map(|id| ("lacks", id)))?;
        Some((key, quote(&model.column(id).field.name)))
    }

    /// By position, a column is left out with `None` unless it is the last, and that may be valid.
    fn obstacle(&self, inputs: &Inputs, case: &Case) -> Option<&'static str> {
        let model = &inputs.suite.model;
        let passed = model.top_level().filter(|&id| Some(id) != extra_key(model));
        let is_absent = |id| cell(model, case, id).is_none();
        let becomes_none = |id| {
            is_valid_as_none(model, case, id)
                && is_absent(id)
                && passed.clone().any(|later| later > id && !is_absent(later))
        };
        let is_lost = self.target.arguments == Some(Arguments::Positional)
            && passed.clone().any(becomes_none);
        inputs
            .obstacle(case)
            .or(is_lost.then_some("by position, only the last arguments can be left out"))
    }

    fn cases(&self) -> impl Iterator<Item = (&Inputs<'_>, &Case)> {
        self.all
            .iter()
            .flat_map(|inputs| inputs.suite.cases().iter().map(move |case| (inputs, case)))
    }

    fn using(&self, code: &'static str) -> &'static str {
        self.syntax.0.using(code)
    }
}

struct Python(Support);

impl Python {
    fn decimal(&self, number: Number) -> String {
        let class = self.0.using("Decimal");
        if number.is_integer() {
            format!("{class}({number})")
        } else {
            format!("{class}(\"{number}\")")
        }
    }
}

impl Syntax for Python {
    fn null(&self) -> String {
        "None".into()
    }

    fn boolean(&self, truth: bool) -> String {
        if truth { "True" } else { "False" }.into()
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        if numeral == Numeral::Decimal { self.decimal(number) } else { number.to_string() }
    }

    fn special(&self, name: &str, numeral: Numeral) -> String {
        let class = if numeral == Numeral::Decimal { self.0.using("Decimal") } else { "float" };
        format!("{class}(\"{name}\")")
    }

    fn string(&self, text: &str) -> String {
        let write = |Piece { text, count }| match count {
            1 => quote(&text),
            _ => format!("{} * {count}", quote(&text)),
        };
        pieces(text).into_iter().map(write).join(" + ")
    }

    fn array(&self, items: Vec<String>) -> String {
        format!("[{}]", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        format!("[{item} for _ in range({count})]")
    }

    fn object(&self, entries: Vec<(&str, String)>) -> String {
        let entries = entries.iter().map(|(key, value)| format!("{}: {value}", quote(key)));
        format!("{{{}}}", entries.format(", "))
    }

    fn expected_number(&self, number: Number, margin: Option<Margin>, may_be_text: bool) -> String {
        let is_plain = number.is_integer() || fits_a_float(number);
        let number = if is_plain { number.to_string() } else { self.decimal(number) };
        let class = if may_be_text { "Amount" } else { "Near" };
        match margin {
            Some(Margin { double: margin, .. }) => {
                format!("{}({number}, {margin:?})", self.0.using(class))
            }
            None if may_be_text => format!("{}({number})", self.0.using(class)),
            None => number,
        }
    }

    fn expected_special(&self, name: &str) -> String {
        format!("{}({})", self.0.using("Special"), quote(name))
    }

    fn expected_moment(&self, text: &str) -> String {
        format!("{}({})", self.0.using("Moment"), quote(text))
    }

    fn containing(&self, entries: Vec<(&str, String)>) -> String {
        format!("{}({})", self.0.using("Containing"), self.object(entries))
    }
}
