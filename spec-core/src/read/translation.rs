//! A spec document that another of Casewise's crates made from source code.

use std::ops::Range;
use std::path::PathBuf;

use super::node::{Data, Node};
use super::reading::{Reading, read_document};
use crate::error::{Error, Notes, Source, SourceNote};
use crate::model::Policies;
use crate::value::Value;

/// A function as a spec. Messages about the spec are shown in the function's source.
pub struct Translation {
    /// The source file.
    pub path: PathBuf,
    /// What it holds.
    pub text: String,
    /// The function's name, which is a part of its lock's.
    pub name: String,
    /// The bytes that stand for whatever has no place of its own.
    pub span: Range<usize>,
    /// The spec.
    pub document: Value,
    /// The bytes that an item came from: the key of its list, and its position there.
    pub places: Vec<(&'static str, usize, Range<usize>)>,
    /// What there is to say about the source.
    pub warnings: Vec<SourceNote>,
}

impl Translation {
    pub(crate) fn read(self) -> Result<Reading, Error> {
        let entry = |(key, value): &(String, Value)| {
            let mut node = Node::of(value, self.span.clone().into());
            if let (Data::Array(nodes), Value::Array(items)) = (&mut node.data, value) {
                for (_, at, span) in self.places.iter().filter(|place| place.0 == key) {
                    nodes[*at] = Node::of(&items[*at], span.clone().into());
                }
            }
            node
        };
        let entries = self.document.entries().iter().map(|it| (it.0.as_str(), entry(it)));
        let document = Node::object(self.span.clone().into(), entries);
        let source = Source { name: Some(self.path.display().to_string()), text: self.text.into() };
        let mut notes = Notes::default();
        notes.extend(self.warnings.into_iter().map(|it| it.into_note().into_warning()));
        let policies = Policies { is_from_code: true, ..Policies::default() };
        let reading = read_document(source, policies, document, notes)?;
        Ok(Reading { operation: Some(self.name), ..reading })
    }
}
