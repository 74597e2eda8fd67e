//! How far a right result may be from the exact one.
//!
//! Integer arithmetic is exact, so it gets no margin. Floats round, so the formula is followed along
//! the branches that the case takes, to see how much that rounding can add up to. An input that the
//! result does not depend on adds nothing, however large it is.

use rustc_hash::FxHashMap;

use crate::expr::{
    Access, Cells, ColumnId, Evaluator, Measure, Num, Operator, Precision, Relation, Rounding,
    Step, Term, Type,
};
use crate::model::{Field, Form, Formula, Kind, Model, Tolerance};
use crate::value::{Exact, Number, Real, Value, to_exact};

/// Up to here a float holds every whole number.
const LAST_WHOLE_FLOAT: Real = Real::whole(1 << 53);

/// The share of a number that one rounding can lose.
const ONE_ROUNDING: Real = Real::Small(Exact::new_raw(1, 1 << 53));

/// The same for a 32-bit float.
const ONE_SINGLE_ROUNDING: Real = Real::Small(Exact::new_raw(1, 1 << 24));

/// A subject may take more steps than the formula, and so round more often.
const SLACK: Real = Real::whole(8);

const HALF: Real = Real::Small(Exact::new_raw(1, 2));

pub(super) struct Margins<'a> {
    pub model: &'a Model,
    pub cells: &'a Cells<'a>,
    pub tolerance: Option<Tolerance>,
}

/// Follows a formula through one case.
struct Tracer<'a> {
    model: &'a Model,
    cells: &'a Cells<'a>,
    evaluator: Evaluator<'a>,
    /// The traces of shared terms, by their address.
    known: FxHashMap<usize, Trace>,
}

/// The exact value of part of a formula, and what floats would make of it.
#[derive(Clone)]
struct Trace {
    value: Real,
    /// How far off the same steps can be in floats.
    error: Real,
    /// The size of what went into the value. For `income - 12570` it is that of `income`.
    size: Real,
    history: History,
}

/// What happened on the way to a value.
#[derive(Clone, Copy, Default)]
struct History {
    /// Some step was not whole, or too large for the floats that it was made of.
    has_fraction: bool,
    has_division: bool,
    /// It reads a column that a subject is likely to hold in floats.
    reads_float: bool,
}

impl Margins<'_> {
    /// The margin for a number that is, or is in, the formula's result.
    pub fn around(&self, number: Number, formula: &Formula) -> Number {
        match self.tolerance {
            Some(Tolerance::Relative(share)) => {
                let margin = Real::from(number).abs().times(&to_exact(share).into());
                margin.rounded_up().unwrap_or(Number::ZERO)
            }
            Some(Tolerance::Absolute(size)) if size.is_zero() => Number::ZERO,
            Some(Tolerance::Absolute(size)) => Number::new(size).max(self.usual(number, formula)),
            None => self.usual(number, formula),
        }
    }

    /// The rounding error of 32-bit floats. In `20 - 19.99` it is that of 20, not of the result.
    pub fn in_single_floats(&self, number: Number, formula: &Formula) -> Number {
        let size = self.trace(formula).map_or(Real::ZERO, |trace| trace.size);
        let error = size.max(Real::from(number).abs()).times(&ONE_SINGLE_ROUNDING);
        error.times(&SLACK).rounded_up().unwrap_or(Number::ZERO)
    }

    fn usual(&self, number: Number, formula: &Formula) -> Number {
        if formula.ty == Type::Number(Precision::Decimal) {
            return Number::ZERO;
        }
        let trace = self.trace(formula).unwrap_or_else(|| Trace::written(number.into()));
        trace.margin().rounded_up().unwrap_or(Number::ZERO)
    }

    fn trace(&self, formula: &Formula) -> Option<Trace> {
        let Margins { model, cells, .. } = *self;
        let (evaluator, known) = (Evaluator::new(cells), FxHashMap::default());
        Tracer { model, cells, evaluator, known }.term(&formula.term)
    }
}

