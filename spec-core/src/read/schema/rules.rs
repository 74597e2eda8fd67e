//! Writes an object's `anyOf`, `oneOf`, `not`, `if` and limits on its size as rules on its fields.
//!
//! A rule need only be right where each field is valid by itself, as the case is invalid otherwise.

use itertools::Itertools;

use super::branches::Branch;
use super::draft::Draft;
use super::logic::Logic;
use super::translator::{Place, Translator};
use super::tree::{Choice, Id, Schema, Types};
use super::unions::{Union, Usage};
use crate::error::Span;
use crate::expr::{write_literal, write_name};
use crate::model::Kind;
use crate::read::Node;
use crate::value::Value;

/// A field, as rules see it.
#[derive(Clone)]
pub(super) struct Property {
    name: String,
    written: String,
    /// The schemas that its valid values meet.
    ids: Vec<Id>,
    /// All its valid values, where an expression can list them.
    listed: Option<Vec<Value>>,
    is_required: bool,
    /// Its valid values are known to meet what each variant of a union says of it.
    is_agreed: bool,
    place: Place,
}

impl Property {
    pub fn new(
        mut path: Vec<String>,
        ids: Vec<Id>,
        draft: &Draft,
        is_required: bool,
        place: Place,
    ) -> Property {
        let listed = draft.listed().filter(|values| values.iter().all(Value::is_scalar));
        let is_nullable = draft.get_value("nullable") == Some(Value::Bool(true));
        let is_plain = !is_nullable && draft.get("otherTypes").is_none();
        Property {
            written: write_path(&path),
            name: path.pop().unwrap_or_default(),
            ids,
            listed: listed.filter(|_| is_plain),
            is_required,
            is_agreed: false,
            place,
        }
    }

    fn presence(&self) -> Logic {
        if self.is_required {
            Logic::Constant(true)
        } else {
            Logic::Atom(format!("present({})", self.written))
        }
    }
}

