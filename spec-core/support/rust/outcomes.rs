//! Says whether a subject accepted its inputs.

use std::fmt::Display;

/// The subject's result or its error, as text, and the inputs that a failure shows.
pub struct Outcome<T> {
    pub answer: Result<T, String>,
    pub details: String,
}

impl<T: Display> Outcome<T> {
    #[track_caller]
    pub fn ensure(&self, holds: bool, wanted: &str, reason: &str) {
        let found = match &self.answer {
            Ok(value) => format!("returned {value}"),
            Err(error) => format!("got: {error}"),
        };
        assert!(holds, "{reason}: {wanted}, but {found}\n{}", self.details);
    }
}

/// Fails unless the subject accepted its inputs.
#[track_caller]
pub fn assert_accepts(outcome: Outcome<impl Display>, reason: &str) {
    outcome.ensure(outcome.answer.is_ok(), "must be accepted", reason);
}

/// Fails unless the subject, or the parser of a parameter's type, rejected its inputs.
#[track_caller]
pub fn assert_rejects(outcome: Outcome<impl Display>, reason: &str) {
    outcome.ensure(outcome.answer.is_err(), "must be rejected", reason);
}

/// Fails unless the error of the rejection holds the text.
#[track_caller]
pub fn assert_error(outcome: Outcome<impl Display>, text: &str, reason: &str) {
    // Only with silence.
    if outcome.answer.as_ref().is_err_and(|error| error.starts_with(NO_TEXT)) {
        return println!("Not checked: the text {text:?}");
    }
    let holds = outcome.answer.as_ref().is_err_and(|error| error.contains(text));
    outcome.ensure(holds, &format!("must be rejected with {text:?}"), reason);
}

/// What stands for the error of `false` and `None`.
pub const NO_TEXT: &str = "a rejection without a text";

/// Says why a test is expected to panic.
pub fn known_bug(bug: &str) {
    println!("Known bug: {bug}. If this test did not panic, it is fixed: remove it from `known`.");
}

/// What to do about a case whose value a parameter's type cannot hold.
pub const NOT_RUN_HELP: &str = "Widen the type, or list the value under `untested` in the spec. An \
    invalid case is ignored instead where the tests are generated inside the subject's crate.";

/// For a result that has its error in a field, which is given as text.
pub fn unless_error<T>(error: String, result: T) -> Result<T, String> {
    if ["None", "[]", "{}", "", "false"].contains(&&*error) { Ok(result) } else { Err(error) }
}
