//! Python tests for pytest.

mod literal;
mod requests;
mod subject;

use itertools::Itertools;

use super::code::calls::{cell, extra_key, hinges_on, is_valid_as_none};
use super::code::{Emitter, Inputs, Support, Syntax, python_quote as quote, row};
use super::format::Format;
use super::stamp::{spec_label, stamp};
use crate::error::Error;
use crate::model::{Arguments, Rejects, Target};
use crate::suite::{Case, Suite};
use literal::{PYTHON, Python};
use subject::Subject;

pub(super) const EMITTER: Emitter = Emitter {
    format: Format::Pytest,
    extensions: &["py"],
    file_name: "test_*.py",
    can_send_requests: true,
    complete: |target, method| {
        // Pydantic's methods that take a whole input.
        if matches!(method, "model_validate" | "validate_python") {
            target.arguments.get_or_insert(Arguments::Object);
        }
    },
    better_module: |module, _| {
        Some(format!("name the module, not its file: `{}`", module.strip_suffix(".py")?))
    },
    is_silent: |_, _| false,
    emit: |suite, _| emit(&[suite]),
};

const SUPPORT: [&str; 4] = [
    include_str!("../../../support/python/calls.py"),
    include_str!("../../../support/python/rejections.py"),
    include_str!("../../../support/python/results.py"),
    include_str!("../../../support/python/requests.py"),
];

/// How tests are named in a file of several operations.
const IDS_OF_SEVERAL: &str = r#"f"{row[3]['operation']}-{row[0]}""#;

/// Whether a file's tests have the names of operations before their ids.
#[cfg(feature = "_output")]
pub(crate) fn has_several_operations(text: &str) -> bool {
    text.contains("['operation']}-{")
}

/// Several suites must all be sent as requests.
pub(super) fn emit(suites: &[&Suite]) -> Result<String, Error> {
    let suite = suites.first().ok_or_else(|| Error::plain("there is no suite to write", ""))?;
    let target = EMITTER.target(&suite.model);
    let sends_requests = EMITTER.sends_requests(&suite.model);
    let file = File {
        subject: if sends_requests { Subject::default() } else { Subject::new(suite, &target)? },
        all: suites.iter().map(|suite| Inputs::new(suite, target.arguments)).collect(),
        syntax: Python(Support::new(&PYTHON, &SUPPORT)),
        target,
        sends_requests,
    };
    Ok(stamp("#", suites, &file.text()))
}

struct File<'a> {
    target: Target,
    sends_requests: bool,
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
        self.all.iter().for_each(|inputs| inputs.note_results(support));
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

        [vec![head.join("\n\n")], tests, support.definitions()].concat().join("\n\n\n") + "\n"
    }

    /// The table of the valid or the invalid cases, and the function that tests each.
    fn test(&self, is_valid: bool) -> Option<String> {
        let cases = self.cases().filter(|(_, case)| case.is_valid() == is_valid);
        let rows = cases.map(|(inputs, case)| self.row(inputs, case)).join("\n");
        let (table, name) = if is_valid { ("VALID", "accepts") } else { ("INVALID", "rejects") };
        (!rows.is_empty()).then_some(())?;

        let (ids, spec) = match &self.all[..] {
            [only] => ("row[0]", quote(&spec_label(only.suite))),
            _ => (IDS_OF_SEVERAL, r#"case_row[3]["operation"]"#.into()),
        };
        let validity = self.syntax.boolean(is_valid);
        let (parameters, set_up, arguments) = match &self.subject.fixture {
            Some(fixture) => (
                "case_row, request",
                format!("    call = request.getfixturevalue(\"{fixture}\")\n"),
                format!("{{**case, \"valid\": {validity}}}, call"),
            ),
            None if self.sends_requests => {
                ("case_row", String::new(), format!("case, must_accept={validity}"))
            }
            None => ("case_row", String::new(), "case".into()),
        };
        let checks = if is_valid { self.checks_of_valid() } else { self.checks_of_invalid() };
        Some(format!(
            "{table} = [\n{rows}\n]\n\n\n\
             @pytest.mark.parametrize(\"case_row\", {table}, ids=lambda row: {ids})\n\
             def test_{name}({parameters}):\n{set_up}    with {}({spec}, *case_row) as case:\n        \
             outcome = run({arguments})\n        {}",
            self.using("reported"),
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
            None if self.throws() => checks.push(self.using("assert_no_crash(outcome)").into()),
            None => {}
        }
        if !self.target.has_no_error_text() && self.cases().any(|(_, case)| case.error().is_some())
        {
            checks.push(self.using("assert_error_text(outcome, case)").into());
        }
        checks
    }

    fn run(&self) -> String {
        if self.sends_requests {
            self.using("reaches_the_api");
            let operations = self.all.iter().map(|inputs| inputs.suite);
            operations.clone().filter_map(requests::need).for_each(|it| self.syntax.0.needs(it));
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
                self.syntax.0.needs("wholes");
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
        let more = [
            ("operation", self.sends_requests.then(|| quote(suite.name()))),
            (
                "wrong_headers",
                self.sends_requests.then(|| requests::wrong_headers(case, &suite.model)).flatten(),
            ),
            ("returns", inputs.expected(case, python)),
            ("error", case.error().filter(|_| !self.target.has_no_error_text()).map(quote)),
        ];
        let more = more.into_iter().filter_map(|(key, text)| Some((key, text?)));
        let more = more.chain(self.signature_entry(suite, case)).collect_vec();
        let data =
            if more.is_empty() { values } else { format!("{values}, {}", python.object(more)) };
        let title = format!("{}, {}", quote(case.id()), quote(case.reason()));
        let mark = match (self.obstacle(inputs, case), case.known()) {
            (Some(obstacle), _) => format!("skip(reason={})", quote(obstacle)),
            (None, Some(bug)) => format!("xfail(reason={}, strict=True)", quote(bug)),
            (None, None) => return row("    (", &title, &data, "),"),
        };
        let tuple = row("        (", &title, &data, "),");
        format!("    pytest.param(\n{tuple}\n        marks=pytest.mark.{mark}),")
    }

    /// Names the argument that the case lacks or adds, for which Python itself may refuse the call.
    fn signature_entry(&self, suite: &Suite, case: &Case) -> Option<(&'static str, String)> {
        let model = &suite.model;
        (self.throws() && self.target.arguments != Some(Arguments::Object)).then_some(())?;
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
        if self.sends_requests {
            return inputs.obstacle(case).or_else(|| requests::obstacle(case, model));
        }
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

    fn throws(&self) -> bool {
        self.target.throws() && !self.sends_requests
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
