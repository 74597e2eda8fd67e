//! The record that someone reviewed a suite.

use std::collections::HashSet;

use serde_json::Value;

use super::mistakes::{Mistakes, Place};

pub(crate) struct Approval {
    pub fingerprint: String,
    /// As written, for the report.
    pub cases: Option<Value>,
    /// The cases that were known to fail through the server's fault.
    pub server_defects: HashSet<String>,
}

impl Approval {
    pub(super) fn read(value: &Value, place: &Place, mistakes: &mut Mistakes) -> Option<Approval> {
        let object = mistakes.object(Some(value), place)?;
        let at = place.key("fingerprint");
        let fingerprint = mistakes.text(object.get("fingerprint"), &at);
        if fingerprint.as_deref().is_some_and(|text| !is_sha256(text)) {
            let hint = "copy `spec.fingerprint` from the report of `casewise test --json`";
            mistakes.add("INVALID_VALUE", &at, "is not 64 lower-case hex digits", hint);
        }
        mistakes.only_keys(object, place, &["fingerprint", "cases"]);

        let (mut ids, mut server_defects) = (HashSet::new(), HashSet::new());
        let (cases, place) = (object.get("cases"), place.key("cases"));
        let entries = cases.and_then(|_| mistakes.list(cases, &place)).unwrap_or_default();
        for (index, entry) in entries.iter().enumerate() {
            let place = place.index(index);
            let Some(entry) = mistakes.object(Some(entry), &place) else { continue };
            let id = mistakes.text(entry.get("id"), &place.key("id"));
            if id.clone().is_some_and(|id| !ids.insert(id)) {
                mistakes.add("INVALID_VALUE", &place.key("id"), "is listed twice", "remove one");
            }
            let statuses = ["passed", "serverDefect"];
            let status = mistakes.word(entry.get("status"), &place.key("status"), &statuses);
            server_defects.extend(id.filter(|_| status == Some("serverDefect")));
            mistakes.only_keys(entry, &place, &["id", "status"]);
        }
        Some(Approval { fingerprint: fingerprint?, cases: cases.cloned(), server_defects })
    }
}

fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
