//! Decides whether a table may be replaced: Casewise's own may, and a user's if it is all kept.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::model::Model;
use crate::plan::tells_of_loss;
use crate::read::{Checksum, Table, TableRow, hash_in};
use crate::suite::{Case, Suite};

/// A table on disk, and what is to take its place.
pub(super) struct Replacement<'a> {
    pub old: &'a Table,
    pub new: &'a str,
    pub model: &'a Model,
    pub suites: &'a [&'a Suite],
    /// The new text is a PICT model's TSV, which has the inputs and nothing else.
    pub is_bare: bool,
    /// The table was saved after the spec was, so no change of the spec explains a difference.
    pub is_newer_than_spec: bool,
}

impl Replacement<'_> {
    /// Whether the table holds only what Casewise wrote.
    pub fn is_own(&self) -> bool {
        let text = &self.old.source().text;
        if let Some(checksum) = Checksum::of(text) {
            return checksum.is_intact && !checksum.has_user_rows;
        }
        if self.old.has_only_own_rows(self.model) {
            return self.first_row(|row, cases| self.has_edited_results(row, cases)).is_none();
        }
        let mut is_empty = true;
        let leftovers = self.old.read(self.model, |_| is_empty = false);
        (is_empty && leftovers.is_ok_and(|it| it.notes.is_empty() && it.aside.is_none()))
            || (self.is_bare && looks_generated(text, self.new, self.is_newer_than_spec))
    }

    /// Says what the suite, which extends the table, does not keep of it.
    pub fn first_loss(&self) -> Option<String> {
        let source = self.old.source();
        let mut warnings = self.suites.iter().flat_map(|suite| suite.warnings());
        let warning =
            warnings.find(|it| it.file() == source.name.as_deref() && tells_of_loss(it.message()));
        if let Some(warning) = warning {
            return Some(warning.message().to_owned());
        }
        if let Some(aside) = self.old.read(self.model, drop).ok()?.aside {
            return Some(format!("line {} has text that is part of no case", source.line(aside)));
        }
        let line = self.first_row(|row, cases| {
            let has_results = row.remarks.returns.is_some() || row.remarks.error.is_some();
            (self.is_bare && has_results)
                || (row.remarks.is_own && cases.iter().any(|case| differs(row, case, true)))
        })?;
        Some(format!("line {line} says something that its case does not"))
    }

    /// For a table without a checksum, whose ids say nothing of its results.
    fn has_edited_results(&self, row: &TableRow, cases: &[&Case]) -> bool {
        let is_added = row.remarks.returns.is_some() && self.model.outcomes.is_empty();
        let is_changed = !cases.is_empty() && cases.iter().all(|case| differs(row, case, false));
        is_changed && (is_added || self.is_newer_than_spec)
    }

    /// The line of the first row that is sought. `is_sought` also gets the new cases with its id.
    fn first_row(&self, is_sought: impl Fn(&TableRow, &[&Case]) -> bool) -> Option<usize> {
        let cases = self.suites.iter().flat_map(|suite| suite.cases());
        let by_hash = cases.into_group_map_by(|case| hash_in(case.id()));
        let mut line = None;
        // Rows that the spec has lost all use for may not be readable, and the others still count.
        let _ = self.old.read(self.model, |row| {
            let cases = by_hash.get(&row.remarks.id.as_deref().and_then(hash_in));
            if line.is_none() && is_sought(&row, cases.map_or(&[], Vec::as_slice)) {
                line = Some(row.line);
            }
        });
        line
    }
}

/// Whether the row says something that the case does not.
fn differs(row: &TableRow, case: &Case, counts_reason: bool) -> bool {
    let remarks = &row.remarks;
    let lacks =
        |given: &Option<String>, new: Option<&str>| given.is_some() && given.as_deref() != new;
    let is_in_reason = |reason: &String| case.reason().ends_with(reason.as_str());
    remarks.valid == Some(!case.is_valid())
        || (remarks.returns.is_some() && remarks.returns.as_ref() != case.returns())
        || lacks(&remarks.error, case.error())
        || lacks(&remarks.known, case.known())
        || (counts_reason && !remarks.reason.as_ref().is_none_or(is_in_reason))
}

/// A cell of PICT's TSV, with its heading.
type Cell<'t> = (&'t str, &'t str);

/// PICT's TSV has no place for an id or a checksum. It is taken to be generated if it is complete,
/// as hand-written seed rows are not: it has most of the new table's values, and each of the new
/// table's pairs whose values it has.
///
/// With `is_same_model` it must have just the same values, and not be the new table and more rows.
fn looks_generated(old: &str, new: &str, is_same_model: bool) -> bool {
    let (Some(old), Some(new)) = (cells(old), cells(new)) else { return false };
    let (old_rows, new_rows) = (rows_by_cell(&old), rows_by_cell(&new));
    let shared = new_rows.keys().filter(|cell| old_rows.contains_key(*cell)).count();
    let has_values = if is_same_model {
        let rows: HashSet<_> = old.iter().collect();
        let has_added_rows = old.len() > new.len() && new.iter().all(|row| rows.contains(row));
        shared == new_rows.len() && shared == old_rows.len() && !has_added_rows
    } else {
        2 * shared > new_rows.len()
    };
    let has_pairs_of = |row: &Vec<Cell>| {
        let holders = row.iter().filter_map(|cell| old_rows.get(cell)).collect_vec();
        let mut pairs = holders
            .iter()
            .enumerate()
            .flat_map(|(at, one)| holders[..at].iter().map(move |other| (one, other)));
        pairs.all(|(one, other)| !one.is_disjoint(other))
    };
    has_values && new.iter().all(has_pairs_of)
}

/// The rows, if each is as wide as the header.
fn cells(text: &str) -> Option<Vec<Vec<Cell<'_>>>> {
    let mut lines = text.lines().map(|line| line.split('\t').collect_vec());
    let header = lines.next()?;
    let pair = |row: Vec<_>| {
        (row.len() == header.len()).then(|| header.iter().copied().zip(row).collect())
    };
    lines.map(pair).collect()
}

fn rows_by_cell<'t>(rows: &[Vec<Cell<'t>>]) -> HashMap<Cell<'t>, HashSet<usize>> {
    let mut holders: HashMap<_, HashSet<_>> = HashMap::new();
    for (at, row) in rows.iter().enumerate() {
        for &cell in row {
            holders.entry(cell).or_default().insert(at);
        }
    }
    holders
}
