//! Finds real values that meet conditions, over the columns' whole ranges.
//!
//! It is exact for linear comparisons, rounding and remainders included, and a bounded search for
//! products of columns and for the content of strings. It says "impossible" only with a proof, and
//! every answer is checked by evaluating the conditions.

mod arithmetic;
mod budget;
mod conditions;
mod encoder;
mod extremes;
mod goal;
mod linear;
mod mentions;
mod omega;
mod pieces;
mod products;
mod rounding;
mod search;
mod space;
mod spaces;

use num_traits::{CheckedMul, Signed};

pub(crate) use budget::GaveUp;
pub(crate) use space::has_unlisted_values;

use crate::expr::{ColumnId, Cond, Num, Part, Walk};
use crate::model::{Model, Pick, Pins};
use crate::partition::Values;
use crate::value::{Exact, Value};
use encoder::Encoder;
use goal::Goal;
use search::{Point, Wishes};
use space::common_unit;
use spaces::Spaces;

/// How many of a column's own values are tried in place of a made-up one.
const MOST_PREFERRED: usize = 32;

/// A pick for each fixed column and each that the conditions read, or a proof that there is none.
pub(crate) type Answer = Result<Option<Pins>, GaveUp>;

pub(crate) struct Witness<'m> {
    spaces: Spaces<'m>,
}

impl<'m> Witness<'m> {
    pub fn new(model: &'m Model, values: &'m [Values]) -> Self {
        Witness { spaces: Spaces::new(model, values) }
    }

    /// Finds valid values that make every condition true, as near to ordinary ones as it can.
    pub fn find(&self, conditions: &[&Cond], fixed: &Pins) -> Answer {
        self.find_near(conditions, fixed, &|id| self.spaces.values[id.0].ordinary())
    }

    /// The same, near the picks that `want` gives.
    ///
    /// The conditions are encoded as a goal over integers: each column picks one of its listed
    /// options or is made up, and a number counts its steps, so that `price < 2` at a step of 0.01
    /// is `x <= 199`. The search finds a point of that goal. What integers cannot say, such as a
    /// pattern, travels along as a wish, and is met when the point is turned into real values. Those
    /// are then evaluated, so an error in the encoding can lose an answer but not give a wrong one.
    pub fn find_near<'a>(
        &'a self,
        conditions: &[&'a Cond],
        fixed: &'a Pins,
        want: &dyn Fn(ColumnId) -> &'a Pick,
    ) -> Answer {
        let mut encoder = Encoder::new(&self.spaces, fixed);
        let goal = Goal::all(conditions.iter().map(|cond| encoder.cond(cond, true, false)));
        if matches!(goal, Goal::Constant(false)) {
            return Ok(None);
        }
        // Encoding skips what cannot matter, but callers rely on a pick for every column read.
        for id in conditions.iter().flat_map(|cond| cond.columns()) {
            encoder.slot(id);
        }
        let goal = Goal::all([goal].into_iter().chain(std::mem::take(&mut encoder.ties)));
        let realise = |point: &Point, wishes: &Wishes| {
            let Some(mut pins) = self.realise(&encoder, point, wishes, want)? else {
                return Ok(None);
            };
            let hold = |pins: &Pins| {
                let cells = self.spaces.model.cells(pins);
                conditions.iter().all(|cond| cond.holds(&cells))
            };
            if !hold(&pins) {
                return Err(GaveUp);
            }
            for &id in encoder.views.keys().filter(|id| !fixed.contains_key(id)) {
                self.prefer_listed(id, &mut pins, &hold);
            }
            Ok(Some(pins))
        };
        search::search(&goal, &encoder.wanted(want), &realise)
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
        let mut is_found = false;
        number.walk(&mut |part| match part {
            Part::Num(Num::Wide(_)) => is_found = true,
            Part::Num(Num::Column(id, _)) => is_found |= self.spaces.of(*id).has_extremes,
            _ => {}
        });
        is_found
    }

    /// The least that the number can change when its columns move by whole steps.
    pub fn step_of(&self, number: &Num) -> Option<Exact> {
        let fixed = Pins::new();
        let mut encoder = Encoder::new(&self.spaces, &fixed);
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
