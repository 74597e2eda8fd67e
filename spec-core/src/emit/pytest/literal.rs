//! Python's names, and values as Python source.

use heck::ToSnakeCase;
use itertools::Itertools;

use crate::emit::code::{
    Language, Margin, Numeral, Piece, Support, Syntax, fits_a_float, pieces, python_quote as quote,
};
use crate::value::Number;

pub(super) const PYTHON: Language = Language {
    title: "Python",
    reserved: "False None True and as assert async await break class continue def del elif else \
        except finally for from global if import in is lambda nonlocal not or pass raise return try \
        while with yield",
    style: str::to_snake_case,
    ..Language::PLAIN
};

pub(super) struct Python(pub Support);

impl Python {
    fn decimal(&self, number: Number) -> String {
        let class = self.0.using("Decimal");
        if number.is_integer() {
            format!("{class}({number})")
        } else {
            format!("{class}(\"{number}\")")
        }
    }
}

impl Syntax for Python {
    fn null(&self) -> String {
        "None".into()
    }

    fn boolean(&self, truth: bool) -> String {
        if truth { "True" } else { "False" }.into()
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        if numeral == Numeral::Decimal { self.decimal(number) } else { number.to_string() }
    }

    fn special(&self, name: &str, numeral: Numeral) -> String {
        let class = if numeral == Numeral::Decimal { self.0.using("Decimal") } else { "float" };
        format!("{class}(\"{name}\")")
    }

    fn string(&self, text: &str) -> String {
        let write = |Piece { text, count }| match count {
            1 => quote(&text),
            _ => format!("{} * {count}", quote(&text)),
        };
        pieces(text).into_iter().map(write).join(" + ")
    }

    fn array(&self, items: Vec<String>) -> String {
        format!("[{}]", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        format!("[{item} for _ in range({count})]")
    }

    fn object(&self, entries: Vec<(&str, String)>) -> String {
        let entries = entries.iter().map(|(key, value)| format!("{}: {value}", quote(key)));
        format!("{{{}}}", entries.format(", "))
    }

    fn expected_number(&self, number: Number, margin: Option<Margin>, _: bool) -> String {
        let is_plain = number.is_integer() || fits_a_float(number);
        let number = if is_plain { number.to_string() } else { self.decimal(number) };
        match margin {
            Some(Margin { double, .. }) => format!("pytest.approx({number}, abs={double:?})"),
            None => number,
        }
    }

    fn expected_special(&self, name: &str) -> String {
        if name == "-0.0" { name.into() } else { self.special(name, Numeral::Plain) }
    }

    fn expected_moment(&self, text: &str) -> String {
        self.string(text)
    }

    fn containing(&self, entries: Vec<(&str, String)>) -> String {
        let entries = entries.iter().map(|(key, value)| format!("{}: {value}, ", quote(key)));
        format!("{{{}...: ...}}", entries.format(""))
    }
}
