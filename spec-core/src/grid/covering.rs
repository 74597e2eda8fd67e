//! Covers and recounts a problem. A sub-model's rows act there as the values of one column.

use itertools::Itertools;

use super::composite::{Row, Table, compose, contract, expand, spell_out};
use super::{Context, Grid};
use crate::audit::{Coverage, Recount, recount};
use crate::cover::{Cell, FOREIGN, Failure, Group, Problem, Settings, cover, lower_bound};
use crate::options::Strength;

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
    ) -> Result<Vec<Row>, Failure> {
        let submodels = self.submodels(grid, strength);
        if submodels.is_empty() {
            return Ok(cover(problem, settings)?.rows);
        }
        let inner = Settings { deadline: None, monitor: None, ..*settings };
        // Each on its own has the fewest rows. Constraints or shared columns can leave such a row
        // without partners, and then the sub-models are covered together.
        for is_apart in [true, false] {
            let mut seeded = problem.clone();
            let mut tables = Vec::new();
            for groups in submodels.chunks(if is_apart { 1 } else { submodels.len() }) {
                seeded.groups = groups.to_vec();
                let rows = cover(&seeded, &inner)?.rows;
                for (seed, row) in seeded.seeds.iter_mut().zip(&rows) {
                    let is_foreign = row.contains(&FOREIGN);
                    for column in (0..row.len()).filter(|c| {
                        is_foreign || groups.iter().any(|group| group.columns.contains(c))
                    }) {
                        seed[column] = if row[column] == FOREIGN {
                            Cell::Foreign
                        } else {
                            Cell::Value(row[column])
                        };
                    }
                }
                tables.extend(groups.iter().map(|group| Table::of(group, &rows)));
            }
            let outer = compose(&seeded, &problem.groups, &tables)?;
            let mut rows = match cover(&outer, settings) {
                Err(Failure::Contradiction) if is_apart => continue,
                array => array?.rows,
            };
            for (at, row) in rows.iter_mut().enumerate() {
                expand(row, &tables, seeded.seeds.get(at));
            }
            seeded.groups.clone_from(&submodels);
            if !is_apart || recount(&seeded, &rows, 0)?.missed == 0 {
                return Ok(rows);
            }
        }
        Err(Failure::Contradiction)
    }

    /// What the rows cover, with the first `keep` of the combinations that they miss.
    pub fn recount(
        &self,
        grid: &Grid,
        problem: &Problem,
        strength: usize,
        rows: &[Row],
        keep: usize,
    ) -> Result<(Coverage, Recount), Failure> {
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
        let mut count = recount(counted, rows, keep)?;
        let tables: Vec<Table> = submodels.iter().map(|group| Table::of(group, rows)).collect();
        if !tables.is_empty() && tables.iter().all(|table| !table.rows.is_empty()) {
            let outer = compose(counted, &problem.groups[..1], &tables)?;
            let rows: Vec<Row> = rows.iter().map(|row| contract(row, &tables)).collect();
            let across = recount(&outer, &rows, keep - count.missing.len())?;
            count.covered += across.covered;
            count.missed += across.missed;
            // Rows of sub-models that share a column clash by design, which is no news.
            if submodels.iter().flat_map(|group| &group.columns).all_unique() {
                count.impossible += across.impossible;
            }
            count.missing.extend(
                across
                    .missing
                    .iter()
                    .map(|combination| spell_out(combination, &tables, problem.columns.len())),
            );
        }
        let Recount { covered, missed, impossible, .. } = count;
        let strength = problem.groups.first().map_or(0, |group| group.strength);
        Ok((
            Coverage {
                strength,
                covered,
                missed,
                impossible,
                lower_bound: lower_bound(counted, rows),
            },
            count,
        ))
    }
}
