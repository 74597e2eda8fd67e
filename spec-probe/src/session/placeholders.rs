//! The marks that stand in a session where secrets were.

pub const REDACTED: &str = "[redacted]";
const VARIABLE_START: &[u8] = b"[env:";
const KEY_START: &[u8] = b"[key:";
const MAX_NAME: usize = 128;

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Literal(&'a [u8]),
    /// `[redacted]`, `[env:NAME]` or `[key:LABEL]`.
    Mark(&'a [u8]),
}

impl<'a> Piece<'a> {
    pub fn variable(self) -> Option<&'a str> {
        self.label(VARIABLE_START)
    }

    pub fn key(self) -> Option<&'a str> {
        self.label(KEY_START)
    }

    fn label(self, start: &[u8]) -> Option<&'a str> {
        let Piece::Mark(mark) = self else { return None };
        str::from_utf8(mark.strip_prefix(start)?.strip_suffix(b"]")?).ok()
    }
}

pub fn variable_mark(name: &str) -> String {
    format!("[env:{name}]")
}

pub fn key_mark(label: &str) -> String {
    format!("[key:{label}]")
}

/// The length of the mark that `text` starts with.
fn mark_length(text: &[u8]) -> Option<usize> {
    if text.starts_with(REDACTED.as_bytes()) {
        return Some(REDACTED.len());
    }
    let name = text.strip_prefix(VARIABLE_START).or(text.strip_prefix(KEY_START))?;
    Some(text.len() - name.len() + name.iter().take(MAX_NAME).position(|&byte| byte == b']')? + 1)
}

pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        if let Some(length) = mark_length(rest) {
            return rest.split_off(..length).map(Piece::Mark);
        }
        let mark = memchr::memchr_iter(b'[', rest).find(|&at| mark_length(&rest[at..]).is_some());
        let literal = rest.split_off(..mark.unwrap_or(rest.len()))?;
        (!literal.is_empty()).then_some(Piece::Literal(literal))
    })
}
