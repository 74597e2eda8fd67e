//! Lowers a comparison through its partial sums, so that a sum of many columns is never a table.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::{CheckedDiv, CheckedMul, One};

use super::layers::Layers;
use super::lower::Lowering;
use crate::expr::{Cells, ColumnId, Num, Operator, Relation, Walk};
use crate::logic::Gate;
use crate::value::{Exact, Real};

/// Summands that share columns, and so are worked out together.
#[derive(Default)]
struct Block<'n> {
    columns: BTreeSet<ColumnId>,
    /// Each with its side of the comparison, and its factor.
    summands: Vec<(usize, Exact, &'n Num)>,
}

/// What is known of one block, or after some of them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    /// The left side less the right.
    Sum(Real),
    /// The finite summands of the rest cannot change the result.
    Decided(bool),
    /// What each side's infinities and NaNs add up to. The sides stay apart, because infinity
    /// equals itself though the difference is NaN.
    NonFinite([Real; 2]),
    Unknown,
}

impl Block<'_> {
    fn eval(&self, cells: &Cells) -> State {
        let mut sides = [Real::ZERO, Real::ZERO];
        for &(side, factor, num) in &self.summands {
            let Ok(value) = num.eval(cells) else { return State::Unknown };
            sides[side] = sides[side].plus(&value.times(&factor.into()));
        }
        if sides.iter().all(Real::is_finite) {
            return State::Sum(sides[0].minus(&sides[1]));
        }
        State::NonFinite(sides.map(|side| if side.is_finite() { Real::ZERO } else { side }))
    }
}

impl Lowering<'_> {
    /// `suits` gives the gate for each result that the comparison can have. There is none once the
    /// budget is spent.
    ///
    /// It builds a layered decision diagram. Going forwards, each block's values lead from the sums
    /// so far to new ones: for `a + b <= 5`, one state for each value of `a`. Equal sums are one
    /// state, and so are those that the rest cannot bring across the limit. Going backwards, each
    /// state becomes a switch among the gates of the states after it.
    pub fn comparison(
        &mut self,
        relation: Relation,
        sides: &[Num; 2],
        suits: impl Fn(Option<bool>) -> Gate,
    ) -> Option<Gate> {
        let mut blocks = vec![Block::default()];
        for (side, num) in sides.iter().enumerate() {
            gather(num, side, Exact::one(), &mut blocks);
        }
        blocks.sort_by_key(|block| block.columns.first().copied());
        let mut tables = Vec::new();
        for block in &blocks {
            let ids: Vec<ColumnId> = block.columns.iter().copied().collect();
            let numbers: Vec<&Num> = block.summands.iter().map(|summand| summand.2).collect();
            tables.push(self.layers(&ids, &numbers, |cells| block.eval(cells))?);
        }

        // For each block and each state before it, the position of the state that each entry leads to.
        let mut moves: Vec<Vec<Vec<usize>>> = Vec::new();
        let mut states = vec![State::Sum(Real::ZERO)];
        for (Layers { results: table, .. }, rest) in tables.iter().zip(reaches(&tables)) {
            self.spend(states.len().checked_mul(table.len())?)?;
            let mut next = BTreeMap::new();
            let mut after = Vec::new();
            let mut lead = |state: &State, entry: &State| {
                let state = advance(state, entry, &rest, relation);
                *next.entry(state.clone()).or_insert_with(|| {
                    after.push(state);
                    after.len() - 1
                })
            };
            moves.push(
                states
                    .iter()
                    .map(|state| table.iter().map(|entry| lead(state, entry)).collect())
                    .collect(),
            );
            states = after;
        }

        let result = |state: &State| match state {
            State::Decided(truth) => Some(*truth),
            State::NonFinite([left, right]) => Some(relation.holds(left, right)),
            State::Sum(_) | State::Unknown => None,
        };
        let mut gates: Vec<Gate> = states.iter().map(result).map(suits).collect();
        for (layers, moves) in tables.iter().zip(moves).rev() {
            let follow =
                |to: &Vec<usize>| self.follow(layers, to.iter().map(|&at| gates[at]).collect());
            gates = moves.iter().map(follow).collect::<Option<_>>()?;
        }
        Some(gates[0])
    }
}

/// Adds the summands of `factor * num` to the blocks, and joins the blocks that they tie together.
fn gather<'n>(num: &'n Num, side: usize, factor: Exact, blocks: &mut Vec<Block<'n>>) {
    let scaled = match num {
        Num::Sum(terms) => return terms.iter().for_each(|term| gather(term, side, factor, blocks)),
        Num::Shared(shared) => shared.if_affordable().map(|inner| (inner, factor)),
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
        return gather(inner, side, factor, blocks);
    }
    let mut joined = Block { columns: num.columns(), summands: vec![(side, factor, num)] };
    let own = joined.columns.clone();
    let is_shared = |block: &mut Block| block.columns == own || !block.columns.is_disjoint(&own);
    for block in blocks.extract_if(.., is_shared) {
        joined.columns.extend(block.columns);
        joined.summands.extend(block.summands);
    }
    blocks.push(joined);
}

/// For each block, the least and the most that the blocks after it can add, where that is finite.
fn reaches(tables: &[Layers<State>]) -> Vec<[Real; 2]> {
    let mut reaches = vec![[Real::ZERO, Real::ZERO]; tables.len()];
    for (at, Layers { results: table, .. }) in tables.iter().enumerate().skip(1).rev() {
        let sums = table.iter().filter_map(|entry| match entry {
            State::Sum(sum) => Some(sum),
            _ => None,
        });
        for (side, end) in [sums.clone().min(), sums.max()].into_iter().enumerate() {
            reaches[at - 1][side] = reaches[at][side].plus(end.unwrap_or(&Real::ZERO));
        }
    }
    reaches
}

/// The state after a block adds `entry`, where the later blocks can add from `rest[0]` to `rest[1]`.
fn advance(state: &State, entry: &State, rest: &[Real; 2], relation: Relation) -> State {
    let sum = match (state, entry) {
        (State::Unknown, _) | (_, State::Unknown) => return State::Unknown,
        (State::NonFinite(sides), State::NonFinite(more)) => {
            return State::NonFinite([sides[0].plus(&more[0]), sides[1].plus(&more[1])]);
        }
        (State::Sum(sum), State::Sum(entry)) => sum.plus(entry),
        (_, State::NonFinite(_)) => return entry.clone(),
        _ => return state.clone(),
    };
    let [lowest, highest] = rest.each_ref().map(|more| sum.plus(more).cmp(&Real::ZERO));
    let is_decided = lowest == highest
        || (!relation.is_equality() && relation.accepts(lowest) == relation.accepts(highest));
    if is_decided { State::Decided(relation.accepts(lowest)) } else { State::Sum(sum) }
}
