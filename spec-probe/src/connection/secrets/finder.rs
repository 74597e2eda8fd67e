//! Where the secrets are in a text.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::forms;
use super::lengths::{DISTINCT, SHORTEST};

/// Any run of this many bytes of a token gives it away, however it was cut.
const PIECE: usize = 12;
const LONGEST_TOKEN: usize = 4096;
const ELLIPSES: [&str; 2] = ["…", "..."];

#[derive(Clone)]
pub(super) struct Finder {
    forms: BTreeSet<String>,
    /// Every shortest run of a form, to pass quickly over an ellipsis with no secret beside it.
    fragments: BTreeSet<[u8; SHORTEST]>,
    /// It is missing only if the secrets are too large to index. Then all text is hidden.
    patterns: Option<AhoCorasick>,
}

impl Finder {
    pub fn new(values: &BTreeSet<String>) -> Finder {
        let escaped = values.iter().flat_map(|value| forms::escaped(value));
        let encoded = values.iter().flat_map(|value| forms::base64(value));
        let forms: BTreeSet<_> = escaped.chain(encoded).collect();
        let all = forms.iter().flat_map(|form| form.as_bytes().array_windows());
        let fragments = all.copied().collect();
        let tokens = values.iter().filter(|value| is_token(value));
        let pieces = tokens.flat_map(|token| token.as_bytes().windows(PIECE));
        let whole = forms.iter().map(String::as_bytes);
        Finder { patterns: AhoCorasick::new(whole.chain(pieces)).ok(), forms, fragments }
    }

    /// Ranges in order, which neither overlap nor split a character.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let Some(patterns) = &self.patterns else {
            return std::iter::once(0..text.len()).collect();
        };
        let whole = patterns.find_overlapping_iter(text).map(|found| found.range());
        let mut ranges = Vec::new();
        for range in whole.filter(|range| range.len() >= DISTINCT || is_word(text, range)) {
            merge(&mut ranges, range);
        }
        ranges.extend(self.cut_ends(text));
        ranges.sort_by_key(|range| range.start);
        let mut merged = Vec::new();
        for Range { start, end } in ranges {
            merge(&mut merged, text.floor_char_boundary(start)..text.ceil_char_boundary(end));
        }
        merged
    }

    /// The start of a secret before an ellipsis, and the end of one after it.
    fn cut_ends(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for (at, ellipsis) in ELLIPSES.iter().flat_map(|ellipsis| text.match_indices(ellipsis)) {
            let next = at + ellipsis.len();
            let (before, after) = (&text.as_bytes()[..at], &text.as_bytes()[next..]);
            let mut beside = before.last_chunk().into_iter().chain(after.first_chunk());
            if !beside.any(|fragment: &[u8; SHORTEST]| self.fragments.contains(fragment)) {
                continue;
            }
            for form in self.forms.iter().map(String::as_bytes) {
                let lengths = || (SHORTEST..form.len().min(LONGEST_TOKEN)).rev();
                let head = lengths().find(|&length| before.ends_with(&form[..length]));
                let tail = lengths().find(|length| after.starts_with(&form[form.len() - length..]));
                ranges.extend(head.map(|length| at - length..at));
                ranges.extend(tail.map(|length| next..next + length));
            }
        }
        ranges
    }
}

/// Adds a range that ends no earlier, or starts no earlier, than those before it.
fn merge(ranges: &mut Vec<Range<usize>>, mut range: Range<usize>) {
    while let Some(last) = ranges.pop_if(|last| range.start < last.end) {
        range = last.start.min(range.start)..last.end.max(range.end);
    }
    ranges.push(range);
}

/// Paths, URLs and phrases share their pieces with harmless text.
fn is_token(value: &str) -> bool {
    value.len() <= LONGEST_TOKEN && !value.starts_with('/') && !value.contains([' ', ':', '\\'])
}

fn is_word(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text.as_bytes()[..range.start], &text.as_bytes()[range.end..]);
    // The letter of an escape such as `\n`, or the digits of `%20`, are no part of a word.
    let starts = matches!(before, [.., b'\\', _] | [.., b'%', _, _])
        || !before.last().is_some_and(u8::is_ascii_alphanumeric);
    starts && !after.first().is_some_and(u8::is_ascii_alphanumeric)
}
