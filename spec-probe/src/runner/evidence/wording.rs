//! What a tool's own words say about its reason to refuse.

use std::collections::BTreeSet;

use super::parts::{Part, Standing};
use crate::runner::exceptions::without_labels;

/// Made-up text shorter than this may be in a message by chance.
const SHORTEST_QUOTE: usize = 4;
/// Anything longer is a value, perhaps cut short.
const LONGEST_WORD: usize = 40;

const ABSENCES: [&str; 10] = [
    "not found",
    "not be found",
    "no such",
    "not exist",
    "n't exist",
    "enoent",
    "not find",
    "n't find",
    "unable to find",
    "failed to find",
];
const EMPTY_ANSWERS: [&str; 4] = ["no match", "no results", "no data", "nothing found"];
const BOUNDS: [&str; 17] = [
    "too", "range", "least", "most", "exceed", "exceeds", "greater", "less", "between", "above",
    "below", "positive", "max", "maximum", "min", "minimum", "must",
];
const CONDITIONS: [&str; 17] = [
    "only",
    "must",
    "cannot",
    "can",
    "requires",
    "required",
    "needs",
    "both",
    "together",
    "without",
    "incompatible",
    "exclusive",
    "supported",
    "support",
    "unsupported",
    "allowed",
    "available",
];

/// The runs of letters and digits, in lowercase.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

/// An error in reply to a case. It is for weighing only, since it may hold secrets.
pub(super) struct Refusal {
    pub text: String,
    pub blames_parameters: bool,
}

pub(super) struct Wording<'a> {
    pub refusal: &'a Refusal,
    /// The same for errors that differ only in numbers and in the values that they repeat.
    pub pattern: String,
    words: Vec<String>,
}

impl<'a> Wording<'a> {
    /// `values` has the words of every value that the tool was sent.
    pub fn new(refusal: &'a Refusal, values: &BTreeSet<String>) -> Wording<'a> {
        let words: Vec<_> = words(&refusal.text).collect();
        let is_fixed = |word: &&str| {
            word.len() <= LONGEST_WORD
                && !word.contains(char::is_numeric)
                && !values.contains(*word)
        };
        let fixed: Vec<_> = words.iter().map(String::as_str).filter(is_fixed).collect();
        // A bare status, such as 404, is all that tells one error from another.
        let pattern = if fixed.is_empty() { refusal.text.clone() } else { fixed.join(" ") };
        Wording { refusal, pattern, words }
    }

    /// It says that something is not there.
    pub fn reports_absence(&self) -> bool {
        self.has_phrase(&ABSENCES) || self.reports_empty_answer()
    }

    /// A search found nothing, which can happen to any input.
    pub fn reports_empty_answer(&self) -> bool {
        self.has_phrase(&EMPTY_ANSWERS) || (self.starts_with_no() && self.has_word(&["found"]))
    }

    /// As in "No order 7".
    pub fn denies(&self, part: &Part) -> bool {
        self.starts_with_no() && self.has_word(&[&part.value])
    }

    pub fn speaks_of_bounds(&self) -> bool {
        self.has_word(&BOUNDS)
    }

    pub fn speaks_of_conditions(&self) -> bool {
        self.has_word(&CONDITIONS)
    }

    pub fn quotes_made_up_text(&self, parts: &[Part]) -> bool {
        let mut texts = parts.iter().filter_map(Part::free_text);
        texts.any(|text| text.len() >= SHORTEST_QUOTE && self.refusal.text.contains(text))
    }

    /// As in "set confirm to true": the flag is there to be refused until it is set.
    pub fn asks_for_consent(&self, part: &Part) -> bool {
        let is_unset = part.value == "false" || part.standing == Standing::Absent;
        let is_asked = self.has_name(part.key()) && self.has_word(&["true"]);
        is_unset && (is_asked || part.key().to_lowercase().contains("confirm"))
    }

    /// It has this key or value, in any style: `page_size`, `pageSize` or "page size".
    pub fn has_name(&self, name: &str) -> bool {
        let name: String = words(name).collect();
        (1..=4).any(|length| self.words.windows(length).any(|run| run.concat() == name))
    }

    fn has_word(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&word.as_str()))
    }

    fn has_phrase(&self, phrases: &[&str]) -> bool {
        let text = self.refusal.text.to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }

    fn starts_with_no(&self) -> bool {
        words(without_labels(&self.refusal.text)).next().is_some_and(|first| first == "no")
    }
}
