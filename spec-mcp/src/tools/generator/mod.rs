//! The tool set `generator`, with one file for each tool.

pub(super) mod arguments;
mod audit;
mod generate;
mod operations;
mod validate;

use super::Definition;

pub const TOOLS: &[Definition] = &[generate::TOOL, validate::TOOL, audit::TOOL];

pub const INSTRUCTIONS: &str = "\
Casewise turns a description of a function's inputs into a small test suite that covers their \
boundaries and combinations. Write the spec from the requirements rather than from the code, \
check it with validate-spec, and write the tests with generate-test-code. Give it outcomes, \
or the tests check no result: a stated result where the requirements have one, or else a reference \
or a snapshot. These tools never save the spec: write it to a file beside the tests yourself, and \
change them by editing the spec and generating again.";
