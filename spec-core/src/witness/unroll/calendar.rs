//! The parts of a date, as variables that arithmetic ties to its number of days.

use super::extent::Extent;
use super::variables::{Holder, Variables};
use crate::expr::{ColumnId, Cond, DatePart, Measure, Num, Operator, Relation};
use crate::value::{Exact, Scale};

/// The days from 31 December of the year 0 to 1 January 1970.
const DAYS_BEFORE_1970: i128 = 719_163;

/// The calendar repeats after 400 years of this many days.
const DAYS_IN_400_YEARS: i128 = 146_097;

/// The parts that have their variables, with the days that they are parts of.
#[derive(Default)]
pub(super) struct Calendar(Vec<(DatePart, Num, ColumnId)>);

impl Calendar {
    pub fn part(&mut self, part: DatePart, days: Num, variables: &mut Variables) -> Num {
        let extent = variables.extent(&days);
        let is_whole = extent.as_ref().is_some_and(|extent| extent.unit.is_integer());
        let days = if is_whole { days } else { days.floor_over(1) };
        if let Num::Constant(days) = days {
            let known = days.and_then(|days| part.of(days.to_integer()));
            return Num::Constant(known.map(|known| i128::from(known).into()));
        }
        if self.find(part, &days).is_none() {
            self.define(part, &days, extent.as_ref(), variables);
        }
        let own = self.find(part, &days).map_or(Num::Constant(None), number);
        if extent.is_some_and(|extent| !extent.may_be_unknown) {
            return own;
        }
        // It is unknown where the date is.
        Num::choose(Cond::compare(days.clone(), Relation::Equal, days), own.clone(), own)
    }

    fn find(&self, part: DatePart, days: &Num) -> Option<ColumnId> {
        self.0.iter().find(|it| it.0 == part && it.1 == *days).map(|it| it.2)
    }

    fn define(
        &mut self,
        part: DatePart,
        days: &Num,
        extent: Option<&Extent>,
        variables: &mut Variables,
    ) {
        let wanted = days.eval(&variables.wanted_cells()).ok().and_then(|it| it.to_exact());
        let mut add = |part: DatePart, range| {
            let wanted = wanted.and_then(|days| part.of(days.to_integer())).unwrap_or(1);
            let id = variables.add_integer(range, wanted.into());
            self.0.push((part, days.clone(), id));
            number(id)
        };
        let definition = if part == DatePart::Weekday {
            // The first day of 1970 was a Thursday.
            let from_monday = plus(days, 3);
            let rest = from_monday.clone().minus(from_monday.floor_over(7).times(7.into()));
            Cond::compare(add(part, [Some(1), Some(7)]), Relation::Equal, plus(&rest, 1))
        } else {
            let mean_year = Exact::new(DAYS_IN_400_YEARS, 400);
            let [first, last] = extent.map_or([None; 2], |extent| extent.counted_in(mean_year));
            let years = [first.map(|count| 1969 + count), last.map(|count| 1970 + count)];
            let (year, month) =
                (add(DatePart::Year, years), add(DatePart::Month, [Some(1), Some(12)]));
            is_date(days, [year, month, add(DatePart::Day, [Some(1), Some(31)])])
        };
        variables.definitions.push(definition.unbroken());
    }
}

/// The [`Measure::Day`] of a variable. A listed value may have another zone than the rest.
pub(super) fn day_of(id: ColumnId, variables: &Variables) -> Num {
    let Some(scale) = variables[id].column.ty.scale() else { return Num::Constant(None) };
    let usual = Num::Column(id, Measure::Point(scale)).day_in(scale);
    variables.listed(id).into_iter().fold(usual, |others, (is_it, holder)| {
        let Holder::Known(value) = holder else { return others };
        match value.as_str().and_then(Scale::of_text) {
            Some((own, _)) if own.offset() != scale.offset() => {
                Num::choose(is_it, Num::Constant(Measure::Day.of(&value)), others)
            }
            _ => others,
        }
    })
}

fn number(id: ColumnId) -> Num {
    Num::Column(id, Measure::NUMBER)
}

fn plus(number: &Num, more: i128) -> Num {
    Num::Sum(vec![number.clone(), Num::constant(more)])
}

/// Says that the month has such a day, and that it is this many days after 1 January 1970.
fn is_date(days: &Num, [year, month, day]: [Num; 3]) -> Cond {
    let is = |number: &Num, relation, other: i128| {
        Cond::compare(number.clone(), relation, Num::constant(other))
    };
    let divides = |divisor: i128| {
        let sides = Box::new([year.clone(), Num::constant(divisor)]);
        is(&Num::Binary(Operator::Remainder, sides), Relation::Equal, 0)
    };
    let is_leap =
        Cond::Any(vec![Cond::All(vec![divides(4), divides(100).negated()]), divides(400)]);
    let leap_day = Num::choose(is_leap, Num::constant(1), Num::constant(0));
    // The days before a month, if February had 30.
    let before = |month: &Num| plus(&month.clone().times(367.into()), -362).floor_over(12);
    let length = Num::choose(
        is(&month, Relation::Equal, 2),
        plus(&leap_day, 28),
        before(&plus(&month, 1)).minus(before(&month)),
    );
    let past = plus(&year, -1);
    let counted = Num::Sum(vec![
        past.clone().times(365.into()),
        past.clone().floor_over(4),
        past.clone().floor_over(100).negated(),
        past.floor_over(400),
        before(&month),
        Num::choose(is(&month, Relation::Greater, 2), plus(&leap_day, -2), Num::constant(0)),
        plus(&day, -DAYS_BEFORE_1970),
    ]);
    Cond::All(vec![
        Cond::compare(day, Relation::AtMost, length),
        Cond::compare(days.clone(), Relation::Equal, counted),
    ])
}
