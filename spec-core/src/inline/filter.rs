//! Generates under filters: conditions that only the user's code can decide.
//!
//! A suite is first made without them, and often they allow all of it. Otherwise each is asked
//! about every combination of its columns' values, and its answers become a constraint.

use std::collections::HashSet;

use indexmap::IndexSet;
use itertools::Itertools;

use super::grid::{Ask, FilterGrid};
use crate::cover::{Group, Row};
use crate::coverage::{Combination, best_first, combinations};
use crate::error::{Diagnostic, Error, Note, Source, suggest};
use crate::expr::ColumnId;
use crate::model::{Condition, Model};
use crate::options::Options;
use crate::random::Random;
use crate::spec::Spec;
use crate::suite::Suite;

/// A filter whose columns have more rows than this is searched, and may lose combinations.
const MOST_ASKED: usize = 200_000;

/// How often the search tries for what is missing, and with how many rows in all each time.
const ROUNDS: usize = 8;
const ROWS_IN_ROUND: usize = 10_000;
const MOST_TRIES: usize = 250;

/// A function of the user's that says which values may be in a case together.
#[derive(Debug, Clone)]
pub struct Filter {
    /// What messages call it.
    pub name: String,
    /// The top-level columns that it reads. `None` is all of them.
    pub columns: Option<Vec<String>>,
    /// It is a type's own validation, so the user is told what it rules out.
    pub reports_losses: bool,
}

/// A suite in which every case is allowed by every filter.
pub fn generate(
    spec: &Spec,
    options: &Options,
    filters: &[Filter],
    ask: Ask,
) -> Result<Suite, Error> {
    let roots = filters.iter().map(|filter| filter.roots(&spec.model));
    let roots: Vec<Vec<ColumnId>> = roots.collect::<Result<_, _>>()?;
    let mut spec = spec.clone();
    let mut is_constraint = vec![false; filters.len()];
    let (mut warnings, mut unproved) = (Vec::new(), 0);
    loop {
        let mut suite = spec.generate(options)?;
        let refusals = refusals(&suite, &roots, ask)?;
        if refusals.iter().flatten().all(|&at| is_constraint[at]) {
            let mut refused = suite.cases().iter().zip(&refusals);
            if let Some(at) = refused.find_map(|(case, at)| at.filter(|_| case.is_valid())) {
                let message = format!("`{}` gave two answers for one case", filters[at].name);
                return Err(Error::plain(message, "make it depend on its arguments alone"));
            }
            // A spec file waives its constraints where an invalid value leaves no other way.
            let mut refusals = refusals.iter();
            suite.cases.retain(|_| refusals.next() == Some(&None));
            suite.warnings.extend(warnings);
            suite.coverage.withdraw_proof(unproved);
            return Ok(suite);
        }
        for (at, filter) in filters.iter().enumerate() {
            let grid = FilterGrid::new(&suite, &roots[at]);
            let all = (!is_constraint[at]).then(|| grid.all_rows(MOST_ASKED)).flatten();
            if all.is_none() && (is_constraint[at] || !refusals.contains(&Some(at))) {
                continue;
            }
            let survey = Survey::new(&grid, &suite, (at, &spec.model.constraints));
            let is_complete = all.is_some();
            let allowed = match all {
                Some(all) => {
                    let rows = all.into_iter().chain(survey.rows.iter().cloned()).unique();
                    grid.allowed(rows.collect(), survey.filter, ask)?
                }
                None => survey.search(ask)?,
            };
            if !allowed.iter().any(|row| grid.is_valid(row)) {
                let message = format!("`{}` allows no case", filter.name);
                let hint =
                    "it is asked only about the columns' own values: list one that it allows";
                return Err(Error::plain(message, hint));
            }
            if filter.reports_losses || !is_complete {
                let (count, warning) = survey.loss(&allowed, &filter.name, is_complete).unzip();
                unproved += count.filter(|_| !is_complete).unwrap_or(0);
                warnings.extend(warning);
            }
            spec = spec.with_constraint(grid.only(allowed, &filter.name));
            is_constraint[at] = true;
        }
    }
}

/// For each case, the first filter that does not allow it. Later ones are not asked about it.
fn refusals(suite: &Suite, roots: &[Vec<ColumnId>], ask: Ask) -> Result<Vec<Option<usize>>, Error> {
    let mut refusals = vec![None; suite.cases().len()];
    for (filter, roots) in roots.iter().enumerate() {
        let grid = FilterGrid::new(suite, roots);
        let rows: Vec<Row> = suite.cases().iter().map(|case| grid.row_of(case)).collect();
        let open = rows.iter().zip(&refusals).filter(|(_, refusal)| refusal.is_none());
        let open: IndexSet<Row> = open.map(|(row, _)| row.clone()).collect();
        let allowed = grid.allowed(open.into_iter().collect(), (filter, &[]), ask)?;
        let allowed: HashSet<Row> = allowed.into_iter().collect();
        for (row, refusal) in rows.iter().zip(&mut refusals) {
            *refusal = refusal.or((!allowed.contains(row)).then_some(filter));
        }
    }
    Ok(refusals)
}

