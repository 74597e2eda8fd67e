//! Reads one schema's keywords. One that decides validity and is not understood is an error.

use rust_decimal::Decimal;

use super::refs::{Origin, Schemas};
use super::tree::{Choice, Dialect, Discriminator, Id, Likeness, Schema, Types};
use super::vocabulary::{Edition, LIMITS, is_trivial, unread};
use super::{discriminator, likeness};
use crate::error::{Note, Notes};
use crate::model::{Bound, Interval, Kind};
use crate::read::node::Entry;
use crate::read::{Data, Node, Reader};
use crate::value::Value;

const TYPE_NAMES: [&str; 7] = ["string", "number", "integer", "boolean", "array", "object", "null"];
const PATTERN_HINT: &str = "patterns are ECMAScript";

pub(super) struct Keywords<'s> {
    schemas: &'s mut Schemas,
    origin: Origin,
}

impl<'s> Keywords<'s> {
    pub fn new(schemas: &'s mut Schemas, origin: Origin) -> Self {
        Keywords { schemas, origin }
    }

    pub fn subschema(&mut self, node: &Node) -> Id {
        let schema = self.read(node);
        self.schemas.add(schema)
    }

    fn read(&mut self, node: &Node) -> Schema {
        let mut schema = self.read_part(node);
        let is_api = self.schemas.dialect != Dialect::JsonSchema;
        if let Some(reference) = node.get("$ref").filter(|_| is_api && schema.choices.is_empty()) {
            self.choose_heir(reference, &mut schema);
        }
        schema
    }

    /// Reads a schema that is only a part of what a value must meet. One with an `$id` may be in a
    /// draft of its own.
    pub fn read_part(&mut self, node: &Node) -> Schema {
        let named = node.get("$id").and(node.get("$schema")).and_then(Node::as_str);
        let outer = self.origin.edition;
        self.origin.edition = named.and_then(Edition::named).or(outer);
        let mut schema = self.read_in_draft(node);
        schema.likeness = Some(match schema.all_of[..] {
            [target] if likeness::is_only_reference(node) => Likeness::Schema(target),
            _ => self.schemas.likeness(&self.origin, likeness::text_of(node)),
        });
        self.origin.edition = outer;
        schema
    }

    /// With a `discriminator` on `Pet`, which `Cat` and `Dog` extend through `allOf`, a value that
    /// refers to `Pet` is one of those two, and one that refers to `Cat` has its tag.
    fn choose_heir(&mut self, reference: &Node, schema: &mut Schema) -> Option<()> {
        let (origin, found, is_own) = self.schemas.parent(&self.origin, reference)?;
        let property = discriminator::property(&found)?.to_owned();
        let mut tags = Vec::new();
        for (_, name) in discriminator::mapping(&found).filter(|_| is_own) {
            let is_bare =
                !name.contains(['/', '#']) && !name.ends_with(".json") && !name.ends_with(".yaml");
            let path = if is_bare { format!("#/components/schemas/{name}") } else { name.into() };
            if let Ok(heir) = self.schemas.refer(&origin, &Node::text(&path, reference.span))
                && tags.iter().all(|(known, _)| *known != heir)
            {
                tags.push((heir, discriminator::tags(&found, name)));
            }
        }
        if tags.is_empty() {
            tags.push((*schema.all_of.first()?, discriminator::tags(&found, reference.as_str()?)));
        }
        schema.choices.push(Choice::AnyOf(tags.iter().map(|&(heir, _)| heir).collect()));
        schema.discriminator = Some(Discriminator { property, tags });
        let text = format!("heirs of {:?} {}", schema.likeness, reference.as_str()?);
        schema.likeness = Some(self.schemas.likeness(&self.origin, text));
        Some(())
    }

    /// The parts of `anyOf` or `oneOf`, and the tags that a `discriminator` beside it gives them.
    fn union(
        &mut self,
        list: &Node,
        parent: &Node,
        schema: &mut Schema,
        reader: &mut Reader,
    ) -> Vec<Id> {
        let found = parent.get("discriminator");
        let Some((found, property)) = found.zip(found.and_then(discriminator::property)) else {
            return self.subschemas(list, reader);
        };
        let mut tags = Vec::new();
        let parts = reader.each(Some(list), |_, node| {
            let id = self.part(node);
            let reference = node.get("$ref").and_then(Node::as_str);
            tags.extend(reference.map(|reference| (id, discriminator::tags(found, reference))));
            Some(id)
        });
        schema.discriminator = Some(Discriminator { property: property.into(), tags });
        parts
    }

