//! A graph, and which parts of it are ours.

use casewise::Error;
use casewise::error::error;
use indexmap::IndexSet;
use serde::Deserialize;

use super::vocabulary::{
    ENVIRONMENT, ENVIRONMENT_TYPE, Entity, RUN, RUN_TYPE, Relation, TEST_TYPE,
};
use crate::{Environment, Run};

#[derive(Debug, Default, Deserialize)]
pub struct Graph {
    pub entities: Vec<Entity>,
    pub relations: Vec<Relation>,
}

/// The names of the tests that a run contains, in the order of their first results.
pub struct Contained<'a>(IndexSet<&'a str>);

impl Contained<'_> {
    /// Where an entity stands among ours: the environment, the run, and then the tests.
    /// One that is not ours has no place.
    pub fn place(&self, entity: &Entity) -> Option<usize> {
        match (entity.name.as_str(), entity.entity_type.as_str()) {
            (ENVIRONMENT, ENVIRONMENT_TYPE) => Some(0),
            (RUN, RUN_TYPE) => Some(1),
            (name, TEST_TYPE) => self.0.get_index_of(name).map(|at| at + 2),
            _ => None,
        }
    }

    pub fn owns(&self, entity: &Entity) -> bool {
        self.place(entity).is_some()
    }
}

impl Graph {
    /// What a session starts with.
    pub fn started(environment: Option<&Environment>) -> Graph {
        let mut entities = Vec::from_iter(environment.map(Entity::environment));
        entities.push(Entity::started_run());
        Graph { entities, relations: Vec::from_iter(environment.map(|_| Relation::ran_on())) }
    }

    pub fn contained(&self) -> Contained<'_> {
        Contained(self.relations.iter().filter_map(Relation::contained).collect())
    }

    fn find(&self, name: &str, entity_type: &str) -> Option<&Entity> {
        self.entities.iter().find(|entity| entity.name == name && entity.entity_type == entity_type)
    }

    pub fn run_entity(&self) -> Option<&Entity> {
        self.find(RUN, RUN_TYPE)
    }

    pub fn run(&self) -> Result<Option<Run>, Error> {
        let Some(run) = self.run_entity() else { return Ok(None) };
        let Contained(names) = self.contained();
        let mut tests = vec![None; names.len()];
        for entity in self.entities.iter().filter(|entity| entity.entity_type == TEST_TYPE) {
            if let Some(at) = names.get_index_of(entity.name.as_str()) {
                tests[at] = Some(entity.to_result()?);
            }
        }
        Ok(Some(Run {
            environment: self.find(ENVIRONMENT, ENVIRONMENT_TYPE).and_then(Entity::to_environment),
            end: run.to_end()?,
            tests: tests.into_iter().flatten().collect(),
        }))
    }

    /// Refuses a start that needs a name which another's entity has.
    pub fn admit(&self, start: &Graph) -> Result<(), Error> {
        let clashes = |entity: &&Entity| {
            let mut ours = start.entities.iter();
            ours.any(|ours| ours.name == entity.name && ours.entity_type != entity.entity_type)
        };
        self.entities.iter().find(clashes).map_or(Ok(()), |entity| Err(taken(entity)))
    }

    pub fn status(&self) -> Status {
        match self.run_entity() {
            None => Status::Absent,
            Some(run) if run.is_finished() => Status::Finished,
            Some(_) => Status::Running,
        }
    }
}

/// How far the graph's run has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Absent,
    Running,
    Finished,
}

impl Status {
    pub fn admit_outcomes(self) -> Result<(), Error> {
        match self {
            Status::Absent => Err(no_session()),
            Status::Running => Ok(()),
            Status::Finished => Err(error("the last session has finished", START_HINT)),
        }
    }
}

const START_HINT: &str = "start one with `record_session_start`";

pub fn no_session() -> Error {
    error("no session has been started", START_HINT)
}

/// Says that an entity which is not ours has a name that we need.
pub fn taken(Entity { name, entity_type, .. }: &Entity) -> Error {
    error(
        format!(
            "cannot record {name:?}: an entity of the type {entity_type:?} has that name, and is \
             no part of the recorded run"
        ),
        "it was left as it is; rename or delete it, or choose another store",
    )
}
