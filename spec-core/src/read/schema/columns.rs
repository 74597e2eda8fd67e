//! Writes the schemas that apply to one value as a column.

use indexmap::IndexMap;
use itertools::Itertools;

use super::branches::{Branch, branches};
use super::list;
use super::tree::{Id, Tree, Types};
use crate::error::{Notes, Span};
use crate::read::Node;
use crate::spec::Kind;
use crate::value::Value;

/// A schema is followed into itself this many times.
const MOST_REPEATS: usize = 2;

/// How deep what is required is followed, and how many columns may be written in all.
const MAX_DEPTH: usize = 16;
const BUDGET: usize = 10_000;

const MOST_EXAMPLES: usize = 2;

pub(super) struct Translator<'t> {
    pub tree: &'t Tree,
    pub as_text: &'t [&'t str],
    pub rules: Vec<Node>,
    pub definitions: IndexMap<String, Node>,
    pub notes: Notes,
    /// The columns that combine.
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
    pub is_text: bool,
}

impl Place {
    /// The place of an item or a field that is judged as part of a whole.
    pub fn inside(&self, branch: &Branch, is_optional: bool) -> Place {
        let around = [&self.around[..], &branch.facts].concat();
        Place { path: None, around, depth: self.depth + 1, is_optional, is_text: self.is_text }
    }
}

