//! A folder to run the binary in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Every project starts with this in `age.json`. It gives 7 cases, 5 of them valid.
pub const AGE: &str =
    r#"{"name": "Age", "columns": [{"name": "age", "values": {"min": 18, "max": 120}}]}"#;

/// A spec of `columns` categories with `values` values each.
pub fn uniform(columns: usize, values: usize) -> Value {
    let values: Vec<_> = (0..values).map(|at| format!("v{at}")).collect();
    let column = |at| json!({ "name": format!("c{at}"), "values": values });
    json!({ "name": "Uniform", "columns": (0..columns).map(column).collect::<Vec<_>>() })
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn new() -> Project {
        let project = Project { folder: TempDir::new().unwrap() };
        project.write("age.json", AGE);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names at the top of the folder, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `casewise` with these arguments, split at spaces, and with a pipe on each stream.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_casewise"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env_remove("DEBUG").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command may refuse its arguments, and end, before it reads anything.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Run {
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        self
    }

    /// The message of a run that must end with exit code 2 and no result.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!(self.stdout, "");
        self.exits(2).stderr
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The inputs of each case, from a run with `-f json`.
    #[track_caller]
    pub fn inputs(&self) -> Vec<Value> {
        self.json()["cases"].as_array().unwrap().iter().map(|case| case["inputs"].clone()).collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
