//! Named terms, folds over lists, indexing and the parts of dates: what they come to.

use casewise::{Column, Options, Spec, Table};
use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{generate, inputs, inputs_where, spec_of, warnings};

pub fn basket(sizes: Value) -> Value {
    let mut list = sizes;
    list["items"] = json!({ "values": { "columns": [
        { "name": "price", "values": { "min": 0.01, "max": 500 } },
        { "name": "qty", "type": "integer", "values": { "min": 1, "max": 20 } },
        { "name": "gift", "type": "boolean", "optional": true },
    ] } });
    json!({ "name": "items", "values": list })
}

/// What the formula gives for one value of each column, or `None` where it is unknown.
fn result(columns: &Value, formula: &str) -> Option<String> {
    let lets = json!({ "first": "items[0]", "price_cap": "3" });
    let lets = if columns[0]["name"] == "items" { lets } else { json!({}) };
    let suite =
        generate(columns.clone(), json!({ "let": lets, "outcomes": [{ "formula": formula }] }));
    suite.cases()[0].returns().map(ToString::to_string)
}

#[test]
fn folds_and_indexes_have_their_values() {
    let items = json!([
        { "price": 2.5, "qty": 2, "gift": true, "tags": ["a", "b"], "size": { "cm": 7 } },
        { "price": 0.1, "qty": 3, "tags": [] },
        { "price": 4, "qty": 1, "gift": false, "tags": ["b"] },
    ]);
    let columns = json!([
        { "name": "items", "values": [items] },
        { "name": "xs", "values": [[3, -1, 4]] },
        { "name": "none", "values": { "maxItems": 0, "items": { "values": [1] } } },
        { "name": "grid", "values": [[[1, 2], [3]]] },
        { "name": "qty", "values": [100] },
        { "name": "n", "values": [1] },
    ]);
    for (formula, expected) in [
        ("sum(items, price * qty)", Some("9.3")),
        ("sum(items, it.qty * n) + qty", Some("106")),
        ("sum(xs)", Some("6")),
        ("count(items, gift)", Some("1")),
        ("count(items, not present(gift))", Some("1")),
        ("count(items, price < price_cap)", Some("2")),
        ("count(items, 'b' in tags)", Some("2")),
        ("sum(items, count(tags, it == 'b' and qty > 1))", Some("1")),
        ("sum(grid, sum(it))", Some("6")),
        ("count(xs, it > xs[0])", Some("1")),
        ("any(xs, it < 0) and not all(xs, it < 4)", Some("true")),
        ("any(items, gift)", Some("true")),
        ("all(items, gift)", Some("false")),
        ("all(items, gift or qty == 1)", None),
        ("sum(items, size.cm)", None),
        ("sum(none) + count(none, it > 0)", Some("0")),
        ("all(none, it < 0) and not any(none, it > 0)", Some("true")),
        ("items[0].size.cm + first.qty", Some("9")),
        ("items[-1].tags[0]", Some("\"b\"")),
        ("items[0].tags[1] == items[2].tags[0]", Some("true")),
        ("grid[0][n] + xs[n + 1] + xs[-3] + xs[len(xs) - 1]", Some("13")),
        ("grid[1]", Some("[3]")),
        ("xs[3]", None),
        ("xs[-4]", None),
        ("xs[n / 2]", None),
        ("present(xs[3])", Some("false")),
        ("n + ' apples'", Some("\"1 apples\"")),
    ] {
        assert_eq!(result(&columns, formula).as_deref(), expected, "{formula}");
    }
}

#[test]
fn a_date_has_its_parts_as_it_is_written() {
    let parts =
        "'' + year(d) + ' ' + month(d) + ' ' + day(d) + ' ' + weekday(d) + ' ' + day(d + 1)";
    for (kind, written, expected) in [
        ("date", "2024-02-29", "2024 2 29 4 1"),
        ("date", "1969-12-28", "1969 12 28 7 29"),
        ("date", "0001-01-01", "1 1 1 1 2"),
        ("datetime", "2023-12-31T23:30:00-05:00", "2023 12 31 7 1"),
        ("datetime", "1960-01-01T00:30+09:00", "1960 1 1 5 2"),
    ] {
        let columns = json!([{ "name": "d", "type": kind, "values": [written] }]);
        assert_eq!(result(&columns, parts), Some(format!("\"{expected}\"")));
    }
    let zones = ["2024-03-01T00:30:00+02:00", "2024-02-29T22:30:00Z"];
    let columns = json!([{ "name": "d", "type": "datetime", "values": zones }]);
    let outcomes = json!([{ "when": "month(d) == 2", "returns": 2 }, { "returns": 3 }]);
    let suite = generate(columns, json!({ "outcomes": outcomes }));
    let results = suite.cases().iter().map(|case| (inputs(case), case.returns().unwrap().as_i64()));
    assert!(results.into_iter().all(|(it, month)| (it["d"] == zones[0]) == (month == Some(3))));
    assert!(warnings(&suite).is_empty());
}

