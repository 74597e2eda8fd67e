//! The code that Rust tests carry. Each file of tests gets just the parts that it uses.
//!
//! It must compile in the editions from 2018 on, with no crate but the user's own.

// Its methods only forward, and read best on a line each.
#[rustfmt::skip]
mod any_type;
mod arguments;
mod calls;
mod declarations;
mod deserialize;
mod observations;
mod outcomes;
mod results;
mod runs;
mod sources;
mod values;

pub use any_type::*;
pub use arguments::*;
pub use calls::*;
pub use declarations::*;
pub use deserialize::*;
pub use observations::*;
pub use outcomes::*;
pub use results::*;
pub use runs::*;
pub use sources::*;
pub use values::*;
