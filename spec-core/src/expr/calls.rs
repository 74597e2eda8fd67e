//! The type check of the built-in functions.

use itertools::Itertools;

use super::check::{Checked, Checker, numeric};
use super::parse::{FOLDS, Form, Syntax};
use super::sharing::for_reuse;
use super::{
    Access, Cond, DatePart, Measure, Num, Part, Precision, Relation, Rounding, Term, Test, Type,
    Walk,
};
use crate::error::{Span, suggest};
use crate::text::Pattern;
use crate::value::{DAY, Exact, Scale, Value};

/// Each function, with how it is called.
const FUNCTIONS: [(&str, &str); 25] = [
    ("len", "len(x)"),
    ("present", "present(column)"),
    ("matches", "matches(x, 'pattern')"),
    ("fits", "fits(column, 'Definition')"),
    ("exactly_one", "exactly_one(a, b)"),
    ("at_least", "at_least(2, a, b, c)"),
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("abs", "abs(x)"),
    ("floor", "floor(x)"),
    ("ceil", "ceil(x)"),
    ("round", "round(x, 2)"),
    ("round_even", "round_even(x, 2)"),
    ("sum", "sum(items, price)"),
    ("count", "count(items, price > 5)"),
    ("all", "all(items, price > 5)"),
    ("any", "any(items, price > 5)"),
    ("year", "year(date)"),
    ("month", "month(date)"),
    ("day", "day(date)"),
    ("weekday", "weekday(date)"),
    ("days", "days(end - start)"),
    ("hours", "hours(end - start)"),
    ("minutes", "minutes(end - start)"),
    ("seconds", "seconds(end - start)"),
];

const MAX_PLACES: u32 = 20;

/// `exactly_one` grows with the square of this.
const MAX_ALTERNATIVES: usize = 200;

/// `at_least` is written out as plain logic while that makes it at most this many times as large.
const LOGIC_GROWTH: usize = 8;

