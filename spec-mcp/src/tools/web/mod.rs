//! The tool set `web`, with one file for each tool.

mod arguments;
mod crawl;
mod run;
mod write;

use super::Definition;

pub const TOOLS: &[Definition] = &[crawl::TOOL, write::TOOL, run::TOOL];

pub const INSTRUCTIONS: &str = "\
To test a web page, call crawl_page, pass its JSON to write_test, and then call run_test. With no \
instruction, write_test needs no model: it tests the boundaries of a form. Running tests submits \
the form many times, so make sure that the address is a server for testing.";
