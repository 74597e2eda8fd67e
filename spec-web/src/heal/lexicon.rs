//! What the words of forms mean, as `lexicon.txt` lists them.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The most words in a phrase.
const LONGEST: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WordKind {
    Noise,
    Code,
    Filler,
    Subject,
    /// An action that sends a form on.
    Go,
    Action,
    Marker,
    /// One of the set of opposites that has this name.
    Opposite(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Meaning {
    pub kind: WordKind,
    pub name: &'static str,
}

/// "Submit", which fits any button that sends a form on.
pub(super) const SUBMIT: Meaning = Meaning { kind: WordKind::Go, name: "submit" };

static PHRASES: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| entries().collect());

fn entries() -> impl Iterator<Item = (&'static str, Meaning)> {
    let lines = include_str!("lexicon.txt").lines().filter(|line| !line.starts_with('#'));
    let lines = lines.filter_map(|line| {
        let (head, phrases) = line.split_once(": ")?;
        let (kind, name) = head.split_once(' ')?;
        let kind = match kind {
            "noise" => WordKind::Noise,
            "code" => WordKind::Code,
            "filler" => WordKind::Filler,
            "subject" => WordKind::Subject,
            "go" => WordKind::Go,
            "action" => WordKind::Action,
            "marker" => WordKind::Marker,
            set => WordKind::Opposite(set),
        };
        Some((phrases, Meaning { kind, name }))
    });
    lines.flat_map(|(phrases, meaning)| phrases.split(", ").map(move |phrase| (phrase, meaning)))
}

/// The meaning of the longest known phrase that `words` starts with, and its number of words.
pub(super) fn look_up(words: &[String]) -> Option<(Meaning, usize)> {
    let mut lengths = (1..=words.len().min(LONGEST)).rev();
    lengths.find_map(|length| Some((*PHRASES.get(words[..length].join(" ").as_str())?, length)))
}

pub(super) fn is(kind: WordKind, word: &str) -> bool {
    PHRASES.get(word).is_some_and(|meaning| meaning.kind == kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heal::words::split;

    #[test]
    fn every_phrase_can_be_found_and_has_one_meaning() {
        for (phrase, meaning) in entries() {
            let words = split(phrase);
            assert_eq!(look_up(&words), Some((meaning, words.len())), "{phrase}");
        }
    }
}
