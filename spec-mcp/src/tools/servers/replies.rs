//! The two kinds of reply that the tool set `servers` gives.

use serde_json::Value;

use crate::tools::reply::{Answer, Reply};

/// A tested server's failure is a finding, and no error of the tool.
pub(super) fn finding(object: Value) -> Reply {
    Ok(Answer::Json { object, is_error: false })
}

pub(super) fn refusal(object: Value) -> Reply {
    Ok(Answer::Json { object, is_error: true })
}
