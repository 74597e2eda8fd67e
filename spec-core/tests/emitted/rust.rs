//! Emitted Rust and the macro, under cargo, clippy and rustfmt, in a crate outside the workspace.

use casewise::{Format, Spec, Suite};
use serde_json::{Value, json};

use crate::project::{Project, repository};
use crate::trial::{
    AGE, AWKWARD, EXTREMES, FINE_STEP, FIVE, NO_EXTRA_KEY, OWN_EXTRA_KEY, RESULTS, Report,
    SHIPPING, Trial, assert_none, generate,
};

const MANIFEST: &str = r#"
[package]
name = "outside"
edition = "2021"

[workspace]

[dependencies]
casewise = { path = "ROOT/spec-core" }
casewise-macros = { path = "ROOT/spec-macros" }
serde = { version = "1", features = ["derive"] }
serde_json = "1"

[profile.dev]
debug = false
incremental = false
"#;

const LIBRARY_USE: &str = r#"
#[test]
fn library() -> Result<(), casewise::Error> {
    let suite = casewise::Spec::from_path("shipping.json")?.generate(&Default::default())?;
    assert_eq!(suite.emit(casewise::Format::Json)?, include_str!("../expected.json"));
    Ok(())
}"#;

const SHIPPING_FEE: &str = r#"
pub fn shipping_fee(weight: u8, zone: &str, express: bool) -> Result<f64, String> {
    if weight < 1 || weight > 30 { return Err("bad weight".into()); }
    if zone != "home" && zone != "eu" { return Err("bad zone".into()); }
    if express && weight > 10 { return Err("too heavy".into()); }
    Ok(if zone == "home" && weight <= 2 { 0.0 } else if express { 12.0 + f64::from(weight) * 1.1 } else { 4.9 })
}"#;

/// Accepts just the inputs that the JSON format lists as valid.
const AWKWARD_SUBJECT: &str = r#"
pub fn r#match(inputs: &serde_json::Value) -> bool {
    let suite: serde_json::Value = serde_json::from_str(CASES).unwrap();
    suite["cases"].as_array().unwrap().iter().any(|case| case["valid"] == true && case["inputs"] == *inputs)
}"#;

const RESULTS_SUBJECT: &str = r#"
#[derive(Debug)] pub enum Tier { Gold, Silver }
#[derive(Debug)] pub struct Cents(u32);
#[derive(Debug)] pub struct Quote { total: Cents, tier: Option<Tier> }
pub fn results(kind: String, price: &str, serial: u64) -> Box<dyn std::fmt::Debug> {
    assert!(price == "0.1" && [1, 9007199254740993].contains(&serial));
    match &*kind {
        "money" => Box::new("0.30"),
        "big" => Box::new(9007199254740993_u64),
        "day" => Box::new("2024-02-29"),
        "whole" => Box::new(Quote { total: Cents(5), tier: Some(Tier::Gold) }),
        "part" => Box::new(serde_json::json!({ "total": 5, "more": [1] })),
        "list" => Box::new(vec![1.0, 0.1 + 0.2]),
        "nothing" => Box::new(None::<u8>),
        _ => Box::new(false),
    }
}"#;

const TYPES: &str = r#"{
    "name": "Types",
    "strength": 1,
    "columns": [
        { "name": "count", "values": { "min": 0, "max": 255 } },
        { "name": "ratio", "values": [0.5, 2] },
        { "name": "note", "values": { "valid": ["1"], "invalid": [1, true] }, "optional": true },
        { "name": "host", "values": { "valid": ["127.0.0.1"], "invalid": ["nowhere"] } },
        { "name": "tags", "values": { "minItems": 1, "maxItems": 2, "items": { "values": ["a"] } } },
        { "name": "sizes", "values": { "valid": [[1, 2]], "invalid": [["1"]] }, "nullable": true },
        { "name": "home", "values": { "columns": [{ "name": "zip", "values": { "min": 1, "max": 9 } }] } }
    ]
}"#;

