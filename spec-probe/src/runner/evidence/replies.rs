//! What is kept of one tool's replies until all of its cases have run.

use std::collections::HashSet;

use super::history::Entry;
use crate::runner::exchange::{ControlReply, Exchange};
use crate::runner::obstacle::Obstacle;
use crate::runner::outcome::Diagnostic;
use crate::runner::phrases;
use crate::runner::redaction::Redactor;
use crate::suite::{Case, Input};

/// How much of an error is kept until the end of the run.
const KEPT_BYTES: usize = 1000;

#[derive(Default)]
pub(super) struct ToolEvidence<'a> {
    /// The valid inputs that were accepted, and those whose refusal may be for their values.
    pub entries: Vec<Entry<'a>>,
    accepted_controls: HashSet<&'a Input>,
    pub refusals: Vec<Refusal>,
    /// Some valid input, a case's or a control's, was sent.
    pub was_tried: bool,
    pub has_succeeded: bool,
}

/// An `accepted` or `rejected` case that got an error.
pub(super) struct Refusal {
    pub case: usize,
    /// Its place among the entries, if it has one.
    pub entry: Option<usize>,
    /// Why it shows nothing about its values, if that is known already.
    pub doubt: Option<String>,
    pub is_control_refused: bool,
    pub control_crash: Option<Box<Diagnostic>>,
}

impl<'a> ToolEvidence<'a> {
    pub fn add(&mut self, index: usize, case: &'a Case, exchange: Exchange, redactor: &Redactor) {
        let Some((name, input)) = case.call() else { return };
        let Exchange { reply, control, .. } = exchange;
        self.was_tried |= case.asserts_accepted() || control.is_some();
        if !reply.is_error() {
            self.has_succeeded = true;
            self.entries.extend(case.asserts_accepted().then_some(Entry { input, error: None }));
            return;
        }
        if !case.asserts_accepted() && !case.asserts_rejected() {
            return;
        }
        let is_control_refused = control.as_ref().is_some_and(|control| !control.is_accepted());
        if let Some(control) =
            case.control.as_ref().filter(|_| control.is_some() && !is_control_refused)
        {
            self.has_succeeded = true;
            if self.accepted_controls.insert(&control.input) {
                self.entries.push(Entry { input: &control.input, error: None });
            }
        }
        let text = reply.text();
        let obstacle =
            Obstacle::in_words(&text).filter(|_| !phrases::is_from_validator(&text, name));
        let (doubt, control_crash) = match control {
            Some(ControlReply::Refused(reply)) => {
                (Some(format!("its control is refused too ({})", reply.excerpt(redactor))), None)
            }
            Some(ControlReply::Crashed(crash)) => (Some("its control crashes".into()), Some(crash)),
            _ => (obstacle.map(|obstacle| obstacle.describe().into()), None),
        };
        // An error that fails its case anyway, such as an exception, is not compared with the others.
        let is_weighed = case.asserts_accepted()
            && doubt.is_none()
            && phrases::evident_fault(&reply, name, input).is_none();
        let entry = is_weighed.then(|| {
            let error = Some(text[..text.floor_char_boundary(KEPT_BYTES)].to_owned());
            self.entries.push(Entry { input, error });
            self.entries.len() - 1
        });
        self.refusals.push(Refusal {
            case: index,
            entry,
            doubt,
            is_control_refused,
            control_crash,
        });
    }
}
