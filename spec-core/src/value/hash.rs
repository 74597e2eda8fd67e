//! The one hash that is stored: in ids, locks and emitted files. It never changes.

use sha2::{Digest, Sha256};

use super::Value;

const BYTES: usize = 6;

/// The first bytes of the text's SHA-256, in hex.
pub fn short_hash(text: &str) -> String {
    Sha256::digest(text)[..BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Value {
    /// The hash that tells a case by its inputs.
    pub(crate) fn identity(&self) -> String {
        short_hash(&self.canonical())
    }
}