impl Checker<'_> {
    pub(super) fn call(
        &self,
        name: &str,
        arguments: &[Syntax],
        span: Span,
    ) -> Checked<(Term, Type)> {
        let called = match (name, arguments) {
            ("len", [subject]) => Some(self.length(subject)?),
            ("present", [subject]) => self.present(subject, span)?,
            (
                "matches",
                [subject, Syntax { form: Form::Literal(Value::String(source)), span: at }],
            ) => Some((Term::Cond(self.matches(subject, source, *at, span)?), Type::Bool)),
            ("fits", [subject, Syntax { form: Form::Literal(Value::String(name)), span: at }]) => {
                Some((Term::Cond(self.fits(subject, name, *at, span)?), Type::Bool))
            }
            ("exactly_one", [_, ..]) if arguments.len() <= MAX_ALTERNATIVES => {
                Some((Term::Cond(self.exactly_one(arguments)?), Type::Bool))
            }
            ("at_least", [Syntax { form: Form::Literal(count), .. }, parts @ ..]) => {
                match count.as_i64().and_then(|count| usize::try_from(count).ok()) {
                    Some(count) => Some((Term::Cond(self.at_least(count, parts)?), Type::Bool)),
                    None => None,
                }
            }
            ("min", [_, _, ..]) => Some(self.extreme(Relation::Less, arguments, span)?),
            ("max", [_, _, ..]) => Some(self.extreme(Relation::Greater, arguments, span)?),
            ("abs", [inner]) => {
                let (number, precision) = self.number(inner)?;
                let sides = Box::new([number.clone(), number.negated()]);
                Some(numeric(Num::Extreme(self.site(span), Relation::Greater, sides), precision))
            }
            ("floor", _) => self.round(Rounding::Down, arguments, span)?,
            ("ceil", _) => self.round(Rounding::Up, arguments, span)?,
            ("round", _) => self.round(Rounding::HalfAway, arguments, span)?,
            ("round_even", _) => self.round(Rounding::HalfEven, arguments, span)?,
            (_, [list, body @ ..]) if FOLDS.contains(&name) && body.len() <= 1 => {
                Some(self.fold(name, list, body.first(), span)?)
            }
            ("year", [date]) => Some(self.calendar(DatePart::Year, date)?),
            ("month", [date]) => Some(self.calendar(DatePart::Month, date)?),
            ("day", [date]) => Some(self.calendar(DatePart::Day, date)?),
            ("weekday", [date]) => Some(self.calendar(DatePart::Weekday, date)?),
            ("days", [between]) => self.duration(between, DAY.into())?,
            ("hours", [between]) => self.duration(between, 3_600)?,
            ("minutes", [between]) => self.duration(between, 60)?,
            ("seconds", [between]) => self.duration(between, 1)?,
            _ => None,
        };
        called.ok_or_else(|| match FUNCTIONS.iter().find(|(known, _)| *known == name) {
            Some((_, usage)) => self.error(
                span,
                format!("`{name}` is not called like this"),
                format!("write `{usage}`"),
            ),
            None => {
                let hint = suggest(name, FUNCTIONS.map(|(known, _)| known));
                self.error(span, format!("there is no function `{name}`"), hint)
            }
        })
    }

    /// A derived column is there or not whatever its formula gives.
    fn present(&self, subject: &Syntax, span: Span) -> Checked<Option<(Term, Type)>> {
        let subject = Checker { expands_formulas: false, ..*self }.check(subject)?;
        let test = |access: Access| Term::Cond(access.tested(self.site(span), Test::Present));
        Ok(subject.term.access(subject.ty).map(|access| (test(access), Type::Bool)))
    }

    fn length(&self, subject: &Syntax) -> Checked<(Term, Type)> {
        let subject = self.check(subject)?;
        let measure = match subject.ty {
            Type::Text => Measure::Characters,
            Type::Array => Measure::Items,
            _ => {
                return Err(self.mismatch(
                    &subject,
                    "a string or an array",
                    "only they have a length",
                ));
            }
        };
        if subject.term.has_part(|part| matches!(part, Part::Term(Term::Concat(_)))) {
            return Err(self.untestable(subject.span));
        }
        Ok(numeric(subject.term.measured(measure), Precision::Integer))
    }

    fn matches(&self, subject: &Syntax, source: &str, at: Span, span: Span) -> Checked<Cond> {
        let subject = self.check(subject)?;
        if subject.ty != Type::Text {
            return Err(self.mismatch(&subject, "a string", "only strings match patterns"));
        }
        let pattern = Pattern::parse(source).map_err(|why| {
            self.error(at, format!("this pattern cannot be read: {why}"), "patterns are ECMAScript")
        })?;
        self.test(subject.term, &Test::Matches(pattern), span)
    }

    fn fits(&self, subject: &Syntax, name: &str, at: Span, span: Span) -> Checked<Cond> {
        let subject = self.check(subject)?;
        if subject.ty == Type::Object {
            return Err(self.mismatch(
                &subject,
                "one of its fields",
                "an object's fields combine apart",
            ));
        }
        let definitions = &self.scope.definitions;
        let (position, _, predicate) = definitions.get_full(name).ok_or_else(|| {
            let known = definitions.keys().map(String::as_str);
            let hint = if definitions.is_empty() {
                "add it under `definitions`".into()
            } else {
                suggest(name, known)
            };
            self.error(at, format!("there is no definition `{name}`"), hint)
        })?;
        self.test(subject.term, &Test::Fits(position, predicate.clone()), span)
    }

    fn exactly_one(&self, arguments: &[Syntax]) -> Checked<Cond> {
        let parts = arguments.iter().map(|argument| self.condition(argument));
        let parts: Vec<Cond> = parts.collect::<Checked<_>>()?;
        Ok(one_of(&for_reuse(parts)))
    }

    fn at_least(&self, count: usize, arguments: &[Syntax]) -> Checked<Cond> {
        let parts = arguments.iter().map(|argument| self.condition(argument));
        let parts: Vec<Cond> = parts.collect::<Checked<_>>()?;
        let mut room = LOGIC_GROWTH * parts.iter().map(Walk::size).sum::<usize>();
        Ok(threshold(count, &parts, &mut room).unwrap_or_else(|| counted(count, &parts)))
    }

    fn extreme(
        &self,
        relation: Relation,
        arguments: &[Syntax],
        span: Span,
    ) -> Checked<(Term, Type)> {
        let arguments = arguments.iter().map(|argument| self.check(argument));
        let arguments: Vec<_> = arguments.collect::<Checked<_>>()?;
        let types = arguments.iter().map(|argument| argument.ty).filter(|ty| ty.scale().is_some());
        let ty = types.reduce(Type::or).unwrap_or(Type::Mixed);
        let scale = ty.scale().unwrap_or(Scale::Number);
        let points = arguments.into_iter().map(|argument| self.to_point(argument, scale));
        let points: Vec<Num> = points.collect::<Checked<_>>()?;
        let choose = |a, b| Num::Extreme(self.site(span), relation, Box::new([a, b]));
        let extreme = points.into_iter().tree_reduce(choose);
        Ok((Term::Num(extreme.unwrap_or(Num::Constant(None)), scale), ty))
    }

    fn round(
        &self,
        rounding: Rounding,
        arguments: &[Syntax],
        span: Span,
    ) -> Checked<Option<(Term, Type)>> {
        let (inner, places) = match arguments {
            [inner] => (inner, Some(0)),
            [inner, Syntax { form: Form::Literal(places), .. }] => (inner, places.as_i64()),
            _ => return Ok(None),
        };
        let Some(places) = places.filter(|places| places.unsigned_abs() <= MAX_PLACES.into())
        else {
            return Ok(None);
        };
        let (number, precision) = self.number(inner)?;
        let precision =
            if places <= 0 { Precision::Integer } else { precision.min(Precision::Decimal) };
        let unit = Exact::from_integer(10).pow(-places as i32);
        Ok(Some(numeric(Num::Round(self.site(span), rounding, unit, Box::new(number)), precision)))
    }

    fn calendar(&self, part: DatePart, date: &Syntax) -> Checked<(Term, Type)> {
        let date = self.check(date)?;
        let days = match date.ty {
            Type::Moment(Scale::Date) => date.term.measured(Measure::Point(Scale::Date)),
            Type::Moment(Scale::DateTime(_)) => day_of(date.term),
            _ => {
                let hint = "a column of dates has dates as its `min` and `max`, or the `type` date";
                return Err(self.mismatch(&date, "a date", hint));
            }
        };
        Ok(numeric(Num::Calendar(part, Box::new(days)), Precision::Integer))
    }

    fn duration(&self, between: &Syntax, seconds: i128) -> Checked<Option<(Term, Type)>> {
        let Form::Sum(terms) = &between.form else { return Ok(None) };
        let [(false, end), (true, start)] = &terms[..] else { return Ok(None) };
        let (end, start) = (self.check(end)?, self.check(start)?);
        let ((Type::Moment(scale), _) | (_, Type::Moment(scale))) = (end.ty, start.ty) else {
            return Ok(None);
        };
        let distance = self.to_point(end, scale)?.minus(self.to_point(start, scale)?);
        let per_unit = Exact::new(scale.seconds().into(), seconds);
        Ok(Some(numeric(distance.times(per_unit), Precision::Float)))
    }
}

