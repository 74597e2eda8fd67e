//! Cases on each comparison in a condition, and a step to each side.

use std::collections::BTreeSet;

use casewise::{Options, Suite};
use serde_json::{Value, json};

use crate::lock::Project;
use crate::{generate, inputs, inputs_where, read, spec_of, warnings};

fn range(name: &str, min: impl Into<Value>, max: impl Into<Value>) -> Value {
    json!({ "name": name, "values": { "min": min.into(), "max": max.into() } })
}

/// Asserts that `measure` takes each of these values in some case, with that validity.
#[track_caller]
fn assert_has(suite: &Suite, measure: impl Fn(&Value) -> Option<i64>, wanted: &[(i64, bool)]) {
    let found: BTreeSet<_> = suite
        .cases()
        .iter()
        .filter_map(|case| Some((measure(&inputs(case))?, case.is_valid())))
        .collect();
    assert!(wanted.iter().all(|each| found.contains(each)), "{found:?}");
}

fn whole(inputs: &Value, key: &str) -> i64 {
    inputs[key].as_i64().unwrap()
}

#[test]
fn a_comparison_is_tested_where_it_decides() {
    let columns = json!([range("weight", 0.01, 30), { "name": "express", "type": "boolean" }]);
    let suite = generate(columns, json!({ "rules": ["if express then weight <= 10"] }));
    let hundredths = |inputs: &Value| {
        (inputs["express"] == true)
            .then(|| (inputs["weight"].as_f64().unwrap() * 100.0).round() as i64)
    };
    assert_has(&suite, hundredths, &[(999, true), (1000, true), (1001, false)]);
    assert_eq!(suite.cases().iter().filter(|case| inputs(case)["weight"] == 9.99).count(), 1);
}

#[test]
fn across_columns() {
    let suite = generate(
        json!([range("adults", 1, 20), range("children", 0, 20)]),
        json!({ "rules": ["adults + children <= 8"] }),
    );
    assert_has(
        &suite,
        |inputs| Some(whole(inputs, "adults") + whole(inputs, "children")),
        &[(7, true), (8, true), (9, false)],
    );
}

#[test]
fn between_dates_and_between_times() {
    let columns = json!([
        range("start", "2024-02-01", "2024-02-29"),
        range("end", "2024-02-01", "2024-02-29"),
        range("from", "08:00", "08:59"),
        range("to", "08:00", "08:59")
    ]);
    let suite = generate(
        columns,
        json!({ "rules": ["start <= end", "end - start <= 14", "minutes(to - from) >= 15", "start != '2024-02-20'"] }),
    );
    let tail = |inputs: &Value, key: &str| {
        inputs[key].as_str().unwrap().rsplit(['-', ':']).next().unwrap().parse::<i64>().unwrap()
    };
    assert_has(
        &suite,
        |inputs| Some(tail(inputs, "end") - tail(inputs, "start")),
        &[(-1, false), (0, true), (1, true), (13, true), (14, true), (15, false)],
    );
    assert_has(
        &suite,
        |inputs| Some(tail(inputs, "to") - tail(inputs, "from")),
        &[(14, false), (15, true), (16, true)],
    );
    assert_has(
        &suite,
        |inputs| Some(tail(inputs, "start")),
        &[(19, true), (20, false), (21, true)],
    );
}

#[test]
fn inside_min_max_abs_and_rounding() {
    let formula = "min(x, 300) + max(x, -700) + abs(x - 50) + ceil(x / 250)";
    let suite =
        generate(json!([range("x", -1000, 990)]), json!({ "outcomes": [{ "formula": formula }] }));
    let around = [299, 300, 301, -701, -700, -699, 49, 50, 51].map(|x| (x, true));
    assert_has(&suite, |inputs| Some(whole(inputs, "x")), &around);
    assert_has(
        &suite,
        |inputs| Some(whole(inputs, "x").rem_euclid(250)),
        &[(249, true), (0, true), (1, true)],
    );
    assert_eq!(warnings(&suite), [""; 0]);
}

