//! A choice about a list's items is tested on the first item, and on the last.
//!
//! `any(xs, it < 0)` is taken as `xs[0] < 0 or` any of the others. The comparison is then one like
//! any other, which decides only where no other item is negative.

use itertools::Itertools;

use super::dependence::has_site;
use crate::expr::{
    Access, Cond, Copies, Edit, Editor, End, Fold, Measure, Num, Part, Relation, Site, Step, Term,
    Walk,
};
use crate::value::Scale;

/// One choice, for the item at one end of each list that it reads.
pub(super) struct AtEnd {
    site: u32,
    /// Of the folds whose items the choice reads.
    names: Vec<u32>,
    pub end: End,
}

impl AtEnd {
    /// There is none for a choice that reads no item of a fold around it.
    pub fn of(site: &Site, choice: Part, end: End) -> Option<AtEnd> {
        let (mut read, mut own) = (Vec::new(), Vec::new());
        choice.walk(&mut |part| match part {
            Part::Access(access) => read.extend(access.steps.iter().filter_map(Step::fold)),
            Part::Cond(Cond::Every(fold)) => own.push(fold.name),
            Part::Num(Num::Total(fold)) => own.push(fold.name),
            _ => {}
        });
        let names = read.into_iter().unique().filter(|name| !own.contains(name)).collect_vec();
        (!names.is_empty()).then_some(AtEnd { site: site.id, names, end })
    }

    /// The choice, as it reads that item.
    pub fn choice(&self, choice: Part) -> Term {
        let choice = match choice {
            Part::Cond(cond) => Term::Cond(cond.clone()),
            Part::Num(number) => Term::Num(number.clone(), Scale::Number),
            _ => Term::Literal(None),
        };
        choice.edited(&mut self.placing(&self.names))
    }

    /// Says that each list has other items too, so that its first is not its last.
    pub fn has_others(&self, choice: Part) -> Cond {
        let mut lists: Vec<Access> = Vec::new();
        choice.walk(&mut |part| {
            let Part::Access(access) = part else { return };
            let is_placed = |step: &Step| step.fold().is_some_and(|it| self.names.contains(&it));
            for at in access.steps.iter().positions(is_placed) {
                let list = Access { steps: access.steps[..at].to_vec(), ..access.clone() };
                lists.push(list.edited(&mut self.placing(&self.names)));
            }
        });
        Cond::All(lists.into_iter().dedup().map(|list| is_longer(list, 1)).collect())
    }

    /// The expression with that item apart from its folds. Only there does the choice keep its site.
    pub fn apart<T: Edit>(&self, expression: &T) -> T {
        expression.edited(&mut Parting { at: self, copies: Copies::default() })
    }

    fn placing<'n>(&self, names: &'n [u32]) -> Placing<'n> {
        Placing { names, end: self.end, copies: Copies::default() }
    }
}

fn is_longer(list: Access, length: i128) -> Cond {
    Cond::compare(list.measured(Measure::Items), Relation::Greater, Num::constant(length))
}

/// Puts the item at one end in the place of some folds' items.
struct Placing<'n> {
    names: &'n [u32],
    end: End,
    copies: Copies,
}

impl Editor for Placing<'_> {
    fn copies(&mut self) -> &mut Copies {
        &mut self.copies
    }

    fn step(&mut self, step: &mut Step) {
        match step {
            Step::Each(name) if self.names.contains(name) => *step = Step::At(self.end.index()),
            Step::At(index) => self.num(index),
            _ => {}
        }
    }
}

/// Makes a choice one that no user wrote, so that it cannot be forced.
struct Hiding {
    site: u32,
    copies: Copies,
}

impl Editor for Hiding {
    fn copies(&mut self) -> &mut Copies {
        &mut self.copies
    }

    fn site(&mut self, site: &mut Site) {
        if site.id == self.site {
            site.id = 0;
        }
    }
}

struct Parting<'a> {
    at: &'a AtEnd,
    copies: Copies,
}

impl Parting<'_> {
    /// Takes the item out of the fold. Gives the condition that there is one, and its body.
    fn take<T: Edit + Walk>(&mut self, fold: &mut Fold<T>) -> Option<(Cond, T)> {
        let AtEnd { site, ref names, end } = *self.at;
        (names.contains(&fold.name) && has_site(&fold.body, site)).then_some(())?;
        let own = fold.body.edited(&mut self.at.placing(&[fold.name])).edited(self);
        fold.body.edit(&mut Hiding { site, copies: Copies::default() });
        fold.skips = Some(end);
        Some((is_longer(fold.list.clone(), 0), own))
    }
}

impl Editor for Parting<'_> {
    fn copies(&mut self) -> &mut Copies {
        &mut self.copies
    }

    fn cond(&mut self, cond: &mut Cond) {
        match if let Cond::Every(fold) = cond { self.take(fold) } else { None } {
            Some((is_there, own)) => {
                *cond = Cond::All(vec![is_there.surely().implies(own), cond.clone()])
            }
            None => cond.edit_parts(self),
        }
    }

    fn num(&mut self, num: &mut Num) {
        match if let Num::Total(fold) = num { self.take(fold) } else { None } {
            Some((is_there, own)) => {
                *num = Num::Sum(vec![Num::choose(is_there, own, Num::constant(0)), num.clone()]);
            }
            None => num.edit_parts(self),
        }
    }
}
