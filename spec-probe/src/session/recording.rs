//! Gathers calls in memory, and saves them without their credentials.

use std::collections::BTreeSet;
use std::path::Path;

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::{counted, printable_line};

use super::call::{self, Call, LiveOutcome, LiveRequest, NetworkError, NetworkErrorKind, Outcome};
use super::fields::Fields;
use super::messages::{DistinctMessages, MAX_LISTED};
use super::placeholders::{self, Piece, REDACTED, key_mark};
use super::scrubber::Scrubber;
use super::variables::Variables;
use super::{coding, file};

const MAX_CALLS: usize = 100_000;
const MAX_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct Recording {
    pub variables: Variables,
    fields: Fields,
    /// In the order in which they began. Secrets may still occur under other names.
    calls: Vec<Call>,
    bytes: usize,
    problems: DistinctMessages,
    unrecorded: DistinctMessages,
    blanked_in_requests: BTreeSet<String>,
    blanked_in_responses: BTreeSet<String>,
}

/// A call that has begun.
pub struct Pending {
    index: usize,
    decodes: bool,
}

impl Recording {
    pub fn new(variables: Variables, fields: Fields) -> Recording {
        Recording { variables, fields, ..Recording::default() }
    }

    /// Takes a request with a plain body. The error is for the server.
    pub fn begin(&mut self, live: &LiveRequest) -> Result<Pending, String> {
        self.admit(live.url.len() + live.body.len(), &live.headers)?;
        let failure =
            NetworkError { kind: NetworkErrorKind::Abandoned, code: None, message: String::new() };
        let request = self.fields.request(live);
        self.blanked_in_requests.append(&mut self.fields.names);
        self.calls.push(Call { request, outcome: Outcome::Failure(failure), mcpeak_key: None });
        Ok(Pending { index: self.calls.len() - 1, decodes: live.decodes })
    }

    pub fn end(&mut self, pending: Pending, outcome: LiveOutcome) -> Result<(), String> {
        self.calls[pending.index].outcome = match outcome {
            LiveOutcome::Failure(mut failure) => {
                self.admit(failure.message.len(), &[])?;
                failure.message = self.fields.string(&failure.message);
                Outcome::Failure(failure)
            }
            LiveOutcome::Response(mut live) => {
                let encoding = call::header(&live.headers, "content-encoding");
                live.body = coding::decode(live.body, encoding.filter(|_| !pending.decodes))
                    .map_err(|cause| self.refuse_response(&pending, &cause))?;
                self.admit(live.body.len(), &live.headers)?;
                let method = &self.calls[pending.index].request.method;
                let response = self.fields.response(&live, method);
                self.variables.keys.note_response(&response);
                Outcome::Response(response)
            }
        };
        self.blanked_in_responses.append(&mut self.fields.names);
        Ok(())
    }

    /// Notes what spoils the recording, and gives it back as the error for the server.
    pub fn refuse(&mut self, problem: String) -> String {
        self.problems.add(problem.clone());
        problem
    }

    /// Notes traffic that no hook records.
    pub fn stray(&mut self, what: &str) {
        self.unrecorded.add(format!("  {what}"));
    }

    fn refuse_response(&mut self, pending: &Pending, cause: &str) -> String {
        let request = &self.calls[pending.index].request;
        let (method, url) = (&request.method, &request.url);
        self.problems.add(format!("cannot record the response to {method} {url}: {cause}"));
        format!("Casewise cannot record this response: {cause}")
    }

    fn admit(&mut self, bytes: usize, headers: &[call::Header]) -> Result<(), String> {
        let headers: usize = headers.iter().map(|(name, value)| name.len() + value.len()).sum();
        self.bytes = self.bytes.saturating_add(bytes + headers);
        if self.bytes > MAX_BYTES || self.calls.len() > MAX_CALLS {
            let limit = format!("{MAX_CALLS} calls and {} MiB", MAX_BYTES >> 20);
            return Err(self.refuse(format!("the session is over the limit of {limit}")));
        }
        Ok(())
    }

    pub fn finish(mut self, path: &Path, passed: bool) -> Result<Vec<String>, Error> {
        let unwritten = format!("{} was not written", path.display());
        // Only now are all secrets known: a late call can show that an early one held one.
        let scrubber = Scrubber::new(&self.variables, &self.fields.found).map_err(|cause| {
            error(format!("cannot search for credentials: {cause}"), &unwritten)
        })?;
        if let Some(problems) = self.problems.into_text() {
            return Err(error(scrubber.text(&problems), unwritten));
        }
        if !passed {
            return Ok(vec![format!("{unwritten}: only a run that passes is recorded")]);
        }
        for call in &mut self.calls {
            scrubber.request(&mut call.request);
            scrubber.outcome(&mut call.outcome);
        }
        // Concurrent calls begin in any order. Equal requests keep theirs.
        self.calls.sort_by(|one, other| one.request.cmp(&other.request));
        let mut lines =
            vec![format!("Recorded {} in {}", counted(self.calls.len(), "call"), path.display())];
        let keys = key_labels(&self.calls);
        file::write(path, self.calls)?;
        if let Some(labels) = list(&keys, &scrubber) {
            lines.push(format!(
                "note: taken for the server's own keys in URLs: {labels}. In replay, another key \
                 matches, except where it may be an id."
            ));
        }
        if let Some(names) = list(&self.blanked_in_requests, &scrubber) {
            lines.push(format!(
                "note: redacted in requests: {names}. In replay, any value matches."
            ));
        }
        if let Some(names) = list(&self.blanked_in_responses, &scrubber) {
            lines.push(format!(
                "note: redacted in responses: {names}. In replay the server gets `{REDACTED}` or 0 \
                 there, so a case that checks such a value will fail."
            ));
        }
        if let Some(unrecorded) = self.unrecorded.into_text() {
            let unrecorded = scrubber.text(&unrecorded);
            lines.push(format!(
                "warning: this was not recorded, and replay will stop it:\n{unrecorded}"
            ));
        }
        Ok(lines)
    }
}

fn key_labels(calls: &[Call]) -> BTreeSet<String> {
    let pieces = calls.iter().flat_map(|call| placeholders::pieces(call.request.url.as_bytes()));
    pieces.filter_map(Piece::key).map(key_mark).collect()
}

fn list(names: &BTreeSet<String>, scrubber: &Scrubber) -> Option<String> {
    let show = |name: &String| format!("`{}`", printable_line(&scrubber.text(name)));
    let shown: Vec<_> = names.iter().take(MAX_LISTED).map(show).collect();
    let more = if names.len() > MAX_LISTED { " and more" } else { "" };
    (!shown.is_empty()).then(|| shown.join(", ") + more)
}