/// The days since 1970 to a date and time. One that is worked out has the zone of its scale.
fn day_of(term: Term) -> Num {
    match term {
        Term::Num(seconds, scale) => seconds.day_in(scale),
        Term::If(condition, branches) => Num::If(condition.into(), (*branches).map(day_of).into()),
        other => other.measured(Measure::Day),
    }
}

/// Says that `count` of the parts hold: some in their first half, and the rest in the second. As
/// plain logic this is far easier to solve than a sum. Gives nothing once `room` is used up.
fn threshold(count: usize, parts: &[Cond], room: &mut usize) -> Option<Cond> {
    if count == 0 || count > parts.len() {
        return Some(Cond::Constant(Some(count == 0)));
    }
    if count == 1 || count == parts.len() {
        *room = room.checked_sub(parts.iter().map(Walk::size).sum())?;
        return Some(if count == 1 {
            Cond::Any(parts.to_vec())
        } else {
            Cond::All(parts.to_vec())
        });
    }
    let (first, second) = parts.split_at(parts.len() / 2);
    let shares = (count.saturating_sub(second.len())..=count.min(first.len())).rev();
    let ways = shares.map(|share| {
        let halves = [(share, first), (count - share, second)].into_iter();
        let needed = halves.filter(|&(count, _)| count > 0);
        needed
            .map(|(count, half)| threshold(count, half, room))
            .collect::<Option<_>>()
            .map(Cond::All)
    });
    ways.collect::<Option<_>>().map(Cond::Any)
}

/// Says that `count` of the parts hold, as a sum of ones. It is unknown where too few surely hold,
/// but enough would with the unknown ones.
fn counted(count: usize, parts: &[Cond]) -> Cond {
    let reaches = |read: fn(Cond) -> Cond| {
        let one =
            |part: &Cond| Num::If(read(part.clone()).into(), [1, 0].map(Num::constant).into());
        let sum = Num::Sum(parts.iter().map(one).collect());
        Cond::compare(sum, Relation::AtLeast, Num::constant(count as i128))
    };
    let may_reach = Cond::All(vec![Cond::Constant(None), reaches(Cond::unbroken)]);
    Cond::Any(vec![reaches(Cond::surely), may_reach])
}

/// Says that just one of the parts holds. Taken by halves, each part stands in it few times.
fn one_of(parts: &[Cond]) -> Cond {
    if parts.len() < 2 {
        return Cond::Any(parts.to_vec());
    }
    let only_in = |half, other: &[Cond]| {
        Cond::All(
            [one_of(half)].into_iter().chain(other.iter().cloned().map(Cond::negated)).collect(),
        )
    };
    let (left, right) = parts.split_at(parts.len() / 2);
    Cond::Any(vec![only_in(left, right), only_in(right, left)])
}
