//! Large numbers, for code that divides its input into units.
//!
//! `ms / 3_600_000 % 24` has no condition, and is 0 for every small number. So a number is tested at
//! each of its units, and in each order of magnitude up to where they have all come into play.

use casewise::Value;
use casewise::random::Random;
use itertools::Itertools;

use crate::module::EXACT_IN_FLOATS;
use crate::shape::{Form, Shape};

/// The other made-up numbers stay below this.
const SMALL: i64 = 1_000;

/// The most units that get cases at their edges, and the most numbers between those.
const MOST_UNITS: usize = 6;
const MOST_BETWEEN: u32 = 10;

/// For a logarithm or a divisor that is not known, the units that code most often has.
const USUAL_UNITS: [i64; 2] = [1_000, 1_024];

/// A float past the last unit that has a name in most tables, the yotta.
const BEYOND_UNITS: f64 = 1.5e26;

/// None is outside the shape's limits, and no whole number is above `greatest`.
pub fn large_numbers(shape: &Shape, greatest: i64) -> Vec<Value> {
    let (Form::Number(number), scale) = (&shape.form, &shape.facts.scale) else {
        return Vec::new();
    };
    let (min, max) = shape.limits();
    let greatest = if number.is_whole() { greatest } else { EXACT_IN_FLOATS };
    let greatest = max.map_or(greatest, |max| max.min(greatest));
    let mut units = scale.units.values().copied().filter(|&it| it >= 10).unique().collect_vec();
    let mut reach = scale.units.values().fold(10_i64, |all, &it| all.saturating_mul(it));
    if scale.is_open {
        units.extend(USUAL_UNITS.into_iter().filter(|_| scale.units.is_empty()));
        units.extend(units.iter().map(|it| it.saturating_mul(*it)).collect_vec());
        reach = greatest;
    }
    let reach = reach.min(greatest);
    if reach < SMALL {
        return Vec::new();
    }

    let edges = units.into_iter().take(MOST_UNITS).flat_map(|unit| [unit - 1, unit]);
    let mut random = Random::new(0, 0);
    let digits = reach.ilog10();
    let between = (2..=digits).step_by(digits.div_ceil(MOST_BETWEEN) as usize).map(|digits| {
        let power = 10_i64.pow(digits);
        power + random.below_wide((9 * power).min(reach - power + 1))
    });
    let between = between.collect_vec();
    let negative = Some(-between[between.len() / 2]);
    let is_within = |it: &i64| min.is_none_or(|min| min <= *it) && *it <= greatest;
    let fraction = (!number.is_whole()).then(|| Value::from(between[0] as f64 + 0.75));
    let whole = edges.chain(between).chain(negative).filter(is_within).map(Value::from);
    let is_endless = scale.is_open && !number.is_whole() && max.is_none();
    whole.chain(fraction).chain(is_endless.then(|| BEYOND_UNITS.into())).collect()
}
