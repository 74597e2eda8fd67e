//! Comparisons over lists and the calendar are boundaries like any other.

use std::collections::BTreeSet;

use casewise::{Options, Suite};
use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::seeded::seeded;
use crate::terms::basket;
use crate::{generate, inputs, inputs_where, read, spec_of, warnings};

fn cents(item: &Value) -> i64 {
    (item["price"].as_f64().unwrap() * 100.0).round() as i64
}

fn baskets(suite: &Suite, is_valid: bool) -> Vec<Vec<Value>> {
    let all = inputs_where(suite, is_valid).into_iter();
    all.filter_map(|inputs| inputs["items"].as_array().cloned()).collect()
}

fn total(items: &[Value]) -> i64 {
    items.iter().map(|item| cents(item) * item["qty"].as_i64().unwrap()).sum()
}

#[test]
fn a_total_has_its_cases_wherever_it_is_written_and_however_long_the_list() {
    let places = [
        json!({ "rules": ["total >= 50"] }),
        json!({ "constraints": ["total >= 50"] }),
        json!({ "boundaries": ["total >= 50"] }),
        json!({ "outcomes": [{ "when": "total >= 50", "returns": 0 }, { "returns": 5 }] }),
        json!({ "outcomes": [{ "formula": "if total >= 50 then 0 else 5" }] }),
        json!({}),
    ];
    let sizes = [json!({ "maxItems": 2 }), json!({ "minItems": 30, "maxItems": 40 }), json!({})];
    for (mut rest, sizes) in iproduct!(places, sizes) {
        let mut columns = vec![basket(sizes)];
        let voucher = json!({ "name": "voucher", "values": ["a"], "when": "total >= 50" });
        columns.extend((rest == json!({})).then_some(voucher));
        rest["let"] = json!({ "total": "sum(items, price * qty)" });
        let suite = generate(columns.into(), rest.clone());
        let has = |is_valid, wanted| baskets(&suite, is_valid).iter().any(|it| total(it) == wanted);
        assert!(has(true, 5000) && has(true, 5001), "{rest}");
        let below = [rest.get("rules").is_none(), rest.get("rules").is_some()];
        let below = below.map(|it| it && rest.get("constraints").is_none());
        assert_eq!([has(true, 4999), has(false, 4999)], below, "{rest}");
        assert!(!warnings(&suite).iter().any(|it| it.contains("no proof")), "{rest}");
    }
}

#[test]
fn an_items_own_limits_are_tested_within_a_rule_on_the_list() {
    let columns = json!([basket(json!({ "minItems": 1, "maxItems": 10 }))]);
    let suite = generate(columns, json!({ "rules": ["sum(items, price * qty) <= 1000"] }));
    for (is_valid, price) in [(true, 50_000), (false, 50_001)] {
        let is_it = |items: &Vec<Value>| {
            total(items) <= 100_000 && items.iter().map(cents).contains(&price)
        };
        assert!(baskets(&suite, is_valid).iter().any(is_it), "{price}");
    }
    assert_eq!(warnings(&suite), [""; 0]);
}

#[test]
fn a_count_may_need_a_long_list_and_an_index_a_field() {
    let stated = json!({ "boundaries": ["count(items, gift) > 30", "items[40].price > 5"] });
    let suite = generate(json!([basket(json!({ "maxItems": 500 }))]), stated);
    let baskets = baskets(&suite, true);
    let gifts =
        baskets.iter().map(|it| it.iter().filter(|it| it["gift"] == true).count()).collect_vec();
    assert!([29, 30, 31].iter().all(|count| gifts.contains(count)), "{gifts:?}");
    let prices = baskets.iter().filter_map(|it| it.get(40)).map(cents).collect_vec();
    assert!([499, 500, 501].iter().all(|price| prices.contains(price)), "{prices:?}");
    assert_eq!(warnings(&suite), [""; 0]);
}

