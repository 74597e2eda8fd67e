//! Reads JSON as JavaScript and Python do.

use serde_json::Value;

const ESCAPE_BYTES: usize = r"\u0000".len();

/// Half of a surrogate pair, which is left where text was cut inside an emoji, becomes U+FFFD.
pub(crate) fn parse_json(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_slice(&without_half_surrogates(bytes)))
}

/// JSON text of the same length, with `\ufffd` for each escape that is half of a surrogate pair.
pub fn without_half_surrogates(json: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = json.to_vec();
    let mut at = 0;
    while let Some(ahead) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += ahead;
        at += match (unit(at), unit(at + ESCAPE_BYTES)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_BYTES,
            (Some(0xD800..=0xDFFF), _) => {
                mended[at..at + ESCAPE_BYTES].copy_from_slice(br"\ufffd");
                ESCAPE_BYTES
            }
            _ => r"\n".len(),
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::parse_json;

    #[test]
    fn only_lone_halves_are_replaced() {
        let json = br#""\ud83d \ude00 \ud83d\ud83d\ude00 \\ud83d \ud83d""#;
        assert_eq!(parse_json(json).unwrap(), "\u{fffd} \u{fffd} \u{fffd}😀 \\ud83d \u{fffd}");
        for broken in [r#""\ud83"#, "\"\\", r#""\ud83d"#] {
            assert!(parse_json(broken.as_bytes()).is_err(), "{broken}");
        }
    }
}
