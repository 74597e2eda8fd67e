//! How a spec's targets steer the format, and the warnings for tests that will not find theirs.

use crate::project::{AGE, Project, assert_has};

fn with_targets(targets: &str) -> Project {
    let project = Project::new();
    project.write("age.json", AGE.replacen('{', &format!(r#"{{"targets": {targets},"#), 1));
    project
}

#[test]
fn typescript_is_for_jest_where_only_jest_has_a_target() {
    let jest = r#""jest": {"module": "./people"}"#;
    for (targets, runner) in
        [(jest.to_owned(), "@jest/globals"), (format!(r#"{jest}, "vitest": {{}}"#), "vitest")]
    {
        let project = with_targets(&format!("{{{targets}}}"));
        let stderr = project.run("generate age.json -o age.test.ts").exits(0).stderr;
        assert!(!stderr.contains("warning"), "{stderr}");
        assert!(project.read("age.test.ts").contains(&format!(r#"from "{runner}""#)));
    }
}

#[test]
fn code_without_a_target_warns_if_another_format_has_one() {
    let project = with_targets(r#"{"pytest": {"module": "people"}}"#);
    let stderr = project.run("generate age.json").exits(0).stderr;
    assert!(
        stderr.contains("no target for vitest") && stderr.contains("format pytest"),
        "{stderr}"
    );
    for flags in ["-f pytest", "-f csv", "--target ./people.js:age"] {
        let stderr = project.run(&format!("generate age.json {flags}")).exits(0).stderr;
        assert!(!stderr.contains("warning"), "{stderr}");
    }
}

#[test]
fn a_rust_path_is_a_target_as_it_stands() {
    let code = |target| Project::new().run(&format!("generate age.json -f rust --target {target}"));
    assert_eq!(code("shop::people::age").exits(0).stdout, code("shop::people:age").stdout);
}

#[test]
fn a_module_that_will_not_be_found_gets_its_right_name() {
    let project = Project::new();
    std::fs::create_dir(project.path("src")).unwrap();
    project.write("src/people.ts", "");
    for (output, module, better) in [
        ("test/a.ts", "./src/people.js", Some("../src/people.js")),
        ("test/a.ts", r"..\src\people.js", Some("../src/people.js")),
        ("a.ts", "src/people", Some("./src/people")),
        ("test_a.py", "people.py", Some("people")),
        ("test/a.ts", "../src/people.js", None),
        ("src/a.ts", "./people", None),
        ("test/a.ts", "./unwritten.js", None),
        ("test/a.ts", "@shop/people", None),
        ("test/a.ts", "src", None),
    ] {
        let run = project.run(&format!("generate age.json -o {output} --target {module}:age"));
        let stderr = run.exits(0).stderr;
        match better {
            Some(better) => assert!(stderr.contains(&format!(": `{better}`")), "{stderr}"),
            None => assert!(!stderr.contains("warning"), "{stderr}"),
        }
    }
}

#[test]
fn tests_that_would_check_less_than_it_seems_say_so() {
    let project = Project::new();
    let spec = |rest: &str| {
        format!(r#"{{ "name": "Flag", "columns": [{{ "name": "on", "type": "boolean" }}]{rest} }}"#)
    };
    project.write("idle.json", spec(""));
    for format in ["vitest", "jest", "pytest", "rust"] {
        let run = project.run(&format!("generate idle.json -f {format}")).exits(0);
        assert_has(&run.stderr, &["check no result and no rejection", "0 of 2 results checked"]);
    }
    assert!(!project.run("generate idle.json -f csv").exits(0).stderr.contains("warning"));

    project.write("half.json", spec(r#", "outcomes": [{ "when": "on", "returns": 1 }]"#));
    let run = project.run("generate half.json").exits(0);
    assert!(run.stderr.contains("1 of 2 results checked") && !run.stderr.contains("does nothing"));

    project.write("text.json", spec(r#", "rules": [{ "require": "on", "error": "off" }]"#));
    project.write("flag.rs", "pub fn flag(on: bool) -> bool { on }");
    let run = project.run("generate text.json -f rust").exits(0);
    assert_has(&run.stderr, &["error texts are not checked"]);
}
