//! Finds the definition that each `alsoValid` names.

use std::collections::HashMap;
use std::sync::Arc;

use super::Reader;
use crate::error::suggest;
use crate::model::{Field, Form, Link};

/// How deep, and how many, the columns that one value is held against may be.
const MAX_DEPTH: usize = 256;
const MAX_STEPS: usize = 100_000;

impl Reader<'_> {
    pub(super) fn link<'a>(
        &mut self,
        columns: impl Iterator<Item = &'a Arc<Field>>,
        definitions: &'a [Arc<Field>],
    ) {
        let named: HashMap<&str, &Field> =
            definitions.iter().map(|it| (&*it.name, &**it)).collect();
        // The judge would never end, so nothing is linked.
        if let Some(endless) = definitions.iter().find(|it| !ends(it, &named, 0, &mut 0)) {
            let message = "this definition refers to itself with no way out, or to too many others";
            let hint =
                "`alsoValid` can lead back to its own definition only from an item or a field";
            return self.notes.error(endless.span, message, hint);
        }
        let owners: HashMap<&str, _> = definitions.iter().map(|it| (&*it.name, it)).collect();
        let mut pending: Vec<&Arc<Field>> = columns.chain(definitions).collect();
        while let Some(field) = pending.pop() {
            pending.extend(field.parts());
            let Some(Link { name, span, target }) = &field.also_valid else { continue };
            match owners.get(name.as_str()) {
                Some(definition) => _ = target.set(Arc::downgrade(definition)),
                None => {
                    let hint = suggest(name, definitions.iter().map(|it| it.name.as_str()));
                    self.notes.error(*span, format!("there is no definition `{name}`"), hint);
                }
            }
        }
    }
}

/// Whether judging a value by this field soon comes to an end, or to the value's parts.
fn ends(field: &Field, named: &HashMap<&str, &Field>, depth: usize, steps: &mut usize) -> bool {
    *steps += 1;
    let alternatives = if let Form::AnyOf(all) = &field.form { &all[..] } else { &[] };
    let linked = field.also_valid.as_ref().and_then(|link| named.get(link.name.as_str()).copied());
    let mut beside = alternatives.iter().chain(&field.excluded).map(|it| &**it).chain(linked);
    depth <= MAX_DEPTH && *steps <= MAX_STEPS && beside.all(|it| ends(it, named, depth + 1, steps))
}
