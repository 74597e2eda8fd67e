//! Undoes the escapes of URLs and JSON, and remembers where they were.

/// Text with its URL and JSON escapes undone.
pub struct Unescaped {
    pub bytes: Vec<u8>,
    /// Where each escape ends: here, and in the source.
    escapes: Vec<(usize, usize)>,
}

impl Unescaped {
    /// The place in the source of this place in `bytes`.
    pub fn source(&self, at: usize) -> usize {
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
