//! What can be known of an element, in a form that is quick to compare.

use std::collections::BTreeSet;

use super::lexicon::{Meaning, SUBMIT, WordKind};
use super::words::Words;
use crate::page::{Element, Family};

/// One way in which an element is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Channel {
    Label,
    Name,
    Id,
    TestId,
    Placeholder,
    Autocomplete,
    /// What a radio button or a checkbox sends.
    Value,
}

pub(super) struct Profile<'a> {
    pub element: &'a Element,
    pub family: Family,
    pub is_link: bool,
    pub context: Words,
    words: [Words; 7],
}

impl Channel {
    pub const ALL: [Channel; 7] = [
        Channel::Label,
        Channel::Name,
        Channel::Id,
        Channel::TestId,
        Channel::Placeholder,
        Channel::Autocomplete,
        Channel::Value,
    ];
}

impl<'a> Profile<'a> {
    pub fn new(element: &'a Element) -> Profile<'a> {
        let family = element.family();
        let read = |channel| match channel {
            Channel::Label => Words::shown(element.wording()),
            Channel::Name => Words::coded(&element.name),
            Channel::Id => Words::coded(&element.id),
            Channel::TestId => Words::coded(&element.test_id),
            Channel::Placeholder => Words::shown(&element.placeholder),
            Channel::Autocomplete => match element.constraints.autocomplete.as_deref() {
                None | Some("off" | "nope" | "false") => Words::default(),
                Some(purpose) => Words::coded(purpose),
            },
            Channel::Value => match (family, element.value.as_str()) {
                (Family::Checkbox, "yes" | "true" | "1") => Words::default(),
                (Family::Checkbox | Family::Radio, value) => Words::shown(value),
                _ => Words::default(),
            },
        };
        Profile {
            element,
            family,
            is_link: element.role != "button" && !element.href.is_empty(),
            context: Words::shown(&element.context),
            words: Channel::ALL.map(read),
        }
    }

    pub fn words(&self, channel: Channel) -> &Words {
        &self.words[channel as usize]
    }

    /// Its label, or the placeholder that serves as one.
    pub fn caption(&self) -> &Words {
        let label = self.words(Channel::Label);
        if label.is_empty() { self.words(Channel::Placeholder) } else { label }
    }

    /// The meanings of the wanted kinds in these channels.
    pub fn meanings(
        &self,
        channels: &[Channel],
        wanted: fn(WordKind) -> bool,
    ) -> BTreeSet<Meaning> {
        let all = channels.iter().flat_map(|&channel| self.words(channel).meanings());
        // On a field "confirm" asks for the same again. On a button it sends the form.
        let confirms = |meaning: Meaning| self.family == Family::Pressed && meaning.name == "again";
        let all = all.map(|meaning| if confirms(meaning) { SUBMIT } else { meaning });
        all.filter(|meaning| wanted(meaning.kind)).collect()
    }

    pub fn submits(&self) -> bool {
        self.element.form.is_some() && matches!(self.element.kind.as_str(), "submit" | "image")
    }

    /// Whether the two accept the same values.
    pub fn has_shape_of(&self, other: &Profile) -> bool {
        let shape = |element: &Element| {
            let limits = element.constraints.clone();
            let lengths = (limits.min_length, limits.max_length, limits.options.len());
            (element.kind.clone(), limits.min, limits.max, limits.step, limits.pattern, lengths)
        };
        self.family == other.family && shape(self.element) == shape(other.element)
    }

    /// Whether its type or limits set it apart from most fields.
    pub fn has_marked_shape(&self) -> bool {
        let limits = &self.element.constraints;
        let is_plain = matches!(self.element.kind.as_str(), "" | "text" | "number" | "textarea");
        (self.family == Family::Typed && !is_plain)
            || limits.pattern.is_some()
            || (limits.min.is_some() && limits.max.is_some())
            || (limits.min_length.is_some() && limits.max_length.is_some())
    }
}
