//! `-f github`.

use serde_json::{Value, json};

use crate::project::{Project, assert_has, uniform};

const MODEL: &str = "os: ubuntu, macos, windows\npython: 3.9, 3.10, 3.11, ~2.7\nextras: on, off\n";

#[test]
fn a_matrix_is_one_line_of_valid_cases_that_are_pairwise() {
    let project = Project::new();
    let run = project.pipe(uniform(3, 3).to_string(), "generate - -f github").exits(0);
    assert_eq!(
        (run.stdout.lines().count(), run.json()["include"].as_array().unwrap().len()),
        (1, 9)
    );

    let jobs = project.pipe(MODEL, "generate - -f github").exits(0).json()["include"].take();
    let versions: Vec<&Value> = jobs.as_array().unwrap().iter().map(|job| &job["python"]).collect();
    assert!(versions.contains(&&json!("3.10")), "{jobs}");
    assert!(versions.len() == 9 && !jobs.to_string().contains("2.7"), "{jobs}");
}

#[test]
fn more_jobs_than_github_runs_are_refused() {
    let (project, spec) = (Project::new(), uniform(2, 17).to_string());
    assert_has(&project.pipe(&spec, "generate - -f github").refusal(), &["289", "--max-cases 256"]);
    let run = project.pipe(&spec, "generate - -f github --max-cases 256").exits(0);
    assert_eq!(run.json()["include"].as_array().unwrap().len(), 256);
}

#[test]
fn a_file_is_replaced_only_if_no_job_is_lost() {
    let project = Project::new();
    let write =
        |values: &str| project.pipe(format!("os: {values}"), "generate - -f github -o ci.json");
    write("linux, mac").exits(0);
    write("linux, mac, windows").exits(0);
    assert_has(&write("linux").refusal(), &["would be lost", "--force"]);
    assert!(project.read("ci.json").contains("windows"));
}
