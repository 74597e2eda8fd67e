//! The suite as CSV or TSV, quoted as spreadsheets expect.

use super::table;
use crate::error::Error;
use crate::read::{Frame, seal};
use crate::suite::Suite;

pub(super) fn emit(suite: &Suite, separator: u8) -> Result<String, Error> {
    let failed = |error| Error::plain(format!("cannot write the table: {error}"), "");
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(&mut bytes);
    let rows = table::rows(suite, &Frame::CELL.blank());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(failed)?;
    drop(writer);
    let text = String::from_utf8_lossy(&bytes).into_owned();
    drop(bytes);
    Ok(seal(text, false))
}
