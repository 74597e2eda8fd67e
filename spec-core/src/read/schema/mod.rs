//! Reads JSON Schema, drafts 4 to 2020-12, into a spec document.
//!
//! The translation is exact, and a validator that reads the schema directly checks the label of
//! every case.
//!
//! `keywords` and `refs` make a `tree` of schemas, which `validate` judges values by. The
//! `translator` then writes `columns`, in one of the `forms` for each of the schema's `branches`.
//! `sharing` keeps the spec of a large or recursive schema small, and `pairing` its suite.

mod branches;
mod columns;
mod contains;
mod discriminator;
mod draft;
mod forms;
mod keys;
mod keywords;
mod likeness;
mod logic;
mod negatives;
mod numbers;
mod objects;
mod pairing;
mod pointer;
mod reach;
mod read_only;
mod refs;
mod resources;
mod root;
mod rules;
mod sharing;
mod strings;
mod translator;
mod tree;
mod unevaluated;
mod unions;
mod validate;
mod vocabulary;

use std::path::Path;
use std::sync::Arc;

pub(crate) use refs::Schemas;
pub(crate) use tree::Dialect;
pub(super) use vocabulary::{INSTANCES, MAPS};

use super::{Fence, Node, Reading, read_document};
use crate::error::{Error, Note, Notes, Source};
use crate::expr::Predicate;
use crate::model::Policies;
use crate::value::Value;
use keywords::Keywords;
use refs::Origin;
use root::LONE_COLUMN;
use translator::{Size, Translator};
use tree::Tree;

/// The schema's own verdict on a case's inputs.
pub(crate) type Validator = Predicate;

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
    let (tree, lost) = read_tree(schemas, schema, notes);
    if notes.error_count() > errors_before {
        return None;
    }
    let span = schema.span;
    let mut translator = Translator::new(&tree, Size::Small, as_text);
    let mut root = translator.root();
    if translator.is_spent() {
        translator = Translator::new(&tree, Size::Large, as_text);
        root = translator.root();
    }
    notes.extend(std::mem::take(&mut translator.notes));
    let Some((columns, is_object)) = root.filter(|_| !translator.is_spent()) else {
        notes.extend(translator.refusals(span, lost));
        return None;
    };
    notes.extend(translator.gaps(lost));
    let document = translator.into_document(name, columns, span);
    let accepts = move |inputs: &Value| {
        let value = if is_object { Some(inputs) } else { inputs.get(LONE_COLUMN) };
        value.is_some_and(|value| tree.accepts(tree::ROOT, value))
    };
    (notes.error_count() == errors_before).then(|| (document, Predicate(Arc::new(accepts))))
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

/// Reads the schema and all that it reaches, and notes what is wrong with those. It comes with a
/// note for each reference to a file that is not at hand.
fn read_tree(schemas: &mut Schemas, node: &Node, notes: &mut Notes) -> (Tree, Vec<Note>) {
    let origin = schemas.enter(&Origin::default(), 0, "");
    let root = Keywords::new(schemas, origin).subschema(node);
    while let Some((id, origin, node)) = schemas.next_waiting() {
        let schema = Keywords::new(schemas, origin).read_part(&node);
        schemas.define(id, schema);
    }
    let mut tree = schemas.tree_from(root);
    discriminator::break_circles(&mut tree);
    let reached = reach::check(&tree, notes).unwrap_or_default();
    for &id in &reached {
        notes.keep(unevaluated::spell_out(&mut tree, id));
    }
    reached.iter().for_each(|&id| discriminator::spell_out(&mut tree, id));
    if reached.iter().any(|&id| tree[id].is_read_only) {
        read_only::release(&mut tree, reached.iter().copied());
    }
    let lost = reached.iter().filter_map(|&id| tree[id].lost.clone()).collect();
    (tree, lost)
}
