//! The guarantees, on random specs and against brute force over the columns' whole ranges.

use std::collections::HashSet;

use casewise::{Format, Options, Suite, Table};
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use crate::lock::Project;
use crate::random::{Label, Model, PATTERNS, Row, models};
use crate::seeded::seeded;
use crate::{generate, inputs, read, warnings};

fn rows_of(model: &Model, suite: &Suite) -> Vec<Row> {
    suite.cases().iter().map(|case| model.row_of(&inputs(case))).collect()
}

fn valid_rows(model: &Model, rows: &[Row]) -> Vec<Row> {
    rows.iter().filter(|row| model.label(row) == Label::default()).cloned().collect()
}

/// The suite, unless the model has no valid row and is rightly refused.
fn suite_of(model: &Model) -> Option<Suite> {
    let result = read(&model.to_spec()).generate(&Options::default());
    match result {
        Err(error) if valid_rows(model, &model.rows(None)).is_empty() => {
            let message = error.diagnostics().iter().find(|it| it.is_error()).unwrap().message();
            assert!(
                ["cannot hold", "contradict", "no values were found"]
                    .iter()
                    .any(|words| message.contains(words)),
                "{error}"
            );
            None
        }
        result => Some(result.unwrap_or_else(|error| panic!("{}\n{error}", model.to_spec()))),
    }
}

/// The combinations of this many columns' own valid values that the rows hold.
fn combinations(
    model: &Model,
    rows: &[Row],
    strength: usize,
) -> HashSet<Vec<(usize, Option<i64>)>> {
    let valid = model.columns.iter().map(|column| column.valid()).collect_vec();
    let own = |row: &Row| {
        row.iter().copied().enumerate().filter(|(at, cell)| valid[*at].contains(cell)).collect_vec()
    };
    rows.iter().flat_map(|row| own(row).into_iter().combinations(strength)).collect()
}

fn has_dead_limit(model: &Model, allowed: &[Row]) -> bool {
    let mut ranges = model.columns.iter().enumerate().filter(|(_, column)| !column.is_listed);
    ranges.any(|(at, column)| {
        [column.min, column.max]
            .into_iter()
            .any(|end| allowed.iter().all(|row| row[at] != Some(end)))
    })
}

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn a_suite_agrees_with_brute_force(model in models()) {
        let Some(suite) = suite_of(&model) else { return Ok(()) };
        each_case_is_labelled_as_the_spec_says(&model, &suite);
        every_allowed_combination_is_in_a_valid_case(&model, &suite);
        every_fault_has_a_case_of_its_own(&model, &suite);
        a_misplaced_boundary_fails_some_case(&model, &suite);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_suite_comes_back_the_same(model in models()) {
        let Some(suite) = suite_of(&model) else { return Ok(()) };
        threads_and_a_current_lock_change_no_byte(&model, &suite);
        a_suite_passes_its_own_audit_and_needs_no_extending(&model, &suite);
    }

    #[test]
    fn a_rule_on_a_strings_content_leaves_its_length_limits_tested(
        min in 2..12_usize,
        width in 0..12_usize,
        pattern in 0..PATTERNS.len(),
        is_wanted: bool,
    ) {
        let (max, (source, matches)) = (min + width, PATTERNS[pattern]);
        let rule = format!("{}matches(text, '{source}')", if is_wanted { "" } else { "not " });
        let columns = json!([{ "name": "text", "values": { "minLength": min, "maxLength": max } }]);
        let mut seen = HashSet::new();
        for case in generate(columns, json!({ "rules": [rule] })).cases() {
            let text = inputs(case)["text"].as_str().unwrap().to_owned();
            let (length, keeps_rule) = (text.chars().count(), matches(&text) == is_wanted);
            prop_assert_eq!(case.is_valid(), keeps_rule && (min..=max).contains(&length));
            seen.insert((length, keeps_rule));
        }
        for length in [min - 1, min, min + 1, max - 1, max, max + 1] {
            prop_assert!(seen.contains(&(length, true)), "{} in {:?}", length, seen);
        }
        prop_assert!((min..=max).any(|length| seen.contains(&(length, false))));
    }
}

fn each_case_is_labelled_as_the_spec_says(model: &Model, suite: &Suite) {
    assert!(suite.cases().iter().map(|case| case.id()).all_unique());
    for (case, row) in suite.cases().iter().zip(rows_of(model, suite)) {
        let label = model.label(&row);
        let faults = label
            .columns
            .iter()
            .map(|at| format!("c{at}"))
            .chain(label.rules.iter().map(|at| format!("rule {at}")))
            .collect_vec();
        assert!(!label.cannot_occur && (faults.len() <= 1 || model.negatives == "all"));
        assert_eq!(case.is_valid(), faults.is_empty());
        assert_eq!(
            case.error(),
            faults.iter().exactly_one().ok().filter(|_| !label.is_waived).map(String::as_str)
        );
        assert_eq!(
            case.returns().and_then(|value| value.as_i64()),
            faults.is_empty().then(|| model.outcome(&row) as i64)
        );
    }
}

