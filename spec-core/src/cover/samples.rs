//! Random small problems, and what brute force says about them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{Cell, Column, Group, Problem, Settings};
use crate::logic::{Circuit, Gate, Index};
use crate::options::Effort;
use crate::random::Random;

pub(crate) type Cells = Vec<(usize, Index)>;
type Join = fn(&mut Circuit, usize, Vec<Gate>) -> Gate;

pub(crate) fn settings(effort: Effort) -> Settings<'static> {
    Settings { effort, seed: 1, ..Settings::QUICK }
}

/// Unconstrained columns of these sizes, in one group.
pub(crate) fn plain(sizes: &[Index], strength: usize) -> Problem {
    let column = |&size| Column { size, owed: size, weights: Vec::new() };
    Problem {
        columns: sizes.iter().map(column).collect(),
        groups: vec![Group { columns: (0..sizes.len()).collect(), strength }],
        ..Problem::default()
    }
}

/// The gate that holds where `accepts` the sum of these columns' indices.
pub(crate) fn sum(
    problem: &mut Problem,
    columns: &[usize],
    accepts: impl Fn(usize) -> bool,
) -> Gate {
    let size = |column: usize| usize::from(problem.columns[column].size);
    let most: usize = columns.iter().map(|&column| size(column) - 1).sum();
    let mut by_total: Vec<Gate> = (0..=most).map(|total| Gate::constant(accepts(total))).collect();
    for &column in columns.iter().rev() {
        let switch = |branches: &[Gate]| problem.circuit.switch(column, branches.to_vec());
        by_total = by_total.windows(size(column)).map(switch).collect();
    }
    by_total[0]
}

/// A problem with any mix of constraints, groups, auxiliary values, weights and seeds.
pub(crate) fn random_problem(seed: u64) -> Problem {
    let random = &mut Random::new(seed, 0);
    let mut problem = Problem::default();
    let width = 1 + random.below(8);
    for _ in 0..width {
        let size = 1 + random.below(if width > 6 { 3 } else { 4 }) as Index;
        let owed = if random.below(5) == 0 { random.below(size.into()) as Index } else { size };
        let weighted = if random.below(6) == 0 { owed } else { 0 };
        let weights = (0..weighted).map(|_| 1 + random.below(9) as u32).collect();
        problem.columns.push(Column { size, owed, weights });
    }
    // The last column stays unconstrained, so that a seed may be foreign there.
    let constrained = width - 1;
    for _ in 0..random.below(4).min(constrained) {
        let gate = random_gate(&mut problem, constrained, 2, random);
        problem.constraints.push(gate);
    }
    for _ in 0..random.below(4) {
        let joins = |&column: &usize| problem.columns[column].owed > 0 && random.below(5) > 0;
        let columns: Vec<usize> = (0..width).filter(joins).collect();
        let strength = [1, 2, 2, 2, 3, 3, 4, 5, 6, width][random.below(10)].min(columns.len());
        if strength > 0 {
            problem.groups.push(Group { columns, strength });
        }
    }
    for _ in 0..random.below(2) * random.below(5) {
        let cell = |column: usize| match random.below(5) {
            0 if column == constrained => Cell::Foreign,
            1 | 2 => Cell::Value(random.below(problem.columns[column].size.into()) as Index),
            _ => Cell::Open,
        };
        let seed: Vec<Cell> = (0..width).map(cell).collect();
        // A foreign seed comes with a promise that the constraints hold.
        let is_stuck = || !allowed_rows(&problem).iter().any(|row| fits(&seed, row));
        if !(seed.contains(&Cell::Foreign) && is_stuck()) {
            problem.seeds.push(seed);
        }
    }
    problem
}

fn random_gate(problem: &mut Problem, width: usize, depth: usize, random: &mut Random) -> Gate {
    let column = random.below(width);
    let size = problem.columns[column].size;
    let kind = if depth == 0 { 0 } else { random.below(7) };
    let mut inputs = |problem: &mut Problem, count: Index| -> Vec<Gate> {
        (0..count).map(|_| random_gate(problem, width, depth - 1, random)).collect()
    };
    let (inputs, join): (_, Join) = match kind {
        0 => return problem.circuit.is_in(column, (0..size).filter(|_| random.below(3) > 0)),
        1 => {
            let columns: Vec<usize> = (0..width).filter(|_| random.below(3) > 0).collect();
            let (target, exact) = (random.below(columns.len() + 2), random.below(2) == 0);
            return sum(problem, &columns, |total| total == target || (!exact && total < target));
        }
        2 => (inputs(problem, 1), |circuit, _, inputs| circuit.not(inputs[0])),
        3 => (inputs(problem, 2), |circuit, _, inputs| circuit.and(inputs)),
        4 => (inputs(problem, size), Circuit::switch),
        _ => (inputs(problem, 2), |circuit, _, inputs| circuit.or(inputs)),
    };
    join(&mut problem.circuit, column, inputs)
}

pub(crate) fn fits(seed: &[Cell], row: &[Index]) -> bool {
    seed.iter().zip(row).all(|(cell, &value)| match *cell {
        Cell::Value(wanted) => wanted == value,
        Cell::Open | Cell::Foreign => true,
    })
}

pub(crate) fn is_allowed(problem: &Problem, row: &[Index]) -> bool {
    problem.constraints.iter().all(|&gate| problem.circuit.holds(gate, row))
}

pub(crate) fn allowed_rows(problem: &Problem) -> Vec<Vec<Index>> {
    let rows = problem.columns.iter().map(|column| 0..column.size).multi_cartesian_product();
    rows.filter(|row| is_allowed(problem, row)).collect()
}

/// Each set of columns that a group asks for, with its number of combinations.
pub(crate) fn column_sets(problem: &Problem) -> BTreeMap<Vec<usize>, u64> {
    let sets =
        problem.groups.iter().flat_map(|g| g.columns.iter().copied().combinations(g.strength));
    let size = |set: &[usize]| set.iter().map(|&c| u64::from(problem.columns[c].owed)).product();
    sets.map(|set| (set.clone(), size(&set))).collect()
}

/// The combinations of owed values that the rows hold.
pub(crate) fn held(problem: &Problem, rows: &[Vec<Index>]) -> BTreeSet<Cells> {
    let mut held = BTreeSet::new();
    for set in column_sets(problem).keys() {
        let owes = |row: &&Vec<Index>| set.iter().all(|&c| row[c] < problem.columns[c].owed);
        held.extend(rows.iter().filter(owes).map(|row| set.iter().map(|&c| (c, row[c])).collect()));
    }
    held
}
