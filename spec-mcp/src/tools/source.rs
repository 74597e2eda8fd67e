//! The spec that a call gives: as text, as a file, or as a function.

use std::path::{Path, PathBuf};

use casewise::live::Examples;
use casewise::{Document, Error, Spec};

use super::ToolError;
use super::call::{Call, Given};

impl Call {
    pub(super) fn document(&self) -> Result<Document, ToolError> {
        self.document_for(None, false)
    }

    /// The same for tests that go to `output`. With `refuses_danger`, a function that reaches files,
    /// processes or the network is an error.
    pub(super) fn document_for(
        &self,
        output: Option<&Path>,
        refuses_danger: bool,
    ) -> Result<Document, ToolError> {
        let document = match self.either("specification", "path")? {
            Given::Text(text) => Document::from_str(text)?,
            Given::File(path) => self
                .function(&path, output, refuses_danger)
                .unwrap_or_else(|| Document::from_path_within(&path, &self.folders))?,
        };
        let document = document.skipping(&self.skipped_operations()?)?;
        let examples = Examples::parse(self.texts("example")?)?;
        Ok(document.with_examples(examples, self.text("operation")?)?)
    }

    /// The spec of the function, if the path is `FILE:FUNCTION`.
    #[cfg(feature = "code")]
    fn function(
        &self,
        path: &Path,
        output: Option<&Path>,
        refuses_danger: bool,
    ) -> Option<Result<Document, Error>> {
        use casewise_code::{Address, Danger};
        let address = Address::parse(path)?;
        // The path as a whole is inside the folders, but the file in it may be a link.
        if let Err(outside) = casewise::output::confine(&address.file, &self.folders) {
            return Some(Err(outside));
        }
        let remedy = "set force to true if the user agrees";
        let danger = if refuses_danger { Danger::Refuse(remedy) } else { Danger::Warn };
        Some(address.read(output.and_then(Path::parent).unwrap_or(self.folders.first()?), danger))
    }

    #[cfg(not(feature = "code"))]
    fn function(&self, _: &Path, _: Option<&Path>, _: bool) -> Option<Result<Document, Error>> {
        None
    }

    fn skipped_operations(&self) -> Result<Vec<String>, ToolError> {
        let skipped = self.texts("skip_operation")?;
        if !skipped.is_empty() && self.text("operation")?.is_some() {
            let message = "both `operation` and `skip_operation` are given";
            return Err(ToolError::new(message, "keep one"));
        }
        Ok(skipped)
    }

    /// Whether the document has operations, and the call names none.
    pub(super) fn asks_for_all(&self, document: &Document) -> Result<bool, ToolError> {
        Ok(self.text("operation")?.is_none() && !document.operations().is_empty())
    }

    /// The spec of the operation that the call names, or the only one.
    pub(super) fn spec(&self, document: &Document) -> Result<Spec, ToolError> {
        let spec = document.spec(self.text("operation")?)?;
        log::debug!("read the spec {}", spec.name());
        confined(spec, &self.folders)
    }
}

/// Refuses a spec whose lock, which is read and may be written, is a link out of the folders.
pub(super) fn confined(spec: Spec, folders: &[PathBuf]) -> Result<Spec, ToolError> {
    if let Some(lock) = spec.lock_path() {
        casewise::output::confine(&lock, folders)?;
    }
    Ok(spec)
}
