//! What the tests of live systems share: of APIs, MCP servers and forms.
//!
//! Such a system has data and rules that no spec states, so a refusal alone shows nothing. It is
//! judged beside a [control](Controls), with [real values](Examples) where the user has some, and
//! with [fresh ones](Fresh) where a value may be used only once.

mod controls;
mod examples;
mod fresh;

pub use controls::Controls;
pub use examples::Examples;
pub(crate) use fresh::keys;
pub use fresh::{Fresh, Origin, Recipe};
