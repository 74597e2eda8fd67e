//! What a file and a memory server each do for a recorder.

use std::path::Path;

use casewise::Error;

use super::graph::{Graph, Status};
use super::vocabulary::Entity;
use crate::End;

/// The changes that a session makes to a graph. Each is made under the lock of `place`.
pub(super) trait Backend: Send {
    /// Puts `start` in the place of the last run, and says how far that had come. It calls
    /// `claim` with that, once success is likely, and before the last run goes.
    fn start(&mut self, place: &Path, start: &Graph, claim: Claim) -> Result<Status, Error>;

    /// Adds or replaces tests of distinct names. Returns the entities of others that were in the way.
    fn record(&mut self, place: &Path, tests: &[Entity]) -> Result<Vec<Entity>, Error>;

    /// The whole graph as it is now.
    fn read(&mut self, place: &Path) -> Result<Graph, Error>;

    fn finish(&mut self, place: &Path, end: &End) -> Result<(), Error>;

    /// Drops what it knows of a run, since another has taken its place.
    fn forget(&mut self) {}
}

pub(super) type Claim<'a> = &'a mut dyn FnMut(Status) -> Result<(), Error>;
