//! What a language needs to write values, and how expected results are written in any.

use super::floats::Floats;
use super::support::Support;
use crate::judge::Expect;
use crate::value::{NonFinite, Number, Value};

/// What a column's numbers are, beyond their digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numeral {
    Plain,
    Decimal,
    /// A whole number, in a column that has some that no float can hold.
    Wide,
    /// A wrong value in a column of strings.
    Misplaced,
}

/// How far off a result may be, in each width of float.
#[derive(Clone, Copy)]
pub(crate) struct Margin {
    pub double: f64,
    pub single: f64,
}

/// One language's literals. Members come already written.
pub(crate) trait Syntax {
    fn null(&self) -> String;
    fn boolean(&self, truth: bool) -> String;
    fn number(&self, number: Number, numeral: Numeral) -> String;
    /// `NaN`, `Infinity` or `-Infinity`, in a column of numbers.
    fn special(&self, name: &str, numeral: Numeral) -> String;
    fn string(&self, text: &str) -> String;
    fn array(&self, items: Vec<String>) -> String;
    fn repeated(&self, item: String, count: usize) -> String;
    fn object(&self, entries: Vec<(&str, String)>) -> String;

    /// A number that the nearest float would confuse with another.
    fn rounded(&self, number: Number, numeral: Numeral, floats: Floats) -> String {
        match number.is_integer() || floats.double == number.to_f64() {
            true => self.number(number, numeral),
            false => format!("{:?}", floats.double),
        }
    }

    /// An expected number. With `may_be_text`, a string of its digits will do too.
    fn expected_number(&self, number: Number, margin: Option<Margin>, may_be_text: bool) -> String;
    /// An expected `NaN`, `Infinity`, `-Infinity` or `-0.0`.
    fn expected_special(&self, name: &str) -> String;
    /// An expected string that a date or a time may match.
    fn expected_moment(&self, text: &str) -> String;
    /// An expected object that may have more keys.
    fn containing(&self, entries: Vec<(&str, String)>) -> String;
}

/// With `has_decimals`, a number may come as a string, as the spec's own decimals do.
pub(crate) fn write_expected(expect: &Expect, has_decimals: bool, syntax: &dyn Syntax) -> String {
    let write = |expect| write_expected(expect, has_decimals, syntax);
    match expect {
        Expect::Equal(Value::Bool(truth)) => syntax.boolean(*truth),
        Expect::Equal(value @ Value::String(text)) if NonFinite::of(value).is_some() => {
            syntax.expected_special(text)
        }
        Expect::Equal(Value::String(text)) if is_moment(text) => syntax.expected_moment(text),
        Expect::Equal(Value::String(text)) => syntax.string(text),
        Expect::Equal(_) => syntax.null(),
        Expect::Number { number, margin, .. }
            if *number == Number::NEGATIVE_ZERO && margin.is_zero() =>
        {
            syntax.expected_special("-0.0")
        }
        Expect::Number { number, margin, single_margin } => {
            let margin = (!margin.is_zero())
                .then(|| Margin { double: margin.to_f64(), single: single_margin.to_f64() });
            syntax.expected_number(*number, margin, has_decimals)
        }
        Expect::Items(items) => syntax.array(items.iter().map(write).collect()),
        Expect::Keys { keys, is_partial } => {
            let entries = keys.iter().map(|(key, value)| (&**key, write(value))).collect();
            if *is_partial { syntax.containing(entries) } else { syntax.object(entries) }
        }
    }
}

/// Names the kinds of value in an expected result, by the words that support code marks them with.
pub(super) fn note_needs(expect: &Expect, has_decimals: bool, support: &Support) {
    let note = |expect| note_needs(expect, has_decimals, support);
    let needs = match expect {
        Expect::Equal(value @ Value::String(text)) => vec![
            ("strings", true),
            ("specials", NonFinite::of(value).is_some()),
            ("moments", is_moment(text)),
        ],
        Expect::Equal(_) => Vec::new(),
        Expect::Number { number, margin, .. } => vec![
            ("numbers", true),
            ("specials", *number == Number::NEGATIVE_ZERO),
            ("margins", !margin.is_zero()),
            ("amounts", has_decimals),
        ],
        Expect::Items(items) => {
            items.iter().for_each(note);
            vec![("lists", true)]
        }
        Expect::Keys { keys, .. } => {
            keys.iter().map(|(_, value)| value).for_each(note);
            vec![("objects", true)]
        }
    };
    needs.into_iter().filter(|(_, holds)| *holds).for_each(|(need, _)| support.needs(need));
}

/// Whether the nearest float prints as this very number.
pub(crate) fn fits_a_float(number: Number) -> bool {
    let is_small = number.as_i128().is_some_and(|whole| whole.unsigned_abs() < 1 << 53);
    is_small || {
        let (float, digits) = (number.to_f64(), number.to_string());
        float == 0.0 || float.to_string() == digits || format!("{float:e}") == digits
    }
}

pub(crate) fn is_moment(text: &str) -> bool {
    let start: String =
        text.chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    start == "0000-00-00" || start.starts_with("00:00")
}
