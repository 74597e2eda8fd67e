//! The steps of a range that telling values may take, and the numbers among them that stand out.

use itertools::Itertools;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::model::{Field, Interval, Kind, Ranges};
use crate::partition::tested_intervals;
use crate::random::Random;
use crate::value::{DAY, Scale, Value};

/// How far a value goes where a side is open, in units, days or years. A number may be the size of
/// something that the subject builds, so it goes no further than the column's own values do.
const OPEN_REACH: i64 = 100;
const UNBOUNDED_REACH: i64 = 12;
const OPEN_YEARS: i64 = 4;

/// 2024-01-01 in days.
const RECENT: i64 = 19_723;

/// A float holds any number of this many steps exactly enough to print it again.
const MOST_STEPS: i64 = 1_000_000_000_000_000;

/// A range with more steps than this has too many for its limits to stand for them.
const WIDE: i64 = 1_000;

pub(super) type Landmarks = Vec<(Decimal, &'static str)>;

pub(super) struct Line<'r> {
    pub ranges: &'r Ranges,
    step: Decimal,
    stretches: Vec<Stretch>,
    is_eager: bool,
}

/// The points `origin + n * step`, for `n` from `first` to `last`. The origin is the step nearest
/// to zero, or for a date one of the ends.
#[derive(Clone, Copy)]
struct Stretch {
    origin: Decimal,
    first: i64,
    last: i64,
}

impl<'r> Line<'r> {
    pub fn new(field: &Field, ranges: &'r Ranges, is_eager: bool) -> Self {
        // Whole limits say nothing of the values between them, in a column that is said to be floats.
        let is_fractional = matches!(field.kind, Some(Kind::Number | Kind::Decimal))
            && !field.is_kind_inferred
            && (ranges.step, ranges.multiple) == (Decimal::ONE, None);
        let step = if is_eager && is_fractional { Decimal::new(1, 2) } else { ranges.step };
        let stretches = tested_intervals(ranges).into_iter();
        let stretches = stretches.filter_map(|it| Stretch::new(it, ranges, step)).collect();
        Line { ranges, step, stretches, is_eager }
    }

    /// The value at a point, if that is on one of the steps.
    pub fn value(&self, point: Decimal) -> Option<Value> {
        let is_agreed = self.ranges.is_multiple_in_floats(point);
        (self.at_or_below(point)? == point && is_agreed).then(|| self.ranges.scale.value(point))?
    }

    /// The step that the point is on or just past.
    pub fn at_or_below(&self, point: Decimal) -> Option<Decimal> {
        self.stretches.iter().find_map(|stretch| {
            let steps = point.checked_sub(stretch.origin)?.checked_div(self.step)?.floor();
            let steps = steps.to_i64().filter(|it| (stretch.first..=stretch.last).contains(it))?;
            self.point(stretch, steps)
        })
    }

    fn point(&self, stretch: &Stretch, steps: i64) -> Option<Decimal> {
        stretch.origin.checked_add(self.step.checked_mul(steps.into())?)
    }

    pub fn steps(&self) -> i64 {
        self.stretches.iter().map(|it| it.last - it.first + 1).fold(0, i64::saturating_add)
    }

    /// Whether it is worth looking between the column's own values.
    pub fn is_explored(&self) -> bool {
        self.is_eager || self.steps() > WIDE
    }

    /// Zero and the signs. Where the results are not stated, also what rounding and units turn on.
    pub fn landmarks(&self, is_many: bool) -> Landmarks {
        let mut found = vec![(Decimal::ZERO, "is zero")];
        if self.ranges.contains(Decimal::ZERO) {
            found.extend([(self.step, "is just above zero"), (-self.step, "is just below zero")]);
        }
        if is_many && !self.step.is_integer() {
            let origin = self.stretches.first().map_or(Decimal::ZERO, |it| it.origin.trunc());
            let halves = [5, 15, 25, -5, -25].map(|it| origin.saturating_add(Decimal::new(it, 1)));
            found.extend(halves.map(|at| (at, "is a half")));
            found.push((Decimal::ONE, "is one"));
        }
        if is_many && self.is_explored() {
            let powers =
                |base: i64| std::iter::successors(Some(base), move |it| it.checked_mul(base));
            let ten = [10, 100].into_iter().chain(powers(1000)).map(Decimal::from);
            found.extend(ten.map(|at| (at, "is a power of ten")));
            found.extend(powers(1024).take(2).map(|at| (at.into(), "is a power of two")));
            let nines = [1_000, 1_000_000].map(|it| Decimal::from(it) - self.step);
            found.extend(nines.map(|at| (at, "is just below a power of ten")));
        }
        found
    }

    /// A few points in rising order, at uneven distances, and of both signs where there are both.
    pub fn rising(&self) -> Vec<Decimal> {
        let Some(stretch) = self.stretches.first() else { return Vec::new() };
        let pace = self.pace(stretch);
        let start = (-3 * pace).min(stretch.last - 13 * pace).max(stretch.first);
        let steps = [0, 2, 5, 6, 12].map(|it| (start + it * pace).min(stretch.last));
        steps.into_iter().dedup().filter_map(|it| self.point(stretch, it)).collect()
    }

