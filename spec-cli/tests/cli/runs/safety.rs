//! Kills, a full disk, links and permissions.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::Duration;

use super::graph::{FOREIGN, assert_has_foreign_lines};
use super::peer::Peer;
use crate::project::Project;

/// The test and the error of a step: new and repeated tests, within a page and far past one.
fn step(at: usize) -> (String, String) {
    let name = format!("test {}", if at % 5 == 4 { at / 2 } else { at });
    (name, format!("{at} {}", "x".repeat([10, 900, 3500, 40, 70_000, 200, 5000][at % 7])))
}

#[test]
fn a_kill_at_any_moment_keeps_others_lines_and_every_confirmed_outcome() {
    let project = Project::new();
    project.write("memory.jsonl", FOREIGN);
    let mut memory = Peer::memory(&project.path("memory.jsonl"));
    for trial in 0..60 {
        let mut recorder = Peer::recorder(&project);
        let script = format!("read go; kill -9 {}", recorder.child.id());
        let mut killer = Command::new("sh");
        let mut killer = killer.args(["-c", &script]).stdin(std::process::Stdio::piped()).spawn();
        let trigger = killer.as_mut().unwrap().stdin.take();

        // Each trial aims at one of the steps, the start and the finish among them.
        let (steps, delay) = (trial % 12, Duration::from_micros(trial as u64 * 47));
        let mut trigger = Some(move || {
            std::thread::spawn(move || {
                std::thread::sleep(delay);
                drop(trigger);
            })
        });
        let mut aim = |at| drop(trigger.take_if(|_| at == steps).map(|pull| pull()));
        let (mut confirmed, mut in_flight) = (BTreeMap::new(), None);
        aim(0);
        let is_started = recorder.start_session().is_ok();
        for at in 1..11 {
            aim(at);
            let (name, error) = step(at);
            match recorder.fail(&name, &error) {
                Ok(_) => drop(confirmed.insert(name, error)),
                Err(_) => drop(in_flight.get_or_insert((name, error))),
            }
        }
        aim(11);
        let _ = recorder.finish_session();
        killer.unwrap().wait().unwrap();
        drop(recorder);

        assert_has_foreign_lines(&project.read("memory.jsonl"));
        let graph = memory.graph();
        for (name, error) in &confirmed {
            let found = (name.clone(), graph.observed(name, "error").unwrap().to_owned());
            assert!(found.1 == *error || Some(found) == in_flight, "trial {trial}: {name}");
        }
        if is_started {
            assert_eq!(graph.tests().len() + 4, graph.entities().len(), "trial {trial}");
        }
    }
}

#[test]
fn a_full_disk_is_an_error_that_costs_nothing_confirmed() {
    let project = Project::new();
    let mut memory = Peer::memory(&project.path("memory.jsonl"));
    for (blocks, length) in [(0, 10), (1, 10), (3, 10), (9, 700), (17, 10), (40, 6000)] {
        project.write("memory.jsonl", FOREIGN);
        let script = format!("ulimit -f {blocks}; exec \"$0\" mcp --tools runs --store \"$1\"");
        let mut limited = Command::new("sh");
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_casewise")]);
        let mut recorder = Peer::start(limited.arg(project.path("memory.jsonl")));
        let mut confirmed = Vec::new();
        let refusal = recorder.start_session().err().unwrap_or_else(|| {
            loop {
                let name = format!("test {}", confirmed.len());
                match recorder.fail(&name, &"x".repeat(length)) {
                    Ok(_) => confirmed.push(name),
                    Err(refusal) => break refusal,
                }
            }
        });
        assert!(refusal.contains("cannot write") && refusal.contains("room"), "{refusal}");
        assert_eq!(confirmed.is_empty(), blocks < 3);
        let _ = recorder.finish_session();
        assert_eq!(memory.graph().tests(), confirmed);
        assert_has_foreign_lines(&project.read("memory.jsonl"));
        assert!(!project.path("memory.jsonl.casewise-next").exists());
    }
}

#[test]
fn a_link_and_permissions_are_kept() {
    let project = Project::new();
    let real = project.path("real.jsonl");
    symlink("real.jsonl", project.path("memory.jsonl")).unwrap();
    let mut recorder = Peer::recorder(&project);
    recorder.start_session().unwrap();
    for mode in [0o640, 0o600, 0o664] {
        fs::set_permissions(&real, Permissions::from_mode(mode)).unwrap();
        recorder.fail("a", &"x".repeat(9000)).unwrap();
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, mode);
    }
    recorder.finish_session().unwrap();
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o664);
    assert!(project.path("memory.jsonl").is_symlink());
    assert!(project.read("real.jsonl").contains("status: finished"));

    // The link and its target are one store, with one lock.
    recorder.start_session().unwrap();
    let mut direct = Peer::start(&mut project.command("mcp --tools runs --store real.jsonl"));
    direct.start_session().unwrap();
    assert!(recorder.pass("a").unwrap_err().contains("a later session"));
}
