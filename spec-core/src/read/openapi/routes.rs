//! Finds the operations of an OpenAPI document.

use std::fmt;

use crate::error::{Note, Notes, Span};
use crate::model::Method;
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
    pub method: Method,
    pub path: String,
    pub span: Span,
    /// The path's list, then the operation's.
    pub parameters: Vec<Node>,
    pub body: Option<Node>,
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
    let Some(version) = root.get("openapi") else {
        let span = root.get("swagger").unwrap_or(root).span;
        let hint = "convert it to OpenAPI 3 first, for instance with swagger2openapi";
        return Err(Note::error(span, "this is Swagger 2, which is not read", hint));
    };
    let text = match &version.data {
        Data::String(text) | Data::Number(text) => text.as_str(),
        _ => "",
    };
    match text.split('.').take(2).collect::<Vec<_>>()[..] {
        ["3", "0"] => Ok(Dialect::OpenApi30),
        ["3", "1"] => Ok(Dialect::OpenApi31),
        _ => {
            Err(Note::error(version.span, "this version of OpenAPI is not read", "use 3.0 or 3.1"))
        }
    }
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
        for entry in &entries {
            let is_named = |method: &&Method| entry.key.eq_ignore_ascii_case(method.as_str());
            let Some(&method) = Method::ALL.iter().find(is_named) else { continue };
            let given = |key| entry.value.get(key).filter(|node| !matches!(node.data, Data::Null));
            let route = Route {
                method,
                path: path.key.clone(),
                span: entry.key_span,
                parameters: shared.into_iter().chain(given("parameters")).cloned().collect(),
                body: given("requestBody").cloned(),
            };
            let id = given("operationId").and_then(Node::as_str).filter(|id| !id.trim().is_empty());
            let id = id.map_or_else(|| route.to_string(), str::to_owned);
            operations.push(Endpoint { id, span: entry.key_span, route: Ok(route) });
        }
    }
    operations
}
