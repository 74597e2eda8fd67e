//! Invalid strings that are one small step from a valid one, so that widening a limit fails a test.

use std::sync::Arc;

use itertools::Itertools;

use super::alphabet::{by_preference, is_plain};
use super::probe::{Place, Prober, places, quote};
use super::query::Query;
use super::regex::{CharSet, Kind, Node, PRINTABLE, UNBOUNDED};
use super::{Flaw, MAX_TESTED_LENGTH, Pattern, Sample, Shape, lengths};

const MAX_SAMPLES: usize = 10;
const MAX_ATTEMPTS: usize = 40;
const MAX_SEARCHES: usize = 16;

/// The kinds of step, in the order in which they get their turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Step {
    Lookaround,
    Anchor,
    Fewer,
    More,
    Class,
    Literal,
}

/// One way to break a pattern at one place.
struct Breach<'a> {
    step: Step,
    place: &'a Place<'a>,
    replacement: Arc<Node>,
    slug: &'static str,
    note: String,
}

/// Strings whose only flaw is that they fail the pattern with this index.
pub(super) fn of_pattern(shape: &Shape, index: usize, ordinary: &str) -> Vec<Sample> {
    let pattern = &shape.patterns[index];
    let mut query = Query::valid(shape);
    query.demands[index].1 = false;
    let places = places(pattern.root());
    // Beside a format, most steps break that too, and a search would only confirm it.
    let searches = if shape.format.is_some() { 0 } else { MAX_SEARCHES };
    let mut prober = Prober::new(&query, pattern, ordinary, searches);
    let mut samples: Vec<_> = in_turns(places.iter().flat_map(|place| breaches(pattern, place)))
        .take(MAX_ATTEMPTS)
        .filter_map(|breach| {
            let text = prober.force(breach.place, &breach.replacement)?;
            Some(Sample::new(text, breach.slug, breach.note))
        })
        .unique_by(|sample| sample.text.clone())
        .take(MAX_SAMPLES)
        .collect();
    if samples.is_empty() {
        let text = query.ordinary().text().filter(|text| !text.ends_with('\n'));
        let note = format!("does not match {}", quote(pattern, pattern.root()));
        samples.extend(text.map(|text| Sample::new(text, "no_match", note)));
    }
    if samples.is_empty() {
        samples.extend(edits(shape, ordinary, Flaw::Pattern(index)));
    }
    samples
}

/// Every lookaround and the outer anchors, then one of each kind in turn.
fn in_turns<'a>(breaches: impl Iterator<Item = Breach<'a>>) -> impl Iterator<Item = Breach<'a>> {
    let mut taken = [0; Step::Literal as usize + 1];
    let with_turns = breaches.map(|breach| {
        let earlier = taken[breach.step as usize];
        taken[breach.step as usize] += 1;
        let turn = match breach.step {
            Step::Lookaround => 0,
            Step::Anchor => earlier / 2,
            Step::Fewer | Step::More | Step::Class => earlier,
            Step::Literal => 2 * earlier + 1,
        };
        (turn, breach)
    });
    with_turns.sorted_by_key(|(turn, breach)| (*turn, breach.step)).map(|(_, breach)| breach)
}

fn breaches<'a>(pattern: &Pattern, place: &'a Place<'a>) -> Vec<Breach<'a>> {
    let node = place.node;
    let part = || quote(pattern, node);
    let mut found = Vec::new();
    let mut add = |step, replacement, slug, note| {
        found.push(Breach { step, place, replacement, slug, note });
    };
    match &node.kind {
        Kind::Look { body, behind, negated } => {
            let opposite =
                Kind::Look { body: Arc::clone(body), behind: *behind, negated: !negated };
            let (slug, note) = match negated {
                true => ("forbidden_part", format!("has what {} forbids", part())),
                false => (lack_slug(body), format!("lacks what {} asks for", part())),
            };
            add(Step::Lookaround, Node::new(opposite), slug, note);
        }
        Kind::WordBoundary { negated } => {
            let opposite = Node::new(Kind::WordBoundary { negated: !negated });
            add(Step::Anchor, opposite, "word_boundary", format!("does not meet {}", part()));
        }
        Kind::Start | Kind::End if !place.is_in_lookahead => {
            let mut nodes = vec![Node::literal(junk(pattern)), Arc::clone(node)];
            let (slug, note) = if matches!(node.kind, Kind::Start) {
                nodes.reverse();
                ("junk_before", "has an extra character before the match")
            } else {
                ("junk_after", "has an extra character after the match")
            };
            add(Step::Anchor, Node::new(Kind::Sequence(nodes)), slug, note.to_owned());
        }
        Kind::Repeat { body, min, max, .. } => {
            if let Some(count) = min.checked_sub(1) {
                let note = format!("has one repeat too few for {}", part());
                add(Step::Fewer, Node::repeat(body, count, count), "too_few_repeats", note);
            }
            if *max != UNBOUNDED {
                let note = format!("has one repeat too many for {}", part());
                add(Step::More, Node::repeat(body, max + 1, max + 1), "too_many_repeats", note);
            }
        }
        Kind::Set(set) if !place.is_in_lookahead => match set.only() {
            Some(c) => {
                let other = if c == 'x' { 'y' } else { 'x' };
                let note = format!("has {other:?} in place of {c:?}");
                add(Step::Literal, Node::literal(other), "wrong_character", note);
            }
            None => {
                for c in outsiders(set) {
                    let note = format!("has {c:?}, which is outside {}", part());
                    add(Step::Class, Node::literal(c), "outside_class", note);
                }
            }
        },
        Kind::Backreference(_) => {
            let note = format!("does not repeat the text that {} refers to", part());
            add(Step::Lookaround, Node::literal('z'), "not_repeated", note);
        }
        _ => {}
    }
    found
}

