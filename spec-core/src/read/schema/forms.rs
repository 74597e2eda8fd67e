//! Merges what a branch says of one type into one form of values.

use itertools::Itertools;
use num_integer::Integer;
use rust_decimal::Decimal;

use super::branches::Branch;
use super::columns::{Draft, Place, Translator};
use super::tree::{Id, Schema, Types};
use crate::spec::{Bound, Interval, Kind};
use crate::text::Shape;
use crate::value::{Exact, Value, to_decimal, to_exact};

/// Strings of the formats that are not checked, for the validators that do check them.
const FORMAT_SAMPLES: [(&[&str], &str); 18] = [
    (&["duration"], "P1D"),
    (&["uri-reference", "iri", "iri-reference", "url", "uri-template"], "https://example.com/a"),
    (&["idn-email", "name-email"], "user@example.com"),
    (&["idn-hostname"], "example.com"),
    (&["json-pointer"], "/a/0"),
    (&["relative-json-pointer"], "1/a"),
    (&["byte", "base64", "base64url"], "dGV4dCEh"),
    (&["uuid4", "guid"], "3f2b8c1e-5a4d-4e6f-9b7a-1c2d3e4f5a6b"),
    (&["uuid1"], "3f2b8c1e-5a4d-1e6f-9b7a-1c2d3e4f5a6b"),
    (&["uuid5"], "3f2b8c1e-5a4d-5e6f-9b7a-1c2d3e4f5a6b"),
    (&["uuid7"], "3f2b8c1e-5a4d-7e6f-9b7a-1c2d3e4f5a6b"),
    (&["ip", "ipvanyaddress"], "192.0.2.1"),
    (&["ipv4network", "ipv4interface", "ipvanynetwork", "ipvanyinterface"], "192.0.2.0/24"),
    (&["ipv6network", "ipv6interface"], "2001:db8::/32"),
    (&["jwt"], "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.e30.c2ln"),
    (&["fraction"], "1/2"),
    (&["partial-date-time"], "2024-06-15T12:30:45"),
    (&["partial-time"], "12:30:45"),
];

/// Formats that any plain text meets.
const HARMLESS: [&str; 6] = ["password", "binary", "regex", "path", "text", "markdown"];

/// A double tells numbers apart up to this many digits.
const FLOAT_DIGITS: u32 = 15;

/// The largest whole number that JavaScript counts exactly. Zod bounds every integer by it.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// How the pattern starts that some versions of Pydantic give the text of a `Decimal`.
const DECIMAL_PATTERN: &str = "^(?!^[-+.]*$)";

