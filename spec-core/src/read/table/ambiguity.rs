//! A cell that could be read in two ways, such as `1,234` or `01/02/2024`.

/// The two readings, and how to settle it.
pub(super) struct Ambiguity {
    pub readings: String,
    pub fix: &'static str,
}
