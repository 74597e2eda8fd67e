//! Variants of a pattern that force one thing to happen at one place in it.

use std::sync::Arc;

use super::alphabet::is_plain;
use super::query::Query;
use super::regex::{Kind, Node, UNBOUNDED};
use super::{Pattern, spell};

/// A node, with the way to it.
#[derive(Debug, Clone)]
pub(super) struct Place<'a> {
    pub node: &'a Arc<Node>,
    /// The index of the child taken at each level.
    route: Vec<usize>,
    pub is_alternative: bool,
    pub is_in_lookahead: bool,
}

/// The nodes that a match can pass, in the order of the source. The inside of a lookbehind or a
/// negative lookahead is not among them.
pub(super) fn places(root: &Arc<Node>) -> Vec<Place<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![Place {
        node: root,
        route: Vec::new(),
        is_alternative: false,
        is_in_lookahead: false,
    }];
    while let Some(place) = pending.pop() {
        let children = match place.node.kind {
            Kind::Look { behind, negated, .. } if behind || negated => &[],
            Kind::Repeat { max: 0, .. } => &[],
            _ => place.node.children(),
        };
        let is_in_lookahead = place.is_in_lookahead || matches!(place.node.kind, Kind::Look { .. });
        for (index, node) in children.iter().enumerate().rev() {
            let route = [&place.route[..], &[index]].concat();
            let is_alternative = matches!(place.node.kind, Kind::Choice(_));
            pending.push(Place { node, route, is_alternative, is_in_lookahead });
        }
        found.push(place);
    }
    found
}

/// The source of a node, shortened to fit in a reason.
pub(super) fn quote(pattern: &Pattern, node: &Node) -> String {
    let source = &pattern.source()[node.span.clone()];
    match source.char_indices().nth(40) {
        Some((cut, _)) => format!("{}...", &source[..cut]),
        None => source.to_owned(),
    }
}

/// Makes strings for a query from variants of one pattern.
pub(super) struct Prober<'a> {
    query: &'a Query<'a>,
    root: &'a Arc<Node>,
    /// Drafts ignore lookarounds, so with those a draft may not show what was forced.
    must_check_drafts: bool,
    /// Whether the pattern has plain strings, so that no others are wanted.
    wants_plain: bool,
    searches_left: usize,
}

impl<'a> Prober<'a> {
    pub fn new(query: &'a Query, pattern: &'a Pattern, ordinary: &str, searches: usize) -> Self {
        let root = pattern.root();
        let must_check_drafts = root.any(|kind| matches!(kind, Kind::Look { .. }));
        let wants_plain = is_plain(ordinary);
        Self { query, root, must_check_drafts, wants_plain, searches_left: searches }
    }

    /// Whether a proposal will do. Letters beyond ASCII get this far only if the pattern names them.
    pub fn admits(&self, text: &str) -> bool {
        let is_tidy = || text.trim().len() == text.len() && !text.contains(char::is_control);
        (is_plain(text) || !self.wants_plain && !text.ends_with('\n') || is_tidy())
            && self.query.admits(text)
    }

    /// A string on which a match passes the place, and meets `replacement` there.
    pub fn force(&mut self, place: &Place, replacement: &Arc<Node>) -> Option<String> {
        let variant = |is_roomy| graft(self.root, &place.route, replacement, is_roomy);
        let tight = variant(false);
        let roomy = variant(true);
        for (tree, rounds) in [(&roomy, 0), (&tight, 0), (&tight, 1), (&tight, self.query.min)] {
            if let Some(text) = spell::uniform(tree, rounds)
                && self.admits(&text)
                && (!self.must_check_drafts || Pattern::from_tree(Arc::clone(tree)).is_match(&text))
            {
                return Some(text);
            }
        }
        let has_room = roomy.width().0 <= self.query.max;
        self.search(if has_room { roomy } else { tight })
    }

    /// A string that matches the tree.
    pub fn search(&mut self, tree: Arc<Node>) -> Option<String> {
        let (min, max) = self.query.lengths();
        let guide = Pattern::from_tree(tree);
        if guide.lengths().0 > max || guide.lengths().1 < min {
            return None;
        }
        self.searches_left = self.searches_left.checked_sub(1)?;
        self.query.guided_by(&guide)
    }
}

/// The tree with `replacement` at the end of the route, and no way round it. Where the route enters
/// a repeat, one round takes it: the first, or with `is_roomy` one in the middle, which keeps a space
/// from being trimmed.
fn graft(node: &Arc<Node>, route: &[usize], replacement: &Arc<Node>, is_roomy: bool) -> Arc<Node> {
    let Some((&taken, rest)) = route.split_first() else { return Arc::clone(replacement) };
    let grafted = graft(&node.children()[taken], rest, replacement, is_roomy);
    match &node.kind {
        Kind::Choice(_) => grafted,
        Kind::Repeat { body, min, max, .. } => {
            let before = usize::from(is_roomy && *max >= 3 && matches!(body.kind, Kind::Set(_)));
            let least = min.saturating_sub(before + 1).max(before);
            let most = if *max == UNBOUNDED { UNBOUNDED } else { max - before - 1 };
            let (head, tail) =
                (Node::repeat(body, before, before), Node::repeat(body, least, most));
            Node::new(Kind::Sequence(vec![head, grafted, tail]))
        }
        _ => node
            .map_children(|index, child| Arc::clone(if index == taken { &grafted } else { child })),
    }
}
