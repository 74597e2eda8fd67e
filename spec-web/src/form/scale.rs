//! Says in a spec's terms what `min`, `max` and `step` mean for numbers, dates and times.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, ISOWeekDate, Weekday, date};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Value, json};

use crate::page::Element;

const DAY: i64 = 86_400;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
/// Stands in for the limits of a date that has none: a leap day.
const PLAIN_DAY: i64 = 19_782;

/// A kind of input whose values are points on a line.
///
/// Specs have no months or weeks, so those are date columns: a date stands for the one it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scale {
    Number,
    /// In days, like the next two.
    Date,
    Month,
    Week,
    /// In seconds, like the next.
    Time,
    DateTime,
}

impl Scale {
    pub fn of(kind: &str) -> Option<Scale> {
        Some(match kind {
            "number" | "range" => Scale::Number,
            "date" => Scale::Date,
            "month" => Scale::Month,
            "week" => Scale::Week,
            "time" => Scale::Time,
            "datetime-local" => Scale::DateTime,
            _ => return None,
        })
    }

    pub fn column_type(self) -> &'static str {
        match self {
            Scale::Number => "number",
            Scale::Date | Scale::Month | Scale::Week => "date",
            Scale::Time => "time",
            Scale::DateTime => "datetime",
        }
    }

    /// What is typed for a value of the column.
    pub fn typed(self, text: &str) -> String {
        match (self, text.parse::<Date>()) {
            (Scale::Month, Ok(day)) => day.strftime("%Y-%m").to_string(),
            (Scale::Week, Ok(day)) => day.strftime("%G-W%V").to_string(),
            // The browser drops zero seconds, and the test checks that its value arrived.
            (Scale::DateTime, _) if text.len() == 19 => {
                text.strip_suffix(":00").unwrap_or(text).to_owned()
            }
            _ => text.to_owned(),
        }
    }

    /// An attribute's point. Like the browser, this ignores one that is malformed.
    pub fn point(self, text: &str) -> Option<Decimal> {
        let moment: DateTime = match self {
            Scale::Number => return number(text),
            Scale::Date | Scale::DateTime => text.parse().ok()?,
            Scale::Month => format!("{text}-01").parse().ok()?,
            Scale::Time => format!("1970-01-01T{text}").parse().ok()?,
            Scale::Week => {
                let (year, week) = text.split_once("-W")?;
                let monday =
                    ISOWeekDate::new(year.parse().ok()?, week.parse().ok()?, Weekday::Monday);
                monday.ok()?.date().into()
            }
        };
        Some((moment.duration_since(EPOCH).as_secs() / self.seconds()).into())
    }

    fn seconds(self) -> i64 {
        if matches!(self, Scale::Time | Scale::DateTime) { 1 } else { DAY }
    }

    fn moment(self, point: Decimal) -> Option<DateTime> {
        let seconds = point.to_i64()?.checked_mul(self.seconds())?;
        EPOCH.checked_add(SignedDuration::from_secs(seconds)).ok()
    }

    fn value(self, point: Decimal, with_seconds: bool) -> Option<Value> {
        let format = match (self, with_seconds) {
            (Scale::Number, _) => return Some(json_number(point)),
            (Scale::Date | Scale::Month | Scale::Week, _) => "%F",
            (Scale::Time, false) => "%H:%M",
            (Scale::Time, true) => "%T",
            (Scale::DateTime, false) => "%FT%H:%M",
            (Scale::DateTime, true) => "%FT%T",
        };
        Some(self.moment(point)?.strftime(format).to_string().into())
    }

    /// The distance between allowed points. None for a number that may be any.
    fn step(self, attribute: Option<&str>) -> Option<Decimal> {
        let is_any = attribute.is_some_and(|step| step.eq_ignore_ascii_case("any"));
        let given = attribute.and_then(number).filter(|step| *step > Decimal::ZERO);
        let whole = given.map(|step| step.round().max(Decimal::ONE));
        match self {
            Scale::Number => (!is_any).then(|| given.unwrap_or(Decimal::ONE)),
            Scale::Date | Scale::Month => Some(whole.unwrap_or(Decimal::ONE)),
            Scale::Week => whole.unwrap_or(Decimal::ONE).checked_mul(7.into()),
            Scale::Time | Scale::DateTime => {
                Some(whole.unwrap_or(if is_any { 1 } else { 60 }.into()))
            }
        }
    }

    /// The `values` of the control's column. None if its numbers are beyond what a spec holds.
    pub fn values(self, control: &Element) -> Option<Value> {
        let limits = &control.constraints;
        let read = |limit: &Option<String>| limit.as_deref().and_then(|text| self.point(text));
        let (mut min, mut max) = (read(&limits.min), read(&limits.max));
        let epoch = Decimal::from(if self == Scale::Week { -3 } else { 0 });
        let base = min.or(self.point(&control.value)).unwrap_or(epoch);
        if control.kind == "range" {
            let least = min.unwrap_or_default();
            (min, max) = (Some(least), Some(max.unwrap_or(100.into()).max(least)));
        }
        let Some(step) = self.step(limits.step.as_deref()) else {
            return Some(range(min.map(json_number), max.map(json_number)));
        };
        if self == Scale::Month {
            return self.months(min, max, step);
        }
        if self == Scale::Number && base.checked_rem(step)?.is_zero() {
            let mut values = range(min.map(json_number), max.map(json_number));
            values["multipleOf"] = json_number(step);
            return Some(values);
        }
        self.stepped_range(min, max, Multiples { base, step })
    }

    /// A range whose limits are moved onto the multiples, so that its boundary values lie on them too.
    fn stepped_range(
        self,
        min: Option<Decimal>,
        max: Option<Decimal>,
        multiples: Multiples,
    ) -> Option<Value> {
        let Multiples { base, step } = multiples;
        // A range's default minimum is not the base of its steps.
        let min = min.map(|min| multiples.ceiling(min).unwrap_or(min));
        let is_whole_minute = |point: Decimal| (point % Decimal::from(60)).is_zero();
        let with_seconds = !is_whole_minute(step) || !is_whole_minute(base);
        let value = |point| self.value(point, with_seconds);
        let span = |min, max| Some(range(Some(value(min)?), Some(value(multiples.floor(max)?)?)));
        let (first, last) = (base.checked_rem(step)?, Decimal::from(DAY - 1));
        let mut values = match (self, min, max) {
            // A range of times may cross midnight.
            (Scale::Time, Some(min), Some(max)) if min > max => {
                json!({ "ranges": [span(first, max.max(first))?, span(min, last)?] })
            }
            (Scale::Time, ..) => span(min.unwrap_or(first), max.unwrap_or(last))?,
            (_, Some(min), Some(max)) => span(min, max)?,
            (_, Some(min), None) => range(Some(value(min)?), None),
            (_, None, Some(max)) => range(None, Some(value(multiples.floor(max)?)?)),
            (_, None, None) => {
                let plain = Decimal::from(PLAIN_DAY * DAY / self.seconds());
                let near = if self == Scale::Number { base } else { multiples.floor(plain)? };
                return Some(json!({ "valid": [value(near)?, value(near.checked_add(step)?)?] }));
            }
        };
        values["step"] = json_number(step);
        let unit = match self {
            Scale::Number => step / Decimal::TWO,
            Scale::Week => 7.into(),
            Scale::Time | Scale::DateTime if !with_seconds => 60.into(),
            _ => Decimal::ONE,
        };
        let between = min.and_then(|min| min.checked_add(unit));
        let between = between.filter(|&point| unit < step && max.is_none_or(|max| point < max));
        if let Some(between) = between.and_then(value) {
            values["invalid"] = json!([between]);
        }
        Some(values)
    }

    /// From the first day of one month to the last of another.
    fn months(self, min: Option<Decimal>, max: Option<Decimal>, step: Decimal) -> Option<Value> {
        let day = |point| self.moment(point).map(|moment| moment.date());
        let first = min.and_then(day).map(|day| json!(day.to_string()));
        let last = max.and_then(day).map(|day| json!(day.last_of_month().to_string()));
        // Steps of several months are no fixed number of days, so only their start is sure.
        if step > Decimal::ONE {
            return Some(json!({ "valid": [first.unwrap_or(json!("1970-01-01"))] }));
        }
        Some(range(first, last))
    }
}

/// The points `base + n * step`.
#[derive(Clone, Copy)]
struct Multiples {
    base: Decimal,
    step: Decimal,
}

impl Multiples {
    fn ceiling(self, point: Decimal) -> Option<Decimal> {
        let floor = self.floor(point)?;
        if floor == point { Some(point) } else { floor.checked_add(self.step) }
    }

    fn floor(self, point: Decimal) -> Option<Decimal> {
        let steps = point.checked_sub(self.base)?.checked_div(self.step)?.floor();
        self.base.checked_add(steps.checked_mul(self.step)?)
    }
}

fn range(min: Option<Value>, max: Option<Value>) -> Value {
    let limits = [("min", min), ("max", max)];
    Value::from_iter(limits.into_iter().filter_map(|(key, limit)| Some((key, limit?))))
}

fn number(text: &str) -> Option<Decimal> {
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || "+-.eE".contains(c));
    text.parse().or_else(|_| Decimal::from_scientific(text)).ok().filter(|_| is_plain)
}

/// An input's number is a double too, so this loses nothing that the browser keeps.
fn json_number(number: Decimal) -> Value {
    number.normalize().to_string().parse().map_or(Value::Null, Value::Number)
}
