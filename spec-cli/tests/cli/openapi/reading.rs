//! From an operation to its cases.

use casewise::{Document, Spec};
use serde_json::{Value, json};

use super::{PETS, http, pets, tested};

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
        "requestBody": { "content": { "application/xml": { "schema": { "type": "object" } } } },
    }));
    let spec = spec.unwrap();
    let warnings: Vec<_> = spec.warnings().iter().map(|warning| warning.message()).collect();
    for text in ["has no `{key}`", "`{id}` is not declared", "`application/xml`", "past 4096 bytes"]
    {
        assert!(warnings.iter().any(|warning| warning.contains(text)), "{text}: {warnings:?}");
    }
}

#[test]
fn what_cannot_be_served_is_refused() {
    let body = |content| json!({ "requestBody": { "required": true, "content": content } });
    let parameter = |parameter| json!({ "parameters": [parameter] });
    for (operation, text) in [
        (body(json!({ "multipart/mixed": {} })), "`multipart/mixed` is not supported"),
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
        (r#"{"swagger": "1.2"}"#, "use Swagger 2.0"),
        (r#"{"openapi": "4.0.0"}"#, "OpenAPI 3.0 to 3.2"),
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

/// An operation whose path has an integer `id`, with a required body of this media type.
fn with_body(content_type: &str, media: Value) -> Spec {
    let id = json!({ "name": "id", "in": "path", "schema": { "const": 1 } });
    let body = json!({ "required": true, "content": { content_type: media } });
    lone(json!({ "parameters": [id], "requestBody": body })).unwrap()
}

fn warnings(spec: &Spec) -> Vec<String> {
    let suite = spec.generate(&Default::default()).unwrap();
    suite.warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

#[test]
fn a_parameter_stays_though_its_schema_is_read_only() {
    let document = "
openapi: 3.1.0
paths:
  /a/{id}:
    put:
      parameters:
        - {name: id, in: path, schema: {$ref: '#/components/schemas/Id'}}
        - {name: after, in: query, schema: {allOf: [{$ref: '#/components/schemas/Id'}]}}
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Id'}}}
components: {schemas: {Id: {enum: [4], readOnly: true}}}";
    let spec = Spec::from_str(document).unwrap();
    for pointer in ["/path/id", "/query/after", "/body"] {
        assert!(tested(&spec, true, pointer).contains("4"), "{pointer}");
    }
}

#[test]
fn a_string_with_an_integers_format_holds_a_whole_number() {
    let sizes = json!({ "type": "array", "items": { "type": "string", "format": "uint32" } });
    let properties = json!({ "default": { "type": "string", "format": "int64" }, "sizes": sizes });
    let schema = json!({ "type": "object", "required": ["default"], "properties": properties });
    let spec = with_body("application/json", json!({ "schema": schema }));
    assert_eq!(warnings(&spec), [""; 0]);
    let valid = tested(&spec, true, "/body/default");
    assert!(valid.iter().all(|text| text.trim_matches('"').parse::<i64>().is_ok()), "{valid:?}");
    assert!(valid.contains(r#""9223372036854775807""#));
    assert!(tested(&spec, false, "/body/default").contains(r#""9223372036854775808""#));
    let sizes = tested(&spec, true, "/body/sizes/0");
    assert!(sizes.iter().all(|it| it == "absent" || it.trim_matches('"').parse::<u32>().is_ok()));
}

#[test]
fn an_object_without_a_type_gets_no_warning() {
    let inner = json!({ "required": ["zip"], "properties": { "zip": { "type": "string" } } });
    let schema = json!({ "required": ["home"], "properties": { "home": inner } });
    let spec = with_body("application/json", json!({ "schema": schema }));
    assert_eq!(warnings(&spec), [""; 0]);
    assert!(!tested(&spec, true, "/body/home/zip").contains("absent"));
}

#[test]
fn a_form_carries_a_list_of_objects() {
    let line =
        json!({ "required": ["qty"], "properties": { "qty": { "enum": [2] } }, "type": "object" });
    let lines = json!({ "type": "array", "items": line });
    let schema =
        json!({ "type": "object", "required": ["lines"], "properties": { "lines": lines } });
    for encoding in [json!({}), json!({ "lines": { "style": "deepObject" } })] {
        let media = json!({ "schema": schema, "encoding": encoding });
        let spec = with_body("application/x-www-form-urlencoded", media);
        assert_eq!(Vec::from_iter(tested(&spec, true, "/body/lines/0/qty")), ["2"]);
        assert!(tested(&spec, false, "/body/lines/0/qty").contains("3"));
    }
}

#[test]
fn a_file_gets_content_of_its_type_or_a_warning() {
    let binary = json!({ "type": "string", "format": "binary" });
    let properties = json!({
        "scan": binary,
        "pages": { "type": "array", "minItems": 1, "items": {} },
        "table": { "type": "string", "contentMediaType": "text/csv", "examples": ["a,b"] },
        "song": { "type": "string", "contentMediaType": "audio/ogg" },
        "note": { "type": "string" },
    });
    let schema =
        json!({ "type": "object", "required": ["scan", "table"], "properties": properties });
    let encoding = json!({ "scan": { "contentType": "application/pdf, image/jpeg" } });
    let spec = with_body("multipart/form-data", json!({ "schema": schema, "encoding": encoding }));
    let parts = json!({
        "body.scan": { "contentType": "image/jpeg", "filename": "file.jpeg" },
        "body.pages": { "contentType": "application/octet-stream", "filename": "file.bin" },
        "body.table": { "contentType": "text/csv", "filename": "file.csv" },
        "body.song": { "contentType": "audio/ogg", "filename": "file.ogg" },
    });
    assert_eq!(http(&spec)["parts"], parts);
    let scans = tested(&spec, true, "/body/scan");
    assert!(scans.iter().all(|scan| scan.starts_with(r#""data:image/jpeg;base64,/9j/"#)));
    assert_eq!(Vec::from_iter(tested(&spec, true, "/body/table")), [r#""a,b""#]);
    assert_eq!(warnings(&spec), ["there is no sample of `audio/ogg`, so plain text is sent"]);
}

#[test]
fn what_a_request_says_of_its_body_must_fit_it() {
    let body = json!({ "name": "body", "values": { "columns": [{ "name": "a", "values": [1] }] } });
    let parts = json!({ "body.b": { "contentType": "a/b\r\nX: y" } });
    let http = json!({ "method": "PSOT", "path": "/", "contentType": "text/xml", "parts": parts });
    let spec = json!({ "name": "A", "columns": [body], "http": http });
    let error = Spec::from_str(&spec.to_string()).unwrap_err().to_string();
    for text in ["`POST`?", "cannot be sent", "only a multipart", "`body.b`", "no media type"] {
        assert!(error.contains(text), "{text}: {error}");
    }
}
