//! Made-up texts.

use std::ops::Range;

use casewise::random::Random;
use itertools::Itertools;

use super::theme::{Style, Theme};

const BRACKETS: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
const LETTERS: &str = "aaabcdeeefghiijklmnoopqrrssttuvwxyz";

/// What a text is made from.
pub struct Alphabet<'a> {
    /// What the code looks for in this text, or else its other strings.
    pub pieces: Vec<&'a str>,
    /// The code looks for the pieces in this very text.
    pub is_sought: bool,
    pub has_digits: bool,
    /// Where the code cuts fields out of it, and the numbers that it may compare those with.
    pub slices: &'a [Range<usize>],
    pub numbers: &'a [f64],
}

/// A text of about `length` pieces.
pub fn draw(alphabet: &Alphabet, length: usize, theme: Theme, random: &mut Random) -> String {
    let has_own = !alphabet.pieces.is_empty() || alphabet.has_digits;
    let from = |characters: &str, random: &mut Random| -> String {
        (0..length).map(|_| char::from(*random.pick(characters.as_bytes()))).collect()
    };
    match theme.style {
        Style::Own if has_own => own(alphabet, length, false, random),
        Style::Mixed if has_own => own(alphabet, length, true, random),
        Style::Repetitive | Style::Digits if alphabet.is_sought || alphabet.has_digits => {
            own(alphabet, length, false, random)
        }
        Style::Repetitive => from("aab", random),
        Style::Own => from("abc", random),
        Style::Letters => from(LETTERS, random),
        Style::Digits => from("0011234567899", random),
        Style::Mixed => from("aAbBeEiIsSuUzZ 19", random),
        Style::Words => (0..length.div_ceil(2)).map(|_| word(alphabet, random)).join(" "),
    }
}

fn word(alphabet: &Alphabet, random: &mut Random) -> String {
    if !alphabet.pieces.is_empty() && random.one_in(3) {
        return (*random.pick(&alphabet.pieces)).into();
    }
    let mut word: String =
        (0..=random.below(6)).map(|_| char::from(*random.pick(LETTERS.as_bytes()))).collect();
    if random.one_in(3) {
        word[..1].make_ascii_uppercase();
    }
    word
}

/// Of the code's own pieces. Brackets mostly match, and numbers mostly have a sign between them.
fn own(alphabet: &Alphabet, length: usize, is_mixed: bool, random: &mut Random) -> String {
    if alphabet.has_digits && alphabet.slices.len() > 1 {
        return fields(alphabet, random);
    }
    // Words are mostly sought whole, or between spaces.
    if !alphabet.pieces.is_empty()
        && alphabet.pieces.iter().all(|it| it.len() > 2)
        && !is_mixed
        && !random.one_in(4)
    {
        let count = if random.one_in(2) { 1 } else { length.div_ceil(2) };
        return (0..count).map(|_| random.pick(&alphabet.pieces)).join(" ");
    }
    let has = |piece: &&str| alphabet.pieces.contains(piece);
    let brackets =
        BRACKETS.into_iter().filter(|(open, close)| has(open) || has(close)).collect_vec();
    let is_bracket =
        |piece: &&str| brackets.iter().any(|(open, close)| piece == open || piece == close);
    let mut pieces = alphabet.pieces.iter().copied().filter(|it| !is_bracket(it)).collect_vec();
    let is_sign = |piece: &&str| !piece.contains(char::is_alphanumeric);
    let (signs, operands): (Vec<&str>, Vec<&str>) = pieces.iter().copied().partition(is_sign);
    if !brackets.is_empty() && random.one_in(4) {
        pieces.extend(brackets.iter().flat_map(|&(open, close)| [open, close]));
    } else if !brackets.is_empty()
        || (!signs.is_empty() && (alphabet.has_digits || !operands.is_empty()) && !random.one_in(4))
    {
        let grammar =
            Grammar { brackets, signs, operands, has_digits: alphabet.has_digits, is_mixed };
        // A lone sign mostly parts two numbers, as in a time or a fraction.
        let is_pair = grammar.brackets.is_empty() && grammar.signs.len() == 1 && !random.one_in(3);
        return grammar.sequence(if is_pair { 2 } else { length.div_ceil(2).max(2) }, random);
    }
    // With one piece alone, the code could not tell it from anything.
    if is_mixed || (pieces.len() < 2 && !alphabet.has_digits) {
        pieces.extend(other_pieces(&pieces, is_mixed));
    }
    if alphabet.has_digits {
        pieces.extend(["0", "1", "1", "2", "3", "5", "7", "9"]);
    }
    (0..length).map(|_| *random.pick(&pieces)).collect()
}

/// A number in each of the slices, and a sign in each gap.
fn fields(alphabet: &Alphabet, random: &mut Random) -> String {
    let sign =
        alphabet.pieces.iter().find(|it| !it.contains(char::is_alphanumeric)).unwrap_or(&"-");
    let mut text = String::new();
    for slice in alphabet.slices.iter().sorted_by_key(|slice| slice.start) {
        let (Some(gap), width) = (slice.start.checked_sub(text.chars().count()), slice.len())
        else {
            continue;
        };
        let number = match alphabet.numbers {
            own if own.is_empty() || random.one_in(2) => 1 + random.below(12),
            own => (random.pick(own).abs() as usize + random.below(3)).saturating_sub(1),
        };
        text += &sign.repeat(gap);
        text += &format!("{number:0width$}")[..width];
    }
    text
}

fn other_pieces(pieces: &[&str], is_mixed: bool) -> Vec<&'static str> {
    match pieces {
        ["0"] | ["1"] => vec![if pieces[0] == "0" { "1" } else { "0" }],
        _ if is_mixed => ["a", "b", "T", "e", "3"].into_iter().take(2 + pieces.len() / 2).collect(),
        _ => vec!["a", "b"],
    }
}

/// Operands with signs between them, and brackets around some.
struct Grammar<'a> {
    brackets: Vec<(&'a str, &'a str)>,
    signs: Vec<&'a str>,
    operands: Vec<&'a str>,
    has_digits: bool,
    is_mixed: bool,
}

impl Grammar<'_> {
    fn sequence(&self, mut count: usize, random: &mut Random) -> String {
        let mut text = String::new();
        while count > 0 {
            let has_operands = self.has_digits || self.is_mixed || !self.operands.is_empty();
            if !self.brackets.is_empty() && (!has_operands || random.one_in(2)) {
                let ((open, close), inside) = (*random.pick(&self.brackets), random.below(count));
                text += &format!(
                    "{open}{}{close}",
                    self.sequence(inside + usize::from(has_operands && inside == 0), random)
                );
                count -= inside;
            } else {
                text += &self.operand(random);
            }
            count -= 1;
            if count > 0 && !self.signs.is_empty() {
                text += *random.pick(&self.signs[..]);
            }
        }
        text
    }

    fn operand(&self, random: &mut Random) -> String {
        if self.has_digits && (self.operands.is_empty() || !random.one_in(4)) {
            return (usize::from(!random.one_in(8)) + random.small(24)).to_string();
        }
        let operands: &[&str] =
            if self.operands.is_empty() { &["a", "b", "ab"] } else { &self.operands };
        (*random.pick(operands)).into()
    }
}
