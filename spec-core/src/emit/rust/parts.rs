//! The parts of the macro's tests.
//!
//! Such a test holds its inputs as plain data, and the compiler picks each conversion from the
//! subject's signature: see `support/rust/arguments.rs`.

use super::columns::ColumnRef;
use super::literal::{RUST, Rust, entries, quote};
use super::observe::observation;
use super::subject::Function;
use super::support::{
    is_judged_by_spec, items, new_support, takes_plain_results, tolerance, verdict_check,
};
use crate::emit::code::calls::stand_in;
use crate::emit::code::{Inputs, Names, Support};
use crate::emit::stamp::spec_label;
use crate::error::Error;
use crate::model::Oracle;
use crate::suite::{Case, Suite};

/// What a test asks of the functions that stand beside the user's.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// Whether the user's function accepts the inputs, and with what result.
    Verdict,
    /// All that it does.
    Observation,
    /// All that the reference does.
    Reference,
}

/// The parts of a suite's tests, as Rust source. Each needs the support code in scope.
pub struct RustTests<'a> {
    inputs: Inputs<'a>,
    support: Support,
    /// Otherwise the subject asserts for itself.
    has_result: bool,
    /// Whether it gives an oracle anything to judge: a result, or an argument that it may change.
    is_observable: bool,
    has_single: bool,
}

impl<'a> RustTests<'a> {
    /// For a subject that answers with a `Result`, an `Option`, a `bool` or a plain value. With
    /// `has_single`, a parameter is an `f32`.
    pub fn new(suite: &'a Suite, has_single: bool) -> RustTests<'a> {
        let support = new_support();
        support.using("Outcome Value input_at Shown");
        support.needs("silence");
        RustTests {
            inputs: Inputs::new(suite, None),
            support,
            has_result: true,
            is_observable: true,
            has_single,
        }
    }

    /// For a function that returns nothing, and asserts for itself by the variable `valid`.
    pub fn without_result(self, may_change_arguments: bool) -> Self {
        RustTests { has_result: false, is_observable: may_change_arguments, ..self }
    }

    /// The oracle that the case's test asks.
    pub fn oracle(&self, case: &Case) -> Option<Oracle> {
        case.oracle().filter(|_| self.is_observable)
    }

    /// Whether the case's test has this task.
    pub fn has_task(&self, case: &Case, task: Task) -> bool {
        match task {
            Task::Verdict => !self.is_observable || is_judged_by_spec(case),
            Task::Observation => self.oracle(case).is_some(),
            Task::Reference => self.oracle(case) == Some(Oracle::Reference),
        }
    }

    /// The path of the reference in the spec's target for Rust. It is empty if no case needs one.
    pub fn reference(&self) -> Result<Vec<String>, Error> {
        let (suite, model) = (self.inputs.suite, &self.inputs.suite.model);
        let target = model.targets.get("rust").cloned().unwrap_or_default();
        let mut names = Names::new(model, &RUST);
        let (_, function) = Function::of(suite, &target, &mut names);
        names.finish().map(|()| function.map(|it| it.path).unwrap_or_default())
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
    pub fn outcome(&self, arguments: &[String], set_up: &str, call: &str) -> String {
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
            "{types}{}{} => {{\n        {set_up}let result = {call};\n        let verdict = {verdict};\n        \
             verdict.map(|value| {printed}).map_err(|error| Shown(&error).text())\n    }}))",
            self.using("report.close(with_arguments!("),
            arguments.join(", "),
        )
    }

    /// Like [`outcome`](Self::outcome), for all that `function` does. `set_up` comes before the call.
    /// `watched` are the variables that it borrows as `&mut`, each with its parameter's name.
    pub fn observed(
        &self,
        arguments: &[String],
        (function, set_up, call): (&str, &str, &str),
        watched: &[(&str, &str)],
        has_runtime: bool,
    ) -> String {
        let name = format!("::core::any::type_name_of_val(&{function})");
        let seen = observation(call, watched, &self.support);
        let observed = match has_runtime {
            true => format!("{}({name}, async {{ {seen} }}).await", self.using("observed_later")),
            false => format!("{}({name}, || {seen})", self.using("observed")),
        };
        let start = self.using("report.close(with_arguments!(");
        format!("{start}{} => {{ {set_up} {observed} }}))", arguments.join(", "))
    }

    /// The call, with a future polled to its end.
    pub fn waited(&self, call: &str) -> String {
        format!("{}({call}).wait()", self.using("Returned"))
    }

    /// The body of a test, where `run` writes the call that does a task with the inputs.
    pub fn statements(&self, case: &Case, run: impl Fn(Task, &str) -> String) -> Vec<String> {
        let syntax = Rust(&self.support);
        let cells = self.inputs.cells(case, &syntax).into_iter();
        let inputs = entries(cells.filter_map(|(name, cell)| Some((name, cell?))).collect());
        let by_oracle = self.oracle(case).map(|oracle| match oracle {
            Oracle::Snapshot => {
                (run(Task::Observation, &inputs), "assert_recorded", quote(case.id()) + ", ")
            }
            Oracle::Reference => {
                let (own, other) = (run(Task::Observation, &inputs), run(Task::Reference, &inputs));
                let both = format!("{}({own}, {other})", self.using("both_runs"));
                (both, "assert_agrees", tolerance(case, self.has_single) + ", ")
            }
        });
        let by_spec = self.has_task(case, Task::Verdict).then(|| {
            let (assertion, arguments) =
                match self.inputs.expected(case, &syntax).filter(|_| self.has_result) {
                    Some(expected) => ("assert_matches", format!("{expected}, ")),
                    None => verdict_check(case, true),
                };
            (run(Task::Verdict, &inputs), assertion, arguments)
        });
        let known = case.known().map(|bug| format!("{}({});", self.using("known_bug"), quote(bug)));
        let checks = by_oracle.into_iter().chain(by_spec).map(|(call, assertion, arguments)| {
            let (assertion, reason) = (self.using(assertion), quote(case.reason()));
            let check = |outcome: &str| format!("{assertion}({outcome}, {arguments}{reason})");
            match case.known() {
                Some(_) => {
                    format!("{}({call}, |outcome| {});", self.using("if_called"), check("outcome"))
                }
                None => check(&format!("{}({call})", self.using("called"))) + ";",
            }
        });
        known.into_iter().chain(checks).collect()
    }

    /// The value that may stand in for the column's absence, if one may.
    pub fn stand_in(&self, column: &ColumnRef) -> Option<String> {
        let (suite, id) = (self.inputs.suite, column.id?);
        Some(self.inputs.write(
            stand_in(suite, id)?,
            Some(&suite.model.column(id).field),
            &Rust(&self.support),
        ))
    }
}
