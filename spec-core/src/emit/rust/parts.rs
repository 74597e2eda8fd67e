//! What a file of Rust tests and the macro's tests are both made of.

use super::CHECKS;
use super::literal::{Rust, entries, quote};
use crate::emit::code::calls::{is_schema, stand_in};
use crate::emit::code::{Inputs, Needs, Template, write_expected};
use crate::expr::ColumnId;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// Whether only serde can make an argument of the value.
pub fn holds_an_object(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_an_object),
        _ => matches!(value, Value::Object(_)),
    }
}

/// The parts of a suite's tests, as Rust source.
pub struct RustTests<'a> {
    pub(super) suite: &'a Suite,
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
    pub(crate) fn stand_in(&self, id: ColumnId) -> Option<String> {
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

    pub(super) fn inputs(&self, case: &Case) -> String {
        let cells = self.inputs.cells(case, &Rust).into_iter();
        entries(cells.filter_map(|(name, cell)| Some((name, cell?))).collect())
    }

    pub(super) fn template(&self) -> Template {
        let mut cells = self.suite.cases().iter().flat_map(|case| case.inputs().entries());
        let has_lists = cells.any(|(_, value)| matches!(value, Value::Array(_) | Value::Object(_)));
        let template = self.needs.template().flag("schema", is_schema(&self.suite.model));
        template.flag("lists", has_lists).flag("plain", self.takes_plain_results())
    }
}
