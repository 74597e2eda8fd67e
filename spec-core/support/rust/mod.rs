//! The code that Rust tests carry. Each file of tests gets just the parts that it uses.
//!
//! It must compile in the editions from 2018 on, with no crate but the user's own.

mod arguments;
mod declarations;
mod deserialize;
mod outcomes;
mod results;
mod sources;
mod values;

pub use arguments::*;
pub use declarations::*;
pub use deserialize::*;
pub use outcomes::*;
pub use results::*;
pub use sources::*;
pub use values::*;
