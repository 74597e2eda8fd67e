//! Finds the `id` of a message that cannot be parsed, so that its sender can be told.

use serde::de::IgnoredAny;

/// Room for any id and method. The rest of a longer member is passed over.
const MOST_MEMBER_BYTES: usize = 4096;
const MOST_ENVELOPES: usize = 10_000;

/// The outermost members of a message.
#[derive(Debug, Default, PartialEq)]
pub struct Envelope {
    /// As it was written, or `null` if that is neither a string nor a number.
    pub id: Option<String>,
    pub method: Option<String>,
    /// It has a `result` or an `error`.
    pub has_outcome: bool,
}

/// Follows the brackets and quotes of a line, and judges nothing else. It takes the line in pieces
/// and keeps little of it, since a client may put the `id` after many megabytes of `params`.
#[derive(Default)]
pub struct Scanner {
    /// One for each outermost object: a batch has several.
    envelopes: Vec<Envelope>,
    current: Envelope,
    /// The member that is being read, without what is nested in it.
    member: Vec<u8>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Scanner {
    pub fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.in_string {
                self.in_string = self.is_escaped || byte != b'"';
                self.is_escaped = !self.is_escaped && byte == b'\\';
                self.keep(byte);
                continue;
            }
            match (byte, self.depth) {
                (b'{', _) | (b'[', 1..) => self.depth += 1,
                (b'}', 1) => self.end_message(),
                (b'}' | b']', 2..) => self.depth -= 1,
                (b',', 1) => self.end_member(),
                _ => {
                    self.in_string = byte == b'"';
                    self.keep(byte);
                }
            }
        }
    }

    pub fn finish(mut self) -> Vec<Envelope> {
        if self.depth > 0 {
            self.end_message();
        }
        self.envelopes
    }

    fn keep(&mut self, byte: u8) {
        if self.depth == 1 && self.member.len() < MOST_MEMBER_BYTES {
            self.member.push(byte);
        }
    }

    fn end_message(&mut self) {
        self.end_member();
        self.depth = 0;
        let envelope = std::mem::take(&mut self.current);
        if self.envelopes.len() < MOST_ENVELOPES {
            self.envelopes.push(envelope);
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let mut parts = member.splitn(2, |&byte| byte == b':').map(<[u8]>::trim_ascii);
        let (Some(name), Some(value)) = (parts.next(), parts.next()) else { return };
        match serde_json::from_slice::<String>(name).unwrap_or_default().as_str() {
            "id" => self.current.id = Some(as_id(value).unwrap_or("null").to_owned()),
            "method" => {
                self.current.method = Some(serde_json::from_slice(value).unwrap_or_default());
            }
            "result" | "error" => self.current.has_outcome = true,
            _ => {}
        }
    }
}

fn as_id(value: &[u8]) -> Option<&str> {
    let text = str::from_utf8(value).ok()?;
    let is_id = matches!(value.first()?, b'"' | b'-' | b'0'..=b'9');
    (is_id && serde_json::from_str::<IgnoredAny>(text).is_ok()).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::Scanner;

    #[test]
    fn only_the_outermost_id_counts_wherever_it_stands() {
        for (line, expected) in [
            (r#"{"params":{"id":1,"n":[NaN]},"id":2}"#, &["2"][..]),
            (r#"{"a":"\"id\":1,}\\", "id" : "x:\ud83d"}"#, &[r#""x:\ud83d""#]),
            (r#"{"id":18446744073709551616,"params":{"cut"#, &["18446744073709551616"]),
            (r#"[{"id":1},{"id":{"id":2}}]{"id":1.5}"#, &["1", "null", "1.5"]),
            ("}]no JSON", &[]),
        ] {
            let mut scanner = Scanner::default();
            line.as_bytes().chunks(3).for_each(|piece| scanner.feed(piece));
            let ids: Vec<_> = scanner.finish().into_iter().filter_map(|it| it.id).collect();
            assert_eq!(ids, expected, "{line}");
        }
    }
}
