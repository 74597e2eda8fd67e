//! Finds credentials in XML, by the names of its elements and attributes.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};

use crate::secret_names;

/// Where the values are in `<wsse:Password Type="text">…</` and `<login token="…"/>`, in order.
/// Any other text, HTML included, has none.
pub fn secrets(text: &[u8]) -> Vec<Range<usize>> {
    let start = &text[..text.len().min(200)];
    let is_html = memmem::find(&start.to_ascii_lowercase(), b"html").is_some();
    if !text.trim_ascii_start().starts_with(b"<") || is_html {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut opens = memchr_iter(b'<', text).peekable();
    while let Some(open) = opens.next() {
        let next = opens.peek().copied().unwrap_or(text.len());
        let Some(close) = memchr(b'>', &text[open..next]).map(|at| open + at) else { continue };
        found.extend(attributes(text, open..close));
        let name = text[open + 1..close].split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let is_leaf = !name.starts_with(b"/") && text[next..].starts_with(b"</");
        if is_leaf && is_secret(name, &text[close + 1..next]) {
            found.push(close + 1..next);
        }
    }
    found
}

fn attributes(text: &[u8], tag: Range<usize>) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), tag.start);
    while let Some(equals) = memchr(b'=', &text[at..tag.end]).map(|ahead| at + ahead) {
        let name = text[at..equals].rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        let [quote @ (b'"' | b'\''), rest @ ..] = &text[equals + 1..tag.end] else { break };
        let Some(length) = memchr(*quote, rest) else { break };
        let value = equals + 2..equals + 2 + length;
        at = value.end;
        if !name.starts_with(b"xmlns") && is_secret(name, &text[value.clone()]) {
            found.push(value);
        }
    }
    found
}

fn is_secret(name: &[u8], value: &[u8]) -> bool {
    let value = value.trim_ascii();
    secret_names::member(name).is_some()
        && !matches!(value, b"" | b"true" | b"false")
        && !secret_names::is_count(name, value)
}

#[cfg(test)]
mod tests {
    use super::secrets;

    #[test]
    fn only_values_under_secret_names_are_found() {
        let text = r#"<?xml version="1.0"?><a xmlns:auth="urn:x" apiKey='one' id="2">
            <w:Password Type="text">t&amp;o</w:Password><NextToken>3</NextToken><Key>a.txt</Key>
            <Credentials><SessionToken>three</SessionToken>
            </Credentials><Token/></a><broken password="#;
        let found: Vec<_> = secrets(text.as_bytes()).into_iter().map(|at| &text[at]).collect();
        assert_eq!(found, ["one", "t&amp;o", "three"]);
    }
}
