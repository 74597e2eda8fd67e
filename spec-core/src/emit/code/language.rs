//! What the shared code must know of a programming language.

use itertools::Itertools;
use unicode_ident::{is_xid_continue, is_xid_start};

/// How a language writes names, and how its support code is laid out.
pub(crate) struct Language {
    pub title: &'static str,
    /// What a name may hold besides Unicode's letters and digits.
    pub extra_letters: &'static str,
    /// The words that cannot be names, between spaces.
    pub reserved: &'static str,
    /// Makes a function's name of a spec's name.
    pub style: fn(&str) -> String,
    /// A path as the user wrote it, as plain names with dots between them.
    pub dotted: fn(&str) -> String,
    /// A plain name as code must write it.
    pub spell: fn(&str) -> String,
    /// What each definition of the support code starts with.
    pub part_mark: &'static str,
}

impl Language {
    /// For the fields in which a language is ordinary.
    pub const PLAIN: Language = Language {
        title: "",
        extra_letters: "_",
        reserved: "",
        style: str::to_owned,
        dotted: str::to_owned,
        spell: str::to_owned,
        part_mark: "",
    };

    pub fn is_identifier(&self, text: &str) -> bool {
        let is_extra = |c| self.extra_letters.contains(c);
        !self.reserved.split(' ').contains(&text)
            && text.starts_with(|c| is_xid_start(c) || is_extra(c))
            && text.chars().all(|c| is_xid_continue(c) || is_extra(c))
    }
}
