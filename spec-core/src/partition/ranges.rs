//! Boundary values of numbers, dates and times.

use rust_decimal::Decimal;

use super::values::Proposal;
use crate::model::{Bound, Interval, Ranges};
use crate::value::{DAY, Scale, Value};

/// How many steps from its one bound the ordinary value of an open range lies.
const FAR: i64 = 100;

/// 2024-02-29 in days: a date that is ordinary to any calendar but a faulty one.
const LEAP_DAY: i64 = 19_782;
const NOON: i64 = DAY / 2;

/// How far a multiple is moved to find one that floats agree with.
const MOST_NUDGES: usize = 50;

pub(super) fn propose(ranges: &Ranges) -> Vec<Proposal> {
    match ranges.multiple {
        Some(multiple) => propose_multiples(ranges, multiple),
        None => propose_steps(ranges),
    }
}

/// The intervals, each narrowed to its first and last multiple where only those are valid.
pub(crate) fn tested_intervals(ranges: &Ranges) -> Vec<Interval> {
    let Some(multiple) = ranges.multiple else { return ranges.intervals.clone() };
    let snap = |whole: &Interval| Interval {
        low: whole.low.and_then(|low| first_multiple(low, multiple)),
        high: whole.high.and_then(|high| first_multiple(high, -multiple)),
    };
    ranges.intervals.iter().map(snap).collect()
}

/// The multiples at each limit, and what lies between two of them.
fn propose_multiples(ranges: &Ranges, multiple: Decimal) -> Vec<Proposal> {
    let snapped = Ranges { intervals: tested_intervals(ranges), ..ranges.clone() };
    let mut proposals = propose_steps(&snapped);
    let mut misses = Vec::new();
    for proposal in &mut proposals {
        let Some(point) = ranges.scale.point(&proposal.value).filter(|&at| ranges.contains(at))
        else {
            continue;
        };
        proposal.value =
            Value::number(nearest_float_multiple(ranges, point, multiple).unwrap_or(point));
        if proposal.is_ordinary {
            misses.extend(between_multiples(ranges, point, multiple));
        }
    }
    proposals.extend(
        misses.into_iter().map(|at| Proposal::new(Value::number(at), "is near the middle")),
    );
    proposals
}

/// The first multiple of `step` inside the bound, going the way of its sign.
fn first_multiple(Bound { at, is_exclusive }: Bound, step: Decimal) -> Option<Bound> {
    let toward_zero = at - at.checked_rem(step)?;
    let is_inside = if toward_zero == at {
        !is_exclusive
    } else {
        (toward_zero > at) == step.is_sign_positive()
    };
    let at = if is_inside { toward_zero } else { toward_zero.checked_add(step)? };
    Some(Bound { at, is_exclusive: false })
}

/// Points in range that lie beside a multiple, and halfway to the next.
fn between_multiples(ranges: &Ranges, point: Decimal, multiple: Decimal) -> Vec<Decimal> {
    let half = multiple / Decimal::TWO;
    let offsets = if ranges.is_whole { [Decimal::ONE, half.floor()] } else { [half; 2] };
    let near = |by: Decimal| {
        [by, -by].into_iter().filter_map(|by| point.checked_add(by)).find(|&at| ranges.contains(at))
    };
    offsets.into_iter().filter_map(near).collect()
}

/// The nearest multiple that is one in binary floating point too.
fn nearest_float_multiple(ranges: &Ranges, point: Decimal, multiple: Decimal) -> Option<Decimal> {
    let offsets = (0..MOST_NUDGES).filter_map(|steps| multiple.checked_mul(steps.into()));
    let mut near = offsets.flat_map(|by| [by, -by]).filter_map(|by| point.checked_add(by));
    near.find(|&at| ranges.contains(at) && ranges.is_multiple_in_floats(at))
}

