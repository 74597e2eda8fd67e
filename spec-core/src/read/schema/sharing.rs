//! Writes a part that is used in many places, or within itself, only once.
//!
//! A large schema tests each part in full where it is nearest to the root. Anywhere else the part
//! is a *stub*: a column that lists a few of its values, and names a definition under `alsoValid`.
//! A definition has one level of its part, with stubs below. So a spec grows with its schema's
//! text, and still gives the right label to a value of any depth.

use super::draft::Draft;
use super::translator::{MAX_DEPTH, Place, Purpose, Size, Translator};
use super::tree::{Choice, Id, Schema};
use crate::model::Kind;
use crate::value::Value;

/// How many values a stub lists, and the longest text of one after the first.
const MOST_SAMPLES: usize = 3;
const LONGEST_SAMPLE: usize = 80;

/// A part that lists no more values than this, and has no parts of its own, is always written out.
const FEW_LISTED: usize = 32;

impl Translator<'_> {
    /// The stub to write for the schemas, unless this is the place to write them out.
    pub fn stub(&mut self, ids: &[Id], place: &Place) -> Option<Draft> {
        let is_whole = self.size == Size::Small && place.purpose == Purpose::Test;
        if is_whole || place.is_group() || self.is_plain(ids) {
            return None;
        }
        let likenesses = self.tree.likenesses(ids);
        let mut depths = likenesses.iter().map(|it| self.shared.least_depths.get(it));
        let is_nearest = depths.any(|least| least.is_none_or(|&it| place.depth <= it));
        let mut draft = match place.purpose {
            Purpose::Test if is_nearest && self.shared.tested.insert(likenesses) => return None,
            Purpose::Judge => Draft::listing(self.span(ids), Vec::new()),
            _ => Draft::listing(self.span(ids), self.samples(ids)),
        };
        draft.has_values |= place.purpose == Purpose::Judge;
        self.cuts += usize::from(!draft.has_values);
        self.admit_rest(&mut draft, ids);
        Some(draft)
    }

    /// Makes every value that the schemas accept valid for the column.
    pub fn admit_rest(&mut self, draft: &mut Draft, ids: &[Id]) {
        let likenesses = self.tree.likenesses(ids);
        let name = self.shared.names.get(&likenesses).cloned().unwrap_or_else(|| {
            let name = self.name_definition(ids.first().copied(), "Part");
            self.shared.names.insert(likenesses, name.clone());
            self.shared.unwritten.push((name.clone(), ids.to_vec()));
            name
        });
        draft.value("alsoValid", Value::String(name));
    }

    /// Writes the definitions that stubs name, and those that these name in turn.
    pub fn write_definitions(&mut self) {
        let place = Place { purpose: Purpose::Judge, ..Place::default() };
        while let Some((name, ids)) = self.shared.unwritten.pop() {
            let draft = self.whole(&ids, &place);
            self.definitions.insert(name, draft.into_node());
        }
    }

    /// A few small values that the schemas accept, the ordinary one first.
    pub fn samples(&mut self, ids: &[Id]) -> Vec<Value> {
        let likenesses = self.tree.likenesses(ids);
        if let Some(known) = self.shared.samples.get(&likenesses) {
            return known.clone();
        }
        if self.shared.sought.contains(&likenesses) || self.shared.sought.len() > MAX_DEPTH {
            return Vec::new();
        }
        self.shared.sought.push(likenesses.clone());
        let draft = self.whole(ids, &Place { purpose: Purpose::Sample, ..Place::default() });
        self.shared.sought.pop();
        let valid = draft.valid_values().into_iter();
        let valid = valid.filter(|it| *it != Value::Null && self.tree.accepts_all(ids, it));
        let short =
            valid.enumerate().filter(|(at, it)| *at == 0 || it.to_string().len() <= LONGEST_SAMPLE);
        let samples: Vec<Value> = short.map(|(_, value)| value).take(MOST_SAMPLES).collect();
        // A part that needs one around it has no values until that one has.
        if !samples.is_empty() || self.shared.sought.is_empty() {
            self.shared.samples.insert(likenesses, samples.clone());
        }
        samples
    }

    /// Whether the schemas take no more room than a stub would.
    pub fn is_plain(&self, ids: &[Id]) -> bool {
        let is_wide = |choice: &Choice| choice.parts().len() > FEW_LISTED;
        let is_large = |schema: &Schema| {
            schema.speaks_of(Kind::Array)
                || schema.speaks_of(Kind::Object)
                || schema.listed.as_ref().is_some_and(|listed| listed.len() > FEW_LISTED)
                || schema.choices.iter().any(is_wide)
        };
        !ids.iter().any(|&id| self.tree.any_beside(id, &is_large))
    }
}