#[test]
fn on_lengths_and_on_the_content_of_strings() {
    let columns = json!([{ "name": "code", "values": { "maxLength": 40 } }, { "name": "tags", "values": { "maxItems": 30, "items": { "values": ["a", "gift"] } } }]);
    let outcomes = json!([{ "when": "matches(code, '^VIP[0-9]+$') and len(code) > 12", "returns": 1 }, { "when": "code == 'FREE'", "returns": 2 }, { "returns": 3 }]);
    let suite = generate(
        columns,
        json!({ "outcomes": outcomes, "rules": ["if 'gift' in tags then len(tags) <= 11"] }),
    );
    let code = |inputs: &Value| inputs["code"].as_str().unwrap().to_owned();
    assert_has(
        &suite,
        |inputs| code(inputs).starts_with("VIP").then(|| code(inputs).len() as i64),
        &[(11, true), (12, true), (13, true)],
    );
    assert_has(&suite, |inputs| Some((code(inputs) == "FREE").into()), &[(1, true)]);
    let gifts = |inputs: &Value| {
        inputs["tags"]
            .as_array()
            .filter(|tags| tags.contains(&json!("gift")))
            .map(|tags| tags.len() as i64)
    };
    assert_has(&suite, gifts, &[(10, true), (11, true), (12, false)]);
    assert_eq!(warnings(&suite), [""; 0]);
}

#[test]
fn on_a_product_of_columns() {
    let suite = generate(
        json!([range("price", 1, 5000), range("count", 2, 9)]),
        json!({ "rules": ["price * count <= 1000"] }),
    );
    assert_has(
        &suite,
        |inputs| Some(whole(inputs, "price") * whole(inputs, "count")),
        &[(999, true), (1000, true), (1001, false)],
    );
}

#[test]
fn the_nearest_values_stand_in_where_a_step_is_not_to_be_had() {
    let columns = json!([{ "name": "size", "values": [1, 2, 4, 64, 128, 512] }]);
    let suite = generate(
        columns,
        json!({ "outcomes": [{ "when": "size < 50", "returns": 1 }, { "returns": 2 }] }),
    );
    let reasons: BTreeSet<&str> = suite
        .cases()
        .iter()
        .map(|case| case.reason())
        .filter(|reason| reason.contains("boundary"))
        .collect();
    assert_eq!(
        reasons,
        [
            "size 4 is just below the boundary of `size < 50`",
            "size 64 is just above the boundary of `size < 50`"
        ]
        .into()
    );
}

#[test]
fn a_limit_between_steps_is_met_exactly() {
    let suite = generate(json!([range("weight", 0, 30)]), json!({ "rules": ["weight < 2.5"] }));
    assert_has(
        &suite,
        |inputs| Some((inputs["weight"].as_f64()? * 10.0) as i64),
        &[(15, true), (25, false), (35, false)],
    );
}

#[test]
fn the_other_columns_are_set_so_that_the_results_differ() {
    let columns = json!([range("total", 0, 1000), { "name": "rate", "values": [0, 0.1] }]);
    let outcomes = json!([{ "when": "total >= 200", "formula": "total * rate" }, { "returns": 0 }]);
    let suite = generate(columns, json!({ "outcomes": outcomes }));
    assert_has(
        &suite,
        |inputs| (inputs["rate"] == 0.1).then(|| whole(inputs, "total")),
        &[(199, true), (200, true), (201, true)],
    );
}

#[test]
fn brackets_that_meet_are_still_tested_where_they_do() {
    let outcomes = json!([{ "when": "income <= 12570", "returns": 0 }, { "formula": "(income - 12570) * 0.2" }]);
    let suite = generate(json!([range("income", 0, 100000)]), json!({ "outcomes": outcomes }));
    assert_has(
        &suite,
        |inputs| Some(whole(inputs, "income")),
        &[(12569, true), (12570, true), (12571, true)],
    );
}

