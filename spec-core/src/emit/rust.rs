//! Rust tests. The macro makes its tests of the same parts.
//!
//! The types of the subject's parameters are unknown here. So a test holds its inputs as plain
//! data, and the compiler picks each conversion: see `templates/checks.txt`.

use itertools::Itertools;

use super::code::calls::{
    completed, hinges_on, is_extra_key, is_lone_value, is_schema, is_valid_as_none, stand_in,
};
use super::code::{
    Inputs, Language, Names, Needs, Numeral, Piece, Syntax, Template, escape, pieces,
    write_expected,
};
use super::stamp::stamp;
use crate::error::Error;
use crate::expr::ColumnId;
use crate::spec::{Arguments, Rejects};
use crate::suite::{Case, Suite};
use crate::value::{Number, Value};

const FILE: &str = include_str!("templates/rust.txt");
const CHECKS: &str = include_str!("templates/checks.txt");

pub(super) fn emit(suite: &Suite) -> Result<String, Error> {
    let model = &suite.model;
    let target = completed(model.targets.rust.as_ref(), model, Language::Rust);
    let tests = RustTests::new(suite);
    let mut names = Names::new(&suite.model, Language::Rust);
    let (module, function) = target.callee();
    let path = [names.path(module, "shop::shipping"), names.path(function, "Order::new")].concat();
    let field = target.error_field().map(|field| names.path(Some(field), "error").join("."));
    if target.arguments == Some(Arguments::Keyword) {
        let hint = r#"write "positional", or "object" for a struct that serde can read"#;
        names.refuse(Some(target.span), "Rust has no keyword arguments".into(), hint.into());
    }
    names.finish()?;

    let passing = match target.arguments {
        Some(Arguments::Object) => Passing::Whole,
        _ if is_schema(model) && !is_lone_value(model) => Passing::Either,
        _ => Passing::Apart,
    };
    let arguments = arguments(&tests, passing);
    let uses_serde = is_schema(model)
        || arguments.iter().any(|argument| argument.contains("deserialize(inputs"));
    let module = |is_valid| {
        let cases = suite.cases().iter().filter(|case| case.is_valid() == is_valid);
        cases.map(|case| test(&tests, case, passing)).join("\n\n")
    };
    let checks = tests
        .template()
        .flag("serde", uses_serde)
        .flag("json", uses_serde)
        .flag("slots", false)
        .flag("either", passing == Passing::Either)
        .flag("one_argument", arguments.len() == 1)
        .text("arguments", arguments.join(",\n                "))
        .text("types", (0..arguments.len()).map(|at| format!("T{at}")).join(", "))
        .text("routes", (0..arguments.len()).map(|at| format!("R{at}")).join(", "))
        .text(
            "generics",
            (0..arguments.len()).map(|at| format!(", T{at}: FromJson<R{at}>, R{at}")).join(""),
        )
        .text("sample", suite.cases().first().map_or("&[]".into(), |case| tests.inputs(case)))
        .flag("field", field.is_some())
        .flag("verdicts", field.is_none() && !tests.takes_plain_results())
        .flag("results", matches!(target.rejects, None | Some(Rejects::Throws)))
        .flag("options", matches!(target.rejects, None | Some(Rejects::Null)))
        .flag("bools", matches!(target.rejects, None | Some(Rejects::False)));
    let file = Template::default()
        .flag("either", passing == Passing::Either)
        .text("valid", module(true))
        .text("invalid", module(false))
        .text("subject", path.join("::"))
        .text("arguments", arguments.join(",\n        "))
        .text("field", field.unwrap_or_default())
        .text("verdict", tests.verdict("checks"))
        .text("checks", checks.render(CHECKS).trim_end());
    Ok(stamp("//", &file.render(FILE)))
}

/// How the subject takes the inputs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passing {
    Whole,
    Apart,
    /// A schema cannot say, so the compiler tells by the subject's signature.
    Either,
}

