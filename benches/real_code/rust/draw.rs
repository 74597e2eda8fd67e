//! Prints the examples that proptest would try. Arguments: domain, seed, count.

use proptest::prelude::*;
use proptest::strategy::Union;
use proptest::test_runner::{RngSeed, TestRunner};
use proptest::{collection, option, sample, string};
use serde_json::{Value, json};

fn strategy_of(domain: &Value) -> BoxedStrategy<Value> {
    let number = |key: &str| domain[key].as_i64().unwrap();
    let list = |key: &str| domain[key].as_array().unwrap();
    match domain["kind"].as_str().unwrap() {
        "choice" => sample::select(list("values").clone()).boxed(),
        "integer" => (number("min")..=number("max")).prop_map(Value::from).boxed(),
        "fixed" => {
            let scale = number("scale") as f64;
            (number("min")..=number("max"))
                .prop_map(move |steps| json!(steps as f64 / scale))
                .boxed()
        }
        // proptest has no dates, so rust_tools.py turns them into numbers of days and back.
        "date" => (number("min")..=number("max")).prop_map(|day| json!({ "$day": day })).boxed(),
        // `\PC` is the alphabet of `any::<String>()`.
        "text" => matching(&format!(r"\PC{{{},{}}}", number("min"), number("max"))),
        "pattern" => matching(
            domain["pattern"].as_str().unwrap().trim_start_matches('^').trim_end_matches('$'),
        ),
        "list" => {
            let sizes = number("min") as usize..=number("max") as usize;
            collection::vec(strategy_of(&domain["item"]), sizes).prop_map(Value::from).boxed()
        }
        "union" => Union::new(list("options").iter().map(strategy_of)).boxed(),
        "record" => {
            let fields = domain["fields"].as_object().unwrap().iter();
            let entries: Vec<_> = fields
                .map(|(name, field)| {
                    entry_of(name.clone(), field, list("optional").contains(&json!(name)))
                })
                .collect();
            entries.prop_map(|drawn| Value::Object(drawn.into_iter().flatten().collect())).boxed()
        }
        kind => panic!("no strategy for {kind}"),
    }
}

fn entry_of(
    name: String,
    domain: &Value,
    optional: bool,
) -> BoxedStrategy<Option<(String, Value)>> {
    let entry = strategy_of(domain).prop_map(move |value| (name.clone(), value));
    if optional { option::of(entry).boxed() } else { entry.prop_map(Some).boxed() }
}

fn matching(pattern: &str) -> BoxedStrategy<Value> {
    string::string_regex(pattern).unwrap().prop_map(Value::from).boxed()
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let strategy = strategy_of(&serde_json::from_str(&arguments[1]).unwrap());
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(arguments[2].parse().unwrap()),
        cases: arguments[3].parse().unwrap(),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let print = |example| {
        println!("{example}");
        Ok(())
    };
    TestRunner::new(config).run(&strategy, print).unwrap();
}
