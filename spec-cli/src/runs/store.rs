//! The flags that choose where runs are recorded.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use casewise_runs::{Location, Store};
use clap::Args;

use crate::exit::Failure;

#[derive(Args)]
#[group(skip)]
pub struct StoreFlags {
    /// The graph file of the recorded run [default: $CASEWISE_STORE, else .casewise/runs.jsonl
    /// in the project]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,

    /// Keep the run in a memory server instead: its URL, or the command that starts it
    /// [default: $CASEWISE_MEMORY_SERVER]
    #[arg(long, value_name = "SERVER")]
    memory_server: Option<String>,
}

impl StoreFlags {
    /// The chosen store, for the project that holds the working folder.
    pub fn store(&self) -> Result<Store, Failure> {
        let folder = env::current_dir().map_err(|error| {
            Failure::new(format!("cannot find the working folder: {error}"), "change to another")
        })?;
        Ok(Store::new(self.location()?, casewise_runs::find_project(&folder)))
    }

    pub fn location(&self) -> Result<Location, Failure> {
        outlive_size_limit();
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let (file, server) = match (self.store.clone(), self.memory_server.clone()) {
            (None, None) => (
                variable("CASEWISE_STORE").map(PathBuf::from),
                variable("CASEWISE_MEMORY_SERVER").map(|it| it.to_string_lossy().into_owned()),
            ),
            flags => flags,
        };
        match (file, server) {
            (None, None) => Ok(Location::Project),
            (Some(file), None) => Ok(Location::File(file)),
            (None, Some(server)) => memory_server(&server),
            (Some(_), Some(_)) => Err(Failure::new(
                "both a file and a memory server are chosen as the store",
                "keep one; a server that is started takes its file from MEMORY_FILE_PATH",
            )),
        }
    }
}

#[cfg(feature = "servers")]
fn memory_server(server: &str) -> Result<Location, Failure> {
    Ok(Location::Server(Arc::new(casewise_probe::MemoryClient::new(server)?)))
}

#[cfg(not(feature = "servers"))]
fn memory_server(_: &str) -> Result<Location, Failure> {
    let hint = "install Casewise with the Cargo feature `servers`, or keep the run in a file";
    Err(Failure::new("this build cannot reach a memory server", hint))
}

/// Makes a write past the limit on file sizes fail like one to a full disk, with a message.
fn outlive_size_limit() {
    #[cfg(unix)]
    if let Err(error) = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()) {
        log::debug!("a file that grows too large will end the process: {error}");
    }
}
