//! A server's words, made fit to show.

const QUOTED_BYTES: usize = 200;

/// The start of some text. A cut is marked, which also lets `Secrets` find one that it split.
pub(crate) fn excerpt(bytes: &[u8], most: usize) -> String {
    match bytes.get(..most).filter(|_| bytes.len() > most) {
        Some(start) => {
            let start = String::from_utf8_lossy(start);
            format!("{}…", start.trim_end_matches(char::REPLACEMENT_CHARACTER))
        }
        None => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// Enough of a message to recognise it by, in an error.
pub(super) fn quote(bytes: &[u8]) -> String {
    excerpt(bytes, QUOTED_BYTES)
}

/// A server's words on one line, without the characters that would steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        match character {
            '\t' | '\n' | '\r' => line.push(' '),
            _ if character.is_control() => line.extend(character.escape_default()),
            _ => line.push(character),
        }
    }
    line
}