#[test]
fn columns_may_have_the_names_of_functions() {
    let names = ["day", "year", "count", "sum", "it", "all", "any", "month", "weekday"];
    let mut columns = names.map(|name| json!({ "name": name, "values": [2] })).to_vec();
    columns.push(json!({ "name": "xs", "values": [[10, 20]] }));
    let formula = format!("{} + sum(xs, it * count)", names.join(" + "));
    assert_eq!(result(&columns.into(), &formula).as_deref(), Some("78"));
}

#[test]
fn terms_and_formulas_use_each_other_in_any_order() {
    let columns = json!([
        { "name": "net", "type": "integer", "values": { "min": 0, "max": 100 } },
        { "name": "gross", "values": { "formula": "net + tax" } },
    ]);
    let lets = json!({ "big": "gross >= 60", "right": "gross == net + tax", "tax": "net * 2" });
    let outcomes = json!([{ "when": "big", "returns": "big" }, { "formula": "'tax ' + tax" }]);
    let suite = generate(columns, json!({ "let": lets, "rules": ["right"], "outcomes": outcomes }));
    let case =
        |net| suite.cases().iter().find(|it| it.is_valid() && inputs(it)["net"] == net).unwrap();
    assert_eq!(inputs(case(20)), json!({ "net": 20, "gross": 60 }));
    assert_eq!(case(20).reason(), "net 20 is on the boundary of `gross >= 60`");
    assert_eq!(case(19).returns().unwrap().as_str(), Some("tax 38"));
    assert!(suite.cases().iter().any(|case| case.reason().contains("breaks the rule `right`")));
}

#[test]
fn a_term_that_decides_in_one_use_is_not_called_idle() {
    let columns = json!([{ "name": "n", "values": { "min": 0, "max": 99 } }]);
    let outcomes = json!([{ "when": "big", "returns": 1 }, { "when": "n < 9 or big", "returns": 1 }, { "returns": 2 }]);
    let lets = json!({ "big": "n > 50" });
    let rest = json!({ "let": lets, "outcomes": outcomes, "boundaries": ["big", "big or n > 20"] });
    assert_eq!(warnings(&generate(columns, rest)), [""; 0]);
}

#[test]
fn a_chain_of_terms_that_each_use_the_last_twice_stays_small() {
    let mut lets = Map::new();
    lets.extend(
        [("n0", "x"), ("b0", "x > 2"), ("s0", "s")].map(|(name, it)| (name.into(), it.into())),
    );
    for (last, at) in (0..=40).tuple_windows() {
        lets.insert(format!("n{at}"), format!("n{last} + n{last}").into());
        lets.insert(format!("b{at}"), format!("b{last} and b{last}").into());
        lets.insert(format!("s{at}"), format!("if b0 then s{last} else s{last}").into());
    }
    let columns = json!([
        { "name": "x", "type": "integer", "values": { "min": 0, "max": 9 } },
        { "name": "s", "values": ["a", "b"] },
    ]);
    let rules = json!([format!("n40 <= {} or b40 and s40 == 'b'", 6_i64 << 40)]);
    let rest = json!({ "let": lets, "rules": rules, "outcomes": [{ "formula": "n40" }] });
    let suite = generate(columns, rest);
    for case in suite.cases().iter().filter(|case| case.is_valid()) {
        assert_eq!(case.returns().unwrap().as_i64(), inputs(case)["x"].as_i64().map(|x| x << 40));
    }
    assert!(inputs_where(&suite, true).contains(&json!({ "x": 6, "s": "a" })));
    assert!(inputs_where(&suite, false).contains(&json!({ "x": 7, "s": "a" })));
}

