//! The sizes that keep the reading of any table within 1 GB.

use crate::error::{Note, Span};

pub(super) const MAX_ROW_BYTES: usize = 16 << 20;
const MAX_ROW_VALUES: usize = 500_000;

/// What a suite that extends a table may take from it. An audit keeps no rows, and takes any number.
const MAX_KEPT_ROWS: usize = 100_000;
const MAX_KEPT_VALUES: usize = 1_000_000;
const MAX_KEPT_BYTES: usize = 64 << 20;

/// The most values that a row's text can hold, in cells or in JSON.
fn most_values(written: &str) -> usize {
    written.bytes().filter(|byte| b",;|\t[{".contains(byte)).count()
}

/// To be asked before a row is taken apart.
pub(super) fn check_row(written: &str, span: Span) -> Result<(), Note> {
    let limit = match written.len() {
        length if length > MAX_ROW_BYTES => "16 MiB".to_owned(),
        length if length > MAX_ROW_VALUES && most_values(written) > MAX_ROW_VALUES => {
            format!("{MAX_ROW_VALUES} values")
        }
        _ => return Ok(()),
    };
    let hint = "look for a quote that is never closed, or leave out what does not matter";
    Err(Note::error(span, format!("this row is over the limit of {limit}"), hint))
}

/// Counts the rows that are kept as cases.
#[derive(Default)]
pub(super) struct Kept {
    rows: usize,
    values: usize,
    bytes: usize,
}

impl Kept {
    /// `values` are those of the case, which has one in each column however few the row gives.
    pub fn add(&mut self, written: &str, values: usize, span: Span) -> Result<(), Note> {
        self.rows += 1;
        self.values += values;
        self.bytes += written.len();
        let limit = if self.rows > MAX_KEPT_ROWS {
            format!("{MAX_KEPT_ROWS} different rows")
        } else if self.values > MAX_KEPT_VALUES {
            format!("{MAX_KEPT_VALUES} values in all")
        } else if self.bytes > MAX_KEPT_BYTES {
            "64 MiB of different rows".to_owned()
        } else {
            return Ok(());
        };
        let message = format!("a table to extend may have {limit}, and this row is past that");
        let hint =
            "each row becomes a test, so keep fewer; `casewise audit` shows what they all miss";
        Err(Note::error(span, message, hint))
    }
}
