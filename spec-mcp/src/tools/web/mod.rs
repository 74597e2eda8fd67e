//! The tool set `web`.

use super::Definition;

pub const TOOLS: &[Definition] = &[];

pub const INSTRUCTIONS: &str = "";
