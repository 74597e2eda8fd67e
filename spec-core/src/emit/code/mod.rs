//! What the emitters of source code share.

pub(super) mod calls;
mod literal;
mod names;
mod needs;
mod strings;
mod template;

pub(super) use literal::{Inputs, Numeral, Syntax, fits_a_float, write_expected};
pub(super) use names::{Language, Names};
pub(super) use needs::{Needs, rejection_flags};
pub use strings::is_invisible;
pub(super) use strings::{Piece, escape, pieces, plainest_quote};
pub(super) use template::Template;
