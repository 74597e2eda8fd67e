//! Planned tests, run in Chromium.

use std::process::Command;

use serde_json::json;

use super::groq::{Groq, plan, says};
use super::site::Site;
use super::{finish, web, web_with};
use crate::project::{Project, repository};

const PAGE: &str = r#"<form method=post>
  <label>Vessel <input name=vessel required></label>
  <label>Flag <select name=flag><option value=no>Norway<option value=se>Sweden</select></label>
  <label>Pilot <input type=checkbox name=pilot style="display: none"></label>
  <label>Tug <input type=checkbox name=tug checked onchange="moor.disabled = this.checked"></label>
  <button type=button onclick="this.textContent = 'Rung'; setTimeout(() => document.links[0].remove(), 50)">Ring</button>
  <input type=submit id=moor value=Moor disabled>
</form><a href=/tides>Tides</a><p>Once it is rung, we say thank you.</p>"#;

/// Crawls the site, and writes a test for each plan. Returns their paths.
fn write_all(project: &Project, site: &Site, plans: &[&str]) -> Vec<String> {
    project.write(
        "page.json",
        finish(&mut web(project, &format!("crawl {}", site.url))).exits(0).stdout,
    );
    let model = Groq::start(plans.iter().map(|steps| says(plan(steps))));
    let write = |at| finish(&mut web_with(&model, project, &format!("write page.json plan{at}")));
    (0..plans.len()).map(|at| write(at).exits(0).stdout.trim().to_owned()).collect()
}

#[test]
fn every_kind_of_step_works() {
    let (project, site) = (Project::new(), Site::start(PAGE));
    let steps = "expect_title - harbour; expect_invalid vessel; expect_disabled moor; expect_text moor Moor; \
        click tides; expect_url - /tides; goto - /form; expect_visible tides; \
        fill vessel Åsa; select flag Sweden; check pilot; uncheck tug; click ring; expect_text ring Rung; \
        expect_hidden tides; expect_value flag Sweden; expect_checked pilot; expect_unchecked tug; \
        expect_enabled moor; press vessel Enter; expect_text - thank you; expect_no_text - invalid";
    write_all(&project, &site, &[steps]);
    let summary = finish(&mut web(&project, "run")).stdout;
    assert!(summary.contains("1 passed") && summary.contains("healed: false"), "{summary}");
    assert_eq!(site.posts(), ["vessel=%C3%85sa&flag=se&pilot=on"]);
}

#[test]
fn every_kind_of_assertion_can_fail() {
    let (project, site) = (Project::new(), Site::start(PAGE));
    site.accept_if(|_| false);
    let send = "fill vessel Asa; uncheck tug; click moor";
    let (absent, part) =
        (format!("{send}; expect_no_text - invalid"), format!("{send}; expect_text - valid"));
    let plans = [
        &absent,
        &part,
        "expect_text moor Ring",
        "expect_title - Shop",
        "expect_url - 127",
        "expect_url - /",
        "goto - /form?next=/home; expect_url - /home",
        "expect_value vessel Asa",
        "expect_visible pilot",
        "expect_hidden ring",
        "expect_enabled moor",
        "expect_disabled ring",
        "expect_checked pilot",
        "expect_unchecked tug",
        "expect_invalid flag",
        "click ring; expect_text - we say thank you",
        "fill vessel Asa; expect_no_text - Welcome",
    ];
    // The page has this word at first too, but the click brings it to another line.
    let passing = "click ring; expect_text - rung";
    // One file has them all, since a browser costs more than they do.
    let all = "fill vessel x; select flag no; check pilot; check tug; click ring; click moor; expect_text - x";
    let files = write_all(&project, &site, &[&[all, passing][..], &plans].concat());
    let parts = |file: &String| {
        let code = project.read(file);
        let (head, test) = code.split_at(code.rfind("\ndef test_").unwrap());
        (head.to_owned(), test.to_owned())
    };
    let tests: String = files[1..].iter().map(|file| parts(file).1).collect();
    let all = format!("{}web.PATIENCE = 300\n{tests}", parts(&files[0]).0);
    project.write("generated_tests/test_all.py", all);

    let summary = finish(&mut web(&project, "run test_all.py")).exits(1).stdout;
    assert!(summary.contains(&format!("1 passed, {} failed", plans.len())), "{summary}");
    assert!(summary.contains("/form is not '/'"), "{summary}");
    // The last two fail with the same words, and so are told once.
    assert!(
        summary.contains(" and 1 more\n  AssertionError: what the test expects was so"),
        "{summary}"
    );
    assert_eq!(summary.matches("AssertionError").count(), plans.len() - 1, "{summary}");
}

#[test]
fn text_from_the_page_the_model_and_the_instruction_stays_text() {
    let text = r#""""); open('ran', 'w') #'''\ {x}"#;
    let label = text.replace('"', "&quot;");
    let page = format!(
        "<form method=post><textarea name=note aria-label=\"Note {label}\"></textarea><button>Go</button></form>"
    );
    let (project, site) = (Project::new(), Site::start(&page));
    let model = Groq::start([says(json!({ "steps": [
        { "action": "fill", "element": "note_open_ran_w_x", "value": format!("{text}\n\u{2028}") },
        { "action": "click", "element": "go", "value": text },
        { "action": "expect_no_text", "element": "", "value": text },
    ] }))]);
    let mut write = web_with(&model, &project, &format!("write {}", site.url));
    let file =
        finish(write.arg(format!("../coding: utf-7\r{text}\nopen('ran', 'w')"))).exits(0).stdout;
    assert!(file.contains("generated_tests/test_form_coding_utf_7_open_ran"), "{file}");

    let mut ruff = Command::new(repository().join(".venv/bin/ruff"));
    ruff.args(["check", "--isolated", "--no-cache"]).arg(project.path(file.trim()));
    let lint = finish(&mut ruff);
    assert_eq!(lint.code, Some(0), "{}", lint.stdout);
    finish(&mut web(&project, "run")).exits(0);
    let sent = "note=%22%22%22%29%3B+open%28%27ran%27%2C+%27w%27%29+%23%27%27%27%5C+%7Bx%7D%0D%0A%E2%80%A8";
    assert_eq!(site.posts(), [sent]);
    assert!(!project.path("generated_tests/ran").exists());
}
