//! Valid strings that between them reach the edges of a pattern, so that narrowing it fails a test.

use std::ops::Range;
use std::sync::Arc;

use super::alphabet::{by_preference, plainest};
use super::probe::{Place, Prober, places, quote};
use super::query::Query;
use super::regex::{CharSet, Kind, Node, PRINTABLE, UNBOUNDED, ascii_members};
use super::spell::{self, Chooser};
use super::{MAX_TESTED_LENGTH, Pattern, Sample};

const MAX_SAMPLES: usize = 6;
/// Each alternative of a short list is a feature of its own, and gets a string.
const MAX_ALTERNATIVES: usize = 16;
const MAX_SEARCHES: usize = 8;
const MAX_ATTEMPTS: usize = 16;
const MAX_ENDS_AT_ONCE: usize = 24;

/// Something that a valid string should show at a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Edge {
    Branch,
    Count(usize),
    /// More rounds than the minimum of an open repeat.
    Beyond(usize),
    Character(char),
}

type Goal<'a> = (&'a Place<'a>, Edge);

pub(super) fn samples(query: &Query, pattern: &Pattern, ordinary: &str) -> Vec<Sample> {
    let root = pattern.root();
    let places = places(root);
    let mut prober = Prober::new(query, pattern, ordinary, MAX_SEARCHES);
    let mut samples = lookahead_ends(&mut prober, root, &places);
    let mut open = goals(&places, query.max.min(MAX_TESTED_LENGTH));
    let widest = places.iter().map(|place| branches(place.node).len()).max().unwrap_or(0);
    // A format has examples of its own, and a pattern beside one mostly restates it.
    let limit =
        if query.format.is_some() { 2 } else { widest.clamp(MAX_SAMPLES, MAX_ALTERNATIVES) };

    for _ in 0..MAX_ATTEMPTS + limit {
        let Some(&first) = open.first().filter(|_| samples.len() < limit) else { break };
        let mut packer = Packer { open: open.clone(), met: Vec::new() };
        let packed = spell::spell(root, &mut packer);
        let (goal, text) = match (packer.met.first(), packed) {
            (Some(&goal), Some(text)) if prober.admits(&text) => {
                open = packer.open;
                (goal, Some(text))
            }
            _ => (first, alone(&mut prober, &mut open)),
        };
        let is_new = |text: &String| text != ordinary && samples.iter().all(|s| s.text != *text);
        if let Some(text) = text.filter(is_new) {
            samples.push(Sample::new(text, describe(pattern, goal)));
        }
    }
    samples
}

fn branches(node: &Node) -> &[Arc<Node>] {
    if matches!(node.kind, Kind::Choice(_)) { node.children() } else { &[] }
}

