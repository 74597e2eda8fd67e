//! Visits the parts of an expression.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Access, ColumnId, Cond, Num, Shared, Step, Term};

#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Cond(&'a Cond),
    Num(&'a Num),
    Term(&'a Term),
    Access(&'a Access),
}

impl<'a> Part<'a> {
    pub fn walk(self, visit: &mut dyn FnMut(Part<'a>)) {
        match self {
            Part::Cond(cond) => cond.walk(visit),
            Part::Num(number) => number.walk(visit),
            Part::Term(term) => term.walk(visit),
            Part::Access(access) => access.walk(visit),
        }
    }
}

pub(crate) struct Walker<'v, 'a> {
    visit: &'v mut dyn FnMut(Part<'a>),
    /// The shared terms that have been entered. With `None`, none is.
    entered: Option<FxHashSet<usize>>,
}

impl<'a> Walker<'_, 'a> {
    fn all(&mut self, parts: &'a [impl Walk]) {
        for part in parts {
            part.walk_with(self);
        }
    }

    fn shared<T: Walk>(&mut self, shared: &'a Shared<T>) {
        if self.entered.as_mut().is_some_and(|entered| entered.insert(shared.address())) {
            shared.walk_with(self);
        }
    }
}

pub(crate) trait Walk {
    fn walk_with<'a>(&'a self, walker: &mut Walker<'_, 'a>);

    /// Visits every part, each before its own parts. Those of a shared term are visited once.
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        self.walk_with(&mut Walker { visit, entered: Some(FxHashSet::default()) });
    }

    fn has_part(&self, is_sought: impl Fn(Part) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |part| is_found = is_found || is_sought(part));
        is_found
    }

    fn columns(&self) -> BTreeSet<ColumnId> {
        let mut columns = BTreeSet::new();
        self.walk(&mut |part| match part {
            Part::Cond(Cond::Test(_, column, _))
            | Part::Num(Num::Column(column, _))
            | Part::Term(Term::Column(column))
            | Part::Access(Access { column, .. }) => columns.extend([*column]),
            Part::Cond(Cond::Relate(_, _, pair, _)) => columns.extend(pair),
            _ => {}
        });
        columns
    }

    /// How many parts a copy has. A shared term is one.
    fn size(&self) -> usize {
        let mut size = 0;
        self.walk_with(&mut Walker { visit: &mut |_| size += 1, entered: None });
        size
    }

    /// How many parts it would have if nothing were shared.
    fn full_size(&self) -> usize {
        let mut size: usize = 0;
        let visit = &mut |part| {
            size = size.saturating_add(match part {
                Part::Cond(Cond::Shared(shared)) => shared.size,
                Part::Num(Num::Shared(shared)) => shared.size,
                _ => 1,
            });
        };
        self.walk_with(&mut Walker { visit, entered: None });
        size
    }
}

impl Walk for Access {
    fn walk_with<'a>(&'a self, walker: &mut Walker<'_, 'a>) {
        (walker.visit)(Part::Access(self));
        for step in &self.steps {
            if let Step::At(index) = step {
                index.walk_with(walker);
            }
        }
    }
}

impl Walk for Cond {
    fn walk_with<'a>(&'a self, walker: &mut Walker<'_, 'a>) {
        (walker.visit)(Part::Cond(self));
        match self {
            Cond::Constant(_) | Cond::Test(..) | Cond::Relate(..) => {}
            Cond::Not(inner) => inner.walk_with(walker),
            Cond::Surely(inner) => inner.walk_with(walker),
            Cond::All(parts) | Cond::Any(parts) => walker.all(parts),
            Cond::Compare(_, _, sides) => walker.all(&sides[..]),
            Cond::TestInside(_, access, _) => access.walk_with(walker),
            Cond::RelateInside(_, _, sides, _) => walker.all(&sides[..]),
            Cond::Every(fold) => {
                fold.list.walk_with(walker);
                fold.body.walk_with(walker);
            }
            Cond::Shared(shared) => walker.shared(shared),
        }
    }
}

impl Walk for Num {
    fn walk_with<'a>(&'a self, walker: &mut Walker<'_, 'a>) {
        (walker.visit)(Part::Num(self));
        match self {
            Num::Constant(_) | Num::Wide(_) | Num::Column(..) => {}
            Num::Negative(inner) | Num::Round(.., inner) | Num::Calendar(_, inner) => {
                inner.walk_with(walker);
            }
            Num::Sum(terms) => walker.all(terms),
            Num::Binary(_, sides) | Num::Extreme(_, _, sides) => walker.all(&sides[..]),
            Num::If(condition, branches) => {
                condition.walk_with(walker);
                walker.all(&branches[..]);
            }
            Num::Inside(access, _) => access.walk_with(walker),
            Num::Total(fold) => {
                fold.list.walk_with(walker);
                fold.body.walk_with(walker);
            }
            Num::Shared(shared) => walker.shared(shared),
        }
    }
}

impl Walk for Term {
    fn walk_with<'a>(&'a self, walker: &mut Walker<'_, 'a>) {
        (walker.visit)(Part::Term(self));
        match self {
            Term::Literal(_) | Term::Column(_) => {}
            Term::Inside(access) => access.walk_with(walker),
            Term::Cond(condition) => condition.walk_with(walker),
            Term::Num(number, _) => number.walk_with(walker),
            Term::Concat(parts) => walker.all(parts),
            Term::If(condition, branches) => {
                condition.walk_with(walker);
                walker.all(&branches[..]);
            }
        }
    }
}
