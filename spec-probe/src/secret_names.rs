//! Which names are those of credentials. Every list of such names is here.
//!
//! A session's stored request is matched against a live one that the same rules have been applied
//! to. So within one version of that format a name may leave the lists that give a [`Secrecy`], but
//! none may join them.

const ENDINGS: [&str; 26] = [
    "accesskey",
    "accesskeyid",
    "apikey",
    "appkey",
    "authkey",
    "authorization",
    "bearer",
    "clientassertion",
    "codeverifier",
    "consumerkey",
    "cookie",
    "credential",
    "jwt",
    "licensekey",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "pwd",
    "secret",
    "secretkey",
    "sessionid",
    "sessionkey",
    "signingkey",
    "subscriptionkey",
    "token",
];

/// These only say where a listing goes on, or mark a retry.
const HARMLESS: [&str; 8] = [
    "allowcredential",
    "continuationtoken",
    "cursortoken",
    "idempotencykey",
    "nexttoken",
    "pagetoken",
    "paginationtoken",
    "synctoken",
];

/// In a query or form these are credentials often enough. In JSON they are mostly data.
/// `pas` is the [`stem`] of `pass`.
const PARAMETERS: [&str; 5] = ["appid", "key", "pas", "sig", "signature"];

const HEADER_ENDINGS: [&str; 5] =
    ["auth", "authenticate", "authenticationinfo", "key", "signature"];

/// The last words of a name whose value MCPeak blanks. Its recordings are matched by a hash of
/// what is left, so this list cannot change.
pub const MCPEAK_ENDINGS: [&str; 14] = [
    "accesstoken",
    "apikey",
    "authorization",
    "cookie",
    "credential",
    "passwd",
    "password",
    "privatekey",
    "refreshtoken",
    "secret",
    "secretkey",
    "sessionkey",
    "signingkey",
    "token",
];

/// Far looser than the rest, since in a report it costs little to hide too much.
const HINTS: &[&str] = &[
    "auth",
    "cookie",
    "credential",
    "jwt",
    "key",
    "pass",
    "pwd",
    "secret",
    "session",
    "sig",
    "token",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    Certain,
    Likely,
}

/// Lowercase letters and digits, without a closing number or plural.
fn stem(name: &[u8]) -> String {
    let kept = name.iter().filter(|byte| byte.is_ascii_alphanumeric());
    let word: String = kept.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let word = word.trim_end_matches(|last: char| last.is_ascii_digit());
    word.strip_suffix('s').unwrap_or(word).to_owned()
}

fn judge(name: &[u8], is_likely: impl Fn(&str) -> bool) -> Option<Secrecy> {
    let stem = stem(name);
    if HARMLESS.iter().any(|ending| stem.ends_with(ending)) {
        None
    } else if stem == "auth" || ENDINGS.iter().any(|ending| stem.ends_with(ending)) {
        Some(Secrecy::Certain)
    } else {
        is_likely(&stem).then_some(Secrecy::Likely)
    }
}

/// For the name of a member of a JSON object.
pub fn member(name: &[u8]) -> Option<Secrecy> {
    judge(name, |_| false)
}

pub fn parameter(name: &[u8]) -> Option<Secrecy> {
    judge(name, |stem| PARAMETERS.contains(&stem) || stem.ends_with("signature"))
}

pub fn header(name: &str) -> Option<Secrecy> {
    judge(name.as_bytes(), |stem| HEADER_ENDINGS.iter().any(|ending| stem.ends_with(ending)))
}

/// For a flag such as `--api-key`, or a variable or header that is written out in an argument.
pub fn argument(name: &str) -> Option<Secrecy> {
    judge(name.as_bytes(), |stem| stem == "pas" || stem.ends_with("key"))
}

/// For an environment variable, where any word may tell: `RATES_KEY`, `TOKEN_PROD`, `OWM_APP_ID`.
pub fn is_secret_variable(name: &str) -> bool {
    let words = words(name);
    let tells = |word: &str| parameter(word.as_bytes()).is_some();
    words.iter().any(|word| tells(word)) || words.windows(2).any(|pair| tells(&pair.concat()))
}

/// For the name of a value that the user gave, to decide whether a report may show it.
pub fn may_be_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "code" || HINTS.iter().any(|hint| name.contains(hint))
}

/// The words of a name or a sentence in lower case: `getAPI_key` has `get`, `api` and `key`.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for letter in text.chars() {
        if follows_lowercase && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        follows_lowercase = letter.is_ascii_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Whether this is a number of tokens, such as `max_tokens=100`.
pub fn is_count(name: &[u8], value: &[u8]) -> bool {
    name.to_ascii_lowercase().ends_with(b"tokens") && value.iter().all(u8::is_ascii_digit)
}
