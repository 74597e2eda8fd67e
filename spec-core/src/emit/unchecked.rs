//! Warns of what the tests of a suite will not find or not check.

use super::code::{Destination, Emitter};
use super::emitters::EMITTERS;
use super::format::Format;
use crate::error::{Diagnostic, Note};
use crate::model::{Model, Name, Oracle};
use crate::suite::{Case, Suite};

/// Warnings for tests or a table in this format.
pub(crate) fn warnings(suite: &Suite, format: Format, to: &Destination) -> Vec<Note> {
    let Some(emitter) = format.emitter() else { return Vec::from_iter(unstated(suite, format)) };
    let target = emitter.target(&suite.model);
    let mut notes = Vec::from_iter(doubtful_import(&suite.model, emitter, to));
    // An adapter may assert for itself, and a server's status is a check.
    if target.adapter.is_none() && !emitter.sends_requests(&suite.model) {
        notes.extend(idleness(suite));
    }
    if let Some((module, _)) = target.reference.as_ref().filter(|_| !suite.asks(Oracle::Reference))
    {
        let hint = r#"add the outcome {"reference": true}"#;
        notes.push(Note {
            span: module.span,
            ..Note::unplaced("no case is compared with the reference", hint)
        });
    }
    let has_texts = suite.cases().iter().any(|case| case.error().is_some());
    if has_texts && (target.has_no_error_text() || (emitter.is_silent)(suite, to)) {
        notes.push(Note::unplaced(
            "the subject's rejections have no text, so the spec's error texts are not checked",
            "make it throw or return an error, or remove `error` from the columns and rules",
        ));
    }
    notes.into_iter().map(Note::into_warning).collect()
}

/// JSON marks the cases whose results an oracle has, and other tables cannot.
fn unstated(suite: &Suite, format: Format) -> Option<Note> {
    let oracle =
        suite.cases().iter().filter(|case| case.returns().is_none()).find_map(Case::oracle)?;
    let message = format!("a table has no result for a case whose outcome is a {oracle}");
    let note = Note::unplaced(
        message,
        "only tests check those: write them with -f vitest, jest, pytest or rust",
    );
    (format != Format::Json).then(|| note.into_warning())
}

fn doubtful_import(model: &Model, emitter: &Emitter, to: &Destination) -> Option<Note> {
    if !emitter.has_subject(model) {
        let format = emitter.format;
        let other = EMITTERS.iter().find(|other| other.has_subject(model))?.format;
        return Some(Note::unplaced(
            format!("the spec has no target for {format}, so the tests guess what to import"),
            format!("ask for the format {other}, which has one, or add `targets.{format}`"),
        ));
    }
    let Name { text, span } = emitter.own_target(model)?.callee().0?;
    let message = format!("the tests will probably not find the module `{text}`");
    Some(Note { span: *span, ..Note::unplaced(message, (emitter.better_module)(text, to)?) })
}

/// The warning for a suite that has neither a result to compare nor an input to reject.
pub fn nothing_checked(suite: &Suite) -> Option<Diagnostic> {
    idleness(suite).map(|note| note.into_warning().locate(&suite.model.source))
}

fn idleness(suite: &Suite) -> Option<Note> {
    let is_idle = |case: &Case| case.is_valid() && !case.has_outcome();
    suite.cases().iter().all(is_idle).then(|| {
        let message =
            "these tests check no result and no rejection, so a function that does nothing passes";
        Note::unplaced(message, "add `outcomes`, or `invalid` values or `rules`")
    })
}
