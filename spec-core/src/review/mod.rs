//! Audits a table of cases that a user brings.

mod report;

use std::collections::HashSet;

pub use report::Audit;
use report::{Combination, Finding};

use crate::cover::Row;
use crate::error::{Error, Note, Notes, Span};
use crate::expr::ColumnId;
use crate::grid::Context;
use crate::options::{Choices, Negatives};
use crate::plan::{Faults, Planner, Status};
use crate::read::Rows;
use crate::spec::{Pick, Pins};

/// The missed combinations that a report keeps.
const MOST_KEPT: usize = 1_000;

/// A table's rows, by what the judge says of them.
#[derive(Default)]
struct Sorted {
    valid: Vec<Row>,
    invalid: Vec<Finding>,
    broken: Vec<Finding>,
    /// The invalid values that are the only fault of some row.
    tested: HashSet<(ColumnId, Pick)>,
}

pub(crate) fn audit(
    context: &Context,
    table: &Rows,
    choices: Choices,
    mut notes: Notes,
) -> Result<Audit, Error> {
    let model = context.model;
    let fail = |note: Note| note.into_error(&model.source);
    let planner = Planner::new(context, choices, &mut notes).map_err(fail)?;
    planner.check_is_possible().map_err(fail)?;
    let Sorted { valid, invalid, broken, tested } = sort_rows(&planner, table).map_err(fail)?;
    let (coverage, count) = planner.recount(&valid, MOST_KEPT, &mut notes).map_err(fail)?;

    let missing = count.missing.iter().map(|cells| planner.grid.pins(cells));
    let untested = context.invalid_values().filter(|&(id, pick)| {
        planner.scheme.negatives != Negatives::None
            && !tested.contains(&(id, pick.clone()))
            && planner.can_test_alone(id, pick)
    });
    let untested = untested.map(|(id, pick)| Pins::from([(id, pick.clone())]));
    let describe = |pins: Pins| Combination::new(model, &pins);
    let warnings = [notes.finish(&model.source)?, table.notes.clone().finish(&table.source)?];
    Ok(Audit {
        name: model.name.clone(),
        rows: table.rows.len(),
        coverage,
        missing: missing.map(describe).collect(),
        invalid,
        broken,
        untested: untested.map(describe).collect(),
        warnings: warnings.concat(),
    })
}

fn sort_rows(planner: &Planner, table: &Rows) -> Result<Sorted, Note> {
    let mut sorted = Sorted::default();
    for ((row, line), (span, given)) in (1..).zip(line_numbers(table)).zip(&table.rows) {
        let finding = |reason| Finding { row, line, reason };
        let seed = match planner.adopt(given) {
            Ok(seed) => seed,
            Err(why) => {
                sorted.broken.push(finding(why));
                continue;
            }
        };
        let mislabel = table.contradiction(*span, seed.status == Status::Valid);
        if seed.status == Status::Valid {
            match mislabel {
                Some(why) => sorted.broken.push(finding(why.into())),
                None => sorted.valid.push(planner.row_given(given, &seed)),
            }
            continue;
        }
        if let Status::Value(id) = seed.status {
            sorted.tested.insert((id, seed.pins[&id].clone()));
        }
        let Faults { reason, has_unlisted_value } = planner.faults(&seed.pins)?;
        match mislabel {
            Some(why) => sorted.broken.push(finding(format!("{why}, but {reason}"))),
            None if has_unlisted_value => sorted.broken.push(finding(reason)),
            None => sorted.invalid.push(finding(reason)),
        }
    }
    Ok(sorted)
}

/// The line on which each row starts, in one pass over the text.
fn line_numbers(table: &Rows) -> impl Iterator<Item = usize> {
    let (mut line, mut counted) = (1, 0);
    table.rows.iter().map(move |(span, _)| {
        let start = span.start.max(counted);
        line += table.source.slice(Span::from(counted..start)).matches('\n').count();
        counted = start;
        line
    })
}
