//! The projects in `examples/`. The Rust one is a member of the workspace, so cargo runs it.

use std::fs;
use std::path::Path;

use casewise::{Format, Options, Spec};

use crate::project::{Project, repository, tool};

#[test]
fn the_generated_files_are_current() {
    let examples = repository().join("examples");
    let readme = fs::read_to_string(examples.join("README.md")).unwrap();
    let commands = readme.lines().filter_map(|line| line.strip_prefix("casewise generate "));
    let files: Vec<_> = commands.map(|command| command.split_once(" -o ").unwrap()).collect();
    assert!(!files.is_empty());
    for (spec, file) in files {
        let suite = Spec::from_path(examples.join(spec)).unwrap().generate(&Options::default());
        let suite = suite.unwrap();
        assert!(suite.warnings().is_empty(), "{}", suite.warnings()[0]);
        let code = suite.emit(Format::from_path(Path::new(file)).unwrap()).unwrap();
        if std::env::var_os("CASEWISE_UPDATE").is_some() {
            fs::write(examples.join(file), &code).unwrap();
        }
        let is_current = fs::read_to_string(examples.join(file)).unwrap() == code;
        assert!(is_current, "examples/{file} is out of date: run this test with CASEWISE_UPDATE=1");
    }
}

#[test]
fn the_vitest_project_passes() {
    let project = Project { root: repository().join("examples/vitest") };
    assert!(project.succeed(tool("vitest"), &["run", "--no-cache"]).contains("4 passed"));
}

#[test]
fn the_pytest_project_passes() {
    let project = Project { root: repository().join("examples/pytest") };
    project.succeed(tool("pytest"), &["-p", "no:cacheprovider"]);
}