impl Filter {
    fn roots(&self, model: &Model) -> Result<Vec<ColumnId>, Error> {
        let name_of = |id: ColumnId| model.column(id).path.as_str();
        let find = |name: &String| {
            model.top_level().find(|&id| name_of(id) == name).ok_or_else(|| {
                let message = format!("`{}` reads `{name}`, which is not a column", self.name);
                Error::plain(message, suggest(name, model.top_level().map(name_of)))
            })
        };
        let roots: Vec<ColumnId> = match &self.columns {
            Some(names) => names.iter().map(find).collect::<Result<_, _>>()?,
            None => model.top_level().collect(),
        };
        let is_read = |id: ColumnId| model.lineage(id).any(|id| roots.contains(&id));
        match model.ids().find(|&id| model.column(id).formula.is_some() && is_read(id)) {
            Some(id) => Err(Error::plain(
                format!("`{}` reads `{}`, which is a formula", self.name, name_of(id)),
                "read the columns that it is made of, or write an expression",
            )),
            None => Ok(roots),
        }
    }
}

/// What one filter allows of the combinations in a suite that was made without it.
struct Survey<'a> {
    grid: &'a FilterGrid<'a>,
    /// Its position, and the constraints that come before it.
    filter: (usize, &'a [Condition]),
    /// The suite's rows.
    rows: Vec<Row>,
    /// One group, of all the grid's columns.
    groups: [Group; 1],
}

impl<'a> Survey<'a> {
    fn new(grid: &'a FilterGrid, suite: &Suite, filter: (usize, &'a [Condition])) -> Self {
        let rows: IndexSet<Row> = suite.cases().iter().map(|case| grid.row_of(case)).collect();
        let strength = suite.coverage().strength().min(grid.width());
        let groups = [Group { columns: (0..grid.width()).collect(), strength }];
        Survey { grid, filter, rows: rows.into_iter().collect(), groups }
    }

    /// The combinations in the valid ones of these rows.
    fn held_by(&self, rows: &[Row]) -> IndexSet<Combination> {
        let valid = rows.iter().filter(|row| self.grid.is_valid(row));
        let all = valid.flat_map(|row| combinations(row, &self.groups));
        all.filter(|cells| cells.iter().all(|&cell| self.grid.combines(cell))).collect()
    }

    /// Few allowed rows that hold every combination for which one was found.
    ///
    /// A missing combination is tried in rows that are known to be allowed, and in random ones.
    fn search(&self, ask: Ask) -> Result<Vec<Row>, Error> {
        let own = self.grid.allowed(self.rows.clone(), self.filter, ask)?;
        let mut found: Vec<Row> = own.iter().filter(|it| self.grid.is_valid(it)).cloned().collect();
        let (mut missing, mut counted) = (self.held_by(&self.rows), 0);
        let mut random = Random::new(0, 0);
        for _ in 0..ROUNDS {
            let held = self.held_by(&found[counted..]);
            missing.retain(|combination| !held.contains(combination));
            counted = found.len();
            let tries = (ROWS_IN_ROUND / missing.len().max(1)).clamp(1, MOST_TRIES);
            let mut rows = IndexSet::new();
            for combination in missing.iter().flat_map(|it| std::iter::repeat_n(it, tries)) {
                let base = found.get(random.below(2 * found.len().max(1)));
                let wanted = |at: usize| {
                    let own = combination.iter().find(|cell| cell.0 == at);
                    own.map(|cell| cell.1).or(base.map(|row| row[at]))
                };
                rows.insert(self.grid.random_row(wanted, &mut random));
            }
            rows.retain(|row| self.grid.is_valid(row));
            found.extend(self.grid.allowed(rows.into_iter().collect(), self.filter, ask)?);
        }
        let needed = best_first(&found, &self.groups, 0).take_while(|&(_, gain)| gain > 0);
        Ok(needed.map(|(at, _)| found[at].clone()).chain(own).collect())
    }

    /// How many combinations the allowed rows lack, and a warning of them.
    fn loss(&self, allowed: &[Row], name: &str, is_proved: bool) -> Option<(u64, Diagnostic)> {
        let (wanted, held) = (self.held_by(&self.rows), self.held_by(allowed));
        let lost: Vec<&Combination> = wanted.difference(&held).collect();
        let example = self.grid.describe(lost.first()?);
        let share = format!("{} of {} combinations, such as {example}", lost.len(), wanted.len());
        let note = if is_proved {
            Note::unplaced(format!("`{name}` rules out {share}"), "")
        } else {
            let message = format!(
                "no case that `{name}` allows was found for {share}; its columns have too many \
                 values to try all"
            );
            Note::unplaced(message, "split it into conditions that each read fewer columns")
        };
        Some((lost.len() as u64, note.into_warning().locate(&Source::nameless(""))))
    }
}
