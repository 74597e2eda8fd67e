//! Writes a suite out, with one file here for each format.

mod code;
#[cfg(feature = "emit")]
mod delimited;
mod format;
#[cfg(feature = "emit")]
mod javascript;
#[cfg(feature = "emit")]
mod json;
pub mod macro_support;
#[cfg(feature = "emit")]
mod markdown;
#[cfg(feature = "emit")]
mod pict;
#[cfg(feature = "emit")]
mod pytest;
#[cfg(feature = "emit")]
mod requests;
mod rust;
mod stamp;
#[cfg(feature = "emit")]
mod table;
mod unchecked;

use std::path::Path;
use std::sync::Arc;

pub use code::{is_invisible, python_string};
pub use format::Format;
#[cfg(feature = "emit")]
pub(crate) use json::to_value as case_as_json;
#[cfg(feature = "emit")]
pub use pict::{pict_json, pict_text};
pub use stamp::Stamp;
pub use unchecked::nothing_checked;
#[cfg(feature = "_output")]
pub(crate) use {pytest::IDS_OF_SEVERAL, stamp::is_unedited, unchecked::unchecked};

use crate::error::Error;
use crate::model::{Name, Targets};
use crate::suite::Suite;

impl Suite {
    /// Makes emitted tests call `MODULE:FUNCTION`, in place of the module and function or the
    /// adapter in the spec's `targets`.
    pub fn with_target(mut self, target: &str) -> Result<Suite, Error> {
        let (module, function) = Name::pair(target, None).ok_or_else(|| {
            Error::plain(
                format!("the target `{}` is not MODULE:FUNCTION", target.escape_debug()),
                "write ./shipping.js:fee, shop.shipping:fee or shop::shipping::fee",
            )
        })?;
        let Targets { vitest, jest, pytest, rust } = &mut Arc::make_mut(&mut self.model).targets;
        for target in [vitest, jest, pytest, rust] {
            let target = target.get_or_insert_default();
            target.module = Some(module.clone());
            target.function = Some(function.clone());
            target.adapter = None;
            target.http = None;
        }
        Ok(self)
    }

    /// The suite as the text of one file.
    ///
    /// For Rust, the subject's signature is looked up in the crate that holds the spec's file, so
    /// that a case which its types cannot hold becomes an ignored test.
    #[cfg(feature = "emit")]
    pub fn emit(&self, format: Format) -> Result<String, Error> {
        self.emit_for(format, None)
    }

    /// `file` is where the text will go.
    #[cfg(feature = "emit")]
    pub(crate) fn emit_for(&self, format: Format, file: Option<&Path>) -> Result<String, Error> {
        match format {
            Format::Vitest | Format::Jest => javascript::emit(self, format),
            Format::Pytest => pytest::emit(&[self]),
            Format::Rust => rust::emit(self, file),
            Format::Json => Ok(json::emit(self)),
            Format::Csv => delimited::emit(self, b','),
            Format::Tsv if self.model.policies.bare_tables.is_some() => pict::emit(self),
            Format::Tsv => delimited::emit(self, b'\t'),
            Format::Markdown => Ok(markdown::emit(self)),
        }
    }
}

/// Several operations' suites in one file.
#[cfg(all(feature = "emit", feature = "schema"))]
pub(crate) fn emit_together(
    name: &str,
    suites: &[&Suite],
    format: Format,
) -> Result<String, Error> {
    match format {
        Format::Json => Ok(json::emit_together(name, suites)),
        Format::Pytest if suites.iter().all(|suite| suite.model.http().is_some()) => {
            pytest::emit(suites)
        }
        _ if suites.len() == 1 => suites[0].emit(format),
        _ => {
            Err(Error::plain(format!("these suites do not fit in one {format} file"), "emit each"))
        }
    }
}
