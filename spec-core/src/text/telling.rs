//! Strings as people write them: what a tester tries in any text, where its limits allow it.

use itertools::Itertools;

use super::query::Query;
use super::{Shape, TextFault};

/// A longer minimum would bury the feature in padding.
const MOST_PADDED: usize = 256;

const MOST_NEAR_MISSES: usize = 4;

/// Each feature, and strings that have it, for ever tighter limits.
const FEATURES: [(&str, &[&str]); 11] = [
    ("has several words", &["the red fox saw the hen", "red fox ran", "a b c", "a b"]),
    ("has spaces around it", &["  red fox ", " fox ", " a "]),
    ("has doubled spaces", &["red  fox   ran", "a  b"]),
    ("has both letter cases", &["Red FOX ranAway HTMLPage", "RedFOXRan", "aBc", "aB"]),
    ("is in capitals", &["RED FOX", "FOX", "A"]),
    ("has digits among letters", &["room 101b has 2 beds", "a1b22c", "a1"]),
    ("has only digits", &["0042", "42", "7"]),
    (
        "has punctuation",
        &["it's a-b_c, \"d\" & <e> (f/g).", "it's a-b_c.", "a-b_c", "a-b", "a_b", "a.b"],
    ),
    ("has quotes and backslashes", &[r#"a\ b "c \"d\"" 'e f' #g"#, r#""a\"b""#, r#""a""#]),
    ("has accents and an emoji", &["Élan café über 🙂", "é🙂"]),
    ("has a line break and a tab", &["red\nfox\tran\n", "red\nfox\tran", "a\nb"]),
];

/// Where the limits leave no room for an emoji.
const ACCENTS: (&str, &[&str]) = ("has accents", &["Élan café", "café", "é"]);

impl Shape {
    /// A valid string with each feature that the limits allow. A format has examples of its own.
    pub fn telling(&self) -> Vec<(String, &'static str)> {
        if self.format.is_some() || self.lengths().0 > MOST_PADDED {
            return Vec::new();
        }
        let first = |(reason, texts): (&'static str, &[&str])| {
            let mut padded = texts.iter().map(|text| self.padded(text));
            Some((padded.find(|text| self.is_surely_valid(text))?, reason))
        };
        let mut found = FEATURES.into_iter().filter_map(first).collect_vec();
        if found.iter().all(|(text, _)| text.is_ascii()) {
            found.extend(first(ACCENTS));
        }
        found
    }

    /// Slips of a person who meant to type the valid string, which fail a pattern and nothing else.
    pub fn slips(&self, valid: &str, minds_case: bool) -> Vec<String> {
        let (head, tail) = valid.split_at(valid.floor_char_boundary(valid.len() / 2));
        let slips = [
            format!("{head} {tail}"),
            valid.repeat(2),
            valid.replace(|c: char| !c.is_alphanumeric(), ""),
            head.to_owned(),
            String::new(),
        ];
        let is_near = |text: &String| {
            text.trim() == text && matches!(self.faults(text)[..], [TextFault::Pattern(_)])
        };
        let recased =
            [valid.to_uppercase(), valid.to_lowercase()].into_iter().filter(|_| minds_case);
        recased.chain(slips).filter(is_near).take(MOST_NEAR_MISSES).collect()
    }

    /// Whether the text is valid however a subject reads it. Some trim it first, some count bytes
    /// or UTF-16 units, and some take `é` for a word character.
    pub(super) fn is_surely_valid(&self, text: &str) -> bool {
        let query = Query::valid(self);
        let with = |other: &dyn Fn(char) -> String| -> String {
            text.chars().map(|c| if c.is_ascii() { c.into() } else { other(c) }).collect()
        };
        let readings = || {
            let as_letter = |c: char| if c.is_alphabetic() { "e".into() } else { c.into() };
            [with(&as_letter), with(&|c| c.to_string().repeat(c.len_utf8()))]
        };
        query.admits(text)
            && (text.trim() == text || query.admits(text.trim()))
            && (text.is_ascii() || readings().iter().all(|reading| query.admits(reading)))
    }

    /// Repeats the first letter or digit until the text, trimmed, is long enough.
    pub(super) fn padded(&self, text: &str) -> String {
        let lacking = self.lengths().0.min(MOST_PADDED).saturating_sub(text.trim().chars().count());
        let (at, filler) =
            text.char_indices().find(|(_, c)| c.is_ascii_alphanumeric()).unwrap_or((0, 'a'));
        format!("{}{}{}", &text[..at], filler.to_string().repeat(lacking), &text[at..])
    }
}
