//! Starts a program so that it can be ended together with all that it starts.
//!
//! The child leads a process group on Unix, and has a job object on Windows.

use std::io;
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A child for blocking code. Dropping it ends nothing, so it may leave a service running.
#[derive(Debug)]
pub struct Child(Box<dyn ChildWrapper>);

impl Child {
    /// Starts the command.
    pub fn spawn(command: Command) -> io::Result<Child> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        command.spawn().map(Child)
    }

    /// How the program itself ended, if it has. What it started may still run.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        // A job would also wait for what the program has left behind.
        if cfg!(windows) { self.0.inner_mut().try_wait() } else { self.0.try_wait() }
    }

    /// Kills the program and all that it started, and waits for that.
    pub fn kill_all(&mut self) {
        // These fail only where there is nothing left to end.
        let _ = self.0.start_kill();
        let _ = self.0.wait();
    }
}

/// A child for async code. Its signals reach the whole group, and dropping it kills it.
#[cfg(feature = "tokio")]
pub type AsyncChild = Box<dyn process_wrap::tokio::ChildWrapper>;

/// Starts the command. This needs a runtime.
#[cfg(feature = "tokio")]
pub fn spawn_async(command: tokio::process::Command) -> io::Result<AsyncChild> {
    let mut command = process_wrap::tokio::CommandWrap::from(command);
    command.wrap(process_wrap::tokio::KillOnDrop);
    #[cfg(unix)]
    command.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::tokio::JobObject);
    command.spawn()
}
