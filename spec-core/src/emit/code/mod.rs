//! What the emitters of source code share.

pub(super) mod calls;
mod floats;
mod inputs;
mod literal;
mod names;
mod strings;
mod support;

pub(super) use floats::Floats;
pub(super) use inputs::{Inputs, holds_only_strings};
pub(super) use literal::{Margin, Numeral, Syntax, fits_a_float};
pub(super) use names::{Language, Names};
pub(super) use strings::{Piece, escape, pieces, plainest_quote, python_quote};
pub use strings::{is_invisible, python_string};
pub(super) use support::Support;
