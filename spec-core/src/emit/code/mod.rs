//! What the emitters of source code share.

pub(super) mod calls;
pub(super) mod classes;
mod destination;
mod emitter;
mod floats;
mod inputs;
mod language;
mod layout;
mod literal;
mod names;
mod strings;
mod support;

pub(crate) use destination::Destination;
pub(super) use destination::{Crates, Files};
pub(crate) use emitter::Emitter;
pub(super) use floats::Floats;
pub(super) use inputs::{Inputs, SHORTEST_RUN, holds_only_strings, item_field};
pub(super) use language::Language;
pub(super) use layout::{indented, row};
pub(super) use literal::{Margin, Numeral, Syntax, fits_a_float, is_moment};
pub(super) use names::Names;
pub(super) use strings::{Piece, escape, in_braces, pieces, plainest_quote, python_quote};
pub use strings::{is_invisible, python_string};
pub(super) use support::Support;
