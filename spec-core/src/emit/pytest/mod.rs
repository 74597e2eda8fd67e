//! Python tests for pytest.

mod literal;
mod requests;
mod rows;
mod subject;

use itertools::Itertools;

use super::code::{Emitter, Inputs, Support, Syntax, is_moment, python_quote as quote};
use super::format::Format;
use super::stamp::{Heading, stamp_with};
use crate::error::Error;
use crate::model::{Arguments, Oracle, Rejects, Target};
use crate::suite::{Case, Suite};
use crate::value::Value;
use literal::{PYTHON, Python};
use requests::{Operation, Requests};
use rows::Rows;
use subject::Subject;

pub(super) const EMITTER: Emitter = Emitter {
    format: Format::Pytest,
    extensions: &["py"],
    file_name: "test_*.py",
    can_send_requests: true,
    record_command: "pytest --snapshot-update",
    recorder: Some("the package syrupy"),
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
    emit: |suite, _| Ok(File::new(suite)?.text()),
};

const SUPPORT: [&str; 13] = [
    include_str!("../../../support/python/calls.py"),
    include_str!("../../../support/python/rejections.py"),
    include_str!("../../../support/python/results.py"),
    include_str!("../../../support/python/requests.py"),
    include_str!("../../../support/python/client.py"),
    include_str!("../../../support/python/fresh.py"),
    include_str!("../../../support/python/ids.py"),
    include_str!("../../../support/python/responses.py"),
    include_str!("../../../support/python/findings.py"),
    include_str!("../../../support/python/verdicts.py"),
    include_str!("../../../support/python/observations.py"),
    include_str!("../../../support/python/annotations.py"),
    include_str!("../../../support/python/classes.py"),
];

/// How tests are named in a file of several operations.
const IDS_OF_SEVERAL: &str = r#"f"{row[3]['operation']}-{row[0]}""#;

/// Whether a file's tests have the names of operations before their ids.
#[cfg(feature = "_output")]
pub(crate) fn has_several_operations(text: &str) -> bool {
    text.contains("['operation']}-{")
}

fn holds_a_moment(value: &Value) -> bool {
    match value {
        Value::String(text) => is_moment(text),
        Value::Array(items) => items.iter().any(holds_a_moment),
        _ => value.entries().iter().any(|(_, value)| holds_a_moment(value)),
    }
}

/// A file of tests. It keeps only the text of its suite, so that a document's operations can be
/// generated one at a time, and their files then joined.
pub(crate) struct File {
    target: Target,
    /// Whether any input may have to become a date or a time.
    has_moments: bool,
    sends_requests: bool,
    subject: Subject,
    /// One for each suite.
    all: Vec<Section>,
    syntax: Python,
}

/// What a file keeps of one suite.
struct Section {
    heading: Heading,
    /// The [outline](Case::outline) of each case, with its row in a table.
    rows: Vec<(Case, String)>,
    /// Python itself may refuse the call of some case.
    minds_signature: bool,
    /// The subject's plans, as a literal.
    plans: Option<String>,
    operation: Option<Operation>,
}

impl File {
    pub fn new(suite: &Suite) -> Result<File, Error> {
        let target = EMITTER.target(&suite.model);
        let sends_requests = EMITTER.sends_requests(&suite.model);
        if sends_requests && suite.asks(Oracle::Reference) {
            let hint = "name an `adapter` for each of the two servers, or use a snapshot";
            return Err(Error::plain("tests that send requests have no reference to call", hint));
        }
        let mut inputs = suite.cases().iter().map(Case::inputs);
        let mut file = File {
            // A schema's subject parses its own input.
            has_moments: !suite.model.policies.is_one_document && inputs.any(holds_a_moment),
            subject: if sends_requests {
                Subject::default()
            } else {
                Subject::new(suite, &target)?
            },
            all: Vec::new(),
            syntax: Python(Support::new(&PYTHON, &SUPPORT)),
            target,
            sends_requests,
        };
        file.all = vec![file.section(suite)];
        Ok(file)
    }

