//! The suite as a Markdown table, padded so that it reads well as plain text too.

use itertools::Itertools;

use super::table;
use crate::read::{Frame, escape_markdown, inert, seal};
use crate::suite::Suite;

/// One long cell juts out, instead of widening every row.
const MOST_PADDED: usize = 64;

pub(super) fn emit(suite: &Suite) -> String {
    let escape = |row: &Vec<String>| row.iter().map(|cell| escape_markdown(cell)).collect_vec();
    let mut rows = table::rows(suite, "").iter().map(escape).collect_vec();
    let width = |at: usize| {
        let lengths = rows.iter().map(|row| row[at].chars().count());
        lengths.filter(|&length| length <= MOST_PADDED).fold(3, usize::max)
    };
    let widths = (0..rows[0].len()).map(width).collect_vec();
    rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |row: &Vec<String>| {
        let mut cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
        format!("| {} |", cells.join(" | "))
    };
    let title = escape_markdown(&inert(suite.name()));
    let (table, checksum) = (rows.iter().map(line).join("\n"), Frame::MARKDOWN.blank());
    drop(rows);
    seal(format!("# {title}\n\n{table}\n\n{}.\n{checksum}", suite.coverage()), false)
}
