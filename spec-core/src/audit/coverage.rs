//! The counts of a recount, as users see them.

use std::fmt;

use crate::value::Value;

/// What the valid cases cover of the combinations of valid values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Coverage {
    pub(crate) strength: usize,
    pub(crate) covered: u64,
    pub(crate) missed: u64,
    pub(crate) impossible: u64,
    pub(crate) lower_bound: usize,
}

impl Coverage {
    /// The number of columns in a combination. Groups may have more.
    pub fn strength(&self) -> usize {
        self.strength
    }

    /// The combinations that a valid case can hold.
    pub fn required(&self) -> u64 {
        self.covered.saturating_add(self.missed)
    }

    /// The combinations that a valid case does hold.
    pub fn covered(&self) -> u64 {
        self.covered
    }

    /// The combinations that constraints, rules or `when` leave no room for.
    pub fn impossible(&self) -> u64 {
        self.impossible
    }

    /// No fewer valid cases can cover the required combinations.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// That of several suites together.
    #[cfg(feature = "schema")]
    pub(crate) fn total<'a>(all: impl Iterator<Item = &'a Coverage> + Clone) -> Coverage {
        let sum = |count: fn(&Coverage) -> u64| all.clone().map(count).fold(0, u64::saturating_add);
        Coverage {
            strength: all.clone().map(Coverage::strength).min().unwrap_or_default(),
            covered: sum(Coverage::covered),
            missed: sum(|own| own.missed),
            impossible: sum(Coverage::impossible),
            lower_bound: all.clone().map(Coverage::lower_bound).sum(),
        }
    }

    pub(crate) fn counts(&self) -> String {
        let Coverage { strength, covered, impossible, .. } = self;
        let impossible =
            if *impossible > 0 { format!(", {impossible} impossible") } else { String::new() };
        format!(
            "{covered} of {} combinations covered at strength {strength}{impossible}",
            self.required()
        )
    }

    pub(crate) fn to_value(&self) -> Value {
        Value::object([
            ("strength", Value::number(self.strength)),
            ("required", Value::number(self.required())),
            ("covered", Value::number(self.covered)),
            ("impossible", Value::number(self.impossible)),
            ("lowerBound", Value::number(self.lower_bound)),
        ])
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; lower bound {} valid", self.counts(), self.lower_bound)
    }
}
