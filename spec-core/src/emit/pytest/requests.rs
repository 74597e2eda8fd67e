//! What a pytest file says of the requests that it sends.

use indexmap::IndexMap;
use itertools::Itertools;

use super::literal::Python;
use crate::emit::code::{Numeral, Syntax, python_quote as quote};
use crate::expr::ColumnId;
use crate::judge::{cells, judge};
use crate::live::{Controls, Fresh, Origin, Recipe, keys};
use crate::model::{Encoding, Http, Location, Media, Model, Style};
use crate::suite::{Case, Suite};
use crate::value::Value;

/// A text is looked up among the fresh ones by so many of its first characters.
const KEY_LENGTH: usize = 48;

/// When a value is made new. A test that is refused goes on to the next of these degrees, which
/// `with_fresh_values` in the support code knows by their numbers.
const ALWAYS: u8 = 0;
const AT_FIRST_RETRY: u8 = 1;
const AT_SECOND_RETRY: u8 = 2;

/// An operation's entries in the tables of a file that sends requests.
pub(super) struct Operation {
    pub row: String,
    /// The name and the literal of each schema that its responses refer to.
    pub schemas: Vec<(String, String)>,
}

/// One suite's requests, with their controls.
pub(super) struct Requests<'a> {
    suite: &'a Suite,
    http: &'a Http,
    smallest: Option<Value>,
    /// The control of a `PATCH`, for a server that refuses one which changes nothing.
    fuller: Option<Value>,
    /// Of the invalid cases, by id.
    controls: IndexMap<&'a str, Value>,
}

impl<'a> Requests<'a> {
    pub fn new(suite: &'a Suite) -> Option<Self> {
        let (http, finder) = (suite.model.http()?, Controls::new(suite));
        let invalid = suite.cases().iter().filter(|case| !case.is_valid());
        let controls = invalid.filter_map(|case| Some((case.id(), finder.of(case)?))).collect();
        let fuller = (http.method == "PATCH").then(|| finder.fuller("body")).flatten();
        Some(Requests { suite, http, smallest: finder.smallest().cloned(), fuller, controls })
    }

    /// What a case's row says beside its inputs.
    pub fn entries(&self, case: &Case, python: &Python) -> Vec<(&'static str, String)> {
        let wrong = case.invalid_columns.iter().map(|&id| tuple(&keys(&self.suite.model, id)));
        let wrong = wrong.collect_vec();
        let entries = [
            ("operation", Some(quote(self.suite.name()))),
            ("control", self.controls.get(case.id()).map(|control| literal(control, python))),
            ("wrong", (!wrong.is_empty()).then(|| python.array(wrong))),
            ("may_be_refused", case.may_be_refused().then(|| python.boolean(true))),
            ("has_outcome", case.has_outcome().then(|| python.boolean(true))),
        ];
        entries.into_iter().filter_map(|(key, text)| Some((key, text?))).collect()
    }

    pub fn operation(&self, python: &Python) -> Operation {
        let named = self.http.details.get("schemas").into_iter().flat_map(Value::entries);
        let schemas = named.map(|(name, schema)| (name.clone(), literal(schema, python)));
        Operation { row: self.row(python), schemas: schemas.collect() }
    }

    /// Its row in the table of operations.
    fn row(&self, python: &Python) -> String {
        let (model, details) = (&self.suite.model, &self.http.details);
        let entries = [
            ("security", details.get("security").map(|it| literal(it, python))),
            ("responses", details.get("responses").map(|it| literal(it, python))),
            ("ids", details.get("ids").map(|ids| self.ids(ids, python))),
            ("control", self.smallest.as_ref().map(|it| literal(it, python))),
            ("fuller_control", self.fuller.as_ref().map(|it| literal(it, python))),
            ("has_rules", model.conditions().next().map(|_| python.boolean(true))),
            ("fresh", self.fresh(python)),
        ];
        let entries = entries.into_iter().filter_map(|(key, text)| Some((key, text?)));
        let lines = entries.map(|(key, text)| format!(",\n        \"{key}\": {text}"));
        format!(
            "    {}: {{{}{}}},\n",
            quote(self.suite.name()),
            describe(self.http),
            lines.format("")
        )
    }

