//! Suites as CSV, TSV and Markdown.

use casewise::{Format, Options, Spec};

fn emit(spec: &str, format: Format) -> String {
    Spec::from_str(spec).unwrap().generate(&Options::default()).unwrap().emit(format).unwrap()
}

const SPEC: &str = r#"{"name": "Pay", "columns": [
    {"name": "id", "values": {"valid": [-1, "-1", "=1+1", "a|b, *c*", ""], "invalid": [null]},
     "optional": true, "error": "bad id"}
], "outcomes": [{"returns": "ok"}]}"#;

#[test]
fn csv() {
    insta::assert_snapshot!(emit(SPEC, Format::Csv));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(emit(SPEC, Format::Markdown));
}

#[test]
fn an_object_has_a_column_only_where_its_fields_do_not_show_it() {
    let header = |flag| {
        let to = r#""name": "to", "values": {"columns": [{"name": "zip", "values": [1]}]}"#;
        let table = emit(&format!(r#"{{"name": "A", "columns": [{{{to}{flag}}}]}}"#), Format::Tsv);
        table.lines().next().unwrap().to_owned()
    };
    assert_eq!(header(""), "id\tvalid\tto.zip\treason");
    assert_eq!(header(r#", "nullable": true"#), "id\tvalid\tto\tto.zip\treason");
}

#[test]
fn the_tsv_of_a_pict_model_is_picts() {
    assert_eq!(
        emit("--a: \"x\"\nB: =1, ~-1.0", Format::Tsv),
        "--a\tB\n\"x\"\tjson:\"=1\"\n\"x\"\t~-1.0\n"
    );
    let suite = Spec::from_str("A: a\tb").unwrap().generate(&Options::default()).unwrap();
    assert!(suite.emit(Format::Tsv).unwrap_err().to_string().contains("has a tab"));
}

#[test]
fn no_piece_of_a_line_is_a_formula_at_any_separator() {
    let spec = r#"{"name": "A", "outcomes": [{"formula": "v"}], "columns": [
        {"name": "v", "values": ["a;=2*3", "a,+b", "a\t@b", "a; -b", "a;\"=b", "a;", ";;=b"]},
        {"name": "w;=b", "values": [["a,=b"], {"a;@b": 1}]}]}"#;
    let model = "=a: =2*3, b;@c, +sum(a), \"=d\"\n";
    for table in [emit(spec, Format::Csv), emit(spec, Format::Tsv), emit(model, Format::Tsv)] {
        for piece in table.split([',', ';', '\t', '\n']) {
            let start = piece.trim_start_matches([' ', '"']);
            let is_json_string = piece.starts_with("\"\"\"");
            assert!(
                is_json_string || !start.starts_with(['=', '+', '-', '@']),
                "{piece} in {table}"
            );
        }
    }
}