impl Tracer<'_> {
    /// A written value has no trace, nor has an array or an object.
    fn term(&mut self, term: &Term) -> Option<Trace> {
        match term {
            Term::Num(number, _) => self.num(number),
            Term::Column(id) => self.column(*id),
            Term::Inside(access) => self.inside(access),
            Term::If(condition, branches) => {
                let taken = self.evaluator.branch(condition, branches).ok()?;
                self.term(taken)
            }
            Term::Literal(_) | Term::Cond(_) | Term::Concat(_) => None,
        }
    }

    fn column(&self, id: ColumnId) -> Option<Trace> {
        let column = self.model.column(id);
        Trace::input(self.cells[id.0]?, Some(&column.field), column.ty)
    }

    fn inside(&mut self, access: &Access) -> Option<Trace> {
        let whole = &*self.model.column(access.column).field;
        let field = access.steps.iter().try_fold(whole, |field, step| match (&field.form, step) {
            (Form::Object(fields), Step::Key(key)) => {
                fields.iter().find(|it| it.name == **key).map(|it| &**it)
            }
            (Form::Array(form), _) if form.prefix.is_empty() => Some(&*form.items),
            _ => None,
        });
        Trace::input(self.evaluator.read(access)?, field, access.ty)
    }

    fn num(&mut self, num: &Num) -> Option<Trace> {
        Some(match num {
            Num::Constant(_) | Num::Wide(_) => Trace::written(self.evaluator.num(num).ok()?),
            Num::Column(id, Measure::NUMBER) => self.column(*id)?,
            Num::Inside(access, Measure::NUMBER) => self.inside(access)?,
            // A moment is no float, and its distance from 1970 says nothing of the result's size.
            Num::Column(..) | Num::Inside(..) | Num::Calendar(..) => {
                Trace { size: Real::ZERO, ..Trace::written(self.evaluator.num(num).ok()?) }
            }
            Num::Negative(inner) => {
                let inner = self.num(inner)?;
                Trace { value: inner.value.negated(), ..inner }
            }
            Num::Sum(terms) => {
                let terms: Option<Vec<Trace>> = terms.iter().map(|term| self.num(term)).collect();
                terms?.into_iter().reduce(Trace::plus)?
            }
            Num::Total(fold) => {
                let mut sum = Trace::written(Real::ZERO);
                for position in self.evaluator.positions(fold)? {
                    self.evaluator.at(fold, position);
                    sum = sum.plus(self.num(&fold.body)?);
                }
                sum
            }
            Num::Binary(operator, sides) => {
                self.num(&sides[0])?.apply(*operator, self.num(&sides[1])?)?
            }
            Num::Round(_, rounding, unit, inner) => self.num(inner)?.rounded(*rounding, *unit),
            Num::Extreme(_, relation, sides) => {
                self.num(&sides[0])?.or_if_not(*relation, self.num(&sides[1])?)
            }
            Num::If(condition, branches) => {
                let taken = self.evaluator.branch(condition, branches).ok()?;
                self.num(taken)?
            }
            Num::Shared(shared) => {
                let known = self.known.get(&shared.address()).cloned();
                let trace = known.or_else(|| self.num(shared))?;
                self.known.entry(shared.address()).or_insert(trace).clone()
            }
        })
    }
}

impl Trace {
    /// A number as it is given. Its error is its distance from the nearest float.
    fn written(value: Real) -> Trace {
        let Some(number) = value.to_number() else { return Trace::non_finite(value) };
        let size = value.abs();
        let is_float = !number.is_integer();
        let error = if is_float || size > LAST_WHOLE_FLOAT {
            Real::from_f64(number.to_f64()).minus(&value).abs()
        } else {
            Real::ZERO
        };
        let reads_float = is_float && size > LAST_WHOLE_FLOAT;
        let history = History { has_fraction: is_float, has_division: false, reads_float };
        Trace { value, error, size, history }
    }

    /// A number that the subject is given. Among alternatives or positions it has no one field.
    fn input(value: &Value, field: Option<&Field>, ty: Type) -> Option<Trace> {
        let mut trace = Trace::written(Real::of(value)?);
        let is_said_float =
            field.is_some_and(|it| it.kind == Some(Kind::Number) && !it.is_kind_inferred);
        let holds_integers = match field.map(|field| &field.form) {
            Some(Form::Ranges(ranges)) => !is_said_float && ranges.step.is_integer(),
            _ if ty != Type::Number(Precision::Integer) => false,
            _ => !is_said_float || trace.size <= LAST_WHOLE_FLOAT,
        };
        trace.history.reads_float |= !holds_integers;
        trace.history.has_fraction |= !holds_integers && trace.size > LAST_WHOLE_FLOAT;
        Some(trace)
    }

