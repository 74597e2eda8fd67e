//! Schemas with their keywords read and their references resolved.

use std::ops::{BitAnd, BitOr, Index};
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rust_decimal::Decimal;

use crate::error::{Note, Span};
use crate::model::{Interval, Kind};
use crate::text::{Pattern, Shape};
use crate::value::Value;

pub(super) type Id = usize;

/// The schema that a [`Tree`] was made for.
pub(super) const ROOT: Id = usize::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// The draft that `$schema` names. Without one, the keywords of every draft count.
    JsonSchema,
    OpenApi30,
    OpenApi31,
}

/// A set of JSON's types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Types(u8);

impl Types {
    pub const NONE: Types = Types(0);
    pub const NULL: Types = Types(1);
    /// The numbers that are not integers.
    pub const FRACTION: Types = Types(2);
    pub const INTEGER: Types = Types(4);
    pub const ALL: Types = Types(127);

    pub fn of(kind: Kind) -> Types {
        match kind {
            Kind::Integer => Types::INTEGER,
            Kind::Number => Types::INTEGER | Types::FRACTION,
            Kind::Boolean => Types(8),
            Kind::String => Types(16),
            Kind::Array => Types(32),
            Kind::Object => Types(64),
            _ => Types::NONE,
        }
    }

    pub fn named(name: &str) -> Option<Types> {
        let types = if name == "null" { Types::NULL } else { Types::of(name.parse().ok()?) };
        (types != Types::NONE).then_some(types)
    }

    pub fn of_value(value: &Value) -> Types {
        match (value.as_number(), Kind::of(value)) {
            (Some(number), _) if number.is_whole() => Types::INTEGER,
            (Some(_), _) => Types::FRACTION,
            (_, kind) => kind.map_or(Types::NULL, Types::of),
        }
    }

    pub fn without(self, other: Types) -> Types {
        Types(self.0 & !other.0)
    }

    pub fn meets(self, other: Types) -> bool {
        self & other != Types::NONE
    }
}

impl BitAnd for Types {
    type Output = Types;

    fn bitand(self, other: Types) -> Types {
        Types(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Types;

    fn bitor(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }
}

/// The default accepts everything.
#[derive(Debug, Clone, Default)]
pub(super) struct Schema {
    pub span: Span,
    /// The last part of the reference that led here.
    pub name: Option<String>,
    /// What is wrong with it, which counts only if it is reached.
    pub notes: Vec<Note>,
    pub likeness: Option<Likeness>,
    /// Why its `$ref` leads nowhere. It then accepts nothing, and nothing that it governs is tested.
    pub lost: Option<Note>,
    pub types: Option<Types>,
    /// OpenAPI 3.0's `nullable`.
    pub is_nullable: bool,
    /// It says `nullable` where not every validator heeds that.
    pub has_loose_nullable: bool,
    pub is_read_only: bool,
    pub listed: Option<Vec<Value>>,
    pub examples: Vec<Value>,

    pub interval: Interval,
    pub multiple: Option<Decimal>,
    pub shape: Shape,
    /// A format that strings are not checked for.
    pub other_format: Option<String>,
    /// The schema of the JSON that a string holds.
    pub content: Option<Id>,

    pub min_items: usize,
    pub max_items: Option<usize>,
    pub is_unique: bool,
    pub prefix: Vec<Id>,
    pub items: Option<Id>,

    pub properties: Vec<(String, Id)>,
    pub required: Vec<String>,
    pub patterned: Vec<(Pattern, Id)>,
    pub additional: Option<Id>,
    /// It has a schema for every property, even if only one that allows anything.
    pub evaluates_all: bool,
    /// `unevaluatedProperties`, which is also written as a part of `all_of` before translation.
    pub unevaluated: Option<Id>,
    pub names: Option<Id>,
    pub min_properties: usize,
    pub max_properties: Option<usize>,

    /// With the target of `$ref`.
    pub all_of: Vec<Id>,
    pub choices: Vec<Choice>,
    /// It is written into the parts of `choices` before translation.
    pub discriminator: Option<Discriminator>,
}

/// Schemas with equal likenesses accept the same values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// The number of its text, among all that were read.
    Text(usize),
    /// It is this schema, or only refers to it.
    Schema(Id),
}

/// The property that says which part of a union a value is meant for.
#[derive(Debug, Clone)]
pub(super) struct Discriminator {
    pub property: String,
    /// The parts that have names, each with the values of the property that stand for it.
    pub tags: Vec<(Id, Vec<String>)>,
}

/// A keyword whose parts need not all hold.
#[derive(Debug, Clone)]
pub(super) enum Choice {
    AnyOf(Vec<Id>),
    OneOf(Vec<Id>),
    Not(Id),
    If { keyword: &'static str, condition: Id, then: Option<Id>, otherwise: Option<Id> },
}

impl Choice {
    pub fn parts(&self) -> Vec<Id> {
        match self {
            Choice::AnyOf(parts) | Choice::OneOf(parts) => parts.clone(),
            Choice::Not(part) => vec![*part],
            Choice::If { condition, then, otherwise, .. } => {
                [Some(*condition), *then, *otherwise].into_iter().flatten().collect()
            }
        }
    }

