//! Requests and responses in the one spelling that is stored, with their secret fields blanked.

use std::collections::BTreeMap;

use memchr::memmem;
use url::{Url, form_urlencoded};

use super::Fields;
use crate::secret_names::Secrecy;
use crate::session::body::Body;
use crate::session::call::{self, LiveRequest, LiveResponse, MATCHED_HEADERS, Request, Response};
use crate::session::escapes::unescape;
use crate::session::placeholders::REDACTED;
use crate::session::xml;

/// Stands for the random boundary of a multipart body.
const BOUNDARY: &str = "casewise-boundary";

/// These describe one transfer, and would make every recording differ.
const PASSING_HEADERS: [&str; 5] = ["age", "connection", "date", "keep-alive", "transfer-encoding"];

impl Fields {
    /// The request in its one spelling, with its secret fields blanked. Its body must be plain.
    pub fn request(&mut self, live: &LiveRequest) -> Request {
        let blanked: Vec<_> = (live.headers.iter())
            .map(|(name, value)| (name.clone(), self.header(name, value.trim())))
            .collect();
        let mut headers = call::gather(blanked, ", ");
        // Clients differ in whether they say that they accept anything.
        headers.retain(|name, value| MATCHED_HEADERS.contains(&name.as_str()) && value != "*/*");

        let content_type = headers.get("content-type").cloned().unwrap_or_default();
        let body = if let Ok(mut json) = serde_json::from_slice::<serde_json::Value>(&live.body) {
            json.sort_all_objects();
            self.text(json.to_string().as_bytes())
        } else if let Some(boundary) = boundary(&content_type) {
            headers.insert("content-type".to_owned(), content_type.replace(boundary, BOUNDARY));
            self.multipart(&live.body, boundary)
        } else if content_type.to_ascii_lowercase().contains("x-www-form-urlencoded") {
            self.form(&live.body).into_bytes()
        } else {
            self.body(&live.body)
        };
        let method = live.method.to_ascii_uppercase();
        Request { method, url: self.url(&live.url), headers, body: Body(body) }
    }

    /// The response with its secret fields blanked. Its body must be plain.
    pub fn response(&mut self, live: &LiveResponse, method: &str) -> Response {
        let kept = live.headers.iter().filter(|(name, value)| {
            match name.to_ascii_lowercase().as_str() {
                "content-length" => method == "HEAD",
                // Replay packs gzip again, for clients that unpack without looking.
                "content-encoding" => value.trim() == "gzip",
                name => !PASSING_HEADERS.contains(&name),
            }
        });
        let mut blanked = Vec::new();
        for (name, value) in kept {
            let stored = self.header(name, value);
            if stored != *value {
                self.note_name(name.to_ascii_lowercase().as_bytes());
            }
            blanked.push((name.clone(), stored));
        }
        Response {
            status: live.status,
            status_text: live.status_text.clone(),
            url: live.url.as_ref().map(|url| self.string(url)),
            headers: call::gather(blanked, "\n"),
            body: Body(self.body(&live.body)),
        }
    }

    fn body(&mut self, body: &[u8]) -> Vec<u8> {
        for at in xml::secrets(body) {
            self.note(body[at].trim_ascii(), Secrecy::Certain);
        }
        if body.contains(&0) { body.to_vec() } else { self.text(body) }
    }

    /// A URL in its one spelling, without its login and secret parameters.
    pub fn url(&mut self, text: &str) -> String {
        let Ok(mut url) = Url::parse(text) else {
            return self.string(text);
        };
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        self.note_login(&unescape(login.as_bytes()).bytes);
        // These fail only for a URL that cannot have a login.
        let _ = (url.set_username(""), url.set_password(None));
        url.set_fragment(None);
        let query = self.form(url.query().unwrap_or_default().as_bytes());
        url.set_query(None);
        if query.is_empty() { url.into() } else { format!("{url}?{query}") }
    }

    /// Sorts parameters by name, and encodes them one way.
    fn form(&mut self, text: &[u8]) -> String {
        // Not `form_urlencoded::parse`, which makes all bytes that are not UTF-8 the same.
        let decode = |part: &[u8]| -> Vec<u8> {
            let spaced: Vec<_> = part.iter().map(|&b| if b == b'+' { b' ' } else { b }).collect();
            percent_encoding::percent_decode(&spaced).collect()
        };
        let encode = |part: &[u8]| -> String {
            let encoded: String = form_urlencoded::byte_serialize(part).collect();
            encoded.replace('+', "%20").replace("%5Bredacted%5D", REDACTED)
        };
        let mut parameters = BTreeMap::<Vec<u8>, Vec<String>>::new();
        for pair in text.split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()) {
            let mut parts = pair.splitn(2, |&byte| byte == b'=').map(decode);
            let name = parts.next().unwrap_or_default();
            let written = match parts.next() {
                None => encode(&name),
                Some(value) if self.takes_parameter(&name, &value) => {
                    format!("{}={REDACTED}", encode(&name))
                }
                Some(value) => format!("{}={}", encode(&name), encode(&self.body(&value))),
            };
            parameters.entry(name).or_default().push(written);
        }
        parameters.into_values().flatten().collect::<Vec<_>>().join("&")
    }

    fn multipart(&mut self, body: &[u8], boundary: &str) -> Vec<u8> {
        let delimiter = format!("--{boundary}");
        let mut blanked = Vec::with_capacity(body.len());
        let mut start = 0;
        for end in memmem::find_iter(body, &delimiter) {
            let part = &body[start..end];
            let (head, content) =
                part.split_at(memmem::find(part, b"\r\n\r\n").map_or(0, |at| at + 4));
            let name = str::from_utf8(head).ok().and_then(|head| head.split_once(" name=\""));
            let name = name.and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default();
            blanked.extend(head);
            if self.takes_parameter(name.as_bytes(), content.trim_ascii_end()) {
                blanked.extend(format!("{REDACTED}\r\n").bytes());
            } else {
                blanked.extend(self.body(content));
            }
            blanked.extend(format!("--{BOUNDARY}").bytes());
            start = end + delimiter.len();
        }
        blanked.extend(self.body(&body[start..]));
        blanked
    }
}

fn boundary(content_type: &str) -> Option<&str> {
    let value = content_type.split_once("boundary=")?.1.split(';').next()?;
    Some(value.trim().trim_matches('"')).filter(|boundary| !boundary.is_empty())
}
