//! Takes in the cases that are there before any is generated: locked, extended and included.

use std::collections::{BTreeSet, HashSet};

use super::needs::Need;
use super::seeds::{Seed, Status};
use super::{Faults, Planner};
use crate::error::{Notes, Span};
use crate::expr::ColumnId;
use crate::judge;
use crate::lock::Lock;
use crate::options::Negatives;
use crate::read::Rows;
use crate::spec::{Model, Origin, Pick, Pins};
use crate::value::Value;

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

impl Planner<'_> {
    pub(super) fn take_locked(&mut self, lock: &Lock) {
        let model = self.context.model;
        let known: HashSet<&str> = lock.columns.iter().map(String::as_str).collect();
        for case in &lock.cases {
            let mut pins: Pins = model.ids().zip(picks_of(model, &case.inputs)).collect();
            pins.retain(|&id, _| known.contains(&*model.column(id).path));
            self.pin_as_written(&case.inputs, &mut pins);
            let Ok(mut seed) = self.adopt(&pins) else { continue };
            seed.is_extended = case.is_extended;
            if !case.is_extended {
                seed.doubtful =
                    pins.keys().copied().filter(|&id| !self.yields(id, &seed)).collect();
            }
            self.seeds.push(seed);
        }
    }

    /// Keeps aliases, and a derived value that is wrong on purpose to break a rule.
    fn pin_as_written(&self, inputs: &Value, pins: &mut Pins) {
        let model = self.context.model;
        let cells = judge::cells(model, inputs);
        let is_broken_on_purpose = |id: ColumnId| {
            let mut rules = model.rules.iter().filter(|rule| rule.as_written.columns.contains(&id));
            rules.any(|rule| {
                rule.as_written.cond.is_broken(&cells) && !rule.require.cond.is_broken(&cells)
            })
        };
        for (&id, pick) in pins {
            let column = model.column(id);
            if !column.field.aliases.is_empty()
                || (*pick == Pick::Derived && is_broken_on_purpose(id))
            {
                let object = column.parent.map_or(Some(inputs), |parent| cells[parent.0]);
                if let Some(value) = object.and_then(|object| object.get(&column.field.name)) {
                    *pick = Pick::Value(value.clone());
                }
            }
        }
    }

    /// Whether the spec, with these options, would still put the seed's value in that column.
    fn yields(&self, id: ColumnId, seed: &Seed) -> bool {
        let (column, values, pick) =
            (self.context.model.column(id), &self.context.values[id.0], &seed.pins[&id]);
        let is_spare = || {
            let is_valid = pick
                .cell()
                .is_some_and(|value| judge::flaws(&column.field, Some(value)).is_empty());
            // The ordinary values of an invalid case have to keep the laws too.
            let is_tied =
                seed.status != Status::Valid && !self.context.laws.around([id]).is_empty();
            is_valid
                && self.context.has_line(id)
                && (is_tied || self.grid.has_spares(id) || !values.replaced.is_empty())
        };
        values.valid.contains_key(pick)
            || ((values.invalid.contains_key(pick) || values.replaced.contains(pick))
                && self.scheme.negatives != Negatives::None)
            || column.parent.is_some_and(|parent| seed.pins[&parent] != Pick::Opened)
            || is_spare()
            || pick.cell().is_some_and(|value| column.field.lists_with_negative_zero(value))
    }

    /// Mistakes are noted in `notes`, which belong to the table.
    pub(super) fn take_extended(&mut self, table: &Rows, notes: &mut Notes) {
        const MEND: &str = "mend the row, or remove it";
        for (span, pins) in &table.rows {
            match self.adopt(pins) {
                Ok(seed) => {
                    let mislabel = table.contradiction(*span, seed.status == Status::Valid);
                    self.warn_if_surprising(*span, &seed, mislabel, notes);
                    self.keep(Seed { is_extended: true, ..seed }, pins);
                }
                // PICT drops such rows, and a script that calls it must go on working.
                Err(why) if matches!(self.context.model.origin, Origin::Pict { .. }) => {
                    notes.warn(*span, format!("this row is left out: {why}"), MEND);
                }
                Err(why) => notes.error(*span, format!("this row cannot occur: {why}"), MEND),
            }
        }
    }

    pub(super) fn take_included(&mut self, notes: &mut Notes) {
        const MEND: &str = "mend it, or loosen the constraints";
        for (span, pins) in &self.context.model.include {
            match self.adopt(pins) {
                Ok(seed) => {
                    self.warn_if_surprising(*span, &seed, None, notes);
                    self.keep(seed, pins);
                }
                Err(why) => notes.error(*span, format!("this case cannot occur: {why}"), MEND),
            }
        }
    }

    /// A slip of the pen would otherwise become a test that the subject must reject it.
    fn warn_if_surprising(
        &self,
        span: Span,
        seed: &Seed,
        mislabel: Option<&str>,
        notes: &mut Notes,
    ) {
        let faults = (seed.status != Status::Valid).then(|| self.faults(&seed.pins).ok()).flatten();
        let message = match (mislabel, faults) {
            (Some(why), None) => format!("this row becomes a valid case: {why}"),
            (Some(why), Some(Faults { reason, .. })) => {
                format!("this row becomes an invalid case: {why}, but {reason}")
            }
            (None, Some(Faults { reason, has_unlisted_value: true })) => {
                format!("this becomes an invalid case: {reason}")
            }
            _ => return,
        };
        notes.warn(span, message, "mend it, or list the value in the spec");
    }

    /// Gives each known bug a case, so that its mending is noticed.
    pub(super) fn reach_known(&mut self, notes: &mut Notes) {
        let model = self.context.model;
        for known in &model.known {
            let is_marked = |seed: &Seed| {
                seed.status != Status::Valid && known.when.cond.holds(&model.cells(&seed.pins))
            };
            if !self.meet(&Need::ordinary(known.when.cond.clone().surely(), Status::Valid))
                && !self.seeds.iter().any(is_marked)
            {
                notes.warn(
                    known.when.span,
                    "no case matches this known bug",
                    "mend its `when`, or add such a case under `include`",
                );
            }
        }
    }

    /// Adds the seed of a given row, unless an earlier seed is that row and can stay in its place.
    fn keep(&mut self, seed: Seed, given: &Pins) {
        let is_extended = seed.is_extended;
        let needed: BTreeSet<ColumnId> = self.context.laws.linked(given.keys().copied());
        let is_alike = |status: Status| (status == Status::Valid) == (seed.status == Status::Valid);
        let holds = |other: &&mut Seed| {
            given.keys().all(|id| other.pins.get(id) == seed.pins.get(id))
                && is_alike(other.status)
                && other.doubtful.is_subset(&needed)
        };
        // Two rows of one table are two cases, even where one says less than the other.
        let earlier = if is_extended { self.locked_count } else { self.seeds.len() };
        let mut is_found = false;
        for holder in self.seeds[..earlier].iter_mut().filter(holds) {
            holder.vouch(&needed);
            holder.is_extended |= is_extended && !is_found;
            is_found = true;
        }
        if !is_found {
            self.seeds.push(seed);
        }
    }
}
