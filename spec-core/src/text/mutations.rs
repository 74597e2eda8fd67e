//! The smallest ways to break a pattern, those first that are likeliest to show a mistake.

use std::sync::Arc;

use itertools::Itertools;

use super::Pattern;
use super::alphabet::by_preference;
use super::probe::{Place, quote};
use super::regex::{CharSet, Kind, Node, PRINTABLE, UNBOUNDED};

/// How likely a pattern is to be wrong in the way that a mutation would show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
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
pub(super) struct Mutation<'a> {
    pub priority: Priority,
    pub place: &'a Place<'a>,
    pub replacement: Arc<Node>,
    pub reason: String,
}

pub(super) fn mutations<'a>(pattern: &Pattern, places: &'a [Place<'a>]) -> Vec<Mutation<'a>> {
    let mut found = Vec::new();
    let mut classes_seen = Vec::new();
    let junk = junk(pattern);
    for place in places {
        let node = place.node;
        let part = quote(pattern, node);
        // Within one priority, every place gets its first turn before any gets its second.
        let mut add = |priority, turn: usize, replacement, reason| {
            found.push((turn, Mutation { priority, place, replacement, reason }));
        };
        match &node.kind {
            Kind::Look { body, behind, negated } => {
                let opposite =
                    Kind::Look { body: Arc::clone(body), behind: *behind, negated: !negated };
                let reason = if *negated {
                    format!("has what {part} forbids")
                } else {
                    format!("lacks what {part} asks for")
                };
                add(Priority::Rule, 0, Node::new(opposite), reason);
            }
            Kind::WordBoundary { negated } => {
                let opposite = Node::new(Kind::WordBoundary { negated: !negated });
                add(Priority::Rule, 0, opposite, format!("does not meet {part}"));
            }
            Kind::Backreference(_) => {
                let reason = format!("does not repeat the text that {part} refers to");
                add(Priority::Rule, 0, Node::literal('z'), reason);
            }
            Kind::Start if !place.is_in_lookahead => {
                let nodes = [Arc::clone(node)].into_iter().chain(junk.iter().rev().cloned());
                let reason = "has junk before the match".to_owned();
                add(Priority::Rule, 1, Node::new(Kind::Sequence(nodes.collect())), reason);
            }
            Kind::End if !place.is_in_lookahead => {
                let nodes = junk.iter().chain([node]).cloned().collect();
                let reason = "has junk after the match".to_owned();
                add(Priority::Rule, 1, Node::new(Kind::Sequence(nodes)), reason);
            }
            &Kind::Repeat { ref body, min, max, .. } => {
                let is_counted = min > 1 || (2..UNBOUNDED).contains(&max);
                if let Some(count) = min.checked_sub(1) {
                    let priority = if is_counted { Priority::Count } else { Priority::Part };
                    let reason = format!("has one repeat too few for {part}");
                    add(priority, 0, Node::repeat(body, count, count), reason);
                }
                if let Some(count) = max.checked_add(1) {
                    let priority = if is_counted { Priority::Count } else { Priority::Detail };
                    let reason = format!("has one repeat too many for {part}");
                    add(priority, 1, Node::repeat(body, count, count), reason);
                }
            }
            Kind::Set(_) if place.is_in_lookahead => {}
            Kind::Set(set) if let Some(c) = set.only() => {
                let priority = if c == '.' { Priority::Part } else { Priority::Letter };
                let other = if c == 'x' { 'y' } else { 'x' };
                let reason = format!("has {other:?} in place of {c:?}");
                add(priority, c.is_alphanumeric().into(), Node::literal(other), reason);
            }
            Kind::Set(set) => {
                let is_new = !classes_seen.contains(&set);
                classes_seen.extend(is_new.then_some(set));
                for (turn, c) in (usize::from(!is_new)..).zip(outsiders(set)) {
                    let priority = if turn == 0 { Priority::Part } else { Priority::Detail };
                    let reason = format!("has {c:?}, which is outside {part}");
                    add(priority, turn, Node::literal(c), reason);
                }
            }
            _ => {}
        }
    }
    found.sort_by_key(|(turn, mutation)| (mutation.priority, *turn));
    found.into_iter().map(|(_, mutation)| mutation).collect()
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
