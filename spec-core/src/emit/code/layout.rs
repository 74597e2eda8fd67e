//! Lays code out on lines.

use itertools::Itertools;

/// A case's id and reason alone take about 90 columns.
const WIDEST_ROW: usize = 140;

/// A row of a table of cases, on one line if it fits. Otherwise its data stand below its title.
pub(crate) fn row(open: &str, title: &str, data: &str, close: &str) -> String {
    let line = format!("{open}{title}, {data}{close}");
    if line.chars().count() <= WIDEST_ROW {
        return line;
    }
    format!("{open}{title},\n{}{data}{close}", " ".repeat(open.len()))
}

/// Empty lines stay empty.
pub(crate) fn indented(code: &str, indent: &str) -> String {
    code.lines()
        .map(|line| format!("{}{line}", if line.is_empty() { "" } else { indent }))
        .join("\n")
}
