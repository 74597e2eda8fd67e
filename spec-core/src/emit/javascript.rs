//! TypeScript tests for Vitest and Jest, which differ in a few words.

use heck::ToKebabCase;
use itertools::Itertools;

use super::Format;
use super::code::calls::completed;
use super::code::{
    Inputs, Language, Names, Needs, Numeral, Piece, Syntax, Template, escape, fits_a_float, pieces,
    plainest_quote, rejection_flags, write_expected,
};
use super::stamp::stamp;
use crate::error::Error;
use crate::spec::{Arguments, Name, Target};
use crate::suite::{Case, Suite};
use crate::value::Number;

const TEMPLATE: &str = include_str!("templates/javascript.txt");
const GLOBAL_ERRORS: [&str; 8] = [
    "AggregateError",
    "DOMException",
    "EvalError",
    "RangeError",
    "ReferenceError",
    "SyntaxError",
    "TypeError",
    "URIError",
];

pub(super) fn emit(suite: &Suite, format: Format) -> Result<String, Error> {
    let is_jest = format == Format::Jest;
    let targets = &suite.model.targets;
    let target = if is_jest { &targets.jest } else { &targets.vitest };
    let target = completed(target.as_ref(), &suite.model, Language::JavaScript);
    let inputs = Inputs::new(suite, target.arguments);
    let mut needs = Needs::of(suite);
    needs.invalid = inputs.cases().any(|case| !case.is_valid());
    let drops_texts = target.has_no_error_text() && std::mem::take(&mut needs.error_texts);

    let template = needs
        .template()
        .flag("drops_texts", drops_texts)
        .flag("drops_cases", inputs.drops_cases())
        .flag("matchers", needs.margins || needs.long_numbers || needs.partial_objects)
        .text("runner", if is_jest { "@jest/globals" } else { "vitest" })
        .text("name", quote(suite.name()))
        .text("arguments", arguments(&target, &inputs))
        .text("tables", tables(&target, &inputs, is_jest));
    let template = connect(template, suite, &target, is_jest)?;
    Ok(stamp("//", &template.render(TEMPLATE)))
}

/// Says what to import, and how it rejects.
fn connect(
    template: Template,
    suite: &Suite,
    target: &Target,
    is_jest: bool,
) -> Result<Template, Error> {
    let mut names = Names::new(&suite.model, Language::JavaScript);
    let (module, function) = target.callee();
    let path = names.path(function, "SignUp.safeParse");
    let module = module.map_or_else(|| default_module(suite, is_jest), |name| name.text.clone());
    let alias = if target.adapter.is_some() { "adapter" } else { "subject" };
    let mut imports = vec![(module.clone(), format!("{} as {alias}", path[0]))];

    // Every crash is an `Error` too, so naming that class says nothing.
    let class = target.error.as_ref().filter(|class| class.text != "Error" && target.throws());
    let class = class.filter(|_| suite.cases().iter().any(|case| !case.is_valid()));
    let class = class.map(|class| {
        if GLOBAL_ERRORS.contains(&&*class.text) {
            return (class.text.clone(), class.text.clone());
        }
        let (from, name) = class.text.rsplit_once(['.', ':']).unwrap_or((&module, &class.text));
        let name = names.path(Some(&Name { text: name.into(), span: class.span }), "zod.ZodError");
        imports.push((from.into(), format!("{} as Rejection", name[0])));
        ("Rejection".into(), name.concat())
    });
    let (class, class_name) = class.unwrap_or_default();
    names.finish()?;

    let imports = imports.iter().chunk_by(|(module, _)| module);
    let mut imports = imports.into_iter().map(|(module, items)| {
        let items = items.map(|(_, item)| item).join(", ");
        format!("import {{ {items} }} from {}; // prettier-ignore", quote(module))
    });
    let missing = format!("{module} has no function {}", path.join("."));
    let callee: Vec<&str> = [alias].into_iter().chain(path[1..].iter().map(|p| &**p)).collect();
    let owner = if callee.len() > 1 { &callee[..callee.len() - 1] } else { &["undefined"] };
    Ok(rejection_flags(template, target)
        .text("imports", imports.join("\n"))
        .text("callee", callee.join("."))
        .text("found", callee.join("?."))
        .text("owner", owner.join("."))
        .text("missing", quote(&missing))
        .text("class", class)
        .text("class_name", class_name)
        .text("field", target.error_field().map(|field| quote(&field.text)).unwrap_or_default()))
}

