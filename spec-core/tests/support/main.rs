//! Unit tests of the support code that emitted tests carry, each under its language's runner.

#[path = "../../support/rust/mod.rs"]
#[allow(unused, reason = "emitted tests use the rest")]
mod checks;
#[path = "../emitted/project.rs"]
#[expect(dead_code, reason = "these tests write no files")]
mod project;
mod rust;

use project::{Project, repository, tool};

fn library() -> Project {
    Project { root: repository().join("spec-core") }
}

#[test]
fn python() {
    let options = ["-p", "no:cacheprovider", "-o", "pythonpath=spec-core/support", "--rootdir=.."];
    library().succeed(tool("pytest"), &[&options[..], &["tests/support"]].concat());
}

#[test]
fn typescript() {
    library().succeed(tool("vitest"), &["run", "--no-cache", "--root=.", "tests/support"]);
}
