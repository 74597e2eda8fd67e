//! Looks into schemas and builds them, as far as a request's shape depends on them.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::error::Span;
use crate::read::Node;
use crate::read::schema::Schemas;
use crate::value::Value;

/// The schemas that may apply to one value: those given, and what they name by `$ref`, `allOf`,
/// `anyOf` and `oneOf`.
pub(super) struct Facets(Vec<Node>);

impl Facets {
    /// A reference that leads nowhere is passed over. The translation reports it.
    pub fn of(given: impl IntoIterator<Item = Node>, schemas: &mut Schemas) -> Facets {
        let mut found = Vec::from_iter(given);
        let mut followed = HashSet::new();
        let mut at = 0;
        while let Some(node) = found.get(at) {
            let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| node.get(key));
            let mut more: Vec<Node> = lists.flat_map(Node::items).cloned().collect();
            if let Some(reference) = node.get("$ref").and_then(Node::as_str)
                && followed.insert(reference.to_owned())
            {
                more.extend(schemas.follow(node).ok());
            }
            found.extend(more);
            at += 1;
        }
        Facets(found)
    }

    /// What each of them has for this keyword.
    pub fn all<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a Node> {
        self.0.iter().filter_map(move |node| node.get(keyword))
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.all("type").any(|types| names_type(types, name))
    }

    /// Whether nothing says what sort of value it is.
    pub fn is_untyped(&self) -> bool {
        let signs = ["type", "enum", "const", "properties", "items", "additionalProperties"];
        signs.into_iter().all(|keyword| self.all(keyword).next().is_none())
    }

    /// Whether it stands for bytes, as OpenAPI 3.0 or 3.1 says that.
    pub fn is_binary(&self) -> bool {
        let is_text = self.all("contentEncoding").chain(self.all("contentSchema")).next().is_some();
        self.all("format").any(|format| format.as_str() == Some("binary"))
            || (self.all("contentMediaType").next().is_some() && !is_text)
    }

    pub fn is_read_only(&self) -> bool {
        self.all("readOnly").any(Node::is_true)
    }

    /// With the schemas of an array's items.
    pub fn with_items(mut self, schemas: &mut Schemas) -> Facets {
        let Facets(inner) = Facets::of(self.all("items").cloned(), schemas);
        self.0.extend(inner);
        self
    }

    /// The facets of each property, by its name.
    pub fn properties(&self, schemas: &mut Schemas) -> Vec<(String, Facets)> {
        let mut given: IndexMap<&str, Vec<Node>> = IndexMap::new();
        for entry in self.all("properties").flat_map(Node::entries) {
            given.entry(&entry.key).or_default().push(entry.value.clone());
        }
        given.into_iter().map(|(name, nodes)| (name.into(), Facets::of(nodes, schemas))).collect()
    }
}

/// Whether the value of `type` is this name, or a list with it.
pub(super) fn names_type(types: &Node, name: &str) -> bool {
    [types].into_iter().chain(types.items()).any(|each| each.as_str() == Some(name))
}

pub(super) fn of_type(name: &str, span: Span) -> Node {
    Node::object(span, [("type", Node::text(name, span))])
}

/// The same values, in a schema that is not `readOnly`.
///
/// That keyword leaves a property out of requests. A parameter or a body becomes a property here,
/// and must stay even if it shares its schema with such a one, as an id in a path often does.
pub(super) fn writable(schema: Node) -> Node {
    let span = schema.span;
    Node::object(span, [("anyOf", Node::list(span, [schema]))])
}

/// Each property comes as its name, its schema and whether it is required.
pub(super) fn object_schema(span: Span, properties: Vec<(&str, Node, bool)>) -> Node {
    let required = properties.iter().filter(|(.., is_required)| *is_required);
    let required = Value::Array(required.map(|(name, ..)| Value::text(*name)).collect());
    let properties = properties.into_iter().map(|(name, schema, _)| (name, schema));
    let entries = [
        ("type", Node::text("object", span)),
        ("properties", Node::object(span, properties)),
        ("required", Node::of(&required, span)),
    ];
    Node::object(span, entries)
}
