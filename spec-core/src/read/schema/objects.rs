//! Writes objects: as fields that combine like columns where that is exact, else as whole values.

use itertools::Itertools;

use super::branches::{Branch, Choices};
use super::draft::Draft;
use super::keys::{Key, Role};
use super::rules::Subject;
use super::translator::{Place, Translator};
use super::tree::{Choice, Id, Schema, Types};
use crate::model::Kind;
use crate::read::Node;
use crate::value::Value;

/// A nested object is tested whole if a limit on its size takes more keys than this to reach.
const FEW_FILLERS: usize = 4;

/// The same if a rule would have to count more optional fields than this.
const MOST_COUNTED: usize = 12;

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

    /// Whether the object's keys would make poor columns, as those of a map do.
    pub fn is_better_whole(&self, Combining { base, .. }: &Combining) -> bool {
        let (tree, named) = (self.tree, self.named_keys(&base.facts));
        let is_map =
            |schema: &Schema| schema.names.is_some() || (named.is_empty() && schema.limits_keys());
        let required = named.iter().filter(|key| base.requires(tree, &key.name)).count();
        let size = self.largest_size(&base.facts);
        base.schemas(tree).any(is_map)
            || size > named.len() + FEW_FILLERS
            || (size > required + 1 && named.len() - required > MOST_COUNTED)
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

    /// Gives nothing if a required field has no valid value, or no number of fields is right.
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
        for Key { name, role } in self.combined_keys(base, &chosen, place) {
            let is_required = base.requires(tree, &name);
            let is_group = prefix.is_empty() && self.as_text.contains(&name.as_str());
            let path = [&prefix[..], std::slice::from_ref(&name)].concat();
            let inside =
                Place { is_text: place.is_text || is_group, ..place.inside(base, !is_required) };
            let ids = base.property(tree, &name);
            // A rule can only judge an object whole, so then its fields cannot combine.
            let is_judged = chosen.iter().any(|&id| !tree[id].property(&name).is_empty());
            let own = Place { path: Some(path.clone()), ..inside.clone() };
            let is_extra = matches!(role, Role::Extra);
            let mut draft = match role {
                Role::Token(value) => self.token(base, &name, value),
                _ if !base.allows_name(tree, &name) => self.token(base, &name, Value::text("text")),
                _ if is_judged => self.whole_column(&ids, &own),
                Role::Extra if ids.is_empty() => Draft::listing(self.span(&base.facts), Vec::new()),
                _ => self.column(&ids, &own),
            };
            if is_required && !draft.has_values {
                return None;
            }
            if is_extra {
                draft.key("extra", Value::Bool(true));
            }
            self.combined += 1;
            subjects.push(Subject::new(path, ids, &draft, is_required, inside));
            fields.push(draft.named(&name, (!is_group).then_some(!is_required)).into_node());
        }
        self.add_size_rules(base, &prefix, &subjects)?;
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
        let mut keys = self.named_keys(&branch.facts);
        let (min, max) = branch.sizes(tree);
        let required = keys.iter().filter(|key| branch.requires(tree, &key.name)).count();
        if max.is_some_and(|max| min.max(required) > max) {
            return None;
        }
        if !branch.schemas(tree).any(Schema::limits_keys) {
            keys.extend(self.extra_key(&branch.facts, &keys));
        }
        let mut fields = Vec::new();
        for Key { name, .. } in keys {
            let is_required = branch.requires(tree, &name);
            let draft = if branch.allows_name(tree, &name) {
                self.column(&branch.property(tree, &name), &place.inside(branch, !is_required))
            } else {
                self.token(branch, &name, Value::text("text"))
            };
            if is_required && !draft.has_values {
                return None;
            }
            fields.push(draft.named(&name, Some(!is_required)));
        }
        let mut draft = Draft::new(self.span(&branch.facts), Some(Kind::Object));
        draft.nodes("columns", fields);
        self.check_patterns(branch);
        self.write_limits(&mut draft, branch, place);
        Some(draft)
    }

    /// A field with this one value, valid or not.
    fn token(&self, branch: &Branch, name: &str, value: Value) -> Draft {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        if branch.allows_name(tree, name) && tree.accepts_all(&branch.property(tree, name), &value)
        {
            return Draft::listing(span, vec![value]);
        }
        let mut draft = Draft::listing(span, Vec::new());
        draft.value("invalid", Value::Array(vec![value]));
        draft
    }
}
