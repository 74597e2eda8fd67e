//! Seeded random schemas, with every supported keyword.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde_json::{Map, Value, json};

use crate::{assert_is_right, cases, generate, validator};

const KEYS: [&str; 4] = ["a", "b", "c", "d"];
const PATTERNS: [&str; 4] = ["^[a-z]+$", "^a", "[0-9]{2}", "^[a-c]{1,3}[0-9]?$"];
const TYPES: [&str; 7] = ["integer", "number", "string", "boolean", "array", "object", "null"];

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }

    fn several(
        &mut self,
        least: usize,
        most: usize,
        mut each: impl FnMut(&mut Dice) -> Value,
    ) -> Value {
        (0..least + self.below(most - least + 1)).map(|_| each(self)).collect()
    }

    fn keys(&mut self, chance: usize) -> Vec<&'static str> {
        KEYS.into_iter().filter(|_| self.percent(chance)).collect()
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 7 } else { 9 }) {
            0..3 => json!(self.below(30) as i64 - 6),
            3 => self.pick(&[json!(2.5), json!(-0.25), json!(true), json!(false), Value::Null]),
            4..7 => {
                json!(self.pick(&["", "a", "ab", "abc1", "12345", "x@example.com", "2024-02-29"]))
            }
            7 => self.several(0, 3, |dice| dice.value(depth - 1)),
            _ => self.object(depth - 1),
        }
    }

    fn object(&mut self, depth: usize) -> Value {
        self.keys(60)
            .into_iter()
            .map(|key| (key.to_owned(), self.value(depth)))
            .collect::<Map<_, _>>()
            .into()
    }

    fn schema(&mut self, depth: usize) -> Value {
        let kind = self.pick(&TYPES[..if depth == 0 { 4 } else { 6 }]);
        match self.below(20) {
            0 => json!({ "enum": self.several(1, 4, |dice| dice.value(0)) }),
            1 => json!({ "const": self.value(depth.min(1)) }),
            2 if depth > 0 => json!({ "$ref": "#/$defs/shared" }),
            3 | 4 if depth > 0 => {
                json!({ self.pick(&["anyOf", "oneOf"]): self.several(2, 3, |dice| dice.schema(depth - 1)) })
            }
            _ => {
                let mut schema = self.limits(kind, depth);
                schema["type"] = match self.pick(&TYPES) {
                    other if other != kind && self.percent(15) => json!([kind, other]),
                    _ => json!(kind),
                };
                schema
            }
        }
    }

    fn names(&mut self) -> Value {
        match self.below(3) {
            0 => json!({ "pattern": self.pick(&PATTERNS) }),
            1 => json!({ "enum": ["a", "b", "c", "e"] }),
            _ => json!({ "type": "string", "minLength": 1, "maxLength": 1 + self.below(9) }),
        }
    }

    /// Keywords for one type, without saying the type.
    fn limits(&mut self, kind: &str, depth: usize) -> Value {
        let (low, below) = (self.below(12), depth.saturating_sub(1));
        let mut keywords: Vec<(usize, &str, Value)> = match kind {
            "integer" | "number" => vec![
                (
                    50,
                    self.pick(&["minimum", "exclusiveMinimum"]),
                    json!(low as f64 - self.pick(&[3.0, 3.0, 2.5])),
                ),
                (50, self.pick(&["maximum", "exclusiveMaximum"]), json!(low + self.below(20))),
                (20, "multipleOf", self.pick(&[json!(2), json!(3), json!(5), json!(0.5)])),
            ],
            "string" => vec![
                (40, "minLength", json!(low % 5)),
                (40, "maxLength", json!(low % 5 + self.below(12))),
                (25, "pattern", json!(self.pick(&PATTERNS))),
                (8, "format", json!(self.pick(&["email", "date", "uuid", "ipv4"]))),
            ],
            "array" => vec![
                (40, "minItems", json!(low % 3)),
                (40, "maxItems", json!(low % 3 + self.below(4))),
                (25, "uniqueItems", json!(true)),
                (80, "items", self.schema(below)),
                (20, "prefixItems", self.several(1, 2, |dice| dice.schema(below))),
            ],
            "object" => vec![
                (
                    90,
                    "properties",
                    self.keys(60)
                        .into_iter()
                        .map(|key| (key.to_owned(), self.schema(below)))
                        .collect::<Map<_, _>>()
                        .into(),
                ),
                (70, "required", json!(self.keys(30))),
                (
                    20,
                    "additionalProperties",
                    if self.percent(70) { json!(false) } else { self.schema(0) },
                ),
                (12, "dependentRequired", json!({ self.pick(&KEYS): self.keys(30) })),
                (10, "minProperties", json!(1 + low % 3)),
                (10, "maxProperties", json!(1 + self.below(4))),
                (10, "propertyNames", self.names()),
                (10, "patternProperties", json!({ self.pick(&PATTERNS): self.schema(0) })),
                (
                    4,
                    "unevaluatedProperties",
                    if self.percent(70) { json!(false) } else { self.schema(0) },
                ),
            ],
            _ => Vec::new(),
        };
        keywords.retain(|keyword| self.percent(keyword.0));
        let mut schema: Value = keywords
            .into_iter()
            .map(|(_, key, value)| (key.to_owned(), value))
            .collect::<Map<_, _>>()
            .into();
        match self.below(if depth == 0 { 1 } else { 16 }) {
            1..4 => {
                schema[self.pick(&["allOf", "anyOf", "oneOf"])] =
                    self.several(2, 2, |dice| dice.limits(kind, below))
            }
            4 => schema["not"] = self.limits(kind, below),
            5 => {
                for key in &["if", "then", "else"][..2 + self.below(2)] {
                    schema[key] = self.limits(kind, below);
                }
            }
            _ => {}
        }
        schema
    }
}