fn propose_steps(ranges: &Ranges) -> Vec<Proposal> {
    let step = ranges.step;
    let mut points: Vec<(Option<Decimal>, &str)> = Vec::new();
    let mut ordinary = None;
    let mut reach = None;
    for interval in &ranges.intervals {
        let (first, last) = (interval.first(step), interval.last(step));
        let inside = middle(ranges, interval);
        ordinary = ordinary.or(inside.filter(|&point| ranges.contains(point)));
        // Where a point has several roles, the first one named is its reason.
        points.extend([
            (first, "is the minimum"),
            (last, "is the maximum"),
            (first.and_then(|at| at.checked_add(step)), "is one step above the minimum"),
            (last.and_then(|at| at.checked_sub(step)), "is one step below the maximum"),
            (inside, "is well inside the range"),
            (first.and_then(|at| at.checked_sub(step)), "is one step below a range"),
            (last.and_then(|at| at.checked_add(step)), "is one step above a range"),
        ]);
        if let (Some(end), Some(start)) = (reach, first) {
            let gap = halfway(end, start, step).filter(|&point| !ranges.contains(point));
            points.push((gap, "is in a gap"));
        }
        reach = reach.max(last);
        if first.is_none() && last.is_none() {
            points.extend(landmarks(ranges));
        }
    }
    let mut points: Vec<_> =
        points.into_iter().filter_map(|(at, reason)| Some((at?, reason))).collect();
    points.sort_by_key(|&(at, _)| at);
    let propose = |(at, reason): (Decimal, &str)| {
        Some(Proposal {
            is_ordinary: Some(at) == ordinary,
            ..Proposal::new(ranges.scale.value(at)?, reason)
        })
    };
    points.into_iter().filter_map(propose).collect()
}

/// Rounded down to a whole number of steps from `low`.
fn halfway(low: Decimal, high: Decimal, step: Decimal) -> Option<Decimal> {
    let width = high.checked_sub(low)?;
    let steps = width.checked_sub(width.checked_rem(step.checked_mul(Decimal::TWO)?)?)?;
    low.checked_add(steps / Decimal::TWO)
}

fn middle(ranges: &Ranges, interval: &Interval) -> Option<Decimal> {
    let step = ranges.step;
    let far = step.checked_mul(FAR.into());
    let is_time = matches!(ranges.scale, Scale::Time(_));
    match (interval.first(step), interval.last(step)) {
        (Some(first), Some(last)) => halfway(first, last, step),
        (Some(first), None) if is_time => halfway(first, DAY.into(), step),
        (None, Some(last)) if is_time => halfway(Decimal::ZERO, last, step),
        (Some(first), None) => first.checked_add(far?),
        // Subjects seldom expect a negative number below a positive maximum.
        (None, Some(last))
            if ranges.scale == Scale::Number && last >= step.checked_mul(4.into())? =>
        {
            last.checked_sub(halfway(Decimal::ZERO, last, step)?)
        }
        (None, Some(last)) => last.checked_sub(far?),
        (None, None) => Some(match ranges.scale {
            Scale::Number => step.checked_mul(7.into())?,
            Scale::Date => LEAP_DAY.into(),
            Scale::Time(_) => NOON.into(),
            Scale::DateTime(_) => (LEAP_DAY * DAY + NOON).into(),
        }),
    }
}

/// With no bounds to test, these are where code most often goes wrong.
fn landmarks(ranges: &Ranges) -> Vec<(Option<Decimal>, &'static str)> {
    let last_day = LEAP_DAY + 306; // 2024-12-31
    let last_moment = |day: i64| Some(Decimal::from((day + 1) * DAY) - ranges.scale.unit());
    match ranges.scale {
        Scale::Number => {
            vec![(Some(Decimal::ZERO), "is zero"), (Some(-ranges.step), "is negative")]
        }
        Scale::Date => vec![(Some(last_day.into()), "ends a year")],
        Scale::Time(_) => {
            vec![(Some(Decimal::ZERO), "starts the day"), (last_moment(0), "ends the day")]
        }
        Scale::DateTime(_) => vec![(last_moment(last_day), "ends a year")],
    }
}
