//! Tells the rows that Casewise wrote from those that people did, by their ids.
//!
//! An id ends in the hash of its case's inputs. The spec may have changed since, and with it the
//! meaning of a cell: `1` may have been a number or a string. So each cell has a likely reading and
//! at most one other, and the row is Casewise's if some choice of them gives the hash.

use itertools::Itertools;

use super::cell::{ABSENT, Codec, Content, EXACT, PRESENT, literal};
use super::checksum::is_hash;
use super::conventions::Conventions;
use super::header::{Heading, Headings};
use super::record::Cell;
use crate::model::Model;
use crate::value::Value;

/// The choices that are tried for one row, and those after the first for a whole table.
const TRIES_FOR_ROW: usize = 1_024;
const TRIES_FOR_TABLE: usize = 100_000;

/// The hash at the end of what looks like a case's id.
pub(crate) fn hash_in(id: &str) -> Option<&str> {
    id.trim().rsplit_once('_').map(|(_, hash)| hash).filter(|hash| is_hash(hash))
}

struct InputColumn<'a> {
    position: usize,
    /// The names of the objects around it, and its own.
    path: Vec<String>,
    /// There is none for a column that the spec has lost.
    codec: Option<Codec<'a>>,
}

pub(super) struct IdCheck<'a> {
    columns: Vec<InputColumn<'a>>,
    tries_left: usize,
}

impl<'a> IdCheck<'a> {
    /// `inputs` are the headings of the table's inputs, each with its position.
    pub fn new<'c>(model: &'a Model, inputs: impl Iterator<Item = (usize, &'c Cell)>) -> Self {
        let headings = Headings::new(model);
        let mut columns = Vec::new();
        for (position, cell) in inputs {
            columns.push(match headings.of_cell(&cell.text, false) {
                Heading::Column(id) if model.column(id).path == name_in(cell) => {
                    let path = model.names(id).into_iter().map(str::to_owned).collect();
                    InputColumn { position, path, codec: Some(Codec::new(model, id)) }
                }
                _ => {
                    let names = name_in(cell).splitn(64, '.').map(str::to_owned).collect();
                    InputColumn { position, path: names, codec: None }
                }
            });
        }
        IdCheck { columns, tries_left: TRIES_FOR_TABLE }
    }

    pub fn matches(&mut self, id: &str, cells: &[Cell], conventions: Conventions) -> bool {
        let Some(hash) = hash_in(id) else { return false };
        let text = |column: &InputColumn| cells.get(column.position).map_or("", |cell| &cell.text);
        let readings =
            self.columns.iter().map(|it| it.readings(text(it), conventions)).collect_vec();
        let ambiguous = readings.iter().positions(|each| each.len() > 1);
        // The fewest departures from the likely readings come first.
        for departures in ambiguous.powerset().take(TRIES_FOR_ROW.min(self.tries_left + 1)) {
            self.tries_left -= usize::from(!departures.is_empty());
            let chosen = readings.iter().enumerate();
            let chosen =
                chosen.map(|(at, each)| each[usize::from(departures.contains(&at))].as_ref());
            if self.inputs(chosen).identity() == hash {
                return true;
            }
        }
        false
    }

    fn inputs<'v>(&self, values: impl Iterator<Item = Option<&'v Value>>) -> Value {
        let mut inputs = Value::Object(Vec::new());
        for (column, value) in self.columns.iter().zip(values) {
            if let Some(value) = value {
                insert(&mut inputs, &column.path, value);
            }
        }
        inputs
    }
}

impl InputColumn<'_> {
    /// One or two, the likelier first. An absent value is `None`.
    fn readings(&self, text: &str, conventions: Conventions) -> Vec<Option<Value>> {
        let in_spec = self.codec.as_ref().and_then(|codec| {
            match codec
                .read(text, conventions)
                .ok()
                .map(|it| if it == Content::Blank { codec.blank() } else { it })?
            {
                Content::Value(value) => Some(Some(value)),
                Content::Absent => Some(None),
                Content::Blank | Content::Present => None,
            }
        });
        let by_spelling = match text {
            "" => vec![None, Some(Value::text(""))],
            ABSENT => vec![None],
            PRESENT => vec![Some(Value::Object(Vec::new()))],
            _ => match literal(text.strip_prefix(EXACT).unwrap_or(text)) {
                Some(value) => vec![Some(value), Some(Value::text(text))],
                None => vec![Some(Value::text(text))],
            },
        };
        in_spec.into_iter().chain(by_spelling).dedup().take(2).collect()
    }
}

fn name_in(heading: &Cell) -> String {
    match literal(heading.text.trim()) {
        Some(Value::String(name)) => name,
        _ => heading.text.trim().to_owned(),
    }
}

/// Makes the objects on the way. Where something else stands in their place, it does nothing.
fn insert(object: &mut Value, path: &[String], value: &Value) {
    let (Value::Object(entries), Some((name, rest))) = (object, path.split_first()) else { return };
    if rest.is_empty() {
        return entries.push((name.clone(), value.clone()));
    }
    let at = entries.iter().rposition(|(key, _)| key == name).unwrap_or_else(|| {
        entries.push((name.clone(), Value::Object(Vec::new())));
        entries.len() - 1
    });
    insert(&mut entries[at].1, rest, value);
}
