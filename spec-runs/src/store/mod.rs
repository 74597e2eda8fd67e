//! Where the last run is kept: in the memory server's graph, as a file or through a running server.

mod backend;
mod file;
mod graph;
mod lock;
mod project;
mod recorder;
mod remote;
mod vocabulary;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use casewise::Error;
use casewise::error::error;

use crate::Run;

pub use project::{default_file, find_project};
pub use recorder::{Recorder, Started};
pub use remote::MemoryServer;

/// The store that the user chose.
#[derive(Debug, Clone, Default)]
pub enum Location {
    /// The project's own file.
    #[default]
    Project,
    /// Another graph file.
    File(PathBuf),
    /// The graph of a memory server.
    Server(Arc<dyn MemoryServer>),
}

/// A graph that holds at most one run, beside whatever else is in it.
#[derive(Debug, Clone)]
pub struct Store {
    /// With a server, this only says where the lock is.
    file: PathBuf,
    server: Option<Arc<dyn MemoryServer>>,
}

impl Store {
    /// Touches nothing yet. `project` is the project's folder.
    pub fn new(location: Location, project: &Path) -> Store {
        match location {
            Location::Project => Store { file: default_file(project), server: None },
            Location::File(file) => Store { file, server: None },
            Location::Server(server) => Store { file: default_file(project), server: Some(server) },
        }
    }

    /// The last run, finished or not. It is an error if there is none.
    pub fn read(&self) -> Result<Run, Error> {
        let graph = match &self.server {
            Some(server) => remote::read(&**server)?,
            None => file::read(&self.file)?,
        };
        graph.run()?.ok_or_else(|| {
            error(
                format!("no run is recorded in {self}"),
                "record one with `pytest --mcp`, or import any runner's JUnit XML with `casewise runs import`",
            )
        })
    }
}

impl std::fmt::Display for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.server {
            Some(_) => f.write_str("the memory server"),
            None => self.file.display().fmt(f),
        }
    }
}

/// The run in a graph file.
pub(crate) fn read_graph_file(path: &Path) -> Result<Run, Error> {
    Store { file: path.to_owned(), server: None }.read()
}