    /// A few negative points and a few positive ones, with the one nearest to zero in the middle.
    pub fn of_each_sign(&self) -> Option<[Vec<Decimal>; 2]> {
        let has_both = |it: &&Stretch| it.first < 0 && it.last > 0;
        let stretch = self.stretches.iter().find(has_both)?;
        let pace = self.pace(stretch);
        let side = |sign: i64| {
            let steps = [7, 2, 4].map(|it| (sign * it * pace).clamp(stretch.first, stretch.last));
            steps.into_iter().filter_map(|it| self.point(stretch, it)).collect()
        };
        (self.ranges.scale == Scale::Number).then(|| [side(-1), side(1)])
    }

    /// The steps between neighbours in a short list: about a unit, where there is room.
    fn pace(&self, stretch: &Stretch) -> i64 {
        let unit = Decimal::ONE.checked_div(self.step).and_then(|it| it.to_i64()).unwrap_or(1);
        let uneven = if unit > 1 { unit.saturating_add(unit / 4) } else { 1 };
        uneven.min((stretch.last - stretch.first) / 16).max(1)
    }

    /// A point by chance. `share`, from 0 to 1, says how far along the line or its sizes it lies.
    ///
    /// Most numbers are as likely to have few digits as many, since code turns on small ones.
    pub fn draw(&self, share: (usize, usize), random: &mut Random) -> Option<Decimal> {
        let stretch = self.stretches.get(random.below(self.stretches.len().max(1)))?;
        let Stretch { first, last, .. } = *stretch;
        let part = |count: i64, random: &mut Random| {
            let (at, of) = (share.0 as i128, share.1 as i128);
            let spot = at * i128::from(count) + i128::from(random.below_wide(count));
            (spot / of) as i64
        };
        let is_even = self.ranges.scale != Scale::Number || last - first < 32 || random.one_in(4);
        if is_even {
            return self.point(stretch, first + part(last - first + 1, random));
        }
        let is_negative = last == 0 || (first < 0 && random.one_in(3));
        let most = if is_negative { -first } else { last };
        let bits = part(i64::from(most.ilog2()) + 1, random);
        let mut size = (1 << bits) + random.below_wide((1 << bits).min(most - (1 << bits) + 1));
        if size >= 100 && random.one_in(3) {
            // A round number, a power of ten, or the step before either.
            let power = 10_i64.pow(size.ilog10());
            size = *random.pick(&[power, size - size % power, size - size % (power / 10)]);
            size -= i64::from(random.one_in(2));
        }
        self.point(stretch, if is_negative { -size } else { size })
    }

    /// The point itself, or one that is near it by some order of magnitude.
    pub fn draw_near(&self, point: Decimal, random: &mut Random) -> Option<Decimal> {
        let bits = random.below(self.steps().max(1).ilog2() as usize + 1);
        let steps = match random.below(4) {
            0 | 1 if self.ranges.scale == Scale::Number => 0,
            0 => 0,
            _ if self.ranges.scale == Scale::Number => 1 + random.small(4) as i64,
            _ => 1 + random.below_wide(1 << bits),
        };
        let offset =
            self.step.checked_mul((if random.one_in(2) { steps } else { -steps }).into())?;
        self.at_or_below(point.checked_add(offset)?)
    }
}

impl Stretch {
    fn new(interval: Interval, ranges: &Ranges, step: Decimal) -> Option<Stretch> {
        let (first, last) = (interval.first(ranges.step), interval.last(ranges.step));
        let day = Decimal::from(DAY / ranges.scale.seconds());
        let reach = match ranges.scale {
            Scale::Number if first.or(last).is_none() => {
                ranges.step.checked_mul(UNBOUNDED_REACH.into())?
            }
            Scale::Number => ranges.step.checked_mul(OPEN_REACH.into())?,
            Scale::Time(_) => day,
            _ => day * Decimal::from(366 * OPEN_YEARS),
        };
        let (low, high) = match (ranges.scale, first, last) {
            (_, Some(low), Some(high)) => (low, high),
            (Scale::Time(_), low, high) => (low.unwrap_or_default(), high.unwrap_or(day - step)),
            (Scale::Number, Some(low), None) => (low, low.max(Decimal::ZERO).checked_add(reach)?),
            (Scale::Number, None, Some(high)) => {
                (high.min(Decimal::ZERO).checked_sub(reach)?, high)
            }
            (Scale::Number, None, None) => (-reach, reach),
            (_, Some(low), None) => (low, low.checked_add(reach)?),
            (_, None, Some(high)) => (high.checked_sub(reach)?, high),
            (_, None, None) => {
                (day * Decimal::from(RECENT) - reach, day * Decimal::from(RECENT) + reach)
            }
        };
        let anchor = first.or(last).unwrap_or_default();
        let nearest = if ranges.scale == Scale::Number { Decimal::ZERO } else { low };
        let nearest = nearest.max(low).min(high);
        let origin = nearest.checked_sub(nearest.checked_sub(anchor)?.checked_rem(step)?)?;
        let steps = |to: Decimal| {
            let steps =
                to.checked_sub(origin).and_then(|it| it.checked_div(step)?.trunc().to_i64());
            steps
                .unwrap_or(if to < origin { -MOST_STEPS } else { MOST_STEPS })
                .clamp(-MOST_STEPS, MOST_STEPS)
        };
        (low <= high).then(|| Stretch { origin, first: steps(low), last: steps(high) })
    }
}
