//! Multiplies `anyOf`, `oneOf` and `if` out, into alternatives without a choice left in them.

use super::tree::{Choice, Id, Schema, Tree, Types};
use crate::model::Kind;
use crate::value::Value;

/// Beyond those of the widest single choice, which cost no more than their own text.
pub(super) const MAX_BRANCHES: usize = 256;

/// The values that meet the own keywords of every fact, and are accepted by none of `excluded`.
#[derive(Debug, Clone)]
pub(super) struct Branch {
    pub facts: Vec<Id>,
    pub excluded: Vec<Id>,
    pub types: Types,
}

/// Choices that are still to be made, each with its schema.
pub(super) type Choices<'t> = Vec<(Id, &'t Choice)>;

impl Branch {
    /// What holds of every value that meets the schemas, whichever way their choices go.
    pub fn common<'t>(tree: &'t Tree, ids: &[Id]) -> (Branch, Choices<'t>) {
        let mut branch = Branch { facts: Vec::new(), excluded: Vec::new(), types: Types::ALL };
        let mut choices = Vec::new();
        ids.iter().for_each(|&id| branch.absorb(tree, id, &mut choices));
        (branch, choices)
    }

    pub fn schemas<'t>(&self, tree: &'t Tree) -> impl Iterator<Item = &'t Schema> + Clone {
        self.facts.iter().map(|&id| &tree[id])
    }

    pub fn accepts(&self, tree: &Tree, value: &Value) -> bool {
        tree.accepts_all(&self.facts, value)
            && !self.excluded.iter().any(|&other| tree.accepts(other, value))
    }

    /// The schemas that apply to the item at this position.
    pub fn item(&self, tree: &Tree, at: usize) -> Vec<Id> {
        self.schemas(tree).filter_map(|schema| schema.item(at)).collect()
    }

    /// The schemas that apply to the property with this name.
    pub fn property(&self, tree: &Tree, name: &str) -> Vec<Id> {
        self.schemas(tree).flat_map(|schema| schema.property(name)).collect()
    }

    pub fn requires(&self, tree: &Tree, name: &str) -> bool {
        self.schemas(tree).any(|schema| schema.required.iter().any(|required| required == name))
    }

    pub fn allows_name(&self, tree: &Tree, name: &str) -> bool {
        self.schemas(tree).all(|schema| tree.allows_name(schema, name))
    }

    /// The fewest and the most properties.
    pub fn sizes(&self, tree: &Tree) -> (usize, Option<usize>) {
        let min = self.schemas(tree).map(|schema| schema.min_properties).max();
        (min.unwrap_or(0), self.schemas(tree).filter_map(|schema| schema.max_properties).min())
    }

    /// Whether a required property is held to listed values that contradict each other. Most ways
    /// through a row of `if`s on one property end so.
    fn is_contradictory(&self, tree: &Tree, newest: &[Id]) -> bool {
        let mut named = newest.iter().flat_map(|&id| &tree[id].properties);
        self.types == Types::of(Kind::Object)
            && named.any(|(name, id)| {
                tree[*id].listed.is_some()
                    && self.requires(tree, name)
                    && tree[*id]
                        .listed
                        .iter()
                        .flatten()
                        .all(|value| !tree.accepts_all(&self.property(tree, name), value))
            })
    }

    /// Adds the schema and those of its `allOf`, and puts their choices aside.
    pub fn absorb<'t>(&mut self, tree: &'t Tree, id: Id, choices: &mut Choices<'t>) {
        if self.facts.contains(&id) {
            return;
        }
        self.facts.push(id);
        self.types = self.types & tree.types(id);
        choices.extend(tree[id].choices.iter().map(|choice| (id, choice)));
        tree[id].all_of.iter().for_each(|&part| self.absorb(tree, part, choices));
    }
}

/// All the values that the schemas accept, if one of them lists its values.
pub(super) fn listed_values(tree: &Tree, ids: &[Id]) -> Option<Vec<Value>> {
    let common = Branch::common(tree, ids).0;
    let listed =
        common.schemas(tree).filter_map(|it| it.listed.as_ref()).min_by_key(|it| it.len())?;
    Some(listed.iter().filter(|value| tree.accepts_all(ids, value)).cloned().collect())
}

/// Gives nothing where there would be too many.
pub(super) fn branches(tree: &Tree, ids: &[Id]) -> Option<Vec<Branch>> {
    let (mut pending, mut done, mut steps) = (vec![Branch::common(tree, ids)], Vec::new(), 0);
    let mut widest = 0;
    while let Some((branch, mut choices)) = pending.pop() {
        steps += 1;
        if done.len() > MAX_BRANCHES + widest || steps > 20 * (MAX_BRANCHES + widest) {
            return None;
        }
        let Some((_, choice)) = choices.pop() else {
            done.push(branch);
            continue;
        };
        let (ways, known) = (ways(choice), branch.facts.len());
        widest = widest.max(ways.len());
        for (taken, excluded) in ways.into_iter().rev() {
            let (mut branch, mut choices) = (branch.clone(), choices.clone());
            taken.into_iter().for_each(|id| branch.absorb(tree, id, &mut choices));
            // Where `type: object` is left out, the other parts of a `oneOf` take all else too.
            let taken_by_others = excluded.iter().map(|&id| tree.unlimited_types(id));
            if taken_by_others.fold(branch.types, Types::without) == Types::of(Kind::Object) {
                branch.types = Types::of(Kind::Object);
            }
            branch.excluded.extend(excluded);
            if branch.types != Types::NONE && !branch.is_contradictory(tree, &branch.facts[known..])
            {
                pending.push((branch, choices));
            }
        }
    }
    Some(done)
}

/// Each way to meet the choice: the schemas that then hold, and those that do not.
fn ways(choice: &Choice) -> Vec<(Vec<Id>, Vec<Id>)> {
    match choice {
        Choice::AnyOf(parts) => parts.iter().map(|&part| (vec![part], Vec::new())).collect(),
        Choice::OneOf(parts) => (0..parts.len())
            .map(|at| (vec![parts[at]], [&parts[..at], &parts[at + 1..]].concat()))
            .collect(),
        Choice::Not(part) => vec![(Vec::new(), vec![*part])],
        Choice::If { condition, then, otherwise, .. } => {
            vec![
                ([*condition].into_iter().chain(*then).collect(), Vec::new()),
                (Vec::from_iter(*otherwise), vec![*condition]),
            ]
        }
    }
}
