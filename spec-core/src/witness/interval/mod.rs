//! Finds a point by bounds: each part of an expression has a least and a greatest value, which
//! narrow one another.
//!
//! This takes products, quotients and long sums of choices as they are, where the linear encoding
//! splits them into more pieces than it can search. It is poor at proofs about several columns at
//! once, such as that `a < b`, `b < c` and `c < a` cannot all hold.

mod algebra;
mod narrowing;
mod network;
mod splitting;
mod totals;
mod wiring;

use super::answer::{Answer, Want};
use super::budget::GaveUp;
use super::encoder::Encoder;
use super::linear::Bounds;
use super::search::{Point, Wishes};
use super::space::common_unit;
use crate::expr::{ColumnId, Cond, Num, Walk};
use crate::model::{Pick, Pins};
use crate::value::Exact;
use narrowing::Narrowing;
use network::{Literal, Node};
use wiring::Wiring;

/// Some conditions as a network.
pub(super) struct Question<'a> {
    wiring: Wiring<'a>,
    goal: Literal,
}

/// Says quickly of many pins that some conditions rule them out.
pub(super) struct Refuter<'q> {
    wiring: &'q Wiring<'q>,
    state: Narrowing<'q>,
}

impl<'a> Question<'a> {
    /// There is none for numbers that are too large, or two columns of strings that are compared.
    pub fn new(encoder: Encoder<'a>, conditions: &[&'a Cond]) -> Option<Self> {
        Question::wire(Wiring::new(encoder), conditions)
    }

    /// A question for its [`Refuter`] alone. A proof must take in every valid value, so where
    /// columns have values that they do not list, one more option stands for all of those.
    pub fn for_proofs(encoder: impl Fn() -> Encoder<'a>, conditions: &[&'a Cond]) -> Option<Self> {
        Question::new(encoder(), conditions).filter(|it| it.wiring.is_complete).or_else(|| {
            let mut wiring = Wiring::new(encoder());
            wiring.has_others = true;
            Question::wire(wiring, conditions)
        })
    }

    fn wire(mut wiring: Wiring<'a>, conditions: &[&'a Cond]) -> Option<Self> {
        conditions.iter().try_for_each(|cond| wiring.require(cond))?;
        // Callers rely on a pick for every column read, also where it cannot matter.
        for id in conditions.iter().flat_map(|cond| cond.columns()) {
            wiring.slot(id);
        }
        let goal = wiring.network.all(std::mem::take(&mut wiring.required));
        (!wiring.network.has_overflowed).then_some(Question { wiring, goal })
    }

    /// The bounds once the goal is taken to hold, unless it cannot.
    fn narrowed(&self) -> Option<Narrowing<'_>> {
        let mut state = Narrowing::new(&self.wiring.network, self.goal);
        state.assume(self.goal.node, self.goal.making(true)).ok().map(|()| state)
    }

    /// `realise` makes real values of a point, and checks them. The budget is divided by `divisor`.
    pub fn answer(
        &self,
        want: Want<'a, '_>,
        divisor: usize,
        realise: impl Fn(&Encoder, &Point, &Wishes) -> Answer,
    ) -> Answer {
        let Wiring { encoder, network, options, wishes, is_complete, .. } = &self.wiring;
        let mut wanted = encoder.wanted_among(network.bounds.len(), want);
        for (&node, &option) in options.iter().zip(&wanted.options) {
            wanted.variables[node] = option as i128;
        }
        for &(slot, test, node) in wishes {
            let id = encoder.views.get_index(slot).map(|(&id, _)| id);
            wanted.variables[node] =
                id.and_then(|id| test.eval(want(id).cell())).unwrap_or(false).into();
        }
        let found = match self.narrowed() {
            Some(mut state) => {
                // What the goal does not read stays as it is wanted.
                let is_read: Vec<bool> = state.readers.iter().map(|it| !it.is_empty()).collect();
                splitting::search(&mut state, &wanted.variables, divisor, &|candidate| {
                    let value = |node: Node| match is_read[node] || node == self.goal.node {
                        true => candidate[node].low,
                        false => network.bounds[node].nearest(wanted.variables[node]),
                    };
                    let point = Point {
                        options: options.iter().map(|&node| value(node) as usize).collect(),
                        variables: (0..candidate.len()).map(value).collect(),
                    };
                    let wishes =
                        wishes.iter().map(|&(slot, test, at)| (slot, test, value(at) == 1));
                    realise(encoder, &point, &wishes.collect::<Vec<_>>())
                })?
            }
            None => None,
        };
        if found.is_none() && !is_complete { Err(GaveUp) } else { Ok(found) }
    }

    pub fn refuter(&self) -> Option<Refuter<'_>> {
        Some(Refuter {
            wiring: &self.wiring,
            state: self.narrowed().filter(|_| self.wiring.is_complete)?,
        })
    }
}

impl Refuter<'_> {
    /// True only with a proof.
    pub fn rules_out(&mut self, pins: &Pins) -> bool {
        let mark = self.state.mark();
        let is_refuted = pins.iter().any(|(&id, pick)| self.is_refuted_by(id, pick));
        self.state.undo(mark);
        is_refuted
    }

    fn is_refuted_by(&mut self, id: ColumnId, pick: &Pick) -> bool {
        let Some((slot, _, view)) = self.wiring.encoder.views.get_full(&id) else { return false };
        let made_up = || {
            let units = view.space.units_of(pick.cell()?)?;
            view.space.stretches.iter().any(|it| it.contains(units)).then_some(())?;
            Some((view.var?, units))
        };
        let listed = view.space.options.get_index_of(pick);
        let held = listed.map(|at| (self.wiring.options[slot], at as i128)).or_else(made_up);
        held.is_some_and(|(node, value)| self.state.assume(node, Bounds::at(value)).is_err())
    }
}

/// The least that the number can change when its columns move by whole steps.
pub(super) fn step_of<'a>(encoder: Encoder<'a>, number: &'a Num) -> Option<Exact> {
    let mut wiring = Wiring::new(encoder);
    let (number, _) = wiring.num(number)?;
    common_unit(wiring.steps(&number).filter(|_| !wiring.network.has_overflowed)?)
}
