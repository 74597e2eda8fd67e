//! `Spec`, the way into the library.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use indexmap::IndexMap;

#[cfg(feature = "tables")]
use crate::audit::{self, Audit};
use crate::emit;
use crate::error::{Diagnostic, Error, Notes};
use crate::grid::Context;
use crate::judge;
use crate::live::Examples;
use crate::lock::Lock;
use crate::model::{Condition, Model, Name, Oracle, Outcome, Returns};
use crate::options::Options;
use crate::partition::{Values, partition};
use crate::plan::substitute;
#[cfg(feature = "tables")]
use crate::read::Table;
use crate::read::{self, Node, PictSyntax, Reading, TableRows};
#[cfg(feature = "tables")]
use crate::stack::interruptible;
use crate::stack::with_room;
use crate::suite::{self, Start, Suite};
use crate::value::Value;

/// A description of a subject's inputs, free of mistakes.
///
/// ```
/// let spec = casewise::Spec::from_str(r#"{
///     "name": "Age",
///     "columns": [{ "name": "age", "values": { "min": 18, "max": 120 } }]
/// }"#)?;
/// assert_eq!(spec.generate(&Default::default())?.cases().len(), 7);
/// # Ok::<(), casewise::Error>(())
/// ```
#[derive(Clone)]
pub struct Spec {
    pub(crate) model: Arc<Model>,
    values: Arc<[Values]>,
    document: Arc<Node>,
    notes: Notes,
    warnings: Vec<Diagnostic>,
    pub(crate) path: Option<PathBuf>,
    /// For one of a document's operations, its id as part of a file's name.
    pub(crate) operation: Option<String>,
    files: Vec<PathBuf>,
    wording: Option<Wording>,
    /// Reads the same without the examples beside its schemas, for a lock that lacks them.
    without_examples: Option<Reread>,
}

type Reread = Arc<dyn Fn() -> Result<Spec, Error> + Send + Sync>;

/// Says a diagnostic in other words, for a user who never saw the spec's document.
type Wording = Arc<dyn Fn(&Diagnostic) -> Diagnostic + Send + Sync>;

