//! The tests of a function pass as written once they are recorded, and fail when it changes.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{PYTHON, RUST, TYPESCRIPT};
use crate::project::{Project, Run, assert_has, repository};

struct Trial<'a> {
    project: Project,
    /// The file, and what it holds.
    subject: (&'a str, &'a str),
    /// The tests of `fee`, and those of `Cart.add`.
    outputs: [&'a str; 2],
    run: &'a dyn Fn(&Project, bool) -> Run,
}

impl Trial<'_> {
    fn generate(&self) {
        for (function, output) in ["fee", "Cart.add"].into_iter().zip(self.outputs) {
            let run =
                self.project.run(&format!("generate {}:{function} -o {output}", self.subject.0));
            assert!(!run.stderr.contains("warning") && run.code == Some(0), "{}", run.stderr);
        }
    }

    /// Each change is a text of the subject, and what replaces it.
    fn catches(&self, changes: &[(&str, &str)]) {
        let ((file, source), project) = (self.subject, &self.project);
        fs::create_dir_all(project.path(file).parent().unwrap()).unwrap();
        project.write(file, source);
        self.generate();
        assert_has(&project.read(self.outputs[0]), &["not what it should do"]);
        for records in [true, false] {
            let run = (self.run)(project, records);
            assert_eq!(run.code, Some(0), "{}{}", run.stdout, run.stderr);
        }
        for (old, new) in changes {
            assert!(source.contains(old), "{old}");
            project.write(file, source.replace(old, new));
            // The cases that were recorded stay, and they are what shows the change.
            self.generate();
            let run = (self.run)(project, false);
            assert_has(&(run.stdout + &run.stderr), &["differs from its snapshot"]);
        }
    }
}

fn command(project: &Project, program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(project.path("")).env("NO_COLOR", "1").env("PYTHONDONTWRITEBYTECODE", "1");
    command
}

#[test]
fn in_python() {
    let run = |project: &Project, records: bool| {
        let mut pytest = command(project, repository().join(".venv/bin/pytest"));
        pytest.arg("-q").args(records.then_some("--snapshot-update")).output().unwrap().into()
    };
    let outputs = ["test_fee.py", "test_add.py"];
    Trial { project: Project::new(), subject: ("shop.py", PYTHON), outputs, run: &run }.catches(&[
        ("weight <= 2", "weight < 2"),
        ("price > self.limit", "price >= self.limit"),
        ("%Y", "%y"),
    ]);
}

#[test]
#[cfg(unix)]
fn in_typescript() {
    let project = Project::new();
    std::os::unix::fs::symlink(repository().join("node_modules"), project.path("node_modules"))
        .unwrap();
    let run = |project: &Project, records: bool| {
        let mut vitest = command(project, repository().join("node_modules/.bin/vitest"));
        vitest.arg("run").args(records.then_some("-u")).output().unwrap().into()
    };
    let outputs = ["test/fee.test.ts", "test/add.test.js"];
    Trial { project, subject: ("src/shop.ts", TYPESCRIPT), outputs, run: &run }
        .catches(&[("weight > 10", "weight > 11"), ("price > this.limit", "price >= this.limit")]);
}

#[test]
fn in_rust() {
    let project = Project::new();
    let manifest = "[package]\nname = \"my-shop\"\nedition = \"2021\"\n[dev-dependencies]\ninsta = \"1\"\n[profile.dev]\ndebug = false\n";
    project.write("Cargo.toml", manifest);
    let run = |project: &Project, records: bool| {
        let mut cargo = command(project, "cargo");
        cargo
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("emitted-target"));
        cargo.env("INSTA_UPDATE", if records { "always" } else { "no" });
        cargo.args(["test", "--offline", "--tests", "--no-fail-fast"]).output().unwrap().into()
    };
    let outputs = ["tests/fee.rs", "tests/add.rs"];
    Trial { project, subject: ("src/lib.rs", RUST), outputs, run: &run }
        .catches(&[("..=30.0", "..30.0"), ("price > self.limit", "price >= self.limit")]);
}

#[test]
fn a_rewrite_is_compared_with_the_old_code_and_its_own_classes() {
    let project = Project::new();
    project.write("old.py", PYTHON);
    for (new, code) in [("self.limit < item.price", 0), ("self.limit <= item.price", 1)] {
        project.write("shop.py", PYTHON.replace("item.price > self.limit", new));
        project.run("generate shop.py:Cart.add --reference old:Cart.add -o test_add.py").exits(0);
        let pytest = command(&project, repository().join(".venv/bin/pytest")).output().unwrap();
        Run::from(pytest).exits(code);
    }
}
