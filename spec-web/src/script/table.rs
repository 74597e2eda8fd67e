//! The one table of a written file's elements. The rest of the file knows them only by key.

use std::ops::Range;

use casewise::emit::Stamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::key::free_key;
use super::{literal, stamp};
use crate::page::Element;

const BEGIN: &str = "# casewise: elements begin. Healing rewrites this table, and nothing else.";
const END: &str = "# casewise: elements end.";
const MOST_OPTIONS: usize = 12;

/// Entries by key, in the order in which they were added.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ElementTable {
    pub entries: Vec<(String, Entry)>,
    /// Elements that the tests do not use, and that healing must not take for theirs.
    pub others: Vec<(String, Entry)>,
}

/// How to find an element, and what it was known by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// For Playwright's `page.locator`.
    pub locator: String,
    /// Whether an assertion is about it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub asserted: bool,
    /// Without selectors, and with only its first options.
    #[serde(flatten)]
    pub element: Element,
}

impl Entry {
    pub fn new(element: &Element) -> Entry {
        let mut identity = Element {
            css: String::new(),
            role_selector: String::new(),
            xpath: String::new(),
            checked: false,
            ..element.clone()
        };
        identity.constraints.options.truncate(MOST_OPTIONS);
        Entry { locator: element.locator(), asserted: false, element: identity }
    }
}

impl ElementTable {
    /// Adds the element under `wish`, with a number if that is taken, and returns its key.
    pub fn add(&mut self, wish: &str, element: &Element) -> String {
        let key = free_key(wish, |key| self.entries.iter().any(|(own, _)| own == key));
        self.entries.push((key.clone(), Entry::new(element)));
        key
    }

    /// The table of a test file. None if it has none, or one that is not plain data.
    pub fn read(code: &str) -> Option<ElementTable> {
        let entry =
            |(key, entry): (&String, &Value)| Some((key.clone(), Entry::deserialize(entry).ok()?));
        let read = |name| -> Option<Vec<_>> {
            let data = literal::assigned(&code[place(code)?], name)?;
            data.as_object()?.iter().map(entry).collect()
        };
        Some(ElementTable {
            entries: read("ELEMENTS")?,
            others: read("OTHER_ELEMENTS").unwrap_or_default(),
        })
    }

    /// The file with this table in place of its own. An unedited file stays unedited, and keeps its
    /// format.
    pub fn replace_in(&self, code: &str) -> Option<String> {
        let intact = stamp::read(code).filter(Stamp::is_intact);
        let mut text = intact.map_or(code, |stamp| stamp.body).replace("\r\n", "\n");
        text.replace_range(place(&text)?, self.render().trim_end());
        if let Some(stamp) = intact {
            text = Stamp::add(stamp.label, &text);
        }
        Some(if code.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
    }

    pub(super) fn render(&self) -> String {
        let used = assignment("ELEMENTS", &self.entries);
        let others = assignment("OTHER_ELEMENTS", &self.others);
        format!("{BEGIN}\n{used}{others}{END}\n")
    }
}

fn assignment(name: &str, entries: &[(String, Entry)]) -> String {
    let mut all = Map::new();
    for (key, entry) in entries {
        let mut facts = json!(entry);
        if let Some(facts) = facts.as_object_mut() {
            facts.retain(|_, fact| fact != "");
        }
        all.insert(key.clone(), facts);
    }
    literal::assignment(name, &all.into())
}

/// From the start of the first marker to the end of the second.
fn place(code: &str) -> Option<Range<usize>> {
    let start = code.find(&format!("\n{BEGIN}"))? + 1;
    let length = code[start..].find(&format!("\n{END}"))? + 1 + END.len();
    Some(start..start + length)
}

#[cfg(test)]
mod tests {
    use super::super::{PageSettings, Script};
    use super::*;

    fn table(css: &str) -> ElementTable {
        let label = format!("\"\n{END}\n");
        let mut table = ElementTable::default();
        let element = Element { css: css.into(), label, position: 3, ..Element::default() };
        assert_eq!([table.add("age", &element), table.add("age", &element)], ["age", "age_2"]);
        table
    }

    fn file(table: &ElementTable) -> String {
        let page_settings =
            PageSettings { url: "http://a/".into(), storage_state: None, show_browser: false };
        let about = BEGIN.trim_start_matches("# ").to_owned();
        Script { about, table: table.clone(), ..Script::default() }.render(&page_settings)
    }

    #[test]
    fn a_table_is_read_back_and_replaced_alone() {
        let (old, new) = (table("#age"), table("[name=\"age\"]"));
        assert_eq!(ElementTable::read(&file(&old)), Some(old.clone()));
        assert_eq!(new.replace_in(&file(&old)), Some(file(&new)));
        let windows = |table| file(table).replace('\n', "\r\n");
        assert_eq!(new.replace_in(&windows(&old)), Some(windows(&new)));
    }

    #[test]
    fn an_edit_outlives_a_new_table_and_still_counts_as_one() {
        let healed = table("#b").replace_in(&(file(&table("#a")) + "# mine\n")).unwrap();
        assert!(healed.ends_with("# mine\n") && !stamp::is_unedited(&healed));
        assert_eq!(ElementTable::read(&healed), Some(table("#b")));
    }
}
