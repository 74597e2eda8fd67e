//! Finds the operations of an OpenAPI document.

use std::fmt;

use crate::error::{Note, Notes, Span};
use crate::model::Method;
use crate::read::node::Entry;
use crate::read::schema::{Dialect, Schemas};
use crate::read::{Data, Node};

/// An operation, or a path whose operations cannot be read.
pub(in crate::read) struct Endpoint {
    pub id: String,
    pub span: Span,
    pub route: Result<Route, Note>,
}

/// What an operation says of its requests.
pub(in crate::read) struct Route {
    pub method: String,
    pub path: String,
    pub span: Span,
    /// The path's list, then the operation's.
    pub parameters: Vec<Node>,
    pub body: Option<Node>,
    /// In Swagger 2, and only there, the media types of the body.
    pub consumes: Option<Vec<String>>,
    /// Its own requirements, or else the document's.
    pub security: Option<Node>,
    pub responses: Option<Node>,
    pub links: Vec<Link>,
    /// The path without the names in its braces or a last slash, such as `/pets/{}`.
    pub shape: String,
}

/// A response's word that one of its values is a parameter of another operation.
pub(in crate::read) struct Link {
    /// An `operationId`, or a route such as `GET /pets/{id}`.
    pub target: String,
    pub parameter: String,
    /// Such as `$response.body#/id`.
    pub expression: String,
}

impl Route {
    pub fn has_inputs(&self) -> bool {
        let is_empty = |list: &Node| matches!(&list.data, Data::Array(items) if items.is_empty());
        self.body.is_some() || self.path.contains('{') || !self.parameters.iter().all(is_empty)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.path)
    }
}

pub(in crate::read) fn is_openapi(root: &Node) -> bool {
    root.get("columns").is_none() && root.get("openapi").or(root.get("swagger")).is_some()
}

pub(in crate::read) fn dialect(root: &Node) -> Result<Dialect, Note> {
    let version = root.get("openapi").or(root.get("swagger")).unwrap_or(root);
    let text = match &version.data {
        Data::String(text) | Data::Number(text) => text.as_str(),
        _ => "",
    };
    match (is_swagger(root), &text.split('.').take(2).collect::<Vec<_>>()[..]) {
        (true, ["2"] | ["2", "0"]) | (false, ["3", "0"]) => Ok(Dialect::OpenApi30),
        (false, ["3", "1" | "2"]) => Ok(Dialect::OpenApi31),
        _ => {
            let hint = "use Swagger 2.0, or OpenAPI 3.0 to 3.2";
            Err(Note::error(version.span, "this version of OpenAPI is not read", hint))
        }
    }
}

fn is_swagger(root: &Node) -> bool {
    root.get("openapi").is_none()
}

pub(in crate::read) fn operations(
    root: &Node,
    schemas: &mut Schemas,
    notes: &mut Notes,
) -> Vec<Endpoint> {
    if let Some(hook) = root.get("webhooks").and_then(|hooks| hooks.entries().first()) {
        notes.warn(hook.key_span, "webhooks are not tested", "list them under `paths` in a copy");
    }
    let mut operations = Vec::new();
    let paths = root.get("paths").map_or(&[][..], Node::entries);
    for path in paths.iter().filter(|path| !path.key.starts_with("x-")) {
        let referred = match path.value.get("$ref").map(|_| schemas.follow(&path.value)).transpose()
        {
            Ok(referred) => referred,
            Err(note) => {
                let id = path.key.clone();
                operations.push(Endpoint { id, span: path.key_span, route: Err(note) });
                continue;
            }
        };
        // What stands beside a reference adds to what that names.
        let inherited = referred.iter().flat_map(Node::entries);
        let inherited = inherited.filter(|entry| path.value.get(&entry.key).is_none());
        let entries: Vec<_> = inherited.chain(path.value.entries()).collect();
        let shared = entries.iter().find(|entry| entry.key == "parameters").map(|e| &e.value);
        for (method, entry) in methods(&entries) {
            let given = |key| entry.value.get(key).filter(|node| !matches!(node.data, Data::Null));
            let route = Route {
                method,
                path: path.key.clone(),
                span: entry.key_span,
                parameters: shared.into_iter().chain(given("parameters")).cloned().collect(),
                body: given("requestBody").cloned(),
                consumes: is_swagger(root)
                    .then(|| media_types(given("consumes").or(root.get("consumes")))),
                security: given("security").or(root.get("security")).cloned(),
                responses: given("responses").cloned(),
                links: given("responses").map_or_else(Vec::new, |all| links(all, schemas)),
                shape: shape(&path.key),
            };
            let id = given("operationId").and_then(Node::as_str).filter(|id| !id.trim().is_empty());
            let id = id.map_or_else(|| route.to_string(), str::to_owned);
            operations.push(Endpoint { id, span: entry.key_span, route: Ok(route) });
        }
    }
    operations
}

pub(super) fn shape(path: &str) -> String {
    let parts = path.split('{').map(|part| part.split_once('}').map_or(part, |(_, after)| after));
    parts.collect::<Vec<_>>().join("{}").trim_end_matches('/').to_owned()
}

/// The links of the successful responses. One that names a `server` or another document is not
/// about this API.
fn links(responses: &Node, schemas: &mut Schemas) -> Vec<Link> {
    let mut links = Vec::new();
    for response in responses.entries().iter().filter(|entry| entry.key.starts_with('2')) {
        let Ok(response) = schemas.follow(&response.value) else { continue };
        let named = response.get("links").or(response.get("x-links"));
        for link in named.map_or(&[][..], Node::entries) {
            let Ok(link) = schemas.follow(&link.value) else { continue };
            let Some(target) = target(&link).filter(|_| link.get("server").is_none()) else {
                continue;
            };
            for Entry { key, value, .. } in link.get("parameters").map_or(&[][..], Node::entries) {
                links.extend(value.as_str().filter(|it| it.starts_with('$')).map(|expression| {
                    let (target, parameter) = (target.clone(), key.clone());
                    Link { target, parameter, expression: expression.to_owned() }
                }));
            }
        }
    }
    links
}

fn target(link: &Node) -> Option<String> {
    if let Some(id) = link.get("operationId") {
        return id.as_str().map(str::to_owned);
    }
    let pointer = link.get("operationRef")?.as_str()?.strip_prefix("#/paths/")?;
    let (path, method) = pointer.split_once('/')?;
    let path = path.replace("~1", "/").replace("~0", "~").replace("%7B", "{").replace("%7D", "}");
    Some(format!("{} {path}", method.to_ascii_uppercase()))
}

/// The operations among a path's entries, each after its method.
fn methods<'a>(entries: &[&'a Entry]) -> Vec<(String, &'a Entry)> {
    let mut methods = Vec::new();
    for &entry in entries {
        let method = entry.key.to_ascii_uppercase();
        if Method::ALL.iter().any(|known| known.as_str() == method) {
            methods.push((method, entry));
        } else if entry.key == "additionalOperations" {
            methods.extend(entry.value.entries().iter().map(|other| (other.key.clone(), other)));
        }
    }
    methods
}

fn media_types(list: Option<&Node>) -> Vec<String> {
    list.into_iter().flat_map(Node::items).filter_map(Node::as_str).map(str::to_owned).collect()
}
