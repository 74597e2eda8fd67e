//! Sources with several operations: OpenAPI documents, lists of MCP tools and lists of specs.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use heck::ToSnakeCase;
use itertools::Itertools;

use super::openapi::{self, Endpoint, Neighbour, Route};
use super::schema::{self, Dialect, Schemas};
use super::{Data, Fence, Node, Reading, read_document};
use crate::error::{Error, Note, Notes, Source, Span, suggest};
use crate::model::Policies;
use crate::value::short_hash;

/// Leaves room in a file's name for a hash and extensions.
const LONGEST_STEM: usize = 100;

/// The operations of a source. Each is translated only when it is asked for.
pub(crate) struct Catalog {
    pub source: Source,
    pub name: String,
    pub operations: Vec<Operation>,
    /// The warnings about the source as a whole.
    pub notes: Notes,
    /// Shared, so that a file that many operations refer to is read once.
    schemas: Mutex<Schemas>,
    fence: Fence,
}

pub(crate) struct Operation {
    pub id: String,
    /// The id as part of a file's name, which no other operation has.
    stem: String,
    span: Span,
    definition: Definition,
}

/// How one operation is read. The default is for one that is tested alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions<'a> {
    /// With a list, it is tested together with the document's other operations, except for these.
    pub all_but: Option<&'a [String]>,
    /// Leaves out the examples beside its schemas, to match a lock whose cases lack them.
    pub ignores_examples: bool,
}

enum Definition {
    Route(Box<Route>),
    Tool(Node),
    Spec(Node),
    /// What stands in the way of this one alone.
    Unusable(Note),
}

impl Operation {
    fn new(id: String, span: Span, definition: Definition) -> Operation {
        Operation { id, stem: String::new(), span, definition }
    }

    pub fn has_inputs(&self) -> bool {
        !matches!(&self.definition, Definition::Route(route) if !route.has_inputs())
    }

    /// Whether its pytest tests send requests.
    pub fn is_http(&self) -> bool {
        match &self.definition {
            Definition::Route(_) | Definition::Unusable(_) => true,
            Definition::Tool(_) => false,
            Definition::Spec(spec) => {
                let target = spec.get("targets").and_then(|targets| targets.get("pytest"));
                target.unwrap_or(spec).get("http").is_some()
            }
        }
    }

    fn route(&self) -> Option<String> {
        match &self.definition {
            Definition::Route(route) => Some(route.to_string()),
            _ => None,
        }
    }
}

pub(super) fn is_catalog(root: &Node) -> bool {
    openapi::is_openapi(root) || listed(root).is_some()
}

/// The tools or specs in a list, a `tools/list` result, or the JSON-RPC reply around one.
fn listed(root: &Node) -> Option<&[Node]> {
    let tools = root.get("result").unwrap_or(root).get("tools");
    let Data::Array(items) = &tools.unwrap_or(root).data else { return None };
    let is_known = |item: &Node| item.get("inputSchema").or(item.get("columns")).is_some();
    (root.get("columns").is_none() && (tools.is_some() || items.iter().any(is_known)))
        .then_some(items)
}

impl Catalog {
    pub(super) fn new(
        source: Source,
        mut root: Node,
        fence: Fence,
        mut notes: Notes,
    ) -> Result<Catalog, Error> {
        let path = source.name.as_ref().map(Path::new);
        let is_openapi = openapi::is_openapi(&root);
        let dialect = is_openapi.then(|| notes.keep(openapi::dialect(&root))).flatten();
        if dialect.is_some() {
            openapi::amend(&mut root);
        }
        // The schema of each tool in a list is a document of its own.
        let items = listed(&root).filter(|_| dialect.is_none()).unwrap_or_default();
        let mut operations: Vec<Operation> = items.iter().enumerate().map(item).collect();
        let mut schemas =
            Schemas::new(root, dialect.unwrap_or(Dialect::JsonSchema), path, fence.clone());
        let root = schemas.root();
        if dialect.is_some() {
            let endpoints = openapi::operations(&root, &mut schemas, &mut notes);
            operations = endpoints.into_iter().map(endpoint).collect();
        }
        if operations.is_empty() && !notes.has_errors() {
            notes.error(root.span, "this document has no operations", "add `paths`, or a tool");
        }
        if notes.has_errors() {
            return Err(notes.into_error(&source));
        }
        tell_apart(&mut operations, &mut notes);
        let title = root.get("info").and_then(|info| info.get("title")?.as_str());
        let stem = path.and_then(|path| path.file_stem()?.to_str());
        let name = title.or(stem).unwrap_or("Operations").to_owned();
        Ok(Catalog { source, name, operations, notes, schemas: Mutex::new(schemas), fence })
    }

