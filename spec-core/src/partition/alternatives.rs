//! Columns that take their values from other columns: those of `anyOf`, or definitions.

use std::sync::Arc;

use super::values::{Partitioner, Proposal};
use crate::error::Notes;
use crate::expr::{ColumnId, Cond, Part, Test, Walk};
use crate::judge::allows;
use crate::model::{Field, Model, Pick};

pub(super) fn propose(
    inner: &dyn Partitioner,
    field: &Field,
    alternatives: &[Arc<Field>],
    notes: &mut Notes,
) -> Vec<Proposal> {
    let (mut proposals, mut unheard) = (Vec::new(), Notes::default());
    let mut has_valid = false;
    // What is wrong for one alternative may be right for another only by `alsoValid`, whose values
    // are not to be tested.
    let has_untested = field.has_part(|part| part.also_valid.is_some());
    let is_untested = |pick: &Pick| has_untested && pick.cell().is_some_and(|it| allows(field, it));
    for alternative in alternatives {
        let values = inner.values(alternative, &mut unheard);
        has_valid |= values.valid_values().next().is_some();
        let valid = values.valid.iter().map(|(pick, reason)| (pick, reason.as_deref()));
        let invalid = values.invalid.keys().filter(|pick| !is_untested(pick));
        for (pick, reason) in valid.chain(invalid.map(|pick| (pick, None))) {
            let reason = reason.unwrap_or("fits an alternative");
            let is_ordinary = pick == values.ordinary();
            proposals.extend(
                pick.cell()
                    .map(|value| Proposal { is_ordinary, ..Proposal::new(value.clone(), reason) }),
            );
        }
    }
    // Alternatives are often cut from one another, and some are then empty.
    if !has_valid {
        notes.extend(unheard);
    }
    proposals
}

/// A column that allows anything is tested with the values of the definitions that it must fit.
pub(super) fn propose_from_definitions(
    inner: &dyn Partitioner,
    model: &Model,
    id: ColumnId,
) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    if model.column(id).field.is_category() {
        return proposals;
    }
    for condition in model.conditions() {
        condition.cond.walk(&mut |part| {
            if let Part::Cond(Cond::Test(_, column, Test::Fits(at, _))) = part
                && *column == id
            {
                let definition = &model.definitions[*at];
                let values = inner.quiet_values(definition);
                let reason = format!("fits {}", definition.name);
                proposals.extend(
                    values.valid_values().map(|value| Proposal::new(value.clone(), &reason)),
                );
            }
        });
    }
    proposals
}
