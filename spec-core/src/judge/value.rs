//! What is wrong with one value.

use std::sync::Arc;

use itertools::Itertools;

use crate::expr::Cells;
use crate::model::{ArrayForm, Column, Field, Form, Keys, Kind, Link, Ranges};
use crate::text::{Shape, TextFault};
use crate::value::{NonFinite, Number, Real, Scale, Value};

#[derive(Debug, Clone)]
pub(crate) struct ValueFault {
    /// For a case's id.
    pub slug: &'static str,
    /// Completes a sentence that starts with the value.
    pub reason: String,
    /// The `error` of the array's items or of their field, where the fault is in one.
    pub error: Option<String>,
    /// It is in an item or a field, and not in the value as a whole.
    pub is_inside: bool,
}

const WRONG_TYPE: &str = "wrong_type";
const UNLISTED: &str = "unlisted";

impl ValueFault {
    /// Whether the value is unknown to a category, and so perhaps misspelt.
    pub fn is_unlisted(&self) -> bool {
        self.slug == UNLISTED && !self.is_inside
    }
}

fn fault(slug: &'static str, reason: impl Into<String>) -> Vec<ValueFault> {
    vec![ValueFault { slug, reason: reason.into(), error: None, is_inside: false }]
}

/// The column's own fault. An object's fields are columns themselves.
pub(super) fn column_fault(
    column: &Column,
    cell: Option<&Value>,
    cells: &Cells,
) -> Option<ValueFault> {
    let field = &column.field;
    let found = match (cell, &field.form, &column.formula) {
        (Some(value @ Value::Object(_)), Form::Object(_), _) if !field.invalid.contains(value) => {
            return None;
        }
        (None, _, Some(formula)) if formula.term.eval(cells).is_err() => return None,
        (Some(value), _, Some(formula))
            if !field.valid.contains(value) && !field.invalid.contains(value) =>
        {
            match formula.term.eval(cells) {
                _ if *value == Value::Null && field.nullable.is_some() => value_faults(field, cell),
                Ok(expected) if !expected.equals(value) && !formula.is_non_finite(&expected) => {
                    fault(
                        "off_formula",
                        format!("is not {}, which its formula gives", expected.brief()),
                    )
                }
                _ => return None,
            }
        }
        _ => value_faults(field, cell),
    };
    found.into_iter().next()
}

/// Whether a valid case may have the value: the field allows it, and does not leave it untested.
pub(crate) fn is_usable(field: &Field, value: &Value) -> bool {
    allows(field, value) && !field.untested.contains(value)
}

/// Whether nothing is wrong with the value. It stops at the first fault, and words none inside.
pub(crate) fn allows(field: &Field, value: &Value) -> bool {
    let value = field.unaliased(value);
    if is_declared_valid(field, value) {
        return true;
    }
    let fits_form = match (&field.form, value) {
        _ if value.is_negative_zero() => return value_faults(field, Some(value)).is_empty(),
        _ if is_of_other_type(field, value) => true,
        (Form::AnyOf(alternatives), _) => alternatives.iter().any(|each| allows(each, value)),
        (Form::Array(form), Value::Array(items)) => {
            size_faults(form, items).is_empty()
                && items.iter().enumerate().all(|(at, item)| allows(form.field_at(at), item))
        }
        (Form::Object(fields), Value::Object(entries)) => {
            let is_given =
                |it: &Arc<Field>| it.optional == Some(true) || value.get(&it.name).is_some();
            count_faults(&field.keys, entries.len()).is_empty()
                && fields.iter().all(is_given)
                && entries.iter().all(|(key, part)| allows_entry(fields, &field.keys, key, part))
        }
        (Form::Text(shape), Value::String(text)) => shape.faults(text).is_empty(),
        _ => form_faults(field, value).is_empty(),
    };
    fits_form
        && !field.invalid.contains(value)
        && !field.excluded.iter().any(|other| allows(other, value))
}

fn allows_entry(fields: &[Arc<Field>], keys: &Keys, key: &str, value: &Value) -> bool {
    match fields.iter().find(|field| field.name == key) {
        Some(field) => allows(field, value),
        None => {
            keys.names.as_ref().is_none_or(|names| allows(names, &Value::text(key)))
                && keys.fields_for(key).into_iter().all(|field| allows(field, value))
        }
    }
}

/// Whether the value is valid whatever the field's form says.
fn is_declared_valid(field: &Field, value: &Value) -> bool {
    let fits = |link: &Link| link.definition().is_some_and(|it| allows(&it, value));
    if *value == Value::Null && field.nullable.is_some() {
        return field.nullable == Some(true) || field.valid.contains(value);
    }
    field.valid.contains(value)
        || (field.also_valid.as_ref().is_some_and(fits) && !field.invalid.contains(value))
}

