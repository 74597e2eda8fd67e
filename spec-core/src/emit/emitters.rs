//! The list of the formats of tests, and the files that each format has.

use std::path::Path;

use super::code::Emitter;
use super::format::Format;
use super::rust;
#[cfg(feature = "emit")]
use super::{javascript, pytest};
use crate::model::Model;

/// Where two share an extension, it stands for the first.
pub(super) const EMITTERS: &[&Emitter] = &[
    #[cfg(feature = "emit")]
    &javascript::VITEST,
    #[cfg(feature = "emit")]
    &javascript::JEST,
    #[cfg(feature = "emit")]
    &pytest::EMITTER,
    &rust::EMITTER,
];

impl Format {
    /// The format that a file's extension stands for. TypeScript and JavaScript stand for Vitest.
    #[doc(hidden)]
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        Some(match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" => Format::Json,
            "csv" => Format::Csv,
            "tsv" => Format::Tsv,
            "md" | "markdown" => Format::Markdown,
            other => EMITTERS.iter().find(|emitter| emitter.extensions.contains(&other))?.format,
        })
    }

    /// None for a table.
    pub(crate) fn emitter(self) -> Option<&'static Emitter> {
        EMITTERS.iter().copied().find(|emitter| emitter.format == self)
    }

    pub(crate) fn is_code(self) -> bool {
        self.emitter().is_some()
    }

    /// Of the formats that share this one's files, the first that the spec has a target for.
    pub(crate) fn or_targeted(self, model: &Model) -> Format {
        let extensions = self.emitter().map(|own| own.extensions);
        let mut alike = EMITTERS.iter().filter(|other| Some(other.extensions) == extensions);
        alike.find(|other| other.has_subject(model)).map_or(self, |other| other.format)
    }

    /// Vitest, or for a function that of its own language.
    pub(crate) fn usual_for(model: &Model) -> Format {
        let own = EMITTERS.iter().find(|it| model.policies.is_from_code && it.has_subject(model));
        own.map_or(Format::Vitest, |emitter| emitter.format)
    }

    /// The name of an operation's file in a folder of them.
    pub(crate) fn file_name(self, stem: &str) -> String {
        match self.emitter() {
            Some(emitter) => emitter.file_name.replace('*', stem),
            None if self == Format::Markdown => format!("{stem}.md"),
            None if self == Format::Github => format!("{stem}.json"),
            None => format!("{stem}.{self}"),
        }
    }
}
