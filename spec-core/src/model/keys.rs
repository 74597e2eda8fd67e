//! What an object that is judged whole allows beside its fields.

use std::sync::Arc;

use super::Field;
use crate::text::Pattern;

/// The default allows anything.
#[derive(Debug, Clone, Default)]
pub(crate) struct Keys {
    /// The fewest keys, the fields among them.
    pub min: usize,
    pub max: Option<usize>,
    /// What a key that is no field may be called.
    pub names: Option<Arc<Field>>,
    /// What such a key may hold, for each pattern that it matches.
    pub patterned: Vec<(Pattern, Arc<Field>)>,
    /// What it may hold if it matches none.
    pub others: Option<Arc<Field>>,
}

impl Keys {
    /// Whether it matters how many keys there are, or what they are called.
    pub fn has_limits(&self) -> bool {
        self.min > 0 || self.max.is_some() || self.names.is_some() || !self.patterned.is_empty()
    }

    pub fn allows_anything(&self) -> bool {
        !self.has_limits() && self.others.is_none()
    }

    pub fn has_pattern_for(&self, name: &str) -> bool {
        self.patterned.iter().any(|(pattern, _)| pattern.is_match(name))
    }

    /// All that the value of a key that is no field must be valid for.
    pub fn fields_for(&self, name: &str) -> Vec<&Field> {
        let matched = self.patterned.iter().filter(|(pattern, _)| pattern.is_match(name));
        let fields: Vec<&Field> = matched.map(|(_, field)| &**field).collect();
        if fields.is_empty() { Vec::from_iter(self.others.as_deref()) } else { fields }
    }
}