    fn part(&mut self, node: &Node) -> Id {
        let schema = self.read_part(node);
        self.schemas.add(schema)
    }

    fn read_in_draft(&mut self, node: &Node) -> Schema {
        let mut schema = Schema { span: node.span, ..Schema::default() };
        let mut notes = Notes::default();
        let reader = &mut Reader { notes: &mut notes };
        match node.data {
            Data::Bool(is_open) => schema.types = (!is_open).then_some(Types::NONE),
            Data::Object(_) => {
                let is_old = self.origin.edition.is_some_and(Edition::has_lone_references)
                    || self.schemas.dialect == Dialect::OpenApi30;
                let is_only_reference = is_old && node.get("$ref").is_some();
                for entry in node.entries() {
                    if is_only_reference && !["$ref", "default", "examples"].contains(&&*entry.key)
                    {
                        schema.has_loose_nullable |= entry.key == "nullable";
                        if LIMITS.contains(&&*entry.key) {
                            reader.notes.warn(
                                entry.key_span,
                                format!("in this draft, `{}` beside `$ref` is ignored", entry.key),
                                "put both in `allOf`",
                            );
                        }
                    } else if self.is_in_draft(entry, reader) {
                        self.keyword(entry, node, &mut schema, reader);
                    }
                }
                if schema.lost.is_some() {
                    schema.types = Some(Types::NONE);
                }
            }
            _ => reader
                .notes
                .push(node.mismatch("a schema", r#"write an object, such as {"type": "string"}"#)),
        }
        Schema { notes: notes.into_iter().collect(), ..schema }
    }

    fn is_in_draft(&self, entry: &Entry, reader: &mut Reader) -> bool {
        let is_known = self.origin.edition.is_none_or(|draft| draft.has(&entry.key));
        if !is_known {
            let message = format!(
                "`{}` is not in the draft that `$schema` names, so it is ignored",
                entry.key
            );
            reader.notes.warn(entry.key_span, message, "change `$schema`, or remove it");
        }
        is_known
    }

    fn keyword(&mut self, entry: &Entry, parent: &Node, schema: &mut Schema, reader: &mut Reader) {
        let (key, node) = (entry.key.as_str(), &entry.value);
        let is_openapi = self.schemas.dialect != Dialect::JsonSchema;
        let is_true = node.is_true();
        match key {
            "$ref" => add_target(self.schemas.refer(&self.origin, node), schema, reader),
            "$dynamicRef" | "$recursiveRef" => {
                add_target(self.schemas.refer_dynamically(&self.origin, node), schema, reader)
            }
            "type" => schema.types = Some(types(node, reader)),
            "enum" | "const" => {
                let mut listed = if key == "enum" {
                    reader.each(Some(node), Reader::value)
                } else {
                    Vec::from_iter(reader.value(node))
                };
                listed.retain(|value| {
                    schema.listed.as_ref().is_none_or(|other| other.contains(value))
                });
                schema.listed = Some(listed);
            }
            "default" => {
                if let Some(default) = node.to_example() {
                    schema.examples.insert(0, default);
                }
            }
            "example" => schema.examples.extend(node.to_example()),
            "examples" => {
                if let Some(Value::Array(examples)) = node.to_example() {
                    schema.examples.extend(examples);
                }
            }
            "nullable" if is_true => {
                schema.is_nullable = self.schemas.dialect == Dialect::OpenApi30;
                schema.has_loose_nullable = !schema.is_nullable
                    || parent.get("type").is_none()
                    || parent.get("enum").is_some();
            }
            "readOnly" => schema.is_read_only = is_true && is_openapi,
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                bound(entry, parent, schema, reader)
            }
            // Pydantic leaves a bound on a union under its own name.
            "ge" | "gt" | "le" | "lt" if matches!(node.data, Data::Number(_)) => {
                let bound =
                    reader.decimal(node).map(|at| Bound { at, is_exclusive: key.ends_with('t') });
                narrow(schema, key.starts_with('g'), bound);
            }
            "contentMediaType"
                if node.as_str() == Some("application/json")
                    && parent.get("contentEncoding").is_none() =>
            {
                let any_object =
                    Node::of(&Value::object([("type", Value::text("object"))]), node.span);
                schema.content =
                    Some(self.subschema(parent.get("contentSchema").unwrap_or(&any_object)));
            }
            "multipleOf" => {
                schema.multiple = reader.decimal(node);
                if schema.multiple.take_if(|by| *by <= Decimal::ZERO).is_some() {
                    reader.notes.error(node.span, "`multipleOf` must be above 0", "change it");
                }
            }
            "minLength" => schema.shape.min_length = reader.size(node),
            "maxLength" => schema.shape.max_length = reader.size(node),
            "pattern" => {
                let pattern = reader
                    .string(node)
                    .and_then(|text| reader.pattern(text, node.span, PATTERN_HINT));
                schema.shape.patterns.extend(pattern);
            }
            "format" => {
                let name = reader.string(node).unwrap_or_default();
                if let (true, Some(bits @ ("32" | "64"))) = (is_openapi, name.strip_prefix("int")) {
                    let max = if bits == "32" { i32::MAX.into() } else { i64::MAX };
                    let [low, high] = [-max - 1, max]
                        .map(|at| Some(Bound { at: at.into(), is_exclusive: false }));
                    schema.interval = schema.interval.within(Interval { low, high });
                }
                schema.shape.format = name.parse().ok();
                schema.other_format = schema.shape.format.is_none().then(|| name.to_owned());
            }
            "minItems" => schema.min_items = reader.size(node).unwrap_or(0),
            "maxItems" => schema.max_items = reader.size(node),
            "uniqueItems" => schema.is_unique = reader.flag(node) == Some(true),
            "items" if !matches!(node.data, Data::Array(_)) => {
                schema.items = Some(self.subschema(node))
            }
            "items" | "prefixItems" => schema.prefix = self.subschemas(node, reader),
            "additionalItems"
                if parent
                    .get("items")
                    .is_some_and(|items| matches!(items.data, Data::Array(_))) =>
            {
                schema.items = Some(self.subschema(node));
            }
            _ => self.object_keyword(entry, parent, schema, reader),
        }
    }

    fn object_keyword(
        &mut self,
        entry: &Entry,
        parent: &Node,
        schema: &mut Schema,
        reader: &mut Reader,
    ) {
        let (key, node) = (entry.key.as_str(), &entry.value);
        match key {
            "properties" => {
                for entry in reader.entries(node, "give each name its schema") {
                    schema.properties.push((entry.key.clone(), self.subschema(&entry.value)));
                }
            }
            "patternProperties" => {
                for entry in reader.entries(node, "give each pattern its schema") {
                    let pattern = reader.pattern(&entry.key, entry.key_span, PATTERN_HINT);
                    schema.patterned.extend(pattern.zip(Some(self.subschema(&entry.value))));
                }
            }
            "required" if matches!(node.data, Data::Bool(_)) => {
                reader.notes.warn(
                    node.span,
                    "`required` here is from draft 3, so it is ignored",
                    "list the name in the object's `required`",
                );
            }
            "required" => schema.required = names(node, reader),
            "additionalProperties" => {
                schema.evaluates_all = true;
                schema.additional = self.unless_trivial(entry);
            }
            "unevaluatedProperties" => {
                schema.unevaluated = self.unless_trivial(entry);
                schema.evaluates_all |= schema.unevaluated.is_none();
            }
            "propertyNames" => {
                // A name is a string, which its schema seldom says.
                schema.names = self.unless_trivial(entry).map(|id| {
                    let (span, types) = (node.span, Some(Types::of(Kind::String)));
                    self.schemas.add(Schema { span, types, all_of: vec![id], ..Schema::default() })
                });
            }
            "minProperties" => schema.min_properties = reader.size(node).unwrap_or(0),
            "maxProperties" => schema.max_properties = reader.size(node),
            _ => self.combinator(entry, parent, schema, reader),
        }
    }

    fn combinator(
        &mut self,
        entry: &Entry,
        parent: &Node,
        schema: &mut Schema,
        reader: &mut Reader,
    ) {
        let (key, node, span) = (entry.key.as_str(), &entry.value, entry.value.span);
        match key {
            "allOf" => {
                schema.all_of.extend(reader.each(Some(node), |_, node| Some(self.part(node))))
            }
            "anyOf" | "oneOf" => {
                let parts = self.union(node, parent, schema, reader);
                schema.choices.push(if key == "anyOf" {
                    Choice::AnyOf(parts)
                } else {
                    Choice::OneOf(parts)
                });
            }
            "not" => schema.choices.push(Choice::Not(self.subschema(node))),
            "if" => {
                let [then, otherwise] =
                    ["then", "else"].map(|key| parent.get(key).map(|node| self.subschema(node)));
                schema.choices.push(Choice::If {
                    keyword: "if",
                    condition: self.subschema(node),
                    then,
                    otherwise,
                });
            }
            "dependentRequired" | "dependentSchemas" | "dependencies" => {
                for Entry { key, value, .. } in reader.entries(node, r#"write {"card": ["cvc"]}"#) {
                    let requiring =
                        |required| Schema { span: value.span, required, ..Schema::default() };
                    let object = Some(Types::of(Kind::Object));
                    let condition =
                        self.schemas.add(Schema { types: object, ..requiring(vec![key.clone()]) });
                    let then = match value.data {
                        Data::Array(_) => self.schemas.add(requiring(names(value, reader))),
                        _ => self.subschema(value),
                    };
                    schema.choices.push(Choice::If {
                        keyword: "dependency",
                        condition,
                        then: Some(then),
                        otherwise: None,
                    });
                }
            }
            // An array that contains a match is not one whose items all fail.
            "contains" => {
                let choices = vec![Choice::Not(self.subschema(node))];
                let items = Some(self.schemas.add(Schema { span, choices, ..Schema::default() }));
                let types = Some(Types::of(Kind::Array));
                schema.choices.push(Choice::Not(self.schemas.add(Schema {
                    span,
                    types,
                    items,
                    ..Schema::default()
                })));
            }
            _ => reader.notes.extend(unread(entry)),
        }
    }

    fn unless_trivial(&mut self, entry: &Entry) -> Option<Id> {
        (!is_trivial(&entry.key, &entry.value)).then(|| self.subschema(&entry.value))
    }

    fn subschemas(&mut self, list: &Node, reader: &mut Reader) -> Vec<Id> {
        reader.each(Some(list), |_, node| Some(self.subschema(node)))
    }
}

fn add_target(target: Result<Id, Note>, schema: &mut Schema, reader: &mut Reader) {
    match target {
        Err(note) if !note.is_error => schema.lost = Some(note),
        _ => schema.all_of.extend(reader.notes.keep(target)),
    }
}

fn types(node: &Node, reader: &mut Reader) -> Types {
    let names =
        if let Data::Array(names) = &node.data { &names[..] } else { std::slice::from_ref(node) };
    let each = names.iter().filter_map(|name| Types::named(reader.word(name, &TYPE_NAMES)?));
    each.fold(Types::NONE, |all, own| all | own)
}

fn names(list: &Node, reader: &mut Reader) -> Vec<String> {
    reader.each(Some(list), |reader, node| reader.string(node).map(str::to_owned))
}

fn bound(entry: &Entry, parent: &Node, schema: &mut Schema, reader: &mut Reader) {
    let (node, is_low) = (&entry.value, entry.key.ends_with("inimum"));
    // The largest float is a common way to say that there is no limit.
    let is_endless = |text: &str| {
        let is_huge = text.parse::<f64>().is_ok_and(|float| float.abs() > 1e27);
        is_huge && text.starts_with('-') == is_low
    };
    match &node.data {
        Data::Bool(_) if entry.key.starts_with("exclusive") => return,
        Data::Number(text) if is_endless(text) => return,
        _ => {}
    }
    let flag = parent.get(if is_low { "exclusiveMinimum" } else { "exclusiveMaximum" });
    let is_exclusive = entry.key.starts_with("exclusive") || flag.is_some_and(Node::is_true);
    let bound = reader.decimal(node).map(|at| Bound { at, is_exclusive });
    narrow(schema, is_low, bound);
}

fn narrow(schema: &mut Schema, is_low: bool, bound: Option<Bound>) {
    let mut own = Interval::default();
    *if is_low { &mut own.low } else { &mut own.high } = bound;
    schema.interval = schema.interval.within(own);
}
