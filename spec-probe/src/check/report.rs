//! What a check found, and its JSON.

use serde_json::{Value, json};

use super::error::CheckError;
use super::offers::Offers;
use super::trials::Trials;
use crate::abridge::abridge;
use crate::connection::{ProcessOutput, Secrets, Target};
use crate::json;
use crate::overview::{self, Overview};

/// The outcome of a check. It displays as text for people, without secrets.
pub struct CheckReport {
    pub(super) server: String,
    pub(super) secrets: Secrets,
    pub(super) connection: Option<Overview>,
    pub(super) offers: Offers,
    pub(super) trials: Option<Trials>,
    pub(super) failure: Option<CheckError>,
    pub(super) diagnostics: ProcessOutput,
    pub(super) milliseconds: f64,
}

impl CheckReport {
    pub(super) fn new(target: &Target, full: bool) -> CheckReport {
        CheckReport {
            server: target.to_string(),
            secrets: target.secrets().clone(),
            connection: None,
            offers: Offers::default(),
            trials: full.then(Trials::default),
            failure: None,
            diagnostics: ProcessOutput::default(),
            milliseconds: 0.0,
        }
    }

    /// Whether the server connected, gave every list, and passed every test that ran.
    pub fn is_success(&self) -> bool {
        self.failure.is_none()
    }

    /// Whether the monitor stopped the check.
    pub fn is_cancelled(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.is_cancelled)
    }

    /// The whole report, without secrets.
    pub fn to_json(&self) -> Value {
        let mut report = json!({
            "success": self.is_success(),
            "server_url": self.server,
            "connection": self.connection,
            "capabilities": self.capabilities(),
        });
        if let Some(trials) = &self.trials {
            report["tests"] = json!(trials);
            self.secrets.redact_json(&mut report["tests"]);
        }
        if let Some(failure) = &self.failure {
            report["error"] = failure.message.as_str().into();
            report["suggestion"] = failure.hint.as_str().into();
        }
        report["warnings"] = self.all_warnings().into();
        if self.shows_diagnostics() {
            report["diagnostics"] = overview::diagnostics(&self.diagnostics);
        }
        let time = self.milliseconds;
        report["metadata"] = json!({ "total_time_ms": time, "request_time_ms": time });
        report
    }

    /// The report, cut to a size that fits an assistant's context.
    pub fn to_abridged_json(&self) -> Value {
        abridge(self.to_json())
    }

    pub(super) fn all_warnings(&self) -> Vec<String> {
        let mut warnings: Vec<_> =
            self.offers.warnings.iter().map(|one| self.secrets.redact(one)).collect();
        if self.diagnostics.noise_count > 0 {
            let noise = "the server prints lines that are not MCP on standard output";
            warnings.push(format!("{noise}; logs belong on standard error"));
        }
        warnings
    }

    pub(super) fn shows_diagnostics(&self) -> bool {
        let is_relevant = !self.is_success() || self.diagnostics.noise_count > 0;
        is_relevant && self.diagnostics != ProcessOutput::default()
    }

    /// The value under `key` of each item, without secrets.
    fn labels(&self, items: &[Value], key: &str) -> Vec<String> {
        items.iter().map(|item| self.secrets.redact(json::text(&item[key]))).collect()
    }

    fn capabilities(&self) -> Value {
        let mut capabilities = json!({});
        for (kind, items, key, plural) in [
            ("tools", &self.offers.tools, "name", "names"),
            ("resources", &self.offers.resources, "uri", "uris"),
            ("prompts", &self.offers.prompts, "name", "names"),
        ] {
            if let Some(items) = items {
                capabilities[kind] =
                    json!({ "count": items.len(), plural: self.labels(items, key) });
            }
        }
        if let Some(tools) = &self.offers.tools {
            let mut schemas = tools.iter().map(overview::tool).collect();
            self.secrets.redact_json(&mut schemas);
            capabilities["tools"]["schemas"] = schemas;
        }
        capabilities
    }
}
