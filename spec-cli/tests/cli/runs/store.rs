//! What the tools leave in the graph file.

use std::fs;

use serde_json::{Value, json};

use super::graph::{FOREIGN, assert_has_foreign_lines};
use super::peer::Peer;
use crate::project::Project;
use crate::shared_data::shared;

fn with_foreign_lines() -> Project {
    let project = Project::new();
    project.write("memory.jsonl", FOREIGN);
    project
}

/// Recording what a file holds gives its bytes again, with each call from a process of its own.
fn assert_is_recorded_alike(file: &str) {
    let project = Project::new();
    project.write("given.jsonl", file);
    let run = project.run("runs show --json --store given.jsonl").exits(0).json();
    let call = |tool, arguments: Value| Peer::recorder(&project).call(tool, arguments).unwrap();
    call("record_session_start", json!({ "environment": run["environment"] }));
    for test in run["tests"].as_array().unwrap() {
        call("record_test_outcome", test.clone());
    }
    call("record_session_finish", json!({ "summary": run["summary"] }));

    let again = project.run("runs show --json --store memory.jsonl").json();
    let [now, then] = [&again, &run].map(|run| run["end_time"].as_str().unwrap());
    assert_eq!(now.len(), "2026-01-02T03:04:05.000Z".len());
    assert_eq!(project.read("memory.jsonl").replace(now, then), file);
}

#[test]
fn a_run_has_the_bytes_of_the_first_format() {
    assert_is_recorded_alike(include_str!("run-1.jsonl"));
}

#[test]
fn a_run_has_the_bytes_that_the_memory_server_writes() {
    let Some(folder) = shared("compat/memory") else { return };
    assert_is_recorded_alike(&fs::read_to_string(folder.join("memory.jsonl")).unwrap());
}

