//! What differs between specs by where they come from, each named for its effect.
//!
//! A reader sets these, and no later stage asks which format a spec was written in.

use crate::expr::{Predicate, Synonyms};

/// The default is a spec that a person wrote.
#[derive(Debug, Clone, Default)]
pub(crate) struct Policies {
    /// Constraints hold for invalid values too, as in PICT. Otherwise one that reads an invalid
    /// value may be waived.
    pub constrains_invalid_values: bool,
    /// An invalid value that the constraints leave no case for is dropped without a warning.
    pub drops_impossible_invalid_values: bool,
    /// As in PICT, each invalid value meets every combination of one fewer valid values than the
    /// strength. Otherwise it meets each valid value.
    pub combines_invalid_values: bool,
    /// It is pairwise even with few columns, where a person's spec gets every combination.
    pub is_pairwise_by_default: bool,
    /// Its rules were derived from a schema. Their author would not know them, so messages do not
    /// speak of them.
    pub has_implied_rules: bool,
    /// Its conditions were translated from another language, and messages quote the original.
    pub quotes_source: bool,
    /// It was read from the subject's code. Nobody wrote its values or its boundaries, so a table
    /// owes those boundaries and no combinations, and its targets name the format of its tests.
    pub is_from_code: bool,
    /// A given row that cannot occur is left out with a warning, as PICT does and scripts expect.
    pub skips_impossible_rows: bool,
    /// The inputs together are one JSON document, which a subject may take whole.
    pub is_one_document: bool,
    /// The subject is a running system with data of its own, though its cases are no requests.
    pub is_live: bool,
    /// An independent verdict on a case's inputs, which every label is checked against.
    pub validator: Option<Predicate>,
    /// Its values stand for a program's own, which expressions may name in more than one way.
    pub synonyms: Synonyms,
    /// Its tab-separated tables have only the values, unquoted, as PICT's have.
    pub bare_tables: Option<BareTables>,
}

/// How the cells of a bare table are written.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BareTables {
    /// Stands before each invalid value.
    pub negative_prefix: char,
    pub ignores_case: bool,
}
