//! How the written tests tell success from refusal, in several styles of application.

use std::process::Command;

use super::{Site, pick, python, web};
use crate::project::{Project, Run};

const UNCLEAR: Option<&str> = Some("Cannot tell whether the form was accepted");
const CRASHED: Option<&str> = Some("The application failed");
const GUESSED: Option<&str> = Some("said 'Das ging leider nicht'. Is that a refusal? Say what");
const SKIPPED: Option<&str> = Some("SKIPPED");
const QUOTED: Option<&str> =
    Some("Nothing was accepted: HTTP 422; the application said 'No small ones today'");

/// A page, flags, and how its valid case and its two invalid ones fail, if they do.
const STYLES: [(&str, &str, Option<&str>, Option<&str>); 16] = [
    ("again", "", None, None),
    ("redirect", "", None, None),
    ("bare", "", None, None),
    ("json", "", None, None),
    ("client", "", None, None),
    ("guarded", "", None, Some("the page's script refuses it, so it was put into the request")),
    ("late", "", None, None),
    ("crashes", "--refusal selector=.error", None, CRASHED),
    ("throws", "", None, CRASHED),
    ("sorry", "", None, None),
    ("foreign", "", None, GUESSED),
    ("strict", "", QUOTED, SKIPPED),
    ("dead", "", UNCLEAR, UNCLEAR),
    ("mute", "", UNCLEAR, UNCLEAR),
    ("mute", "--success text=Dank --refusal text=Leider --refusal status=200", None, None),
    ("redirect", "--success url=/next", None, None),
];

/// In plain pytest, beside pytest-playwright and under xdist, as a project would run them.
#[test]
fn each_style_gets_its_verdict_and_no_test_passes_idly() {
    let (project, site) = (Project::new(), Site::start());
    for (at, (page, flags, ..)) in STYLES.iter().enumerate() {
        project.write("page.json", pick(&site.url(page)).to_string());
        web(&project, &format!("write page.json -o style{at} {flags}")).exits(0);
    }
    let mut pytest = Command::new(python());
    pytest.args(
        "-m pytest -n 2 --dist loadfile --import-mode importlib -rA --no-fold-skipped --tb no"
            .split(' '),
    );
    pytest.current_dir(project.path("")).env("COLUMNS", "500").env("CASEWISE_WEB_TIMEOUT", "60");
    let output = Run::from(pytest.output().unwrap()).stdout;

    for (at, (page, flags, valid, invalid)) in STYLES.iter().enumerate() {
        let own = format!("ED style{at}/");
        let results: Vec<_> = output.lines().filter(|line| line.contains(&own)).collect();
        assert_eq!(results.len(), 3, "{page} {flags}\n{output}");
        for result in results {
            let expected = if result.contains("size_small") { valid } else { invalid };
            assert!(result.contains(expected.unwrap_or("PASSED")), "{page} {flags}\n{output}");
        }
    }
}
