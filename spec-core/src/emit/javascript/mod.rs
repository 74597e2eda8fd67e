//! TypeScript and JavaScript tests for Vitest and Jest, which differ in a few words.

mod literal;
mod modules;
mod subject;
mod untyped;

use itertools::Itertools;

use super::code::{Destination, Emitter, Inputs, Support, Syntax, indented, row};
use super::format::Format;
use super::stamp::{spec_label, stamp};
use crate::error::Error;
use crate::model::{Arguments, Name, Rejects, Target};
use crate::suite::{Case, Suite};
use literal::{JAVASCRIPT, JavaScript, quote};
use modules::{Import, better_module, is_common_js, write_imports};
use subject::{Rejection, Subject};
use untyped::{untyped_line, without_types};

pub(super) const VITEST: Emitter = Emitter {
    format: Format::Vitest,
    extensions: &["ts", "mts", "cts", "tsx", "js", "mjs", "cjs", "jsx"],
    file_name: "*.test.ts",
    can_send_requests: false,
    complete: |target, method| {
        // Zod's methods that return their error.
        if matches!(method, "safeParse" | "safeParseAsync") {
            target.rejects.get_or_insert(Rejects::Field(Name { text: "error".into(), span: None }));
        }
    },
    better_module,
    is_silent: |_, _| false,
    emit: emit_vitest,
};

pub(super) const JEST: Emitter = Emitter { format: Format::Jest, emit: emit_jest, ..VITEST };

const SUPPORT: [&str; 3] = [
    include_str!("../../../support/typescript/calls.ts"),
    include_str!("../../../support/typescript/rejections.ts"),
    include_str!("../../../support/typescript/results.ts"),
];

/// What differs between the runners.
struct Runner {
    package: &'static str,
    /// The test that must fail.
    failing: &'static str,
    /// The end of a default module's name. Vitest finds a `.ts` file behind `.js`, as Node's own
    /// rules ask, and Jest does not.
    module_extension: &'static str,
    /// Vitest translates every file, while Jest may run JavaScript as it is.
    follows_node: bool,
}

fn emit_vitest(suite: &Suite, to: &Destination) -> Result<String, Error> {
    let runner = Runner {
        package: "vitest",
        failing: "test.fails",
        module_extension: ".js",
        follows_node: false,
    };
    emit(suite, VITEST.target(&suite.model), runner, to)
}

fn emit_jest(suite: &Suite, to: &Destination) -> Result<String, Error> {
    let runner = Runner {
        package: "@jest/globals",
        failing: "test.failing",
        module_extension: "",
        follows_node: true,
    };
    emit(suite, JEST.target(&suite.model), runner, to)
}

fn emit(suite: &Suite, target: Target, runner: Runner, to: &Destination) -> Result<String, Error> {
    let extension = to.file.as_ref().and_then(|file| file.extension()?.to_str());
    let extension = extension.unwrap_or_default().to_ascii_lowercase();
    let has_types = !matches!(&*extension, "js" | "mjs" | "cjs" | "jsx");
    let file = File {
        subject: Subject::new(suite, &target, runner.module_extension)?,
        inputs: Inputs::new(suite, target.arguments),
        syntax: JavaScript(Support::new(&JAVASCRIPT, &SUPPORT)),
        is_common_js: !has_types && runner.follows_node && is_common_js(&extension, to),
        has_types,
        suite,
        target,
        runner,
    };
    Ok(stamp("//", &[suite], &file.text()))
}

struct File<'a> {
    suite: &'a Suite,
    target: Target,
    subject: Subject,
    inputs: Inputs<'a>,
    syntax: JavaScript,
    runner: Runner,
    has_types: bool,
    is_common_js: bool,
}

