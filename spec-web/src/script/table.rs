//! The one table of a written file's elements. The rest of the file knows them only by key.

use std::ops::Range;

use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{literal, stamp};
use crate::Element;

const BEGIN: &str = "# casewise: elements begin. Healing rewrites this table, and nothing else.";
const END: &str = "# casewise: elements end.";
const MOST_OPTIONS: usize = 12;

/// Entries by key, in the order in which they were added.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Table {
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

impl Table {
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|(own, _)| own == key).map(|(_, entry)| entry)
    }

    /// Adds the element under `wish`, with a number if that is taken, and returns its key.
    pub fn add(&mut self, wish: &str, element: &Element) -> String {
        let key = free_key(wish, |key| self.get(key).is_some());
        self.entries.push((key.clone(), Entry::new(element)));
        key
    }

    /// The table of a test file. None if it has none, or one that is not plain data.
    pub fn read(code: &str) -> Option<Table> {
        let entry =
            |(key, entry): (&String, &Value)| Some((key.clone(), Entry::deserialize(entry).ok()?));
        let read = |name| -> Option<Vec<_>> {
            let data = literal::assigned(&code[place(code)?], name)?;
            data.as_object()?.iter().map(entry).collect()
        };
        Some(Table {
            entries: read("ELEMENTS")?,
            others: read("OTHER_ELEMENTS").unwrap_or_default(),
        })
    }

    /// The file with this table in place of its own. An unedited file stays unedited.
    pub fn replace_in(&self, code: &str) -> Option<String> {
        let unedited = stamp::unedited(code);
        let mut text = unedited.clone().unwrap_or_else(|| code.replace("\r\n", "\n"));
        text.replace_range(place(&text)?, self.render().trim_end());
        if unedited.is_some() {
            text = stamp::add("#", &text);
        }
        Some(if code.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
    }

    pub(super) fn render(&self) -> String {
        let data = |(key, entry): &(String, Entry)| {
            let mut facts = json!(entry);
            if let Some(facts) = facts.as_object_mut() {
                facts.retain(|_, fact| fact != "");
            }
            (key.clone(), facts)
        };
        let [used, others] =
            [("ELEMENTS", &self.entries), ("OTHER_ELEMENTS", &self.others)].map(|(name, all)| {
                literal::assignment(name, &all.iter().map(data).collect::<Map<_, _>>().into())
            });
        format!("{BEGIN}\n{used}{others}{END}\n")
    }
}

/// From the start of the first marker to the end of the second.
fn place(code: &str) -> Option<Range<usize>> {
    let start = code.find(&format!("\n{BEGIN}"))? + 1;
    let length = code[start..].find(&format!("\n{END}"))? + 1 + END.len();
    Some(start..start + length)
}

/// A name for the element that reads well as a key, and as a column.
pub(crate) fn key_for(element: &Element) -> String {
    let Element { name, test_id, label, placeholder, text, id, kind, tag, .. } = element;
    let names = [name, test_id, label, placeholder, text, id, kind, tag];
    names.iter().find_map(|name| key_from(name)).unwrap_or_else(|| "element".to_owned())
}

/// The first few words of the text, in snake case.
pub(crate) fn key_from(text: &str) -> Option<String> {
    let snake = text.to_snake_case();
    let words: Vec<_> = snake.split('_').take(5).collect();
    Some(words.join("_").chars().take(40).collect()).filter(|key: &String| !key.is_empty())
}

/// `wish`, or the first of `wish_2`, `wish_3` and so on that is not taken.
pub(crate) fn free_key(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut key, mut number) = (wish.to_owned(), 1);
    while is_taken(&key) {
        number += 1;
        key = format!("{wish}_{number}");
    }
    key
}

#[cfg(test)]
mod tests {
    use super::super::{Script, Target};
    use super::*;

    fn table(css: &str) -> Table {
        let label = format!("\"\n{END}\n");
        let mut table = Table::default();
        let element = Element { css: css.into(), label, position: 3, ..Element::default() };
        assert_eq!([table.add("age", &element), table.add("age", &element)], ["age", "age_2"]);
        table
    }

    fn file(table: &Table) -> String {
        let target = Target { url: "http://a/".into(), storage_state: None, show_browser: false };
        let about = BEGIN.trim_start_matches("# ");
        Script { about, target: &target, table, data: "", modules: &[] }.render()
    }

    #[test]
    fn a_table_is_read_back_and_replaced_alone() {
        let (old, new) = (table("#age"), table("[name=\"age\"]"));
        assert_eq!(Table::read(&file(&old)), Some(old.clone()));
        assert_eq!(new.replace_in(&file(&old)), Some(file(&new)));
        let windows = |table| file(table).replace('\n', "\r\n");
        assert_eq!(new.replace_in(&windows(&old)), Some(windows(&new)));
    }

    #[test]
    fn an_edit_outlives_a_new_table_and_still_counts_as_one() {
        let healed = table("#b").replace_in(&(file(&table("#a")) + "# mine\n")).unwrap();
        assert!(healed.ends_with("# mine\n") && stamp::unedited(&healed).is_none());
        assert_eq!(Table::read(&healed), Some(table("#b")));
    }
}
