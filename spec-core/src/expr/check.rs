//! The type check, which turns syntax into trees.

use super::parse::{Form, Syntax};
use super::{Access, Cond, Measure, Num, Operator, Precision, Scope, Site, Term, Test, Type, Walk};
use crate::error::{Note, Span};
use crate::value::{DAY, Exact, Real, Scale, Value, to_exact};

/// Derived columns and `if` are copied into their uses, so a short text can be a large tree.
pub(super) const MAX_SIZE: usize = 100_000;

#[derive(Debug, Clone)]
pub(crate) struct Typed {
    pub term: Term,
    pub ty: Type,
    pub(super) span: Span,
}

pub(crate) struct Checker<'a> {
    pub scope: &'a Scope,
    pub text: &'a str,
    /// The path of the object whose fields need no prefix.
    pub within: &'a str,
    /// The items of the folds around the part that is being checked, from the outermost.
    pub items: &'a [Access],
    /// Whether a derived column stands for its formula, or for whatever value it is given.
    pub expands_formulas: bool,
    /// Turns a place in `text` into one in the source.
    pub locate: &'a dyn Fn(Span) -> Span,
}

pub(super) type Checked<T> = Result<T, Note>;

impl Checker<'_> {
    pub fn condition(&self, syntax: &Syntax) -> Checked<Cond> {
        let typed = self.check(syntax)?;
        self.to_cond(typed)
    }

    pub fn check(&self, syntax: &Syntax) -> Checked<Typed> {
        let span = syntax.span;
        let conditions = |parts: &[Syntax]| {
            parts.iter().map(|part| self.condition(part)).collect::<Checked<_>>()
        };
        let truth = |condition| (Term::Cond(condition), Type::Bool);
        let (term, ty) = match &syntax.form {
            Form::Literal(value) => (Term::Literal(Some(value.clone())), Type::of(value)),
            Form::Name(name) => self.name(name, span)?,
            Form::Index(sides) => self.index(sides)?,
            Form::Field(object, name) => self.field(object, name, span)?,
            Form::List(_) => {
                return Err(self.error(span, "a list can only follow `in`", "write `x in [1, 2]`"));
            }
            Form::Call(function, arguments) => self.call(function, arguments, span)?,
            Form::Not(inner) => truth(self.condition(inner)?.negated()),
            Form::All(parts) => truth(Cond::All(conditions(parts)?)),
            Form::Any(parts) => truth(Cond::Any(conditions(parts)?)),
            Form::Negative(inner) => {
                let (number, precision) = self.number(inner)?;
                numeric(number.negated(), precision)
            }
            Form::Sum(terms) => self.sum(terms, span)?,
            Form::Binary(operator, sides) => {
                let ((left, a), (right, b)) = (self.number(&sides[0])?, self.number(&sides[1])?);
                let precision = match (operator, a.max(b)) {
                    (Operator::Over, Precision::Integer) => Precision::Float,
                    (Operator::Over, Precision::Decimal) => Precision::Quotient,
                    (_, precision) => precision,
                };
                numeric(Num::Binary(*operator, Box::new([left, right])), precision)
            }
            Form::Compare(relation, sides) => truth(self.compare(
                *relation,
                self.check(&sides[0])?,
                self.check(&sides[1])?,
                span,
            )?),
            Form::In(sides) => truth(self.membership(&sides[0], &sides[1], span)?),
            Form::If(parts, otherwise) => self.conditional(parts, otherwise.as_deref(), span)?,
        };
        if term.size() > MAX_SIZE {
            let message = format!("this expression expands to more than {MAX_SIZE} parts");
            return Err(self.error(span, message, "use fewer derived columns or nested `if`s"));
        }
        Ok(Typed { term, ty, span })
    }

    pub(super) fn error(
        &self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Note {
        Note::error((self.locate)(span), message, hint)
    }

    pub(super) fn written(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    pub(super) fn site(&self, span: Span) -> Site {
        Site {
            id: self.scope.next_site(),
            span: (self.locate)(span),
            text: self.written(span).into(),
        }
    }

    pub(super) fn mismatch(&self, typed: &Typed, wanted: &str, hint: &str) -> Note {
        let (written, found) = (self.written(typed.span), typed.ty.noun());
        self.error(typed.span, format!("`{written}` is {found}, but {wanted} is needed here"), hint)
    }

    pub(super) fn to_cond(&self, typed: Typed) -> Checked<Cond> {
        if typed.ty != Type::Bool {
            return Err(self.mismatch(&typed, "a condition", "compare it with something"));
        }
        Ok(self.truth_of(typed.term, typed.span))
    }

    pub(super) fn truth_of(&self, term: Term, span: Span) -> Cond {
        let is_true = || Test::OneOf(vec![Value::Bool(true)], Type::Bool);
        match term {
            Term::Cond(condition) => condition,
            Term::Column(column) => Cond::Test(self.site(span), column, is_true()),
            Term::Inside(access) => access.tested(self.site(span), is_true()),
            Term::If(condition, branches) => {
                let [then, otherwise] = (*branches).map(|branch| self.truth_of(branch, span));
                condition.choose(then, otherwise)
            }
            Term::Literal(value) => Cond::Constant(value.and_then(|value| value.as_bool())),
            Term::Num(..) | Term::Concat(_) => Cond::Constant(None),
        }
    }

    pub(super) fn number(&self, syntax: &Syntax) -> Checked<(Num, Precision)> {
        self.to_number(self.check(syntax)?)
    }

    pub(super) fn to_number(&self, typed: Typed) -> Checked<(Num, Precision)> {
        match typed.ty {
            Type::Number(precision) => Ok((typed.term.measured(Measure::NUMBER), precision)),
            ty => Err(self.mismatch(
                &typed,
                "a number",
                match ty {
                    Type::Text => "`len(x)` is its length, and `'' + a + b + x` joins any values",
                    Type::Array => "write `len(x)`, `sum(x)` or `x[0]`",
                    Type::Bool => "write `if x then 1 else 0`, or `count(list, x)`",
                    Type::Moment(_) => {
                        "`a - b` is two dates' days, and `day(a)` the day of the month"
                    }
                    _ => "arithmetic takes columns that hold only numbers",
                },
            )),
        }
    }

    /// Reads the value on a scale. An ISO string is a date or time there.
    pub(super) fn to_point(&self, typed: Typed, scale: Scale) -> Checked<Num> {
        if let Term::Literal(Some(value)) = &typed.term
            && let Some(point) = scale.point(value)
        {
            return Ok(Num::constant(to_exact(point)));
        }
        if scale == Scale::Number && typed.term.is_extreme() {
            return Ok(typed.term.measured(Measure::NUMBER));
        }
        match typed.ty.scale() {
            Some(own) if own.is_like(scale) => Ok(typed.term.measured(Measure::Point(own))),
            _ if scale == Scale::Number => {
                Err(self.mismatch(&typed, "a number", "compare like with like"))
            }
            _ => Err(self.mismatch(
                &typed,
                scale.noun(),
                "write them in quotes, as '2024-02-29', '09:30' or '2024-02-29T09:30:00Z'",
            )),
        }
    }

    fn sum(&self, terms: &[(bool, Syntax)], span: Span) -> Checked<(Term, Type)> {
        let terms = terms.iter().map(|(minus, term)| Ok((*minus, self.check(term)?)));
        let mut terms: Vec<(bool, Typed)> = terms.collect::<Checked<_>>()?;
        let moment = terms.iter().find_map(|(_, typed)| match typed.ty {
            Type::Moment(scale) => Some(scale),
            _ => None,
        });
        if let Some(scale) = moment {
            let first = terms.remove(0).1;
            return self.calendar_sum(first, terms, scale, span);
        }
        // In `1 + 2 + ' apples'`, readers would disagree on whether the numbers are added first.
        let joins = terms[..2].iter().any(|(_, typed)| typed.ty == Type::Text);
        if joins && terms.iter().all(|(minus, _)| !minus) {
            let parts = terms.into_iter().map(|(_, typed)| typed.term).collect();
            return Ok((Term::Concat(parts), Type::Text));
        }
        let (mut sum, mut precision) = (Vec::new(), Precision::Integer);
        for (minus, typed) in terms {
            let (number, own) = self.to_number(typed)?;
            sum.push(if minus { number.negated() } else { number });
            precision = precision.max(own);
        }
        Ok(numeric(Num::Sum(sum), precision))
    }

    /// A moment plus days is a moment, and a moment minus a moment is days.
    fn calendar_sum(
        &self,
        first: Typed,
        rest: Vec<(bool, Typed)>,
        scale: Scale,
        span: Span,
    ) -> Checked<(Term, Type)> {
        if matches!(scale, Scale::Time(_)) {
            let hint = "write `minutes(end - start)`, or the same with `hours` or `seconds`";
            return Err(self.error(span, "arithmetic on times needs a unit", hint));
        }
        let day = Exact::new(DAY.into(), scale.seconds().into());
        let mut sum = vec![self.to_point(first, scale)?];
        let mut is_moment = true;
        let mut precision =
            if scale == Scale::Date { Precision::Integer } else { Precision::Float };
        for (minus, typed) in rest {
            let term = if minus && is_moment && !matches!(typed.ty, Type::Number(_)) {
                is_moment = false;
                self.to_point(typed, scale)?
            } else {
                let (days, own) = self.to_number(typed)?;
                precision = precision.max(own);
                days.times(day)
            };
            sum.push(if minus { term.negated() } else { term });
        }
        Ok(if is_moment {
            (Term::Num(Num::Sum(sum), scale), Type::Moment(scale))
        } else {
            numeric(Num::Sum(sum).times(day.recip()), precision)
        })
    }

    fn conditional(
        &self,
        [condition, then]: &[Syntax; 2],
        otherwise: Option<&Syntax>,
        span: Span,
    ) -> Checked<(Term, Type)> {
        let (condition, then) = (self.condition(condition)?, self.check(then)?);
        let Some(otherwise) = otherwise else {
            if then.ty != Type::Bool {
                return Err(self.error(
                    span,
                    "this `if` gives a value, so it needs an `else`",
                    "add one",
                ));
            }
            return Ok((Term::Cond(condition.implies(self.to_cond(then)?)), Type::Bool));
        };
        let otherwise = self.check(otherwise)?;
        let ty = then.ty.or(otherwise.ty);
        Ok((Term::If(condition, Box::new([then.term, otherwise.term])), ty))
    }
}

pub(super) fn numeric(number: Num, precision: Precision) -> (Term, Type) {
    (Term::Num(number, Scale::Number), Type::Number(precision))
}

impl Term {
    /// Whether it is a written value that a column of numbers reads as wide, infinite or NaN.
    pub(super) fn is_extreme(&self) -> bool {
        matches!(self, Term::Literal(Some(value)) if value.is_extreme())
    }

    /// The term as a number. What has no such measure is unknown.
    pub fn measured(self, measure: Measure) -> Num {
        match self {
            Term::Num(number, _) => number,
            Term::Column(column) => Num::Column(column, measure),
            Term::Inside(access) => access.measured(measure),
            Term::Literal(Some(value)) if measure == Measure::NUMBER && value.is_extreme() => {
                Real::of(&value).map_or(Num::Constant(None), Num::Wide)
            }
            Term::Literal(value) => Num::Constant(value.and_then(|value| measure.of(&value))),
            Term::If(condition, branches) => {
                Num::If(Box::new(condition), Box::new((*branches).map(|b| b.measured(measure))))
            }
            Term::Cond(_) | Term::Concat(_) => Num::Constant(None),
        }
    }
}
