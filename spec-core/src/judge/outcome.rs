//! What a valid case must return.

use super::margin::Margins;
use crate::error::Span;
use crate::expr::{Cells, Term, Undefined};
use crate::model::{Formula, Model, Outcome, Returns};
use crate::value::{Number, Real, Value};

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
    /// No further from the number than the margin, which is zero for an exact match. An exact
    /// -0.0 asks for the sign too, while 0 allows both.
    Number {
        number: Number,
        margin: Number,
        /// The margin for a subject that computes with 32-bit floats.
        single_margin: Number,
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
            (Expect::Number { number, margin, .. }, Value::Number(found)) => {
                if *number == Number::NEGATIVE_ZERO && margin.is_zero() {
                    return found == number;
                }
                Real::from(*found).minus(&Real::from(*number)).abs() <= Real::from(*margin)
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

/// None where an oracle has the result. Fails with the place of a formula that has no value.
pub(crate) fn expect(
    model: &Model,
    outcome: &Outcome,
    cells: &Cells,
) -> Result<Option<Expected>, (Span, Undefined)> {
    let margins = Margins { model, cells, tolerance: outcome.tolerance };
    let part = |formula: &Formula, is_partial| {
        let mut value = formula.term.eval(cells).map_err(|why| (formula.span, why))?;
        // Formulas know no sign of zero. Only a written result asks for one.
        if !matches!(formula.term, Term::Literal(_)) {
            value = value.with_plain_zeros();
        }
        Ok((compare(&value, is_partial, &margins, formula), value))
    };
    match &outcome.returns {
        Returns::Whole(formula) => {
            part(formula, false).map(|(expect, value)| Some(Expected { value, expect }))
        }
        Returns::Keys(formulas) => {
            let (mut keys, mut entries) = (Vec::new(), Vec::new());
            for (key, formula) in formulas {
                let (expect, value) = part(formula, true)?;
                keys.push((key.clone(), expect));
                entries.push((key.clone(), value));
            }
            Ok(Some(Expected {
                value: Value::Object(entries),
                expect: Expect::Keys { keys, is_partial: true },
            }))
        }
        Returns::Oracle(_) => Ok(None),
    }
}

fn compare(value: &Value, is_partial: bool, margins: &Margins, formula: &Formula) -> Expect {
    match value {
        Value::Number(number) => {
            let margin = margins.around(*number, formula);
            let single_margin = margin.max(margins.in_single_floats(*number, formula));
            Expect::Number { number: *number, margin, single_margin }
        }
        Value::Array(items) => {
            Expect::Items(items.iter().map(|v| compare(v, is_partial, margins, formula)).collect())
        }
        Value::Object(entries) => {
            let keys = entries
                .iter()
                .map(|(key, v)| (key.clone(), compare(v, is_partial, margins, formula)));
            Expect::Keys { keys: keys.collect(), is_partial }
        }
        _ => Expect::Equal(value.clone()),
    }
}
