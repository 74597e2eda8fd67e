//! The published servers that the tests run against.
//!
//! Never call server-everything's `gzip-file-as-resource`, which fetches a URL, or `get-env`.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::project::{Project, repository};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Real {
    Everything,
    Memory,
    Filesystem,
    Time,
    Git,
}

impl Real {
    /// The command that serves on stdio. Whatever it stores stays in the project's folder.
    pub fn command(self, project: &Project) -> Vec<String> {
        let at = |name| project.path(name).display().to_string();
        let node =
            |name| installed(&format!("node_modules/@modelcontextprotocol/{name}/dist/index.js"));
        match self {
            Real::Everything => vec!["node".into(), node("server-everything")],
            Real::Memory => {
                let file = format!("MEMORY_FILE_PATH={}", at("memory.jsonl"));
                vec!["env".into(), file, "node".into(), node("server-memory")]
            }
            Real::Filesystem => vec!["node".into(), node("server-filesystem"), at("")],
            Real::Time => vec![installed(".venv/bin/mcp-server-time")],
            Real::Git => {
                let made = Command::new("git").args(["init", "-q", &at("repository")]).status();
                assert!(made.unwrap().success());
                vec![installed(".venv/bin/mcp-server-git"), "--repository".into(), at("repository")]
            }
        }
    }

    /// Serves over Streamable HTTP: in server-everything's own mode, and the others by a bridge.
    pub fn listen(self, project: &Project) -> Listening {
        let command = self.command(project);
        let mut node = Command::new("node");
        match self {
            Real::Everything => {
                node.args(["-r", &fixture("loopback.cjs"), &command[1], "streamableHttp"])
            }
            _ => node.arg(fixture("bridge.mjs")).args(command),
        };
        Listening::start(&mut node)
    }
}

/// A server on a loopback port, which ends when this is dropped.
pub struct Listening {
    child: Child,
    /// Its endpoint, which ends in `/mcp`.
    pub url: String,
}

impl Listening {
    /// Starts a command that prints `port N` once it listens.
    pub fn start(command: &mut Command) -> Listening {
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let port = (&mut stdout)
            .lines()
            .find_map(|line| Some(line.ok()?.strip_prefix("port ")?.to_owned()));
        std::thread::spawn(move || io::copy(&mut stdout, &mut io::sink()));
        Listening { child, url: format!("http://127.0.0.1:{}/mcp", port.expect("it listens")) }
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A file beside this one.
pub fn fixture(name: &str) -> String {
    installed(&format!("spec-cli/tests/cli/servers/{name}"))
}

/// A file of the repository.
pub fn installed(path: &str) -> String {
    repository().join(path).display().to_string()
}
