//! Works out an expression for one case.

use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Signed, Zero};

use super::{Cond, Measure, Num, Operator, Relation, Rounding, Term, Test, Type};
use crate::value::{Exact, Value, to_decimal, to_exact};

/// Each column's value, by its id. `None` is absent.
pub(crate) type Cells<'a> = [Option<&'a Value>];

/// Why an expression has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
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
                Some(relation.accepts(left.cmp(&right)))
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
            return Some((left == right) == (self == Relation::Equal));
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
            Test::OneOf(values, ty) => cell.filter(|v| ty.admits(v)).map(|v| values.contains(v)),
            Test::Matches(pattern) => Some(pattern.is_match(cell?.as_str()?)),
            Test::Contains(item) => match cell? {
                Value::Array(items) => Some(items.contains(item)),
                _ => None,
            },
            Test::Fits(_, predicate) => cell.map(&*predicate.0),
            Test::Sorts(relation, other) => Some(relation.accepts(cell?.as_str()?.cmp(other))),
        }
    }
}

impl Measure {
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
    pub fn eval(&self, cells: &Cells) -> Result<Exact, Gap> {
        match self {
            Num::Constant(number) => number.ok_or(Gap::Unknown),
            Num::Column(column, measure) => {
                cells[column.0].and_then(|value| measure.of(value)).ok_or(Gap::Unknown)
            }
            Num::Negative(inner) => {
                Exact::zero().checked_sub(&inner.eval(cells)?).ok_or(Gap::Overflow)
            }
            Num::Sum(terms) => terms.iter().try_fold(Exact::zero(), |sum, term| {
                sum.checked_add(&term.eval(cells)?).ok_or(Gap::Overflow)
            }),
            Num::Binary(operator, sides) => {
                operator.apply(sides[0].eval(cells)?, sides[1].eval(cells)?)
            }
            Num::Round(_, rounding, unit, inner) => {
                rounding.apply(inner.eval(cells)?, *unit).ok_or(Gap::Overflow)
            }
            Num::Extreme(_, relation, sides) => {
                let (first, second) = (sides[0].eval(cells)?, sides[1].eval(cells)?);
                Ok(if relation.accepts(first.cmp(&second)) { first } else { second })
            }
            Num::If(condition, branches) => branch(condition, branches, cells)?.eval(cells),
        }
    }
}

fn branch<'a, T>(condition: &Cond, branches: &'a [T; 2], cells: &Cells) -> Result<&'a T, Gap> {
    Ok(&branches[usize::from(!condition.eval(cells).ok_or(Gap::Unknown)?)])
}

impl Operator {
    pub fn apply(self, left: Exact, right: Exact) -> Result<Exact, Gap> {
        match self {
            Operator::Times => left.checked_mul(&right),
            _ if right.is_zero() => return Err(Gap::DivisionByZero),
            Operator::Over => left.checked_div(&right),
            Operator::Remainder => {
                left.checked_div(&right).and_then(|quotient| quotient.fract().checked_mul(&right))
            }
        }
        .ok_or(Gap::Overflow)
    }
}

impl Rounding {
    pub fn apply(self, number: Exact, unit: Exact) -> Option<Exact> {
        let units = number.checked_div(&unit)?;
        let below = units.numer().div_euclid(*units.denom());
        let fraction = units.checked_sub(&below.into())?;
        let half = Exact::new_raw(1, 2);
        let goes_up = match self {
            Rounding::Down => false,
            Rounding::Up => !fraction.is_zero(),
            _ if fraction != half => fraction > half,
            Rounding::HalfAway => units.is_positive(),
            Rounding::HalfEven => below % 2 != 0,
        };
        Exact::from_integer(below.checked_add(goes_up.into())?).checked_mul(&unit)
    }
}

impl Term {
    pub fn eval(&self, cells: &Cells) -> Result<Value, Gap> {
        match self {
            Term::Literal(value) => value.clone().ok_or(Gap::Unknown),
            Term::Column(column) => cells[column.0].cloned().ok_or(Gap::Unknown),
            Term::Cond(condition) => condition.eval(cells).map(Value::Bool).ok_or(Gap::Unknown),
            Term::Num(number, scale) => {
                let point = to_decimal(number.eval(cells)?);
                point.and_then(|point| scale.value(point)).ok_or(Gap::Overflow)
            }
            Term::If(condition, branches) => branch(condition, branches, cells)?.eval(cells),
            Term::Concat(parts) => {
                let mut joined = String::new();
                for part in parts {
                    match part.eval(cells)? {
                        Value::String(text) => joined += &text,
                        Value::Null => return Err(Gap::Unknown),
                        other => joined += &other.to_string(),
                    }
                }
                Ok(Value::String(joined))
            }
        }
    }
}
