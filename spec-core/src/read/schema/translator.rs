//! The state of one translation, and how far it may go.

use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;
use indexmap::IndexMap;

use super::branches::{Branch, branches};
use super::draft::Draft;
use super::reach::least_depths;
use super::tree::{Id, Likeness, ROOT, Tree};
use crate::error::{Notes, Span};
use crate::read::Node;
use crate::stack::checkpoint;
use crate::value::Value;

/// A schema is followed into itself this many times.
const MOST_REPEATS: usize = 2;

/// How deep what is required is followed, and what is optional.
pub(super) const MAX_DEPTH: usize = 16;
pub(super) const MAX_OPTIONAL_DEPTH: usize = 8;

/// A schema is small while a case with all of it has no more values, and columns, than this.
const SMALL_BULK: usize = 600;
const SMALL_COLUMNS: usize = 100;

/// How many alternatives may be written in all.
const BUDGET: usize = 200_000;

/// How much of a schema is written out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    /// Every part, wherever it is used.
    Small,
    /// Each part once, and optional ones are rare. See `sharing`.
    Large,
}

pub(super) struct Translator<'t> {
    pub tree: &'t Tree,
    pub size: Size,
    /// The root's properties whose values travel as text.
    pub as_text: &'t [&'t str],
    pub rules: Vec<Node>,
    pub constraints: Vec<Node>,
    pub included: Vec<Node>,
    pub definitions: IndexMap<String, Node>,
    pub notes: Notes,
    /// The columns that combine and have no fields that do.
    pub leaves: Vec<Leaf>,
    /// How many columns combine.
    pub combined: usize,
    /// How many values a case with every part would have.
    pub bulk: usize,
    /// How often something valid has been left out. Where this rises, a column needs `alsoValid`.
    pub cuts: usize,
    /// The first optional part that was too deep.
    pub cut_at: Option<Span>,
    /// The values with too many alternatives.
    pub too_branched: Vec<Span>,
    pub shared: Shared,
    spent: usize,
}

pub(super) struct Leaf {
    pub path: String,
    pub draft: Draft,
    /// Its share of the translation's `bulk`.
    pub bulk: usize,
}

/// What is known of the parts that are used in several places.
#[derive(Default)]
pub(super) struct Shared {
    pub least_depths: HashMap<Likeness, usize>,
    /// The parts that have been written in full.
    pub tested: HashSet<Vec<Likeness>>,
    /// The schemas that have had a column, by id and not by likeness, and whether it was optional.
    pub met: HashSet<(Vec<Id>, bool)>,
    /// A few valid values of each part.
    pub samples: HashMap<Vec<Likeness>, Vec<Value>>,
    /// The parts whose samples are being looked for.
    pub sought: Vec<Vec<Likeness>>,
    /// The name of each part's definition.
    pub names: HashMap<Vec<Likeness>, String>,
    /// The definitions that are named, and still to be written.
    pub unwritten: Vec<(String, Vec<Id>)>,
    /// The name of each definition that a rule reads, by its content.
    pub for_rules: HashMap<Option<Value>, String>,
}

/// What a column is written for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Its values are tested.
    #[default]
    Test,
    /// Only a few of its values are needed.
    Sample,
    /// It gives no values, and only judges those from elsewhere.
    Judge,
}

/// Where a value stands.
#[derive(Debug, Clone, Default)]
pub(super) struct Place {
    /// The names that lead to it, if it is a column that combines.
    pub path: Option<Vec<String>>,
    /// The schemas of the values around it.
    pub around: Vec<Id>,
    pub depth: usize,
    /// How many arrays are around it.
    pub arrays: u32,
    pub is_optional: bool,
    /// It travels as text, where there is no null and no type.
    pub is_text: bool,
    pub purpose: Purpose,
}

impl Place {
    /// Whether it is a part of a request, such as the query, whose fields must be columns.
    pub fn is_group(&self) -> bool {
        self.is_text && self.depth == 1 && self.path.is_some()
    }

    /// The place of an item or a field that is judged as part of a whole.
    pub fn inside(&self, branch: &Branch, is_optional: bool) -> Place {
        let around = [&self.around[..], &branch.facts].concat();
        Place { path: None, around, depth: self.depth + 1, is_optional, ..*self }
    }
}

impl<'t> Translator<'t> {
    pub fn new(tree: &'t Tree, size: Size, as_text: &'t [&'t str]) -> Self {
        let least_depths = if size == Size::Large { least_depths(tree) } else { HashMap::new() };
        Translator {
            tree,
            size,
            as_text,
            rules: Vec::new(),
            constraints: Vec::new(),
            included: Vec::new(),
            definitions: IndexMap::new(),
            notes: Notes::default(),
            leaves: Vec::new(),
            combined: 0,
            bulk: 0,
            cuts: 0,
            cut_at: None,
            too_branched: Vec::new(),
            shared: Shared { least_depths, ..Shared::default() },
            spent: 0,
        }
    }

    /// Whether the schema has proved too large for this translation.
    pub fn is_spent(&self) -> bool {
        let is_large = self.bulk > SMALL_BULK || self.combined > SMALL_COLUMNS;
        self.spent > BUDGET || (self.size == Size::Small && is_large)
    }

    pub fn span(&self, ids: &[Id]) -> Span {
        self.tree[ids.first().copied().unwrap_or(ROOT)].span
    }

    /// The ways to meet all the schemas, or none if they are too many.
    pub fn branches(&mut self, ids: &[Id]) -> Vec<Branch> {
        checkpoint();
        let found = if self.is_spent() { Some(Vec::new()) } else { branches(self.tree, ids) };
        self.spent += 1 + found.as_ref().map_or(BUDGET / 100, Vec::len);
        if found.is_none() {
            self.too_branched.push(self.span(ids));
        }
        found.unwrap_or_default()
    }

    /// Whether the branch may be followed from here. Recursion and size put an end to it.
    pub fn goes_on(&mut self, branch: &Branch, place: &Place) -> bool {
        let repeats = |id: &Id| place.around.iter().filter(|&other| other == id).count();
        let is_recursive =
            self.size == Size::Small && branch.facts.iter().any(|id| repeats(id) >= MOST_REPEATS);
        let is_too_deep =
            place.depth > if place.is_optional { MAX_OPTIONAL_DEPTH } else { MAX_DEPTH };
        if is_too_deep && !is_recursive {
            self.cut_at = self.cut_at.or(Some(self.span(&branch.facts)));
        }
        let is_cut = is_recursive || is_too_deep || self.is_spent();
        self.cuts += usize::from(is_cut);
        !is_cut
    }

    /// Reserves a name among the definitions: that of the schema, or else the `fallback`.
    pub fn name_definition(&mut self, id: Option<Id>, fallback: &str) -> String {
        let tree = self.tree;
        let referred = id.and_then(|id| tree[*tree[id].all_of.first()?].name.as_deref());
        let stem = referred.unwrap_or(fallback).to_upper_camel_case();
        let mut names = (1..)
            .map(|n| if n == 1 && !stem.is_empty() { stem.clone() } else { format!("{stem}{n}") });
        let name = names.find(|name| !self.definitions.contains_key(name)).unwrap_or_default();
        self.definitions.insert(name.clone(), Node::object(Span::default(), []));
        name
    }
}
