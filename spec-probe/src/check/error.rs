//! Why a check failed.

use std::time::Duration;

use crate::connection::{CallError, OpenError};

pub(super) struct CheckError {
    pub message: String,
    pub hint: String,
    pub is_cancelled: bool,
}

impl CheckError {
    pub fn of_list(kind: &str, error: &CallError, timeout: Duration) -> CheckError {
        CheckError {
            message: format!("cannot list the {kind}: {}", error.describe(timeout)),
            hint: error.hint().map_or_else(
                || format!("look at how the server answers `{kind}/list`"),
                Into::into,
            ),
            is_cancelled: *error == CallError::Cancelled,
        }
    }
}

impl From<OpenError> for CheckError {
    fn from(OpenError { message, hint, is_cancelled, .. }: OpenError) -> CheckError {
        CheckError { message, hint, is_cancelled }
    }
}
