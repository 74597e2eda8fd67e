//! A source that may hold several specs.

#[cfg(feature = "_output")]
mod batch;
mod warnings;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

#[cfg(feature = "_output")]
pub use batch::Batch;

use crate::emit::Format;
use crate::error::{Diagnostic, Error, Source};
use crate::live::Examples;
use crate::read::{self, Catalog, Content, Fence, ReadOptions, Translation};
use crate::spec::Spec;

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
    /// The ids of the operations that are left out of the whole.
    skipped: Vec<String>,
    examples: Examples,
}

#[derive(Clone)]
enum Specs {
    One(Spec),
    Several(Arc<Catalog>),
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

    /// The spec that was made from a function.
    #[doc(hidden)]
    pub fn from_translation(translation: Translation) -> Result<Document, Error> {
        let path = Some(translation.path.clone());
        let specs = Specs::One(Spec::new(translation.read()?)?);
        let (warnings, skipped, examples) = Default::default();
        Ok(Document { specs, path, warnings, skipped, examples })
    }

    fn new(source: Source, path: Option<PathBuf>, fence: Fence) -> Result<Document, Error> {
        let (specs, warnings) = match read::read_content(source, fence)? {
            Content::One(reading) => (Specs::One(Spec::new(*reading)?), Vec::new()),
            Content::Several(catalog) => {
                let mut notes = catalog.notes.clone();
                let idle = catalog.operations.iter().filter(|operation| !operation.has_inputs());
                notes.extend(warnings::no_inputs(&Vec::from_iter(idle.map(|it| &*it.id))));
                let warnings = notes.finish(&catalog.source)?;
                (Specs::Several(catalog.into()), warnings)
            }
        };
        Ok(Document { specs, path, warnings, skipped: Vec::new(), examples: Examples::default() })
    }

    /// Leaves the operations with these ids or routes out of [`Document::operations`].
    #[doc(hidden)]
    pub fn skipping(mut self, operations: &[String]) -> Result<Document, Error> {
        for wanted in operations {
            match &self.specs {
                Specs::Several(catalog) => {
                    self.skipped.push(catalog.find(Some(wanted))?.id.clone())
                }
                Specs::One(_) => return Err(no_operation(wanted)),
            }
        }
        if !operations.is_empty() && self.operations().is_empty() {
            return Err(Error::plain("every operation is skipped", "keep one that takes inputs"));
        }
        Ok(self)
    }

    /// Gives each spec the examples. The named operation, or else some operation, must take each.
    #[doc(hidden)]
    pub fn with_examples(self, examples: Examples, operation: Option<&str>) -> Result<Self, Error> {
        let all = self.operations();
        if operation.is_none() && !all.is_empty() {
            Spec::check_examples(&examples, all.iter().filter_map(|id| self.spec(Some(id)).ok()))?;
        } else if !examples.is_empty() {
            Spec::check_examples(&examples, [self.spec(operation)?])?;
        }
        Ok(Document { examples, ..self })
    }

    /// The id of each operation that takes inputs: its `operationId`, or else `POST /pets`, or
    /// the name of the tool or spec. A source that is one spec has none.
    pub fn operations(&self) -> Vec<&str> {
        let Specs::Several(catalog) = &self.specs else { return Vec::new() };
        let operations = catalog.operations.iter().filter(|operation| operation.has_inputs());
        let ids = operations.map(|operation| &operation.id);
        ids.filter(|id| !self.skipped.contains(id)).map(String::as_str).collect()
    }

    /// The spec of the operation with this id or route. `None` asks for the only spec.
    pub fn spec(&self, operation: Option<&str>) -> Result<Spec, Error> {
        self.spec_in(operation, ReadOptions::default())
    }

    fn spec_in(&self, operation: Option<&str>, how: ReadOptions) -> Result<Spec, Error> {
        let spec = self.read(operation, how)?;
        if spec.model.http().is_none() || !spec.lock_path().is_some_and(|lock| lock.exists()) {
            return Ok(spec);
        }
        let (document, operation) = (self.shared(), operation.map(str::to_owned));
        let all_but = how.all_but.map(<[String]>::to_vec);
        Ok(spec.with_reread(Arc::new(move || {
            let how = ReadOptions { all_but: all_but.as_deref(), ignores_examples: true };
            document.read(operation.as_deref(), how)
        })))
    }

    /// One that reads the same specs, for work that may outlast this one.
    fn shared(&self) -> Document {
        let (specs, path) = (self.specs.clone(), self.path.clone());
        let (skipped, examples) = (self.skipped.clone(), self.examples.clone());
        Document { specs, path, warnings: Vec::new(), skipped, examples }
    }

    fn read(&self, operation: Option<&str>, how: ReadOptions) -> Result<Spec, Error> {
        let spec = match (&self.specs, operation) {
            (Specs::Several(catalog), _) => {
                Spec::new(catalog.read(catalog.find(operation)?, how)?)?
            }
            (Specs::One(spec), Some(wanted)) if wanted != spec.name() => {
                return Err(no_operation(wanted));
            }
            (Specs::One(spec), _) => spec.clone(),
        };
        spec.at(self.path.clone()).with_examples(&self.examples)
    }

    /// What was odd about the document as a whole. Each spec has its own warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Its own warnings and those of these operations, with a repeated one given once.
    #[doc(hidden)]
    pub fn warnings_with<'a>(
        &self,
        operations: impl IntoIterator<Item = (&'a str, &'a [Diagnostic])>,
    ) -> Vec<Diagnostic> {
        let source = match &self.specs {
            Specs::One(spec) => &spec.model.source,
            Specs::Several(catalog) => &catalog.source,
        };
        [self.warnings.clone(), warnings::merge(operations, source)].concat()
    }

    pub(crate) fn name(&self) -> &str {
        match &self.specs {
            Specs::One(spec) => spec.name(),
            Specs::Several(catalog) => &catalog.name,
        }
    }

    pub(crate) fn ensure_one_file(&self, format: Format) -> Result<(), Error> {
        let is_http = match &self.specs {
            Specs::One(spec) => spec.model.http().is_some(),
            Specs::Several(catalog) => {
                catalog.operations.iter().all(|it| it.is_http() || self.skipped.contains(&it.id))
            }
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

fn no_operation(wanted: &str) -> Error {
    let message = format!("there is no operation `{}`", wanted.escape_debug());
    Error::plain(message, "leave it out: this source is a single spec")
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
