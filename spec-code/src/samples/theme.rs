//! What the values of one made-up call have in common, and what they are made from.

use casewise::Value;
use casewise::random::Random;
use itertools::Itertools;

use super::matches;
use crate::uses::Uses;

const SEED: u64 = 1;

/// Numbers beyond this are sentinels and moduli, and no input is like them.
const GREATEST: f64 = 100_000.0;

/// The strings and numbers that the code, its comment and its examples have.
#[derive(Debug, Default)]
pub struct Vocabulary {
    pub strings: Vec<String>,
    pub numbers: Vec<f64>,
    /// Texts that match its patterns.
    pub matches: Vec<String>,
    /// Set where the time of a call may grow very fast with the size of its inputs.
    pub most_items: Option<usize>,
}

impl Vocabulary {
    pub fn new(uses: &Uses, quoted: Vec<String>) -> Vocabulary {
        let strings =
            uses.constants.iter().filter_map(Value::as_str).map(str::to_owned).chain(quoted);
        let numbers = uses.constants.iter().filter_map(Value::as_f64);
        Vocabulary {
            strings: strings.filter(|it| !it.is_empty() && it.len() <= 64).unique().collect(),
            numbers: numbers.filter(|it| (2.0..=GREATEST).contains(&it.abs())).collect(),
            matches: matches::of(uses.patterns.iter()),
            most_items: uses.most_items,
        }
    }
}

/// Where the numbers of a call lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// 1 to 9.
    Small,
    /// 0 to 2, so that many are equal.
    Tiny,
    /// -3 to 3, so that many add up to others.
    Near,
    /// -9 to 9.
    Signed,
    /// Of two or three digits.
    Wide,
    /// The same, of either sign.
    WideSigned,
    /// At and beside the code's own.
    Own,
}

/// How the texts of a call are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Only of what the code looks for.
    Own,
    /// That, among letters and digits.
    Mixed,
    /// Of two or three letters, so that parts repeat.
    Repetitive,
    Letters,
    Words,
    Digits,
}

#[derive(Debug, Clone, Copy)]
pub struct Theme {
    /// The usual length of its lists and texts.
    pub size: usize,
    /// That of the lists and texts inside those.
    pub width: usize,
    pub spread: Spread,
    pub style: Style,
    pub has_fractions: bool,
}

impl Theme {
    /// The lengths of these cycles share no factor, so each entry meets each of the others.
    pub fn of(turn: usize, most_items: Option<usize>) -> (Theme, Random) {
        use {Spread::*, Style::*};
        let sizes = [4, 3, 6, 5, 2, 7, 4, 8, 3, 6, 5];
        let spreads = [Small, Near, Wide, Tiny, Spread::Own, WideSigned, Small, Tiny, Signed];
        let styles = [
            Style::Own,
            Words,
            Repetitive,
            Mixed,
            Style::Own,
            Letters,
            Mixed,
            Style::Own,
            Repetitive,
            Digits,
        ];
        let most = most_items.unwrap_or(usize::MAX);
        let mut random = Random::new(SEED, turn as u64);
        let size = sizes[turn % sizes.len()].min(most);
        let width = if random.one_in(2) && !(most_items.is_some() && size > 3) {
            size
        } else {
            most.min(2 + random.below(3))
        };
        let (spread, style) = (spreads[turn % spreads.len()], styles[turn % styles.len()]);
        (Theme { size, width, spread, style, has_fractions: turn.is_multiple_of(2) }, random)
    }
}
