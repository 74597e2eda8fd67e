//! Covers and recounts a problem. A sub-model's rows act there as the values of one column.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::scheme::as_count;
use super::{Context, Grid};
use crate::audit::{Coverage, Recount, recount};
use crate::cover::{Cell, Column, FOREIGN, Failure, Group, Problem, Settings, cover, lower_bound};
use crate::logic::{Circuit, Gate, Index, Node};

type Row = Vec<Index>;

impl Context<'_> {
    fn submodels(&self, grid: &Grid, strength: usize) -> Vec<Group> {
        let groups = self.model.submodels.iter().filter_map(|submodel| {
            let columns = grid.combined(self.model, submodel.columns.iter().copied());
            let strength = submodel.strength.map_or(strength, as_count).min(columns.len());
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
            count.impossible += across.impossible;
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

/// A sub-model's columns and its distinct rows.
struct Table {
    columns: Vec<usize>,
    rows: IndexSet<Row>,
}

impl Table {
    fn of(group: &Group, rows: &[Row]) -> Table {
        let parts =
            rows.iter().map(|row| group.columns.iter().map(|&column| row[column]).collect::<Row>());
        Table {
            columns: group.columns.clone(),
            rows: parts.filter(|part| !part.contains(&FOREIGN)).collect(),
        }
    }

    fn index_of(&self, row: &[Index]) -> Index {
        let part: Row = self.columns.iter().map(|&column| row[column]).collect();
        self.rows.get_index_of(&part).map_or(FOREIGN, |at| at as Index)
    }
}

/// The problem in which a column for each table, after the others, replaces the table's columns.
fn compose(problem: &Problem, groups: &[Group], tables: &[Table]) -> Result<Problem, Failure> {
    let mut outer = Problem { columns: problem.columns.clone(), ..Problem::default() };
    let mut rewriter =
        Rewriter { from: &problem.circuit, carriers: HashMap::new(), done: HashMap::new() };
    for table in tables {
        let size = Index::try_from(table.rows.len()).ok().filter(|&size| size < Index::MAX / 2);
        let size = size.ok_or(Failure::SolverBudget)?.max(1);
        let carrier = outer.columns.len();
        outer.columns.push(Column { size, owed: size, weights: Vec::new() });
        for (at, &column) in table.columns.iter().enumerate() {
            outer.columns[column] = Column { size: 1, ..Column::default() };
            let values: Vec<Index> = table.rows.iter().map(|row| row[at]).collect();
            let (first, theirs) =
                rewriter.carriers.entry(column).or_insert((carrier, values.clone()));
            if *first != carrier {
                let same = |value: &Index| {
                    (0..)
                        .zip(&values)
                        .filter(|(_, own)| *own == value)
                        .map(|(at, _)| at)
                        .collect::<Vec<_>>()
                };
                let branches =
                    theirs.iter().map(|value| outer.circuit.is_in(carrier, same(value))).collect();
                outer.constraints.push(outer.circuit.switch(*first, branches));
            }
        }
    }
    outer
        .constraints
        .extend(problem.constraints.iter().map(|&gate| rewriter.rewrite(gate, &mut outer.circuit)));
    for group in groups {
        let carrier =
            |column: &usize| rewriter.carriers.get(column).map_or(*column, |carried| carried.0);
        let mut columns: Vec<usize> = group.columns.iter().map(carrier).collect();
        if group.columns == groups[0].columns {
            columns.extend(problem.columns.len()..outer.columns.len());
        }
        columns.sort_unstable();
        columns.dedup();
        outer.groups.push(Group { strength: group.strength.min(columns.len()), columns });
    }
    for seed in &problem.seeds {
        let row: Row = seed
            .iter()
            .map(|cell| if let Cell::Value(index) = cell { *index } else { FOREIGN })
            .collect();
        let mut cells = seed.clone();
        rewriter.carriers.keys().for_each(|&column| cells[column] = Cell::Value(0));
        cells.extend(tables.iter().map(|table| match table.index_of(&row) {
            FOREIGN => Cell::Foreign,
            index => Cell::Value(index),
        }));
        outer.seeds.push(cells);
    }
    Ok(outer)
}

fn contract(row: &[Index], tables: &[Table]) -> Row {
    let mut outer = row.to_vec();
    tables.iter().flat_map(|table| &table.columns).for_each(|&column| outer[column] = 0);
    outer.extend(tables.iter().map(|table| table.index_of(row)));
    outer
}

fn expand(row: &mut Row, tables: &[Table], seed: Option<&Vec<Cell>>) {
    let chosen = row.split_off(row.len() - tables.len());
    for (table, index) in tables.iter().zip(chosen) {
        for (at, &column) in table.columns.iter().enumerate() {
            row[column] = match (table.rows.get_index(index.into()), seed.map(|seed| seed[column]))
            {
                (Some(values), _) => values[at],
                (None, Some(Cell::Value(index))) => index,
                _ => FOREIGN,
            };
        }
    }
}

fn spell_out(
    combination: &[(usize, Index)],
    tables: &[Table],
    width: usize,
) -> Vec<(usize, Index)> {
    let cells =
        |&(column, index): &(usize, Index)| match column.checked_sub(width).map(|at| &tables[at]) {
            Some(table) => {
                table.columns.iter().copied().zip(table.rows[usize::from(index)].clone()).collect()
            }
            None => vec![(column, index)],
        };
    combination.iter().flat_map(cells).collect()
}

/// Copies gates, so that they read a table's column in place of the columns in it.
struct Rewriter<'a> {
    from: &'a Circuit,
    /// For each column in a table, the table's column and the value that each of its rows has.
    carriers: HashMap<usize, (usize, Vec<Index>)>,
    done: HashMap<Gate, Gate>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, gate: Gate, to: &mut Circuit) -> Gate {
        if let Some(&done) = self.done.get(&gate) {
            return done;
        }
        let from = self.from;
        let mut all =
            |gates: &[Gate]| gates.iter().map(|&gate| self.rewrite(gate, to)).collect::<Vec<_>>();
        let copy = match from.node(gate) {
            Node::Constant(_) => gate,
            Node::Not(inner) => {
                let inner = all(&[*inner])[0];
                to.not(inner)
            }
            Node::And(gates) => {
                let gates = all(gates);
                to.and(gates)
            }
            Node::Or(gates) => {
                let gates = all(gates);
                to.or(gates)
            }
            Node::In { column, values } => match self.carriers.get(column) {
                Some((carrier, held)) => to.switch(
                    *carrier,
                    held.iter().map(|value| Gate::constant(values.contains(value))).collect(),
                ),
                None => to.is_in(*column, values.iter().copied()),
            },
            Node::Switch { column, branches } => {
                let branches = all(branches);
                match self.carriers.get(column) {
                    Some((carrier, held)) => to.switch(
                        *carrier,
                        held.iter().map(|&value| branches[usize::from(value)]).collect(),
                    ),
                    None => to.switch(*column, branches),
                }
            }
        };
        self.done.insert(gate, copy);
        copy
    }
}
