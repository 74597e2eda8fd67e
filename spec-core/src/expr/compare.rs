//! The type check of comparisons and of `in`.

use super::check::{Checked, Checker, Typed};
use super::parse::{Form, Syntax};
use super::{Cond, DatePart, Num, Relation, Term, Test, Type};
use crate::error::{Note, Span, suggest};
use crate::value::{NonFinite, Value};

impl Checker<'_> {
    pub(super) fn compare(
        &self,
        relation: Relation,
        left: Typed,
        right: Typed,
        span: Span,
    ) -> Checked<Cond> {
        if matches!(left.term, Term::Literal(_)) && !matches!(right.term, Term::Literal(_)) {
            let is_numeric = !relation.is_equality() && right.ty.scale().is_some();
            if !is_numeric {
                return self.compare(relation.mirrored(), right, left, span);
            }
        }
        if relation.is_equality()
            && let Term::Literal(Some(value)) = &right.term
            && (*value == Value::Null || self.is_discrete(&left) || names_a_float(&left, value))
        {
            let equal = self.one_of(left, vec![right], span)?;
            return Ok(if relation == Relation::Equal { equal } else { equal.negated() });
        }
        // NaN equals nothing, so `x + y == 'NaN'` asks whether the sum differs from itself.
        if let (Type::Number(_), Term::Literal(Some(value))) = (left.ty, &right.term)
            && relation.is_equality()
            && NonFinite::of(value) == Some(NonFinite::NaN)
        {
            return self.compare(relation.negated(), left.clone(), left, span);
        }
        let is_mixed = left.ty == Type::Mixed || right.ty == Type::Mixed;
        if let Some(scale) = left.ty.scale().or(right.ty.scale()).filter(|_| !is_mixed) {
            let place = right.span;
            let sides = [self.to_point(left, scale)?, self.to_point(right, scale)?];
            if let [Num::Calendar(part, _), Num::Constant(Some(number))] = &sides
                && let Some((last, hint)) = counting(*part).filter(|_| relation.is_equality())
                && !(number.is_integer() && (1..=last).contains(number.numer()))
            {
                return Err(self.error(
                    place,
                    format!("this part of a date is never {number}"),
                    hint,
                ));
            }
            return Ok(Cond::Compare(self.site(span), relation, Box::new(sides)));
        }
        if left.ty != right.ty && !is_mixed {
            return Err(self.mismatch(&right, left.ty.noun(), "compare like with like"));
        }
        let ty = left.ty.or(right.ty);
        if !relation.is_equality() && ty != Type::Text {
            let unordered = if left.ty == ty { &left } else { &right };
            return Err(self.mismatch(
                unordered,
                "a number, a date or a string",
                "use `==` or `!=`",
            ));
        }
        if ty == Type::Bool {
            let differs = self.to_cond(left)?.differs(self.to_cond(right)?);
            return Ok(if relation == Relation::Equal { differs.negated() } else { differs });
        }
        self.relate(relation, left.term, right.term, ty, span)
    }

    /// Whether equality with a literal is a test for a value, rather than a point on a line.
    fn is_discrete(&self, typed: &Typed) -> bool {
        match typed.ty {
            Type::Number(_) => self.scope.category(&typed.term).is_some(),
            ty => ty.scale().is_none(),
        }
    }

    fn relate(
        &self,
        relation: Relation,
        left: Term,
        right: Term,
        ty: Type,
        span: Span,
    ) -> Checked<Cond> {
        if let (Some(left), Some(right)) = (left.access(ty), right.access(ty)) {
            let site = self.site(span);
            return Ok(match left.steps.is_empty() && right.steps.is_empty() {
                true => Cond::Relate(site, relation, [left.column, right.column], ty),
                false => Cond::RelateInside(site, relation, Box::new([left, right]), ty),
            });
        }
        match (left, right) {
            (Term::If(condition, branches), right) => {
                let [then, otherwise] = (*branches)
                    .map(|branch| self.relate(relation, branch, right.clone(), ty, span));
                Ok(condition.choose(then?, otherwise?))
            }
            (left, Term::Literal(Some(Value::String(text)))) if !relation.is_equality() => {
                self.test(left, &Test::Sorts(relation, text), span)
            }
            (left, Term::Literal(Some(value))) => {
                let equal = self.test(left, &Test::OneOf(vec![value], ty), span)?;
                Ok(if relation == Relation::Equal { equal } else { equal.negated() })
            }
            (_, Term::Literal(None)) => Ok(Cond::Constant(None)),
            (left @ Term::Literal(_), right) | (left, right @ Term::If(..)) => {
                self.relate(relation.mirrored(), right, left, ty, span)
            }
            _ => Err(self.untestable(span)),
        }
    }

    pub(super) fn test(&self, term: Term, test: &Test, span: Span) -> Checked<Cond> {
        match term {
            Term::Column(column) => Ok(Cond::Test(self.site(span), column, test.clone())),
            Term::Inside(access) => Ok(access.tested(self.site(span), test.clone())),
            Term::Literal(value) => Ok(Cond::Constant(test.eval(value.as_ref()))),
            Term::If(condition, branches) => {
                let [then, otherwise] = (*branches).map(|branch| self.test(branch, test, span));
                Ok(condition.choose(then?, otherwise?))
            }
            _ if matches!(test, Test::IsNull) => Ok(Cond::Constant(Some(false))),
            Term::Cond(condition) => {
                let [then, otherwise] =
                    [true, false].map(|truth| Cond::Constant(test.eval(Some(&Value::Bool(truth)))));
                Ok(condition.choose(then, otherwise))
            }
            Term::Num(..) | Term::Concat(_) => Err(self.untestable(span)),
        }
    }

    pub(super) fn untestable(&self, span: Span) -> Note {
        let message = "a joined string, or a computed value among other types, cannot be tested";
        self.error(span, message, "test the columns that it is made of")
    }

    pub(super) fn membership(&self, item: &Syntax, list: &Syntax, span: Span) -> Checked<Cond> {
        let item = self.check(item)?;
        let Form::List(members) = &list.form else {
            let array = self.check(list)?;
            return match (&item.term, array.ty) {
                (Term::Literal(Some(value)), Type::Array) => {
                    let item = self.scope.meant(&array.term, value).clone();
                    self.test(array.term, &Test::Contains(item), span)
                }
                (_, Type::Array) => {
                    let message = "only a written value can be looked for in an array";
                    Err(self.error(
                        item.span,
                        message,
                        "write `'gift' in tags`, or `any(tags, it == x)`",
                    ))
                }
                _ => Err(self.mismatch(&array, "a list", "write `x in ['a', 'b']`")),
            };
        };
        let members = members.iter().map(|member| self.check(member));
        let members: Vec<Typed> = members.collect::<Checked<_>>()?;
        let is_literal = |member: &Typed| matches!(member.term, Term::Literal(_));
        if self.is_discrete(&item) && members.iter().all(is_literal) {
            return self.one_of(item, members, span);
        }
        let equal = |member| self.compare(Relation::Equal, item.clone(), member, span);
        Ok(Cond::Any(members.into_iter().map(equal).collect::<Checked<_>>()?))
    }

    fn one_of(&self, subject: Typed, literals: Vec<Typed>, span: Span) -> Checked<Cond> {
        let (mut values, mut tests) = (Vec::new(), Vec::new());
        let mut ty = subject.ty;
        for literal in literals {
            match &literal.term {
                Term::Literal(Some(Value::Null)) => {
                    tests.push(self.test(subject.term.clone(), &Test::IsNull, span)?);
                }
                Term::Literal(Some(value)) => {
                    let meant = self.scope.meant(&subject.term, value);
                    self.check_is_among(&subject, meant, &literal)?;
                    // Naming a listed value of another type asks for that very value.
                    ty = ty.or(if meant == value { literal.ty } else { Type::of(meant) });
                    values.push(meant.clone());
                }
                _ => {}
            }
        }
        if !values.is_empty() {
            tests.push(self.test(subject.term, &Test::OneOf(values, ty), span)?);
        }
        Ok(if tests.len() == 1 { tests.remove(0) } else { Cond::Any(tests) })
    }

    fn check_is_among(&self, subject: &Typed, value: &Value, literal: &Typed) -> Checked<()> {
        match self.scope.category(&subject.term) {
            Some(values) if values.iter().any(|listed| listed.equals(value)) => Ok(()),
            Some(values) => {
                let known: Vec<String> = values.iter().map(as_literal).collect();
                let (written, column) = (as_literal(value), self.written(subject.span));
                let message = format!("{written} is not one of the values of `{column}`");
                Err(self.error(
                    literal.span,
                    message,
                    suggest(&written, known.iter().map(|k| &**k)),
                ))
            }
            None if subject.ty.admits(value) => Ok(()),
            None => Err(self.mismatch(literal, subject.ty.noun(), "compare like with like")),
        }
    }
}

/// The last number that a part of a date has, and how it is counted. Other languages start at 0.
fn counting(part: DatePart) -> Option<(i128, &'static str)> {
    match part {
        DatePart::Weekday => Some((7, "Monday is 1, and Sunday is 7")),
        DatePart::Month => Some((12, "January is 1, and December is 12")),
        DatePart::Day => Some((31, "the days of a month go from 1 to 31")),
        DatePart::Year => None,
    }
}

/// Whether a column of numbers is compared with `'NaN'` or an infinity, which asks for that value.
fn names_a_float(subject: &Typed, value: &Value) -> bool {
    matches!((&subject.term, subject.ty), (Term::Column(_) | Term::Inside(_), Type::Number(_)))
        && NonFinite::of(value).is_some()
}

fn as_literal(value: &Value) -> String {
    value.as_str().map_or_else(|| value.brief(), |text| format!("'{text}'"))
}
