//! Finds the plans that would pass on a page where nothing works.

use url::{Position, Url};

use super::catalogue::Catalogue;
use super::step::{Action, Plan, Step};
use crate::page::{Element, Page};

/// The steps as a plan, or why they would pass whatever the page did.
pub(super) fn rule_out(
    steps: Vec<Step>,
    page: &Page,
    catalogue: &Catalogue,
) -> Result<Plan, String> {
    if !steps.iter().any(|step| step.action.is_assertion()) {
        return Err("there is no assertion: add an expect step for the outcome".into());
    }
    // Models like to begin by opening the page that is open already, which changes nothing.
    let own_path = page.address().map(|url| url[Position::BeforePath..].to_owned());
    let reopens = |step: &Step| step.action == Action::Goto && step.value == own_path;
    let Some(first) = steps.iter().position(|step| !step.action.is_assertion() && !reopens(step))
    else {
        // It checks the page as it opens, and can fail.
        return Ok(Plan { steps, watched_from: None });
    };

    let tells = |&at: &usize| steps[at].action.is_assertion() && !echoes(&steps[at], &steps[..at]);
    let mut telling: Vec<_> = (first..steps.len()).filter(tells).collect();
    let Some(&last) = telling.last() else {
        let hint = "add an expect step for the outcome";
        return Err(format!("no assertion checks what the actions lead to: {hint}"));
    };
    let is_upset = |at: usize| is_upset(&steps[at], &steps[first..at]);
    telling.retain(|&at| is_upset(at) || !holds_at_first(&steps[at], page, catalogue));
    if telling.is_empty() {
        return Err(format!(
            "step {}: the assertion holds before any action, so it would pass if nothing \
             happened: expect something that only the actions bring about",
            last + 1
        ));
    }
    let rests_on_text = telling.iter().all(|&at| reads_running_text(&steps[at]) && !is_upset(at));
    Ok(Plan { steps, watched_from: rests_on_text.then_some(first) })
}

fn reads_running_text(assertion: &Step) -> bool {
    matches!(assertion.action, Action::ExpectText | Action::ExpectNoText)
        && assertion.element.is_none()
}

/// Whether an assertion only reads back what was entered, with nothing sent since.
fn echoes(assertion: &Step, before: &[Step]) -> bool {
    let sends = |step: &&Step| matches!(step.action, Action::Click | Action::Press | Action::Goto);
    let mut entries = before.iter().rev().take_while(|step| !sends(step));
    let entry =
        entries.find(|step| !step.action.is_assertion() && step.element == assertion.element);
    entry.is_some_and(|entry| match (entry.action, assertion.action) {
        (Action::Fill | Action::Select, Action::ExpectValue) => entry.value == assertion.value,
        (Action::Check, Action::ExpectChecked) | (Action::Uncheck, Action::ExpectUnchecked) => true,
        (_, Action::ExpectVisible | Action::ExpectEnabled) => true,
        _ => false,
    })
}

/// Whether the steps so far make the crawl a poor guide to the assertion, even on a dead page.
fn is_upset(assertion: &Step, before: &[Step]) -> bool {
    before.iter().any(|step| match (step.action, assertion.action) {
        (Action::Goto, _) => true,
        (Action::Check, Action::ExpectUnchecked) | (Action::Uncheck, Action::ExpectChecked) => {
            step.element == assertion.element
        }
        _ => false,
    })
}

/// Whether the crawl shows the assertion to be true. It has no running text and no field's value.
fn holds_at_first(assertion: &Step, page: &Page, catalogue: &Catalogue) -> bool {
    let value = assertion.value.as_deref().unwrap_or_default();
    let element = assertion.element.as_deref().and_then(|key| catalogue.get(key));
    let says = |it: &Element| has_phrase(&it.label, value) || has_phrase(&it.text, value);
    match (assertion.action, element) {
        (Action::ExpectText, Some(it)) => says(it),
        (Action::ExpectText, None) => {
            page.elements().any(|it| !it.hidden && (says(it) || has_phrase(&it.context, value)))
        }
        (Action::ExpectTitle, _) => has_phrase(&page.title, value),
        (Action::ExpectUrl, _) => page.address().is_some_and(|url| address_has(&url, value)),
        (Action::ExpectVisible, Some(it)) => !it.hidden,
        (Action::ExpectHidden, Some(it)) => it.hidden,
        (Action::ExpectEnabled, Some(it)) => !it.constraints.disabled,
        (Action::ExpectDisabled, Some(it)) => it.constraints.disabled,
        (Action::ExpectChecked, Some(it)) => it.checked,
        (Action::ExpectUnchecked, Some(it)) => !it.checked,
        _ => false,
    }
}

/// As `phrase` in steps.py matches: in any case, and as whole words.
fn has_phrase(text: &str, phrase: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let (text, phrase) = (plain(text), plain(phrase));
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let joins = |left: &str, right: &str| left.ends_with(is_letter) && right.starts_with(is_letter);
    text.match_indices(&phrase)
        .any(|(at, _)| !joins(&text[..at], &phrase) && !joins(&phrase, &text[at + phrase.len()..]))
}

/// As `address_has` in steps.py.
fn address_has(url: &Url, part: &str) -> bool {
    if part == "/" {
        url.path() == "/"
    } else if part.contains('/') && !part.contains(['=', '?']) {
        format!("{}#{}", url.path(), url.fragment().unwrap_or_default()).contains(part)
    } else {
        url[Position::BeforePath..].contains(part)
    }
}
