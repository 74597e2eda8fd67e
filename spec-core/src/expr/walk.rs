//! Visits the parts of an expression, and makes copies in which one choice is forced.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{ColumnId, Cond, Num, Term};

#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Cond(&'a Cond),
    Num(&'a Num),
    Term(&'a Term),
}

pub(crate) trait Walk: Clone {
    /// Visits every part, each before its own parts.
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>));

    /// Makes the choice at a site go one way, whatever the values.
    fn force(&mut self, site: u32, way: bool);

    fn forced(&self, site: u32, way: bool) -> Self {
        let mut copy = self.clone();
        copy.force(site, way);
        copy
    }

    fn columns(&self) -> BTreeSet<ColumnId> {
        let mut columns = BTreeSet::new();
        self.walk(&mut |part| match part {
            Part::Cond(Cond::Test(_, column, _))
            | Part::Num(Num::Column(column, _))
            | Part::Term(Term::Column(column)) => columns.extend([*column]),
            Part::Cond(Cond::Relate(_, _, pair, _)) => columns.extend(pair),
            _ => {}
        });
        columns
    }

    fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }
}

fn walk_all<'a>(parts: &'a [impl Walk], visit: &mut dyn FnMut(Part<'a>)) {
    parts.iter().for_each(|part| part.walk(visit));
}

fn force_all(parts: &mut [impl Walk], site: u32, way: bool) {
    parts.iter_mut().for_each(|part| part.force(site, way));
}

impl Walk for Cond {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(Part::Cond(self));
        match self {
            Cond::Not(inner) => inner.walk(visit),
            Cond::Surely(inner) => inner.walk(visit),
            Cond::All(parts) | Cond::Any(parts) => walk_all(parts, visit),
            Cond::Compare(_, _, sides) => walk_all(&sides[..], visit),
            Cond::Constant(_) | Cond::Test(..) | Cond::Relate(..) => {}
        }
    }

    fn force(&mut self, site: u32, way: bool) {
        match self {
            Cond::Compare(at, ..) | Cond::Test(at, ..) | Cond::Relate(at, ..) if at.id == site => {
                *self = Cond::Constant(Some(way));
            }
            Cond::Not(inner) => inner.force(site, way),
            Cond::Surely(inner) => Arc::make_mut(inner).force(site, way),
            Cond::All(parts) | Cond::Any(parts) => force_all(parts, site, way),
            Cond::Compare(_, _, sides) => force_all(&mut sides[..], site, way),
            Cond::Constant(_) | Cond::Test(..) | Cond::Relate(..) => {}
        }
    }
}

impl Walk for Num {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(Part::Num(self));
        match self {
            Num::Constant(_) | Num::Wide(_) | Num::Column(..) => {}
            Num::Negative(inner) | Num::Round(.., inner) => inner.walk(visit),
            Num::Sum(terms) => walk_all(terms, visit),
            Num::Binary(_, sides) | Num::Extreme(_, _, sides) => walk_all(&sides[..], visit),
            Num::If(condition, branches) => {
                condition.walk(visit);
                walk_all(&branches[..], visit);
            }
        }
    }

    fn force(&mut self, site: u32, way: bool) {
        match self {
            Num::Extreme(at, _, sides) if at.id == site => *self = sides[usize::from(!way)].clone(),
            Num::Round(at, rounding, ..) if at.id == site => {
                *rounding = if way { super::Rounding::Up } else { super::Rounding::Down };
            }
            Num::Constant(_) | Num::Wide(_) | Num::Column(..) => {}
            Num::Negative(inner) | Num::Round(.., inner) => inner.force(site, way),
            Num::Sum(terms) => force_all(terms, site, way),
            Num::Binary(_, sides) | Num::Extreme(_, _, sides) => {
                force_all(&mut sides[..], site, way);
            }
            Num::If(condition, branches) => {
                condition.force(site, way);
                force_all(&mut branches[..], site, way);
            }
        }
    }
}

impl Walk for Term {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        visit(Part::Term(self));
        match self {
            Term::Literal(_) | Term::Column(_) => {}
            Term::Cond(condition) => condition.walk(visit),
            Term::Num(number, _) => number.walk(visit),
            Term::Concat(parts) => walk_all(parts, visit),
            Term::If(condition, branches) => {
                condition.walk(visit);
                walk_all(&branches[..], visit);
            }
        }
    }

    fn force(&mut self, site: u32, way: bool) {
        match self {
            Term::Literal(_) | Term::Column(_) => {}
            Term::Cond(condition) => condition.force(site, way),
            Term::Num(number, _) => number.force(site, way),
            Term::Concat(parts) => force_all(parts, site, way),
            Term::If(condition, branches) => {
                condition.force(site, way);
                force_all(&mut branches[..], site, way);
            }
        }
    }
}