#[test]
fn lists_of_alternatives_of_lists_and_of_unique_strings_are_solved_too() {
    let object = |columns: Value| json!({ "values": { "columns": columns } });
    let size = json!({ "name": "size", "type": "integer", "values": { "min": 0, "max": 99 } });
    let put = object(json!([{ "name": "op", "values": ["put"] }, size]));
    let get = object(json!([{ "name": "op", "values": ["get"] }]));
    let row =
        json!({ "values": { "items": { "type": "integer", "values": { "min": 0, "max": 9 } } } });
    let columns = json!([
        { "name": "ops", "values": { "items": { "values": { "anyOf": [get, put] } } } },
        { "name": "rows", "values": { "maxItems": 4, "items": row } },
        { "name": "tags", "values": { "uniqueItems": true, "items": { "values": { "maxLength": 30 } } } },
    ]);
    let stated =
        ["ops[-1].size > 70", "any(rows, sum(it) == 25)", "count(tags, len(it) == 20) == 2"];
    let suite = generate(columns, json!({ "boundaries": stated }));
    let cases = inputs_where(&suite, true);
    let items = |case: &Value, key: &str| case[key].as_array().unwrap().clone();
    assert!(
        cases.iter().any(|it| items(it, "ops").last() == Some(&json!({ "op": "put", "size": 71 })))
    );
    let sum = |row: &Value| row.as_array().unwrap().iter().filter_map(Value::as_i64).sum::<i64>();
    assert!(cases.iter().any(|it| items(it, "rows").iter().map(sum).contains(&25)));
    let is_long = |tag: &Value| tag.as_str().unwrap().chars().count() == 20;
    assert!(cases.iter().any(|it| items(it, "tags").into_iter().filter(is_long).count() == 2));
}

#[test]
fn only_a_proof_says_that_no_case_reaches_an_outcome_and_it_names_the_cause() {
    let item = json!({ "type": "integer", "values": { "min": 0, "max": 9 } });
    let columns = json!([{ "name": "xs", "values": { "items": item } }]);
    let told = |when: &str| {
        let outcomes = json!([{ "when": "sum(xs) > 20", "returns": 1 }, { "when": when, "returns": 2 }, { "returns": 3 }]);
        let suite = generate(
            columns.clone(),
            json!({ "rules": ["all(xs, it != 7)"], "outcomes": outcomes }),
        );
        let own = suite.warnings().iter().find(|it| it.message().contains("this outcome"));
        own.map(|it| format!("{}: {}", it.message(), it.hint())).unwrap_or_default()
    };
    for (when, cause) in [
        ("sum(xs) < 0", "no values within the columns' limits meet its `when`"),
        ("sum(xs) > 30", "all its inputs are taken by the earlier outcome for `sum(xs) > 20`"),
        ("any(xs, it == 7)", "all its inputs are taken by the rule `all(xs, it != 7)`"),
    ] {
        assert_eq!(told(when), format!("no valid case reaches this outcome: {cause}"));
    }
    assert_eq!(told("len(xs) > 50"), "");
    assert_eq!(told("0 in xs and 1 in xs and 2 in xs and 3 in xs and 4 in xs and 5 in xs"), "");
    // It takes more items than a test holds, but such a list is valid.
    assert!(told("count(xs, it == 0) > 50000").starts_with("no case was found"));
}

#[test]
fn a_list_that_repeats_no_item_in_its_middle_is_found_too() {
    let item = json!({ "type": "integer", "values": { "min": 0, "max": 1 } });
    let columns = json!([{ "name": "x", "values": { "maxItems": 10, "items": item } }]);
    let rest =
        json!({ "constraints": ["count(x, it == x[0]) > 4"], "boundaries": ["sum(x) <= 4"] });
    let lists = inputs_where(&generate(columns, rest), true);
    let ones = |case: &Value| case["x"].as_array().unwrap().iter().filter(|it| **it == 1).count();
    assert!(lists.iter().map(ones).contains(&4));
}

const RELATIONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

