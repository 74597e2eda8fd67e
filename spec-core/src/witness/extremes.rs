//! Encodes comparisons, also where they read a number that is wide, infinite or NaN.
//!
//! Such a number fits no linear form. A column has few of them, so the comparison is split into a
//! case for each, and one for all the column's other values. In `x + y > 5` with 1e300 for `x`, the
//! summand `x` is then worked out exactly, and what is left is a question about `y` alone.

use super::encoder::Encoder;
use super::goal::Goal;
use super::linear::Linear;
use super::pieces::{Pieces, whole};
use crate::expr::{ColumnId, Measure, Num, Part, Relation, Walk};
use crate::model::{Pick, Pins};
use crate::value::{Exact, Real, Value};

/// The cases that one comparison may be split into.
const MOST_CASES: usize = 2_000;

/// No linear form of values with up to 28 digits is taken to reach this many of its units.
const OUT_OF_REACH: i128 = 1 << 120;

/// Asks that a comparison is `truth`, or else unknown if `is_lenient`.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub sides: &'a [Num; 2],
    pub relation: Relation,
    pub truth: bool,
    pub is_lenient: bool,
}

impl Comparison<'_> {
    /// The relation that is asked for, where no side is NaN.
    fn wanted(self) -> Relation {
        if self.truth { self.relation } else { self.relation.negated() }
    }
}

/// A term of the sum on one side.
struct Summand<'a> {
    number: &'a Num,
    side: usize,
    is_negated: bool,
}

impl<'a> Encoder<'a> {
    pub fn comparison(&mut self, comparison: Comparison<'a>) -> Goal<'a> {
        let (mut columns, mut has_wide) = (Vec::new(), false);
        for side in comparison.sides {
            side.walk(&mut |part| match part {
                Part::Num(Num::Wide(_)) => has_wide = true,
                Part::Num(Num::Column(id, Measure::NUMBER))
                    if self.has_extremes(*id) && !columns.contains(id) =>
                {
                    columns.push(*id);
                }
                _ => {}
            });
        }
        if columns.is_empty() && !has_wide {
            return self.linear(comparison);
        }
        let mut room = MOST_CASES;
        self.split(comparison, &columns, &Pins::new(), &mut room)
    }

    fn has_extremes(&self, id: ColumnId) -> bool {
        match self.fixed.get(&id) {
            Some(pick) => is_extreme(pick),
            None => self.spaces.of(id).has_extremes,
        }
    }

    fn linear(&mut self, comparison: Comparison<'a>) -> Goal<'a> {
        let (left, right) = (self.num(&comparison.sides[0]), self.num(&comparison.sides[1]));
        let difference = self.subtract(left, right);
        let unknown = if comparison.is_lenient { difference.unknown.clone() } else { Goal::FALSE };
        Goal::any([difference.relates(comparison.wanted()), unknown])
    }

    /// Splits on the extremes of each of the columns. `assumed` has the picks of the case so far.
    fn split(
        &mut self,
        comparison: Comparison<'a>,
        columns: &[ColumnId],
        assumed: &Pins,
        room: &mut usize,
    ) -> Goal<'a> {
        let Some(left) = room.checked_sub(1) else { return Goal::Beyond };
        *room = left;
        let Some((&id, rest)) = columns.split_first() else {
            return self.with_assumed(comparison, assumed, room);
        };
        let slot = self.slot(id);
        let marks = self.views[slot].space.picks().map(|pick| !pick.is_some_and(is_extreme));
        let is_plain = Goal::choice(slot, marks);
        let mut cases = vec![Goal::all([is_plain, self.split(comparison, rest, assumed, room)])];
        for (is_chosen, assumed) in self.assume_each(id, assumed, is_extreme) {
            cases.push(Goal::all([is_chosen, self.split(comparison, rest, &assumed, room)]));
        }
        Goal::any(cases)
    }

    /// For each wanted option of the column, the goal that it is taken, and the picks with it.
    fn assume_each(
        &mut self,
        id: ColumnId,
        assumed: &Pins,
        is_wanted: fn(&Pick) -> bool,
    ) -> Vec<(Goal<'a>, Pins)> {
        let slot = self.slot(id);
        let space = &self.views[slot].space;
        let wanted = space.options.iter().enumerate().filter(|(_, pick)| is_wanted(pick));
        let mut cases = Vec::new();
        for (at, pick) in wanted.take(MOST_CASES) {
            let mut assumed = assumed.clone();
            assumed.insert(id, pick.clone());
            cases.push((self.takes_nth(slot, at), assumed));
        }
        cases
    }

    fn with_assumed(
        &mut self,
        comparison: Comparison<'a>,
        assumed: &Pins,
        room: &mut usize,
    ) -> Goal<'a> {
        let mut summands = Vec::new();
        for (side, number) in comparison.sides.iter().enumerate() {
            gather(number, side, false, &mut summands);
        }
        let cells = self.spaces.model.cells(assumed);
        let mut known = [Real::ZERO, Real::ZERO];
        let mut rest = Pieces { pieces: whole(Some(Linear::default())), unknown: Goal::FALSE };
        for Summand { number, side, is_negated } in summands {
            let open = number.columns().into_iter().find(|id| !assumed.contains_key(id));
            match open {
                None => {
                    let Ok(value) = number.eval(&cells) else {
                        return Goal::Constant(comparison.is_lenient);
                    };
                    let value = if is_negated { value.negated() } else { value };
                    known[side] = known[side].plus(&value);
                }
                Some(id) if reads_extreme(number, assumed) => {
                    return self.try_options(comparison, id, assumed, room);
                }
                Some(_) => {
                    let mut term = self.num(number);
                    if is_negated == (side == 1) {
                        term = term.flat_map(|form| whole(form.negated()));
                    }
                    rest = self.subtract(rest, term);
                }
            }
        }
        let mut ways = Vec::new();
        for (guard, form) in rest.pieces {
            ways.push(Goal::all([guard, relates(comparison, form.as_ref(), &known)]));
        }
        ways.extend(comparison.is_lenient.then_some(rest.unknown));
        Goal::any(ways)
    }

