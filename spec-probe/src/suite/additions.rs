//! The key `casewise` of a suite: settings that MCPeak's format does not have.

use std::collections::BTreeMap;

use jsonschema::Validator;
use serde_json::Value;

use super::mistakes::{Mistakes, Place};

/// Version 2 added a case's `control` and `fresh`.
pub(crate) const VERSION: u64 = 2;

#[derive(Default)]
pub(crate) struct Additions {
    /// After a crash or a timeout, connect again and go on.
    pub restart: bool,
    errors: Option<ErrorRule>,
    tools: BTreeMap<String, ToolSettings>,
}

struct ToolSettings {
    errors: Option<ErrorRule>,
    output_schema: Option<Validator>,
}

/// Whether an error in reply to valid input fails the case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ErrorRule {
    /// Never.
    Allowed,
    /// Where it is an exception, and not a refusal on purpose.
    Deliberate,
    /// Where there is evidence of a fault.
    Judged,
    /// Always.
    Forbidden,
}

impl Additions {
    /// The nearest rule wins: the assertion's, the tool's, then the suite's.
    pub fn error_rule(&self, tool: &str, own: Option<ErrorRule>) -> ErrorRule {
        own.or_else(|| self.tools.get(tool)?.errors).or(self.errors).unwrap_or(ErrorRule::Judged)
    }

    pub fn output_schema(&self, tool: &str) -> Option<&Validator> {
        self.tools.get(tool)?.output_schema.as_ref()
    }

    pub(super) fn read(value: &Value, place: &Place, mistakes: &mut Mistakes) -> Option<Additions> {
        let object = mistakes.object(Some(value), place)?;
        mistakes.version(object.get("version"), &place.key("version"), VERSION);
        mistakes.only_keys(object, place, &["version", "generated", "restart", "errors", "tools"]);
        if let Some(generated) = object.get("generated") {
            mistakes.text(Some(generated), &place.key("generated"));
        }
        let restart =
            object.get("restart").and_then(|flag| mistakes.flag(Some(flag), &place.key("restart")));
        let errors = ErrorRule::read(object.get("errors"), &place.key("errors"), mistakes);

        let place = place.key("tools");
        let entries = object.get("tools").and_then(|tools| mistakes.object(Some(tools), &place));
        let mut tools = BTreeMap::new();
        for (name, value) in entries.into_iter().flatten() {
            if let Some(settings) = ToolSettings::read(value, &place.key(name), mistakes) {
                tools.insert(name.clone(), settings);
            }
        }
        Some(Additions { restart: restart.unwrap_or(false), errors, tools })
    }
}

impl ToolSettings {
    fn read(value: &Value, place: &Place, mistakes: &mut Mistakes) -> Option<ToolSettings> {
        let object = mistakes.object(Some(value), place)?;
        mistakes.only_keys(object, place, &["errors", "outputSchema"]);
        let errors = ErrorRule::read(object.get("errors"), &place.key("errors"), mistakes);
        let output_schema = match object.get("outputSchema").map(compile_schema).transpose() {
            Ok(schema) => schema,
            Err(reason) => {
                let message = format!("is not a usable JSON Schema: {reason}");
                let hint = "correct it; a `$ref` must lead to a part of the same schema";
                mistakes.add("INVALID_VALUE", &place.key("outputSchema"), &message, hint);
                None
            }
        };
        Some(ToolSettings { errors, output_schema })
    }
}

impl ErrorRule {
    pub(super) fn read(
        value: Option<&Value>,
        place: &Place,
        mistakes: &mut Mistakes,
    ) -> Option<ErrorRule> {
        let words = ["allowed", "deliberate", "judged", "forbidden"];
        Some(match mistakes.word(Some(value?), place, &words)? {
            "deliberate" => ErrorRule::Deliberate,
            "allowed" => ErrorRule::Allowed,
            "judged" => ErrorRule::Judged,
            _ => ErrorRule::Forbidden,
        })
    }
}

/// The crate is built without its retrievers, so a `$ref` to a file or URL is an error.
pub(crate) fn compile_schema(schema: &Value) -> Result<Validator, String> {
    jsonschema::validator_for(schema).map_err(|error| error.to_string())
}
