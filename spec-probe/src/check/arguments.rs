//! Harmless arguments that fit a tool's schema.

use std::time::Duration;

use casewise::{Effort, Negatives, Options, Strength};
use serde_json::{Value, json};

use crate::json;
use crate::tool_spec::{exactly, tool_spec};

const SEARCH_TIME: Duration = Duration::from_secs(2);

/// The arguments for one of the safe tools, or the reason not to call it.
pub(super) fn choose(tool: &str, schema: &Value) -> Result<Value, &'static str> {
    let usual = match tool {
        "echo" => json!({ "message": "test" }),
        "add" => json!({ "a": 1, "b": 1 }),
        _ => json!({}),
    };
    let is_declared = |name| schema["properties"].get(name).is_some();
    let is_usual = schema.get("properties").is_none()
        || usual.as_object().is_some_and(|usual| usual.keys().all(is_declared));
    let fitting = |arguments: &Value| fits(schema, arguments) != Some(false);
    let arguments = Some(usual)
        .filter(|usual| is_usual && fitting(usual))
        .or_else(|| Some(plain(schema)).filter(fitting))
        .or_else(|| generated(schema).find(fitting))
        .ok_or("no arguments were found that fit its schema")?;
    if tool == "add" && !is_numbers(&arguments) {
        return Err("it takes something other than numbers, so it may store what it is given");
    }
    Ok(arguments)
}

/// Whether the arguments fit, if the schema can be read. No `$ref` is fetched.
pub(crate) fn fits(schema: &Value, arguments: &Value) -> Option<bool> {
    let validator = jsonschema::options().should_validate_formats(true).build(schema).ok()?;
    Some(validator.is_valid(arguments))
}

/// An ordinary value for each required argument, where the generator would give a boundary.
fn plain(schema: &Value) -> Value {
    let value = |property: &Value| {
        let suggested = [&property["default"], &property["examples"][0], &property["enum"][0]];
        match (suggested.into_iter().find(|value| !value.is_null()), property["type"].as_str()) {
            (Some(suggested), _) => suggested.clone(),
            (None, Some("number" | "integer")) => json!(1),
            (None, Some("boolean")) => json!(false),
            (None, _) => json!("test"),
        }
    };
    let required = json::array(&schema["required"]).iter().filter_map(Value::as_str);
    required.map(|name| (name, value(&schema["properties"][name]))).collect()
}

/// The valid cases of the schema, shortest first.
fn generated(schema: &Value) -> impl Iterator<Item = Value> {
    let options = Options::default().strength(Strength::Of(1)).negatives(Negatives::None);
    let options = options.effort(Effort::Fast).time_limit(SEARCH_TIME);
    let suite = tool_spec("tool", schema).and_then(|spec| spec.generate(&options));
    let cases = suite.iter().flat_map(|suite| suite.cases()).filter(|case| case.is_valid());
    let mut inputs: Vec<_> = cases.filter_map(|case| exactly(case.inputs())).collect();
    inputs.sort_by_cached_key(|input| input.to_string().len());
    inputs.into_iter()
}

fn is_numbers(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_numbers),
        Value::Object(object) => !object.is_empty() && object.values().all(is_numbers),
        _ => value.is_number(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn requiring(properties: Value) -> Value {
        let required: Vec<_> = properties.as_object().unwrap().keys().collect();
        json!({ "type": "object", "properties": properties, "required": required })
    }

    #[test]
    fn arguments_follow_the_schemas_names_and_limits() {
        let echo = |properties| choose("echo", &requiring(properties)).unwrap();
        assert_eq!(echo(json!({ "message": { "type": "string" } })), json!({ "message": "test" }));
        assert_eq!(echo(json!({ "text": { "type": "string" } })), json!({ "text": "test" }));
        assert_eq!(echo(json!({ "tone": { "enum": ["low"] } })), json!({ "tone": "low" }));
        let long = echo(json!({ "message": { "type": "string", "minLength": 9 } }));
        assert_eq!(long["message"].as_str().unwrap().len(), 9);
        let large = json!({ "type": "integer", "minimum": 50, "maximum": 50 });
        let sum = choose("add", &requiring(json!({ "x": large, "y": large })));
        assert_eq!(sum, Ok(json!({ "x": 50, "y": 50 })));
        assert_eq!(choose("ping", &Value::Null), Ok(json!({})));
    }

    #[test]
    fn an_add_that_is_no_sum_is_left_alone() {
        let title = json!({ "title": { "type": "string" } });
        assert!(choose("add", &requiring(title.clone())).is_err());
        assert!(choose("add", &json!({ "type": "object", "properties": title })).is_err());
    }

    #[test]
    fn schemas_that_nothing_fits_or_that_loop_end() {
        assert!(choose("ping", &requiring(json!({ "never": false }))).is_err());
        for schema in [json!({ "$ref": "#" }), json!({ "allOf": [{ "$ref": "#" }] })] {
            assert_eq!(choose("ping", &schema), Ok(json!({})));
        }
    }
}
