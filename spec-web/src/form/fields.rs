//! Chooses a form, and finds its fields and the button that sends it.

use casewise::Error;
use casewise::plumbing::error;

use crate::script::table::{free_key, key_for, key_from};
use crate::{Element, Page};

/// A button with one of these words does something other than send the form.
const ASIDE: [&str; 11] = [
    "back", "cancel", "clear", "close", "delete", "discard", "hide", "previous", "remove", "reset",
    "show",
];

/// The form to test.
pub(super) struct Chosen<'a> {
    /// What tells it from the page's other forms. Empty if there are none.
    pub suffix: String,
    pub fields: Vec<Field<'a>>,
    pub submit: Option<&'a Element>,
    /// A note on the forms that were passed over.
    pub others: Option<String>,
}

/// What becomes one column: a control, or a group of radio buttons.
pub(super) struct Field<'a> {
    pub column: String,
    pub control: &'a Element,
    /// All the buttons of a radio group; else empty.
    pub radios: Vec<&'a Element>,
}

impl<'a> Field<'a> {
    /// The type of the control. Other crawlers leave it out where HTML's default applies.
    pub fn kind(&self) -> &'a str {
        match self.control.kind.as_str() {
            "" => "text",
            "select" => "select-one",
            kind => kind,
        }
    }

    /// Why a user cannot fill it in, if so.
    pub fn obstacle(&self) -> Option<&'static str> {
        let all = |test: fn(&Element) -> bool| {
            test(self.control) && self.radios.iter().all(|radio| test(radio))
        };
        let options = &self.control.constraints.options;
        let has_option = options.iter().any(|each| !each.disabled && !each.value.is_empty());
        let obstacles = [
            (self.kind() == "hidden" || all(|each| each.hidden), "hidden"),
            (self.kind() == "file", "a file"),
            (all(|each| each.constraints.disabled), "disabled"),
            (self.control.constraints.readonly, "read-only"),
            (self.kind().starts_with("select") && !has_option, "no options"),
            (self.control.locator().is_empty(), "no selector"),
        ];
        obstacles.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle))
    }

    /// The radio buttons with the values that stand for them in the spec.
    pub fn choices(&self) -> Vec<(String, &'a Element)> {
        let mut choices: Vec<(String, &Element)> = Vec::new();
        for &radio in &self.radios {
            let names = [&radio.value, &radio.label, &radio.id];
            let wish = names.into_iter().find(|name| !name.is_empty()).map_or("on", String::as_str);
            choices.push((free_key(wish, |key| choices.iter().any(|each| each.0 == key)), radio));
        }
        choices
    }
}

/// The form that `wish` names, or else the one with the most fields.
pub(super) fn choose<'a>(page: &'a Page, wish: Option<&str>) -> Result<Chosen<'a>, Error> {
    let size = |form| fields(page, form).iter().filter(|field| field.obstacle().is_none()).count();
    // The JSON of other crawlers has no forms, so all of its inputs count as one.
    let all = (0..page.forms.len()).map(Some).chain(page.forms.is_empty().then_some(None));
    let forms: Vec<_> = all.filter(|&form| size(form) > 0).collect();
    let describe = |(at, &form): (usize, &Option<usize>)| {
        let name = names(page, form).next().map(|name| format!(" \"{name}\""));
        let plural = if size(form) == 1 { "" } else { "s" };
        format!("{}{} ({} field{plural})", at + 1, name.unwrap_or_default(), size(form))
    };
    let list = forms.iter().enumerate().map(describe).collect::<Vec<_>>().join(", ");
    let Some(largest) = (0..forms.len()).rev().max_by_key(|&at| size(forms[at])) else {
        let hint = "crawl a page with a form, or say what to test in an instruction";
        let causes: String = page.warnings.iter().map(|warning| format!("; {warning}")).collect();
        return Err(error(format!("{} has no field to fill in{causes}", page.url), hint));
    };
    let is_wished = |at: usize, wish: &str| {
        wish == (at + 1).to_string()
            || names(page, forms[at]).any(|name| name.eq_ignore_ascii_case(wish))
    };
    let at = match wish.map(|wish| wish.trim_start_matches('#')) {
        Some(wish) => (0..forms.len()).find(|&at| is_wished(at, wish)).ok_or_else(|| {
            error(format!("the page has no form `{wish}`"), format!("choose from {list}"))
        })?,
        None => largest,
    };

    let own_name = names(page, forms[at]).find(|&name| {
        forms.iter().filter(|&&form| names(page, form).any(|other| other == name)).count() == 1
    });
    let suffix = own_name.and_then(key_from).unwrap_or_else(|| format!("form_{}", at + 1));
    let others = format!(
        "Form {} was chosen from {list}. Choose another with --form (`form` over MCP).",
        at + 1
    );
    Ok(Chosen {
        suffix: if forms.len() > 1 { suffix } else { String::new() },
        fields: fields(page, forms[at]),
        submit: submit(page, forms[at]),
        others: (forms.len() > 1 && wish.is_none()).then_some(others),
    })
}

