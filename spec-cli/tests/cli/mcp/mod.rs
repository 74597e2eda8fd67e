//! `casewise mcp`, under the official TypeScript client and line by line.

mod broken;
mod lessons;
mod roots;
mod session;
mod wire;

use std::process::Command;

pub use session::Session;

use crate::project::{Run, repository};

#[test]
fn the_official_client_uses_every_tool_and_prompt() {
    let sdk = repository().join("node_modules/@modelcontextprotocol/sdk");
    assert!(sdk.is_dir(), "run `npm ci` in the repository first");
    let output = Command::new("node")
        .arg(repository().join("spec-cli/tests/cli/mcp/client.mjs"))
        .env("CASEWISE", env!("CARGO_BIN_EXE_casewise"))
        .output();
    let run = Run::from(output.expect("node must be installed"));
    assert_eq!(run.code, Some(0), "{}\n{}", run.stdout, run.stderr);
}
