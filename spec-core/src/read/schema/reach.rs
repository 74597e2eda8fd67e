//! Checks the schemas that a root reaches, so that later walks over them are sure to end.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::tree::{Choice, Id, Likeness, Tree};
use crate::error::{Note, Notes, Span};

/// How deep, and how many, the schemas that apply to one value may be.
pub(super) const MAX_DEPTH: usize = 64;
const MAX_BESIDE: usize = 20_000;

/// The schemas that are reached, with a note of what is wrong with them. The others may be as
/// wrong as they like. Gives nothing if they are not safe to walk.
pub(super) fn check(tree: &Tree, notes: &mut Notes) -> Option<BTreeSet<Id>> {
    let (mut reached, mut pending) = (BTreeSet::from([tree.root]), vec![tree.root]);
    let (mut sizes, mut told) = (HashMap::new(), HashSet::new());
    while let Some(id) = pending.pop() {
        // One warning will do for a cause that is repeated.
        let own = tree[id].notes.iter();
        notes.extend(own.filter(|note| note.is_error || told.insert(&note.message)).cloned());
        notes.keep(measure(tree, id, 0, &mut sizes))?;
        let next = tree[id].beside().chain(tree[id].inside());
        pending.extend(next.filter(|&next| reached.insert(next)));
    }
    Some(reached)
}

/// For each schema, the fewest arrays and objects around a value that is tested by it.
pub(super) fn least_depths(tree: &Tree) -> HashMap<Likeness, usize> {
    let (mut depths, mut reached) = (HashMap::new(), HashSet::new());
    let mut pending = VecDeque::from([(tree.root, 0)]);
    while let Some((id, depth)) = pending.pop_front() {
        if !reached.insert(id) {
            continue;
        }
        depths.entry(tree.likeness(id)).or_insert(depth);
        let choices = tree[id].choices.iter().filter(|choice| !matches!(choice, Choice::Not(_)));
        for part in choices.flat_map(Choice::parts).chain(tree[id].all_of.iter().copied()) {
            pending.push_front((part, depth));
        }
        pending.extend(tree[id].inside().map(|part| (part, depth + 1)));
    }
    depths
}

pub(super) fn circle(span: Span) -> Note {
    let message =
        format!("this refers to itself with no way out, or through more than {MAX_DEPTH} schemas");
    Note::error(span, message, "a schema can refer to itself only for its properties or items")
}

/// How many schemas apply to the same value as this one, repeats included, and how deep they go.
fn measure(
    tree: &Tree,
    id: Id,
    depth: usize,
    sizes: &mut HashMap<Id, (usize, usize)>,
) -> Result<(usize, usize), Note> {
    let (mut count, mut height) = sizes.get(&id).copied().unwrap_or((1, 0));
    if count == 1 && depth <= MAX_DEPTH {
        for part in tree[id].beside() {
            let (theirs, below) = measure(tree, part, depth + 1, sizes)?;
            (count, height) = (count + theirs, height.max(below + 1));
        }
    }
    if depth + height > MAX_DEPTH {
        return Err(circle(tree[id].span));
    } else if count > MAX_BESIDE {
        let message = format!("more than {MAX_BESIDE} schemas apply to this one value");
        return Err(Note::error(
            tree[id].span,
            message,
            "use fewer nested `allOf`, `anyOf` and `oneOf`",
        ));
    }
    sizes.insert(id, (count, height));
    Ok((count, height))
}
