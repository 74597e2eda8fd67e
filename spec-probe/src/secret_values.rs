//! Tells credentials that nobody has pointed out, by their look and their place.

use std::ops::Range;
use std::path::Path;

use crate::secret_names::{self, is_secret_variable, words};

/// Shorter keys exist, but cannot be told from ids and names.
const SHORTEST_KEY: usize = 16;

/// The runs of the characters that keys are made of.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_token_character(letter))
}

fn is_token_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_')
}

/// Whether a token seems drawn at random, unlike `annual-report-2024` or `GetUserProfileV2`.
///
/// Random text keeps switching between letters and digits, or between the two cases.
pub fn looks_random(token: &str) -> bool {
    if token.len() < SHORTEST_KEY || !token.chars().all(is_token_character) {
        return false;
    }
    let (mut digit_switches, mut case_switches) = (0, 0);
    for [one, next] in token.as_bytes().array_windows() {
        if one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric() {
            digit_switches += usize::from(one.is_ascii_digit() != next.is_ascii_digit());
            case_switches += usize::from(one.is_ascii_lowercase() && next.is_ascii_uppercase());
        }
    }
    let capitals = token.bytes().filter(u8::is_ascii_uppercase).count();
    digit_switches >= 3 || (case_switches >= 3 && 10 * capitals >= 3 * token.len())
}

pub fn is_uuid(text: &str) -> bool {
    let is_hex = text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    is_hex && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Where the path of a URL, or a path alone, has what may be a key.
///
/// That is any random token, as in `/v6/KEY/latest` or `/bot123:KEY/send`, though it may be an id.
pub fn keys_in_path(url: &str) -> Vec<Range<usize>> {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let host = url.find("://").map_or(0, |at| at + "://".len());
    let Some(slash) = url[host..].find('/') else { return Vec::new() };
    let random = tokens(&url[host + slash..]).filter(|token| looks_random(token));
    random.map(|token| place_of(token, url)).collect()
}

/// Whether a segment of a path names a collection, so that an id is likely next: `/commits/HASH`.
pub fn is_collection(segment: &str) -> bool {
    let is_plural = segment.len() > 2 && segment.ends_with('s') && !looks_random(segment);
    is_plural && !segment.contains("hook") && secret_names::argument(segment).is_none()
}

/// Where `part`, which is a slice of `text`, lies in it.
fn place_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Whether a variable that a server has set for itself holds a credential.
pub fn is_credential(name: &str, value: &str) -> bool {
    let name_words = words(name);
    if value.contains("://") {
        // Whoever knows the address of a webhook may use it.
        return name_words.iter().any(|word| word.ends_with("hook"));
    }
    if is_secret_variable(name) {
        // `PWD` and `KEY_FILE` name places.
        return !(value.contains(['/', '\\']) && Path::new(value).exists());
    }
    looks_random(value) && name_words.last().is_none_or(|word| word != "id")
}

/// Whether a value is unlikely to turn up as ordinary text, as `postgres` or `created_at` would.
pub fn is_distinctive(value: &str) -> bool {
    let is_word = value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    value.len() >= if is_word { SHORTEST_KEY } else { 8 }
}

/// Where a server's words have a key in a URL's path, or the value of a variable like `API_KEY`.
/// The ranges are sorted by their starts, and may overlap.
pub fn find_in_message(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut previous = "";
    for word in text.split(|letter: char| letter.is_whitespace() || "\"'<>`\\".contains(letter)) {
        // Python's urllib3 quotes the path alone: "Max retries exceeded with url: /v6/…".
        if word.contains("://") || previous == "url:" {
            let keys = keys_in_path(word).into_iter().map(|at| &word[at]);
            found.extend(keys.map(|key| place_of(key, text)));
        }
        previous = word;
    }
    for name in tokens(text).filter(|token| is_secret_in_capitals(token)) {
        let value = assigned_value(&text[place_of(name, text).end..]);
        found.extend(value.map(|value| place_of(value, text)));
    }
    found.sort_by_key(|range| range.start);
    found
}

/// Whether this is written like an environment variable, and named like a secret one.
pub fn is_secret_in_capitals(name: &str) -> bool {
    let is_capitals = name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    is_capitals && name.contains('_') && is_secret_variable(name)
}

/// The value in what follows a name: `=value`, `": "value"` or `: 'value'`. After a colon it needs
/// quotes, since `API_KEY: missing` is a message.
fn assigned_value(rest: &str) -> Option<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let rest = rest.trim_start_matches(QUOTES);
    let written = rest.strip_prefix('=').or(rest.strip_prefix(':').map(str::trim_start))?;
    let value = match written.trim_start_matches('\\').strip_prefix(QUOTES) {
        Some(quoted) => quoted.split(['"', '\'', '\n']).next()?.trim_end_matches('\\'),
        None if rest.starts_with('=') => written.split([' ', '\t', '\r', '\n', '"']).next()?,
        None => return None,
    };
    is_distinctive(value).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_a_path_is_told_from_names() {
        for (path, keys) in [
            ("/v6/3f9a1c07be52d84e6a10c9fb/latest", &["3f9a1c07be52d84e6a10c9fb"][..]),
            ("/bot42:AAHqTcvCH-vGWJxfSeofSA/getMe", &["AAHqTcvCH-vGWJxfSeofSA"]),
            ("/webhooks/Zq8vLk2Wm5Xt7Rb3.json", &["Zq8vLk2Wm5Xt7Rb3"]),
            ("/commits/3f9a1c07be52d84e6a10c9fb", &["3f9a1c07be52d84e6a10c9fb"]),
            ("/blog/annual-report-2024-final/GetUserProfileV2Details", &[]),
            ("/é?page=3f9a1c07be52d84e6a10c9fb", &[]),
        ] {
            let url = format!("https://a1b2c3d4e5f6a7b8c9.test{path}");
            let found: Vec<_> = keys_in_path(&url).into_iter().map(|at| &url[at]).collect();
            assert_eq!(found, keys);
        }
    }

    #[test]
    fn a_variable_is_a_credential_by_its_name_or_its_look() {
        for (name, value, expected) in [
            ("RATES_KEY", "abc", true),
            ("TOKEN_PROD", "abc", true),
            ("OWM_APP_ID", "abc", true),
            ("RATES", "3f9a1c07be52d84e6a10c9fb", true),
            ("ALERT_WEBHOOK_URL", "https://chat.test/a/b", true),
            ("SHEET_ID", "3f9a1c07be52d84e6a10c9fb", false),
            ("AUTH_URL", "https://login.test", false),
            ("AUTHOR", "somebody", false),
            ("PWD", env!("CARGO_MANIFEST_DIR"), false),
        ] {
            assert_eq!(is_credential(name, value), expected, "{name}");
        }
    }

    #[test]
    fn a_message_gives_up_keys_and_variables() {
        for text in [
            "404 for url 'http://h/v1/Zq8vLk2Wm5Xt7Rb3/a'",
            "Max retries exceeded with url: /v1/Zq8vLk2Wm5Xt7Rb3/a",
            "HOME=/home/é\nMAPS_KEY=Zq8vLk2Wm5Xt7Rb3\nAPI_KEY: is-not-set",
            r#"{"text": "{\"MAPS_KEY\": \"Zq8vLk2Wm5Xt7Rb3\"}"}"#,
        ] {
            let found: Vec<_> = find_in_message(text).into_iter().map(|at| &text[at]).collect();
            assert_eq!(found, ["Zq8vLk2Wm5Xt7Rb3"], "{text}");
        }
    }
}
