//! Finds real values that meet conditions, over the columns' whole ranges.
//!
//! Two searches take turns. The linear one is exact for linear comparisons, rounding and remainders
//! included, but slow where a number has many pieces. The one [by bounds](interval) takes any
//! arithmetic. "Impossible" is said only with a proof, and every answer is checked by evaluating the
//! conditions. A question about lists or the calendar is [unrolled](unroll) first.

mod answer;
mod budget;
mod conditions;
mod difficulty;
mod encoder;
mod extremes;
mod goal;
mod interval;
mod linear;
mod mentions;
mod omega;
mod pieces;
mod products;
mod rounding;
mod search;
mod space;
mod spaces;
mod twins;
mod unroll;

use std::cell::{Cell, OnceCell};

use num_traits::{CheckedMul, Signed};

pub(crate) use answer::Answer;
pub(crate) use budget::GaveUp;
pub(crate) use space::has_unlisted_values;

use crate::expr::{ColumnId, Cond, Num, Part, Walk};
use crate::model::{Model, Pick, Pins};
use crate::partition::Values;
use crate::stack::checkpoint;
use crate::value::{Exact, Value};
use answer::Want;
use budget::Budget;
use difficulty::Difficulty;
use encoder::Encoder;
use goal::Goal;
use interval::Question;
use search::{Point, Wishes};
use space::common_unit;
use spaces::Spaces;
use unroll::Unrolling;

/// How many of a column's own values are tried in place of a made-up one.
const MOST_PREFERRED: usize = 32;

/// Once the witness has given up n times, a question that is mostly logic gets the budget divided
/// by n + 1, but by no more than this.
const MOST_DIVISOR: usize = 100;

pub(crate) struct Witness<'m> {
    spaces: Spaces<'m>,
    doubts: Cell<usize>,
    /// Whether none of the model's expressions has to be unrolled.
    is_plain: OnceCell<bool>,
}

impl<'m> Witness<'m> {
    pub fn new(model: &'m Model, values: &'m [Values]) -> Self {
        Witness::over(Spaces::new(model, values))
    }

    fn over(spaces: Spaces<'m>) -> Self {
        Witness { spaces, doubts: Cell::new(0), is_plain: OnceCell::new() }
    }

    fn must_unroll(&self, expression: &impl Walk) -> bool {
        let is_plain = self.is_plain.get_or_init(|| {
            let mut is_plain = true;
            let mut visit = |part| is_plain &= unroll::is_plain(part);
            mentions::expressions(self.spaces.model).for_each(|it| it.walk(&mut visit));
            is_plain
        });
        !is_plain && expression.has_part(|part| !unroll::is_plain(part))
    }

    /// How many questions it has given up on. Where this has not grown, each "no" was a proof.
    pub fn doubts(&self) -> usize {
        self.doubts.get()
    }

    /// Finds valid values that make every condition true, as near to ordinary ones as it can.
    pub fn find(&self, conditions: &[&Cond], fixed: &Pins) -> Answer {
        self.find_near(conditions, fixed, &|id| self.spaces.values[id.0].ordinary())
    }

    /// The same, near the picks that `want` gives.
    pub fn find_near<'a>(
        &'a self,
        conditions: &[&'a Cond],
        fixed: &'a Pins,
        want: Want<'a, '_>,
    ) -> Answer {
        let linear = |budget| self.by_linear_forms(conditions, fixed, want, budget);
        let by_bounds = |divisor| {
            let question = Question::new(Encoder::new(&self.spaces, fixed), conditions);
            question.ok_or(GaveUp)?.answer(want, divisor, |encoder, point, wishes| {
                self.checked(encoder, (point, wishes), conditions, want)
            })
        };
        checkpoint();
        let answer = if conditions.iter().any(|cond| self.must_unroll(*cond)) {
            self.by_unrolling(conditions, fixed, want)
        } else {
            match Difficulty::of(conditions.iter().copied()) {
                // Such a question is answered soon or never, and one rule raises hundreds of them.
                it if it.is_logic() => by_bounds(MOST_DIVISOR.min(1 + self.doubts()))
                    .or_else(|_| linear(Budget::BRIEF)),
                it if it.is_plain() => linear(Budget::BRIEF)
                    .or_else(|_| by_bounds(1))
                    .or_else(|_| linear(Budget::FULL)),
                _ => by_bounds(1).or_else(|_| linear(Budget::FULL)),
            }
        };
        self.doubts.set(self.doubts() + usize::from(answer.is_err()));
        answer
    }

    /// Hands `work` a quick test of whether the conditions rule some more pins out. That says so
    /// only with a proof, and finds no values.
    pub fn with_refuter<T>(
        &self,
        conditions: &[&Cond],
        fixed: &Pins,
        work: impl FnOnce(&mut dyn FnMut(&Pins) -> bool) -> T,
    ) -> T {
        let question = Question::for_proofs(|| Encoder::new(&self.spaces, fixed), conditions);
        let mut refuter = question.as_ref().and_then(Question::refuter);
        work(&mut |pins| refuter.as_mut().is_some_and(|refuter| refuter.rules_out(pins)))
    }

    fn by_unrolling<'a>(
        &'a self,
        conditions: &[&'a Cond],
        fixed: &'a Pins,
        want: Want<'a, '_>,
    ) -> Answer {
        let solve: unroll::Solve = &|spaces, conditions, want| {
            Witness::over(spaces).find_near(conditions, &Pins::new(), &|id| want(id))
        };
        let found = Unrolling { spaces: &self.spaces, conditions, fixed, want, solve }.answer()?;
        let Some(mut pins) = found else { return Ok(None) };
        let free: Vec<ColumnId> =
            pins.keys().copied().filter(|id| !fixed.contains_key(id)).collect();
        for id in free {
            self.prefer_listed(id, &mut pins, &|pins| self.hold(conditions, pins));
        }
        Ok(Some(pins))
    }

