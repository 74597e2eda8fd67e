//! The items of a list, each with the condition that the list is long enough to have it.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::variables::{Holder, Inside, Items, LONGEST_LIST, Variables, all};
use crate::expr::{ColumnId, Cond, Measure, Num, Relation, Site, Type};
use crate::model::{ArrayForm, Form, Pick};
use crate::value::Value;

/// A list that must have up to this many items always has room for them.
const MOST_GRANTED: usize = 12;

/// Up to this many unique items are told apart in pairs. More are put in order.
const MOST_PAIRED: usize = 8;

/// How the lists that are made up are laid out.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// How many items at the start have variables of their own.
    pub heads: usize,
    pub middle: Middle,
}

/// What lies between the first items and the last one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Middle {
    /// The list ends with its first items.
    None,
    /// One item, over and over, in a list of up to this length.
    Alike { most: usize },
    /// Any items at all. They are known only by some samples and by limits on their sums, so this
    /// finds no list, but it can prove that there is none.
    ///
    /// With a sample for each `all` and `any`, nothing is lost: each of those is settled by one item.
    Any { samples: usize },
}

pub(super) struct Listing {
    pub entries: Vec<Entry>,
    pub middle: Option<Run>,
}

pub(super) struct Entry {
    pub is_there: Cond,
    /// From 0, and as a negative index.
    pub positions: [Num; 2],
    pub item: Holder,
}

/// The items between the first ones and the last.
pub(super) struct Run {
    pub list: ColumnId,
    pub start: usize,
    /// How many there are. It is below 1 where there are none.
    pub count: Num,
    pub samples: Vec<ColumnId>,
}

impl Run {
    pub fn is_there(&self) -> Cond {
        is_above(&self.count, 0)
    }

    pub fn has_index(&self, index: &Num) -> Cond {
        let start = Num::constant(self.start as i128);
        // Counted from the first of them, or backwards from the last.
        let places = [index.clone().minus(start), Num::constant(-2).minus(index.clone())];
        let is_among = places.map(|place| {
            let is_within = Cond::compare(place.clone(), Relation::Less, self.count.clone());
            Cond::All(vec![is_above(&place, -1), is_within])
        });
        match index {
            Num::Constant(Some(at)) if (-1..self.start as i128).contains(&at.to_integer()) => {
                Cond::FALSE
            }
            _ => {
                let is_whole = equals(index, &index.clone().floor_over(1));
                Cond::All(vec![is_whole, Cond::Any(is_among.into())]).surely()
            }
        }
    }
}

impl Entry {
    pub fn has_index(&self, index: &Num) -> Cond {
        match index {
            Num::Constant(Some(at)) => equals(index, &self.positions[usize::from(*at.numer() < 0)]),
            _ => Cond::Any(self.positions.iter().map(|own| equals(index, own)).collect()),
        }
    }
}

fn is_above(number: &Num, limit: i128) -> Cond {
    Cond::compare(number.clone(), Relation::Greater, Num::constant(limit)).surely()
}

fn equals(a: &Num, b: &Num) -> Cond {
    match (a, b) {
        (Num::Constant(a), Num::Constant(b)) => Cond::Constant(Some(a == b)),
        _ => Cond::compare(a.clone(), Relation::Equal, b.clone()).surely(),
    }
}