fn arguments(tests: &RustTests, passing: Passing) -> Vec<String> {
    if passing == Passing::Whole {
        return vec!["deserialize(inputs, &[])?".into()];
    }
    let model = &tests.suite.model;
    let argument = |id| {
        let name = &model.column(id).field.name;
        let mut values = tests.suite.cases().iter().filter(|case| case.is_valid());
        let needs_serde = is_schema(model)
            || values.any(|case| case.inputs().get(name).is_some_and(holds_an_object));
        let convert = if needs_serde { "deserialize" } else { "argument" };
        let path = format!("&[{}]", quote(name));
        match tests.stand_in(id) {
            Some(other) => {
                format!("or_stand_in(inputs, {path}, {other}, |inputs| {convert}(inputs, {path}))?")
            }
            None => format!("{convert}(inputs, {path})?"),
        }
    };
    model.top_level().filter(|&id| !is_extra_key(model, id)).map(argument).collect()
}

fn test(tests: &RustTests, case: &Case, passing: Passing) -> String {
    let model = &tests.suite.model;
    let needs_whole = model.top_level().any(|id| match is_extra_key(model, id) {
        true => hinges_on(model, case, id),
        false => passing == Passing::Either && is_valid_as_none(model, case, id),
    });
    let attribute = if needs_whole && passing == Passing::Apart {
        "\n    #[ignore = \"no parameter takes an extra key\"]"
    } else if case.known().is_some() {
        "\n    #[should_panic]"
    } else {
        ""
    };
    let run = if needs_whole && passing == Passing::Either { "super::run_whole" } else { "run" };
    let statements =
        tests.statements(case, |inputs| format!("{run}({inputs})"), true).join("\n        ");
    format!("    #[test]{attribute}\n    fn {}() {{\n        {statements}\n    }}", case.id())
}

/// Whether only serde can make an argument of the value.
pub fn holds_an_object(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_an_object),
        _ => matches!(value, Value::Object(_)),
    }
}

/// The parts of a suite's tests, as Rust source.
pub struct RustTests<'a> {
    suite: &'a Suite,
    inputs: Inputs<'a>,
    needs: Needs,
}