impl Translator<'_> {
    /// Gives nothing if no value of the type meets the branch.
    pub fn form(&mut self, kind: Kind, branch: &Branch, place: &Place) -> Option<Draft> {
        match kind {
            Kind::Number => self.number(branch),
            Kind::String => self.string(branch),
            Kind::Array => self.array(branch, place),
            _ => self.whole_object(branch, place),
        }
    }

    fn number(&self, branch: &Branch) -> Option<Draft> {
        let schemas = || branch.schemas(self.tree);
        let is_whole = !branch.types.meets(Types::FRACTION);
        let mut interval =
            schemas().fold(Interval::default(), |all, schema| all.within(schema.interval));
        let mut multiples = schemas().filter_map(|schema| schema.multiple.map(to_exact));
        let least_common = |a: Exact, b: Exact| {
            let numerator = (a.numer() / a.numer().gcd(b.numer())).checked_mul(*b.numer())?;
            Some(Exact::new(numerator, a.denom().gcd(b.denom())))
        };
        let multiple = match multiples.next() {
            Some(first) => Some(to_decimal(
                multiples.chain(is_whole.then_some(1.into())).try_fold(first, least_common)?,
            )?),
            None => None,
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
        Some(draft)
    }

    /// Pydantic exports a `Decimal` as a number or a string, and leaves unsaid that the string
    /// must spell such a number. So where branches look like that, no other string is tested.
    pub fn decimal_text(&self, branch: &Branch, before: &[Branch]) -> Option<Draft> {
        let tree = self.tree;
        let number = before.last().filter(|other| other.types == Types::of(Kind::Number))?;
        let is_loose = |schema: &Schema| {
            let Shape { min_length, max_length, format, patterns, .. } = &schema.shape;
            (min_length.or(*max_length), format, &schema.other_format) == (None, &None, &None)
                && patterns.iter().all(|pattern| pattern.source().starts_with(DECIMAL_PATTERN))
        };
        if branch.types != Types::of(Kind::String)
            || !branch.excluded.is_empty()
            || !branch.schemas(tree).all(is_loose)
        {
            return None;
        }
        let intervals = number.schemas(tree).map(|schema| schema.interval);
        let interval = intervals.fold(Interval::default(), Interval::within);
        let ends = [interval.first(Decimal::ONE), interval.last(Decimal::ONE)];
        let text = ends.into_iter().flatten().chain([Decimal::ONE]).find_map(|at| {
            let (value, text) = (Value::number(at), Value::text(at.normalize().to_string()));
            let fits = tree.accepts_all(&number.facts, &value);
            (fits && tree.accepts_all(&branch.facts, &text)).then_some(text)
        })?;
        let mut draft = Draft::listing(self.span(&branch.facts), vec![text]);
        if branch.schemas(tree).all(|schema| schema.shape.patterns.is_empty()) {
            draft.value("otherTypes", Value::Array(vec![Value::text(Kind::String.as_str())]));
        }
        Some(draft)
    }

    fn string(&mut self, branch: &Branch) -> Option<Draft> {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        let shapes = || branch.schemas(tree).map(|schema| &schema.shape);
        let min = shapes().filter_map(|shape| shape.min_length).max();
        let max = shapes().filter_map(|shape| shape.max_length).min();
        let format = shapes().filter_map(|shape| shape.format).unique().at_most_one().ok()?;
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return None;
        }
        let patterns: Vec<Value> = shapes()
            .flat_map(|shape| &shape.patterns)
            .map(|pattern| Value::text(pattern.source()))
            .unique()
            .collect();
        let unchecked = branch.schemas(tree).find_map(|schema| schema.other_format.as_deref());
        if let Some(name) = unchecked.filter(|name| !HARMLESS.contains(name) && patterns.is_empty())
        {
            let known = FORMAT_SAMPLES
                .iter()
                .find(|(names, _)| names.contains(&name))
                .map(|(_, text)| Value::text(*text));
            let examples = branch.schemas(tree).flat_map(|schema| schema.examples.iter().cloned());
            let mut samples = examples
                .chain(known)
                .filter(|value| value.as_str().is_some() && tree.accepts_all(&branch.facts, value));
            if let Some(sample) = samples.next() {
                return Some(Draft::listing(span, vec![sample]));
            }
            let message =
                format!("the format `{name}` is not known, so any string is taken to meet it");
            self.notes.warn(span, message, "give the schema `examples` or a `pattern`");
        }
        let mut draft = Draft::new(span, Some(Kind::String));
        min.inspect(|&min| draft.value("minLength", Value::number(min)));
        max.inspect(|&max| draft.value("maxLength", Value::number(max)));
        match &patterns[..] {
            [] => {}
            [only] => draft.value("pattern", only.clone()),
            _ => draft.value("pattern", Value::Array(patterns)),
        }
        format.inspect(|format| draft.value("format", Value::text(format.as_str())));
        Some(draft)
    }

    fn array(&mut self, branch: &Branch, place: &Place) -> Option<Draft> {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        let schemas = || branch.schemas(tree);
        let min = schemas().map(|schema| schema.min_items).max().unwrap_or(0);
        let max = schemas().filter_map(|schema| schema.max_items).min();
        if max.is_some_and(|max| min > max) || !self.goes_on(branch, place) {
            return None;
        }
        let width = schemas().map(|schema| schema.prefix.len()).max().unwrap_or(0);
        let mut positions = Vec::new();
        for at in 0..=width {
            let ids: Vec<Id> = schemas().filter_map(|schema| schema.item(at)).collect();
            let column = self.column(&ids, &place.inside(branch, at >= min));
            if at < min && !column.has_values {
                return None;
            }
            positions.push(column);
        }
        let mut draft = Draft::new(span, Some(Kind::Array));
        if min > 0 {
            draft.value("minItems", Value::number(min));
        }
        max.inspect(|&max| draft.value("maxItems", Value::number(max)));
        if schemas().any(|schema| schema.is_unique) {
            draft.value("uniqueItems", Value::Bool(true));
        }
        let items = positions.pop()?;
        draft.nodes("prefixItems", positions);
        draft.node("items", items.into_node());
        Some(draft)
    }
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
