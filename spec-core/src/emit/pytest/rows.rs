//! The row of each case in a pytest file's tables.

use itertools::Itertools;

use super::literal::Python;
use super::requests::{self, Requests};
use crate::emit::code::calls::{cell, extra_key, hinges_on, is_valid_as_none};
use crate::emit::code::{Inputs, Syntax, python_quote as quote, row};
use crate::model::{Arguments, Target};
use crate::suite::Case;

/// Writes the rows of one suite.
pub(super) struct Rows<'a> {
    pub inputs: &'a Inputs<'a>,
    /// Only where the tests send requests.
    pub requests: Option<&'a Requests<'a>>,
    pub target: &'a Target,
    pub python: &'a Python,
}

impl Rows<'_> {
    /// The id, the reason and the inputs, and then a dict of whatever else the checks need.
    pub fn row(&self, case: &Case) -> String {
        let Rows { inputs, python, .. } = *self;
        let values = if self.target.arguments == Some(Arguments::Positional) {
            // Only the last arguments can be left out.
            let mut cells = inputs.cells(case, python);
            while cells.pop_if(|(_, cell)| cell.is_none()).is_some() {}
            python.object(
                cells.into_iter().map(|(k, cell)| (k, cell.unwrap_or(python.null()))).collect(),
            )
        } else {
            inputs.object(case, python)
        };
        let more = [
            ("returns", inputs.expected(case, python)),
            ("tolerance", case.tolerance.map(|tolerance| format!("{:?}", tolerance.parts()))),
            ("error", case.error().filter(|_| !self.target.has_no_error_text()).map(quote)),
        ];
        let more = more.into_iter().filter_map(|(key, text)| Some((key, text?)));
        let sent = self.requests.map(|it| it.entries(case, python));
        let more = sent.into_iter().flatten().chain(more);
        let more = more.chain(self.signature_entry(case)).collect_vec();
        let data =
            if more.is_empty() { values } else { format!("{values}, {}", python.object(more)) };
        let title = format!("{}, {}", quote(case.id()), quote(case.reason()));
        let mark = match (self.obstacle(case), case.known()) {
            (Some(obstacle), _) => format!("skip(reason={})", quote(obstacle)),
            (None, Some(bug)) => format!("xfail(reason={}, strict=True)", quote(bug)),
            (None, None) => return row("    (", &title, &data, "),"),
        };
        let tuple = row("        (", &title, &data, "),");
        format!("    pytest.param(\n{tuple}\n        marks=pytest.mark.{mark}),")
    }

    /// Names the argument that the case lacks or adds, for which Python itself may refuse the call.
    pub fn signature_entry(&self, case: &Case) -> Option<(&'static str, String)> {
        let model = &self.inputs.suite.model;
        let throws = self.target.throws() && self.requests.is_none();
        (throws && self.target.arguments != Some(Arguments::Object)).then_some(())?;
        let is_positional = self.target.arguments == Some(Arguments::Positional);
        let added = extra_key(model).filter(|&id| !is_positional && hinges_on(model, case, id));
        let mut invalid = case.invalid_columns.iter().copied();
        let lacking = invalid
            .find(|&id| model.column(id).parent.is_none() && cell(model, case, id).is_none());
        let (key, id) = added.map(|id| ("adds", id)).or(lacking.map(|id| ("lacks", id)))?;
        Some((key, quote(&model.column(id).field.name)))
    }

    /// Why the case is skipped, if it is. By position, an absent column before a present one is
    /// passed as `None`, and where that is valid the case has lost its fault.
    fn obstacle(&self, case: &Case) -> Option<&'static str> {
        let (inputs, model) = (self.inputs, &self.inputs.suite.model);
        if self.requests.is_some() {
            return inputs.obstacle(case).or_else(|| requests::obstacle(case, model));
        }
        let passed = model.top_level().filter(|&id| Some(id) != extra_key(model));
        let is_absent = |id| cell(model, case, id).is_none();
        let becomes_none = |id| {
            is_valid_as_none(model, case, id)
                && is_absent(id)
                && passed.clone().any(|later| later > id && !is_absent(later))
        };
        let is_lost = self.target.arguments == Some(Arguments::Positional)
            && passed.clone().any(becomes_none);
        inputs
            .obstacle(case)
            .or(is_lost.then_some("by position, only the last arguments can be left out"))
    }
}
