//! Works out an expression for one case.

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::{
    Access, Cond, DatePart, End, Fold, Measure, Num, Operator, Part, Precision, Relation, Rounding,
    Step, Term, Test, Type, Walk,
};
use crate::value::{DAY, Exact, Real, Scale, Value, to_exact};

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

/// Works out expressions for one case.
pub(crate) struct Evaluator<'a> {
    cells: &'a Cells<'a>,
    /// Only folds and shared terms need it.
    memory: Option<Box<Memory>>,
    /// The site of a test that is taken to hold.
    granted: Option<u32>,
}

#[derive(Default)]
struct Memory {
    /// The position that each fold has come to, by its name.
    positions: FxHashMap<u32, usize>,
    /// The results of shared terms, by their address.
    conds: FxHashMap<usize, Option<bool>>,
    nums: FxHashMap<usize, Result<Real, Undefined>>,
}

impl Cond {
    /// Kleene's logic: unknown only where the result depends on what is unknown.
    pub fn eval(&self, cells: &Cells) -> Option<bool> {
        Evaluator::new(cells).cond(self)
    }

    pub fn holds(&self, cells: &Cells) -> bool {
        self.eval(cells) == Some(true)
    }

    /// Whether it would hold if the test of a column at this site did.
    pub fn holds_granting(&self, site: u32, cells: &Cells) -> bool {
        Evaluator { granted: Some(site), ..Evaluator::new(cells) }.cond(self) == Some(true)
    }

    pub fn is_broken(&self, cells: &Cells) -> bool {
        self.eval(cells) == Some(false)
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(cells: &'a Cells<'a>) -> Self {
        Evaluator { cells, memory: None, granted: None }
    }

    fn memory(&mut self) -> &mut Memory {
        self.memory.get_or_insert_default()
    }

    fn cond(&mut self, cond: &Cond) -> Option<bool> {
        match cond {
            Cond::Constant(truth) => *truth,
            Cond::Not(inner) => self.cond(inner).map(|truth| !truth),
            Cond::Surely(inner) => Some(self.cond(inner) == Some(true)),
            Cond::All(parts) => decide(parts, false, |part| self.cond(part)),
            Cond::Any(parts) => decide(parts, true, |part| self.cond(part)),
            Cond::Compare(_, relation, sides) => {
                let (left, right) = (self.num(&sides[0]).ok()?, self.num(&sides[1]).ok()?);
                Some(relation.holds(&left, &right))
            }
            Cond::Test(site, ..) if self.granted == Some(site.id) => Some(true),
            Cond::Test(_, column, test) => test.eval(self.cells[column.0]),
            Cond::Relate(_, relation, [left, right], ty) => {
                relation.between(self.cells[left.0], self.cells[right.0], *ty)
            }
            Cond::TestInside(_, access, test) => test.eval(self.read(access)),
            Cond::RelateInside(_, relation, sides, ty) => {
                relation.between(self.read(&sides[0]), self.read(&sides[1]), *ty)
            }
            Cond::Every(fold) => {
                decide(self.positions(fold)?, false, |at| self.at(fold, at).cond(&fold.body))
            }
            Cond::Shared(shared) => {
                let known = self.memory().conds.get(&shared.address()).copied();
                let truth = known.unwrap_or_else(|| self.cond(shared));
                *self.memory().conds.entry(shared.address()).or_insert(truth)
            }
        }
    }

    pub fn num(&mut self, num: &Num) -> Result<Real, Undefined> {
        let result = match num {
            Num::Constant(number) => number.ok_or(Undefined::Unknown)?.into(),
            Num::Wide(number) => number.clone(),
            Num::Column(column, measure) => measure.real(self.cells[column.0])?,
            Num::Inside(access, measure) => measure.real(self.read(access))?,
            Num::Negative(inner) => self.num(inner)?.negated(),
            Num::Sum(terms) => {
                terms.iter().try_fold(Real::ZERO, |sum, term| Ok(sum.plus(&self.num(term)?)))?
            }
            Num::Binary(operator, sides) => {
                operator.apply(&self.num(&sides[0])?, &self.num(&sides[1])?)?
            }
            Num::Round(_, rounding, unit, inner) => rounding.apply(&self.num(inner)?, *unit),
            Num::Extreme(_, relation, sides) => {
                let (first, second) = (self.num(&sides[0])?, self.num(&sides[1])?);
                if first.is_nan() || relation.holds(&first, &second) { first } else { second }
            }
            Num::If(condition, branches) => {
                let taken = self.branch(condition, branches)?;
                self.num(taken)?
            }
            Num::Total(fold) => {
                (self.positions(fold).ok_or(Undefined::Unknown)?)
                    .try_fold(Real::ZERO, |sum, at| {
                        Ok(sum.plus(&self.at(fold, at).num(&fold.body)?))
                    })?
            }
            Num::Calendar(part, days) => {
                let days = self.num(days)?.floor().to_exact();
                Real::whole(days.and_then(|it| part.of(it.to_integer())).ok_or(Undefined::Unknown)?)
            }
            Num::Shared(shared) => {
                let known = self.memory().nums.get(&shared.address()).cloned();
                let result = known.unwrap_or_else(|| self.num(shared));
                self.memory().nums.entry(shared.address()).or_insert(result).clone()?
            }
        };
        if result.is_unwieldy() { Err(Undefined::Overflow) } else { Ok(result) }
    }

    /// The branch of an `if` that is taken.
    pub fn branch<'t, T>(
        &mut self,
        condition: &Cond,
        branches: &'t [T; 2],
    ) -> Result<&'t T, Undefined> {
        Ok(&branches[usize::from(!self.cond(condition).ok_or(Undefined::Unknown)?)])
    }

    /// What is there. An item that is out of range is absent.
    pub fn read(&mut self, access: &Access) -> Option<&'a Value> {
        access.steps.iter().try_fold(self.cells[access.column.0]?, |value, step| {
            match (step, value) {
                (Step::Key(key), _) => value.get(key),
                (Step::Each(name), Value::Array(items)) => {
                    items.get(*self.memory().positions.get(name)?)
                }
                (Step::At(index), Value::Array(items)) => {
                    let index = self.num(index).ok()?.to_exact().filter(Exact::is_integer)?;
                    let start = if index < Exact::ZERO { items.len() as i128 } else { 0 };
                    items.get(usize::try_from(start + index.to_integer()).ok()?)
                }
                _ => None,
            }
        })
    }

    /// Of the items that the fold goes through. There are none unless it has a list.
    pub fn positions<T>(&mut self, fold: &Fold<T>) -> Option<std::ops::Range<usize>> {
        let Value::Array(items) = self.read(&fold.list)? else { return None };
        let skips = |end| usize::from(fold.skips == Some(end));
        Some(skips(End::First)..items.len().saturating_sub(skips(End::Last)))
    }

    /// Moves the fold on to the item at this position.
    pub fn at<T>(&mut self, fold: &Fold<T>, position: usize) -> &mut Self {
        self.memory().positions.insert(fold.name, position);
        self
    }
}