const TYPES_SUBJECT: &str = r#"
#[derive(serde::Deserialize)] pub struct Home { zip: u8 }
pub fn types(count: u8, ratio: f32, note: Option<&str>, host: &std::net::Ipv4Addr, tags: &[String],
             sizes: Option<Vec<i64>>, home: &Home) -> Option<u8> {
    assert!((ratio == 0.5 || ratio == 2.0) && note.is_none_or(|note| note == "1") && host.is_loopback());
    assert!(sizes.is_none_or(|sizes| sizes == [1, 2]) && tags.iter().all(|tag| tag == "a"));
    ((1..=2).contains(&tags.len()) && (1..=9).contains(&home.zip)).then_some(count)
}"#;

const PARSER: &str = r#"
pub struct Age;
impl std::str::FromStr for Age {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Age, Self::Err> { fits(text.parse().unwrap()).then_some(Age).ok_or("bad age") }
}"#;

const ROUTES: &str = r#"{
    "name": "Route",
    "columns": [{ "name": "way", "values": ["bike", "car", "pickup", "none", "far"] }],
    "outcomes": [
        { "when": "way == 'bike'", "returns": { "bike": { "minutes": 20 } } },
        { "when": "way == 'car'", "contains": { "car": {} } },
        { "when": "way == 'pickup'", "returns": { "pickup": 3 } },
        { "when": "way == 'none'", "returns": [] },
        { "returns": 4.2 }
    ]
}"#;

const ROUTES_SUBJECT: &str = r#"
#[derive(Debug)] pub enum Route { Bike { minutes: u8 }, Car { minutes: u8 }, Pickup(u8), Refund(u8) }
pub fn route(way: &str) -> Box<dyn std::fmt::Debug> {
    match way {
        "bike" => Box::new(Route::Bike { minutes: 20 }),
        "car" => Box::new(Some(Route::Car { minutes: 5 })),
        "pickup" => Box::new(Route::Pickup(3)),
        "none" => Box::new(std::collections::BTreeSet::<u8>::new()),
        _ => Box::new(4.2),
    }
}"#;

const LITERALS: &str = r#"{
    "name": "Literals",
    "strength": 1,
    "columns": [
        { "name": "count", "values": { "min": 1, "max": 255 } },
        { "name": "ratio", "values": [3.14, 2, "-Infinity"] },
        { "name": "note", "values": { "minLength": 49, "maxLength": 50 }, "optional": true },
        { "name": "mark", "values": ["'", "é"] },
        { "name": "tags", "values": { "minItems": 0, "maxItems": 12, "items": { "values": ["a"] } } },
        { "name": "sizes", "values": [[1, 2], []], "nullable": true, "optional": true },
        { "name": "side", "values": { "valid": ["left"], "invalid": ["up"] }, "error": "no side" }
    ],
    "outcomes": [{ "when": "count == 1", "returns": [] }, { "returns": [5000000000, 1] }]
}"#;

const LITERALS_SUBJECT: &str = r#"
pub enum Side { Left }
#[derive(Debug)] pub struct Refusal(&'static str);
impl std::str::FromStr for Side {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Side, Refusal> { (text == "left").then_some(Side::Left).ok_or(Refusal("no side")) }
}
pub fn literals(count: std::num::NonZeroU8, ratio: &f32, note: Option<String>, mark: char, tags: &[&str],
                sizes: Option<Option<Vec<i64>>>, side: Option<&Side>) -> Option<Vec<u64>> {
    assert!([3.14, 2.0, f32::NEG_INFINITY].contains(ratio) && "'é".contains(mark) && side.is_some());
    assert!(tags.iter().all(|tag| *tag == "a") && sizes.flatten().is_none_or(|it| it.is_empty() || it == [1, 2]));
    let fits = tags.len() <= 12 && note.is_none_or(|note| (49..=50).contains(&note.chars().count()));
    fits.then(|| if count.get() == 1 { vec![] } else { vec![5_000_000_000, 1] })
}"#;