#[test]
fn labels_are_right_and_nearly_all_are_served() {
    let count = std::env::var("PROPTEST_CASES").map_or(150, |text| text.parse().unwrap());
    let (mut satisfiable, mut unserved) = (0, Vec::new());
    for seed in 0..count {
        let mut dice = Dice(Pcg32::new(seed, 0));
        let mut schema = dice.limits("object", 2);
        schema["type"] = json!("object");
        schema["$defs"] = json!({ "shared": dice.schema(0) });
        let (validator, suite) = (validator(&schema), generate(&schema));
        let probes: Vec<bool> = (0..300).map(|_| validator.is_valid(&dice.object(2))).collect();
        let labels: Vec<bool> =
            suite.iter().flat_map(cases).map(|(_, is_valid)| is_valid).collect();
        match &suite {
            Ok(suite) => assert_is_right(&schema, suite),
            Err(error) => assert!(
                !error.to_string().contains("wrong label")
                    && !error.to_string().contains("fault in"),
                "{schema}\n{error}"
            ),
        }
        let is_refused =
            suite.as_ref().is_err_and(|error| error.to_string().contains("not supported"));
        if !is_refused && (probes.contains(&true) || labels.contains(&true)) {
            satisfiable += 1;
            if !labels.contains(&true) || (probes.contains(&false) && !labels.contains(&false)) {
                unserved.push(format!(
                    "{schema}\n{:?}",
                    suite.err().map(|error| error
                        .diagnostics()
                        .iter()
                        .find(|each| each.is_error())
                        .unwrap()
                        .message()
                        .to_owned())
                ));
            }
        }
    }
    println!("{} of {satisfiable} were not served:\n{}", unserved.len(), unserved.join("\n"));
    assert!(satisfiable * 2 > count && unserved.len() as u64 * 100 <= satisfiable * 3);
}

#[test]
fn labels_are_right_where_parts_are_shared_and_recursive() {
    let count = std::env::var("PROPTEST_CASES").map_or(16, |text| text.parse().unwrap());
    // Lists of lists of lists make any schema a large one.
    let bulky = (0..6).fold(json!(false), |items, _| json!({ "type": "array", "items": items }));
    let shared = json!({ "$ref": "#/$defs/shared" });
    let mut served = 0;
    for seed in 0..count {
        let mut dice = Dice(Pcg32::new(seed, 1));
        let mut part = dice.limits("object", 2);
        part["properties"]["e"] = json!({ "oneOf": [shared, dice.schema(1)] });
        let mut properties = json!({ "one": shared, "all": { "type": "array", "items": shared } });
        if seed % 4 != 0 {
            properties["bulk"] = bulky.clone();
        }
        let schema = json!({ "properties": properties, "$defs": { "shared": part } });
        match generate(&schema) {
            Ok(suite) => {
                assert_is_right(&schema, &suite);
                served += 1;
            }
            Err(error) => assert!(error.to_string().contains("not supported"), "{schema}\n{error}"),
        }
    }
    assert!(served * 10 >= count * 8);
}
