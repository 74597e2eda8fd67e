//! The values that get one case each.

use std::collections::BTreeSet;

use casewise::{Options, Suite};
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

use crate::lock::Project;
use crate::{generate, inputs_where, read, spec_of, warnings};

/// The valid values of a lone column.
fn valid(values: Value, rest: Value) -> Vec<Value> {
    let suite = generate(json!([{ "name": "x", "values": values }]), rest);
    inputs_where(&suite, true).into_iter().map(|case| case["x"].clone()).collect()
}

fn texts(values: Value, rest: Value) -> Vec<String> {
    valid(values, rest).iter().map(|it| it.as_str().unwrap().to_owned()).collect()
}

fn numbers(values: &[Value]) -> Vec<f64> {
    values.iter().map(|it| it.as_f64().unwrap()).collect()
}

fn many() -> Value {
    json!({ "telling": "many", "strength": 2 })
}

fn valid_count(suite: &Suite) -> usize {
    inputs_where(suite, true).len()
}

#[test]
fn text_has_what_people_type() {
    let features: [fn(&str) -> bool; 9] = [
        |it| it.split(' ').filter(|word| !word.is_empty()).count() > 2,
        |it| it.starts_with(' ') && it.ends_with(' '),
        |it| it.trim().contains("  "),
        |it| it.contains(char::is_uppercase) && it.contains(char::is_lowercase),
        |it| it.contains(|c: char| c.is_ascii_digit()),
        |it| it.contains(|c: char| c.is_ascii_punctuation()),
        |it| it.contains('é'),
        |it| it.contains(|c| c > '\u{ffff}'),
        |it| it.trim().contains('\n'),
    ];
    for limits in [json!({ "minLength": 0 }), json!({ "maxLength": 8 }), json!({ "minLength": 40 })]
    {
        let all = texts(limits, json!({}));
        for (at, has) in features.iter().enumerate() {
            assert!(all.iter().any(|text| has(text)), "{at}: {all:?}");
        }
        assert!(all.len() < 18, "{all:?}");
    }
}

#[test]
fn text_is_valid_whether_it_is_trimmed_or_counted_in_bytes() {
    for (min, max) in [(1, 1), (3, 3), (2, 5), (8, 20)] {
        for text in texts(json!({ "minLength": min, "maxLength": max }), many()) {
            assert!(text.trim().chars().count() >= min && text.len() <= max, "{text:?}");
        }
    }
    // Python and Rust take `é` for a word character, and ECMAScript does not.
    let all = texts(json!({ "pattern": "^\\W+$" }), many());
    assert!(all.len() > 20 && all.iter().all(|it| !it.contains(char::is_alphabetic)), "{all:?}");
}

#[test]
fn a_pattern_is_missed_by_slips_too() {
    let code = json!([{ "name": "x", "values": { "pattern": "^[A-Z]{2}-[0-9]{2}$" } }]);
    let invalid = inputs_where(&generate(code, json!({})), false);
    for slip in ["ab-34", "AB34", "AB-34AB-34"] {
        assert!(invalid.contains(&json!({ "x": slip })), "{slip}: {invalid:?}");
    }
}

#[test]
fn numbers_have_zero_both_signs_and_halves() {
    let whole = numbers(&valid(json!({ "min": -50, "max": 500 }), json!({})));
    assert_eq!(whole, [-50.0, -49.0, 225.0, 499.0, 500.0, 0.0, 1.0, -1.0]);
    let prices = numbers(&valid(json!({ "min": -9, "max": 9.99 }), json!({ "strength": 2 })));
    assert!([0.5, 1.5, 2.5, -0.5].iter().all(|half| prices.contains(half)), "{prices:?}");
    let fives = numbers(&valid(json!({ "min": -1003, "max": 90_002, "step": 5 }), many()));
    assert!(fives.len() > 30 && fives.iter().all(|it| (it + 3.0) % 5.0 == 0.0), "{fives:?}");
}

#[test]
fn an_open_range_stays_small_since_a_number_may_be_a_size() {
    let all = numbers(&valid(json!({ "min": 0 }), many()));
    assert!(all.len() > 12 && all.iter().all(|&it| it <= 100.0), "{all:?}");
}

#[test]
fn a_wide_range_has_every_few_orders_of_magnitude() {
    let all = numbers(&valid(json!({ "min": 1, "max": 1_000_000_000_000_u64 }), many()));
    assert_eq!(all.iter().map(|it| it.log10() as u32 / 2).unique().count(), 7, "{all:?}");
    assert!(all.len() <= 50);
}

