//! A server's process, and the task that watches over it.

use std::io;
use std::process::Stdio;

use casewise_system::child::{AsyncChild, spawn_async};
use futures::FutureExt;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;

use super::diagnostics::SharedOutputLog;
use super::inbox::Inbox;
use super::process_tree::ProcessTree;
use super::stdio::{self, Pipes};
use super::target::Command;
use super::{OpenError, ProcessOutput, Secrets};
use crate::command_line;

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
    log: SharedOutputLog,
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
        let log = SharedOutputLog::default();
        let (outgoing, to_write) = mpsc::channel(QUEUE);
        let (read, incoming) = mpsc::channel(1);
        let supervisor = Supervisor {
            tree: ProcessTree::new(child, &stdout, &stderr),
            stdin: tokio::spawn(stdio::write(stdin, to_write)),
            stdout: tokio::spawn(stdio::read_stdout(stdout, inbox.clone(), log.clone(), read)),
            stderr: tokio::spawn(stdio::read_stderr(stderr, log.clone())),
            inbox: inbox.clone(),
            log: log.clone(),
        };
        let (stop, stopped) = oneshot::channel();
        let supervisor = Some((stop, tokio::spawn(supervisor.run(stopped))));
        Ok((Process { log, supervisor }, Pipes { inbox, outgoing, incoming }))
    }

    pub async fn end(&mut self) {
        if let Some((stop, supervisor)) = self.supervisor.take() {
            drop(stop);
            let _ = supervisor.await;
        }
    }

    pub fn diagnostics(&self, secrets: &Secrets) -> ProcessOutput {
        self.log.lock().diagnostics(secrets)
    }
}

struct Supervisor {
    tree: ProcessTree,
    stdin: JoinHandle<()>,
    stdout: JoinHandle<()>,
    stderr: JoinHandle<()>,
    inbox: Inbox,
    log: SharedOutputLog,
}

impl Supervisor {
    async fn run(self, stopped: oneshot::Receiver<()>) {
        let Supervisor { mut tree, stdin, stdout, stderr, inbox, log } = self;
        let stdout = stdout.map(drop).shared();
        let drained = futures::future::join(stdout.clone(), stderr.map(drop)).map(drop).shared();
        let ended_by_us = tokio::select! {
            biased;
            _ = tree.wait() => false,
            () = stdout => false,
            _ = stopped => true,
        };
        let shutdown = tree.end(|| stdin.abort(), drained).await;
        let mut log = log.lock();
        log.status = shutdown.status;
        log.ended_by_us = ended_by_us;
        let closed = "the server closed its standard output";
        inbox.lose(if shutdown.was_forced { closed.to_owned() } else { log.ending() });
    }
}

fn spawn(command: &Command) -> io::Result<AsyncChild> {
    let path = command.variables.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    let path = path.map(|(_, value)| value.as_os_str());
    let program = command_line::program(&command.program, path, command.folder.as_deref());
    let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut process = tokio::process::Command::new(program);
    process.args(&command.arguments).env_clear().envs(inherited).envs(&command.variables);
    process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    if let Some(folder) = &command.folder {
        process.current_dir(folder);
    }
    spawn_async(process)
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