#[test]
fn a_constraint_gets_the_cases_on_its_allowed_side() {
    let suite = generate(
        json!([range("a", 0, 100), range("b", 7, 90)]),
        json!({ "constraints": ["a < b"], "negatives": "none" }),
    );
    assert_has(&suite, |inputs| Some(whole(inputs, "b") - whole(inputs, "a")), &[(1, true)]);
    assert!(suite.cases().iter().all(|case| whole(&inputs(case), "a") < whole(&inputs(case), "b")));
}

#[test]
fn what_cannot_matter_is_a_warning() {
    let outcomes = json!([{ "when": "x > 5 or x > 7", "returns": 1 }, { "when": "x > 8", "returns": 2 }, { "when": "x < 2", "returns": 3 }]);
    let suite =
        generate(json!([range("x", 0, 10)]), json!({ "outcomes": outcomes, "rules": ["x <= 10"] }));
    let expected = [
        "no valid case reaches this outcome",
        "no outcome matches",
        "there is no case that breaks the rule `x <= 10` alone",
    ];
    assert!(
        expected
            .iter()
            .all(|start| warnings(&suite).iter().any(|warning| warning.starts_with(start))),
        "{:?}",
        warnings(&suite)
    );

    let outcomes = json!([{ "when": "x > 5", "returns": 1 }, { "returns": 1 }]);
    let suite = generate(json!([range("x", 0, 10)]), json!({ "outcomes": outcomes }));
    assert_eq!(warnings(&suite), ["there is no case in which `x > 5` decides the result"]);
    assert!(suite.warnings()[0].place().is_some());
}

#[test]
fn a_value_from_a_comparison_is_in_its_own_case_alone() {
    let columns =
        json!([range("weight", 1, 300), { "name": "zone", "values": ["home", "eu", "us"] }]);
    let outcomes =
        json!([{ "when": "zone == 'home' and weight < 20", "returns": 0 }, { "returns": 1 }]);
    let suite = generate(columns, json!({ "outcomes": outcomes }));
    let weights = suite.cases().iter().map(|case| whole(&inputs(case), "weight"));
    assert_eq!(weights.filter(|weight| (19..=21).contains(weight)).count(), 3);
}

#[test]
fn inside_a_product_of_wide_columns() {
    // The rules keep both factors away from every value that a search of products would try.
    let suite = generate(
        json!([range("units", 0, 1000), range("price", 0, 1000), range("miles", 0, 1000)]),
        json!({
            "rules": ["units > 700 and units < 710", "price > 700 and price < 710"],
            "outcomes": [{ "formula": "5 + units * (price + (if miles > 300 then 2 else 0))" }]
        }),
    );
    let miles = |inputs: &Value| Some(whole(inputs, "miles"));
    assert_has(&suite, miles, &[(299, true), (300, true), (301, true)]);
}

#[test]
fn a_factor_of_zero_does_not_hide_a_choice() {
    let suite = generate(
        json!([{ "name": "units", "values": [0, 3] }, range("miles", 0, 1000)]),
        json!({ "outcomes": [{ "formula": "units * (if miles > 300 then 2 else 1)" }] }),
    );
    let miles = |inputs: &Value| (inputs["units"] != 0).then(|| whole(inputs, "miles"));
    assert_has(&suite, miles, &[(299, true), (300, true), (301, true)]);
}

#[test]
fn where_rounding_hides_a_choice_the_nearest_case_that_shows_it_is_found() {
    // The first is within the steps that are searched first, and the second far past them.
    for (divisor, nearest) in [(5, 1005), (400, 1400)] {
        let formula = format!("floor((x - 1000) / {divisor})");
        let suite = generate(
            json!([range("x", 0, 100_000)]),
            json!({ "outcomes": [{ "when": "x >= 1000", "formula": formula }, { "returns": 0 }] }),
        );
        assert_has(&suite, |inputs| Some(whole(inputs, "x")), &[(nearest, true)]);
    }
}

