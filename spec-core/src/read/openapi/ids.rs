//! Finds the operations that can give another one ids of things that exist.

use super::columns::{BODY, column, fields};
use super::routes::{Route, shape};
use super::security;
use crate::read::Node;
use crate::read::schema::Schemas;
use crate::value::Value;

/// An operation of the same document.
#[derive(Clone, Copy)]
pub(in crate::read) struct Neighbour<'a> {
    pub id: &'a str,
    pub route: &'a Route,
    /// The user's choice of operations includes it.
    pub is_chosen: bool,
}

pub(super) struct Finder<'a> {
    pub own: Neighbour<'a>,
    pub all: &'a [Neighbour<'a>],
}

/// An operation that gives an id, with the expression of its link if it has one.
type Provider<'a> = (Neighbour<'a>, Option<&'a str>);

/// The operations that create, list and read one kind of thing.
#[derive(Default)]
struct Providers<'a> {
    creator: Option<Provider<'a>>,
    lister: Option<Provider<'a>>,
    reader: Option<Provider<'a>>,
}

impl<'a> Finder<'a> {
    /// The `ids` of a spec's `http`: each parameter of the path, and each field that names a thing.
    pub fn find(&self, document: &mut Node, schemas: &mut Schemas) -> Vec<(String, Value)> {
        let mut ids = Vec::new();
        for part in ["path", "query", BODY] {
            let own = column(document, &[part]).map(fields).unwrap_or_default();
            for name in own.iter().filter_map(|field| field.get("name")?.as_str()) {
                let mut providers =
                    if part == "path" { self.in_path(name) } else { self.named(name) };
                self.follow_links(&mut providers, part, name);
                let entries = providers.entries(schemas);
                if part == "path" || !entries.is_empty() {
                    ids.push((format!("{part}.{name}"), Value::object(entries)));
                }
            }
        }
        ids
    }

    /// For `/pets/{id}` and for `/pets/by-name/{name}`, those of `/pets`.
    fn in_path(&self, name: &str) -> Providers<'a> {
        let Some((before, _)) = self.own.route.path.split_once(&format!("/{{{name}}}")) else {
            return Providers::default();
        };
        let (collection, name) = (shape(before), plain(name));
        let item = format!("{collection}/{{}}");
        let outer = collection.rsplit_once('/').filter(|(_, last)| {
            let last = plain(last);
            !last.is_empty() && (last == name || last.strip_prefix("by") == Some(&*name))
        });
        let around = |method| self.at(method, &collection).or_else(|| self.at(method, outer?.0));
        Providers {
            creator: around("POST").or_else(|| self.at("PUT", &item)),
            lister: around("GET"),
            reader: self.at("GET", &item),
        }
    }

    /// For a field `petId`, those of `/pets`. A field `id` names what a change is meant for.
    fn named(&self, name: &str) -> Providers<'a> {
        let (name, own) = (plain(name), self.own.route);
        let collection = match name.strip_suffix("id") {
            Some("") if own.method != "POST" => Some(&*own.shape),
            Some("") | None => None,
            Some(thing) => {
                let shapes = self.all.iter().map(|other| &*other.route.shape);
                let mut fitting =
                    shapes.filter(|it| !it.contains('{') && is_collection_of(it, thing));
                fitting.next().filter(|it| own.method != "POST" || *it != own.shape)
            }
        };
        let Some(collection) = collection else { return Providers::default() };
        let lister = self.at("GET", collection).filter(|(other, _)| other.id != self.own.id);
        Providers { creator: self.at("POST", collection), lister, reader: None }
    }

    /// What the document says wins over what its paths suggest.
    fn follow_links(&self, providers: &mut Providers<'a>, part: &str, name: &str) {
        for other in self.all.iter().filter(|other| other.id != self.own.id) {
            for link in &other.route.links {
                let is_own =
                    link.target == self.own.id || link.target == self.own.route.to_string();
                let is_named = link.parameter == format!("{part}.{name}")
                    || (link.parameter == name && part != BODY);
                if is_own && is_named {
                    let provider = Some((*other, Some(&*link.expression)));
                    let has_creator = providers.creator.is_some_and(|it| it.0.id == other.id);
                    let says_created =
                        other.route.responses.iter().any(|it| it.get("201").is_some());
                    match &*other.route.method {
                        "POST" if has_creator || says_created => providers.creator = provider,
                        "GET" | "POST" => providers.lister = provider,
                        _ => {}
                    }
                }
            }
        }
    }

    fn at(&self, method: &str, shape: &str) -> Option<Provider<'a>> {
        let is_there =
            |other: &&Neighbour| other.route.method == method && other.route.shape == shape;
        self.all.iter().find(is_there).map(|other| (*other, None))
    }
}

impl Providers<'_> {
    fn entries(self, schemas: &mut Schemas) -> Vec<(&'static str, Value)> {
        let named =
            [("createdBy", self.creator), ("listedBy", self.lister), ("readBy", self.reader)];
        named.into_iter().filter_map(|(key, it)| Some((key, describe(it?, schemas)))).collect()
    }
}

/// An operation without inputs has no spec, so its request is written here if it may be sent.
fn describe((other, expression): Provider, schemas: &mut Schemas) -> Value {
    let mut entries = vec![("operation", Value::text(other.id))];
    entries.extend(expression.map(|expression| ("at", Value::text(expression))));
    if other.is_chosen && !other.route.has_inputs() {
        entries.push(("method", Value::text(&other.route.method)));
        entries.push(("path", Value::text(&other.route.path)));
        entries.extend(security::read(other.route, schemas).map(|it| ("security", it)));
    }
    Value::object(entries)
}

/// Whether the path ends in the thing's name, or in its plural.
fn is_collection_of(path: &str, thing: &str) -> bool {
    let last = plain(path.rsplit('/').next().unwrap_or_default());
    matches!(last.strip_prefix(thing), Some("" | "s" | "es"))
        || thing.strip_suffix('y').is_some_and(|stem| last.strip_prefix(stem) == Some("ies"))
}

fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