    /// The parts that a valid value may have to meet. `not` and a condition only ask about it.
    pub fn outcomes(&self) -> Vec<Id> {
        self.clone().outcomes_mut().into_iter().map(|part| *part).collect()
    }

    pub fn outcomes_mut(&mut self) -> Vec<&mut Id> {
        match self {
            Choice::AnyOf(parts) | Choice::OneOf(parts) => parts.iter_mut().collect(),
            Choice::Not(_) => Vec::new(),
            Choice::If { then, otherwise, .. } => then.iter_mut().chain(otherwise).collect(),
        }
    }
}

impl Schema {
    /// The schemas that apply to the same value.
    pub fn beside(&self) -> impl Iterator<Item = Id> {
        self.all_of.iter().copied().chain(self.choices.iter().flat_map(Choice::parts))
    }

    /// The schemas that apply to the value's items and properties.
    pub fn inside(&self) -> impl Iterator<Item = Id> {
        let properties = self.properties.iter().map(|&(_, id)| id);
        let patterned = self.patterned.iter().map(|&(_, id)| id);
        let lone = [self.items, self.additional, self.unevaluated, self.names, self.content];
        properties
            .chain(patterned)
            .chain(self.prefix.iter().copied())
            .chain(lone.into_iter().flatten())
    }

    /// The schemas that apply to the property with this name.
    pub fn property(&self, name: &str) -> Vec<Id> {
        let named = self.properties.iter().filter(|(key, _)| key == name).map(|&(_, id)| id);
        let matched = self.patterned.iter().filter(|(pattern, _)| pattern.is_match(name));
        let ids: Vec<Id> = named.chain(matched.map(|&(_, id)| id)).collect();
        if ids.is_empty() { Vec::from_iter(self.additional) } else { ids }
    }

    /// Whether it matters how many properties there are, or what the unnamed ones are called.
    pub fn limits_keys(&self) -> bool {
        self.min_properties > 0
            || self.max_properties.is_some()
            || self.names.is_some()
            || !self.patterned.is_empty()
    }

    pub fn admits_type(&self, value: &Value) -> bool {
        self.types.is_none_or(|types| types.meets(Types::of_value(value)))
    }

    pub fn item(&self, position: usize) -> Option<Id> {
        self.prefix.get(position).copied().or(self.items)
    }

    /// Whether it says something of strings that only some validators check.
    pub fn has_unchecked_text(&self) -> bool {
        self.other_format.is_some() || self.content.is_some()
    }

    /// Whether it has keywords for values of this type.
    pub fn speaks_of(&self, kind: Kind) -> bool {
        let Shape { min_length, max_length, patterns, format } = &self.shape;
        match kind {
            Kind::Number => {
                self.interval.low.or(self.interval.high).is_some() || self.multiple.is_some()
            }
            Kind::String => {
                min_length.or(*max_length).is_some() || !patterns.is_empty() || format.is_some()
            }
            Kind::Array => {
                self.min_items > 0
                    || self.max_items.is_some()
                    || self.is_unique
                    || self.item(0).is_some()
            }
            Kind::Object => {
                !self.properties.is_empty()
                    || !self.required.is_empty()
                    || self.additional.is_some()
                    || self.limits_keys()
            }
            _ => false,
        }
    }
}

/// One schema and all that it refers to. No schema applies to its own value again.
pub(super) struct Tree {
    pub schemas: Vec<Arc<Schema>>,
    pub root: Id,
}

impl Tree {
    pub fn add(&mut self, schema: Schema) -> Id {
        self.schemas.push(Arc::new(schema));
        self.schemas.len() - 1
    }

    pub fn likeness(&self, id: Id) -> Likeness {
        match self[id].likeness {
            Some(Likeness::Schema(target)) => self.likeness(target),
            own => own.unwrap_or(Likeness::Schema(id)),
        }
    }

    /// Equal for two lists only if they accept the same values.
    pub fn likenesses(&self, ids: &[Id]) -> Vec<Likeness> {
        ids.iter().map(|&id| self.likeness(id)).sorted().dedup().collect()
    }

    /// The schemas and all that apply to the same value, each once.
    pub fn with_all_beside(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut all: IndexSet<Id> = ids.into_iter().collect();
        let mut at = 0;
        while let Some(&id) = all.get_index(at) {
            all.extend(self[id].beside());
            at += 1;
        }
        all.into_iter().collect()
    }
}

impl Index<Id> for Tree {
    type Output = Schema;

    fn index(&self, id: Id) -> &Schema {
        &self.schemas[if id == ROOT { self.root } else { id }]
    }
}
