//! Makes one warning of many that are alike, and keeps what tells them apart.
//!
//! Twelve warnings "the spec has no column `a`", "… `b`" and so on become the first of them,
//! followed by "(and 11 more like it: `b`; `c`; …)". What differs is read from the messages
//! themselves, so that any warning can be merged, and the code that words one need not know of
//! this.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Note, Source};

/// More warnings than this of one kind become one.
pub(super) const MOST_ALIKE: usize = 10;
/// Where a message differs from the others in more bytes than this, lines are listed instead.
const LONGEST_DIFFERENCE: usize = 80;
/// Each line that is listed costs a pass over the source.
const MOST_LINES: usize = 100;

/// Warnings are of one kind if they have the same hint, or else the same message.
pub(super) fn merge(notes: Vec<Note>, source: &Source) -> Vec<Note> {
    let notes = merge_by(notes, |note| &note.hint, source);
    merge_by(notes, |note| &note.message, source)
}

fn merge_by(notes: Vec<Note>, text: fn(&Note) -> &str, source: &Source) -> Vec<Note> {
    if notes.len() <= MOST_ALIKE {
        return notes;
    }
    // A note that cannot be merged is a kind of its own.
    let mut kinds: IndexMap<_, Vec<&Note>> = IndexMap::new();
    for (at, note) in notes.iter().enumerate() {
        let alone = (note.is_error || text(note).is_empty()).then_some(at);
        kinds.entry((alone, text(note), note.is_lossless)).or_default().push(note);
    }
    let merged = |alike: Vec<&Note>| match alike[..] {
        [first, ref others @ ..] if alike.len() > MOST_ALIKE => {
            let list = differences(others).or_else(|| lines(others, source)).unwrap_or_default();
            let message = format!("{} (and {} more like it{list})", first.message, others.len());
            vec![Note { message, ..first.clone() }]
        }
        _ => alike.into_iter().cloned().collect(),
    };
    kinds.into_values().flat_map(merged).collect()
}

/// Lists what is left of each message without the words that all begin and end with, if that is
/// short.
fn differences(notes: &[&Note]) -> Option<String> {
    let all = notes.iter().map(|note| note.message.split(' ').collect_vec()).collect_vec();
    let shortest = all.iter().map(Vec::len).min()?;
    let start = (0..shortest).find(|&at| !all.iter().map(|words| words[at]).all_equal())?;
    let is_shared = |&back: &usize| all.iter().map(|words| words[words.len() - back]).all_equal();
    let end = (1..shortest - start).take_while(is_shared).count();
    let own = all.iter().map(|words| words[start..words.len() - end].join(" ")).collect_vec();
    let are_short = own.iter().all(|text| text.len() <= LONGEST_DIFFERENCE);
    are_short.then(|| format!(": {}", own.iter().map(|text| text.trim_end_matches(',')).join("; ")))
}

fn lines(notes: &[&Note], source: &Source) -> Option<String> {
    let spans = notes.iter().filter_map(|note| note.span).take(MOST_LINES);
    let lines = spans.map(|span| source.line(span)).unique().collect_vec();
    let rest = if notes.len() > MOST_LINES { ", …" } else { "" };
    (lines.len() > 1).then(|| format!(", on lines {}{rest}", lines.iter().join(", ")))
}
