//! Rust tests: a file of them, and the parts of the macro's.
//!
//! A file is written from the subject's signature, where that is found. The macro leaves the types
//! to the compiler. Both carry the same support code.

mod call;
mod classes;
mod columns;
mod file;
mod literal;
mod observe;
mod parameters;
mod parts;
mod passing;
mod shape;
mod sources;
mod subject;
mod support;
mod tokens;
mod typed;
mod types;

pub use columns::ColumnRef;
pub use parameters::{Parameter, Parameters};
pub use parts::{RustTests, Task};
pub use shape::Shape;
pub use sources::Sources;
use subject::Subject;

use super::code::{Destination, Emitter};
use super::format::Format;
use super::stamp::stamp;
use crate::error::Error;
use crate::suite::Suite;

pub(super) const EMITTER: Emitter = Emitter {
    format: Format::Rust,
    extensions: &["rs"],
    file_name: "*.rs",
    can_send_requests: false,
    record_command: "INSTA_UPDATE=always cargo test",
    recorder: Some("the crate insta"),
    complete: |_, _| {},
    better_module: |_, _| None,
    is_silent,
    emit,
};

fn emit(suite: &Suite, to: &Destination) -> Result<String, Error> {
    let subject = Subject::find(suite, &EMITTER.target(&suite.model), to)?;
    Ok(stamp(&EMITTER, "//", suite, &file::text(suite, &subject)))
}

fn is_silent(suite: &Suite, to: &Destination) -> bool {
    let subject = Subject::find(suite, &EMITTER.target(&suite.model), to).ok();
    let result = subject.filter(|it| it.error_field.is_none()).and_then(|it| it.result);
    result.is_some_and(|ty| Shape::from_type(&ty).has_no_error_text())
}
