//! What each stage yields, mostly for the spec that ARCHITECTURE.md follows.

use itertools::Itertools;

use super::required::Required;
use super::*;
use crate::grid::Context;
use crate::lock::Lock;
use crate::model::{Pick, Pins};
use crate::options::{Choices, Negatives};
use crate::partition::{Values, partition};
use crate::read;
use crate::value::Value;

const RIDE: &str = r#"
    "columns": [
        {"name": "age", "values": {"min": 3, "max": 99}},
        {"name": "seat", "values": ["front", "back"]}],
    "rules": ["if seat == 'front' then age >= 12"],
    "outcomes": [{"when": "age < 18", "returns": 5}, {"returns": 9}]"#;

/// The model and the partition's values of a spec with these keys beside its name.
fn partitioned(keys: &str) -> (crate::model::Model, Vec<Values>) {
    let source = crate::error::Source::nameless(&format!(r#"{{"name": "Subject", {keys}}}"#));
    let model = read::read(source).unwrap().model;
    let values = partition(&model, &mut Notes::default());
    (model, values)
}

fn with_combinations(keys: &str, check: impl FnOnce(&Combinations)) {
    let (model, values) = partitioned(keys);
    let context = Context::new(&model, &values);
    check(&Combinations::find(&context, model.choices, &mut Notes::default()).unwrap());
}

/// Checks the seeds that are there once the lock and the spec's `include` are taken in.
fn with_given(keys: &str, lock: Option<&Lock>, check: impl FnOnce(Required, &mut Notes)) {
    with_combinations(keys, |combinations| {
        let (completer, mut notes) = (Completer::new(combinations), Notes::default());
        let required = Given::locked(&completer, lock, &mut notes).with_included(&mut notes);
        check(required, &mut notes);
    });
}

fn lock_of(cases: &[&str]) -> Lock {
    let cases = cases.iter().map(|inputs| LockedCase {
        inputs: inputs.parse().unwrap(),
        is_extended: false,
        examples: Vec::new(),
    });
    let columns = vec!["age".into(), "seat".into()];
    Lock { choices: Choices::default(), columns, cases: cases.collect() }
}

/// Such as `11 front`.
fn shown(pins: &Pins) -> String {
    pins.values().map(Pick::brief).join(" ").replace('"', "")
}

fn seeds_with(required: &Required, status: Status) -> Vec<String> {
    let seeds = required.seeds.iter().filter(|seed| seed.status == status);
    seeds.map(|seed| shown(&seed.pins)).sorted().collect()
}

fn shown_cases(cases: &IndexMap<String, LockedCase>) -> Vec<String> {
    let plain = |inputs: &Value| inputs.entries().iter().map(|(_, it)| it.to_string()).join(" ");
    cases.values().map(|case| plain(&case.inputs).replace('"', "")).collect()
}

fn messages(notes: &Notes) -> Vec<String> {
    notes.clone().into_iter().map(|note| note.message).collect()
}

const AGE: Status = Status::Value(crate::expr::ColumnId(0));

mod substitutes {
    use super::*;

    /// The first column's valid and invalid values.
    fn substituted(values: &str, rule: &str) -> [Vec<Value>; 2] {
        let keys =
            format!(r#""columns": [{{"name": "x", "values": {values}}}], "rules": ["{rule}"]"#);
        let (model, mut values) = partitioned(&keys);
        substitute(&model, &mut values, &mut Notes::default());
        [&values[0].valid, &values[0].invalid]
            .map(|picks| picks.keys().filter_map(Pick::cell).cloned().collect())
    }

    fn lengths(values: &[Value]) -> Vec<usize> {
        values.iter().filter_map(Value::length).sorted().dedup().collect()
    }

    #[test]
    fn a_string_at_each_length_limit_keeps_the_rule() {
        let [valid, invalid] =
            substituted(r#"{"minLength": 8, "maxLength": 11}"#, "matches(x, '[0-9]')");
        assert_eq!((lengths(&valid), lengths(&invalid)), (vec![8, 9, 10, 11], vec![7, 12]));
        for value in valid.iter().chain(&invalid) {
            assert!(value.as_str().unwrap().contains(char::is_numeric), "{value}");
        }
    }

    #[test]
    fn an_array_at_each_size_limit_keeps_the_rule() {
        let form = r#"{"minItems": 2, "maxItems": 4, "items": {"values": ["box", "gift"]}}"#;
        let [valid, invalid] = substituted(form, "'gift' in x");
        assert_eq!((lengths(&valid), lengths(&invalid)), (vec![2, 3, 4], vec![1, 5]));
        assert!(valid.iter().chain(&invalid).all(|it| it.to_string().contains("gift")));
    }

    #[test]
    fn a_range_gains_the_nearest_numbers_that_keep_the_rule() {
        let numbers = substituted(r#"{"min": 10, "max": 990}"#, "x % 25 == 0")
            .map(|values| values.iter().filter_map(Value::as_i64).sorted().collect_vec());
        assert_eq!(numbers, [vec![10, 11, 25, 500, 975, 989, 990], vec![0, 9, 991, 1000]]);
    }

    #[test]
    fn what_the_user_listed_stays() {
        let form = r#"{"minLength": 2, "maxLength": 4, "valid": ["zz"]}"#;
        let [valid, _] = substituted(form, "matches(x, '[0-9]')");
        assert!(valid.contains(&Value::text("zz")) && !valid.contains(&Value::text("aa")));
    }
}

mod combinations {
    use super::*;

    #[test]
    fn a_rule_makes_some_pairs_impossible() {
        with_combinations(RIDE, |combinations| {
            assert_eq!(combinations.criterion.strength, 2);
            assert_eq!(combinations.criterion.negatives, Negatives::Single);
            let (_, count) = combinations.recount(&[], 99, &mut Notes::default()).unwrap();
            let missing = count.missing.iter().map(|it| shown(&combinations.grid.pins(it)));
            assert_eq!(
                missing.sorted().join(", "),
                "3 back, 4 back, 51 back, 51 front, 98 back, 98 front, 99 back, 99 front"
            );
            assert_eq!(count.impossible, 2);
        });
    }

    #[test]
    fn an_equation_calls_for_auxiliary_values() {
        let keys = r#""constraints": ["a + b == 100"], "columns": [
            {"name": "a", "values": [35, 40]}, {"name": "b", "values": {"min": 0, "max": 70}}]"#;
        with_combinations(keys, |combinations| {
            let rows = combinations.cover(Vec::new(), &Settings::QUICK).unwrap();
            let rows = rows.iter().map(|row| row.iter().copied().enumerate().collect_vec());
            let rows = rows.map(|cells| shown(&combinations.grid.pins(&cells)));
            assert_eq!(rows.sorted().collect_vec(), ["35 65", "40 60"]);
            let b = &combinations.problem.columns[1];
            assert_eq!((b.owed, b.size), (5, 7));
        });
    }

    #[test]
    fn a_product_of_a_few_lengths_is_proved_impossible() {
        let keys = r#""strength": 2, "columns": [
            {"name": "a", "values": {"minLength": 2, "maxLength": 3}},
            {"name": "b", "values": [1, 2], "when": "len(a) * len(a) <= 2"}]"#;
        with_combinations(keys, |combinations| {
            let (coverage, _) = combinations.recount(&[], 0, &mut Notes::default()).unwrap();
            assert_eq!((coverage.impossible(), coverage.not_reached()), (4, 0));
        });
    }

    #[test]
    fn a_contradiction_is_blamed_on_its_laws() {
        let keys =
            r#""columns": [{"name": "on", "type": "boolean"}], "constraints": ["on", "not on"]"#;
        with_combinations(keys, |combinations| {
            let message = combinations.check_is_possible().unwrap_err().message;
            assert!(message.contains("`on`") && message.contains("`not on`"), "{message}");
        });
    }
}

mod given {
    use super::*;

    #[test]
    fn without_a_lock_or_an_include_there_are_no_seeds() {
        with_given(RIDE, None, |required, _| assert!(required.seeds.is_empty()));
    }

    #[test]
    fn locked_cases_are_judged_anew_and_stale_if_their_values_are_not_listed() {
        let lock = lock_of(&[
            r#"{"age": 51, "seat": "back"}"#,
            r#"{"age": 4, "seat": "front"}"#,
            r#"{"age": 100, "seat": "back"}"#,
            r#"{"age": 40, "seat": "back"}"#,
        ]);
        with_given(RIDE, Some(&lock), |required, _| {
            let seeds = required.seeds.iter().map(|seed| (seed.status, seed.stale.len()));
            assert_eq!(
                seeds.collect_vec(),
                [(Status::Valid, 0), (Status::Rule(0), 0), (AGE, 0), (Status::Valid, 1)]
            );
        });
    }

    #[test]
    fn an_included_case_is_added_unless_a_locked_one_holds_it() {
        let keys = format!(r#"{RIDE}, "include": [{{"age": 40}}, {{"age": 7, "seat": "back"}}]"#);
        let lock = lock_of(&[r#"{"age": 40, "seat": "front"}"#]);
        with_given(&keys, Some(&lock), |required, _| {
            assert_eq!(seeds_with(&required, Status::Valid), ["40 front", "7 back"]);
            assert!(required.seeds.iter().all(|seed| seed.stale.is_empty()));
        });
    }

    #[test]
    #[cfg(feature = "tables")]
    fn a_warning_about_a_table_says_whether_any_of_it_is_lost() {
        with_combinations(RIDE, |combinations| {
            let table = read::Table::from_str("age,seat,valid\n30,roof,\n2,back,true\n").unwrap();
            let rows = table.rows(combinations.context.model).unwrap();
            let (completer, mut notes) = (Completer::new(combinations), Notes::default());
            let mut given = Given::locked(&completer, None, &mut notes);
            let warnings = given.extend(&rows).unwrap();
            // The unlisted seat is kept, and the wrong label is not.
            assert_eq!(warnings.iter().map(|it| it.is_lossless).collect_vec(), [true, false]);
            let seeds = given.with_included(&mut notes).seeds;
            assert_eq!(seeds.iter().map(|it| shown(&it.pins)).collect_vec(), ["30 roof", "2 back"]);
            assert!(seeds.iter().all(|seed| seed.is_extended));
        });
    }
}

mod required {
    use super::*;

    #[test]
    fn each_comparison_gets_a_seed_on_its_boundary_and_to_each_side() {
        with_given(RIDE, None, |mut required, notes| {
            let boundaries = boundaries::require(&mut required, true, notes);
            assert_eq!(
                seeds_with(&required, Status::Valid),
                ["12 front", "13 front", "17 front", "18 back", "19 back", "4 back"]
            );
            assert_eq!(seeds_with(&required, Status::Rule(0)), ["11 front", "3 front"]);
            assert!(boundaries.iter().any(|it| it.reason == "is on the boundary of `age < 18`"));
        });
    }

    #[test]
    fn each_invalid_value_gets_a_seed_that_breaks_no_rule() {
        with_given(RIDE, None, |mut required, notes| {
            negatives::require(&mut required, &Settings::QUICK, notes).unwrap();
            assert_eq!(seeds_with(&required, AGE), ["100 front", "2 back"]);
            assert_eq!(required.seeds.len(), 2);
        });
    }

    #[test]
    fn a_stale_case_stays_only_if_it_meets_a_need() {
        let lock = lock_of(&[r#"{"age": 18, "seat": "front"}"#, r#"{"age": 40, "seat": "back"}"#]);
        let keys = format!(r#"{RIDE}, "known": [{{"when": "age == 18", "reason": "half fare"}}]"#);
        with_given(&keys, Some(&lock), |mut required, notes| {
            required.reach_known_bugs(notes);
            let is_stale = required.seeds.iter().map(|seed| !seed.stale.is_empty());
            assert_eq!(is_stale.collect_vec(), [false, true]);
        });
    }

    #[test]
    fn a_known_bug_gets_a_seed_or_a_warning() {
        let known = r#""known": [
            {"when": "age == 65 and seat == 'back'", "reason": "no discount"},
            {"when": "age > 200", "reason": "overflow"}]"#;
        with_given(&format!("{RIDE}, {known}"), None, |mut required, notes| {
            required.reach_known_bugs(notes);
            assert_eq!(seeds_with(&required, Status::Valid), ["65 back"]);
            assert_eq!(messages(notes), ["no case matches this known bug"]);
        });
    }
}

mod rows {
    use super::*;

    #[test]
    fn the_valid_seeds_come_first_then_what_the_pairs_need_then_the_invalid_seeds() {
        let lock = lock_of(&[
            r#"{"age": 2, "seat": "back"}"#,
            r#"{"age": 99, "seat": "front"}"#,
            r#"{"age": 40, "seat": "back"}"#,
        ]);
        let keys = format!(r#"{RIDE}, "include": [{{"age": 7, "seat": "back"}}]"#);
        with_given(&keys, Some(&lock), |required, _| {
            let rows = Rows::cover(required, &Settings::QUICK).unwrap();
            let mut cases = shown_cases(&rows.assemble().unwrap());
            cases[2..9].sort();
            assert_eq!(
                cases.join(", "),
                "99 front, 7 back, 3 back, 4 back, 51 back, 51 front, 98 back, 98 front, 99 back, 2 back"
            );
        });
    }

    #[test]
    fn the_open_columns_of_a_seed_cover_combinations() {
        let keys = r#""strength": 2, "include": [{"a": 2}], "columns": [
            {"name": "a", "values": [1, 2]}, {"name": "b", "values": [1, 2]}]"#;
        with_given(keys, None, |required, _| {
            assert_eq!(seeds_with(&required, Status::Valid), ["2"]);
            let cases = Rows::cover(required, &Settings::QUICK).unwrap().assemble().unwrap();
            let cases = shown_cases(&cases);
            assert!(cases[0].starts_with('2'));
            assert_eq!(cases.iter().sorted().join(", "), "1 1, 1 2, 2 1, 2 2");
        });
    }
}
