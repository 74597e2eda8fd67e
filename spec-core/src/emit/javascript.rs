//! TypeScript tests for Vitest and Jest, which differ in a few words.

use heck::ToKebabCase;
use itertools::Itertools;

use super::Format;
use super::code::calls::completed;
use super::code::{
    Inputs, Language, Margin, Names, Numeral, Piece, Support, Syntax, escape, fits_a_float, pieces,
    plainest_quote,
};
use super::stamp::{spec_label, stamp};
use crate::error::Error;
use crate::model::{Arguments, Name, Rejects, Target};
use crate::suite::{Case, Suite};
use crate::value::Number;

const SUPPORT: [&str; 3] = [
    include_str!("../../support/typescript/calls.ts"),
    include_str!("../../support/typescript/rejections.ts"),
    include_str!("../../support/typescript/results.ts"),
];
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
    let file = File {
        subject: Subject::new(suite, &target, is_jest)?,
        inputs: Inputs::new(suite, target.arguments),
        syntax: JavaScript(Support::new(Language::JavaScript, &SUPPORT)),
        suite,
        target,
        is_jest,
    };
    Ok(stamp("//", &[suite], &file.text()))
}

/// How the tests reach the code under test.
struct Subject {
    imports: String,
    /// The names from the import down to the function.
    callee: Vec<String>,
    /// What to say where there is no such function.
    missing: String,
    rejection: Option<Rejection>,
}

/// The class of the error that rejects an input.
enum Rejection {
    Global(String),
    /// It is imported as `Rejection`.
    Imported(String),
}

impl Subject {
    fn new(suite: &Suite, target: &Target, is_jest: bool) -> Result<Subject, Error> {
        let mut names = Names::new(&suite.model, Language::JavaScript);
        let (module, function) = target.callee();
        let mut callee = names.path(function, "SignUp.safeParse");
        let module =
            module.map_or_else(|| default_module(suite, is_jest), |name| name.text.clone());
        let missing = format!("cannot be run: {module} has no function {}", callee.join("."));
        let alias = if target.adapter.is_some() { "adapter" } else { "subject" };
        let mut imports = vec![(module.clone(), format!("{} as {alias}", callee[0]))];
        callee[0] = alias.into();

        // Every crash is an `Error` too, so naming that class says nothing.
        let class = target.error.as_ref().filter(|class| class.text != "Error" && target.throws());
        let class = class.filter(|_| suite.cases().iter().any(|case| !case.is_valid()));
        let rejection = class.map(|class| {
            if GLOBAL_ERRORS.contains(&&*class.text) {
                return Rejection::Global(class.text.clone());
            }
            let (from, name) = class.text.rsplit_once(['.', ':']).unwrap_or((&module, &class.text));
            let name =
                names.path(Some(&Name { text: name.into(), span: class.span }), "zod.ZodError");
            imports.push((from.into(), format!("{} as Rejection", name[0])));
            Rejection::Imported(name.concat())
        });
        names.finish()?;

        let imports = imports.iter().chunk_by(|(module, _)| module);
        let mut imports = imports.into_iter().map(|(module, items)| {
            let items = items.map(|(_, item)| item).join(", ");
            format!("import {{ {items} }} from {}; // prettier-ignore", quote(module))
        });
        Ok(Subject { imports: imports.join("\n"), callee, missing, rejection })
    }
}

/// Vitest finds a `.ts` file behind `.js`, as Node's own rules ask. Jest does not.
fn default_module(suite: &Suite, is_jest: bool) -> String {
    format!("./{}{}", suite.name().to_kebab_case(), if is_jest { "" } else { ".js" })
}

struct File<'a> {
    suite: &'a Suite,
    target: Target,
    subject: Subject,
    inputs: Inputs<'a>,
    syntax: JavaScript,
    is_jest: bool,
}

