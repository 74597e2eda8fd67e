//! What the macro `call!` of a file of tests is made of.

use std::any::type_name;
use std::fmt::Debug;

use super::{NOT_RUN_HELP, Outcome, names};

/// Makes the call. A panic fails the test, whatever the case expects.
pub fn attempt<T>(details: &str, call: fn() -> Result<T, String>) -> Outcome<T> {
    let answer = std::panic::catch_unwind(call).unwrap_or_else(|_cause| {
        // Only with conversions.
        if let Some(NotRun(why)) = _cause.downcast_ref() {
            eprintln!("{details}");
            panic!("was not run: {}. {}", why, NOT_RUN_HELP);
        }
        panic!("the subject panicked\n{}", details)
    });
    Outcome { answer, details: details.to_owned() }
}

/// Why the subject cannot be called.
pub struct NotRun(pub String);

/// The argument that a conversion made. An error of the type's own parser is a rejection.
macro_rules! converted {
    ($conversion:expr) => {
        match $conversion {
            Ok(value) => value,
            Err(Refusal::Parser(error)) => return Err(Shown(&error).text()),
            Err(Refusal::Type(why)) => std::panic::resume_unwind(Box::new(NotRun(why))),
        }
    };
}
pub(crate) use converted;

/// Hands an argument on, and keeps the name of its type if that has an `f32`.
pub fn noting<T>(types: &mut &'static str, value: T) -> T {
    if names(type_name::<T>()).any(|name| name == "f32") {
        *types = type_name::<T>();
    }
    value
}

/// An argument from its type's `FromStr`, whose error is a rejection.
macro_rules! parsed {
    ($text:expr) => {
        match str::parse($text) {
            Ok(value) => value,
            Err(error) => return Err(Shown(&error).text()),
        }
    };
}
pub(crate) use parsed;

/// Fails unless the result prints as the expected one does, so a `String` may match a `&str`.
#[track_caller]
pub fn assert_returns(outcome: Outcome<String>, expected: impl Debug, reason: &str) {
    outcome.ensure(outcome.answer.is_ok(), "must be accepted", reason);
    let expected = format!("{expected:?}");
    let holds = outcome.answer.as_ref() == Ok(&expected);
    outcome.ensure(holds, &format!("must return {expected}"), reason);
}

/// An expected variant of an enum, by its name.
pub struct Variant(pub &'static str);

impl Debug for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

/// Fails unless the result is a number within the margin of the expected one.
#[track_caller]
pub fn assert_near(outcome: Outcome<String>, expected: f64, margin: f64, reason: &str) {
    outcome.ensure(outcome.answer.is_ok(), "must be accepted", reason);
    let result = outcome.answer.as_ref().ok().and_then(|digits| digits.parse::<f64>().ok());
    let holds = result.is_some_and(|result| (result - expected).abs() <= margin);
    outcome.ensure(holds, &format!("must return {expected} ± {margin:?}"), reason);
}