/// Names what a lookahead asks for, where that is one of the usual classes.
fn lack_slug(body: &Arc<Node>) -> &'static str {
    let wanted = places(body).into_iter().rev().find_map(|place| match &place.node.kind {
        Kind::Set(set) if by_preference(!set.ascii()).nth(1).is_some() => Some(set.ascii()),
        _ => None,
    });
    let all = |test: fn(&char) -> bool| wanted.is_some_and(|m| by_preference(m).all(|c| test(&c)));
    match () {
        () if all(char::is_ascii_digit) => "no_digit",
        () if all(char::is_ascii_lowercase) => "no_lowercase",
        () if all(char::is_ascii_uppercase) => "no_uppercase",
        () if all(char::is_ascii_alphabetic) => "no_letter",
        () if all(|c| !c.is_ascii_alphanumeric()) => "no_symbol",
        () => "lookaround_unmet",
    }
}

/// A character that as few parts of the pattern accept as possible.
fn junk(pattern: &Pattern) -> char {
    let takers = |c: &char| pattern.sets().iter().filter(|set| set.contains(*c)).count();
    "!#~,;x1".chars().min_by_key(takers).unwrap_or('!')
}

/// Characters that a class is most likely to be widened to: the neighbours of its ranges, and the
/// plainest of all that it lacks.
fn outsiders(set: &CharSet) -> Vec<char> {
    let (inside, outside) = (set.ascii() & PRINTABLE, !set.ascii() & PRINTABLE);
    let above = by_preference(inside << 1 & outside).next();
    let below = by_preference(inside >> 1 & outside).next();
    // Not a letter or a digit, on whose place in `\w` and `\d` the dialects disagree.
    let foreign = Some('€').filter(|&c| outside == 0 && !set.contains(c));
    above
        .into_iter()
        .chain(by_preference(outside).next())
        .chain(below)
        .chain(foreign)
        .unique()
        .collect()
}

/// Malformed strings that every validator of the format refuses.
pub(super) fn of_format(shape: &Shape, ordinary: &str) -> Vec<Sample> {
    let Some(format) = shape.format else { return Vec::new() };
    let listed = format.invalid_examples().iter();
    let listed = listed.map(|&(text, slug, note)| Sample::new(text, slug, note)).collect_vec();
    let spoiled = format.spoiled(ordinary).into_iter();
    let spoiled = spoiled.map(|(text, slug, note)| Sample::new(text, slug, note)).collect_vec();
    // A pattern that restates the format, as Zod's do, leaves no string that breaks the format alone.
    let tests: [fn(&[Flaw]) -> bool; 2] = [
        |flaws| flaws == [Flaw::Format],
        |flaws| matches!(flaws, [Flaw::Pattern(_), .., Flaw::Format]),
    ];
    let mut choices = tests.into_iter().cartesian_product([(&listed, usize::MAX), (&spoiled, 1)]);
    choices
        .find_map(|(test, (samples, most))| {
            let passing = samples.iter().filter(|sample| test(&shape.flaws(&sample.text)));
            Some(passing.take(most).cloned().collect_vec()).filter(|found| !found.is_empty())
        })
        .unwrap_or_default()
}

/// Edits of a valid string that each have exactly one flaw.
pub(super) fn by_editing(shape: &Shape, valid: &str) -> Vec<Sample> {
    let below = shape.min_length.and_then(|min| min.checked_sub(1));
    let above = shape.max_length.and_then(|max| max.checked_add(1));
    let mut samples = Vec::new();
    for (length, flaw) in [(below, Flaw::TooShort), (above, Flaw::TooLong)] {
        let length = length.filter(|&length| length <= MAX_TESTED_LENGTH + 1);
        let mut texts = length.into_iter().flat_map(|length| lengths::resized(valid, length));
        let text = texts.find(|text| shape.flaws(text) == [flaw]);
        samples.extend(text.and_then(|text| lengths::labelled(shape, text)));
    }
    let malformed = of_format(shape, valid).into_iter();
    samples.extend(malformed.filter(|sample| shape.flaws(&sample.text).len() == 1));
    for index in 0..shape.patterns.len() {
        samples.extend(edits(shape, valid, Flaw::Pattern(index)));
    }
    samples.into_iter().unique_by(|sample| sample.text.clone()).collect()
}

/// For each kind of edit of one character, the first that has just this flaw.
fn edits(shape: &Shape, valid: &str, flaw: Flaw) -> Vec<Sample> {
    let strangers = || "!x1A".chars();
    let spots =
        || valid.char_indices().take(32).map(|(at, c)| (&valid[..at], &valid[at + c.len_utf8()..]));
    let first = |texts: &mut dyn Iterator<Item = String>, slug, note| {
        let mut tidy = texts.filter(|text| is_plain(text) || !is_plain(valid));
        tidy.find(|text| shape.flaws(text) == [flaw]).map(|text| Sample::new(text, slug, note))
    };
    let before = &mut strangers().map(|c| format!("{c}{valid}"));
    let after = &mut strangers().map(|c| format!("{valid}{c}"));
    let dropped = &mut spots().map(|(head, tail)| format!("{head}{tail}"));
    let changed = &mut strangers().flat_map(|c| spots().map(move |(a, b)| format!("{a}{c}{b}")));
    let found = [
        first(before, "junk_before", "has an extra character at its start, and fails the pattern"),
        first(after, "junk_after", "has an extra character at its end, and fails the pattern"),
        first(dropped, "missing_character", "lacks a character that the pattern asks for"),
        first(changed, "wrong_character", "has a character that the pattern does not allow there"),
    ];
    found.into_iter().flatten().collect()
}
