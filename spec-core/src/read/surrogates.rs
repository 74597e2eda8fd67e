//! Mends JSON whose text was cut inside an emoji, which JavaScript writes and strict parsers refuse.

const ESCAPE_BYTES: usize = r"\u0000".len();

/// JSON text of the same length, with `\ufffd` for each escape that is half of a surrogate pair.
pub fn without_half_surrogates(json: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended = json.to_vec();
    let mut at = 0;
    while let Some(ahead) =
        json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\'))
    {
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
