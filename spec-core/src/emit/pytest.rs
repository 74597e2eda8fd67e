//! Python tests for pytest.

use std::cell::Cell;

use itertools::Itertools;

use super::code::calls::{completed, hinges_on, is_extra_key};
use super::code::{
    Inputs, Language, Names, Needs, Numeral, Piece, Syntax, Template, escape, fits_a_float, pieces,
    plainest_quote, rejection_flags, write_expected,
};
use super::requests;
use super::stamp::stamp;
use crate::error::Error;
use crate::spec::{Arguments, Name, Target};
use crate::suite::{Case, Suite};
use crate::value::Number;

const TEMPLATE: &str = include_str!("templates/pytest.txt");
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
    let model = &suite.model;
    let target = completed(model.targets.pytest.as_ref(), model, Language::Python);
    let all: Vec<_> = suites.iter().map(|suite| Inputs::new(suite, target.arguments)).collect();
    let inputs = &all[0];
    let mut needs = Needs::of_all(suites);
    needs.invalid = all.iter().flat_map(|own| own.cases()).any(|case| !case.is_valid());
    let drops_texts = target.has_no_error_text() && std::mem::take(&mut needs.error_texts);
    let python = Python::default();
    let rows = |is_valid| {
        let mut rows = Vec::new();
        for (suite, inputs) in suites.iter().zip(&all) {
            let cases = inputs.cases().filter(|case| case.is_valid() == is_valid);
            rows.extend(cases.map(|case| row(case, suite, &target, inputs, &python)));
        }
        rows.join("\n")
    };
    let ids = if suites.len() > 1 { IDS_OF_SEVERAL } else { r#"case["id"]"# };
    let lacks_a_column = |case: &Case| {
        let is_missing = |&id| {
            let column = suite.model.column(id);
            column.parent.is_none() && case.inputs().get(&column.field.name).is_none()
        };
        case.invalid_columns.iter().any(is_missing)
    };
    let arguments = match target.arguments {
        Some(Arguments::Object) => "case[\"inputs\"]",
        Some(Arguments::Positional) => "*case[\"inputs\"].values()",
        _ => "**case[\"inputs\"]",
    };
    let omits_arguments = target.throws()
        && target.arguments != Some(Arguments::Object)
        && suite.cases().iter().any(lacks_a_column);
    let extra_key = model.top_level().find(|&id| is_extra_key(model, id));
    let adds_arguments = matches!(target.arguments, None | Some(Arguments::Keyword))
        && extra_key.is_some_and(|id| inputs.cases().any(|case| hinges_on(model, case, id)));
    let reads_fields = target.adapter.is_some() || target.error_field().is_some();
    let compares_objects = needs.objects || needs.partial_objects;

    let template = needs
        .template()
        .text("valid_rows", rows(true))
        .text("invalid_rows", rows(false))
        .flag("imports_decimal", python.wrote_decimal.get() || target.http.is_some())
        .text("ids", ids)
        .text("client", requests::client(suites))
        .flag("drops_texts", drops_texts)
        .flag("drops_cases", inputs.drops_cases())
        .flag("adds_arguments", adds_arguments)
        .flag("omits_arguments", omits_arguments)
        .flag("reads_fields", reads_fields || compares_objects)
        .text("arguments", arguments);
    let template = connect(template, suite, &target, needs.invalid)?;
    Ok(stamp("#", &template.render(TEMPLATE)))
}

