//! Auditing and extending a user's own table.

use casewise::{Options, Spec, Table};
use serde_json::json;

use crate::{inputs_where, read, spec_of};

fn spec() -> Spec {
    let columns = json!([
        { "name": "os", "values": { "valid": ["linux", "mac"], "invalid": ["dos"] } },
        { "name": "browser", "values": ["firefox", "safari"] },
        { "name": "tabs", "type": "integer", "values": { "min": 1, "max": 2 } },
    ]);
    read(&spec_of(columns, json!({ "constraints": ["if browser == 'safari' then os == 'mac'"] })))
}

fn table(rows: &str) -> Table {
    Table::from_str(&format!("os,browser,tabs\n{rows}")).unwrap()
}

#[test]
fn an_audit_says_what_is_missed_and_which_rows_break_the_spec() {
    let rows =
        table("linux,firefox,1\nlinux,safari,2\n\nmac,safari,\nlinx,firefox,1\nmac,firefox,3\n");
    let audit = spec().audit(&rows, &Options::default()).unwrap();
    assert!(!audit.passes());
    insta::assert_snapshot!(format!("{audit}\n\n{}", audit.to_json()));
}

#[test]
fn extending_keeps_the_rows_and_adds_few() {
    let rows = table("mac,firefox,2\n,safari,1\nlinux,firefox,1\nmac,safari,9\n");
    let suite = spec().extend(&rows, &Options::default()).unwrap();
    let valid = inputs_where(&suite, true);
    assert_eq!(
        valid[..2],
        [
            json!({ "os": "mac", "browser": "firefox", "tabs": 2 }),
            json!({ "os": "mac", "browser": "safari", "tabs": 1 })
        ]
    );
    assert_eq!(valid.len(), 5);
    assert_eq!(
        inputs_where(&suite, false)[0],
        json!({ "os": "mac", "browser": "safari", "tabs": 9 })
    );
}

#[test]
fn a_row_that_cannot_occur_is_not_dropped_silently() {
    let error =
        spec().extend(&table("mac,safari,1\nlinux,safari,\n"), &Options::default()).unwrap_err();
    let diagnostic = &error.diagnostics()[0];
    assert_eq!(diagnostic.place().map(|(line, _)| line), Some(3));
    assert!(diagnostic.message().contains("`if browser == 'safari' then os == 'mac'`"));
}

#[test]
fn a_wrong_label_or_a_slip_is_reported() {
    let rows = "os,browser,tabs,valid\nmac,safari,9,TRUE\nmac,safari,1,FALSE\nMac OS,safari,1,\n";
    let rows = Table::from_str(rows).unwrap();
    let report = spec().audit(&rows, &Options::default()).unwrap().to_string();
    assert!(report.contains("Rows that break the spec (3)"), "{report}");
    assert_eq!(spec().extend(&rows, &Options::default()).unwrap().warnings().len(), 3);
}

#[test]
fn a_table_tests_every_invalid_value_or_none() {
    let valid = "linux,firefox,1\nlinux,firefox,2\nmac,firefox,1\nmac,safari,1\nmac,safari,2\n";
    let passes = |more| {
        spec().audit(&table(&format!("{valid}{more}")), &Options::default()).unwrap().passes()
    };
    assert_eq!(
        ["", "dos,firefox,1\n", "dos,firefox,1\nmac,safari,0\nmac,safari,3\n"].map(passes),
        [true, false, true]
    );
}

#[test]
fn every_broken_row_is_counted_and_the_first_are_listed() {
    let audit = spec().audit(&table(&"linux,safari,1\n".repeat(10_005)), &Options::default());
    let report: serde_json::Value = serde_json::from_str(&audit.unwrap().to_json()).unwrap();
    assert_eq!(report["brokenRowCount"], 10_005);
    assert_eq!(report["brokenRows"].as_array().unwrap().len(), 10_000);
}

#[test]
fn a_row_past_the_limit_is_refused_in_every_format() {
    let cells = "1,".repeat(500_001);
    for text in [
        format!("os\n{cells}"),
        format!("[{{\"os\": [{cells}]}}]"),
        format!("|os|\n|-|\n|{cells}|"),
    ] {
        let error =
            spec().audit(&Table::from_str(&text).unwrap(), &Options::default()).unwrap_err();
        assert!(error.to_string().contains("over the limit of 500000 values"));
        assert!(error.to_string().len() < 500);
    }
}
