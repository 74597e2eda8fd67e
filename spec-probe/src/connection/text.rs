//! A server's message, as an error quotes it.

use casewise::error::wording::excerpt;

const QUOTED_BYTES: usize = 200;

/// Enough of a message to recognise it by. The mark of a cut lets `Secrets` find one that it split.
pub(super) fn quote(bytes: &[u8]) -> String {
    excerpt(bytes, QUOTED_BYTES)
}
