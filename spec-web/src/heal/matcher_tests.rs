//! Page changes, written one element to a line: `type|label|name|id|more attributes`.

use serde_json::{Value, json};

use super::matcher::{Match, match_elements};
use crate::page::Element;

fn element(position: usize, line: &str) -> Element {
    let mut parts = line.trim().split('|').chain(std::iter::repeat(""));
    let [kind, label, name, id, more] = [(); 5].map(|()| parts.next().unwrap());
    let mut json = json!({
        "type": kind, "label": label, "name": name, "id": id, "position": position, "form": 0,
    });
    for (key, value) in more.split(' ').filter_map(|pair| pair.split_once('=')) {
        json[key] = match key {
            "options" => value.split(',').map(|it| json!({ "value": it, "label": it })).collect(),
            "form" | "minLength" | "maxLength" | "hidden" => value.parse::<Value>().unwrap(),
            _ => value.into(),
        };
    }
    serde_json::from_value(json).unwrap()
}

fn verdicts(old: &str, new: &str) -> Vec<Match> {
    let page = |text: &str| -> Vec<Element> {
        text.split(';').enumerate().map(|(position, line)| element(position, line)).collect()
    };
    let (old, new) = (page(old), page(new));
    match_elements(&old.iter().collect::<Vec<_>>(), &new.iter().collect::<Vec<_>>())
}

/// The verdict on one element, in a form whose other fields stay.
fn among_others(old: &str, new: &str) -> Match {
    let form =
        |line| format!("text|Vessel|vessel|app-vessel; {line}; text|Harbour|harbour|app-harbour");
    let found = verdicts(&form(old), &form(new));
    assert_eq!([&found[0], &found[2]], [&Match::Found(0), &Match::Found(2)], "{old} -> {new}");
    found[1].clone()
}

