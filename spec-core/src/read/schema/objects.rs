//! Writes objects: as fields that combine like columns where that is exact, else as whole values.

use itertools::Itertools;

use super::branches::{Branch, Choices};
use super::draft::Draft;
use super::keys::{Key, Role};
use super::rules::{Property, write_one_of};
use super::translator::{Leaf, Place, Purpose, Size, Translator};
use super::tree::{Choice, Id, Schema, Types};
use super::unions::{Union, Usage};
use crate::expr::write_name;
use crate::model::Kind;
use crate::read::Node;
use crate::value::Value;

/// A nested object is tested whole if a limit on its size takes more keys than this to reach.
const FEW_FILLERS: usize = 4;

/// The same if a rule would have to count more optional fields than this.
const MOST_COUNTED: usize = 12;

/// In a large schema, a nested object is tested whole past this depth, or this many columns in all.
const DEEPEST_COMBINED: usize = 2;
const MOST_COMBINED: usize = 150;

/// What always holds of an object, and the choices that become rules, each with its schema.
pub(super) struct Combining<'t> {
    base: Branch,
    choices: Choices<'t>,
    /// One more choice, which a tag makes. Its variants' fields are columns with a `when`.
    union: Option<Union>,
}

impl<'t> Translator<'t> {
    /// The schemas as an object whose fields can combine, if they describe nothing else but null.
    pub fn combining(&self, ids: &[Id], seeks_union: bool) -> Option<Combining<'t>> {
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
        let found = choices.iter().enumerate().filter(|_| seeks_union).find_map(
            |(at, &(owner, choice))| Some((at, Union::of(tree, &base, tree[owner].span, choice)?)),
        );
        let union = found.map(|(at, union)| {
            choices.remove(at);
            union
        });
        Some(Combining { base, choices, union })
    }

    /// Whether the object's keys would make poor columns, as those of a map do.
    fn is_better_whole(&self, Combining { base, union, .. }: &Combining, place: &Place) -> bool {
        let (tree, named) = (self.tree, self.named_keys(&base.facts));
        let is_map =
            |schema: &Schema| schema.names.is_some() || (named.is_empty() && schema.limits_keys());
        let required = named.iter().filter(|key| base.requires(tree, &key.name)).count();
        let size = self.largest_size(&base.facts);
        let width = self.named_keys(&tree.with_all_beside(base.facts.iter().copied())).len();
        let is_too_much = self.size == Size::Large
            && (place.depth > DEEPEST_COMBINED || self.combined + width > MOST_COMBINED);
        let has_clash = union.as_ref().is_some_and(|union| union.has_clash(tree));
        base.schemas(tree).any(is_map)
            || size > named.len() + FEW_FILLERS
            || (size > required + 1 && named.len() - required > MOST_COUNTED)
            || (!place.is_group() && (is_too_much || has_clash))
    }

    /// A nested object whose fields combine, unless it is better tested whole.
    pub fn combined_object(&mut self, ids: &[Id], place: &Place) -> Option<Draft> {
        let object = self.combining(ids, true).filter(|it| !self.is_better_whole(it, place))?;
        let (span, cuts) = (self.span(&object.base.facts), self.cuts);
        let goes_on = self.goes_on(&object.base, place);
        match goes_on.then(|| self.combined_fields(&object, place)).flatten() {
            Some(fields) => {
                let mut draft = Draft::new(span, Some(Kind::Object));
                draft.node("columns", Node::list(span, fields));
                Some(draft)
            }
            // Its other variants may have values.
            None if goes_on && object.union.is_some() => None,
            None => {
                let mut draft = Draft::listing(span, Vec::new());
                if self.cuts > cuts {
                    self.admit_rest(&mut draft, ids);
                }
                Some(draft)
            }
        }
    }

    /// Gives nothing if a required field has no valid value, or no number of fields is right.
    pub fn combined_fields(&mut self, object: &Combining, place: &Place) -> Option<Vec<Node>> {
        let (rules, leaves, combined) = (self.rules.len(), self.leaves.len(), self.combined);
        let (constraints, included) = (self.constraints.len(), self.included.len());
        let fields = self.fields_with_rules(object, place);
        if fields.is_none() && !self.is_spent() {
            self.rules.truncate(rules);
            self.constraints.truncate(constraints);
            self.included.truncate(included);
            self.leaves.truncate(leaves);
            self.combined = combined;
        }
        fields
    }

    fn fields_with_rules(&mut self, object: &Combining, place: &Place) -> Option<Vec<Node>> {
        let (tree, Combining { base, choices, union }) = (self.tree, object);
        let chosen = tree.with_all_beside(choices.iter().flat_map(|(_, choice)| choice.parts()));
        let variants = union.iter().flat_map(|union| &union.variants).map(|variant| variant.id);
        let uncertain = [chosen.clone(), tree.with_all_beside(variants)].concat();
        let outside = [&base.facts[..], &chosen].concat();
        let keys = self.combined_keys(base, &uncertain, place);
        self.combined += keys.len();

        let (mut fields, mut properties, mut usages) = (Vec::new(), Vec::new(), Vec::new());
        for key in keys {
            let usage = union.as_ref().map(|union| union.usage(tree, &outside, &key.name));
            let (field, property) = self.field(object, &chosen, key, usage.as_ref(), place)?;
            fields.push(field);
            properties.push(property);
            usages.extend(usage);
        }
        let prefix = place.path.clone().unwrap_or_default();
        self.add_size_rules(base, &prefix, &properties)?;
        for (owner, choice) in choices {
            self.add_rule(tree[*owner].span, choice, &prefix, &properties);
        }
        if let Some(union) = union {
            self.add_variant_rules(union, &prefix, &properties, &usages);
        }
        Some(fields)
    }

    /// The column of one key, and how rules see it. `chosen` are the schemas in the object's rules.
    fn field(
        &mut self,
        Combining { base, union, .. }: &Combining,
        chosen: &[Id],
        Key { name, role }: Key,
        usage: Option<&Usage>,
        place: &Place,
    ) -> Option<(Node, Property)> {
        let (tree, span) = (self.tree, self.span(&base.facts));
        let is_required = base.requires(tree, &name) || usage.is_some_and(|it| it.is_required);
        let prefix = place.path.clone().unwrap_or_default();
        let is_group = prefix.is_empty() && self.as_text.contains(&name.as_str());
        let path = [prefix, vec![name.clone()]].concat();
        let inside =
            Place { is_text: place.is_text || is_group, ..place.inside(base, !is_required) };
        let own = Place { path: Some(path.clone()), ..inside.clone() };
        let agreed = usage.and_then(|usage| usage.agreed.clone());
        let is_disputed = usage.is_some() && agreed.is_none();
        let ids = [base.property(tree, &name), agreed.unwrap_or_default()].concat();
        let variants = union.iter().flat_map(|union| &union.variants).filter(|_| is_disputed);
        let ruling = chosen.iter().flat_map(|&id| tree[id].property(&name));
        let ruling =
            ruling.chain(variants.flat_map(|it| it.own.property(tree, &name))).collect_vec();

        let (is_extra, bulk) = (matches!(role, Role::Extra), self.bulk);
        let mut draft = match (role, union) {
            (_, Some(union)) if union.tag == name => self.tag(base, union, &own),
            _ if tree.is_lost(&ids) || tree.is_lost(&ruling) => Draft::listing(span, Vec::new()),
            (Role::Token(value), _) => self.token(base, &ids, &name, value),
            _ if !base.allows_name(tree, &name) => {
                self.token(base, &ids, &name, Value::text("text"))
            }
            // A rule can only judge an object whole, so then its fields cannot combine.
            _ if is_disputed || !ruling.is_empty() => self.whole_column(&ids, &own),
            (Role::Extra, _) if ids.is_empty() => Draft::listing(span, Vec::new()),
            _ => self.column(&ids, &own),
        };
        if is_required && !draft.has_values {
            return None;
        }
        if is_extra {
            draft.key("extra", Value::Bool(true));
        }
        if let Some((union, usage)) = union.as_ref().zip(usage)
            && usage.is_repeated
            && !inside.is_text
            && self.is_plain(&ids)
        {
            self.include_faults(union, usage, &path, &draft);
        }
        let dotted = path.join(".");
        let when = union.as_ref().zip(usage).and_then(|(union, usage)| when(union, usage));
        let property = Property::new(path, ids, &draft, is_required && when.is_none(), inside);
        let mut draft = if is_group {
            draft.named(&name, None)
        } else {
            self.as_field(draft, &name, is_required, place)
        };
        if let Some(when) = when {
            draft.key("when", Value::String(when));
        }
        if draft.get("columns").is_none() {
            self.leaves.push(Leaf { path: dotted, draft: draft.clone(), bulk: self.bulk - bulk });
        }
        Some((draft.into_node(), property))
    }

    /// Gives each variant that has the column at this path a case for each of its invalid values.
    fn include_faults(&mut self, union: &Union, usage: &Usage, path: &[String], draft: &Draft) {
        let Some((name, around)) = path.split_last() else { return };
        let tags = usage.users.iter().map(|&at| &union.variants[at].tags[0]);
        for (tag, value) in tags.cartesian_product(draft.invalid_values()) {
            let object = Value::object([(&*union.tag, tag.clone()), (&**name, value)]);
            let case = around.iter().rfold(object, |inner, key| Value::object([(&**key, inner)]));
            self.included.push(Node::of(&case, union.span));
        }
    }

    fn tag(&self, base: &Branch, union: &Union, place: &Place) -> Draft {
        let tags = union.variants.iter().flat_map(|variant| variant.tags.iter().cloned());
        let mut draft = Draft::listing(union.span, tags.collect());
        let branches = [base, &union.variants[0].own];
        let ids = branches.map(|branch| branch.property(self.tree, &union.tag)).concat();
        self.add_negatives(&mut draft, &ids, place);
        draft
    }

    /// Names the column of an object's key.
    fn as_field(&self, draft: Draft, name: &str, is_required: bool, place: &Place) -> Draft {
        let mut draft = draft.named(name, Some(!is_required));
        if !is_required && self.size == Size::Large && place.purpose != Purpose::Judge {
            draft.key("rare", Value::Bool(true));
        }
        draft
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
            let (ids, mut inside) =
                (branch.property(tree, &name), place.inside(branch, !is_required));
            // A sample does without the optional parts that have parts of their own.
            if place.purpose == Purpose::Sample && !is_required && min <= required {
                inside.purpose = Purpose::Judge;
            }
            // A key that leads to another branch gets its tests there.
            let leads_away = |&other: &Id| tree[other].required == std::slice::from_ref(&name);
            let is_shared = self.size == Size::Large && place.purpose == Purpose::Test;
            if is_shared && !is_required && branch.excluded.iter().any(leads_away) {
                inside.purpose = Purpose::Sample;
            }
            let draft = if branch.allows_name(tree, &name) {
                self.column(&ids, &inside)
            } else {
                self.token(branch, &ids, &name, Value::text("text"))
            };
            if is_required && !draft.has_values {
                return None;
            }
            fields.push(self.as_field(draft, &name, is_required, place));
        }
        let mut draft = Draft::new(self.span(&branch.facts), Some(Kind::Object));
        draft.nodes("columns", fields);
        self.check_patterns(branch);
        self.write_limits(&mut draft, branch, place);
        Some(draft)
    }

    /// A field with this one value, valid or not.
    fn token(&self, branch: &Branch, ids: &[Id], name: &str, value: Value) -> Draft {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        if branch.allows_name(tree, name) && tree.accepts_all(ids, &value) {
            return Draft::listing(span, vec![value]);
        }
        let mut draft = Draft::listing(span, Vec::new());
        draft.value("invalid", Value::Array(vec![value]));
        draft
    }
}

/// The condition under which a key is there, unless every variant has it.
fn when(union: &Union, usage: &Usage) -> Option<String> {
    let tags = usage.users.iter().flat_map(|&at| union.variants[at].tags.iter().cloned());
    let is_common = usage.users.len() == union.variants.len();
    (!is_common).then(|| write_one_of(&write_name(&union.tag), &tags.collect_vec()))
}
