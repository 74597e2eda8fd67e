//! Shapes, written as the columns of a spec.

use std::ops::RangeInclusive;

use casewise::Value;
use itertools::Itertools;

use crate::flow::Findings;
use crate::module::tidy;
use crate::scales::large_numbers;
use crate::shape::{Form, Member, Number, Shape};
use crate::uses::SPECIAL_FLOATS;

/// The definition that keeps every value valid, where a column's limits only say what to test.
pub const ANYTHING: &str = "Anything";

/// Where items are limited, a text gets this many characters for each.
const CHARACTERS_PER_ITEM: usize = 2;

/// For a number that need not be whole: its step, and its ordinary value.
const STEP: f64 = 0.01;
const USUAL_FRACTION: f64 = 7.5;

/// The most of the code's own strings that get a case as a whole text.
const MOST_OWN: usize = 12;

/// The signs that mostly part the fields of a text, and how many of them get cases.
const SEPARATORS: &str = ".,:;/-+_@=|";
const MOST_SIGNS: usize = 3;

/// A length that the code names gets texts of its own if made-up ones are shorter, within reason.
const LONG: RangeInclusive<usize> = 9..=2_000;

pub type Entries = Vec<(&'static str, Value)>;

pub struct Writer<'a> {
    pub findings: &'a Findings,
    /// One more is tested too.
    pub most_items: Option<usize>,
    /// What any number of the language can hold.
    pub greatest: i64,
    /// The code's own strings.
    pub strings: &'a [String],
}

