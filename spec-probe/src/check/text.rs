//! A check's report, for people.

use std::fmt::{self, Display, Formatter};

use casewise::error::wording::{excerpt, printable_line};

use super::report::CheckReport;
use super::trials::Trials;
use crate::connection::ProcessOutput;
use crate::json;

const MOST_LABELS: usize = 200;
const MOST_LINE_BYTES: usize = 500;

impl Display for CheckReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(connection) = &self.connection {
            let info = |key| self.line(json::text(&connection.server_info[key]));
            let identity = format!("{} {}", info("name"), info("version"));
            let identity = Some(identity.trim()).filter(|it| !it.is_empty()).unwrap_or("A server");
            let version = info("protocol_version");
            writeln!(f, "{identity}, MCP {version} over {}\n", connection.transport)?;
        }
        self.write_offers(f)?;
        if let Some(trials) = &self.trials {
            self.write_trials(f, trials)?;
        }
        if self.shows_diagnostics() {
            let lines = self.diagnostics.describe(ProcessOutput::STDERR_LINES);
            write!(f, "{lines}{}", if lines.is_empty() { "" } else { "\n" })?;
        }
        for warning in self.all_warnings() {
            writeln!(f, "warning: {}", self.line(&warning))?;
        }
        match &self.failure {
            None => writeln!(f, "The check passed."),
            Some(failure) if failure.is_cancelled => writeln!(f, "The check was interrupted."),
            Some(failure) => {
                writeln!(f, "The check failed: {}", self.line(&failure.message))?;
                writeln!(f, "  server: {}\n  help: {}", self.line(&self.server), failure.hint)
            }
        }
    }
}

impl CheckReport {
    fn write_offers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (title, items, key) in [
            ("Tools", &self.offers.tools, "name"),
            ("Resources", &self.offers.resources, "uri"),
            ("Prompts", &self.offers.prompts, "name"),
        ] {
            let Some(items) = items else { continue };
            writeln!(f, "{title}: {}", items.len())?;
            for item in items.iter().take(MOST_LABELS) {
                let label = json::text(&item[key]);
                match title {
                    "Tools" => {
                        writeln!(f, "  {}", self.line(&signature(label, &item["inputSchema"])))?
                    }
                    _ => writeln!(f, "  {}", self.line(label))?,
                }
            }
            if items.len() > MOST_LABELS {
                writeln!(f, "  and {} more", items.len() - MOST_LABELS)?;
            }
        }
        if self.offers.tools.is_some() { writeln!(f) } else { Ok(()) }
    }

    fn write_trials(&self, f: &mut Formatter<'_>, trials: &Trials) -> fmt::Result {
        let ran = trials.all().map(|(kind, trial)| match &trial.error {
            None => format!("passed   {kind} {}", trial.subject.label()),
            Some(error) => format!("FAILED   {kind} {}: {error}", trial.subject.label()),
        });
        let skipped = trials.skipped.iter();
        let skipped =
            skipped.map(|one| format!("skipped  {} {}: {}", one.kind, one.name, one.reason));
        let lines: Vec<_> = ran.chain(skipped).collect();
        match (lines.is_empty(), self.is_success()) {
            (true, true) => writeln!(f, "Tests: none, since nothing here is known to be safe\n"),
            (true, false) => Ok(()),
            (false, _) => {
                writeln!(f, "Tests:")?;
                lines.iter().try_for_each(|line| writeln!(f, "  {}", self.line(line)))?;
                writeln!(f)
            }
        }
    }

    fn line(&self, text: &str) -> String {
        printable_line(&excerpt(self.secrets.redact(text).as_bytes(), MOST_LINE_BYTES))
    }
}

/// As in `search(query, limit?)`.
fn signature(name: &str, schema: &serde_json::Value) -> String {
    let required = json::array(&schema["required"]);
    let names = schema["properties"].as_object().into_iter().flat_map(|object| object.keys());
    let shown = names.take(MOST_LABELS).map(|name| {
        let is_required = required.iter().any(|one| one == name);
        format!("{name}{}", if is_required { "" } else { "?" })
    });
    format!("{name}({})", shown.collect::<Vec<_>>().join(", "))
}
