//! Works through a document's operations so that a hard one does not hold up the rest.
//!
//! Each operation is read and worked on in a thread of its own. One that outlasts the time limit is
//! told to stop, and is not waited for. What it has found by then is dropped, so time decides only
//! whether an operation has a result, and never what that result is.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::Document;
use crate::error::Error;
use crate::options::{Effort, Monitor, Options};
use crate::read::ReadOptions;
use crate::spec::Spec;
use crate::stack::{interruptible, with_room};

/// How often the clock and the caller's monitor are looked at.
const TICK: Duration = Duration::from_millis(50);

/// More operations at once would take more memory than they save time.
const MOST_AT_ONCE: usize = 4;

/// The work on all the operations of a document. Needs the features `_output` and `schema`.
#[derive(Debug)]
#[must_use]
pub struct Batch<'d> {
    document: &'d Document,
    options: Options,
    time_limit: Duration,
}

/// Each operation's id with its result, in the order of the document.
type Results<'d, T, E> = Vec<(&'d str, Result<T, E>)>;

/// An operation that is being worked on. To drop it tells its thread to stop.
struct Job {
    position: usize,
    start: Instant,
    stop: Arc<Stop>,
}

#[derive(Default)]
struct Stop(AtomicBool);

impl Monitor for Stop {
    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop.0.store(true, Ordering::Relaxed);
    }
}

impl<'d> Batch<'d> {
    /// How long one operation may take by default.
    pub const TIME_LIMIT: Duration = Duration::from_secs(30);

    /// The monitor of the options cancels the whole batch.
    pub fn new(document: &'d Document, options: Options) -> Batch<'d> {
        Batch { document, options, time_limit: Batch::TIME_LIMIT }
    }

    /// Sets how long one operation may take, beyond the options' time for the search.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Batch { time_limit, ..self }
    }

    /// Gives `work` each operation's spec, and the options to generate with. `progress` is told how
    /// many operations are done. It fails only if it is cancelled.
    pub fn run<T: Send + 'static, E: From<Error> + Send + 'static>(
        &self,
        work: impl Fn(Spec, &Options) -> Result<T, E> + Send + Sync + 'static,
        mut progress: impl FnMut(usize),
    ) -> Result<Results<'d, T, E>, Error> {
        let (ids, work) = (self.document.operations(), Arc::new(work));
        let (limit, width) = (self.limit(), self.width());
        let (sender, receiver) = mpsc::channel();
        let mut waiting = ids.iter().enumerate();
        let (mut running, mut done) = (Vec::new(), Vec::new());
        while done.len() < ids.len() {
            if self.options.monitor.as_deref().is_some_and(Monitor::should_stop) {
                return Err(Error::plain("the work was cancelled", "nothing was written"));
            }
            for (position, id) in waiting.by_ref().take(width - running.len()) {
                match self.start(position, id, work.clone(), sender.clone()) {
                    Ok(job) => running.push(job),
                    Err(error) => done.push((position, Err(error.into()))),
                }
            }
            if let Ok((position, result)) = receiver.recv_timeout(TICK)
                && let Some(at) = running.iter().position(|job| job.position == position)
            {
                running.swap_remove(at);
                done.push((position, result.unwrap_or_else(|panic| panic::resume_unwind(panic))));
            }
            for late in running.extract_if(.., |job| job.start.elapsed() > limit) {
                done.push((late.position, Err(too_long(limit).into())));
            }
            progress(done.len());
        }
        done.sort_by_key(|(position, _)| *position);
        Ok(done.into_iter().map(|(position, result)| (ids[position], result)).collect())
    }

    /// A lone operation holds up no other, so it may take any time.
    fn limit(&self) -> Duration {
        match self.document.operations().len() {
            1 => Duration::MAX,
            _ => self.time_limit.saturating_add(self.options.time_limit.unwrap_or_default()),
        }
    }

    /// How many operations are worked on at once. A long search uses every core by itself.
    fn width(&self) -> usize {
        let Options { choices, time_limit, threads, .. } = &self.options;
        if choices.effort == Some(Effort::Max) || time_limit.is_some() {
            return 1;
        }
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        threads.unwrap_or(cores).min(cores).min(MOST_AT_ONCE)
    }

    fn start<T: Send + 'static, E: From<Error> + Send + 'static>(
        &self,
        position: usize,
        id: &str,
        work: Arc<impl Fn(Spec, &Options) -> Result<T, E> + Send + Sync + 'static>,
        sender: mpsc::Sender<(usize, thread::Result<Result<T, E>>)>,
    ) -> Result<Job, Error> {
        let job = Job { position, start: Instant::now(), stop: Arc::default() };
        let (id, options) = (id.to_owned(), self.options.clone().monitor(job.stop.clone()));
        let document = self.document.shared();
        let started = thread::Builder::new().spawn(move || {
            let how = ReadOptions { all_but: Some(&document.skipped), ..ReadOptions::default() };
            let task = || with_room(|| work(document.spec_in(Some(&id), how)?, &options));
            let task = || interruptible(options.stop_signal(), task);
            // Nobody listens once the batch has ended.
            let _ = sender.send((position, panic::catch_unwind(AssertUnwindSafe(task))));
        });
        match started {
            Ok(_) => Ok(job),
            Err(error) => Err(Error::plain(format!("cannot start a thread: {error}"), "")),
        }
    }
}

fn too_long(limit: Duration) -> Error {
    Error::plain(
        format!("this operation was not done within {} s", limit.as_secs_f64()),
        "name it as the one operation, which has no time limit, or skip it",
    )
}