    /// In `x * y` with an extreme `x`, only the options of `y` can be tried, one by one.
    fn try_options(
        &mut self,
        comparison: Comparison<'a>,
        id: ColumnId,
        assumed: &Pins,
        room: &mut usize,
    ) -> Goal<'a> {
        let mut cases = Vec::new();
        for (is_chosen, assumed) in self.assume_each(id, assumed, |_| true) {
            cases.push(Goal::all([is_chosen, self.split(comparison, &[], &assumed, room)]));
        }
        let slot = self.slot(id);
        if cases.len() < self.views[slot].space.len() {
            cases.push(Goal::Beyond);
        }
        Goal::any(cases)
    }
}

fn is_extreme(pick: &Pick) -> bool {
    pick.cell().is_some_and(Value::is_extreme)
}

fn gather<'a>(number: &'a Num, side: usize, is_negated: bool, summands: &mut Vec<Summand<'a>>) {
    match number {
        Num::Sum(terms) => terms.iter().for_each(|term| gather(term, side, is_negated, summands)),
        Num::Negative(inner) => gather(inner, side, !is_negated, summands),
        _ => summands.push(Summand { number, side, is_negated }),
    }
}

fn reads_extreme(number: &Num, assumed: &Pins) -> bool {
    number.has_part(|part| match part {
        Part::Num(Num::Wide(_)) => true,
        Part::Num(Num::Column(id, _)) => assumed.get(id).is_some_and(is_extreme),
        _ => false,
    })
}

/// The goal for `form + known[0]` on the left, and `known[1]` on the right.
fn relates<'a>(comparison: Comparison, form: Option<&Linear>, known: &[Real; 2]) -> Goal<'a> {
    let [left, right] = known;
    let by_known = Goal::Constant(comparison.relation.holds(left, right) == comparison.truth);
    if !left.is_finite() || !right.is_finite() {
        return by_known;
    }
    let Some(form) = form else { return Goal::Beyond };
    // Scaled like this the form is whole, so any offset between two whole numbers acts as a half.
    let Some(scale) = form.denominator().map(Exact::from) else { return Goal::Beyond };
    let offset = left.minus(right).plus(&form.constant.into()).times(&scale.into());
    if offset.abs() > Exact::from(OUT_OF_REACH).into() {
        return by_known;
    }
    let half = if offset.is_whole() { Real::ZERO } else { Exact::new(1, 2).into() };
    let scaled = form.times(scale).zip(offset.floor().plus(&half).to_exact());
    let shifted = scaled.map(|(scaled, constant)| Linear { constant, ..scaled });
    Goal::relates(shifted.as_ref(), comparison.wanted())
}
