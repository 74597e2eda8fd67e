//! The lock: the inputs of a suite's cases, so that later suites keep them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;

use crate::error::{Error, Notes, Source};
use crate::model::{Example, Home};
use crate::options::Choices;
use crate::read::{self, Data, Node, Reader};
use crate::value::Value;

const FORMAT_VERSION: u64 = 1;
const REMAKE: &str = "restore the lock from version control, or delete it to start afresh";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Lock {
    /// Only those that were given as options, so that an edit to the spec's own still counts.
    pub choices: Choices,
    /// Tells a column that a case lacks from one that was added since.
    pub columns: Vec<String>,
    pub cases: Vec<LockedCase>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LockedCase {
    pub inputs: Value,
    /// It came from a user's table, and stays though the spec does not yield its values.
    pub is_extended: bool,
    pub examples: Vec<Example>,
}

impl Lock {
    /// The lock at the path, if there is one.
    pub fn read(path: &Path) -> Result<Option<Lock>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let bytes = read::read_bytes(path, u64::MAX)?;
        let source = Source {
            name: Some(path.display().to_string()),
            text: encoding_rs::UTF_8.decode(&bytes).0.into(),
        };
        let mut notes = Notes::default();
        let root = match source.text.find("\n<<<<<<< ") {
            Some(at) => {
                notes.error(
                    (at + 1..at + 8).into(),
                    "the lock has a merge conflict",
                    "keep either side or both, then run with --lock",
                );
                None
            }
            None if source.text.trim().is_empty() => {
                notes.error(Default::default(), "the lock is empty", REMAKE);
                None
            }
            None => read::parse_json(&source.text, &mut notes),
        };
        let lock =
            root.and_then(|root| Lock::from_document(&root, &mut Reader { notes: &mut notes }));
        notes.finish(&source).map(|_| lock)
    }

    fn from_document(root: &Node, reader: &mut Reader) -> Option<Lock> {
        let node = reader.required(root, "formatVersion", REMAKE)?;
        let version: u64 = reader.count(node)?;
        if version != FORMAT_VERSION {
            reader.notes.error(
                node.span,
                format!("this lock has format {version}, and this Casewise reads {FORMAT_VERSION}"),
                "upgrade Casewise",
            );
            return None;
        }
        let keys = ["formatVersion", "options", "columns", "extended", "examples", "cases"];
        reader.object(root, &keys, REMAKE);
        let (columns, cases) =
            (reader.required(root, "columns", REMAKE), reader.required(root, "cases", REMAKE));
        let extended: HashSet<&str> =
            reader.each(root.get("extended"), Reader::string).into_iter().collect();
        let mut cases = reader.each(cases, |reader, node| {
            let inputs = read_inputs(reader, node)?;
            let is_extended = !extended.is_empty() && extended.contains(&*inputs.identity());
            Some(LockedCase { inputs, is_extended, examples: Vec::new() })
        });
        attach(reader.each(root.get("examples"), read_example), &mut cases);
        Some(Lock {
            choices: root.get("options").map(|options| reader.choices(options)).unwrap_or_default(),
            columns: reader.each(columns, |reader, node| reader.string(node).map(str::to_owned)),
            cases,
        })
    }

    /// One case to a line, so that a review shows just the cases that changed.
    pub fn to_text(&self) -> String {
        let options = self.choices.entries();
        let options =
            Value::object(options.into_iter().filter_map(|(key, value)| Some((key, value?))));
        let columns = Value::Array(self.columns.iter().map(Value::text).collect());
        let extended = self.cases.iter().filter(|case| case.is_extended);
        let extended: Vec<Value> =
            extended.map(|case| case.inputs.identity()).sorted().map(Value::String).collect();
        let extended = if extended.is_empty() {
            String::new()
        } else {
            format!("  \"extended\": {},\n", Value::Array(extended))
        };
        let examples = self.cases.iter().flat_map(LockedCase::example_lines).join(",\n");
        let examples = if examples.is_empty() {
            examples
        } else {
            format!("  \"examples\": [\n{examples}\n  ],\n")
        };
        let cases = self.cases.iter().map(|case| format!("    {}", case.inputs)).join(",\n");
        format!(
            "{{\n  \"formatVersion\": {FORMAT_VERSION},\n  \"options\": {options},\n  \"columns\": {columns},\n{extended}{examples}  \"cases\": [\n{cases}\n  ]\n}}\n"
        )
    }
}

impl LockedCase {
    fn example_lines(&self) -> impl Iterator<Item = String> {
        self.examples.iter().map(|example| {
            let entries = [
                ("inputs", Some(self.inputs.clone())),
                ("returns", example.returns.clone()),
                ("error", example.error.as_ref().map(Value::text)),
            ];
            let entries = entries.into_iter().filter_map(|(key, value)| Some((key, value?)));
            format!("    {}", Value::object(entries))
        })
    }
}

fn read_inputs(reader: &mut Reader, node: &Node) -> Option<Value> {
    match node.data {
        Data::Object(_) => reader.value(node),
        _ => reader.refuse(node, "a case's inputs", REMAKE),
    }
}

fn read_example(reader: &mut Reader, node: &Node) -> Option<(Value, Example)> {
    reader.object(node, &["inputs", "returns", "error"], REMAKE).then_some(())?;
    let inputs = reader.required(node, "inputs", REMAKE)?;
    let returns = node.get("returns").and_then(|node| reader.value(node));
    let example = Example::new(returns, reader.text_at(node, "error"), Home::Lock)?;
    Some((read_inputs(reader, inputs)?, example))
}

/// Gives each example to the case with its inputs. Where a merge has lost that case, it is added.
fn attach(examples: Vec<(Value, Example)>, cases: &mut Vec<LockedCase>) {
    if examples.is_empty() {
        return;
    }
    let mut places: HashMap<String, usize> =
        cases.iter().enumerate().map(|(at, case)| (case.inputs.identity(), at)).collect();
    for (inputs, example) in examples {
        let at = *places.entry(inputs.identity()).or_insert(cases.len());
        if at == cases.len() {
            cases.push(LockedCase { inputs, is_extended: true, examples: Vec::new() });
        }
        cases[at].is_extended = true;
        cases[at].examples.push(example);
    }
}
