//! The macro `call!`, by which each test of a file calls the subject.
//!
//! What the signature shows is settled here. Only the rest is left to traits in the support code.

use itertools::Itertools;

use super::literal::quote;
use super::passing::Passing;
use super::subject::Subject;
use super::support::takes_plain_results;
use super::typed::result_check;
use super::types::Type;
use crate::emit::code::Support;
use crate::emit::stamp::spec_label;
use crate::suite::Suite;

/// How a result says that an input is rejected.
#[derive(Clone, Copy)]
enum Verdict<'a> {
    /// With the type of the error.
    Err(&'a Type),
    None,
    False,
    /// By an error in this field.
    Field(&'a str),
    /// It cannot, and no case asks it to.
    Never,
    /// Only the compiler knows.
    Unknown,
}

pub(super) struct Call<'a> {
    suite: &'a Suite,
    pub subject: &'a Subject,
    /// One for each parameter.
    pub passings: Vec<Passing>,
    verdict: Verdict<'a>,
    /// The type of an accepted result.
    pub value: &'a Type,
    /// Whether a parameter is known to be an `f32`.
    pub has_single: bool,
    /// Whether results are too rich for a literal, and so are matched by `support/rust/results.rs`.
    pub matches_results: bool,
}

impl<'a> Call<'a> {
    pub fn new(suite: &'a Suite, subject: &'a Subject, passings: Vec<Passing>) -> Call<'a> {
        let (verdict, value) = match (&subject.error_field, &subject.result) {
            (Some(field), _) => (Verdict::Field(field), &Type::Unknown),
            (_, Some(Type::Result(value, error))) => (Verdict::Err(error), &**value),
            // It may be a `Result` or a future under another name.
            (_, None | Some(Type::Unknown)) => (Verdict::Unknown, &Type::Unknown),
            (_, Some(result)) if takes_plain_results(suite) => (Verdict::Never, result),
            (_, Some(Type::Option(value))) => (Verdict::None, &**value),
            (_, Some(Type::Bool)) => (Verdict::False, &Type::Bool),
            // The compiler will say that this is no verdict.
            _ => (Verdict::Unknown, &Type::Unknown),
        };
        let mut types = subject.parameters.iter().filter_map(|(_, ty)| ty.as_ref());
        let has_single = types.any(|ty| *ty.core() == Type::Float { is_single: true });
        let mut results = suite.cases().iter().filter_map(|case| case.expected.as_ref());
        let matches_results =
            results.any(|it| result_check(value, &it.expect, has_single).is_none());
        Call { suite, subject, passings, verdict, value, has_single, matches_results }
    }

    /// Whether any rejection can have a text: one by the subject, or by a parameter's type.
    pub fn may_have_text(&self) -> bool {
        !matches!(self.verdict, Verdict::None | Verdict::False)
            || self.passings.iter().any(Passing::may_reject)
    }

    pub fn definition(&self, support: &Support) -> String {
        let variables = self.variables();
        let mut arguments = Vec::new();
        let mut notes_types = false;
        for ((passing, (_, ty)), variable) in
            self.passings.iter().zip(&self.subject.parameters).zip(&variables)
        {
            let mut argument = passing.argument(variable, support);
            if self.matches_results && ty.as_ref().is_none_or(|ty| *ty.core() == Type::Unknown) {
                notes_types = true;
                argument = format!("{}(&mut types, {argument})", support.using("noting"));
            }
            arguments.push(argument);
        }

        let mut lines = Vec::from_iter(notes_types.then(|| "let mut types = \"\";".to_owned()));
        if self.subject.function.path.last().is_some_and(|name| name == "from_str") {
            lines.push("use std::str::FromStr as _;".into());
        }
        let call = self.waited(format!("$($name)::+({})", arguments.join(", ")), support);
        let types = match self.has_single {
            true => "\"f32\"",
            false if notes_types => "types",
            false => "\"\"",
        };
        lines.push(self.answer(&call, &self.printed(types, support), support));
        let purpose = "Calls the subject, and keeps the inputs for the message of a failure.";
        self.macro_around("call", purpose, &lines, support)
    }

    /// A macro's variable for each parameter.
    pub fn variables(&self) -> Vec<String> {
        (1..=self.passings.len()).map(|at| format!("$arg{at}")).collect()
    }

    /// The definition of a macro that takes a call, such as `fee(2, "eu")`, and runs these lines.
    /// It names the inputs by the text of the arguments, so a test writes them once.
    pub fn macro_around(
        &self,
        name: &str,
        purpose: &str,
        lines: &[String],
        support: &Support,
    ) -> String {
        let variables = self.variables();
        let body = match lines {
            [only] => only.clone(),
            _ => format!("{{\n            {}\n        }}", lines.join("\n            ")),
        };
        format!(
            "/// {purpose}\n\
             macro_rules! {name} {{\n    \
                 ($($name:ident)::+({})) => {{ {}(\n        \
                     concat!({}),\n        \
                     || {body},\n    \
                 ) }};\n\
             }}\n\
             pub(crate) use {name};",
            variables.iter().map(|variable| format!("{variable}:expr")).join(", "),
            support.using("attempt"),
            self.details(&variables).join(", "),
        )
    }

    /// The pieces of the lines `spec: NAME` and `inputs: { a: 1, b: 2 }`.
    fn details(&self, variables: &[String]) -> Vec<String> {
        let mut pieces = Vec::new();
        let mut before = format!("spec: {}\ninputs: {{", spec_label(self.suite));
        for ((column, _), variable) in self.subject.parameters.iter().zip(variables) {
            let name = if column.path.is_empty() { "input".into() } else { column.path.join(".") };
            pieces
                .extend([quote(&format!("{before} {name}: ")), format!("stringify!({variable})")]);
            before = ",".into();
        }
        pieces.push(quote(&format!("{} }}", before.trim_start_matches(','))));
        pieces
    }

    fn waited(&self, call: String, support: &Support) -> String {
        match &self.subject.result {
            _ if self.subject.is_async => format!("{}({call})", support.using("block_on")),
            None | Some(Type::Unknown) => format!("{}({call}).wait()", support.using("Returned")),
            _ => call,
        }
    }

    /// What an `Outcome` keeps of the variable `value`. `types` are those of the arguments.
    fn printed(&self, types: &str, support: &Support) -> String {
        let type_name = "std::any::type_name_of_val(&value)";
        let dump = || match self.value.is_debug() {
            true => r#"format!("{value:#?}")"#.to_owned(),
            false => format!("{}(&value).dump()", support.using("Shown")),
        };
        match self.verdict {
            _ if self.matches_results => {
                format!("{}({}, {type_name}, {types})", support.using("Printed"), dump())
            }
            _ if self.value.is_debug() => r#"format!("{value:?}")"#.into(),
            // Here `Shown` is in the file anyway.
            Verdict::Unknown | Verdict::Field(_) => dump(),
            _ => type_name.into(),
        }
    }

    /// An expression for the result of `call` as a `Result` whose error is a text.
    fn answer(&self, call: &str, printed: &str, support: &Support) -> String {
        let using = |name| support.using(name);
        let by_text = |text: &str| format!(".map_err(|error| {text})");
        let shown = || by_text(&format!("{}(&error).text()", using("Shown")));
        let silent = |own: &str| {
            if !self.may_have_text() {
                return format!(".ok_or(String::from(\"{own}\"))");
            }
            support.needs("silence");
            format!(".ok_or(String::from({}))", using("NO_TEXT"))
        };
        let (result, error) = match self.verdict {
            Verdict::Err(error) if matches!(error.referent(), Type::Str | Type::String) => {
                (call.to_owned(), by_text("error.to_string()"))
            }
            Verdict::Err(_) => (call.to_owned(), shown()),
            Verdict::None => (call.to_owned(), silent("None")),
            Verdict::False => (format!("{call}.then_some(true)"), silent("false")),
            Verdict::Never => (format!("Ok({call})"), String::new()),
            Verdict::Field(field) => {
                let error = format!("{}(&result.{field}).text()", using("Shown"));
                let verdict = format!("{}({error}, result)", using("unless_error"));
                (format!("Ok({call}).and_then(|result| {verdict})"), String::new())
            }
            Verdict::Unknown if takes_plain_results(self.suite) => {
                (format!("{}({call}).result()", using("Plain")), shown())
            }
            Verdict::Unknown => {
                support.needs("silence");
                (format!("{}::verdict({call})", using("Verdict")), shown())
            }
        };
        format!("{result}\n            .map(|value| {printed}){error}")
    }
}
