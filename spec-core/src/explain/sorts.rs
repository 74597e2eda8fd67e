//! What dates and strings can have in common, apart from their order or their length.

use jiff::civil::{Date, Weekday};

use crate::value::{Scale, Value};

/// Completes a phrase that starts with a column's name, and says which values it is true of.
type Sort<T> = (&'static str, fn(T) -> bool);

const OF_DAYS: [Sort<Date>; 10] = [
    ("on a Monday", |day| day.weekday() == Weekday::Monday),
    ("on a Tuesday", |day| day.weekday() == Weekday::Tuesday),
    ("on a Wednesday", |day| day.weekday() == Weekday::Wednesday),
    ("on a Thursday", |day| day.weekday() == Weekday::Thursday),
    ("on a Friday", |day| day.weekday() == Weekday::Friday),
    ("on a Saturday", |day| day.weekday() == Weekday::Saturday),
    ("on a Sunday", |day| day.weekday() == Weekday::Sunday),
    ("at a weekend", |day| day.weekday().to_monday_one_offset() > 5),
    ("on the last day of a month", |day| day == day.last_of_month()),
    ("in a leap year", |day| day.in_leap_year()),
];

const OF_CHARACTERS: [Sort<char>; 6] = [
    ("with a character beyond ASCII", |c| !c.is_ascii()),
    ("with a line break", |c| c == '\n'),
    ("with a space", |c| c == ' '),
    ("with a capital", char::is_uppercase),
    ("with a digit", |c| c.is_ascii_digit()),
    ("with punctuation", |c| c.is_ascii_punctuation()),
];

pub(super) fn sorts_of(value: &Value) -> Vec<&'static str> {
    let Some(text) = value.as_str() else { return Vec::new() };
    if Scale::of_text(text).is_some() {
        let day = text.get(..10).and_then(|day| day.parse().ok());
        return OF_DAYS.iter().filter(|(_, is)| day.is_some_and(is)).map(|it| it.0).collect();
    }
    let own = OF_CHARACTERS.iter().filter(|(_, is)| text.contains(is)).map(|it| it.0);
    own.chain((text.trim() != text).then_some("with white space around it")).collect()
}
