//! The runtime of one connection.
//!
//! A caller runs it on its own thread, since a hand-over to another would cost more than a quick
//! server takes to answer. Between calls a keeper runs it, so that the server's streams are drained.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Builder, Runtime};
use tokio::sync::Notify;

/// The time without a call after which the keeper takes over.
const IDLE: Duration = Duration::from_millis(20);

pub(super) struct Background(Arc<Shared>);

struct Shared {
    /// Absent only while it is dropped.
    runtime: Option<Runtime>,
    is_wanted: Notify,
    has_ended: AtomicBool,
}

impl Background {
    pub fn start() -> io::Result<Background> {
        let runtime = Some(Builder::new_current_thread().enable_all().build()?);
        let shared =
            Arc::new(Shared { runtime, is_wanted: Notify::new(), has_ended: false.into() });
        let kept = shared.clone();
        thread::Builder::new().spawn(move || {
            while !kept.has_ended.load(Ordering::Acquire) {
                thread::sleep(IDLE);
                // After a call in that time, this returns at once.
                kept.block_on(kept.is_wanted.notified());
            }
        })?;
        Ok(Background(shared))
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.is_wanted.notify_one();
        self.0.block_on(work)
    }
}

impl Shared {
    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.as_ref().expect("it is there until the drop").block_on(work)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.0.has_ended.store(true, Ordering::Release);
        self.0.is_wanted.notify_one();
    }
}

impl Drop for Shared {
    /// Does not wait for a name lookup, which cannot be cancelled.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
