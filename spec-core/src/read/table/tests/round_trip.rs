//! Whatever is written reads back as the same inputs.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::read;
use crate::emit::Format;
use crate::expr::ColumnId;
use crate::model::{Model, Pick, Pins};
use crate::options::{Effort, Options, Strength};
use crate::read::table::cell::{Codec, Content, literal};
use crate::read::table::conventions::Conventions;
use crate::spec::Spec;
use crate::value::{Value, quote};

const FORMATS: [Format; 4] = [Format::Csv, Format::Tsv, Format::Markdown, Format::Json];

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", " ", "1", "1.0", "-1", "007", "1,5", "1,234", "true", "TRUE", "yes", "null", "(absent)",
    "(present)", "json:1", "a", "A", " a", "a ", "\"a\"", "\"", "~a", "~1", "a,b", "a;b", "a\tb",
    "a\nb", "\r", "a|b", "\\", "\\|", "*a*", "_a_", "<b>", "=1+1", "+1", "-a", "@a", "'=1", "#a", "[1]",
    "{}", "sep=;", "2024-01-02", "01/02/2024", "9:00", "名前", "\u{2028}", "\u{feff}", "\0", "id",
    "x;=1", "x, -1", "x;\"@a", "x;",
];
const OTHERS: &[&str] = &["1", "-1", "1.234", "0", "true", "false", "null", "[1]", "[]", "{}"];

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "a", "A", "id", "ID", "case_id", "valid", "Reason", "inputs", "cases", "=a", "\"=a\"", "a,b",
    "a\tb", " b", "x|y", "-", "名前", "1",
];

const FORMS: &[&str] = &[
    r#"{"min": -1, "max": 1.234}"#,
    r#"{"min": 999, "max": 1001, "invalid": ["1000", "1,5", "x"]}"#,
    r#"{"min": "2024-01-01", "max": "2024-02-29", "invalid": ["01/02/2024", 45000]}"#,
    r#"{"min": "09:00", "max": "17:30", "valid": ["10:00:00"]}"#,
    r#"{"min": "2024-01-01T00:00:00+02:00", "max": "2024-01-02T00:00:00+02:00"}"#,
    r#"{"minLength": 1, "maxLength": 3, "invalid": [1, true]}"#,
    r#"{"maxItems": 1, "items": {"values": ["a", "|\""]}}"#,
    r#"{"valid": ["a", 1], "invalid": ["b"], "aliases": [["a", "1", ""], ["b", "~a"]]}"#,
];

fn json_values() -> Vec<String> {
    TEXTS.iter().map(|text| quote(text)).chain(OTHERS.iter().map(|&json| json.into())).collect()
}

fn columns(depth: u32) -> BoxedStrategy<String> {
    let listed = subsequence(json_values(), 2..6).prop_shuffle().prop_map(|values| {
        format!(r#"{{"valid": [{}], "invalid": [{}]}}"#, values[1..].join(","), values[0])
    });
    let mut values = prop_oneof![listed, select(FORMS).prop_map(str::to_owned)].boxed();
    if depth > 0 {
        let object = columns(depth - 1).prop_map(|fields| format!(r#"{{"columns": {fields}}}"#));
        values = prop_oneof![3 => values, 1 => object].boxed();
    }
    let flag = select(&["", "", r#","optional": true"#, r#","optional": false"#][..]);
    let column = (values, flag, prop::bool::weighted(0.2));
    (subsequence(NAMES, 1..4), prop::collection::vec(column, 3))
        .prop_map(|(names, columns)| {
            let mut columns =
                names.iter().zip(columns).map(|(name, (values, flag, is_nullable))| {
                    let is_nullable = is_nullable && !values.contains("null");
                    let nullable = if is_nullable { r#","nullable": true"# } else { "" };
                    format!(r#"{{"name": {}, "values": {values}{flag}{nullable}}}"#, quote(name))
                });
            format!("[{}]", columns.join(","))
        })
        .boxed()
}

fn pict_model() -> impl Strategy<Value = String> {
    let fits = |text: &&str| {
        text.trim() == *text && !text.contains([',', '|', '~', '\t', '\n', '\0', '\u{feff}'])
    };
    let values = subsequence(TEXTS.iter().copied().filter(fits).collect_vec(), 4).prop_shuffle();
    let names = subsequence(&["a", "id", "--b", "\"c\"", "d e"][..], 1..4);
    (names, prop::collection::vec(values, 3)).prop_map(|(names, lists)| {
        let line = |(name, v): (&&str, Vec<&str>)| {
            format!("{name}: {}, {} | {}, ~{}\n", v[0], v[1], v[2], v[3])
        };
        names.iter().zip(lists).map(line).collect()
    })
}

fn inputs(model: &Model, ids: Vec<ColumnId>, pins: &Pins) -> Value {
    let entry = |id: ColumnId| {
        let column = model.column(id);
        let value = match pins.get(&id).unwrap_or_else(|| panic!("{} is open", column.path)) {
            Pick::Absent | Pick::Derived => return None,
            Pick::Value(value) => value.clone(),
            Pick::Opened => inputs(model, column.children.clone(), pins),
        };
        Some((column.field.name.clone(), value))
    };
    Value::Object(ids.into_iter().filter_map(entry).collect())
}

fn assert_reads_back(source: &str) {
    let spec = Spec::from_str(source).unwrap();
    let options = Options::default().strength(Strength::Of(1)).effort(Effort::Fast);
    let suite = spec.generate(&options).unwrap();
    let model = &spec.model;
    for format in FORMATS {
        let text = suite.emit(format).unwrap();
        let rows = read(&spec, &text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert!(rows.notes.finish(&rows.source).unwrap().is_empty(), "{text}");
        assert_eq!(rows.rows.len(), suite.cases().len(), "{text}");
        for (row, case) in rows.rows.iter().zip(suite.cases()) {
            let found = inputs(model, model.top_level().collect(), &row.pins);
            assert!(row.remarks.is_own || text.lines().all(|line| !line.contains(case.id())));
            assert_eq!(&found, case.inputs(), "{format}: {}", rows.source.slice(row.span));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn the_tables_of_a_spec_read_back(columns in columns(2)) {
        assert_reads_back(&format!(r#"{{"name": "A|B", "columns": {columns}}}"#));
    }

    #[test]
    fn the_tables_of_a_pict_model_read_back(model in pict_model()) {
        assert_reads_back(&model);
    }

    /// An extended table may hold any value in any column.
    #[test]
    fn any_value_reads_back_in_any_column(columns in columns(0), text in "\\PC{0,4}") {
        let spec = Spec::from_str(&format!(r#"{{"name": "A", "columns": {columns}}}"#)).unwrap();
        for id in spec.model.ids() {
            let codec = Codec::new(&spec.model, id);
            for value in json_values().iter().chain([&quote(&text)]) {
                let value = literal(value).unwrap();
                let cell = codec.write(Some(&value));
                let content = codec.read(&cell, Conventions::default()).ok();
                let content = if content == Some(Content::Blank) { Some(codec.blank()) } else { content };
                prop_assert_eq!(content, Some(Content::Value(value)), "{}", cell);
                let is_formula = cell.starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
                prop_assert!(!is_formula && !cell.contains(char::is_control), "{}", cell);
            }
        }
    }
}
