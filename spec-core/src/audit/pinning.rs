//! Which of a spec's `boundaries` a table's rows leave unpinned.

use crate::judge::describe_cells;
use crate::model::{Model, Pins};
use crate::plan::Goal;
use crate::value::Value;

/// A place at a comparison where no row lies, such as just below `weight <= 2`.
#[derive(Debug, Clone)]
pub(super) struct Unpinned {
    pub text: String,
    pub value: Value,
}

/// Whether the row meets the goal with what it gives. What was filled in for it pins nothing.
pub(super) fn meets(model: &Model, given: &Pins, goal: &Goal) -> bool {
    goal.columns.iter().all(|id| given.contains_key(id)) && goal.cond.holds(&model.cells(given))
}

impl Unpinned {
    pub fn new(model: &Model, goal: &Goal) -> Unpinned {
        let line = model.source.line(model.boundaries[goal.boundary].test.span);
        let example =
            describe_cells(model, goal.example.keys().copied(), &model.cells(&goal.example));
        let comparison = &goal.comparison;
        let text = match &goal.place {
            Some(place) => {
                format!("line {line}: no row is {place} `{comparison}`, as {example} is")
            }
            None => format!("line {line}: no row decides `{comparison}` as {example} does"),
        };
        let own = [("line", Value::number(line)), ("comparison", Value::text(comparison))];
        let value = Value::object(own.into_iter().chain(model.pins_as_json(&goal.example)));
        Unpinned { text, value }
    }
}
