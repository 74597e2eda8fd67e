//! Takes in the cases that are there before any is generated: locked, extended and included.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::assemble::picks_of;
use super::completer::{Completer, FaultSummary};
use super::required::Required;
use super::seeds::{Seed, Status};
use crate::error::{Diagnostic, Error, Note, Notes, Span};
use crate::expr::ColumnId;
use crate::grid::Context;
use crate::judge;
use crate::lock::Lock;
use crate::model::{Example, Home, Included, Pick, Pins};
use crate::options::Negatives;
use crate::read::{TableRow, TableRows};
use crate::value::Value;

/// The cases that a suite starts from.
pub(crate) struct Given<'c> {
    context: &'c Context<'c>,
    completer: &'c Completer<'c>,
    seeds: Vec<Seed>,
    /// How many of the seeds came from the lock. They are the first.
    locked_count: usize,
    /// There is a lock that is not being written, so only what the spec asks for is added to it.
    pub holds_to_lock: bool,
}

impl<'c> Given<'c> {
    /// The cases of the lock that the spec still allows.
    pub fn locked(completer: &'c Completer<'c>, lock: Option<&Lock>, notes: &mut Notes) -> Self {
        let (context, seeds) = (completer.context, Vec::new());
        let mut given = Given { context, completer, seeds, locked_count: 0, holds_to_lock: false };
        lock.inspect(|lock| given.take_locked(lock, notes));
        Given { locked_count: given.seeds.len(), ..given }
    }

    /// Adds the rows of a user's table, and gives the warnings about it.
    pub fn extend(&mut self, table: &TableRows) -> Result<Vec<Diagnostic>, Error> {
        let mut notes = table.notes.clone();
        self.take_extended(table, &mut notes);
        notes.finish(&table.source)
    }

