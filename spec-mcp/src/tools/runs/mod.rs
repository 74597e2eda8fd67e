//! The tool set `runs`.

use super::Definition;

pub const TOOLS: &[Definition] = &[];

pub const INSTRUCTIONS: &str = "";

/// The settings of the tool set `runs`.
#[derive(Debug, Default)]
pub struct Settings {}

pub struct State {}

impl State {
    pub fn new(_: Settings) -> State {
        State {}
    }

    /// Called once, off the runtime, when the server ends.
    pub fn close(&self) {}
}
