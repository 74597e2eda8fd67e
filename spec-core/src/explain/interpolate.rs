//! The untested values between the last one in a range and the first one outside it.

use rust_decimal::Decimal;

use super::conditions::Measure;
use crate::model::{Field, Form};
use crate::value::{Scale, Value};

/// Up to `most` values that are evenly spread between two. It gives none for neighbours.
pub(super) fn between(
    field: &Field,
    measure: Measure,
    ends: [&Value; 2],
    most: usize,
) -> Option<Vec<Value>> {
    match (measure, &field.form) {
        (Measure::Value, Form::Ranges(ranges)) => {
            let [a, b] = ends.map(|end| ranges.scale.point(end));
            let points = spread(a?, b?, ranges.step, most)?;
            points.into_iter().map(|point| ranges.scale.value(point)).collect()
        }
        (Measure::Value, _) => {
            // Nothing can lie between listed values, but only whole numbers are known to be adjacent.
            let [a, b] = ends.map(|end| Scale::Number.point(end).filter(Decimal::is_integer));
            spread(a?, b?, Decimal::ONE, most)?.is_empty().then(Vec::new)
        }
        (Measure::Length, _) => {
            let [a, b] = ends.map(Value::length);
            let longer = if a > b { ends[0] } else { ends[1] };
            let lengths = spread(a?.into(), b?.into(), Decimal::ONE, most)?;
            lengths.into_iter().map(|length| cut(longer, length.try_into().ok()?)).collect()
        }
    }
}

fn spread(a: Decimal, b: Decimal, step: Decimal, most: usize) -> Option<Vec<Decimal>> {
    let (low, high) = (a.min(b), a.max(b));
    let steps = high.checked_sub(low)?.checked_div(step)?.ceil();
    let count = usize::try_from(steps).map_or(most, |steps| steps.saturating_sub(1).min(most));
    let part = steps.checked_div((count + 1).into())?;
    let point =
        |at: usize| low.checked_add(part.checked_mul(at.into())?.floor().checked_mul(step)?);
    (1..=count).map(point).collect()
}

fn cut(value: &Value, length: usize) -> Option<Value> {
    match value {
        Value::String(text) => Some(Value::String(text.chars().take(length).collect())),
        Value::Array(items) => Some(Value::Array(items.get(..length)?.to_vec())),
        _ => None,
    }
}
