//! Tables as people save them.

use itertools::Itertools;

use super::read;
use crate::spec::Spec;

const ORDER: &str = r#"{"name": "Order", "columns": [
    {"name": "weight", "values": {"min": 0.5, "max": 3000}},
    {"name": "zone", "values": {"valid": ["home", "café"], "invalid": ["HOME"], "aliases": [["home", "local"]]}},
    {"name": "isExpress", "type": "boolean"},
    {"name": "count", "type": "integer", "values": {"min": 1, "max": 9000}},
    {"name": "day", "values": {"min": "2024-01-01", "max": "2024-12-31"}},
    {"name": "time", "values": {"min": "09:00", "max": "17:00"}},
    {"name": "stamp", "values": {"min": "2024-01-01T00:00:00Z", "max": "2025-01-01T00:00:00Z"}},
    {"name": "note", "values": ["", "x"]},
    {"name": "coupon", "values": ["007"], "optional": true},
    {"name": "total", "values": {"formula": "count * 2"}},
    {"name": "to", "optional": true, "values": {"columns": [
        {"name": "zip", "values": ["1000"]}, {"name": "floor", "values": [1, 2], "optional": true}]}}
]}"#;

const MODEL: &str = "OS: Linux | GNU, \"Win\", ~DOS\nCores: 1, 2, ~-1\n";

/// Each row's pins and then each warning, or else each mistake.
fn shown(spec: &str, table: impl AsRef<[u8]>) -> Vec<String> {
    let spec = Spec::from_str(spec).unwrap();
    let rows = match read(&spec, table) {
        Ok(rows) => rows,
        Err(error) => return error.diagnostics().iter().map(ToString::to_string).collect(),
    };
    let pin = |(id, pick): (&_, &crate::model::Pick)| {
        format!("{}={}", spec.model.column(*id).path, pick.brief())
    };
    let pins = rows.rows.iter().map(|row| row.pins.iter().map(pin).join(" ")).collect_vec();
    let warnings = rows.notes.finish(&rows.source).unwrap();
    pins.into_iter().chain(warnings.iter().map(|warning| warning.message().to_owned())).collect()
}

#[test]
fn the_layout_makes_no_difference() {
    let expected = [r#"weight=1.5 zone="café" isExpress=true"#];
    let plain = "weight,zone,isExpress\n1.5,café,true\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tables: [&[u8]; _] = [
        plain.as_bytes(),
        &utf16,
        "```csv\nweight,zone,isExpress\n1.5,café,true\n```\n".as_bytes(),
        b"weight,zone,isExpress\r1.5,caf\xe9,true\r",
        "\u{feff}sep=;\r\nZONE;Is Express;Weight\r\ncafé;TRUE;1,50\r\n".as_bytes(),
        "Orders by zone\nzone\n\n\tweight\tzone\tis_express\n\t\t\n\t1.5\tcafé\tTrue\t\n"
            .as_bytes(),
        "id | valid | weight | zone | isExpress\n7 | false | 1.5 |  café | yes".as_bytes(),
        "\"weight\", \"zone\", \"isExpress\"\n# checked\n\"1.5\", \"café\", \"true\"\n".as_bytes(),
        "# Orders\n\nweight | zone | isExpress\n--:|---|:-:\n1.5 | café | true\n\nThe end."
            .as_bytes(),
        r#"[{"Zone": "café", "weight": 1.50, "isExpress": true, "reason": "x"}]"#.as_bytes(),
    ];
    for table in tables {
        assert_eq!(shown(ORDER, table), expected, "{}", String::from_utf8_lossy(table));
    }
    assert_eq!(shown(ORDER, plain.repeat(2)), [expected[0]; 2]);
}

#[test]
fn the_header_settles_the_separator_whatever_the_rows_hold() {
    let table = "Orders, by weight, 2024\nweight;total\n1,5;2,25\n";
    assert_eq!(shown(ORDER, table), ["weight=1.5 total=2.25"]);
}

