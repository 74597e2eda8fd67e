//! Finds known secrets wherever they are, however they are escaped.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, BuildError, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use url::Url;

use super::REDACTED;
use crate::session::template::variable_mark;
use crate::session::variables::Variables;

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
        for (name, value) in variables.hidden() {
            let spellings = variables.spellings(name).unwrap_or_default();
            if value.len() >= DISTINCTIVE {
                in_hosts.push((value.to_ascii_lowercase(), variable_mark(name)));
                patterns.push((STANDARD_NO_PAD.encode(value).into_bytes(), REDACTED.to_owned()));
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
                .extend(spellings.into_iter().map(|one| (one.into_bytes(), variable_mark(name))));
        }
        patterns.extend(found.iter().map(|value| (value.clone(), REDACTED.to_owned())));
        let (patterns, marks): (Vec<_>, _) = patterns.into_iter().unzip();
        let finder =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(patterns)?;
        Ok(Scrubber { finder, marks, in_hosts })
    }

    pub fn bytes(&self, text: &[u8]) -> Vec<u8> {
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

/// Text with its URL and JSON escapes undone.
pub struct Unescaped {
    pub bytes: Vec<u8>,
    /// Where each escape ends: here, and in the source.
    escapes: Vec<(usize, usize)>,
}

impl Unescaped {
    fn source(&self, at: usize) -> usize {
        let before = &self.escapes[..self.escapes.partition_point(|&(here, _)| here <= at)];
        before.last().map_or(at, |&(here, source)| source + (at - here))
    }
}

pub fn unescape(text: &[u8]) -> Unescaped {
    let mut plain = Unescaped { bytes: Vec::with_capacity(text.len()), escapes: Vec::new() };
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let digit = |at: usize| char::from(*text.get(at)?).to_digit(16);
        if byte == b'%'
            && let (Some(high), Some(low)) = (digit(at + 1), digit(at + 2))
        {
            plain.bytes.push((high * 16 + low) as u8);
            at += 3;
        } else if byte == b'\\'
            && let Some((length, character)) = json_escape(&text[at..])
        {
            plain.bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            at += length;
        } else {
            plain.bytes.push(byte);
            at += 1;
            continue;
        }
        plain.escapes.push((plain.bytes.len(), at));
    }
    plain
}

/// The length and meaning of the JSON escape that `text` starts with.
fn json_escape(text: &[u8]) -> Option<(usize, char)> {
    // The longest is a surrogate pair.
    let lengths: &[usize] = if text.get(1) == Some(&b'u') { &[6, 12] } else { &[2] };
    lengths.iter().find_map(|&length| {
        let quoted = [b"\"", text.get(..length)?, b"\""].concat();
        Some((length, serde_json::from_slice(&quoted).ok()?))
    })
}