/// A column, as its keys and those of its `values`.
#[derive(Debug, Clone)]
pub(super) struct Draft {
    span: Span,
    keys: Vec<(&'static str, Node)>,
    values: Vec<(&'static str, Node)>,
    /// False if it is sure to have no valid value.
    pub has_values: bool,
}

impl Draft {
    pub fn new(span: Span, kind: Option<Kind>) -> Draft {
        let mut draft = Draft { span, keys: Vec::new(), values: Vec::new(), has_values: true };
        kind.inspect(|kind| draft.key("type", Value::text(kind.as_str())));
        draft
    }

    pub fn listing(span: Span, valid: Vec<Value>) -> Draft {
        let mut draft = Draft { has_values: !valid.is_empty(), ..Draft::new(span, None) };
        draft.value("valid", Value::Array(valid));
        draft
    }

    pub fn key(&mut self, key: &'static str, value: Value) {
        self.keys.push((key, Node::of(&value, self.span)));
    }

    pub fn value(&mut self, key: &'static str, value: Value) {
        self.node(key, Node::of(&value, self.span));
    }

    pub fn node(&mut self, key: &'static str, node: Node) {
        self.values.retain(|(other, _)| *other != key);
        self.values.push((key, node));
    }

    pub fn nodes(&mut self, key: &'static str, drafts: Vec<Draft>) {
        if !drafts.is_empty() {
            self.node(key, list(self.span, drafts.into_iter().map(Draft::into_node).collect()));
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.values.iter().chain(&self.keys).find(|(own, _)| *own == key).map(|(_, node)| node)
    }

    pub fn named(mut self, name: &str, optional: Option<bool>) -> Draft {
        self.keys.insert(0, ("name", Node::of(&Value::text(name), self.span)));
        optional.inspect(|&optional| self.key("optional", Value::Bool(optional)));
        self
    }

    pub fn into_node(self) -> Node {
        let values =
            (!self.values.is_empty()).then(|| ("values", Node::object(self.span, self.values)));
        Node::object(self.span, self.keys.into_iter().chain(values))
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
        self.tree[ids.first().copied().unwrap_or(super::tree::ROOT)].span
    }

    /// A column with the values that every one of the schemas accepts, and some that they do not.
    pub fn column(&mut self, ids: &[Id], place: &Place) -> Draft {
        let combining = place.path.as_ref().and_then(|_| self.combining(ids));
        let Some(object) = combining else { return self.whole_column(ids, place) };
        let mut draft = self.combined_object(&object, place);
        self.add_negatives(&mut draft, ids, place);
        draft
    }

    /// The same, with objects as whole values.
    pub fn whole_column(&mut self, ids: &[Id], place: &Place) -> Draft {
        let mut draft = self.whole(ids, place);
        self.add_negatives(&mut draft, ids, place);
        draft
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

    /// A column whose values are judged whole. It says nothing of null.
    fn whole(&mut self, ids: &[Id], place: &Place) -> Draft {
        let (tree, span) = (self.tree, self.span(ids));
        let branches = branches(tree, ids).unwrap_or_else(|| {
            self.spent += BUDGET;
            Vec::new()
        });
        self.spent += 1 + branches.len();
        let (mut listed, mut alternatives) = (Vec::new(), Vec::new());
        for (at, branch) in branches.iter().enumerate() {
            match branch.schemas(tree).find_map(|schema| schema.listed.as_ref()) {
                Some(values) => listed.extend(values.iter().cloned()),
                None => match self.decimal_text(branch, &branches[..at]) {
                    Some(text) => alternatives.push(text),
                    None => alternatives.extend(self.alternatives(branch, place, &mut listed)),
                },
            }
        }
        let examples = branches
            .iter()
            .flat_map(|branch| branch.schemas(tree))
            .flat_map(|schema| &schema.examples);
        let is_valid = |value: &Value| *value != Value::Null && tree.accepts_all(ids, value);
        let examples: Vec<Value> = examples
            .filter(|value| is_valid(value))
            .unique()
            .take(MOST_EXAMPLES)
            .cloned()
            .collect();
        listed.retain(is_valid);
        if alternatives.is_empty() && !listed.is_empty() {
            return Draft::listing(span, examples.into_iter().chain(listed).unique().collect());
        }
        let is_object = |draft: &Draft| draft.get("columns").is_some();
        let mut draft = match &alternatives[..] {
            [] => return Draft::listing(span, Vec::new()),
            [only] if listed.is_empty() && !(place.path.is_some() && is_object(only)) => {
                alternatives.remove(0)
            }
            _ => {
                alternatives.extend(
                    (!listed.is_empty())
                        .then(|| Draft::listing(span, listed.into_iter().unique().collect())),
                );
                let mut union = Draft::new(span, None);
                union.nodes("anyOf", alternatives);
                union
            }
        };
        // An example may go deeper than recursion is followed, where it would be misjudged.
        let is_scalar = |value: &Value| !matches!(value, Value::Array(_) | Value::Object(_));
        let is_shallow = |value: &Value| match value {
            Value::Array(items) => items.iter().all(is_scalar),
            _ => value.entries().iter().all(|(_, value)| is_scalar(value)),
        };
        let examples: Vec<Value> = examples.into_iter().filter(is_shallow).collect();
        if !examples.is_empty() && draft.get("valid").is_none() {
            draft.value("examples", Value::Array(examples));
        }
        draft
    }

    /// One column for each type that the branch has something to say of.
    fn alternatives(
        &mut self,
        branch: &Branch,
        place: &Place,
        listed: &mut Vec<Value>,
    ) -> Vec<Draft> {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        let is_declared = branch.schemas(tree).any(|schema| schema.types.is_some());
        let kinds = Kind::JSON.into_iter().filter(|&kind| branch.types.meets(Types::of(kind)));
        let (spoken, others): (Vec<Kind>, Vec<Kind>) = kinds.partition(|&kind| {
            is_declared || branch.schemas(tree).any(|schema| schema.speaks_of(kind))
        });
        let mut drafts = Vec::new();
        for &kind in &spoken {
            match kind {
                Kind::Boolean => listed.extend(kind.samples()),
                _ => drafts
                    .extend(self.form(kind, branch, place).map(|draft| (draft, Types::of(kind)))),
            }
        }
        if !others.is_empty() {
            let names =
                Value::Array(others.iter().map(|kind| Value::text(kind.as_str())).collect());
            match &mut drafts[..] {
                _ if spoken.is_empty() => {
                    drafts.push((Draft::new(span, Some(Kind::Any)), Types::ALL))
                }
                [(only, types)] => {
                    only.value("otherTypes", names);
                    *types = Types::ALL;
                }
                _ => {
                    let mut rest = Draft::new(span, None);
                    rest.value("otherTypes", names);
                    drafts.push((rest, Types::ALL));
                }
            }
        }
        let exclude = |(mut draft, types): (Draft, Types)| {
            let overlapping = branch.excluded.iter().filter(|&&other| {
                tree.types(other).meets(types & branch.types) && !self.is_told_apart(branch, other)
            });
            let others: Vec<Id> = overlapping.copied().collect();
            let whole = Place { path: None, is_optional: false, ..place.clone() };
            let others = others.into_iter().map(|other| self.whole(&[other], &whole));
            draft.nodes("not", others.filter(|other| other.has_values).collect());
            draft
        };
        drafts.into_iter().map(exclude).collect()
    }

    /// Whether a required property with listed values, a discriminator, keeps the other out.
    fn is_told_apart(&self, branch: &Branch, other: Id) -> bool {
        let tree = self.tree;
        let mut theirs = Branch { facts: Vec::new(), excluded: Vec::new(), types: Types::ALL };
        theirs.absorb(tree, other, &mut Vec::new());
        let tells = |name: &String| {
            let listed = branch
                .schemas(tree)
                .find_map(|schema| tree[schema.property(name)?].listed.as_ref());
            let against: Vec<Id> =
                theirs.schemas(tree).filter_map(|schema| schema.property(name)).collect();
            listed
                .is_some_and(|values| values.iter().all(|value| !tree.accepts_all(&against, value)))
        };
        branch.types == Types::of(Kind::Object)
            && branch.schemas(tree).flat_map(|schema| &schema.required).any(tells)
    }
}
