//! Runs Python in bounded time, and leaves neither it nor its browsers running.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use casewise::Error;
use casewise::error::error;
use casewise_system::child::Child;
use serde::Deserialize;
use tempfile::TempDir;

use crate::setup::Setup;

const POLL: Duration = Duration::from_millis(20);
/// Beyond the page's own time: starting Python and Chromium on a busy machine.
const START_UP: Duration = Duration::from_secs(60);

/// A temporary folder through which Casewise and its Python talk.
pub(crate) struct Scratch(TempDir);

/// How Python ended by itself.
pub(crate) struct Ended {
    pub status: ExitStatus,
    pub output: String,
}

/// What Python leaves in `error.json`.
#[derive(Deserialize)]
struct PythonError {
    message: String,
    hint: String,
}

impl Scratch {
    pub fn new() -> Result<Scratch, Error> {
        // The name is short because Chromium puts a socket below it.
        let folder = tempfile::Builder::new().prefix("cw").tempdir().map_err(unusable)?;
        let scratch = Scratch(folder);
        scratch.write("start.py", include_str!("../python/start.py"))?;
        Ok(scratch)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        fs::write(self.path(name), text).map_err(unusable)
    }

    /// Its files that end so, oldest first.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.0.path()).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|found| found == extension));
        paths.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
        paths
    }

    /// The command that runs a module: `pytest`, or one in this folder.
    pub fn python(&self, setup: &Setup, module: &str) -> Result<Command, Error> {
        let mut command = Command::new(setup.python()?);
        command.arg(self.path("start.py")).arg(module);
        command.env("CASEWISE_WEB_SCRATCH", self.0.path());
        // The browser's profile goes with this folder, even if the browser is killed.
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, self.0.path())));
        command.envs(["PYTHONUTF8", "PYTHONUNBUFFERED"].map(|name| (name, "1")));
        command.env_remove("PYTHONSAFEPATH").env_remove("PWDEBUG").env_remove("DEBUG");
        Ok(command)
    }

    /// Runs the command until it ends, is cancelled, or has printed nothing for too long.
    pub fn run(&self, setup: &Setup, mut command: Command) -> Result<Ended, Error> {
        let patience = setup.timeout()? * 3 + START_UP;
        let log = self.path("output.txt");
        let file = File::create(&log).map_err(unusable)?;
        command.stdin(Stdio::null()).stdout(file.try_clone().map_err(unusable)?).stderr(file);
        log::debug!("running {command:?}");
        let mut running = Running { child: spawn(command)?, scratch: self };

        let output = || String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
        let (mut size, mut grew) = (0, Instant::now());
        let status = loop {
            if setup.monitor.should_stop() {
                return Err(error("stopped before the end", "run it again"));
            }
            if let Some(status) = running.child.try_wait().map_err(unusable)? {
                break status;
            }
            let now = fs::metadata(&log).map_or(size, |file| file.len());
            if now != size {
                (size, grew) = (now, Instant::now());
            } else if grew.elapsed() > patience {
                let seconds = patience.as_secs();
                return Err(error(
                    format!("nothing happened for {seconds} seconds\n{}", last_lines(&output())),
                    "a script of the page may never end; if it is only slow, raise \
                     CASEWISE_WEB_TIMEOUT",
                ));
            }
            sleep(POLL);
        };
        let reported = fs::read(self.path("error.json")).ok();
        match reported.and_then(|json| serde_json::from_slice(&json).ok()) {
            Some(PythonError { message, hint }) => Err(error(message, hint)),
            None => Ok(Ended { status, output: output() }),
        }
    }
}

impl Ended {
    /// The error for a child that left no result.
    pub fn failure(&self, what: &str) -> Error {
        let message = format!("{what} ({})\n{}", self.status, last_lines(&self.output));
        error(message, "see the output above")
    }
}

fn last_lines(output: &str) -> String {
    let lines: Vec<_> = output.trim_end().lines().collect();
    lines[lines.len().saturating_sub(25)..].join("\n")
}

fn unusable(cause: io::Error) -> Error {
    error(format!("cannot use a temporary folder: {cause}"), "check TMPDIR and the free space")
}

fn spawn(command: Command) -> Result<Child, Error> {
    let program = Path::new(command.get_program()).display().to_string();
    Child::spawn(command).map_err(|cause| {
        error(format!("cannot start {program}: {cause}"), "name a Python in CASEWISE_PYTHON")
    })
}

/// Dropping it ends everything that the child started.
struct Running<'a> {
    child: Child,
    scratch: &'a Scratch,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.child.kill_all();
        for note in self.scratch.files("browser") {
            if let Some(id) = fs::read_to_string(note).ok().and_then(|id| id.parse().ok()) {
                end_browser(id);
            }
        }
    }
}

/// Playwright gives Chromium a process group of its own. One that is too young to have left its
/// id ends by itself, when its pipe to Playwright closes.
#[cfg(unix)]
fn end_browser(id: i32) {
    use nix::sys::signal::{Signal, killpg};
    let group = nix::unistd::Pid::from_raw(id);
    if id > 1 && killpg(group, Signal::SIGKILL).is_ok() {
        // Until it is gone, it may still write to the folder that is about to be removed.
        let start = Instant::now();
        while killpg(group, None).is_ok() && start.elapsed() < Duration::from_secs(1) {
            sleep(POLL);
        }
    }
}

/// The job object holds Chromium too.
#[cfg(not(unix))]
fn end_browser(_: i32) {}
