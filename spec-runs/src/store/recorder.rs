//! The rules of a session, whichever store holds it.

use std::path::PathBuf;

use casewise::Error;
use casewise::plumbing::{self, unwritable};
use indexmap::IndexMap;

use super::Store;
use super::backend::Backend;
use super::file::{self, GraphFile};
use super::graph::{Graph, Status, taken};
use super::lock::{Lock, SessionId};
use super::remote::Remote;
use super::vocabulary::{ENVIRONMENT, Entity, RUN, is_duration};
use crate::{End, Environment, Run, Summary, TestResult};

/// Records runs in a store. Whatever it confirms is there when the call returns.
///
/// One that started a session writes to that session alone. Any other writes to the session that
/// started last, so that each call may come from a process of its own.
pub struct Recorder {
    file: PathBuf,
    backend: Box<dyn Backend>,
    /// The session that this recorder started, until it finishes.
    own: Option<SessionId>,
    /// The session that the backend last wrote to.
    known: Option<SessionId>,
}

impl Recorder {
    /// Touches nothing yet.
    pub fn new(store: Store) -> Recorder {
        let backend: Box<dyn Backend> = match store.server {
            Some(server) => Box::new(Remote(server)),
            None => Box::new(GraphFile::default()),
        };
        Recorder { file: store.file, backend, own: None, known: None }
    }

    /// Clears the last run and starts another. Returns whether that run was unfinished.
    pub fn start(&mut self, environment: Option<&Environment>) -> Result<bool, Error> {
        let (place, lock) = self.lock()?;
        let mut session = None;
        let mut claim = || {
            session = Some(lock.new_session().map_err(|error| unwritable(&place, error))?);
            Ok(())
        };
        let last = self.backend.start(&place, &Graph::started(environment), &mut claim)?;
        self.known.clone_from(&session);
        self.own = session;
        Ok(last == Status::Running)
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
        self.backend.finish(&place, &end)?;
        self.own = None;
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
        if last != self.known {
            self.backend.forget();
            self.known.clone_from(&last);
        }
        match (&self.own, &last) {
            (Some(own), Some(last)) if own != last => Err(plumbing::error(
                "a later session has started in the same store, and has replaced this one",
                "give each run a store of its own to keep both",
            )),
            _ => Ok((place, lock)),
        }
    }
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
    Err(plumbing::error(message, hint))
}