impl Variables<'_> {
    /// There is none for what is no list.
    pub fn listing(&mut self, holder: &Holder, room: Room) -> Option<Listing> {
        let list = match holder {
            Holder::Known(value) => return known_listing(value),
            &Holder::Variable(list) => list,
        };
        let field = self[list].field.clone();
        let (Form::Array(form), Inside::Items(items)) = (&field.form, &self[list].inside) else {
            return None;
        };
        let Items { heads, rest } = items.clone().unwrap_or_else(|| self.lay_out(list, form, room));
        let length = Num::Column(list, Measure::Items);
        let less = |count: usize| length.clone().minus(Num::constant(count as i128));
        let has = |at: usize| match at < form.min_items {
            true => Cond::TRUE,
            false => is_above(&length, at as i128),
        };
        let head = |(at, &item): (usize, &ColumnId)| Entry {
            is_there: has(at),
            positions: [Num::constant(at as i128), less(at).negated()],
            item: Holder::Variable(item),
        };
        let mut entries = heads.iter().enumerate().map(head).collect_vec();
        let middle = rest.map(|(samples, last)| {
            let (start, item) = (heads.len(), Holder::Variable(last));
            let positions = [less(1), Num::constant(-1)];
            entries.push(Entry { is_there: has(start), positions, item });
            Run { list, start, count: less(start + 1), samples }
        });
        Some(Listing { entries, middle })
    }

    /// Gives the list's items their variables.
    fn lay_out(&mut self, list: ColumnId, form: &ArrayForm, room: Room) -> Items {
        let allowed = form.max_items.unwrap_or(LONGEST_LIST);
        let least = if form.min_items <= MOST_GRANTED { form.min_items } else { 0 };
        let count = room.heads.max(least).max(form.prefix.len()).min(allowed);
        let (most, samples) = match room.middle {
            Middle::Any { samples } => (allowed, samples.max(1)),
            Middle::Alike { most } if !form.is_unique => (most.clamp(count, allowed), 1),
            _ => (count, 0),
        };
        let mut wanted = self.wanted_items(list, form, count + 1).into_iter();
        let origin = self[list].origin.clone();
        let head = |at| {
            self.add_part(
                form.prefix.get(at).unwrap_or(&form.items),
                origin.clone(),
                wanted.next()?,
            )
            .into()
        };
        let heads: Vec<ColumnId> = (0..count).filter_map(head).collect();
        let rest = (most > count).then(|| {
            let wanted = wanted.next().flatten();
            let mut add = || self.add_part(&form.items, origin.clone(), wanted.clone());
            ((0..samples).map(|_| add()).collect(), add())
        });
        let length = Num::Column(list, Measure::Items);
        self.is_complete &= rest.is_none() || matches!(room.middle, Middle::Any { .. });
        if most < allowed {
            self.most_cut_off = self.most_cut_off.max(allowed);
            let is_short = is_above(&length, most as i128).negated();
            self.definitions.push(self.is_made_up(list).implies(is_short));
        }
        if form.is_unique && !matches!(room.middle, Middle::Any { .. }) {
            self.tell_apart(list, &heads);
        }
        let items = Items { heads, rest };
        self.set_items(list, items.clone());
        items
    }

    /// What each item would like to be: first the items of the wanted list. Past those it is
    /// `None`, for the ordinary value, or in a list without duplicates a value that is not yet in
    /// it.
    fn wanted_items(&self, list: ColumnId, form: &ArrayForm, count: usize) -> Vec<Option<Pick>> {
        let own = if let Some(Value::Array(items)) = &self[list].base { &items[..] } else { &[] };
        let needs_others = form.is_unique && own.len() < count;
        let others = needs_others.then(|| self.spaces.distinct_values_of(&form.items));
        let mut others = others.iter().flat_map(|it| it.iter()).filter(|it| !own.contains(it));
        let item = |at| own.get(at).or_else(|| (at >= form.prefix.len()).then(|| others.next())?);
        (0..count).map(item).map(|item| item.cloned().map(Pick::Value)).collect()
    }

    fn tell_apart(&mut self, list: ColumnId, heads: &[ColumnId]) {
        let length = Num::Column(list, Measure::Items);
        let is_long = heads.len() > MOST_PAIRED;
        self.is_complete &= !is_long;
        for [earlier, later] in (0..heads.len()).array_combinations() {
            let pair = [heads[earlier], heads[later]];
            let differs = match (earlier, self[pair[0]].column.ty.scale()) {
                _ if !is_long => self.differ(pair),
                (0, Some(_)) => self.differ(pair),
                (_, Some(_)) if later == earlier + 1 => self.related(pair, Relation::Less),
                _ => None,
            };
            let is_there = all([self.is_made_up(list), is_above(&length, later as i128)]);
            self.definitions.extend(differs.map(|differs| is_there.implies(differs)));
        }
    }

    /// Says that two items differ, where that can be said. Otherwise they are only wanted to.
    fn differ(&mut self, pair: [ColumnId; 2]) -> Option<Cond> {
        let [first, second] = pair.map(|id| self[id].field.clone());
        Arc::ptr_eq(&first, &second).then_some(())?;
        let Form::Object(fields) = &first.form else {
            return self.related(pair, Relation::Unequal);
        };
        let mut ways = vec![all(pair.map(|id| self.is_made_up(id))).negated()];
        for field in fields {
            // Strings that are compared would keep the search by bounds from the whole question.
            let key = Arc::from(&*field.name);
            let is_told = field.is_category() || matches!(field.form, Form::Ranges(_));
            let own =
                is_told.then(|| Some([self.field(pair[0], &key)?, self.field(pair[1], &key)?]));
            ways.extend(own.flatten().and_then(|own| self.related(own, Relation::Unequal)));
        }
        if ways.len() == 1 {
            return None;
        }
        self.is_complete &= ways.len() > fields.len();
        Some(Cond::Any(ways))
    }

    fn related(&self, pair: [ColumnId; 2], relation: Relation) -> Option<Cond> {
        pair.iter().all(|&id| matches!(self[id].inside, Inside::Nothing)).then_some(())?;
        let related = match self[pair[0]].column.ty.or(self[pair[1]].column.ty).scale() {
            Some(scale) => {
                let [a, b] = pair.map(|id| Num::Column(id, Measure::Point(scale)));
                Cond::compare(a, relation, b)
            }
            None => Cond::Relate(Site::default(), Relation::Unequal, pair, Type::Mixed),
        };
        Some(related.unbroken())
    }
}

fn known_listing(value: &Value) -> Option<Listing> {
    let Value::Array(items) = value else { return None };
    let entry = |(item, at): (&Value, i128)| Entry {
        is_there: Cond::TRUE,
        positions: [at, at - items.len() as i128].map(Num::constant),
        item: Holder::Known(Rc::new(item.clone())),
    };
    Some(Listing { entries: items.iter().zip(0..).map(entry).collect(), middle: None })
}
