//! OpenAPI's `discriminator`, which Pydantic writes too. It becomes plain keywords: each part of
//! the union requires the tag, with the values that stand for that part.

use std::sync::Arc;

use indexmap::IndexSet;

use super::branches::{Branch, listed_values};
use super::tree::{Choice, Discriminator, Id, Schema, Tree, Types};
use crate::model::Kind;
use crate::read::Node;
use crate::value::Value;

/// The name of the tag. Swagger 2 gives nothing else.
pub(super) fn property(discriminator: &Node) -> Option<&str> {
    discriminator.get("propertyName").unwrap_or(discriminator).as_str()
}

/// Each tag, with the reference or the name that it stands for.
pub(super) fn mapping(discriminator: &Node) -> impl Iterator<Item = (&str, &str)> {
    let entries = discriminator.get("mapping").map_or(&[][..], Node::entries);
    entries.iter().filter_map(|entry| Some((entry.key.as_str(), entry.value.as_str()?)))
}

/// The tags that are mapped to the schema at this reference, or else its name.
pub(super) fn tags(discriminator: &Node, reference: &str) -> Vec<String> {
    // A bare name is that of a component. Two paths that end alike may be different schemas.
    let is_exact = mapping(discriminator).any(|(_, target)| target == reference);
    let mapped = mapping(discriminator).filter(|&(_, target)| {
        let is_loose = !is_exact || !target.contains('/') || !reference.contains('/');
        target == reference || (is_loose && name(target) == name(reference))
    });
    let mapped: Vec<String> = mapped.map(|(tag, _)| tag.to_owned()).collect();
    if mapped.is_empty() { vec![name(reference).to_owned()] } else { mapped }
}

fn name(reference: &str) -> &str {
    reference.rsplit('/').next().unwrap_or(reference)
}

/// APIs often write `Pet` as one of `Cat` and `Dog`, which each extend `Pet` through `allOf`. That
/// circle means that they have its other keywords, so they get a `Pet` without the union.
pub(super) fn break_circles(tree: &mut Tree) {
    let unions = (0..tree.schemas.len()).filter(|&id| tree[id].discriminator.is_some());
    for union in unions.collect::<Vec<_>>() {
        let parts = tree[union].choices.iter().flat_map(Choice::parts).collect::<Vec<_>>();
        for part in parts {
            let facts = inherited(tree, part, union);
            if facts.iter().all(|&id| !tree[id].all_of.contains(&union)) {
                continue;
            }
            let mut rest = Schema { discriminator: None, likeness: None, ..tree[union].clone() };
            rest.choices.retain(|choice| !matches!(choice, Choice::AnyOf(_) | Choice::OneOf(_)));
            let rest = tree.add(rest);
            for id in facts {
                let schema = Arc::make_mut(&mut tree.schemas[id]);
                schema.likeness = None;
                schema.all_of.iter_mut().filter(|id| **id == union).for_each(|id| *id = rest);
            }
        }
    }
}

/// The part and all that it extends, short of the union. It may still be full of circles.
fn inherited(tree: &Tree, part: Id, union: Id) -> IndexSet<Id> {
    let (mut found, mut pending) = (IndexSet::new(), vec![part]);
    while let Some(id) = pending.pop() {
        if id != union && found.insert(id) {
            pending.extend(&tree[id].all_of);
        }
    }
    found
}

pub(super) fn spell_out(tree: &mut Tree, id: Id) {
    let Some(discriminator) = tree[id].discriminator.clone() else { return };
    let mut choices = tree[id].choices.clone();
    for choice in &mut choices {
        if let Choice::AnyOf(parts) | Choice::OneOf(parts) = choice {
            parts.iter_mut().for_each(|part| *part = tagged(tree, id, *part, &discriminator));
        }
    }
    Arc::make_mut(&mut tree.schemas[id]).choices = choices;
}

/// A schema for the values that meet the part and have its tag.
fn tagged(tree: &mut Tree, union: Id, part: Id, discriminator: &Discriminator) -> Id {
    let (object, span, name) = (Types::of(Kind::Object), tree[part].span, &discriminator.property);
    if !tree.types(part).meets(object) {
        return part;
    }
    let limits = Branch::common(tree, &[union, part]).0.property(tree, name);
    let given = discriminator.tags.iter().filter(|(id, _)| *id == part).flat_map(|(_, tags)| tags);
    // Documents often leave the mapping out, and give each part a constant that is not its name.
    let fitting = given.map(Value::text).filter(|tag| tree.accepts_all(&limits, tag));
    let listed = Some(fitting.collect::<Vec<_>>()).filter(|tags| !tags.is_empty());
    let listed = listed.or_else(|| listed_values(tree, &limits));
    let types = (tree.types(part) == Types::ALL).then_some(object);
    let tag = tree.add(Schema { span, listed, ..Schema::default() });
    tree.add(Schema {
        span,
        types,
        properties: vec![(name.clone(), tag)],
        required: vec![name.clone()],
        all_of: vec![part],
        ..Schema::default()
    })
}
