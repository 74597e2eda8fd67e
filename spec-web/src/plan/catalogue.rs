//! The elements that a model may name, each with a key.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::describe;
use crate::page::{Element, Family, Page};
use crate::script::key::{free_key, key_for, key_from};

/// The bytes that the elements' descriptions may take. With the reply, a prompt must fit into
/// what a free account may use in a minute.
const BUDGET: usize = 9000;

pub(super) struct Entry<'a> {
    pub key: String,
    pub element: &'a Element,
    /// One line of JSON for the prompt.
    pub line: String,
}

pub(super) struct Catalogue<'a> {
    /// In the page's order.
    pub entries: Vec<Entry<'a>>,
    /// How many elements there was no room for.
    pub left_out: usize,
}

impl<'a> Catalogue<'a> {
    /// On a large page, what the instruction mentions is kept first, then what is shown, and
    /// controls before links.
    pub fn new(page: &'a Page, instruction: &str) -> Catalogue<'a> {
        let usable = |it: &&Element| it.family() != Family::Hidden && !it.locator().is_empty();
        let mut elements: Vec<_> = page.elements().filter(usable).collect();
        let wanted = words(instruction);
        elements.sort_by_cached_key(|it| {
            let said = words(&format!("{} {} {} {}", it.label, it.text, it.name, it.placeholder));
            let mentions = said.intersection(&wanted).count();
            let is_link = !it.href.is_empty();
            (Reverse(mentions + usize::from(!is_link)), it.hidden, is_link, it.position)
        });

        let mut entries: Vec<Entry> = Vec::new();
        let mut size = 0;
        for &element in &elements {
            // A model knows an element best by its label.
            let wish = key_from(&element.label).unwrap_or_else(|| key_for(element));
            let key = free_key(&wish, |key| entries.iter().any(|entry| entry.key == key));
            let line = describe(&key, element, &wanted);
            size += line.len();
            if size > BUDGET {
                break;
            }
            entries.push(Entry { key, element, line });
        }
        entries.sort_by_key(|entry| entry.element.position);
        Catalogue { left_out: elements.len() - entries.len(), entries }
    }

    pub fn get(&self, key: &str) -> Option<&'a Element> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.element)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.key.as_str())
    }
}

fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
