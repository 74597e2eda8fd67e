//! What an expression may name.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;

use super::contents::{follow, in_item};
use super::parse::{FOLDS, Form, Syntax};
use super::{Access, ColumnId, Contents, Num, Predicate, Step, Term, Type};
use crate::value::Value;

#[derive(Debug, Clone)]
pub(crate) struct Symbol {
    pub ty: Type,
    /// Every value, valid or not, where the column has only listed ones.
    pub category: Option<Vec<Value>>,
    pub contents: Rc<dyn Contents>,
    /// For a derived column, what stands in for it.
    pub formula: Option<Term>,
    /// The column has a mistake, so its type may be wrong.
    pub has_mistake: bool,
}

/// A term under `let`.
#[derive(Debug, Clone)]
pub(crate) struct NamedTerm {
    /// With each derived column replaced by its formula.
    pub expanded: (Term, Type),
    pub as_written: (Term, Type),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Named {
    Column(ColumnId),
    /// The term at this position under `let`.
    Let(usize),
}

/// For a column's path, other names for its listed values, each with the value that it names.
pub(crate) type Synonyms = HashMap<String, Vec<(Value, Value)>>;

/// The columns by path, in the order of their ids.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub symbols: IndexMap<String, Symbol>,
    /// One that has a mistake, or is yet to be checked, has no term.
    pub lets: IndexMap<String, Option<NamedTerm>>,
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

    /// What the longest start of a dotted name stands for, and the rest of the name.
    pub(super) fn look_up<'n>(
        &self,
        name: &'n str,
        within: &str,
    ) -> Option<(Named, Option<&'n str>)> {
        let splits = name.rmatch_indices('.').map(|(at, _)| (&name[..at], Some(&name[at + 1..])));
        [(name, None)].into_iter().chain(splits).find_map(|(start, rest)| {
            let column = self.find(start, within).map(Named::Column);
            Some((column.or_else(|| self.lets.get_index_of(start).map(Named::Let))?, rest))
        })
    }

    pub fn name(&self, named: Named) -> &str {
        match named {
            Named::Column(id) => self.symbols.get_index(id.0).map_or("", |(path, _)| path),
            Named::Let(at) => self.lets.get_index(at).map_or("", |(name, _)| name),
        }
    }

    pub fn has_mistake(&self, named: Named) -> bool {
        match named {
            Named::Column(id) => self.symbols[id.0].has_mistake,
            Named::Let(at) => self.lets[at].is_none(),
        }
    }

    /// The columns and terms that an expression names. An item's field hides one of its name.
    pub fn named_in(&self, syntax: &Syntax, within: &str) -> Vec<Named> {
        let mut search = NameSearch { scope: self, within, items: Vec::new(), found: Vec::new() };
        search.visit(syntax);
        search.found
    }

    pub(super) fn contents(&self, access: &Access) -> Option<Rc<dyn Contents>> {
        let whole = self.symbols[access.column.0].contents.clone();
        access.steps.iter().try_fold(whole, |contents, step| match step {
            Step::Key(key) => contents.field(key),
            Step::At(Num::Constant(Some(at))) => contents.item(at.to_integer().try_into().ok()),
            Step::At(_) | Step::Each(_) => contents.item(None),
        })
    }

    /// Every value of a column, an item or a field that has only listed ones.
    pub(super) fn category(&self, term: &Term) -> Option<Cow<'_, [Value]>> {
        match term {
            Term::Column(column) => self.symbols[column.0].category.as_deref().map(Cow::Borrowed),
            Term::Inside(access) => self.contents(access)?.category().map(Cow::Owned),
            _ => None,
        }
    }

    /// The listed value that a literal beside this term names. A listed value names itself.
    pub(super) fn meant<'a>(&'a self, term: &Term, literal: &'a Value) -> &'a Value {
        let Some(access) = term.access(Type::Mixed).filter(|_| !self.synonyms.is_empty()) else {
            return literal;
        };
        let column = self.name(Named::Column(access.column)).to_owned();
        let path = access.keys().fold(column, |path, key| format!("{path}.{key}"));
        let is_listed =
            self.category(term).is_some_and(|it| it.iter().any(|it| it.equals(literal)));
        let mut synonyms = self.synonyms.get(&path).into_iter().flatten();
        synonyms.find(|(name, _)| !is_listed && name.equals(literal)).map_or(literal, |it| &it.1)
    }

    /// Ids start at 1: zero is for conditions that no user wrote.
    pub(super) fn next_site(&self) -> u32 {
        self.sites.set(self.sites.get() + 1);
        self.sites.get()
    }
}

struct NameSearch<'a> {
    scope: &'a Scope,
    within: &'a str,
    /// Of the folds around the part that is being visited.
    items: Vec<Rc<dyn Contents>>,
    found: Vec<Named>,
}

impl NameSearch<'_> {
    /// Gives what the expression holds, if it leads into a column.
    fn visit(&mut self, syntax: &Syntax) -> Option<Rc<dyn Contents>> {
        match &syntax.form {
            Form::Name(name) => self.name(name),
            Form::Field(object, name) => Some(follow(&*self.visit(object)?, name)?.1),
            Form::Index(sides) => {
                self.visit(&sides[1]);
                self.visit(&sides[0])?.item(None)
            }
            Form::Call(name, parts) if parts.len() == 2 && FOLDS.contains(&name.as_str()) => {
                let outer = self.items.len();
                let item = self.visit(&parts[0]).and_then(|list| list.item(None));
                self.items.extend(item);
                self.visit(&parts[1]);
                self.items.truncate(outer);
                None
            }
            _ => {
                syntax.parts().into_iter().for_each(|part| drop(self.visit(part)));
                None
            }
        }
    }

    fn name(&mut self, name: &str) -> Option<Rc<dyn Contents>> {
        if let Some((_, found)) = self.items.iter().rev().find_map(|item| in_item(item, name)) {
            return Some(found);
        }
        let (named, rest) = self.scope.look_up(name, self.within)?;
        self.found.push(named);
        let Named::Column(id) = named else { return None };
        let whole = &self.scope.symbols[id.0].contents;
        rest.map_or(Some(whole.clone()), |rest| Some(follow(&**whole, rest)?.1))
    }
}
