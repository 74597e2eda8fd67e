//! Works out an expression for one case.

use super::{Cond, Measure, Num, Operator, Part, Relation, Rounding, Term, Test, Type, Walk};
use crate::value::{Exact, Real, Scale, Value, to_exact};

/// Each column's value, by its id. `None` is absent.
pub(crate) type Cells<'a> = [Option<&'a Value>];

/// Why an expression has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undefined {
    /// It reads an absent, null or wrongly typed value.
    Unknown,
    DivisionByZero,
    Overflow,
}

impl Cond {
    /// Kleene's logic: unknown only where the result depends on what is unknown.
    pub fn eval(&self, cells: &Cells) -> Option<bool> {
        match self {
            Cond::Constant(truth) => *truth,
            Cond::Not(inner) => inner.eval(cells).map(|truth| !truth),
            Cond::Surely(inner) => Some(inner.holds(cells)),
            Cond::All(parts) => decide(parts, false, cells),
            Cond::Any(parts) => decide(parts, true, cells),
            Cond::Compare(_, relation, sides) => {
                let (left, right) = (sides[0].eval(cells).ok()?, sides[1].eval(cells).ok()?);
                Some(relation.holds(&left, &right))
            }
            Cond::Test(_, column, test) => test.eval(cells[column.0]),
            Cond::Relate(_, relation, [left, right], ty) => {
                relation.between(cells[left.0], cells[right.0], *ty)
            }
        }
    }

    pub fn holds(&self, cells: &Cells) -> bool {
        self.eval(cells) == Some(true)
    }

    pub fn is_broken(&self, cells: &Cells) -> bool {
        self.eval(cells) == Some(false)
    }
}