    /// The operation with this id or route. Where there is only one, it needs no name.
    pub fn find(&self, wanted: Option<&str>) -> Result<&Operation, Error> {
        let Some(wanted) = wanted else {
            let [only] = &self.operations[..] else {
                let count = self.operations.len();
                let message = format!("this document has {count} operations: name the `operation`");
                let ids = self.operations.iter().map(|operation| operation.id.as_str());
                return Err(Error::plain(message, suggest("", ids)));
            };
            return Ok(only);
        };
        let route = wanted.split_once(' ');
        let route =
            route.map(|(method, path)| format!("{} {}", method.to_uppercase(), path.trim()));
        let by_id = self.operations.iter().find(|operation| operation.id == wanted);
        let by_route = || self.operations.iter().find(|it| route.is_some() && it.route() == route);
        by_id.or_else(by_route).ok_or_else(|| {
            let routes: Vec<String> = self.operations.iter().filter_map(Operation::route).collect();
            let hint = suggest(
                wanted,
                self.operations.iter().map(|it| &it.id).chain(&routes).map(String::as_str),
            );
            Error::plain(format!("there is no operation `{}`", wanted.escape_debug()), hint)
        })
    }

    pub fn read(&self, operation: &Operation, how: ReadOptions) -> Result<Reading, Error> {
        let (source, notes) = (self.source.clone(), Notes::default());
        let reading = match &operation.definition {
            Definition::Route(route) => {
                let mut schemas = self.schemas.lock().unwrap_or_else(PoisonError::into_inner);
                let own = Neighbour { id: &operation.id, route, is_chosen: true };
                let all = self.neighbours(how);
                let mut translation = openapi::translate(&source, own, &all, &mut schemas)?;
                // Other operations are read meanwhile.
                drop(schemas);
                if how.ignores_examples {
                    translation.examples.clear();
                }
                translation.read(source)
            }
            Definition::Tool(tool) => schema::read(source, tool, self.fence.clone(), notes),
            Definition::Spec(spec) => {
                read_document(source, Policies::default(), spec.clone(), notes)
            }
            Definition::Unusable(note) => Err(note.clone().into_error(&source)),
        }?;
        Ok(Reading { operation: Some(operation.stem.clone()), ..reading })
    }

    fn neighbours(&self, how: ReadOptions) -> Vec<Neighbour<'_>> {
        let all = self.operations.iter().filter_map(|Operation { id, definition, .. }| {
            let Definition::Route(route) = definition else { return None };
            let is_chosen = how.all_but.is_some_and(|skipped| !skipped.contains(id));
            Some(Neighbour { id, route, is_chosen })
        });
        all.collect()
    }
}

fn endpoint(Endpoint { id, span, route }: Endpoint) -> Operation {
    let definition = match route {
        Ok(route) => Definition::Route(route.into()),
        Err(note) => Definition::Unusable(note),
    };
    Operation::new(id, span, definition)
}

fn item((at, node): (usize, &Node)) -> Operation {
    let name = node.get("name").and_then(Node::as_str);
    let id = name.map_or_else(|| format!("item {}", at + 1), str::to_owned);
    let definition = match node.get("inputSchema") {
        Some(_) => Definition::Tool(node.clone()),
        None if node.get("columns").is_some() => Definition::Spec(node.clone()),
        None => {
            let hint = "a tool has an `inputSchema`, and a spec has `columns`";
            Definition::Unusable(Note::error(node.span, "this describes no inputs", hint))
        }
    };
    Operation::new(id, node.span, definition)
}

/// Gives each operation an id and a stem of its own. Where names clash, none keeps the plain one,
/// so that a lock never passes from one operation to another.
fn tell_apart(operations: &mut [Operation], notes: &mut Notes) {
    let ids = operations.iter().map(|operation| operation.id.clone()).counts();
    for (at, operation) in operations.iter_mut().enumerate() {
        if ids[&operation.id] > 1 {
            let other = operation.route().unwrap_or_else(|| format!("{} {}", operation.id, at + 1));
            let message =
                format!("`{}` names several operations, so this is `{other}`", operation.id);
            notes.warn(operation.span, message, "give each its own name");
            operation.id = other;
        }
        let words = operation.id.replace(|c: char| !c.is_ascii_alphanumeric(), " ");
        operation.stem = words.to_snake_case().chars().take(LONGEST_STEM).collect();
    }
    let stems = operations.iter().map(|operation| operation.stem.clone()).counts();
    for operation in operations {
        if stems[&operation.stem] > 1 || !operation.stem.starts_with(char::is_alphabetic) {
            operation.stem = format!("op_{}_{}", operation.stem, short_hash(&operation.id));
        }
    }
}
