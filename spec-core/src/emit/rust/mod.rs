//! Rust tests. The macro makes its tests of the same parts.
//!
//! The types of the subject's parameters are unknown here. So a test holds its inputs as plain
//! data, and the compiler picks each conversion: see `templates/checks.txt`.

mod literal;
mod parts;

use itertools::Itertools;

use literal::quote;
pub use parts::{RustTests, holds_an_object};

use super::code::calls::{
    completed, hinges_on, is_extra_key, is_lone_value, is_schema, is_valid_as_none,
};
use super::code::{Language, Names, Template};
use super::stamp::stamp;
use crate::error::Error;
use crate::spec::{Arguments, Rejects};
use crate::suite::{Case, Suite};

const FILE: &str = include_str!("../templates/rust.txt");
const CHECKS: &str = include_str!("../templates/checks.txt");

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