/// Says what to import, and how it rejects.
fn connect(
    template: Template,
    suite: &Suite,
    target: &Target,
    has_invalid: bool,
) -> Result<Template, Error> {
    if target.http.is_some() {
        let unused = ["imports", "method", "class", "field"];
        let template = unused.into_iter().fold(template, |template, name| template.text(name, ""));
        return Ok(rejection_flags(template, target));
    }
    let mut names = Names::new(&suite.model, Language::Python);
    let (module, function) = target.callee();
    let module = names.path(module, "shop.shipping").join(".");
    let path = names.path(function, "SignUp.model_validate");
    let (mut imports, mut fixture) = (Vec::new(), String::new());
    match &target.adapter {
        None => imports.push(format!("from {module} import {} as subject", path[0])),
        Some((_, name)) if path.len() > 1 => {
            let message = format!("`{}` is not the name of a fixture", name.text.escape_debug());
            names.refuse(name.span, message, "write it like `conftest:run`".into());
        }
        // pytest loads that file itself, and importing it could find another.
        Some(_) if module.rsplit('.').next() == Some("conftest") => fixture = path.concat(),
        Some(_) => {
            imports.push(format!("from {module} import {} as adapter  # noqa: F401", path[0]));
            fixture = "adapter".into();
        }
    }

    // Every crash is an `Exception` too, so naming that class says nothing.
    let is_telling = |class: &&Name| !matches!(&*class.text, "Exception" | "BaseException");
    let class = target.error.as_ref().filter(is_telling).filter(|_| target.throws() && has_invalid);
    let class = class.map(|class| {
        if BUILTIN_ERRORS.split(' ').contains(&&*class.text) {
            return (class.text.clone(), class.text.clone());
        }
        let dotted = Name { text: class.text.replacen(':', ".", 1), span: class.span };
        let mut from = names.path(Some(&dotted), "shop.errors.TooHeavy");
        let name = from.pop().unwrap_or_default();
        let from = if from.is_empty() { module.clone() } else { from.join(".") };
        imports.push(format!("from {from} import {name} as Rejection"));
        ("Rejection".into(), name)
    });
    let (class, class_name) = class.unwrap_or_default();
    names.finish()?;

    // Looked up once, so that a missing method cannot pass for a rejection.
    let method = (path.len() > 1).then(|| format!("subject.{}", path[1..].join(".")));
    Ok(rejection_flags(template, target)
        .text("imports", imports.join("\n"))
        .text("callee", if method.is_some() { "method" } else { "subject" })
        .text("method", method.unwrap_or_default())
        .text("fixture", fixture)
        .text("caught", if class == "SystemExit" { "(Exception, SystemExit)" } else { "Exception" })
        .text("class", class)
        .text("class_name", class_name)
        .text("field", target.error_field().map(|field| quote(&field.text)).unwrap_or_default()))
}

fn row(case: &Case, suite: &Suite, target: &Target, inputs: &Inputs, python: &Python) -> String {
    let values = if target.arguments == Some(Arguments::Positional) {
        // Only the last arguments can be left out.
        let mut cells = inputs.cells(case, python);
        while cells.pop_if(|(_, cell)| cell.is_none()).is_some() {}
        python
            .object(cells.into_iter().map(|(k, cell)| (k, cell.unwrap_or(python.null()))).collect())
    } else {
        inputs.object(case, python)
    };
    let entries = [
        ("id", Some(quote(case.id()))),
        ("operation", target.http.as_ref().map(|_| quote(suite.name()))),
        ("reason", Some(quote(case.reason()))),
        ("inputs", Some(values)),
        ("wrong_headers", requests::wrong_headers(case, &suite.model)),
        ("returns", case.expected.as_ref().map(|each| write_expected(&each.expect, python))),
        ("error", case.error().filter(|_| !target.has_no_error_text()).map(quote)),
    ];
    let mut entries =
        entries.into_iter().filter_map(|(k, text)| Some(format!("\"{k}\": {}", text?)));
    match case.known().map(quote) {
        None => format!("    {{{}}},", entries.join(",\n     ")),
        Some(reason) => format!(
            "    pytest.param(\n        {{{}}},\n        \
             marks=pytest.mark.xfail(reason={reason}, strict=True)),",
            entries.join(",\n         ")
        ),
    }
}

pub(super) fn quote(text: &str) -> String {
    python_string(text, plainest_quote(text))
}

/// A literal on one line that holds exactly this text, between these quotes.
pub fn python_string(text: &str, quote: char) -> String {
    escape(text, quote, |code| match code {
        ..=0xffff => format!("\\u{code:04x}"),
        _ => format!("\\U{code:08x}"),
    })
}

#[derive(Default)]
struct Python {
    wrote_decimal: Cell<bool>,
}

impl Python {
    fn decimal(&self, number: Number) -> String {
        self.wrote_decimal.set(true);
        match number.as_i128() {
            Some(whole) => format!("Decimal({whole})"),
            None => format!("Decimal(\"{number}\")"),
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

    fn within(&self, number: Number, margin: Option<Number>) -> String {
        let is_plain = number.as_i128().is_some() || fits_a_float(number);
        let number = if is_plain { number.to_string() } else { self.decimal(number) };
        match margin {
            Some(margin) => format!("Near({number}, {:?})", margin.to_f64()),
            None => number,
        }
    }

    fn containing(&self, entries: Vec<(&str, String)>) -> String {
        format!("Containing({})", self.object(entries))
    }
}
