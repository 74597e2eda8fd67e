//! A field's values, as they are proposed and once they are judged.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use crate::error::{Note, Notes};
use crate::judge::{allows, value_faults};
use crate::model::{Field, Pick};
use crate::stack::checkpoint;
use crate::value::Value;

/// One column's values, each with the reason that it is tested.
#[derive(Debug, Clone, Default)]
pub(crate) struct Values {
    pub valid: IndexMap<Pick, Reason>,
    pub invalid: IndexMap<Pick, Reason>,
    /// The valid value that stands by while another column is wrong.
    pub(super) ordinary: usize,
    /// The column is rather left out than given that value.
    pub(super) is_rare: bool,
    /// Values that gave way to ones that keep the rules. A locked case may still have them.
    pub replaced: Vec<Pick>,
    /// Valid values that each get a case of their own, and are in no combination.
    pub doubtful: IndexMap<Value, Reason>,
}

/// Completes a sentence that starts with the value. Listed values need none.
pub(crate) type Reason = Option<String>;

#[derive(Clone)]
pub(super) struct Proposal {
    pub(super) value: Value,
    pub(super) reason: String,
    pub(super) is_ordinary: bool,
}

impl Proposal {
    pub(super) fn new(value: Value, reason: impl Into<String>) -> Proposal {
        Proposal { value, reason: reason.into(), is_ordinary: false }
    }
}

impl Values {
    pub fn ordinary(&self) -> &Pick {
        if self.is_rare { &Pick::Absent } else { self.usual() }
    }

    /// The ordinary pick, but for a rare column the value that it has where it is given.
    pub fn usual(&self) -> &Pick {
        self.valid.get_index(self.ordinary).map_or(&Pick::Absent, |(pick, _)| pick)
    }

    /// Puts values in the place of one that is as valid or invalid as they are.
    pub fn replace(&mut self, old: &Pick, new: Vec<(Pick, Reason)>) {
        let is_valid = self.valid.contains_key(old);
        let mut ordinary = self.usual().clone();
        if let Some((first, _)) = new.first().filter(|_| ordinary == *old) {
            ordinary = first.clone();
        }
        let list = if is_valid { &mut self.valid } else { &mut self.invalid };
        let Some((at, old, _)) = list.shift_remove_full(old) else { return };
        for (pick, reason) in new.into_iter().rev() {
            if !list.contains_key(&pick) {
                list.shift_insert(at, pick, reason);
            }
        }
        self.ordinary = self.valid.get_index_of(&ordinary).unwrap_or(0);
        self.replaced.push(old);
    }

    /// The valid values that are neither absent nor made from other columns, the ordinary first.
    pub(super) fn valid_values(&self) -> impl Iterator<Item = &Value> {
        let others = self.valid.keys().enumerate().filter(|&(at, _)| at != self.ordinary);
        let others = others.map(|(_, pick)| pick);
        [self.usual()].into_iter().chain(others).filter_map(|pick| match pick {
            Pick::Value(value) => Some(value),
            _ => None,
        })
    }

    /// The valid values and then the invalid ones. `None` is absent.
    pub(super) fn cells(&self) -> impl Iterator<Item = Option<&Value>> {
        self.valid.keys().chain(self.invalid.keys()).map(Pick::cell)
    }

    pub fn add(&mut self, field: &Field, pick: Pick, reason: Reason) {
        checkpoint();
        if pick.cell().is_some_and(|value| field.untested.contains(value)) {
            return;
        }
        let is_valid = match pick.cell() {
            Some(value) => allows(field, value),
            None => value_faults(field, None).is_empty(),
        };
        if is_valid {
            self.valid.entry(pick).or_insert(reason);
        } else if !field.skips_invalid {
            self.invalid.entry(pick).or_insert(reason);
        }
    }
}

pub(super) fn untested_length(field: &Field, limit: usize, most: usize) -> Note {
    let message = format!("the length limit {limit} is above {most}, so it is not tested");
    Note::error(field.span, message, "test it by hand, or remove it").into_warning()
}

/// Gives the values of any field. Fields nest, so an array, an object or an `anyOf` asks this for
/// the values of what is inside it.
pub(super) trait Partitioner {
    /// The values of a field that is judged whole, as an array's items are.
    fn values(&self, field: &Field, notes: &mut Notes) -> Values;

    /// Different valid values, as many as can be found up to about `count`.
    fn distinct(&self, field: &Field, values: &Values, count: usize) -> IndexSet<Value>;

    /// The values of a field whose mistakes are told elsewhere.
    fn quiet_values(&self, field: &Field) -> Rc<Values>;

    /// The valid values, the ordinary one first, and then the invalid ones.
    fn all_values(&self, field: &Field) -> Vec<Value> {
        let values = self.quiet_values(field);
        let invalid = values.invalid.keys().filter_map(Pick::cell);
        values.valid_values().chain(invalid).cloned().collect()
    }
}
