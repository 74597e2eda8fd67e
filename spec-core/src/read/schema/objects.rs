//! Writes objects: as fields that combine like columns where that is exact, else as whole values.

use itertools::Itertools;

use super::branches::{Branch, Choices};
use super::draft::Draft;
use super::rules::Subject;
use super::translator::{Place, Translator};
use super::tree::{Choice, Id, Schema, Types};
use crate::read::Node;
use crate::spec::Kind;
use crate::value::Value;

/// Stands for every key that the schema does not name.
const EXTRA_KEY: &str = "extraKey";

/// What always holds of an object, and the choices that become rules, each with its schema.
pub(super) struct Combining<'t> {
    base: Branch,
    choices: Choices<'t>,
}

impl<'t> Translator<'t> {
    /// The schemas as an object whose fields can combine, if they describe nothing else but null.
    pub fn combining(&self, ids: &[Id]) -> Option<Combining<'t>> {
        let (tree, object) = (self.tree, Types::of(Kind::Object));
        let (mut base, mut pending) = Branch::common(tree, ids);
        let mut choices = Vec::new();
        let says = |is_sought: &dyn Fn(&Schema) -> bool| {
            ids.iter().any(|&id| tree.any_beside(id, is_sought))
        };
        let is_object = base.types & (object | Types::NULL) == base.types
            || (base.types == Types::ALL && says(&|schema| schema.speaks_of(Kind::Object)));
        let lists_objects = says(&|schema| {
            schema.listed.iter().flatten().any(|value| matches!(value, Value::Object(_)))
        });
        if !base.types.meets(object) || !is_object || lists_objects {
            return None;
        }
        while let Some((owner, choice)) = pending.pop() {
            let (Choice::AnyOf(parts) | Choice::OneOf(parts)) = choice else {
                choices.push((owner, choice));
                continue;
            };
            // "This object or null" leaves an object no choice.
            match parts.iter().filter(|&&part| tree.types(part).meets(object)).exactly_one() {
                Ok(&only) => base.absorb(tree, only, &mut pending),
                Err(_) => choices.push((owner, choice)),
            }
        }
        choices.reverse();
        Some(Combining { base, choices })
    }

    pub fn combined_object(&mut self, object: &Combining, place: &Place) -> Draft {
        let span = self.span(&object.base.facts);
        let rules_before = self.rules.len();
        let fields = if self.goes_on(&object.base, place) {
            self.combined_fields(object, place)
        } else {
            None
        };
        let Some(fields) = fields else {
            self.rules.truncate(rules_before);
            return Draft::listing(span, Vec::new());
        };
        let mut draft = Draft::new(span, Some(Kind::Object));
        draft.node("columns", Node::list(span, fields));
        draft
    }

    /// Gives nothing if a required field has no valid value.
    pub fn combined_fields(
        &mut self,
        Combining { base, choices }: &Combining,
        place: &Place,
    ) -> Option<Vec<Node>> {
        let tree = self.tree;
        let mut chosen: Vec<Id> = choices.iter().flat_map(|(_, choice)| choice.parts()).collect();
        let mut at = 0;
        while let Some(&id) = chosen.get(at) {
            chosen.extend(tree[id].beside());
            at += 1;
        }
        let prefix = place.path.clone().unwrap_or_default();
        let (mut fields, mut subjects) = (Vec::new(), Vec::new());
        for name in self.keys(&[&base.facts[..], &chosen].concat()) {
            let is_required =
                base.schemas(tree).any(|schema| tree.required(schema).contains(&name));
            let is_group = prefix.is_empty() && self.as_text.contains(&name.as_str());
            let path = [&prefix[..], std::slice::from_ref(&name)].concat();
            let inside =
                Place { is_text: place.is_text || is_group, ..place.inside(base, !is_required) };
            let ids: Vec<Id> =
                base.schemas(tree).filter_map(|schema| schema.property(&name)).collect();
            // A rule can only judge an object whole, so then its fields cannot combine.
            let is_judged = chosen.iter().any(|&id| tree[id].property(&name).is_some());
            let own = Place { path: Some(path.clone()), ..inside.clone() };
            let mut draft =
                if is_judged { self.whole_column(&ids, &own) } else { self.column(&ids, &own) };
            if is_required && !draft.has_values {
                return None;
            }
            if name.starts_with(EXTRA_KEY) && ids.is_empty() && !is_judged {
                draft = Draft::listing(self.span(&base.facts), Vec::new());
            }
            self.combined += 1;
            subjects.push(Subject::new(path, ids, &draft, is_required, inside));
            fields.push(draft.named(&name, (!is_group).then_some(!is_required)).into_node());
        }
        for (owner, choice) in choices {
            self.add_rule(tree[*owner].span, choice, &prefix, &subjects);
        }
        Some(fields)
    }

    pub fn whole_object(&mut self, branch: &Branch, place: &Place) -> Option<Draft> {
        let tree = self.tree;
        if !self.goes_on(branch, place) {
            return None;
        }
        let mut fields = Vec::new();
        for name in self.keys(&branch.facts) {
            let is_required =
                branch.schemas(tree).any(|schema| tree.required(schema).contains(&name));
            let ids: Vec<Id> =
                branch.schemas(tree).filter_map(|schema| schema.property(&name)).collect();
            let draft = self.column(&ids, &place.inside(branch, !is_required));
            if is_required && !draft.has_values {
                return None;
            }
            fields.push(draft.named(&name, Some(!is_required)));
        }
        let mut draft = Draft::new(self.span(&branch.facts), Some(Kind::Object));
        draft.nodes("columns", fields);
        let additional: Vec<Id> =
            branch.schemas(tree).filter_map(|schema| schema.additional).collect();
        if additional.iter().any(|&id| tree.types(id) == Types::NONE) {
            draft.value("otherKeys", Value::Bool(false));
        } else if !additional.is_empty() {
            draft.node(
                "otherKeys",
                self.column(&additional, &place.inside(branch, true)).into_node(),
            );
        }
        Some(draft)
    }

    /// The keys that the schemas name, and one that they do not if they limit those or name none.
    fn keys(&self, ids: &[Id]) -> Vec<String> {
        let tree = self.tree;
        let schemas = || ids.iter().map(|&id| &tree[id]);
        let properties = || schemas().flat_map(|schema| &schema.properties);
        let named =
            properties().map(|(name, _)| name).chain(schemas().flat_map(|schema| &schema.required));
        let mut keys: Vec<String> = named.unique().cloned().collect();
        let extra = (0..)
            .map(|n| format!("{EXTRA_KEY}{}", "_".repeat(n)))
            .find(|extra| !keys.contains(extra));
        keys.retain(|key| !properties().any(|(name, id)| name == key && tree.is_read_only(*id)));
        if keys.is_empty() || schemas().any(|schema| schema.additional.is_some()) {
            keys.extend(extra);
        }
        keys
    }
}
