//! The tests of the cases whose results a snapshot or a reference judges.

use itertools::Itertools;

use super::file::{File, member};
use super::literal::quote;
use super::subject::Callee;
use crate::emit::code::{Syntax, indented};
use crate::emit::stamp::spec_label;
use crate::model::{Arguments, Oracle, Rejects};
use crate::suite::Case;

/// Their tables, and the functions that those name.
pub(super) fn parts(file: &File) -> (Vec<String>, Vec<String>) {
    let (mut tables, mut checks) = (Vec::new(), Vec::new());
    if file.suite.asks(Oracle::Snapshot) {
        tables.push(snapshot_table(file));
        checks.push(snapshot_check(file));
    }
    if let Some(reference) = &file.subject.reference {
        tables.extend(reference_tables(file));
        checks.push(reference_check(file, reference));
        checks.push(observe(file, "observeReference", reference));
    }
    if !checks.is_empty() {
        checks.push(observe(file, "observe", &file.subject.callee));
    }
    (tables, checks)
}

fn reported(file: &File, check: &str) -> String {
    format!("{}({}, {check})", file.using("reported"), quote(&spec_label(file.suite)))
}

fn snapshot_table(file: &File) -> String {
    let rows = file.suite.judged_by(Oracle::Snapshot).map(|case| file.row(case, None)).join("\n");
    let run = format!("{}({})", file.using("idFirst"), reported(file, "isAsRecorded"));
    let tests = indented(&format!("test.each(recorded)(\"%s\", {run});"), "  ");
    format!("const recorded = [\n{rows}\n];\n\ndescribe(\"as recorded\", () => {{\n{tests}\n}});")
}

/// One table has all the rows, with the known bugs last. Those go to the test that must fail.
fn reference_tables(file: &File) -> Vec<String> {
    let cases = file.suite.judged_by(Oracle::Reference);
    let (sound, known): (Vec<_>, Vec<_>) = cases.partition(|case| case.known().is_none());
    let rows = sound.iter().chain(&known).map(|case| file.row(case, terms(file, case))).join("\n");
    let each = |test: &str, table: &str| {
        format!("{test}.each({table})(\"agrees: %s [%s]\", {});", reported(file, "agrees"))
    };
    let (failing, count) = (file.runner.failing, sound.len());
    let tests = match (count, known.len()) {
        (_, 0) => each("test", "compared"),
        (0, _) => each(failing, "compared"),
        _ => format!(
            "{}\n{}",
            each("test", &format!("compared.slice(0, {count})")),
            each(failing, &format!("compared.slice({count})"))
        ),
    };
    vec![format!("const compared = [\n{rows}\n];"), tests]
}

/// What a row adds to the comparison with the reference: a tolerance, or a worked example.
fn terms(file: &File, case: &Case) -> Option<String> {
    let tolerance = case.tolerance.map(|tolerance| format!("{:?}", tolerance.parts()));
    let terms = [("tolerance", tolerance), ("returns", file.inputs.expected(case, &file.syntax))];
    let terms = terms.into_iter().filter_map(|(key, text)| Some((key, text?))).collect_vec();
    (!terms.is_empty()).then(|| file.syntax.object(terms))
}

/// An expression for what a function such as `observe` sees. `table` holds the rows of its kind.
fn observation(file: &File, observe: &str, table: &str) -> String {
    match file.target.adapter {
        Some(_) => format!("await {observe}(inputs, about)"),
        None => format!("await {}({observe}, inputs, {table})", file.using("properlyCalled")),
    }
}

fn snapshot_check(file: &File) -> String {
    let lines = [
        format!("const seen = {};", observation(file, "observe", "recorded")),
        format!(
            "{}(seen, {});",
            file.using("expectSnapshot"),
            quote(file.runner.emitter.record_command)
        ),
    ];
    file.check("isAsRecorded", false, &lines)
}

fn reference_check(file: &File, reference: &Callee) -> String {
    let rejects = match (&file.target.rejects, &file.target.error) {
        (Some(Rejects::Null), _) => format!(", {{ by: {} }}", file.using("byNull")),
        (Some(Rejects::Field(field)), _) => {
            format!(", {{ by: {}.bind(null, {}) }}", file.using("byField"), quote(&field.text))
        }
        (_, Some(class)) => {
            let name = class.text.rsplit(['.', ':']).next().unwrap_or_default();
            format!(", {{ kind: {} }}", quote(name))
        }
        _ => String::new(),
    };
    let (own, other) = (file.subject.callee.path.join("."), reference.path.join("."));
    let mut lines = vec![
        format!("const seen = {};", observation(file, "observe", "compared")),
        format!("const wanted = {};", observation(file, "observeReference", "compared")),
        // Two objects may have one method.
        format!(
            "{}({});",
            file.using("expectDistinct"),
            match (own.rsplit_once('.'), other.rsplit_once('.')) {
                (Some((first, _)), Some((second, _))) =>
                    format!("{first} === {second} && {own}, {other}"),
                _ => format!("{own}, {other}"),
            }
        ),
        format!(
            "await {}(seen, wanted, Object(expected).tolerance{rejects});",
            file.using("expectAgreement")
        ),
    ];
    if file.suite.judged_by(Oracle::Reference).any(|case| case.returns().is_some()) {
        lines.push(file.using("expectResult(seen, Object(expected).returns);").into());
    }
    file.check("agrees", true, &lines)
}

/// A function that calls the subject or the reference, and notes all that it does.
fn observe(file: &File, name: &str, callee: &Callee) -> String {
    let path = callee.path.join(".");
    let (parameters, observation) = if file.target.adapter.is_some() {
        let call = file.by_adapter(&path, "given, { ...about, inputs: given, valid: true }");
        (", about: object", format!("{}(inputs, (given) => {call})", file.using("observed")))
    } else if file.target.arguments == Some(Arguments::Positional) {
        let arguments = file.inputs.names().map(|name| member("given", name)).collect_vec();
        let (observed, count) = (file.using("observedByPosition"), arguments.len());
        (
            "",
            format!(
                "{observed}({path}, {count}, inputs, (given) => {path}({}))",
                arguments.join(", ")
            ),
        )
    } else {
        (
            "",
            format!("{}({path}, inputs, (given) => {path}(given))", file.using("observedByObject")),
        )
    };
    let lines = [file.presence(callee), format!("return {observation};")];
    file.function(&format!("{name}(inputs: object{parameters})"), &lines)
}
