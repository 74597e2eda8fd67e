//! Ctrl-C. The log says when to press it, so no test depends on the machine's speed.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStderr, Command};

use serde_json::Value;
use signal_hook::consts::SIGINT;

use crate::project::{Project, Run, uniform};

struct Search {
    child: Child,
    log: BufReader<ChildStderr>,
}

impl Search {
    /// Starts a long search, and interrupts it once it has a complete suite.
    fn interrupted(project: &Project, spec: &Value) -> Search {
        project.write("spec.json", spec.to_string());
        let mut command = project.command("generate spec.json -f json --seconds 600");
        let mut child = command.env("DEBUG", "1").spawn().unwrap();
        let mut search = Search { log: BufReader::new(child.stderr.take().unwrap()), child };
        search.wait_for("cases so far");
        search.interrupt();
        search.wait_for("Interrupted: this is the best complete suite so far.");
        search
    }

    fn wait_for(&mut self, text: &str) {
        let mut lines = self.log.by_ref().lines();
        assert!(lines.any(|line| line.unwrap().contains(text)), "the log ended without {text:?}");
    }

    fn interrupt(&self) {
        let kill = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

/// No search reaches the lower bound of this spec, so none ends by itself.
fn endless() -> Value {
    uniform(12, 6)
}

#[test]
fn the_first_gives_a_complete_suite() {
    let project = Project::new();
    let search = Search::interrupted(&project, &endless());
    let cases = Run::from(search.child.wait_with_output().unwrap()).exits(0).inputs();
    for first in 0..12 {
        for second in 0..first {
            let pair = |case: &Value| [first, second].map(|at| case[format!("c{at}")].to_string());
            let pairs: std::collections::BTreeSet<_> = cases.iter().map(pair).collect();
            assert_eq!(pairs.len(), 36, "columns {first} and {second}");
        }
    }
}

#[test]
fn the_second_quits() {
    let project = Project::new();
    // A result too long for the pipe, which nobody reads, keeps the process alive.
    let mut spec = endless();
    spec["name"] = "long".repeat(300_000).into();
    let mut search = Search::interrupted(&project, &spec);
    search.interrupt();
    assert_eq!(search.child.wait().unwrap().signal(), Some(SIGINT));
}
