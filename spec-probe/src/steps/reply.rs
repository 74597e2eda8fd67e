//! Puts `success` and `metadata` around a tool's own keys.

use std::time::Instant;

use serde::Serialize;
use serde_json::{Value, json};

use crate::abridge::abridge;
use crate::overview;

pub(super) fn success(keys: Value, start: Instant) -> Value {
    complete(json!({ "success": true }), keys, start)
}

pub(super) fn failure(error: impl Serialize, keys: Value, start: Instant) -> Value {
    complete(json!({ "success": false, "error": error }), keys, start)
}

fn complete(mut reply: Value, keys: Value, start: Instant) -> Value {
    if let (Value::Object(reply), Value::Object(keys)) = (&mut reply, keys) {
        reply.extend(keys);
    }
    reply["metadata"] = json!({ "request_time_ms": overview::milliseconds_since(start) });
    abridge(reply)
}
