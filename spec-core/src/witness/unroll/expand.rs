//! Rewrites expressions over the model's columns as plain ones over [variables](Variables).

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::calendar::{Calendar, day_of};
use super::lists::{Entry, Listing, Middle, Room, Run};
use super::variables::{Branches, Holder, Inside, LONGEST_LIST, Variables, all, flat_map};
use crate::expr::{
    Access, ColumnId, Cond, Copies, Edit, Editor, Fold, Measure, Num, Part, Relation, Site, Step,
    Term, Test, Type, Walk,
};
use crate::model::{Form, Pins};
use crate::value::{Exact, Value};
use crate::witness::answer::Want;
use crate::witness::spaces::Spaces;

/// Past this many items in all its folds, a question is beyond reach.
const MOST_ITEMS: usize = 20_000;

pub(super) struct Expander<'a> {
    variables: Variables<'a>,
    room: Room,
    /// The variable of each column that is not fixed.
    columns: BTreeMap<ColumnId, ColumnId>,
    fixed: Vec<Option<&'a Value>>,
    /// The item that each fold around this part has come to, by the fold's name.
    items: Vec<(u32, Holder)>,
    /// Under [`Middle::Any`], what stands for the sum of a body over a list's middle, and for the
    /// item at an index there. Each comes after its list and that body or index, so that it is made
    /// once.
    sums: Vec<(ColumnId, Num, Num)>,
    indexed: Vec<(ColumnId, Num, ColumnId)>,
    calendar: Calendar,
    copies: Copies,
    /// `None` once the question is beyond reach.
    items_left: Option<usize>,
}

