//! What the code does with each part of its inputs.

use std::ops::Range;

use casewise::Value;
use indexmap::{IndexMap, IndexSet};

use crate::module::Type;
use crate::pattern::Pattern;
use crate::tree::Span;

/// A part of the inputs: a parameter, and then the way into it.
pub type Place = Vec<Step>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// A parameter, or a field.
    Member(String),
    /// An item of a list, a value of a map, or a character or a word of a text.
    Item,
}

impl Step {
    fn name(&self) -> Option<&str> {
        if let Step::Member(name) = self { Some(name) } else { None }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub is_number: bool,
    /// It is rounded, or meets a number with a fraction.
    pub has_fraction: bool,
    pub is_text: bool,
    /// It is read as a number, if it is text.
    pub is_parsed: bool,
    pub is_list: bool,
    pub is_map: bool,
    /// It has a length or items: a list or a text.
    pub is_sequence: bool,
    /// It stands alone as a condition.
    pub is_tested: bool,
    pub is_nullable: bool,
    /// Its fields are read with a dot, and not as keys.
    pub has_attributes: bool,
    /// More is asked of it than whether it equals something.
    pub is_inspected: bool,
    /// It is given to a function that is not the file's, which may do anything with it.
    pub is_handed_on: bool,
    /// Something stands in where it is left out, as in `options || {}`.
    pub has_fallback: bool,
    /// Its fields are copied over defaults, so each may be left out.
    pub is_merged: bool,
    /// The code asks whether it is NaN or infinite.
    pub may_be_special: bool,
    /// The types that the code asks whether it has.
    pub asked_types: Vec<Type>,
    /// Where it is called, or has a method called that no plain value has.
    pub strange_use: Option<Span>,
    /// The constants that it is compared with.
    pub compared: IndexSet<Value>,
    /// Those that its length, or that of a part of it, is compared with.
    pub lengths: IndexSet<usize>,
    /// How many items are taken out of it by their positions.
    pub arity: Option<usize>,
    /// The runs that are cut out of it at fixed positions.
    pub slices: Vec<Range<usize>>,
    /// It is a position in a sequence.
    pub is_index: bool,
    /// It is a number of rounds, or the size of something that is made.
    pub is_count: bool,
    /// Its items are read at positions that vary.
    pub is_indexed: bool,
    pub drive: Option<Drive>,
    pub scale: Scale,
}

/// How the code cuts a number down.
#[derive(Debug, Clone, Default)]
pub struct Scale {
    /// The constants that it is divided by, each under its place in the source.
    pub units: IndexMap<usize, i64>,
    /// It may be divided any number of times, as in a loop or by a logarithm.
    pub is_open: bool,
}

/// How a number bears on the time that a call takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Drive {
    /// How many loops are nested where it counts, or one of the two constants.
    pub depth: usize,
    /// Below this, a loop may never end.
    pub floor: Option<i64>,
}

impl Drive {
    /// Each round divides it, or only its remainder counts, so even a large one ends soon.
    pub const LOGARITHMIC: usize = 0;
    pub const EXPONENTIAL: usize = usize::MAX;

    /// The greatest value that is tested where the code names none, and where it does.
    pub fn ceilings(self) -> Option<(i64, i64)> {
        match self.depth {
            Drive::LOGARITHMIC => None,
            1 => Some((200, 10_000)),
            2 => Some((100, 1_000)),
            3 => Some((30, 100)),
            _ => Some((8, 20)),
        }
    }
}

impl Facts {
    pub fn add_slice(&mut self, slice: Option<Range<usize>>) {
        self.is_sequence = true;
        self.slices
            .extend(slice.filter(|it| !it.is_empty() && it.end <= 40 && !self.slices.contains(it)));
    }

    /// Notes that the code divides it at this place, by a constant or by something unknown.
    pub fn add_unit(&mut self, place: usize, unit: Option<i64>, is_repeated: bool) {
        self.scale.is_open |= is_repeated || unit.is_none();
        self.scale.units.extend(unit.map(|unit| (place, unit)));
    }

    pub fn add_drive(&mut self, depth: usize, floor: Option<i64>) {
        let drive = self.drive.get_or_insert_default();
        *drive = Drive { depth: drive.depth.max(depth), floor: drive.floor.max(floor) };
    }
}

/// All that was found, in a function and in those of its file that it calls.
#[derive(Debug, Default)]
pub struct Uses {
    pub places: IndexMap<Place, Facts>,
    /// The strings and numbers in the code, without those of its messages.
    pub constants: IndexSet<Value>,
    pub patterns: IndexSet<Pattern>,
    /// The functions of the file that a call may reach, by their qualified names.
    pub reached: IndexSet<String>,
    /// Set where the time of a call may grow very fast with the size of its lists and texts.
    pub most_items: Option<usize>,
    /// The conditions of the loops that may not end, however small the values are.
    pub doubtful_loops: IndexSet<Span>,
}

impl Uses {
    /// For code that calls itself, or tries each subset or order of a list.
    pub const FEW_ITEMS: usize = 5;
    /// For code that tries each subset of a grid's cells.
    pub const FEW_ROWS: usize = 3;

    pub fn limit_items(&mut self, most: usize) {
        self.most_items = Some(self.most_items.map_or(most, |own| own.min(most)));
    }

    pub fn of(&self, place: &[Step]) -> Facts {
        self.places.get(place).cloned().unwrap_or_default()
    }

    /// The names of the fields that are read at the place.
    pub fn members(&self, place: &[Step]) -> IndexSet<&str> {
        let steps = self.places.keys().filter_map(|other| other.strip_prefix(place)?.first());
        steps.filter_map(Step::name).collect()
    }
}

pub fn inside(place: &[Step], step: Step) -> Place {
    place.iter().cloned().chain([step]).collect()
}
