//! Starts the greedy stage from algebraic constructions.

use std::cmp::Reverse;

use super::Failure;
use super::algebra::Shape;
use super::draft::{Row, try_place};
use super::greedy::Greedy;
use crate::logic::OPEN;

/// Tries each construction after the `fixed` rows, and replaces `best` by any smaller result.
pub(super) fn try_constructions(
    greedy: &mut Greedy,
    fixed: &[Row],
    lower_bound: usize,
    best: &mut Vec<Row>,
) -> Result<(), Failure> {
    let hardest = greedy.plan.groups.iter().max_by_key(|group| (group.strength, group.len()));
    let Some(group) = hardest else { return Ok(()) };
    let size = |&column: &usize| usize::from(greedy.solver.domains()[column].owed);
    let mut columns = group.columns.clone();
    columns.sort_by_key(|column| Reverse(size(column)));
    let sizes: Vec<usize> = columns.iter().map(size).collect();
    let shape = Shape { sizes: &sizes, strength: group.strength };

    for construction in shape.constructions() {
        if best.len() <= lower_bound {
            break;
        }
        let limit = best.len() - fixed.len();
        let Some(start) = shape.build(construction, limit, greedy.random, greedy.meter)? else {
            continue;
        };
        let Some(adopted) = adopt(greedy, &columns, &start)? else { break };
        let mut rows = [fixed.to_vec(), adopted].concat();
        if greedy.extend(&mut rows, best.len())? {
            *best = rows;
        }
    }
    Ok(())
}

/// Keeps the values that the columns have and the constraints allow. `None` if the constraints
/// refuse so many that no construction will help.
fn adopt(
    greedy: &mut Greedy,
    columns: &[usize],
    start: &[Row],
) -> Result<Option<Vec<Row>>, Failure> {
    let mut tolerance = start.iter().map(Vec::len).sum::<usize>() / 10;
    let mut rows = Vec::with_capacity(start.len());
    for values in start {
        let mut row = vec![OPEN; greedy.solver.domains().len()];
        for (&column, &value) in columns.iter().zip(values) {
            let is_owed = value < greedy.solver.domains()[column].owed;
            if is_owed && !try_place(greedy.solver, &mut row, &[(column, value)], None)? {
                let Some(less) = tolerance.checked_sub(1) else { return Ok(None) };
                tolerance = less;
            }
        }
        greedy.meter.spend(8 * values.len() as u64 + greedy.solver.take_steps())?;
        if row.iter().any(|&cell| cell != OPEN) {
            rows.push(row);
        }
    }
    Ok(Some(rows))
}