impl File<'_> {
    /// All the code is inside `describe`, where one marker keeps Prettier away from it.
    fn text(&self) -> String {
        let imports = &self.subject.imports;
        let mut parts = self.tables();
        parts.extend(self.accepts());
        parts.extend(self.rejects());
        parts.push(self.run());
        parts.extend(self.syntax.0.definitions());
        let indented =
            |line: &str| if line.is_empty() { String::new() } else { format!("  {line}") };
        let body = parts.join("\n\n").lines().map(indented).join("\n");
        let runner = if self.is_jest { "@jest/globals" } else { "vitest" };
        format!(
            "import {{ describe, test }} from \"{runner}\"; // prettier-ignore\n{imports}\n\n\
             // prettier-ignore\ndescribe({}, () => {{\n{body}\n}});\n",
            quote(self.suite.name())
        )
    }

    /// One for each way in which the runner treats a test, and each validity.
    fn tables(&self) -> Vec<String> {
        let failing = if self.is_jest { "test.failing" } else { "test.fails" };
        let runner_of = |case: &Case| match case.known() {
            _ if self.inputs.obstacle(case).is_some() => "test.skip",
            Some(_) => failing,
            None => "test",
        };
        let spec = quote(&spec_label(self.suite));
        let (titled, reported) = (self.using("titled"), self.using("reported"));
        let mut tables = Vec::new();
        for (test, is_valid) in
            ["test", failing, "test.skip"].into_iter().cartesian_product([true, false])
        {
            let cases = self.suite.cases().iter();
            let cases = cases.filter(|case| runner_of(case) == test && case.is_valid == is_valid);
            let rows = cases.map(|case| self.row(case)).join("\n");
            let check = if is_valid { "accepts" } else { "rejects" };
            if !rows.is_empty() {
                tables.push(format!(
                    "{test}.each({titled}([\n{rows}\n]))(\"{check}: %s\", {reported}({spec}, {check}));"
                ));
            }
        }
        tables
    }

    fn row(&self, case: &Case) -> String {
        let values = if self.target.arguments == Some(Arguments::Positional) {
            // Spelt out, or a column named `constructor` would be found on the prototype.
            let cells = self.inputs.cells(case, &self.syntax).into_iter();
            self.syntax
                .object(cells.map(|(k, cell)| (k, cell.unwrap_or("undefined".into()))).collect())
        } else {
            self.inputs.object(case, &self.syntax)
        };
        let entries = [
            ("id", Some(quote(case.id()))),
            ("reason", Some(quote(case.reason()))),
            ("inputs", Some(values)),
            ("returns", self.inputs.expected(case, &self.syntax)),
            ("error", case.error().filter(|_| !self.target.has_no_error_text()).map(quote)),
            ("known", case.known().map(quote)),
            ("skip", self.inputs.obstacle(case).map(quote)),
        ];
        let entries =
            entries.into_iter().filter_map(|(key, text)| Some(format!("{key}: {}", text?)));
        format!("  {{ {} }},", entries.format(",\n    "))
    }

    fn accepts(&self) -> Option<String> {
        self.has(Case::is_valid).then_some(())?;
        let validity = if self.target.adapter.is_some() { ", true" } else { "" };
        let mut lines = vec![format!("const outcome = await run(row{validity});")];
        lines.push(self.using("assertAccepted(outcome);").into());
        if matches!(self.target.rejects, Some(Rejects::False)) {
            lines.push(self.using("assertAffirmed(outcome, row);").into());
        }
        if self.has(|case| case.returns().is_some()) {
            lines.push(self.using("assertResult(outcome, row);").into());
        }
        Some(function("accepts(row: Case)", &lines))
    }

    fn rejects(&self) -> Option<String> {
        self.has(|case| !case.is_valid()).then_some(())?;
        let attempt = match &self.subject.rejection {
            None if self.target.throws() => self.using("withoutCrash(() => run(row))"),
            _ if self.target.adapter.is_some() => "run(row, false)",
            _ => "run(row)",
        };
        let mut lines = vec![format!("const outcome = await {attempt};")];
        lines.push(self.using("assertRejected(outcome);").into());
        lines.extend(self.subject.rejection.as_ref().map(|class| match class {
            Rejection::Global(name) => {
                format!("{}(outcome, \"{name}\");", self.using("assertThrewGlobal"))
            }
            Rejection::Imported(name) => {
                format!("{}(outcome, Rejection, \"{name}\");", self.using("assertThrew"))
            }
        }));
        if !self.target.has_no_error_text() && self.has(|case| case.error().is_some()) {
            lines.push(self.using("assertErrorText(outcome, row);").into());
        }
        Some(function("rejects(row: Case)", &lines))
    }

    fn run(&self) -> String {
        let Subject { callee, missing, .. } = &self.subject;
        // In each test, since some reporters leave out a file that fails before its first one.
        let is_there = format!(
            "{}(typeof {} === \"function\", {});",
            self.using("check"),
            callee.join("?."),
            quote(missing)
        );
        let callee = callee.join(".");
        if self.target.adapter.is_some() {
            // An adapter may take fewer parameters than it is given.
            let owner = callee.rsplit_once('.').map_or("undefined", |(owner, _)| owner);
            let call =
                format!("Reflect.apply({callee}, {owner}, [row.inputs, {{ ...row, valid }}])");
            let line = format!("return {}(() => {call});", self.using("byAdapter"));
            return function("run(row: Case, valid: boolean)", &[is_there, line]);
        }
        // `never` fits any parameter, so invalid values get past the type checker.
        let arguments = match self.target.arguments {
            Some(Arguments::Positional) => self
                .inputs
                .names()
                .map(|name| format!("inputs[{}] as never", quote(name)))
                .join(", "),
            _ => "inputs as never".into(),
        };
        let start = match &self.target.rejects {
            None | Some(Rejects::Throws) => self.using("byException(").into(),
            Some(Rejects::False) => self.using("byFalse(").into(),
            Some(Rejects::Null) => self.using("byNull(").into(),
            Some(Rejects::Field(field)) => {
                format!("{}({}, ", self.using("byField"), quote(&field.text))
            }
        };
        function(
            "run({ inputs }: Case)",
            &[is_there, format!("return {start}() => {callee}({arguments}));")],
        )
    }

    fn has(&self, test: fn(&Case) -> bool) -> bool {
        self.suite.cases().iter().any(test)
    }

    fn using(&self, code: &'static str) -> &'static str {
        self.syntax.0.using(code)
    }
}

