//! What `-o` writes, and what it refuses to destroy.

use insta::assert_snapshot;

use crate::project::{AGE, Project};

#[test]
fn the_extension_picks_the_format_and_folders_are_made() {
    let project = Project::new();
    let formats = [
        ("a.test.ts", "vitest"),
        ("test_a.py", "pytest"),
        ("a.rs", "rust"),
        ("a.json", "json"),
        ("A.CSV", "csv"),
        ("a.tsv", "tsv"),
        ("a.md", "markdown"),
        ("bare", "vitest"),
        ("jest.test.ts -f jest", "jest"),
    ];
    for (arguments, format) in formats {
        let run = project.run(&format!("generate age.json -o new/deep/{arguments}")).exits(0);
        assert_eq!(run.stdout, "");
        let name = arguments.split(' ').next().unwrap();
        let expected = project.run(&format!("generate age.json -f {format}")).stdout;
        assert_eq!(project.read(&format!("new/deep/{name}")), expected, "{arguments}");
    }
}

#[test]
fn bad_input_leaves_the_file_whole() {
    let project = Project::new();
    project.run("generate age.json -o test_age.py").exits(0);
    let before = project.read("test_age.py");
    project.run("generate age.json -o test_age.py --target nonsense --force").refusal();
    project.write("age.json", AGE.replace("120", "1"));
    project.run("generate age.json -o test_age.py --force --lock").refusal();
    assert_eq!(project.read("test_age.py"), before);
    assert_eq!(project.names(), ["age.json", "test_age.py"]);
}

#[test]
fn unedited_code_is_replaced_whatever_its_line_ends() {
    let project = Project::new();
    for name in ["age.test.ts", "test_age.py", "age.rs"] {
        project.write("age.json", AGE);
        project.write(name, "");
        project.run(&format!("generate age.json -o {name}")).exits(0);
        project.write(name, project.read(name).replace('\n', "\r\n"));
        project.write("age.json", AGE.replace("120", "7777"));
        project.run(&format!("generate age.json -o {name}")).exits(0);
        assert!(project.read(name).contains("7778"), "{name}");
    }
}

#[test]
fn edited_code_needs_force() {
    let project = Project::new();
    project.run("generate age.json -o test_age.py").exits(0);
    let generated = project.read("test_age.py");
    let edited = generated.clone() + "# mine\n";
    project.write("test_age.py", &edited);
    assert_snapshot!(project.run("generate age.json -o test_age.py --lock").refusal());
    let check = project.run("generate age.json -o test_age.py --check").exits(1).stderr;
    assert!(check.contains("takes --force"), "{check}");
    assert_eq!(project.read("test_age.py"), edited);
    assert_eq!(project.names(), ["age.json", "test_age.py"], "no lock is written either");
    project.run("generate age.json -o test_age.py --force").exits(0);
    assert_eq!(project.read("test_age.py"), generated);
}

#[test]
fn other_peoples_code_is_safe_from_every_format() {
    let project = Project::new();
    for (name, format) in [("a.py", "pytest"), ("a.py", "json"), ("a.js", "csv"), ("a", "rust")] {
        project.write(name, b"mine \xff");
        let message = project.run(&format!("generate age.json -o {name} -f {format}")).refusal();
        assert!(message.contains("was not written by Casewise"), "{message}");
        assert_eq!(std::fs::read(project.path(name)).unwrap(), b"mine \xff");
    }
}

#[test]
fn data_is_replaced_without_force() {
    let project = Project::new();
    project.write("cases.json", "[]");
    project.run("generate age.json -o cases.json").exits(0);
    assert_eq!(project.read("cases.json"), project.run("generate age.json -f json").stdout);
}

#[test]
fn data_that_would_be_lost_needs_force() {
    let project = Project::new();
    for (name, text) in [
        ("package.json", r#"{"name": "mine"}"#),
        ("README.md", "# Mine\n\nProse.\n"),
        ("cases.csv", "age;Notes\n18;ask first\n"),
    ] {
        project.write(name, text);
        let message = project.run(&format!("generate age.json -o {name}")).refusal();
        assert!(message.contains("the rest would be lost"), "{message}");
        assert_eq!(project.read(name), text);
        project.run(&format!("generate age.json -o {name} --force")).exits(0);
        project.run(&format!("generate age.json -o {name} --negatives none")).exits(0);
    }
}

#[test]
fn a_javascript_file_gets_no_types() {
    let project = Project::new();
    for (arguments, has_types) in
        [("-o a.ts", true), ("-o a.js", false), ("-f jest -o a.mjs", false)]
    {
        project.run(&format!("generate age.json {arguments}")).exits(0);
        let code = project.read(arguments.rsplit(' ').next().unwrap());
        assert_eq!(code.contains(": object"), has_types, "{code}");
    }
}

#[test]
fn an_unchanged_file_is_not_touched() {
    let project = Project::new();
    project.run("generate age.json -o cases.json").exits(0);
    let file = std::fs::File::options().write(true).open(project.path("cases.json")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    project.run("generate age.json -o cases.json").exits(0);
    let modified = project.path("cases.json").metadata().unwrap().modified().unwrap();
    assert_eq!(modified, std::time::UNIX_EPOCH);

    let checked_out = project.read("cases.json").replace('\n', "\r\n");
    project.write("cases.json", &checked_out);
    project.run("generate age.json -o cases.json").exits(0);
    assert_eq!(project.read("cases.json"), checked_out);
}

#[test]
fn not_even_force_replaces_the_spec_or_its_lock() {
    let project = Project::new();
    let run = |name| project.run(&format!("generate age.json --force -f json -o {name}")).refusal();
    assert_snapshot!(run("./age.json") + &run("age.json.lock"));
    assert_eq!(project.read("age.json"), AGE);
    assert_eq!(project.names(), ["age.json"]);
}

#[test]
fn a_spec_from_standard_input_is_not_replaced_either() {
    let project = Project::new();
    assert_snapshot!(project.pipe(AGE, "generate - -o age.json").refusal());
    assert_eq!(project.read("age.json"), AGE);
}

#[test]
fn a_file_that_cannot_be_written_leaves_no_lock() {
    let project = Project::new();
    let message = project.run("generate age.json -o age.json/cases.json --lock").refusal();
    assert!(message.starts_with("error: cannot write age.json/cases.json"), "{message}");
    assert_eq!(project.names(), ["age.json"]);
}
