//! Merges what a branch says of strings.

use itertools::Itertools;
use rust_decimal::Decimal;

use super::branches::Branch;
use super::draft::Draft;
use super::translator::{Place, Purpose, Translator};
use super::tree::{Schema, Types};
use crate::model::{Interval, Kind};
use crate::text::Shape;
use crate::value::Value;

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

/// How the pattern starts that some versions of Pydantic give the text of a `Decimal`.
const DECIMAL_PATTERN: &str = "^(?!^[-+.]*$)";

impl Translator<'_> {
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

    pub fn string(&mut self, branch: &Branch, place: &Place) -> Option<Draft> {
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
        if place.purpose != Purpose::Judge {
            let known = self.known_strings(branch, !patterns.is_empty());
            if !known.is_empty() {
                self.cuts += 1;
                return Some(Draft::listing(span, known));
            }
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

    /// The only strings to test, where the schema says what they hold in a way that only some
    /// validators check: with `contentSchema`, or a format that Casewise cannot judge.
    fn known_strings(&mut self, branch: &Branch, has_pattern: bool) -> Vec<Value> {
        let tree = self.tree;
        let fits = |value: &Value| value.as_str().is_some() && branch.accepts(tree, value);
        let content: Vec<_> = branch.schemas(tree).filter_map(|schema| schema.content).collect();
        if !content.is_empty() {
            let texts = self.samples(&content).into_iter().map(|it| Value::text(it.to_string()));
            return texts.filter(fits).collect();
        }
        let unchecked = branch.schemas(tree).find_map(|schema| schema.other_format.as_deref());
        let Some(name) = unchecked.filter(|name| !HARMLESS.contains(name) && !has_pattern) else {
            return Vec::new();
        };
        let known = FORMAT_SAMPLES.iter().find(|(names, _)| names.contains(&name));
        let examples = branch.schemas(tree).flat_map(|schema| schema.examples.iter().cloned());
        let sample = examples.chain(known.map(|(_, text)| Value::text(*text))).find(fits);
        if sample.is_none() {
            let message =
                format!("the format `{name}` is not known, so any string is taken to meet it");
            let hint = "give the schema `examples` or a `pattern`";
            self.notes.warn(self.span(&branch.facts), message, hint);
        }
        Vec::from_iter(sample)
    }
}
