//! Reasons to think that two elements differ, however much they have in common.

use std::collections::BTreeSet;

use super::lexicon::{Meaning, SUBMIT, WordKind};
use super::profile::Channel::{self, Autocomplete, Id, Label, Name, Placeholder, TestId, Value};
use super::profile::Profile;
use super::words::Words;
use crate::page::Family;

/// Actions that all hand a form's data in, so that a button may be reworded from one to another.
/// Logging in, searching and paying are each a matter of their own.
const HANDING_IN: [&str; 4] = ["add", "register", "save", "subscribe"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Objection {
    None,
    /// Only a model may pair the two.
    Weak,
    /// Not even a model may.
    Veto,
}

pub(super) fn between(old: &Profile, new: &Profile) -> Objection {
    if old.family != new.family {
        return Objection::Veto;
    }
    let purpose =
        if old.family == Family::Pressed { actions(old, new) } else { subjects(old, new) };
    let others = [markers, opposites, types, qualifiers].map(|objection| objection(old, new));
    others.into_iter().fold(purpose, Objection::max)
}

fn same(old: &Profile, new: &Profile, channel: Channel) -> bool {
    !old.words(channel).is_empty() && old.words(channel) == new.words(channel)
}

/// A field that is sent under the same name is the same to the application. The members of a group
/// share theirs.
fn keeps_name(old: &Profile, new: &Profile) -> bool {
    old.family != Family::Pressed && same(old, new, Name) && old.words(Value) == new.words(Value)
}

/// "Save" is not "Delete".
fn actions(old: &Profile, new: &Profile) -> Objection {
    let of = |button: &Profile| {
        let wanted = |kind| matches!(kind, WordKind::Go | WordKind::Action);
        let shown = button.meanings(&[Label], wanted);
        if shown.is_empty() { button.meanings(&[Name, Id, TestId], wanted) } else { shown }
    };
    let (before, after) = (of(old), of(new));
    let is_action = |meaning: &Meaning| meaning.kind == WordKind::Action;
    if same(old, new, Label) {
        Objection::None
    } else if after.difference(&before).any(is_action) {
        Objection::Veto
    } else if before.difference(&after).any(is_action) {
        if after.is_empty() { Objection::Weak } else { Objection::Veto }
    } else if clash(&before, &after) && !before.contains(&SUBMIT) && !after.contains(&SUBMIT) {
        let hands_in = before.union(&after).all(|meaning| HANDING_IN.contains(&meaning.name));
        if hands_in || same(old, new, Id) || same(old, new, TestId) {
            Objection::None
        } else {
            Objection::Weak
        }
    } else {
        Objection::None
    }
}

/// "Phone" is not "Fax".
fn subjects(old: &Profile, new: &Profile) -> Objection {
    let of = |field: &Profile| {
        let wanted = |kind| kind == WordKind::Subject;
        let named = field.meanings(&[Label, Name, Placeholder, Autocomplete], wanted);
        if named.is_empty() { field.meanings(&[Id, TestId], wanted) } else { named }
    };
    if !keeps_name(old, new) && !same(old, new, Label) && clash(&of(old), &of(new)) {
        Objection::Veto
    } else {
        Objection::None
    }
}

/// "Email" is not "Confirm email", and "Line 1" is not "Line 2".
fn markers(old: &Profile, new: &Profile) -> Objection {
    let only_in = |ours: &Profile, theirs: &Profile| {
        let wanted = |kind| kind == WordKind::Marker;
        !ours.meanings(&[Label], wanted).is_subset(&theirs.meanings(&Channel::ALL, wanted))
    };
    if keeps_name(old, new) {
        Objection::None
    } else if only_in(new, old) {
        Objection::Veto
    } else if only_in(old, new) || old.words(Label).count_differently(new.words(Label)) {
        Objection::Weak
    } else {
        Objection::None
    }
}

/// "City of birth" and "City" may be one field reworded, or two. Only a name or an id can tell.
fn qualifiers(old: &Profile, new: &Profile) -> Objection {
    // Buttons and checkboxes are labelled with sentences, which gain words freely.
    let is_sentence = old.family == Family::Pressed
        || (old.family == Family::Checkbox
            && !old.meanings(&[Label], |kind| kind == WordKind::Subject).is_empty());
    if is_sentence || keeps_name(old, new) || same(old, new, Id) || same(old, new, TestId) {
        return Objection::None;
    }
    if narrows(new, old) || narrows(old, new) { Objection::Weak } else { Objection::None }
}

/// Whether one field's caption is the other's caption or name, with a word that asks for more.
fn narrows(narrow: &Profile, wide: &Profile) -> bool {
    let (caption, name) = (narrow.caption(), wide.words(Name));
    let builds_on_it = wide.caption().is_within(caption)
        || (name.is_within(caption) && !name.is_within(narrow.words(Name)));
    let is_said =
        |word| wide.context.has(word) || Channel::ALL.iter().any(|&at| wide.words(at).has(word));
    builds_on_it && caption.iter().any(|word| word.is_content() && !is_said(word))
}

/// What stands under "Billing" is not what stands under "Shipping".
fn opposites(old: &Profile, new: &Profile) -> Objection {
    let sides = |words: &Words| -> BTreeSet<Meaning> {
        words.meanings().filter(|meaning| matches!(meaning.kind, WordKind::Opposite(_))).collect()
    };
    let opposed = |ours: BTreeSet<Meaning>, theirs: BTreeSet<Meaning>| {
        let rivals = |side: &Meaning| theirs.difference(&ours).any(|other| other.kind == side.kind);
        ours.difference(&theirs).any(rivals)
    };
    let anywhere = |element: &Profile| {
        let mut all = sides(&element.context);
        all.extend([Label, Name, Value].into_iter().flat_map(|at| sides(element.words(at))));
        all
    };
    if opposed(sides(old.words(Label)), sides(new.words(Label)))
        || (!keeps_name(old, new) && opposed(anywhere(old), anywhere(new)))
    {
        Objection::Veto
    } else {
        Objection::None
    }
}

/// A text field may become an email field, but a date does not become a colour.
fn types(old: &Profile, new: &Profile) -> Objection {
    let (before, after) = (old.element.kind.as_str(), new.element.kind.as_str());
    let is_general = |kind| matches!(kind, "" | "text" | "textarea" | "search");
    if before == after {
        Objection::None
    } else if before == "reset" || after == "reset" {
        Objection::Weak
    } else if old.family != Family::Typed || keeps_name(old, new) || same(old, new, Label) {
        Objection::None
    } else if before == "password" || after == "password" {
        Objection::Veto
    } else if is_general(before) || is_general(after) {
        Objection::None
    } else {
        Objection::Weak
    }
}

fn clash(ours: &BTreeSet<Meaning>, theirs: &BTreeSet<Meaning>) -> bool {
    !ours.is_empty() && !theirs.is_empty() && ours.is_disjoint(theirs)
}
