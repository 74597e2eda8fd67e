use super::*;
use crate::error::Source;
use crate::spec::Spec;

fn tree(text: &str) -> Node {
    let mut notes = Notes::default();
    let root = parse_yaml(text, &mut notes);
    notes.finish(&Source::nameless(text)).unwrap();
    root.unwrap()
}

fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(&tree(text).to_value().unwrap().to_string()).unwrap()
}

/// The first mistake, and its line and column.
fn refusal(text: &str) -> (String, (usize, usize)) {
    let error = Spec::from_str(text).unwrap_err();
    let first = &error.diagnostics()[0];
    (first.message().to_owned(), first.place().unwrap())
}

#[test]
fn scalars_are_those_of_yaml_1_2() {
    for text in ["no", "on", "y", "2024-01-01", "12:30", "1_000", "1.2.3", "e5", "1e", "0x", "."] {
        assert_eq!(json(&format!("a: {text}"))["a"], text);
    }
    assert_eq!(
        json("[~, NULL, True, false, '1', \"true\", !!str 2, ! 3, !!int '4', '']"),
        serde_json::json!([null, null, true, false, "1", "true", "2", "3", 4, ""])
    );
    assert_eq!(json("a:\nb: |\n  x\n  y\n"), serde_json::json!({ "a": null, "b": "x\ny\n" }));
}

#[test]
fn numbers_keep_their_digits() {
    for (text, digits) in [
        ("0.10", "0.10"),
        ("9007199254740993", "9007199254740993"),
        ("+1", "1"),
        ("-.5", "-0.5"),
        ("5.", "5"),
        ("1E-3", "1E-3"),
        ("0x1F", "31"),
        ("0o17", "15"),
    ] {
        assert!(matches!(tree(text).data, Data::Number(found) if found == digits), "{text}");
    }
}

#[test]
fn a_leading_zero_is_a_warning() {
    let spec = Spec::from_str("name: A\ncolumns:\n- name: zip\n  values: [01234]").unwrap();
    assert_eq!(spec.warnings()[0].message(), "`01234` is read as the number 1234");
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_merges_over_later() {
    let text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\n200: {w: 3, <<: [*a, *b], x: 3, '<<': *a}";
    let merged = tree(text).get("200").unwrap().clone();
    let keys: Vec<&str> = merged.entries().iter().map(|entry| &*entry.key).collect();
    assert_eq!(keys, ["w", "y", "z", "x", "<<"]);
    let expected = serde_json::json!({ "w": 3, "x": 3, "y": 1, "z": 2, "<<": { "x": 1, "y": 1 } });
    assert_eq!(json(text)["200"], expected);
}

#[test]
fn spans_are_bytes_of_the_source() {
    let text = "名前: 'é' # note\r\nlist:\r\n  - [1, 2]\r\n  - b: c\r\n\r\n# end\r\nlast:\r\n";
    let (root, source) = (tree(text), Source::nameless(text));
    let written: Vec<_> = root.entries().iter().map(|e| source.slice(e.value.span)).collect();
    assert_eq!(written, ["'é'", "- [1, 2]\r\n  - b: c", "last"]);
    assert_eq!(source.slice(root.entries()[0].key_span), "名前");
}

#[test]
fn mistakes_have_their_places() {
    let spec = "name: A\ncolumns:\n  - name: x\n    values: {min: 1, max: 3}\n";
    for (rest, message, place) in [
        ("name: B", "`name` is given twice", (5, 1)),
        ("rules:\n  - x > 1 and yyy", "yyy", (6, 15)),
        ("rules:\n  - !x", "the YAML tag `!x`", (6, 7)),
        ("seed: .inf", "not a finite number", (5, 7)),
        ("---\nname: B", "a second YAML document", (6, 1)),
        ("rules: &r [*r]", "contains it", (5, 12)),
        ("rules: *r", "anchor", (5, 8)),
        ("<<: 1", "an object to merge", (5, 5)),
        ("[a]: 1", "a key must be text", (5, 1)),
    ] {
        let found = refusal(&format!("{spec}{rest}"));
        assert!(found.0.contains(message) && found.1 == place, "{rest}: {found:?}");
    }
    assert!(Spec::from_str(&format!("%YAML 1.2\n---\n{spec}...\n---\n")).is_ok());
}

#[test]
fn a_no_break_space_is_named_where_it_does_harm() {
    for (text, place) in [
        ("name: A\ncolumns:\n__- name: x\n____values: [1]", (3, 1)),
        ("name: A\ncolumns:\n  - name: x\n  __values: [1]", (4, 3)),
        ("name: A\ncolumns:\n  -_name: x\n    values: [1]", (3, 4)),
        ("name:_A\ncolumns:\n  - name: x", (1, 6)),
        ("name: A\ncolumns:\n  - name: x\n    values:_[1]\n", (4, 12)),
    ] {
        let found = refusal(&text.replace('_', "\u{a0}"));
        assert!(found.0.contains("no-break space") && found.1 == place, "{text}: {found:?}");
    }
    let text = "a\u{a0}b: \u{a0}c\n'\u{a0}d': 1";
    assert_eq!(json(text), serde_json::json!({ "a\u{a0}b": "\u{a0}c", "\u{a0}d": 1 }));
}

#[test]
fn alias_bombs_are_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let laughs: String = (1..30).map(level).collect();
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(10_000));
    for text in [format!("a0: &a0 lol\n{laughs}"), long] {
        assert!(refusal(&format!("---\n{text}")).0.contains("the limit is 1000000"));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let aliases: String = (1..100).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for text in ["[".repeat(100_000), "- ".repeat(100_000), format!("a0: &a0 x\n{aliases}")] {
        assert_eq!(refusal(&format!("---\n{text}")).0, "this nests more than 64 deep");
    }
    tree(&"- ".repeat(MAX_DEPTH));
}

#[test]
fn a_spec_in_yaml_is_the_same_as_in_json() {
    let yaml = "# Fees\nname: Fee\ncolumns: # two\n- name: kg\n  values: &kg {min: 0.10, max: 30}\n\
                - name: zone\n  values:\n    - no\n    - se\n";
    let json = r#"{"name": "Fee", "columns": [{"name": "kg", "values": {"min": 0.10, "max": 30}},
                   {"name": "zone", "values": ["no", "se"]}]}"#;
    let converted = |text| Spec::from_str(text).unwrap().to_json().unwrap();
    assert_eq!(converted(yaml), converted(json));
}
