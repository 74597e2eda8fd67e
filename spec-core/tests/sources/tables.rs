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
    assert_eq!(emit("--a: \"x\"\nB: =1, ~-1.0", Format::Tsv), "--a\tB\n\"x\"\t=1\n\"x\"\t~-1.0\n");
    let suite = Spec::from_str("A: a\tb").unwrap().generate(&Options::default()).unwrap();
    assert!(suite.emit(Format::Tsv).unwrap_err().to_string().contains("has a tab"));
}
