//! Specs that are written in Rust.

use std::time::Duration;

use casewise::{Case, Column, Options, Spec, Strength, Suite, Value};
use itertools::Itertools;
use serde_json::json;

use crate::{generate, warnings};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mode {
    Strict,
    Lax,
    Legacy,
}

fn suite(builder: casewise::Builder) -> Suite {
    builder.build().unwrap().generate(&Options::default()).unwrap()
}

fn all<T: 'static>(column: &Column<T>) -> Vec<T> {
    suite(Spec::builder("One").column(column)).cases().iter().map(|case| column.of(case)).collect()
}

#[test]
fn it_gives_the_cases_of_the_same_spec() {
    let mode = Column::values("mode", [Mode::Strict, Mode::Lax]).invalid([Mode::Legacy]);
    let hour = Column::ranges("hour", [9_u8..=12, 14..=18]).set("error", "closed");
    let code = Column::text("code", 1..5).set("pattern", "^[a-z]+$").when("hour > 12");
    let day = Column::range("day", "2024-02-27"..="2024-03-02").optional();
    let home = Column::plain("home").field(&Column::boolean("own"));
    let sizes = Column::values("sizes", [1, 2]).list(..=3);
    let builder = Spec::builder("Subject").column(&mode).column(&hour).column(&code).column(&day);
    let builder = (builder.column(&home).column(&sizes))
        .constraint("mode != 'Lax' or home.own")
        .rule("mode != 'Strict' or hour != 10")
        .boundary("hour >= 16")
        .returns("mode == 'Lax'", [1, 2])
        .formula(None, "hour * 2")
        .include([mode.is(Mode::Lax), hour.is(15)]);

    let columns = json!([
        { "name": "mode", "values": { "valid": ["Strict", "Lax"], "invalid": ["Legacy"] } },
        { "name": "hour", "error": "closed", "values": { "ranges": [{ "min": 9, "max": 12 }, { "min": 14, "max": 18 }] } },
        { "name": "code", "when": "hour > 12", "values": { "minLength": 1, "maxLength": 4, "pattern": "^[a-z]+$" } },
        { "name": "day", "nullable": true, "values": { "min": "2024-02-27", "max": "2024-03-02" } },
        { "name": "home", "values": { "columns": [{ "name": "own", "type": "boolean" }] } },
        { "name": "sizes", "values": { "maxItems": 3, "items": { "values": [1, 2] } } },
    ]);
    let rest = json!({
        "constraints": ["mode != 'Lax' or home.own"],
        "rules": ["mode != 'Strict' or hour != 10"],
        "boundaries": ["hour >= 16"],
        "outcomes": [{ "when": "mode == 'Lax'", "returns": [1, 2] }, { "formula": "hour * 2" }],
        "include": [{ "mode": "Lax", "hour": 15 }],
    });
    let shown = |suite: &Suite| {
        let show = |it: &Case| format!("{} {:?} {:?}", it.id(), it.returns(), it.error());
        suite.cases().iter().map(show).collect_vec()
    };
    let built = suite(builder.clone());
    assert_eq!(shown(&built), shown(&generate(columns, rest)));
    let saved = Spec::from_str(&builder.build().unwrap().to_json().unwrap()).unwrap();
    assert_eq!(shown(&built), shown(&saved.generate(&Options::default()).unwrap()));
    assert!(
        built
            .cases()
            .iter()
            .all(|case| code.of(case).is_some() || !case.is_valid() || hour.of(case) <= 12)
    );
}

#[test]
fn values_come_back_as_their_types() {
    let waits = [Duration::ZERO, Duration::from_millis(1500)];
    assert_eq!(all(&Column::values("wait", waits)), waits);
    assert_eq!(all(&Column::values("text", ["\u{7}", "[1]"])), ["\u{7}", "[1]"]);
    let double: fn(u8) -> u8 = |n| n * 2;
    assert_eq!(all(&Column::labelled("map", [("double", double)]))[0](4), 8);
    assert_eq!(all(&Column::range("byte", 0_u8..)), [0, 1, 127, 254, 255]);
    assert_eq!(all(&Column::range("n", 2_u8..=12).set("step", 5)), [2, 7, 12, 17]);
    assert!(all(&Column::range("wide", 1_u128..)).contains(&u128::MAX));
    assert!(all(&Column::<f64>::range::<f64>("any", ..)).contains(&f64::MIN));

    let floats = [0.0, 0.1, 4.5, 8.9, 9.0, 0.5, 1.5, 2.5, 1.0, -0.1, 9.1];
    assert_eq!(all(&Column::range("float", 0.0..=9.0)), floats);
    for (low, fraction) in [(0.0, 0.5), (7.0, 9.75), (-1e27, -0.5)] {
        let wide = all(&Column::range("wide", low..=1e27));
        assert!(wide.contains(&fraction) && wide.contains(&1e27), "{wide:?}");
    }
    let single = all(&Column::range("single", 1.0_f32..=1_000_000.0).set("step", 0.01));
    assert!(single.contains(&1_000_000_f32.next_up()), "{single:?}");
}

#[test]
fn a_closure_loses_no_possible_pair() {
    let columns = ["a", "b", "c", "d"].map(|name| Column::values(name, 0..4));
    let spec = columns.iter().fold(Spec::builder("Sum"), |spec, it| spec.column(it));
    let spec = spec.strength(Strength::Of(2)).build().unwrap();
    let is_allowed = |inputs: &Value| columns[..3].iter().map(|it| it.of(inputs)).sum::<i32>() == 7;
    let suite = spec.generate_where(&Options::default(), &["a", "b", "c"], is_allowed).unwrap();
    assert!(suite.cases().iter().all(|case| is_allowed(case.inputs())));
    let pairs = suite.cases().iter().map(|case| (columns[0].of(case), columns[1].of(case)));
    assert_eq!(
        pairs.sorted().dedup().collect_vec(),
        [(1, 3), (2, 2), (2, 3), (3, 1), (3, 2), (3, 3)]
    );
}

#[test]
fn mistakes_and_warnings_name_their_place_and_show_no_json() {
    let age = Column::values("age", [1, 9]);
    let refusal = |builder: casewise::Builder| {
        let made = builder.build().and_then(|spec| spec.generate(&Options::default()));
        made.unwrap_err().to_string()
    };
    let start = || Spec::builder("Age").column(&age);
    for (text, part) in [
        (
            refusal(start().column(&Column::range("day", "2024-03-01"..="2024-02-01"))),
            "day: the minimum",
        ),
        (refusal(start().column(&Column::values("twice", [1.0, 1.0]))), "twice: two values"),
        (refusal(start().constraint("aeg > 1")), "constraint: "),
        (refusal(start().constraint("age > 50")), "age > 50"),
        (
            refusal(start().column(&Column::values("map", [u8::count_ones as fn(u8) -> u32]))),
            "labelled",
        ),
    ] {
        assert!(text.contains(part) && !text.contains("\"name\""), "{text}");
    }
    let narrow = suite(start().constraint("age < 5"));
    assert_eq!(warnings(&narrow).len(), 1);
    assert!(!narrow.warnings()[0].to_string().contains("\"name\""));
}
