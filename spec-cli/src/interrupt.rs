//! Turns a signal to end into a request to stop, so that a command can end what it started.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use casewise::Monitor;
use signal_hook::consts::{SIGINT, SIGTERM};

#[cfg(unix)]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[SIGINT, SIGTERM];

/// From now on, Ctrl-C and its kin only make the monitor say to stop.
///
/// A second one does no more than the first, since quitting at once would leave children behind.
pub fn watch() -> Arc<dyn Monitor> {
    let flag = Arc::<AtomicBool>::default();
    for &signal in SIGNALS {
        if let Err(error) = signal_hook::flag::register(signal, flag.clone()) {
            log::debug!("signal {signal} will quit at once: {error}");
        }
    }
    Arc::new(Signalled(flag))
}

struct Signalled(Arc<AtomicBool>);

impl Monitor for Signalled {
    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
