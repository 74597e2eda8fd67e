//! The kinds of column. The values of each lie on a line, where an integer names each point.

use num_rational::Rational64;
use serde_json::{Value, json};

/// In no order, and with a number, a blank and a letter of two bytes among them.
const WORDS: [&str; 10] = ["ab", "b", "Ab", "7", "abc", "", "é1", "a b", "b22", "cab"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    Integer,
    /// A point is this many hundredths.
    Decimal(i64),
    /// Point 0 is this day of the calendar, which starts in December 2023.
    Date(i64),
    /// Listed strings.
    Word,
    /// Any string, whose point is its length.
    Text,
}

impl Scale {
    /// What arithmetic sees: a number, a count of days or a length.
    pub fn measure(self, point: i64) -> Rational64 {
        match self {
            Scale::Integer | Scale::Text => point.into(),
            Scale::Decimal(step) => Rational64::new(point * step, 100),
            Scale::Date(origin) => (origin + point).into(),
            Scale::Word => (word(point).chars().count() as i64).into(),
        }
    }

    pub fn value(self, point: i64) -> Value {
        match self {
            Scale::Integer => json!(point),
            Scale::Decimal(step) => json!((point * step) as f64 / 100.0),
            Scale::Date(origin) => json!(date(origin + point)),
            Scale::Word => json!(word(point)),
            Scale::Text => json!("x".repeat(point as usize)),
        }
    }

    /// Panics for a value that is not on the line.
    pub fn point(self, value: &Value) -> i64 {
        let is_it = |&point: &i64| match (self.value(point), value) {
            (Value::Number(own), Value::Number(other)) => own.as_f64() == other.as_f64(),
            (own, other) => own == *other,
        };
        let found = match self {
            Scale::Text => value.as_str().map(|text| text.chars().count() as i64),
            Scale::Word => (-3..7).chain([UNLISTED]).find(is_it),
            _ => (-20..=UNLISTED).find(is_it),
        };
        found.unwrap_or_else(|| panic!("{value} is not on the scale {self:?}"))
    }
}

/// The point of a listed column's invalid value.
pub const UNLISTED: i64 = 99;

/// For the points from -3 on.
pub fn word(point: i64) -> &'static str {
    WORDS.get((point + 3) as usize).unwrap_or(&"zzzz")
}

/// Day 0 is the first of December 2023. The months that follow have a leap day.
pub fn date(mut day: i64) -> String {
    let later =
        (1..).zip([31, 29, 31, 30, 31, 30, 31, 31]).map(|(month, days)| (2024, month, days));
    for (year, month, days) in [(2023, 12, 31)].into_iter().chain(later) {
        if day < days {
            return format!("{year}-{month:02}-{:02}", day + 1);
        }
        day -= days;
    }
    panic!("the calendar ends in August 2024")
}
