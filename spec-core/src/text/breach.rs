//! The smallest ways to break a pattern, in the order of their worth as tests.

use std::sync::Arc;

use itertools::Itertools;

use super::Pattern;
use super::alphabet::by_preference;
use super::probe::{Place, places, quote};
use super::regex::{CharSet, Kind, Node, PRINTABLE, UNBOUNDED};

/// How likely a pattern is to be wrong in the way that a breach would show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worth {
    /// A lookaround or an anchor: a rule of its own.
    Rule,
    /// A count that is written as a number.
    Count,
    /// A `+`, an escaped dot, or the first neighbour of each different class.
    Part,
    /// Other neighbours of classes, and optional parts twice.
    Detail,
    Letter,
}

/// One way to break a pattern at one place.
pub(super) struct Breach<'a> {
    pub worth: Worth,
    pub place: &'a Place<'a>,
    pub replacement: Arc<Node>,
    pub slug: &'static str,
    pub note: String,
}

pub(super) fn breaches<'a>(pattern: &Pattern, places: &'a [Place<'a>]) -> Vec<Breach<'a>> {
    let mut found = Vec::new();
    let mut classes_seen = Vec::new();
    let junk = junk(pattern);
    for place in places {
        let node = place.node;
        let part = quote(pattern, node);
        // Within one worth, every place gets its first turn before any gets its second.
        let mut add = |worth, turn: usize, replacement, slug, note| {
            found.push((turn, Breach { worth, place, replacement, slug, note }));
        };
        match &node.kind {
            Kind::Look { body, behind, negated } => {
                let opposite =
                    Kind::Look { body: Arc::clone(body), behind: *behind, negated: !negated };
                let (slug, note) = if *negated {
                    ("forbidden_part", format!("has what {part} forbids"))
                } else {
                    (lack_slug(body), format!("lacks what {part} asks for"))
                };
                add(Worth::Rule, 0, Node::new(opposite), slug, note);
            }
            Kind::WordBoundary { negated } => {
                let opposite = Node::new(Kind::WordBoundary { negated: !negated });
                add(Worth::Rule, 0, opposite, "word_boundary", format!("does not meet {part}"));
            }
            Kind::Backreference(_) => {
                let note = format!("does not repeat the text that {part} refers to");
                add(Worth::Rule, 0, Node::literal('z'), "not_repeated", note);
            }
            Kind::Start if !place.is_in_lookahead => {
                let nodes = [Arc::clone(node)].into_iter().chain(junk.iter().rev().cloned());
                let note = "has junk before the match".to_owned();
                add(
                    Worth::Rule,
                    1,
                    Node::new(Kind::Sequence(nodes.collect())),
                    "junk_before",
                    note,
                );
            }
            Kind::End if !place.is_in_lookahead => {
                let nodes = junk.iter().chain([node]).cloned().collect();
                let note = "has junk after the match".to_owned();
                add(Worth::Rule, 1, Node::new(Kind::Sequence(nodes)), "junk_after", note);
            }
            &Kind::Repeat { ref body, min, max, .. } => {
                let is_counted = min > 1 || (2..UNBOUNDED).contains(&max);
                if let Some(count) = min.checked_sub(1) {
                    let worth = if is_counted { Worth::Count } else { Worth::Part };
                    let note = format!("has one repeat too few for {part}");
                    add(worth, 0, Node::repeat(body, count, count), "too_few_repeats", note);
                }
                if let Some(count) = max.checked_add(1) {
                    let worth = if is_counted { Worth::Count } else { Worth::Detail };
                    let note = format!("has one repeat too many for {part}");
                    add(worth, 1, Node::repeat(body, count, count), "too_many_repeats", note);
                }
            }
            Kind::Set(_) if place.is_in_lookahead => {}
            Kind::Set(set) if let Some(c) = set.only() => {
                let worth = if c == '.' { Worth::Part } else { Worth::Letter };
                let other = if c == 'x' { 'y' } else { 'x' };
                let note = format!("has {other:?} in place of {c:?}");
                add(
                    worth,
                    c.is_alphanumeric().into(),
                    Node::literal(other),
                    "wrong_character",
                    note,
                );
            }
            Kind::Set(set) => {
                let is_new = !classes_seen.contains(&set);
                classes_seen.extend(is_new.then_some(set));
                for (turn, c) in (usize::from(!is_new)..).zip(outsiders(set)) {
                    let worth = if turn == 0 { Worth::Part } else { Worth::Detail };
                    let note = format!("has {c:?}, which is outside {part}");
                    add(worth, turn, Node::literal(c), "outside_class", note);
                }
            }
            _ => {}
        }
    }
    found.sort_by_key(|(turn, breach)| (breach.worth, *turn));
    found.into_iter().map(|(_, breach)| breach).collect()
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

/// Text to follow a match, starting with a character that few parts of the pattern accept.
fn junk(pattern: &Pattern) -> Vec<Arc<Node>> {
    let takers = |c: &char| pattern.sets().iter().filter(|set| set.contains(*c)).count();
    match "!#~,;x1 ".chars().min_by_key(takers) {
        Some(' ') | None => vec![Node::literal(' '), Node::literal('x')],
        Some(c) => vec![Node::literal(c)],
    }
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
