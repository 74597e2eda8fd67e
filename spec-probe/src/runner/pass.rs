//! One pass through a suite: its cases in order, on one connection unless the suite restarts.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;

use super::catalog::Catalog;
use super::check::{self, Call};
use super::ending::{Ending, describe_process};
use super::evidence::Evidence;
use super::exchange::{ControlReply, ToolMemory};
use super::job::Job;
use super::outcome::{Diagnostic, Outcome, Status, StepResult, StopReason};
use super::redaction::Redactor;
use super::reply::Reply;
use super::restart_budget::RestartBudget;
use crate::connection::{CallError, Connection, OpenError, ProcessOutput};
use crate::suite::{Case, DEFAULT_TIMEOUT_MS, Input};
use crate::test_error::{ErrorCode, TestError};

/// Long enough for `npx` or `uvx` to install a server.
pub(crate) const START_TIMEOUT: Duration = Duration::from_secs(30);
/// How many of the processes that a run gave up are kept for its diagnostics.
const MOST_ENDINGS: usize = 5;

/// A log line comes through another pipe than the reply, and may be later.
const LOG_DELAY: Duration = Duration::from_millis(50);

/// Sees each response, with the index of its case.
type Observer<'a> = dyn FnMut(usize, &Value) -> Result<(), TestError> + 'a;

#[derive(Default)]
pub(super) struct Pass {
    /// One for each case.
    pub outcomes: Vec<Outcome>,
    pub stop: Option<StopReason>,
    pub catalog: Catalog,
    pub endings: Vec<Ending>,
    /// What the server had printed by the first case that it answered wrongly.
    pub first_failure: Option<Ending>,
    /// Why a suite that restarts its server stopped all the same.
    pub remark: Option<String>,
}

impl Pass {
    pub fn is_aborted(&self) -> bool {
        matches!(self.stop, Some(StopReason::AbortSignal { .. }))
    }

    pub fn is_passed(&self) -> bool {
        self.outcomes
            .iter()
            .all(|outcome| matches!(outcome.status(), Status::Passed | Status::Skipped))
    }

    /// Fails the latest case that has run, for a problem of the HTTP session.
    pub fn charge_session(&mut self, problem: &str, hint: &str, redactor: &Redactor) {
        let has_run = |outcome: &&mut Outcome| outcome.operation.status != Status::NotRun;
        if let Some(outcome) = self.outcomes.iter_mut().rfind(has_run) {
            // A rendered error has a gutter, `|` and `=`, which one line has no use for.
            let lines = problem.lines().map(|line| line.trim_start_matches([' ', '|', '=']));
            let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
            let message = redactor.text(&lines.join("; "));
            outcome.spoil(Diagnostic::new("EXTERNAL_SESSION_FAILED", message, hint));
        }
    }
}

/// Resets the server's state if that is asked for, and sends every case.
pub(super) fn run(job: &Job, observer: &mut Observer) -> Result<Pass, TestError> {
    let Job { suite, target, settings, .. } = *job;
    if let Some(reset) = &settings.reset {
        reset.run(&*settings.monitor, target.secrets())?;
    }
    let (evidence, restart_budget) = (Evidence::default(), RestartBudget::default());
    let mut walk = Walk {
        job,
        connection: None,
        pass: Pass::default(),
        evidence,
        restart_budget,
        memories: BTreeMap::new(),
    };
    match walk.connect() {
        Err(error) if !error.is_cancelled => {
            let process = describe_process(&error.diagnostics, settings.stderr_lines);
            let hint = format!("{}\n{process}", error.hint);
            return Err(TestError::new(ErrorCode::Connection, error.message, hint));
        }
        // The loop below sees the interruption too, and runs no case.
        Err(_) => {}
        Ok(()) => settings.session.iter().try_for_each(|session| session.check_hooked())?,
    }
    walk.list_tools();
    for (index, case) in suite.cases.iter().enumerate() {
        if walk.pass.stop.is_none() && settings.monitor.should_stop() {
            walk.pass.stop = Some(StopReason::AbortSignal { case_id: None });
        }
        let outcome = walk.run_case(index, case, observer)?;
        walk.note_first_failure(case, &outcome);
        walk.pass.outcomes.push(outcome);
        walk.charge_misses();
    }
    walk.disconnect(None);
    walk.charge_misses();
    let Walk { mut pass, evidence, .. } = walk;
    evidence.settle(suite, &pass.catalog, &mut pass.outcomes);
    Ok(pass)
}

