//! A source that may hold several specs.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::emit::{self, Format};
use crate::error::{Diagnostic, Error, Note, Source};
use crate::read::{self, Catalog, Content, Fence};
use crate::spec::Spec;
use crate::suite::Suite;

/// Any source, with a spec for each operation that it has. Needs the feature `schema`.
///
/// An OpenAPI document, a list of MCP tools and a list of specs have operations. Each is read on
/// its own, so one with a mistake does not hide the rest.
///
/// ```
/// let document = casewise::Document::from_str("
/// openapi: 3.1.0
/// paths:
///   /pets:
///     get:
///       operationId: listPets
///       parameters:
///         - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
/// ")?;
/// assert_eq!(document.operations(), ["listPets"]);
/// let suite = document.spec(Some("GET /pets"))?.generate(&Default::default())?;
/// assert!(suite.emit(casewise::Format::Pytest)?.contains("CASEWISE_BASE_URL"));
/// # Ok::<(), casewise::Error>(())
/// ```
pub struct Document {
    specs: Specs,
    path: Option<PathBuf>,
    warnings: Vec<Diagnostic>,
}

enum Specs {
    One(Spec),
    Several(Catalog),
}

impl Document {
    /// Reads a file, whose format is told from its content. Each operation has a lock of its own.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Document, Error> {
        let path = path.as_ref();
        Document::new(read::read_file(path)?, Some(path.to_owned()), Fence::default())
    }

    /// Like [`Document::from_path`], but a `$ref` that leads outside these folders is a mistake.
    #[doc(hidden)]
    pub fn from_path_within(path: &Path, folders: &[PathBuf]) -> Result<Document, Error> {
        Document::new(read::read_file(path)?, Some(path.to_owned()), Fence::around(folders))
    }

    /// Reads a text, whose format is told from its content.
    #[allow(clippy::should_implement_trait, reason = "it does, and this saves the import")]
    pub fn from_str(text: &str) -> Result<Document, Error> {
        Document::from_bytes(text.as_bytes())
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Document, Error> {
        Document::new(read::decode(bytes, None)?, None, Fence::default())
    }

    fn new(source: Source, path: Option<PathBuf>, fence: Fence) -> Result<Document, Error> {
        let (specs, warnings) = match read::read_content(source, fence)? {
            Content::One(reading) => (Specs::One(Spec::new(*reading)?), Vec::new()),
            Content::Several(catalog) => {
                let mut notes = catalog.notes.clone();
                for idle in catalog.operations.iter().filter(|operation| !operation.has_inputs()) {
                    let message = format!("`{}` takes no inputs, so it has no cases", idle.id);
                    notes.push(Note::unplaced(message, "").into_warning());
                }
                let warnings = notes.finish(&catalog.source)?;
                (Specs::Several(*catalog), warnings)
            }
        };
        Ok(Document { specs, path, warnings })
    }

    /// The id of each operation that takes inputs: its `operationId`, or else `POST /pets`, or
    /// the name of the tool or spec. A source that is one spec has none.
    pub fn operations(&self) -> Vec<&str> {
        let Specs::Several(catalog) = &self.specs else { return Vec::new() };
        let operations = catalog.operations.iter().filter(|operation| operation.has_inputs());
        operations.map(|operation| operation.id.as_str()).collect()
    }

    /// The spec of the operation with this id or route. `None` asks for the only spec.
    pub fn spec(&self, operation: Option<&str>) -> Result<Spec, Error> {
        let spec = match (&self.specs, operation) {
            (Specs::Several(catalog), _) => Spec::new(catalog.read(catalog.find(operation)?)?)?,
            (Specs::One(spec), Some(wanted)) if wanted != spec.name() => {
                let message = format!("there is no operation `{}`", wanted.escape_debug());
                return Err(Error::plain(message, "leave it out: this source is a single spec"));
            }
            (Specs::One(spec), _) => spec.clone(),
        };
        Ok(spec.at(self.path.clone()))
    }

    /// What was odd about the document as a whole. Each spec has its own warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The suites of its operations as one file: JSON, or pytest tests that send requests.
    #[doc(hidden)]
    #[cfg(feature = "emit")]
    pub fn emit(&self, suites: &[&Suite], format: Format) -> Result<String, Error> {
        self.ensure_one_file(format)?;
        let name = match &self.specs {
            Specs::One(spec) => spec.name(),
            Specs::Several(catalog) => &catalog.name,
        };
        emit::emit_together(name, suites, format)
    }

    pub(crate) fn ensure_one_file(&self, format: Format) -> Result<(), Error> {
        let is_http = match &self.specs {
            Specs::One(spec) => spec.model.http().is_some(),
            Specs::Several(catalog) => catalog.operations.iter().all(|each| each.is_http()),
        };
        if self.operations().len() <= 1
            || format == Format::Json
            || (format == Format::Pytest && is_http)
        {
            return Ok(());
        }
        let formats = if is_http { "pytest or json" } else { "json" };
        Err(Error::plain(
            format!("this document's operations do not fit in one {format} file"),
            format!("name one operation, or a folder as the output, or the format {formats}"),
        ))
    }
}

impl FromStr for Document {
    type Err = Error;

    fn from_str(text: &str) -> Result<Document, Error> {
        Document::from_str(text)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("operations", &self.operations()).finish_non_exhaustive()
    }
}
