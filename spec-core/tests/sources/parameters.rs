//! PICT's parameters and sub-models.

use casewise::Spec;
use casewise::read::PictSyntax;
use serde_json::{Value, json};

use super::{allowed, converted, rows, warnings};

fn values(model: &str) -> Value {
    converted(model)["columns"].as_array().unwrap().last().unwrap()["values"].clone()
}

#[test]
fn a_model_becomes_a_readable_spec() {
    let model = "# Disks\nFile system: FAT, NTFS | ntfs3 (3), ~none\nSize: 10, 100, 5000\nZip: on, off\n\
        { Size, zip } @ 2\n\
        IF [file system] = \"fat\" THEN [Size] <= 4096 AND [Zip] = \"OFF\";\n";
    insta::assert_snapshot!(Spec::from_str(model).unwrap().to_json().unwrap());
}

#[test]
fn a_name_ends_at_the_first_colon_or_else_the_first_comma() {
    let spec = converted(" A, B : x:y , \"q\" ,, z # w\nC, 1, 2\n");
    assert_eq!(
        spec["columns"][0],
        json!({"name": "A, B", "values": ["x:y", "\"q\"", "", "z # w"]})
    );
    assert_eq!(spec["columns"][1], json!({"name": "C", "values": [1, 2]}));
    assert_eq!(spec.get("dialect"), None);
}

#[test]
fn values_are_numbers_only_if_all_print_as_written() {
    assert_eq!(values("A: 1, -2.5"), json!([1, -2.5]));
    for list in ["1, 1.0", "1, 007", "1, 1e3", "1, +2", "1, -0", "1, x"] {
        assert_eq!(values(&format!("A: {list}")), json!(list.split(", ").collect::<Vec<_>>()));
    }
}

#[test]
fn a_weight_is_a_positive_number_in_brackets() {
    let expected = json!({"valid": ["a", "b (0)", "c (x)"], "weights": [3, 1, 1]});
    assert_eq!(values("A: a (3), b (0), c (x)"), expected);
}

#[test]
fn aliases_are_printed_in_turn_and_negatives_with_their_prefix() {
    let rows = allowed("A: a | b, ~c | d\nB: 1, 2");
    let names: Vec<&str> = rows.iter().filter_map(|row| row.split(' ').next()).collect();
    assert_eq!(names, ["a", "b", "~c", "~d"]);
}

#[test]
fn a_reused_parameter_brings_its_aliases_and_negatives() {
    let expected = json!({"valid": ["a", "<C>"], "invalid": ["x"], "aliases": [["a", "b"]]});
    assert_eq!(values("First: a | b, ~x\nB: <first>, <C>"), expected);
    let slip = warnings("First: a\nB: <Frist>");
    assert_eq!(slip, ["no earlier parameter is named `Frist`, so this is plain text"]);
}

#[test]
fn a_repeated_value_counts_once() {
    assert_eq!(values("A: a, A, a"), json!(["a", "A"]));
    assert_eq!(warnings("A: a, A, a"), ["`a` is listed twice, and counts once"]);
}

#[test]
fn submodels_keep_their_strength_or_take_the_suites() {
    let spec = converted("A: 1, 2\nB: 1, 2\nC: 1, 2\n{ a, B, A }\n{B,C} @ 1\n{A, C} @ 9");
    let expected = json!([
        {"columns": ["A", "B"]},
        {"columns": ["B", "C"], "strength": 1},
        {"columns": ["A", "C"], "strength": "all"},
    ]);
    assert_eq!(spec["submodels"], expected);
}

#[test]
fn a_line_is_a_parameter_though_it_starts_like_a_constraint() {
    let spec = converted("Iface: a[0], b\nIf set: x=1, y\nNot null: p;\n(old) mode: [a]");
    assert_eq!(spec["columns"].as_array().unwrap().len(), 4);
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let model = "# 名前\nÉtat: é, b\nB: 1, 2\nIF [état] = \"É\"\nTHEN [B] = 1;\n";
    let marked = format!("\u{feff}{model}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let [crlf, cr] = ["\r\n", "\r"].map(|end| model.replace('\n', end));
    for bytes in [marked.as_bytes(), &utf16, crlf.as_bytes(), cr.as_bytes()] {
        assert_eq!(rows(&Spec::from_bytes(bytes).unwrap()), ["b 1", "b 2", "é 1"]);
    }
}

#[test]
fn the_syntax_can_be_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("disk.txt");
    std::fs::write(&path, "a: x,y; X,Y; !z\nA: 1/one\n{a; A}\n[a] <> \"x,y\";").unwrap();
    let syntax = PictSyntax::default().value_separator(';').alias_separator('/');
    let spec = Spec::from_pict(&path, syntax.negative_prefix('!').case_sensitive()).unwrap();
    assert_eq!(spec.name(), "disk");
    assert_eq!(rows(&spec), ["!z one", "X,Y 1"]);
}
