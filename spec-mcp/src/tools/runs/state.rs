//! What the tool set `runs` is given, and what it keeps between calls.

use std::collections::BTreeMap;
use std::sync::Mutex;

use casewise_runs::{Location, Recorder};

/// The settings of the tool set `runs`.
#[derive(Debug, Default)]
pub struct Settings {
    /// Where runs are recorded. The project is the client's first root, else the working folder.
    pub location: Location,
}

pub struct State {
    pub(super) location: Location,
    /// One for each store, by its name, since the client's roots may change.
    pub(super) recorders: Mutex<BTreeMap<String, Recorder>>,
}

impl State {
    pub fn new(Settings { location }: Settings) -> State {
        State { location, recorders: Mutex::default() }
    }

    /// Called once, off the runtime, when the server ends.
    pub fn close(&self) {
        if let Location::Server(server) = &self.location {
            server.close();
        }
    }
}
