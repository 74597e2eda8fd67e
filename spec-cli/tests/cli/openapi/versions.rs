//! What only Swagger 2 and OpenAPI 3.2 say.

use casewise::{Document, Spec};
use serde_json::{Value, json};

use super::{http, tested};

const SWAGGER: &str = "
swagger: 2.0
paths:
  /books/{ids}:
    parameters:
      - {name: ids, in: path, type: array, collectionFormat: pipes, items: {type: integer}}
    put:
      parameters:
        - {name: page, in: query, required: true, type: integer, minimum: 1, maximum: 3}
        - {name: tags, in: query, type: array, items: {type: string}}
        - {name: sort, in: query, type: array, collectionFormat: multi, items: {type: string}}
        - {name: book, in: body, required: true, schema: {$ref: '#/definitions/Book'}}
    post:
      consumes: [application/x-www-form-urlencoded]
      parameters:
        - {name: words, in: formData, type: array, collectionFormat: tsv, items: {type: string}}
definitions:
  Book:
    type: object
    discriminator: title
    required: [title]
    properties:
      title: {type: string}
      year: {type: integer, x-nullable: true}
";

const LATEST: &str = "
openapi: 3.2.0
$self: https://example.com/api
paths:
  /books:
    query:
      requestBody:
        content:
          application/json: {$ref: '#/components/mediaTypes/Search'}
    additionalOperations:
      COPY:
        parameters:
          - {name: seen, in: cookie, style: cookie, schema: {type: boolean}}
          - name: all
            in: querystring
            content:
              application/x-www-form-urlencoded:
                schema: {$ref: 'https://example.com/api#/components/schemas/Search'}
components:
  mediaTypes:
    Search: {schema: {$ref: '#/components/schemas/Search'}}
  schemas:
    Search:
      type: object
      required: [page]
      properties:
        page: {type: integer, minimum: 1, maximum: 3}
        near: {type: object, properties: {x: {const: 1}}}
";

fn operation(document: &str, route: &str) -> Spec {
    let spec = Document::from_str(document).unwrap().spec(Some(route)).unwrap();
    assert!(spec.warnings().is_empty(), "{:?}", spec.warnings());
    spec
}

fn joined(style: &str) -> Value {
    json!({ "style": style, "explode": false })
}

#[test]
fn a_swagger_parameter_is_its_own_schema_or_the_body() {
    let spec = operation(SWAGGER, "PUT /books/{ids}");
    assert_eq!(Vec::from_iter(tested(&spec, true, "/query/page")), ["1", "2", "3"]);
    assert!(
        tested(&spec, false, "/query/page").is_superset(&["4", "absent"].map(Into::into).into())
    );
    assert!(tested(&spec, true, "/body/year").contains("null"));
    assert!(tested(&spec, false, "/body").contains("absent"));
    assert_eq!(http(&spec)["contentType"], "application/json");
}

#[test]
fn a_swagger_array_is_joined_unless_it_is_multi() {
    let encodings = json!({ "path.ids": joined("pipeDelimited"), "query.tags": joined("form") });
    assert_eq!(http(&operation(SWAGGER, "PUT /books/{ids}"))["encodings"], encodings);
    let form = http(&operation(SWAGGER, "POST /books/{ids}"));
    assert_eq!(form["contentType"], "application/x-www-form-urlencoded");
    assert_eq!(form["encodings"]["body.words"], joined("tabDelimited"));
}

#[test]
fn the_latest_version_has_more_methods_and_shares_media_types() {
    assert_eq!(Document::from_str(LATEST).unwrap().operations(), ["QUERY /books", "COPY /books"]);
    let spec = operation(LATEST, "QUERY /books");
    assert_eq!(http(&spec)["method"], "QUERY");
    assert!(tested(&spec, false, "/body/page").contains("4"));
}

#[test]
fn one_schema_may_describe_the_whole_query() {
    let spec = operation(LATEST, "COPY /books");
    assert_eq!(Vec::from_iter(tested(&spec, true, "/query/page")), ["1", "2", "3"]);
    let cookie = json!({ "style": "cookie", "explode": true });
    assert_eq!(
        http(&spec)["encodings"],
        json!({ "cookie.seen": cookie, "query.near": joined("json") })
    );
}

#[test]
fn parameters_that_exclude_each_other_are_a_mistake() {
    for (document, route, text) in [
        (LATEST.replace("in: cookie, style: cookie", "in: query"), "COPY /books", "no room"),
        (SWAGGER.replace("tags, in: query", "tags, in: formData"), "PUT /books/{ids}", "both"),
    ] {
        let error = Document::from_str(&document).unwrap().spec(Some(route)).unwrap_err();
        assert!(error.to_string().contains(text), "{error}");
    }
}