#[test]
fn dates_have_the_edges_of_the_calendar_and_each_weekday() {
    for (min, max) in
        [("2023-01-02", "2025-12-30"), ("2023-01-02T08:00+02:00", "2025-12-30T08:00+02:00")]
    {
        let all = texts(json!({ "min": min, "max": max }), json!({}));
        for day in ["2024-02-29", "-02-28", "-03-01", "-12-31", "-01-01", "-30"] {
            assert!(all.iter().any(|it| it[..10].ends_with(day)), "{day}: {all:?}");
        }
        let weekday = |it: &String| it[..10].parse::<jiff::civil::Date>().unwrap().weekday();
        assert_eq!(all.iter().map(weekday).unique().count(), 7, "{all:?}");
        assert!(all.len() <= 15, "{all:?}");
    }
    let ages = texts(json!({ "min": "1900-01-01", "max": "2030-01-01" }), json!({}));
    assert!(["1900-02-28", "2000-02-29"].iter().all(|day| ages.iter().any(|it| it == day)));
}

#[test]
fn lists_are_sorted_reversed_repeated_and_of_one_sign() {
    let values = json!({ "maxItems": 6, "items": { "values": { "min": -99, "max": 99 } } });
    let all = valid(values.clone(), json!({}));
    let all = all.iter().map(|list| numbers(list.as_array().unwrap())).collect_vec();
    let features: [fn(&[f64]) -> bool; 5] = [
        |it| it.is_sorted_by(|a, b| a < b),
        |it| it.is_sorted_by(|a, b| a > b),
        |it| it[0] != it[1] && it[2..].contains(&it[0]),
        |it| it.iter().all(|&item| item < 0.0) && it[0] != it[1],
        |it| it.iter().all(|&item| item > 0.0) && it[0] != it[1],
    ];
    for (at, has) in features.iter().enumerate() {
        assert!(all.iter().any(|list| list.len() > 2 && has(list)), "{at}: {all:?}");
    }

    let invalid =
        inputs_where(&generate(json!([{ "name": "x", "values": values }]), json!({})), false);
    let lists = invalid.iter().map(|case| numbers(case["x"].as_array().unwrap())).collect_vec();
    for (bad, end) in iproduct!([-100.0, 100.0], [<[f64]>::first, <[f64]>::last]) {
        assert!(lists.iter().any(|it| it.len() > 1 && end(it) == Some(&bad)), "{lists:?}");
    }
}

#[test]
fn the_columns_share_the_cases_and_differ_in_them() {
    let columns: Value =
        (0..30).map(|at| json!({ "name": format!("c{at}"), "type": "string" })).collect();
    let count = |telling| valid_count(&generate(columns.clone(), json!({ "telling": telling })));
    assert!(count("few") <= count("none") + 11 && count("many") <= 50);

    let cases = inputs_where(&generate(columns, json!({ "telling": "few" })), true);
    let mut spaced = cases.iter().filter(|case| case["c0"].as_str().unwrap().contains(' '));
    assert!(spaced.clone().count() > 3 && spaced.all(|case| case["c0"] != case["c1"]));
}

#[test]
fn each_has_its_reason() {
    let columns = json!([
        { "name": "a", "type": "boolean" },
        { "name": "b", "type": "boolean" },
        { "name": "c", "type": "boolean" },
        { "name": "day", "values": { "min": "2023-01-01", "max": "2025-12-31" } },
    ]);
    let suite = generate(columns, json!({}));
    let reason = r#"day "2024-02-29" is a leap day; "#;
    assert!(suite.cases().iter().any(|case| case.reason().starts_with(reason)));
}

#[test]
fn they_keep_the_laws_and_are_fitted_around_them() {
    let day =
        |name| json!({ "name": name, "values": { "min": "2023-01-01", "max": "2025-12-31" } });
    let rest = json!({ "constraints": ["end - start == 3"], "telling": "many" });
    let cases = inputs_where(&generate(json!([day("start"), day("end")]), rest), true);
    for (start, end) in [("2024-02-29", "2024-03-03"), ("2024-02-26", "2024-02-29")] {
        assert!(cases.contains(&json!({ "start": start, "end": end })), "{cases:?}");
    }
}

#[test]
fn none_of_them_makes_a_formula_divide_by_zero() {
    let rest = json!({ "outcomes": [{ "formula": "12 / x" }] });
    let all = numbers(&valid(json!({ "min": -5, "max": 20 }), rest));
    assert!(all.contains(&-1.0) && !all.contains(&0.0), "{all:?}");
}

