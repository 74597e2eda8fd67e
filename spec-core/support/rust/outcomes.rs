//! Calls a subject, and says whether it accepted its inputs.

use std::fmt;
use std::future::Future;
use std::task::{Context, Poll, Waker};

use super::{Inputs, Value};

/// What became of a case.
pub enum Answer {
    /// The result as `{:#?}` prints it, and the name of its type.
    Accepted(String, &'static str),
    Rejected(String),
    /// The subject was not called, for this reason.
    NotRun(String),
}

pub struct Outcome {
    pub answer: Answer,
    /// The names of the arguments' types.
    pub types: &'static str,
    details: String,
}

impl Outcome {
    #[track_caller]
    pub fn fail(&self, reason: &str, problem: &str) -> ! {
        let help = "Widen the type, or list the value under `untested` in the spec. An invalid \
                    case is ignored instead where the tests are generated inside the subject's crate.";
        match &self.answer {
            Answer::NotRun(why) => panic!("{reason}: was not run: {why}. {help}\n{}", self.details),
            Answer::Accepted(value, _) => {
                panic!("{reason}: {problem}, but returned {value}\n{}", self.details)
            }
            Answer::Rejected(error) => {
                panic!("{reason}: {problem}, but got: {error}\n{}", self.details)
            }
        }
    }
}

/// Names the spec and all the inputs in any failure, also where the subject panics.
pub struct Report(String);

impl Report {
    pub fn new(spec: &str, inputs: Inputs<'_>) -> Report {
        Report(format!("spec: {spec}\ninputs: {}", Value::Object(inputs)))
    }

    pub fn close(&self, (answer, types): (Answer, &'static str)) -> Outcome {
        Outcome { answer, types, details: self.0.clone() }
    }
}

impl Drop for Report {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

/// Fails unless the subject accepted its inputs.
#[track_caller]
pub fn assert_accepts(outcome: Outcome, reason: &str) {
    if !matches!(outcome.answer, Answer::Accepted(..)) {
        outcome.fail(reason, "must be accepted");
    }
}

/// Fails unless the subject, or the parser of a parameter's type, rejected its inputs.
#[track_caller]
pub fn assert_rejects(outcome: Outcome, reason: &str) {
    if !matches!(outcome.answer, Answer::Rejected(_)) {
        outcome.fail(reason, "must be rejected");
    }
}

/// Fails unless the rejection holds the text, or has no text at all.
#[track_caller]
pub fn assert_error(outcome: Outcome, text: &str, reason: &str) {
    match &outcome.answer {
        Answer::Rejected(error) if error.starts_with(NO_TEXT) => {
            println!("Not checked: the text {text:?}")
        }
        Answer::Rejected(error) if error.contains(text) => {}
        _ => outcome.fail(reason, &format!("must be rejected with {text:?}")),
    }
}

/// What stands for the error of `false` and `None`.
pub const NO_TEXT: &str = "a rejection without a text";

/// Says why a test is expected to panic.
pub fn known_bug(bug: &str) {
    println!("Known bug: {bug}. If this test did not panic, it is fixed: remove it from `known`.");
}

/// A test of a known bug passes by panicking, so one that could not run must not panic.
pub fn has_run(outcome: &Outcome) -> bool {
    let Answer::NotRun(why) = &outcome.answer else { return true };
    println!("But it was not run: {why}.");
    false
}

/// Gives the answer where every argument could be made, and else the reason why one could not.
/// It is a macro because `Shown` needs the types that the call has just settled.
macro_rules! with_arguments {
    ($($name:ident),* => $answer:expr) => {{
        let arguments = ($($name,)*);
        let types = ::core::any::type_name_of_val(&arguments);
        match arguments {
            ($(::core::result::Result::Ok($name),)*) => ($answer, types),
            ($($name,)*) => {
                let mut answer = Answer::NotRun(String::new());
                $(match $name.err() {
                    Some(Refusal::Parser(error)) => answer = Answer::Rejected(Shown(&error).text()),
                    Some(Refusal::Type(why)) if matches!(answer, Answer::NotRun(_)) => answer = Answer::NotRun(why),
                    _ => {}
                })*
                (answer, types)
            }
        }
    }};
}
pub(crate) use with_arguments;

/// Makes an `Answer` of a `Result`.
macro_rules! answer_of {
    ($verdict:expr) => {
        match $verdict {
            ::core::result::Result::Ok(value) => {
                Answer::Accepted(Shown(&value).dump(), ::core::any::type_name_of_val(&value))
            }
            ::core::result::Result::Err(error) => Answer::Rejected(Shown(&error).text()),
        }
    };
}
pub(crate) use answer_of;

/// For a result that has its error in a field, which is given as text.
pub fn unless_error<T>(error: String, result: T) -> Result<T, String> {
    if ["None", "[]", "{}", "", "false"].contains(&&*error) { Ok(result) } else { Err(error) }
}

/// A result that can say that an input is rejected.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot say that an input is rejected",
    note = "return a `Result`, an `Option` or a `bool`"
)]
pub trait Verdict {
    type Value;
    type Error;
    fn verdict(self) -> Result<Self::Value, Self::Error>;
}

impl<T, E> Verdict for Result<T, E> {
    type Value = T;
    type Error = E;
    fn verdict(self) -> Self {
        self
    }
}

impl<T> Verdict for Option<T> {
    type Value = T;
    type Error = &'static str;
    fn verdict(self) -> Result<T, &'static str> {
        self.ok_or(NO_TEXT)
    }
}

impl Verdict for bool {
    type Value = bool;
    type Error = &'static str;
    fn verdict(self) -> Result<bool, &'static str> {
        self.then_some(true).ok_or(NO_TEXT)
    }
}

/// Any result. Where a type lacks what a method needs, a `Not…` trait's method steps in.
pub struct Plain<T>(pub T);

impl<T, E> Plain<Result<T, E>> {
    pub fn result(self) -> Result<T, E> {
        self.0
    }
}

pub trait NotResult<T> {
    fn result(self) -> Result<T, String>;
}

impl<T> NotResult<T> for Plain<T> {
    fn result(self) -> Result<T, String> {
        Ok(self.0)
    }
}

/// Waits for a future, and leaves anything else as it is.
pub struct Returned<T>(pub T);

impl<F: Future> Returned<F> {
    pub fn wait(self) -> F::Output {
        let mut future = std::pin::pin!(self.0);
        loop {
            match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(output) => return output,
                Poll::Pending => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
    }
}

pub trait NotAsync<T> {
    fn wait(self) -> T;
}

impl<T> NotAsync<T> for Returned<T> {
    fn wait(self) -> T {
        self.0
    }
}

/// Prints a value as well as its type allows. Where that lacks a trait, a `Not…` trait steps in.
pub struct Shown<'a, T>(pub &'a T);

impl<T: fmt::Display> Shown<'_, T> {
    pub fn text(self) -> String {
        format!("{:#}", self.0)
    }
}

impl<T: fmt::Debug> Shown<'_, T> {
    pub fn dump(self) -> String {
        format!("{:#?}", self.0)
    }
}

pub trait NotDisplay {
    fn text(self) -> String;
}

impl<T: fmt::Debug> NotDisplay for Shown<'_, T> {
    fn text(self) -> String {
        format!("{:?}", self.0)
    }
}

pub trait NotDebug {
    fn text(&self) -> String {
        self.dump()
    }
    fn dump(&self) -> String {
        "a value that is not `Debug`".to_owned()
    }
}

impl<T> NotDebug for Shown<'_, T> {}
