//! `casewise web` and its MCP tools, in real Chromium on the pages of pages.py.

mod bounds;
mod controls;
mod crawl;
mod files;
mod forms;
mod support;
mod tools;
mod verdicts;

use std::io::{BufRead, BufReader, Lines};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, Run, repository};

pub fn python() -> PathBuf {
    let python = repository().join(".venv/bin/python");
    assert!(python.exists(), "run scripts/test once, to make .venv");
    python
}

/// `casewise` with the repository's Python, and with no display to open anything on.
pub fn command(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    command.env("CASEWISE_PYTHON", python()).env("CASEWISE_WEB_TIMEOUT", "60");
    command.env("CASEWISE_NO_OPEN", "1").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn web(project: &Project, arguments: &str) -> Run {
    command(project, &format!("web {arguments}")).output().unwrap().into()
}

/// A crawl of the one-field form of pages.py, which saves a test from starting a browser.
fn pick(url: &str) -> Value {
    let options = json!([{ "value": "" }, { "value": "small" }]);
    json!({
        "formatVersion": 1, "url": url, "forms": [{ "id": "f" }],
        "inputs": [{ "type": "select-one", "name": "size", "css": "select", "form": 0,
                     "required": true, "options": options }],
        "buttons": [{ "type": "submit", "text": "Send", "css": "button", "form": 0, "position": 1 }],
    })
}

struct Site {
    server: Child,
    address: String,
    log: Lines<BufReader<ChildStdout>>,
}

impl Site {
    fn start() -> Site {
        let mut server = Command::new(python())
            .arg(repository().join("spec-cli/tests/cli/web/pages.py"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(server.stdout.take().unwrap()).lines();
        Site { address: log.next().unwrap().unwrap(), server, log }
    }

    fn url(&self, page: &str) -> String {
        format!("{}/{page}", self.address)
    }
}

impl Drop for Site {
    /// The server ends when its input does, which `wait` closes.
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}