fn age(name: &str, target: Value, body: &str) -> Trial {
    let subject = format!("fn fits(age: i64) -> bool {{ (18..=120).contains(&age) }}\n{body}");
    Trial::new(name, AGE, target, &subject)
}

/// The trials that both the emitter and the macro go through.
fn shared_trials() -> Vec<Trial> {
    let shipping = Trial::new("shipping", SHIPPING, json!({}), SHIPPING_FEE);
    let bug = shipping.broken("bug", "weight < 1", "weight < 0", "");
    let results = Trial::new("results", RESULTS, json!({}), RESULTS_SUBJECT);
    let route = Trial::new("route", ROUTES, json!({}), ROUTES_SUBJECT);
    let mut trials = vec![
        route.broken(
            "fields",
            "Route::Bike",
            "Route::Car",
            "must return { bike: { minutes: 20 } }",
        ),
        route.broken("any", "Route::Car", "Route::Bike", "must return { car:"),
        route.broken("value", "Route::Pickup", "Route::Refund", "must return { pickup: 3 }"),
        route.broken("data", "Pickup(3)", "Pickup(4)", "must return"),
        route.broken("narrow", "4.2", "4.2_f32.next_up()", "needs a `tolerance`"),
        route,
        shipping.broken(
            "accepts_all",
            "return Err",
            "Err::<(), String>",
            "weight 31 is above the maximum 30",
        ),
        shipping.broken("crashes", "return Err(\"bad zone\".into())", "panic!(\"boom\")", "boom"),
        shipping.knowing("fixed", "weight == 0 and zone != 'EU'", Some("it is fixed")),
        bug.knowing("known", "weight == 0 and zone != 'EU'", None),
        results.broken("money", "\"0.30\"", "0.1 * 3.0", "must return"),
        results.broken("big", "3_u64", "3_f64", "must return"),
        results.broken("day", "02-29", "02-28", "must return"),
        results.broken("variant", "Tier::Gold", "Tier::Silver", "must return"),
        results.broken("part", "\"total\": 5", "\"total\": 50", "must return"),
        results.broken("list", "0.2]", "0.2, 1.0]", "must return"),
        results.broken("no", "false", "\"false\"", "must return"),
        results,
    ];
    trials.extend(shipping.with_shipping_faults());
    trials.extend(trials_of_inputs());
    trials.extend(trials_of_verdicts());
    trials
}

fn trials_of_inputs() -> Vec<Trial> {
    let extremes = Trial::new(
        "extremes",
        EXTREMES,
        json!({}),
        "#[derive(Debug)] pub struct Echo { x: f64, n: i128 }
         pub fn extremes(x: f64, n: i128) -> Option<Echo> { (!x.is_nan()).then_some(Echo { x, n }) }",
    );
    let fine_step = Trial::new(
        "fine_step",
        &FINE_STEP.replace("MAX", "1000000"),
        json!({}),
        "pub fn price(x: f32) -> bool { x >= 0.01 && x <= 1e6 }",
    );
    let five = "pub fn f(a: u8, b: u8, c: u8, d: u8, last: u8) -> bool { true }";
    let five = Trial::new("five", FIVE, json!({ "function": "f" }), five);
    let byte =
        r#"{ "name": "Byte", "columns": [{ "name": "n", "values": { "min": 0, "max": 255 } }] }"#;
    let own_key =
        r#"pub fn second(a: u8, extra_key: Option<&str>) -> &str { extra_key.unwrap_or("none") }"#;
    vec![
        extremes.broken("nan", "!x.is_nan()", "true", "must be rejected"),
        extremes.broken("zero", "Echo { x, n }", "Echo { x: x + 0.0, n }", "must return"),
        extremes.broken(
            "wide",
            "Echo { x, n }",
            "Echo { x, n: n - n / 2_i128.pow(126) }",
            "must return",
        ),
        fine_step.broken("open", "x <= 1e6", "true", "must be rejected"),
        five.broken("returns", "true", "last != 9", "last: 9 }"),
        five.broken("panics", "true", "assert!(last != 9); true", "last: 9 }"),
        five.broken("spec", "true", "false", "spec: \"Five & more\""),
        Trial::new(
            "byte",
            byte,
            json!({}),
            "pub type Octet = u8; pub fn byte(n: Octet) -> bool { true }",
        )
        .skipping(2),
        Trial::new("own_key", OWN_EXTRA_KEY, json!({}), own_key),
        Trial::new(
            "no_key",
            NO_EXTRA_KEY,
            json!({}),
            "pub fn age(age: u8) -> Option<u8> { Some(age) }",
        )
        .skipping(1),
        extremes,
        fine_step,
    ]
}