#[test]
fn a_stated_boundary_gets_valid_cases_on_each_side_and_no_result() {
    let columns = json!([
        { "name": "price", "values": { "min": 1, "max": 500 } },
        { "name": "member", "type": "boolean" },
    ]);
    let suite =
        generate(columns, json!({ "boundaries": ["member and price >= 137", "price > 900"] }));
    let valid = inputs_where(&suite, true);
    for price in [136, 137, 138] {
        assert!(valid.contains(&json!({ "member": true, "price": price })), "{price}");
    }
    assert!(suite.cases().iter().all(|case| case.returns().is_none()));
    assert_eq!(warnings(&suite), ["no valid case was found that meets `price > 900`"]);
}

fn leap_day() -> Value {
    let year = json!({ "name": "year", "type": "integer", "values": { "min": 0, "max": 9999 } });
    let rule = "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)";
    spec_of(json!([year]), json!({ "rules": [rule], "telling": "none" }))
}

#[test]
fn a_remainder_is_told_from_that_by_any_other_divisor() {
    let suite = read(&leap_day()).generate(&Options::default()).unwrap();
    let cases = suite.cases().iter().map(|case| (whole(&inputs(case), "year"), case.is_valid()));
    let cases: Vec<_> = cases.filter(|(year, _)| (0..=9999).contains(year)).collect();
    let is_leap = |[a, b, c]: [i64; 3], year| year % a == 0 && (year % b != 0 || year % c == 0);
    let wrong = [[2, 100, 400], [8, 100, 400], [12, 100, 400], [4, 20, 400], [4, 10, 400]];
    let more = [[4, 200, 400], [4, 1000, 400], [4, 100, 200], [4, 100, 800], [4, 100, 4000]];
    for divisors in wrong.into_iter().chain(more) {
        assert!(cases.iter().any(|&(year, it)| is_leap(divisors, year) != it), "{divisors:?}");
    }
}

#[test]
fn a_remainder_that_is_ordered_is_told_from_that_by_a_larger_divisor() {
    let n = json!({ "name": "n", "type": "integer", "values": { "min": 0, "max": 5000 } });
    let more = json!({ "boundaries": ["n % 100 >= 11 and n % 100 <= 13"], "telling": "none" });
    let suite = read(&spec_of(json!([n]), more)).generate(&Options::default()).unwrap();
    let numbers: Vec<_> = suite.cases().iter().map(|case| whole(&inputs(case), "n")).collect();
    let is_teen = |divisor: i64, n: i64| (11..=13).contains(&(n % divisor));
    for divisor in [200, 1000] {
        assert!(numbers.iter().any(|&n| is_teen(100, n) != is_teen(divisor, n)), "{numbers:?}");
    }
}

#[test]
fn a_lock_gains_the_cases_for_divisors_only_when_it_is_written() {
    let project = Project::new();
    let whole = project.lock(&leap_day(), Options::default());
    assert_eq!(project.generate(&leap_day()).unwrap().lock(), whole.lock());

    let is_extra = |line: &str| {
        line.contains(r#"{"year":"#) && {
            let year: i64 = line.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
            (1..9998).contains(&year) && (year % 4 == 2 || year % 400 == 0)
        }
    };
    let older: Vec<_> = whole.lock().lines().filter(|it| !is_extra(it)).map(String::from).collect();
    project.write_lock(&older.join("\n").replace(",\n  ]", "\n  ]"));
    let held = project.generate(&leap_day()).unwrap();
    assert!(held.cases().len() < whole.cases().len(), "{}", whole.lock());
    assert!(!warnings(&held).iter().any(|it| it.contains("stale")));
    assert_eq!(project.lock(&leap_day(), Options::default()).cases().len(), whole.cases().len());
}
