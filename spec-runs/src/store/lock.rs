//! A side file that lets one recorder write at a time, and names the session that started last.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

/// A holder may be stopped, as by Ctrl-Z, and then never lets go.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(1);
const MOST_BYTES: u64 = 1024;

/// The replaced sessions that are remembered.
const MOST_REPLACED: usize = 8;

/// The session that started last.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    format_version: u32,
    #[serde(rename = "session")]
    pub id: String,
    /// Whether only the recorder that started it may write to it.
    #[serde(default)]
    pub is_private: bool,
    /// The latest sessions that another replaced before they had finished.
    #[serde(default)]
    pub replaced: Vec<String>,
}

/// Held until it is dropped, or the process dies.
pub struct Lock(File);

/// The path of a file that belongs to the graph file at `place`.
pub fn beside(place: &Path, role: &str) -> PathBuf {
    place.with_added_extension(format!("casewise-{role}"))
}

impl Lock {
    pub fn for_writing(place: &Path) -> io::Result<Lock> {
        let path = beside(place, "lock");
        if path.is_symlink() {
            return Err(io::Error::other(format!("{} is a link", path.display())));
        }
        let open =
            || File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = open().or_else(|error| match (error.kind(), path.parent()) {
            (ErrorKind::NotFound, Some(folder)) => fs::create_dir_all(folder).and_then(|()| open()),
            _ => Err(error),
        })?;
        wait(|| file.try_lock())?;
        Ok(Lock(file))
    }

    /// Reading creates nothing, and goes ahead where there is no lock to be had.
    pub fn for_reading(place: &Path) -> Option<Lock> {
        let file = File::open(beside(place, "lock")).ok()?;
        wait(|| file.try_lock_shared()).ok()?;
        Some(Lock(file))
    }

    /// The session that started last, unless the side file is new.
    pub fn session(&self) -> io::Result<Option<Session>> {
        let mut line = Vec::new();
        (&self.0).rewind()?;
        (&self.0).take(MOST_BYTES).read_to_end(&mut line)?;
        Ok(serde_json::Deserializer::from_slice(&line).into_iter().next().and_then(Result::ok))
    }

    /// Names a new session, which ends the rights of all earlier ones.
    pub fn new_session(&self, is_private: bool, was_running: bool) -> io::Result<Session> {
        let mut replaced = Vec::new();
        if let Some(last) = self.session()? {
            replaced.extend(was_running.then_some(last.id));
            replaced.extend(last.replaced);
            replaced.truncate(MOST_REPLACED);
        }
        let random = RandomState::new().hash_one((SystemTime::now(), std::process::id()));
        let session =
            Session { format_version: 1, id: format!("{random:016x}"), is_private, replaced };
        let line = serde_json::to_vec(&session)?;
        (&self.0).rewind()?;
        (&self.0).write_all(&line)?;
        self.0.set_len(line.len() as u64)?;
        self.0.sync_data()?;
        Ok(session)
    }
}

impl Drop for Lock {
    /// Closing is not enough while a child that another thread is starting shares the handle.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn wait(try_lock: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    let start = Instant::now();
    loop {
        match try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => std::thread::sleep(POLL),
            Err(TryLockError::WouldBlock) => {
                return Err(io::Error::other("another recorder has held its lock for a minute"));
            }
        }
    }
}
