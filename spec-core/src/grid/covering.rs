//! Covers and recounts a problem. A sub-model's rows act there as the values of one column.

use itertools::Itertools;

use super::composite::{Subtable, compose, contract, expand, spell_out};
use super::{Context, Grid, Law};
use crate::cover::{
    Cell, CoverError, FOREIGN, Group, Problem, Row, Settings, cover, proved_bound, shown_bound,
};
use crate::coverage::{Coverage, Recount, recount};
use crate::logic::Solver;
use crate::options::{Effort, Monitor, Strength};

impl Context<'_> {
    fn submodels(&self, grid: &Grid, strength: usize) -> Vec<Group> {
        let groups = self.model.submodels.iter().filter_map(|submodel| {
            let columns = grid.combined(self.model, submodel.columns.iter().copied());
            let strength = submodel.strength.map_or(strength, Strength::count).min(columns.len());
            (strength > 0).then_some(Group { columns, strength })
        });
        groups.collect()
    }

    /// Rows that start with the problem's seeds and cover it.
    pub fn cover(
        &self,
        grid: &Grid,
        problem: &Problem,
        strength: usize,
        settings: &Settings,
    ) -> Result<Vec<Row>, CoverError> {
        let submodels = self.submodels(grid, strength);
        if submodels.is_empty() {
            return Ok(cover(problem, settings)?.rows);
        }
        // Each on its own has the fewest rows. Constraints or shared columns can leave such a row
        // without partners, and then the sub-models are covered together.
        match cover_in_batches(problem, submodels.chunks(1), settings) {
            Ok(rows) if recount(&mut problem.solver(), &submodels, &rows, 0)?.missed == 0 => {
                Ok(rows)
            }
            Ok(_) | Err(CoverError::Contradiction) => {
                cover_in_batches(problem, [&submodels[..]], settings)
            }
            Err(error) => Err(error),
        }
    }

    /// Raises the lower bound of complete rows by what the laws make exclusive. That takes laws that
    /// read listed values alone, since any other value might let one case do the work of two.
    pub fn tighten(
        &self,
        problem: &Problem,
        solver: &Solver,
        rows: &[Row],
        effort: Effort,
        coverage: &mut Coverage,
    ) {
        let is_listed = |law: &&Law| law.columns.iter().all(|&id| !self.has_unlisted_values(id));
        let is_exact = self.model.submodels.is_empty() && self.laws.all().iter().all(is_listed);
        if is_exact && coverage.missed == 0 && effort != Effort::Fast {
            let is_called_off = || self.monitor.is_some_and(Monitor::should_stop);
            coverage.lower_bound =
                proved_bound(problem, solver, rows, (coverage.lower_bound, effort), &is_called_off);
        }
    }

    /// What the rows cover, with the first `keep` of the combinations that they miss.
    pub fn recount(
        &self,
        grid: &Grid,
        problem: &Problem,
        solver: &mut Solver,
        strength: usize,
        rows: &[Row],
        keep: usize,
    ) -> Result<(Coverage, Recount), CoverError> {
        let submodels = self.submodels(grid, strength);
        let inner;
        let counted = if submodels.is_empty() {
            problem
        } else {
            let own = problem.groups.iter().filter(|group| {
                group.strength > strength || group.columns != problem.groups[0].columns
            });
            inner = Problem {
                groups: submodels.iter().chain(own).cloned().collect(),
                seeds: Vec::new(),
                ..problem.clone()
            };
            &inner
        };
        let mut count = recount(solver, &counted.groups, rows, keep)?;
        let tables: Vec<Subtable> =
            submodels.iter().map(|group| Subtable::of(group, rows)).collect();
        if !tables.is_empty() && tables.iter().all(|table| !table.rows.is_empty()) {
            let outer = compose(counted, &problem.groups[..1], &tables)?;
            let rows: Vec<Row> = rows.iter().map(|row| contract(row, &tables)).collect();
            let across =
                recount(&mut outer.solver(), &outer.groups, &rows, keep - count.missing.len())?;
            count.covered += across.covered;
            count.missed += across.missed;
            // Rows of sub-models that share a column clash by design, which is no news.
            if submodels.iter().flat_map(|group| &group.columns).all_unique() {
                count.impossible = count.impossible.saturating_add(across.impossible);
            }
            let width = problem.columns.len();
            count.missing.extend(across.missing.iter().map(|each| spell_out(each, &tables, width)));
        }
        let Recount { covered, missed, impossible, .. } = count;
        let strength = problem.groups.first().map_or(0, |group| group.strength);
        let lower_bound = shown_bound(counted, solver, rows);
        Ok((Coverage { strength, covered, missed, impossible, not_reached: 0, lower_bound }, count))
    }
}

/// Covers each batch of sub-models in turn, and then the problem with their rows as values.
fn cover_in_batches<'g>(
    problem: &Problem,
    batches: impl IntoIterator<Item = &'g [Group]>,
    settings: &Settings,
) -> Result<Vec<Row>, CoverError> {
    let inner = Settings { deadline: None, monitor: None, ..*settings };
    let mut seeded = problem.clone();
    let mut tables = Vec::new();
    for groups in batches {
        seeded.groups = groups.to_vec();
        let rows = cover(&seeded, &inner)?.rows;
        // A seed keeps what it was given here, so that its part stays a row of these tables.
        let is_member = |column: &usize| groups.iter().any(|group| group.columns.contains(column));
        for (seed, row) in seeded.seeds.iter_mut().zip(&rows) {
            let is_foreign = row.contains(&FOREIGN);
            for column in (0..row.len()).filter(|column| is_foreign || is_member(column)) {
                seed[column] = Cell::of(row[column]);
            }
        }
        tables.extend(groups.iter().map(|group| Subtable::of(group, &rows)));
    }
    let mut rows = cover(&compose(&seeded, &problem.groups, &tables)?, settings)?.rows;
    for (at, row) in rows.iter_mut().enumerate() {
        expand(row, &tables, seeded.seeds.get(at));
    }
    Ok(rows)
}
