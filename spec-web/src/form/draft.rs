//! The spec that a form's HTML amounts to, as text for the user to edit.

use serde_json::{Value, json};

use super::fields::Field;
use super::pattern::without_v_flag;
use super::scale::Scale;
use crate::script::stamp;

/// What is sent for a choice that a select or a radio group does not offer.
const NO_OPTION: &str = "not-an-option";
/// A longer list is tested at both of its ends.
const MOST_OPTIONS: usize = 12;
/// A field with one of these in its name or label repeats the one before it.
const REPEATS: [&str; 7] = ["confirm", "repeat", "again", "retype", "re-type", "re-enter", "verif"];

/// Servers have rules for passwords that HTML seldom states, so a weak one is not called valid.
const STRONG_PASSWORD: &str = "Tr1cky-Mule-Z47!";

const ADVICE: &str = "\
// Edit this to say what the HTML does not, and then write the tests again. An edited spec is kept.
// A column is a field. An absent value leaves it empty; a field with no column is left as it is.";

/// `examples` are the user's real values, each after its column.
pub(super) fn draft(name: &str, fields: &[&Field], examples: &[(&str, &str)]) -> String {
    let (mut columns, mut rules) = (Vec::new(), Vec::new());
    for (at, field) in fields.iter().enumerate() {
        let original = fields[..at].iter().rev().find(|earlier| repeats(field, earlier));
        let Some(original) = original else {
            let example = examples.iter().find(|(name, _)| *name == field.column);
            columns.push(column(field, example.map(|(_, value)| *value)));
            continue;
        };
        let (own, other) = (quoted(&field.column), quoted(&original.column));
        columns.push(json!({ "name": field.column, "values": { "formula": other } }));
        rules.push(json!(format!("{own} == {other}")));
    }
    let list = |items: &[Value]| -> String {
        let lines: Vec<_> = items.iter().map(|item| format!("\n    {}", spaced(item))).collect();
        format!("[{}\n  ]", lines.join(","))
    };
    let text = format!(
        "{ADVICE}\n{{\n  \"name\": {},\n  \"negatives\": \"single\",\n  \"telling\": \"none\",\n  \"columns\": {},\n  \
         \"rules\": {}\n}}\n",
        json!(name),
        list(&columns),
        list(&rules),
    );
    stamp::add("//", stamp::SPEC_FORMAT, &text)
}

/// A warning, if the form no longer gives the draft that the edited spec began as.
pub(super) fn drift(edited: &str, draft: &str) -> Option<String> {
    if stamp::read(edited)?.checksum == stamp::read(draft)?.checksum {
        return None;
    }
    let items = draft.lines().filter_map(|line| line.strip_prefix("    "));
    let items = items.map(|item| item.trim_end_matches(','));
    let new: Vec<_> = items.filter(|item| !edited.contains(item)).collect();
    let warning = format!(
        "The form has changed since your spec was drafted. Where the two differ, the page says:\n  \
         {}\nBring the spec up to date. Deleting its first line ends this warning.",
        new.join("\n  ")
    );
    (!new.is_empty()).then_some(warning)
}