fn trials_of_verdicts() -> Vec<Trial> {
    let parsed = age(
        "parsed",
        json!({}),
        &format!("{PARSER} pub fn age(age: Age) -> Result<(), String> {{ Ok(()) }}"),
    );
    let fare = Trial::new(
        "fare",
        r#"{ "name": "Fare", "columns": [{ "name": "km", "values": [1] }], "outcomes": [{ "returns": 5 }] }"#,
        json!({}),
        "#[derive(Debug)] pub struct Price(u8); #[derive(Debug)] pub enum Money { Due(u8), Back(u8) }
         pub fn fare(km: u8) -> Price { Price(5) }",
    );
    let change = Trial::new(
        "change",
        r#"{ "name": "Change", "columns": [{ "name": "price", "values": [19.99] }], "outcomes": [{ "formula": "20 - price" }] }"#,
        json!({}),
        "pub fn change(price: f32) -> f32 { 20.0 - price }",
    );
    let size = Trial::new(
        "size",
        r#"{ "name": "Size", "columns": [{ "name": "n", "values": [1, 2] }],
             "outcomes": [{ "when": "n == 1", "returns": "Mb" }, { "returns": "tera_byte" }] }"#,
        json!({}),
        "#[derive(Clone, Debug)] pub enum SizeUnit { Mb = 1, /** Eight times that. */ MB, TeraByte }
         pub fn size(n: u8) -> SizeUnit { if n == 1 { SizeUnit::Mb } else { SizeUnit::TeraByte } }",
    );
    let mut other_case = size.broken("case", "::Mb", "::MB", "must return");
    other_case.subject = other_case.subject.replace("SizeUnit", "OtherUnit");
    vec![
        other_case,
        size,
        change.broken("wrong", "20.0", "20.0001", "must return"),
        change,
        parsed.broken("text", "bad age", "disk full", "must be rejected with"),
        fare.broken("variant", "Price { Price(5) }", "Money { Money::Back(5) }", "name a variant"),
        parsed,
        fare,
    ]
}

