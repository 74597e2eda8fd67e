//! The terms under `let`, and the order in which they and the columns' formulas are checked.

use std::collections::HashSet;

use itertools::Itertools;

use super::Reader;
use crate::expr::{Named, Scope};
use crate::read::Node;

/// Each may use the one before, and every level takes room on the stack.
const MAX_TERMS: usize = 500;

/// A `let` or a column's formula, which is yet to be checked.
pub(super) struct Pending<'a> {
    pub named: Named,
    pub node: &'a Node,
    pub reads: Vec<Named>,
}

/// Gives the scope each name under `let`, and returns their expressions.
pub(super) fn declare<'a>(
    object: Option<&'a Node>,
    scope: &mut Scope,
    reader: &mut Reader,
) -> Vec<(Named, &'a Node)> {
    let hint = r#"write {"total": "price * quantity"}"#;
    let entries = object.map_or(&[][..], |object| reader.entries(object, hint));
    reader.notes.check_count(
        entries.iter().map(|entry| entry.key_span),
        MAX_TERMS,
        |count| format!("there are {count} terms"),
        "write some into their uses, or split the spec",
    );
    let mut declared = Vec::new();
    for (count, entry) in entries.iter().enumerate() {
        let (name, span) = (&entry.key, entry.key_span);
        if scope.symbols.contains_key(name) {
            let message = format!("`{name}` is the name of a column too");
            reader.notes.error(span, message, "give the term a name of its own");
            continue;
        }
        let (at, _) = scope.lets.insert_full(name.clone(), None);
        if name.trim().is_empty() {
            reader.notes.error(span, "this term has no name", hint);
        } else if count < MAX_TERMS {
            declared.push((Named::Let(at), &entry.value));
        }
    }
    declared
}

/// Puts each after those that it reads. The second list is of those that depend on a circle.
pub(super) fn in_order(mut waiting: Vec<Pending>) -> (Vec<Pending>, Vec<Pending>) {
    let mut unchecked: HashSet<Named> = waiting.iter().map(|it| it.named).collect();
    let mut ordered = Vec::new();
    while let Some(next) =
        waiting.iter().position(|it| it.reads.iter().all(|read| !unchecked.contains(read)))
    {
        unchecked.remove(&waiting[next].named);
        ordered.push(waiting.remove(next));
    }
    (ordered, waiting)
}

/// Notes each circle of terms once, and each formula that depends on a circle.
pub(super) fn note_circles(stuck: &[Pending], scope: &Scope, reader: &mut Reader) {
    let position = |named: &Named| stuck.iter().position(|it| it.named == *named);
    let mut is_told = vec![false; stuck.len()];
    for (start, pending) in stuck.iter().enumerate() {
        if let Named::Column(_) = pending.named {
            let message = "this formula depends on a circle of formulas";
            reader.notes.error(
                pending.node.span,
                message,
                "give one of those columns values of its own",
            );
            continue;
        }
        // Each reads another that is stuck, so following those leads into a circle.
        let (mut way, mut next) = (Vec::new(), Some(start));
        while let Some(at) = next.filter(|&at| !is_told[at]) {
            is_told[at] = true;
            way.push(at);
            next = stuck[at].reads.iter().find_map(position);
        }
        let Some(first) = way.iter().position(|&at| Some(at) == next) else { continue };
        let circle = way[first..].iter().chain(&way[first..=first]);
        let names = circle.map(|&at| format!("`{}`", scope.name(stuck[at].named))).collect_vec();
        let message = format!(
            "this term depends on itself: {} uses {}",
            names[0],
            names[1..].join(", which uses ")
        );
        let hint = "a term keeps one value, so give each step a name of its own";
        reader.notes.error(stuck[way[first]].node.span, message, hint);
    }
}