    /// Adds the spec's `include`, after which no more cases are given.
    pub(super) fn with_included(mut self, notes: &mut Notes) -> Required<'c> {
        self.take_included(notes);
        Required { context: self.context, completer: self.completer, seeds: self.seeds }
    }

    pub(super) fn completer(&self) -> &'c Completer<'c> {
        self.completer
    }

    fn take_locked(&mut self, lock: &Lock, notes: &mut Notes) {
        let model = self.context.model;
        let known: HashSet<&str> = lock.columns.iter().map(String::as_str).collect();
        for case in &lock.cases {
            let mut pins: Pins = model.ids().zip(picks_of(model, &case.inputs)).collect();
            pins.retain(|&id, _| known.contains(&*model.column(id).path));
            self.pin_as_written(&case.inputs, &mut pins);
            let mut seed = match self.completer.adopt(&pins) {
                Ok(seed) => seed,
                Err(_) if case.examples.is_empty() => continue,
                Err(why) => {
                    let message = format!("the lock's example {} cannot occur: {why}", case.inputs);
                    let hint = "mend the spec, or remove it from the lock's `examples`";
                    notes.push(Note::unplaced(message, hint));
                    continue;
                }
            };
            seed.examples.clone_from(&case.examples);
            seed.is_extended = case.is_extended;
            if !case.is_extended {
                seed.stale = pins.keys().copied().filter(|&id| !self.yields(id, &seed)).collect();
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
    ///
    /// It would for a value that it lists, valid or, with negatives, invalid; for a field of an
    /// object that is not there; and for a valid value that the laws may call for. A locked case
    /// with any other value is stale. It stays only if a later step, such as a boundary, needs that
    /// value and *vouches* for it; `Rows::cover` drops the rest.
    fn yields(&self, id: ColumnId, seed: &Seed) -> bool {
        let (column, values, pick) =
            (self.context.model.column(id), &self.context.values[id.0], &seed.pins[&id]);
        let is_auxiliary = || {
            let is_valid = pick
                .cell()
                .is_some_and(|value| judge::value_faults(&column.field, Some(value)).is_empty());
            // The ordinary values of an invalid case have to keep the laws too.
            let is_tied =
                seed.status != Status::Valid && !self.context.laws.around([id]).is_empty();
            is_valid
                && self.context.has_unlisted_values(id)
                && (is_tied
                    || self.completer.combinations.grid.has_auxiliary_values(id)
                    || !values.replaced.is_empty())
        };
        values.valid.contains_key(pick)
            || ((values.invalid.contains_key(pick) || values.replaced.contains(pick))
                && self.completer.combinations.criterion.negatives != Negatives::None)
            || column.parent.is_some_and(|parent| seed.pins[&parent] != Pick::Opened)
            || is_auxiliary()
            || pick.cell().is_some_and(|value| column.field.lists_with_negative_zero(value))
    }

    /// Mistakes are noted in `notes`, which belong to the table.
    fn take_extended(&mut self, table: &TableRows, notes: &mut Notes) {
        const MEND: &str = "mend the row, or remove it";
        self.warn_of_unused_remarks(&table.rows, notes);
        let mut open = None;
        for row in &table.rows {
            let span = &row.span;
            match self.completer.adopt_with(&row.pins, row.example(&table.source)) {
                Ok((seed, given)) => {
                    // The rows that Casewise wrote are labelled anew.
                    let mislabel =
                        row.mislabel(seed.status == Status::Valid).filter(|_| !row.remarks.is_own);
                    self.warn_if_surprising(*span, &seed, mislabel, notes);
                    open = open.or_else(|| self.open_column(*span, &seed, &given));
                    self.keep(Seed { is_extended: true, ..seed }, &given);
                }
                Err(why) if self.context.model.policies.skips_impossible_rows => {
                    notes.warn(*span, format!("this row is left out: {why}"), MEND);
                }
                Err(why) => notes.error(*span, format!("this row cannot occur: {why}"), MEND),
            }
        }
        notes.extend(open);
    }

    fn take_included(&mut self, notes: &mut Notes) {
        const MEND: &str = "mend it, or loosen the constraints";
        for Included { span, pins, example } in &self.context.model.include {
            match self.completer.adopt_with(pins, example.clone()) {
                Ok((seed, given)) => {
                    self.warn_if_surprising(*span, &seed, None, notes);
                    notes.extend(self.open_column(*span, &seed, &given));
                    self.keep(seed, &given);
                }
                Err(why) => notes.error(*span, format!("this case cannot occur: {why}"), MEND),
            }
        }
    }

    /// The warning that an example's result may depend on a column that Casewise fills in.
    fn open_column(&self, span: Span, seed: &Seed, given: &Pins) -> Option<Note> {
        let (model, example) = (self.context.model, seed.examples.first()?);
        if example.returns.is_none() || (example.gives_way() && !model.outcomes.is_empty()) {
            return None;
        }
        let is_open = |id: &ColumnId| {
            !given.contains_key(id)
                && model.column(*id).when.is_none()
                && self.context.values[id.0].valid.len() > 1
        };
        let path = &model.column(model.ids().find(is_open)?).path;
        let message = format!("this example has no `{path}`, so its result must hold for any");
        Some(Note::error(span, message, "give it a value").into_lossless_warning())
    }

    /// Names the first row with each remark that no case keeps.
    fn warn_of_unused_remarks(&self, rows: &[TableRow], notes: &mut Notes) {
        let mut written_by_user = rows.iter().filter(|row| !row.remarks.is_own);
        let is_named = |row: &&TableRow| row.remarks.id.is_some() || row.remarks.reason.is_some();
        if let Some(row) = written_by_user.find(is_named) {
            let message = "the table's own ids and reasons are not kept, such as this row's";
            notes.warn(row.span, message, "each case gets them from its values");
        }
        let in_spec = |text: &String| self.context.model.known.iter().any(|it| it.reason == *text);
        let is_unknown =
            |row: &&TableRow| row.remarks.known.as_ref().is_some_and(|it| !in_spec(it));
        if let Some(row) = rows.iter().find(is_unknown) {
            let message = "the table's known bugs are not kept, such as this row's";
            notes.warn(row.span, message, "list them under `known` in the spec");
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
        let faults = (seed.status != Status::Valid)
            .then(|| self.completer.faults(&seed.pins).ok())
            .flatten();
        let message = match (mislabel, faults) {
            (Some(why), None) => format!("this row becomes a valid case: {why}"),
            (Some(why), Some(FaultSummary { reason, .. })) => {
                format!("this row becomes an invalid case: {why}, but {reason}")
            }
            (None, Some(FaultSummary { reason, has_unlisted_value: true })) => {
                format!("this becomes an invalid case: {reason}")
            }
            _ => return,
        };
        let note = Note::error(span, message, "mend it, or list the value in the spec");
        // A row's own label is lost where the judge gives it another.
        let is_lossless = mislabel.is_none();
        notes.push(Note { is_lossless, ..note.into_warning() });
    }

    /// Adds the seed of a given row, unless an earlier seed is that row and can stay in its place.
    fn keep(&mut self, seed: Seed, given: &Pins) {
        let is_extended = seed.is_extended;
        let needed: BTreeSet<ColumnId> = self.context.laws.linked(given.keys().copied());
        let is_alike = |status: Status| (status == Status::Valid) == (seed.status == Status::Valid);
        let holds = |other: &&mut Seed| {
            given.keys().all(|id| other.pins.get(id) == seed.pins.get(id))
                && is_alike(other.status)
                && other.stale.is_subset(&needed)
        };
        // Two rows of one table are two cases, even where one says less than the other.
        let earlier = if is_extended { self.locked_count } else { self.seeds.len() };
        let mut holders = self.seeds[..earlier].iter_mut().filter(holds).collect_vec();
        holders.iter_mut().for_each(|holder| holder.vouch(&needed));
        match holders.into_iter().min_by_key(|holder| distance(&holder.examples, &seed.examples)) {
            Some(holder) => {
                holder.is_extended |= is_extended;
                if is_extended && !seed.examples.is_empty() {
                    // The table is where the lock's examples come from, so it has the last word.
                    holder.examples.retain(|example| example.home != Home::Lock);
                }
                holder.examples.extend(seed.examples);
            }
            None => self.seeds.push(seed),
        }
    }
}

/// Of the cases that hold a partial row, the best has its results already, and the next has none.
fn distance(held: &[Example], given: &[Example]) -> u8 {
    match given.first() {
        Some(given) if !held.iter().any(|it| it.has_same_results(given)) => {
            1 + u8::from(!held.is_empty())
        }
        _ => 0,
    }
}