impl<'a> Expander<'a> {
    pub fn new<'e, 'p>(
        spaces: &'a Spaces<'a>,
        expressions: impl Iterator<Item = &'e (impl Walk + 'e)> + Clone,
        fixed: &'a Pins,
        want: Want<'p, '_>,
        room: Room,
    ) -> Self {
        let (mut variables, opened) =
            (Variables::new(spaces), Expander::opened(expressions.clone()));
        let read: BTreeSet<ColumnId> = expressions.flat_map(Walk::columns).collect();
        let free = read.into_iter().filter(|id| !fixed.contains_key(id));
        let columns = free.map(|id| (id, variables.add_column(id, opened.contains(&id), want(id))));
        let (columns, fixed) = (columns.collect(), spaces.model.cells(fixed));
        let (items, sums, indexed, calendar, copies) = Default::default();
        let items_left = Some(MOST_ITEMS);
        Expander {
            variables,
            room,
            columns,
            fixed,
            items,
            sums,
            indexed,
            calendar,
            copies,
            items_left,
        }
    }

    /// The columns that the expressions look into.
    pub fn opened<'e>(
        expressions: impl Iterator<Item = &'e (impl Walk + 'e)>,
    ) -> BTreeSet<ColumnId> {
        let mut opened = BTreeSet::new();
        for expression in expressions {
            expression.walk(&mut |part| match part {
                Part::Access(access) if !access.steps.is_empty() => opened.extend([access.column]),
                Part::Cond(Cond::Every(fold)) => opened.extend([fold.list.column]),
                Part::Num(Num::Total(fold)) => opened.extend([fold.list.column]),
                _ => {}
            });
        }
        opened
    }

    /// The variables, and those of the columns.
    pub fn finish(self) -> Option<(Variables<'a>, BTreeMap<ColumnId, ColumnId>)> {
        self.items_left.map(|_| (self.variables, self.columns))
    }

    /// Whether it can be worked out as it stands.
    fn is_fixed(&self, expression: &impl Walk) -> bool {
        self.items.is_empty()
            && expression.columns().iter().all(|it| !self.columns.contains_key(it))
    }

    fn column(&self, id: ColumnId) -> Branches {
        let known = || Some(Holder::Known(Rc::new(self.fixed[id.0]?.clone())));
        let holder = self.columns.get(&id).copied().map(Holder::Variable).or_else(known);
        holder.map_or_else(Vec::new, |holder| self.variables.chosen(holder))
    }

    /// What the access leads to.
    fn follow(&mut self, access: &Access) -> Branches {
        let item = access.steps.iter().enumerate().rev().find_map(|(at, step)| {
            let (_, item) = self.items.iter().rev().find(|(name, _)| *step == Step::Each(*name))?;
            Some((self.variables.chosen(item.clone()), at + 1))
        });
        let (mut branches, done) = item.unwrap_or_else(|| (self.column(access.column), 0));
        for step in &access.steps[done..] {
            let step = match step {
                Step::At(index) => Step::At(index.edited(self)),
                other => other.clone(),
            };
            branches = flat_map(branches, |holder| self.variables.opened(holder));
            branches = flat_map(branches, |holder| self.enter(holder, &step));
            branches = flat_map(branches, |holder| self.variables.chosen(holder));
        }
        branches
    }

    fn enter(&mut self, holder: Holder, step: &Step) -> Branches {
        let field = match (&holder, step) {
            (Holder::Known(value), Step::Key(key)) => {
                value.get(key).cloned().map(Rc::new).map(Holder::Known)
            }
            (&Holder::Variable(id), Step::Key(key)) => {
                self.variables.field(id, key).map(Holder::Variable)
            }
            (_, Step::At(index)) => return self.item_at(&holder, index),
            (_, Step::Each(_)) => None,
        };
        Vec::from_iter(field.map(|field| (Cond::TRUE, field)))
    }

    fn item_at(&mut self, list: &Holder, index: &Num) -> Branches {
        let Some(Listing { entries, middle }) = self.variables.listing(list, self.room) else {
            return Vec::new();
        };
        let is_it = |entry: Entry| (all([entry.has_index(index), entry.is_there]), entry.item);
        let mut branches: Branches = entries.into_iter().map(is_it).collect();
        if let Some(run) = middle.filter(|run| run.has_index(index) != Cond::FALSE) {
            branches.push((run.has_index(index), Holder::Variable(self.item_in(&run, index))));
        }
        branches
    }

    fn item_in(&mut self, run: &Run, index: &Num) -> ColumnId {
        let list = &self.variables[run.list];
        let (Middle::Any { .. }, Form::Array(form)) = (self.room.middle, &list.field.form) else {
            return run.samples[0];
        };
        if let Some(known) = self.indexed.iter().find(|it| it.0 == run.list && it.1 == *index) {
            return known.2;
        }
        let (field, origin) = (form.items.clone(), list.origin.clone());
        let item = self.variables.add_part(&field, origin, None);
        self.indexed.push((run.list, index.clone(), item));
        item
    }

    fn test(&mut self, branches: Branches, test: &Test) -> Cond {
        let answers =
            branches.into_iter().map(|(when, holder)| (when, self.test_one(holder, test)));
        select(answers.collect(), test.eval(None))
    }

    fn test_one(&mut self, holder: Holder, test: &Test) -> Cond {
        let id = match holder {
            Holder::Known(value) => return Cond::Constant(test.eval(Some(&value))),
            Holder::Variable(id) => id,
        };
        let variables = &mut self.variables;
        match (test, &variables[id].inside) {
            (_, Inside::Nothing) => {}
            (Test::Contains(item), Inside::Items(_)) => return self.contains(id, item),
            (Test::OneOf(values, _), _) => {
                variables.is_complete &= values.iter().all(|value| variables.can_tell(id, value));
            }
            (Test::Fits(..), _) => variables.is_complete = false,
            _ => {}
        }
        Cond::test(id, test.clone())
    }

    fn contains(&mut self, list: ColumnId, wanted: &Value) -> Cond {
        let test = match wanted {
            Value::Null => Test::IsNull,
            _ => Test::OneOf(vec![wanted.clone()], Type::Mixed),
        };
        let lists = self.listings(vec![(Cond::TRUE, Holder::Variable(list))]);
        let lacks = self.every(lists, None, &mut |it, item| {
            let branches = it.variables.chosen(item);
            it.test(branches, &test).surely().negated()
        });
        lacks.negated()
    }

    fn relate(&mut self, relation: Relation, [left, right]: [Branches; 2], ty: Type) -> Cond {
        let pairs = flat_map(left, |a| {
            right.iter().map(|(when, b)| (when.clone(), [a.clone(), b.clone()])).collect()
        });
        let answers = pairs.into_iter().map(|(when, it)| (when, self.relate_two(relation, it, ty)));
        select(answers.collect(), None)
    }

    fn relate_two(&mut self, relation: Relation, pair: [Holder; 2], ty: Type) -> Cond {
        match pair {
            [Holder::Known(a), Holder::Known(b)] => {
                Cond::Constant(relation.between(Some(&a), Some(&b), ty))
            }
            [Holder::Variable(a), Holder::Variable(b)] => {
                let is_plain = |id| matches!(self.variables[id].inside, Inside::Nothing);
                self.variables.is_complete &= is_plain(a) && is_plain(b);
                Cond::Relate(Site::default(), relation, [a, b], ty)
            }
            [known @ Holder::Known(_), other] => {
                self.relate_two(relation.mirrored(), [other, known], ty)
            }
            [own, Holder::Known(value)] => match (relation, &*value) {
                _ if !ty.admits(&value) => Cond::Constant(None),
                (Relation::Equal, _) => {
                    self.test_one(own, &Test::OneOf(vec![(*value).clone()], ty))
                }
                (Relation::Unequal, _) => {
                    self.relate_two(Relation::Equal, [own, Holder::Known(value)], ty).negated()
                }
                (_, Value::String(text)) => {
                    self.test_one(own, &Test::Sorts(relation, text.clone()))
                }
                _ => Cond::Constant(None),
            },
        }
    }

    fn measure(&mut self, branches: Branches, measure: Measure) -> Num {
        let measured = |(when, holder)| match holder {
            Holder::Known(value) => {
                (when, Term::Literal(Some(Rc::unwrap_or_clone(value))).measured(measure))
            }
            Holder::Variable(id) => (when, self.measure_variable(id, measure)),
        };
        choose(branches.into_iter().map(measured).collect())
    }

    /// A variable has one measure, which is that of its own type.
    fn measure_variable(&self, id: ColumnId, measure: Measure) -> Num {
        match (measure, self.variables[id].column.ty) {
            (Measure::Day, _) => day_of(id, &self.variables),
            (Measure::Point(_), Type::Moment(own)) => Num::Column(id, Measure::Point(own)),
            _ => Num::Column(id, measure),
        }
    }

    fn listings(&mut self, branches: Branches) -> Branches<Listing> {
        let opened = flat_map(branches, |holder| self.variables.opened(holder));
        let listing = |(when, holder)| Some((when, self.variables.listing(&holder, self.room)?));
        opened.into_iter().filter_map(listing).collect()
    }

    /// The body of a fold, for one item.
    fn body<T: Edit>(&mut self, fold: &Fold<T>, item: Holder) -> T {
        self.items_left = self.items_left.and_then(|left| left.checked_sub(1));
        if self.items_left.is_none() {
            return fold.body.clone();
        }
        self.items.push((fold.name, item));
        let body = fold.body.edited(self);
        self.items.pop();
        body
    }

    /// `skipped` is the index of an item that is left out.
    fn every(
        &mut self,
        lists: Branches<Listing>,
        skipped: Option<Num>,
        holds: &mut dyn FnMut(&mut Self, Holder) -> Cond,
    ) -> Cond {
        let mut answers = Vec::new();
        for (when, Listing { entries, middle }) in lists {
            let mut items = counted(entries, skipped.as_ref());
            for run in middle.iter() {
                items.extend(run.samples.iter().map(|&id| (run.is_there(), Holder::Variable(id))));
            }
            let each = items.into_iter().map(|(counts, item)| match counts {
                Cond::Constant(Some(true)) => holds(self, item),
                _ => counts.implies(holds(self, item)),
            });
            answers.push((when, all(each)));
        }
        select(answers, None)
    }

    fn every_of(&mut self, fold: &Fold<Cond>) -> Cond {
        let lists = self.follow(&fold.list);
        let lists = self.listings(lists);
        // Asked anew for each item of another fold, it may need more samples than there are.
        let is_asked_once = match &self.items[..] {
            [] => true,
            [(outer, _)] => fold.list.steps.contains(&Step::Each(*outer)),
            _ => false,
        };
        self.variables.is_complete &= is_asked_once || lists.iter().all(|it| it.1.middle.is_none());
        self.every(lists, fold.skips.map(|end| end.index()), &mut |it, item| it.body(fold, item))
    }

    fn total(&mut self, fold: &Fold<Num>) -> Num {
        let (lists, mut totals) = (self.follow(&fold.list), Vec::new());
        for (when, Listing { entries, middle }) in self.listings(lists) {
            let items = counted(entries, fold.skips.map(|end| end.index()).as_ref());
            let mut terms: Branches<Num> =
                items.into_iter().map(|(counts, item)| (counts, self.body(fold, item))).collect();
            if let Some(run) = middle {
                let each = self.body(fold, Holder::Variable(run.samples[0]));
                terms.push((run.is_there(), self.total_of_run(&run, each)));
            }
            let or_zero =
                |(counts, term)| choose(vec![(counts, term), (Cond::TRUE, Num::constant(0))]);
            totals.push((when, Num::Sum(terms.into_iter().map(or_zero).collect())));
        }
        choose(totals)
    }

    /// `each` is the body for the run's first sample.
    fn total_of_run(&mut self, run: &Run, each: Num) -> Num {
        if !matches!(self.room.middle, Middle::Any { .. }) {
            return each.multiplied_by(run.count.clone());
        }
        if let Some(known) = self.sums.iter().find(|it| it.0 == run.list && it.1 == each) {
            return known.2.clone();
        }
        let Some(extent) = self.variables.extent(&each) else {
            self.items_left = None;
            return each;
        };
        let unit = if extent.unit == Exact::ZERO { Exact::ONE } else { extent.unit };
        let [low, high] = extent.counted_in(unit);
        let at_most = |end: i128| end.checked_mul(LONGEST_LIST as i128);
        let range = [low.and_then(|it| at_most(it.min(0))), high.and_then(|it| at_most(it.max(0)))];
        let id = self.variables.add_integer(range, 0);
        if extent.may_be_unknown {
            self.variables.allow_absent(id);
        }
        let units = Num::Column(id, Measure::NUMBER);
        for (end, relation) in [(low, Relation::AtLeast), (high, Relation::AtMost)] {
            let limit = end.map(|end| run.count.clone().times(end.into()));
            let is_within = limit.map(|it| Cond::compare(units.clone(), relation, it).unbroken());
            self.variables.definitions.extend(is_within.map(|it| run.is_there().implies(it)));
        }
        self.sums.push((run.list, each, units.clone().times(unit)));
        units.times(unit)
    }
}

