//! Permissions, symbolic links and streams.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::project::{AGE, Project};

fn mode(project: &Project, name: &str) -> u32 {
    project.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn a_new_file_has_the_usual_permissions_and_an_old_one_keeps_its_own() {
    let project = Project::new();
    project.run("generate age.json -o cases.json").exits(0);
    assert_eq!(mode(&project, "cases.json"), mode(&project, "age.json"));
    fs::set_permissions(project.path("cases.json"), Permissions::from_mode(0o751)).unwrap();
    project.write("cases.json", "[]");
    project.run("generate age.json -o cases.json").exits(0);
    assert_ne!(project.read("cases.json"), "[]");
    assert_eq!(mode(&project, "cases.json"), 0o751);
}

#[test]
fn links_are_followed_even_to_a_file_that_is_not_there_yet() {
    let project = Project::new();
    let expected = project.run("generate age.json -f json").stdout;
    symlink("real/cases.json", project.path("link.json")).unwrap();
    for _ in 0..2 {
        project.run("generate age.json -o link.json").exits(0);
        assert!(project.path("link.json").is_symlink());
        assert_eq!(project.read("real/cases.json"), expected);
        project.write("real/cases.json", "[]");
    }
}

#[test]
fn a_link_to_the_spec_or_to_itself_is_refused() {
    let project = Project::new();
    symlink("age.json", project.path("link.json")).unwrap();
    assert!(project.run("generate age.json -o link.json --force").refusal().contains("the spec"));
    assert!(project.run("generate link.json -o age.json --force").refusal().contains("the spec"));
    assert_eq!(project.read("age.json"), AGE);
    symlink("loop.json", project.path("loop.json")).unwrap();
    assert!(project.run("generate age.json -o loop.json").refusal().contains("cannot write"));
}

#[test]
fn streams_are_written_as_they_are() {
    let project = Project::new();
    let expected = project.run("generate age.json -f json").stdout;
    for name in ["/dev/stdout", "/dev/fd/1"] {
        let line = format!("generate age.json -f json -o {name}");
        assert_eq!(project.run(&line).exits(0).stdout, expected);

        project.write("log", "before\n");
        let log = File::options().append(true).open(project.path("log")).unwrap();
        assert!(project.command(&line).stdout(log).output().unwrap().status.success());
        assert_eq!(project.read("log"), format!("before\n{expected}"));
    }
    assert_eq!(project.run("generate age.json -f json -o /dev/null").exits(0).stdout, "");
}
