//! The text of a file of tests.

use itertools::Itertools;

use super::literal::{JAVASCRIPT, JavaScript, quote};
use super::modules::{Import, write_imports};
use super::subject::{Callee, Rejection, Subject};
use super::untyped::{untyped_line, without_types};
use crate::emit::code::{Emitter, Inputs, Syntax, indented, row};
use crate::emit::stamp::spec_label;
use crate::model::{Arguments, Oracle, Rejects, Target};
use crate::suite::{Case, Suite};

/// What differs between the runners.
pub(super) struct Runner {
    pub emitter: &'static Emitter,
    pub package: &'static str,
    /// The test that must fail.
    pub failing: &'static str,
    /// The end of a default module's name. Vitest finds a `.ts` file behind `.js`, as Node's own
    /// rules ask, and Jest does not.
    pub module_extension: &'static str,
    /// Vitest translates every file, while Jest may run JavaScript as it is.
    pub follows_node: bool,
}

pub(super) struct File<'a> {
    pub suite: &'a Suite,
    pub target: Target,
    pub subject: Subject,
    pub inputs: Inputs<'a>,
    pub syntax: JavaScript,
    pub runner: Runner,
    pub has_types: bool,
    pub is_common_js: bool,
}

impl File<'_> {
    /// All the code is inside `describe`, where one marker keeps Prettier away from it.
    /// `tables` and `checks` are those of the oracles.
    pub fn text(&self, (tables, checks): (Vec<String>, Vec<String>)) -> String {
        let JavaScript(support) = &self.syntax;
        self.inputs.note_results(support);
        let mut parts = self.wrappers();
        parts.extend(tables);
        parts.extend(self.tables());
        parts.extend(self.accepts());
        parts.extend(self.rejects());
        parts.extend(self.has(|case| case.oracle().is_none()).then(|| self.run()));
        parts.extend(checks);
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

    /// The functions that make the arguments of the subject and the reference, and call them.
    fn wrappers(&self) -> Vec<String> {
        let wrapper = |callee: &Callee| {
            let (whole, path) = callee.wraps.as_ref()?;
            let path = self.syntax.array(path.iter().map(|name| quote(name)).collect());
            let plans = self.inputs.write(self.subject.plans.as_ref()?, None, &self.syntax);
            let (name, wrap) = (&callee.path[0], self.using("withClasses"));
            Some(format!(
                "const {name} = {wrap}({whole}, {path}, {plans}, {});",
                self.target.is_method
            ))
        };
        [&self.subject.callee]
            .into_iter()
            .chain(&self.subject.reference)
            .filter_map(wrapper)
            .collect()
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
            let cases = self.suite.cases().iter().filter(|case| case.oracle().is_none());
            let cases = cases.filter(|case| runner_of(case) == test && case.is_valid == is_valid);
            let rows = cases
                .map(|case| self.row(case, self.inputs.expected(case, &self.syntax)))
                .join("\n");
            let check = if is_valid { "accepts" } else { "rejects" };
            if !rows.is_empty() {
                tables.push(format!(
                    "{test}.each([\n{rows}\n])(\"{check}: %s [%s]\", {reported}({spec}, {check}));"
                ));
            }
        }
        tables
    }

    /// The reason, the id and the inputs, and then any error text or what else is `expected`.
    pub fn row(&self, case: &Case, expected: Option<String>) -> String {
        let inputs = if self.target.arguments == Some(Arguments::Positional) {
            // Spelt out, or a column named `constructor` would be found on the prototype.
            let cells = self.inputs.cells(case, &self.syntax).into_iter();
            self.syntax
                .object(cells.map(|(k, cell)| (k, cell.unwrap_or("undefined".into()))).collect())
        } else {
            self.inputs.object(case, &self.syntax)
        };
        let error = case.error().filter(|_| !self.target.has_no_error_text()).map(quote);
        let data = [inputs].into_iter().chain(expected.or(error));
        let note = match (self.inputs.obstacle(case), case.known()) {
            (Some(obstacle), _) => format!(" ({obstacle})"),
            (None, Some(bug)) => format!(" (known bug: {bug})"),
            (None, None) => String::new(),
        };
        let (reason, id) = (quote(&format!("{}{note}", case.reason())), quote(case.id()));
        let title = match case.oracle() {
            Some(Oracle::Snapshot) => format!("{id}, {reason}"),
            _ => format!("{reason}, {id}"),
        };
        row("  [", &title, &data.format(", ").to_string(), "],")
    }

    fn accepts(&self) -> Option<String> {
        self.has(|case| case.is_valid() && case.oracle().is_none()).then_some(())?;
        let has_results = self.has(|case| case.returns().is_some() && case.oracle().is_none());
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
    pub fn check(&self, name: &str, has_expected: bool, lines: &[String]) -> String {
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

    /// It stands in each test, since some reporters leave out a file that fails before its first.
    pub fn presence(&self, Callee { path, missing, .. }: &Callee) -> String {
        let (explained, missing, path) = (self.using("explained"), quote(missing), path.join("?."));
        format!("{explained}({missing}, () => expect(typeof {path}).toBe(\"function\"));")
    }

    /// An adapter may take fewer parameters than it is given.
    pub fn by_adapter(&self, callee: &str, arguments: &str) -> String {
        let owner = callee.rsplit_once('.').map_or("undefined", |(owner, _)| owner);
        let call = format!("Reflect.apply({callee}, {owner}, [{arguments}])");
        format!("{}(() => {call})", self.using("byAdapter"))
    }

    /// The start of the call of the function that tells a rejection, up to its last argument.
    fn by_verdict(&self) -> String {
        match &self.target.rejects {
            None | Some(Rejects::Throws) => self.using("byException(").into(),
            Some(Rejects::False) => self.using("byFalse(").into(),
            Some(Rejects::Null) => self.using("byNull(").into(),
            Some(Rejects::Field(field)) => {
                self.syntax.0.needs("wholes");
                format!("{}({}, ", self.using("byField"), quote(&field.text))
            }
        }
    }

    fn run(&self) -> String {
        let mut lines = vec![self.presence(&self.subject.callee)];
        let callee = self.subject.callee.path.join(".");
        if self.target.adapter.is_some() {
            lines.push(format!("return {};", self.by_adapter(&callee, "inputs, about")));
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
        lines.push(format!("return {}() => {callee}({arguments}));", self.by_verdict()));
        self.function("run(inputs: object)", &lines)
    }

    pub fn function(&self, signature: &str, lines: &[String]) -> String {
        let head = format!("async function {signature} {{");
        let head = if self.has_types { head } else { untyped_line(&head) };
        format!("{head}\n  {}\n}}", lines.join("\n  "))
    }

    fn has(&self, test: fn(&Case) -> bool) -> bool {
        self.suite.cases().iter().any(test)
    }

    pub fn using(&self, code: &'static str) -> &'static str {
        self.syntax.0.using(code)
    }
}

pub(super) fn member(owner: &str, name: &str) -> String {
    if name.is_ascii() && JAVASCRIPT.is_identifier(name) {
        format!("{owner}.{name}")
    } else {
        format!("{owner}[{}]", quote(name))
    }
}
