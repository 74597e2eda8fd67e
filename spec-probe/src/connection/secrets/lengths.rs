//! How long a value must be to be hidden.

/// Replacing anything shorter would wreck the output, and show the value by where it went.
pub(super) const SHORTEST: usize = 4;
/// From this length on, a value is unlikely to turn up by chance.
pub(super) const DISTINCT: usize = 8;
