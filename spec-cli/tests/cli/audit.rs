//! `casewise audit` and `--extend`.

use casewise::{Options, Spec, Table};
use serde_json::json;

use crate::project::{Project, uniform};

/// Each value of `uniform(2, 2)`, but only two of its four pairs.
const HALF: &str = "c0,c1\nv0,v0\nv1,v1\n";

fn project() -> Project {
    let project = Project::new();
    project.write("two.json", uniform(2, 2).to_string());
    project.write("half.csv", HALF);
    project
}

#[test]
fn generated_tables_pass() {
    let project = project();
    for name in ["cases.csv", "cases.tsv", "cases.json"] {
        project.run(&format!("generate age.json -o {name}")).exits(0);
        project.run(&format!("audit age.json {name}")).exits(0);
    }
}

#[test]
fn a_gap_is_exit_code_1_with_the_librarys_report() {
    let project = project();
    let spec = Spec::from_path(project.path("two.json")).unwrap();
    let audit = spec.audit(&Table::from_str(HALF).unwrap(), &Options::default()).unwrap();
    let report = project.run("audit two.json half.csv").exits(1).stdout;
    assert_eq!(report.trim_end(), audit.to_string().trim_end());
    assert!(report.ends_with('\n'));
    let run = project.pipe(HALF, "audit two.json - --json").exits(1);
    assert!(run.json().is_object());
    assert_eq!(run.stdout, audit.to_json());
}

#[test]
fn the_strength_says_what_is_a_gap() {
    let project = project();
    project.pipe(project.read("two.json"), "audit - half.csv --strength 1").exits(0);
}

#[test]
fn extend_keeps_the_rows_and_adds_what_is_missing() {
    let project = project();
    let cases = project.pipe(HALF, "generate two.json -f json --extend -").exits(0).inputs();
    assert_eq!(cases[..2], [json!({"c0": "v0", "c1": "v0"}), json!({"c0": "v1", "c1": "v1"})]);
    assert_eq!(cases.len(), 4);
    project.run("generate two.json --extend half.csv -o half.csv").exits(0);
    project.run("audit two.json half.csv").exits(0);
}