fn decide<T>(
    parts: impl IntoIterator<Item = T>,
    decisive: bool,
    mut eval: impl FnMut(T) -> Option<bool>,
) -> Option<bool> {
    let mut result = Some(!decisive);
    for part in parts {
        match eval(part) {
            Some(truth) if truth == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

impl DatePart {
    /// Of the day that is this many days after 1 January 1970, if the calendar reaches it.
    pub fn of(self, days: i128) -> Option<i64> {
        let since = jiff::Span::new().try_days(i64::try_from(days).ok()?).ok()?;
        let date = Date::constant(1970, 1, 1).checked_add(since).ok()?;
        Some(match self {
            DatePart::Year => date.year().into(),
            DatePart::Month => date.month().into(),
            DatePart::Day => date.day().into(),
            DatePart::Weekday => date.weekday().to_monday_one_offset().into(),
        })
    }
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
            (Measure::Day, Value::String(text)) => match Scale::of_text(text)? {
                (scale @ Scale::DateTime(_), at) => {
                    Some(((to_exact(at) + i128::from(scale.offset())) / i128::from(DAY)).floor())
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn real(self, cell: Option<&Value>) -> Result<Real, Undefined> {
        match (self, cell) {
            (Measure::NUMBER, Some(value)) => Real::of(value),
            (_, Some(value)) => self.of(value).map(Real::from),
            (_, None) => None,
        }
        .ok_or(Undefined::Unknown)
    }
}

impl Num {
    pub fn eval(&self, cells: &Cells) -> Result<Real, Undefined> {
        Evaluator::new(cells).num(self)
    }

    /// The result as a value. A float's may be rounded, but an integer keeps every digit or fails.
    fn value(&self, scale: Scale, cells: &Cells) -> Result<Value, Undefined> {
        let result = self.eval(cells)?;
        if scale != Scale::Number {
            let point = result.to_number().and_then(|number| number.decimal());
            let why = if result.is_finite() { Undefined::Overflow } else { Undefined::Unknown };
            return point.and_then(|point| scale.value(point)).ok_or(why);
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
        !self.has_part(|part| match part {
            Part::Num(leaf @ (Num::Constant(_) | Num::Wide(_) | Num::Column(..))) => {
                let number = leaf.eval(cells).ok().and_then(|read| read.to_number());
                number.is_some_and(|number| !number.is_integer())
            }
            Part::Access(access) => {
                matches!(access.ty, Type::Number(it) if it > Precision::Integer)
            }
            _ => false,
        })
    }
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
            Term::Inside(access) => {
                Evaluator::new(cells).read(access).cloned().ok_or(Undefined::Unknown)
            }
            Term::Cond(condition) => {
                condition.eval(cells).map(Value::Bool).ok_or(Undefined::Unknown)
            }
            Term::Num(number, scale) => number.value(*scale, cells),
            Term::If(condition, branches) => {
                Evaluator::new(cells).branch(condition, branches)?.eval(cells)
            }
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
