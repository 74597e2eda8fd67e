//! A server's process, from its start to the end of everything that it started.

use std::ffi::OsStr;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use futures::FutureExt;
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::diagnostics::SharedRecord;
use super::inbox::Inbox;
use super::stdio::{self, Pipes};
use super::target::Command;
use super::{Diagnostics, OpenError, Secrets};

/// How long a process has to end after its input closes, and again after SIGTERM.
const GRACE: Duration = Duration::from_secs(1);
const QUEUE: usize = 1024;

#[cfg(not(windows))]
const INHERITED: &[&str] = &["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
#[cfg(windows)]
const INHERITED: &[&str] = &[
    "APPDATA",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PATH",
    "PATHEXT",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "USERNAME",
    "USERPROFILE",
];

pub(super) struct Process {
    record: SharedRecord,
    /// Dropping the sender tells the task to end the process.
    supervisor: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Process {
    pub fn start(
        command: &Command,
        inbox: Inbox,
        secrets: &Secrets,
    ) -> Result<(Process, Pipes), OpenError> {
        let failure = |error| cannot_start(command, &error, secrets);
        let mut child = spawn(command).map_err(failure)?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            return Err(failure(io::ErrorKind::BrokenPipe.into()));
        };
        let record = SharedRecord::default();
        let (outgoing, to_write) = mpsc::channel(QUEUE);
        let (read, incoming) = mpsc::channel(1);
        let supervisor = Supervisor {
            child,
            stdin: tokio::spawn(stdio::write(stdin, to_write)),
            stdout: tokio::spawn(stdio::read_stdout(stdout, inbox.clone(), record.clone(), read)),
            stderr: tokio::spawn(stdio::read_stderr(stderr, record.clone())),
            inbox: inbox.clone(),
            record: record.clone(),
        };
        let (stop, stopped) = oneshot::channel();
        let supervisor = Some((stop, tokio::spawn(supervisor.run(stopped))));
        Ok((Process { record, supervisor }, Pipes { inbox, outgoing, incoming }))
    }

    pub async fn end(&mut self) {
        if let Some((stop, supervisor)) = self.supervisor.take() {
            drop(stop);
            let _ = supervisor.await;
        }
    }

    pub fn diagnostics(&self, secrets: &Secrets) -> Diagnostics {
        self.record.lock().diagnostics(secrets)
    }
}

struct Supervisor {
    child: Box<dyn ChildWrapper>,
    stdin: JoinHandle<()>,
    stdout: JoinHandle<()>,
    stderr: JoinHandle<()>,
    inbox: Inbox,
    record: SharedRecord,
}

impl Supervisor {
    async fn run(self, stopped: oneshot::Receiver<()>) {
        let Supervisor { mut child, stdin, stdout, stderr, inbox, record } = self;
        let stdout = stdout.map(drop).shared();
        let drained = futures::future::join(stdout.clone(), stderr.map(drop)).shared();
        // The inner child is the process alone: the wrapper may wait for its whole group.
        let ended_by_us = tokio::select! {
            biased;
            _ = child.inner_mut().wait() => false,
            () = stdout => false,
            _ = stopped => true,
        };
        stdin.abort();
        let ended_alone = timeout(GRACE, child.inner_mut().wait()).await.is_ok();
        // These signals reach the whole group, and fail only if nobody is left in it.
        #[cfg(unix)]
        if child.signal(nix::sys::signal::Signal::SIGTERM as i32).is_ok() {
            let _ =
                timeout(GRACE, futures::future::join(drained.clone(), child.inner_mut().wait()))
                    .await;
        }
        let _ = child.start_kill();
        let status = timeout(GRACE, child.inner_mut().wait()).await;
        let _ = timeout(GRACE, drained).await;
        let mut record = record.lock();
        record.status = status.ok().and_then(Result::ok);
        record.ended_by_us = ended_by_us;
        let closed = "the server closed its standard output";
        inbox.lose(if ended_alone { record.ending() } else { closed.to_owned() });
    }
}

fn spawn(command: &Command) -> io::Result<Box<dyn ChildWrapper>> {
    match spawn_program(&command.program, command) {
        // `npx` and its kin are batch files there, which a search of PATH passes over.
        Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::NotFound => {
            let mut batch = command.program.clone();
            batch.push(".cmd");
            spawn_program(&batch, command)
        }
        spawned => spawned,
    }
}

fn spawn_program(program: &OsStr, command: &Command) -> io::Result<Box<dyn ChildWrapper>> {
    let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut process = tokio::process::Command::new(program);
    process.args(&command.arguments).env_clear().envs(inherited).envs(&command.variables);
    process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = &command.folder {
        process.current_dir(folder);
    }
    let mut process = CommandWrap::from(process);
    process.wrap(KillOnDrop);
    #[cfg(unix)]
    process.wrap(process_wrap::tokio::ProcessGroup::leader());
    #[cfg(windows)]
    process.wrap(process_wrap::tokio::JobObject);
    process.spawn()
}

fn cannot_start(command: &Command, error: &io::Error, secrets: &Secrets) -> OpenError {
    let program = secrets.redact(&command.program.to_string_lossy());
    if let Some(folder) = command.folder.as_ref().filter(|folder| !folder.is_dir()) {
        let message = format!("cannot start `{program}`: {} is no folder", folder.display());
        return OpenError::new(secrets.redact(&message), "name a working folder that exists");
    }
    let hint = match error.kind() {
        io::ErrorKind::NotFound if program.contains(' ') => {
            "give the program and each argument separately; no shell splits them"
        }
        io::ErrorKind::NotFound => "check its spelling, and that it is on PATH",
        _ => "check that it is a program; a script needs its interpreter, such as `node`, first",
    };
    OpenError::new(format!("cannot start `{program}`: {error}"), hint)
}
