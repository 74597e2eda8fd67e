//! What a crawl finds on a page.
//!
//! Every key but `url` may be left out or null, so that the smaller JSON of other crawlers is a
//! page too. An empty string means that the element has no such thing.

use casewise::Error;
use casewise::plumbing::error;
use serde::{Deserialize, Deserializer, Serialize};

/// A rendered page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Page {
    /// 1, or 0 for the JSON of another crawler, which says nothing of forms and constraints.
    pub format_version: u32,
    /// The address that was asked for, and that tests open.
    #[serde(deserialize_with = "or_default")]
    pub url: String,
    /// Where the browser ended up, if that is elsewhere.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub final_url: String,
    /// The document's title.
    #[serde(deserialize_with = "or_default")]
    pub title: String,
    /// Inputs, selects and text areas.
    pub inputs: Vec<Element>,
    /// Buttons, whichever tag they have.
    pub buttons: Vec<Element>,
    /// Links.
    pub links: Vec<Element>,
    /// Forms, and groups of controls that have no `form` element.
    pub forms: Vec<Form>,
    /// The path of the Playwright storage state that the crawl used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_state: Option<String>,
    /// What the crawl did not look into, such as frames.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Controls that are sent together.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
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
pub struct Element {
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
    #[serde(rename = "type", deserialize_with = "or_default")]
    pub kind: String,
    /// The `name` attribute.
    #[serde(deserialize_with = "or_default")]
    pub name: String,
    /// The `id` attribute.
    #[serde(deserialize_with = "or_default")]
    pub id: String,
    /// What a button or a link says.
    #[serde(deserialize_with = "or_default")]
    pub text: String,
    /// The `placeholder` attribute.
    #[serde(deserialize_with = "or_default")]
    pub placeholder: String,
    /// Where a link leads, as an absolute address.
    #[serde(deserialize_with = "or_default")]
    pub href: String,
    /// The value of `data-testid`, or of a like attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_id: String,
    /// The `value` attribute. Never that of a password or a hidden input.
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// Whether a checkbox or a radio button is on.
    #[serde(skip_serializing_if = "is_false")]
    pub checked: bool,
    /// The most stable Playwright CSS selector that matches it alone.
    #[serde(deserialize_with = "or_default", skip_serializing_if = "String::is_empty")]
    pub css: String,
    /// A Playwright selector by role and label, where `css` can only give its place.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role_selector: String,
    /// Empty in a shadow root, which XPath cannot enter.
    #[serde(deserialize_with = "or_default")]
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
#[expect(missing_docs, reason = "each field is the attribute of its name")]
pub struct Constraints {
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
pub struct Choice {
    /// What is sent.
    pub value: String,
    /// What is shown.
    pub label: String,
    /// Whether it cannot be chosen.
    #[serde(skip_serializing_if = "is_false")]
    pub disabled: bool,
}

impl Page {
    /// The version of the JSON that a crawl writes.
    pub const FORMAT_VERSION: u32 = 1;

    /// Reads the JSON of a crawl.
    pub fn from_json(text: &str) -> Result<Page, Error> {
        let hint = "pass the JSON of `crawl_page` or `casewise web crawl` unchanged";
        let mut page: Page = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| error(format!("the crawl data is not a crawl: {cause}"), hint))?;
        if page.url.is_empty() {
            return Err(error("the crawl data has no `url`", hint));
        }
        if page.format_version > Page::FORMAT_VERSION {
            let message = format!("the crawl data has format version {}", page.format_version);
            return Err(error(message, "crawl the page again, or update Casewise"));
        }
        if page.format_version == 0 {
            let all = page.inputs.iter_mut().chain(&mut page.buttons).chain(&mut page.links);
            all.enumerate().for_each(|(position, element)| element.position = position);
        }
        Ok(page)
    }

    /// The crawl as JSON.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    /// The inputs, then the buttons, then the links.
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.inputs.iter().chain(&self.buttons).chain(&self.links)
    }
}

impl Element {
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

fn or_default<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

fn is_false(flag: &bool) -> bool {
    !flag
}
