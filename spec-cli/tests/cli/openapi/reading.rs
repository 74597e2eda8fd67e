//! From an operation to its cases.

use std::collections::BTreeSet;

use casewise::{Document, Spec};
use serde_json::{Value, json};

use super::{PETS, pets};

/// What the valid cases, or the invalid ones, have at this pointer.
fn tested(spec: &Spec, is_valid: bool, pointer: &str) -> BTreeSet<String> {
    let suite = spec.generate(&Default::default()).unwrap();
    let cases = suite.cases().iter().filter(|case| case.is_valid() == is_valid);
    let inputs =
        cases.map(|case| serde_json::from_str::<Value>(&case.inputs().to_string()).unwrap());
    inputs.map(|inputs| inputs.pointer(pointer).map_or("absent".into(), Value::to_string)).collect()
}

fn of_pets(operation: &str) -> Spec {
    Document::from_str(PETS).unwrap().spec(Some(operation)).unwrap()
}

fn lone(operation: Value) -> Result<Spec, casewise::Error> {
    let document = json!({ "openapi": "3.1.0", "paths": { "/a/{id}": { "put": operation } } });
    Spec::from_str(&document.to_string())
}

#[test]
fn an_operations_parameter_replaces_its_paths() {
    let limits = tested(&of_pets("get /pets/{name}"), true, "/query/limit");
    assert_eq!(Vec::from_iter(limits), ["1", "2", "5", "8", "9", "absent"]);
}

#[test]
fn no_case_has_a_value_that_would_not_arrive() {
    let spec = of_pets("GET /pets/{name}");
    let valid = |pointer| Vec::from_iter(tested(&spec, true, pointer));
    assert_eq!(valid("/path/name"), [r#""rex""#, r#""é ?""#]);
    assert_eq!(valid("/header/X-Mood"), [r#""calm""#]);
    assert_eq!(valid("/cookie/visit"), [r#""first""#, "absent"]);
    assert!(valid("/query/tags").iter().all(|tags| tags != "[]" && !tags.contains("c,d")));
    assert!(!tested(&spec, false, "/path/name").contains("absent"));
    assert!(tested(&spec, false, "/header/X-Mood").contains("absent"));
    assert!(!tested(&spec, false, "/query/limit").contains("null"));
}

#[test]
fn a_body_is_read_in_the_dialect_of_3_0() {
    let spec = of_pets("createPet");
    assert!(tested(&spec, true, "/body").contains("absent"));
    assert!(!tested(&spec, false, "/body").contains("null"));
    assert!(tested(&spec, true, "/body/weight").contains("null"));
    assert!(tested(&spec, false, "/body/weight").contains("0"));
    assert_eq!(Vec::from_iter(tested(&spec, true, "/body/id")), ["absent"]);
}

#[test]
fn what_is_not_tested_is_named() {
    let long = json!({ "type": "string", "maxLength": 100_000 });
    let spec = lone(json!({
        "parameters": [
            { "name": "key", "in": "path", "schema": {} },
            { "name": "q", "in": "query", "schema": long },
        ],
        "requestBody": { "content": { "image/png": {} } },
    }));
    let spec = spec.unwrap();
    let warnings: Vec<_> = spec.warnings().iter().map(|warning| warning.message()).collect();
    for text in ["has no `{key}`", "`{id}` is not declared", "`image/png`", "past 4096 bytes"] {
        assert!(warnings.iter().any(|warning| warning.contains(text)), "{text}: {warnings:?}");
    }
}

#[test]
fn what_cannot_be_served_is_refused() {
    let body = |content| json!({ "requestBody": { "required": true, "content": content } });
    let parameter = |parameter| json!({ "parameters": [parameter] });
    for (operation, text) in [
        (body(json!({ "multipart/form-data": {} })), "`multipart/form-data` is not supported"),
        (parameter(json!({ "name": "a", "in": "body" })), "`body` is not a place"),
        (
            parameter(json!({ "name": "a", "in": "header", "style": "form" })),
            "`form` means nothing",
        ),
        (parameter(json!({ "$ref": "#/paths/~1a~1{id}/put/parameters/0" })), "no way out"),
    ] {
        let error = lone(operation).unwrap_err().to_string();
        assert!(error.contains(text), "{error}");
    }
    for (document, text) in [
        ("swagger: '2.0'\npaths: {}", "Swagger 2"),
        (r#"{"openapi": "4.0.0"}"#, "use 3.0 or 3.1"),
        ("openapi: 3.1.0\npaths: {}", "no operations"),
    ] {
        assert!(Document::from_str(document).unwrap_err().to_string().contains(text), "{document}");
    }
}

#[test]
fn references_lead_to_other_yaml_files() {
    let project = pets();
    project.write("api.yaml", "openapi: 3.0.3\npaths:\n  /new:\n    $ref: pets.yaml#/paths/~1pets");
    let inputs = |file| project.run(&format!("generate {file} --operation createPet -f json"));
    assert_eq!(inputs("api.yaml").exits(0).inputs(), inputs("pets.yaml").inputs());
}

#[test]
fn a_request_target_must_fit_its_columns() {
    let spec = json!({
        "name": "A",
        "columns": [{ "name": "age", "type": "boolean" }],
        "targets": { "pytest": { "http": { "method": "GET", "path": "a/{id}" }, "module": "a" } },
    });
    let error = Spec::from_str(&spec.to_string()).unwrap_err().to_string();
    for text in ["no part of a request", "is not a path", "no field `id`", "beside `http`"] {
        assert!(error.contains(text), "{error}");
    }
}

#[test]
fn a_request_gives_the_same_tests_in_either_place() {
    let http = json!({ "method": "GET", "path": "/pets" });
    let query =
        json!({ "name": "query", "values": { "columns": [{ "name": "a", "values": [1] }] } });
    let own = json!({ "name": "A", "columns": [query], "http": http });
    let in_target =
        json!({ "name": "A", "columns": [query], "targets": { "pytest": { "http": http } } });
    let mut both = in_target.clone();
    both["http"] = http;
    let [own, in_target] = [own, in_target].map(|spec| {
        let suite = Spec::from_str(&spec.to_string()).unwrap().generate(&Default::default());
        suite.unwrap().emit(casewise::Format::Pytest).unwrap()
    });
    assert!(own == in_target && own.contains("CASEWISE_BASE_URL"));
    assert!(Spec::from_str(&both.to_string()).unwrap_err().to_string().contains("`http` twice"));
}
