//! Labels, names and ids as sets of words that can be compared.

use std::collections::BTreeSet;

use heck::ToSnakeCase;
use unicode_normalization::UnicodeNormalization;

use super::lexicon::{self, Meaning, WordKind};

/// Longer texts are judged by their start.
const MOST_WORDS: usize = 24;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Word {
    Known(Meaning),
    Other(String),
    Number(String),
}

/// What a text says, whatever its spelling style or word order.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Words(BTreeSet<Word>);

impl Words {
    /// From text that people read.
    pub fn shown(text: &str) -> Words {
        let words = split(text);
        let mut rest = &words[..];
        let mut found = BTreeSet::new();
        while let Some(word) = rest.first() {
            // These are no synonyms of each other, so each stays the word that it is.
            let known = lexicon::look_up(rest)
                .filter(|(it, _)| !matches!(it.kind, WordKind::Code | WordKind::Filler));
            match known {
                Some((Meaning { kind: WordKind::Noise, .. }, _)) => {}
                Some((meaning, _)) => found.extend([Word::Known(meaning)]),
                None if word.chars().all(char::is_numeric) => {
                    found.extend([Word::Number(word.clone())])
                }
                None => found.extend([Word::Other(word.clone())]),
            }
            rest = &rest[known.map_or(1, |(_, length)| length)..];
        }
        Words(found)
    }

    /// From a name or an id, less what a framework made up: `:r1:`, `mui-17` and `f2` say nothing.
    pub fn coded(text: &str) -> Words {
        let parts = text.split(|c: char| !c.is_alphanumeric()).filter(|part| !is_hash(part));
        let Words(mut words) = Words::shown(&parts.collect::<Vec<_>>().join(" "));
        let is_noise = |text: &str| text.len() < 3 || lexicon::is(WordKind::Code, text);
        words.retain(|word| !matches!(word, Word::Other(text) if is_noise(text)));
        if words.iter().all(|word| matches!(word, Word::Number(_))) {
            words.clear();
        }
        Words(words)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Word> {
        self.0.iter()
    }

    pub fn meanings(&self) -> impl Iterator<Item = Meaning> {
        self.iter().filter_map(|word| match word {
            Word::Known(meaning) => Some(*meaning),
            _ => None,
        })
    }

    pub fn has(&self, word: &Word) -> bool {
        self.iter().any(|own| own.is_like(word))
    }

    /// Whether there are words, and `other` has them all.
    pub fn is_within(&self, other: &Words) -> bool {
        !self.is_empty() && self.iter().all(|word| other.has(word))
    }

    /// Whether both are numbered, and differently: "Line 1" and "Line 2".
    pub fn count_differently(&self, other: &Words) -> bool {
        let (ours, theirs) = (self.numbers(), other.numbers());
        !ours.is_empty() && !theirs.is_empty() && ours != theirs
    }

    fn numbers(&self) -> Vec<&Word> {
        self.iter().filter(|word| matches!(word, Word::Number(_))).collect()
    }

    /// From 0 to 1. Words added to a text mostly reword it ("Guests", "Number of guests"), while
    /// words replaced mostly make another ("Team name", "Project name"), so that counts for less.
    pub fn likeness(&self, other: &Words, weight: &dyn Fn(&Word) -> f64) -> f64 {
        let share = |ours: &Words, theirs: &Words| {
            let counted = || ours.iter().filter(|word| !matches!(word, Word::Number(_)));
            let shared = counted().filter(|word| theirs.iter().any(|their| word.is_like(their)));
            let all: f64 = counted().map(weight).sum();
            if all > 0.0 { shared.map(weight).sum::<f64>() / all } else { 0.0 }
        };
        if self == other {
            return if self.is_empty() { 0.0 } else { 1.0 };
        }
        let (ours, theirs) = (share(self, other), share(other, self));
        match (ours.min(theirs), ours.max(theirs)) {
            (least, 1.0..) => 0.55 + 0.4 * least,
            (least, most) => 0.35 * (least + most),
        }
    }
}

impl Word {
    /// Whether adding it to a label asks for something else. "Vessel name" and "Load (kg)" do not.
    pub fn is_content(&self) -> bool {
        match self {
            Word::Known(meaning) => meaning.name != "name",
            Word::Other(word) => word.len() > 2 && !lexicon::is(WordKind::Filler, word),
            Word::Number(_) => false,
        }
    }

    /// Allows for plurals and spelling: "guest" and "guests", "licence" and "license".
    fn is_like(&self, other: &Word) -> bool {
        let (Word::Other(ours), Word::Other(theirs)) = (self, other) else { return self == other };
        let (short, long) = if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
        let stem = short.chars().zip(long.chars()).take_while(|(a, b)| a == b).count();
        long.strip_prefix(short.as_str()).is_some_and(|end| ["", "s", "es", "ing"].contains(&end))
            || (stem >= 5 && strsim::levenshtein(short, long) <= 1)
    }
}

/// Words in lower case and without accents, cut at punctuation, capitals and digits.
pub(super) fn split(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut in_number = false;
    for letter in text.replace('ß', "ss").nfc() {
        if letter.is_numeric() != in_number {
            spaced.push(' ');
            in_number = !in_number;
        }
        spaced.push(letter.nfd().next().filter(char::is_ascii).unwrap_or(letter));
    }
    let snake = spaced.to_snake_case();
    snake.split('_').filter(|word| !word.is_empty()).take(MOST_WORDS).map(Into::into).collect()
}

/// Whether letters and digits alternate as they do in `a3f9c`, and not as in `address2`.
fn is_hash(part: &str) -> bool {
    let is_digit = part.as_bytes().iter().map(u8::is_ascii_digit);
    is_digit.clone().zip(is_digit.skip(1)).filter(|(this, next)| this != next).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn styles_and_languages_give_the_same_words() {
        for code in ["first_name", "txtFirstName", "given-name", "fname-x7k2p", ":ra:-firstName"] {
            assert_eq!(Words::coded(code), Words::shown("Votre prénom *"), "{code}");
        }
    }

    #[test]
    fn generated_ids_say_nothing() {
        for id in [
            ":r1:",
            ":ra:",
            "«r2b»",
            "_r_1f_",
            "mui-17",
            "f2",
            "input_3",
            "radix-:R1mcq:",
            "a3f9c2",
        ] {
            assert!(Words::coded(id).is_empty(), "{id}");
        }
    }
}
