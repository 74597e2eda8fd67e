//! The state of one translation, and how far it may go.

use indexmap::IndexMap;

use super::branches::{Branch, branches};
use super::tree::{Id, ROOT, Tree};
use crate::error::{Notes, Span};
use crate::read::Node;

/// A schema is followed into itself this many times.
const MOST_REPEATS: usize = 2;

/// How deep what is required is followed, and how many columns may be written in all.
pub(super) const MAX_DEPTH: usize = 16;
const BUDGET: usize = 10_000;

pub(super) struct Translator<'t> {
    pub tree: &'t Tree,
    /// The root's properties whose values travel as text.
    pub as_text: &'t [&'t str],
    pub rules: Vec<Node>,
    pub definitions: IndexMap<String, Node>,
    pub notes: Notes,
    /// How many columns combine.
    pub combined: usize,
    /// The first optional part that was too deep.
    pub cut_at: Option<Span>,
    depth_limit: usize,
    spent: usize,
}

/// Where a value stands.
#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// The names that lead to it, if it is a column that combines.
    pub path: Option<Vec<String>>,
    /// The schemas of the values around it.
    pub around: Vec<Id>,
    pub depth: usize,
    pub is_optional: bool,
    /// It travels as text, where there is no null and no type.
    pub is_text: bool,
}

impl Place {
    /// The place of an item or a field that is judged as part of a whole.
    pub fn inside(&self, branch: &Branch, is_optional: bool) -> Place {
        let around = [&self.around[..], &branch.facts].concat();
        Place { path: None, around, depth: self.depth + 1, is_optional, is_text: self.is_text }
    }
}

impl<'t> Translator<'t> {
    pub fn new(tree: &'t Tree, depth_limit: usize, as_text: &'t [&'t str]) -> Self {
        Translator {
            tree,
            as_text,
            rules: Vec::new(),
            definitions: IndexMap::new(),
            notes: Notes::default(),
            combined: 0,
            cut_at: None,
            depth_limit,
            spent: 0,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.spent > BUDGET
    }

    pub fn span(&self, ids: &[Id]) -> Span {
        self.tree[ids.first().copied().unwrap_or(ROOT)].span
    }

    /// The ways to meet all the schemas. Too many of them spend the whole budget.
    pub fn branches(&mut self, ids: &[Id]) -> Vec<Branch> {
        let found = branches(self.tree, ids);
        self.spent += 1 + found.as_ref().map_or(BUDGET, Vec::len);
        found.unwrap_or_default()
    }

    /// Whether the branch may be followed from here. Recursion and size put an end to it.
    pub fn goes_on(&mut self, branch: &Branch, place: &Place) -> bool {
        let repeats = |id: &Id| place.around.iter().filter(|&other| other == id).count();
        if branch.facts.iter().any(|id| repeats(id) >= MOST_REPEATS) || self.is_spent() {
            return false;
        }
        let is_too_deep =
            place.depth > if place.is_optional { self.depth_limit } else { MAX_DEPTH };
        if is_too_deep {
            self.cut_at = self.cut_at.or(Some(self.span(&branch.facts)));
        }
        !is_too_deep
    }
}