fn every_allowed_combination_is_in_a_valid_case(model: &Model, suite: &Suite) {
    let (allowed, held) =
        (valid_rows(model, &model.rows(None)), valid_rows(model, &rows_of(model, suite)));
    for strength in 1..=model.strength {
        assert_eq!(
            combinations(model, &held, strength),
            combinations(model, &allowed, strength),
            "{} {:?}",
            model.to_spec(),
            warnings(suite)
        );
    }
    let counts = (1..=model.strength)
        .map(|strength| combinations(model, &allowed, strength).len() as u64)
        .collect_vec();
    let (coverage, own) = (suite.coverage(), counts[model.strength - 1]);
    assert_eq!(coverage.covered() + coverage.not_reached(), coverage.required());
    // The solver tries only so many values in a product or a remainder.
    assert!(coverage.not_reached() == 0 || model.to_spec().to_string().contains(['*', '%']));
    // Where the laws rule out a limit, the nearest that keeps them is covered too.
    if has_dead_limit(model, &allowed) {
        assert!(coverage.covered() >= own, "{}", model.to_spec());
    } else {
        assert!([own, counts.iter().sum()].contains(&coverage.covered()), "{}", model.to_spec());
    }
    assert!(coverage.lower_bound() <= held.len());
}

fn every_fault_has_a_case_of_its_own(model: &Model, suite: &Suite) {
    let held = rows_of(model, suite);
    for rule in 0..model.rules.len() {
        let breaks =
            |row: &Row| model.label(row) == Label { rules: vec![rule], ..Label::default() };
        assert_eq!(
            held.iter().any(breaks),
            model.rows(None).iter().any(breaks),
            "{}",
            model.to_spec()
        );
    }
    for (at, column) in model.columns.iter().enumerate().filter(|_| model.negatives != "none") {
        for cell in column.invalid() {
            let alone = |rows: &[Row], is_waived| {
                let label = Label { columns: vec![at], is_waived, ..Label::default() };
                rows.iter()
                    .filter(|row| row[at] == cell && model.label(row) == label)
                    .cloned()
                    .collect_vec()
            };
            let all = model.rows(Some((at, cell)));
            let (keeping, kept) = (alone(&all, false), alone(&held, false));
            assert_eq!(
                kept.is_empty(),
                keeping.is_empty(),
                "c{} {:?} in {}",
                at,
                cell,
                model.to_spec()
            );
            if keeping.is_empty() {
                assert_eq!(
                    alone(&held, true).is_empty(),
                    alone(&all, true).is_empty(),
                    "c{} {:?} in {}",
                    at,
                    cell,
                    model.to_spec()
                );
            } else if model.negatives == "pairwise" {
                assert_eq!(
                    combinations(model, &kept, 1),
                    combinations(model, &keeping, 1),
                    "c{} {:?} in {}",
                    at,
                    cell,
                    model.to_spec()
                );
            }
        }
    }
}

fn a_misplaced_boundary_fails_some_case(model: &Model, suite: &Suite) {
    let (all, held) = (model.rows(None), rows_of(model, suite));
    let mut mutants = Vec::new();
    for (at, rule) in model.rules.iter().enumerate() {
        mutants.extend(
            rule.mutants()
                .into_iter()
                .map(|mutant| Model { rules: replaced(&model.rules, at, mutant), ..model.clone() }),
        );
    }
    for (at, when) in model.outcomes.iter().enumerate() {
        mutants.extend(when.mutants().into_iter().map(|mutant| Model {
            outcomes: replaced(&model.outcomes, at, mutant),
            ..model.clone()
        }));
    }
    let result = |model: &Model, row: &Row| {
        (model.label(row) == Label::default()).then(|| model.outcome(row))
    };
    for mutant in mutants {
        let tells = |row: &Row| result(model, row) != result(&mutant, row);
        assert!(
            held.iter().any(tells) || !all.iter().any(tells),
            "{}\n{}",
            model.to_spec(),
            mutant.to_spec()
        );
    }
}

fn threads_and_a_current_lock_change_no_byte(model: &Model, suite: &Suite) {
    let (project, spec) = (Project::new(), model.to_spec());
    let json = |suite: &Suite| suite.emit(Format::Json).unwrap();
    assert_eq!(json(&read(&spec).generate(&Options::default().threads(2)).unwrap()), json(suite));
    assert_eq!(json(&project.lock(&spec, Options::default().threads(1))), json(suite));
    assert_eq!(json(&project.generate(&spec).unwrap()), json(suite), "{}", spec);
}

fn a_suite_passes_its_own_audit_and_needs_no_extending(model: &Model, suite: &Suite) {
    let (spec, table) =
        (read(&model.to_spec()), Table::from_str(&suite.emit(Format::Csv).unwrap()).unwrap());
    let audit = spec.audit(&table, &Options::default()).unwrap();
    assert!(audit.passes(), "{}\n{}", model.to_spec(), audit);
    assert_eq!(audit.coverage(), suite.coverage());
    assert_eq!(
        rows_of(model, &spec.extend(&table, &Options::default()).unwrap()),
        rows_of(model, suite),
        "{}",
        model.to_spec()
    );
}

fn replaced<T: Clone>(items: &[T], at: usize, item: T) -> Vec<T> {
    let mut items = items.to_vec();
    items[at] = item;
    items
}
