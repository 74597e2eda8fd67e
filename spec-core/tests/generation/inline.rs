//! Columns that are written in a test file: functions as constraints, synonyms and mistakes.

use std::collections::BTreeSet;

use casewise::inline::{Filter, Place, Question, Written, generate};
use casewise::{Options, Suite};
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::seeded::seeded;
use super::{inputs, inputs_where, read, spec_of, warnings};

fn written(columns: Value, rest: Value) -> Result<Written, Vec<casewise::inline::Mistake>> {
    Written::from_columns(spec_of(columns, rest).to_string().parse().unwrap())
}

/// `allows` sees the values of the columns that it `reads`, as numbers.
fn filtered(
    columns: Value,
    rest: Value,
    reads: &[usize],
    allows: impl Fn(&[i64]) -> bool,
) -> Suite {
    try_filtered(columns, rest, reads, allows).unwrap()
}

fn try_filtered(
    columns: Value,
    rest: Value,
    reads: &[usize],
    allows: impl Fn(&[i64]) -> bool,
) -> Result<Suite, casewise::Error> {
    let names = reads.iter().map(|at| format!("c{at}")).collect();
    let filter = Filter { name: "allows".into(), columns: Some(names), reports_losses: false };
    let mut ask = |question: &Question| {
        let answer = |row: &Vec<Option<usize>>| {
            let cells = row.iter().zip(&question.values);
            allows(&cells.map(|(at, values)| values[at.unwrap()].as_i64().unwrap()).collect_vec())
        };
        Ok(question.rows.iter().map(answer).collect())
    };
    generate(&written(columns, rest).unwrap().spec, &Options::default(), &[filter], &mut ask)
}

fn listed(sizes: &[i64]) -> Value {
    let column = |(at, &size): (usize, &i64)| json!({ "name": format!("c{at}"), "values": (0..size).collect_vec() });
    sizes.iter().enumerate().map(column).collect()
}

fn rows(suite: &Suite) -> Vec<Vec<i64>> {
    let row =
        |inputs: Value| inputs.as_object().unwrap().values().flat_map(Value::as_i64).collect();
    suite.cases().iter().map(inputs).map(row).collect()
}

fn pairs(rows: &[Vec<i64>]) -> BTreeSet<Vec<(usize, i64)>> {
    rows.iter().flat_map(|row| row.iter().copied().enumerate().combinations(2)).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_function_loses_no_possible_pair_and_lets_no_forbidden_case_through(
        sizes in prop::collection::vec(1..5_i64, 2..6),
        first_read in 0..2_usize,
        verdicts in prop::collection::vec(prop::bool::weighted(0.4), 37),
    ) {
        let allows = |cells: &[i64]| verdicts[cells.iter().fold(0, |sum, it| sum * 5 + *it as usize) % 37];
        let product = sizes.iter().map(|&size| 0..size).multi_cartesian_product();
        let allowed = product.filter(|row| allows(&row[first_read..])).collect_vec();
        let reads = (first_read..sizes.len()).collect_vec();
        match try_filtered(listed(&sizes), json!({}), &reads, allows) {
            Ok(suite) => {
                prop_assert!(rows(&suite).iter().all(|row| allowed.contains(row)));
                prop_assert_eq!(pairs(&rows(&suite)), pairs(&allowed));
            }
            Err(error) => {
                prop_assert!(allowed.is_empty());
                prop_assert_eq!(error.diagnostics()[0].message(), "`allows` allows no case");
            }
        }
    }
}

#[test]
fn a_function_holds_for_the_boundaries_of_rules_and_for_invalid_values() {
    let columns = json!([
        { "name": "c0", "values": { "min": 18, "max": 120 } },
        { "name": "c1", "values": [0, 1] },
    ]);
    let rules = json!({ "rules": ["c1 == 0 or c0 >= 21"] });
    let suite = filtered(columns, rules, &[0], |cells| ![17, 22].contains(&cells[0]));
    let ages: BTreeSet<i64> = rows(&suite).iter().map(|row| row[0]).collect();
    assert_eq!(ages, [18, 19, 20, 21, 69, 119, 120, 121].into());
}

#[test]
fn an_expression_guards_a_function() {
    let guard = json!({ "constraints": ["c1 != 0"] });
    let suite = filtered(listed(&[5, 3]), guard, &[0, 1], |cells| cells[0] % cells[1] == 0);
    assert_eq!(suite.cases().len(), 5 + 3);
}

#[test]
fn a_function_of_too_many_values_is_searched_and_what_is_missing_is_not_called_impossible() {
    let suite = filtered(listed(&[8; 6]), json!({}), &[0, 1, 2, 3, 4, 5], |it| it[0] != it[5]);
    assert!(rows(&suite).iter().all(|row| row[0] != row[5]));
    assert_eq!(pairs(&rows(&suite)).len(), 15 * 64 - 8);
    assert_eq!((suite.coverage().not_reached(), suite.coverage().impossible()), (8, 0));
    assert!(warnings(&suite)[0].starts_with("no case that `allows` allows was found for 8 of 960"));
}

#[test]
fn few_columns_are_pairwise_like_a_spec_that_says_so() {
    let ids = |suite: Suite| suite.cases().iter().map(|case| case.id().to_owned()).collect_vec();
    let own = written(listed(&[3, 4, 2]), json!({})).unwrap().spec;
    let spec = read(&spec_of(listed(&[3, 4, 2]), json!({ "strength": 2 })));
    let [own, spec] = [own, spec].map(|it| ids(it.generate(&Options::default()).unwrap()));
    assert_eq!((own.len(), own), (12, spec));
}

#[test]
fn an_expression_names_a_token_by_itself_or_by_a_synonym() {
    let role = json!({ "valid": ["ADMIN", "USER", "GUEST"], "synonyms": [["ADMIN", "admin"], ["USER", 2]] });
    let rest = json!({ "constraints": ["role != 'admin'", "role in [2, 'ADMIN']"] });
    let spec = written(json!([{ "name": "role", "values": role }]), rest).unwrap().spec;
    let suite = spec.generate(&Options::default()).unwrap();
    assert_eq!(inputs_where(&suite, true), [json!({ "role": "USER" })]);
}

#[test]
fn a_mistake_names_its_column_or_option_and_shows_no_json() {
    let inner = json!([{ "name": "zip", "values": { "min": 9, "max": 3 } }]);
    let columns = json!([{ "name": "age", "values": [1] }, { "name": "home", "values": { "columns": inner } }]);
    let mistakes =
        written(columns, json!({ "constraints": ["age > 0", "1 < aeg"] })).err().unwrap();
    assert_eq!(mistakes[0].text, "home.zip: the minimum 9 is above the maximum 3\nhelp: swap them");
    assert_eq!(mistakes[1].place, Place::Option("where".into(), 1));
    assert!(
        mistakes[1].text.starts_with("where: there is no column `aeg`\n    1 < aeg\n        ^^^\n")
    );
}
