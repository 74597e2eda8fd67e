//! Suite files: MCPeak's format, and Casewise's additions to it.
//!
//! A [`Suite`] that exists is valid, so the runner has no mistakes in it left to handle.

mod additions;
mod approval;
mod case;
mod control;
mod fingerprint;
mod mistakes;
mod read;
pub(crate) mod shape;

pub(crate) use additions::{Additions, ErrorRule, VERSION, compile_schema};
pub(crate) use approval::Approval;
pub(crate) use case::{Assertion, Case, MAX_CASE_BYTES};
pub(crate) use control::{Input, Masks};
pub(crate) use fingerprint::digest;
pub(crate) use read::has_json_name;

/// The time that a case has, where neither it nor its suite says otherwise.
pub(crate) const DEFAULT_TIMEOUT_MS: u64 = 10_000;

/// Cases to run against a server, in order.
pub struct Suite {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) default_timeout_ms: Option<u64>,
    pub(crate) approval: Option<Approval>,
    pub(crate) additions: Additions,
    pub(crate) cases: Vec<Case>,
    pub(crate) fingerprint: String,
}

impl Suite {
    pub(crate) fn timeout_ms(&self, case: &Case) -> u64 {
        case.timeout_ms.or(self.default_timeout_ms).unwrap_or(DEFAULT_TIMEOUT_MS)
    }
}
