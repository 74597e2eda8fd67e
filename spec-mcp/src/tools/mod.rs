//! The tools, with one folder for each set.

mod call;
mod definition;
mod generator;
mod quoting;
mod reply;
pub mod runs;
#[cfg(feature = "servers")]
pub mod servers;
mod source;
mod state;
#[cfg(feature = "web")]
pub mod web;

pub use call::Call;
pub use definition::Definition;
use definition::Effect;
pub use reply::{Reply, ToolError, to_result};
pub use state::State;

/// Tools that are offered together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ToolSet {
    /// Writes and audits tests from specs.
    Generator,
    /// Tests other MCP servers.
    #[cfg(feature = "servers")]
    Servers,
    /// Records test runs, and explains their failures.
    Runs,
    /// Tests web pages.
    #[cfg(feature = "web")]
    Web,
}

impl ToolSet {
    pub(crate) fn tools(self) -> &'static [Definition] {
        match self {
            ToolSet::Generator => generator::TOOLS,
            #[cfg(feature = "servers")]
            ToolSet::Servers => servers::TOOLS,
            ToolSet::Runs => runs::TOOLS,
            #[cfg(feature = "web")]
            ToolSet::Web => web::TOOLS,
        }
    }

    /// What an assistant is told about the set when it connects.
    pub(crate) fn instructions(self) -> &'static str {
        match self {
            ToolSet::Generator => generator::INSTRUCTIONS,
            #[cfg(feature = "servers")]
            ToolSet::Servers => servers::INSTRUCTIONS,
            ToolSet::Runs => runs::INSTRUCTIONS,
            #[cfg(feature = "web")]
            ToolSet::Web => web::INSTRUCTIONS,
        }
    }
}
