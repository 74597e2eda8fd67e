//! Files of each format, as written for `fixtures/page.html`. Every later release opens them, so
//! none is ever edited: a new format gets new files.

use casewise::emit::Stamp;

use super::Scene;
use crate::project::Project;
use crate::web_model::site::Site;
use crate::web_model::{finish, web};

const PAGE: &str = include_str!("fixtures/page.html");
const CRAWL: &str = include_str!("fixtures/format-1.crawl.json");
const SPEC: &str = include_str!("fixtures/format-1.spec.json");
/// Not named `.py`, which keeps formatters away from it.
const TESTS: &str = include_str!("fixtures/format-1.py.txt");
const TESTS_2: &str = include_str!("fixtures/format-2.py.txt");
const TESTS_3: &str = include_str!("fixtures/format-3.py.txt");
const ADDRESS: &str = "http://localhost:3000/form";
const TEST_FILE: &str = "generated_tests/test_form_berth.py";

fn project(tests: &str) -> Project {
    let project = Project::new();
    std::fs::create_dir(project.path("generated_tests")).unwrap();
    project.write("page.json", CRAWL);
    project.write("generated_tests/form_berth.spec.json", SPEC);
    project.write(TEST_FILE, tests);
    project
}

#[test]
fn the_files_count_as_unedited_and_the_crawl_and_the_signs_are_read_whole() {
    for line_end in ["\n", "\r\n"] {
        let project = project(&TESTS.lines().flat_map(|line| [line, line_end]).collect::<String>());
        let notes = finish(&mut web(&project, "write page.json")).exits(0).stderr;
        assert!(notes.contains("They come from the spec "), "{notes}");
        let code = project.read(TEST_FILE);
        let is_stored = |line: &&str| {
            line.contains(": {\"locator\": ")
                || ["SUCCESS = ", "REFUSAL = ", "TRUST_BROWSER = "]
                    .iter()
                    .any(|it| line.starts_with(it))
        };
        let stored: Vec<_> = TESTS.lines().filter(is_stored).collect();
        assert_eq!(stored.len(), 9);
        assert_eq!(code.lines().filter(is_stored).collect::<Vec<_>>(), stored);
    }
}

#[test]
fn a_file_that_holds_its_own_support_runs_and_keeps_its_format_when_it_heals() {
    let site = Site::start(PAGE);
    let frozen = Stamp::read(TESTS).unwrap();
    let original = Stamp::add(frozen.label, &frozen.body.replace(ADDRESS, &site.url));
    let scene = Scene { project: project(&original), site, file: TEST_FILE.into(), original };
    let summary = scene.run_on(&PAGE.replace("id=size", "id=length")).exits(0).stdout;
    assert!(
        summary.starts_with(&format!("PASSED: 3 passed, 0 failed, 0 skipped in {TEST_FILE}\n"))
    );
    assert!(summary.contains("+ size: #length") && summary.contains("Report: test_results/"));
    scene.assert_healed(&summary);
    let code = scene.code();
    let healed = Stamp::read(&code).unwrap();
    assert!(healed.label == frozen.label && healed.is_intact());
    assert!(!scene.project.path("generated_tests/casewise_web.py").exists());
}

#[test]
fn tests_of_later_formats_run_and_heal_with_the_support_of_a_later_write() {
    for tests in [TESTS_2, TESTS_3] {
        let project = project(tests);
        finish(&mut web(&project, "write page.json")).exits(0);
        assert!(project.read(TEST_FILE).contains("SUCCESS = {\"text\": \"Thank\"}"));
        let site = Site::start(PAGE);
        let original = tests.replace(ADDRESS, &site.url);
        project.write(TEST_FILE, &original);
        let scene = Scene { project, site, file: TEST_FILE.into(), original };
        let summary = scene.run_on(&PAGE.replace("id=size", "id=length")).exits(0).stdout;
        assert!(summary.starts_with("PASSED: 3 passed, 0 failed"), "{summary}");
        scene.assert_healed(&summary);
    }
}

#[test]
fn the_files_of_a_later_casewise_are_refused() {
    let project = project(&TESTS.replacen("web format 1", "web format 99", 1));
    let refusal = finish(&mut web(&project, "write page.json")).refusal();
    assert!(refusal.contains("has web format 99, from a later Casewise"), "{refusal}");
    project.write("page.json", r#"{"formatVersion": 2, "inputs": "in another shape"}"#);
    let refusal = finish(&mut web(&project, "write page.json")).refusal();
    assert!(refusal.contains("has format version 2"), "{refusal}");
}