/// JSON on one line, as people write it.
fn spaced(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(spaced).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let entry = |(key, value)| format!("{}: {}", json!(key), spaced(value));
            format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// A column's name in an expression. Backticks keep it from being read as a keyword.
fn quoted(column: &str) -> String {
    let is_word = column.is_ascii() && column.starts_with(char::is_alphabetic);
    let is_no_keyword = column.contains(|c: char| !c.is_alphabetic())
        || ["password", "email", "confirm"].contains(&column);
    if is_word && is_no_keyword { column.to_owned() } else { format!("`{column}`") }
}

fn repeats(field: &Field, earlier: &Field) -> bool {
    let words = format!("{} {}", field.column, field.control.label).to_lowercase();
    let is_numbered = field.column.strip_suffix('2').is_some_and(|stem| {
        field.kind() == "password" && earlier.column.starts_with(stem.trim_end_matches('_'))
    });
    matches!(field.kind(), "password" | "email")
        && field.kind() == earlier.kind()
        && (is_numbered || REPEATS.iter().any(|word| words.contains(word)))
}

/// `optional` is left out where a user cannot empty the field, and HTML does not forbid it.
fn column(field: &Field, example: Option<&str>) -> Value {
    let limits = &field.control.constraints;
    let required = limits.required || field.radios.iter().any(|each| each.constraints.required);
    let if_emptied = |can_be: bool| (required || can_be).then_some(!required);
    let (kind, values, optional) = match field.kind() {
        "checkbox" if required => ("boolean", json!({ "valid": [true], "invalid": [false] }), None),
        "checkbox" => ("boolean", json!({}), None),
        "radio" => {
            let is_unset = field.radios.iter().all(|radio| !radio.checked);
            // With no `value`, a script knows the button by itself, and no other can be sent.
            let can_forge = !field.control.value.is_empty();
            let choices = field.choices().into_iter();
            let choices = choices.map(|(value, radio)| (value, radio.constraints.disabled));
            ("string", category(choices, can_forge), if_emptied(is_unset).filter(|_| is_unset))
        }
        "select-one" => {
            let has_empty = limits.options.iter().any(|option| option.value.is_empty());
            // Only an empty option that comes first is a placeholder, which `required` refuses.
            let is_choice = has_empty && !limits.options[0].value.is_empty();
            ("string", options(field), if is_choice { Some(true) } else { if_emptied(has_empty) })
        }
        "select-multiple" => {
            let items = json!({ "type": "string", "values": options(field) });
            ("array", json!({ "minItems": 1, "items": items }), Some(!required))
        }
        "color" => ("string", json!({ "valid": ["#3366cc", "#000000", "#ffffff"] }), None),
        kind if limits.max_length == Some(0) && Scale::of(kind).is_none() => {
            ("string", json!({ "valid": [""], "invalid": ["a"] }), None)
        }
        // A password that HTML calls optional is often needed all the same, as an example suggests.
        "password" => ("string", password(field, example), if_emptied(example.is_none())),
        kind => match Scale::of(kind) {
            Some(scale) => {
                let values = scale.values(field.control).unwrap_or(json!({}));
                (scale.column_type(), values, (kind != "range").then_some(!required))
            }
            None => ("string", text(field), Some(!required)),
        },
    };
    let mut column = json!({ "name": field.column, "type": kind });
    if values != json!({}) {
        column["values"] = values;
    }
    if let Some(optional) = optional {
        column["optional"] = optional.into();
    }
    // A server may refuse any made-up text in an optional field. As `rare`, the field stays empty in
    // most cases, so that it cannot spoil them all.
    if optional == Some(true) && example.is_none() && matches!(field.kind(), "text" | "tel" | "url")
    {
        column["rare"] = true.into();
    }
    column
}

fn options(field: &Field) -> Value {
    let options = field.control.constraints.options.iter();
    let offered = options.filter(|option| !option.value.is_empty());
    category(offered.map(|option| (option.value.clone(), option.disabled)), true)
}

/// Each choice comes with whether it is disabled.
fn category(choices: impl Iterator<Item = (String, bool)>, can_forge: bool) -> Value {
    let mut valid = Vec::new();
    for (value, _) in choices.filter(|(_, disabled)| !disabled) {
        if !valid.contains(&value) {
            valid.push(value);
        }
    }
    let can_forge = can_forge && !valid.iter().any(|value| value == NO_OPTION);
    if valid.len() > MOST_OPTIONS {
        valid.drain(MOST_OPTIONS / 2..valid.len() - MOST_OPTIONS / 2);
    }
    if can_forge { json!({ "valid": valid, "invalid": [NO_OPTION] }) } else { json!(valid) }
}

fn password(field: &Field, example: Option<&str>) -> Value {
    let (limits, mut values) = (&field.control.constraints, text(field));
    let length = STRONG_PASSWORD.len() as u64;
    let fits = limits.min_length.is_none_or(|least| least <= length)
        && limits.max_length.is_none_or(|most| most >= length);
    match (&limits.pattern, limits.min_length.or(limits.max_length)) {
        (None, None) => values = json!({ "valid": [example.unwrap_or(STRONG_PASSWORD)] }),
        (None, _) if fits => values["examples"] = json!([STRONG_PASSWORD]),
        _ => {}
    }
    // A control leaves out an optional field unless it is real, and most servers need a password.
    let is_strong = limits.pattern.is_none() && fits;
    if is_strong && example.is_none() && !limits.required {
        values["real"] = json!([STRONG_PASSWORD]);
    }
    values
}

/// An empty text is an absent one, to which no length, pattern or format applies.
fn text(field: &Field) -> Value {
    let limits = &field.control.constraints;
    let mut values = json!({ "minLength": limits.min_length.unwrap_or(1).max(1) });
    if let Some(most) = limits.max_length {
        values["maxLength"] = most.into();
    }
    if let Some(pattern) =
        limits.pattern.as_deref().and_then(without_v_flag).filter(|_| field.kind() != "textarea")
    {
        values["pattern"] = format!("^(?:{pattern})$").into();
    }
    values["untested"] = json!([""]);
    match field.kind() {
        "email" => values["format"] = "email".into(),
        "url" => {
            values["format"] = "uri".into();
            // Chromium takes a space in a host, so a server that agrees with it is not wrong.
            values["untested"] = json!(["", "https://exa mple.com/path"]);
        }
        _ => {}
    }
    values
}
