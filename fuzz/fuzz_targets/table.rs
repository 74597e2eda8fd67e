//! A table of cases in any format and encoding, audited against a fixed spec.

#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use casewise::{Options, Spec, Strength, Table};
use casewise_fuzz::shown;

const SOURCE: &str = r#"{"name": "A", "columns": [
    {"name": "price", "values": {"min": 0.5, "max": 3000}},
    {"name": "zone", "values": ["eu", "", 1], "nullable": true},
    {"name": "ok", "type": "boolean", "optional": true},
    {"name": "day", "type": "date", "values": ["2024-02-29"]},
    {"name": "at", "type": "time", "values": ["12:30"]},
    {"name": "sent", "type": "datetime", "values": ["2024-02-29T12:30:00Z"]},
    {"name": "tags", "values": [[1]]},
    {"name": "box", "values": {"columns": [{"name": "w", "values": [1]}]}}
]}"#;

static SPEC: LazyLock<Spec> = LazyLock::new(|| Spec::from_str(SOURCE).expect("the spec is right"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::default().strength(Strength::Of(1)).threads(1);
    let audit = Table::from_bytes(bytes).and_then(|table| SPEC.audit(&table, &options));
    if let Some(audit) = shown(audit) {
        black_box((audit.to_string(), audit.to_json()));
    }
});