    /// One file with the tests of all these, if there are any. Several must all send requests.
    #[cfg(all(feature = "_output", feature = "schema"))]
    pub fn join(files: Vec<File>) -> Result<Option<File>, Error> {
        if files.len() > 1 && files.iter().any(|file| !file.sends_requests) {
            return Err(Error::plain("these suites do not fit in one pytest file", "emit each"));
        }
        Ok(files.into_iter().reduce(|mut file, other| {
            file.syntax.0.add_needs_of(other.syntax.0);
            file.all.extend(other.all);
            file
        }))
    }

    pub fn text(self) -> String {
        let code = self.code();
        let headings = self.all.into_iter().map(|section| section.heading).collect_vec();
        stamp_with("#", &headings, &code)
    }

    fn section(&self, suite: &Suite) -> Section {
        let (inputs, python) = (Inputs::new(suite, self.target.arguments), &self.syntax);
        let requests = self.sends_requests.then(|| Requests::new(suite)).flatten();
        inputs.note_results(&python.0);
        if let Some(need) = requests::need(suite).filter(|_| self.sends_requests) {
            python.0.needs(need);
        }
        let cases = suite.cases().iter();
        let rows =
            Rows { inputs: &inputs, requests: requests.as_ref(), target: &self.target, python };
        let plans = self.subject.plans.as_ref().filter(|_| !self.subject.wrapped.is_empty());
        Section {
            heading: Heading::new(&EMITTER, "#", suite),
            rows: cases.clone().map(|case| (case.outline(), rows.row(case))).collect(),
            minds_signature: cases.clone().any(|case| rows.signature_entry(case).is_some()),
            plans: plans.map(|plans| inputs.write(plans, None, python)),
            operation: requests.as_ref().map(|requests| requests.operation(python)),
        }
    }

    fn code(&self) -> String {
        let has = |test: fn(&Case) -> bool| self.cases().any(|(_, case)| test(case));
        let tests = [
            self.oracle_test(Oracle::Snapshot),
            self.oracle_test(Oracle::Reference),
            self.test(true),
            self.test(false),
            (self.sends_requests || has(|case| case.oracle().is_none())).then(|| self.run()),
            has(|case| case.oracle().is_some()).then(|| self.observe()),
        ];
        let tests = tests.into_iter().flatten().collect_vec();

        let wrappers = self.subject.wrapped.iter().map(|(alias, module, path)| {
            let plans = self.all[0].plans.clone();
            let (names, is_method) =
                ([module, path].map(|it| quote(it)), self.syntax.boolean(self.target.is_method));
            format!(
                "{alias} = {}({}, {is_method})",
                self.using("with_classes"),
                names.into_iter().chain(plans).format(", ")
            )
        });
        let wrappers = wrappers.collect_vec().join("\n");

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
        head.push(self.subject.lookups.join("\n"));
        head.retain(|part| !part.is_empty());

        // They call the support code, which must be defined by then.
        let wrappers = Vec::from_iter((!wrappers.is_empty()).then_some(wrappers));
        [vec![head.join("\n\n")], tests, support.definitions(), wrappers].concat().join("\n\n\n")
            + "\n"
    }

    /// The test of the valid or the invalid cases that no oracle judges.
    fn test(&self, is_valid: bool) -> Option<String> {
        let rows = self.rows(|case| case.is_valid() == is_valid && case.oracle().is_none())?;
        let validity = self.syntax.boolean(is_valid);
        let told = format!("{{**case, \"valid\": {validity}}}");
        let arguments = match self.target.adapter {
            Some(_) => format!("{told}, call"),
            None if self.sends_requests => format!("case, must_accept={validity}"),
            None if self.has_moments && !is_valid => told,
            None => "case".into(),
        };
        let checks = if is_valid { self.checks_of_valid() } else { self.checks_of_invalid() };
        let lines = [vec![format!("outcome = run({arguments})")], checks].concat();
        let (table, name) = if is_valid { ("VALID", "accepts") } else { ("INVALID", "rejects") };
        Some(self.parametrized((table, rows), name, None, &lines))
    }

