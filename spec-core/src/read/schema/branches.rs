//! Multiplies `anyOf`, `oneOf` and `if` out, into alternatives without a choice left in them.

use super::tree::{Choice, Id, Schema, Tree, Types};

const MAX_BRANCHES: usize = 256;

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

    /// The schemas that apply to the property with this name.
    pub fn property(&self, tree: &Tree, name: &str) -> Vec<Id> {
        self.schemas(tree).flat_map(|schema| schema.property(name)).collect()
    }

    pub fn requires(&self, tree: &Tree, name: &str) -> bool {
        self.schemas(tree).any(|schema| tree.required(schema).any(|required| required == name))
    }

    pub fn allows_name(&self, tree: &Tree, name: &str) -> bool {
        self.schemas(tree).all(|schema| tree.allows_name(schema, name))
    }

    /// The fewest and the most properties.
    pub fn sizes(&self, tree: &Tree) -> (usize, Option<usize>) {
        let min = self.schemas(tree).map(|schema| schema.min_properties).max();
        (min.unwrap_or(0), self.schemas(tree).filter_map(|schema| schema.max_properties).min())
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

/// Gives nothing where there would be too many.
pub(super) fn branches(tree: &Tree, ids: &[Id]) -> Option<Vec<Branch>> {
    let (mut pending, mut done, mut steps) = (vec![Branch::common(tree, ids)], Vec::new(), 0);
    while let Some((branch, mut choices)) = pending.pop() {
        steps += 1;
        if done.len() > MAX_BRANCHES || steps > 20 * MAX_BRANCHES {
            return None;
        }
        let Some((_, choice)) = choices.pop() else {
            done.push(branch);
            continue;
        };
        for (taken, excluded) in ways(choice).into_iter().rev() {
            let (mut branch, mut choices) = (branch.clone(), choices.clone());
            taken.into_iter().for_each(|id| branch.absorb(tree, id, &mut choices));
            branch.excluded.extend(excluded);
            if branch.types != Types::NONE {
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