impl Editor for Expander<'_> {
    fn copies(&mut self) -> &mut Copies {
        &mut self.copies
    }

    fn cond(&mut self, cond: &mut Cond) {
        *cond = match &*cond {
            Cond::Every(_) | Cond::TestInside(..) if self.is_fixed(cond) => {
                Cond::Constant(cond.eval(&self.fixed))
            }
            Cond::Every(fold) => self.every_of(fold),
            Cond::Test(_, id, test) => self.test(self.column(*id), test),
            Cond::TestInside(_, access, test) => {
                let branches = self.follow(access);
                self.test(branches, test)
            }
            Cond::Relate(_, relation, ids, ty) => {
                self.relate(*relation, ids.map(|id| self.column(id)), *ty)
            }
            Cond::RelateInside(_, relation, sides, ty) => {
                let sides = sides.each_ref().map(|side| self.follow(side));
                self.relate(*relation, sides, *ty)
            }
            _ => return cond.edit_parts(self),
        };
    }

    fn num(&mut self, num: &mut Num) {
        *num = match &*num {
            Num::Total(_) | Num::Inside(..) | Num::Calendar(..) if self.is_fixed(num) => {
                match num.eval(&self.fixed) {
                    Ok(known) => known.to_exact().map_or(Num::Wide(known), Num::constant),
                    Err(_) => Num::Constant(None),
                }
            }
            Num::Total(fold) => self.total(fold),
            Num::Column(id, measure) => self.measure(self.column(*id), *measure),
            Num::Inside(access, measure) => {
                let branches = self.follow(access);
                self.measure(branches, *measure)
            }
            Num::Calendar(part, days) => {
                let days = Num::edited(days, self);
                self.calendar.part(*part, days, &mut self.variables)
            }
            _ => return num.edit_parts(self),
        };
    }
}