fn names(page: &Page, form: Option<usize>) -> impl Iterator<Item = &str> {
    let form = form.and_then(|at| page.forms.get(at));
    let names = form.into_iter().flat_map(|form| [&form.id, &form.name, &form.label]);
    names.map(String::as_str).filter(|name| !name.is_empty())
}

fn fields(page: &Page, form: Option<usize>) -> Vec<Field<'_>> {
    let controls: Vec<_> =
        page.inputs.iter().filter(|input| input.form == form && !is_button(input)).collect();
    let mut fields: Vec<Field> = Vec::new();
    for &control in &controls {
        let is_radio = control.kind == "radio";
        let is_its_group = |field: &&mut Field| {
            let first = field.control;
            first.kind == "radio"
                && first.name == control.name
                && (!first.name.is_empty() || first.context == control.context)
        };
        if let Some(group) = fields.iter_mut().find(is_its_group).filter(|_| is_radio) {
            group.radios.push(control);
            continue;
        }
        let is_like = |other: &&&Element| other.kind == "checkbox" && other.name == control.name;
        let wish = match control.kind.as_str() {
            "radio" if control.name.is_empty() => key_from(&control.context),
            "checkbox"
                if !control.name.is_empty() && controls.iter().filter(is_like).count() > 1 =>
            {
                key_from(&format!("{} {}", control.name, control.value))
            }
            // A page may back a checkbox with a hidden input of the same name.
            "hidden" => key_from(&format!("hidden {}", control.name)),
            _ => None,
        };
        let wish = wish.unwrap_or_else(|| key_for(control));
        let column = free_key(&wish, |key| fields.iter().any(|field| field.column == key));
        fields.push(Field { column, control, radios: Vec::from_iter(is_radio.then_some(control)) });
    }
    fields
}

/// Other crawlers list `<input type="submit">` among the inputs.
fn is_button(element: &Element) -> bool {
    matches!(element.kind.as_str(), "submit" | "button" | "reset" | "image")
}

fn submit(page: &Page, form: Option<usize>) -> Option<&Element> {
    let is_aside = |button: &Element| {
        let words = format!("{} {}", button.label, button.text).to_lowercase();
        let first = words.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        button.kind == "reset" || first.is_some_and(|word| ASIDE.contains(&word))
    };
    let last_input = page.inputs.iter().filter(|input| input.form == form && !input.hidden);
    let end = last_input.filter(|input| !is_button(input)).map(|input| input.position).max();
    page.buttons
        .iter()
        .chain(page.inputs.iter().filter(|input| is_button(input)))
        .filter(|button| button.form == form && !button.locator().is_empty() && !is_aside(button))
        .min_by_key(|button| (button.hidden, button.kind != "submit", Some(button.position) < end))
}
