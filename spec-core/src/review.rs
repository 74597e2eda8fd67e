//! Audits a table of cases that a user brings.

use std::collections::HashSet;
use std::fmt;

use crate::audit::Coverage;
use crate::error::{Diagnostic, Error, Note, Notes, Span};
use crate::expr::ColumnId;
use crate::grid::Context;
use crate::judge::describe_cells;
use crate::options::{Choices, Negatives};
use crate::plan::{Planner, Status};
use crate::read::Rows;
use crate::spec::{Model, Pick, Pins};
use crate::value::Value;

const FORMAT_VERSION: u32 = 1;

/// The missed combinations that are kept, and the lines of each list that are shown as text.
const MOST_KEPT: usize = 1_000;
const MOST_SHOWN: usize = 20;

/// What a table of cases covers and misses, and which of its rows break the spec.
///
/// `Display` is a report for people.
#[derive(Debug, Clone)]
pub struct Audit {
    name: String,
    rows: usize,
    coverage: Coverage,
    missing: Vec<Combination>,
    /// Rows that the subject must reject. They cover no combination.
    invalid: Vec<Finding>,
    /// Rows that cannot occur, or that have a value which the spec does not know.
    broken: Vec<Finding>,
    /// Invalid values that are the only fault of no row.
    untested: Vec<Combination>,
    warnings: Vec<Diagnostic>,
}

#[derive(Debug, Clone)]
struct Finding {
    row: usize,
    line: usize,
    reason: String,
}

#[derive(Debug, Clone)]
struct Combination {
    text: String,
    value: Value,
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
    let (mut valid, mut invalid, mut broken) = (Vec::new(), Vec::new(), Vec::new());
    let mut tested: HashSet<(ColumnId, Pick)> = HashSet::new();
    let (mut line, mut counted) = (1, 0);
    for (at, (span, given)) in table.rows.iter().enumerate() {
        line +=
            table.source.slice(Span::from(counted..span.start.max(counted))).matches('\n').count();
        counted = span.start.max(counted);
        let finding = |reason| Finding { row: at + 1, line, reason };
        let seed = planner.adopt(given);
        let mislabel = seed
            .as_ref()
            .ok()
            .and_then(|seed| table.contradiction(*span, seed.status == Status::Valid));
        match seed {
            Err(why) => broken.push(finding(why)),
            Ok(seed) if seed.status == Status::Valid && mislabel.is_some() => {
                broken.extend(mislabel.map(|why| finding(why.into())))
            }
            Ok(seed) if seed.status == Status::Valid => valid.push(planner.row_given(given, &seed)),
            Ok(seed) => {
                if let Status::Value(id) = seed.status {
                    tested.insert((id, seed.pins[&id].clone()));
                }
                let (is_misspelt, reason) = planner.faults(&seed.pins).map_err(fail)?;
                match mislabel {
                    Some(why) => broken.push(finding(format!("{why}, but {reason}"))),
                    None if is_misspelt => broken.push(finding(reason)),
                    None => invalid.push(finding(reason)),
                }
            }
        }
    }
    let (coverage, count) = planner.recount(&valid, MOST_KEPT, &mut notes).map_err(fail)?;
    let wrong = model
        .ids()
        .flat_map(|id| context.values[id.0].invalid.keys().map(move |pick| (id, pick.clone())));
    let mut wrong: Vec<(ColumnId, Pick)> = wrong.filter(|value| !tested.contains(value)).collect();
    wrong.retain(|(id, pick)| {
        planner.scheme.negatives != Negatives::None && planner.can_test_alone(*id, pick)
    });
    Ok(Audit {
        name: model.name.clone(),
        rows: table.rows.len(),
        coverage,
        missing: count
            .missing
            .iter()
            .map(|cells| Combination::new(model, &planner.grid.pins(cells)))
            .collect(),
        invalid,
        broken,
        untested: wrong
            .into_iter()
            .map(|value| Combination::new(model, &Pins::from([value])))
            .collect(),
        warnings: [notes.finish(&model.source)?, table.notes.clone().finish(&table.source)?]
            .concat(),
    })
}

impl Combination {
    fn new(model: &Model, pins: &Pins) -> Combination {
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
    /// occur does, and so does a category's value that is listed neither as valid nor as invalid.
    /// A table that tests any invalid value must test them all.
    pub fn passes(&self) -> bool {
        self.coverage.missed == 0
            && self.broken.is_empty()
            && (self.invalid.is_empty() || self.untested.is_empty())
    }

    /// What the table's valid rows cover.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// The warnings about the spec and the table.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The report for programs. It lists the first 1,000 missed combinations.
    pub fn to_json(&self) -> String {
        let finding = |finding: &Finding| {
            let reason = Value::text(&finding.reason);
            Value::object([
                ("row", Value::number(finding.row)),
                ("line", Value::number(finding.line)),
                ("reason", reason),
            ])
        };
        let findings = |findings: &[Finding]| Value::Array(findings.iter().map(finding).collect());
        let combinations =
            |all: &[Combination]| Value::Array(all.iter().map(|each| each.value.clone()).collect());
        let report = Value::object([
            ("formatVersion", Value::number(FORMAT_VERSION)),
            ("name", Value::text(&self.name)),
            ("passes", Value::Bool(self.passes())),
            ("rows", Value::number(self.rows)),
            ("coverage", self.coverage.to_value()),
            ("missing", combinations(&self.missing)),
            ("brokenRows", findings(&self.broken)),
            ("invalidRows", findings(&self.invalid)),
            ("untestedInvalidValues", combinations(&self.untested)),
        ]);
        report.pretty()
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (invalid, broken) = (self.invalid.len(), self.broken.len());
        let valid = self.rows - invalid - broken;
        let plural = if self.rows == 1 { "" } else { "s" };
        write!(
            f,
            "{}: {} row{plural} ({valid} valid, {invalid} invalid, {broken} breaking the spec); {}",
            self.name,
            self.rows,
            self.coverage.counts()
        )?;
        let rows = |all: &[Finding]| {
            all.iter().map(|row| format!("line {}: {}", row.line, row.reason)).collect()
        };
        let texts = |all: &[Combination]| all.iter().map(|each| each.text.clone()).collect();
        let sections: [(&str, u64, Vec<String>); 4] = [
            ("Rows that break the spec", broken as u64, rows(&self.broken)),
            ("Missed combinations", self.coverage.missed, texts(&self.missing)),
            ("Invalid rows, which cover no combination", invalid as u64, rows(&self.invalid)),
            (
                "Invalid values that no row tests alone",
                self.untested.len() as u64,
                texts(&self.untested),
            ),
        ];
        for (title, count, lines) in sections.into_iter().filter(|section| section.1 > 0) {
            write!(f, "\n\n{title} ({count}):")?;
            lines.iter().take(MOST_SHOWN).try_for_each(|line| write!(f, "\n  {line}"))?;
            if count > MOST_SHOWN as u64 {
                write!(f, "\n  … and {} more", count - MOST_SHOWN as u64)?;
            }
        }
        Ok(())
    }
}
