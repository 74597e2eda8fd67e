//! Merges what a branch says of numbers.

use num_integer::Integer;
use rust_decimal::Decimal;

use super::branches::Branch;
use super::draft::Draft;
use super::translator::Translator;
use super::tree::Types;
use crate::model::{Bound, Interval, Kind};
use crate::value::{Exact, Value, to_decimal, to_exact};

/// A double tells numbers apart up to this many digits.
const FLOAT_DIGITS: u32 = 15;

/// The largest whole number that JavaScript counts exactly. Zod bounds every integer by it.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

impl Translator<'_> {
    pub fn number(&self, branch: &Branch) -> Option<Draft> {
        let schemas = || branch.schemas(self.tree);
        let is_whole = !branch.types.meets(Types::FRACTION);
        let mut interval =
            schemas().fold(Interval::default(), |all, schema| all.within(schema.interval));
        let multiples: Vec<Decimal> = schemas().filter_map(|schema| schema.multiple).collect();
        let multiple = match multiples[..] {
            [] => None,
            _ => Some(least_common(multiples.into_iter().chain(is_whole.then_some(Decimal::ONE)))?),
        };
        if multiple.is_some() {
            // Out there, a validator that divides floats takes any number for a multiple.
            let is_meant = |bound: &Bound| bound.at.abs() != MAX_SAFE_INTEGER.into();
            interval = Interval {
                low: interval.low.filter(is_meant),
                high: interval.high.filter(is_meant),
            };
        }
        if is_whole {
            let whole = |bound: Bound, at: Decimal| {
                if at == bound.at { bound } else { Bound { at, is_exclusive: false } }
            };
            interval = Interval {
                low: interval.low.map(|low| whole(low, low.at.ceil())),
                high: interval.high.map(|high| whole(high, high.at.floor())),
            };
        }
        let ends: Vec<Decimal> =
            [interval.low, interval.high].into_iter().flatten().map(|bound| bound.at).collect();
        let step = multiple
            .unwrap_or_else(|| if is_whole { Decimal::ONE } else { fine_step(&ends, interval) });
        if let (Some(first), Some(last)) =
            (interval.first(step.min(Decimal::ONE)), interval.last(step.min(Decimal::ONE)))
            && (ends[0] > ends[1] || (first > last && (is_whole || ends[0] == ends[1])))
        {
            return None;
        }

        let mut draft = Draft::new(
            self.span(&branch.facts),
            Some(if is_whole { Kind::Integer } else { Kind::Number }),
        );
        for (bound, keys) in
            [(interval.low, ["min", "exclusiveMin"]), (interval.high, ["max", "exclusiveMax"])]
        {
            bound.inspect(|bound| {
                draft.value(keys[usize::from(bound.is_exclusive)], Value::number(bound.at))
            });
        }
        if multiple.is_some() || !is_whole {
            draft
                .value(if multiple.is_some() { "multipleOf" } else { "step" }, Value::number(step));
        }
        // The middle of a range that only says "any safe integer" is no ordinary value.
        let modest = step.saturating_mul(7.into());
        if ends.iter().any(|end| end.abs() > 1_000_000_000.into()) && interval.contains(modest) {
            draft.value("examples", Value::Array(vec![Value::number(modest)]));
        }
        let format = schemas().find_map(|schema| integer_range(schema.other_format.as_deref()?));
        let open = format.into_iter().flatten().zip([interval.low, interval.high]);
        let edges = open.filter(|(_, bound)| is_whole && bound.is_none());
        let edges = edges.map(|(edge, _)| Value::number(edge));
        draft.edges = edges.filter(|edge| self.tree.accepts_all(&branch.facts, edge)).collect();
        if !draft.edges.is_empty() {
            // The first example is the ordinary value, which is to stay what it is.
            let examples = draft.valid_values().into_iter().take(1).chain(draft.edges.clone());
            draft.value("examples", Value::Array(examples.collect()));
        }
        Some(draft)
    }
}

/// The least and the greatest number of a format such as `int32` or `uint8`. Validators ignore such
/// formats and parsers do not, so what lies beyond has no sure label.
fn integer_range(format: &str) -> Option<[Decimal; 2]> {
    let (sign, bits) = format.split_once("int")?;
    let bits = bits.parse::<u32>().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?;
    let half = 1_i128 << (bits - 1);
    match sign {
        "" => Some([-half, half - 1].map(Decimal::from)),
        "u" => Some([0, 2 * half - 1].map(Decimal::from)),
        _ => None,
    }
}

/// The least common multiple, unless it is too large.
fn least_common(numbers: impl Iterator<Item = Decimal>) -> Option<Decimal> {
    let of_two = |a: Exact, b: Exact| {
        let numerator = (a.numer() / a.numer().gcd(b.numer())).checked_mul(*b.numer())?;
        Some(Exact::new(numerator, a.denom().gcd(b.denom())))
    };
    let mut numbers = numbers.map(to_exact);
    let first = numbers.next()?;
    to_decimal(numbers.try_fold(first, of_two)?)
}

/// A step that gives fractions, fits the range, and survives being read as a double.
fn fine_step(ends: &[Decimal], interval: Interval) -> Decimal {
    let mut places = ends.iter().map(|end| end.normalize().scale()).max().unwrap_or(0).max(1);
    if let (Some(low), Some(high)) = (interval.low, interval.high)
        && high.at.checked_sub(low.at) == Some(Decimal::new(1, places))
    {
        places = (places + 1).min(Decimal::MAX_SCALE);
    }
    let digits = ends
        .iter()
        .filter_map(|end| end.trunc().normalize().mantissa().unsigned_abs().checked_ilog10())
        .max()
        .map_or(0, |log| log + 1);
    match FLOAT_DIGITS.checked_sub(digits) {
        Some(room) if digits > 0 => Decimal::new(1, places.min(room)),
        Some(_) => Decimal::new(1, places),
        None => Decimal::from(10_u64.pow(digits - FLOAT_DIGITS)),
    }
}
