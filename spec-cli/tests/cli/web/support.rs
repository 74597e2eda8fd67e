//! The support file that a folder's tests share.

use std::fs;
use std::process::Command;

use casewise::emit::Stamp;

use super::{Site, pick, python, web};
use crate::project::{Project, Run};

const SUPPORT: &str = "generated_tests/casewise_web.py";
const TESTS: &str = "generated_tests/test_pick.py";

fn written() -> Project {
    let project = Project::new();
    project.write("page.json", pick("http://localhost/pick").to_string());
    assert!(web(&project, "write page.json").exits(0).stderr.contains("casewise_web.py"));
    project
}

/// A support file as another release may have written it.
fn stamped(format: u32) -> String {
    let label = format!("# Written by Casewise (web format {format}).");
    Stamp::add(&label, &format!("FORMATS = [{format}]\n"))
}

fn pytest(project: &Project, folder: &str, arguments: &str) -> Run {
    let mut pytest = Command::new(python());
    pytest.args(["-m", "pytest"]).args(arguments.split(' ')).current_dir(project.path(folder));
    pytest.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1").env("CASEWISE_WEB_TIMEOUT", "60");
    pytest.env("COLUMNS", "500").output().unwrap().into()
}

#[test]
fn a_test_file_is_short_and_a_write_brings_its_support_up_to_date() {
    let project = written();
    assert!(project.read(TESTS).lines().count() < 80);
    let support = project.read(SUPPORT);
    project.write(SUPPORT, stamped(2));
    web(&project, "write page.json").exits(0);
    assert_eq!(project.read(SUPPORT), support);

    let checked_out = support.replace('\n', "\r\n");
    project.write(SUPPORT, &checked_out);
    web(&project, "write page.json").exits(0);
    assert_eq!(project.read(SUPPORT), checked_out);
}

#[test]
fn a_support_file_that_is_edited_foreign_or_later_needs_force() {
    let project = written();
    let support = project.read(SUPPORT);
    fs::remove_file(project.path(TESTS)).unwrap();
    for (text, why) in [
        (format!("{support}# mine\n"), "was edited"),
        ("print('mine')\n".to_owned(), "was edited, or Casewise did not write it"),
        (stamped(99), "has web format 99"),
    ] {
        project.write(SUPPORT, &text);
        let refusal = web(&project, "write page.json").refusal();
        assert!(refusal.contains(&format!("{SUPPORT} {why}")), "{refusal}");
        assert!(project.read(SUPPORT) == text && !project.path(TESTS).exists());
    }
    web(&project, "write page.json --force").exits(0);
    assert_eq!(project.read(SUPPORT), support);
}

#[test]
fn a_support_file_that_is_missing_or_does_not_fit_is_named() {
    const MESSAGE: &str = "casewise_web.py is missing, or is not for web format 3: bring it";
    let project = written();
    fs::remove_file(project.path(SUPPORT)).unwrap();
    let refusal = web(&project, "run").refusal();
    assert!(refusal.contains(MESSAGE), "{refusal}");
    for text in [stamped(99), String::new()] {
        project.write(SUPPORT, text);
        let output = pytest(&project, "", TESTS).exits(2).stdout;
        assert!(output.contains(MESSAGE), "{output}");
    }
}

#[test]
fn each_test_file_has_its_own_settings_and_its_own_folders_support() {
    let (project, site) = (Project::new(), Site::start());
    for (folder, page) in [("a", "again"), ("a", "json"), ("b", "redirect"), ("c", "bare")] {
        project.write("page.json", pick(&site.url(page)).to_string());
        web(&project, &format!("write page.json -o {folder}")).exits(0);
    }
    let edited = format!("c/{SUPPORT}");
    let mine = "\ndef check(*_):\n    pytest.skip('mine')\n";
    project.write(&edited, project.read(&edited) + mine);
    for (folder, arguments) in [("", "c a b"), ("b", "--import-mode=importlib ..")] {
        let output = pytest(&project, folder, arguments).exits(0).stdout;
        assert!(output.contains(" 9 passed, 3 skipped in "), "{output}");
    }
}
