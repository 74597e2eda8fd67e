//! What the tool set `servers` is given, and what it keeps between calls.

use casewise_probe::Inspector;

/// The settings of the tool set `servers`.
#[derive(Debug, Default)]
pub struct Settings {
    /// Whether a tool may start a local command.
    pub allow_commands: bool,
}

pub struct State {
    pub(super) settings: Settings,
    pub(super) inspector: Inspector,
}

impl State {
    pub fn new(settings: Settings) -> State {
        State { settings, inspector: Inspector::default() }
    }

    /// Called once, off the runtime, when the server ends.
    pub fn close(&self) {
        self.inspector.disconnect();
    }
}
