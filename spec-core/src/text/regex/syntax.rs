//! The syntax tree of a pattern.

use std::ops::Range;
use std::sync::Arc;

use super::CharSet;

/// The count or length that stands for "no limit". Arithmetic on both saturates to it.
pub(crate) const UNBOUNDED: usize = usize::MAX;

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// Bytes of the source; empty for a node that was not parsed.
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Set(CharSet),
    Start,
    End,
    WordBoundary { negated: bool },
    Sequence(Vec<Arc<Node>>),
    Choice(Vec<Arc<Node>>),
    Repeat { body: Arc<Node>, min: usize, max: usize, lazy: bool },
    Look { body: Arc<Node>, behind: bool, negated: bool },
    Capture { body: Arc<Node>, number: usize },
    Backreference(usize),
}

impl Node {
    pub fn new(kind: Kind) -> Arc<Self> {
        Arc::new(Self { kind, span: 0..0 })
    }

    pub fn literal(c: char) -> Arc<Self> {
        Self::new(Kind::Set(CharSet::single(c)))
    }

    pub fn repeat(body: &Arc<Self>, min: usize, max: usize) -> Arc<Self> {
        Self::new(Kind::Repeat { body: Arc::clone(body), min, max, lazy: false })
    }

    pub fn children(&self) -> &[Arc<Self>] {
        match &self.kind {
            Kind::Sequence(nodes) | Kind::Choice(nodes) => nodes,
            Kind::Repeat { body, .. } | Kind::Look { body, .. } | Kind::Capture { body, .. } => {
                std::slice::from_ref(body)
            }
            _ => &[],
        }
    }

    /// A copy in which each child is what `change` makes of it and its index.
    pub fn map_children(
        &self,
        mut change: impl FnMut(usize, &Arc<Self>) -> Arc<Self>,
    ) -> Arc<Self> {
        let mut kind = self.kind.clone();
        match &mut kind {
            Kind::Sequence(nodes) | Kind::Choice(nodes) => {
                for (index, node) in nodes.iter_mut().enumerate() {
                    *node = change(index, node);
                }
            }
            Kind::Repeat { body, .. } | Kind::Look { body, .. } | Kind::Capture { body, .. } => {
                *body = change(0, body);
            }
            _ => {}
        }
        Self::new(kind)
    }

    /// Whether this node or one below it passes the test.
    pub fn any(&self, test: fn(&Kind) -> bool) -> bool {
        test(&self.kind) || self.children().iter().any(|child| child.any(test))
    }

    /// The group numbers that `pick` finds in this node and those below it.
    pub fn numbers(&self, pick: fn(&Kind) -> Option<usize>) -> Vec<usize> {
        let below = self.children().iter().flat_map(|child| child.numbers(pick));
        pick(&self.kind).into_iter().chain(below).collect()
    }

    /// Whether every match passes an anchor for which the test holds.
    pub fn always_passes(&self, is_anchor: fn(&Kind) -> bool) -> bool {
        match &self.kind {
            Kind::Sequence(nodes) => nodes.iter().any(|node| node.always_passes(is_anchor)),
            Kind::Choice(nodes) => nodes.iter().all(|node| node.always_passes(is_anchor)),
            Kind::Repeat { body, min: 1.., .. } | Kind::Capture { body, .. } => {
                body.always_passes(is_anchor)
            }
            kind => is_anchor(kind),
        }
    }

    /// The largest product of counts that are inside each other, of repeats whose bodies pass the test.
    pub fn rounds(&self, test: fn(&Self) -> bool) -> usize {
        let inner = self.children().iter().map(|child| child.rounds(test)).max().unwrap_or(1);
        match &self.kind {
            Kind::Repeat { body, min, max, .. } if test(body) => {
                let rounds = if *max == UNBOUNDED { *min } else { *max };
                inner.saturating_mul(rounds.max(1))
            }
            _ => inner,
        }
    }

    /// The inside of the capturing group with this number.
    pub fn capture(&self, wanted: usize) -> Option<&Self> {
        match &self.kind {
            Kind::Capture { body, number } if *number == wanted => Some(body),
            _ => self.children().iter().find_map(|child| child.capture(wanted)),
        }
    }

    /// A set that holds every character that a match can take up.
    pub fn characters(&self) -> CharSet {
        match &self.kind {
            Kind::Set(set) if !set.has_properties() => set.clone(),
            Kind::Set(_) | Kind::Backreference(_) => CharSet::any(),
            Kind::Look { .. } => CharSet::default(),
            _ => self
                .children()
                .iter()
                .map(|c| c.characters())
                .fold(CharSet::default(), CharSet::union),
        }
    }

    /// Bounds on the number of characters that a match takes up.
    pub fn width(&self) -> (usize, usize) {
        let widths = self.children().iter().map(|child| child.width());
        match &self.kind {
            Kind::Set(_) => (1, 1),
            Kind::Start | Kind::End | Kind::WordBoundary { .. } | Kind::Look { .. } => (0, 0),
            Kind::Backreference(_) => (0, UNBOUNDED),
            Kind::Choice(_) => widths.fold((UNBOUNDED, 0), |a, b| (a.0.min(b.0), a.1.max(b.1))),
            Kind::Sequence(_) | Kind::Capture { .. } => {
                widths.fold((0, 0), |a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)))
            }
            Kind::Repeat { body, min, max, .. } => {
                let (shortest, longest) = body.width();
                (shortest.saturating_mul(*min), longest.saturating_mul(*max))
            }
        }
    }
}
