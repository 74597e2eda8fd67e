//! Says what the tests of a suite will not check.

use std::path::Path;

use super::code::Language;
use super::code::calls::completed;
use super::{Format, rust};
use crate::error::{Diagnostic, Note};
use crate::suite::{Case, Suite};

/// Warnings for tests in this format, which will go to `file`. A table has none.
pub(crate) fn unchecked(suite: &Suite, format: Format, file: Option<&Path>) -> Vec<Note> {
    let targets = &suite.model.targets;
    let (target, language) = match format {
        Format::Vitest => (&targets.vitest, Language::JavaScript),
        Format::Jest => (&targets.jest, Language::JavaScript),
        Format::Pytest => (&targets.pytest, Language::Python),
        Format::Rust => (&targets.rust, Language::Rust),
        _ => return Vec::new(),
    };
    let target = completed(target.as_ref(), &suite.model, language);
    let mut notes = Vec::new();
    // An adapter may assert for itself, and a server's status is a check.
    if target.adapter.is_none() && target.http.is_none() {
        notes.extend(idleness(suite));
    }
    let has_texts = suite.cases().iter().any(|case| case.error().is_some());
    let rust_result =
        || rust::Subject::find(suite, file).ok().filter(|it| it.error_field.is_none())?.result;
    let is_silent =
        || format == Format::Rust && rust_result().is_some_and(|it| it.has_no_error_text());
    if has_texts && (target.has_no_error_text() || is_silent()) {
        notes.push(Note::unplaced(
            "the subject's rejections have no text, so the spec's error texts are not checked",
            "make it throw or return an error, or remove `error` from the columns and rules",
        ));
    }
    notes.into_iter().map(Note::into_warning).collect()
}

/// The warning for a suite that has neither a result to compare nor an input to reject.
pub fn nothing_checked(suite: &Suite) -> Option<Diagnostic> {
    idleness(suite).map(|note| note.locate(&suite.model.source))
}

fn idleness(suite: &Suite) -> Option<Note> {
    let is_idle = |case: &Case| case.is_valid() && case.returns().is_none();
    suite.cases().iter().all(is_idle).then(|| {
        let message =
            "these tests check no result and no rejection, so a function that does nothing passes";
        Note::unplaced(message, "add `outcomes`, or `invalid` values or `rules`").into_warning()
    })
}
