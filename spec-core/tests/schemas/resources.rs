//! References under an embedded `$id`.

use casewise::{Options, Spec};
use serde_json::{Value, json};

use crate::{assert_is_right, generate};

fn range(minimum: u32) -> Value {
    json!({ "type": "integer", "minimum": minimum, "maximum": minimum + 5 })
}

fn with(mut schema: Value, more: Value) -> Value {
    schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    schema
}

/// An object whose one property, which is required, is a reference.
fn holder(reference: &str, more: Value) -> Value {
    with(
        json!({ "type": "object", "required": ["a"], "properties": { "a": { "$ref": reference } } }),
        more,
    )
}

#[test]
fn a_reference_starts_from_the_nearest_id() {
    let anchored = |minimum| with(range(minimum), json!({ "$anchor": "n" }));
    let named = |id: &str, minimum| with(range(minimum), json!({ "$id": id }));
    let inner =
        |id: &str| holder("#/$defs/n", json!({ "$id": id, "$defs": { "n": anchored(10) } }));
    let shelf = holder("#n", json!({ "$id": "shelf", "$defs": { "n": anchored(10) } }));
    let sibling = holder("n", json!({ "$id": "v2/shelf" }));
    let climber = holder("../n", json!({ "$id": "v2/x/shelf" }));
    for (reference, definitions) in [
        ("shelf", json!({ "n": range(50), "s": inner("shelf") })),
        ("#/$defs/s", json!({ "n": range(50), "s": inner("https://other.test/shelf") })),
        ("urn:x:shelf", json!({ "n": range(50), "s": inner("urn:x:shelf") })),
        ("shelf#/properties/a", json!({ "n": range(50), "s": inner("shelf") })),
        ("#/$defs/s/properties/a", json!({ "n": range(50), "s": inner("shelf") })),
        ("shelf", json!({ "n": anchored(50), "s": shelf })),
        ("shelf#n", json!({ "n": anchored(50), "s": shelf })),
        ("#n", json!({ "a": shelf, "n": anchored(50) })),
        ("v2/shelf", json!({ "a": named("n", 50), "b": named("v2/n", 10), "s": sibling })),
        ("v2/x/shelf", json!({ "a": named("n", 50), "b": named("v2/n", 10), "s": climber })),
        ("n", json!({ "a": named("v2/n", 50), "default": named("/n", 10) })),
        ("n", json!({ "a": { "const": named("n", 50) }, "b": named("n", 10) })),
    ] {
        let schema =
            holder(reference, json!({ "$id": "https://shop.test/root", "$defs": definitions }));
        assert_is_right(&schema, &generate(&schema).unwrap());
    }
}

#[test]
fn a_resource_may_be_in_a_draft_of_its_own() {
    let old = json!({
        "$id": "https://shop.test/old", "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object", "required": ["b"],
        "properties": { "b": { "$ref": "#/definitions/n", "maximum": 11 } },
        "definitions": { "n": range(10) },
    });
    for reference in ["https://shop.test/old", "https://shop.test/old#/properties/b"] {
        let schema = holder(reference, json!({ "$defs": { "old": old } }));
        assert_is_right(&schema, &generate(&schema).unwrap());
    }
}

#[test]
fn a_reference_does_not_fall_back_on_the_root() {
    let shelf = holder("#/$defs/n", json!({ "$id": "shelf" }));
    let schema = holder("shelf", json!({ "$defs": { "n": range(50), "s": shelf } }));
    assert!(generate(&schema).unwrap_err().to_string().contains("names nothing"));
}

#[test]
fn a_component_of_an_api_is_a_resource_too() {
    let shelf = json!({ "$id": "https://shop.test/shelf", "$defs": { "n": range(10) } });
    let content =
        json!({ "application/json": { "schema": { "$ref": "#/components/schemas/Shelf" } } });
    let api = json!({
        "openapi": "3.1.0",
        "paths": { "/shelf": { "post": { "requestBody": { "required": true, "content": content } } } },
        "components": { "schemas": { "Shelf": holder("#/$defs/n", shelf) } },
    });
    let suite = Spec::from_str(&api.to_string()).unwrap().generate(&Options::default()).unwrap();
    let valid = suite.cases().iter().filter(|case| case.is_valid());
    let sizes: Vec<_> =
        valid.filter_map(|case| case.inputs().get("body")?.get("a")?.as_i64()).collect();
    assert_eq!((sizes.iter().min(), sizes.iter().max()), (Some(&10), Some(&15)));
}
