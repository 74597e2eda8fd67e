//! The health check: connect, list what the server offers, try what is safe, and disconnect.

mod arguments;
mod report;
mod text;
mod trials;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use casewise::Monitor;
use serde_json::Value;

pub(crate) use arguments::fits;
pub use report::CheckReport;

use crate::Target;
use crate::connection::{CallError, Connection};
use crate::overview::{self, Overview};
use report::{Failure, Offers};

/// How far a check goes.
#[derive(Debug, Clone, Copy)]
pub struct Check {
    /// Whether to call the safe tools, read the first resource and render the first prompt.
    pub full: bool,
    /// For the start, for each list, and for each call.
    pub timeout: Duration,
}

impl Check {
    /// The time limit where the user sets none. It leaves `npx` time to fetch a package.
    pub const TIMEOUT: Duration = Duration::from_secs(30);

    /// Runs the check on a connection of its own, which is closed when this returns.
    pub fn run(self, target: &Target, monitor: Arc<dyn Monitor>) -> CheckReport {
        let start = Instant::now();
        let mut report = CheckReport::new(target, self.full);
        match Connection::open(target, self.timeout, monitor) {
            Ok(mut connection) => {
                report.connection = Some(Overview::new(target, &connection));
                report.failure = self.examine(&mut connection, &mut report).err();
                report.diagnostics = connection.close();
            }
            Err(error) => {
                report.diagnostics = (*error.diagnostics).clone();
                report.failure = Some(error.into());
            }
        }
        report.milliseconds = overview::milliseconds_since(start);
        report
    }

    fn examine(self, connection: &mut Connection, report: &mut CheckReport) -> Result<(), Failure> {
        let offers = &mut report.offers;
        let listed = self.list(connection, offers, &mut report.warnings);
        report.warnings.extend(tool_warnings(offers.tools.as_deref().unwrap_or_default()));
        listed?;
        if let (Some(trials), Some(overview)) = (&mut report.trials, &mut report.connection) {
            let tried = trials.run(connection, offers, self.timeout);
            overview.statistics = trials.statistics();
            tried?;
        }
        Ok(())
    }

    fn list(
        self,
        connection: &mut Connection,
        offers: &mut Offers,
        warnings: &mut Vec<String>,
    ) -> Result<(), Failure> {
        let mut take = |kind: &str, listed| match listed {
            Ok(items) => Ok(Some(items)),
            Err(CallError::Rpc { code: CallError::METHOD_NOT_FOUND, .. }) if kind != "tools" => {
                warnings.push(format!("the server declares {kind}, but has no `{kind}/list`"));
                Ok(Some(Vec::new()))
            }
            Err(error) => Err(Failure::of_list(kind, &error, self.timeout)),
        };
        offers.tools = take("tools", connection.list_tools(self.timeout))?;
        offers.resources = take("resources", connection.list_resources(self.timeout))?;
        offers.prompts = take("prompts", connection.list_prompts(self.timeout))?;
        Ok(())
    }
}

/// Flaws for which some clients refuse a server's whole list.
fn tool_warnings(tools: &[Value]) -> Vec<String> {
    const MOST: usize = 20;
    let (mut warnings, mut names) = (Vec::new(), BTreeSet::new());
    for tool in tools {
        let name = overview::text(&tool["name"]);
        if !names.insert(name) {
            warnings.push(format!("the tool `{name}` is listed more than once"));
        } else if tool["inputSchema"]["type"] != "object" {
            warnings.push(format!("the tool `{name}` has no `inputSchema` of type `object`"));
        }
    }
    if warnings.len() > MOST {
        let more = warnings.split_off(MOST).len();
        warnings.push(format!("{more} more tools have such flaws"));
    }
    warnings
}

/// An error in words, with the limit if it is a time-out.
pub(crate) fn describe(error: &CallError, timeout: Duration) -> String {
    match error {
        CallError::Timeout => format!("the server did not answer within {timeout:?}"),
        other => other.to_string(),
    }
}
