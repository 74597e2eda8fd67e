//! Real pytest, which finds the plugin through the entry point in pyproject.toml.

use std::fs;
use std::process::{Command, Stdio};

use super::graph::Graph;
use super::peer::{Peer, STORE};
use crate::project::{Project, Run, repository};

pub struct Pytest(pub Project);

impl Pytest {
    /// A project with this code in `test_it.py`.
    pub fn new(tests: &str) -> Pytest {
        let project = Project::new();
        project.write("pytest.ini", "[pytest]\n");
        project.write("test_it.py", tests);

        let manifest = fs::read_to_string(repository().join("pyproject.toml")).unwrap();
        let (_, points) = manifest.split_once("[project.entry-points.pytest11]\n").unwrap();
        let point = points.lines().next().unwrap().replace('"', "");
        fs::create_dir_all(project.path("site/casewise-0.dist-info")).unwrap();
        project.write("site/casewise-0.dist-info/METADATA", "Name: casewise\nVersion: 0\n");
        project.write("site/casewise-0.dist-info/entry_points.txt", format!("[pytest11]\n{point}"));
        Pytest(project)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let python = if cfg!(windows) { ".venv/Scripts/python" } else { ".venv/bin/python" };
        let paths = std::env::join_paths([self.0.path("site"), repository().join("python")]);
        let mut command = Command::new(repository().join(python));
        command.args(["-m", "pytest", "-q", "-p", "no:playwright"]);
        command.args(arguments.split_whitespace()).current_dir(self.0.path(""));
        command.env("PYTHONPATH", paths.unwrap()).env("CASEWISE", env!("CARGO_BIN_EXE_casewise"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The project's store, as the real memory server reads it.
    pub fn graph(&self) -> Graph {
        Peer::memory(&self.0.path(STORE)).graph()
    }
}
