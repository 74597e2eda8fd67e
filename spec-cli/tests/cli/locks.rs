//! `--lock` and `--check`.

use insta::assert_snapshot;

use crate::project::{AGE, Project, uniform};

#[test]
fn a_lock_keeps_the_cases_when_a_value_is_added() {
    let project = Project::new();
    let mut spec = uniform(6, 3);
    project.write("wide.json", spec.to_string());
    let before = project.run("generate wide.json -f json --lock").exits(0).inputs();
    let lock = project.read("wide.json.lock");

    spec["columns"][2]["values"].as_array_mut().unwrap().push("new".into());
    project.write("wide.json", spec.to_string());
    let stale = project.run("generate wide.json -f json").exits(0);
    assert!(stale.stderr.starts_with("warning:") && stale.stderr.contains("lock"), "{stale:?}");
    assert_eq!(project.read("wide.json.lock"), lock);

    let renewed = project.run("generate wide.json -f json --lock").exits(0);
    assert!(!renewed.stderr.contains("warning"), "{renewed:?}");
    let after = renewed.inputs();
    assert_eq!(after, stale.inputs());
    assert!(before.iter().all(|case| after.contains(case)));
    assert!(after.iter().any(|case| case["c2"] == "new"));
    project.run("generate wide.json --check").exits(0);
}

#[test]
fn a_lock_remembers_the_flags() {
    let project = Project::new();
    project.write("wide.json", uniform(4, 2).to_string());
    let locked = project.run("generate wide.json -f json --lock --strength 3").exits(0);
    assert_eq!(locked.json()["coverage"]["strength"], 3);
    assert_eq!(project.run("generate wide.json -f json").exits(0).stdout, locked.stdout);
}

#[test]
fn seconds_mean_max_effort_unless_one_is_given() {
    for (flags, effort) in [("", "max"), ("--effort fast", "fast")] {
        let project = Project::new();
        project.run(&format!("generate age.json --lock --seconds 0.1 {flags}")).exits(0);
        let lock = project.read("age.json.lock");
        assert!(lock.contains(&format!(r#""effort": "{effort}""#)), "{lock}");
    }
}

#[test]
fn standard_input_has_no_lock() {
    assert_snapshot!(Project::new().pipe(AGE, "generate - --lock").refusal());
}

#[test]
fn check_shows_both_differences_and_writes_nothing() {
    let project = Project::new();
    project.run("generate age.json -o cases.csv --lock").exits(0);
    assert_eq!(project.run("generate age.json -o cases.csv --check").exits(0).stdout, "");
    let files = || [project.read("cases.csv"), project.read("age.json.lock")];
    let before = files();

    project.write("age.json", AGE.replace("120}", r#"120, "invalid": [999]}"#));
    let run = project.run("generate age.json -o cases.csv --check").exits(1);
    let changes: Vec<_> = run.stdout.lines().filter(|line| line.starts_with('+')).collect();
    let lock_at = changes.iter().position(|&line| line == "+++ age.json.lock").unwrap();
    assert_eq!(changes[0], "+++ cases.csv");
    for part in [&changes[..lock_at], &changes[lock_at..]] {
        assert!(part.iter().any(|line| line.contains("999")), "{}", run.stdout);
    }
    assert!(run.stderr.contains("Out of date") && !run.stderr.contains("warning"), "{run:?}");
    project.run("generate age.json -o cases.csv --check --lock --force").exits(1);
    project.run("generate age.json --check").exits(1);
    assert_eq!(files(), before);
}

#[test]
fn check_fails_on_a_missing_file_or_lock() {
    let project = Project::new();
    for (flag, name) in [("-o new/cases.json", "new/cases.json"), ("--lock", "age.json.lock")] {
        let diff = project.run(&format!("generate age.json --check {flag}")).exits(1).stdout;
        assert!(diff.starts_with(&format!("--- /dev/null\n+++ {name}\n")), "{diff}");
    }
    assert_eq!(project.names(), ["age.json"]);
}

#[test]
fn check_ignores_line_ends_but_not_edits() {
    let project = Project::new();
    project.run("generate age.json -o test_age.py --lock").exits(0);
    for name in ["test_age.py", "age.json.lock"] {
        project.write(name, project.read(name).replace('\n', "\r\n"));
    }
    project.run("generate age.json -o test_age.py --check").exits(0);
    project.write("test_age.py", project.read("test_age.py") + "# mine\r\n");
    let diff = project.run("generate age.json -o test_age.py --check").exits(1).stdout;
    assert!(diff.ends_with("\n-# mine\n"), "{diff}");
}

#[test]
fn the_command_lock_writes_the_same_lock_and_nothing_else() {
    let project = Project::new();
    project.run("generate age.json --lock --seed 3").exits(0);
    let lock = project.read("age.json.lock");
    std::fs::remove_file(project.path("age.json.lock")).unwrap();
    let run = project.run("lock age.json --seed 3").exits(0);
    assert_eq!((&*run.stdout, project.read("age.json.lock")), ("", lock));
    project.run("generate age.json --check").exits(0);
}
