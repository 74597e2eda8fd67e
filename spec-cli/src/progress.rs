//! Watches a search: progress on a terminal, and Ctrl-C.
//!
//! Most searches end within milliseconds, so nothing is drawn and no thread is started until one
//! has gone on for a while.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use casewise::{Error, Monitor, Options, Suite};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;

use crate::exit::{Exit, Failure};
use crate::report;

const QUIET_TIME: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Runs `search`, as in `watch(options, |options| spec.generate(options))`.
///
/// The first Ctrl-C ends it with the best complete suite so far, and the second ends the process.
pub fn watch(
    options: Options,
    search: impl FnOnce(&Options) -> Result<Suite, Error>,
) -> Result<Suite, Failure> {
    let progress = Arc::new(Progress {
        start: Instant::now(),
        is_on_terminal: io::stderr().is_terminal(),
        is_interrupted: Arc::default(),
        best: Mutex::default(),
        stage: Mutex::new("starting"),
        spinner: OnceLock::new(),
    });
    if let Err(error) = catch_first_interrupt(&progress.is_interrupted) {
        log::debug!("Ctrl-C will quit at once: {error}");
    }
    let result = search(&options.monitor(progress.clone()));
    if let Some(spinner) = progress.spinner.get() {
        spinner.finish_and_clear();
    }
    // With the flag up, Ctrl-C quits again.
    let was_interrupted = progress.is_interrupted.swap(true, Ordering::Relaxed);
    match result {
        Ok(suite) if was_interrupted => {
            report::note("Interrupted: this is the best complete suite so far.");
            Ok(suite)
        }
        Err(error) if was_interrupted => Err(Failure { exit: Exit::Interrupted, ..error.into() }),
        result => Ok(result?),
    }
}

/// Shows how many of the operations are done, each time that it is told, until it is dropped.
pub fn counter(total: usize) -> impl FnMut(usize) {
    let (start, is_on_terminal) = (Instant::now(), io::stderr().is_terminal());
    let mut bar = None;
    move |done| {
        if is_on_terminal && start.elapsed() >= QUIET_TIME {
            let bar = bar.get_or_insert_with(|| {
                ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear)
            });
            bar.set_message(format!("{done} of {total} operations"));
            bar.tick();
        }
    }
}

fn catch_first_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    // Handlers run in this order, so the first one sees the flag from the second signal on.
    signal_hook::flag::register_conditional_default(SIGINT, flag.clone())?;
    signal_hook::flag::register(SIGINT, flag.clone())?;
    Ok(())
}

struct Progress {
    start: Instant,
    is_on_terminal: bool,
    is_interrupted: Arc<AtomicBool>,
    /// The latest number of cases, and its lower bound.
    best: Mutex<Option<(usize, usize)>>,
    /// What takes the time until there is a suite.
    stage: Mutex<&'static str>,
    spinner: OnceLock<ProgressBar>,
}

impl Progress {
    fn is_shown(&self) -> bool {
        self.is_on_terminal && self.start.elapsed() >= QUIET_TIME
    }

    fn spinner(&self) -> &ProgressBar {
        self.spinner.get_or_init(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
            let spinner = ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                .with_elapsed(self.start.elapsed())
                .with_message(self.message());
            spinner.enable_steady_tick(TICK);
            spinner
        })
    }

    fn message(&self) -> String {
        match self.best.lock().ok().and_then(|best| *best) {
            Some((cases, lower_bound)) => {
                format!("{cases} cases so far, lower bound {lower_bound}; Ctrl-C keeps them")
            }
            None => self.stage.lock().map_or("", |stage| *stage).to_owned(),
        }
    }
}

impl Monitor for Progress {
    fn improved(&self, cases: usize, lower_bound: usize) {
        log::debug!("{cases} cases so far, lower bound {lower_bound}");
        if let Ok(mut best) = self.best.lock() {
            *best = Some((cases, lower_bound));
        }
        if self.is_shown() {
            self.spinner().set_message(self.message());
        }
    }

    fn began(&self, doing: &'static str) {
        log::debug!("{doing}");
        if let Ok(mut stage) = self.stage.lock() {
            *stage = doing;
        }
        if self.is_shown() {
            self.spinner().set_message(self.message());
        }
    }

    fn should_stop(&self) -> bool {
        if self.is_shown() {
            self.spinner();
        }
        self.is_interrupted.load(Ordering::Relaxed)
    }
}