struct Walk<'a> {
    job: &'a Job<'a>,
    connection: Option<Connection>,
    pass: Pass,
    evidence: Evidence<'a>,
    restart_budget: RestartBudget<'a>,
    memories: BTreeMap<&'a str, ToolMemory>,
}

impl<'a> Walk<'a> {
    fn connect(&mut self) -> Result<(), OpenError> {
        let Job { target, settings, .. } = *self.job;
        self.connection = Some(Connection::open(target, START_TIMEOUT, settings.monitor.clone())?);
        Ok(())
    }

    /// The list only adds to what is said of the cases, so they run without it too.
    fn list_tools(&mut self) {
        let timeout = self.job.suite.default_timeout_ms.unwrap_or(0).max(DEFAULT_TIMEOUT_MS);
        if let Some(connection) = &mut self.connection {
            let tools = connection.list_tools(Duration::from_millis(timeout));
            self.pass.catalog = Catalog::new(tools.unwrap_or_default());
        }
    }

    fn disconnect(&mut self, case: Option<&Case>) -> ProcessOutput {
        let Some(connection) = self.connection.take() else { return ProcessOutput::default() };
        let diagnostics = connection.close();
        if case.is_none() || self.pass.endings.len() < MOST_ENDINGS {
            let case_id = case.map(|case| case.id.clone());
            self.pass.endings.push(Ending { case_id, diagnostics: diagnostics.clone() });
        }
        diagnostics
    }

    /// By the end of the run, later cases will have pushed its traceback out of the last lines.
    fn note_first_failure(&mut self, case: &Case, outcome: &Outcome) {
        let is_wrong_answer = outcome.status() == Status::Failed && outcome.reply.is_some();
        if let Some(connection) = &self.connection
            && is_wrong_answer
            && self.job.target.is_command()
            && self.pass.first_failure.is_none()
        {
            std::thread::sleep(LOG_DELAY);
            let stderr = connection.diagnostics().stderr;
            let diagnostics = ProcessOutput { stderr, ..ProcessOutput::default() };
            self.pass.first_failure = Some(Ending { case_id: Some(case.id.clone()), diagnostics });
        }
    }

    /// Fails the latest case for the calls that a replay has refused since the one before. So the
    /// first case answers for the server's start, and the last for its end.
    fn charge_misses(&mut self) {
        let session = self.job.settings.session.as_ref();
        if let Some(misses) = session.and_then(|session| session.take_misses()) {
            let hint =
                "if the server's calls have changed, record them again with --record-session";
            self.pass.charge_session(&misses, hint, &self.job.redactor);
        }
    }

    fn run_case(
        &mut self,
        index: usize,
        case: &'a Case,
        observer: &mut Observer,
    ) -> Result<Outcome, TestError> {
        let (suite, redactor) = (self.job.suite, &self.job.redactor);
        let Some(connection) = self.connection.as_mut().filter(|_| self.pass.stop.is_none()) else {
            return Ok(Outcome::unanswered(case, StepResult::plain(Status::NotRun)));
        };
        if let Some(objection) = self.restart_budget.objection(case) {
            let hint = "it runs again once the earlier cases pass";
            let diagnostic = Diagnostic::new("CASE_SPARED", objection, hint);
            return Ok(Outcome::unanswered(case, StepResult::with(Status::NotRun, diagnostic)));
        }
        let Some((tool, listed)) = case.call() else {
            return Ok(
                match connection.list_tools(Duration::from_millis(suite.timeout_ms(case))) {
                    Ok(tools) => {
                        observer(index, &tools.as_slice().into())?;
                        check::listing(case, &tools, redactor)
                    }
                    Err(error) => self.fail(case, &error),
                },
            );
        };
        let mut memory = self.memories.remove(tool).unwrap_or_default();
        let exchange = memory.exchange(case, &mut |input| self.send(case, tool, input));
        self.memories.insert(tool, memory);
        let mut exchange = match exchange {
            Ok(exchange) => exchange,
            Err(unanswered) => return Ok(*unanswered),
        };
        if let Reply::Result(result) = &exchange.reply {
            observer(index, result)?;
        }
        let (additions, catalog) = (&suite.additions, &self.pass.catalog);
        let (input, reply) = (exchange.renewed.as_ref().unwrap_or(listed), &exchange.reply);
        let mut outcome = Call { case, tool, input, reply, additions, catalog, redactor }.outcome();
        outcome.is_control_accepted = exchange.control.as_ref().map(ControlReply::is_accepted);
        outcome.renewed = exchange.renewed.take();
        self.evidence.add(index, case, exchange, redactor);
        Ok(outcome)
    }

