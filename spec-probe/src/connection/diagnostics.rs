//! What a server's process showed besides its replies, kept to a fixed size.

use std::collections::VecDeque;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use casewise::error::wording::{excerpt, printable_line};

use super::secrets::Secrets;

const MOST_STDERR_BYTES: usize = 64 << 10;
const MOST_NOISE_LINES: usize = 10;
/// A line is kept longer than it is shown, so that secrets are removed before the cut.
const KEPT_LINE_BYTES: usize = 8 << 10;
const SHOWN_LINE_BYTES: usize = 500;

/// How a server's process ended, and what it printed. It is empty for a URL, and holds no secret.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProcessOutput {
    /// Its exit code, if it has exited.
    pub exit_code: Option<i32>,
    /// The signal that ended it, such as `SIGKILL`.
    pub signal: Option<String>,
    /// Whether it ran until we disconnected, so that its end is no crash.
    pub ended_by_us: bool,
    /// The last 64 KiB of its standard error.
    pub stderr: String,
    /// The first lines on its standard output that were no protocol messages.
    pub noise: Vec<String>,
    /// How many such lines there were.
    pub noise_count: u64,
}

impl ProcessOutput {
    /// How much of standard error is shown where the user has not said.
    pub const STDERR_LINES: usize = 20;

    /// Whether the process ended on its own.
    pub fn crashed(&self) -> bool {
        !self.ended_by_us && (self.exit_code.is_some() || self.signal.is_some())
    }

    /// The last lines of standard error, each cut to a readable length.
    pub fn stderr_tail(&self, lines: usize) -> Vec<String> {
        let shown = |line: &str| excerpt(line.as_bytes(), SHOWN_LINE_BYTES);
        let last = self.stderr.trim_end().lines().rev().take(lines);
        let mut tail: Vec<_> = last.map(shown).collect();
        tail.reverse();
        tail
    }

    /// The noise and the last lines of standard error, for people. It is empty if there is neither.
    pub fn describe(&self, stderr_lines: usize) -> String {
        let mut text = String::new();
        let mut section = |title: &str, lines: &[String]| {
            if !lines.is_empty() {
                text += &format!("{title}:\n");
                text.extend(lines.iter().map(|line| format!("  | {}\n", printable_line(line))));
            }
        };
        let noise = format!("Lines on standard output that are not MCP ({})", self.noise_count);
        section(&noise, &self.noise);
        section("The end of standard error", &self.stderr_tail(stderr_lines));
        text
    }
}

#[derive(Clone, Default)]
pub(super) struct SharedOutputLog(Arc<Mutex<OutputLog>>);

impl SharedOutputLog {
    pub fn lock(&self) -> MutexGuard<'_, OutputLog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What is gathered while the process runs.
#[derive(Default)]
pub(super) struct OutputLog {
    pub status: Option<ExitStatus>,
    pub ended_by_us: bool,
    stderr: VecDeque<u8>,
    stderr_truncated: bool,
    noise: Vec<String>,
    noise_count: u64,
}

impl OutputLog {
    pub fn add_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend(bytes);
        let excess = self.stderr.len().saturating_sub(MOST_STDERR_BYTES);
        self.stderr.drain(..excess);
        self.stderr_truncated |= excess > 0;
    }

    pub fn add_noise(&mut self, line: &[u8]) {
        self.noise_count = self.noise_count.saturating_add(1);
        if self.noise.len() < MOST_NOISE_LINES {
            self.noise.push(excerpt(line, KEPT_LINE_BYTES));
        }
    }

    /// As in "the server exited with code 3".
    pub fn ending(&self) -> String {
        match (self.status.and_then(|status| status.code()), self.status.and_then(signal)) {
            (Some(code), _) => format!("the server exited with code {code}"),
            (None, Some(signal)) => format!("the server was ended by {signal}"),
            (None, None) => "the server ended".to_owned(),
        }
    }

    pub fn diagnostics(&self, secrets: &Secrets) -> ProcessOutput {
        let bytes: Vec<u8> = self.stderr.iter().copied().collect();
        let mark = if self.stderr_truncated { "…" } else { "" };
        let stderr = format!("{mark}{}", String::from_utf8_lossy(&bytes));
        let shown =
            |line: &String| excerpt(secrets.redact_quote(line).as_bytes(), SHOWN_LINE_BYTES);
        ProcessOutput {
            exit_code: self.status.and_then(|status| status.code()),
            signal: self.status.and_then(signal),
            ended_by_us: self.ended_by_us,
            stderr: secrets.redact_quote(&stderr),
            noise: self.noise.iter().map(shown).collect(),
            noise_count: self.noise_count,
        }
    }
}

#[cfg(unix)]
fn signal(status: ExitStatus) -> Option<String> {
    let number = std::os::unix::process::ExitStatusExt::signal(&status)?;
    let known = nix::sys::signal::Signal::try_from(number);
    Some(known.map_or_else(|_| format!("signal {number}"), |signal| signal.as_str().to_owned()))
}

#[cfg(not(unix))]
fn signal(_: ExitStatus) -> Option<String> {
    None
}
