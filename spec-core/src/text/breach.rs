//! The smallest ways to break a pattern, in the order of their worth as tests.

use std::sync::Arc;

use itertools::Itertools;

use super::Pattern;
use super::alphabet::by_preference;
use super::probe::{Place, quote};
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
        let mut add = |worth, turn: usize, replacement, note| {
            found.push((turn, Breach { worth, place, replacement, note }));
        };
        match &node.kind {
            Kind::Look { body, behind, negated } => {
                let opposite =
                    Kind::Look { body: Arc::clone(body), behind: *behind, negated: !negated };
                let note = if *negated {
                    format!("has what {part} forbids")
                } else {
                    format!("lacks what {part} asks for")
                };
                add(Worth::Rule, 0, Node::new(opposite), note);
            }
            Kind::WordBoundary { negated } => {
                let opposite = Node::new(Kind::WordBoundary { negated: !negated });
                add(Worth::Rule, 0, opposite, format!("does not meet {part}"));
            }
            Kind::Backreference(_) => {
                let note = format!("does not repeat the text that {part} refers to");
                add(Worth::Rule, 0, Node::literal('z'), note);
            }
            Kind::Start if !place.is_in_lookahead => {
                let nodes = [Arc::clone(node)].into_iter().chain(junk.iter().rev().cloned());
                let note = "has junk before the match".to_owned();
                add(Worth::Rule, 1, Node::new(Kind::Sequence(nodes.collect())), note);
            }
            Kind::End if !place.is_in_lookahead => {
                let nodes = junk.iter().chain([node]).cloned().collect();
                let note = "has junk after the match".to_owned();
                add(Worth::Rule, 1, Node::new(Kind::Sequence(nodes)), note);
            }
            &Kind::Repeat { ref body, min, max, .. } => {
                let is_counted = min > 1 || (2..UNBOUNDED).contains(&max);
                if let Some(count) = min.checked_sub(1) {
                    let worth = if is_counted { Worth::Count } else { Worth::Part };
                    let note = format!("has one repeat too few for {part}");
                    add(worth, 0, Node::repeat(body, count, count), note);
                }
                if let Some(count) = max.checked_add(1) {
                    let worth = if is_counted { Worth::Count } else { Worth::Detail };
                    let note = format!("has one repeat too many for {part}");
                    add(worth, 1, Node::repeat(body, count, count), note);
                }
            }
            Kind::Set(_) if place.is_in_lookahead => {}
            Kind::Set(set) if let Some(c) = set.only() => {
                let worth = if c == '.' { Worth::Part } else { Worth::Letter };
                let other = if c == 'x' { 'y' } else { 'x' };
                let note = format!("has {other:?} in place of {c:?}");
                add(worth, c.is_alphanumeric().into(), Node::literal(other), note);
            }
            Kind::Set(set) => {
                let is_new = !classes_seen.contains(&set);
                classes_seen.extend(is_new.then_some(set));
                for (turn, c) in (usize::from(!is_new)..).zip(outsiders(set)) {
                    let worth = if turn == 0 { Worth::Part } else { Worth::Detail };
                    let note = format!("has {c:?}, which is outside {part}");
                    add(worth, turn, Node::literal(c), note);
                }
            }
            _ => {}
        }
    }
    found.sort_by_key(|(turn, breach)| (breach.worth, *turn));
    found.into_iter().map(|(_, breach)| breach).collect()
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