#[test]
fn others_lines_outlive_every_step_and_a_new_session_clears_only_ours() {
    let project = with_foreign_lines();
    let mut memory = Peer::memory(&project.path("memory.jsonl"));
    let mut recorder = Peer::recorder(&project);
    let long = "é\"\n".repeat(5000);
    recorder.start_session().unwrap();
    for (name, error) in [("a", "short"), ("b", &long), ("a", &long), ("c", "x"), ("b", "short")] {
        recorder.fail(name, error).unwrap();
        assert_eq!(memory.graph().observed(name, "error"), Some(error));
        assert_has_foreign_lines(&project.read("memory.jsonl"));
    }
    recorder.pass("a").unwrap();
    let refusal = recorder.pass("Zürich").unwrap_err();
    assert!(refusal.contains(r#""Zürich": an entity of the type "City""#), "{refusal}");
    assert!(recorder.pass("old.py::test").unwrap_err().contains("no part of the recorded run"));
    recorder.finish_session().unwrap();

    let graph = memory.graph();
    assert_eq!(graph.tests(), ["a", "b", "c"]);
    assert_eq!(graph.entities()["a"], ["outcome: passed", "duration: 0.5"]);
    let file = project.read("memory.jsonl");
    assert_has_foreign_lines(&file);
    assert!(file.split('\n').all(|line| line.starts_with('{')), "{file}");
    assert_eq!(project.names(), ["age.json", "memory.jsonl", "memory.jsonl.casewise-lock"]);

    recorder.start_session().unwrap();
    assert_has_foreign_lines(&project.read("memory.jsonl"));
    let names: Vec<_> = memory.graph().entities().into_keys().map(str::to_owned).collect();
    assert_eq!(names, ["Env_Current", "TestRun_Latest", "Zürich", "old.py::test"]);
}

#[test]
fn anothers_entity_with_one_of_our_names_stops_the_start() {
    for name in ["TestRun_Latest", "Env_Current"] {
        let project = Project::new();
        let line =
            json!({ "type": "entity", "name": name, "entityType": "Note", "observations": [] });
        project.write("memory.jsonl", line.to_string());
        let refusal = Peer::recorder(&project).start_session().unwrap_err();
        assert!(refusal.contains(name) && refusal.contains("\"Note\""), "{refusal}");
        assert_eq!(project.read("memory.jsonl"), line.to_string());
    }
}

#[test]
fn a_corrupt_file_is_reported_with_its_line_and_kept() {
    for bad in [r#"{"type":"entity","name":"cut"#, "null", "<<<<<<< HEAD", "{} {}"] {
        let project = with_foreign_lines();
        let mut recorder = Peer::recorder(&project);
        recorder.start_session().unwrap();
        recorder.pass("a").unwrap();
        let corrupt = format!("{FOREIGN}\n\n{bad}\n{{}}");
        project.write("memory.jsonl", &corrupt);
        for message in [
            recorder.pass("b").unwrap_err(),
            recorder.finish_session().unwrap_err(),
            recorder.start_session().unwrap_err(),
            project.run("runs show --store memory.jsonl").refusal(),
        ] {
            assert!(message.contains("line 6") && message.contains("memory.jsonl:6:"), "{message}");
        }
        assert_eq!(project.read("memory.jsonl"), corrupt);
    }
}

#[test]
fn changes_by_the_memory_server_between_calls_are_kept() {
    let project = Project::new();
    let mut memory = Peer::memory(&project.path("memory.jsonl"));
    let mut recorder = Peer::recorder(&project);
    recorder.start_session().unwrap();
    for (at, error) in ["x", &"x".repeat(9000), "y", &"y".repeat(9000)].into_iter().enumerate() {
        recorder.fail(&format!("test {at}"), error).unwrap();
        let note =
            json!({ "name": format!("note {at}"), "entityType": "Note", "observations": [] });
        memory.call("create_entities", json!({ "entities": [note] })).unwrap();
    }
    memory.call("delete_entities", json!({ "entityNames": ["test 1"] })).unwrap();
    let note = json!({ "entityName": "TestRun_Latest", "contents": ["branch: main"] });
    memory.call("add_observations", json!({ "observations": [note] })).unwrap();
    recorder.finish_session().unwrap();

    let graph = memory.graph();
    assert_eq!(graph.tests(), ["test 0", "test 2", "test 3"]);
    assert_eq!(graph.entities().keys().filter(|name| name.starts_with("note")).count(), 4);
    assert_eq!(graph.observed("TestRun_Latest", "branch"), Some("main"));
}

#[test]
fn outcomes_that_a_stale_rewrite_drops_are_put_back() {
    let project = with_foreign_lines();
    let mut recorder = Peer::recorder(&project);
    recorder.start_session().unwrap();
    recorder.pass("a").unwrap();
    project.write("stale", project.read("memory.jsonl") + "\n{\"type\":\"new\"}");
    recorder.pass("b").unwrap();
    fs::rename(project.path("stale"), project.path("memory.jsonl")).unwrap();
    recorder.pass("c").unwrap();
    assert_eq!(Peer::memory(&project.path("memory.jsonl")).graph().tests(), ["a", "b", "c"]);
    assert!(project.read("memory.jsonl").contains("{\"type\":\"new\"}"));
}

#[test]
fn the_later_of_two_runs_wins_and_the_earlier_is_told() {
    let project = with_foreign_lines();
    let [mut earlier, mut later] = [(); 2].map(|()| Peer::recorder(&project));
    earlier.start_session().unwrap();
    earlier.pass("early").unwrap();
    let refusal = std::thread::scope(|scope| {
        let busy = scope.spawn(|| (0..).find_map(|at| earlier.pass(&format!("early {at}")).err()));
        assert!(later.start_session().unwrap().to_string().contains("had not finished"));
        later.pass("late").unwrap();
        busy.join().unwrap().unwrap()
    });
    assert!(refusal.contains("a later session"), "{refusal}");
    later.finish_session().unwrap();
    assert_eq!(earlier.finish_session().unwrap_err(), refusal);
    assert_eq!(Peer::memory(&project.path("memory.jsonl")).graph().tests(), ["late"]);
    assert_has_foreign_lines(&project.read("memory.jsonl"));
}

#[test]
fn no_process_writes_into_a_session_that_is_not_its_own() {
    let project = Project::new();
    let started = Peer::recorder(&project).start_session().unwrap();
    let text = started["content"][0]["text"].as_str().unwrap();
    let first = text.trim_end_matches('.').rsplit(' ').next().unwrap();
    let named = json!({ "nodeid": "b", "outcome": "passed", "duration": 0, "session": first });
    let mut worker = Peer::recorder(&project);
    worker.pass("a").unwrap();
    Peer::recorder(&project).call("record_test_outcome", named.clone()).unwrap();

    Peer::recorder(&project).start_session().unwrap();
    let late = Peer::recorder(&project).call("record_test_outcome", named);
    for refusal in [worker.pass("c"), worker.finish_session(), late] {
        assert!(refusal.unwrap_err().contains("a later session"));
    }
    project.write("a.xml", "<testsuite><testcase name='imported'/></testsuite>");
    project.run("runs import a.xml --store memory.jsonl").exits(0);
    assert!(Peer::recorder(&project).finish_session().unwrap_err().contains("no other results"));
}

#[test]
fn a_run_with_a_failure_cannot_be_finished_as_green() {
    let project = Project::new();
    let mut recorder = Peer::recorder(&project);
    recorder.start_session().unwrap();
    recorder.fail("a", "no").unwrap();
    let green =
        json!({ "total_tests": 1, "passed": 1, "failed": 0, "skipped": 0, "exitstatus": 0 });
    let refusal = recorder.call("record_session_finish", json!({ "summary": green })).unwrap_err();
    assert!(refusal.contains(r#"has 1 failed, such as "a""#), "{refusal}");
    assert!(project.read("memory.jsonl").contains("status: running"));
    recorder.pass("a").unwrap();
    recorder.call("record_session_finish", json!({ "summary": green })).unwrap();
}

#[test]
fn several_processes_add_to_one_session_at_once() {
    let project = Project::new();
    Peer::recorder(&project).start_session().unwrap();
    std::thread::scope(|scope| {
        for worker in 0..3 {
            let mut recorder = Peer::recorder(&project);
            scope.spawn(move || {
                for at in 0..20 {
                    recorder.fail(&format!("{worker} {at}"), &"x".repeat(at * 300)).unwrap();
                }
            });
        }
    });
    let graph = Peer::memory(&project.path("memory.jsonl")).graph();
    assert_eq!((graph.tests().len(), graph.entities().len()), (60, 62));
}

#[test]
fn a_relation_to_the_run_lasts_as_long_as_the_run() {
    let project = Project::new();
    let mut recorder = Peer::recorder(&project);
    recorder.start_session().unwrap();
    let relation = json!({ "from": "Release", "to": "TestRun_Latest", "relationType": "rests_on" });
    let mut memory = Peer::memory(&project.path("memory.jsonl"));
    memory.call("create_relations", json!({ "relations": [relation] })).unwrap();
    recorder.finish_session().unwrap();
    assert!(project.read("memory.jsonl").contains("rests_on"));
    recorder.start_session().unwrap();
    assert!(!project.read("memory.jsonl").contains("rests_on"));
}
