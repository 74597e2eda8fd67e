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

use itertools::Itertools;

pub(crate) use refs::Schemas;
pub(crate) use tree::Dialect;

use super::{Fence, Node, Reading, read_document};
use crate::error::{Error, Note, Notes, Source, Span};
use crate::expr::Predicate;
use crate::model::{Policies, Telling};
use crate::value::Value;
use keywords::Keywords;
use refs::Origin;
use translator::{MAX_DEPTH, MAX_OPTIONAL_DEPTH, Place, Size, Translator};
use tree::Tree;

/// The schema's own verdict on a case's inputs.
pub(crate) type Validator = Predicate;

/// The column of a schema that does not describe an object.
const LONE_COLUMN: &str = "value";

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

impl Translator<'_> {
    /// The columns, and whether they are the fields of the schema's own object.
    fn root(&mut self) -> Option<(Vec<Node>, bool)> {
        let (root, place) = ([tree::ROOT], Place::default());
        if self.tree.is_lost(&root) {
            return None;
        }
        let translated = if self.combining(&root, false).is_some() {
            self.shared.tested.insert(self.tree.likenesses(&root));
            // A variant without values leaves rules as the only way to write a union.
            [true, false].into_iter().find_map(|seeks_union| {
                let object = self.combining(&root, seeks_union)?;
                Some((self.combined_fields(&object, &place)?, true))
            })
        } else {
            let column = self.column(&root, &place).named(LONE_COLUMN, None);
            column.has_values.then(|| (vec![column.into_node()], false))
        };
        self.write_definitions();
        translated
    }

    /// Why there is no spec. `lost` are the references that lead nowhere.
    fn refusals(&self, span: Span, lost: Vec<Note>) -> Vec<Note> {
        if self.is_spent() || !self.tangled.is_empty() {
            let message = "this schema has too many parts or alternatives";
            return vec![Note::error(span, message, "generate from its parts one by one")];
        }
        if !lost.is_empty() {
            return lost.into_iter().map(|note| Note { is_error: true, ..note }).collect();
        }
        let hint = format!(
            "its limits contradict each other, it refers to itself with no way out, or its \
             required parts nest more than {MAX_DEPTH} deep"
        );
        vec![Note::error(span, "no value was found that this schema accepts", hint)]
    }

    /// Warnings of the parts that are not tested.
    fn gaps(&self, lost: Vec<Note>) -> Vec<Note> {
        let hint = "generate from the schema of such a part on its own";
        let deep = self.cut_at.map(|at| {
            let message = format!(
                "optional parts more than {MAX_OPTIONAL_DEPTH} levels deep, such as this one, are not tested"
            );
            Note::error(at, message, hint)
        });
        let tangled = self.tangled.iter().map(|&at| {
            Note::error(at, "this part has too many alternatives, so it is not tested", hint)
        });
        let lost = lost.into_iter().unique_by(|note| note.message.clone());
        let lost =
            lost.map(|note| Note { message: note.message + ", so that part is left out", ..note });
        deep.into_iter().chain(tangled).chain(lost).map(Note::into_warning).collect()
    }

    fn into_document(self, name: &str, columns: Vec<Node>, span: Span) -> Node {
        let groups = pairing::groups(&self.leaves, self.size);
        let strength = Value::number(if groups.is_some() { 1 } else { 2 });
        let has_definitions = !self.definitions.is_empty();
        let (names, definitions): (Vec<String>, Vec<Node>) = self.definitions.into_iter().unzip();
        let definitions = Node::object(span, names.iter().map(String::as_str).zip(definitions));
        let list = |nodes: Vec<Node>| (!nodes.is_empty()).then(|| Node::list(span, nodes));
        let entries = [
            ("name", Some(Node::text(name, span))),
            ("strength", Some(Node::of(&strength, span))),
            // A schema states all that its subject checks, so there is nothing to find by chance.
            ("telling", Some(Node::text(Telling::Few.as_str(), span))),
            (
                "groups",
                groups.filter(|it| it.length() != Some(0)).map(|groups| Node::of(&groups, span)),
            ),
            ("columns", Some(Node::list(span, columns))),
            ("rules", list(self.rules)),
            ("constraints", list(self.constraints)),
            ("include", list(self.included)),
            ("definitions", has_definitions.then_some(definitions)),
        ];
        Node::object(span, entries.into_iter().filter_map(|(key, node)| Some((key, node?))))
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
        reached.iter().for_each(|&id| read_only::release(&mut tree, id));
    }
    let lost = reached.iter().filter_map(|&id| tree[id].lost.clone()).collect();
    (tree, lost)
}