impl Translator<'_> {
    /// `path` leads to the object, and `properties` are its fields.
    pub fn add_rule(
        &mut self,
        span: Span,
        choice: &Choice,
        path: &[String],
        properties: &[Property],
    ) {
        let keyword = match choice {
            Choice::AnyOf(_) => "anyOf",
            Choice::OneOf(_) => "oneOf",
            Choice::Not(_) => "not",
            Choice::If { keyword, .. } => keyword,
        };
        let rule = self.choice(choice, properties);
        self.push_rule(span, keyword, path, rule);
    }

    /// Writes what the variants say beyond their fields' own columns, which is mostly nothing.
    /// `usages` has one for each of the `properties`.
    pub fn add_variant_rules(
        &mut self,
        union: &Union,
        path: &[String],
        properties: &[Property],
        usages: &[Usage],
    ) {
        let tag = write_path(&[path, std::slice::from_ref(&union.tag)].concat());
        for (at, variant) in union.variants.iter().enumerate() {
            let used = properties.iter().zip(usages).filter(|(_, usage)| usage.users.contains(&at));
            let own = used.map(|(property, usage)| Property {
                is_required: property.is_required || usage.is_required,
                is_agreed: usage.agreed.is_some() || property.name == union.tag,
                ..property.clone()
            });
            let own = own.collect_vec();
            let rule = self.object(variant.id, &own);
            let is_picked = Logic::Atom(write_one_of(&tag, &variant.tags));
            for property in own.iter().filter(|property| !property.is_agreed) {
                self.keep_to_known_strings(&is_picked, property, &variant.own);
            }
            self.push_rule(union.span, "variant", path, is_picked.implies(rule));
        }
    }

    /// A field that variants disagree on has the strings of them all. Where one gives it a format
    /// that only some validators check, those of the others have no sure label, so they stay away.
    fn keep_to_known_strings(&mut self, is_picked: &Logic, property: &Property, variant: &Branch) {
        let ids = variant.property(self.tree, &property.name);
        let is_unchecked = |&id: &Id| self.tree.any_beside(id, &Schema::has_unchecked_text);
        if !self.is_plain(&ids) || !ids.iter().any(is_unchecked) {
            return;
        }
        let draft = self.whole(&ids, &property.place);
        let Some(known) =
            draft.listed().filter(|it| !it.is_empty() && draft.get("alsoValid").is_some())
        else {
            return;
        };
        let fits = ids.iter().map(|&id| self.fits(property, id)).collect_vec();
        let is_valid = Logic::all([is_picked.clone(), property.presence()].into_iter().chain(fits));
        let constraint = is_valid.implies(Logic::Atom(write_one_of(&property.written, &known)));
        self.constraints.push(Node::text(&constraint.write(), self.span(&ids)));
    }

    /// Gives nothing if the fields cannot meet the limits on their number.
    pub fn add_size_rules(
        &mut self,
        base: &Branch,
        path: &[String],
        properties: &[Property],
    ) -> Option<()> {
        let (min, max) = base.sizes(self.tree);
        let rules = size_rules(min, max, properties);
        if max.is_some_and(|max| min > max) || rules.contains(&Logic::Constant(false)) {
            return None;
        }
        for (keyword, rule) in ["minProperties", "maxProperties"].into_iter().zip(rules) {
            self.push_rule(self.span(&base.facts), keyword, path, rule);
        }
        Some(())
    }

    fn push_rule(&mut self, span: Span, keyword: &str, path: &[String], mut rule: Logic) {
        if !path.is_empty() {
            let object = write_path(path);
            rule = Logic::Atom(format!("present({object}) and {object} != null")).implies(rule);
        }
        if rule != Logic::Constant(true) {
            let name = path.iter().map(String::as_str).chain([keyword]).join(" ");
            let entries = [("name", Value::String(name)), ("require", Value::String(rule.write()))];
            self.rules.push(Node::of(&Value::object(entries), span));
        }
    }

    fn choice(&mut self, choice: &Choice, properties: &[Property]) -> Logic {
        let mut parts: Vec<Logic> =
            choice.parts().into_iter().map(|part| self.object(part, properties)).collect();
        match choice {
            Choice::AnyOf(_) => Logic::any(parts),
            Choice::Not(_) => Logic::all(parts).not(),
            Choice::OneOf(_) => {
                parts.retain(|part| *part != Logic::Constant(false));
                if parts.len() < 2 {
                    return Logic::any(parts);
                }
                Logic::Atom(format!("exactly_one({})", parts.iter().map(Logic::write).join(", ")))
            }
            Choice::If { then, otherwise, .. } => {
                let mut next =
                    |is_given: bool| if is_given { parts.remove(0) } else { Logic::Constant(true) };
                let (condition, then, otherwise) =
                    (next(true), next(then.is_some()), next(otherwise.is_some()));
                Logic::all([condition.clone().implies(then), condition.not().implies(otherwise)])
            }
        }
    }

    /// Says that the object meets the schema.
    fn object(&mut self, id: Id, properties: &[Property]) -> Logic {
        let (tree, schema) = (self.tree, &self.tree[id]);
        let mut parts = vec![Logic::Constant(tree.types(id).meets(Types::of(Kind::Object)))];
        for property in properties {
            let each =
                schema.property(&property.name).into_iter().map(|id| self.fits(property, id));
            let is_well_named = Logic::Constant(tree.allows_name(schema, &property.name));
            let fits = Logic::all(each.chain([is_well_named]));
            if schema.required.contains(&property.name) {
                parts.extend([property.presence(), fits]);
            } else {
                parts.push(property.presence().implies(fits));
            }
        }
        parts.extend(size_rules(schema.min_properties, schema.max_properties, properties));
        parts.extend(schema.all_of.iter().map(|&part| self.object(part, properties)).collect_vec());
        parts.extend(
            schema.choices.iter().map(|choice| self.choice(choice, properties)).collect_vec(),
        );
        Logic::all(parts)
    }

    /// Says that the field, if it is there, meets the schema.
    fn fits(&mut self, property: &Property, id: Id) -> Logic {
        let tree = self.tree;
        if property.is_agreed {
            return Logic::Constant(true);
        }
        let limits = |schema: &Schema| {
            schema.types.is_some()
                || schema.listed.is_some()
                || !schema.choices.is_empty()
                || Kind::JSON.iter().any(|&kind| schema.speaks_of(kind))
        };
        if tree.types(id) == Types::NONE || !tree.any_beside(id, &limits) {
            return Logic::Constant(tree.types(id) != Types::NONE);
        }
        if let Some(listed) = &property.listed {
            let accepted =
                listed.iter().filter(|value| tree.accepts(id, value)).cloned().collect_vec();
            if accepted.is_empty() || accepted.len() == listed.len() {
                return Logic::Constant(!accepted.is_empty());
            }
            return Logic::Atom(write_one_of(&property.written, &accepted));
        }
        let name = self.define(property, id);
        Logic::Atom(format!("fits({}, '{name}')", property.written))
    }

    /// The name of a definition of the field's values that meet the schema.
    fn define(&mut self, property: &Property, id: Id) -> String {
        let definition =
            self.column(&[&[id], &property.ids[..]].concat(), &property.place).into_node();
        let written = definition.to_value().ok();
        if let Some(name) = self.shared.for_rules.get(&written) {
            return name.clone();
        }
        let name = self.name_definition(Some(id), &property.name);
        self.definitions.insert(name.clone(), definition);
        self.shared.for_rules.insert(written, name.clone());
        name
    }
}

/// Says that the column, as an expression names it, has one of the values.
pub(super) fn write_one_of(column: &str, values: &[Value]) -> String {
    match values {
        [only] => format!("{column} == {}", write_literal(only)),
        _ => format!("{column} in [{}]", values.iter().map(write_literal).join(", ")),
    }
}

/// Says that there are enough fields, and that there are not too many.
fn size_rules(min: usize, max: Option<usize>, properties: &[Property]) -> [Logic; 2] {
    let possible = properties
        .iter()
        .filter(|property| property.listed.as_ref().is_none_or(|all| !all.is_empty()));
    let at_least = |count| Logic::at_least(count, possible.clone().map(Property::presence));
    [at_least(min), max.map_or(Logic::Constant(true), |max| at_least(max.saturating_add(1)).not())]
}

fn write_path(path: &[String]) -> String {
    path.iter().map(|name| write_name(name)).join(".")
}
