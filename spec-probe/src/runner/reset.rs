//! The command that puts a server's state back before a run.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};

use casewise::Monitor;
use casewise_system::child::Child;

use crate::command_line;
use crate::connection::{ProcessOutput, Secrets};
use crate::test_error::{ErrorCode, TestError};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(5);
const TAIL_BYTES: u64 = 8 << 10;
const TAIL_LINES: usize = 5;

/// A program and its arguments. No shell is involved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ResetCommand {
    program: String,
    arguments: Vec<String>,
}

/// Splits at white space. Quotes count only around a whole word, and backslashes never, so that
/// `require('fs')` and `C:\tools` arrive as they do from MCPeak.
impl FromStr for ResetCommand {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<ResetCommand, &'static str> {
        let mut words = Vec::new();
        let mut rest = line.trim();
        while let Some(first) = rest.chars().next() {
            let (word, after) = match first {
                '"' | '\'' => rest[1..].split_once(first).ok_or("close its quote")?,
                _ => rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len())),
            };
            if after.starts_with(|c: char| !c.is_whitespace()) {
                return Err("put a space after a closing quote");
            }
            words.push(word.to_owned());
            rest = after.trim_start();
        }
        let mut words = words.into_iter();
        let program = words.next().filter(|program| !program.is_empty()).ok_or("name a program")?;
        Ok(ResetCommand { program, arguments: words.collect() })
    }
}

impl ResetCommand {
    /// An interruption is no error: the run that follows sees it too, and reports it.
    pub(super) fn run(&self, monitor: &dyn Monitor, secrets: &Secrets) -> Result<(), TestError> {
        let failure = |what: String, stderr: String| {
            let message = secrets.redact(&format!("the reset command `{}` {what}", self.program));
            let output =
                ProcessOutput { stderr: secrets.redact(&stderr), ..ProcessOutput::default() };
            let hint = format!(
                "check it by hand; it runs without a shell\n{}",
                output.describe(TAIL_LINES)
            );
            TestError::new(ErrorCode::ResetCommand, message, hint)
        };
        let cannot_run =
            |error: io::Error| failure(format!("cannot be run: {error}"), String::new());
        // A pipe would stay open for as long as a service that the command leaves running.
        let mut stderr = tempfile::tempfile().map_err(cannot_run)?;
        let mut child = self.spawn(&stderr).map_err(cannot_run)?;
        let start = Instant::now();
        let what = loop {
            match child.try_wait().map_err(cannot_run)? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => break format!("failed ({status})"),
                None if monitor.should_stop() => {
                    child.kill_all();
                    return Ok(());
                }
                None if start.elapsed() > TIME_LIMIT => {
                    child.kill_all();
                    break format!("did not end within {} s", TIME_LIMIT.as_secs());
                }
                None => std::thread::sleep(POLL),
            }
        };
        Err(failure(what, tail(&mut stderr).unwrap_or_default()))
    }

    fn spawn(&self, stderr: &File) -> io::Result<Child> {
        let mut command = Command::new(command_line::program(self.program.as_ref(), None, None));
        command.args(&self.arguments);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.try_clone()?);
        Child::spawn(command)
    }
}

fn tail(file: &mut File) -> io::Result<String> {
    let start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    let mark = if start > 0 { "…" } else { "" };
    Ok(format!("{mark}{}", String::from_utf8_lossy(&bytes)))
}

#[cfg(test)]
mod tests {
    use super::ResetCommand;

    #[test]
    fn quotes_count_only_around_a_word() {
        let command: ResetCommand = r#" "C:\a b\x"  -e require('fs') 'c "d"' "#.parse().unwrap();
        assert_eq!(command.program, r"C:\a b\x");
        assert_eq!(command.arguments, ["-e", "require('fs')", r#"c "d""#]);
        for line in ["", " ", "\"\" a", "\"a", "'a'b"] {
            assert!(line.parse::<ResetCommand>().is_err(), "{line}");
        }
    }
}
