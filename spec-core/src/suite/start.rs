//! What is settled before any case is made: the lock, and whose choices count.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::izip;

use super::Case;
use crate::error::{Error, Note, Notes};
use crate::lock::Lock;
use crate::options::{Choices, Options, Strength};

/// An option wins over the lock, and the lock over the spec.
pub(crate) struct Start {
    lock: Option<(PathBuf, Lock)>,
    given: Choices,
    written: Choices,
    /// What the next lock records: the options and the old lock's, but not the spec's own.
    pub recorded: Choices,
    /// What counts in this run.
    pub effective: Choices,
    /// The spec's warnings.
    pub notes: Notes,
}

impl Start {
    /// Reads the lock, if there is one. `written` are the spec's choices.
    pub fn new(
        lock_path: Option<PathBuf>,
        options: &Options,
        written: Choices,
        notes: Notes,
    ) -> Result<Start, Error> {
        let lock = lock_path.as_deref().map(Lock::read).transpose()?.flatten();
        let mut given = options.choices;
        if options.is_pairwise_by_default && lock.is_none() && written.strength.is_none() {
            given.strength.get_or_insert(Strength::Of(2));
        }
        let recorded = given.or(lock.as_ref().map(|lock| lock.choices).unwrap_or_default());
        let effective = recorded.or(written);
        Ok(Start { lock: lock_path.zip(lock), given, written, recorded, effective, notes })
    }

    pub fn lock(&self) -> Option<&Lock> {
        self.lock.as_ref().map(|(_, lock)| lock)
    }

    /// A flag from long ago would otherwise undo an edit to the spec without a word.
    pub fn warn_of_overrides(&self, notes: &mut Notes) {
        let Some(lock) = self.lock() else { return };
        let each = izip!(lock.choices.entries(), self.given.entries(), self.written.entries());
        for ((key, locked), (_, given), (_, written)) in each {
            if let (Some(locked), None, Some(written)) = (locked, given, written)
                && locked != written
            {
                let message =
                    format!("the lock's `{key}` is {locked}, which overrides the spec's {written}");
                let hint = "remove it from the lock's `options`";
                notes.push(Note::unplaced(message, hint).into_warning());
            }
        }
    }

    pub fn warn_if_stale(&self, cases: &[Case], notes: &mut Notes) {
        let Some((path, lock)) = &self.lock else { return };
        let before: HashSet<_> = lock.cases.iter().map(|case| &case.inputs).collect();
        let after: HashSet<_> = cases.iter().map(Case::inputs).collect();
        let (added, dropped) =
            (after.difference(&before).count(), before.difference(&after).count());
        if added + dropped > 0 {
            let message = format!(
                "{} is stale (cases added for this run: {added}, dropped: {dropped})",
                path.display()
            );
            let hint = "run `casewise lock SPEC`, or `generate` with `--lock`, to keep them";
            notes.push(Note::unplaced(message, hint).into_warning());
        }
    }
}