#[test]
fn a_sum_of_floats_has_a_margin_and_one_of_integers_none() {
    let allows = |formula: &str, off_by: f64| {
        let rest = json!({ "outcomes": [{ "formula": formula }] });
        let suite = generate(json!([basket(json!({ "minItems": 2, "maxItems": 3 }))]), rest);
        let mut valid = suite.cases().iter().filter(|case| case.is_valid());
        valid.all(|case| {
            let result = case.returns().unwrap().as_f64().unwrap() * (1.0 + off_by);
            case.allows(&result.to_string().parse().unwrap())
        })
    };
    assert!(allows("sum(items, price * qty)", 1e-15) && !allows("sum(items, price * qty)", 1e-9));
    assert!(allows("sum(items, qty)", 0.0) && !allows("sum(items, qty)", 1e-15));
}

#[test]
fn the_builder_names_terms_and_an_audit_judges_by_them() {
    let spec = Spec::builder("Parcel").column(&Column::range("kg", 1..=30).list(1..=4));
    let spec = spec.define("heavy", "total > 50").define("total", "sum(kg)");
    let spec = spec.rule("not heavy").build().unwrap();
    let suite = spec.generate(&Options::default()).unwrap();
    let total =
        |it: &Value| it["kg"].as_array().unwrap().iter().filter_map(Value::as_i64).sum::<i64>();
    assert!(inputs_where(&suite, true).iter().map(total).contains(&50));
    assert!(inputs_where(&suite, false).iter().map(total).contains(&51));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.json");
    std::fs::write(&path, r#"[{"kg": [30, 21], "valid": true}]"#).unwrap();
    let audit = spec.audit(&Table::from_path(path).unwrap(), &Options::default()).unwrap();
    assert!(audit.to_string().contains("breaks the rule `not heavy`"), "{audit}");
}

#[test]
fn mistakes_name_their_cause() {
    let columns = json!([
        basket(json!({ "maxItems": 3 })),
        { "name": "n", "values": [1, 2] },
        { "name": "word", "values": ["a", "b"] },
    ]);
    let formulas = [
        "sum(n)",
        "sum(n, n)",
        "sum(items)",
        "count(items)",
        "any(items, price)",
        "all(n > 1, n < 3)",
        "sum(items, prise)",
        "sum(items, it.prise)",
        "items.price",
        "items[0].prise",
        "items[0].qty.length",
        "items['price']",
        "items[0.5]",
        "items[0",
        "word[0]",
        "it > 1",
        "items + 1",
        "1 + n + ' apples'",
        "month(word)",
        "sum(if n > 1 then items else items, qty)",
        "count(items, gift == 'yes')",
        "totl",
    ];
    let formulas =
        formulas.map(|it| json!({ "let": { "total": "n" }, "outcomes": [{ "formula": it }] }));
    let lets = [
        json!({ "n": "1" }),
        json!({ "a": "a + 1" }),
        json!({ "a": "b", "b": "c + n", "c": "b", "d": "a" }),
        json!({ "a": "nn", "b": "a" }),
        json!({ "a": 5 }),
        json!(["n + 1"]),
    ];
    let lets = lets.map(|lets| json!({ "let": lets }));
    let told = formulas.into_iter().chain(lets).map(|rest| {
        let text = spec_of(columns.clone(), rest.clone()).to_string();
        let error = Spec::from_str(&text).unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        let at: String = text.chars().skip(only.place().unwrap().1 - 1).take(8).collect();
        let written = rest.pointer("/outcomes/0/formula").unwrap_or(&rest["let"]);
        format!("{written}\n  at {at}: {} ({})", only.message(), only.hint())
    });
    assert_snapshot!(told.collect_vec().join("\n"));
}

#[test]
fn a_weekday_or_a_month_that_is_counted_from_zero_is_an_error() {
    for (condition, hint) in
        [("weekday(d) in [0, 6]", "Sunday is 7"), ("month(d) == 0", "January is 1")]
    {
        let spec = crate::spec_of(
            json!([{ "name": "d", "type": "date" }]),
            json!({ "boundaries": [condition] }),
        );
        let error = casewise::Spec::from_str(&spec.to_string()).err().unwrap().to_string();
        assert!(error.contains("is never 0") && error.contains(hint), "{error}");
    }
}
