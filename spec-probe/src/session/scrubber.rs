//! Finds known secrets wherever they are, however they are escaped.
//!
//! `Secrets` does that for reports, where it may hide more than it must. Here any bytes may come,
//! and a mark must cover exactly its value, so that replay can put another in its place.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, BuildError, MatchKind};
use url::Url;

use super::call::{Outcome, Request, Response};
use super::escapes::unescape;
use super::placeholders::REDACTED;
use super::variables::{Variables, spellings};
use super::xml;
use crate::connection::base64_forms;

/// A shorter value is replaced only where it is a whole word.
const DISTINCTIVE: usize = 8;

pub struct Scrubber {
    finder: AhoCorasick,
    /// What replaces each of the finder's patterns.
    marks: Vec<String>,
    /// Values in lower case, as a host name holds them, with their marks.
    in_hosts: Vec<(String, String)>,
}

impl Scrubber {
    pub fn new(variables: &Variables, found: &BTreeSet<Vec<u8>>) -> Result<Scrubber, BuildError> {
        // Of equal patterns the first wins. The mark itself is one, so that nothing inside it is.
        let mut patterns = vec![(REDACTED.as_bytes().to_vec(), REDACTED.to_owned())];
        let mut in_hosts = Vec::new();
        for (mark, value) in variables.hidden() {
            if value.len() >= DISTINCTIVE {
                in_hosts.push((value.to_ascii_lowercase(), mark.clone()));
                let encoded = base64_forms(value).into_iter();
                patterns.extend(encoded.map(|form| (form.into_bytes(), REDACTED.to_owned())));
            }
            // A key inside a URL can travel without the rest of it.
            if let Ok(url) = Url::parse(value) {
                let password = url.password().map(|password| unescape(password.as_bytes()).bytes);
                let parts =
                    url.query_pairs().map(|(_, value)| value.as_bytes().to_vec()).chain(password);
                let distinctive = parts.filter(|part| part.len() >= DISTINCTIVE);
                patterns.extend(distinctive.map(|part| (part, REDACTED.to_owned())));
            }
            patterns
                .extend(spellings(value).into_iter().map(|one| (one.into_bytes(), mark.clone())));
        }
        patterns.extend(found.iter().map(|value| (value.clone(), REDACTED.to_owned())));
        let (patterns, marks): (Vec<_>, _) = patterns.into_iter().unzip();
        let finder =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns)?;
        Ok(Scrubber { finder, marks, in_hosts })
    }

    pub fn request(&self, request: &mut Request) {
        request.url = self.url(&request.url);
        request.headers.values_mut().for_each(|value| *value = self.text(value));
        request.body.0 = self.body(&request.body.0);
    }

    pub fn outcome(&self, outcome: &mut Outcome) {
        match outcome {
            Outcome::Response(Response { status: _, status_text, url, headers, body }) => {
                let texts = headers.values_mut().chain(url).chain([status_text]);
                texts.for_each(|text| *text = self.text(text));
                body.0 = self.body(&body.0);
            }
            Outcome::Failure(failure) => failure.message = self.text(&failure.message),
        }
    }

    /// XML is blanked here and not by `Fields`, whose rules a live request must also go through:
    /// a session that holds such a value in full would not match.
    fn body(&self, body: &[u8]) -> Vec<u8> {
        let mut blanked = Vec::with_capacity(body.len());
        let mut copied = 0;
        for at in xml::secrets(body) {
            blanked.extend(&body[copied..at.start]);
            blanked.extend(REDACTED.bytes());
            copied = at.end;
        }
        blanked.extend(&body[copied..]);
        self.bytes(&blanked)
    }

    fn bytes(&self, text: &[u8]) -> Vec<u8> {
        let mut hits: Vec<_> = self.find(text).collect();
        if memchr::memchr2(b'%', b'\\', text).is_some() {
            let plain = unescape(text);
            let in_text =
                |(at, mark): (Range<_>, _)| (plain.source(at.start)..plain.source(at.end), mark);
            hits.extend(self.find(&plain.bytes).map(in_text));
            hits.sort_by_key(|(at, _)| (at.start, Reverse(at.end)));
        }
        let mut scrubbed = Vec::with_capacity(text.len());
        let mut copied = 0;
        for (at, mark) in hits {
            if at.start >= copied {
                scrubbed.extend(&text[copied..at.start]);
                scrubbed.extend(mark.bytes());
            }
            copied = copied.max(at.end);
        }
        scrubbed.extend(&text[copied..]);
        scrubbed
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.bytes(text.as_bytes())).into_owned()
    }

    pub fn url(&self, url: &str) -> String {
        let mut url = self.text(url);
        for (value, mark) in &self.in_hosts {
            let path = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
            if let Some(at) = url[..path].find(value.as_str()) {
                url.replace_range(at..at + value.len(), mark);
            }
        }
        url
    }

    fn find<'a>(&'a self, text: &[u8]) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let in_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        self.finder
            .find_iter(text)
            .filter(move |hit| {
                hit.len() >= DISTINCTIVE
                    || !(in_word(text[..hit.start()].last()) || in_word(text.get(hit.end())))
            })
            .map(|hit| (hit.range(), self.marks[hit.pattern()].as_str()))
    }
}