fn holds(left: i64, relation: &str, right: i64) -> bool {
    match left.cmp(&right) {
        std::cmp::Ordering::Less => relation.starts_with(['<', '!']),
        std::cmp::Ordering::Equal => relation.ends_with('=') && relation != "!=",
        std::cmp::Ordering::Greater => relation.starts_with(['>', '!']),
    }
}

/// An expression, and what it comes to for a list, or for a date's year, month, day and weekday.
type Term = (&'static str, fn(&[i64]) -> Option<i64>);

const OF_LISTS: &[Term] = &[
    ("sum(x)", |xs| Some(xs.iter().sum())),
    ("sum(x, it * it)", |xs| Some(xs.iter().map(|x| x * x).sum())),
    ("count(x, it > 0)", |xs| Some(xs.iter().filter(|&&x| x > 0).count() as i64)),
    ("count(x, it == x[0])", |xs| Some(xs.iter().filter(|&&x| x == xs[0]).count() as i64)),
    ("len(x)", |xs| Some(xs.len() as i64)),
    ("x[0]", |xs| xs.first().copied()),
    ("x[4]", |xs| xs.get(4).copied()),
    ("x[-1] + x[-2]", |xs| xs.last_chunk().map(|[a, b]| a + b)),
    ("x[x[0] + 2]", |xs| xs.get(usize::try_from(xs.first()? + 2).ok()?).copied()),
];

const OF_DATES: &[Term] = &[
    ("year(x) % 4", |date| Some(date[0] % 4)),
    ("month(x)", |date| Some(date[1])),
    ("day(x)", |date| Some(date[2])),
    ("day(x) - 24", |date| Some(date[2] - 24)),
    ("weekday(x)", |date| Some(date[3])),
    ("month(x) + weekday(x)", |date| Some(date[1] + date[3])),
];

#[derive(Debug, Clone, Copy)]
struct Comparison {
    /// With a `fold`, each item is compared in its place.
    term: Term,
    fold: Option<&'static str>,
    relation: &'static str,
    limit: i64,
}

impl Comparison {
    fn any(terms: &'static [Term], folds: &'static [Option<&str>]) -> impl Strategy<Value = Self> {
        let parts = (select(terms), select(folds), select(&RELATIONS[..]), -2_i64..9);
        parts.prop_map(|(term, fold, relation, limit)| {
            let limit = if fold.is_some() { limit % 3 } else { limit };
            Comparison { term, fold, relation, limit }
        })
    }

    fn text(self) -> String {
        let Comparison { term: (term, _), relation, limit, .. } = self;
        match self.fold {
            Some(fold) => format!("{fold}(x, it {relation} {limit})"),
            None => format!("{term} {relation} {limit}"),
        }
    }

    fn truth(self, value: &[i64]) -> Option<bool> {
        let meets = |number: &i64| holds(*number, self.relation, self.limit);
        match self.fold {
            Some("all") => Some(value.iter().all(meets)),
            Some(_) => Some(value.iter().any(meets)),
            None => self.term.1(value).as_ref().map(meets),
        }
    }

    /// Where the value lies within a step of the boundary: the distance, and the item that decides.
    fn places(self, value: &[i64]) -> Vec<(i64, &'static str)> {
        let mut places = Vec::new();
        match (self.fold, value) {
            (None, _) => places.extend(self.term.1(value).map(|number| (number - self.limit, ""))),
            (Some(fold), [first, .., last]) => {
                let ends =
                    [(first, &value[1..], "first"), (last, &value[..value.len() - 1], "last")];
                let ends = ends.into_iter().filter(|it| self.truth(it.1) == Some(fold == "all"));
                places.extend(ends.map(|(own, _, end)| (own - self.limit, end)));
            }
            _ => {}
        }
        places.into_iter().filter(|(distance, _)| distance.abs() <= 1).collect()
    }
}

/// Holds the suite for a constraint and an outcome against every value that the column has.
fn check(values: Value, all: &[(Value, Vec<i64>)], [law, when]: [Comparison; 2]) {
    let outcomes = json!([{ "when": when.text(), "returns": true }, { "returns": false }]);
    let rest = json!({ "constraints": [law.text()], "outcomes": outcomes, "telling": "none" });
    let spec = spec_of(json!([{ "name": "x", "values": values }]), rest);
    let possible = all.iter().filter(|(_, value)| law.truth(value) != Some(false)).collect_vec();
    let suite = match read(&spec).generate(&Options::default()) {
        Ok(suite) => suite,
        Err(error) => return assert!(possible.is_empty(), "{spec}\n{error}"),
    };
    let mut tested = BTreeSet::new();
    for case in suite.cases().iter().filter(|case| case.is_valid()) {
        let own = inputs(case)["x"].clone();
        let (_, value) = possible.iter().find(|it| it.0 == own).expect("a possible value");
        assert_eq!(case.returns().unwrap().as_bool(), Some(when.truth(value) == Some(true)));
        tested.extend(when.places(value));
    }
    let wanted: BTreeSet<_> = possible.iter().flat_map(|it| when.places(&it.1)).collect();
    assert_eq!(tested, wanted, "{spec}");
    let sides = possible.iter().map(|it| when.truth(&it.1) == Some(true)).unique().count();
    let told = warnings(&suite);
    let unreached = told.iter().filter(|it| it.contains("reaches this outcome")).count();
    assert_eq!(unreached, 2 - sides, "{spec}\n{told:?}");
}

/// Each day from 1 January 1895, a Tuesday, to the end of 2004.
fn calendar() -> Vec<(Value, Vec<i64>)> {
    let days = iproduct!(1895..2005, 1..=12, 1..=31).filter(|&(year, month, day)| {
        let february = if year % 4 == 0 && year != 1900 { 29 } else { 28 };
        day <= [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize - 1]
    });
    let dated = days.zip((1..=7).cycle().skip(1)).map(|((year, month, day), weekday)| {
        (json!(format!("{year}-{month:02}-{day:02}")), vec![year, month, day, weekday])
    });
    dated.collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_boundaries_of_lists_are_those_of_every_list(
        (low, high, most) in select(&[(-2, 2, 3), (-1, 3, 4), (-1, 1, 6), (0, 1, 10)][..]),
        least in 0_usize..3,
        is_unique in prop::bool::weighted(0.2),
        comparisons in prop::array::uniform2(Comparison::any(OF_LISTS, &[None, None, None, Some("all"), Some("any")])),
    ) {
        let lists = (least..=most).flat_map(|size| (0..size).map(|_| low..=high).multi_cartesian_product());
        let lists = lists.filter(|list: &Vec<i64>| !is_unique || list.iter().all_unique());
        let item = json!({ "type": "integer", "values": { "min": low, "max": high } });
        let values = json!({ "minItems": least, "maxItems": most, "uniqueItems": is_unique, "items": item });
        check(values, &lists.map(|list| (json!(list), list)).collect_vec(), comparisons);
    }

    #[test]
    fn the_boundaries_of_dates_are_those_of_every_day(
        start in prop_oneof![0_usize..2_000, 37_000_usize..38_500],
        days in prop_oneof![3_usize..70, 300_usize..1_600],
        comparisons in prop::array::uniform2(Comparison::any(OF_DATES, &[None])),
    ) {
        // To ask for a month 0 or a weekday 8 is an error.
        let is_refused = |it: &Comparison| {
            let last = if it.term.0 == "weekday(x)" { 7 } else { 12 };
            let is_part = ["month(x)", "day(x)", "weekday(x)"].contains(&it.term.0);
            is_part && ["==", "!="].contains(&it.relation) && !(1..=last).contains(&it.limit)
        };
        prop_assume!(!comparisons.iter().any(is_refused));
        let all = &calendar()[start..start + days];
        check(json!({ "min": all[0].0, "max": all[days - 1].0 }), all, comparisons);
    }
}