    /// Floats hold NaN and the infinities exactly.
    fn non_finite(value: Real) -> Trace {
        let history = History { reads_float: true, ..History::default() };
        Trace { value, error: Real::ZERO, size: Real::ZERO, history }
    }

    /// The result of one step, which rounds once more.
    fn step(value: Real, error: Real, size: Real, mut history: History) -> Trace {
        if !value.is_finite() || !error.is_finite() || !size.is_finite() {
            return if value.is_finite() {
                Trace::written(value)
            } else {
                Trace::non_finite(value)
            };
        }
        let own = value.abs();
        history.has_fraction |=
            !value.is_whole() || (history.reads_float && own > LAST_WHOLE_FLOAT);
        let mut error = error.plus(&own.times(&ONE_ROUNDING));
        // The smallest floats lie 5e-324 apart, so rounding can lose half of that, whatever their
        // size. This error comes to that half once it is multiplied by `SLACK`.
        if !own.is_zero() && own.to_exact().is_none() && own < Real::power_of_ten(-300) {
            error = error.plus(&Real::power_of_ten(-326).times(&Real::whole(32)));
        }
        Trace { value, error, size, history }
    }

    fn plus(self, other: Trace) -> Trace {
        let (value, error) = (self.value.plus(&other.value), self.error.plus(&other.error));
        Trace::step(value, error, self.size.max(other.size), self.history.and(other.history))
    }

    fn apply(self, operator: Operator, other: Trace) -> Option<Trace> {
        let value = operator.apply(&self.value, &other.value).ok()?;
        let (left, right) = (self.value.abs(), other.value.abs());
        // How much the result moves when each side moves by 1.
        let (by_left, by_right) = match operator {
            Operator::Times => (right, left),
            Operator::Over => (Real::whole(1).over(&right)?, value.abs().over(&right)?),
            Operator::Remainder => (Real::whole(1), left.over(&right)?.floor()),
        };
        let error = self.error.times(&by_left).plus(&other.error.times(&by_right));
        let size = self.size.times(&by_left).max(other.size.times(&by_right));
        let mut history = self.history.and(other.history);
        history.has_division |= operator == Operator::Over;
        Some(Trace::step(value, error, size, history))
    }

    /// Rounding wipes out the errors before it, unless they are as large as its unit.
    fn rounded(self, rounding: Rounding, unit: Exact) -> Trace {
        let value = rounding.apply(&self.value, unit);
        let is_sharp = self.error.times(&SLACK) < Real::from(unit).times(&HALF);
        let is_integer = unit.is_integer() && !self.history.reads_float;
        if !is_sharp && !is_integer {
            return Trace::step(value, self.error, self.size, self.history);
        }
        let mut trace = Trace::written(value);
        trace.history.has_fraction |= !unit.is_integer();
        trace
    }

    /// This side of a `min` or `max`, or else the other. Where they are close, floats may take either.
    fn or_if_not(self, relation: Relation, other: Trace) -> Trace {
        let is_first = self.value.is_nan() || relation.holds(&self.value, &other.value);
        let (taken, left) = if is_first { (self, other) } else { (other, self) };
        if taken.value.minus(&left.value).abs() > left.error.times(&SLACK) {
            return taken;
        }
        Trace {
            value: taken.value,
            error: taken.error.max(left.error),
            size: taken.size.max(left.size),
            history: taken.history.and(left.history),
        }
    }

    fn margin(&self) -> Real {
        let History { has_fraction, has_division, reads_float } = self.history;
        let own = self.value.abs();
        if !has_fraction && !reads_float && (!has_division || own > LAST_WHOLE_FLOAT) {
            return Real::ZERO;
        }
        // A subject may use another form of the formula, such as `x - x * 0.9` for `x * 0.1`, and
        // lose more than these steps do. It gets that room as far as it is too small to matter.
        let share = |number: &Real, exponent| number.times(&Real::power_of_ten(exponent));
        let room = share(&own, -12).max(share(&self.size, -14)).min(Real::power_of_ten(-6));
        let margin = self.error.clone().max(own.times(&ONE_ROUNDING)).times(&SLACK).max(room);
        // Where every step is whole, the next whole number is wrong.
        if has_fraction { margin } else { margin.min(HALF) }
    }
}

impl History {
    fn and(self, other: History) -> History {
        History {
            has_fraction: self.has_fraction || other.has_fraction,
            has_division: self.has_division || other.has_division,
            reads_float: self.reads_float || other.reads_float,
        }
    }
}
