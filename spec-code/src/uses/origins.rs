//! Where in the inputs a value comes from.

use indexmap::IndexSet;

use super::facts::{Place, Step, inside};

/// Places deeper than this are not told apart.
const DEEPEST: usize = 6;

/// A value that may come from more places than this tells nothing about any of them.
const MOST: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    /// It is the value at the place, inside this many collections.
    Held(usize),
    /// It is a number that is worked out from that value.
    Computed,
    /// The same, but small however large that value is, as `n % 60` is.
    Bounded,
}

#[derive(Debug, Clone, Default)]
pub struct Origins(IndexSet<(Place, Relation)>);

impl Origins {
    pub fn at(place: Place) -> Origins {
        Origins(IndexSet::from([(place, Relation::Held(0))]))
    }

    /// The places whose very value it may be.
    pub fn exact(&self) -> impl Iterator<Item = &Place> {
        self.0.iter().filter(|(_, how)| *how == Relation::Held(0)).map(|(place, _)| place)
    }

    /// Those, and the places that it is worked out from.
    pub fn numeric(&self) -> impl Iterator<Item = &Place> {
        self.with_growth().map(|(place, _)| place)
    }

    fn each(&self, change: impl Fn(&Place, Relation) -> Option<(Place, Relation)>) -> Origins {
        let changed = self.0.iter().filter_map(|(place, how)| change(place, *how));
        Origins(changed.filter(|(place, _)| place.len() <= DEEPEST).collect())
    }

    pub fn item(&self) -> Origins {
        self.each(|place, how| match how {
            Relation::Held(0) => Some((inside(place, Step::Item), how)),
            Relation::Held(depth) => Some((place.clone(), Relation::Held(depth - 1))),
            Relation::Computed | Relation::Bounded => None,
        })
    }

    /// Those of what a pattern takes out of it: an item, or a number of a pair such as `divmod`'s.
    pub fn part(&self) -> Origins {
        let computed =
            self.each(|place, how| (how == Relation::Computed).then(|| (place.clone(), how)));
        [self.item(), computed].into_iter().collect()
    }

    pub fn member(&self, name: &str) -> Origins {
        self.each(|place, how| {
            (how == Relation::Held(0)).then(|| (inside(place, Step::Member(name.into())), how))
        })
    }

    /// Those of a collection that holds it.
    pub fn held(&self) -> Origins {
        self.each(|place, how| match how {
            Relation::Held(depth) if depth < DEEPEST => {
                Some((place.clone(), Relation::Held(depth + 1)))
            }
            _ => None,
        })
    }

    /// Those of a number that is worked out from it.
    pub fn computed(&self) -> Origins {
        self.each(|place, how| match how {
            Relation::Held(0) => Some((place.clone(), Relation::Computed)),
            Relation::Held(_) => None,
            _ => Some((place.clone(), how)),
        })
    }

    /// Those of its remainder by a small number.
    pub fn bounded(&self) -> Origins {
        Origins(self.numeric().map(|place| (place.clone(), Relation::Bounded)).collect())
    }

    /// The numeric places, each with whether the value grows with it.
    pub fn with_growth(&self) -> impl Iterator<Item = (&Place, bool)> {
        let numeric = self.0.iter().filter(|(_, how)| !matches!(how, Relation::Held(1..)));
        numeric.map(|(place, how)| (place, *how != Relation::Bounded))
    }

    pub fn add(&mut self, other: Origins) {
        self.0.extend(other.0);
        self.0.truncate(MOST);
    }
}

impl FromIterator<Origins> for Origins {
    fn from_iter<I: IntoIterator<Item = Origins>>(parts: I) -> Origins {
        let mut all = Origins::default();
        parts.into_iter().for_each(|part| all.add(part));
        all
    }
}
