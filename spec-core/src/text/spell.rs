//! Spells a pattern out by walking its tree.
//!
//! This is cheap and follows backreferences, but ignores lookarounds and every other limit. A draft
//! is only a proposal.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::alphabet::{by_preference, plainest};
use super::regex::{CharSet, Kind, Node, UNBOUNDED};
use super::shape::MAX_BUILT_LENGTH;

/// A repeat longer than this copies its first round, so that emitters can write it briefly.
const MAX_VARIED_RUN: usize = 64;

const MAX_STEPS: usize = 50_000;

/// The decisions that a walk meets.
pub(super) trait Chooser {
    fn branch(&mut self, _branches: &[Arc<Node>]) -> usize {
        0
    }

    fn count(&mut self, node: &Node, min: usize, max: usize) -> usize;

    fn character(&mut self, _node: &Node, set: &CharSet) -> Option<char> {
        plainest(set)
    }
}

/// `None` if a class is empty, or the text would be too long.
pub(super) fn spell(root: &Node, chooser: &mut impl Chooser) -> Option<String> {
    let mut walk =
        Walk { text: String::new(), captures: BTreeMap::new(), steps: MAX_STEPS, chooser };
    walk.visit(root)?;
    Some(walk.text)
}

/// A short draft that leaves optional parts out and gives open repeats a few rounds.
pub(super) fn ordinary(root: &Node) -> Option<String> {
    spell(root, &mut Ordinary { position: 0 })
}

/// A draft in which every repeat makes `rounds` rounds, or as near to that as it may.
pub(super) fn uniform(root: &Node, rounds: usize) -> Option<String> {
    spell(root, &mut Uniform(rounds))
}

/// Drafts whose lengths lie to both sides of `target`.
pub(super) fn sized(root: &Node, target: usize) -> impl Iterator<Item = String> {
    let length = |rounds| uniform(root, rounds).map_or(UNBOUNDED, |text| text.chars().count());
    let (mut low, mut high) = (0, target);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if length(middle) < target { (middle + 1, high) } else { (low, middle) };
    }
    (low.saturating_sub(1)..=low + 1).filter_map(|rounds| uniform(root, rounds))
}

struct Walk<'a, C> {
    text: String,
    captures: BTreeMap<usize, Range<usize>>,
    steps: usize,
    chooser: &'a mut C,
}

impl<C: Chooser> Walk<'_, C> {
    fn visit(&mut self, node: &Node) -> Option<()> {
        self.steps = self.steps.checked_sub(1)?;
        match &node.kind {
            Kind::Set(set) => self.text.push(self.chooser.character(node, set)?),
            Kind::Sequence(nodes) => nodes.iter().try_for_each(|node| self.visit(node))?,
            Kind::Choice(nodes) => {
                let branch = self.chooser.branch(nodes);
                self.visit(nodes.get(branch)?)?;
            }
            Kind::Repeat { body, min, max, .. } => {
                let count = self.chooser.count(node, *min, *max);
                if count.saturating_mul(body.width().0.max(1)) <= MAX_VARIED_RUN || count == 1 {
                    return (0..count).try_for_each(|_| self.visit(body));
                }
                let start = self.text.len();
                self.visit(body)?;
                self.copy(start..self.text.len(), count - 1)?;
            }
            Kind::Capture { body, number } => {
                let start = self.text.len();
                self.visit(body)?;
                self.captures.insert(*number, start..self.text.len());
            }
            Kind::Backreference(number) => {
                self.copy(self.captures.get(number).cloned().unwrap_or_default(), 1)?;
            }
            Kind::Look { body, behind: true, negated: false } if self.text.is_empty() => {
                self.visit(body)?;
            }
            Kind::Start | Kind::End | Kind::WordBoundary { .. } | Kind::Look { .. } => {}
        }
        Some(())
    }

    fn copy(&mut self, part: Range<usize>, times: usize) -> Option<()> {
        let length = part.len().checked_mul(times)?.checked_add(self.text.len())?;
        (length <= MAX_BUILT_LENGTH).then(|| {
            let copies = self.text[part].repeat(times);
            self.text.push_str(&copies);
        })
    }
}

struct Uniform(usize);

impl Chooser for Uniform {
    fn count(&mut self, _: &Node, min: usize, max: usize) -> usize {
        self.0.clamp(min, max)
    }
}

struct Ordinary {
    position: usize,
}

impl Chooser for Ordinary {
    fn count(&mut self, node: &Node, min: usize, max: usize) -> usize {
        let is_class =
            |body: &Arc<Node>| matches!(&body.kind, Kind::Set(set) if set.only().is_none());
        if node.children().iter().all(is_class) && max > 1 {
            min.saturating_add(2).max(3).min(min.midpoint(max)).max(1)
        } else {
            min
        }
    }

    fn character(&mut self, _: &Node, set: &CharSet) -> Option<char> {
        let alike: Vec<_> =
            by_preference(set.ascii()).take_while(char::is_ascii_alphanumeric).take(9).collect();
        if alike.len() < 2 {
            return plainest(set);
        }
        self.position += 1;
        Some(alike[(self.position - 1) % alike.len()])
    }
}
