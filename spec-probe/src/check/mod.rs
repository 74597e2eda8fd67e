//! The health check: connect, list what the server offers, try what is safe, and disconnect.

mod arguments;
mod error;
mod offers;
mod report;
mod text;
mod trials;

use std::sync::Arc;
use std::time::{Duration, Instant};

use casewise::Monitor;

pub(crate) use arguments::fits;
pub use report::CheckReport;

use crate::connection::{Connection, Target};
use crate::overview::{self, Overview};
use error::CheckError;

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

    fn examine(
        self,
        connection: &mut Connection,
        report: &mut CheckReport,
    ) -> Result<(), CheckError> {
        report.offers.list(connection, self.timeout)?;
        if let (Some(trials), Some(overview)) = (&mut report.trials, &mut report.connection) {
            let tried = trials.run(connection, &report.offers, self.timeout);
            overview.statistics = trials.statistics();
            tried?;
        }
        Ok(())
    }
}
