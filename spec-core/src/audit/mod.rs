//! Audits a table of cases that a user brings.

mod covering;
mod pinning;
mod report;
mod sorter;

use pinning::Unpinned;
pub use report::Audit;
use report::Combination;
use sorter::Sorter;

use crate::error::{Error, Note, Notes};
use crate::grid::Context;
use crate::model::Pins;
use crate::options::{Choices, Negatives};
use crate::plan::{Combinations, Completer, goals};
use crate::read::Table;

/// The missed combinations that a report keeps.
const MOST_KEPT: usize = 1_000;

pub(crate) fn audit(
    context: &Context,
    table: &Table,
    choices: Choices,
    mut notes: Notes,
) -> Result<Audit, Error> {
    let model = context.model;
    let fail = |note: Note| note.into_error(&model.source);
    let combinations = Combinations::find(context, choices, &mut notes).map_err(fail)?;
    combinations.check_is_possible().map_err(fail)?;
    let completer = Completer::new(&combinations);
    let mut sorter = Sorter::new(&completer, table.source(), goals(&completer, &mut notes));
    let mut sorted = Ok(());
    let extras = table.read(model, |row| {
        if sorted.is_ok() {
            sorted = sorter.add(&row);
        }
    })?;
    sorted.map_err(fail)?;
    let Sorter { rows, valid, invalid, broken, untested, unmet, .. } = sorter;
    let valid = valid.into_rows();
    let (coverage, count) = combinations.recount(&valid, MOST_KEPT, &mut notes).map_err(fail)?;

    let missing = count.missing.iter().map(|cells| combinations.grid.pins(cells));
    let untested = context.invalid_values().filter(|&(id, pick)| {
        combinations.criterion.negatives != Negatives::None
            && untested.contains(&(id, pick.clone()))
            && completer.can_test_alone(id, pick)
    });
    let untested = untested.map(|(id, pick)| Pins::from([(id, pick.clone())]));
    let describe = |pins: Pins| Combination::new(model, &pins);
    let warnings = [notes.finish(&model.source)?, extras.notes.finish(table.source())?];
    Ok(Audit {
        name: model.name.clone(),
        rows,
        coverage,
        missing: missing.map(describe).collect(),
        invalid,
        broken,
        untested: untested.map(describe).collect(),
        unpinned: unmet.iter().map(|goal| Unpinned::new(model, goal)).collect(),
        is_of_code: model.policies.is_from_code,
        warnings: warnings.concat(),
    })
}