fn is_of_other_type(field: &Field, value: &Value) -> bool {
    Kind::of(value).is_some_and(|kind| field.other_types.contains(&kind))
}

/// Everything that is wrong with a value, or with its absence.
pub(crate) fn value_faults(field: &Field, cell: Option<&Value>) -> Vec<ValueFault> {
    let Some(value) = cell else {
        return if field.optional == Some(true) {
            Vec::new()
        } else {
            fault("missing", "is missing")
        };
    };
    let value = field.unaliased(value);
    if is_declared_valid(field, value) {
        return Vec::new();
    }
    if value.is_negative_zero() && !field.invalid.contains(value) && lists_zero(field) {
        return value_faults(field, Some(&Value::Number(Number::ZERO)));
    }
    let mut found = form_faults(field, value);
    if found.is_empty() || matches!(field.form, Form::Object(_)) {
        let matched = field.excluded.iter().filter(|other| allows(other, value));
        found.extend(matched.flat_map(|other| fault("excluded", why_ruled_out(other))));
    }
    if field.invalid.contains(value)
        && (found.len() != 1 || found[0].is_unlisted() || *value == Value::Null)
    {
        return fault("invalid", "is listed as invalid");
    }
    found
}

fn why_ruled_out(other: &Field) -> &'static str {
    match &other.form {
        // To rule out the arrays whose items are all not something is to ask for one that is.
        Form::Array(form)
            if form.items.kind == Some(Kind::Any) && !form.items.excluded.is_empty() =>
        {
            "lacks an item that it must contain"
        }
        _ => "is what `not` or another alternative rules out",
    }
}

fn lists_zero(field: &Field) -> bool {
    let zero = Value::Number(Number::ZERO);
    field.valid.contains(&zero) || field.invalid.contains(&zero)
}

fn form_faults(field: &Field, value: &Value) -> Vec<ValueFault> {
    if is_of_other_type(field, value) {
        return Vec::new();
    }
    let wrong_type = |noun: &str| fault(WRONG_TYPE, format!("is not {noun}"));
    match (&field.form, value) {
        (Form::AnyOf(alternatives), _) => nearest_faults(alternatives, value),
        (_, Value::Null) => fault("not_nullable", "is not allowed"),
        // Where only -0.0 is listed, 0 equals it.
        (Form::Listed, _) if field.valid.iter().any(|listed| listed.equals(value)) => Vec::new(),
        (Form::Listed, _) => fault(UNLISTED, "is not one of the valid values"),
        (Form::Formula, _) => Vec::new(),
        (Form::Ranges(ranges), Value::Number(number)) if ranges.scale == Scale::Number => {
            range_faults(ranges, *number)
        }
        // The slug is part of ids, so these floats share it with the wrong types.
        (Form::Ranges(ranges), _) => match (ranges.scale.point(value), field.non_finite(value)) {
            (Some(point), _) => range_faults(ranges, Number::new(point)),
            (_, Some(NonFinite::NaN)) => {
                fault(WRONG_TYPE, "is the float NaN, which is in no range")
            }
            (_, Some(_)) => fault(WRONG_TYPE, "is an infinite float, which is in no range"),
            _ => wrong_type(ranges.scale.noun()),
        },
        (Form::Text(shape), Value::String(text)) => text_faults(shape, text),
        (Form::Text(_), _) => wrong_type("a string"),
        (Form::Array(form), Value::Array(items)) => array_faults(form, items),
        (Form::Array(_), _) => wrong_type("an array"),
        (Form::Object(fields), Value::Object(_)) => object_faults(fields, &field.keys, value),
        (Form::Object(_), _) => wrong_type("an object"),
    }
}

/// The faults for the alternative that the value was most likely meant for.
fn nearest_faults(alternatives: &[Arc<Field>], value: &Value) -> Vec<ValueFault> {
    if alternatives.iter().any(|each| allows(each, value)) {
        return Vec::new();
    }
    let each = alternatives.iter().map(|alternative| value_faults(alternative, Some(value)));
    let is_far = |found: &[ValueFault]| {
        found.iter().any(|fault| [WRONG_TYPE, UNLISTED].contains(&fault.slug))
    };
    let nearest = each.min_by_key(|found| (is_far(found), found.len()));
    let nearest = nearest.filter(|found| alternatives.len() == 1 || !is_far(found));
    nearest.unwrap_or_else(|| fault("no_alternative", "fits none of the alternatives"))
}

fn inner_faults(
    field: &Field,
    cell: Option<&Value>,
    lead: impl Fn(&str) -> String,
) -> Vec<ValueFault> {
    let mut found = value_faults(field, cell);
    for fault in &mut found {
        let shown =
            cell.filter(|value| value.is_scalar()).map(|value| format!("{} ", value.brief()));
        fault.reason = format!("{} {}", lead(&shown.unwrap_or_default()), fault.reason);
        fault.is_inside = true;
        fault.error = fault.error.take().or_else(|| field.error.clone());
    }
    found
}

