//! The rules of a session, whichever store holds it.

use std::path::PathBuf;

use casewise::Error;
use casewise::error::error;
use casewise::output::unwritable;
use indexmap::IndexMap;

use super::Store;
use super::backend::Backend;
use super::file::{self, GraphFile};
use super::graph::{Graph, Status, taken};
use super::lock::{Lock, Session};
use super::project::hide_from_git;
use super::remote::Remote;
use super::vocabulary::{ENVIRONMENT, Entity, RUN, is_duration};
use crate::{End, Environment, Outcome, Run, Summary, TestResult};

/// Records runs in a store. Whatever it confirms is on the disk when the call returns.
///
/// One that started a session, or was told its id, writes to that session alone. Any other joins the
/// session that started last, so that each call may come from a process of its own. It is refused
/// if that session is private, or if one that it wrote to has been replaced unfinished.
pub struct Recorder {
    file: PathBuf,
    backend: Box<dyn Backend>,
    /// Whether it records whole runs by itself, so that nobody else has anything to add.
    is_private: bool,
    /// The session that this recorder started, or is told for one call.
    own: Option<String>,
    /// The session that it last wrote to.
    known: Option<String>,
}

/// A session that has begun.
#[derive(Debug)]
pub struct Started {
    /// What [`Recorder::in_session`] takes.
    pub session: String,
    /// Whether the run before it had not finished.
    pub replaces_unfinished: bool,
}

impl Recorder {
    /// A recorder of whole runs, to whose sessions no other may write. Touches nothing yet.
    pub fn new(store: Store) -> Recorder {
        let backend: Box<dyn Backend> = match store.server {
            Some(server) => Box::new(Remote(server)),
            None => Box::new(GraphFile::default()),
        };
        Recorder { file: store.file, backend, is_private: true, own: None, known: None }
    }

    /// A recorder of single calls, whose sessions other processes may add to.
    pub fn shared(store: Store) -> Recorder {
        Recorder { is_private: false, ..Recorder::new(store) }
    }

    /// Clears the last run and starts another.
    pub fn start(&mut self, environment: Option<&Environment>) -> Result<Started, Error> {
        let (place, lock) = self.lock()?;
        let mut session = String::new();
        let mut claim = |last| {
            let new = lock.new_session(self.is_private, last == Status::Running);
            session = new.map_err(|error| unwritable(&place, error))?.id;
            Ok(())
        };
        let last = self.backend.start(&place, &Graph::started(environment), &mut claim)?;
        (self.own, self.known) = (Some(session.clone()), Some(session.clone()));
        Ok(Started { session, replaces_unfinished: last == Status::Running })
    }

    /// Does something in the session with this id, which fails if a later one has started.
    pub fn in_session<T>(&mut self, id: &str, action: impl FnOnce(&mut Recorder) -> T) -> T {
        let own = self.own.replace(id.to_owned());
        let result = action(self);
        self.own = own;
        result
    }

    /// Records results; a later one for a test replaces an earlier one.
    ///
    /// Returns the reason for each result that was refused. The others are recorded all the same.
    pub fn record(&mut self, results: &[TestResult]) -> Result<Vec<Error>, Error> {
        let mut refusals = Vec::new();
        let mut tests = IndexMap::new();
        for result in results {
            match check(result) {
                Ok(()) => drop(tests.insert(&result.nodeid, Entity::test(result))),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if !tests.is_empty() {
            let (place, _lock) = self.resume()?;
            let tests: Vec<_> = tests.into_values().collect();
            refusals.extend(self.backend.record(&place, &tests)?.iter().map(taken));
        }
        Ok(refusals)
    }

    /// Ends the session now. A second call replaces the summary.
    pub fn finish(&mut self, summary: Summary) -> Result<End, Error> {
        let end = End { summary, time: Some(format!("{:.3}", jiff::Timestamp::now())) };
        let (place, _lock) = self.resume()?;
        // A runner knows its own exit code. Any other caller, such as an assistant, may give totals
        // that hide a recorded failure.
        if !self.is_private && (summary.failed == 0 || summary.exitstatus == 0) {
            ensure_no_failure(self.backend.read(&place)?.run()?.unwrap_or_default(), summary)?;
        }
        self.backend.finish(&place, &end)?;
        Ok(end)
    }

    /// Records a whole run that happened elsewhere. Returns the refusals, like [`Self::record`].
    pub fn import(&mut self, run: &Run) -> Result<Vec<Error>, Error> {
        self.start(run.environment.as_ref())?;
        let refusals = self.record(&run.tests)?;
        self.finish(run.end.as_ref().map_or_else(|| run.tally(), |end| end.summary))?;
        Ok(refusals)
    }

    fn lock(&self) -> Result<(PathBuf, Lock), Error> {
        hide_from_git(&self.file)?;
        let locked = file::locate(&self.file).and_then(|place| {
            let lock = Lock::for_writing(&place)?;
            Ok((place, lock))
        });
        locked.map_err(|error| unwritable(&self.file, error))
    }

    /// Locks the store for a session that has started.
    fn resume(&mut self) -> Result<(PathBuf, Lock), Error> {
        let (place, lock) = self.lock()?;
        let last = lock.session().map_err(|error| unwritable(&place, error))?;
        if let Some(last) = &last {
            self.admit(last)?;
        }
        let last = last.map(|last| last.id);
        if last != self.known {
            self.backend.forget();
            self.known = last;
        }
        Ok((place, lock))
    }

    fn admit(&self, last: &Session) -> Result<(), Error> {
        let is_replaced = match &self.own {
            Some(own) => *own != last.id,
            None => self.known.as_ref().is_some_and(|known| last.replaced.contains(known)),
        };
        if is_replaced {
            return Err(error(
                "a later session has started in the same store, and has replaced this one",
                "give each run a store of its own to keep both",
            ));
        }
        if last.is_private && !self.is_private {
            return Err(error(
                "the last session is one of `pytest --mcp` or `casewise runs import`, and takes no other results",
                "start one with `record_session_start`",
            ));
        }
        Ok(())
    }
}

fn ensure_no_failure(run: Run, summary: Summary) -> Result<(), Error> {
    let Some(first) = run.tests.iter().find(|test| test.outcome == Outcome::Failed) else {
        return Ok(());
    };
    Err(error(
        format!(
            "the summary has `failed` {} and `exitstatus` {}, but the run has {} failed, such as {:?}",
            summary.failed,
            summary.exitstatus,
            run.count(Outcome::Failed),
            first.nodeid
        ),
        "give totals that count the failures, or first record the tests that have passed since",
    ))
}

fn check(TestResult { nodeid, duration, .. }: &TestResult) -> Result<(), Error> {
    let (message, hint) = if nodeid.trim().is_empty() {
        ("`nodeid` is empty".to_owned(), "give the test's full name")
    } else if [RUN, ENVIRONMENT].contains(&nodeid.as_str()) {
        (format!("a test cannot be named {nodeid:?}"), "the run itself uses that name")
    } else if !is_duration(*duration) {
        (format!("the `duration` of {nodeid:?} is {duration}"), "give seconds, 0 or more")
    } else {
        return Ok(());
    };
    Err(error(message, hint))
}
