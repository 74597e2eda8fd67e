//! `Suite::explain`: from results to causes.

use std::cmp::Ordering;

use casewise::{Case, Effort, Explanation, Format, Options, Spec, Suite, Table};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::{Value, json};

use crate::{generate, inputs, read, spec_of};

fn quick() -> Options {
    Options::default().effort(Effort::Fast)
}

fn uniform(columns: usize, values: usize) -> Spec {
    let values: Vec<_> = (0..values).map(|at| format!("v{at}")).collect();
    let column = |at| json!({ "name": format!("c{at}"), "values": values });
    read(
        &json!({ "name": "U", "strength": 2, "columns": (0..columns).map(column).collect::<Vec<_>>() }),
    )
}

fn has(case: &Case, values: &Value) -> bool {
    let inputs = inputs(case);
    values.as_object().unwrap().iter().all(|(key, value)| inputs[key] == *value)
}

fn run(suite: &Suite, fails: impl Fn(&Case) -> bool) -> Explanation {
    suite.explain(suite.cases().iter().map(|case| (case.id(), !fails(case)))).unwrap()
}

fn report(explanation: &Explanation) -> Value {
    serde_json::from_str(&explanation.to_json()).unwrap()
}

fn causes(explanation: &Explanation) -> Vec<Value> {
    let report = report(explanation);
    report["causes"].as_array().unwrap().iter().map(|cause| cause["inputs"].clone()).collect()
}

/// The conditions of each settled cause, in words.
fn settled(explanation: &Explanation) -> Vec<String> {
    let mut causes = Vec::new();
    for cause in report(explanation)["causes"].as_array().unwrap() {
        let conditions = cause["conditions"].as_array().unwrap().iter();
        let texts: Vec<_> = conditions.map(|it| it["text"].as_str().unwrap()).collect();
        causes.extend((cause["settled"] == true).then(|| texts.join(" & ")));
    }
    causes
}

/// The explanation after one follow-up, if it asks for one. The first cases are not run again.
fn settle(spec: &Spec, suite: &Suite, fails: impl Fn(&Case) -> bool) -> Explanation {
    let first = run(suite, &fails);
    if !first.is_ambiguous() {
        return first;
    }
    let more = first.follow_up().unwrap();
    assert!((1..=20).contains(&more.cases().len()));
    let has_passed =
        |new: &Case| !fails(new) && suite.cases().iter().any(|old| old.inputs() == new.inputs());
    assert!(!more.cases().iter().any(has_passed));
    let table = Table::from_str(&more.emit(Format::Json).unwrap()).unwrap();
    run(&spec.extend(&table, &quick()).unwrap(), fails)
}

fn shipping() -> Spec {
    read(&json!({
        "name": "Fee",
        "columns": [
            { "name": "weight", "values": { "min": 1, "max": 30 } },
            { "name": "zone", "values": { "valid": ["home", "eu", "world"], "invalid": ["EU"] } },
            { "name": "express", "type": "boolean" },
            { "name": "coupon", "values": ["A", "B"], "optional": true },
            { "name": "customs", "values": ["paid", "due"], "when": "zone == 'world'" },
        ],
        "rules": [{ "require": "if coupon == 'B' then weight <= 10" }],
        "strength": 3,
    }))
}

#[test]
fn a_pair_is_named_with_its_evidence() {
    let suite = shipping().generate(&quick()).unwrap();
    let pair = json!({ "zone": "eu", "express": true });
    let fails = |case: &Case| case.is_valid() && has(case, &pair);
    let count = suite.cases().iter().filter(|case| fails(case)).count();
    let explanation = run(&suite, fails);
    let text = explanation.to_string();
    assert!(
        text.contains(&format!(
            "all {count} failures have zone = eu and express = true; no passing"
        )),
        "{text}"
    );
    assert_eq!(causes(&explanation), [pair]);
    assert!(explanation.follow_up().unwrap().cases().is_empty());
}

#[test]
fn a_rejected_case_clears_none_of_its_valid_values() {
    let suite = shipping().generate(&quick()).unwrap();
    let ordinary = json!({ "zone": "home" });
    let explanation = run(&suite, |case| case.is_valid() && has(case, &ordinary));
    assert!(
        explanation.to_string().ends_with("zone = home; no passing valid case has it"),
        "{explanation}"
    );
    // Where the value breaks invalid cases too, they need no causes of their own.
    assert_eq!(causes(&run(&suite, |case| has(case, &ordinary))), [ordinary]);
}

