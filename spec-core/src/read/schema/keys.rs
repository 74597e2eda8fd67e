//! The keys of an object: those that its schemas name, and others that test its limits.

use itertools::Itertools;

use super::branches::Branch;
use super::draft::Draft;
use super::translator::{Place, Purpose, Size, Translator};
use super::tree::{Id, Schema, Types};
use super::vocabulary::unsupported;
use crate::model::{Keys, Kind};
use crate::partition::{EXTRA_KEY, other_keys};
use crate::read::Node;
use crate::text::Pattern;
use crate::value::Value;

/// How many columns are made up to reach a number of properties.
const MOST_FILLERS: usize = 20;

pub(super) struct Key {
    pub name: String,
    pub role: Role,
}

pub(super) enum Role {
    /// It takes all the values of its schemas.
    Full,
    /// It stands for every key that is not named, and takes values only if something limits them.
    Extra,
    /// It is there for its name or to be counted, so one value will do.
    Token(Value),
}

impl<'t> Translator<'t> {
    /// The keys that the schemas name.
    pub fn named_keys(&self, ids: &[Id]) -> Vec<Key> {
        let tree = self.tree;
        let properties = ids.iter().flat_map(|&id| &tree[id].properties);
        // One that is still required is so by an alternative in which it is not `readOnly`.
        let is_required = |name| ids.iter().any(|&id| tree[id].required.contains(name));
        let read_only =
            properties.filter(|(name, id)| tree.is_read_only(*id) && !is_required(name));
        let read_only: Vec<&String> = read_only.map(|(name, _)| name).collect();
        let names = self.names(ids).filter(|name| !read_only.contains(name));
        names.map(|name| Key { name: name.clone(), role: Role::Full }).collect()
    }

    /// A key that the schemas do not name, if they limit those or there is no other.
    pub fn extra_key(&self, ids: &[Id], keys: &[Key]) -> Option<Key> {
        let is_wanted = keys.is_empty() || ids.iter().any(|&id| self.tree[id].additional.is_some());
        let mut names = (0..).map(|n| format!("{EXTRA_KEY}{}", "_".repeat(n)));
        let name = names.find(|extra| !self.names(ids).contains(extra))?;
        let is_new = keys.iter().all(|key| key.name != name);
        (is_wanted && is_new).then_some(Key { name, role: Role::Extra })
    }

    /// Every key of an object whose fields combine. `chosen` are the schemas in its choices.
    pub fn combined_keys(&mut self, base: &Branch, chosen: &[Id], place: &Place) -> Vec<Key> {
        let tree = self.tree;
        let ids = [&base.facts[..], chosen].concat();
        let mut keys = self.named_keys(&ids);
        if ids.iter().any(|&id| tree[id].limits_keys()) {
            let limiting = chosen.iter().filter(|&&id| tree[id].limits_keys());
            let limiting = limiting.map(|&id| Branch::common(tree, &[id]).0);
            let limits = self.read_limits(base, place);
            self.add_boundary_keys(&limits, &ids, &mut keys);
            for branch in limiting {
                let limits = self.read_limits(&branch, place);
                self.add_boundary_keys(&limits, &ids, &mut keys);
            }
            self.add_fillers(&limits, base, &ids, &mut keys);
        }
        let extra = self.extra_key(&ids, &keys);
        keys.extend(extra.filter(|extra| keys.is_empty() || base.allows_name(tree, &extra.name)));
        keys
    }

    /// The most properties that a test of the schemas' limits on them needs.
    pub fn largest_size(&self, ids: &[Id]) -> usize {
        let largest = |schema: &Schema| {
            schema.min_properties.max(schema.max_properties.map_or(0, |max| max.saturating_add(1)))
        };
        ids.iter().map(|&id| largest(&self.tree[id])).max().unwrap_or(0)
    }

    /// Writes what the branch says of the keys that it does not name.
    pub fn write_limits(&mut self, draft: &mut Draft, branch: &Branch, place: &Place) {
        let (tree, inside) = (self.tree, place.inside(branch, true));
        let additional: Vec<Id> =
            branch.schemas(tree).filter_map(|schema| schema.additional).collect();
        let patterned = branch.schemas(tree).flat_map(|schema| &schema.patterned);
        let names: Vec<Id> = branch.schemas(tree).filter_map(|schema| schema.names).collect();
        if tree.is_lost(
            &patterned
                .map(|&(_, id)| id)
                .chain([additional.clone(), names.clone()].concat())
                .collect_vec(),
        ) {
            draft.key("negatives", Value::text("none"));
        }
        if additional.iter().any(|&id| tree.types(id) == Types::NONE) {
            draft.value("otherKeys", Value::Bool(false));
        } else if !additional.is_empty() {
            draft.node("otherKeys", self.column(&additional, &inside).into_node());
        }

        let mut patterned = Vec::new();
        for pattern in self.patterns(branch) {
            let ids = branch.schemas(tree).flat_map(|schema| for_pattern(schema, pattern));
            patterned
                .push((pattern.source(), self.column(&ids.collect_vec(), &inside).into_node()));
        }
        if !patterned.is_empty() {
            draft.node("patternKeys", Node::object(self.span(&branch.facts), patterned));
        }

        if !names.is_empty() {
            let names = self.column(&names, &Place { is_text: false, ..inside });
            draft.node("keyNames", names.into_node());
        }
        let (min, max) = branch.sizes(tree);
        if min > 0 {
            draft.value("minKeys", Value::number(min));
        }
        max.inspect(|&max| draft.value("maxKeys", Value::number(max)));
    }

