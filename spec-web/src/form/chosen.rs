//! Chooses one of a page's forms, and the button that sends it.

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::{counted, first_words};

use super::fields::{Field, fields, is_button};
use crate::page::{Element, Page};
use crate::script::key::key_from;

/// A button with one of these words does something other than send the form.
const ASIDE: [&str; 11] = [
    "back", "cancel", "clear", "close", "delete", "discard", "hide", "previous", "remove", "reset",
    "show",
];

/// The form to test.
pub(super) struct ChosenForm<'a> {
    /// What tells it from the page's other forms. Empty if there are none.
    pub suffix: String,
    pub fields: Vec<Field<'a>>,
    pub submit: Option<&'a Element>,
    /// A note on the forms that were passed over.
    pub others: Option<String>,
}

/// A form that has a field to fill in.
struct Candidate<'a> {
    /// As users count the candidates, from 1.
    number: usize,
    /// Into the page's forms.
    index: Option<usize>,
    /// Its id, name and label, where it has them.
    names: Vec<&'a str>,
    /// How many of its fields can be filled in.
    size: usize,
}

impl<'a> ChosenForm<'a> {
    /// The form that `wish` names, or else the first with the most fields.
    pub fn new(page: &'a Page, wish: Option<&str>) -> Result<ChosenForm<'a>, Error> {
        let forms = candidates(page);
        let Some(largest) = forms.iter().rev().max_by_key(|form| form.size) else {
            let hint = "crawl a page with a form, or say what to test in an instruction";
            let causes: String = page.warnings().map(|warning| format!("; {warning}")).collect();
            return Err(error(format!("{} has no field to fill in{causes}", page.url), hint));
        };
        let list = forms.iter().map(Candidate::describe).collect::<Vec<_>>().join(", ");
        let form = match wish.map(|wish| wish.trim_start_matches('#')) {
            Some(wish) => forms.iter().find(|form| form.answers_to(wish)).ok_or_else(|| {
                error(format!("the page has no form `{wish}`"), format!("choose from {list}"))
            })?,
            None => largest,
        };

        let is_own = |name: &&str| forms.iter().filter(|it| it.names.contains(name)).count() == 1;
        let own_name = form.names.iter().copied().find(is_own).and_then(key_from);
        let suffix = own_name.unwrap_or_else(|| format!("form_{}", form.number));
        let others = format!(
            "Form {} was chosen from {list}. Choose another with --form (`form` over MCP).",
            form.number
        );
        Ok(ChosenForm {
            suffix: if forms.len() > 1 { suffix } else { String::new() },
            fields: fields(page, form.index),
            submit: submit(page, form.index),
            others: (forms.len() > 1 && wish.is_none()).then_some(others),
        })
    }
}

fn candidates(page: &Page) -> Vec<Candidate<'_>> {
    // The JSON of other crawlers has no forms, so all of its inputs count as one.
    let indices = (0..page.forms.len()).map(Some).chain(page.forms.is_empty().then_some(None));
    let mut candidates = Vec::new();
    for index in indices {
        let size = fields(page, index).iter().filter(|field| field.obstacle().is_none()).count();
        let form = index.map(|at| &page.forms[at]);
        let names = form.into_iter().flat_map(|form| [&form.id, &form.name, &form.label]);
        let names = names.map(String::as_str).filter(|name| !name.is_empty()).collect();
        if size > 0 {
            candidates.push(Candidate { number: candidates.len() + 1, index, names, size });
        }
    }
    candidates
}

impl Candidate<'_> {
    fn answers_to(&self, wish: &str) -> bool {
        wish == self.number.to_string()
            || self.names.iter().any(|name| name.eq_ignore_ascii_case(wish))
    }

    fn describe(&self) -> String {
        let name = self.names.first().map(|name| format!(" \"{}\"", first_words(name, 200)));
        format!("{}{} ({})", self.number, name.unwrap_or_default(), counted(self.size, "field"))
    }
}

fn is_aside(button: &Element) -> bool {
    let name = if button.label.is_empty() { &button.text } else { &button.label }.to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    button.kind == "reset" || words.first().is_some_and(|word| ASIDE.contains(word))
}

/// The likeliest of the form's buttons: shown, of the type `submit`, and after the last field.
fn submit(page: &Page, form: Option<usize>) -> Option<&Element> {
    let last_input = page.inputs.iter().filter(|input| input.form == form && !input.hidden);
    let end = last_input.filter(|input| !is_button(input)).map(|input| input.position).max();
    let buttons = page.buttons.iter().chain(page.inputs.iter().filter(|input| is_button(input)));
    let own = buttons.filter(|button| button.form == form && !button.locator().is_empty());
    // "Reset password" and "Delete account" are what some forms are for.
    let is_purpose = |button: &Element| {
        let name = format!("{} {}", button.label, button.text).to_lowercase();
        button.kind != "reset" && name.contains("reset") && name.contains("password")
    };
    let rank =
        |button: &&Element| (button.hidden, button.kind != "submit", Some(button.position) < end);
    let likeliest = own.clone().filter(|it| !is_aside(it) || is_purpose(it)).min_by_key(rank);
    let mut submitters = own.filter(|button| button.kind == "submit");
    likeliest.or_else(|| submitters.next().filter(|_| submitters.next().is_none()))
}
