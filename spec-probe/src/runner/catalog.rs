//! The tools that a server lists, with their schemas compiled when first needed.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use jsonschema::Validator;
use serde_json::Value;

use crate::suite::compile_schema;

/// Empty where the server would not list its tools.
#[derive(Default)]
pub(crate) struct Catalog {
    tools: BTreeMap<String, Tool>,
}

pub(crate) struct Tool {
    definition: Value,
    pub is_listed_twice: bool,
    input: OnceCell<Option<Validator>>,
    output: OnceCell<Option<Validator>>,
}

impl Catalog {
    pub fn new(definitions: Vec<Value>) -> Catalog {
        let mut tools = BTreeMap::<String, Tool>::new();
        for definition in definitions {
            let name = definition["name"].as_str().unwrap_or_default().to_owned();
            let (input, output) = (OnceCell::new(), OnceCell::new());
            tools.entry(name).and_modify(|tool| tool.is_listed_twice = true).or_insert(Tool {
                definition,
                is_listed_twice: false,
                input,
                output,
            });
        }
        Catalog { tools }
    }

    pub fn get(&self, name: &str) -> Option<&Tool> {
        self.tools.get(name)
    }

    pub fn lacks(&self, name: &str) -> bool {
        !self.tools.is_empty() && !self.tools.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tools.keys().map(String::as_str)
    }
}

impl Tool {
    pub fn input_schema(&self) -> &Value {
        &self.definition["inputSchema"]
    }

    pub fn input_validator(&self) -> Option<&Validator> {
        self.input.get_or_init(|| compile_schema(self.input_schema()).ok()).as_ref()
    }

    pub fn output_validator(&self) -> Option<&Validator> {
        let compile = || compile_schema(self.definition.get("outputSchema")?).ok();
        self.output.get_or_init(compile).as_ref()
    }
}