#[test]
fn an_accepted_invalid_case_is_blamed_on_its_fault() {
    let suite = shipping().generate(&quick()).unwrap();
    let explanation =
        run(&suite, |case| case.id().contains("above_max") || case.id().starts_with("breaks"));
    let found = causes(&explanation);
    assert!(found.len() == 2 && found.contains(&json!({ "weight": 31 })), "{explanation}");
    assert!(explanation.to_string().contains("the rule `if coupon == 'B' then weight <= 10`"));
    assert!(!explanation.is_ambiguous());
}

#[test]
fn absence_is_a_value_and_total_failure_blames_none() {
    let suite = shipping().generate(&quick()).unwrap();
    let explanation = run(&suite, |case| case.is_valid() && case.inputs().get("coupon").is_none());
    assert!(explanation.to_string().contains("have coupon absent"), "{explanation}");
    assert!(explanation.to_json().contains(r#""absent": ["coupon"]"#));
    assert_eq!(causes(&run(&suite, |_| true)), [json!({})]);
    assert_eq!(causes(&run(&suite, |_| false)), Vec::<Value>::new());
}

#[test]
fn follow_ups_keep_the_specs_laws() {
    let spec = shipping();
    let suite = spec.generate(&quick().strength("2".parse().unwrap())).unwrap();
    let mut followed = 0;
    for pair in [json!({ "weight": 29, "customs": "due" }), json!({ "weight": 2, "coupon": "B" })] {
        let fails = |case: &Case| case.is_valid() && has(case, &pair);
        let more = run(&suite, fails).follow_up().unwrap();
        assert!(more.cases().iter().all(Case::is_valid));
        followed += more.cases().len();
        assert_eq!(causes(&settle(&spec, &suite, fails))[0], pair);
    }
    assert!(followed > 0);
}

#[test]
fn planted_faults_are_found_after_one_follow_up() {
    let spec = uniform(10, 4);
    let suite = spec.generate(&quick()).unwrap();
    let mut random = Pcg32::new(1, 1);
    for trial in 0..30 {
        let first = random.next_u32() % 10;
        let columns = [first, (first + 1 + random.next_u32() % 9) % 10];
        let cell = |column| (format!("c{column}"), json!(format!("v{}", random.next_u32() % 4)));
        let fault = Value::Object(columns[..1 + trial % 2].iter().map(cell).collect());
        assert_eq!(causes(&settle(&spec, &suite, |case| has(case, &fault)))[0], fault);
    }
}

#[test]
fn faults_of_four_values_and_several_faults_are_found() {
    let suite = uniform(6, 2).generate(&quick().strength("all".parse().unwrap())).unwrap();
    let faults = [json!({ "c0": "v1" }), json!({ "c1": "v0", "c2": "v1", "c4": "v1", "c5": "v0" })];
    assert_eq!(causes(&run(&suite, |case| faults.iter().any(|fault| has(case, fault)))), faults);
}

#[test]
fn results_without_a_pattern_are_all_accounted_for() {
    let suite = uniform(5, 6).generate(&quick().strength("3".parse().unwrap())).unwrap();
    let fails = |case: &Case| case.id().ends_with(['0', '1', '2', '3', '4']);
    let explanation = run(&suite, fails);
    let report = report(&explanation);
    let names =
        |cause: &Value, case: &Case| cause["cases"].as_array().unwrap().contains(&json!(case.id()));
    for case in suite.cases() {
        let is_named = report["causes"].as_array().unwrap().iter().any(|cause| names(cause, case));
        assert_eq!(is_named, fails(case), "{}", case.id());
    }
    assert_eq!(settled(&explanation), [""; 0]);
    assert!(explanation.is_ambiguous() && explanation.follow_up().unwrap().cases().len() <= 20);
}

#[test]
fn ids_are_found_in_any_name_and_a_strange_one_is_an_error() {
    let suite = shipping().generate(&quick()).unwrap();
    let [a, b, c] = [0, 1, 2].map(|at| suite.cases()[at].id());
    let names = [format!("one [{a}]"), format!("two > {b}: x_0123456789ab"), format!("three/{c}")];
    let results = names.iter().map(|name| (&**name, true));
    let explanation = suite.explain(results.chain([("other", false)])).unwrap();
    assert!(explanation.to_string().starts_with("Fee: 0 of 3 cases failed, and "));
    assert_eq!(explanation.warnings().len(), 1);

    let error = suite.explain([(a, true), ("t[x_0123456789ab]", true)]).unwrap_err();
    assert!(error.to_string().contains("no case of Fee has the id `x_0123456789ab`"));
    assert!(suite.explain([("t.py", false)]).unwrap_err().to_string().contains("`t.py`"));
}

#[test]
fn a_follow_up_adds_its_results_to_the_earlier_ones() {
    let suite = uniform(10, 4).generate(&quick()).unwrap();
    let first = inputs(&suite.cases()[3]);
    let fault = json!({ "c2": first["c2"], "c7": first["c7"] });
    let fails = |case: &Case| has(case, &fault);
    let more = run(&suite, fails).follow_up().unwrap();
    let second = run(&more, fails);
    assert_eq!((causes(&second), second.is_ambiguous()), (vec![fault.clone()], false));
    let all = suite.cases().len() + more.cases().len();
    assert!(second.to_string().contains(&format!(" of {all} cases failed")), "{second}");

    let both = suite.cases().iter().chain(more.cases());
    let again = more.explain(both.map(|case| (case.id().to_owned(), !fails(case)))).unwrap();
    assert_eq!(again.to_json(), second.to_json());
}

#[test]
fn candidates_that_the_spec_makes_equal_are_one() {
    let columns = json!([
        { "name": "zone", "values": ["home", "eu"] },
        { "name": "express", "type": "boolean" },
        { "name": "size", "values": ["s", "m", "l", "xl"] },
    ]);
    let suite = generate(columns, json!({ "constraints": ["if zone == 'home' then not express"] }));
    let express = json!({ "express": true });
    let explanation = run(&suite, |case| has(case, &express));
    assert!(!explanation.is_ambiguous(), "{explanation}");
    assert_eq!(causes(&explanation), [express]);
}

fn rental() -> Suite {
    let maybe = |name| json!({ "name": name, "values": { "min": 1, "max": 9 }, "optional": true, "nullable": true });
    let columns = json!([
        { "name": "days", "values": { "min": 1, "max": 20 } },
        { "name": "start", "type": "date", "values": { "min": "2025-01-01", "max": "2025-12-31" } },
        { "name": "driver", "values": { "minLength": 1, "maxLength": 11 } },
        { "name": "car", "values": ["mini", "van", "estate", "coupe", "bus"] },
        maybe("pickup"),
        maybe("dropoff"),
    ]);
    generate(columns, json!({ "strength": 2, "telling": "none" }))
}

/// The settled causes after as many follow-ups as `rounds`, each of which keeps the results so far.
fn settled_after(rounds: usize, fault: impl Fn(&Value) -> bool) -> Vec<String> {
    let fails = |case: &Case| case.is_valid() && fault(&inputs(case));
    let mut explanation = run(&rental(), fails);
    for _ in 0..rounds {
        let more = explanation.follow_up().unwrap();
        if !more.cases().is_empty() {
            explanation = run(&more, fails);
        }
    }
    settled(&explanation)
}

#[test]
fn classes_and_ranges_are_causes() {
    let half_given = |it: &Value| !it["pickup"].is_null() && it["dropoff"].is_null();
    assert_eq!(settled_after(0, half_given), ["pickup given & dropoff missing (absent or null)"]);
    assert_eq!(settled_after(0, |it| it["days"].as_i64() > Some(12)), ["days at least 19"]);
    assert_eq!(
        settled_after(0, |it| it["start"].as_str() < Some("2025-03")),
        ["start at most 2025-01-02"]
    );
    assert_eq!(settled_after(0, |it| it["days"] != 1 && it["days"] != 20), ["days from 2 to 19"]);
    let large = settled_after(0, |it| it["car"] == "van" || it["car"] == "bus");
    assert!(["car = van or bus", "car = bus or van"].contains(&&*large.concat()), "{large:?}");
}

#[test]
fn a_weekday_or_a_sort_of_character_is_a_cause() {
    let columns = json!([
        { "name": "day", "values": { "min": "2020-01-01", "max": "2030-12-31" } },
        { "name": "name", "type": "string" },
    ]);
    let suite = generate(columns, json!({ "telling": "many", "strength": 2 }));
    let text = |case: &Case, key| inputs(case)[key].as_str().unwrap().to_owned();
    let is_sunday = |case: &Case| {
        let day = text(case, "day").parse::<jiff::civil::Date>().unwrap();
        day.weekday() == jiff::civil::Weekday::Sunday
    };
    assert_eq!(settled(&run(&suite, |it| it.is_valid() && is_sunday(it))), ["day on a Sunday"]);
    let spaces = settled(&run(&suite, |it| it.is_valid() && text(it, "name").contains(' ')));
    assert_eq!(spaces, ["name with a space"]);
}

#[test]
fn follow_ups_find_where_a_range_ends() {
    assert_eq!(settled_after(1, |it| it["days"].as_i64() > Some(3)), ["days above 3"]);
    let is_long = |it: &Value| it["driver"].as_str().unwrap().chars().count() > 8;
    assert_eq!(settled_after(1, is_long), ["driver of length above 8"]);
    let is_early = |it: &Value| it["start"].as_str() < Some("2025-03");
    assert_eq!(settled_after(3, is_early), ["start below 2025-03-01"]);
}

#[test]
fn one_follow_up_finds_the_end_of_a_range_behind_another_cause() {
    let columns = json!([
        { "name": "days", "values": { "min": 1, "max": 14 } },
        { "name": "car", "values": ["mini", "van", "estate", "coupe", "bus"] },
        { "name": "gps", "type": "boolean" },
    ]);
    let include = json!([{ "days": 7, "car": "van" }]);
    let suite = generate(columns, json!({ "strength": 3, "telling": "none", "include": include }));
    // Only vans are tried for 7 days. They all fail, which says nothing of where the range ends.
    let is_run = |case: &&Case| inputs(case)["days"] != 7 || inputs(case)["car"] == "van";
    for limit in [4, 10] {
        for (side, order) in [("below", Ordering::Less), ("above", Ordering::Greater)] {
            let fails = |case: &Case| {
                let it = inputs(case);
                let is_beyond = it["days"].as_i64().cmp(&Some(limit)) == order;
                case.is_valid() && (is_beyond || it["car"] == "van")
            };
            let results = suite.cases().iter().filter(is_run).map(|case| (case.id(), !fails(case)));
            let more = suite.explain(results).unwrap().follow_up().unwrap();
            let causes = settled(&run(&more, fails));
            assert!(causes.contains(&format!("days {side} {limit}")), "{side} {limit}: {causes:?}");
        }
    }
}

#[test]
fn an_invalid_case_that_a_valid_cause_may_fail_is_not_blamed() {
    let suite = shipping().generate(&quick()).unwrap();
    // The subject checks the weight, crashes for one zone, and only then checks the rule.
    let broken = suite.cases().iter().find(|case| case.id().starts_with("breaks")).unwrap();
    let zone = json!({ "zone": inputs(broken)["zone"] });
    let fails =
        |case: &Case| has(case, &zone) && (case.is_valid() || case.id().starts_with("breaks"));
    let explanation = run(&suite, fails);
    assert_eq!(settled(&explanation), [format!("zone = {}", zone["zone"].as_str().unwrap())]);
}

/// The results of tests named like `pattern`, with `KIND` and `ID` filled in. `wrong` fails.
fn named(suite: &Suite, pattern: &str, kinds: [&str; 2], wrong: &str) -> Vec<(String, bool)> {
    let result = |case: &Case| {
        let name = pattern.replace("KIND", kinds[usize::from(!case.is_valid())]);
        (name.replace("ID", case.id()), !case.id().starts_with(wrong))
    };
    suite.cases().iter().map(result).collect()
}

fn floors(name: &str, max: u32) -> Suite {
    let columns = json!([{ "name": "floor", "values": { "min": 1, "max": max } }]);
    read(&json!({ "name": name, "columns": columns })).generate(&quick()).unwrap()
}

#[test]
fn each_spec_gets_its_own_results_though_the_ids_are_the_same() {
    let [lift, stairs, tower] =
        [("Lift", 6), ("Stairs", 6), ("Tower", 60)].map(|it| floors(it.0, it.1));
    for (pattern, kinds) in [
        ("tests/test_NAME.py::test_KIND[ID]", ["accepts", "rejects"]),
        ("all.test.ts::NAME > KIND: a reason [ID]", ["accepts", "rejects"]),
        ("NAME KIND: a reason [ID]", ["accepts", "rejects"]),
        ("house::tests::NAME::KIND::ID", ["valid", "invalid"]),
    ] {
        let of = |suite: &Suite, wrong| {
            named(suite, &pattern.replace("NAME", suite.name()), kinds, wrong)
        };
        let results = [of(&lift, "none"), of(&stairs, "floor_6"), of(&tower, "none")].concat();
        let explain = |suite: &Suite| suite.explain(results.clone()).unwrap();
        assert_eq!(explain(&lift).to_string(), "Lift: 0 of 7 cases failed", "{pattern}");
        assert_eq!(explain(&tower).to_string(), "Tower: 0 of 7 cases failed", "{pattern}");
        assert_eq!(settled(&explain(&stairs)), ["floor = 6"], "{pattern}");
    }
}

#[test]
fn two_functions_under_one_spec_are_explained_apart() {
    let suite = floors("Lift", 6);
    for pattern in ["house::NAME::KIND::ID", "t.py::test_NAME[ID]", "NAME ID"] {
        let of = |name, wrong| {
            named(&suite, &pattern.replace("NAME", name), ["valid", "invalid"], wrong)
        };
        let explanation =
            suite.explain([of("old", "none"), of("new", "floor_6")].concat()).unwrap();
        let (text, report) = (explanation.to_string(), report(&explanation));
        assert!(text.contains("old: 0 of 7 cases failed\n\nLift, in "), "{text}");
        assert!(text.contains("new: 1 of 7 cases failed\n\nCause:"), "{text}");
        assert!(report["causes"][0]["group"].as_str().unwrap().ends_with("new"));
        assert_eq!((&report["failed"], &report["groups"][0]["causes"]), (&json!(1), &json!([])));
        assert!(explanation.warnings().is_empty());
    }
}

#[test]
fn a_case_that_passed_and_failed_is_no_evidence() {
    let suite = floors("Lift", 6);
    let again = (suite.cases()[2].id(), false);
    let results = suite.cases().iter().map(|case| (case.id(), true)).chain([again]);
    let explanation = suite.explain(results).unwrap();
    assert_eq!(
        explanation.to_string(),
        "Lift: 0 of 6 cases failed, and 1 more both passed and failed"
    );
    assert_eq!(report(&explanation)["flaky"], json!([again.0]));
}

#[test]
fn a_follow_up_repeats_a_failure_that_no_new_case_can_replace() {
    let columns = json!([
        { "name": "weight", "values": { "min": 1, "max": 30 } },
        { "name": "zone", "values": ["home", "eu"] },
        { "name": "express", "type": "boolean" },
    ]);
    let outcomes =
        json!([{ "when": "zone == 'home' and weight < 8", "returns": 0 }, { "returns": 4 }]);
    let spec = read(&spec_of(columns, json!({ "outcomes": outcomes })));
    let fault = json!({ "weight": 8, "zone": "home" });
    let explanation = settle(&spec, &spec.generate(&quick()).unwrap(), |case| has(case, &fault));
    assert_eq!(causes(&explanation)[0], fault, "{explanation}");
}

/// Explains a run in the suite's order, in which the subject remembers the cases that passed.
fn run_in_order(fails: impl Fn(&Value, &[Value]) -> bool, message: &str) -> Value {
    let suite = read(&json!({ "name": "Join", "telling": "none", "columns": [
        { "name": "email", "values": { "format": "email" } },
        { "name": "age", "values": { "min": 18, "max": 120 } },
        { "name": "plan", "values": ["free", "pro", "team"] },
    ] }))
    .generate(&Options::default())
    .unwrap();
    let (mut kept, mut reported) = (Vec::new(), Vec::new());
    for case in suite.cases() {
        let has_passed = !case.is_valid() || !fails(&inputs(case), &kept);
        kept.extend(has_passed.then(|| inputs(case)));
        reported.push(casewise::explain::Reported {
            name: case.id(),
            passed: Some(has_passed),
            message,
        });
    }
    report(&casewise::explain::explain_run(&suite, &reported, &|_, _| None).unwrap())
}

#[test]
fn no_value_is_blamed_for_what_order_or_repetition_explains() {
    let taken = run_in_order(|it, kept| kept.iter().any(|old| old["email"] == it["email"]), "");
    assert_eq!((&taken["causes"], &taken["order"][0]["repeated"]), (&json!([]), &json!("email")));
    assert_eq!(taken["failed"], taken["order"][0]["cases"].as_array().unwrap().len());
    for (quota, message) in [(7, ""), (12, "Too Many Requests")] {
        let spent = run_in_order(|_, kept| kept.len() >= quota, message);
        assert_eq!(spent["causes"], json!([]));
        assert_eq!(spent["failed"], spent["order"][0]["cases"].as_array().unwrap().len());
    }
    let limit = run_in_order(|it, _| it["age"] == 120, "");
    assert_eq!((&limit["causes"][0]["inputs"], limit.get("order")), (&json!({ "age": 120 }), None));
}

#[test]
fn repetition_is_not_blamed_where_first_uses_fail_as_often() {
    let broken = run_in_order(|it, _| it["plan"] != "pro" || it["age"] != 18, "");
    assert_eq!(broken.get("order"), None);
    let columns = |cause: &Value| cause["conditions"][0]["column"].clone();
    let blamed: Vec<_> = broken["causes"].as_array().unwrap().iter().take(2).map(columns).collect();
    assert!(blamed.contains(&json!("age")) && blamed.contains(&json!("plan")), "{broken}");
}