impl Writer<'_> {
    pub fn column(&self, member: &Member) -> Value {
        self.member(member, Some(&member.name))
    }

    /// `column` is its name, where it is a parameter.
    fn member(&self, member: &Member, column: Option<&str>) -> Value {
        let mut entries = vec![("name", member.name.as_str().into())];
        entries.extend(self.field(&member.shape, column, member.default.as_ref()));
        entries.extend(member.is_optional.then(|| ("optional", true.into())));
        entries.extend(member.is_rare.then(|| ("rare", true.into())));
        object(entries)
    }

    fn inner(&self, shape: &Shape) -> Value {
        object(self.field(shape, None, None))
    }

    fn field(&self, shape: &Shape, column: Option<&str>, default: Option<&Value>) -> Entries {
        let all = |shapes: &[Shape]| Value::Array(shapes.iter().map(|it| self.inner(it)).collect());
        let limit = |key, times: usize| {
            self.most_items
                .map_or_else(Vec::new, |most| vec![(key, (times * most).into()), anything()])
        };
        let (kind, mut values): (Option<&str>, Entries) = match &shape.form {
            Form::Listed(values)
                if values.len() == 2 && values.iter().all(|it| it.as_bool().is_some()) =>
            {
                (Some("boolean"), Vec::new())
            }
            Form::Listed(values) => (None, vec![("valid", values.clone().into())]),
            Form::Words(words) => (None, vec![("valid", words.clone().into()), anything()]),
            Form::Number(number) => (Some(number.kind), self.range(shape, *number, column)),
            Form::Text { is_char: true, .. } => {
                (Some("string"), sized("minLength", "maxLength", 1))
            }
            Form::Text { pieces, .. } => {
                let also = listed("also", self.own_texts(shape, pieces, column.is_some()));
                (
                    Some("string"),
                    limit("maxLength", CHARACTERS_PER_ITEM).into_iter().chain(also).collect(),
                )
            }
            Form::Moment(kind) => (Some(kind), Vec::new()),
            Form::List(item, size) => {
                let sizes = match (size, shape.tuple_size().filter(|_| column.is_none())) {
                    (Some(size), _) => sized("minItems", "maxItems", *size),
                    (_, Some(size)) => {
                        [sized("minItems", "maxItems", size), vec![anything()]].concat()
                    }
                    _ => limit("maxItems", 1),
                };
                (None, [vec![("items", self.inner(item))], sizes].concat())
            }
            Form::Tuple(parts) => (
                None,
                [vec![("prefixItems", all(parts))], sized("minItems", "maxItems", parts.len())]
                    .concat(),
            ),
            Form::Map(item) => {
                let map = object(vec![("values", object(vec![("otherKeys", self.inner(item))]))]);
                (None, vec![("anyOf", [map].into())])
            }
            Form::Record(members) if members.is_empty() => {
                (None, vec![("valid", [object(Vec::new())].into())])
            }
            Form::Record(members) => (
                None,
                vec![(
                    "columns",
                    members.iter().map(|it| self.member(it, None)).collect_vec().into(),
                )],
            ),
            Form::AnyOf(alternatives) => (None, vec![("anyOf", all(alternatives))]),
        };
        if matches!(shape.form, Form::Number(_) | Form::Text { .. }) {
            // The ordinary value would be a few steps, which is too small to show in a result.
            let usual = Value::from(USUAL_FRACTION);
            let default = default
                .or(Some(&usual).filter(|it| shape.holds(it) && shape.limits() == (None, None)));
            values.extend(listed(
                "examples",
                default.into_iter().filter(|it| **it != Value::Null).cloned().collect(),
            ));
        }
        if !shape.others.is_empty() && !values.contains(&anything()) {
            values.push(anything());
        }
        let mut entries = Vec::from_iter(kind.map(|kind| ("type", kind.into())));
        entries.extend(shape.class.as_deref().map(|class| ("class", class.into())));
        entries.extend((!values.is_empty()).then(|| ("values", object(values))));
        entries.extend(shape.is_nullable.then(|| ("nullable", true.into())));
        entries
    }

    /// Texts for what the code looks for: its words alone, its signs between words and between
    /// numbers, and the lengths that it names.
    fn own_texts(&self, shape: &Shape, pieces: &[String], is_parameter: bool) -> Vec<Value> {
        // Code that takes a text apart may look each part up in a table.
        let is_looked_up = pieces.is_empty() && shape.facts.is_sequence && is_parameter;
        let own = if is_looked_up { self.strings } else { pieces };
        let (words, signs): (Vec<_>, Vec<_>) =
            own.iter().cloned().partition(|it| it.len() > 1 || it.contains(char::is_alphanumeric));
        let signs = signs.into_iter().filter(|it| is_parameter && SEPARATORS.contains(it));
        let joined = signs
            .take(MOST_SIGNS)
            .flat_map(|it| [["ab", "cd"].join(&it), ["1", "20", "3"].join(&it)]);
        let lengths = shape.facts.lengths.iter().filter(|it| LONG.contains(it));
        let lengths = lengths.filter(|_| self.most_items.is_none());
        let long = lengths.flat_map(|it| it - 1..=it + 1).map(|it| "a".repeat(it));
        words
            .into_iter()
            .take(MOST_OWN)
            .chain(joined)
            .chain(long)
            .unique()
            .map(Value::from)
            .collect()
    }

    fn range(&self, shape: &Shape, number: Number, column: Option<&str>) -> Entries {
        let (mut min, max) = shape.limits();
        // A count below zero is tested only where the code turns it away before it loops.
        if let (Some(_), Some(column)) = (shape.facts.drive, column) {
            let mut lowest = min.unwrap_or(0).max(0);
            while lowest >= 0
                && number.min.is_none_or(|min| min < lowest)
                && self.findings.ends_early(column, lowest - 1)
            {
                lowest -= 1;
            }
            min = Some(lowest);
        }
        let mut entries = Entries::new();
        entries.extend(min.map(|min| ("min", min.into())));
        entries.extend(max.map(|max| ("max", max.into())));
        entries.extend((!number.is_whole()).then(|| ("step", STEP.into())));
        let is_within = |it: &f64| {
            min.is_none_or(|min| min as f64 <= *it) && max.is_none_or(|max| *it <= max as f64)
        };
        let own = shape
            .facts
            .compared
            .iter()
            .filter(|it| shape.holds(it) && it.as_f64().as_ref().is_some_and(is_within));
        let others = shape.others.iter().flat_map(|other| match &other.form {
            Form::Listed(values) | Form::Words(values) => values.clone(),
            Form::Text { .. } => vec!["".into()],
            _ => Vec::new(),
        });
        let also = own.filter(|_| column.is_some()).cloned().chain(others);
        let also = also.chain(large_numbers(shape, self.greatest));
        entries.extend(listed("also", also.unique().collect()));
        if shape.has_special_floats() {
            entries.push(("valid", SPECIAL_FLOATS.map(Value::from).into()));
        }
        if shape.facts.drive.is_some() {
            // The step beyond a limit would be tested, now that it is valid.
            let step = if number.is_whole() { 1.0 } else { STEP };
            let below = min.map(|min| tidy(min as f64 - step));
            let above = max.filter(|_| max == number.max).map(|max| (max + 1).into());
            entries.extend(listed("untested", below.into_iter().chain(above).collect()));
            entries.push(anything());
        }
        entries
    }
}

fn anything() -> (&'static str, Value) {
    ("alsoValid", ANYTHING.into())
}

fn sized(min: &'static str, max: &'static str, size: usize) -> Entries {
    vec![(min, size.into()), (max, size.into())]
}

/// The entry, unless the list is empty.
pub fn listed(key: &'static str, values: Vec<Value>) -> Option<(&'static str, Value)> {
    (!values.is_empty()).then(|| (key, values.into()))
}

pub fn object(entries: Entries) -> Value {
    entries.into_iter().collect()
}
