//! Ends a server's process, and everything that it started.

use std::process::ExitStatus;
use std::time::Duration;

use casewise_system::child::AsyncChild;
use tokio::process::{ChildStderr, ChildStdout};
use tokio::time::timeout;

/// How long processes have to end after the input closes, and again after SIGTERM.
const GRACE: Duration = Duration::from_secs(1);
/// How long pipes may take to close once their holders are killed.
const SETTLING: Duration = Duration::from_millis(250);

/// The server with its process group, or on Windows its job.
pub(super) struct ProcessTree {
    child: AsyncChild,
    #[cfg(unix)]
    detached: super::detached::Detached,
}

pub(super) struct Shutdown {
    pub status: Option<ExitStatus>,
    /// Whether the server needed a signal.
    pub was_forced: bool,
}

impl ProcessTree {
    #[cfg(unix)]
    pub fn new(child: AsyncChild, stdout: &ChildStdout, stderr: &ChildStderr) -> ProcessTree {
        use std::os::fd::AsRawFd;
        let outputs = [stdout.as_raw_fd(), stderr.as_raw_fd()];
        ProcessTree { detached: super::detached::Detached::of(child.id(), outputs), child }
    }

    #[cfg(not(unix))]
    pub fn new(child: AsyncChild, _: &ChildStdout, _: &ChildStderr) -> ProcessTree {
        ProcessTree { child }
    }

    /// Waits for the server alone, where the wrapper might wait for its whole group.
    pub async fn wait(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().wait().await.ok()
    }

    /// `drained` is ready once nobody holds the server's output open.
    pub async fn end(
        &mut self,
        close_input: impl FnOnce(),
        drained: impl Future<Output = ()> + Clone,
    ) -> Shutdown {
        #[cfg(unix)]
        self.detached.note_descendants();
        close_input();
        let was_forced = timeout(GRACE, self.wait()).await.is_err();
        // These signals reach the whole group, and fail only if nobody is left in it.
        #[cfg(unix)]
        if self.child.signal(nix::sys::signal::Signal::SIGTERM as i32).is_ok() {
            let _ = timeout(GRACE, futures::future::join(drained.clone(), self.wait())).await;
        }
        let _ = self.child.start_kill();
        #[cfg(unix)]
        self.detached.kill_descendants();
        let status = timeout(GRACE, self.wait()).await.ok().flatten();
        if timeout(SETTLING, drained.clone()).await.is_err() {
            #[cfg(unix)]
            self.detached.kill_pipe_holders();
            let _ = timeout(SETTLING, drained).await;
        }
        Shutdown { status, was_forced }
    }
}
