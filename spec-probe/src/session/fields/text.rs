//! Blanks the secret fields in any text, and leaves every other byte as it was.

use memchr::memmem;

use super::Fields;
use crate::secret_names::{self, Secrecy};
use crate::session::escapes::unescape;
use crate::session::placeholders::REDACTED;

/// How far JSON inside JSON strings is followed.
const MAX_NESTING: usize = 3;

/// The value of a secret JSON member, while it is being read.
struct Member<'a> {
    name: &'a [u8],
    /// How many arrays and objects are open inside it.
    depth: usize,
}

impl Fields {
    /// Any text: JSON, also as lines or events, a form, and the URLs inside them.
    pub(super) fn text(&mut self, text: &[u8]) -> Vec<u8> {
        let text = self.members(text, 0);
        let text = self.parameters(&text);
        self.logins(&text)
    }

    pub fn string(&mut self, text: &str) -> String {
        String::from_utf8_lossy(&self.text(text.as_bytes())).into_owned()
    }

    /// Goes token by token, so that it also works on JSON that is broken or set in other text.
    fn members(&mut self, text: &[u8], nesting: usize) -> Vec<u8> {
        let mut blanked = Vec::with_capacity(text.len());
        let mut secret: Option<Member> = None;
        let mut rest = text;
        while let Some(token) = rest.split_off(..token_length(rest)).filter(|one| !one.is_empty()) {
            let string = token.strip_prefix(b"\"").and_then(|open| open.strip_suffix(b"\""));
            let is_name = string.is_some() && rest.trim_ascii_start().starts_with(b":");
            let mut replacement = None;
            match (&mut secret, string) {
                (None, Some(name)) if is_name => {
                    secret = secret_names::member(&unescape(name).bytes)
                        .map(|_| Member { name, depth: 0 });
                }
                (None, Some(_)) => replacement = self.nested(token, nesting),
                (None, None) => {}
                (Some(_), _) if is_name || token == b":" || token[0].is_ascii_whitespace() => {}
                (Some(member), _) => {
                    replacement = self.within(member, token, string.is_some());
                    if replacement.is_some() {
                        self.note_name(member.name);
                    }
                    secret.take_if(|member| member.depth == 0);
                }
            }
            blanked.extend(replacement.as_deref().map_or(token, str::as_bytes));
        }
        blanked
    }

    /// What replaces one token of a secret member's value. Types stay, so that schemas still hold.
    fn within(&mut self, member: &mut Member, token: &[u8], is_string: bool) -> Option<String> {
        let secrecy = if member.depth == 0 { Secrecy::Certain } else { Secrecy::Likely };
        match token[0] {
            b'{' | b'[' => member.depth += 1,
            b'}' | b']' => member.depth = member.depth.saturating_sub(1),
            b'"' if is_string && token.len() > 2 => {
                let value = serde_json::from_slice::<String>(token).unwrap_or_default();
                self.note(value.strip_prefix("Bearer ").unwrap_or(&value).as_bytes(), secrecy);
                return Some(format!("\"{REDACTED}\""));
            }
            b'-' | b'0'..=b'9'
                if member.depth == 0 && !secret_names::is_count(member.name, token) =>
            {
                return Some("0".to_owned());
            }
            _ => {}
        }
        None
    }

    /// What replaces a JSON string that itself holds JSON with a secret.
    fn nested(&mut self, token: &[u8], nesting: usize) -> Option<String> {
        if nesting == MAX_NESTING || memmem::find(token, b"\\\"").is_none() {
            return None;
        }
        let inner: String = serde_json::from_slice(token).ok()?;
        let blanked = String::from_utf8(self.members(inner.as_bytes(), nesting + 1)).ok()?;
        (blanked != inner).then(|| serde_json::Value::from(blanked).to_string())
    }

    /// Blanks `name=value` at the start, or after `?`, `#` or `&` (also escaped for HTML or JSON).
    fn parameters(&mut self, text: &[u8]) -> Vec<u8> {
        let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.%[]".contains(byte);
        let in_value = |byte: &u8| !byte.is_ascii_whitespace() && !b"&#\"'<>".contains(byte);
        let mut blanked = Vec::with_capacity(text.len());
        let mut copied = 0;
        for equals in memchr::memchr_iter(b'=', text) {
            if equals < copied {
                continue;
            }
            let start = equals - text[..equals].iter().rev().take_while(in_name).count();
            let (before, name) = text[..equals].split_at(start);
            let name = match name.strip_prefix(b"u0026") {
                Some(name) if before.ends_with(b"\\") => name,
                _ if matches!(before, [] | [.., b'?' | b'&' | b'#']) => name,
                _ if before.ends_with(b"&amp;") => name,
                _ => continue,
            };
            let name = unescape(name).bytes;
            if secret_names::parameter(&name).is_none() {
                continue;
            }
            let rest = &text[equals + 1..];
            // Of JSON's escapes only `\/` goes on with the value.
            let goes_on = |&at: &usize| match rest[at] {
                b'\\' => rest.get(at + 1) == Some(&b'/'),
                byte => in_value(&byte),
            };
            let value = &rest[..(0..rest.len()).take_while(goes_on).count()];
            if !value.is_empty() && self.takes_parameter(&name, &unescape(value).bytes) {
                blanked.extend(&text[copied..=equals]);
                blanked.extend(REDACTED.bytes());
                copied = equals + 1 + value.len();
            }
        }
        blanked.extend(&text[copied..]);
        blanked
    }

    /// Takes `user:password@` out of URLs.
    fn logins(&mut self, text: &[u8]) -> Vec<u8> {
        let in_login = |byte: &&u8| byte.is_ascii_alphanumeric() || b":%-._~!$*+=".contains(byte);
        let mut blanked = Vec::with_capacity(text.len());
        let mut copied = 0;
        for end in memchr::memchr_iter(b'@', text) {
            let start = end - text[..end].iter().rev().take_while(in_login).count();
            let (before, login) = text[..end].split_at(start);
            let in_url = before.ends_with(b"://") || before.ends_with(b":\\/\\/");
            // A user alone, as in `ssh://git@host`, is a credential only if it is long.
            if in_url && (login.contains(&b':') || login.len() >= 16) {
                self.note_login(&unescape(login).bytes);
                blanked.extend(&text[copied..start]);
                copied = end + 1;
            }
        }
        blanked.extend(&text[copied..]);
        blanked
    }
}

/// The length of the JSON string or number that `text` starts with, or else of one byte.
fn token_length(text: &[u8]) -> usize {
    match text.first() {
        None => 0,
        Some(b'"') => {
            let mut at = 1;
            while let Some(&byte) = text.get(at) {
                at += if byte == b'\\' { 2 } else { 1 };
                // No JSON string spans lines, so a stray quote in other text does little harm.
                if byte == b'"' || byte == b'\n' {
                    break;
                }
            }
            at.min(text.len())
        }
        Some(b'-' | b'0'..=b'9') => {
            text.iter().take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count()
        }
        Some(_) => 1,
    }
}
