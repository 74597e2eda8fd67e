//! Specs at the edge of what can be written.

use casewise::{Case, Options, Spec};
use serde_json::json;

#[test]
fn any_number_of_trailing_zeros_gets_a_step_that_can_be_used() {
    for (zeros, step) in [(2, "0.01".to_owned()), (70_000, format!("0.{}1", "0".repeat(27)))] {
        let values = format!(r#"{{"min": 1.{}, "max": 5}}"#, "0".repeat(zeros));
        let text = format!(r#"{{"name": "A", "columns": [{{"name": "x", "values": {values}}}]}}"#);
        let spec = Spec::from_str(&text).unwrap();
        assert_eq!(spec.warnings()[0].hint(), format!(r#"for a finer one, add "step": {step}"#));
    }
}

fn counting(count: usize, width: usize) -> String {
    let names: Vec<String> = (0..width).map(|at| format!("c{at}")).collect();
    let columns: Vec<_> =
        names.iter().map(|name| json!({ "name": name, "type": "boolean" })).collect();
    let rule = format!("at_least({count}, {})", names.join(", "));
    json!({ "name": "A", "strength": "all", "columns": columns, "constraints": [rule] }).to_string()
}

#[test]
fn at_least_allows_exactly_the_rows_with_enough() {
    for (count, rows) in [32, 31, 26, 16, 6, 1].into_iter().enumerate() {
        let suite =
            Spec::from_str(&counting(count, 5)).unwrap().generate(&Options::default()).unwrap();
        assert_eq!(suite.cases().len(), rows);
        let has_enough = |case: &Case| case.inputs().to_string().matches("true").count() >= count;
        assert!(suite.cases().iter().all(has_enough));
    }
    assert_eq!(Spec::from_str(&counting(100, 200)).unwrap().warnings().len(), 0);
}
