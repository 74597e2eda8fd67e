//! How large a session may be.

/// The most bytes in one body, after decompression.
pub const MAX_BODY: usize = 16 << 20;
/// The most bytes in a session's file, which is the most that `read_text` reads.
pub const MAX_FILE: usize = 256 << 20;