#[test]
fn the_encoding_shows_however_much_ascii_comes_first() {
    let start = format!("zone\n{}", "\n".repeat(300_000));
    for cell in [&b"caf\xe9"[..], "café".as_bytes()] {
        assert_eq!(shown(ORDER, [start.as_bytes(), cell, b"\n"].concat()), [r#"zone="café""#]);
    }
}

#[test]
fn a_cell_is_read_in_the_light_of_its_column() {
    for (column, cell, value) in [
        ("weight", "18.0", "18"),
        ("weight", "0,5", "0.5"),
        ("weight", "1.234", "1.234"),
        ("weight", "1,234.5", "1234.5"),
        ("weight", "1.234,5", "1234.5"),
        ("weight", "1 234", "1234"),
        ("weight", "−2E+1", "-20"),
        ("weight", "~-1", "-1"),
        ("weight", "heavy", "\"heavy\""),
        ("count", "1,234", "1234"),
        ("zone", "local", "\"local\""),
        ("zone", "~HOME", "\"HOME\""),
        ("zone", "Home", "\"Home\""),
        ("zone", "5", "\"5\""),
        ("zone", "json:5", "5"),
        ("zone", "(absent)", "absent"),
        ("coupon", "7", "\"007\""),
        ("total", "5", "5"),
        ("day", "31/1/2024", "\"2024-01-31\""),
        ("day", "1/31/2024", "\"2024-01-31\""),
        ("day", "01.02.2024", "\"2024-02-01\""),
        ("day", "2024/2/1 0:00", "\"2024-02-01\""),
        ("day", "1-Feb-2024", "\"2024-02-01\""),
        ("day", "February 1, 2024", "\"2024-02-01\""),
        ("day", "2024-02-30", "\"2024-02-30\""),
        ("time", "9:30:00", "\"09:30\""),
        ("time", "1:05 PM", "\"13:05\""),
        ("stamp", "2024-03-01 9:00", "\"2024-03-01T09:00:00Z\""),
        ("stamp", "2024-03-01T09:00:00+01:00", "\"2024-03-01T09:00:00+01:00\""),
    ] {
        assert_eq!(shown(ORDER, format!("{column}\n{cell}\n")), [format!("{column}={value}")]);
    }
}

#[test]
fn other_cells_settle_an_ambiguous_one() {
    assert_eq!(shown(ORDER, "weight\n1,234\n0,5\n")[0], "weight=1.234");
    assert_eq!(shown(ORDER, "weight\n1,234\n0.5\n")[0], "weight=1234");
    assert_eq!(shown(ORDER, "weight\n1.234\n0,5\n")[0], "weight=1234");
    assert_eq!(shown(ORDER, "day\n01/02/2024\n31/01/2024\n")[0], "day=\"2024-02-01\"");
    assert_eq!(shown(ORDER, "day\n01/02/2024\n01/31/2024\n")[0], "day=\"2024-01-02\"");
}

#[test]
fn an_empty_cell_is_empty_or_absent_or_open() {
    assert_eq!(
        shown(ORDER, "weight,zone,note,coupon\n1,,,\n"),
        [r#"weight=1 note="" coupon=absent"#]
    );
}

#[test]
fn an_object_is_there_when_a_field_is() {
    let opened = r#"to=present to.zip="1000" to.floor=absent"#;
    let absent = "count=1 to=absent to.zip=absent to.floor=absent";
    assert_eq!(shown(ORDER, "count,to.zip,to.floor\n,1000,\n1,,\n"), [opened, absent]);
    assert_eq!(shown(ORDER, "to\n{\"zip\": \"1000\"}\n"), [opened]);
    assert_eq!(shown(ORDER, r#"[{"to": {"zip": "1000"}}, {"count": 1}]"#), [opened, absent]);
}

#[test]
fn a_missing_key_is_absent_only_in_our_own_json() {
    assert_eq!(shown(MODEL, r#"[{"OS": "Linux"}]"#), [r#"OS="Linux""#]);
    let own = r#"{"cases": [{"inputs": {"OS": "Linux"}}]}"#;
    assert_eq!(shown(MODEL, own), [r#"OS="Linux" Cores=absent"#]);
}

#[test]
fn seed_rows_are_read_as_pict_reads_them() {
    let rows = shown(
        MODEL,
        "cores\tos\tRAM\r\n~-1\tgnu\t4\r\n\t\"Win\"\r\n2\t~DOS\r\n3\t\"\"\"Win\"\"\"\r\n",
    );
    assert_eq!(
        rows,
        [
            r#"OS="GNU" Cores=-1"#,
            r#"OS="\"Win\"""#,
            r#"OS="DOS" Cores=2"#,
            r#"OS="\"Win\"""#,
            "the spec has no column `RAM`, so it is ignored",
            "`3` is not one of the values of `Cores`, so the cell is left open",
        ]
    );
    let json = r#"[[{"key": "OS", "value": "DOS"}, {"key": "Cores", "value": "2"}]]"#;
    assert_eq!(shown(MODEL, json), [r#"OS="DOS" Cores=2"#]);
}

#[test]
fn mistakes_name_their_place_and_the_fix() {
    let tables: [&[u8]; _] = [
        b"weight;day\n1,234;01/02/2024\n1;45323\n1;1/2/24\n",
        b"weight,zone,Weight\n1,home,2\n",
        b"weight,zone\n1,5,home\n",
        b"weight,zone\n1,\"home\n2,home\n",
        b"1.5,home,true\n",
        b"[{\"weight\": 1}, 2]",
        b"[{\"weight\": 1} {}]",
        b"PK\x03\x04\0\0",
    ];
    insta::assert_snapshot!(tables.iter().flat_map(|table| shown(ORDER, table)).join("\n\n"));
}
