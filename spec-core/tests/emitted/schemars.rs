//! Schemas exported by schemars, under the macro and as emitted files, with subjects that take
//! the whole input and subjects that take it apart.

use casewise::{Format, Spec};

use crate::project::{Project, repository};

/// `//TESTS SCHEMA` stands before each subject.
const SUBJECTS: &str = include_str!("fixtures/booking.rs");

const MANIFEST: &str = r#"
[package]
name = "exported"
edition = "2021"

[workspace]

[dependencies]
casewise-macros = { path = "ROOT/spec-macros" }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"

[profile.dev]
debug = false
incremental = false
"#;

const EXPORT: &str = r#"
fn main() {
    use {exported::right::*, schemars::schema_for};
    let schemas = [("booking", schema_for!(Booking)), ("home", schema_for!(Home)), ("class", schema_for!(Class))];
    for (name, schema) in schemas {
        std::fs::write(format!("{name}.json"), serde_json::to_string(&schema).unwrap()).unwrap();
    }
}"#;

const SCHEMAS: [(&str, &str); 5] = [
    ("whole", "booking"),
    ("apart", "booking"),
    ("one_whole", "home"),
    ("one_apart", "home"),
    ("lone", "class"),
];

/// Edits to the subjects, each with the tests that must fail on it and no others.
const VERSIONS: [(&str, &str, &str, &[&str]); 3] = [
    ("right", "", "", &[]),
    ("moved", "(1..=8)", "(1..=9)", &["whole", "apart"]),
    ("lax", "#[serde(deny_unknown_fields)]\npub struct Booking", "pub struct Booking", &["whole"]),
];

fn write_library(project: &Project, has_macro: bool) {
    let mut library = String::from("#![allow(warnings)]\n");
    for (version, from, to, _) in VERSIONS {
        let line = |line: &str| match line.strip_prefix("//TESTS ").filter(|_| has_macro) {
            Some(schema) => format!("#[casewise_macros::spec_tests(\"{schema}-ref.json\")]\n"),
            None => format!("{line}\n"),
        };
        let subjects: String = SUBJECTS.replace(from, to).lines().map(line).collect();
        library += &format!("pub mod {version} {{\n{subjects}}}\n");
    }
    project.write("src/lib.rs", &library);
}

#[test]
fn a_schemars_schema_tests_whole_inputs_and_separate_parameters() {
    let project = Project::new("schemars");
    project.write("Cargo.toml", &MANIFEST.replace("ROOT", repository().to_str().unwrap()));
    std::fs::copy(repository().join("Cargo.lock"), project.root.join("Cargo.lock")).unwrap();
    project.write("src/main.rs", EXPORT);
    write_library(&project, false);
    project.succeed("cargo", &["run", "--offline"]);

    write_library(&project, true);
    let mut modules = String::from("#![deny(warnings)]\n");
    for (subject, schema) in SCHEMAS {
        let reference = format!(r#"{{ "$ref": "{schema}.json" }}"#);
        project.write(&format!("{schema}-ref.json"), &reference);
        let spec = Spec::from_path(project.root.join(format!("{schema}.json"))).unwrap();
        let suite = spec.generate(&Default::default()).unwrap();
        for (version, ..) in VERSIONS {
            let aimed = suite.clone().with_target(&format!("exported::{version}:{subject}"));
            let tests = aimed.unwrap().emit(Format::Rust).unwrap();
            project.write(&format!("tests/files/{version}_{subject}.rs"), &tests);
            modules += &format!("mod {version}_{subject};\n");
        }
    }
    project.write("tests/files/main.rs", &modules);
    let run = project.run("cargo", &["test", "--offline", "--tests", "--no-fail-fast"]);
    assert!(!run.stderr.contains("could not compile"), "{}", run.stderr);
    let has = |prefix: &str, result: &str| {
        let start = format!("test {prefix}::");
        run.stdout.lines().any(|line| line.starts_with(&start) && line.contains(result))
    };
    for (version, _, _, failing) in VERSIONS {
        for (subject, _) in SCHEMAS {
            for prefix in [format!("{version}::{subject}"), format!("{version}_{subject}")] {
                assert!(has(&prefix, "... ok"), "{prefix} did not run");
                let must_fail = failing.contains(&subject);
                assert_eq!(has(&prefix, "... FAILED"), must_fail, "{prefix}: {}", run.stdout);
            }
        }
    }
    assert!(!has("right::whole", "ignored") && !has("right::apart::valid", "ignored"));
    for reason in ["takes an extra key", "cannot tell null from absent", "cannot hold null"] {
        assert!(has("right::apart", reason), "no test is ignored as it {reason}");
    }

    // The macro's own file only refers to the one that is edited.
    let edited = project.read("booking.json").replace("\"maximum\":8", "\"maximum\":40");
    project.write("booking.json", &edited);
    let run = project.run("cargo", &["test", "--offline", "--lib", "right::whole::"]);
    assert!(run.stdout.contains("adults_41_above_max"), "{}", run.stderr);
}
