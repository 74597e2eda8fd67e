//! `max_cases`, and what the summary says of a suite's size.

use casewise::Options;
use serde_json::{Value, json};

use super::{generate, inputs, read, spec_of};

fn columns(count: usize) -> Value {
    (0..count).map(|at| json!({ "name": format!("c{at}"), "values": [0, 1, 2] })).collect()
}

#[test]
fn no_case_adds_more_than_the_one_before_it() {
    let spec = read(&spec_of(columns(7), json!({})));
    let best = |most| spec.generate(&Options::default().max_cases(most)).unwrap();
    let all = best(1_000);
    assert_eq!(all.coverage().covered(), 21 * 9);
    let mut gains = Vec::new();
    for most in 1..=all.cases().len() {
        let suite = best(most);
        assert!(suite.cases().iter().map(inputs).eq(all.cases()[..most].iter().map(inputs)));
        gains.push(suite.coverage().covered() - gains.iter().sum::<u64>());
    }
    assert_eq!(gains[0], 21);
    assert!(gains.is_sorted_by(|before, after| before >= after), "{gains:?}");
}

#[test]
fn included_cases_are_kept_first_and_the_summary_has_the_share() {
    let wanted = json!({ "c0": 2, "c1": 1, "c2": 2, "c3": 1 });
    let spec = read(&spec_of(columns(4), json!({ "include": [wanted] })));
    let suite = spec.generate(&Options::default().max_cases(3)).unwrap();
    assert_eq!(inputs(&suite.cases()[0]), wanted);
    assert_eq!((suite.coverage().covered(), suite.coverage().required()), (18, 54));
    assert!(suite.summary().ends_with("cases cover 33%"), "{}", suite.summary());
}

#[test]
fn the_summary_names_the_default_for_few_columns() {
    let names_it = |rest| generate(columns(3), rest).summary().contains("the default for up to 3");
    assert!(names_it(json!({})));
    assert!(!names_it(json!({ "strength": "all" })));
}