    fn hold(&self, conditions: &[&Cond], pins: &Pins) -> bool {
        let cells = self.spaces.model.cells(pins);
        conditions.iter().all(|cond| cond.holds(&cells))
    }

    /// The conditions are encoded as a goal over integers: each column picks one of its listed
    /// options or is made up, and a number counts its steps, so that `price < 2` at a step of 0.01
    /// is `x <= 199`. The search finds a point of that goal. What integers cannot say, such as a
    /// pattern, travels along as a wish, and is met when the point is turned into real values.
    fn by_linear_forms<'a>(
        &'a self,
        conditions: &[&'a Cond],
        fixed: &'a Pins,
        want: Want<'a, '_>,
        budget: Budget,
    ) -> Answer {
        let mut encoder = Encoder::new(&self.spaces, fixed);
        let goal = Goal::all(conditions.iter().map(|cond| encoder.cond(cond, true, false)));
        if matches!(goal, Goal::Constant(false)) {
            return Ok(None);
        }
        if encoder.room == 0 {
            return Err(GaveUp);
        }
        // Encoding skips what cannot matter, but callers rely on a pick for every column read.
        for id in conditions.iter().flat_map(|cond| cond.columns()) {
            encoder.slot(id);
        }
        let goal = Goal::all([goal].into_iter().chain(std::mem::take(&mut encoder.ties)));
        let budget = budget.for_goal(|most| goal.size(most))?;
        let realise = |point: &Point, wishes: &Wishes| {
            self.checked(&encoder, (point, wishes), conditions, want)
        };
        search::search(&goal, &encoder.wanted_among(encoder.owners.len(), want), &realise, budget)
    }

    /// The real values of a point. They are evaluated, so an error in an encoding can lose an answer
    /// but not give a wrong one.
    fn checked(
        &self,
        encoder: &Encoder,
        (point, wishes): (&Point, &Wishes),
        conditions: &[&Cond],
        want: Want,
    ) -> Answer {
        let Some(mut pins) = self.realise(encoder, point, wishes, want)? else { return Ok(None) };
        let hold = |pins: &Pins| self.hold(conditions, pins);
        let holds = hold(&pins) || (twins::tell_apart(encoder, &mut pins) && hold(&pins));
        if !holds {
            return Err(GaveUp);
        }
        for &id in encoder.views.keys().filter(|id| !encoder.fixed.contains_key(id)) {
            self.prefer_listed(id, &mut pins, &hold);
        }
        Ok(Some(pins))
    }

    fn realise<'a>(
        &self,
        encoder: &Encoder,
        point: &Point,
        wishes: &Wishes,
        want: &dyn Fn(ColumnId) -> &'a Pick,
    ) -> Answer {
        let mut pins = encoder.fixed.clone();
        for (slot, (&id, view)) in encoder.views.iter().enumerate() {
            let pick = match view.space.options.get_index(point.options[slot]) {
                Some(pick) => pick.clone(),
                None => {
                    let own: Vec<_> = wishes
                        .iter()
                        .filter(|wish| wish.0 == slot)
                        .map(|wish| (wish.1, wish.2))
                        .collect();
                    let wanted =
                        || view.space.units_of(want(id).cell()?).filter(|_| own.is_empty());
                    let units = view.var.map(|var| point.variables[var]).or_else(wanted);
                    match view.space.make_up(&self.spaces.model.column(id).field, units, &own)? {
                        Some(value) => Pick::Value(value),
                        None => return Ok(None),
                    }
                }
            };
            pins.insert(id, pick);
        }
        Ok(Some(pins))
    }

    /// A value just past a limit is no better than one of the column's own, which covers more.
    fn prefer_listed(&self, id: ColumnId, pins: &mut Pins, hold: &dyn Fn(&Pins) -> bool) {
        let values = &self.spaces.values[id.0];
        if values.valid.contains_key(&pins[&id]) {
            return;
        }
        let found = pins[&id].clone();
        let listed =
            [values.ordinary()].into_iter().chain(values.valid.keys().take(MOST_PREFERRED));
        for pick in listed.filter(|pick| pick.cell().is_some_and(|value| *value != Value::Null)) {
            pins.insert(id, pick.clone());
            if hold(pins) {
                return;
            }
        }
        pins.insert(id, found);
    }

    /// Whether the number can read one that is wide, infinite or NaN.
    pub fn reads_extremes(&self, number: &Num) -> bool {
        number.has_part(|part| match part {
            Part::Num(Num::Wide(_)) => true,
            Part::Num(Num::Column(id, _)) => self.spaces.of(*id).has_extremes,
            _ => false,
        })
    }

    /// The least that the number can change when its columns move by whole steps.
    pub fn step_of(&self, number: &Num) -> Option<Exact> {
        if self.must_unroll(number) {
            let step_of = |spaces: Spaces, number: &Num| Witness::over(spaces).step_of(number);
            return unroll::with_plain_number(&self.spaces, number, step_of);
        }
        let fixed = Pins::new();
        let mut encoder = Encoder::new(&self.spaces, &fixed);
        if !Difficulty::of([number]).is_plain() {
            return interval::step_of(encoder, number);
        }
        let pieces = encoder.num(number).pieces;
        let terms =
            pieces.iter().filter_map(|(_, form)| form.as_ref()).flat_map(|form| &form.terms);
        let step = |&(var, factor): &(usize, Exact)| match encoder.owners[var] {
            Some(slot) => factor.abs().checked_mul(&encoder.views[slot].space.step),
            None => Some(factor.abs()),
        };
        common_unit(terms.filter_map(step))
    }
}
