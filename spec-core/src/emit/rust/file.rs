//! A file of Rust tests, such as `assert_returns(call!(fee(2, "eu")), 490, REASON)`.

use itertools::Itertools;

use super::call::Call;
use super::classes::Constructors;
use super::literal::{Rust, quote};
use super::observe;
use super::passing::Passing;
use super::subject::{Function, Subject};
use super::support::{defines, is_judged_by_spec, items, new_support, tolerance, verdict_check};
use super::typed::result_check;
use crate::emit::code::{Inputs, Support, indented};
use crate::model::Oracle;
use crate::suite::{Case, Suite};

const ATTRIBUTES: &str = "#[cfg(test)]\n#[rustfmt::skip]";

/// A case that could not be run panics without these words, so it cannot pass for a known bug.
const MUST_FAIL: &str = r#"#[should_panic(expected = "inputs: {")]"#;

struct File<'a> {
    inputs: Inputs<'a>,
    support: Support,
    call: Call<'a>,
    /// The function as a test names it, such as `fee` or `Order::new`.
    callee: Vec<&'a str>,
    reference: Option<Vec<&'a str>>,
}

/// All that follows the stamp.
pub(super) fn text(suite: &Suite, subject: &Subject) -> String {
    let (inputs, support) = (Inputs::new(suite, None), new_support());
    let parameters = subject.known_parameters(suite);
    // A valid case that cannot be run is the subject's fault, so it runs and fails.
    let obstacle = |case: &Case| {
        parameters.obstacle(suite, case).filter(|_| !case.is_valid() || case.is_leftover)
    };
    let obstacles = suite.cases().iter().map(|case| (case, obstacle(case))).collect_vec();
    let runnable =
        obstacles.iter().filter(|(_, it)| it.is_none()).map(|(case, _)| *case).collect_vec();
    let Function { path, imported } = &subject.function;
    let constructors =
        Constructors { module: path[..*imported].iter().map(|name| format!("{name}::")).collect() };
    let (passings, columns): (Vec<_>, Vec<_>) = (subject.parameters.iter())
        .map(|(column, ty)| {
            Passing::choose(column, ty.as_ref(), &runnable, &inputs, &support, &constructors)
        })
        .unzip();
    let call = Call::new(suite, subject, passings);
    let reference = subject.reference.as_ref();
    let file = File {
        callee: callee(&subject.function, ["subject", "Subject"], is_reserved),
        reference: reference.map(|it| callee(it, ["reference", "Reference"], |_| true)),
        inputs,
        support,
        call,
    };

    let mut columns = columns.into_iter().map(Vec::into_iter).collect_vec();
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    for (case, obstacle) in obstacles {
        let test = match obstacle {
            Some(obstacle) => ignored_test(case, &obstacle),
            None => file.test(case, &columns.iter_mut().filter_map(Iterator::next).join(", ")),
        };
        if case.is_valid() { &mut valid } else { &mut invalid }.push(test);
    }
    let items = [
        Some(import(&subject.function, file.callee[0])),
        reference.zip(file.reference.as_ref()).map(|(function, names)| import(function, names[0])),
        file.tests("valid", &valid),
        file.tests("invalid", &invalid),
        Some(file.checks()),
    ];
    items.iter().flatten().map(|item| format!("\n{ATTRIBUTES}\n{item}\n")).collect()
}

/// A function's path from the name that the file imports, or from `alias` if that name is taken.
fn callee<'a>(
    function: &'a Function,
    alias: [&'a str; 2],
    is_taken: fn(&str) -> bool,
) -> Vec<&'a str> {
    let mut callee = function.path[function.imported..].iter().map(String::as_str).collect_vec();
    if is_taken(callee[0]) {
        callee[0] = alias[usize::from(callee.len() > 1)];
    }
    callee
}

fn is_reserved(name: &str) -> bool {
    defines(name) || ["checks", "invalid", "valid", "reference", "Reference"].contains(&name)
}

fn import(Function { path, imported }: &Function, name: &str) -> String {
    let alias = if name == path[*imported] { String::new() } else { format!(" as {name}") };
    format!("use {}{alias};", path[..=*imported].join("::"))
}

