//! A column's own limits stay tested where a rule, a constraint or a `when` reads the column too.

use std::collections::BTreeSet;

use casewise::Suite;
use serde_json::{Value, json};

use crate::{generate, inputs, inputs_where, warnings};

/// The values of the column in the invalid cases whose reason has this text.
fn faulty(suite: &Suite, column: &str, fault: &str) -> Vec<Value> {
    let cases =
        suite.cases().iter().filter(|case| !case.is_valid() && case.reason().contains(fault));
    cases.map(|case| inputs(case).pointer(column).unwrap().clone()).collect()
}

fn valid(suite: &Suite, column: &str) -> Vec<Value> {
    inputs_where(suite, true).iter().filter_map(|it| it.pointer(column).cloned()).collect()
}

fn lengths(values: &[Value]) -> BTreeSet<usize> {
    let length = |it: &Value| it.as_array().map_or_else(|| it.as_str().unwrap().len(), Vec::len);
    values.iter().map(length).collect()
}

#[test]
fn strings_at_and_beyond_each_length_limit_keep_the_laws() {
    let code = json!({ "name": "code", "values": { "minLength": 5, "maxLength": 12 } });
    let laws = |name| json!([format!("matches({name}, '#')"), format!("not matches({name}, 'a')")]);
    for (columns, rest, path) in [
        (json!([code]), json!({ "rules": laws("code") }), "/code"),
        (json!([code]), json!({ "constraints": laws("code") }), "/code"),
        (
            json!([{ "name": "o", "values": { "columns": [code] } }]),
            json!({ "rules": laws("o.code") }),
            "/o/code",
        ),
    ] {
        let suite = generate(columns, rest);
        assert!(lengths(&valid(&suite, path)).is_superset(&[5, 6, 11, 12].into()));
        let beyond = faulty(&suite, path, "imum length");
        assert_eq!(lengths(&beyond), [4, 13].into());
        let mut texts = beyond.iter().map(|value| value.as_str().unwrap());
        assert!(texts.all(|text| text.contains('#') && !text.contains('a')), "{beyond:?}");
        assert_eq!(warnings(&suite), [""; 0]);
    }
}

#[test]
fn a_rule_that_binds_only_long_strings_is_kept_there() {
    let suite = generate(
        json!([{ "name": "s", "values": { "minLength": 1, "maxLength": 30 }, "error": "length" }]),
        json!({ "rules": ["len(s) < 15 or matches(s, '-')"] }),
    );
    assert!(lengths(&valid(&suite, "/s")).contains(&30));
    let too_long = suite
        .cases()
        .iter()
        .find(|case| case.reason().contains("longer than the max") && !case.is_valid());
    assert_eq!(too_long.unwrap().error(), Some("length"));
}

#[test]
fn a_miss_of_the_pattern_or_the_format_keeps_the_rule() {
    for (values, fault) in [
        (json!({ "pattern": "^[a-z0-9]{4,9}$" }), "does not match"),
        (json!({ "format": "email" }), "is not a valid email"),
    ] {
        let columns = json!([{ "name": "s", "values": values, "error": "malformed" }]);
        let suite = generate(columns, json!({ "rules": ["matches(s, 'q7')"] }));
        let misses = faulty(&suite, "/s", fault);
        assert!(misses.iter().any(|miss| miss.as_str().unwrap().contains("q7")), "{misses:?}");
        assert!(suite.cases().iter().any(|case| case.error() == Some("malformed")));
    }
}

#[test]
fn arrays_of_each_size_item_and_fault_keep_the_rule() {
    let items = json!({ "values": { "min": 1, "max": 50 } });
    let suite = generate(
        json!([{ "name": "a", "values": { "minItems": 2, "maxItems": 6, "uniqueItems": true, "items": items } }]),
        json!({ "rules": ["17 in a"] }),
    );
    let has = |array: &Value, item: i32| array.as_array().unwrap().contains(&json!(item));
    let valid = valid(&suite, "/a");
    assert!(lengths(&valid).is_superset(&[2, 6].into()));
    assert!([1, 50].iter().all(|&item| valid.iter().any(|array| has(array, item))));
    for fault in ["fewer items", "more items", "twice", "below the minimum", "above the maximum"] {
        let arrays = faulty(&suite, "/a", fault);
        assert!(!arrays.is_empty() && arrays.iter().all(|it| has(it, 17)), "{fault}: {arrays:?}");
    }
}

#[test]
fn the_numbers_nearest_to_each_limit_keep_the_rule() {
    let suite = generate(
        json!([{ "name": "n", "values": { "min": 10, "max": 990 } }]),
        json!({ "rules": ["n % 25 == 0"] }),
    );
    assert!([25, 975].iter().all(|n| valid(&suite, "/n").contains(&json!(n))));
    assert!(faulty(&suite, "/n", "below the minimum").contains(&json!(0)));
    assert!(faulty(&suite, "/n", "above the maximum").contains(&json!(1000)));
}

#[test]
fn a_value_that_cannot_be_the_only_fault_says_so() {
    let day = |name| json!({ "name": name, "values": { "min": 1, "max": 31 } });
    let suite = generate(json!([day("from"), day("to")]), json!({ "rules": ["from <= to"] }));
    let reason = "from 32 is above the maximum 31; not the only fault, as it also breaks the rule `from <= to`";
    assert!(suite.cases().iter().any(|case| case.reason() == reason));

    let suite = generate(
        json!([{ "name": "s", "values": { "pattern": "^[a-z]+$" } }]),
        json!({ "rules": ["matches(s, '^x+$')"] }),
    );
    let warning = "no case was found whose only fault is that s does not match ^[a-z]+$";
    assert!(warnings(&suite).contains(&warning), "{:?}", warnings(&suite));
}

#[test]
fn a_string_that_must_differ_from_another_column_still_meets_its_rules() {
    let suite = generate(
        json!([{ "name": "old", "values": ["bob"] }, { "name": "new", "values": { "minLength": 8, "maxLength": 20 } }]),
        json!({ "rules": ["new != old", "matches(new, '[0-9]')"] }),
    );
    assert!(lengths(&valid(&suite, "/new")).is_superset(&[8, 20].into()));
    assert!(!faulty(&suite, "/new", "breaks the rule `matches").is_empty());
}

#[test]
#[cfg(feature = "schema")]
fn a_schemas_condition_gives_the_cases_of_its_converted_spec() {
    let schema = json!({
        "properties": { "pin": { "type": "string", "minLength": 4, "maxLength": 6 }, "strict": { "const": true } },
        "required": ["pin", "strict"],
        "if": { "properties": { "strict": { "const": true } } },
        "then": { "properties": { "pin": { "pattern": "[0-9]" } } },
    });
    let spec = casewise::Spec::from_str(&schema.to_string()).unwrap();
    let converted = casewise::Spec::from_str(&spec.to_json().unwrap()).unwrap();
    let [own, other] = [spec, converted].map(|it| it.generate(&Default::default()).unwrap());
    assert!(lengths(&valid(&own, "/pin")).is_superset(&[4, 6].into()));
    for is_valid in [true, false] {
        assert_eq!(inputs_where(&own, is_valid), inputs_where(&other, is_valid));
    }
}