    /// One of the case's calls. The error is the outcome of one that gets no reply.
    fn send(&mut self, case: &'a Case, tool: &str, input: &Input) -> Result<Reply, Box<Outcome>> {
        let Some(connection) = &mut self.connection else {
            return Err(Outcome::unanswered(case, StepResult::plain(Status::NotRun)).into());
        };
        let timeout = Duration::from_millis(self.job.suite.timeout_ms(case));
        let reply = match connection.call_tool(tool, input.clone().into(), timeout) {
            Ok(result) => Reply::Result(result),
            Err(CallError::Rpc { code, message, .. }) => Reply::Error { code, message },
            Err(error) => return Err(self.fail(case, &error).into()),
        };
        self.restart_budget.answered(case);
        Ok(reply)
    }

    fn fail(&mut self, case: &'a Case, error: &CallError) -> Outcome {
        let redactor = &self.job.redactor;
        let case_id = case.id.clone();
        match error {
            CallError::Cancelled => {
                self.pass.stop = Some(StopReason::AbortSignal { case_id: Some(case_id) });
                let diagnostic =
                    Diagnostic::new("RUN_ABORTED", "the run was interrupted", "run it again");
                Outcome::unanswered(case, StepResult::with(Status::Cancelled, diagnostic))
            }
            CallError::Timeout => {
                self.restart_budget.timed_out(case);
                self.disconnect(Some(case));
                self.restart_or(StopReason::Timeout { case_id });
                let message =
                    format!("no reply came within {} ms", self.job.suite.timeout_ms(case));
                let hint = "if the tool needs longer, raise the case's `timeoutMs`";
                let diagnostic = Diagnostic::new("CASE_TIMEOUT", message, hint);
                Outcome::unanswered(case, StepResult::with(Status::TimedOut, diagnostic))
            }
            CallError::Lost(how) => {
                self.restart_budget.crashed(case);
                let ProcessOutput { exit_code, signal, .. } = self.disconnect(Some(case));
                let is_command = self.job.target.is_command();
                let cause = if is_command { "processExited" } else { "transportFailed" };
                self.restart_or(StopReason::ConnectionLost { case_id, cause, exit_code, signal });
                let hint = match is_command {
                    true => "see the server's standard error",
                    false => "see the server's own log, and check that it is still running",
                };
                check::failed_operation(case, how, hint, redactor)
            }
            other => {
                let hint = other.hint().unwrap_or("check the server's log");
                check::failed_operation(case, &other.to_string(), hint, redactor)
            }
        }
    }

    fn restart_or(&mut self, stop: StopReason) {
        let suite = self.job.suite;
        if !suite.additions.restart {
            self.pass.stop = Some(stop);
        } else if self.restart_budget.is_spent() {
            self.pass.remark = Some("the server crashed or timed out too often in a row".into());
            self.pass.stop = Some(stop);
        } else if self.pass.outcomes.len() + 1 < suite.cases.len()
            && let Err(error) = self.connect()
            && !error.is_cancelled
        {
            self.pass.remark = Some(format!("the server did not come back: {error}"));
            self.pass.stop = Some(stop);
        }
    }
}
