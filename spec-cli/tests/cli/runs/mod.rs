//! Recorded runs: the store, its tools, the pytest plugin and `casewise runs`.

mod commands;
mod explain;
mod graph;
mod imports;
mod peer;
mod plugin;
mod pytest;
mod report;
#[cfg(unix)]
mod safety;
mod store;

use std::process::Command;

use crate::project::{Run, repository};

#[test]
fn the_official_client_records_in_a_file_and_through_a_server() {
    let output = Command::new("node")
        .arg(repository().join("spec-cli/tests/cli/runs/client.mjs"))
        .env("CASEWISE", env!("CARGO_BIN_EXE_casewise"))
        .output();
    let run = Run::from(output.expect("node must be installed"));
    assert_eq!(run.code, Some(0), "{}\n{}", run.stdout, run.stderr);
}
