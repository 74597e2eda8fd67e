//! The emitted text itself, and the names that may not get into it.

use std::path::Path;

use casewise::{Format, Spec};
use serde_json::json;

use crate::project::Project;
use crate::trial::{AGE, AWKWARD, Trial, generate};

const CODE: [Format; 4] = [Format::Vitest, Format::Jest, Format::Pytest, Format::Rust];

/// One column, so that the cases do not depend on the search.
const GRADE: &str = r#"{
    "name": "Grade",
    "columns": [{ "name": "score", "values": { "valid": [10, 90], "invalid": [-1] }, "error": "no score" }],
    "outcomes": [{ "contains": { "passed": true, "share": 0.5 } }],
    "known": [{ "when": "score == 90", "reason": "rounds down" }]
}"#;

#[test]
fn code_is_as_pinned() {
    for format in CODE {
        let emit = |spec| generate(spec).emit(format).unwrap();
        insta::assert_snapshot!(format!("age_{format}"), emit(AGE));
        insta::assert_snapshot!(format!("grade_{format}"), emit(GRADE));
    }
}

#[test]
fn rust_that_knows_its_subject_is_as_pinned() {
    let project = Project::new("signature");
    project.write("Cargo.toml", "[workspace]");
    project.write("src/lib.rs", "pub fn age(age: u8) -> Result<(), String> {}");
    project.write("age.json", AGE);
    let suite =
        Spec::from_path(project.root.join("age.json")).unwrap().generate(&Default::default());
    insta::assert_snapshot!("age_rust_direct", suite.unwrap().emit(Format::Rust).unwrap());
}

#[test]
fn a_file_has_no_support_for_results_that_its_cases_lack() {
    let with = |outcome: &str| AGE.replacen('{', &format!(r#"{{ "outcomes": [{outcome}],"#), 1);
    for (format, word, outcome) in [
        (Format::Pytest, "margin", r#"{ "returns": 1.5, "tolerance": 0.1 }"#),
        (Format::Pytest, "datetime", r#"{ "returns": "2024-02-29" }"#),
        (Format::Pytest, "fields_of", r#"{ "returns": { "a": 1 } }"#),
        (Format::Vitest, "margin", r#"{ "returns": 1.5, "tolerance": 0.1 }"#),
        (Format::Vitest, "fieldsOf", r#"{ "returns": { "a": 1 } }"#),
        (Format::Rust, "Near", r#"{ "returns": 1.5, "tolerance": 0.1 }"#),
    ] {
        let has_word = |outcome| generate(&with(outcome)).emit(format).unwrap().contains(word);
        assert!(has_word(outcome) && !has_word(r#"{ "returns": true }"#), "{word} in {format}");
    }
}

#[test]
fn a_name_that_is_not_one_is_an_error_with_its_place() {
    let targets = [
        ("vitest", json!({ "function": "f(); g", "error": "./errors.js:A B" })),
        ("jest", json!({ "adapter": "./a.js:run()" })),
        ("pytest", json!({ "module": "shop\nimport os", "function": "class", "error": "a..b" })),
        ("pytest", json!({ "adapter": "conftest:a.b" })),
        ("rust", json!({ "module": "a}", "rejects": { "field": "x;" }, "arguments": "keyword" })),
    ];
    let errors = targets.map(|(format, target)| {
        let suite = Trial::new("", AGE, target, "").suite(format, "age");
        let error = suite.emit(format.parse().unwrap()).unwrap_err();
        assert!(error.diagnostics().iter().all(|mistake| mistake.place().is_some()));
        error.to_string()
    });
    insta::assert_snapshot!(errors.join("\n\n"));
}

#[test]
fn a_target_replaces_the_specs_own() {
    let emit = |target, format: Format| {
        let trial = Trial::new("", AGE, json!({ "adapter": "old:run" }), "");
        trial.suite(format.as_str(), "").with_target(target)?.emit(format)
    };
    for (target, format, line) in [
        ("node:path:join", Format::Vitest, r#"import { join as subject } from "node:path";"#),
        ("a\"b\n:f", Format::Jest, r#"from 'a"b\n';"#),
        ("shop.fees:fee", Format::Pytest, "from shop.fees import fee as subject"),
        ("shop::type:Fee::new", Format::Rust, "use shop::r#type::Fee;"),
    ] {
        assert!(emit(target, format).unwrap().contains(line), "{target}");
    }
    for format in CODE {
        for target in ["fee", "shop::", "shop:", ":fee", "shop:fee()"] {
            assert!(emit(target, format).is_err(), "{target} in {format}");
        }
    }
}

#[test]
fn any_name_of_a_spec_gives_a_default_subject() {
    for (name, module) in
        [("HTTP Status", "http_status"), ("2FA", "_2fa"), ("Class", "class_"), ("?", "subject")]
    {
        let code = generate(&AGE.replace("Age", name)).emit(Format::Pytest).unwrap();
        assert!(code.contains(&format!("from {module} import {module} as subject")), "{code}");
    }
}

#[test]
fn long_values_are_written_as_repetitions() {
    for format in CODE {
        let code = generate(AWKWARD).emit(format).unwrap();
        assert!(code.lines().all(|line| line.len() < 2_000), "{format}");
    }
}

#[test]
fn an_extension_picks_a_format() {
    let format = |path| Format::from_path(Path::new(path));
    assert_eq!(format("a.test.ts"), Some(Format::Vitest));
    assert_eq!(format("a.test.mjs"), Some(Format::Vitest));
    assert_eq!(format("tests/test_a.PY"), Some(Format::Pytest));
    assert_eq!((format("a.txt"), format("rs")), (None, None));
}