/// Alternatives first, then counts, then the ends of classes.
fn goals<'a>(places: &'a [Place<'a>], max_length: usize) -> Vec<Goal<'a>> {
    let (mut taken, mut counts, mut characters) = (Vec::new(), Vec::new(), Vec::new());
    for place in places {
        if place.is_alternative && !place.node.span.is_empty() {
            taken.push((place, Edge::Branch));
        }
        match place.node.kind {
            Kind::Repeat { min: 0, max: UNBOUNDED, .. } if place.is_in_lookahead => {}
            Kind::Repeat { min, max, .. } if min < max => {
                let most = if max == UNBOUNDED { Edge::Beyond(min) } else { Edge::Count(max) };
                counts.extend((max == UNBOUNDED || max <= max_length).then_some((place, most)));
                counts.push((place, Edge::Count(min)));
            }
            Kind::Set(ref set) if !place.is_in_lookahead && set.only().is_none() => {
                characters.extend(ends(set).into_iter().map(|c| (place, Edge::Character(c))));
            }
            _ => {}
        }
    }
    [taken, counts, characters].concat()
}

/// The ends of the ranges that a class lists. Signs are mostly listed one by one, so all count.
fn ends(set: &CharSet) -> Vec<char> {
    if set.is_open() {
        return Vec::new();
    }
    let is_inner = |c: char| {
        let sides = [c as u8 - 1, c as u8 + 1].map(char::from);
        c.is_ascii_alphanumeric()
            && sides.iter().all(|&side| side.is_ascii_alphanumeric() && set.contains(side))
    };
    let mut ends: Vec<_> = by_preference(set.ascii()).filter(|&c| !is_inner(c)).collect();
    let beyond =
        set.ranges().iter().flat_map(|&(low, high)| [low, high]).filter_map(char::from_u32);
    ends.extend(beyond.filter(|c| ('\u{80}'..='\u{ffff}').contains(c) && c.is_alphabetic()));
    ends.dedup();
    // Behind the first character, a space is least likely to end up at an edge.
    if let Some(space @ 1..) = ends.iter().position(|&c| c == ' ') {
        ends[1..=space].rotate_right(1);
    }
    ends
}

/// Gives the first open goal a string of its own, with the other ends of its class if they fit.
fn alone(prober: &mut Prober, open: &mut Vec<Goal>) -> Option<String> {
    let (place, edge) = open.remove(0);
    let replacement = match (edge, place.node.children()) {
        (Edge::Count(count), [body]) => Node::repeat(body, count, count),
        (Edge::Beyond(min), [body]) => Node::repeat(body, min.max(1) + 1, UNBOUNDED),
        (Edge::Character(c), _) => {
            let same_class = |goal: &Goal| match goal.1 {
                Edge::Character(c) if Arc::ptr_eq(goal.0.node, place.node) => Some(c),
                _ => None,
            };
            let others: Vec<_> = open.iter().map_while(same_class).take(MAX_ENDS_AT_ONCE).collect();
            let run = std::iter::once(c).chain(others.iter().copied()).map(Node::literal).collect();
            if let Some(text) = prober.force(place, &Node::new(Kind::Sequence(run))) {
                open.drain(..others.len());
                return Some(text);
            }
            Node::literal(c)
        }
        _ => Arc::clone(place.node),
    };
    prober.force(place, &replacement)
}

/// Strings that meet each lookahead with only the lowest, or only the highest, member of its class.
fn lookahead_ends(prober: &mut Prober, root: &Arc<Node>, places: &[Place]) -> Vec<Sample> {
    let classes: Vec<_> = places
        .iter()
        .filter_map(|place| match &place.node.kind {
            Kind::Set(set) if place.is_in_lookahead && !set.is_open() => Some(set.ascii()),
            _ => None,
        })
        .map(|mask| mask & PRINTABLE & !(1 << b' '))
        .filter(|mask| mask.count_ones() > 1)
        .collect();
    let sides = [
        (false, "meets each lookahead with the first character of its class"),
        (true, "meets each lookahead with the last character of its class"),
    ];
    let mut samples = Vec::new();
    for (is_high, reason) in sides.into_iter().filter(|_| !classes.is_empty()) {
        let end =
            |mask| if is_high { ascii_members(mask).last() } else { ascii_members(mask).next() };
        let others = classes.iter().fold(0, |others, mask| others | mask);
        let kept: Vec<_> = classes.iter().filter_map(|&mask| end(mask)).collect();
        let allowed = ascii_members(PRINTABLE & !others).chain(kept).map(CharSet::single);
        let allowed = Node::new(Kind::Set(allowed.fold(CharSet::default(), CharSet::union)));
        let whole = Node::repeat(&allowed, root.width().0.min(1), UNBOUNDED);
        let tree = Kind::Sequence(vec![Node::new(Kind::Start), whole, Node::new(Kind::End)]);
        let Some(text) = prober.search(Node::new(tree)) else { continue };
        // A search meets lookaheads at the end of a string; one sample should do so at the start.
        let reversed: String = text.chars().rev().collect();
        let text = if is_high && prober.admits(&reversed) { reversed } else { text };
        samples.push(Sample::new(text, reason));
    }
    samples
}

fn describe(pattern: &Pattern, (place, edge): Goal) -> String {
    let part = quote(pattern, place.node);
    match (edge, &place.node.kind) {
        (Edge::Branch, _) => format!("takes the alternative {part}"),
        (Edge::Character(c), _) => format!("has {c:?}, at an end of {part}"),
        (Edge::Count(0), _) => format!("leaves out {part}"),
        (Edge::Count(1), Kind::Repeat { max: 1, .. }) => {
            format!("has the optional {part}")
        }
        (Edge::Count(count), Kind::Repeat { max, .. }) if count == *max => {
            format!("has the most repeats that {part} allows")
        }
        (Edge::Count(_), _) => {
            format!("has the fewest repeats that {part} allows")
        }
        (Edge::Beyond(_), _) => format!("has more repeats than {part} needs"),
    }
}

/// Meets as many open goals as it can in one draft.
struct Packer<'a> {
    open: Vec<Goal<'a>>,
    met: Vec<Goal<'a>>,
}

impl Packer<'_> {
    fn take(&mut self, node: &Node, fits: impl Fn(Edge) -> bool) -> Option<Edge> {
        let is_here = |goal: &Goal| std::ptr::eq(&**goal.0.node, node) && fits(goal.1);
        let goal = self.open.remove(self.open.iter().position(is_here)?);
        self.met.push(goal);
        Some(goal.1)
    }

    fn open_within(&self, span: &Range<usize>) -> usize {
        let is_within = |inner: &Range<usize>| span.start <= inner.start && inner.end <= span.end;
        self.open
            .iter()
            .filter(|goal| !goal.0.is_in_lookahead && is_within(&goal.0.node.span))
            .count()
    }
}

impl Chooser for Packer<'_> {
    fn branch(&mut self, branches: &[Arc<Node>]) -> usize {
        let untaken =
            branches.iter().position(|node| self.take(node, |e| e == Edge::Branch).is_some());
        untaken
            .or_else(|| branches.iter().position(|node| self.open_within(&node.span) > 0))
            .unwrap_or(0)
    }

    fn count(&mut self, node: &Node, min: usize, max: usize) -> usize {
        let Some(body) = node.children().first() else { return min };
        let is_class = matches!(body.kind, Kind::Set(_));
        let inside = self.open_within(&body.span).min(if is_class { MAX_ENDS_AT_ONCE } else { 2 });
        match self.take(node, |edge| edge != Edge::Branch) {
            Some(Edge::Count(count)) => count,
            Some(_) => inside.max(min.max(1) + 1),
            None => inside.clamp(min, max),
        }
    }

    fn character(&mut self, node: &Node, set: &CharSet) -> Option<char> {
        match self.take(node, |edge| matches!(edge, Edge::Character(_))) {
            Some(Edge::Character(c)) => Some(c),
            _ => plainest(set),
        }
    }
}
