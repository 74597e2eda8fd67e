//! JavaScript's names, and values as JavaScript source.

use heck::ToLowerCamelCase;
use itertools::Itertools;

use crate::emit::code::{
    Language, Margin, Numeral, Piece, Support, Syntax, escape, fits_a_float, in_braces, pieces,
    plainest_quote,
};
use crate::value::Number;

/// Its reserved words count as names, since they may be imported and follow a dot.
pub(super) const JAVASCRIPT: Language = Language {
    title: "JavaScript",
    extra_letters: "_$",
    style: str::to_lower_camel_case,
    ..Language::PLAIN
};

pub(super) fn quote(text: &str) -> String {
    escape(text, plainest_quote(text), in_braces)
}

pub(super) struct JavaScript(pub Support);

impl JavaScript {
    /// A call of the support function that makes such an expected value.
    fn matcher(&self, name: &'static str, arguments: &str) -> String {
        self.0.needs("matchers");
        format!("{}({arguments})", self.0.using(name))
    }
}

impl Syntax for JavaScript {
    fn null(&self) -> String {
        "null".into()
    }

    fn boolean(&self, truth: bool) -> String {
        truth.to_string()
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        match numeral {
            Numeral::Decimal => format!("\"{number}\""),
            Numeral::Wide => format!("{number}n"),
            Numeral::Plain | Numeral::Misplaced => number.to_string(),
        }
    }

    fn special(&self, name: &str, numeral: Numeral) -> String {
        if numeral == Numeral::Decimal { quote(name) } else { name.into() }
    }

    fn string(&self, text: &str) -> String {
        let write = |Piece { text, count }| match count {
            1 => quote(&text),
            _ => format!("{}.repeat({count})", quote(&text)),
        };
        pieces(text).into_iter().map(write).join(" + ")
    }

    fn array(&self, items: Vec<String>) -> String {
        format!("[{}]", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        let item = if item.starts_with('{') { format!("({item})") } else { item };
        format!("Array.from({{ length: {count} }}, () => {item})")
    }

    fn object(&self, entries: Vec<(&str, String)>) -> String {
        if entries.is_empty() {
            return "{}".into();
        }
        let write = |(key, value): (&str, String)| match key {
            // Unless it is computed, this key sets the prototype.
            "__proto__" => format!("[\"__proto__\"]: {value}"),
            _ if key.is_ascii() && JAVASCRIPT.is_identifier(key) => {
                format!("{key}: {value}")
            }
            _ => format!("{}: {value}", quote(key)),
        };
        format!("{{ {} }}", entries.into_iter().map(write).join(", "))
    }

    fn expected_number(&self, number: Number, margin: Option<Margin>, may_be_text: bool) -> String {
        let number = match margin {
            Some(Margin { double: margin, .. }) => {
                self.matcher("near", &format!("{}, {margin:?}", float(number)))
            }
            None if fits_a_float(number) => number.to_string(),
            None => self.matcher("exactly", &format!("\"{number}\"")),
        };
        if may_be_text { self.matcher("amount", &number) } else { number }
    }

    fn expected_special(&self, name: &str) -> String {
        self.matcher("special", &quote(name))
    }

    fn expected_moment(&self, text: &str) -> String {
        self.matcher("moment", &quote(text))
    }

    fn containing(&self, entries: Vec<(&str, String)>) -> String {
        format!("{}({})", self.0.using("containing"), self.object(entries))
    }
}

/// With no more digits than a float has, which linters would point out.
fn float(number: Number) -> String {
    if fits_a_float(number) { number.to_string() } else { format!("{:?}", number.to_f64()) }
}
