//! Turns the core's cases into what is entered in the fields.

use casewise::error::{error, suggest};
use casewise::live::{Controls, Fresh, Origin, Recipe};
use casewise::{Case, Error, Suite, Value};
use serde_json::{Map, Value as Json, json};

use super::fields::Field;
use super::scale::Scale;

/// A case with its values as the page takes them: text, a tick, or a list of options.
#[derive(Clone)]
pub(super) struct EnteredCase<'a> {
    pub case: &'a Case,
    pub entry: Entry,
    /// The valid entry that a refusal is compared with.
    pub control: Option<Entry>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Entry {
    /// By column, without the empty ones.
    pub values: Map<String, Json>,
    /// By column: the arguments of the support code's `Fresh`.
    pub fresh: Vec<(String, Vec<Json>)>,
}

impl Entry {
    fn new(suite: &Suite, inputs: &Value, fields: &[&Field]) -> Entry {
        let value = |field: &&Field| {
            Some((field.column.clone(), typed(field, inputs.get(&field.column)?)?))
        };
        let values: Map<_, _> = fields.iter().filter_map(value).collect();
        let all = Fresh::of(suite, inputs).into_iter();
        let fresh = all.filter_map(|fresh| renewal(fresh, fields));
        Entry { fresh: fresh.filter(|it| values.contains_key(&it.0)).collect(), values }
    }
}

/// The column of a value that may be made new, and the arguments of its `Fresh`. A password is left
/// as it is unless it must be unique: users may share one, and a new one could break a rule.
fn renewal(fresh: Fresh, fields: &[&Field]) -> Option<(String, Vec<Json>)> {
    let field = |path: &[String]| fields.iter().find(|field| path.first() == Some(&field.column));
    let own = field(&fresh.path).filter(|own| fresh.is_unique || own.kind() != "password")?;
    let (recipe, is_text) = match fresh.recipe? {
        Recipe::Mask(mask) => (json!(mask), true),
        Recipe::Between(low, high) => (json!([low, high]), false),
    };
    let origin = match fresh.origin {
        _ if fresh.is_unique => "unique",
        Origin::MadeUp if is_text => "made-up",
        Origin::MadeUp => return None,
        Origin::Documented | Origin::Real => "given",
    };
    let copies = fresh.copies.iter().filter_map(|path| field(path));
    let copies: Vec<_> = copies.filter(|it| it.kind() == own.kind()).map(|it| &it.column).collect();
    let mut arguments = vec![recipe, origin.into()];
    arguments.extend((!copies.is_empty()).then(|| json!(copies)));
    Some((own.column.clone(), arguments))
}

/// A suite, as far as it can go through the form.
pub(super) struct Cases<'a> {
    pub entered: Vec<EnteredCase<'a>>,
    /// Those that would not arrive as the spec means them.
    pub dropped: Vec<&'a Case>,
}

/// The fields for which the suite has a column, in the page's order.
pub(super) fn columns<'a, 'b>(
    suite: &Suite,
    fields: &'a [Field<'b>],
) -> Result<Vec<&'a Field<'b>>, Error> {
    let names = || suite.cases().iter().flat_map(inputs).map(|(name, _)| name);
    if let Some(name) = names().find(|&name| fields.iter().all(|field| field.column != *name)) {
        let hint = suggest(name, fields.iter().map(|field| field.column.as_str()));
        return Err(error(format!("the spec's column `{name}` is no field of the form"), hint));
    }
    let used: Vec<_> =
        fields.iter().filter(|field| names().any(|name| *name == field.column)).collect();
    match used.iter().find(|field| field.kind() == "file") {
        Some(file) => {
            Err(error(format!("`{}` takes a file", file.column), "remove its column from the spec"))
        }
        None => Ok(used),
    }
}

fn inputs(case: &Case) -> &[(String, Value)] {
    match case.inputs() {
        Value::Object(entries) => entries,
        _ => &[],
    }
}

impl<'a> Cases<'a> {
    pub fn new(suite: &'a Suite, fields: &[&Field]) -> Cases<'a> {
        let controls = Controls::new(suite);
        let enter = |case: &'a Case| EnteredCase {
            case,
            entry: Entry::new(suite, case.inputs(), fields),
            control: controls.of(case).map(|inputs| Entry::new(suite, &inputs, fields)),
        };
        let all: Vec<_> = suite.cases().iter().map(enter).collect();
        let valid: Vec<_> = all.iter().filter(|each| each.case.is_valid()).collect();
        let mut cases = Cases { entered: Vec::new(), dropped: Vec::new() };
        for each in &all {
            let is_lost_in = |field: &&Field| {
                let text = each.entry.values.get(&field.column).and_then(Json::as_str);
                text.is_some_and(|text| browser_cleans(field.kind(), text))
                    || (!each.case.is_valid() && hides_fault(field, each, &valid))
            };
            if fields.iter().any(is_lost_in) {
                cases.dropped.push(each.case);
            } else {
                cases.entered.push(each.clone());
            }
        }
        cases
    }
}

/// None leaves the field empty.
fn typed(field: &Field, value: &Value) -> Option<Json> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let typed = match (field.kind(), value) {
        (_, Value::Null) => return None,
        ("checkbox", value) => json!(value.as_bool().unwrap_or(true)),
        ("select-multiple", Value::Array(items)) => items.iter().map(text).collect(),
        ("select-multiple", value) => json!([text(value)]),
        (kind, value) => match Scale::of(kind) {
            Some(scale) => scale.typed(&text(value)).into(),
            None => text(value).into(),
        },
    };
    Some(typed).filter(|typed| typed != "" && *typed != json!([]))
}

/// Whether the browser takes line breaks or spaces out of the text before it is sent.
fn browser_cleans(kind: &str, text: &str) -> bool {
    match kind {
        "textarea" | "select-one" | "radio" | "hidden" => false,
        "email" | "url" if text.trim_ascii() != text => true,
        _ => text.contains(['\n', '\r']),
    }
}

/// Whether the case's fault is in this field, and a server would not see it: a form sends only
/// text, has one way to be empty, and chooses an option at most once.
fn hides_fault(field: &Field, invalid: &EnteredCase, valid: &[&EnteredCase]) -> bool {
    let column = &field.column;
    let Some(value) = invalid.case.inputs().get(column) else { return false };
    let is_blamed = invalid.case.reason().starts_with(&format!("{column} "))
        && !invalid.case.id().starts_with("breaks_");
    let goods = || valid.iter().filter_map(|each| each.case.inputs().get(column));
    let looks_valid = goods().all(|good| good != value)
        && valid
            .iter()
            .any(|each| each.entry.values.get(column) == invalid.entry.values.get(column));
    let is_only_its_type = match value {
        Value::Null => false,
        // Good options, one of them twice.
        Value::Array(items) => {
            let is_good =
                |item| goods().any(|good| matches!(good, Value::Array(all) if all.contains(item)));
            items.iter().all(is_good) && (1..items.len()).any(|at| items[..at].contains(&items[at]))
        }
        // A number as text.
        Value::String(text) => {
            text.parse::<f64>().is_ok_and(f64::is_finite)
                && goods().all(|good| good.as_f64().is_some())
        }
        // A number or a boolean, where any text can be typed.
        _ => {
            field.radios.is_empty()
                && field.control.constraints.options.is_empty()
                && goods().all(|good| good.as_str().is_some())
        }
    };
    is_blamed && (looks_valid || is_only_its_type)
}
