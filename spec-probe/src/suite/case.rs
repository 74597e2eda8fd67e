//! One case: an operation, and what must be true of its reply.

use casewise::error::suggest;
use serde_json::{Map, Value};

use super::additions::ErrorRule;
use super::control::{Control, Masks};
use super::mistakes::{Mistakes, Place};
use super::shape::Shape;

/// MCPeak's limit on a case as compact JSON.
pub(crate) const MAX_CASE_BYTES: usize = 64 << 10;

const LIST_ASSERTIONS: [&str; 1] = ["toolExists"];
const CALL_ASSERTIONS: [&str; 5] =
    ["isError", "bodyMatchesSchema", "structuredContentMatchesSchema", "accepted", "rejected"];

pub(crate) struct Case {
    pub id: String,
    pub name: String,
    pub timeout_ms: Option<u64>,
    pub operation: Operation,
    pub assertions: Vec<Assertion>,
    pub control: Option<Control>,
    pub fresh: Masks,
    /// The case as compact JSON, which reports repeat.
    pub source: Box<str>,
}

pub(crate) enum Operation {
    ListTools,
    CallTool { tool: String, input: Map<String, Value> },
}

pub(crate) enum Assertion {
    ToolExists(String),
    IsError(bool),
    Body(Box<Shape>),
    StructuredContent(Box<Shape>),
    /// The input is valid. Without a rule of its own, the tool's or the suite's applies.
    Accepted(Option<ErrorRule>),
    /// The input is invalid.
    Rejected,
}

impl Case {
    pub fn asserts_accepted(&self) -> bool {
        self.assertions.iter().any(|each| matches!(each, Assertion::Accepted(_)))
    }

    pub fn asserts_rejected(&self) -> bool {
        self.assertions.iter().any(|each| matches!(each, Assertion::Rejected))
    }

    /// The tool and its input, unless the case lists tools.
    pub fn call(&self) -> Option<(&str, &Map<String, Value>)> {
        match &self.operation {
            Operation::ListTools => None,
            Operation::CallTool { tool, input } => Some((tool, input)),
        }
    }

    /// Whether it asks for an error, and not also for the opposite.
    pub fn expects_rejection(&self) -> bool {
        use Assertion::{Accepted, IsError, Rejected};
        self.assertions.iter().any(|each| matches!(each, IsError(true) | Rejected))
            && !self.assertions.iter().any(|each| matches!(each, IsError(false) | Accepted(_)))
    }

    pub(super) fn read(value: &Value, place: &Place, mistakes: &mut Mistakes) -> Option<Case> {
        let case = mistakes.object(Some(value), place)?;
        let id = mistakes.text(case.get("id"), &place.key("id"));
        let name = mistakes.text(case.get("name"), &place.key("name"));
        let timeout_ms = mistakes.timeout(case.get("timeoutMs"), &place.key("timeoutMs"));
        mistakes.only_keys(
            case,
            place,
            &["id", "name", "timeoutMs", "operation", "fresh", "control", "assertions"],
        );
        let operation = Operation::read(case.get("operation"), &place.key("operation"), mistakes);
        let fresh = Masks::read(case.get("fresh"), &value["operation"]["input"], place, mistakes);
        let control =
            case.get("control").and_then(|it| Control::read(it, &place.key("control"), mistakes));

        let place = place.key("assertions");
        let list = mistakes.list(case.get("assertions"), &place)?;
        if list.is_empty() {
            mistakes.add("EMPTY_ASSERTIONS", &place, "is empty", "say what the reply must be");
        }
        let kind = value["operation"]["type"].as_str();
        let assertions = list
            .iter()
            .enumerate()
            .filter_map(|(index, each)| Assertion::read(each, kind, &place.index(index), mistakes))
            .collect();
        let source = value.to_string().into();
        Some(Case {
            id: id?,
            name: name?,
            timeout_ms,
            operation: operation?,
            assertions,
            control,
            fresh,
            source,
        })
    }
}

impl Operation {
    fn read(value: Option<&Value>, place: &Place, mistakes: &mut Mistakes) -> Option<Operation> {
        let object = mistakes.object(value, place)?;
        let kinds = ["listTools", "callTool"];
        if mistakes.word(object.get("type"), &place.key("type"), &kinds)? == "listTools" {
            mistakes.only_keys(object, place, &["type"]);
            return Some(Operation::ListTools);
        }
        let tool = mistakes.text(object.get("tool"), &place.key("tool"));
        let input = mistakes.object(object.get("input"), &place.key("input"));
        mistakes.only_keys(object, place, &["type", "tool", "input"]);
        Some(Operation::CallTool { tool: tool?, input: input?.clone() })
    }
}

impl Assertion {
    fn read(
        value: &Value,
        operation: Option<&str>,
        place: &Place,
        mistakes: &mut Mistakes,
    ) -> Option<Assertion> {
        let object = mistakes.object(Some(value), place)?;
        let allowed = match operation {
            Some("listTools") => LIST_ASSERTIONS.to_vec(),
            Some("callTool") => CALL_ASSERTIONS.to_vec(),
            _ => [LIST_ASSERTIONS.as_slice(), &CALL_ASSERTIONS].concat(),
        };
        let kind = mistakes.text(object.get("type"), &place.key("type"))?;
        if !allowed.contains(&kind.as_str()) {
            let message = "is not an assertion that this operation takes";
            mistakes.add("INCOMPATIBLE_ASSERTION", place, message, &suggest(&kind, allowed));
            return None;
        }
        let mut argument = |key: &'static str| {
            mistakes.only_keys(object, place, &["type", key]);
            (object.get(key), place.key(key))
        };
        Some(match kind.as_str() {
            "toolExists" => {
                let (tool, place) = argument("tool");
                Assertion::ToolExists(mistakes.text(tool, &place)?)
            }
            "isError" => {
                let (expected, place) = argument("expected");
                Assertion::IsError(mistakes.flag(expected, &place)?)
            }
            "bodyMatchesSchema" => {
                let (schema, place) = argument("schema");
                Assertion::Body(Shape::read(schema, &place, mistakes)?.into())
            }
            "structuredContentMatchesSchema" => {
                let (schema, place) = argument("schema");
                let shape = Shape::read(schema, &place, mistakes)?;
                Assertion::StructuredContent(Shape { source: schema?.clone(), ..shape }.into())
            }
            "accepted" => {
                let (rule, place) = argument("errors");
                Assertion::Accepted(ErrorRule::read(rule, &place, mistakes))
            }
            _ => {
                mistakes.only_keys(object, place, &["type"]);
                Assertion::Rejected
            }
        })
    }
}
