//! Warnings about many operations at once.

use std::collections::HashMap;

use itertools::Itertools;

use crate::error::{Diagnostic, Note, Source};

const MOST_NAMED: usize = 10;

pub(super) fn no_inputs(ids: &[&str]) -> Option<Note> {
    let message = match ids {
        [] => return None,
        [only] => format!("`{only}` takes no inputs, so it has no cases"),
        _ => format!("{} take no inputs, so they have no cases", names(ids)),
    };
    Some(Note::unplaced(message, "").into_warning())
}

/// The warnings of each operation. One whose message an earlier operation has is left out, and the
/// first with that message names the operation.
pub(super) fn merge<'a>(
    operations: impl IntoIterator<Item = (&'a str, &'a [Diagnostic])>,
    source: &Source,
) -> Vec<Diagnostic> {
    let mut kept: Vec<(&Diagnostic, Vec<&str>)> = Vec::new();
    // By message, the first operation that has it, and its place in `kept`.
    let mut firsts: HashMap<&str, (&str, usize)> = HashMap::new();
    for (id, warnings) in operations {
        for warning in warnings {
            let (first, at) = *firsts.entry(warning.message()).or_insert((id, kept.len()));
            // Only a place in the document can be shown again with another hint.
            let is_in_source = |it: &Diagnostic| it.file() == source.name.as_deref();
            if first == id || !is_in_source(warning) || !is_in_source(kept[at].0) {
                kept.push((warning, Vec::new()));
            } else if kept[at].1.last() != Some(&id) {
                kept[at].1.push(id);
            }
        }
    }
    kept.into_iter().map(|(warning, others)| naming(warning, &others, source)).collect()
}

fn naming(warning: &Diagnostic, others: &[&str], source: &Source) -> Diagnostic {
    if others.is_empty() {
        return warning.clone();
    }
    let hint = format!("{}\nthe same goes for {}", warning.hint(), names(others));
    let note = Note { span: warning.span, ..Note::unplaced(warning.message(), hint.trim_start()) };
    note.into_warning().locate(source)
}

fn names(ids: &[&str]) -> String {
    let named = ids.iter().take(MOST_NAMED).map(|id| format!("`{id}`")).join(", ");
    match ids.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
