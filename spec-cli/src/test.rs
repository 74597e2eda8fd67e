//! `casewise test`. As in MCPeak, every failure has exit code 1, and an error has a code.

use std::path::PathBuf;
use std::sync::Arc;

use casewise_probe::{
    ErrorCode, JunitFile, ResetCommand, RunSettings, Session, Suite, Target, TestError,
};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::session::SessionFlags;
use crate::target::TargetFlags;
use crate::{interrupt, report};

/// Run a suite against an MCP server
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// A suite file, from `casewise server suite` or from MCPeak
    suite: PathBuf,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Also write JUnit XML to this file, whose folder must exist
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Replace the file of --junit even if it is read-only, or no JUnit report
    #[arg(long, requires = "junit")]
    force: bool,

    /// Run the suite again on a new connection, and report what differs
    #[arg(long)]
    determinism: bool,

    /// Run this command before each run, without a shell, for up to 60 s
    #[arg(long, value_name = "CMD")]
    reset_cmd: Option<ResetCommand>,

    /// After a failure, show this many lines of the server's standard error; 0 turns that off
    #[arg(long, value_name = "N", default_value_t = 20)]
    stderr_lines: usize,

    #[arg(long, value_name = "FILE", hide = true)]
    repair_bundle: Option<PathBuf>,

    #[command(flatten)]
    session: SessionFlags,

    #[command(flatten)]
    target: TargetFlags,
}

const EXAMPLES: &str = "\
Examples:
  casewise test weather.suite.json -- node server.mjs
  casewise test weather.suite.json --junit junit.xml --env WEATHER_API_KEY -- node server.mjs
  casewise test weather.suite.json --json --url http://localhost:3000/mcp

Exit codes: 0 every case passed or was inconclusive, 1 anything else.";

impl Test {
    pub fn run(self) -> Result<Exit, Failure> {
        let target = self.check_flags()?;
        let junit = self.junit_file()?;
        let suite = Suite::from_path(&self.suite)?;
        let is_passed = self.session.around(target, &self.target.env, |target, session| {
            self.run_and_report(&suite, target, session, junit)
        })?;
        Ok(if is_passed { Exit::Fine } else { Exit::CheckFailed })
    }

    fn check_flags(&self) -> Result<Target, TestError> {
        if self.repair_bundle.is_some() {
            let message = "--repair-bundle is for `mcpeak repair`, which Casewise does not have";
            let hint = "leave it out; the report of --json holds each failure with its input";
            return Err(TestError::new(ErrorCode::Usage, message, hint));
        }
        self.target.target().map_err(|error| TestError::coded(ErrorCode::Usage, error))
    }

    fn junit_file(&self) -> Result<Option<JunitFile>, TestError> {
        let Some(path) = &self.junit else { return Ok(None) };
        let file = JunitFile::new(path, &self.suite, self.session.file(), self.force)?;
        file.outdate()?;
        Ok(Some(file))
    }

    /// Everything from the start of the server to the last report. It says whether the run passed.
    fn run_and_report(
        &self,
        suite: &Suite,
        target: &Target,
        session: Option<Arc<Session>>,
        junit: Option<JunitFile>,
    ) -> Result<bool, TestError> {
        let settings = RunSettings {
            reset: self.reset_cmd.clone(),
            determinism: self.determinism,
            stderr_lines: self.stderr_lines,
            monitor: interrupt::watch(),
            session,
        };
        let run = suite.run(target, &settings)?;
        // Neither report is lost because the other cannot be written.
        let written = junit.map_or(Ok(()), |junit| junit.write(&run));
        let diagnostics = run.diagnostics();
        if !diagnostics.is_empty() {
            report::note(format_args!("{diagnostics}\n"));
        }
        report::result(&if self.json { run.to_json() } else { run.to_text() })
            .map_err(|failure| TestError::coded(ErrorCode::Internal, failure.text))?;
        run.notes().iter().for_each(report::note);
        written?;
        Ok(run.is_passed())
    }
}

impl From<TestError> for Failure {
    fn from(error: TestError) -> Failure {
        Failure { exit: Exit::CheckFailed, text: error.to_string() }
    }
}

/// Ends on arguments that clap refuses: MCPeak's way for `casewise test`, and clap's otherwise.
pub fn refuse(error: &clap::Error) -> Exit {
    if error.use_stderr() && std::env::args_os().nth(1).is_some_and(|command| command == "test") {
        return report::failure(TestError::coded(ErrorCode::Usage, error).into());
    }
    error.exit()
}
