//! Reads JSON Schema, drafts 7 to 2020-12, into a spec document.
//!
//! The translation is exact but where recursion is cut off, and a validator that reads the schema
//! directly checks the label of every case.
//!
//! `keywords` and `refs` make a `tree` of schemas, which `validate` judges values by. The
//! `translator` then writes `columns`, in one of the `forms` for each of the schema's `branches`.

mod branches;
mod columns;
mod draft;
mod forms;
mod keys;
mod keywords;
mod logic;
mod negatives;
mod numbers;
mod objects;
mod pointer;
mod reach;
mod refs;
mod resources;
mod rules;
mod strings;
mod translator;
mod tree;
mod unevaluated;
mod validate;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

pub(crate) use refs::Schemas;
pub(crate) use tree::Dialect;

use super::{Fence, Node, Reading, read_document};
use crate::error::{Error, Notes, Source, Span};
use crate::expr::Predicate;
use crate::model::Policies;
use crate::value::Value;
use keywords::Keywords;
use translator::{MAX_DEPTH, Place, Translator};
use tree::Tree;

/// The schema's own verdict on a case's inputs.
pub(crate) type Validator = Predicate;

/// The column of a schema that does not describe an object.
const LONE_COLUMN: &str = "value";

/// Optional parts are followed to the first of these depths at which the spec stays this small.
const DEPTHS: [usize; 6] = [8, 5, 3, 2, 1, 0];
const MOST_COLUMNS: usize = 300;

/// Whether a document without `columns` is a schema, or an MCP tool with one.
pub(super) fn is_schema(root: &Node) -> bool {
    const SIGNS: [&str; 12] = [
        "inputSchema",
        "properties",
        "$ref",
        "$defs",
        "allOf",
        "anyOf",
        "oneOf",
        "not",
        "if",
        "enum",
        "const",
        "required",
    ];
    let names_draft = root
        .get("$schema")
        .and_then(Node::as_str)
        .is_some_and(|uri| uri.contains("json-schema.org"));
    let has_type = root
        .get("type")
        .is_some_and(|node| node.as_str().is_none_or(|name| tree::Types::named(name).is_some()));
    root.get("columns").is_none()
        && (names_draft || has_type || SIGNS.iter().any(|key| root.get(key).is_some()))
}

pub(super) fn read(
    source: Source,
    root: &Node,
    fence: Fence,
    mut notes: Notes,
) -> Result<Reading, Error> {
    let schema = root.get("inputSchema").unwrap_or(root);
    let path = source.name.as_ref().map(Path::new);
    let stem = path.and_then(|path| path.file_name()?.to_str()?.split('.').next());
    let names =
        [root.get("name"), schema.get("title")].into_iter().filter_map(|node| node?.as_str());
    let name = names.chain(stem).find(|name| !name.trim().is_empty()).unwrap_or("Schema");
    let mut schemas = Schemas::new(schema.clone(), Dialect::JsonSchema, path, fence);
    let schema = schemas.root();
    let Some((document, validator)) = translate(&mut schemas, name, &schema, &[], &mut notes)
    else {
        return Err(notes.into_error(&source));
    };
    let reading = read_document(source, policies(validator), document, notes)?;
    Ok(Reading { files: schemas.files(), ..reading })
}

/// The spec document for a schema. The properties named in `as_text` are objects whose values
/// travel as text, where there is no null and no type.
pub(crate) fn translate(
    schemas: &mut Schemas,
    name: &str,
    schema: &Node,
    as_text: &[&str],
    notes: &mut Notes,
) -> Option<(Node, Validator)> {
    let errors_before = notes.error_count();
    let tree = Arc::new(read_tree(schemas, schema, notes));
    if notes.error_count() > errors_before {
        return None;
    }
    let span = schema.span;
    for depth in DEPTHS {
        let mut translator = Translator::new(&tree, depth, as_text);
        let (columns, is_object) = translator.root(span);
        if depth > 0 && (translator.combined > MOST_COLUMNS || translator.is_spent()) {
            continue;
        }
        let Translator { rules, definitions, notes: own, cut_at, .. } = translator;
        notes.extend(own);
        if let Some(at) = cut_at {
            let message = format!(
                "optional parts more than {depth} levels deep, such as this one, are not tested"
            );
            notes.warn(at, message, "generate from the schema of such a part on its own");
        }
        let mut entries = vec![
            ("name", Node::text(name, span)),
            ("strength", Node::of(&Value::number(2), span)),
            ("columns", Node::list(span, columns)),
        ];
        if !rules.is_empty() {
            entries.push(("rules", Node::list(span, rules)));
        }
        if !definitions.is_empty() {
            entries.push((
                "definitions",
                Node::object(
                    span,
                    definitions.iter().map(|(name, node)| (name.as_str(), node.clone())),
                ),
            ));
        }
        let tree = Arc::clone(&tree);
        let accepts = move |inputs: &Value| {
            let value = if is_object { Some(inputs) } else { inputs.get(LONE_COLUMN) };
            value.is_some_and(|value| tree.accepts(tree::ROOT, value))
        };
        return (notes.error_count() == errors_before)
            .then(|| (Node::object(span, entries), Predicate(Arc::new(accepts))));
    }
    None
}

impl Translator<'_> {
    /// The columns, and whether they are the fields of the schema's own object.
    fn root(&mut self, span: Span) -> (Vec<Node>, bool) {
        let (root, place) = ([tree::ROOT], Place::default());
        let translated = match self.combining(&root) {
            Some(object) => self.combined_fields(&object, &place).map(|columns| (columns, true)),
            None => {
                let column = self.column(&root, &place).named(LONE_COLUMN, None);
                column.has_values.then(|| (vec![column.into_node()], false))
            }
        };
        if self.is_spent() {
            self.notes.error(
                span,
                "this schema has too many parts or alternatives",
                "generate from its parts one by one",
            );
        } else if translated.is_none() {
            let hint = format!(
                "its limits contradict each other, it refers to itself with no way out, or its \
                 required parts nest more than {MAX_DEPTH} deep"
            );
            self.notes.error(span, "no value was found that this schema accepts", hint);
        }
        translated.unwrap_or_default()
    }
}

/// What follows from being read from a schema.
pub(super) fn policies(validator: Predicate) -> Policies {
    Policies {
        is_pairwise_by_default: true,
        has_implied_rules: true,
        is_one_document: true,
        validator: Some(validator),
        ..Policies::default()
    }
}

/// Reads the schema and all that it reaches, and notes what is wrong with those.
fn read_tree(schemas: &mut Schemas, node: &Node, notes: &mut Notes) -> Tree {
    let edition = schemas.edition_at(0, "");
    let root = Keywords::new(schemas, 0, edition).subschema(node);
    while let Some((id, document, edition, node)) = schemas.next_waiting() {
        let schema = Keywords::new(schemas, document, edition).read(&node);
        schemas.define(id, schema);
    }
    let mut tree = schemas.tree_from(root);
    for id in reach::check(&tree, notes).unwrap_or_default() {
        notes.keep(unevaluated::spell_out(&mut tree, id));
    }
    tree
}
