//! Valid strings by chance: prose and noise for free text, and any path through a pattern.

use std::sync::Arc;

use itertools::Itertools;

use super::Shape;
use super::alphabet::{DIGITS, LOWERCASE, UPPERCASE, plainest};
use super::regex::{CharSet, Node, PRINTABLE, ascii_members};
use super::spell::{self, Chooser};
use crate::random::Random;

const ATTEMPTS: usize = 8;

/// Among this many alternatives or counts, chance soon meets each.
const FEW: usize = 5;

/// The rounds of a repeat beyond its minimum, and the words or characters of free text.
const MOST_ROUNDS: usize = 8;
const MOST_WORDS: usize = 12;
const MOST_NOISE: usize = 24;

/// Of different lengths and endings. There are few, so that some repeat.
const WORDS: [&str; 20] = [
    "a",
    "of",
    "the",
    "and",
    "red",
    "fox",
    "box",
    "city",
    "bus",
    "level",
    "apple",
    "zebra",
    "it's",
    "quickly",
    "running",
    "extraordinarily",
    "7",
    "42",
    "3rd",
    "1.5",
];
const FOREIGN_WORDS: [&str; 8] =
    ["café", "über", "Ångström", "señor", "straße", "день", "日本", "🙂"];
const GAPS: [&str; 16] =
    ["", "  ", "-", "_", ".", ", ", ". ", "/", "\n", "\n\n", "\t", "--", "__", ": ", " & ", "! "];

/// Quotes, escapes, comments and brackets, the first of them more often.
const SYNTAX: &str = r#"""''\\  #()[]"#;

impl Shape {
    /// A valid string, unless the attempts all miss. Prose and noise take turns, and so do the
    /// alternatives of a long list.
    pub fn draw(&self, turn: usize, random: &mut Random) -> Option<String> {
        let pattern = self.format.map(|format| format.cautious_pattern()).or(self.patterns.first());
        let attempt = |random: &mut Random| match pattern {
            // Prose tests more than noise does, where the pattern is loose enough for it.
            Some(pattern) if self.format.is_some() || !random.one_in(3) => {
                spell::spell(pattern.root(), &mut Chance { random, turn })
            }
            _ if turn.is_multiple_of(2) => Some(self.fitted(&noise(random))),
            _ => Some(self.fitted(&prose(random))),
        };
        (0..ATTEMPTS).filter_map(|_| attempt(random)).find(|text| self.is_surely_valid(text))
    }

    /// A valid string that is like the given one: the same, a part of it, or a small change to it.
    pub fn draw_like(&self, text: &str, random: &mut Random) -> Option<String> {
        let mut attempts = (0..ATTEMPTS).map(|_| changed(text, random));
        attempts.find(|text| self.is_surely_valid(text))
    }

    fn fitted(&self, text: &str) -> String {
        self.padded(&text[..text.floor_char_boundary(self.lengths().1)])
    }
}

/// Words and gaps. Each string keeps to a habit of its own, as names and sentences do.
fn prose(random: &mut Random) -> String {
    let usual_gap = if random.one_in(3) { *random.pick(&GAPS) } else { " " };
    let (usual_case, is_foreign) = (random.below(5), random.one_in(4));
    let mut text = String::new();
    let words = 1 + random.small(MOST_WORDS);
    for at in 0..=words {
        let is_outer = at == 0 || at == words;
        if !is_outer || random.one_in(6) {
            text += if random.one_in(4) { *random.pick(&GAPS) } else { usual_gap };
        }
        if at < words {
            let words = if is_foreign && random.one_in(2) { &FOREIGN_WORDS[..] } else { &WORDS };
            let case = if random.one_in(4) { random.below(5) } else { usual_case };
            text += &cased(words[random.below(words.len())], case);
        }
    }
    // As a path, it stays in the working folder.
    text.trim_start_matches(['/', '.']).to_owned()
}

