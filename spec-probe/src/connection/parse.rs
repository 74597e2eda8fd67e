//! Reads JSON as JavaScript and Python do.

use casewise::read::without_half_surrogates;
use serde_json::Value;

/// Half of a surrogate pair, which is left where text was cut inside an emoji, becomes U+FFFD.
pub(crate) fn parse_json(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_slice(&without_half_surrogates(bytes)))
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
