//! Proves how many rows the pairs need.
//!
//! A [clique](super::clique) gives a bound. Where that falls just short of an array's size, a SAT solver
//! is asked for an array with one row fewer, in which each of the clique's pairs has its row. It hears
//! of the other pairs only as its answers miss them, and of those that fit the fewest rows first.

use super::bits::{self, Sets};
use super::clique::{Candidate, Seats, candidates, largest_clique};
use super::is_tangled;
use super::universe::Universe;
use crate::cover::budget::Budget;
use crate::cover::{Problem, Row, plan};
use crate::logic::{Copies, Formula, Solver};
use crate::options::Effort;

/// With more rows than this beyond the clique, the solver is lost among their permutations.
const MAX_SPARE_ROWS: usize = 2;
/// The pairs that the solver hears of after each answer.
const PAIRS_PER_ROUND: usize = 200;

/// No fewer rows cover the problem, given that `known` are needed. The seeds do not count.
///
/// The `rows` hold every allowed combination, and constraints read no column that has more values
/// than the problem knows. Only then do the rows show what excludes what.
pub(crate) fn proved_bound(
    problem: &Problem,
    solver: &Solver,
    rows: &[Row],
    (known, effort): (usize, Effort),
    is_called_off: &dyn Fn() -> bool,
) -> usize {
    if known >= rows.len() || problem.constraints.is_empty() {
        return known;
    }
    let (listed, plan) = plan::divide(problem, solver.domains());
    let is_worth_it = listed.is_empty() && is_tangled(solver);
    let Some(columns) = plan.pairwise_columns().filter(|_| is_worth_it) else { return known };
    let formula = solver.formula();
    let universe = Universe::new(&formula, solver, columns, rows);
    let budget = &mut Budget::new(u64::MAX, None, is_called_off);
    fewest_rows(&universe, &formula, &universe.items.held_by(rows), (known, effort), budget)
}

/// The steps that the solver may take over an array of so many rows, or none if it is too large.
pub(super) fn solver_steps(formula: &Formula, rows: usize, effort: Effort) -> u64 {
    let size = (formula.size() * rows) as u64;
    match effort {
        // A small spec must stay quick.
        Effort::Fast | Effort::Normal if size <= 20_000 => size * size / 32,
        Effort::Max if size <= 400_000 => size * 6_000,
        _ => 0,
    }
}

/// No fewer rows hold every allowed pair, given that `known` are needed. `held` has the items of a
/// complete array. The answer depends on nothing else, unless the `budget` calls it off.
pub(super) fn fewest_rows(
    universe: &Universe,
    formula: &Formula,
    held: &Sets,
    (known, effort): (usize, Effort),
    budget: &mut Budget,
) -> usize {
    let candidates = candidates(universe, formula.propagator.clone(), held);
    let clique = largest_clique(universe, &candidates, (known, effort), budget);
    let rows = held.len() - 1;
    let steps = solver_steps(formula, held.len(), effort);
    let is_near = (clique.len()..=clique.len() + MAX_SPARE_ROWS).contains(&rows) && steps > 0;
    let budget = &mut budget.with_steps(steps);
    if is_near && are_too_few(universe, formula, (rows, &clique), candidates.concat(), budget) {
        return held.len();
    }
    clique.len().max(known)
}

/// `wanted` are the pairs that are likely to be hard to fit in.
fn are_too_few(
    universe: &Universe,
    formula: &Formula,
    (rows, clique): (usize, &[&Candidate]),
    mut wanted: Vec<Candidate>,
    budget: &mut Budget,
) -> bool {
    let items = &universe.items;
    let literals = |pair: &Candidate| [0, 1].map(|at| items.literals[pair[at] as usize]);
    let (mut copies, mut seats) = (Copies::new(formula, rows), Seats::new(universe, clique.len()));
    for (row, pair) in clique.iter().enumerate() {
        seats.sit(row, pair);
        copies.require(literals(pair), [row]);
    }
    while !wanted.is_empty() && budget.spend((40 * wanted.len() + 8 * rows * items.len()) as u64) {
        wanted.sort_by_cached_key(|pair| seats.rivals(pair).count());
        for pair in wanted.iter().take(PAIRS_PER_ROUND) {
            copies.require(literals(pair), seats.rivals(pair).chain(clique.len()..rows));
        }
        match copies.solve(|steps| budget.spend(steps)) {
            Some(true) => wanted = missing_pairs(universe, &copies, rows),
            answer => return answer.is_some(),
        }
    }
    false
}

fn missing_pairs(universe: &Universe, copies: &Copies, rows: usize) -> Vec<Candidate> {
    let Universe { items, needed, .. } = universe;
    let mut missing = needed.clone();
    for row in 0..rows {
        let mut held = bits::empty(items.len());
        for item in (0..items.len()).filter(|&item| copies.holds(row, items.literals[item])) {
            bits::insert(&mut held, item);
        }
        for item in bits::members(&held) {
            bits::update(&mut missing[item], &held, |missing, held| missing & !held);
        }
    }
    let pairs_of = |item: usize| {
        let lower = bits::members(&missing[item]).take_while(move |&other| other < item);
        lower.map(move |other| vec![other as u32, item as u32])
    };
    (0..items.len()).flat_map(pairs_of).collect()
}
