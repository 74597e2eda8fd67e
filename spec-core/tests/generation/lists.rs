//! Lists that are worth testing with.

use std::collections::BTreeSet;

use casewise::{Options, Suite};
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

use crate::lock::Project;
use crate::{generate, inputs_where, spec_of, warnings};

fn lists(suite: &Suite, name: &str) -> Vec<Vec<Value>> {
    inputs_where(suite, true).iter().filter_map(|case| case[name].as_array().cloned()).collect()
}

fn steps() -> Value {
    json!({ "name": "steps", "values": { "items": { "values": ["open", "write", "close"] } } })
}

fn assert_every_order(lists: &[Vec<Value>], kind: impl Fn(&Value) -> String, count: usize) {
    let ends = |end: fn(&[Value]) -> Option<&Value>| {
        lists.iter().filter_map(|list| end(list)).map(&kind).unique().count()
    };
    assert_eq!((ends(<[Value]>::first), ends(<[Value]>::last)), (count, count), "{lists:?}");
    let neighbours = lists.iter().flat_map(|list| list.iter().map(&kind).tuple_windows());
    assert_eq!(neighbours.collect::<BTreeSet<(_, _)>>().len(), count * count, "{lists:?}");
}

#[test]
fn a_list_has_one_two_and_several_items_and_each_kind_after_each() {
    let suite = generate(json!([steps()]), json!({}));
    let all = lists(&suite, "steps");
    assert_every_order(&all, Value::to_string, 3);
    assert!((0..=3).all(|size| all.iter().any(|list| list.len() == size)), "{all:?}");
    assert!(all.len() <= 12 && all.iter().any(|list| list.len() == 32), "{all:?}");

    let unique = json!({ "uniqueItems": true, "items": { "values": { "min": 1, "max": 9 } } });
    let all = lists(&generate(json!([{ "name": "set", "values": unique }]), json!({})), "set");
    assert!(all.iter().any(|list| list.len() == 2), "{all:?}");
}

#[test]
fn the_kinds_of_operations_are_their_alternatives() {
    let operation = |name: &str| {
        let fields = json!([{ "name": "op", "values": [name] }, { "name": "n", "values": { "min": 1, "max": 9 } }]);
        json!({ "values": { "columns": fields } })
    };
    let items = json!({ "values": { "anyOf": (["push", "pop", "peek", "clear"].map(operation)) } });
    let suite = generate(json!([{ "name": "ops", "values": { "items": items } }]), json!({}));
    assert_every_order(&lists(&suite, "ops"), |item| item["op"].to_string(), 4);
}

#[test]
fn the_fields_of_items_combine_like_columns() {
    let fields = json!([
        { "name": "kind", "values": ["book", "food", "toy"] },
        { "name": "gift", "type": "boolean" },
        { "name": "count", "values": { "min": 1, "max": 99 } },
    ]);
    let lines =
        json!({ "minItems": 1, "maxItems": 3, "items": { "values": { "columns": fields } } });
    let columns =
        json!([{ "name": "lines", "values": lines }, { "name": "member", "type": "boolean" }]);

    let few = json!({ "strength": 2, "telling": "few" });
    let items = lists(&generate(columns.clone(), few), "lines").concat();
    for (a, b, count) in [("kind", "gift", 6), ("kind", "count", 15), ("gift", "count", 10)] {
        let pairs = items.iter().map(|item| format!("{} {}", item[a], item[b]));
        assert_eq!(pairs.unique().count(), count, "{a} with {b}");
    }
    let cases = inputs_where(&generate(columns, json!({ "strength": 3 })), true);
    for (kind, gift, member) in iproduct!(["book", "food", "toy"], [true, false], [true, false]) {
        let mut own = cases.iter().filter(|case| case["member"] == member);
        let is_it = |line: &Value| line["kind"] == kind && line["gift"] == gift;
        assert!(own.any(|case| case["lines"].as_array().unwrap().iter().any(is_it)));
    }
}

#[test]
fn such_lists_share_cases_keep_the_laws_and_owe_no_pairs() {
    let mut other = steps();
    other["name"] = "more".into();
    let columns = json!([steps(), other, { "name": "n", "values": { "min": 1, "max": 99 } }]);
    let suite = generate(columns, json!({ "constraints": ["len(steps) <= 6 or n == 40"] }));
    let cases = inputs_where(&suite, true);
    let is_long = |case: &&Value| case["steps"].as_array().unwrap().len() > 6;
    assert!(cases.iter().filter(is_long).all(|case| case["n"] == 40));
    assert_every_order(&lists(&suite, "more"), Value::to_string, 3);
    let reasons = suite.cases().iter().filter(|case| case.reason().contains("own sequence"));
    assert!((1..=4).contains(&reasons.count()));
}

#[test]
fn a_lock_gains_them_only_when_it_is_written_and_then_keeps_them() {
    let (project, spec) = (Project::new(), spec_of(json!([steps()]), json!({})));
    let whole = project.lock(&spec, Options::default());
    let is_order = |line: &&str| {
        let mut cases = whole.cases().iter().filter(|it| it.reason().contains("own sequence"));
        cases.any(|case| line.trim().trim_end_matches(',') == case.inputs().to_string())
    };
    assert_eq!(project.generate(&spec).unwrap().lock(), whole.lock());

    project.write_lock(&whole.lock().lines().filter(|line| !is_order(line)).join("\n"));
    let older = project.generate(&spec).unwrap();
    assert!(older.cases().len() < whole.cases().len() && warnings(&older).is_empty());
    assert_eq!(project.lock(&spec, Options::default()).cases().len(), whole.cases().len());
}
