//! The memory server's file format: a line of JSON for each entity and relation.

use std::ops::Range;
use std::path::Path;

use casewise::Error;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::store::graph::Graph;
use crate::store::vocabulary::{Entity, Relation};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line<'a> {
    Entity(&'a Entity),
    Relation(&'a Relation),
}

impl Line<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("strings always have a JSON form")
    }
}

/// A file's graph, and where in the file each part of it is.
#[derive(Default)]
pub struct Lines {
    pub graph: Graph,
    entities: Vec<Range<usize>>,
    relations: Vec<Range<usize>>,
    /// Lines that are JSON, but mean nothing to us.
    unknown: Vec<Range<usize>>,
}

/// Left raw, since another's line may hold any type here, or text that is not Unicode.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Fields<'a> {
    r#type: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    entity_type: Option<&'a RawValue>,
    observations: Option<&'a RawValue>,
    from: Option<&'a RawValue>,
    to: Option<&'a RawValue>,
    relation_type: Option<&'a RawValue>,
}

fn field<T: DeserializeOwned>(raw: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

impl Fields<'_> {
    /// Fails on just those lines that the memory server fails on, with the column.
    fn parse(line: &str) -> Result<Fields<'_>, usize> {
        if line.trim_start().starts_with('{')
            && let Ok(fields) = serde_json::from_str(line)
        {
            return Ok(fields);
        }
        let value: Option<IgnoredAny> =
            serde_json::from_str(line).map_err(|error| error.column())?;
        value.map(|_| Fields::default()).ok_or(1)
    }

    fn entity(&self) -> Option<Entity> {
        (field::<String>(self.r#type)? == "entity").then_some(())?;
        Some(Entity {
            name: field(self.name)?,
            entity_type: field(self.entity_type).unwrap_or_default(),
            observations: field(self.observations).unwrap_or_default(),
        })
    }

    fn relation(&self) -> Option<Relation> {
        (field::<String>(self.r#type)? == "relation").then_some(())?;
        let relation_type = field(self.relation_type)?;
        Some(Relation { from: field(self.from)?, to: field(self.to)?, relation_type })
    }
}

impl Lines {
    /// `path` is for messages.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Lines, Error> {
        let mut lines = Lines::default();
        let mut start = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        for (at, line) in bytes[start..].split(|&byte| byte == b'\n').enumerate() {
            let span = start..start + line.len();
            start = span.end + 1;
            let line = String::from_utf8_lossy(line);
            if line.trim().is_empty() {
                continue;
            }
            let fields = Fields::parse(&line).map_err(|column| corrupt(path, at, &line, column))?;
            if let Some(entity) = fields.entity() {
                lines.graph.entities.push(entity);
                lines.entities.push(span);
            } else if let Some(relation) = fields.relation() {
                lines.graph.relations.push(relation);
                lines.relations.push(span);
            } else {
                lines.unknown.push(span);
            }
        }
        Ok(lines)
    }

    pub fn entities(&self) -> impl Iterator<Item = (&Entity, Range<usize>)> {
        self.graph.entities.iter().zip(self.entities.iter().cloned())
    }

    fn relations(&self) -> impl Iterator<Item = (&Relation, Range<usize>)> {
        self.graph.relations.iter().zip(self.relations.iter().cloned())
    }

    /// The file with `start` in the place of all that is ours.
    pub fn restarted(&self, bytes: &[u8], start: &Graph) -> Vec<u8> {
        let entities: Vec<_> =
            start.entities.iter().map(|it| Line::Entity(it).to_bytes()).collect();
        let relations: Vec<_> =
            start.relations.iter().map(|it| Line::Relation(it).to_bytes()).collect();
        let [entities, relations] =
            [&entities, &relations].map(|new| new.iter().map(Vec::as_slice));
        self.lay_out(bytes, entities, relations, Relation::touches_run)
    }

    /// The file with a new entity for the run.
    pub fn with_run(&self, bytes: &[u8], run: &Entity) -> Vec<u8> {
        let contained = self.graph.contained();
        let run_line = Line::Entity(run).to_bytes();
        let placed = |(entity, span): (&Entity, Range<usize>)| {
            let line = if entity.name == run.name { &run_line[..] } else { &bytes[span] };
            Some((contained.place(entity)?, line))
        };
        let mut entities: Vec<_> = self.entities().filter_map(placed).collect();
        entities.sort_by_key(|&(place, _)| place);
        let relations = self.relations().filter(|(relation, _)| relation.is_ours());
        let entities = entities.into_iter().map(|(_, line)| line);
        self.lay_out(bytes, entities, relations.map(|(_, span)| &bytes[span]), Relation::is_ours)
    }

    /// The server's own layout: entities, then relations, and no blank line or last line break.
    /// Others' lines keep their bytes, and come before ours.
    fn lay_out<'a>(
        &self,
        bytes: &'a [u8],
        our_entities: impl Iterator<Item = &'a [u8]>,
        our_relations: impl Iterator<Item = &'a [u8]>,
        is_replaced: fn(&Relation) -> bool,
    ) -> Vec<u8> {
        let contained = self.graph.contained();
        let foreign = self.entities().filter(|(entity, _)| !contained.owns(entity));
        let mut first: Vec<_> = foreign.map(|(_, span)| span).chain(self.unknown.clone()).collect();
        first.sort_by_key(|span| span.start);
        let foreign = self.relations().filter(|(relation, _)| !is_replaced(relation));

        let mut lines: Vec<_> = first.into_iter().map(|span| &bytes[span]).collect();
        lines.extend(our_entities);
        lines.extend(foreign.map(|(_, span)| &bytes[span]));
        lines.extend(our_relations);
        lines.join(&b'\n')
    }
}

fn corrupt(path: &Path, index: usize, line: &str, column: usize) -> Error {
    let message = format!("line {} is not a record of a memory graph", index + 1);
    let hint = "the file was left as it is; it must be UTF-8 with a JSON object on each line, so \
                mend or remove that line";
    let at = index + line.floor_char_boundary(column.saturating_sub(1));
    casewise::error::error_at(path, &("\n".repeat(index) + line), at..at + 1, &message, hint)
}