    /// Where to get a real id for each column that names a thing. One of listed values, such as a
    /// kind of report, names none.
    fn ids(&self, ids: &Value, python: &Python) -> String {
        let model = &self.suite.model;
        let rows = model.ids().filter_map(|id| {
            let (field, sources) = (&model.column(id).field, ids.get(&model.column(id).path)?);
            let known = Some(&field.real).filter(|values| !values.is_empty());
            let known = known.map(|values| ("real".to_owned(), Value::Array(values.clone())));
            let entries = Value::Object(sources.entries().iter().cloned().chain(known).collect());
            let row = format!("{}: {}", tuple(&keys(model, id)), literal(&entries, python));
            (!field.is_category()).then_some(row)
        });
        format!("{{{}}}", rows.format(", "))
    }

    /// For each value that can be made new: from which degree on it is, its recipe, and its copies.
    fn fresh(&self, python: &Python) -> Option<String> {
        let model = &*self.suite.model;
        let is_read = ["GET", "HEAD", "OPTIONS", "TRACE", "QUERY"].contains(&&*self.http.method);
        if is_read && model.columns.iter().all(|column| !column.field.is_unique) {
            return None;
        }
        let cases = self.suite.cases().iter().map(Case::inputs).chain(&self.fuller);
        let all =
            Fresh::of_all(model, self.smallest.iter().chain(cases).chain(self.controls.values()));
        let mut columns: IndexMap<ColumnId, IndexMap<String, String>> = IndexMap::new();
        for ((id, value), fresh) in &all {
            let (degree, recipe) = match (&fresh.recipe, fresh.origin) {
                (None, _) => continue,
                (Some(recipe), _) if fresh.is_unique => (ALWAYS, recipe),
                (_, Origin::Real) => continue,
                _ if is_read => continue,
                (Some(recipe @ Recipe::Mask(_)), Origin::MadeUp) => (AT_FIRST_RETRY, recipe),
                (Some(recipe), _) => (AT_SECOND_RETRY, recipe),
            };
            let recipe = match recipe {
                Recipe::Mask(mask) => quote(mask),
                Recipe::Between(low, high) => format!("({low}, {high})"),
            };
            let copies = fresh.copies.iter().map(|path| format!(", {}", tuple(path))).join("");
            let key = match value.as_str() {
                Some(text) => python.string(&text.chars().take(KEY_LENGTH).collect::<String>()),
                None => literal(value, python),
            };
            columns.entry(*id).or_default().insert(key, format!("({degree}, {recipe}{copies})"));
        }
        let rows = columns.iter().map(|(&id, values)| {
            let values = values.iter().map(|(key, how)| format!("{key}: {how}"));
            format!("\n            {}: {{{}}}", tuple(&keys(model, id)), values.format(", "))
        });
        (!columns.is_empty()).then(|| format!("{{{}}}", rows.format(",")))
    }
}

/// The tables that say how each operation is called, and what its responses refer to.
pub(super) fn tables<'a>(all: impl Iterator<Item = &'a Operation> + Clone) -> String {
    let mut schemas: IndexMap<&str, Option<&String>> = IndexMap::new();
    for (name, schema) in all.clone().flat_map(|operation| &operation.schemas) {
        // Specs from two documents may mean different things by one name, which is then unchecked.
        schemas.entry(name).or_insert(Some(schema)).take_if(|known| *known != schema);
    }
    let schemas = schemas
        .into_iter()
        .filter_map(|(name, schema)| Some(format!("    {}: {},\n", quote(name), schema?)));
    let rows = all.map(|operation| &operation.row);
    format!(
        "OPERATIONS: dict = {{\n{}}}\n\nSCHEMAS: dict = {{\n{}}}",
        rows.format(""),
        schemas.format("")
    )
}

