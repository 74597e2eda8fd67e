//! What a question to the witness wishes for, and what comes of it.

use super::budget::GaveUp;
use crate::expr::ColumnId;
use crate::model::{Pick, Pins};

/// A pick for each fixed column and each that the conditions read, or a proof that there is none.
pub(crate) type Answer = Result<Option<Pins>, GaveUp>;

/// The pick that each column would like to have.
pub(super) type Want<'a, 'w> = &'w dyn Fn(ColumnId) -> &'a Pick;