impl Spec {
    /// Reads a file. The extensions `.json`, `.jsonc`, `.yaml`, `.yml` and `.pict` settle its
    /// format, and with any other its content does. Generation honours its lock.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Spec, Error> {
        let path = path.as_ref();
        let spec = Spec::new(read::read(read::read_file(path)?)?)?;
        Ok(spec.at(Some(path.to_owned())))
    }

    pub(crate) fn at(self, path: Option<PathBuf>) -> Spec {
        Spec { path, ..self }
    }

    pub(crate) fn worded_by(self, wording: Wording) -> Spec {
        let warnings = self.warnings.iter().map(&*wording).collect();
        Spec { warnings, wording: Some(wording), ..self }
    }

    /// Reads a text, whose format is told from its content.
    #[allow(clippy::should_implement_trait, reason = "it does, and this saves the import")]
    pub fn from_str(text: &str) -> Result<Spec, Error> {
        Spec::from_bytes(text.as_bytes())
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Spec, Error> {
        Spec::new(read::read(read::decode(bytes, None)?)?)
    }

    /// The spec of a tool whose inputs have this JSON Schema. There is no text, so of a mistake or
    /// a warning only the message and the hint say anything.
    #[cfg(feature = "schema")]
    #[doc(hidden)]
    pub fn from_input_schema(name: &str, schema: Value) -> Result<Spec, Error> {
        Spec::new(read::read_input_schema(name, schema)?)
    }

    /// Reads a file as a PICT model, whatever it looks like. As in PICT, no lock is honoured.
    ///
    /// [`Spec::from_path`] reads a model too, where it has the default syntax.
    #[doc(hidden)]
    pub fn from_pict(path: impl AsRef<Path>, syntax: PictSyntax) -> Result<Spec, Error> {
        Spec::new(read::read_pict(read::read_file(path.as_ref())?, syntax, Notes::default())?)
    }

    pub(crate) fn new(
        Reading { model, document, mut notes, files, operation }: Reading,
    ) -> Result<Spec, Error> {
        let mut values = partition(&model, &mut notes);
        if !notes.has_errors() {
            with_room(|| substitute(&model, &mut values, &mut notes));
        }
        let warnings = notes.clone().finish(&model.source)?;
        Ok(Spec {
            model: model.into(),
            values: values.into(),
            document: document.into(),
            notes,
            warnings,
            path: None,
            files,
            operation,
            wording: None,
            without_examples: None,
        })
    }

    /// The JSON Schema of the spec format, with a description for each key.
    ///
    /// It knows the shape of a spec. Only reading one finds mistakes such as `min` above `max`.
    pub fn json_schema() -> &'static str {
        include_str!("../spec.schema.json")
    }

    /// The spec's `name`.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// What was odd about the source, but no mistake.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Where the lock of a spec from a file belongs, whether or not there is one.
    #[doc(hidden)]
    pub fn lock_path(&self) -> Option<PathBuf> {
        let path =
            self.path.as_ref()?.with_added_extension(self.operation.as_deref().unwrap_or(""));
        Some(path.with_added_extension("lock"))
    }

    /// The files that were read because a `$ref` names them.
    #[doc(hidden)]
    pub fn referenced_files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The source as a spec to edit, which gives the same cases.
    pub fn to_json(&self) -> Result<String, Error> {
        Ok(self.to_value()?.pretty())
    }

    /// What [`Spec::to_json`] writes, as data.
    #[doc(hidden)]
    pub fn to_value(&self) -> Result<Value, Error> {
        self.document.to_value().map_err(|note| note.into_error(&self.model.source))
    }

    /// Makes emitted tests compare the subject with `MODULE:FUNCTION`, in place of the reference in
    /// the spec's `targets`. That takes the place of each snapshot, and judges the valid cases that
    /// have no outcome.
    pub fn with_reference(mut self, reference: &str) -> Result<Spec, Error> {
        let model = Arc::make_mut(&mut self.model);
        model.targets.reference = Some(Name::given_pair(reference, "reference")?);
        let returns = Returns::Oracle(Oracle::Reference);
        for outcome in model.outcomes.iter_mut().filter(|outcome| outcome.oracle().is_some()) {
            outcome.returns = returns.clone();
        }
        if model.outcomes.iter().all(|outcome| outcome.when.is_some()) {
            let span = model.outcomes.last().map(|last| last.span).unwrap_or_default();
            model.outcomes.push(Outcome { when: None, returns, tolerance: None, span });
        }
        if !model.asks(Oracle::Reference) {
            return Err(Error::plain(
                "the spec's outcomes state every result, so none is left for the reference",
                r#"write {"reference": true} in place of an outcome, or name no reference"#,
            ));
        }
        Ok(self)
    }

    /// For a subject that is a running system, as one with `http` is already. Invalid cases then
    /// leave optional columns out, and integers without limits reach the edges of 32 and 64 bits.
    #[doc(hidden)]
    pub fn live(self) -> Result<Spec, Error> {
        let mut model = Model::clone(&self.model);
        model.policies.is_live = true;
        let document = Node::clone(&self.document);
        self.remade(model, document)
    }

    /// Makes each example the ordinary value of the columns that take it, in the spec's document
    /// too. Call [`Spec::live`] first, and [`Spec::check_examples`] for those that none takes.
    #[doc(hidden)]
    pub fn with_examples(self, examples: &Examples) -> Result<Spec, Error> {
        if examples.is_empty() {
            return Ok(self);
        }
        let mut document = Node::clone(&self.document);
        examples.write(&self.model, &mut document);
        let (source, policies) = (self.model.source.clone(), self.model.policies.clone());
        let reading = read::read_document(source, policies, document, Notes::default())?;
        self.remade(reading.model, reading.document)
    }

    /// Refuses an example that no column of these specs takes, and names the nearest column.
    #[doc(hidden)]
    pub fn check_examples(
        examples: &Examples,
        specs: impl IntoIterator<Item = Spec>,
    ) -> Result<(), Error> {
        examples.check(specs.into_iter().map(|spec| spec.model))
    }

    fn remade(self, model: Model, document: Node) -> Result<Spec, Error> {
        let (notes, files) = (Notes::default(), Vec::new());
        let Spec { model, values, document, .. } =
            Spec::new(Reading { model, document, notes, files, operation: None })?;
        Ok(Spec { model, values, document, ..self })
    }

    /// Says how to read the spec again without the examples beside its schemas. A lock whose cases
    /// lack those is not stale: it gains them the next time that it is written.
    pub(crate) fn with_reread(self, without_examples: Reread) -> Spec {
        Spec { without_examples: Some(without_examples), ..self }
    }

    /// The spec without the examples beside its schemas, if the lock lacks a tested one of those.
    fn for_lock_without_examples(&self, lock: &Lock) -> Result<Option<Spec>, Error> {
        let Some(reread) = &self.without_examples else { return Ok(None) };
        let rows =
            Vec::from_iter(lock.cases.iter().map(|it| judge::cells(&self.model, &it.inputs)));
        let lacking = self.model.columns.iter().enumerate().filter_map(|(at, column)| {
            let first = column.field.examples.first();
            let first = first.filter(|it| !column.field.untested.contains(it))?;
            rows.iter().all(|cells| cells[at] != Some(first)).then_some((at, first))
        });
        let lacking = Vec::from_iter(lacking);
        if lacking.is_empty() {
            return Ok(None);
        }
        let other = reread()?;
        let is_new = |&(at, first): &(usize, &Value)| {
            other.model.columns.get(at).is_some_and(|it| it.field.examples.first() != Some(first))
        };
        Ok(lacking.iter().any(is_new).then_some(other))
    }

    /// With one more constraint, which its document does not have.
    pub(crate) fn with_constraint(&self, constraint: Condition) -> Spec {
        let mut spec = self.clone();
        Arc::make_mut(&mut spec.model).constraints.push(constraint);
        spec
    }

    /// The suite of just these cases, which are given as their inputs by id.
    pub(crate) fn suite_of(&self, cases: &IndexMap<String, Value>) -> Result<Suite, Error> {
        let ids: HashMap<&Value, &String> = cases.iter().map(|(id, inputs)| (inputs, id)).collect();
        let inputs = cases.values().cloned();
        let mut suite =
            with_room(|| Suite::of_inputs(&self.model, &self.values, Default::default(), inputs))?;
        for case in &mut suite.cases {
            case.id.clone_from(ids[&case.inputs]);
        }
        Ok(suite)
    }

    /// The cases of the first of these test files that lists this spec's. A file of snapshot tests
    /// does, since it may keep cases that generation no longer gives.
    #[doc(hidden)]
    pub fn listed_in(&self, files: impl IntoIterator<Item = String>) -> Option<Suite> {
        self.model.asks(Oracle::Snapshot).then_some(())?;
        let own = files.into_iter().filter(|file| emit::is_of_spec(file, self.name()));
        let cases = own.map(|file| emit::listed_cases(&file)).find(|cases| !cases.is_empty())?;
        self.suite_of(&cases.into_iter().map(|case| (case.id, case.inputs)).collect()).ok()
    }

    /// Finds the cases. The same spec and options give the same suite on any machine.
    pub fn generate(&self, options: &Options) -> Result<Suite, Error> {
        self.generate_from(None, options)
    }

    /// Finds cases that start with the table's rows, and adds as few as it can.
    ///
    /// What a row leaves open is filled in.
    ///
    /// ```
    /// use casewise::{Spec, Table};
    ///
    /// let spec = Spec::from_str("os: linux, mac\narch: x86, arm")?;
    /// let suite = spec.extend(&Table::from_str("os,arch\nmac,arm")?, &Default::default())?;
    /// assert_eq!(suite.cases()[0].inputs().to_string(), r#"{"os": "mac", "arch": "arm"}"#);
    /// assert_eq!(suite.cases().len(), 4);
    /// # Ok::<(), casewise::Error>(())
    /// ```
    #[cfg(feature = "tables")]
    pub fn extend(&self, table: &Table, options: &Options) -> Result<Suite, Error> {
        self.generate_from(Some(&table.rows(&self.model)?), options)
    }

    /// Counts what the table's rows cover, at the strength that [`Spec::generate`] would use.
    ///
    /// ```
    /// use casewise::{Spec, Table};
    ///
    /// let spec = Spec::from_str("os: linux, mac\narch: x86, arm")?;
    /// let table = Table::from_str("os,arch\nlinux,x86\nmac,arm")?;
    /// let audit = spec.audit(&table, &Default::default())?;
    /// assert_eq!((audit.coverage().covered(), audit.coverage().required()), (2, 4));
    /// # Ok::<(), casewise::Error>(())
    /// ```
    #[cfg(feature = "tables")]
    pub fn audit(&self, table: &Table, options: &Options) -> Result<Audit, Error> {
        let start = self.start(options)?;
        let work = || {
            let context = Context::watched(&self.model, &self.values, options.monitor.as_deref());
            audit::audit(&context, table, start.effective, start.notes)
        };
        interruptible(options.stop_signal(), || with_room(work))
    }

    fn generate_from(&self, table: Option<&TableRows>, options: &Options) -> Result<Suite, Error> {
        let start = self.start(options)?;
        if let Some(lock) = start.lock().filter(|_| !options.writes_lock)
            && let Some(other) = self.for_lock_without_examples(lock)?
        {
            return other.generate_from(table, options);
        }
        let made = with_room(|| suite::generate(&self.model, &self.values, &start, table, options));
        let Some(wording) = self.wording.as_deref() else { return made };
        let mut suite = made.map_err(|error| Error::of(error.diagnostics().iter().map(wording)))?;
        suite.warnings = suite.warnings.iter().map(wording).collect();
        Ok(suite)
    }

    fn start(&self, options: &Options) -> Result<Start, Error> {
        Start::new(self.lock_path(), options, self.model.choices, self.notes.clone())
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns: Vec<_> = self.model.columns.iter().map(|column| &column.path).collect();
        f.debug_struct("Spec")
            .field("name", &self.name())
            .field("columns", &columns)
            .finish_non_exhaustive()
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Spec, Error> {
        Spec::from_str(text)
    }
}
