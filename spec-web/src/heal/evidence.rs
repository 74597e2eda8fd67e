//! How much speaks for an element of the new page being one of the old.

use std::collections::{BTreeMap, BTreeSet};

use super::lexicon::WordKind;
use super::profile::Channel::{self, Autocomplete, Id, Label, Name, Placeholder, TestId, Value};
use super::profile::Profile;
use super::words::{Word, Words};
use crate::page::{Choice, Family};

/// Naming from here up settles a pair that has no rival.
pub(super) const STRONG: f64 = 0.6;
/// Naming from here up does so if the two also have the same marked shape.
pub(super) const FAIR: f64 = 0.4;

/// What full agreement in each channel is worth.
const WORTH: [(Channel, f64); 7] = [
    (Label, 1.0),
    (Name, 1.0),
    (TestId, 1.0),
    (Value, 0.9),
    (Id, 0.8),
    (Placeholder, 0.7),
    (Autocomplete, 0.7),
];
/// The worth of a label that became a name, a placeholder that became a label, and so on.
const CROSSED: f64 = 0.8;
/// What is left of the worth of a text that several elements had, such as "Edit" in each row.
const SHARED: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
pub(super) struct Evidence {
    /// The best single reason, from 0 to 1. Shape and place are none: a new field can have both.
    pub naming: f64,
    /// All reasons together, to rank candidates by.
    pub score: f64,
}

/// Weighs texts by how well they told the old page's elements apart.
pub(super) struct WordWeights<'a> {
    old: &'a [Profile<'a>],
    /// How many of the old elements have each word, in any channel.
    holders: BTreeMap<&'a Word, u32>,
}

impl<'a> WordWeights<'a> {
    pub fn new(old: &'a [Profile<'a>]) -> WordWeights<'a> {
        let mut holders = BTreeMap::new();
        for element in old {
            let words = Channel::ALL.into_iter().flat_map(|channel| element.words(channel).iter());
            for word in words.collect::<BTreeSet<_>>() {
                *holders.entry(word).or_default() += 1;
            }
        }
        WordWeights { old, holders }
    }

    pub fn weigh(&self, old: &Profile, new: &Profile) -> Evidence {
        let direct =
            WORTH.map(|(channel, worth)| worth * self.agreement(old, channel, new, channel));
        let texts = [Label, Name, Id, Placeholder];
        let crossings = texts.into_iter().flat_map(|from| texts.map(|to| (from, to)));
        let crossed = crossings
            .filter(|(from, to)| from != to)
            .map(|(from, to)| CROSSED * self.agreement(old, from, new, to))
            .fold(0.0, f64::max);
        let content = [options(old, new), self.destination(old, new), self.subject(old, new)];

        let reasons = || direct.into_iter().chain(content);
        // A link that says what a button said is often in a menu, and was there before.
        let kinship = if old.is_link == new.is_link { 1.0 } else { 0.7 };
        let naming = kinship * reasons().fold(crossed, f64::max);
        let bonus = |holds: bool, worth: f64| if holds { worth } else { 0.0 };
        let score = kinship * (reasons().sum::<f64>() + crossed / 2.0)
            + bonus(old.has_shape_of(new), if old.has_marked_shape() { 0.5 } else { 0.3 })
            + bonus(old.element.kind == new.element.kind, 0.1)
            + bonus(old.element.hidden == new.element.hidden, 0.5)
            + bonus(old.element.position == new.element.position, 0.1)
            + 0.4 * self.likeness(&old.context, &new.context);
        Evidence { naming, score }
    }

    /// A prefix that all ids have, as in `signup-email`, counts for little.
    fn likeness(&self, ours: &Words, theirs: &Words) -> f64 {
        ours.likeness(theirs, &|word| 1.0 / f64::from(*self.holders.get(word).unwrap_or(&1)))
    }

    fn agreement(&self, old: &Profile, from: Channel, new: &Profile, to: Channel) -> f64 {
        let (ours, theirs) = (old.words(from), new.words(to));
        let mut likeness = self.likeness(ours, theirs);
        if likeness == 0.0 {
            return 0.0;
        }
        // It tells nothing if the new text is as much like another old element's.
        let mut twins =
            self.peers(old).filter(|peer| self.likeness(peer.words(from), theirs) >= likeness);
        let place = |element: &Profile| {
            let is_near = element.context == new.context && !new.context.is_empty();
            let is_in_group =
                !new.element.name.is_empty() && element.element.name == new.element.name;
            (is_near, is_in_group)
        };
        if twins.any(|twin| place(twin) >= place(old)) {
            likeness *= SHARED;
        }
        // An id may be handed on to another element, whose own label and name then say so.
        let has = |channel| !old.words(channel).is_empty() && !new.words(channel).is_empty();
        let is_relabelled = has(Label) && old.words(Label) != new.words(Label);
        let owns_label = |peer: &Profile| is_relabelled && peer.words(Label) == new.words(Label);
        if to == Id && (has(Label) && has(Name) || self.peers(old).any(owns_label)) {
            likeness /= 2.0;
        }
        likeness
    }

    /// The other old elements that this one could be taken for.
    fn peers(&self, old: &Profile) -> impl Iterator<Item = &Profile<'a>> {
        let is_peer = |peer: &&Profile| peer.family == old.family && peer.is_link == old.is_link;
        self.old.iter().filter(is_peer).filter(|peer| !std::ptr::eq(peer.element, old.element))
    }

    /// Links that lead to the same place.
    fn destination(&self, old: &Profile, new: &Profile) -> f64 {
        let href = &old.element.href;
        let leads_on = href.starts_with("http") && !href.ends_with('#');
        if !leads_on || *href != new.element.href {
            0.0
        } else if self.peers(old).any(|peer| peer.element.href == *href) {
            SHARED
        } else {
            0.9
        }
    }

    /// Fields that ask for the same thing in other words: "Contact email" and "Main e-mail".
    fn subject(&self, old: &Profile, new: &Profile) -> f64 {
        let of = |field: &Profile| {
            let mut subjects = field.meanings(&[Label, Name], |kind| kind == WordKind::Subject);
            subjects.extend(Words::shown(&field.element.kind).meanings());
            subjects
        };
        let worth = match old.family {
            Family::Typed => FAIR,
            // Their labels are whole sentences, which a rewording leaves little of.
            Family::Checkbox => STRONG,
            _ => return 0.0,
        };
        let shared = &of(old) & &of(new);
        let is_own =
            !shared.is_empty() && self.peers(old).all(|peer| of(peer).is_disjoint(&shared));
        if is_own { worth } else { 0.0 }
    }
}

/// Selects that offer the same. Any two may offer yes and no, or 1 to 5, so those do not count.
fn options(old: &Profile, new: &Profile) -> f64 {
    let overlap = |part: fn(&Choice) -> &str| {
        let of = |select: &Profile| -> BTreeSet<String> {
            let all =
                select.element.constraints.options.iter().filter(|choice| !choice.value.is_empty());
            let all = all.map(|choice| part(choice).to_lowercase());
            let telling = all.filter(|text| text.chars().any(char::is_alphabetic));
            telling
                .filter(|text| !["yes", "no", "true", "false"].contains(&text.as_str()))
                .collect()
        };
        let (ours, theirs) = (of(old), of(new));
        match ours.intersection(&theirs).count() {
            0 | 1 => 0.0,
            shared => shared as f64 / ours.len().max(theirs.len()) as f64,
        }
    };
    0.8 * overlap(|choice| &choice.value).max(overlap(|choice| &choice.label))
}
