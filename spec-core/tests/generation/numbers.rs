//! Extreme numbers, and how closely a result must match.

use casewise::{Case, Options, Spec, Suite, Value};

use crate::{tested, warnings};

const MAX: &str = "1.7976931348623157e308";

/// From text, because `serde_json` would round the numbers.
fn try_suite(columns: &[(&str, &str)], rest: &str) -> Result<Suite, casewise::Error> {
    let columns: Vec<String> =
        columns.iter().map(|(name, keys)| format!(r#"{{"name": "{name}", {keys}}}"#)).collect();
    let text = format!(r#"{{"name": "Subject", "columns": [{}], {rest}}}"#, columns.join(", "));
    Spec::from_str(&text)?.generate(&Options::default())
}

fn suite(columns: &[(&str, &str)], rest: &str) -> Suite {
    try_suite(columns, rest).unwrap()
}

/// The only case of a spec with this one value of `x`, and this formula.
fn case_for(x: &str, formula: &str) -> Case {
    let outcomes = format!(r#""outcomes": [{{"formula": "{formula}"}}]"#);
    suite(&[("x", &format!(r#""values": [{x}]"#))], &outcomes).cases()[0].clone()
}

fn case_with<'s>(suite: &'s Suite, column: &str, value: &str) -> &'s Case {
    let value: Value = value.parse().unwrap();
    suite.cases().iter().find(|case| case.inputs().get(column) == Some(&value)).unwrap()
}

fn allows(case: &Case, result: impl ToString) -> bool {
    case.allows(&result.to_string().parse().unwrap())
}

#[test]
fn extreme_numbers_are_listed_without_loss() {
    let (least, most) = (i128::MIN.to_string(), u128::MAX.to_string());
    let listed = ["0", "-0.0", "5e-324", MAX, &least, &most, r#""NaN""#, r#""-Infinity""#];
    assert_eq!(tested(&format!(r#""values": [{}]"#, listed.join(", "))).0, listed);
    assert_eq!(tested(r#""values": [-0, 1]"#).0, ["0", "1"]);
    assert_eq!(tested(r#""type": "number", "values": [-0, 1]"#).0, ["-0.0", "1"]);
}

#[test]
fn a_range_judges_extreme_numbers() {
    let values = format!(
        r#""values": {{"min": 0, "max": 9, "examples": [-0.0, 1e-40, -1e-40, {MAX}, "NaN", "Infinity"]}}"#
    );
    let suite = suite(&[("x", &values)], "");
    for (value, reason) in [
        ("-0.0", "is an example"),
        ("1e-40", "is an example"),
        ("-1e-40", "is below the minimum 0"),
        (MAX, "is above the maximum 9"),
        ("NaN", "is the float NaN, which is in no range"),
        ("inf", "is an infinite float, which is in no range"),
    ] {
        let case = case_with(&suite, "x", value);
        assert!(case.reason().ends_with(reason), "{}", case.reason());
        assert_eq!(case.is_valid(), reason == "is an example");
    }
    let refused = try_suite(&[("x", &format!(r#""values": {{"max": {MAX}}}"#))], "").unwrap_err();
    assert!(refused.diagnostics()[0].hint().contains("list it"), "{refused}");
}

#[test]
fn formulas_work_out_extreme_numbers() {
    let most = i128::MAX.to_string();
    for (x, formula, result) in [
        (&*most, "x - 1", &*(i128::MAX - 1).to_string()),
        (&most, "x % 10", "7"),
        (MAX, "x / 2", "8.9884656743115785e307"),
        ("1e-20", "x * x / 4", "2.5e-41"),
        ("1e-15", "x * x", "1e-30"),
        ("-0.0", "x == 0 and x >= 0", "true"),
        ("5e-324", "x > 0 and x < 1e-300", "true"),
        (r#""Infinity", 1"#, "1 - x", r#""-Infinity""#),
        (r#""Infinity", 1"#, "x - x", r#""NaN""#),
        (r#""Infinity", 1"#, "min(x, 5) + 1 / x", "5"),
        (r#""NaN", 1"#, "x != 1 and not (x < 1 or x >= 1) and x + 1 == 'NaN'", "true"),
    ] {
        let values = format!(r#""values": [{x}]"#);
        let suite =
            suite(&[("x", &values)], &format!(r#""outcomes": [{{"formula": "{formula}"}}]"#));
        let case = case_with(&suite, "x", x.split(',').next().unwrap());
        assert_eq!(case.returns().unwrap().to_string(), result, "{formula}");
    }
    for (x, formula) in [(&*most, "x * 7"), (MAX, "x * 2")] {
        let outcomes = format!(r#""outcomes": [{{"formula": "{formula}"}}]"#);
        let error = try_suite(&[("x", &format!(r#""values": [{x}]"#))], &outcomes).unwrap_err();
        assert!(error.to_string().contains("overflows in the case x_"), "{error}");
    }
}

/// Rust's own floats say which pairs each rule allows.
#[test]
fn rules_compare_extreme_numbers_as_floats_do() {
    type Rule = fn(f64, f64) -> bool;
    let values = r#""values": [-1e300, -0.0, 1e-300, 3, 1e200, "Infinity", "-Infinity", "NaN"]"#;
    let floats = [-1e300, -0.0, 1e-300, 3.0, 1e200, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let rules: [(&str, Rule); 5] = [
        ("a <= b", |a, b| a <= b),
        ("not (a < b)", |a, b| a.partial_cmp(&b) != Some(std::cmp::Ordering::Less)),
        ("a != b", |a, b| a != b),
        ("a + b > 5", |a, b| a + b > 5.0),
        ("a * b > 7", |a, b| a * b > 7.0),
    ];
    for (rule, holds) in rules {
        let suite = suite(&[("a", values), ("b", values)], &format!(r#""rules": ["{rule}"]"#));
        for case in suite.cases() {
            let [a, b] = ["a", "b"].map(|name| {
                case.inputs().get(name).unwrap().to_string().trim_matches('"').parse().unwrap()
            });
            assert_eq!(case.is_valid(), holds(a, b), "{rule}: {}", case.inputs());
        }
        let pairs = floats.iter().flat_map(|&a| floats.map(|b| holds(a, b)));
        let valid = suite.cases().iter().filter(|case| case.is_valid());
        assert_eq!(valid.count(), pairs.filter(|&holds| holds).count(), "{rule}");
        assert!(suite.cases().iter().any(|case| !case.is_valid()), "{rule}");
    }
}

#[test]
fn an_extreme_number_finds_its_partner_in_a_range() {
    let columns = [
        ("x", r#""values": [1e-40, 1e40, "Infinity"]"#),
        ("y", r#""values": {"min": 0, "max": 1000}"#),
    ];
    let suite = suite(&columns, r#""constraints": ["x + y > 37", "y < 39", "y > 30"]"#);
    let partner = case_with(&suite, "x", "1e-40").inputs().get("y").unwrap().as_i64();
    assert!(matches!(partner, Some(37 | 38)));
    assert!(case_with(&suite, "x", "1e40").is_valid() && case_with(&suite, "x", "inf").is_valid());
    assert!(!warnings(&suite).iter().any(|warning| warning.contains("was found")));
}

#[test]
fn any_float_result_can_be_checked() {
    let tiny = case_for("1e-20", "x * x * 3");
    assert!(allows(&tiny, 1e-20 * 1e-20 * 3.0));
    for wrong in [0.0, 3.1e-40, f64::MAX, 5e-324, f64::NAN, f64::NEG_INFINITY] {
        assert!(!allows(&tiny, wrong), "{wrong}");
    }
    let outcomes = r#""outcomes": [{"when": "x == 1", "returns": -0.0}, {"returns": "NaN"}]"#;
    let suite = suite(&[("x", r#""values": [1, 2]"#)], outcomes);
    let (zero, nan) = (case_with(&suite, "x", "1"), case_with(&suite, "x", "2"));
    assert!(allows(zero, -0.0) && !allows(zero, 0.0));
    assert!(allows(nan, f64::NAN) && !allows(nan, f64::INFINITY));
}

#[test]
fn whole_results_of_whole_inputs_are_exact() {
    let n: u128 = 1 << 60;
    for ty in ["", r#""type": "integer","#] {
        let column = format!(r#"{ty} "values": {{"min": 0, "max": {n}}}"#);
        for (formula, result) in [
            ("n * 12 + 1", n * 12 + 1),
            ("n * (n + 1) / 2", n * (n + 1) / 2),
            ("floor(n / 7)", n / 7),
            ("n % 1000", n % 1000),
            ("if n > 5 then 3 else n * 0.5", 3),
        ] {
            let outcomes = format!(r#""outcomes": [{{"formula": "{formula}"}}]"#);
            let suite = suite(&[("n", &column)], &outcomes);
            let case = case_with(&suite, "n", &n.to_string());
            assert!(allows(case, result) && !allows(case, result + 1), "{formula}");
        }
    }
}

#[test]
fn a_huge_input_does_not_excuse_a_wrong_result() {
    for (x, formula, right, wrong) in [
        ("1e20", "min(x, 2.5)", 2.5, 2.5001),
        ("1e20", "x / 3e19", 1e20 / 3e19, 3.3334),
        ("1e20", "if x < 0 then x else 0.25", 0.25, 0.2501),
        ("1000000000000000.5", "x % 4", 0.5, 0.5001),
        ("123456789012.34", "x + 0.01", 123456789012.34 + 0.01, 123456789012.34),
        ("1", "987654321098.76", 987654321098.76, 987654321098.77),
        ("5e-324", "x * 2", 1e-323, 0.0),
    ] {
        let case = case_for(x, formula);
        assert!(allows(&case, right) && !allows(&case, wrong), "{formula}");
    }
}

#[test]
fn right_float_code_is_allowed() {
    type Subject = fn(f64) -> f64;
    let subjects: [(&str, Subject); 7] = [
        ("x * 0.1 * 10", |x| x * 0.1 * 10.0),
        ("x / 3 * 3", |x| x / 3.0 * 3.0),
        ("x * 9 / 5 + 32", |x| x * 1.8 + 32.0),
        ("x * 7 / 100", |x| x * 0.07),
        ("(x - 12570) * 0.2", |x| x * 0.2 - 2514.0),
        ("x * 0.1", |x| x - x * 0.9),
        ("x * 0.3 - x / 10 * 3", |x| x * 0.3 - x / 10.0 * 3.0),
    ];
    for x in ["3", "100", "12570", "12570.01", "0.07", "987654321", "4503599627370497", "1.1e300"] {
        for (formula, subject) in subjects {
            assert!(allows(&case_for(x, formula), subject(x.parse().unwrap())), "{formula}: {x}");
        }
    }
}
