//! Works out some numbers for every combination of their columns' values, without listing those.
//!
//! The columns are taken one at a time. Two beginnings are one state if they agree on each part of
//! the numbers that they settle. Under `(a + 2 * b + 3 * c) % 11`, that is the sum so far.

use std::collections::{BTreeMap, BTreeSet};

use super::lower::Lowering;
use crate::expr::{Cells, ColumnId, Cond, Num, Relation, Site, Walk};
use crate::logic::Gate;
use crate::value::Real;

/// A way through the columns to a result.
pub(super) struct Layers<T> {
    /// For each column, and each state before it, the state that each of its values leads to.
    moves: Vec<(ColumnId, Vec<Vec<usize>>)>,
    /// For each state after the last column.
    pub results: Vec<T>,
}

/// The parts of some numbers that read only the columns so far.
struct Settled<'c> {
    columns: &'c BTreeSet<ColumnId>,
    numbers: Vec<Num>,
    conditions: Vec<Cond>,
    /// A part reads one of these columns and a later one, and cannot be taken apart.
    whole: BTreeSet<ColumnId>,
}

type Key = (Vec<Option<Real>>, Vec<Option<bool>>, Vec<usize>);

impl Lowering<'_> {
    /// `eval` reads the columns only through `numbers`.
    pub fn layers<T>(
        &mut self,
        ids: &[ColumnId],
        numbers: &[&Num],
        eval: impl Fn(&Cells) -> T,
    ) -> Option<Layers<T>> {
        let lists = self.lists;
        // One beginning stands for each state.
        let mut states: Vec<Vec<usize>> = vec![Vec::new()];
        let (mut moves, mut results) = (Vec::new(), Vec::new());
        for (level, &id) in ids.iter().enumerate() {
            let columns = ids[..=level].iter().copied().collect();
            let settled = Settled::of(numbers, &columns);
            self.spend(states.len().checked_mul(lists[id.0].len())? * (1 + level / 2))?;
            let (mut known, mut next, mut leads) = (BTreeMap::new(), Vec::new(), Vec::new());
            for state in &states {
                self.set(ids, state);
                let lead = |at: usize| {
                    self.cells[id.0] = lists[id.0][at].cell();
                    let beginning = [&state[..], &[at]].concat();
                    *known.entry(settled.key(&self.cells, ids, &beginning)).or_insert_with(|| {
                        next.push(beginning);
                        next.len() - 1
                    })
                };
                leads.push((0..lists[id.0].len()).map(lead).collect());
            }
            moves.push((id, leads));
            states = next;
        }
        for state in &states {
            self.set(ids, state);
            results.push(eval(&self.cells));
        }
        Some(Layers { moves, results })
    }

    fn set(&mut self, ids: &[ColumnId], beginning: &[usize]) {
        for (id, &at) in ids.iter().zip(beginning) {
            self.cells[id.0] = self.lists[id.0][at].cell();
        }
    }

    /// The gate that goes on to the gate of the columns' result.
    pub fn follow<T>(&mut self, layers: &Layers<T>, mut gates: Vec<Gate>) -> Option<Gate> {
        for (id, moves) in layers.moves.iter().rev() {
            self.spend(moves.len() * self.lists[id.0].len() / 4)?;
            let switch = |to: &Vec<usize>| {
                self.circuit.switch(id.0, to.iter().map(|&at| gates[at]).collect())
            };
            gates = moves.iter().map(switch).collect();
        }
        Some(gates[0])
    }
}

impl<'c> Settled<'c> {
    fn of(numbers: &[&Num], columns: &'c BTreeSet<ColumnId>) -> Self {
        let (conditions, whole) = Default::default();
        let mut settled = Settled { columns, numbers: Vec::new(), conditions, whole };
        settled.operands(numbers.iter().copied(), None);
        settled
    }

    fn key(&self, cells: &Cells, ids: &[ColumnId], beginning: &[usize]) -> Key {
        let kept = ids.iter().zip(beginning).filter(|(id, _)| self.whole.contains(id));
        (
            self.numbers.iter().map(|number| number.eval(cells).ok()).collect(),
            self.conditions.iter().map(|cond| cond.eval(cells)).collect(),
            kept.map(|(_, &at)| at).collect(),
        )
    }

    /// With `join`, the settled operands count only as what it makes of them.
    fn operands<'n>(
        &mut self,
        operands: impl IntoIterator<Item = &'n Num>,
        join: Option<&dyn Fn(Num, Num) -> Num>,
    ) {
        let mut settled = Vec::new();
        for operand in operands {
            let read = operand.columns();
            match read.intersection(self.columns).count() {
                0 => {}
                count if count == read.len() => settled.push(operand.clone()),
                _ => self.inside(operand),
            }
        }
        match join {
            Some(join) => self.numbers.extend(settled.into_iter().reduce(join)),
            None => self.numbers.extend(settled),
        }
    }

    fn inside(&mut self, number: &Num) {
        match number {
            Num::Constant(_) | Num::Wide(_) | Num::Column(..) => {}
            Num::Negative(inner) | Num::Round(.., inner) | Num::Calendar(_, inner) => {
                self.inside(inner)
            }
            Num::Inside(..) | Num::Total(_) => self.whole.extend(number.columns()),
            Num::Shared(shared) => match shared.if_affordable() {
                Some(inner) => self.inside(inner),
                None => self.whole.extend(number.columns()),
            },
            Num::Binary(_, sides) => self.operands(&sides[..], None),
            Num::Sum(_) => {
                self.operands(flattened(number, None), Some(&|a, b| Num::Sum(vec![a, b])))
            }
            &Num::Extreme(_, relation, _) => {
                let join = |a, b| Num::Extreme(Site::default(), relation, Box::new([a, b]));
                self.operands(flattened(number, Some(relation)), Some(&join));
            }
            Num::If(condition, branches) => {
                self.condition(condition);
                self.operands(&branches[..], None);
            }
        }
    }

    fn condition(&mut self, cond: &Cond) {
        let read = cond.columns();
        match cond {
            _ if read.is_disjoint(self.columns) => {}
            _ if read.is_subset(self.columns) => self.conditions.push(cond.clone()),
            Cond::Not(inner) => self.condition(inner),
            Cond::Surely(inner) => self.condition(inner),
            Cond::All(parts) | Cond::Any(parts) => parts.iter().for_each(|it| self.condition(it)),
            Cond::Compare(_, _, sides) => self.operands(&sides[..], None),
            Cond::Shared(shared) if shared.if_affordable().is_some() => self.condition(shared),
            _ => self.whole.extend(read),
        }
    }
}

/// The operands of nested sums, or of nested extremes of one kind.
fn flattened(number: &Num, extreme: Option<Relation>) -> Vec<&Num> {
    let operands = match number {
        Num::Sum(terms) if extreme.is_none() => &terms[..],
        Num::Extreme(_, relation, sides) if extreme == Some(*relation) => &sides[..],
        _ => return vec![number],
    };
    operands.iter().flat_map(|operand| flattened(operand, extreme)).collect()
}