fn emitter_trials() -> Vec<Trial> {
    let cases = format!("{:?}", generate(AWKWARD).emit(Format::Json).unwrap());
    let awkward = AWKWARD_SUBJECT.replace("CASES", &cases);
    let types = Trial::new("types", TYPES, json!({}), TYPES_SUBJECT).skipping(5);
    let future = age(
        "future",
        json!({ "function": "Person::new" }),
        "pub struct Person; #[derive(Debug)] pub struct Refusal(&'static str);
         impl Person { pub async fn new(age: i64) -> Result<Person, Refusal> {
             if fits(age) { Ok(Person) } else { Err(Refusal(\"bad age\")) } } }",
    );
    let carrier = age(
        "carrier",
        json!({ "rejects": { "field": "error" } }),
        "pub struct Reply { pub error: Option<&'static str> }
         pub fn age(age: i64) -> Reply { Reply { error: (!fits(age)).then_some(\"bad age\") } }",
    );
    let adapter = age(
        "adapter",
        json!({ "adapter": "MODULE:run" }),
        "pub fn run(age: i64) -> bool { fits(age) }",
    );
    let literals = Trial::new("literals", LITERALS, json!({}), LITERALS_SUBJECT).skipping(2);
    vec![
        literals.broken("text", "no side", "full", "must be rejected with"),
        literals.broken("parser", "== \"left\"", "!= \"\"", "must be rejected"),
        literals.broken("item", "000, 1]", "000, 2]", "must return [5000000000, 1]"),
        literals.broken("empty", "vec![]", "vec![0]", "must return []"),
        literals,
        Trial::new(
            "awkward",
            AWKWARD,
            json!({ "function": "match", "arguments": "object" }),
            &awkward,
        ),
        types.broken("narrow", "u8", "i8", "`i8` refuses"),
        age("parser", json!({ "function": "Age::from_str" }), PARSER),
        future.broken("wrong", "=120", "=121", "must be rejected"),
        carrier.broken("text", "bad age", "no", "must be rejected with"),
        adapter.broken("wrong", "18..", "19..", "must be accepted"),
        types,
        future,
        carrier,
        adapter,
    ]
}

/// Puts the subjects in a library, with the macro on some, and emitted files in one test binary.
fn write_crate(project: &Project) -> Vec<(String, Trial, Suite)> {
    project.write("Cargo.toml", &MANIFEST.replace("ROOT", repository().to_str().unwrap()));
    std::fs::copy(repository().join("Cargo.lock"), project.root.join("Cargo.lock")).unwrap();
    project.write("expected.json", &generate(SHIPPING).emit(Format::Json).unwrap());
    project.write("shipping.json.lock", &generate(SHIPPING).lock());
    let mut library = format!("#![allow(warnings, clippy::all)]\n{LIBRARY_USE}");
    let (mut modules, mut runs) = (String::new(), Vec::new());
    let shared = shared_trials().into_iter().map(|trial| (trial, true));
    for (trial, has_macro) in shared.chain(emitter_trials().into_iter().map(|trial| (trial, false)))
    {
        let name = &trial.name;
        project.write("aimed.json", &trial.aimed_spec("rust", &format!("outside::{name}")));
        let spec = Spec::from_path(project.root.join("aimed.json")).unwrap();
        let suite = spec.generate(&Default::default()).unwrap();
        modules += &format!("mod {name};\n");
        let mut subject = trial.subject.clone();
        if has_macro {
            project.write(&format!("{name}.json"), &trial.spec);
            let attribute = format!("#[casewise_macros::spec_tests(\"{name}.json\")] pub fn");
            subject = subject.replace("pub fn", &attribute);
            runs.push((format!("by_macro::{name}::"), trial.clone(), suite.clone()));
        }
        library += &format!("pub use by_macro::{name};\n");
        project.write(&format!("src/by_macro/{name}.rs"), &subject);
        project.write(&format!("tests/emitted/{name}.rs"), &suite.emit(Format::Rust).unwrap());
        runs.push((format!("{name}::"), trial, suite));
    }
    project.write("src/by_macro.rs", &modules.replace("mod ", "pub mod "));

    // Without a file, nothing tells the types. What they cannot hold must then fail, and say why.
    let (_, byte, _) = runs.iter().find(|(prefix, ..)| prefix == "byte::").unwrap();
    let blind = byte.broken("blind", "true", "true", "was not run: `u8` refuses -1");
    let suite = blind.suite("rust", "outside::byte");
    project.write("tests/emitted/byte_blind.rs", &suite.emit(Format::Rust).unwrap());
    modules += "mod byte_blind;\n";
    runs.push(("byte_blind::".into(), blind, suite));
    for trial in shared_trials().into_iter().filter(|trial| trial.name.starts_with("shipping")) {
        let name = format!("{}_blind", trial.name);
        let suite = trial.suite("rust", &format!("outside::{}", trial.name));
        project.write(&format!("tests/emitted/{name}.rs"), &suite.emit(Format::Rust).unwrap());
        modules += &format!("mod {name};\n");
        runs.push((format!("{name}::"), Trial { name, ..trial }, suite));
    }
    project.write("src/lib.rs", &format!("{library}mod by_macro;"));
    project.write("tests/emitted/main.rs", &modules);
    runs
}

fn report(output: &str, prefix: &str) -> Report {
    let results = output.lines().filter_map(|line| line.strip_prefix("test "));
    let own = results.filter(|line| line.starts_with(prefix));
    let having =
        |result| own.clone().filter(|line| line.contains(result)).map(str::to_owned).collect();
    let failures = output.split("\n---- ").skip(1).filter(|text| text.starts_with(prefix));
    let failures = failures.filter_map(|text| text.split("\nfailures:").next());
    Report {
        passed: having("... ok"),
        skipped: having("... ignored"),
        failures: failures.map(str::to_owned).collect(),
    }
}

#[test]
fn cargo_tells_right_subjects_from_wrong_ones() {
    let project = Project::new("rust");
    let runs = write_crate(&project);
    let cargo = "cargo";
    let run = project.run(cargo, &["test", "--offline", "--tests", "--no-fail-fast"]);
    assert!(run.stdout.contains("test library ... ok"), "{}", run.stderr);
    assert!(!run.stderr.contains("could not compile"), "{}", run.stderr);
    let judge = |(prefix, trial, suite): &(_, Trial, _)| {
        let mistake = trial.judge(suite, &report(&run.stdout, String::as_str(prefix)))?;
        Some(format!("{prefix} {mistake}"))
    };
    assert_none(runs.iter().filter_map(judge));

    for name in ["shipping", "literals", "parsed", "future", "parser", "extremes", "fare"] {
        let code = project.read(&format!("tests/emitted/{name}.rs"));
        assert!(!code.contains("converted!"), "{name} gets no literals");
    }

    assert!(project.read("tests/emitted/size.rs").contains(r#"Variant("TeraByte")"#));

    // Clippy's own driver reuses the libraries that are built, which `cargo clippy` would not.
    let libraries = format!("{}/emitted-target/debug", env!("CARGO_TARGET_TMPDIR"));
    let messages = project.succeed(cargo, &["build", "--offline", "--message-format=json"]);
    let library = |name: &str| {
        let suffix = |file: &&str| file.contains(&format!("/lib{name}")) && file.ends_with(".rlib");
        let is_exact = |file: &&str| !file.contains(&format!("/lib{name}_"));
        format!("--extern={name}={}", messages.split('"').filter(suffix).find(is_exact).unwrap())
    };
    let externs = ["outside", "serde", "serde_json"].map(library);
    let search = format!("-Ldependency={libraries}/deps");
    let check = ["--edition=2024", "--test", "--emit=metadata", "-Dwarnings", &search];
    // A crate may turn these on for all its targets.
    let strict = ["-Wunreachable_pub", "-Wclippy::pedantic", "-Wrust_2018_idioms"];
    let check = [&check[..], &strict, &externs.each_ref().map(String::as_str)].concat();
    project.succeed("clippy-driver", &[&check[..], &["tests/emitted/main.rs"]].concat());
    let files = runs.iter().map(|(_, trial, _)| format!("tests/emitted/{}.rs", trial.name));
    let files: Vec<String> = files.collect();
    let files = files.iter().map(String::as_str).chain(["--check", "--edition=2024"]);
    project.succeed("rustfmt", &files.collect::<Vec<_>>());

    let unconnected = generate(AGE).with_target("outside:missing").unwrap();
    project.write("unconnected.rs", &unconnected.emit(Format::Rust).unwrap());
    let run = project.run("rustc", &[&check[..], &["unconnected.rs"]].concat());
    assert!(run.stderr.contains("no `missing` in the root"), "{}", run.stderr);

    // Cargo watches the lock, and rebuilds the macro's tests when nothing but the spec has changed.
    let watched = std::fs::read_to_string(format!("{libraries}/liboutside.d")).unwrap();
    assert!(watched.contains("shipping.json.lock"), "{watched}");
    project.write("shipping.json", &SHIPPING.replace("\"max\": 30", "\"max\": 40"));
    let run = project.run(cargo, &["test", "--offline", "--lib", "by_macro::shipping::"]);
    assert!(run.stdout.contains("weight_41_above_max"), "{}", run.stderr);
}
