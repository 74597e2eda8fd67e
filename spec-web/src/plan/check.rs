//! Turns a model's JSON into steps that fit the crawl, or says all that is wrong with it.

use casewise::error::suggest;
use casewise::error::wording::first_words;
use serde_json::Value;
use url::{Position, Url};

use super::catalogue::Catalogue;
use super::idleness;
use super::step::{Action, KEYS, Plan, Step};
use crate::page::{Element, Family, Page};

const MOST_STEPS: usize = 100;
const LONGEST_VALUE: usize = 10_000;
const MOST_MISTAKES: usize = 10;

pub(super) fn plan(json: &Value, page: &Page, catalogue: &Catalogue) -> Result<Plan, Vec<String>> {
    let listed = match json.get("steps").unwrap_or(json).as_array() {
        None => Err("there is no list of `steps`".to_owned()),
        Some(listed) if listed.is_empty() => Err("there are no steps, and so no assertion".into()),
        Some(listed) if listed.len() > MOST_STEPS => {
            Err(format!("there are over {MOST_STEPS} steps"))
        }
        Some(listed) => Ok(listed),
    };
    let checker = Checker { catalogue, start: page.address() };
    let (mut steps, mut mistakes) = (Vec::new(), Vec::new());
    for (json, number) in listed.map_err(|mistake| vec![mistake])?.iter().zip(1..) {
        match checker.step(json) {
            Ok(step) => steps.push(step),
            Err(mistake) => mistakes.push(format!("step {number}: {}", first_words(&mistake, 300))),
        }
    }
    if !mistakes.is_empty() {
        mistakes.truncate(MOST_MISTAKES);
        return Err(mistakes);
    }
    idleness::rule_out(steps, page, catalogue).map_err(|mistake| vec![mistake])
}

struct Checker<'a> {
    catalogue: &'a Catalogue<'a>,
    /// Where the browser stands when the test begins.
    start: Option<Url>,
}

impl Checker<'_> {
    fn step(&self, json: &Value) -> Result<Step, String> {
        let (name, key, value) =
            (text(json, "action")?, text(json, "element")?, text(json, "value")?);
        let action: Action = serde_json::from_value(name.as_str().into()).map_err(|_| {
            let names = Action::ALL.map(|(action, _)| action.name());
            format!(
                "{name:?} is not an action; {}",
                suggest(&name, names.iter().map(String::as_str))
            )
        })?;
        let element = self.element(action, &key)?;
        let value = match (action, element) {
            (Action::Fill, Some(field)) => Some(typed(field, value)?),
            (Action::Select | Action::ExpectValue, Some(field))
                if field.family() == Family::Select =>
            {
                Some(option(field, &value)?)
            }
            (Action::ExpectValue, _) => Some(value),
            (Action::Click | Action::Press, Some(link)) if self.leaves(link) => {
                return Err(format!("{key} leads away from the site"));
            }
            (Action::Press, _) => Some(key_name(&value)?),
            (Action::Goto, _) => Some(self.path(&value)?),
            (Action::ExpectUrl, _) if value.contains("://") => Some(self.path(&value)?),
            (
                Action::ExpectText | Action::ExpectNoText | Action::ExpectUrl | Action::ExpectTitle,
                _,
            ) => Some(telling(action, &value)?),
            _ => None,
        };
        Ok(Step { action, element: element.map(|_| key), value })
    }

    fn element(&self, action: Action, key: &str) -> Result<Option<&Element>, String> {
        let name = action.name();
        if key.is_empty() {
            let may_be_page = action.families().is_empty() || action == Action::ExpectText;
            return if may_be_page { Ok(None) } else { Err(format!("{name} needs an element")) };
        }
        let Some(element) = self.catalogue.get(key) else {
            return Err(format!(
                "the page has no element {key:?}; {}",
                suggest(key, self.catalogue.keys())
            ));
        };
        if action.families().contains(&element.family()) {
            Ok(Some(element))
        } else if action.families().is_empty() || action == Action::ExpectText {
            Err(format!("{name} is about the whole page here, so its element must be \"\""))
        } else {
            let kind = if element.kind.is_empty() { "link" } else { &element.kind };
            Err(format!("{name} does not fit {key}, whose type is {kind}"))
        }
    }

    fn leaves(&self, link: &Element) -> bool {
        !link.href.is_empty()
            && !link.href.starts_with("javascript:")
            && self.path(&link.href).is_err()
    }

    /// An address on the page's own origin, from its path on.
    fn path(&self, address: &str) -> Result<String, String> {
        let own = self.start.as_ref().filter(|_| !address.trim().is_empty()).and_then(|start| {
            start
                .join(address)
                .ok()
                .filter(|url| url.scheme() == start.scheme() && url.origin() == start.origin())
        });
        let own =
            own.ok_or_else(|| format!("{address:?} is not an address on the page's own site"))?;
        Ok(own[Position::BeforePath..].to_owned())
    }
}

/// Models that are not held to the schema leave keys out, and write numbers as numbers.
fn text(step: &Value, key: &str) -> Result<String, String> {
    match &step[key] {
        Value::Null => Ok(String::new()),
        Value::String(text) if text.len() <= LONGEST_VALUE => Ok(text.clone()),
        plain @ (Value::Number(_) | Value::Bool(_)) => Ok(plain.to_string()),
        _ => Err(format!("`{key}` must be text of at most {LONGEST_VALUE} bytes")),
    }
}

/// A value that the browser lets one type into the field. It need not be valid.
fn typed(field: &Element, value: String) -> Result<String, String> {
    let is_date = || value.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == value);
    match field.kind.as_str() {
        _ if field.constraints.readonly => Err("that field is read-only".into()),
        _ if value.is_empty() => Ok(value),
        "number" | "range" if !value.parse().is_ok_and(f64::is_finite) => {
            Err(format!("{value:?} cannot be typed into a number field"))
        }
        "date" if !is_date() => Err(format!("{value:?} is not a date in the form 2030-01-31")),
        _ => Ok(value),
    }
}

/// The value of the option that has this label or value.
fn option(select: &Element, wanted: &str) -> Result<String, String> {
    let open = || select.constraints.options.iter().filter(|choice| !choice.disabled);
    let found = open()
        .find(|choice| choice.label == wanted)
        .or_else(|| open().find(|choice| choice.value == wanted))
        .or_else(|| {
            open().find(|choice| choice.label.to_lowercase() == wanted.trim().to_lowercase())
        });
    found.map(|choice| choice.value.clone()).ok_or_else(|| {
        format!(
            "there is no option {wanted:?}; {}",
            suggest(wanted, open().map(|it| it.label.as_str()))
        )
    })
}

fn key_name(wanted: &str) -> Result<String, String> {
    let found = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(wanted));
    found.map(String::from).ok_or_else(|| format!("the key must be one of {}", KEYS.join(", ")))
}

/// Text to look for, which a broken page would not have as well.
fn telling(action: Action, value: &str) -> Result<String, String> {
    let value = value.trim();
    let says_something =
        |c: char| c.is_alphanumeric() || ('\u{2100}'..'\u{2c00}').contains(&c) || c > '\u{1f000}';
    if value.chars().any(says_something) || (action == Action::ExpectUrl && value == "/") {
        Ok(value.to_owned())
    } else {
        Err(format!("{} with the value {value:?} is an assertion that cannot fail", action.name()))
    }
}
