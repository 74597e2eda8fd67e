//! The days and times that calendars and clocks get wrong.

use std::collections::HashSet;

use itertools::Itertools;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::line::{Landmarks, Line};
use crate::model::Pick;
use crate::partition::Values;
use crate::value::{DAY, Scale, Value};

/// Far enough from any year to meet a leap year.
const YEARS_AROUND: [i16; 9] = [0, 1, -1, 2, -2, 3, -3, 4, -4];

/// Days are looked for around this many of the column's own values.
const MOST_ANCHORS: usize = 8;

const HOUR: i64 = 3_600;

type Feature = (&'static str, fn(Date) -> bool);

const FEATURES: [Feature; 7] = [
    ("is a leap day", |day| (day.month(), day.day()) == (2, 29)),
    ("ends February in a common year", |day| day.days_in_month() == 28 && day.day() == 28),
    ("follows February", |day| (day.month(), day.day()) == (3, 1)),
    ("ends a month of 30 days", |day| day.days_in_month() == 30 && day.day() == 30),
    ("ends a month of 31 days", |day| day.day() == 31 && day.month() != 12),
    ("ends a year", |day| (day.month(), day.day()) == (12, 31)),
    ("starts a year", |day| (day.month(), day.day()) == (1, 1)),
];

const CENTURIES: [(Date, &str); 3] = [
    (Date::constant(2000, 2, 29), "is the leap day of a century"),
    (Date::constant(2100, 2, 28), "ends February in a century without a leap day"),
    (Date::constant(1900, 2, 28), "ends February in a century without a leap day"),
];

const WEEKDAYS: [&str; 7] = [
    "is a Monday",
    "is a Tuesday",
    "is a Wednesday",
    "is a Thursday",
    "is a Friday",
    "is a Saturday",
    "is a Sunday",
];

/// What the column's own `values` lack.
pub(super) fn landmarks(line: &Line, values: &Values, is_many: bool) -> Landmarks {
    if let Scale::Time(_) = line.ranges.scale {
        let times = [(12 * HOUR, "is noon"), (HOUR / 2, "is in the first hour of the day")];
        return times.into_iter().filter(|_| is_many).map(|(at, why)| (at.into(), why)).collect();
    }
    let own = [values.ordinary()].into_iter().chain(values.valid.keys()).filter_map(Pick::cell);
    let own = own.filter_map(|value| local_day(line.ranges.scale, value)).collect_vec();
    let Some(&anchor) = own.first() else { return Vec::new() };
    let mut calendar =
        Calendar { line, anchor, days: own.iter().map(|it| it.0).collect(), found: Vec::new() };

    let years = own.iter().take(MOST_ANCHORS).cartesian_product(YEARS_AROUND);
    let years = years.map(|((day, _), offset)| day.year() + offset).unique();
    let months = years.cartesian_product(1..=12).filter_map(|(y, m)| Date::new(y, m, 1).ok());
    let edges = months.flat_map(|first| [first, first.last_of_month()]).collect_vec();
    for (reason, has) in FEATURES {
        calendar.add_one(reason, has, edges.iter().copied());
    }
    for (day, reason) in CENTURIES {
        calendar.add(day, reason);
    }
    let around =
        (-7..=7).filter_map(|days| anchor.0.checked_add(jiff::Span::new().days(days)).ok());
    for (at, reason) in WEEKDAYS.into_iter().enumerate() {
        let is_that_day = |day: Date| day.weekday().to_monday_zero_offset() as usize == at;
        calendar.add_one(reason, is_that_day, around.clone());
    }
    calendar.found
}

/// The day of a value as it is written, and the point at which that day starts.
fn local_day(scale: Scale, value: &Value) -> Option<(Date, Decimal)> {
    let text = value.as_str()?;
    let since_midnight = text.get(11..).and_then(Scale::of_text).map_or(Decimal::ZERO, |it| it.1);
    Some((text.get(..10)?.parse().ok()?, scale.point(value)? - since_midnight))
}

struct Calendar<'l> {
    line: &'l Line<'l>,
    anchor: (Date, Decimal),
    /// Those of the column's own values, and of the points found.
    days: HashSet<Date>,
    found: Landmarks,
}

impl Calendar<'_> {
    /// Adds a day of this sort unless there is one, and prefers a weekday that is yet to be had.
    fn add_one(
        &mut self,
        reason: &'static str,
        is_of_sort: impl Fn(Date) -> bool,
        days: impl Iterator<Item = Date>,
    ) {
        if self.days.iter().any(|&day| is_of_sort(day)) {
            return;
        }
        let is_new = |day: &Date| self.days.iter().all(|had| had.weekday() != day.weekday());
        let days = days.filter(|&day| is_of_sort(day) && self.point(day).is_some());
        if let Some(day) = days.take(7).find_or_first(is_new) {
            self.add(day, reason);
        }
    }

    fn add(&mut self, day: Date, reason: &'static str) {
        if let Some(point) = self.point(day).filter(|_| self.days.insert(day)) {
            self.found.push((point, reason));
        }
    }

    /// The first step on a day that starts a month, and the last on any other.
    fn point(&self, day: Date) -> Option<Decimal> {
        let scale = self.line.ranges.scale;
        let length = Decimal::from(DAY / scale.seconds());
        let start = self.anchor.1 + length * Decimal::from((day - self.anchor.0).get_days());
        let moments =
            [start, start + length - scale.unit()].into_iter().skip((day.day() > 1).into());
        moments.filter_map(|at| self.line.at_or_below(at)).find(|&at| at >= start)
    }
}
