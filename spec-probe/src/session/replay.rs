//! Answers requests from a session, and keeps note of those that it cannot answer.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::Path;

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::counted;
use url::Url;

use super::call::{
    Call, LiveOutcome, LiveRequest, LiveResponse, NetworkError, Outcome, Request, Response,
};
use super::fields::Fields;
use super::messages::DistinctMessages;
use super::mismatch::{self, difference};
use super::scrubber::Scrubber;
use super::variables::Variables;
use super::{coding, mcpeak};
use crate::connection::is_loopback;

#[derive(Default)]
pub struct Replay {
    pub variables: Variables,
    calls: Vec<Call>,
    /// The calls that are still to be served for each distinct request, in order.
    by_request: BTreeMap<Request, VecDeque<usize>>,
    by_mcpeak_key: HashMap<String, VecDeque<usize>>,
    served: Vec<bool>,
    fields: Fields,
    problems: DistinctMessages,
    /// The problems that no case has been failed for yet.
    recent: DistinctMessages,
}

impl Replay {
    pub fn new(calls: Vec<Call>, mut variables: Variables) -> Replay {
        variables.keys.note_recorded(calls.iter().map(|call| call.request.url.as_str()));
        let mut by_request = BTreeMap::<_, VecDeque<_>>::new();
        let mut by_mcpeak_key = HashMap::<_, VecDeque<_>>::new();
        for (index, call) in calls.iter().enumerate() {
            by_request.entry(call.request.clone()).or_default().push_back(index);
            if let Some(key) = &call.mcpeak_key {
                by_mcpeak_key.entry(key.clone()).or_default().push_back(index);
            }
        }
        let served = vec![false; calls.len()];
        Replay { variables, calls, by_request, by_mcpeak_key, served, ..Replay::default() }
    }

    /// The ports of the recorded APIs that were on this machine.
    pub fn local_ports(&self) -> BTreeSet<u16> {
        let urls = self.by_request.keys().map(|request| self.variables.restore_text(&request.url));
        let local = urls.filter_map(|url| Url::parse(&url).ok()).filter(is_loopback);
        local.filter_map(|url| url.port_or_known_default()).collect()
    }

    /// Takes a request with a plain body. The error is for the server.
    pub fn answer(&mut self, mut live: LiveRequest) -> Result<LiveOutcome, String> {
        let key = if self.by_mcpeak_key.is_empty() { None } else { mcpeak::adapt(&mut live) };
        let request = self.fields.request(&live);
        let Some(index) = self.take(&request, key) else {
            let miss = match self.scrubber() {
                Some(scrubber) => {
                    mismatch::describe(&request, &self.calls, &self.variables, &scrubber)
                }
                None => "REPLAY_MISS".to_owned(),
            };
            return Err(self.refuse(miss));
        };
        self.served[index] = true;
        match &self.calls[index].outcome {
            Outcome::Response(response) => {
                self.variables.keys.note_response(response);
                self.respond(response, &live).map(LiveOutcome::Response)
            }
            Outcome::Failure(failure) => {
                let message = self.variables.restore_text(&failure.message);
                Ok(LiveOutcome::Failure(NetworkError { message, ..failure.clone() }))
            }
        }
    }

    /// Notes what fails the run, and gives it back as the error for the server.
    pub fn refuse(&mut self, problem: String) -> String {
        self.problems.add(problem.clone());
        self.recent.add(problem.clone());
        problem
    }

    pub fn take_misses(&mut self) -> Option<String> {
        std::mem::take(&mut self.recent).into_text()
    }

    /// Refuses traffic that no hook replays.
    pub fn stray(&mut self, what: &str) -> String {
        let what = self.scrubber().map(|scrubber| scrubber.text(what)).unwrap_or_default();
        self.refuse(format!(
            "REPLAY_BLOCKED: {what} was stopped: no hook knows the client that made it"
        ))
    }

    pub fn finish(self, path: &Path) -> Result<Vec<String>, Error> {
        let path = path.display();
        if let Some(problems) = self.problems.into_text() {
            let hint = format!(
                "if the server's calls have changed, record them again with `--record-session \
                 {path}`; a request that holds the time or a random value cannot be replayed"
            );
            return Err(error(problems, hint));
        }
        let served = self.served.iter().filter(|&&served| served).count();
        Ok(vec![format!("Replayed {served} of {} from {path}", counted(self.calls.len(), "call"))])
    }

    fn take(&mut self, live: &Request, mcpeak_key: Option<String>) -> Option<usize> {
        let next = |queue: &mut VecDeque<usize>| {
            std::iter::from_fn(|| queue.pop_front()).find(|&index| !self.served[index])
        };
        if let Some(queue) = mcpeak_key.and_then(|key| self.by_mcpeak_key.get_mut(&key)) {
            return next(queue);
        }
        self.by_request.get_mut(live).and_then(next).or_else(|| {
            let left = self.by_request.iter_mut().filter(|(_, queue)| !queue.is_empty());
            left.filter(|(stored, _)| difference(stored, live, &self.variables).is_none())
                .find_map(|(_, queue)| next(queue))
        })
    }

    fn respond(&self, stored: &Response, live: &LiveRequest) -> Result<LiveResponse, String> {
        let header =
            |name| stored.headers.get(name).map(|value| self.variables.restore_text(value));
        let in_json = header("content-type").is_some_and(|kind| kind.contains("json"));
        let mut body = self.variables.restore(&stored.body.0, in_json);
        if header("content-encoding").as_deref() == Some("gzip")
            && !live.decodes
            && !body.is_empty()
        {
            body = coding::gzip(&body).map_err(|cause| cause.to_string())?;
        }
        let line = |text: &str| self.variables.restore_text(text).replace(['\r', '\n'], " ");
        let mut headers = Vec::new();
        for (name, values) in &stored.headers {
            headers.extend(values.split('\n').map(|value| (name.clone(), line(value))));
        }
        if !live.method.eq_ignore_ascii_case("HEAD") && ![204, 304].contains(&stored.status) {
            headers.retain(|(name, _)| name != "content-length");
            headers.push(("content-length".to_owned(), body.len().to_string()));
        }
        let (status_text, url) = (line(&stored.status_text), stored.url.as_deref().map(line));
        Ok(LiveResponse { status: stored.status, status_text, headers, url, body })
    }

    fn scrubber(&self) -> Option<Scrubber> {
        Scrubber::new(&self.variables, &self.fields.found).ok()
    }
}
