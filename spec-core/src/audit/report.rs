//! The result of an audit, for people and for programs.

use std::fmt;

use super::pinning::Unpinned;
use crate::coverage::Coverage;
use crate::error::Diagnostic;
use crate::error::wording::counted;
use crate::judge::describe_cells;
use crate::model::{Model, Pins};
use crate::value::Value;

const FORMAT_VERSION: u32 = 1;

/// The lines of each list that are shown as text.
const MOST_SHOWN: usize = 20;

const UNPINNED: &str = "Sides of comparisons that no row pins";

/// The rows of each sort that a report keeps, and the bytes of their reasons.
const MOST_LISTED: usize = 10_000;
const MOST_LISTED_BYTES: usize = 8 << 20;

/// What a table of cases covers and misses, and which of its rows break the spec.
///
/// `Display` is a report for people.
#[derive(Debug, Clone)]
pub struct Audit {
    pub(super) name: String,
    pub(super) rows: usize,
    pub(super) coverage: Coverage,
    pub(super) missing: Vec<Combination>,
    /// Rows that the subject must reject. They cover no combination.
    pub(super) invalid: Findings,
    /// Rows that cannot occur, or that have a value which the spec does not know.
    pub(super) broken: Findings,
    /// Invalid values that are the only fault of no row.
    pub(super) untested: Vec<Combination>,
    pub(super) unpinned: Vec<Unpinned>,
    /// The spec was read from a function, so the table owes its comparisons and no combinations.
    pub(super) is_of_code: bool,
    pub(super) warnings: Vec<Diagnostic>,
}

/// Rows of one sort. All are counted, and the first are listed.
#[derive(Debug, Clone, Default)]
pub(super) struct Findings {
    count: usize,
    listed: Vec<Finding>,
    /// The length of the listed reasons.
    bytes: usize,
}

#[derive(Debug, Clone)]
struct Finding {
    row: usize,
    line: usize,
    reason: String,
}

impl Findings {
    pub fn add(&mut self, row: usize, line: usize, reason: &str) {
        self.count += 1;
        if self.listed.len() < MOST_LISTED && self.bytes < MOST_LISTED_BYTES {
            self.bytes += reason.len();
            self.listed.push(Finding { row, line, reason: reason.to_owned() });
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Combination {
    text: String,
    value: Value,
}

impl Combination {
    pub fn new(model: &Model, pins: &Pins) -> Combination {
        Combination {
            text: describe_cells(model, pins.keys().copied(), &model.cells(pins)),
            value: Value::object(model.pins_as_json(pins)),
        }
    }
}

impl Audit {
    /// Whether every required combination is covered, and no row breaks the spec.
    ///
    /// A row that the subject must reject is a fair test and breaks nothing. One that cannot
    /// occur does, and so do a result that contradicts the spec and a category's value that is
    /// listed neither as valid nor as invalid.
    /// A table that tests any invalid value must test them all.
    pub fn passes(&self) -> bool {
        (if self.is_of_code { self.unpinned.is_empty() } else { self.coverage.missed == 0 })
            && self.broken.count == 0
            && (self.invalid.count == 0 || self.untested.is_empty())
    }

    /// What the table's valid rows cover.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// The warnings about the spec and the table.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The report for programs. It lists the first 1,000 missed combinations, and the first 10,000
    /// rows of each sort.
    pub fn to_json(&self) -> String {
        let finding = |finding: &Finding| {
            let reason = Value::text(&finding.reason);
            Value::object([
                ("row", Value::number(finding.row)),
                ("line", Value::number(finding.line)),
                ("reason", reason),
            ])
        };
        let findings = |all: &Findings| Value::Array(all.listed.iter().map(finding).collect());
        let combinations =
            |all: &[Combination]| Value::Array(all.iter().map(|each| each.value.clone()).collect());
        let report = Value::object([
            ("formatVersion", Value::number(FORMAT_VERSION)),
            ("name", Value::text(&self.name)),
            ("passes", Value::Bool(self.passes())),
            ("rows", Value::number(self.rows)),
            ("coverage", self.coverage.to_value()),
            ("missing", combinations(&self.missing)),
            ("brokenRowCount", Value::number(self.broken.count)),
            ("brokenRows", findings(&self.broken)),
            ("invalidRowCount", Value::number(self.invalid.count)),
            ("invalidRows", findings(&self.invalid)),
            ("untestedInvalidValues", combinations(&self.untested)),
            ("unpinned", Value::Array(self.unpinned.iter().map(|it| it.value.clone()).collect())),
        ]);
        report.pretty()
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (invalid, broken) = (self.invalid.count, self.broken.count);
        let valid = self.rows - invalid - broken;

        let (counts, missed) = match (self.is_of_code, self.unpinned.len()) {
            (false, _) => (self.coverage.counts(), self.coverage.missed),
            (true, 0) => ("each comparison that could be followed is pinned".to_owned(), 0),
            (true, count) => (format!("{} without a row", counted(count, "side")), 0),
        };
        write!(
            f,
            "{}: {} ({valid} valid, {invalid} invalid, {broken} breaking the spec); {counts}",
            self.name,
            counted(self.rows, "row"),
        )?;
        let rows = |all: &Findings| {
            all.listed.iter().map(|row| format!("line {}: {}", row.line, row.reason)).collect()
        };
        let texts = |all: &[Combination]| all.iter().map(|each| each.text.clone()).collect();
        let unpinned: Vec<String> = self.unpinned.iter().map(|it| it.text.clone()).collect();
        let sections: [(&str, u64, Vec<String>); 5] = [
            ("Rows that break the spec", broken as u64, rows(&self.broken)),
            (UNPINNED, unpinned.len() as u64, unpinned),
            ("Missed combinations", missed, texts(&self.missing)),
            ("Invalid rows, which cover no combination", invalid as u64, rows(&self.invalid)),
            (
                "Invalid values that no row tests alone",
                self.untested.len() as u64,
                texts(&self.untested),
            ),
        ];
        for (title, count, lines) in sections.into_iter().filter(|section| section.1 > 0) {
            write!(f, "\n\n{title} ({count}):")?;
            // A function's comparisons are what its audit is for.
            let most = if self.is_of_code && title == UNPINNED { lines.len() } else { MOST_SHOWN };
            lines.iter().take(most).try_for_each(|line| write!(f, "\n  {line}"))?;
            let shown = lines.len().min(most) as u64;
            if count > shown {
                write!(f, "\n  … and {} more", count - shown)?;
            }
        }
        Ok(())
    }
}