impl<'a> RustTests<'a> {
    /// Prepares the parts.
    pub fn new(suite: &'a Suite) -> RustTests<'a> {
        RustTests { suite, inputs: Inputs::new(suite, None), needs: Needs::of(suite) }
    }

    /// Whether any result will do, because there are outcomes and nothing to reject.
    pub fn takes_plain_results(&self) -> bool {
        self.needs.returns && !self.needs.invalid
    }

    /// The items of the module that converts the inputs and checks the results.
    pub fn checks(&self, has_serde_json: bool, has_serde: bool) -> String {
        let has_both = has_serde && has_serde_json;
        self.template()
            .flag("json", has_serde_json)
            .flag("serde", has_both)
            .flag("slots", has_both)
            .flag("either", false)
            .flag("field", false)
            .flag("verdicts", true)
            .flag("results", true)
            .flag("options", true)
            .flag("bools", true)
            .render(CHECKS)
    }

    /// An expression that turns the variable `result` into an `Outcome`, where the path `checks`
    /// leads to the [checks](Self::checks) and their traits are in scope.
    pub fn verdict(&self, checks: &str) -> String {
        let verdict = if self.takes_plain_results() {
            format!("{checks}::Returned(result).verdict()")
        } else {
            format!("{checks}::Verdict::verdict(result)")
        };
        format!(
            "Ok(match {verdict} {{\n        \
             Ok(value) => Ok({checks}::Shown(&value).dump()),\n        \
             Err(error) => Err({checks}::Shown(&error).text()),\n    }})"
        )
    }

    /// The body of a test, where `call` makes an `Outcome` of the inputs. Unless `has_result`,
    /// only validity is checked. The checks and the variants of their `Value` must be in scope.
    pub fn statements(
        &self,
        case: &Case,
        call: impl Fn(String) -> String,
        has_result: bool,
    ) -> Vec<String> {
        let reason = quote(case.reason());
        let check = match (&case.expected, case.error()) {
            (Some(expected), _) if has_result => {
                let expected = write_expected(&expected.expect, &Rust);
                format!("assert_returns(outcome, {expected}, {reason});")
            }
            (_, Some(error)) if has_result => {
                format!("assert_error(outcome, {}, {reason});", quote(error))
            }
            _ if case.is_valid() => format!("assert_accepts(outcome, {reason});"),
            _ => format!("assert_rejects(outcome, {reason});"),
        };
        let known = case.known().map(|bug| format!("known_bug({});", quote(bug)));
        let call = format!("let outcome = {};", call(self.inputs(case)));
        known.into_iter().chain([call, check]).collect()
    }

    /// Inputs with just a value for the column, if one may stand in for its absence.
    pub(super) fn stand_in(&self, id: ColumnId) -> Option<String> {
        let model = &self.suite.model;
        let value = stand_in(self.suite, id)?;
        let mut column = model.column(id);
        let value = self.inputs.write(value, Some(&column.field), &Rust);
        let mut inputs = entries(vec![(&column.field.name, value)]);
        while let Some(parent) = column.parent {
            column = model.column(parent);
            inputs = entries(vec![(&column.field.name, format!("Object({inputs})"))]);
        }
        Some(inputs)
    }

    fn inputs(&self, case: &Case) -> String {
        let cells = self.inputs.cells(case, &Rust).into_iter();
        entries(cells.filter_map(|(name, cell)| Some((name, cell?))).collect())
    }

    fn template(&self) -> Template {
        let mut cells = self.suite.cases().iter().flat_map(|case| case.inputs().entries());
        let has_lists = cells.any(|(_, value)| matches!(value, Value::Array(_) | Value::Object(_)));
        let template = self.needs.template().flag("schema", is_schema(&self.suite.model));
        template.flag("lists", has_lists).flag("plain", self.takes_plain_results())
    }
}

fn quote(text: &str) -> String {
    let escaped = escape(text, '"', |code| format!("\\u{{{code:x}}}"));
    let only_quotes_are_escaped = escaped.len() == text.len() + text.matches('"').count() + 2;
    if text.contains('"') && only_quotes_are_escaped && !text.contains("\"#") {
        return format!("r#\"{text}\"#");
    }
    escaped
}

fn entries(entries: Vec<(&str, String)>) -> String {
    let entries = entries.iter().map(|(key, value)| format!("({}, {value})", quote(key)));
    format!("&[{}]", entries.format(", "))
}

struct Rust;

impl Syntax for Rust {
    fn null(&self) -> String {
        "Null".into()
    }

    fn boolean(&self, truth: bool) -> String {
        format!("Bool({truth})")
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        let variant = if numeral == Numeral::Misplaced { "NotText" } else { "Number" };
        format!("{variant}(\"{number}\")")
    }

    fn string(&self, text: &str) -> String {
        let write = |Piece { text, count }: &Piece| match count {
            1 => quote(text),
            _ => format!("&{}.repeat({count})", quote(text)),
        };
        match &pieces(text)[..] {
            [piece] => format!("Text({})", write(piece)),
            pieces => {
                let pieces = pieces.iter().map(write).join(", ");
                format!("Text(&<[&str]>::concat(&[{pieces}]))")
            }
        }
    }

    fn array(&self, items: Vec<String>) -> String {
        format!("List(&[{}])", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        format!("List(&[{item}].repeat({count}))")
    }

    fn object(&self, members: Vec<(&str, String)>) -> String {
        format!("Object({})", entries(members))
    }

    fn within(&self, number: Number, margin: Option<Number>) -> String {
        match margin {
            Some(margin) => format!("Near(\"{number}\", {:?})", margin.to_f64()),
            None => format!("Number(\"{number}\")"),
        }
    }

    fn containing(&self, members: Vec<(&str, String)>) -> String {
        format!("Containing({})", entries(members))
    }
}
