//! Hands a tool's input schema to the core, and takes its values back.

use casewise::{Error, Spec};
use serde_json::Value;

pub(crate) fn tool_spec(name: &str, input_schema: &Value) -> Result<Spec, Error> {
    Spec::from_input_schema(name, to_core(input_schema)?)
}

fn to_core(value: &Value) -> Result<casewise::Value, Error> {
    Ok(match value {
        Value::Null => casewise::Value::Null,
        Value::Bool(truth) => casewise::Value::Bool(*truth),
        // The core's numbers are decimal, so a float is taken by its shortest digits.
        Value::Number(number) => number.to_string().parse()?,
        Value::String(text) => casewise::Value::String(text.clone()),
        Value::Array(items) => {
            casewise::Value::Array(items.iter().map(to_core).collect::<Result<_, _>>()?)
        }
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| Ok((key.clone(), to_core(value)?)));
            casewise::Value::Object(entries.collect::<Result<_, Error>>()?)
        }
    })
}

/// The value as it will be sent, unless rounding would move it, perhaps across its limit.
pub(crate) fn exactly(value: &casewise::Value) -> Option<Value> {
    match value {
        casewise::Value::Array(items) => items.iter().map(exactly).collect(),
        casewise::Value::Object(entries) => {
            entries.iter().map(|(key, value)| Some((key.clone(), exactly(value)?))).collect()
        }
        scalar => {
            let text = scalar.to_string();
            let read: Value = serde_json::from_str(&text).ok()?;
            let float = read.as_f64().filter(|_| read.is_f64());
            float.is_none_or(|float| float.to_string() == text).then_some(read)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_schema_gives_the_same_cases_as_data_and_as_text() {
        let schema = json!({ "type": "object", "required": ["size"], "properties": {
            "size": { "type": "number", "minimum": 1.0, "maximum": 1e21 },
            "rate": { "type": "number", "multipleOf": 0.1, "minimum": -0.0, "maximum": 2.5 },
            "tag": { "enum": [null, true, "é", 2.0, [1]] },
        } });
        let text = json!({ "name": "weigh", "inputSchema": schema }).to_string();
        let [from_data, from_text] = [tool_spec("weigh", &schema), Spec::from_str(&text)]
            .map(|spec| spec.unwrap().generate(&Default::default()).unwrap())
            .map(|suite| suite.emit(casewise::Format::Json).unwrap());
        assert_eq!(from_data, from_text);
    }

    #[test]
    fn a_schema_that_nests_too_deep_is_refused() {
        let schema = (0..100).fold(json!({}), |inner, _| json!({ "not": inner }));
        assert!(tool_spec("deep", &schema).unwrap_err().to_string().contains("nests more than"));
    }
}
