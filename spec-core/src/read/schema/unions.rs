//! Recognises a tagged union: objects of several kinds, with a required property that says which.

use itertools::Itertools;

use super::branches::{Branch, listed_values};
use super::tree::{Choice, Id, Schema, Tree, Types};
use crate::error::Span;
use crate::model::Kind;
use crate::value::Value;

pub(super) struct Union {
    pub span: Span,
    /// The name of the property that picks the variant.
    pub tag: String,
    pub variants: Vec<Variant>,
}

pub(super) struct Variant {
    pub id: Id,
    /// The values of the tag that pick it, and no other.
    pub tags: Vec<Value>,
    /// What always holds of it.
    pub own: Branch,
    /// The schemas in its own choices.
    chosen: Vec<Id>,
}

/// What the variants say of one key.
pub(super) struct Usage {
    /// The positions of the variants that have it.
    pub users: Vec<usize>,
    /// The schemas that they give it, if each gives the same.
    pub agreed: Option<Vec<Id>>,
    /// They give the same, but each in its own words, and so by its own code in the subject.
    pub is_repeated: bool,
    pub is_required: bool,
}

impl Union {
    /// `base` is what holds of every variant.
    pub fn of(tree: &Tree, base: &Branch, span: Span, choice: &Choice) -> Option<Union> {
        let (Choice::AnyOf(parts) | Choice::OneOf(parts)) = choice else { return None };
        let objects = parts.iter().filter(|&&part| tree.types(part).meets(Types::of(Kind::Object)));
        let objects = objects.copied().collect_vec();
        let first = Branch::common(tree, objects.get(..1)?).0;
        let required = first.schemas(tree).chain(base.schemas(tree)).flat_map(|it| &it.required);
        required.filter(|tag| base.allows_name(tree, tag)).find_map(|tag| {
            let each = objects.iter().map(|&id| Variant::of(tree, base, id, tag));
            let mut variants: Vec<Variant> = each.collect::<Option<_>>()?;
            variants.retain(|variant| !variant.tags.is_empty());
            let is_told =
                variants.len() > 1 && variants.iter().flat_map(|it| &it.tags).all_unique();
            is_told.then(|| Union { span, tag: tag.clone(), variants })
        })
    }

    /// `outside` are the schemas that apply whichever variant is picked.
    pub fn usage(&self, tree: &Tree, outside: &[Id], name: &str) -> Usage {
        let names = |schema: &Schema| {
            schema
                .properties
                .iter()
                .map(|(key, _)| key)
                .chain(&schema.required)
                .any(|key| key == name)
        };
        let limits = |schema: &Schema| schema.limits_keys() || !schema.property(name).is_empty();
        // A key that no schema names stands for others, wherever those are limited.
        let tests: [&dyn Fn(&Schema) -> bool; 2] = [&names, &limits];
        let everyone = || 0..self.variants.len();
        let mut users = tests.into_iter().map(|test| {
            let is_common = outside.iter().any(|&id| test(&tree[id]));
            everyone().filter(|&at| is_common || self.variants[at].any(tree, test)).collect_vec()
        });
        let users = users.find(|it| !it.is_empty()).unwrap_or(everyone().collect());
        let variants = || users.iter().map(|&at| &self.variants[at]);
        let given = variants().map(|variant| variant.own.property(tree, name)).collect_vec();
        let mut chosen = variants().flat_map(|variant| &variant.chosen);
        let is_agreed = given.iter().map(|ids| tree.likenesses(ids)).all_equal()
            && chosen.all(|&id| tree[id].property(name).is_empty());
        Usage {
            is_repeated: is_agreed && !given.iter().all_equal(),
            is_required: variants().all(|variant| variant.own.requires(tree, name)),
            agreed: given.into_iter().next().filter(|_| is_agreed),
            users,
        }
    }

    /// Whether two variants give one property different schemas.
    pub fn has_clash(&self, tree: &Tree) -> bool {
        let given = self.variants.iter().flat_map(|Variant { own, .. }| {
            let names = own.schemas(tree).flat_map(|it| &it.properties).map(|(name, _)| name);
            names.map(|name| (name, tree.likenesses(&own.property(tree, name))))
        });
        !given.filter(|(name, _)| **name != self.tag).unique().map(|(name, _)| name).all_unique()
    }
}

impl Variant {
    fn of(tree: &Tree, base: &Branch, id: Id, tag: &str) -> Option<Variant> {
        let (own, choices) = Branch::common(tree, &[id]);
        let tags =
            listed_values(tree, &[base.property(tree, tag), own.property(tree, tag)].concat())?;
        let is_required = base.requires(tree, tag) || own.requires(tree, tag);
        let are_plain = tags.iter().all(|value| value.is_scalar() && *value != Value::Null);
        let chosen = tree.with_all_beside(choices.iter().flat_map(|(_, choice)| choice.parts()));
        (is_required && are_plain).then_some(Variant { id, tags, own, chosen })
    }

    fn any(&self, tree: &Tree, is_sought: &dyn Fn(&Schema) -> bool) -> bool {
        self.own.facts.iter().chain(&self.chosen).any(|&id| is_sought(&tree[id]))
    }
}
