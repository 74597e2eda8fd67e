//! What an expression may name.

use std::cell::Cell;
use std::collections::HashMap;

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
    pub is_faulty: bool,
}

/// For a column's path, other names for its listed values, each with the value that it names.
pub(crate) type Synonyms = HashMap<String, Vec<(Value, Value)>>;

/// The columns by path, in the order of their ids.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub symbols: IndexMap<String, Symbol>,
    pub definitions: IndexMap<String, Predicate>,
    pub synonyms: Synonyms,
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

    /// The listed value that a literal beside this term names. A listed value names itself.
    pub(super) fn meant<'a>(&'a self, term: &Term, literal: &'a Value) -> &'a Value {
        let Term::Column(column) = term else { return literal };
        let Some((path, symbol)) = self.symbols.get_index(column.0) else { return literal };
        let is_listed = symbol.category.iter().flatten().any(|listed| listed.equals(literal));
        let mut synonyms = self.synonyms.get(path).into_iter().flatten();
        synonyms.find(|(name, _)| !is_listed && name.equals(literal)).map_or(literal, |it| &it.1)
    }

    /// Ids start at 1: zero is for conditions that no user wrote.
    pub(super) fn next_site(&self) -> u32 {
        self.sites.set(self.sites.get() + 1);
        self.sites.get()
    }
}
