//! Emitted Rust and the macro, with insta. The subject's faults are chosen as it runs.

use casewise::Format;
use serde_json::json;

use super::{aimed, assert_keeps_recorded, generate, parcel, with};
use crate::project::{Project, Run, repository};

const MANIFEST: &str = r#"
[package]
name = "shop"
edition = "2021"

[workspace]

[dev-dependencies]
casewise-macros = { path = "ROOT/spec-macros" }
insta = "1"
tokio = { version = "1", features = ["rt", "macros"] }

[profile.dev]
debug = false
incremental = false
"#;

const LIBRARY: &str = r#"
use std::collections::{HashMap, HashSet};
fn has(fault: &str) -> bool { std::env::var("FAULT").is_ok_and(|it| it == fault) }

#[derive(Debug)] #[allow(dead_code)]
pub struct Quote { fee: f64, rate: f64, sets: HashMap<(u8, u8), HashSet<u8>>, place: *const u8 }
fn quote(fee: f64) -> Quote {
    Quote { fee, rate: f64::NAN, sets: (0..6).map(|n| ((n, 1), (0..n).collect())).collect(), place: &*Box::new(0) }
}

pub fn parcel(weight: u8, tags: &mut [String]) -> Result<Quote, String> {
    if weight > 30 || (weight == 0 && !has("lenient")) { return Err(if has("message") { "no" } else { "bad weight" }.into()); }
    assert!(weight < 30 || has("calm"), "no scales for {weight}");
    if !has("argument") { tags.sort(); }
    Ok(quote(f64::from(weight) * 0.1 + if has("result") { 0.1001 } else { 0.1 }))
}
pub use parcel as alias;

pub mod old {
    pub fn parcel(weight: u8, tags: &mut [String]) -> Result<super::Quote, &'static str> {
        if weight > 30 || weight == 0 { return Err("out of range"); }
        assert!(weight < 30);
        tags.sort();
        Ok(super::quote(f64::from(weight + 1) / 10.0))
    }
}

pub fn is_token(src: &[u8], more: Option<Vec<u8>>) -> bool { !src.contains(&b' ') && more.is_none_or(|it| it == "é".as_bytes()) }

#[cfg(test)]
mod tests {
    use casewise_macros::spec_tests;
    #[spec_tests("snapshot.json")]
    fn recorded(weight: u8, tags: &mut [String]) -> Result<super::Quote, String> { super::parcel(weight, tags) }
    #[spec_tests("snapshot.json")]
    #[tokio::test]
    async fn later(weight: u8, mut tags: Vec<String>) -> Result<super::Quote, String> { super::parcel(weight, &mut tags) }
    #[spec_tests("reference.json")]
    fn compared(weight: u8, tags: &mut Vec<String>) -> Result<super::Quote, String> { super::parcel(weight, tags) }
}"#;

fn cargo_test(project: &Project, settings: &[&str]) -> Run {
    let command = ["cargo", "test", "--offline", "--tests", "--no-fail-fast"];
    let run = project.run("env", &[&["INSTA_UPDATE=no"], settings, &command].concat());
    assert!(!run.stderr.contains("could not compile"), "{}", run.stderr);
    run
}

/// The output of the failing tests whose names start so.
fn failures(run: &Run, start: &str) -> String {
    let own = run.stdout.split("\n---- ").skip(1).filter(|text| text.starts_with(start));
    own.filter_map(|text| text.split("\nfailures:").next()).collect()
}

#[test]
fn cargo_checks_snapshots_and_references() {
    let project = Project::new("rust-oracles");
    project.write("Cargo.toml", &MANIFEST.replace("ROOT", repository().to_str().unwrap()));
    std::fs::copy(repository().join("Cargo.lock"), project.root.join("Cargo.lock")).unwrap();
    project.write("src/lib.rs", LIBRARY);
    let target = |reference| json!({ "module": "shop", "reference": reference });
    let recorded = aimed(parcel("snapshot"), Format::Rust, json!({ "module": "shop" }));
    let compared = aimed(parcel("reference"), Format::Rust, target("shop::old::parcel"));
    project.write("snapshot.json", &recorded.to_string());
    project.write("reference.json", &compared.to_string());
    let token = json!({
        "name": "IsToken",
        "columns": [
            { "name": "src", "values": { "valid": ["abc"], "invalid": ["a b"] } },
            { "name": "more", "values": ["é"], "optional": true },
        ],
        "targets": { "rust": { "module": "shop" } },
    });
    let example = json!([{ "inputs": { "weight": 2 }, "returns": 5 }]);
    let files = [
        ("recorded", recorded.clone()),
        ("compared", compared.clone()),
        ("alias", aimed(parcel("reference"), Format::Rust, target("shop::alias"))),
        ("example", with(compared, "include", example)),
        ("token", token.clone()),
    ];
    for (name, spec) in &files {
        generate(&project, &format!("tests/all/{name}.rs"), spec);
    }
    // Without the signature, the compiler finds the way from text to bytes.
    let blind = crate::trial::generate(&token.to_string()).emit(Format::Rust).unwrap();
    project.write("tests/all/token_blind.rs", &blind);
    let modules = files.map(|(name, _)| format!("mod {name};")).concat();
    project.write("tests/all/main.rs", &format!("#![deny(warnings)]\n{modules} mod token_blind;"));

    let snapshots = ["recorded::", "tests::recorded::", "tests::later::"];
    let references = ["compared::", "tests::compared::"];
    let run = cargo_test(&project, &[]);
    for name in snapshots {
        let text = failures(&run, name);
        assert_eq!(text.matches("INSTA_UPDATE=always cargo test").count(), 3, "{name}: {text}");
        assert!(text.contains("weight is 2: ") && text.contains("weight: 2, tags: "), "{text}");
    }
    assert!(failures(&run, "alias::").contains("the reference is the subject itself"));
    assert!(failures(&run, "example::").contains("must return 5"));
    assert_eq!(failures(&run, "token"), "");
    assert!(!run.stdout.contains("... ignored"), "{}", run.stdout);

    cargo_test(&project, &["INSTA_UPDATE=always"]);
    let run = cargo_test(&project, &[]);
    for name in [&snapshots[..], &references].concat() {
        assert_eq!(failures(&run, name), "", "{name}");
    }
    for fault in ["result", "lenient", "calm", "argument", "message"] {
        let run = cargo_test(&project, &[&format!("FAULT={fault}")]);
        // The async function owns its list.
        for name in snapshots.iter().filter(|name| fault != "argument" || !name.contains("later")) {
            assert!(failures(&run, name).contains("differs from its snapshot"), "{name} {fault}");
        }
        for name in references {
            let is_caught = failures(&run, name).contains("must agree with the reference");
            assert_eq!(is_caught, fault != "message", "{name} {fault}");
        }
    }
    assert_keeps_recorded(&project, "tests/all/recorded.rs", recorded);
}
