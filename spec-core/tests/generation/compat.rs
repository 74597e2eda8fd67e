//! Specs written for testing-mcp-vitest give that tool's cases, but for its faults.

use std::collections::BTreeSet;
use std::path::PathBuf;

use casewise::{Options, Spec, Suite};
use serde_json::{Value, json};

use crate::shared_data::shared;
use crate::{inputs, inputs_where};

fn suite(folder: &std::path::Path, name: &str) -> Suite {
    let suite = Spec::from_path(folder.join("specs").join(name))
        .unwrap()
        .generate(&Options::default())
        .unwrap();
    assert!(suite.warnings().is_empty(), "{name}");
    suite
}

fn compat() -> Option<PathBuf> {
    shared("compat")
}

#[test]
fn the_samples_give_the_same_cases() {
    let Some(folder) = compat() else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("specs-expected.json")).unwrap())
            .unwrap();
    let mut compared = 0;
    for (name, cases) in expected.as_object().unwrap() {
        if ["prompt-price.json", "prompt-temperature.json"].contains(&name.as_str()) {
            continue;
        }
        let theirs = cases
            .as_array()
            .unwrap()
            .iter()
            .map(|case| (case["inputs"].to_string(), case["valid"] == true));
        let suite = suite(&folder, name);
        let ours: Vec<_> =
            suite.cases().iter().map(|case| (inputs(case).to_string(), case.is_valid())).collect();
        assert_eq!(ours.len(), theirs.len(), "{name}");
        assert_eq!(BTreeSet::from_iter(ours), theirs.collect(), "{name}");
        compared += 1;
    }
    assert_eq!(compared, 13);
}

#[test]
fn decimals_get_their_own_step() {
    let Some(folder) = compat() else { return };
    let values = |name, key, is_valid| {
        Value::from_iter(
            inputs_where(&suite(&folder, name), is_valid).iter().map(|inputs| inputs[key].clone()),
        )
    };
    assert_eq!(
        values("prompt-price.json", "price", true),
        json!([0.01, 0.02, 500000, 999999.98, 999999.99])
    );
    assert_eq!(values("prompt-price.json", "price", false), json!([0, 1000000]));
    assert_eq!(
        values("prompt-temperature.json", "temperature", true),
        json!([-273.15, -273.14, 2752.42, 5777.99, 5778, 0, 0.01, -0.01])
    );
    assert_eq!(values("prompt-temperature.json", "temperature", false), json!([-273.16, 5778.01]));
}

#[test]
fn four_columns_are_pairwise_with_single_negatives() {
    let Some(folder) = compat() else { return };
    let suite = suite(&folder, "prompt-user-profile.json");
    // 5 ages by 10 scores; and 2 + 5 + 4 + 4 invalid values.
    assert_eq!((inputs_where(&suite, true).len(), inputs_where(&suite, false).len()), (50, 15));
    assert_eq!(suite.coverage().covered(), 5 * 10 + 5 * 3 + 5 * 2 + 10 * 3 + 10 * 2 + 3 * 2);
}
