//! What a valid case must return.

use rust_decimal::Decimal;

use crate::error::Span;
use crate::expr::{Cells, Gap, Precision, Term, Type, Walk};
use crate::spec::{Formula, Model, Outcome, Returns, Tolerance};
use crate::value::{Number, Value};

/// A result, and how closely the subject's must match it.
#[derive(Debug, Clone)]
pub(crate) struct Expected {
    pub value: Value,
    pub expect: Expect,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expect {
    /// Null, a boolean or a string.
    Equal(Value),
    /// No further from the number than the margin, which is zero for an exact match.
    Number {
        number: Number,
        margin: Number,
    },
    Items(Vec<Expect>),
    /// An object with these keys, and with no others unless `is_partial`.
    Keys {
        keys: Vec<(String, Expect)>,
        is_partial: bool,
    },
}

impl Expect {
    pub fn allows(&self, result: &Value) -> bool {
        match (self, result) {
            (Expect::Equal(value), _) => value == result,
            (Expect::Number { number, margin }, Value::Number(found)) => {
                let error = found.decimal().checked_sub(number.decimal());
                error.is_some_and(|error| error.abs() <= margin.decimal())
            }
            (Expect::Items(items), Value::Array(found)) => {
                items.len() == found.len() && items.iter().zip(found).all(|(a, b)| a.allows(b))
            }
            (Expect::Keys { keys, is_partial }, Value::Object(found)) => {
                let has = |(key, expect): &(String, Expect)| {
                    result.get(key).is_some_and(|found| expect.allows(found))
                };
                (*is_partial || keys.len() == found.len()) && keys.iter().all(has)
            }
            _ => false,
        }
    }
}

/// The position of the outcome that applies.
pub(crate) fn first_match(model: &Model, cells: &Cells) -> Option<usize> {
    let applies =
        |outcome: &Outcome| outcome.when.as_ref().is_none_or(|when| when.cond.holds(cells));
    model.outcomes.iter().position(applies)
}

/// Fails with the place of a formula that has no value.
pub(crate) fn expect(outcome: &Outcome, cells: &Cells) -> Result<Expected, (Span, Gap)> {
    let part = |formula: &Formula, is_partial| {
        let value = formula.term.eval(cells).map_err(|gap| (formula.span, gap))?;
        let margin = |number| margin(number, formula, outcome.tolerance, cells);
        Ok((compare(&value, is_partial, &margin), value))
    };
    match &outcome.returns {
        Returns::Whole(formula) => {
            part(formula, false).map(|(expect, value)| Expected { value, expect })
        }
        Returns::Keys(formulas) => {
            let (mut keys, mut entries) = (Vec::new(), Vec::new());
            for (key, formula) in formulas {
                let (expect, value) = part(formula, true)?;
                keys.push((key.clone(), expect));
                entries.push((key.clone(), value));
            }
            Ok(Expected {
                value: Value::Object(entries),
                expect: Expect::Keys { keys, is_partial: true },
            })
        }
    }
}

fn compare(value: &Value, is_partial: bool, margin: &dyn Fn(Decimal) -> Decimal) -> Expect {
    match value {
        Value::Number(number) => {
            Expect::Number { number: *number, margin: Number::new(margin(number.decimal())) }
        }
        Value::Array(items) => {
            Expect::Items(items.iter().map(|v| compare(v, is_partial, margin)).collect())
        }
        Value::Object(entries) => {
            let keys = entries.iter().map(|(key, v)| (key.clone(), compare(v, is_partial, margin)));
            Expect::Keys { keys: keys.collect(), is_partial }
        }
        _ => Expect::Equal(value.clone()),
    }
}

fn margin(
    number: Decimal,
    formula: &Formula,
    tolerance: Option<Tolerance>,
    cells: &Cells,
) -> Decimal {
    let is_exact = match (&formula.term, formula.ty) {
        (Term::Literal(_), _) => number.scale() == 0,
        (_, Type::Number(precision)) => {
            matches!(precision, Precision::Integer | Precision::Decimal)
        }
        _ => false,
    };
    let margin = match tolerance {
        Some(Tolerance::Relative(share)) => number.abs().saturating_mul(share),
        Some(Tolerance::Absolute(size)) if size.is_zero() => return size,
        None if is_exact => return Decimal::ZERO,
        Some(Tolerance::Absolute(size)) => return size.max(rounding_error(number, formula, cells)),
        None => rounding_error(number, formula, cells),
    };
    margin.round_sf_with_strategy(2, rust_decimal::RoundingStrategy::AwayFromZero).unwrap_or(margin)
}

/// A float's error follows its size. After `income - 12570` that is the size of the input, not
/// of the small difference, so both count.
fn rounding_error(number: Decimal, formula: &Formula, cells: &Cells) -> Decimal {
    let inputs = formula.term.columns().into_iter().filter_map(|id| cells[id.0]?.as_number());
    let largest = inputs.map(|input| input.decimal().abs()).max().unwrap_or_default();
    (number.abs() * Decimal::new(1, 12)).max(largest * Decimal::new(1, 14))
}