impl File<'_> {
    fn tests(&self, name: &str, tests: &[String]) -> Option<String> {
        let has_values = self.call.matches_results
            || self.call.passings.iter().any(|it| matches!(it, Passing::Converted { .. }));
        let values = if has_values { "checks::Value::*, " } else { "" };
        let body = format!(
            "use super::{{{values}checks::*, {}}};\n\n{}",
            [&self.callee].into_iter().chain(&self.reference).map(|names| names[0]).join(", "),
            tests.join("\n\n")
        );
        (!tests.is_empty())
            .then(|| module(name, "unused_imports, clippy::all, clippy::pedantic", &body))
    }

    fn test(&self, case: &Case, arguments: &str) -> String {
        let (callee, reason) = (self.callee.join("::"), quote(case.reason()));
        let by_oracle = case.oracle().map(|oracle| {
            let seen = format!("observe!({callee}({arguments}))");
            match self.reference.as_ref().filter(|_| oracle == Oracle::Reference) {
                Some(reference) => format!(
                    "let wanted = observe!({}({arguments}));\n    {}(({seen}, wanted), {}, {reason});",
                    reference.join("::"),
                    self.support.using("assert_agrees"),
                    tolerance(case, self.call.has_single),
                ),
                None => {
                    let assertion = self.support.using("assert_recorded");
                    format!("{assertion}({seen}, {}, {reason});", quote(case.id()))
                }
            }
        });
        let by_spec = is_judged_by_spec(case).then(|| {
            let (assertion, expected) = self.check(case);
            let assertion = self.support.using(assertion);
            format!("{assertion}(call!({callee}({arguments})), {expected}{reason});")
        });
        let check = by_oracle.into_iter().chain(by_spec).join("\n    ");
        match case.known().map(quote) {
            Some(bug) => {
                let body = format!("{}({bug});\n    {check}", self.support.using("known_bug"));
                function(case, &format!("{MUST_FAIL}\n"), &body)
            }
            None => function(case, "", &check),
        }
    }

    /// The function that judges the case, and what it takes between the outcome and the reason.
    fn check(&self, case: &Case) -> (&'static str, String) {
        let Call { value, has_single, matches_results, .. } = self.call;
        let expected = case.expected.as_ref().filter(|_| !matches_results);
        if let Some(check) = expected.and_then(|it| result_check(value, &it.expect, has_single)) {
            if value.core().is_declared() {
                self.support.using("Variant");
            }
            return check;
        }
        match self.inputs.expected(case, &Rust(&self.support)) {
            Some(data) if self.call.subject.error_field.is_some() => {
                ("assert_carries", data + ", ")
            }
            Some(data) => ("assert_matches", data + ", "),
            None => verdict_check(case, self.call.may_have_text()),
        }
    }

    /// Ask last, when it is known what the tests use.
    fn checks(&self) -> String {
        if self.call.matches_results {
            self.inputs.note_results(&self.support);
        }
        let has = |test: fn(&Case) -> bool| self.inputs.suite.cases().iter().any(test);
        let macros = [
            has(is_judged_by_spec).then(|| self.call.definition(&self.support)),
            has(|case| case.oracle().is_some())
                .then(|| observe::definition(&self.call, &self.support)),
        ];
        let call = macros.into_iter().flatten().join("\n\n");
        module(
            "checks",
            "unused, unreachable_pub, clippy::pedantic, clippy::nursery, clippy::restriction",
            &items(&self.support, Some(call)),
        )
    }
}

fn ignored_test(case: &Case, obstacle: &str) -> String {
    let attribute = format!("#[ignore = {}]\n", quote(obstacle));
    function(case, &attribute, r#"panic!("this case cannot be run");"#)
}

fn function(case: &Case, attribute: &str, body: &str) -> String {
    format!("#[test]\n{attribute}fn {}() {{\n    {body}\n}}", case.id())
}

fn module(name: &str, allowed: &str, body: &str) -> String {
    format!("#[allow({allowed})]\nmod {name} {{\n{}\n}}", indented(body, "    "))
}
