//! The parts of the macro's tests.
//!
//! Such a test holds its inputs as plain data, and the compiler picks each conversion from the
//! subject's signature: see `support/rust/arguments.rs`.

use super::columns::Column;
use super::literal::{Rust, entries, quote};
use super::support::{items, new_support, takes_plain_results, verdict_check};
use crate::emit::code::calls::stand_in;
use crate::emit::code::{Inputs, Support};
use crate::emit::stamp::spec_label;
use crate::suite::{Case, Suite};

/// The parts of a suite's tests, as Rust source. Each needs the support code in scope.
pub struct RustTests<'a> {
    inputs: Inputs<'a>,
    support: Support,
    /// Otherwise the subject asserts for itself.
    has_result: bool,
}

impl<'a> RustTests<'a> {
    /// For a subject that answers with a `Result`, an `Option`, a `bool` or a plain value.
    pub fn new(suite: &'a Suite) -> RustTests<'a> {
        let support = new_support();
        support.using("Outcome Value input_at Shown");
        support.needs("silence");
        RustTests { inputs: Inputs::new(suite, None), support, has_result: true }
    }

    /// For a function that returns nothing, and asserts for itself by the variable `valid`.
    pub fn without_result(self) -> Self {
        RustTests { has_result: false, ..self }
    }

    /// Whether any result will do, because there are outcomes and nothing to reject.
    pub fn takes_plain_results(&self) -> bool {
        takes_plain_results(self.inputs.suite)
    }

    /// Notes the support code that `code` needs, and gives it back.
    pub fn using(&self, code: &'static str) -> &'static str {
        self.support.using(code)
    }

    /// The items of the support module. Ask last, when it is known what the tests use.
    pub fn support(&self) -> String {
        let result = if self.compares_results() { self.using("Printed") } else { "String" };
        if self.compares_results() {
            self.inputs.note_results(&self.support);
        }
        format!(
            "{}\n\n/// The error says why the subject was not called.\n\
             pub type Run = Result<Outcome<{result}>, String>;",
            items(&self.support, None)
        )
    }

    fn compares_results(&self) -> bool {
        let mut cases = self.inputs.suite.cases().iter();
        self.has_result && cases.any(|case| case.returns().is_some())
    }

    /// An expression for the guard that names the variables `inputs` and `reason` in any failure.
    pub fn report(&self) -> String {
        format!(
            "{}({}, inputs, reason)",
            self.using("Report::new"),
            quote(&spec_label(self.inputs.suite))
        )
    }

    /// Statements that end in the `Run` of `call`, which takes the variables `arguments`. Those hold
    /// conversions that may have failed, and the variable `report` holds the [guard](Self::report).
    pub fn outcome(&self, arguments: &[String], call: &str) -> String {
        let verdict = self.using(match self.has_result {
            false => "{ let () = result; Verdict::verdict(valid) }",
            true if self.takes_plain_results() => "Plain(result).result()",
            true => "Verdict::verdict(result)",
        });
        let (types, printed) = if self.compares_results() {
            let borrowed: String = arguments.iter().map(|name| format!("&{name},")).collect();
            (
                format!("let types = ::core::any::type_name_of_val(&({borrowed}));\n    "),
                "Printed(Shown(&value).dump(), ::core::any::type_name_of_val(&value), types)",
            )
        } else {
            (String::new(), "Shown(&value).dump()")
        };
        format!(
            "{types}{}{} => {{\n        let result = {call};\n        let verdict = {verdict};\n        \
             verdict.map(|value| {printed}).map_err(|error| Shown(&error).text())\n    }}))",
            self.using("report.close(with_arguments!("),
            arguments.join(", "),
        )
    }

    /// The call, with a future polled to its end.
    pub fn waited(&self, call: &str) -> String {
        format!("{}({call}).wait()", self.using("Returned"))
    }

    /// The body of a test, where `run` makes a `Run` of the inputs.
    pub fn statements(&self, case: &Case, run: impl Fn(String) -> String) -> Vec<String> {
        let syntax = Rust(&self.support);
        let (assertion, arguments) =
            match self.inputs.expected(case, &syntax).filter(|_| self.has_result) {
                Some(expected) => ("assert_matches", format!("{expected}, ")),
                None => verdict_check(case, true),
            };
        let assertion = self.using(assertion);
        let check =
            |outcome: &str| format!("{assertion}({outcome}, {arguments}{})", quote(case.reason()));
        let cells = self.inputs.cells(case, &syntax).into_iter();
        let call = run(entries(cells.filter_map(|(name, cell)| Some((name, cell?))).collect()));
        match case.known() {
            Some(bug) => vec![
                format!("{}({});", self.using("known_bug"), quote(bug)),
                format!("{}({call}, |outcome| {});", self.using("if_called"), check("outcome")),
            ],
            None => vec![check(&format!("{}({call})", self.using("called"))) + ";"],
        }
    }

    /// The value that may stand in for the column's absence, if one may.
    pub fn stand_in(&self, column: &Column) -> Option<String> {
        let (suite, id) = (self.inputs.suite, column.id?);
        Some(self.inputs.write(
            stand_in(suite, id)?,
            Some(&suite.model.column(id).field),
            &Rust(&self.support),
        ))
    }
}
