//! Reads ranges of numbers, dates and times, and settles their step.

use jiff::SignedDuration;
use rust_decimal::Decimal;

use super::Reader;
use super::draft::ValueType;
use crate::error::Note;
use crate::model::{Bound, Field, Interval, Kind, MAX_VALUES, Ranges};
use crate::read::reader::unknown_keys;
use crate::read::{Data, Node};
use crate::value::{Scale, Value, parse_decimal};

const BOUNDS: [&str; 4] = ["min", "exclusiveMin", "max", "exclusiveMax"];

/// A bound with how and where it was written.
struct End<'a> {
    node: &'a Node,
    scale: Scale,
    bound: Bound,
}

type Ends<'a> = [Option<End<'a>>; 2];

impl Reader<'_> {
    pub(super) fn ranges(
        &mut self,
        values: &Node,
        value_type: Option<ValueType>,
        field: &mut Field,
    ) -> Option<Ranges> {
        let errors_before = self.notes.error_count();
        let ends: Vec<Ends> = (self.range_nodes(values, value_type).iter())
            .map(|node| {
                [("min", "exclusiveMin"), ("max", "exclusiveMax")].map(|keys| self.end(node, keys))
            })
            .collect();
        let written: Vec<&End> = ends.iter().flatten().flatten().collect();
        let scale = self.scale(&written, value_type, field);
        let mut intervals: Vec<Interval> = ends.iter().map(|ends| self.interval(ends)).collect();
        intervals.sort_by_key(|interval| interval.low.map(|low| (low.at, low.is_exclusive)));
        let is_whole = field.kind == Some(Kind::Integer) || scale == Scale::Date;
        let multiple =
            values.get("multipleOf").and_then(|node| self.multiple(node, values, scale, is_whole));
        let step = match (values.get("step"), multiple) {
            (_, Some(multiple)) => multiple,
            (Some(node), _) => self.step(node, scale, is_whole)?,
            _ => self.default_step(&written, &intervals, scale, field),
        };
        for end in &written {
            self.check_end(end, step, is_whole);
        }
        (self.notes.error_count() == errors_before).then_some(Ranges {
            scale,
            step,
            is_whole,
            multiple,
            intervals,
        })
    }

    fn range_nodes<'a>(
        &mut self,
        values: &'a Node,
        value_type: Option<ValueType>,
    ) -> Vec<&'a Node> {
        let listed = self.each(values.get("ranges"), |reader, node| {
            if !matches!(node.data, Data::Object(_)) {
                return reader.refuse(node, "an object", r#"a range is {"min": 1, "max": 9}"#);
            }
            unknown_keys(node, &BOUNDS).for_each(|note| reader.overlook(note, value_type));
            Some(node)
        });
        let own = values.entries().iter().filter(|entry| BOUNDS.contains(&&*entry.key));
        if let Some(list) = values.get("ranges") {
            if listed.is_empty() && own.clone().next().is_none() {
                self.notes.error(
                    list.span,
                    "there are no ranges",
                    r#"add one: {"min": 1, "max": 9}"#,
                );
            } else if listed.len() > MAX_VALUES {
                let message = format!(
                    "there are {} ranges, and a column has at most {MAX_VALUES} values",
                    listed.len()
                );
                self.notes.error(list.span, message, "join or drop some of them");
            }
        }
        if listed.is_empty() {
            return vec![values];
        }
        for entry in own {
            let message = format!("`{}` does not go with `ranges`", entry.key);
            self.overlook(
                Note::error(entry.key_span, message, "make it one of the ranges"),
                value_type,
            );
        }
        listed
    }

    fn end<'a>(
        &mut self,
        range: &'a Node,
        (inclusive, exclusive): (&str, &str),
    ) -> Option<End<'a>> {
        if let (Some(_), Some(second)) = (range.get(inclusive), range.get(exclusive)) {
            let message = format!("both `{inclusive}` and `{exclusive}` are given");
            self.notes.error(second.span, message, "keep one of them");
        }
        let node = range.get(inclusive).or(range.get(exclusive))?;
        let value = self.value(node)?;
        if value.is_extreme() {
            let message = format!("{value} cannot be a bound, which has up to 28 digits");
            let hint = format!(r#"leave this side open, and list it: "valid": [{value}]"#);
            self.notes.error(node.span, message, hint);
            return None;
        }
        let point = match value {
            Value::Number(number) => number.decimal().map(|at| (Scale::Number, at)),
            Value::String(text) => {
                parse_decimal(&text).map(|at| (Scale::Number, at)).or_else(|| Scale::of_text(&text))
            }
            _ => None,
        };
        let (scale, at) = self.notes.keep(point.ok_or_else(|| {
            let hint = r#"write 18, "2024-02-29", "09:30" or "2024-02-29T09:30:00Z"; leave an open side out"#;
            Note::error(node.span, "this is not a number, a date or a time", hint)
        }))?;
        Some(End { node, scale, bound: Bound { at, is_exclusive: range.get(inclusive).is_none() } })
    }

    /// The finest way in which the bounds are written.
    fn scale(&mut self, ends: &[&End], value_type: Option<ValueType>, field: &mut Field) -> Scale {
        let declared = field.kind.map(|kind| {
            let example = match kind {
                Kind::Date => "2024-02-29",
                Kind::Time => "09:30:00",
                Kind::DateTime => "2024-02-29T09:30:00Z",
                _ => "",
            };
            Scale::of_text(example).map_or(Scale::Number, |(scale, _)| scale)
        });
        let Some(first) = ends.first() else { return declared.unwrap_or(Scale::Number) };
        if let Some(declared) = declared.filter(|declared| !declared.is_like(first.scale)) {
            let kind = field.kind.take().map_or("", Kind::as_str);
            let message =
                format!("this is {}, which does not fit the type `{kind}`", first.scale.noun());
            let hint = format!("write {}, or change the type", declared.noun());
            let note = Note::error(first.node.span, message, hint);
            self.notes.push(if value_type.is_some() { note.into_warning() } else { note });
        }
        for other in ends.iter().filter(|other| !other.scale.is_like(first.scale)) {
            let message = format!(
                "this is {}, but another bound is {}",
                other.scale.noun(),
                first.scale.noun()
            );
            self.notes.error(other.node.span, message, "write every bound the same way");
        }
        ends.iter().map(|end| end.scale).min_by_key(|scale| scale.unit()).unwrap_or(first.scale)
    }

    fn interval(&mut self, [low, high]: &Ends) -> Interval {
        if let (Some(low), Some(high)) = (low, high)
            && low.scale.is_like(high.scale)
        {
            let is_open = low.bound.is_exclusive || high.bound.is_exclusive;
            let show =
                |end: &End| end.node.to_value().map(|value| value.brief()).unwrap_or_default();
            if low.bound.at > high.bound.at {
                let message =
                    format!("the minimum {} is above the maximum {}", show(low), show(high));
                self.notes.error(low.node.span, message, "swap them");
            } else if is_open && low.bound.at == high.bound.at {
                self.notes.error(low.node.span, "nothing lies in this range", "widen it");
            }
        }
        Interval {
            low: low.as_ref().map(|end| end.bound),
            high: high.as_ref().map(|end| end.bound),
        }
    }

    fn multiple(
        &mut self,
        node: &Node,
        values: &Node,
        scale: Scale,
        is_whole: bool,
    ) -> Option<Decimal> {
        if scale != Scale::Number {
            self.notes.error(
                node.span,
                "`multipleOf` is for numbers",
                "use `step` for dates and times",
            );
        } else if let Some(step) = values.get("step") {
            self.notes.error(
                step.span,
                "`step` does not go with `multipleOf`",
                "remove it: the multiple is the step",
            );
        }
        self.step(node, scale, is_whole)
    }

    fn step(&mut self, node: &Node, scale: Scale, is_whole: bool) -> Option<Decimal> {
        let is_clock = matches!(scale, Scale::Time(_) | Scale::DateTime(_));
        let step = match node.as_str() {
            Some(text) if is_clock => text.parse::<SignedDuration>().ok().and_then(|duration| {
                Some(Decimal::try_from_i128_with_scale(duration.as_nanos(), 9).ok()?.normalize())
            }),
            Some(text) => parse_decimal(text),
            None => Some(self.decimal(node)?),
        };
        let finest = if is_whole {
            0
        } else if is_clock {
            9
        } else {
            Decimal::MAX_SCALE
        };
        let step = step.filter(|step| *step > Decimal::ZERO && step.scale() <= finest);
        self.notes.keep(step.ok_or_else(|| {
            let hint = match scale {
                Scale::Date => "give a whole number of days, from 1",
                Scale::Number if is_whole => "give a whole number, from 1",
                Scale::Number => "give a number above 0",
                _ => r#"give seconds, or a duration such as "15m""#,
            };
            Note::error(node.span, "this cannot be the column's step", hint)
        }))
    }

    fn default_step(
        &mut self,
        ends: &[&End],
        intervals: &[Interval],
        scale: Scale,
        field: &Field,
    ) -> Decimal {
        if scale != Scale::Number || field.kind == Some(Kind::Integer) {
            return scale.unit();
        }
        let listed = field.valid.iter().filter_map(|value| scale.point(value));
        let points = ends.iter().map(|end| end.bound.at).chain(listed);
        let mut places = points.map(|point| point.scale()).max().unwrap_or(0);
        if let [Interval { low: Some(low), high: Some(high) }] = intervals
            && high.at.checked_sub(low.at) == Some(Decimal::new(1, places))
        {
            places = (places + 1).min(Decimal::MAX_SCALE);
        }
        let step = Decimal::new(1, places);
        for end in ends {
            let (Data::Number(text) | Data::String(text)) = &end.node.data else { continue };
            let written = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            if written > places as usize && !text.contains(['e', 'E']) {
                let message =
                    format!("the trailing zeros of {text} do not set the step, which is {step}");
                let finest = Decimal::new(1, written.min(Decimal::MAX_SCALE as usize) as u32);
                let hint = format!(r#"for a finer one, add "step": {finest}"#);
                self.notes.warn(end.node.span, message, hint);
                break;
            }
        }
        step
    }

    fn check_end(&mut self, end: &End, step: Decimal, is_whole: bool) {
        let at = end.bound.at;
        // Decimal rounds what does not fit, so a neighbour is exact only if the way back is.
        let reaches = |steps: i32| {
            let distance = step.checked_mul(steps.into());
            distance
                .is_some_and(|by| at.checked_add(by).and_then(|to| to.checked_sub(at)) == Some(by))
        };
        if is_whole && at.scale() > 0 {
            let hint = r#"use a whole number, or "type": "number""#;
            self.notes.error(end.node.span, format!("{at} is not an integer"), hint);
        } else if !reaches(1) || !reaches(-1) {
            let message =
                format!("the values one step of {step} from this have more than 28 digits");
            self.notes.error(
                end.node.span,
                message,
                "use a larger `step`, or leave this side open",
            );
        }
    }
}
