//! When a run tries to heal its file, and what it then has to tell.

use std::collections::BTreeSet;
use std::path::Path;

use casewise::Error;

use super::pytest::{Attempt, FailureCause};
use crate::error_text::error_text;
use crate::heal::heal;
use crate::setup::Setup;

#[derive(Default)]
pub(super) struct Healing {
    /// Whether the file was changed.
    pub healed: bool,
    /// Headings with their text, for the summary and the report.
    pub notes: Vec<(&'static str, String)>,
}

impl Healing {
    /// Mends the file if a locator may be why the attempt failed. What keeps that from working is
    /// a note, since the attempt must still be reported.
    pub fn try_once(setup: &Setup, file: &Path, attempt: &Attempt) -> Result<Healing, Error> {
        if !attempt.may_blame_locators() {
            return Ok(Healing::default());
        }
        let mut keys = BTreeSet::new();
        for cause in attempt.causes() {
            if let FailureCause::Lost(lost) = cause {
                keys.insert(lost.key);
                keys.extend(lost.also);
            }
        }
        match heal(setup, file, &keys) {
            Ok(difference) => Ok(Healing { healed: true, notes: vec![("Healed", difference)] }),
            Err(cause) if setup.monitor.should_stop() => Err(cause),
            Err(cause) => {
                Ok(Healing { healed: false, notes: vec![("Not healed", error_text(&cause))] })
            }
        }
    }

    /// Says so if the attempt after the healing failed too.
    pub fn review(&mut self, attempt: &Attempt) {
        if attempt.causes().next().is_some() {
            let text = "The failures above are those of the second run, with the new locators. \
                        There is only one try at healing in a run.";
            self.notes.push(("Still failing", text.into()));
        }
    }
}