    fn oracle_test(&self, oracle: Oracle) -> Option<String> {
        let rows = self.rows(|case| case.oracle() == Some(oracle))?;
        let table = if oracle == Oracle::Snapshot { "RECORDED" } else { "COMPARED" };
        let observation = |function: &str| match self.target.adapter {
            Some(_) => format!("observe({function}, case)"),
            None if self.sends_requests => "observe(case)".into(),
            None => {
                format!("{}(observe, {function}, case, {table})", self.using("properly_called"))
            }
        };
        let own = if self.target.adapter.is_some() { "call" } else { &self.subject.callee };
        let mut lines = vec![format!("seen = {}", observation(own))];
        let Some(other) = self.subject.reference.as_ref().filter(|_| oracle == Oracle::Reference)
        else {
            lines.push(self.using("assert_snapshot(seen, snapshot)").into());
            return Some(self.parametrized((table, rows), "as_recorded", Some("snapshot"), &lines));
        };
        let rejects = match (&self.target.rejects, &self.subject.rejection) {
            (Some(Rejects::Field(_)), _) => format!(", by=lambda call: {}call)", self.by_verdict()),
            (_, Some(class)) => format!(", kind={class}"),
            _ => String::new(),
        };
        lines.insert(0, format!("{}({own}, {other})", self.using("assert_distinct")));
        lines.push(format!("wanted = {}", observation(other)));
        lines.push(format!("{}(seen, wanted, case{rejects})", self.using("assert_agrees")));
        if self.cases().any(|(_, case)| case.oracle().is_some() && case.returns().is_some()) {
            lines.push(self.using("assert_result(seen.outcome, case)").into());
        }
        Some(self.parametrized((table, rows), "agrees", None, &lines))
    }

    fn rows(&self, is_wanted: impl Fn(&Case) -> bool) -> Option<String> {
        let rows = self.cases().filter(|(_, case)| is_wanted(case)).map(|(row, _)| row).join("\n");
        (!rows.is_empty()).then_some(rows)
    }

