//! Says what a schema accepts, straight from its keywords.

use itertools::Itertools;

use super::tree::{Choice, Id, Schema, Tree, Types};
use crate::model::Kind;
use crate::value::{Real, Value};

impl Tree {
    pub fn accepts_all(&self, ids: &[Id], value: &Value) -> bool {
        ids.iter().all(|&id| self.accepts(id, value))
    }

    pub fn accepts(&self, id: Id, value: &Value) -> bool {
        let schema = &self[id];
        (schema.is_nullable && *value == Value::Null)
            || (schema.admits_type(value) && self.meets_all_but_type(schema, value))
    }

    /// Some validators take `nullable` to allow null whatever stands beside it, and some only to
    /// widen `type`. They agree where the other keywords allow null too.
    pub fn is_null_disputed(&self, id: Id) -> bool {
        self.any_beside(id, &|schema| {
            let has_type = schema.is_nullable || schema.admits_type(&Value::Null);
            schema.has_loose_nullable
                && !(has_type && self.meets_all_but_type(schema, &Value::Null))
        })
    }

    fn meets_all_but_type(&self, schema: &Schema, value: &Value) -> bool {
        let accepts = |id: &Id| self.accepts(*id, value);
        let holds = |choice: &Choice| match choice {
            Choice::AnyOf(parts) => parts.iter().any(accepts),
            Choice::OneOf(parts) => parts.iter().filter(|part| accepts(part)).count() == 1,
            Choice::Not(part) => !accepts(part),
            Choice::If { condition, then, otherwise, .. } => {
                if accepts(condition) { then } else { otherwise }.as_ref().is_none_or(accepts)
            }
        };
        schema.listed.as_ref().is_none_or(|listed| listed.contains(value))
            && self.is_within_limits(schema, value)
            && schema.all_of.iter().all(accepts)
            && schema.choices.iter().all(holds)
    }

    fn is_within_limits(&self, schema: &Schema, value: &Value) -> bool {
        let part = |id: Option<Id>, value| id.is_none_or(|id| self.accepts(id, value));
        match value {
            Value::Null | Value::Bool(_) => true,
            Value::Number(number) => {
                schema.interval.contains(*number)
                    && schema.multiple.is_none_or(|by| Real::from(*number).is_multiple_of(by))
            }
            Value::String(text) => schema.shape.faults(text).is_empty(),
            Value::Array(items) => {
                (schema.min_items..=schema.max_items.unwrap_or(usize::MAX)).contains(&items.len())
                    && (!schema.is_unique || items.iter().all_unique())
                    && items.iter().enumerate().all(|(at, item)| part(schema.item(at), item))
            }
            Value::Object(entries) => {
                let sizes = schema.min_properties..=schema.max_properties.unwrap_or(usize::MAX);
                let is_allowed = |(name, value): &(String, Value)| {
                    self.allows_name(schema, name)
                        && self.accepts_all(&schema.property(name), value)
                };
                sizes.contains(&entries.len())
                    && schema.required.iter().all(|name| value.get(name).is_some())
                    && entries.iter().all(is_allowed)
            }
        }
    }

    pub fn allows_name(&self, schema: &Schema, name: &str) -> bool {
        schema.names.is_none_or(|id| self.accepts(id, &Value::text(name)))
    }

    /// Whether one of the schemas depends on a reference that leads nowhere.
    pub fn is_lost(&self, ids: &[Id]) -> bool {
        ids.iter().any(|&id| self.any_beside(id, &|schema| schema.lost.is_some()))
    }

    pub fn is_read_only(&self, id: Id) -> bool {
        self[id].is_read_only || self[id].all_of.iter().any(|&part| self.is_read_only(part))
    }

    /// Whether the schema, or one that applies to the same value, is of this sort.
    pub fn any_beside(&self, id: Id, is_sought: &dyn Fn(&Schema) -> bool) -> bool {
        is_sought(&self[id]) || self[id].beside().any(|part| self.any_beside(part, is_sought))
    }

    /// No value of another type is accepted.
    pub fn types(&self, id: Id) -> Types {
        let schema = &self[id];
        let either =
            |types: &mut dyn Iterator<Item = Types>| types.fold(Types::NONE, |all, own| all | own);
        let listed =
            schema.listed.as_ref().map(|listed| either(&mut listed.iter().map(Types::of_value)));
        let chosen = schema.choices.iter().filter_map(|choice| match choice {
            Choice::AnyOf(parts) | Choice::OneOf(parts) => {
                Some(either(&mut parts.iter().map(|&part| self.types(part))))
            }
            _ => None,
        });
        let each = schema
            .all_of
            .iter()
            .map(|&part| self.types(part))
            .chain(chosen)
            .chain(listed)
            .chain(schema.types);
        each.fold(Types::ALL, |all, own| all & own)
    }

    /// Some of the types of which the schema accepts every value, since it says nothing of them.
    pub fn unlimited_types(&self, id: Id) -> Types {
        let schema = &self[id];
        if schema.listed.is_some() || schema.lost.is_some() || !schema.choices.is_empty() {
            return Types::NONE;
        }
        let is_limited =
            |kind| schema.speaks_of(kind) || (kind == Kind::String && schema.has_unchecked_text());
        let limited = Kind::JSON.into_iter().filter(|&kind| is_limited(kind)).map(Types::of);
        let own = limited.fold(schema.types.unwrap_or(Types::ALL), Types::without);
        schema.all_of.iter().fold(own, |all, &part| all & self.unlimited_types(part))
    }
}
