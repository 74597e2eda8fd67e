//! What a file of Rust tests and the macro's tests are both made of.

use super::columns::Column;
use super::literal::{Rust, entries, quote};
use crate::emit::code::calls::stand_in;
use crate::emit::code::{Inputs, Language, Support};
use crate::emit::stamp::spec_label;
use crate::suite::{Case, Suite};

const SUPPORT: [&str; 7] = [
    include_str!("../../../support/rust/outcomes.rs"),
    include_str!("../../../support/rust/values.rs"),
    include_str!("../../../support/rust/arguments.rs"),
    include_str!("../../../support/rust/deserialize.rs"),
    include_str!("../../../support/rust/results.rs"),
    include_str!("../../../support/rust/declarations.rs"),
    include_str!("../../../support/rust/sources.rs"),
];

/// The parts of a suite's tests, as Rust source. Each needs the support code in scope.
pub struct RustTests<'a> {
    inputs: Inputs<'a>,
    support: Support,
    /// The function that compares a result with the expected one, unless there is no result.
    assertion: Option<&'static str>,
    /// The field of the result that holds its error.
    error_field: Option<String>,
}

impl<'a> RustTests<'a> {
    /// For a subject that answers with a `Result`, an `Option`, a `bool` or a plain value.
    pub fn new(suite: &'a Suite) -> RustTests<'a> {
        let support = Support::new(Language::Rust, &SUPPORT);
        support.using("Outcome Value input");
        RustTests {
            inputs: Inputs::new(suite, None),
            support,
            assertion: Some("assert_returns"),
            error_field: None,
        }
    }

    /// For a function that returns nothing, and asserts for itself by the variable `valid`.
    pub fn without_result(self) -> Self {
        RustTests { assertion: None, ..self }
    }

    pub(super) fn with_error_field(self, field: String) -> Self {
        RustTests { assertion: Some("assert_carries"), error_field: Some(field), ..self }
    }

    /// Whether any result will do, because there are outcomes and nothing to reject.
    pub fn takes_plain_results(&self) -> bool {
        let cases = self.inputs.suite.cases();
        cases.iter().any(|case| case.returns().is_some()) && cases.iter().all(Case::is_valid)
    }

    /// Notes the support code that `code` needs, and gives it back.
    pub fn using(&self, code: &'static str) -> &'static str {
        self.support.using(code)
    }

    /// The items of the support module. Ask last, when it is known what the tests use.
    pub fn support(&self) -> String {
        let imports = self.support.imports().join("\n");
        format!("{imports}\n\n{}", self.support.definitions().join("\n\n"))
    }

    /// An expression for the guard that names the variable `inputs` in any failure.
    pub fn report(&self) -> String {
        format!("{}({}, inputs)", self.using("Report::new"), quote(&spec_label(self.inputs.suite)))
    }

    /// An expression for the `Outcome` of `call`, which takes the variables `arguments`. Those hold
    /// conversions that may have failed, and the variable `report` holds the [guard](Self::report).
    pub fn outcome(&self, arguments: &[String], call: &str) -> String {
        let answer = match &self.error_field {
            _ if self.assertion.is_none() => {
                self.using(r#"{ let () = result; answer_of!(Verdict::verdict(valid)) }"#).into()
            }
            Some(field) => {
                format!(
                    "{}Shown(&result.{field}).text(), result))",
                    self.using("answer_of!(unless_error(")
                )
            }
            None if self.takes_plain_results() => {
                self.using("answer_of!(Plain(result).result())").into()
            }
            None => self.using("answer_of!(Verdict::verdict(result))").into(),
        };
        format!(
            "{}{} => {{\n        let result = {call};\n        {answer}\n    }}))",
            self.using("report.close(with_arguments!("),
            arguments.join(", "),
        )
    }

    /// The call, with a future polled to its end.
    pub fn waited(&self, call: &str) -> String {
        format!("{}({call}).wait()", self.using("Returned"))
    }

    /// The body of a test, where `run` makes an `Outcome` of the inputs.
    pub fn statements(&self, case: &Case, run: impl Fn(String) -> String) -> Vec<String> {
        let reason = quote(case.reason());
        let check = match (self.assertion.zip(self.inputs.expected(case, &Rust)), case.error()) {
            (Some((assertion, expected)), _) => {
                format!("{}(outcome, {expected}, {reason});", self.using(assertion))
            }
            (_, Some(error)) => {
                format!("{}(outcome, {}, {reason});", self.using("assert_error"), quote(error))
            }
            _ if case.is_valid() => format!("{}(outcome, {reason});", self.using("assert_accepts")),
            _ => format!("{}(outcome, {reason});", self.using("assert_rejects")),
        };
        let cells = self.inputs.cells(case, &Rust).into_iter();
        let inputs = entries(cells.filter_map(|(name, cell)| Some((name, cell?))).collect());
        let call = format!("let outcome = {};", run(inputs));
        match case.known() {
            Some(bug) => vec![
                format!("{}({});", self.using("known_bug"), quote(bug)),
                call,
                format!("{} {{ {check} }}", self.using("if has_run(&outcome)")),
            ],
            None => vec![call, check],
        }
    }

    /// The value that may stand in for the column's absence, if one may.
    pub fn stand_in(&self, column: &Column) -> Option<String> {
        let (suite, id) = (self.inputs.suite, column.id?);
        Some(self.inputs.write(stand_in(suite, id)?, Some(&suite.model.column(id).field), &Rust))
    }
}