fn range_faults(ranges: &Ranges, point: Number) -> Vec<ValueFault> {
    if ranges.is_whole && !point.is_whole() {
        return fault("not_whole", "is not a whole number");
    }
    if ranges.contains(point) {
        let missed = ranges.multiple.filter(|&by| !Real::from(point).is_multiple_of(by));
        return missed.map_or_else(Vec::new, |by| {
            fault("not_multiple", format!("is not a multiple of {by}"))
        });
    }
    let before = ranges.intervals.iter().filter(|interval| interval.ends_before(point));
    let before = before.filter_map(|interval| interval.high).max_by_key(|high| high.at);
    let after = ranges.intervals.iter().find(|interval| interval.starts_after(point));
    match (before, after.and_then(|interval| interval.low)) {
        (Some(high), Some(low)) => fault(
            "in_gap",
            format!("is in the gap between {} and {}", ranges.show(high.at), ranges.show(low.at)),
        ),
        (None, Some(low)) => {
            let relation = if low.is_exclusive { "not above" } else { "below the minimum" };
            fault("below_min", format!("is {relation} {}", ranges.show(low.at)))
        }
        (Some(high), None) => {
            let relation = if high.is_exclusive { "not below" } else { "above the maximum" };
            fault("above_max", format!("is {relation} {}", ranges.show(high.at)))
        }
        (None, None) => fault("out_of_range", "is out of range"),
    }
}

fn text_faults(shape: &Shape, text: &str) -> Vec<ValueFault> {
    let describe = |found| match found {
        TextFault::TooShort => fault(
            "too_short",
            format!("is shorter than the minimum length {}", shape.min_length.unwrap_or(0)),
        ),
        TextFault::TooLong => fault(
            "too_long",
            format!("is longer than the maximum length {}", shape.max_length.unwrap_or(0)),
        ),
        TextFault::Pattern(at) => {
            fault("no_match", format!("does not match {}", shape.patterns[at].source()))
        }
        TextFault::Format => fault(
            "bad_format",
            format!("is not a valid {}", shape.format.map_or("", |format| format.as_str())),
        ),
    };
    shape.faults(text).into_iter().flat_map(describe).collect()
}

/// What is wrong with an array, apart from its items one by one.
fn size_faults(form: &ArrayForm, items: &[Value]) -> Vec<ValueFault> {
    let mut found = Vec::new();
    if items.len() < form.min_items {
        found.extend(fault(
            "too_few",
            format!("has fewer items than the minimum {}", form.min_items),
        ));
    }
    if let Some(max) = form.max_items.filter(|&max| items.len() > max) {
        found.extend(fault("too_many", format!("has more items than the maximum {max}")));
    }
    if form.is_unique && items.len() > 1 && !items.iter().map(Value::with_plain_zeros).all_unique()
    {
        found.extend(fault("duplicate", "has an item twice"));
    }
    found
}

fn array_faults(form: &ArrayForm, items: &[Value]) -> Vec<ValueFault> {
    let mut found = size_faults(form, items);
    let placed = items.iter().enumerate().map(|(at, item)| (at.min(form.prefix.len()), item));
    for (at, item) in placed.filter(|&(at, item)| !allows(form.field_at(at), item)).unique() {
        found.extend(inner_faults(form.field_at(at), Some(item), |shown| {
            format!("has an item {shown}that")
        }));
    }
    found
}

fn count_faults(keys: &Keys, count: usize) -> Vec<ValueFault> {
    let mut found = Vec::new();
    if count < keys.min {
        found
            .extend(fault("too_few_keys", format!("has fewer keys than the minimum {}", keys.min)));
    }
    if let Some(max) = keys.max.filter(|&max| count > max) {
        found.extend(fault("too_many_keys", format!("has more keys than the maximum {max}")));
    }
    found
}

fn object_faults(fields: &[Arc<Field>], keys: &Keys, object: &Value) -> Vec<ValueFault> {
    let in_key = |key: &str, field: &Field, cell: Option<&Value>| {
        inner_faults(field, cell, |shown| format!("has a field {key} {shown}that"))
    };
    let mut found = count_faults(keys, object.entries().len());
    for field in fields {
        let cell = object.get(&field.name);
        if cell.is_some() || field.optional != Some(true) {
            found.extend(in_key(&field.name, field, cell));
        }
    }
    for (key, value) in object.entries() {
        if fields.iter().any(|field| field.name == *key) {
            continue;
        }
        if let Some(names) = &keys.names {
            let lead = |shown: &str| format!("has a key {shown}that");
            found.extend(inner_faults(names, Some(&Value::text(key)), lead));
        }
        for field in keys.fields_for(key) {
            found.extend(in_key(key, field, Some(value)));
        }
    }
    found
}
