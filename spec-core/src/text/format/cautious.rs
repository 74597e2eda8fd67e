//! The part of each format that Zod, Pydantic, Ajv and Python's jsonschema all accept.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::{LazyLock, OnceLock};

use super::TextFormat;
use crate::text::Pattern;

const LABEL: &str = r"(?![\w-]{64})[a-zA-Z0-9](?:-?[a-zA-Z0-9])*";
const DATE: &str = r"(?:19|2\d)\d\d-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)";
const TIME: &str = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?(?:Z|[+-](?:0\d|1[0-2]):[03]0)";
const OCTET: &str = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";
const HEX: &str = "[0-9a-fA-F]";

/// Names that Pydantic refuses as the end of an email address.
const SPECIAL_USE: &str = "arpa|invalid|local|localhost|onion|test";

impl TextFormat {
    /// A text that matches this and that the RFC allows is safe to call valid.
    pub(in crate::text) fn cautious_pattern(self) -> &'static Pattern {
        static PATTERNS: [OnceLock<Pattern>; TextFormat::ALL.len()] =
            [const { OnceLock::new() }; TextFormat::ALL.len()];
        PATTERNS[self as usize]
            .get_or_init(|| built_in(&format!("^(?:{})$", self.cautious_source())))
    }

    /// What to match unless the shape forbids it. Pydantic's `HttpUrl` has the format `uri`, and
    /// its schema does not mention the scheme; Zod takes offsets from UTC only when asked to.
    pub(in crate::text) fn usual_pattern(self) -> Option<&'static Pattern> {
        static WEB: LazyLock<Pattern> = LazyLock::new(|| built_in("^https?:"));
        static UTC: LazyLock<Pattern> = LazyLock::new(|| built_in("Z$"));
        match self {
            Self::Uri => Some(&WEB),
            Self::DateTime => Some(&UTC),
            _ => None,
        }
    }

    fn cautious_source(self) -> String {
        match self {
            Self::Email => format!(
                r"(?![^@]{{65}})[a-zA-Z0-9](?:[._+-]?[a-zA-Z0-9])*@(?:{LABEL}\.)+(?!(?:{SPECIAL_USE})$)[a-z]{{2,24}}"
            ),
            Self::Uri => {
                let rest = r"(?:[/?][\w.~/=&?:@+-]*)?(?:#[\w-]+)?";
                format!(r"[a-z][a-z0-9+]+://(?:{LABEL}\.)+[a-z]{{2,24}}(?::[1-9]\d{{1,3}})?{rest}")
            }
            Self::Uuid => {
                format!("{HEX}{{8}}-{HEX}{{4}}-[1-8]{HEX}{{3}}-[89abAB]{HEX}{{3}}-{HEX}{{12}}")
            }
            Self::Date => DATE.to_owned(),
            Self::DateTime => format!("{DATE}T{TIME}"),
            Self::Time => TIME.to_owned(),
            Self::Ipv4 => format!(r"{OCTET}(?:\.{OCTET}){{3}}"),
            Self::Ipv6 => {
                let group = format!("{HEX}{{1,4}}");
                let few = format!("(?:{group}(?::{group}){{0,2}})?");
                format!("{group}(?::{group}){{7}}|{few}::{few}")
            }
            Self::Hostname => format!(r"(?:{LABEL}\.)*(?!\d){LABEL}"),
        }
    }

    /// A natural text of this length, for the formats whose parts can be stretched.
    pub(in crate::text) fn of_length(self, length: usize) -> Option<String> {
        if length > self.lengths().1 {
            return None;
        }
        match self {
            Self::Email => {
                let local = length.saturating_sub("@example.com".len()).clamp(1, 64);
                Some(format!("{}@{}", "a".repeat(local), domain(length.checked_sub(local + 1)?)?))
            }
            Self::Uri => match length.checked_sub("https://example.com/".len()) {
                Some(path) => Some(format!("https://example.com/{}", "a".repeat(path))),
                None if length == 11 => Some("http://a.co".to_owned()),
                None => Some(format!("https://{}", domain(length.checked_sub(8)?)?)),
            },
            Self::Hostname => domain(length),
            Self::Time => {
                let digits = length.checked_sub("12:30:45.Z".len()).filter(|&digits| digits > 0)?;
                Some(format!("12:30:45.{}Z", "5".repeat(digits)))
            }
            Self::DateTime => {
                Some(format!("2024-06-15T{}", Self::Time.of_length(length.checked_sub(11)?)?))
            }
            _ => None,
        }
    }

    /// One of a series of texts, which differ as far as the format has room.
    pub(in crate::text) fn numbered(self, number: u32) -> String {
        let clock = || {
            let (hour, minute, second) = (number / 3600 % 24, number / 60 % 60, number % 60);
            format!("{hour:02}:{minute:02}:{second:02}")
        };
        let date = |days: u32| {
            format!("{}-{:02}-{:02}", 2024 + days / 336, days / 28 % 12 + 1, days % 28 + 1)
        };
        match self {
            Self::Email => format!("user{number}@example.com"),
            Self::Uri => format!("https://example.com/{number}"),
            Self::Uuid => format!("3f2b8c1e-7a4d-4e9b-a6c5-{number:012x}"),
            Self::Date => date(number),
            Self::DateTime => format!("{}T{}Z", date(number / 86_400), clock()),
            Self::Time => format!("{}Z", clock()),
            Self::Ipv4 => Ipv4Addr::from_bits(number.wrapping_add(0x0a00_0001)).to_string(),
            Self::Ipv6 => {
                Ipv6Addr::from_bits((0x2001_0db8 << 96) + u128::from(number) + 1).to_string()
            }
            Self::Hostname => format!("host{number}.example.com"),
        }
    }
}

fn built_in(source: &str) -> Pattern {
    Pattern::parse(source).expect("the built-in patterns are well formed")
}

/// A domain of this length, under `example.com` where there is room.
fn domain(length: usize) -> Option<String> {
    match length {
        ..4 => None,
        4 => Some("a.co".to_owned()),
        11 => Some("example.com".to_owned()),
        5..13 => Some(format!("{}.com", "a".repeat(length - 4))),
        _ => {
            let room = length - "example.com".len();
            // What is left after this label must be nothing, or hold a letter and a dot.
            let label = if room == 65 { 62 } else { (room - 1).min(63) };
            Some(format!("{}.{}", "a".repeat(label), domain(length - label - 1)?))
        }
    }
}
