//! Decides whether a table may be replaced: Casewise's own may, and a user's if it is all kept.

use std::collections::HashSet;

use itertools::Itertools;

use crate::emit::{Format, pict_text};
use crate::error::Error;
use crate::model::Example;
use crate::options::{Choices, Effort, Options, Strength};
use crate::read::{Checksum, Table, TableRow, hash_in};
use crate::spec::Spec;
use crate::suite::{Case, Suite};

/// A table on disk, and what is to take its place.
pub(super) struct Replacement<'a> {
    pub old: &'a Table,
    pub spec: &'a Spec,
    pub suites: &'a [&'a Suite],
    /// The new text is a PICT model's TSV, which has the inputs and nothing else.
    pub is_bare: bool,
}

impl Replacement<'_> {
    /// Whether the table holds only what Casewise wrote, or can write again.
    pub fn is_own(&self) -> bool {
        if let Some(checksum) = Checksum::of(&self.old.source().text) {
            return checksum.is_intact && !checksum.has_user_rows;
        }
        if self.old.has_only_own_rows(&self.spec.model) {
            return self.has_results_of_spec();
        }
        let mut is_empty = true;
        let leftovers = self.old.read(&self.spec.model, |_| is_empty = false);
        (is_empty && leftovers.is_ok_and(|it| it.notes.is_empty() && it.aside.is_none()))
            || (self.is_bare && self.suites.iter().any(|new| self.is_own_bare_table(new)))
    }

    /// Says what the suite, which extends the table, does not keep of it.
    pub fn first_loss(&self) -> Option<String> {
        let source = self.old.source();
        let mut warnings = self.suites.iter().flat_map(|suite| suite.warnings());
        let warning = warnings.find(|it| it.file() == source.name.as_deref() && !it.is_lossless);
        if let Some(warning) = warning {
            return Some(warning.message().to_owned());
        }
        if let Some(aside) = self.old.read(&self.spec.model, drop).ok()?.aside {
            return Some(format!("line {} has text that is part of no case", source.line(aside)));
        }
        let line = self.first_row(self.new_cases(), |row, cases| {
            (self.is_bare && has_results(row))
                || (row.remarks.is_own && cases.iter().any(|case| self.is_edited(row, case)))
        });
        Some(format!("line {} says something that its case does not", line.ok()??))
    }

    /// Whether a row that Casewise wrote differs from its case by more than a change of the spec.
    fn is_edited(&self, row: &TableRow, case: &Case) -> bool {
        let reason = row.remarks.reason.as_deref();
        let is_same_reason = reason == Some(case.reason());
        let names_column =
            |reason: &str| self.spec.model.columns.iter().any(|it| reason.contains(&*it.path));
        let is_note = has_added_note(row, case) || !reason.is_none_or(names_column);
        // When the spec moves a case to the other side, its reason and its results go with it.
        let is_changed =
            if has_other_label(row, case) { is_same_reason } else { has_other_results(row, case) };
        is_changed || (is_note && !is_same_reason)
    }

    /// For a table without a checksum, whose ids say nothing of its results.
    fn has_results_of_spec(&self) -> bool {
        // Extending the table has the spec judge the rows that the new suite lacks.
        let quickly = Options::default().strength(Strength::Of(1)).effort(Effort::Fast);
        let extended = self.spec.clone().at(None).extend(self.old, &quickly);
        let judged = extended.iter().flat_map(Suite::cases);
        let judged = judged.filter(|case| !case.reason().starts_with(Example::REASON));
        let unexplained = self.first_row(self.new_cases().chain(judged), |row, cases| {
            if cases.is_empty() {
                return has_results(row) || row.remarks.known.is_some();
            }
            cases.iter().any(|case| has_added_note(row, case))
                || cases.iter().all(|it| has_other_label(row, it) || has_other_results(row, it))
        });
        matches!(unexplained, Ok(None))
    }

    /// PICT's TSV has no place for an id or a checksum. So the new suite must have all its rows, or
    /// it must be just what the model gives with other options.
    fn is_own_bare_table(&self, new: &Suite) -> bool {
        let old = self.old.source().text.lines().collect_vec();
        let has_header = |text: &String| text.lines().next() == old.first().copied();
        let has_rows = |text: &String| {
            let rows: HashSet<&str> = text.lines().collect();
            old.iter().all(|row| rows.contains(row))
        };
        let texts = bare_texts(new).filter(has_header).collect_vec();
        if texts.is_empty() || texts.iter().any(has_rows) {
            return !texts.is_empty();
        }
        let generate =
            |choices| self.spec.generate(&Options { choices, ..Options::default() }).ok();
        let at = |count| generate(Choices { strength: Some(Strength::Of(count)), ..new.choices });
        // A higher strength has no fewer rows, and may take long.
        let by_strength = (1..=3).filter_map(at).take_while(|it| it.cases().len() < old.len());
        let mut suites = generate(Choices::default()).into_iter().chain(by_strength);
        suites.any(|suite| bare_texts(&suite).any(|text| text.lines().eq(old.iter().copied())))
    }

    fn new_cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| suite.cases())
    }

    /// The line of the first row that is sought. `is_sought` also gets the cases with its id.
    fn first_row<'c>(
        &self,
        cases: impl Iterator<Item = &'c Case>,
        is_sought: impl Fn(&TableRow, &[&Case]) -> bool,
    ) -> Result<Option<usize>, Error> {
        let by_hash = cases.into_group_map_by(|case| hash_in(case.id()));
        let mut line = None;
        self.old.read(&self.spec.model, |row| {
            let cases = by_hash.get(&row.remarks.id.as_deref().and_then(hash_in));
            if line.is_none() && is_sought(&row, cases.map_or(&[], Vec::as_slice)) {
                line = Some(row.line);
            }
        })?;
        Ok(line)
    }
}

/// The suite as `generate` and as `casewise pict` write it, which differ in cells such as `=2*3`.
fn bare_texts(suite: &Suite) -> impl Iterator<Item = String> {
    [suite.emit(Format::Tsv), pict_text(suite)].into_iter().flatten()
}

fn has_results(row: &TableRow) -> bool {
    row.remarks.returns.is_some() || row.remarks.error.is_some()
}

fn has_other_label(row: &TableRow, case: &Case) -> bool {
    row.remarks.valid == Some(!case.is_valid())
}

fn has_other_results(row: &TableRow, case: &Case) -> bool {
    let remarks = &row.remarks;
    let lacks =
        |given: &Option<String>, new: Option<&str>| given.is_some() && given.as_deref() != new;
    (remarks.returns.is_some() && remarks.returns.as_ref() != case.returns())
        || lacks(&remarks.error, case.error())
        || lacks(&remarks.known, case.known())
}

/// Whether the row's reason is the case's and more. Any other may just be worded differently.
fn has_added_note(row: &TableRow, case: &Case) -> bool {
    let own = case.reason().trim_start_matches(Example::REASON);
    let reason = row.remarks.reason.as_deref().unwrap_or_default();
    reason.contains(own) && reason.trim_start_matches(Example::REASON) != own
}