fn function(signature: &str, lines: &[String]) -> String {
    format!("async function {signature} {{\n  {}\n}}", lines.join("\n  "))
}

fn quote(text: &str) -> String {
    escape(text, plainest_quote(text), |code| format!("\\u{{{code:x}}}"))
}

struct JavaScript(Support);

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

    fn special(&self, name: &str, numeral: Numeral) -> String {
        if numeral == Numeral::Decimal { quote(name) } else { name.into() }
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

    fn expected_number(&self, number: Number, margin: Option<Margin>, may_be_text: bool) -> String {
        let number = match margin {
            Some(Margin { double: margin, .. }) => {
                format!("{}({}, {margin:?})", self.0.using("near"), float(number))
            }
            None if fits_a_float(number) => number.to_string(),
            None => format!("{}(\"{number}\")", self.0.using("exactly")),
        };
        if may_be_text { format!("{}({number})", self.0.using("amount")) } else { number }
    }

    fn expected_special(&self, name: &str) -> String {
        format!("{}({})", self.0.using("special"), quote(name))
    }

    fn expected_moment(&self, text: &str) -> String {
        format!("{}({})", self.0.using("moment"), quote(text))
    }

    fn containing(&self, entries: Vec<(&str, String)>) -> String {
        format!("{}({})", self.0.using("containing"), self.object(entries))
    }
}

/// With no more digits than a float has, which linters would point out.
fn float(number: Number) -> String {
    if fits_a_float(number) { number.to_string() } else { format!("{:?}", number.to_f64()) }
}
