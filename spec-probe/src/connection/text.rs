//! A server's message, as an error quotes it.

use casewise::error::wording::excerpt;

const QUOTED_BYTES: usize = 200;

/// Enough of a message to recognise it by. A cut ends in `…`, by which `Secrets` knows to hide a
/// secret that was cut in two.
pub(super) fn quote(bytes: &[u8]) -> String {
    excerpt(bytes, QUOTED_BYTES)
}
