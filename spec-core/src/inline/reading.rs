//! Makes a spec of what a test file says.

use std::path::Path;

use super::mistake::Mistake;
use crate::error::{Diagnostic, Error, Notes, Source};
use crate::expr::{Predicate, Synonyms};
use crate::model::Policies;
use crate::read::{self, Node};
use crate::spec::Spec;
use crate::value::Value;

/// The spec of one test, which can say its mistakes in the words of the test file.
pub struct Written {
    /// The spec itself.
    pub spec: Spec,
    /// The document, to read the spec again from.
    pub(super) document: Value,
    /// That document as it was read, unless the spec is just as its own file has it.
    code: Option<Code>,
}

struct Code {
    tree: Node,
    source: Source,
}

impl Code {
    fn mistake(&self, diagnostic: &Diagnostic) -> Mistake {
        match diagnostic.file() {
            Some(_) => Mistake::as_shown(diagnostic),
            None => Mistake::in_code(diagnostic, &self.tree, &self.source.text),
        }
    }
}

impl Written {
    /// Reads a spec document, in whose `values` the key `synonyms` may list each token with the
    /// other names that an expression may give it.
    ///
    /// It is pairwise at any number of columns, and its constraints hold for invalid values too.
    pub fn from_columns(mut document: Value) -> Result<Written, Vec<Mistake>> {
        super::fractions::add_steps(&mut document);
        Written::read(document, in_test_file())
    }

    /// Reads a file. The lists of `more`, a part of a spec document, are added to its own, and the
    /// settings replace its own.
    pub fn from_path(path: &Path, more: &Value) -> Result<Written, Vec<Mistake>> {
        Written::extend(Spec::from_path(path).map_err(|error| shown(&error))?, more)
    }

    /// Like [`Written::from_path`], for a JSON Schema.
    #[cfg(feature = "schema")]
    pub fn from_schema(schema: &Value, more: &Value) -> Result<Written, Vec<Mistake>> {
        let source = Source::nameless(&schema.to_string());
        let unplaced = |error: Error| {
            let nowhere = Node::of(&Value::Null, Default::default());
            errors(&error).map(|it| Mistake::in_code(it, &nowhere, "")).collect::<Vec<_>>()
        };
        let spec = read::read(source).and_then(Spec::new).map_err(unplaced)?;
        let document = merged(spec.to_value().map_err(unplaced)?, more);
        let policies = Policies { has_implied_rules: true, ..in_test_file() };
        Written::read(document, Policies { validator: validator(&spec, more), ..policies })
    }

    fn extend(spec: Spec, more: &Value) -> Result<Written, Vec<Mistake>> {
        let document = spec.to_value().map_err(|error| shown(&error))?;
        let adds_nothing = |(key, value): &(String, Value)| {
            key == "name" || matches!(value, Value::Array(items) if items.is_empty())
        };
        if more.entries().iter().all(adds_nothing) {
            return Ok(Written { spec, document, code: None });
        }
        let policies =
            Policies { validator: validator(&spec, more), ..spec.model.policies.clone() };
        let mut written = Written::read(merged(document, more), policies)?;
        written.spec = written.spec.at(spec.path);
        Ok(written)
    }

    pub(super) fn read(document: Value, policies: Policies) -> Result<Written, Vec<Mistake>> {
        let (mut plain, mut synonyms) = (document.clone(), Synonyms::new());
        take_synonyms(&mut plain, "", &mut synonyms);
        // Only a text has places, and a mistake's place says which column or option it is about.
        let (source, mut notes) = (Source::nameless(&plain.to_string()), Notes::default());
        let Some(tree) = read::parse_json(&source.text, &mut notes) else {
            return Err(shown(&notes.into_error(&source)));
        };
        let policies = Policies { synonyms, quotes_source: false, ..policies };
        let reading = read::read_document(source.clone(), policies, tree.clone(), notes);
        let code = Code { tree, source };
        match reading.and_then(Spec::new) {
            Ok(spec) => Ok(Written { spec, document, code: Some(code) }),
            Err(error) => Err(errors(&error).map(|it| code.mistake(it)).collect()),
        }
    }

    /// A warning or an error of this spec, for the user.
    pub fn mistake(&self, diagnostic: &Diagnostic) -> Mistake {
        match &self.code {
            Some(code) => code.mistake(diagnostic),
            None => Mistake::as_shown(diagnostic),
        }
    }

    /// The same for each error in `error`.
    pub fn mistakes(&self, error: &Error) -> Vec<Mistake> {
        errors(error).map(|diagnostic| self.mistake(diagnostic)).collect()
    }
}

fn in_test_file() -> Policies {
    Policies {
        is_pairwise_by_default: true,
        constrains_invalid_values: true,
        drops_impossible_invalid_values: true,
        ..Policies::default()
    }
}

/// A schema's own verdict on each case, unless `more` adds rules that it does not know.
fn validator(spec: &Spec, more: &Value) -> Option<Predicate> {
    let adds_rules = more.get("rules").is_some_and(|rules| rules.length() != Some(0));
    spec.model.policies.validator.clone().filter(|_| !adds_rules)
}

fn errors(error: &Error) -> impl Iterator<Item = &Diagnostic> {
    error.diagnostics().iter().filter(|diagnostic| diagnostic.is_error())
}

fn shown(error: &Error) -> Vec<Mistake> {
    errors(error).map(Mistake::as_shown).collect()
}

fn merged(document: Value, more: &Value) -> Value {
    let mut entries = document.entries().to_vec();
    for (key, value) in more.entries().iter().filter(|(key, _)| key != "name") {
        match (entries.iter_mut().find(|(own, _)| own == key), value) {
            (Some((_, Value::Array(own))), Value::Array(items)) => own.extend_from_slice(items),
            (Some((_, own)), _) => *own = value.clone(),
            (None, _) => entries.push((key.clone(), value.clone())),
        }
    }
    Value::Object(entries)
}

/// Moves the synonyms out of a document, a column or a column's `values`. Those of a list's items
/// count as the list's, for `'gift' in tags`.
fn take_synonyms(part: &mut Value, path: &str, found: &mut Synonyms) {
    let Value::Object(entries) = part else { return };
    for (key, value) in entries.iter_mut() {
        match (key.as_str(), value) {
            ("columns", Value::Array(columns)) => {
                for column in columns {
                    let name = column.get("name").and_then(Value::as_str).unwrap_or_default();
                    let path = if path.is_empty() { name.into() } else { format!("{path}.{name}") };
                    take_synonyms(column, &path, found);
                }
            }
            ("values" | "items", inner) => take_synonyms(inner, path, found),
            ("prefixItems" | "anyOf", Value::Array(fields)) => {
                fields.iter_mut().for_each(|field| take_synonyms(field, path, found));
            }
            ("synonyms", Value::Array(lists)) => {
                for list in lists {
                    let Value::Array(names) = list else { continue };
                    let Some((token, others)) = names.split_first() else { continue };
                    let own = found.entry(path.to_owned()).or_default();
                    own.extend(others.iter().map(|other| (other.clone(), token.clone())));
                }
            }
            _ => {}
        }
    }
    entries.retain(|(key, _)| key != "synonyms");
}