    /// A schema's `additionalProperties` exempts only what its own patterns match. So the patterns
    /// can be merged only if it has all of them, or none.
    pub fn check_patterns(&mut self, branch: &Branch) {
        let count = self.patterns(branch).len();
        for schema in branch.schemas(self.tree).filter(|schema| schema.additional.is_some()) {
            let own = schema.patterned.iter().unique_by(|(pattern, _)| pattern.source()).count();
            if own != 0 && own != count {
                let message = "`additionalProperties` is not supported where several schemas give \
                               one object different `patternProperties`";
                self.notes.push(unsupported(schema.span, message.into()));
            }
        }
    }

    fn names(&self, ids: &[Id]) -> impl Iterator<Item = &'t String> {
        let tree = self.tree;
        let properties = ids.iter().flat_map(move |&id| &tree[id].properties).map(|(name, _)| name);
        properties.chain(ids.iter().flat_map(move |&id| &tree[id].required)).unique()
    }

    fn patterns(&self, branch: &Branch) -> Vec<&'t Pattern> {
        let patterned = branch.schemas(self.tree).flat_map(|schema| &schema.patterned);
        patterned.map(|(pattern, _)| pattern).unique_by(|&pattern| pattern.source()).collect()
    }

    /// The limits as the model has them, so that the keys are those that a whole object would get.
    fn read_limits(&mut self, branch: &Branch, place: &Place) -> Keys {
        let mut draft = Draft::new(self.span(&branch.facts), Some(Kind::Object));
        let purpose = if self.size == Size::Large { Purpose::Sample } else { place.purpose };
        self.write_limits(&mut draft, branch, &Place { purpose, ..place.clone() });
        draft.read().map(|field| field.keys.clone()).unwrap_or_default()
    }

    fn add_boundary_keys(&self, limits: &Keys, ids: &[Id], keys: &mut Vec<Key>) {
        let others = other_keys(limits, self.names(ids).map(String::as_str));
        let stand_ins =
            others.stand_ins().into_iter().map(|field| (field.name.clone(), Role::Full));
        let tokens = others.boundaries().map(|(name, value)| (name, Role::Token(value)));
        for (name, role) in stand_ins.chain(tokens) {
            if can_name_a_column(&name) && keys.iter().all(|key| key.name != name) {
                keys.push(Key { name, role });
            }
        }
    }

    fn add_fillers(&mut self, limits: &Keys, base: &Branch, ids: &[Id], keys: &mut Vec<Key>) {
        let (tree, size) = (self.tree, self.largest_size(ids));
        let can_be_there = |key: &&Key| {
            base.allows_name(tree, &key.name)
                && base.property(tree, &key.name).iter().all(|&id| tree.types(id) != Types::NONE)
        };
        let lacking = size.saturating_sub(keys.iter().filter(can_be_there).count());
        let taken = keys.iter().map(|key| &key.name).chain(self.names(ids)).map(String::as_str);
        let mut fillers = other_keys(limits, taken).fillers(lacking.min(MOST_FILLERS) + 1);
        fillers.retain(|(name, _)| can_name_a_column(name));
        if lacking > MOST_FILLERS && fillers.len() >= MOST_FILLERS {
            let message = format!(
                "this object's number of properties is not tested: that takes more than \
                 {MOST_FILLERS} keys that its schema does not name"
            );
            self.notes.warn(self.span(ids), message, "make it a property of another object");
            // Enough for the minimum are still needed.
            fillers.truncate(base.sizes(tree).0);
        }
        let fillers = fillers.into_iter().take(lacking.min(MOST_FILLERS));
        keys.extend(fillers.map(|(name, value)| Key { name, role: Role::Token(value) }));
    }
}

/// The schema's parts that apply to a key that it does not name, and that matches the pattern.
fn for_pattern(schema: &Schema, pattern: &Pattern) -> Vec<Id> {
    let own = schema.patterned.iter().filter(|(own, _)| own == pattern);
    let ids: Vec<Id> = own.map(|&(_, id)| id).collect();
    if ids.is_empty() { Vec::from_iter(schema.additional) } else { ids }
}

fn can_name_a_column(name: &str) -> bool {
    !name.trim().is_empty()
}