    /// A table, and the function that runs these lines for each of its rows.
    fn parametrized(
        &self,
        (table, rows): (&str, String),
        name: &str,
        fixture: Option<&str>,
        lines: &[String],
    ) -> String {
        let (ids, spec) = match &self.all[..] {
            [only] => ("row[0]", quote(&only.heading.label)),
            _ => (IDS_OF_SEVERAL, r#"case_row[3]["operation"]"#.into()),
        };
        let request = self.target.adapter.as_ref().map(|_| "request");
        let set_up = request.map(|_| format!("    call = {}\n", self.subject.callee));
        format!(
            "{table} = [\n{rows}\n]\n\n\n\
             @pytest.mark.parametrize(\"case_row\", {table}, ids=lambda row: {ids})\n\
             def test_{name}({}):\n{}    with {}({spec}, *case_row) as case:\n        {}",
            ["case_row"].into_iter().chain(request).chain(fixture).join(", "),
            set_up.unwrap_or_default(),
            self.using(if self.sends_requests { "ReportedBriefly" } else { "Reported" }),
            lines.join("\n        "),
        )
    }

    fn checks_of_valid(&self) -> Vec<String> {
        let mut checks = vec![self.using("assert_accepted(outcome)").into()];
        if matches!(self.target.rejects, Some(Rejects::False)) {
            checks.push(self.using("assert_affirmed(outcome, case)").into());
        }
        if self.cases().any(|(_, case)| case.returns().is_some() && case.oracle().is_none()) {
            checks.push(self.using("assert_result(outcome, case)").into());
        }
        checks
    }

    fn checks_of_invalid(&self) -> Vec<String> {
        let mut checks = vec![self.using("assert_rejected(outcome)").into()];
        if self.all.iter().any(|section| section.minds_signature) {
            checks.push(self.using("if is_refused_by_signature(outcome, case):").into());
            checks.push("    return".into());
        }
        match &self.subject.rejection {
            Some(class) => {
                checks.push(format!("{}(outcome, {class})", self.using("assert_raised")))
            }
            None if self.target.throws() && !self.sends_requests => {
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
        if self.sends_requests {
            return self.run_requests();
        }
        if self.target.adapter.is_some() {
            let call = self.using(r#"by_adapter(lambda: call(case["inputs"], case))"#);
            return format!("def run(case, call):\n    return {call}");
        }
        let callee = &self.subject.callee;
        let (set_up, inputs) = match self.has_moments {
            true => (format!("    inputs = {}\n", self.inputs_for(callee)), "inputs"),
            false => (String::new(), r#"case["inputs"]"#),
        };
        let (start, arguments) = (self.by_verdict(), self.arguments(inputs));
        format!("def run(case):\n{set_up}    return {start}lambda: {callee}({arguments}))")
    }

    /// The tables of requests, the function that sends a case, and a test of each whole operation.
    fn run_requests(&self) -> String {
        self.using("lists_findings");
        let tables = requests::tables(self.all.iter().filter_map(|it| it.operation.as_ref()));
        let has_valid = self.cases().any(|(_, case)| case.is_valid() && case.oracle().is_none());
        format!(
            "{tables}\n\n\n\
             @pytest.mark.parametrize(\"operation\", OPERATIONS)\n\
             def test_gets_through(operation):\n    {}(Api(OPERATIONS, SCHEMAS), operation, {})\n\n\n\
             def run(case, must_accept):\n    return {}",
            self.using("assert_gets_through"),
            if has_valid { "VALID" } else { "[]" },
            self.using("by_request(Api(OPERATIONS, SCHEMAS), case, must_accept)"),
        )
    }

    /// A function that calls the subject or the reference, and notes all that it does.
    fn observe(&self) -> String {
        let own = r#"case["inputs"]"#.to_owned();
        let (parameters, inputs, attempt) = if self.sends_requests {
            ("case", own, r#"run({**case, "inputs": given}, must_accept=True)"#.into())
        } else if self.target.adapter.is_some() {
            let call =
                r#"by_adapter(lambda: function(given, {**case, "inputs": given, "valid": True}))"#;
            ("function, case", own, self.using(call).into())
        } else {
            let call = format!(
                "{}(lambda: function({}))",
                self.using("by_exception"),
                self.arguments("given")
            );
            (
                "function, case",
                if self.has_moments { self.inputs_for("function") } else { own },
                call,
            )
        };
        let observed = self.using("observed");
        format!(
            "def observe({parameters}):\n    return {observed}({inputs}, lambda given: {attempt})"
        )
    }

    /// An expression for a case's inputs, with dates where the function's annotations ask for them.
    fn inputs_for(&self, function: &str) -> String {
        let arguments = self.target.arguments.unwrap_or(Arguments::Keyword);
        format!("{}({function}, case, \"{arguments}\")", self.using("as_annotated"))
    }

    fn arguments(&self, inputs: &str) -> String {
        match self.target.arguments {
            Some(Arguments::Object) => inputs.into(),
            Some(Arguments::Positional) => format!("*{inputs}.values()"),
            _ => format!("**{inputs}"),
        }
    }

    /// The start of the call of the function that tells a rejection, up to its last argument.
    fn by_verdict(&self) -> String {
        match &self.target.rejects {
            None | Some(Rejects::Throws) => self.using("by_exception(").into(),
            Some(Rejects::False) => self.using("by_false(").into(),
            Some(Rejects::Null) => self.using("by_none(").into(),
            Some(Rejects::Field(field)) => {
                self.syntax.0.needs("wholes");
                format!("{}({}, ", self.using("by_field"), quote(&field.text))
            }
        }
    }

    /// Each row, with the outline of its case.
    fn cases(&self) -> impl Iterator<Item = (&String, &Case)> {
        self.all.iter().flat_map(|section| &section.rows).map(|(case, row)| (row, case))
    }

    fn using(&self, code: &'static str) -> &'static str {
        self.syntax.0.using(code)
    }
}