#[track_caller]
fn assert_each(changes: &[(&str, &str)], holds: fn(&Match) -> bool) {
    let judged = changes.iter().map(|(old, new)| (old, new, among_others(old, new)));
    let wrong: Vec<_> = judged.filter(|(_, _, verdict)| !holds(verdict)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn assert_found(old: &str, new: &str, places: &[usize]) {
    assert_eq!(verdicts(old, new), places.iter().copied().map(Match::Found).collect::<Vec<_>>());
}

#[test]
fn a_changed_element_is_found() {
    let changes = [
        ("text|Cargo|cargo|cargo", "text|Cargo|cargo|:r7:"),
        ("text|Cargo|cargo|cargo", "text|Cargo *|f2|f2"),
        ("text|Cargo|cargo|cargo", "text|What do you ship?|cargo|x"),
        ("text|Cargo|cargo|cargo", "text|Kind of cargo|load|load"),
        ("text|Cargo|cargo|cargo", "text||q7|q7|placeholder=Cargo"),
        ("text|Cargo|cargo|cargo", "text|Fracht|order[cargo]|order_cargo"),
        ("text|Cargo|cargo|cargo", "textarea|Cargo|goods|goods"),
        ("text|Cargo|a|a|testId=load", "text|Goods|b|b|testId=load"),
        ("text|Cargo|a|a|placeholder=Bananas", "text|Goods|b|b|placeholder=Bananas"),
        ("text|Licence|licence|licence", "text|License|permit|permit"),
        ("text|Full name|full_name|name", "text|Your name|customer|customer"),
        ("text|Surname|surname|surname", "text|Family name|n2|n2"),
        ("text|Username|username|username", "text|Pick a handle|acct|acct"),
        ("text|Postcode|postcode|postcode", "text|ZIP code|pc|pc"),
        ("text|Email|email|email", "email|E-mail address|contact|contact"),
        ("email|Email|email|email", "email|Where can we reach you?|reach|reach"),
        ("email|Contact email|contact|contact", "email|Main e-mail|main|main"),
        ("tel|Phone|phone|phone", "tel|Mobile number|cell|cell"),
        ("password|Password|password|password", "password|Choose a passphrase|pw|pw"),
        ("number|Age|age|age|min=18 max=120", "number|How old are you?|yrs|yrs|min=18 max=120"),
        ("number|Age|age|age|min=18 max=120", "number|Age|years|years|min=21 max=99"),
        ("number|Guests|guests|guests", "number|Number of guests|party|party"),
        ("date|Birthday|birthday|birthday", "date|Date of birth|dob|dob"),
        ("select-one|Deck|deck|deck|options=top,low", "select-one|Level|lv|lv|options=low,top"),
        ("checkbox|I accept the terms|terms|terms", "checkbox|Agree to our conditions|ok|ok"),
        ("submit|Save||save", "submit|Save changes||b1"),
        ("submit|Submit||submit", "submit|Let me in||go"),
        ("submit|Sign up||signup", "submit|Create account||create"),
        ("submit|Save||save", "submit|Speichern"),
        ("submit|Submit", "submit|Confirm"),
        ("submit|Save||primary", "submit|Register||primary"),
        ("button|Delete||delete", "button|Remove||rm"),
        ("button|Print||print", "|Print|||href=http://app/print form=null"),
        ("|Pricing|||href=http://app/p form=null", "|What it costs|||href=http://app/p form=null"),
    ];
    assert_each(&changes, |verdict| *verdict == Match::Found(1));
}

#[test]
fn a_different_element_in_the_same_place_is_not_even_a_candidate() {
    let changes = [
        ("submit|Save||save", "submit|Delete||delete"),
        ("submit|Save||save", "submit|Delete||save"),
        ("submit|Save", "submit|Löschen"),
        ("submit|Save", "submit|Save as draft"),
        ("submit|Save", "submit|Don't save"),
        ("submit|Subscribe", "submit|Unsubscribe"),
        ("submit|Log in", "submit|Log out"),
        ("submit|Place order", "submit|Cancel order"),
        ("button|Delete", "button|Delete all"),
        ("button|Delete", "button|Save"),
        ("tel|Phone|phone|phone", "tel|Fax|fax|fax"),
        ("text|Nickname|nickname|f2", "text|Company|company|f2"),
        ("text|Nickname|nickname|extra", "text|Company|company|extra"),
        ("text|First name|first_name", "text|Last name|last_name"),
        ("email|Email|email|email", "email|Friend's email|friend_email|friend-email"),
        ("email|Email|email|email", "email|Confirm email|email2|email2"),
        ("password|Old password|old", "password|New password|new"),
        ("date|Start date|start", "date|End date|end"),
        ("text|Street|a|a|context=Billing", "text|Street|b|b|context=Shipping"),
        ("number|Age|age|age|min=18 max=120", "number|Shoe size|shoe|shoe|min=18 max=120"),
        ("checkbox|Accept the terms|terms", "checkbox|Send me the newsletter|news"),
        ("text|Cargo|cargo|cargo", "hidden||cargo|cargo"),
        ("text|Cargo|cargo|cargo", "checkbox|Cargo|cargo|cargo"),
    ];
    assert_each(&changes, |verdict| *verdict == Match::Gone);
}

#[test]
fn shape_and_place_alone_settle_nothing() {
    let changes = [
        ("text|Cargo|cargo|app-cargo", "text|Captain|captain|app-captain"),
        ("text|Cargo|cargo|cargo", "text|Captain|captain|cargo"),
        ("text|Cargo|field2|field2", "text|Captain|field2|field2"),
        ("text|Team name|team_name", "text|Project name|project_name"),
        ("text|Address line 1|line1", "text|Address line 2|line2"),
        ("number|Crew|crew||min=1 max=9", "number|Masts|masts||min=1 max=9"),
        (
            "number|Number of guests|guests||min=1 max=9",
            "number|Number of rooms|rooms||min=1 max=9",
        ),
        ("date|Launch date|launch", "date|Audit date|audit"),
        ("select-one|Insured|a||options=yes,no", "select-one|Fragile|b||options=yes,no"),
        ("submit|Log in||login", "submit|Register||register"),
        ("button|Hoist||hoist", "button|Moor||moor"),
    ];
    assert_each(&changes, |verdict| *verdict == Match::Ambiguous(vec![1]));
}

#[test]
fn a_label_that_gains_or_loses_a_content_word_needs_its_name_or_id() {
    let others = [
        ("text|City|city|city", "text|City of birth|birthplace|birthplace"),
        ("text|Title|title|title", "text|Job title|job_title|job-title"),
        ("text|Name|name|name", "text|Name on card|holder|holder"),
        ("text|Home city|city|city", "text|City of birth|birthplace|birthplace"),
        ("text||a|a|placeholder=City", "text||b|b|placeholder=Birth-city"),
        ("email|Email|email|email", "email|Invoice email|invoice|invoice"),
        (
            "select-one|Country|a||options=no,se,dk",
            "select-one|Country of issue|b||options=no,se,dk",
        ),
        ("checkbox|Insurance|insured", "checkbox|Flood insurance|flood"),
    ];
    assert_each(&others, |verdict| *verdict == Match::Ambiguous(vec![1]));
    let losses = others.map(|(wide, narrow)| (narrow, wide));
    assert_each(&losses, |verdict| *verdict == Match::Ambiguous(vec![1]));
    let rewordings = [
        ("text|City|city|city", "text|Your city *|f1|f1"),
        ("text|City|city|city", "text|City name|f1|f1"),
        ("text|City|city|city", "text|City of residence|city|f1"),
        ("text|City|city|city", "text|City of residence|f1|city"),
        ("text|Radio channel|channel|channel", "text|VHF channel|vhfChannel"),
        ("text|Title|job_title|a", "text|Job title|f1|f1"),
        ("text|Job title|job_title|a", "text|Title|job_title|f1"),
        ("text|Job title|a|a", "text|Title|f1|f1|context=Job"),
        ("number|Number of guests|party|party", "number|Guests|f1|f1"),
        ("number|Load|load|load", "number|Your load (kg)|f1|f1"),
        ("email|Email|email|email", "email|Email address|f1|f1"),
        ("checkbox|Newsletter|news", "checkbox|Get our weekly newsletter|f1"),
    ];
    assert_each(&rewordings, |verdict| *verdict == Match::Found(1));
}

#[test]
fn a_sole_submit_button_may_be_reworded_but_not_to_another_matter() {
    let rewordings = [
        ("submit|Subscribe||go", "submit|Sign up"),
        ("submit|Subscribe||go", "submit|Join the list"),
        ("submit|Save||save", "submit|Create"),
    ];
    assert_each(&rewordings, |verdict| *verdict == Match::Found(1));
    let others = [("submit|Subscribe", "submit|Pay"), ("button|Save", "button|Add")];
    assert_each(&others, |verdict| *verdict == Match::Ambiguous(vec![1]));
}

#[test]
fn swapped_ids_do_not_mislead() {
    let old = "text|Port|port|from; text|Berth|berth|target";
    assert_found(old, "text|Port|port|target; text|Berth|berth|from", &[0, 1]);
    assert_found(
        "text|Port||port; text|Berth||berth",
        "text|Berth||port; text|Port||berth",
        &[1, 0],
    );
    assert_found("text|Port||:r0:; text|Berth||:r1:", "text|Berth||:r0:; text|Port||:r1:", &[1, 0]);
}

#[test]
fn a_translated_and_reordered_form_is_found_by_its_shapes() {
    assert_found(
        "text|Vessel|vessel; number|Crew|crew||min=1 max=9; date|Launch|launch; submit|Submit",
        "date|Vesillelasku|a; text|Alus|b; number|Miehistö|c||min=1 max=9; submit|Lähetä",
        &[1, 2, 0, 3],
    );
    assert_found(
        "text|First name|first; text|Last name|last; text|City|city; submit|Register",
        "text|Ville|c1; text|Nom de famille|c2; text|Prénom|c3; submit|S'inscrire",
        &[2, 1, 0, 3],
    );
}

#[test]
fn like_fields_with_no_known_words_stay_ambiguous() {
    let found = verdicts(
        "text|Vessel|vessel; text|Harbour|harbour; email|Email|email",
        "text|Satama|a; text|Alus|b; email|Sähköposti|c",
    );
    assert!(matches!(found[..], [Match::Ambiguous(_), Match::Ambiguous(_), Match::Found(2)]));
}

#[test]
fn twins_are_told_apart_by_context_form_and_group() {
    assert_found(
        "text|Street|a||context=Sender; text|Street|b||context=Receiver",
        "text|Street|c||context=Receiver; text|Street|d||context=Sender",
        &[1, 0],
    );
    assert_found(
        "text|Port|port; submit|Send; text|Berth|berth||form=1; submit|Send|||form=1",
        "text|Berth|berth; submit|Send; text|Port|port||form=1; submit|Send|||form=1",
        &[2, 3, 0, 1],
    );
    assert_found(
        "radio|Yes|insured||value=y; radio|No|insured||value=n; radio|Yes|cold||value=y",
        "radio|Yes|cold||value=1; radio|No|insured||value=0; radio|Yes|insured||value=1",
        &[2, 1, 0],
    );
}

#[test]
fn a_removed_element_is_not_its_neighbour() {
    for (old, new) in [
        ("text|Cargo|cargo; text|Cargo owner|cargo_owner", "text|Cargo owner|owner"),
        ("email|Email|email; email|Work email|work", "email|Work email|office"),
        ("submit|Save; submit|Save and close", "submit|Save and close||b"),
        (
            "submit|Sign up; |Sign up|||href=http://app/s form=null",
            "|Sign up|||href=http://app/s form=null",
        ),
        ("radio|Pro|plan||value=pro; radio|Free|plan||value=free", "radio|Free|plan|x|value=free"),
    ] {
        assert_eq!(verdicts(old, new), [Match::Gone, Match::Found(0)], "{old}");
    }
}

#[test]
fn a_removed_twin_is_not_a_new_twin() {
    for (old, new) in [
        (
            "radio|Pro|plan||value=pro; radio|Free|plan||value=free",
            "radio|Team|plan||value=team; radio|Free|plan||value=free",
        ),
        ("button|Edit||edit-1; button|Edit||edit-2", "button|Edit||edit-3; button|Edit||edit-2"),
        ("email|Email|email; text|Port|port", "email|Email|news||form=1; text|Port|port"),
    ] {
        let found = verdicts(old, new);
        assert!(!matches!(found[0], Match::Found(_)), "{old}: {found:?}");
        assert_eq!(found[1], Match::Found(1), "{old}");
    }
}

#[test]
fn a_shown_element_wins_over_its_hidden_copy() {
    assert_found("text|Port|port|a", "text|Port|port|b|hidden=true; text|Port|port|c", &[1]);
}