#[test]
fn a_column_lists_its_own_under_also() {
    let tags = json!({ "items": { "values": { "maxLength": 9, "also": ["gift"] } } });
    let columns = json!([
        { "name": "n", "values": { "min": 1, "max": 99, "also": [42, 1000] } },
        { "name": "tags", "values": tags },
        { "name": "mode", "values": ["a", "b", "c"] },
    ]);
    let suite = generate(columns, json!({ "telling": "none", "strength": 2 }));
    let count = |is_valid, key, value: Value| {
        inputs_where(&suite, is_valid).iter().filter(|case| case[key] == value).count()
    };
    assert_eq!([count(true, "n", json!(42)), count(false, "n", json!(1000))], [1, 1]);
    assert_eq!(count(true, "tags", json!(["gift"])), 1);
}

#[test]
fn with_pairwise_negatives_a_rule_is_broken_beside_each_value() {
    let columns = json!([
        { "name": "format", "values": ["csv", "json", "xml"] },
        { "name": "size", "values": { "min": 1, "max": 9 }, "negatives": "none" },
        { "name": "zip", "type": "boolean" },
    ]);
    let rest = json!({ "negatives": "pairwise", "rules": ["if size > 2 then zip"] });
    let invalid = inputs_where(&generate(columns, rest), false);
    let seen =
        |key: &str| invalid.iter().map(|case| case[key].to_string()).collect::<BTreeSet<_>>();
    assert_eq!((seen("format").len(), seen("size").into_iter().join(" ")), (3, "3 5 8 9".into()));
}

#[test]
fn a_lock_gains_them_when_it_is_written_and_keeps_them_as_the_spec_grows() {
    let mut columns = vec![
        json!({ "name": "code", "values": { "pattern": "^[a-z]+-[0-9]$" } }),
        json!({ "name": "low", "values": { "min": -5000, "max": 5000 } }),
        json!({ "name": "high", "values": { "min": -5000, "max": 5000 } }),
        json!({ "name": "mode", "values": ["a", "b"] }),
    ];
    let spec = |columns: &[Value], telling| {
        spec_of(json!(columns), json!({ "telling": telling, "rules": ["low <= high"] }))
    };
    let project = Project::new();
    let plain = project.lock(&spec(&columns, "none"), Options::default());
    let held = project.generate(&spec(&columns, "many")).unwrap();
    assert!(held.lock() == plain.lock() && warnings(&held).is_empty(), "{:?}", warnings(&held));

    let whole = project.lock(&spec(&columns, "many"), Options::default());
    assert!(whole.cases().len() > plain.cases().len() + 15);
    assert_eq!(project.lock(&spec(&columns, "many"), Options::default()).lock(), whole.lock());

    columns[3]["values"] = json!(["a", "b", "c", "d", "e", "f", "g", "h"]);
    let grown = project.lock(&spec(&columns, "many"), Options::default());
    assert!(
        whole
            .cases()
            .iter()
            .all(|old| grown.cases().iter().any(|new| new.inputs() == old.inputs()))
    );
}

#[test]
fn a_function_is_asked_about_each_only_in_its_own_case() {
    let column = |name| json!({ "name": name, "values": { "min": -5000, "max": 5000 } });
    let spec =
        read(&spec_of(json!([column("a"), column("b"), column("c"), column("d")]), json!({})));
    let mut asked = 0;
    let is_rising = |inputs: &casewise::Value| {
        asked += 1;
        inputs.get("a").unwrap().as_i64() <= inputs.get("d").unwrap().as_i64()
    };
    let suite = spec.generate_where(&Options::default(), &["a", "b", "c", "d"], is_rising).unwrap();
    let cases = inputs_where(&suite, true);
    assert!(cases.iter().all(|case| case["a"].as_i64() <= case["d"].as_i64()));
    assert!(cases.iter().any(|case| case["b"] == 1000 || case["c"] == 1000), "{cases:?}");
    assert!(asked < 3000 && warnings(&suite).is_empty(), "{asked} {:?}", warnings(&suite));
}

#[test]
fn a_schemas_pattern_may_have_lost_its_flags_so_it_gets_no_slip_of_case() {
    let code = json!({ "type": "string", "pattern": "^[a-z]{3}-[0-9]$" });
    let schema = json!({ "type": "object", "properties": { "x": code }, "required": ["x"] });
    let invalid = inputs_where(&read(&schema).generate(&Options::default()).unwrap(), false);
    assert!(
        invalid.contains(&json!({ "x": "abc4" })) && !invalid.contains(&json!({ "x": "ABC-4" }))
    );
}
