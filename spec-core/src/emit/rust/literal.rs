//! Rust's names, and values as variants of the `Value` in the support code.

use heck::ToSnakeCase;
use itertools::Itertools;

use crate::emit::code::{
    Floats, Language, Margin, Numeral, Piece, Support, Syntax, escape, in_braces, pieces,
};
use crate::value::Number;

pub(super) const RUST: Language = Language {
    title: "Rust",
    reserved: "_",
    style: str::to_snake_case,
    dotted: |path| path.replace("::", ".").replace("r#", ""),
    spell: |name| {
        let is_raw = RAW_KEYWORDS.split(' ').contains(&name);
        format!("{}{name}", if is_raw { "r#" } else { "" })
    },
    // So the `impl`s and helpers below an item go with it.
    part_mark: "///",
    ..Language::PLAIN
};

/// Those that `r#` turns into names.
const RAW_KEYWORDS: &str = "abstract as async await become box break const continue do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return static struct trait true try type typeof unsafe unsized use virtual where while \
    yield";

pub(super) fn quote(text: &str) -> String {
    let escaped = escape(text, '"', in_braces);
    let only_quotes_are_escaped = escaped.len() == text.len() + text.matches('"').count() + 2;
    if text.contains('"') && only_quotes_are_escaped && !text.contains("\"#") {
        return format!("r#\"{text}\"#");
    }
    escaped
}

pub(super) fn character(text: &str) -> String {
    escape(text, '\'', in_braces)
}

pub(super) fn entries(entries: Vec<(&str, String)>) -> String {
    let entries = entries.iter().map(|(key, value)| format!("({}, {value})", quote(key)));
    format!("&[{}]", entries.format(", "))
}

/// An expression for a `&str`, which is a plain literal unless the text has long repetitions.
pub(super) fn borrowed_text(text: &str) -> String {
    let write = |Piece { text, count }: &Piece| match count {
        1 => quote(text),
        _ => format!("&{}.repeat({count})", quote(text)),
    };
    match &pieces(text)[..] {
        [piece] => write(piece),
        pieces => format!("&<[&str]>::concat(&[{}])", pieces.iter().map(write).join(", ")),
    }
}

pub(super) struct Rust<'a>(pub &'a Support);

impl Syntax for Rust<'_> {
    fn null(&self) -> String {
        "Null".into()
    }

    fn boolean(&self, truth: bool) -> String {
        format!("Bool({truth})")
    }

    fn number(&self, number: Number, numeral: Numeral) -> String {
        let variant = if numeral == Numeral::Misplaced { "NotText" } else { "Number" };
        format!("{variant}(\"{number}\")")
    }

    fn rounded(&self, number: Number, _: Numeral, Floats { single, double }: Floats) -> String {
        let single = if single.is_finite() {
            format!("{single:?}")
        } else {
            format!("{:?} * f32::INFINITY", single.signum())
        };
        format!("Rounded(\"{number}\", {single}, {double:?})")
    }

    /// A float takes it as a number, and a string as it is.
    fn special(&self, name: &str, _: Numeral) -> String {
        self.string(name)
    }

    fn string(&self, text: &str) -> String {
        format!("Text({})", borrowed_text(text))
    }

    fn array(&self, items: Vec<String>) -> String {
        self.0.needs("lists");
        format!("List(&[{}])", items.join(", "))
    }

    fn repeated(&self, item: String, count: usize) -> String {
        self.0.needs("lists");
        format!("List(&[{item}].repeat({count}))")
    }

    fn object(&self, members: Vec<(&str, String)>) -> String {
        format!("Object({})", entries(members))
    }

    fn expected_number(&self, number: Number, margin: Option<Margin>, may_be_text: bool) -> String {
        let number = match margin {
            Some(Margin { double, single }) => {
                format!("Near(\"{number}\", {double:?}, {single:?})")
            }
            None => format!("Number(\"{number}\")"),
        };
        if may_be_text { format!("Amount(&{number})") } else { number }
    }

    fn expected_special(&self, name: &str) -> String {
        if name == "-0.0" { format!("Number(\"{name}\")") } else { self.string(name) }
    }

    fn expected_moment(&self, text: &str) -> String {
        self.string(text)
    }

    fn containing(&self, members: Vec<(&str, String)>) -> String {
        format!("Containing({})", entries(members))
    }
}
