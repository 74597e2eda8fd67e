//! Does with a value what its type allows.
//!
//! A type's own method wins over a trait's. So where a value lacks what the first needs, the
//! method of a `Not…` trait steps in.

use std::fmt::Debug;
use std::fmt::Display;
use std::future::Future;
use std::task::{Context, Poll, Waker};

use super::NO_TEXT;

/// A result that can say that an input is rejected.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot say that an input is rejected",
    note = "return a `Result`, an `Option` or a `bool`"
)]
pub trait Verdict<T, E> { fn verdict(self) -> Result<T, E>; }
impl<T, E> Verdict<T, E> for Result<T, E> { fn verdict(self) -> Self { self } }
impl<T> Verdict<T, String> for Option<T> { fn verdict(self) -> Result<T, String> { self.ok_or(NO_TEXT.into()) } }
impl Verdict<bool, String> for bool { fn verdict(self) -> Result<bool, String> { self.then_some(true).verdict() } }

/// Takes any value for a `Result` that is `Ok`, unless it is a `Result` already.
pub struct Plain<T>(pub T);
impl<T, E> Plain<Result<T, E>> { pub fn result(self) -> Result<T, E> { self.0 } }
pub trait NotResult<T> { fn result(self) -> Result<T, String>; }
impl<T> NotResult<T> for Plain<T> { fn result(self) -> Result<T, String> { Ok(self.0) } }

/// Waits for a future, and leaves anything else as it is.
pub struct Returned<T>(pub T);
impl<F: Future> Returned<F> { pub fn wait(self) -> F::Output { block_on(self.0) } }
pub trait NotAsync<T> { fn wait(self) -> T; }
impl<T> NotAsync<T> for Returned<T> { fn wait(self) -> T { self.0 } }

/// Polls a future to its end, without a runtime.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let mut future = std::pin::pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::sleep(std::time::Duration::from_millis(1)),
        }
    }
}

/// Prints a value as well as its type allows: `text` prefers `Display`, and `dump` takes `Debug`.
pub struct Shown<'a, T>(pub &'a T);
impl<T: Display> Shown<'_, T> { pub fn text(self) -> String { format!("{:#}", self.0) } }
impl<T: Debug> Shown<'_, T> { pub fn dump(self) -> String { format!("{:#?}", self.0) } }
pub trait NotDisplay { fn text(self) -> String; }
impl<T: Debug> NotDisplay for Shown<'_, T> { fn text(self) -> String { format!("{:?}", self.0) } }
pub trait NotDebug {
    fn text(&self) -> String { self.dump() }
    fn dump(&self) -> String { "a value that is not `Debug`".to_owned() }
}
impl<T> NotDebug for Shown<'_, T> {}
