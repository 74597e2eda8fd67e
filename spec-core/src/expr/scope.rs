//! What an expression may name.

use std::cell::Cell;

use indexmap::IndexMap;

use super::{ColumnId, Predicate, Term, Type};
use crate::value::Value;

#[derive(Debug, Clone)]
pub(crate) struct Symbol {
    pub ty: Type,
    /// Every value, valid or not, where the column has only listed ones.
    pub category: Option<Vec<Value>>,
    /// For a derived column, what stands in for it.
    pub formula: Option<Term>,
    /// The column has a mistake, so its type may be wrong.
    pub has_mistake: bool,
}

/// The columns by path, in the order of their ids.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub symbols: IndexMap<String, Symbol>,
    pub definitions: IndexMap<String, Predicate>,
    sites: Cell<u32>,
}

impl Scope {
    /// Looks among the fields of the object `within` first, and then outwards.
    pub fn find(&self, name: &str, mut within: &str) -> Option<ColumnId> {
        while !within.is_empty() {
            if let Some(at) = self.symbols.get_index_of(&format!("{within}.{name}")) {
                return Some(ColumnId(at));
            }
            within = within.rsplit_once('.').map_or("", |(outer, _)| outer);
        }
        self.symbols.get_index_of(name).map(ColumnId)
    }

    /// Ids start at 1: zero is for conditions that no user wrote.
    pub(super) fn next_site(&self) -> u32 {
        self.sites.set(self.sites.get() + 1);
        self.sites.get()
    }
}
