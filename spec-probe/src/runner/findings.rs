//! Hints that a case did not pass through a fault of the suite's, under MCPeak's codes.

use casewise::error::suggest;
use serde::Serialize;
use serde_json::{Map, Value};

use super::catalog::Catalog;
use crate::javascript::{by_utf16, same};
use crate::suite::shape::{Shape, TYPES, has_type};
use crate::suite::{Assertion, Case};

/// MCPeak's limit on the findings about a case's input, and again about its assertions.
const MOST_OF_A_SORT: usize = 10;

/// Keywords under which a plain reading of a schema could be wrong.
const BEYOND_READING: [&str; 14] = [
    "$dynamicRef",
    "$ref",
    "allOf",
    "anyOf",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "not",
    "oneOf",
    "patternProperties",
    "propertyNames",
    "then",
    "unevaluatedProperties",
];

/// In the order of a report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum FindingCode {
    ToolNotDeclared,
    SchemaNotAnalyzable,
    RequiredMissing,
    UndeclaredField,
    TypeMismatch,
    EnumMismatch,
    RangeMismatch,
    RejectionWithoutViolation,
    VacuousMinLength,
    VacuousMinItems,
}

pub(crate) struct Finding {
    pub code: FindingCode,
    pub path: String,
}

impl Finding {
    pub fn severity(&self) -> &'static str {
        use FindingCode::{
            EnumMismatch, RequiredMissing, ToolNotDeclared, TypeMismatch, UndeclaredField,
        };
        match self.code {
            ToolNotDeclared | RequiredMissing | UndeclaredField | TypeMismatch | EnumMismatch => {
                "blocking"
            }
            _ => "advisory",
        }
    }

    /// For people, where there is something to act on.
    pub fn describe(&self, case: &Case, catalog: &Catalog) -> Option<String> {
        let remark = match self.code {
            FindingCode::SchemaNotAnalyzable => return None,
            FindingCode::ToolNotDeclared => {
                let nearest = suggest(case.call()?.0, catalog.names());
                return Some(format!("the server does not list this tool; {nearest}"));
            }
            FindingCode::RequiredMissing => "is required by the tool's schema",
            FindingCode::UndeclaredField => "is not in the tool's schema",
            FindingCode::TypeMismatch => "has another type than the tool's schema asks for",
            FindingCode::EnumMismatch => "is not one of the values in the tool's schema",
            FindingCode::RangeMismatch => "is outside the limits in the tool's schema",
            FindingCode::RejectionWithoutViolation => "breaks no plain rule of the tool's schema",
            FindingCode::VacuousMinLength | FindingCode::VacuousMinItems => {
                "is 0, so it checks nothing"
            }
        };
        Some(format!("{} {remark}", self.path))
    }
}

pub(super) fn find(case: &Case, catalog: &Catalog) -> Vec<Finding> {
    let mut of_assertions = Vec::new();
    for (index, assertion) in case.assertions.iter().enumerate() {
        if let Assertion::Body(shape) = assertion {
            find_vacuous(shape, &format!("assertions[{index}].schema"), &mut of_assertions);
        }
    }
    let in_order = |mut findings: Vec<Finding>| {
        findings.sort_by(|a, b| a.code.cmp(&b.code).then_with(|| by_utf16(&a.path, &b.path)));
        findings.into_iter().take(MOST_OF_A_SORT)
    };
    [of_input(case, catalog), of_assertions].into_iter().flat_map(in_order).collect()
}

fn of_input(case: &Case, catalog: &Catalog) -> Vec<Finding> {
    let one = |code, path: &str| vec![Finding { code, path: path.into() }];
    let Some((name, input)) = case.call() else { return Vec::new() };
    if catalog.lacks(name) {
        return one(FindingCode::ToolNotDeclared, "operation.tool");
    }
    let Some(tool) = catalog.get(name) else { return Vec::new() };
    let schema = tool.input_schema();
    let is_readable = !tool.is_listed_twice && is_plain(schema) && schema["type"] == "object";
    let Some(properties) = schema["properties"].as_object().filter(|_| is_readable) else {
        return one(FindingCode::SchemaNotAnalyzable, "operation.tool");
    };
    let found = mismatches(input, schema, properties);
    // Only the first level is read here, and a `rejected` case may be wrong further down.
    let is_known_invalid = case.asserts_rejected()
        && tool.input_validator().is_some_and(|schema| !schema.is_valid(&input.clone().into()));
    match case.expects_rejection() {
        true if found.is_empty() && !is_known_invalid => {
            one(FindingCode::RejectionWithoutViolation, "operation.input")
        }
        true => Vec::new(),
        false => found,
    }
}

fn mismatches(
    input: &Map<String, Value>,
    schema: &Value,
    properties: &Map<String, Value>,
) -> Vec<Finding> {
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let missing = required.filter(|key| !input.contains_key(*key));
    let wrong = input.iter().filter_map(|(key, value)| {
        let code = match properties.get(key) {
            Some(field) => mismatch(value, field)?,
            None if schema["additionalProperties"] == false => FindingCode::UndeclaredField,
            None => return None,
        };
        Some((code, key.as_str()))
    });
    let all = missing.map(|key| (FindingCode::RequiredMissing, key)).chain(wrong);
    all.map(|(code, key)| Finding { code, path: format!("input.{key}") }).collect()
}

fn mismatch(value: &Value, field: &Value) -> Option<FindingCode> {
    if !is_plain(field) || field["type"].is_array() {
        return None;
    }
    if field["type"].as_str().is_some_and(|kind| TYPES.contains(&kind) && !has_type(value, kind)) {
        return Some(FindingCode::TypeMismatch);
    }
    let members = field["enum"].as_array().filter(|members| !members.is_empty());
    if members.is_some_and(|members| !members.iter().any(|member| same(member, value))) {
        return Some(FindingCode::EnumMismatch);
    }
    let (measure, least, most) = match value {
        Value::String(text) => (text.chars().count() as f64, "minLength", "maxLength"),
        Value::Array(items) => (items.len() as f64, "minItems", "maxItems"),
        _ => (value.as_f64()?, "minimum", "maximum"),
    };
    let breaks = |keyword: &str, test: fn(&f64, &f64) -> bool| {
        field[keyword].as_f64().is_some_and(|limit| test(&measure, &limit))
    };
    let breaks_open_range =
        breaks("exclusiveMinimum", f64::le) || breaks("exclusiveMaximum", f64::ge);
    (breaks(least, f64::lt) || breaks(most, f64::gt) || (value.is_number() && breaks_open_range))
        .then_some(FindingCode::RangeMismatch)
}

fn is_plain(schema: &Value) -> bool {
    schema.is_object() && BEYOND_READING.iter().all(|keyword| schema.get(keyword).is_none())
}

fn find_vacuous(shape: &Shape, path: &str, found: &mut Vec<Finding>) {
    if shape.min_length == Some(0) {
        found.push(Finding {
            code: FindingCode::VacuousMinLength,
            path: format!("{path}.minLength"),
        });
    }
    if shape.min_items == Some(0) {
        found
            .push(Finding { code: FindingCode::VacuousMinItems, path: format!("{path}.minItems") });
    }
    if let Some(items) = &shape.items {
        find_vacuous(items, &format!("{path}.items"), found);
    }
    for (key, shape) in &shape.properties {
        find_vacuous(shape, &format!("{path}.properties.{key}"), found);
    }
}
