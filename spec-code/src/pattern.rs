//! The code's regular expressions, in the notation of a spec.

use crate::module::Language;

/// What a pattern starts with if it ignores case, whatever flag said so in the code.
pub const IGNORE_CASE: &str = "(?i)";

/// The letters that a change of case turns into each other.
pub const UPPER_CASE: &str = "[A-ZÀ-Þ]";
pub const LOWER_CASE: &str = "[a-zß-ÿ]";

/// A pattern in ECMAScript's notation. A spec has no flags, so that of case stands beside it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub text: String,
    pub ignores_case: bool,
}

impl Pattern {
    /// With the anchors that the function which applies it implies, as `fullmatch` does.
    pub fn new(written: &str, function: &str, language: Language) -> Pattern {
        let plain = written.strip_prefix(IGNORE_CASE);
        let text = plain.unwrap_or(written);
        let text = if language.is_script() { text.into() } else { anchored(function, text) };
        Pattern { text, ignores_case: plain.is_some() }
    }

    /// The letters that a text must lack for `text` alone to judge it as the code does: `[A-Z]` for
    /// `/^abc$/i`. There is no such class for a pattern with letters of both cases.
    pub fn unfit_letters(&self) -> Option<Vec<&'static str>> {
        let (mut letters, mut characters) = (Vec::new(), self.text.chars());
        while let Some(character) = characters.next().filter(|_| self.ignores_case) {
            match character {
                '\\' => drop(characters.next()),
                _ if character.is_lowercase() => letters.push(UPPER_CASE),
                _ if character.is_uppercase() => letters.push(LOWER_CASE),
                _ => {}
            }
        }
        letters.dedup();
        (letters.len() < 2).then_some(letters)
    }
}

fn anchored(function: &str, pattern: &str) -> String {
    let pattern =
        pattern.replace("(?P<", "(?<").replace(r"\A", "^").replace(r"\Z", "$").replace(r"\z", "$");
    let whole = if pattern.contains('|') { format!("(?:{pattern})") } else { pattern.clone() };
    let start = if whole.starts_with('^') { "" } else { "^" };
    match function {
        "match" => format!("{start}{whole}"),
        "fullmatch" if whole.ends_with('$') && !whole.ends_with(r"\$") => format!("{start}{whole}"),
        "fullmatch" => format!("{start}{whole}$"),
        _ => pattern,
    }
}
