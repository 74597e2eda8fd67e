//! The schemas in a document that have an `$id`, and the anchors in each.
//!
//! Such a schema is a *resource*, and the references inside it start from its `$id`. In
//! `{"$defs": {"parcel": {"$id": "parcel", "$ref": "#/$defs/size"}}}` the size is the parcel's own,
//! and not the root's. References are rewritten once, here to `#/$defs/parcel/$defs/size`, so that
//! each means the same wherever its schema is copied to.

use std::collections::HashMap;
use std::path::Path;

use fluent_uri::{Uri, UriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::pointer;
use super::tree::Dialect;
use super::vocabulary::{Edition, INSTANCES, MAPS};
use crate::read::{Data, Node};

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

/// What people write in an `$id`, though a URI has no place for it.
const UNFIT: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\');
const ESCAPED: &AsciiSet = &UNFIT.add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');

#[derive(Clone)]
struct Resource {
    uri: String,
    pointer: String,
    edition: Option<Edition>,
    /// Draft 4 writes `id` for `$id`.
    id_key: &'static str,
}

pub(super) struct Resources {
    root: Resource,
    /// The pointer to each resource, by its URI.
    pointers: HashMap<String, String>,
    /// The pointer to each anchor, by the pointer to its resource and its name.
    anchors: HashMap<(String, String), String>,
    /// The pointer to the resource of each dynamic anchor, its name and its own pointer.
    dynamic: Vec<[String; 3]>,
    /// The pointer and the draft of each resource, the outer ones first.
    editions: Vec<(String, Option<Edition>)>,
    dialect: Dialect,
}

impl Resources {
    /// Finds a document's resources, and makes the references in them start from its root.
    pub fn gather(document: &mut Node, path: Option<&Path>, dialect: Dialect) -> Resources {
        let path = path.map_or("schema".into(), |path| path.to_string_lossy().replace('\\', "/"));
        let uri = join("file:///", path.trim_start_matches('/'));
        let file = Resource { uri, pointer: String::new(), edition: None, id_key: "$id" };
        let root = file.around(document, "");
        let mut resources = Resources {
            pointers: [&file, &root].map(|it| (it.uri.clone(), String::new())).into(),
            anchors: HashMap::new(),
            dynamic: Vec::new(),
            editions: vec![(String::new(), root.edition)],
            root: root.clone(),
            dialect,
        };
        let mut references = Vec::new();
        resources.visit(document, &mut String::new(), &root, &mut references);
        for (at, resource) in references {
            let node = pointer::resolve_mut(document, &at).map(|node| &mut node.data);
            if let Some(Data::String(reference)) = node {
                *reference = resources.rebase(reference, &resource);
            }
        }
        resources
    }

    /// The URI of an address that is written at the document's root.
    pub fn uri_of(&self, address: &str) -> String {
        join(&self.root.uri, address)
    }

    /// The pointer to the resource with this URI.
    pub fn pointer_to(&self, uri: &str) -> Option<&str> {
        self.pointers.get(uri).map(String::as_str)
    }

    /// The pointer to what a fragment names in the resource at the pointer `resource`.
    pub fn within(&self, resource: &str, fragment: &str) -> Option<String> {
        if fragment.is_empty() || fragment.starts_with('/') {
            return Some(format!("{resource}{fragment}"));
        }
        self.anchors.get(&(resource.to_owned(), fragment.to_owned())).cloned()
    }

    /// The draft that `$schema` names for the schema at this pointer.
    pub fn edition_at(&self, pointer: &str) -> Option<Edition> {
        self.around(pointer)?.1
    }

    /// The name and the pointer of each dynamic anchor in the resource around this pointer.
    pub fn dynamic_anchors(&self, pointer: &str) -> impl Iterator<Item = (&str, &str)> {
        let around = self.around(pointer).map(|(resource, _)| resource);
        let own = self.dynamic.iter().filter(move |[resource, ..]| Some(resource) == around);
        own.map(|[_, name, at]| (name.as_str(), at.as_str()))
    }

    /// Whether the document's own `$id`, or its file, has this URI.
    pub fn is_known_as(&self, uri: &str) -> bool {
        self.pointer_to(uri) == Some("")
    }

    fn around(&self, pointer: &str) -> Option<&(String, Option<Edition>)> {
        self.editions.iter().rfind(|(resource, _)| {
            let rest = pointer.strip_prefix(resource.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    /// Notes what is in the schema at the pointer `at`. `references` gets the pointer to each
    /// `$ref` that is in an embedded resource.
    fn visit(
        &mut self,
        node: &Node,
        at: &mut String,
        outer: &Resource,
        references: &mut Vec<(String, Resource)>,
    ) {
        let embedded = self.note_resource(node, at, outer);
        let resource = embedded.as_ref().unwrap_or(outer);
        self.note_anchors(node, at, resource);
        for key in REFERENCES {
            if !resource.pointer.is_empty() && text(node, key).is_some() {
                references.push((format!("{at}/{key}"), resource.clone()));
            }
        }
        let length = at.len();
        for (path, inner) in subschemas(node) {
            at.push_str(&path);
            self.visit(inner, at, resource, references);
            at.truncate(length);
        }
    }

    /// Gives the resource that starts at this schema, if its references start from there.
    fn note_resource(&mut self, node: &Node, at: &str, outer: &Resource) -> Option<Resource> {
        if at.is_empty() || address_in(node, outer.id_key).is_none() {
            return None;
        }
        let resource = outer.around(node, at);
        self.pointers.entry(resource.uri.clone()).or_insert_with(|| at.to_owned());
        // Up to draft 7, whatever stands beside a `$ref` is ignored.
        let is_ignored = resource.edition.is_some_and(Edition::has_lone_references)
            && node.get("$ref").is_some();
        if is_ignored || self.dialect == Dialect::OpenApi30 {
            return None;
        }
        self.editions.push((at.to_owned(), resource.edition));
        Some(resource)
    }

    fn note_anchors(&mut self, node: &Node, at: &str, resource: &Resource) {
        if let Some(name) = dynamic_anchor(node) {
            self.dynamic.push([resource.pointer.clone(), name.to_owned(), at.to_owned()]);
        }
        let in_id = text(node, resource.id_key).and_then(|id| Some(id.split_once('#')?.1));
        for name in [text(node, "$anchor"), text(node, "$dynamicAnchor"), in_id] {
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                let key = (resource.pointer.clone(), name.to_owned());
                self.anchors.entry(key).or_insert_with(|| at.to_owned());
            }
        }
    }

    /// A reference that is written in `resource`, as it would be written at the root.
    fn rebase(&self, reference: &str, resource: &Resource) -> String {
        // No schema has such a part, and APIs often name it so from a schema that has an `$id`.
        if self.dialect != Dialect::JsonSchema && reference.starts_with("#/components/") {
            return reference.to_owned();
        }
        let (address, fragment) = split(reference);
        let uri = join(&resource.uri, address);
        let target =
            if address.is_empty() { Some(&*resource.pointer) } else { self.pointer_to(&uri) };
        if let Some(pointer) = target.and_then(|target| self.within(target, &fragment)) {
            return format!("#{}", pointer.replace('%', "%25"));
        }
        // It may be a file, which lies beside this one as its URI lies beside the root's.
        if folder(&resource.uri) == folder(&self.root.uri) && !address.is_empty() {
            return reference.to_owned();
        }
        let relative = folder(&self.root.uri).and_then(|folder| uri.strip_prefix(folder));
        format!("{}{}", relative.unwrap_or(&uri), &reference[address.len()..])
    }
}

impl Resource {
    /// The resource that the schema at the pointer `at` is, inside this one.
    fn around(&self, node: &Node, at: &str) -> Resource {
        let draft = text(node, "$schema");
        let id_key = match draft {
            Some(draft) if draft.contains("draft-03") || draft.contains("draft-04") => "id",
            Some(_) => "$id",
            None => self.id_key,
        };
        let address = address_in(node, id_key).or(address_in(node, self.id_key));
        Resource {
            uri: join(&self.uri, address.unwrap_or_default()),
            pointer: at.to_owned(),
            edition: draft.and_then(Edition::named).or(self.edition),
            id_key,
        }
    }
}

/// A reference's address, and its fragment without escapes.
pub(super) fn split(reference: &str) -> (&str, String) {
    let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    (address, percent_decode_str(fragment).decode_utf8_lossy().into_owned())
}

/// The name of the schema's `$dynamicAnchor`. A `$recursiveAnchor` is one with an empty name.
pub(super) fn dynamic_anchor(node: &Node) -> Option<&str> {
    let is_recursive = node.get("$recursiveAnchor").is_some_and(Node::is_true);
    text(node, "$dynamicAnchor").or(is_recursive.then_some(""))
}

fn text<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    node.get(key)?.as_str()
}

/// The id without its fragment. One that is only a fragment is an anchor.
fn address_in<'n>(node: &'n Node, id_key: &str) -> Option<&'n str> {
    text(node, id_key)?.split('#').next().filter(|address| !address.is_empty())
}

/// What may be a schema directly inside the node, each with the pointer from there.
fn subschemas(node: &Node) -> Vec<(String, &Node)> {
    let mut found = Vec::new();
    if let Data::Array(items) = &node.data {
        found.extend(items.iter().enumerate().map(|(at, item)| (format!("/{at}"), item)));
    }
    for entry in node.entries().iter().filter(|entry| !INSTANCES.contains(&&*entry.key)) {
        let step = pointer::step(&entry.key);
        match &entry.value.data {
            Data::Object(named) if MAPS.contains(&&*entry.key) => {
                found.extend(
                    named.iter().map(|it| (step.clone() + &pointer::step(&it.key), &it.value)),
                );
            }
            Data::Object(_) | Data::Array(_) => found.push((step, &entry.value)),
            _ => {}
        }
    }
    found
}

/// Resolves an address as RFC 3986 says. One that is no URI stands for itself.
fn join(base: &str, address: &str) -> String {
    let address = utf8_percent_encode(address, ESCAPED).to_string();
    if address.is_empty() {
        return base.to_owned();
    }
    let parsed = Uri::parse(base).ok().zip(UriRef::parse(address.as_str()).ok());
    let joined = parsed.and_then(|(base, address)| address.resolve_against(&base).ok());
    joined.map_or(address, |uri| uri.normalize().into_string())
}

/// The URI up to its last slash.
fn folder(uri: &str) -> Option<&str> {
    Some(&uri[..=uri.rfind('/')?])
}
