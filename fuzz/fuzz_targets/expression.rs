//! An expression, as a rule and as a formula of a spec with a column of each type.

#![no_main]

const COLUMNS: &str = r#"[
    {"name": "n", "values": {"min": -3, "max": 9}},
    {"name": "price", "type": "decimal", "values": {"min": 0.01, "max": 30}},
    {"name": "zone", "values": ["eu", "us"], "nullable": true},
    {"name": "ok", "type": "boolean", "optional": true},
    {"name": "day", "type": "date", "values": ["2024-02-29"]},
    {"name": "at", "type": "time", "values": ["12:30"]},
    {"name": "first name", "values": {"maxLength": 2}},
    {"name": "tags", "values": {"maxItems": 1, "items": {"values": [1]}}},
    {"name": "box", "values": {"columns": [{"name": "w", "values": [1, 2]}]}}
]"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let expression = casewise::Value::String(text.into());
    for part in [
        format!(r#""rules": [{expression}]"#),
        format!(r#""outcomes": [{{"formula": {expression}}}]"#),
    ] {
        casewise_fuzz::read(format!(r#"{{"name": "A", "columns": {COLUMNS}, {part}}}"#).as_bytes());
    }
});
