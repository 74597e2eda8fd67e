//! Looks for a table's lost elements in a new crawl, and makes the new table.

use std::collections::BTreeSet;

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::first_words;

use super::choice::{self, AmbiguousElement};
use super::matcher::{Match, match_elements};
use super::memory;
use super::words::split;
use crate::error_text::error_text;
use crate::model::{LanguageModel, ModelUse};
use crate::page::{Element, Family, Page};
use crate::script::{ElementTable, Entry};
use crate::setup::Setup;

/// With more in doubt, the page is another page.
const MOST_AMBIGUOUS: usize = 12;

pub(super) struct Search<'a> {
    table: &'a ElementTable,
    /// The new page's elements, reduced as the table's are, each with its locator as `css`.
    new: Vec<Element>,
    /// The indices of the entries whose locators failed.
    lost: Vec<usize>,
    /// One for each entry.
    matches: Vec<Match>,
    /// The entries that a model was asked about.
    asked: Vec<usize>,
    hint: String,
}

impl<'a> Search<'a> {
    pub fn new(table: &'a ElementTable, page: &Page, lost: &BTreeSet<String>) -> Search<'a> {
        let known = |entry: &Entry| Element { css: entry.locator.clone(), ..entry.element.clone() };
        let old: Vec<_> =
            table.entries.iter().chain(&table.others).map(|(_, it)| known(it)).collect();
        let new: Vec<_> = page.elements().map(|element| known(&Entry::new(element))).collect();
        let mut matches = match_elements(&Vec::from_iter(&old), &Vec::from_iter(&new));
        matches.truncate(table.entries.len());
        let lost =
            (0..table.entries.len()).filter(|&at| lost.contains(&table.entries[at].0)).collect();
        let hint = "If the change is meant, write the tests again.".to_owned();
        Search { table, new, lost, matches, asked: Vec::new(), hint }
    }

    /// Puts what is ambiguous to the model, if the user has named one and that is all that stands in the way.
    pub fn ask_model(&mut self, setup: &Setup) -> Result<(), Error> {
        let open: Vec<_> =
            self.lost.iter().copied().filter(|&at| self.place(at).is_err()).collect();
        let if_ambiguous = |&at: &usize| match (&self.table.entries[at].1, &self.matches[at]) {
            (entry, Match::Ambiguous(candidates)) if !entry.asserted => {
                Some(AmbiguousElement { lost: &entry.element, candidates })
            }
            _ => None,
        };
        let ambiguous: Option<Vec<_>> = open.iter().map(if_ambiguous).collect();
        let Some(ambiguous) = ambiguous.filter(|it| (1..=MOST_AMBIGUOUS).contains(&it.len()))
        else {
            return Ok(());
        };
        let ask = |model| choice::ask(&model, &ambiguous, &self.new, setup.monitor.as_ref());
        match LanguageModel::find(setup, ModelUse::Optional)
            .and_then(|model| model.map(ask).transpose())
        {
            Ok(Some(choices)) => {
                for (&at, choice) in open.iter().zip(choices) {
                    if let Some(chosen) = choice {
                        self.matches[at] = Match::Found(chosen);
                    }
                }
                self.asked = open;
            }
            Ok(None) => {
                self.hint += " To let a model choose, name one in CASEWISE_MODEL (with GROQ_API_KEY) \
                              or CASEWISE_MODEL_URL."
            }
            Err(cause) if setup.monitor.should_stop() => return Err(cause),
            Err(cause) => self.hint = format!("The model could not help: {}", error_text(&cause)),
        }
        Ok(())
    }

    /// The element that a lost entry is to point at, or why there is none.
    fn place(&self, at: usize) -> Result<&Element, String> {
        let entry = &self.table.entries[at].1;
        let found = match &self.matches[at] {
            Match::Found(found) => &self.new[*found],
            Match::Gone => return Err("is no longer on the page".into()),
            Match::Ambiguous(candidates) => {
                let names: Vec<_> =
                    candidates.iter().map(|&it| title(&self.new[it].css, &self.new[it])).collect();
                let asked =
                    if self.asked.contains(&at) { ", and the model chose none" } else { "" };
                return Err(format!(
                    "is ambiguous: it was removed, or is {}{asked}",
                    names.join(" or ")
                ));
            }
        };
        let name = title(&found.css, found);
        let mut kept =
            self.table.entries.iter().enumerate().filter(|(at, _)| !self.lost.contains(at));
        if found.hidden && !entry.element.hidden {
            Err(format!("is now hidden, as {name}"))
        } else if kept.any(|(_, (_, other))| other.locator == found.css) {
            Err(format!("is most like {name}, which the tests use as another element"))
        } else if entry.asserted && !says_the_same(&entry.element, found) {
            Err(format!(
                "seems to be {name} now, but an assertion is about it, and would change its meaning"
            ))
        } else {
            Ok(found)
        }
    }

    /// The new table, and its difference from the old.
    pub fn finish(self) -> Result<(ElementTable, String), Error> {
        let mut table = self.table.clone();
        let (mut difference, mut obstacles) = (String::new(), Vec::new());
        let mut mendable = Vec::new();
        for &at in &self.lost {
            let (key, entry) = &self.table.entries[at];
            let (key, before) = (first_words(key, 60), title(&entry.locator, &entry.element));
            match self.place(at) {
                Err(why) => obstacles.push(format!("`{key}`, {before}, {why}.")),
                Ok(found) if found.css == entry.locator && is_unchanged(entry, found) => {}
                Ok(found) => {
                    let by = if self.asked.contains(&at) { ", as the model chose" } else { "" };
                    difference +=
                        &format!("- {key}: {before}\n+ {key}: {}{by}\n", title(&found.css, found));
                    table.entries[at].1.locator = found.css.clone();
                    mendable.push(format!("`{key}`"));
                }
            }
        }
        if !obstacles.is_empty() {
            if !mendable.is_empty() {
                let keys = mendable.join(", ");
                obstacles.push(format!("Found again, but left until all are found: {keys}."));
            }
            return Err(error(obstacles.join("\n"), self.hint));
        }
        if difference.is_empty() {
            return Err(error(
                "The locators are right for the page as it opens.",
                "So the element went missing during the test: look at the screenshot.",
            ));
        }
        self.refresh(&mut table);
        Ok((table, difference))
    }

    /// Makes the table describe the new page, which the next healing will start from.
    fn refresh(&self, table: &mut ElementTable) {
        let mut rest: Vec<_> = self.new.iter().map(Some).collect();
        for ((_, entry), matched) in table.entries.iter_mut().zip(&self.matches) {
            if let Match::Found(found) = *matched {
                // Form tests do not wait for an element to show that the table calls hidden.
                let hidden = entry.element.hidden && self.new[found].hidden;
                entry.element = Element { hidden, ..Entry::new(&self.new[found]).element };
                rest[found] = None;
            }
        }
        table.others = memory::others(table, &rest.into_iter().flatten().collect::<Vec<_>>());
    }
}

/// Whether an assertion about the one is an assertion about the other.
fn says_the_same(old: &Element, new: &Element) -> bool {
    let keeps_name =
        old.family() != Family::Pressed && !old.name.is_empty() && old.name == new.name;
    let same_label = !old.wording().is_empty() && split(old.wording()) == split(new.wording());
    same_label || (keeps_name && old.value == new.value)
}

fn is_unchanged(entry: &Entry, found: &Element) -> bool {
    let (old, new) = (&entry.element, found);
    [&old.label, &old.name, &old.kind, &old.context, &old.placeholder]
        == [&new.label, &new.name, &new.kind, &new.context, &new.placeholder]
}

fn title(locator: &str, element: &Element) -> String {
    match first_words(element.wording(), 60) {
        label if label.is_empty() => first_words(locator, 200),
        label => format!("{} (\"{label}\")", first_words(locator, 200)),
    }
}
