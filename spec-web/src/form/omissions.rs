//! Tells the user what a form's tests do not cover.

use casewise::error::wording::first_words;

use super::cases::Cases;
use super::fields::Field;
use super::scale::Scale;
use crate::page::Page;

/// A note on each kind of omission. `used` are the fields that have a column.
pub(super) fn omissions(page: &Page, all: &[Field], used: &[&Field], cases: &Cases) -> Vec<String> {
    let mut notes = Vec::new();
    let unused = all.iter().filter(|field| used.iter().all(|each| each.column != field.column));
    let named =
        |field: &Field| format!("{} ({})", field.column, field.obstacle().unwrap_or("no column"));
    let unused: Vec<_> = unused.map(named).collect();
    if !unused.is_empty() {
        notes.push(format!("Left as the page has them: {}.", unused.join(", ")));
    }
    let unread: Vec<_> = used.iter().flat_map(|field| unread_limits(field)).collect();
    if !unread.is_empty() {
        notes.push(format!("Not tested, since they cannot be read: {}.", unread.join(", ")));
    }
    if !cases.dropped.is_empty() {
        let reasons: Vec<_> = cases.dropped.iter().map(|case| case.reason()).collect();
        notes.push(format!("Left out, since a form cannot send them so: {}.", reasons.join("; ")));
    }
    if cases.entered.iter().any(|each| each.case.has_outcome()) {
        notes.push("The spec's outcomes give cases, but their results are not compared.".into());
    }
    if page.format_version == 0 {
        notes.push("The crawl data is not Casewise's, so limits may be missing from it.".into());
    }
    notes
}

/// The field's `min` and `max`, where they are not in the form that HTML prescribes.
fn unread_limits(field: &Field) -> Vec<String> {
    let (limits, scale) = (&field.control.constraints, Scale::of(field.kind()));
    let unread = |(name, limit): (&str, &Option<String>)| {
        let text = limit.as_deref().filter(|text| !text.is_empty())?;
        let note = format!("{name}=\"{}\" of {}", first_words(text, 40), field.column);
        scale?.point(text).is_none().then_some(note)
    };
    [("min", &limits.min), ("max", &limits.max)].into_iter().filter_map(unread).collect()
}