/// Vitest finds a `.ts` file behind `.js`, as Node's own rules ask. Jest does not.
fn default_module(suite: &Suite, is_jest: bool) -> String {
    format!("./{}{}", suite.name().to_kebab_case(), if is_jest { "" } else { ".js" })
}

/// `never` fits any parameter, so invalid values get past the type checker.
fn arguments(target: &Target, inputs: &Inputs) -> String {
    match target.arguments {
        Some(Arguments::Positional) => {
            inputs.names().map(|name| format!("inputs[{}] as never", quote(name))).join(", ")
        }
        _ => "inputs as never".into(),
    }
}

fn tables(target: &Target, inputs: &Inputs, is_jest: bool) -> String {
    let failing = if is_jest { "test.failing" } else { "test.fails" };
    let kinds = [false, true].into_iter().cartesian_product([true, false]);
    let tables = kinds.filter_map(|(is_known, is_valid)| {
        let belongs =
            |case: &&Case| (case.known().is_some(), case.is_valid) == (is_known, is_valid);
        let rows = inputs.cases().filter(belongs).map(|case| row(case, target, inputs));
        let rows = Some(rows.format("\n").to_string()).filter(|rows| !rows.is_empty())?;
        let test = if is_known { failing } else { "test" };
        let check = if is_valid { "accepts" } else { "rejects" };
        Some(format!("  {test}.each(titled([\n{rows}\n  ]))(\"{check}: %s\", {check});"))
    });
    tables.format("\n\n").to_string()
}

fn row(case: &Case, target: &Target, inputs: &Inputs) -> String {
    let values = if target.arguments == Some(Arguments::Positional) {
        // Spelt out, or a column named `constructor` would be found on the prototype.
        let cells = inputs.cells(case, &JavaScript).into_iter();
        JavaScript.object(cells.map(|(k, cell)| (k, cell.unwrap_or("undefined".into()))).collect())
    } else {
        inputs.object(case, &JavaScript)
    };
    let entries = [
        ("id", Some(quote(case.id()))),
        ("reason", Some(quote(case.reason()))),
        ("inputs", Some(values)),
        ("returns", case.expected.as_ref().map(|each| write_expected(&each.expect, &JavaScript))),
        ("error", case.error().filter(|_| !target.has_no_error_text()).map(quote)),
        ("known", case.known().map(quote)),
    ];
    let entries = entries.into_iter().filter_map(|(key, text)| Some(format!("{key}: {}", text?)));
    format!("    {{ {} }},", entries.format(",\n      "))
}

fn quote(text: &str) -> String {
    escape(text, plainest_quote(text), |code| format!("\\u{{{code:x}}}"))
}

struct JavaScript;

impl Syntax for JavaScript {
    fn null(&self) -> String {
        "null".into()
    }

    fn boolean(&self, truth: bool) -> String {
        truth.to_string()
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        match numeral {
            Numeral::Decimal => format!("\"{number}\""),
            Numeral::Wide => format!("{number}n"),
            Numeral::Plain | Numeral::Misplaced => number.to_string(),
        }
    }

    fn string(&self, text: &str) -> String {
        let write = |Piece { text, count }| match count {
            1 => quote(&text),
            _ => format!("{}.repeat({count})", quote(&text)),
        };
        pieces(text).into_iter().map(write).join(" + ")
    }

    fn array(&self, items: Vec<String>) -> String {
        format!("[{}]", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        let item = if item.starts_with('{') { format!("({item})") } else { item };
        format!("Array.from({{ length: {count} }}, () => {item})")
    }

    fn object(&self, entries: Vec<(&str, String)>) -> String {
        if entries.is_empty() {
            return "{}".into();
        }
        let write = |(key, value): (&str, String)| match key {
            // Unless it is computed, this key sets the prototype.
            "__proto__" => format!("[\"__proto__\"]: {value}"),
            _ if key.is_ascii() && Language::JavaScript.is_identifier(key) => {
                format!("{key}: {value}")
            }
            _ => format!("{}: {value}", quote(key)),
        };
        format!("{{ {} }}", entries.into_iter().map(write).join(", "))
    }

    fn within(&self, number: Number, margin: Option<Number>) -> String {
        match margin {
            Some(margin) => format!("near({}, {:?})", number.to_f64(), margin.to_f64()),
            None if fits_a_float(number) => number.to_string(),
            None => format!("exactly(\"{number}\")"),
        }
    }

    fn containing(&self, entries: Vec<(&str, String)>) -> String {
        format!("containing({})", self.object(entries))
    }
}