fn decide(parts: &[Cond], decisive: bool, cells: &Cells) -> Option<bool> {
    let mut result = Some(!decisive);
    for part in parts {
        match part.eval(cells) {
            Some(truth) if truth == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

impl Relation {
    pub fn between(self, left: Option<&Value>, right: Option<&Value>, ty: Type) -> Option<bool> {
        let (left, right) = (left.filter(|v| ty.admits(v))?, right.filter(|v| ty.admits(v))?);
        if self.is_equality() {
            return Some(left.equals(right) == (self == Relation::Equal));
        }
        Some(self.accepts(left.as_str()?.cmp(right.as_str()?)))
    }
}

impl Test {
    pub fn eval(&self, cell: Option<&Value>) -> Option<bool> {
        match self {
            Test::Present => Some(cell.is_some()),
            Test::IsNull => Some(matches!(cell, Some(Value::Null))),
            Test::IsObject => Some(matches!(cell, Some(Value::Object(_)))),
            Test::OneOf(values, ty) => cell.filter(|v| ty.admits(v)).map(|v| is_among(v, values)),
            Test::Matches(pattern) => Some(pattern.is_match(cell?.as_str()?)),
            Test::Contains(item) => match cell? {
                Value::Array(items) => Some(is_among(item, items)),
                _ => None,
            },
            Test::Fits(_, predicate) => cell.map(&*predicate.0),
            Test::Sorts(relation, other) => Some(relation.accepts(cell?.as_str()?.cmp(other))),
        }
    }
}

fn is_among(value: &Value, values: &[Value]) -> bool {
    values.iter().any(|other| other.equals(value))
}

impl Measure {
    /// An extreme number has none, since the solver cannot work with it.
    pub fn of(self, value: &Value) -> Option<Exact> {
        match (self, value) {
            (Measure::Point(scale), _) => scale.point(value).map(to_exact),
            (Measure::Characters, Value::String(_)) | (Measure::Items, Value::Array(_)) => {
                value.length().map(|length| Exact::from_integer(length as i128))
            }
            _ => None,
        }
    }
}

impl Num {
    pub fn eval(&self, cells: &Cells) -> Result<Real, Undefined> {
        let result = match self {
            Num::Constant(number) => number.ok_or(Undefined::Unknown)?.into(),
            Num::Wide(number) => number.clone(),
            Num::Column(column, Measure::NUMBER) => {
                cells[column.0].and_then(Real::of).ok_or(Undefined::Unknown)?
            }
            Num::Column(column, measure) => cells[column.0]
                .and_then(|value| measure.of(value))
                .ok_or(Undefined::Unknown)?
                .into(),
            Num::Negative(inner) => inner.eval(cells)?.negated(),
            Num::Sum(terms) => {
                terms.iter().try_fold(Real::ZERO, |sum, term| Ok(sum.plus(&term.eval(cells)?)))?
            }
            Num::Binary(operator, sides) => {
                operator.apply(&sides[0].eval(cells)?, &sides[1].eval(cells)?)?
            }
            Num::Round(_, rounding, unit, inner) => rounding.apply(&inner.eval(cells)?, *unit),
            Num::Extreme(_, relation, sides) => {
                let (first, second) = (sides[0].eval(cells)?, sides[1].eval(cells)?);
                if first.is_nan() || relation.holds(&first, &second) { first } else { second }
            }
            Num::If(condition, branches) => branch(condition, branches, cells)?.eval(cells)?,
        };
        if result.is_unwieldy() { Err(Undefined::Overflow) } else { Ok(result) }
    }

    /// The result as a value. A float's may be rounded, but an integer keeps every digit or fails.
    fn value(&self, scale: Scale, cells: &Cells) -> Result<Value, Undefined> {
        let result = self.eval(cells)?;
        if scale != Scale::Number {
            let point = result.to_number().and_then(|number| number.decimal());
            let gap = if result.is_finite() { Undefined::Overflow } else { Undefined::Unknown };
            return point.and_then(|point| scale.value(point)).ok_or(gap);
        }
        let value = result.to_value().ok_or(Undefined::Overflow)?;
        let is_rounded = result.is_whole() && Real::of(&value).as_ref() != Some(&result);
        if is_rounded && self.reads_only_integers(cells) {
            Err(Undefined::Overflow)
        } else {
            Ok(value)
        }
    }

    fn reads_only_integers(&self, cells: &Cells) -> bool {
        let mut has_float = false;
        self.walk(&mut |part| {
            if let Part::Num(leaf @ (Num::Constant(_) | Num::Wide(_) | Num::Column(..))) = part {
                let number = leaf.eval(cells).ok().and_then(|read| read.to_number());
                has_float |= number.is_some_and(|number| !number.is_integer());
            }
        });
        !has_float
    }
}

/// The branch of an `if` that is taken.
pub(crate) fn branch<'a, T>(
    condition: &Cond,
    branches: &'a [T; 2],
    cells: &Cells,
) -> Result<&'a T, Undefined> {
    Ok(&branches[usize::from(!condition.eval(cells).ok_or(Undefined::Unknown)?)])
}

impl Operator {
    pub fn apply(self, left: &Real, right: &Real) -> Result<Real, Undefined> {
        match self {
            Operator::Times => Some(left.times(right)),
            Operator::Over => left.over(right),
            Operator::Remainder => left.remainder(right),
        }
        .ok_or(Undefined::DivisionByZero)
    }
}

impl Rounding {
    /// The unit is above zero.
    pub fn apply(self, number: &Real, unit: Exact) -> Real {
        if !number.is_finite() {
            return number.clone();
        }
        let units = number.times(&unit.recip().into());
        let below = units.floor();
        let fraction = units.minus(&below);
        let half = Real::from(Exact::new_raw(1, 2));
        let goes_up = match self {
            Rounding::Down => false,
            Rounding::Up => !fraction.is_zero(),
            _ if fraction != half => fraction > half,
            Rounding::HalfAway => units > Real::ZERO,
            Rounding::HalfEven => !below.times(&half).is_whole(),
        };
        below.plus(&Real::whole(goes_up.into())).times(&unit.into())
    }
}

impl Term {
    pub fn eval(&self, cells: &Cells) -> Result<Value, Undefined> {
        match self {
            Term::Literal(value) => value.clone().ok_or(Undefined::Unknown),
            Term::Column(column) => cells[column.0].cloned().ok_or(Undefined::Unknown),
            Term::Cond(condition) => {
                condition.eval(cells).map(Value::Bool).ok_or(Undefined::Unknown)
            }
            Term::Num(number, scale) => number.value(*scale, cells),
            Term::If(condition, branches) => branch(condition, branches, cells)?.eval(cells),
            Term::Concat(parts) => {
                let mut joined = String::new();
                for part in parts {
                    match part.eval(cells)? {
                        Value::String(text) => joined += &text,
                        Value::Null => return Err(Undefined::Unknown),
                        other => joined += &other.to_string(),
                    }
                }
                Ok(Value::String(joined))
            }
        }
    }
}