fn cased(word: &str, case: usize) -> String {
    let capitals = [usize::MAX, 1, 1].get(case).copied().unwrap_or(0);
    let (head, tail) = word.split_at(word.ceil_char_boundary(capitals));
    head.to_uppercase() + tail
}

/// Characters in no order: a few that make runs and mirror images, what parsers turn on, numbers
/// among signs, or any. As a path, it stays in the working folder.
fn noise(random: &mut Random) -> String {
    let all = ascii_members(PRINTABLE).collect_vec();
    let few = (0..2 + random.below(3)).filter_map(|_| character(PRINTABLE, random)).collect_vec();
    let alphabet = match random.below(6) {
        0 => few,
        1 | 2 => few.into_iter().chain(SYNTAX.chars()).collect(),
        3 => few.into_iter().chain('0'..='9').collect(),
        _ => all,
    };
    let text: String = (0..=random.small(MOST_NOISE)).map(|_| *random.pick(&alphabet)).collect();
    text.trim_start_matches(['/', '~']).replace("../", "")
}

fn changed(text: &str, random: &mut Random) -> String {
    let mut letters = text.chars().collect_vec();
    let start = random.below(letters.len() + 1);
    let part = start..letters.len().min(start + 1 + random.small(MOST_ROUNDS));
    match random.below(9) {
        0 => {}
        1 => letters.truncate(part.end),
        2 => letters = letters[start..].into(),
        3 => letters = letters[part].into(),
        4 => drop(letters.drain(part)),
        5 => drop(letters.splice(start..start, letters[part].to_vec())),
        6 => letters[part].iter_mut().for_each(|c| *c = other_case(*c)),
        7 => letters[part].iter_mut().for_each(|c| *c = of_same_sort(*c, random)),
        _ => drop(letters.splice(start.., noise(random).chars())),
    }
    letters.into_iter().collect()
}

fn other_case(c: char) -> char {
    if c.is_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }
}

fn of_same_sort(c: char, random: &mut Random) -> char {
    let sort = SORTS.into_iter().find(|sort| c.is_ascii_alphanumeric() && sort >> c as u8 & 1 == 1);
    sort.and_then(|sort| character(sort, random)).unwrap_or(c)
}

/// Small letters, capitals, digits, the space and signs. 0 and 1 stand apart too, since numbers in
/// text are special there.
const SORTS: [u128; 6] = [LOWERCASE, UPPERCASE, DIGITS, 0b11 << b'0', 1 << b' ', SIGNS];
const SIGNS: u128 = PRINTABLE & !(LOWERCASE | UPPERCASE | DIGITS | 1 << b' ');

/// A printable member of the mask. Each sort is as likely as its place in ordinary text.
fn character(mask: u128, random: &mut Random) -> Option<char> {
    let sorts = SORTS.map(|sort| sort & mask);
    let weights = sorts.iter().zip([6, 3, 3, 1, 1, 3]);
    let weights = weights.map(|(&sort, weight)| if sort == 0 { 0 } else { weight }).collect_vec();
    let sort = sorts[random.weighted(&weights)];
    ascii_members(sort).nth(random.below(sort.count_ones().max(1) as usize))
}

struct Chance<'r> {
    random: &'r mut Random,
    turn: usize,
}

impl Chooser for Chance<'_> {
    fn branch(&mut self, branches: &[Arc<Node>]) -> usize {
        if branches.len() <= FEW {
            return self.random.below(branches.len().max(1));
        }
        // Within one string, a long stride keeps to the alternatives that other turns do not reach.
        let turn = self.turn;
        self.turn += branches.len() * 3 / 8;
        turn % branches.len()
    }

    fn count(&mut self, _: &Node, min: usize, max: usize) -> usize {
        let choices = (max - min).min(MOST_ROUNDS) + 1;
        min + if choices <= FEW { self.random.below(choices) } else { self.random.small(choices) }
    }

    fn character(&mut self, _: &Node, set: &CharSet) -> Option<char> {
        set.only().or_else(|| character(set.ascii(), self.random)).or_else(|| plainest(set))
    }
}
