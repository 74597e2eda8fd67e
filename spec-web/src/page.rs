//! What a crawl finds on a page.
//!
//! Every key but `url` may be left out or null, so that the smaller JSON of other crawlers is a
//! page too. An empty string means that the element has no such thing.

use std::fmt::Display;

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::first_words;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

/// A rendered page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Page {
    /// 1, or 0 for the JSON of another crawler, which says nothing of forms and constraints.
    pub(crate) format_version: u32,
    /// The address that was asked for, and that tests open.
    pub(crate) url: String,
    /// Where the browser ended up, if that is elsewhere.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) final_url: String,
    /// The document's title.
    pub(crate) title: String,
    /// Inputs, selects and text areas.
    pub(crate) inputs: Vec<Element>,
    /// Buttons, whichever tag they have.
    pub(crate) buttons: Vec<Element>,
    /// Links.
    pub(crate) links: Vec<Element>,
    /// Forms, and groups of controls that have no `form` element.
    pub(crate) forms: Vec<Form>,
    /// The path of the Playwright storage state that the crawl used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) storage_state: Option<String>,
    /// What the crawl did not look into, such as frames.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
}

/// Controls that are sent together.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Form {
    /// The `id` attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The `name` attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Its accessible name, or the nearest heading.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The `action` attribute, as an absolute address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub action: String,
    /// `get`, `post` or `dialog`; empty for controls that have no `form` element.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub method: String,
}

/// An input, a button or a link.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Element {
    /// The tag's name, in lower case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
    /// Its ARIA role, given or implied.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    /// Its accessible name: from ARIA, a `label`, its own text or its title.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The type of an input or a button; else `select-one`, `select-multiple` or `textarea`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The `name` attribute.
    pub name: String,
    /// The `id` attribute.
    pub id: String,
    /// What a button or a link says.
    pub text: String,
    /// The `placeholder` attribute.
    pub placeholder: String,
    /// Where a link leads, as an absolute address.
    pub href: String,
    /// The value of `data-testid`, or of a like attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_id: String,
    /// The `value` attribute. Never that of a password or a hidden input.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// Whether a checkbox or a radio button is on.
    #[serde(skip_serializing_if = "is_false")]
    pub checked: bool,
    /// The most stable Playwright CSS selector that matches it alone.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub css: String,
    /// A Playwright selector by role and label, where `css` can only give its place.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role_selector: String,
    /// Empty in a shadow root, which XPath cannot enter.
    pub xpath: String,
    /// An index into [`Page::forms`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<usize>,
    /// Its place among all of the page's inputs, buttons and links, in document order from 0.
    pub position: usize,
    /// The legend or the heading that it stands under.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    /// Whether neither it nor, for a checkbox or a radio button, its label is rendered.
    #[serde(skip_serializing_if = "is_false")]
    pub hidden: bool,
    /// What its attributes allow.
    #[serde(flatten)]
    pub constraints: Constraints,
}

/// The HTML constraints of a control. Limits are kept as the page writes them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Constraints {
    #[serde(skip_serializing_if = "is_false")]
    pub required: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub readonly: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub multiple: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autocomplete: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Choice>,
}

/// An option of a select.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Choice {
    /// What is sent.
    pub value: String,
    /// What is shown.
    pub label: String,
    /// Whether it cannot be chosen.
    #[serde(skip_serializing_if = "is_false")]
    pub disabled: bool,
}

/// Elements of one family take the same actions, so only they can stand in for each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Family {
    Typed,
    Select,
    Checkbox,
    Radio,
    File,
    Hidden,
    Pressed,
}

impl Page {
    /// The version of the JSON that a crawl writes.
    pub(crate) const FORMAT_VERSION: u32 = 1;

    /// Reads the JSON of a crawl.
    pub fn from_json(text: &str) -> Result<Page, Error> {
        let hint = "pass the JSON of `crawl_page` or `casewise web crawl` unchanged";
        let not_a_crawl =
            |cause: &dyn Display| error(format!("the crawl data is not a crawl: {cause}"), hint);
        let mut json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| not_a_crawl(&cause))?;
        // Before the rest, whose shape a later version may have changed.
        let version = json["formatVersion"].as_u64().unwrap_or(0);
        if version > Page::FORMAT_VERSION.into() {
            let message = format!("the crawl data has format version {version}");
            return Err(error(message, "crawl the page again, or update Casewise"));
        }
        remove_nulls(&mut json);
        let mut page: Page =
            serde_path_to_error::deserialize(json).map_err(|cause| not_a_crawl(&cause))?;
        if page.url.is_empty() {
            return Err(error("the crawl data has no `url`", hint));
        }
        if page.format_version == 0 {
            let all = page.inputs.iter_mut().chain(&mut page.buttons).chain(&mut page.links);
            all.enumerate().for_each(|(position, element)| element.position = position);
        }
        Ok(page)
    }

    /// The crawl as JSON.
    pub fn to_json(&self) -> Value {
        serde_json::json!(self)
    }

    /// A line for each thing that the crawl did not look into, or that may mislead.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(|warning| format!("warning: {}", first_words(warning, 1000)))
    }

    /// Where the browser stands once the page has opened.
    pub(crate) fn address(&self) -> Option<Url> {
        Url::parse(&self.final_url).or_else(|_| Url::parse(&self.url)).ok()
    }

    /// The inputs, then the buttons, then the links.
    pub(crate) fn elements(&self) -> impl Iterator<Item = &Element> {
        self.inputs.iter().chain(&self.buttons).chain(&self.links)
    }
}

impl Element {
    pub fn family(&self) -> Family {
        match (self.role.as_str(), self.kind.as_str()) {
            (_, "hidden") => Family::Hidden,
            (_, "file") => Family::File,
            (_, "select-one" | "select-multiple" | "select") => Family::Select,
            ("checkbox" | "switch", _) | (_, "checkbox") => Family::Checkbox,
            ("radio", _) | (_, "radio") => Family::Radio,
            ("button" | "link", _) | (_, "submit" | "button" | "reset" | "image") => {
                Family::Pressed
            }
            _ if !self.href.is_empty() || !self.text.is_empty() => Family::Pressed,
            _ => Family::Typed,
        }
    }

    /// What a person would call it.
    pub fn wording(&self) -> &str {
        if self.label.is_empty() { &self.text } else { &self.label }
    }

    /// The selector to give Playwright's `page.locator`. Empty if the crawl has none.
    pub fn locator(&self) -> String {
        if !self.role_selector.is_empty() {
            return self.role_selector.clone();
        }
        match (self.css.as_str(), self.xpath.as_str()) {
            ("", "") => String::new(),
            ("", xpath) => format!("xpath={xpath}"),
            (css, _) => css.to_owned(),
        }
    }
}

fn remove_nulls(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        Value::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(remove_nulls);
        }
        _ => {}
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}
