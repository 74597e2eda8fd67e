//! MCPeak's own suites give the reports that MCPeak gave.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{run, verdicts};
use crate::project::Project;
use crate::shared_data::shared;

/// The samples have placeholders like `<message>` for messages and for the server's words.
fn blank_like(ours: &mut Value, sample: &Value) {
    match (ours, sample) {
        (Value::String(ours), Value::String(sample)) if sample.starts_with('<') => {
            assert!(!ours.is_empty());
            ours.clone_from(sample);
        }
        (Value::Array(ours), Value::Array(sample)) => {
            ours.iter_mut().zip(sample).for_each(|(ours, sample)| blank_like(ours, sample));
        }
        (Value::Object(ours), _) => {
            ours.iter_mut().for_each(|(key, ours)| blank_like(ours, &sample[key]));
        }
        _ => {}
    }
}

fn project_with(folder: &Path, suite: &str) -> Project {
    let project = Project::new();
    project.write("s.json", fs::read(folder.join(suite)).unwrap());
    project
}

fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[test]
fn reports_and_junit_files_are_the_same_but_for_messages() {
    let Some(folder) = shared("compat/mcpeak") else { return };
    let samples = [
        ("generated-weather", 1),
        ("weather-body-assertion", 0),
        ("weather-body-assertion-failing", 1),
    ];
    for (name, code) in samples {
        let project = project_with(&folder, &format!("{name}.suite.json"));
        let mut report =
            run(&project, "test s.json --json --junit j.xml", "weather").exits(code).json();
        let sample = read_json(&folder.join(format!("{name}.report.json")));
        blank_like(&mut report, &sample);
        assert_eq!(report.to_string(), sample.to_string(), "{name}");

        let ours = project.read("j.xml");
        let sample = fs::read_to_string(folder.join(format!("{name}.junit.xml"))).unwrap();
        assert_eq!(ours.lines().count(), sample.lines().count(), "{ours}");
        for (ours, sample) in ours.lines().zip(sample.lines()) {
            match sample.split_once('[').zip(sample.rsplit_once(']')) {
                Some(((start, _), (_, end))) => {
                    assert!(ours.starts_with(start) && ours.ends_with(end))
                }
                None => assert_eq!(ours, sample),
            }
        }
    }
}

#[test]
fn the_suite_without_a_report_passes() {
    let Some(folder) = shared("compat/mcpeak") else { return };
    let project = project_with(&folder, "weather-suite.json");
    assert_eq!(
        verdicts(&run(&project, "test s.json --json", "weather").exits(0).json()),
        ["passed"; 3]
    );
}

#[test]
fn a_drifting_server_is_nondeterministic_and_passes() {
    let Some(folder) = shared("compat/mcpeak") else { return };
    let project = project_with(&folder, "nondeterministic-weather.suite.json");
    let mut report =
        run(&project, "test s.json --json --determinism", "weather drifting").exits(0).json();
    let mut sample = read_json(&folder.join("nondeterministic-weather.determinism.report.json"));
    for report in [&mut report, &mut sample] {
        for key in ["firstValue", "secondValue"] {
            let value = &mut report["determinism"]["differences"][0][key];
            *value = value.as_str().unwrap().split_once("fetchedAt").unwrap().0.into();
        }
    }
    assert_eq!(report.to_string(), sample.to_string());
}
