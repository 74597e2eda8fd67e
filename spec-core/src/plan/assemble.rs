//! Puts a row of picks together as a case's inputs, and takes inputs apart again.

use std::collections::HashMap;

use crate::error::{Note, Span};
use crate::expr::{Cells, ColumnId, Undefined};
use crate::judge::{self, describe_cells};
use crate::model::{Model, Pick, Pins};
use crate::partition::Values;
use crate::value::Value;

pub(crate) struct Assembler<'a> {
    model: &'a Model,
    values: &'a [Values],
    /// How often each value with aliases has been used.
    turns: HashMap<(ColumnId, usize), usize>,
}

impl<'a> Assembler<'a> {
    pub fn new(model: &'a Model, values: &'a [Values]) -> Self {
        Assembler { model, values, turns: HashMap::new() }
    }

    /// A value with aliases takes each name in turn, unless `names` gives it one.
    pub fn assemble(&mut self, row: &[&Pick], names: &Pins) -> Result<Value, Note> {
        let model = self.model;
        self.object(&mut model.top_level(), row, names)
    }

    fn object(
        &mut self,
        ids: &mut dyn Iterator<Item = ColumnId>,
        row: &[&Pick],
        names: &Pins,
    ) -> Result<Value, Note> {
        let mut entries = Vec::new();
        for id in ids {
            let column = self.model.column(id);
            let value = match row[id.0] {
                Pick::Absent => None,
                Pick::Value(value) => match names.get(&id) {
                    Some(name) => name.cell().cloned(),
                    None => Some(self.next_name(id, value)),
                },
                Pick::Opened => {
                    Some(self.object(&mut column.children.iter().copied(), row, names)?)
                }
                Pick::Derived => self.derive(id, row)?,
            };
            entries.extend(value.map(|value| (column.field.name.clone(), value)));
        }
        Ok(Value::Object(entries))
    }

    fn next_name(&mut self, id: ColumnId, value: &Value) -> Value {
        let aliases = &self.model.column(id).field.aliases;
        let Some(at) = aliases.iter().position(|names| names[0] == *value) else {
            return value.clone();
        };
        let turn = self.turns.entry((id, at)).or_default();
        *turn += 1;
        aliases[at][(*turn - 1) % aliases[at].len()].clone()
    }

    /// Where an invalid value leaves the formula without a finite result, an ordinary one stands in for
    /// it, so that the case still has one fault.
    pub fn derive(&self, id: ColumnId, row: &[&Pick]) -> Result<Option<Value>, Note> {
        let Some(formula) = &self.model.column(id).formula else { return Ok(None) };
        let cells: Vec<_> = row.iter().map(|pick| pick.cell()).collect();
        if let Ok(value) = formula.term.eval(&cells)
            && !formula.is_non_finite(&value)
        {
            return Ok(Some(value));
        }
        let mend = |(pick, values): (&&'_ Pick, &'a Values)| {
            values.invalid.contains_key(*pick).then(|| values.ordinary())
        };
        let mended = row.iter().zip(self.values).map(|pair| mend(pair).unwrap_or(pair.0).cell());
        match formula.term.eval(&mended.collect::<Vec<_>>()) {
            Ok(value) => Ok(Some(value)),
            Err(Undefined::Unknown) => Ok(None),
            Err(gap) => Err(undefined_note(formula.span, gap, &self.describe(&cells))),
        }
    }

    fn describe(&self, cells: &Cells) -> String {
        let model = self.model;
        let is_plain = |&id: &ColumnId| {
            model.column(id).formula.is_none() && model.column(id).children.is_empty()
        };
        format!("the case with {}", describe_cells(model, model.ids().filter(is_plain), cells))
    }
}

/// Says that a formula has no value for a case.
pub(crate) fn undefined_note(span: Span, gap: Undefined, case: &str) -> Note {
    let hint = "rule such inputs out with a rule or a constraint, or handle them first with `when` or `if`";
    match gap {
        Undefined::DivisionByZero => {
            Note::error(span, format!("this formula divides by zero in {case}"), hint)
        }
        Undefined::Overflow => Note::error(span, format!("this formula overflows in {case}"), hint),
        Undefined::Unknown => {
            let message = format!(
                "this formula reads an absent or null value in {case}, so its result is not checked"
            );
            Note::error(span, message, "handle that first, with `present(x)` or `x == null`")
                .into_warning()
        }
    }
}

/// The picks that give these inputs, one for each column.
pub(crate) fn picks_of(model: &Model, inputs: &Value) -> Vec<Pick> {
    let cells = judge::cells(model, inputs);
    let pick = |id: ColumnId| {
        let column = model.column(id);
        // A formula without a result leaves its column out.
        let has_lapsed = cells[id.0].is_none()
            && column.formula.as_ref().is_some_and(|formula| formula.term.eval(&cells).is_err())
            && judge::applies(model, id).holds(&cells);
        if has_lapsed && column.field.optional != Some(true) {
            Pick::Derived
        } else {
            column.field.pick(cells[id.0])
        }
    };
    model.ids().map(pick).collect()
}