/// Each item, with the condition that it is there and not skipped.
fn counted(entries: Vec<Entry>, skipped: Option<&Num>) -> Branches {
    let counts = |entry: Entry| {
        let is_kept = match skipped.map_or(Cond::FALSE, |index| entry.has_index(index)) {
            Cond::Constant(is_skipped) => Cond::Constant(is_skipped.map(|it| !it)),
            is_skipped => is_skipped.negated(),
        };
        (all([entry.is_there, is_kept]), entry.item)
    };
    entries.into_iter().map(counts).filter(|(counts, _)| *counts != Cond::FALSE).collect()
}

/// The answer of the branch that applies, or `otherwise`.
fn select(mut answers: Branches<Cond>, otherwise: Option<bool>) -> Cond {
    if let [(Cond::Constant(Some(true)), _)] = answers[..] {
        return answers.remove(0).1;
    }
    let none = answers.iter().map(|(when, _)| when.clone().negated());
    let none = all(none.chain([Cond::Constant(otherwise)]));
    Cond::Any(answers.into_iter().map(|(when, it)| all([when, it])).chain([none]).collect())
}

/// The number of the first branch that applies. With none it is unknown.
fn choose(numbers: Branches<Num>) -> Num {
    numbers.into_iter().rfold(Num::Constant(None), |otherwise, (when, number)| match when {
        Cond::Constant(Some(true)) => number,
        _ => Num::choose(when.surely(), number, otherwise),
    })
}