fn literal(value: &Value, python: &Python) -> String {
    match value {
        Value::Null => python.null(),
        Value::Bool(truth) => python.boolean(*truth),
        Value::Number(number) => python.number(*number, Numeral::Plain),
        Value::String(text) => python.string(text),
        Value::Array(items) => python.array(items.iter().map(|it| literal(it, python)).collect()),
        Value::Object(entries) => {
            python.object(entries.iter().map(|(key, it)| (&**key, literal(it, python))).collect())
        }
    }
}

fn tuple(keys: &[String]) -> String {
    let end = if keys.len() == 1 { "," } else { "" };
    format!("({}{end})", keys.iter().map(|key| quote(key)).format(", "))
}

/// What the support code must be able to write, beyond JSON and forms.
pub(super) fn need(suite: &Suite) -> Option<&'static str> {
    match suite.model.http()?.media() {
        Media::Multipart => Some("multipart"),
        Media::Raw => Some("raw"),
        Media::Json | Media::Form => None,
    }
}

fn describe(http: &Http) -> String {
    let encodings = http.encodings.iter().map(|(column, Encoding { style, explodes })| {
        // In a path or a header, the styles of a query stand without the parameter's name.
        let is_bare = (column.starts_with("path.") || column.starts_with("header."))
            && Location::Query.styles().contains(style);
        let suffix = if is_bare { "-value" } else { "" };
        let explodes = if *explodes { "True" } else { "False" };
        format!("{}: (\"{style}{suffix}\", {explodes})", quote(column))
    });
    format!(
        "\n        \"method\": \"{}\", \"path\": {}, \"content_type\": {},\n        \"encodings\": {{{}}}{}",
        http.method,
        quote(&http.path),
        quote(http.content_type.as_deref().unwrap_or("application/json")),
        encodings.format(", "),
        describe_parts(http),
    )
}

fn describe_parts(http: &Http) -> String {
    if http.media() != Media::Multipart {
        return String::new();
    }
    let parts = http.parts.iter().map(|(column, part)| {
        let [content_type, filename] =
            [&part.content_type, &part.filename].map(|text| quote(text.as_deref().unwrap_or("")));
        format!("{}: ({content_type}, {filename})", quote(column))
    });
    format!(",\n        \"parts\": {{{}}}", parts.format(", "))
}

/// A query has no way to say `filter={}`, so the server sees no `filter`. That may make a valid
/// case invalid, or mend the fault of an invalid one.
pub(super) fn obstacle(case: &Case, model: &Model) -> Option<&'static str> {
    let received = as_received(model.http()?, case.inputs());
    let is_changed = received != *case.inputs()
        && judge(model, &cells(model, &received)).is_valid() != case.is_valid();
    is_changed.then_some("an empty object cannot be sent in this style")
}

/// The inputs without the empty objects that leave no trace in the request.
fn as_received(http: &Http, inputs: &Value) -> Value {
    let mut inputs = inputs.entries().to_vec();
    for (part, value) in &mut inputs {
        let Value::Object(fields) = value else { continue };
        if part == "query" || part == "cookie" || (part == "body" && http.media().has_fields()) {
            fields.retain_mut(|(name, field)| match http.encoding(part, name) {
                Some(Encoding { style: Style::DeepObject, .. }) => prune(field),
                Some(Encoding { style, explodes: true }) if style != Style::Json => {
                    *field != Value::Object(Vec::new())
                }
                _ => true,
            });
        }
    }
    Value::Object(inputs)
}

/// Removes what is empty at any depth, and says whether anything is left.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Array(items) => items.retain_mut(prune),
        Value::Object(entries) => entries.retain_mut(|(_, inner)| prune(inner)),
        _ => return true,
    }
    !matches!(value, Value::Array(items) if items.is_empty()) && *value != Value::Object(Vec::new())
}
