//! A change to a graph file that costs only as much as it adds.
//!
//! The memory server ignores blank lines and the order of lines. So new lines go at the end, and
//! the lines that they replace become spaces.

use std::ops::Range;

/// The kernel ends the write of a killed process only between pages, and none is smaller.
const PAGE: usize = 4096;

pub struct Patch {
    /// The length of the file before.
    pub start: usize,
    /// What is added, from the line break that ends the old last line.
    pub tail: Vec<u8>,
    pub erased: Vec<Range<usize>>,
    has_long_record: bool,
}

impl Patch {
    pub fn new(start: usize) -> Patch {
        Patch { start, tail: Vec::new(), erased: Vec::new(), has_long_record: false }
    }

    /// Adds a line, and another that must not be in the file without it. Says where the first is.
    pub fn add(&mut self, line: &[u8], companion: Option<&[u8]>) -> Range<usize> {
        let length = 1 + line.len() + companion.map_or(0, |companion| 1 + companion.len());
        let room = PAGE - self.end() % PAGE;
        if length > PAGE {
            self.has_long_record = true;
        } else if length > room {
            self.tail.extend(blank(room));
        }
        let start = self.end() + 1;
        for line in [line].into_iter().chain(companion) {
            self.tail.push(b'\n');
            self.tail.extend(line);
        }
        start..start + line.len()
    }

    pub fn end(&self) -> usize {
        self.start + self.tail.len()
    }

    /// Whether the file is sound after any whole number of the patch's pages.
    pub fn is_safe_in_place(&self) -> bool {
        self.erased.is_empty() && !self.has_long_record
    }
}

/// A blank line of this many bytes, with the line break before it.
pub fn blank(length: usize) -> Vec<u8> {
    std::iter::once(b'\n').chain(std::iter::repeat(b' ')).take(length).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_at_any_page_leaves_whole_records() {
        for start in [0, 1, PAGE - 1, PAGE, PAGE + 7] {
            let mut patch = Patch::new(start);
            for length in (1..PAGE - 4).step_by(97).chain([PAGE - 4, PAGE - 4]) {
                let line = format!("<{}", "x".repeat(length));
                let span = patch.add(line.as_bytes(), Some(b">"));
                assert_eq!(&patch.tail[span.start - start..span.end - start], line.as_bytes());
            }
            assert!(patch.is_safe_in_place());
            for cut in (start..patch.end()).filter(|at| at % PAGE == 0) {
                let kept = patch.tail[..cut - start].trim_ascii_end();
                assert!(kept.is_empty() || kept.ends_with(b">"), "{start} {cut}");
            }
        }
    }

    #[test]
    fn a_record_past_a_page_is_not_safe_in_place() {
        let mut patch = Patch::new(0);
        patch.add(&[b'x'; PAGE], None);
        assert!(!patch.is_safe_in_place());
    }
}
