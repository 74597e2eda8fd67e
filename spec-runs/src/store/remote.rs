//! A store behind a memory server's tools.
//!
//! The server has no transactions. So the calls come in an order in which a stop between any two
//! leaves each confirmed outcome there, and each entity of ours still known as ours.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;

use casewise::Error;
use casewise::error::error;
use serde::Serialize;
use serde_json::{Value, json};

use super::backend::{Backend, Claim};
use super::graph::{Graph, Status, no_session};
use super::vocabulary::{Entity, RUN, Relation};
use crate::End;

/// Servers limit the size of a request.
const BATCH_BYTES: usize = 1 << 20;

/// A server with the tools of `@modelcontextprotocol/server-memory`.
pub trait MemoryServer: Debug + Send + Sync {
    /// Calls a tool, and gives its result as JSON. A result that is marked as an error is one.
    fn call(&self, tool: &str, arguments: Value) -> Result<Value, Error>;

    /// Ends the connection, and the server if it was started for it.
    fn close(&self);
}

pub(super) fn read(server: &dyn MemoryServer) -> Result<Graph, Error> {
    to_graph(server.call("read_graph", json!({}))?)
}

fn to_graph(result: Value) -> Result<Graph, Error> {
    serde_json::from_value(result).map_err(|cause| {
        let hint = "use a server with the tools of @modelcontextprotocol/server-memory";
        error(format!("the memory server's answer is no graph: {cause}"), hint)
    })
}

pub(super) struct Remote(pub Arc<dyn MemoryServer>);

impl Remote {
    /// Calls a tool whose one argument is a list, as few times as will do.
    fn send(
        &self,
        tool: &str,
        argument: &str,
        items: impl IntoIterator<Item = impl Serialize>,
    ) -> Result<Vec<Value>, Error> {
        let mut items = items.into_iter().map(|item| json!(item)).peekable();
        let mut results = Vec::new();
        while items.peek().is_some() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(item) = items.next_if(|_| bytes < BATCH_BYTES) {
                bytes += item.to_string().len();
                batch.push(item);
            }
            results.push(self.0.call(tool, json!({ argument: batch }))?);
        }
        Ok(results)
    }

    /// The run, these entities, and the relations that touch them.
    fn open(&self, entities: &[Entity]) -> Result<Graph, Error> {
        let names = entities.iter().map(|entity| entity.name.as_str()).chain([RUN]);
        let mut graph = Graph::default();
        for result in self.send("open_nodes", "names", names)? {
            let part = to_graph(result)?;
            graph.entities.extend(part.entities);
            graph.relations.extend(part.relations);
        }
        Ok(graph)
    }

    /// Changes observations from the old to the new. Deleting an entity would cost its relations.
    fn change(&self, pairs: &[(&Entity, &Entity)]) -> Result<(), Error> {
        let only_in = |one: &Entity, other: &Entity, key: &str| {
            let texts = one.observations.iter().filter(|text| !other.observations.contains(text));
            let texts: Vec<_> = texts.collect();
            (!texts.is_empty()).then(|| json!({ "entityName": one.name, key: texts }))
        };
        let added = pairs.iter().filter_map(|(old, new)| only_in(new, old, "contents"));
        self.send("add_observations", "observations", added)?;
        let gone = pairs.iter().filter_map(|(old, new)| only_in(old, new, "observations"));
        self.send("delete_observations", "deletions", gone).map(drop)
    }
}

impl Backend for Remote {
    fn start(&mut self, _: &Path, start: &Graph, claim: Claim) -> Result<Status, Error> {
        let graph = read(&*self.0)?;
        graph.admit(start)?;
        claim(graph.status())?;

        let contained = graph.contained();
        let (ours, others): (Vec<_>, Vec<_>) =
            graph.entities.iter().partition(|entity| contained.owns(entity));
        let mut names: Vec<&str> = ours.iter().map(|entity| entity.name.as_str()).collect();
        // The server deletes by name, so an entity of another's must not share it.
        let foreign: HashSet<&str> = others.iter().map(|entity| entity.name.as_str()).collect();
        names.retain(|name| !foreign.contains(name));
        // With the run go the relations that mark the tests as ours.
        names.sort_by_key(|&name| name == RUN);
        self.send("delete_entities", "entityNames", &names)?;

        let names: HashSet<&str> = names.into_iter().collect();
        let is_lost = |relation: &&Relation| {
            !relation.touches_run()
                && (names.contains(&*relation.from) || names.contains(&*relation.to))
        };
        let relations = graph.relations.iter().filter(is_lost).chain(&start.relations);
        self.send("create_relations", "relations", relations)?;
        self.send("create_entities", "entities", &start.entities)?;
        Ok(graph.status())
    }

    fn record(&mut self, _: &Path, tests: &[Entity]) -> Result<Vec<Entity>, Error> {
        let graph = self.open(tests)?;
        graph.status().admit_outcomes()?;
        let contained = graph.contained();
        let found: HashMap<_, _> = graph.entities.iter().map(|old| (&old.name, old)).collect();
        let (mut new, mut changed, mut in_the_way) = (Vec::new(), Vec::new(), Vec::new());
        for test in tests {
            match found.get(&test.name) {
                None => new.push(test),
                Some(&old) if contained.owns(old) => changed.push((old, test)),
                Some(&other) => in_the_way.push(other.clone()),
            }
        }
        let relations = new.iter().map(|test| Relation::contains(&test.name));
        self.send("create_relations", "relations", relations)?;
        self.send("create_entities", "entities", new)?;
        self.change(&changed)?;
        Ok(in_the_way)
    }

    fn read(&mut self, _: &Path) -> Result<Graph, Error> {
        read(&*self.0)
    }

    fn finish(&mut self, _: &Path, end: &End) -> Result<(), Error> {
        let graph = self.open(&[])?;
        let run = graph.run_entity().ok_or_else(no_session)?;
        self.change(&[(run, &run.finished(end))])
    }
}
