//! `casewise server check`, and the tool set `servers`.

mod check;
mod faults;
mod http;
mod odd;
#[cfg(target_os = "linux")]
mod processes;
pub mod real;
mod rounds;
mod secrets;

use std::process::Command;

use crate::project::Run;

#[test]
fn the_official_client_uses_every_tool() {
    let mut node = Command::new("node");
    node.arg(real::fixture("client.mjs")).env("CASEWISE", env!("CARGO_BIN_EXE_casewise"));
    let run = Run::from(node.output().expect("node must be installed"));
    assert_eq!(run.code, Some(0), "{}\n{}", run.stdout, run.stderr);
}
