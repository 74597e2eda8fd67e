//! Cases for columns that are written in a test file: by the Python and npm packages, the macro
//! and the builder.
//!
//! Each of those turns its user's columns into a spec document. A value that is not JSON is listed
//! as a *token*, such as the name of an enum's member, and the caller maps the token back.

mod description;
mod filter;
mod fractions;
mod grid;
#[cfg(feature = "_output")]
mod memory;
mod mistake;
#[cfg(all(feature = "_output", feature = "schema"))]
mod protocol;
mod reading;
mod record;

pub use description::Description;
pub use filter::{Filter, generate};
pub use grid::{Ask, Question};
#[cfg(feature = "_output")]
pub use memory::{Explained, explain, remembered_near};
pub use mistake::{Mistake, Place};
#[cfg(all(feature = "_output", feature = "schema"))]
pub use protocol::serve;
pub use reading::Written;
pub use record::{Naming, record};
