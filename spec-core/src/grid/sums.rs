//! Lowers a comparison through its partial sums, so that a sum of many columns is never a table.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, One, Zero};

use super::lower::Lowering;
use crate::expr::{ColumnId, Num, Operator, Relation, Walk};
use crate::logic::Gate;
use crate::value::Exact;

/// Summands that share columns, and so are worked out together.
#[derive(Default)]
struct Block<'n> {
    columns: BTreeSet<ColumnId>,
    summands: Vec<(Exact, &'n Num)>,
}

/// What is known after some of the blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Sum(Exact),
    /// The rest cannot change the result, but by being unknown.
    Decided(bool),
    Unknown,
}

impl Lowering<'_> {
    pub fn comparison(
        &mut self,
        relation: Relation,
        [left, right]: &[Num; 2],
        is_lenient: bool,
    ) -> Option<Gate> {
        let mut blocks = vec![Block::default()];
        gather(left, Exact::one(), &mut blocks);
        gather(right, -Exact::one(), &mut blocks);
        blocks.sort_by_key(|block| block.columns.first().copied());
        let mut tables = Vec::new();
        for block in &blocks {
            let ids: Vec<ColumnId> = block.columns.iter().copied().collect();
            let table = self.tabulate(&ids, |cells| {
                let add = |sum: Exact, (factor, num): &(Exact, &Num)| {
                    sum.checked_add(&num.eval(cells).ok()?.checked_mul(factor)?)
                };
                block.summands.iter().try_fold(Exact::zero(), add)
            })?;
            tables.push((ids, table));
        }

        // For each block and each state before it, the position of the state that each entry leads to.
        let mut moves: Vec<Vec<Vec<usize>>> = Vec::new();
        let mut states = vec![State::Sum(Exact::zero())];
        for ((_, table), rest) in tables.iter().zip(reaches(&tables)?) {
            self.spend(states.len().checked_mul(table.len())?)?;
            let mut next = BTreeMap::new();
            let mut after = Vec::new();
            let mut lead = |state: State, entry: &Option<Exact>| {
                let state = advance(state, *entry, rest, relation);
                *next.entry(state).or_insert_with(|| {
                    after.push(state);
                    after.len() - 1
                })
            };
            moves.push(
                states
                    .iter()
                    .map(|&state| table.iter().map(|entry| lead(state, entry)).collect())
                    .collect(),
            );
            states = after;
        }

        let suits = |state: &State| {
            Gate::constant(
                *state == State::Decided(true) || (*state == State::Unknown && is_lenient),
            )
        };
        let mut gates: Vec<Gate> = states.iter().map(suits).collect();
        for ((ids, _), moves) in tables.iter().zip(moves).rev() {
            gates = moves
                .iter()
                .map(|to| self.select(ids, to.iter().map(|&at| gates[at]).collect()))
                .collect();
        }
        Some(gates[0])
    }
}

fn gather<'n>(num: &'n Num, factor: Exact, blocks: &mut Vec<Block<'n>>) {
    let scaled = match num {
        Num::Sum(terms) => return terms.iter().for_each(|term| gather(term, factor, blocks)),
        Num::Negative(inner) => factor.checked_mul(&-Exact::one()).map(|factor| (&**inner, factor)),
        Num::Binary(operator, sides) => match (operator, &**sides) {
            (
                Operator::Times,
                [Num::Constant(Some(by)), inner] | [inner, Num::Constant(Some(by))],
            ) => factor.checked_mul(by).map(|factor| (inner, factor)),
            (Operator::Over, [inner, Num::Constant(Some(by))]) => {
                factor.checked_div(by).map(|factor| (inner, factor))
            }
            _ => None,
        },
        _ => None,
    };
    if let Some((inner, factor)) = scaled {
        return gather(inner, factor, blocks);
    }
    let mut joined = Block { columns: num.columns(), summands: vec![(factor, num)] };
    let own = joined.columns.clone();
    let is_shared = |block: &mut Block| block.columns == own || !block.columns.is_disjoint(&own);
    for block in blocks.extract_if(.., is_shared) {
        joined.columns.extend(block.columns);
        joined.summands.extend(block.summands);
    }
    blocks.push(joined);
}

/// For each block, the least and the most that the blocks after it can add.
fn reaches(tables: &[(Vec<ColumnId>, Vec<Option<Exact>>)]) -> Option<Vec<[Exact; 2]>> {
    let mut reaches = vec![[Exact::zero(); 2]; tables.len()];
    for (at, (_, table)) in tables.iter().enumerate().skip(1).rev() {
        let ends = [table.iter().flatten().min(), table.iter().flatten().max()];
        for (side, end) in ends.into_iter().enumerate() {
            reaches[at - 1][side] =
                reaches[at][side].checked_add(&end.copied().unwrap_or_default())?;
        }
    }
    Some(reaches)
}

fn advance(state: State, entry: Option<Exact>, rest: [Exact; 2], relation: Relation) -> State {
    let sum = match (state, entry) {
        (State::Sum(sum), Some(entry)) => sum.checked_add(&entry),
        (State::Decided(_), Some(_)) => return state,
        _ => None,
    };
    let sign = |more: Exact| Some(sum?.checked_add(&more)?.numer().cmp(&0));
    let (Some(sum), Some(lowest), Some(highest)) = (sum, sign(rest[0]), sign(rest[1])) else {
        return State::Unknown;
    };
    let is_decided = lowest == highest
        || (!relation.is_equality() && relation.accepts(lowest) == relation.accepts(highest));
    if is_decided { State::Decided(relation.accepts(lowest)) } else { State::Sum(sum) }
}
