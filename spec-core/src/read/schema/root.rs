//! Writes the spec document of a whole schema, or says why there is none and what it leaves out.

use itertools::Itertools;

use super::translator::{MAX_DEPTH, MAX_OPTIONAL_DEPTH, Place, Translator};
use super::{pairing, tree};
use crate::error::{Note, Span};
use crate::model::Telling;
use crate::read::Node;
use crate::value::Value;

/// The column of a schema that does not describe an object.
pub(super) const LONE_COLUMN: &str = "value";

impl Translator<'_> {
    /// The columns, and whether they are the fields of the schema's own object.
    pub fn root(&mut self) -> Option<(Vec<Node>, bool)> {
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
    pub fn refusals(&self, span: Span, lost: Vec<Note>) -> Vec<Note> {
        if self.is_spent() || !self.too_branched.is_empty() {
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
    pub fn gaps(&self, lost: Vec<Note>) -> Vec<Note> {
        let hint = "generate from the schema of such a part on its own";
        let deep = self.cut_at.map(|at| {
            let message = format!(
                "optional parts more than {MAX_OPTIONAL_DEPTH} levels deep, such as this one, are not tested"
            );
            Note::error(at, message, hint)
        });
        let too_branched = self.too_branched.iter().map(|&at| {
            Note::error(at, "this part has too many alternatives, so it is not tested", hint)
        });
        let lost = lost.into_iter().unique_by(|note| note.message.clone());
        let lost =
            lost.map(|note| Note { message: note.message + ", so that part is left out", ..note });
        deep.into_iter().chain(too_branched).chain(lost).map(Note::into_warning).collect()
    }

    pub fn into_document(self, name: &str, columns: Vec<Node>, span: Span) -> Node {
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
