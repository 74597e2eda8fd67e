//! A problem in which one column stands for the rows of several.

use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::cover::{Cell, Column, CoverError, FOREIGN, Group, Problem, Row};
use crate::logic::{Circuit, Gate, Index, Node};

/// A sub-model's columns and its distinct rows.
pub(super) struct Subtable {
    columns: Vec<usize>,
    pub rows: IndexSet<Row>,
}

impl Subtable {
    pub fn of(group: &Group, rows: &[Row]) -> Subtable {
        let parts =
            rows.iter().map(|row| group.columns.iter().map(|&column| row[column]).collect::<Row>());
        Subtable {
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
///
/// That column is their *carrier*: its values are the table's rows, and constraints on a replaced
/// column are rewritten to read it. The replaced ones keep their places with one value, so that no
/// position moves. A column in two tables has the first as its carrier, and the two must agree.
/// The first group is that of all columns, and so takes every carrier.
pub(super) fn compose(
    problem: &Problem,
    groups: &[Group],
    tables: &[Subtable],
) -> Result<Problem, CoverError> {
    let mut outer = Problem { columns: problem.columns.clone(), ..Problem::default() };
    let mut rewriter =
        Rewriter { from: &problem.circuit, carriers: HashMap::new(), done: HashMap::new() };
    for table in tables {
        // The highest indices stand for open and foreign cells.
        let size = Index::try_from(table.rows.len()).ok().filter(|&size| size < Index::MAX / 2);
        let size = size.ok_or(CoverError::SolverBudget)?.max(1);
        let carrier = outer.columns.len();
        outer.columns.push(Column { size, owed: size, weights: Vec::new() });
        for (at, &column) in table.columns.iter().enumerate() {
            outer.columns[column] = Column { size: 1, ..Column::default() };
            let values: Vec<Index> = table.rows.iter().map(|row| row[at]).collect();
            let (first, theirs) =
                rewriter.carriers.entry(column).or_insert((carrier, values.clone()));
            if *first != carrier {
                outer.constraints.push(agree(
                    &mut outer.circuit,
                    (*first, theirs),
                    (carrier, &values),
                ));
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
        cells.extend(tables.iter().map(|table| Cell::of(table.index_of(&row))));
        outer.seeds.push(cells);
    }
    Ok(outer)
}

/// Says that two tables have the same value in a column that they share. Each comes as its own
/// column, and the value that each of its rows has in the shared one.
fn agree(circuit: &mut Circuit, first: (usize, &[Index]), second: (usize, &[Index])) -> Gate {
    let rows_with = |value: &Index| {
        let rows = second.1.iter().positions(|own| own == value).map(|at| at as Index);
        circuit.is_in(second.0, rows)
    };
    let branches = first.1.iter().map(rows_with).collect();
    circuit.switch(first.0, branches)
}

/// A row of the problem, as one of the composed problem.
pub(super) fn contract(row: &[Index], tables: &[Subtable]) -> Row {
    let mut outer = row.to_vec();
    tables.iter().flat_map(|table| &table.columns).for_each(|&column| outer[column] = 0);
    outer.extend(tables.iter().map(|table| table.index_of(row)));
    outer
}

/// The reverse of [`contract`]. What no table has comes from the seed.
pub(super) fn expand(row: &mut Row, tables: &[Subtable], seed: Option<&Vec<Cell>>) {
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

/// A combination of the composed problem, as values of the `width` columns that users know.
pub(super) fn spell_out(
    combination: &[(usize, Index)],
    tables: &[Subtable],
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