impl File<'_> {
    /// All the code is inside `describe`, where one marker keeps Prettier away from it.
    fn text(&self) -> String {
        let JavaScript(support) = &self.syntax;
        self.inputs.note_results(support);
        let mut parts = self.tables();
        parts.extend(self.accepts());
        parts.extend(self.rejects());
        parts.push(self.run());
        for definition in support.definitions() {
            parts.extend(if self.has_types {
                Some(definition)
            } else {
                without_types(&definition)
            });
        }
        let own = ["describe", "expect", "test"].map(|it| Import::new(self.runner.package, it, it));
        format!(
            "{}\n{}\n\n// prettier-ignore\ndescribe({}, () => {{\n{}\n}});\n",
            write_imports(&own, self.is_common_js),
            write_imports(&self.subject.imports, self.is_common_js),
            quote(self.suite.name()),
            indented(&parts.join("\n\n"), "  "),
        )
    }

    /// One for each way in which the runner treats a test, and each validity.
    fn tables(&self) -> Vec<String> {
        let failing = self.runner.failing;
        let runner_of = |case: &Case| match case.known() {
            _ if self.inputs.obstacle(case).is_some() => "test.skip",
            Some(_) => failing,
            None => "test",
        };
        let (spec, reported) = (quote(&spec_label(self.suite)), self.using("reported"));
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
                    "{test}.each([\n{rows}\n])(\"{check}: %s [%s]\", {reported}({spec}, {check}));"
                ));
            }
        }
        tables
    }

    /// The reason, the id and the inputs, and then any result or error text.
    fn row(&self, case: &Case) -> String {
        let inputs = if self.target.arguments == Some(Arguments::Positional) {
            // Spelt out, or a column named `constructor` would be found on the prototype.
            let cells = self.inputs.cells(case, &self.syntax).into_iter();
            self.syntax
                .object(cells.map(|(k, cell)| (k, cell.unwrap_or("undefined".into()))).collect())
        } else {
            self.inputs.object(case, &self.syntax)
        };
        let error = case.error().filter(|_| !self.target.has_no_error_text()).map(quote);
        let data = [inputs].into_iter().chain(self.inputs.expected(case, &self.syntax).or(error));
        let note = match (self.inputs.obstacle(case), case.known()) {
            (Some(obstacle), _) => format!(" ({obstacle})"),
            (None, Some(bug)) => format!(" (known bug: {bug})"),
            (None, None) => String::new(),
        };
        let title = format!("{}, {}", quote(&format!("{}{note}", case.reason())), quote(case.id()));
        row("  [", &title, &data.format(", ").to_string(), "],")
    }

    fn accepts(&self) -> Option<String> {
        self.has(Case::is_valid).then_some(())?;
        let has_results = self.has(|case| case.returns().is_some());
        let mut lines = vec![format!("const outcome = await {};", self.call_of_run(true))];
        lines.push(self.using("expectAccepted(outcome);").into());
        if matches!(self.target.rejects, Some(Rejects::False)) {
            let condition = if has_results { "if (expected === undefined) " } else { "" };
            lines.push(format!("{condition}{}", self.using("expectAffirmed(outcome);")));
        }
        if has_results {
            lines.push(self.using("expectResult(outcome, expected);").into());
        }
        Some(self.check("accepts", has_results, &lines))
    }

    fn rejects(&self) -> Option<String> {
        self.has(|case| !case.is_valid()).then_some(())?;
        let attempt = match &self.subject.rejection {
            None if self.target.throws() => self.using("withoutCrash(() => run(inputs))").into(),
            _ => self.call_of_run(false),
        };
        let mut lines = vec![format!("const outcome = await {attempt};")];
        lines.push(self.using("expectRejected(outcome);").into());
        lines.extend(self.subject.rejection.as_ref().map(|class| match class {
            Rejection::Global(name) => {
                format!("{}(outcome, \"{name}\");", self.using("expectThrownGlobal"))
            }
            Rejection::Imported(name) => {
                format!("{}(outcome, Rejection, \"{name}\");", self.using("expectThrown"))
            }
        }));
        let has_texts = !self.target.has_no_error_text() && self.has(|case| case.error().is_some());
        if has_texts {
            lines.push(self.using("expectErrorText(outcome, expected);").into());
        }
        Some(self.check("rejects", has_texts, &lines))
    }

    /// A function for `reported`, with just the parameters that it uses.
    fn check(&self, name: &str, has_expected: bool, lines: &[String]) -> String {
        let more = match (has_expected, self.target.adapter.is_some()) {
            (true, true) => ", expected: unknown, about: object",
            (false, true) => ", _: unknown, about: object",
            (true, false) => ", expected: unknown",
            (false, false) => "",
        };
        self.function(&format!("{name}(inputs: object{more})"), lines)
    }

    fn call_of_run(&self, is_valid: bool) -> String {
        match self.target.adapter {
            Some(_) => format!("run(inputs, {{ ...about, valid: {is_valid} }})"),
            None => "run(inputs)".into(),
        }
    }

    fn run(&self) -> String {
        let Subject { callee, missing, .. } = &self.subject;
        // In each test, since some reporters leave out a file that fails before its first one.
        let mut lines = vec![format!(
            "{}({}, () => expect(typeof {}).toBe(\"function\"));",
            self.using("explained"),
            quote(missing),
            callee.join("?."),
        )];
        let callee = callee.join(".");
        if self.target.adapter.is_some() {
            // An adapter may take fewer parameters than it is given.
            let owner = callee.rsplit_once('.').map_or("undefined", |(owner, _)| owner);
            let call = format!("Reflect.apply({callee}, {owner}, [inputs, about])");
            lines.push(format!("return {}(() => {call});", self.using("byAdapter")));
            return self.function("run(inputs: object, about: object)", &lines);
        }
        // `any` and `never` fit every parameter, so invalid values get past the type checker.
        let arguments = match self.target.arguments {
            Some(Arguments::Positional) => {
                let owner = if self.has_types { "given" } else { "inputs" };
                lines.extend(self.has_types.then(|| "const given = Object(inputs);".into()));
                self.inputs.names().map(|name| member(owner, name)).join(", ")
            }
            _ if self.has_types => "inputs as never".into(),
            _ => "inputs".into(),
        };
        let start = match &self.target.rejects {
            None | Some(Rejects::Throws) => self.using("byException(").into(),
            Some(Rejects::False) => self.using("byFalse(").into(),
            Some(Rejects::Null) => self.using("byNull(").into(),
            Some(Rejects::Field(field)) => {
                self.syntax.0.needs("wholes");
                format!("{}({}, ", self.using("byField"), quote(&field.text))
            }
        };
        lines.push(format!("return {start}() => {callee}({arguments}));"));
        self.function("run(inputs: object)", &lines)
    }

    fn function(&self, signature: &str, lines: &[String]) -> String {
        let head = format!("async function {signature} {{");
        let head = if self.has_types { head } else { untyped_line(&head) };
        format!("{head}\n  {}\n}}", lines.join("\n  "))
    }

    fn has(&self, test: fn(&Case) -> bool) -> bool {
        self.suite.cases().iter().any(test)
    }

    fn using(&self, code: &'static str) -> &'static str {
        self.syntax.0.using(code)
    }
}

fn member(owner: &str, name: &str) -> String {
    if name.is_ascii() && JAVASCRIPT.is_identifier(name) {
        format!("{owner}.{name}")
    } else {
        format!("{owner}[{}]", quote(name))
    }
}
