//! The values that each parameter can have: its type, completed by its examples and its uses.

mod infer;
mod resolve;
mod values;

pub use resolve::parameters;
pub use values::{Form, Member, Number, Shape};
