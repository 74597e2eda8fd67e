//! Specs at the edge of what can be written.

use casewise::Spec;

#[test]
fn any_number_of_trailing_zeros_gets_a_step_that_can_be_used() {
    for (zeros, step) in [(2, "0.01".to_owned()), (70_000, format!("0.{}1", "0".repeat(27)))] {
        let values = format!(r#"{{"min": 1.{}, "max": 5}}"#, "0".repeat(zeros));
        let text = format!(r#"{{"name": "A", "columns": [{{"name": "x", "values": {values}}}]}}"#);
        let spec = Spec::from_str(&text).unwrap();
        assert_eq!(spec.warnings()[0].hint(), format!(r#"for a finer one, add "step": {step}"#));
    }
}
