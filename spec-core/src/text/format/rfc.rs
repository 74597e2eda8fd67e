//! What the standards allow in each format.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::TextFormat;
use crate::text::regex::UNBOUNDED;

impl TextFormat {
    pub(in crate::text) fn accepts(self, text: &str) -> bool {
        let (min, max) = self.lengths();
        (min..=max).contains(&text.len())
            && text.is_ascii()
            && match self {
                Self::Email => is_email(text),
                Self::Uri => is_uri(text),
                Self::Uuid => is_uuid(text),
                Self::Date => is_date(text),
                Self::DateTime => {
                    text.split_once(['T', 't']).is_some_and(|(d, t)| is_date(d) && is_time(t))
                }
                Self::Time => is_time(text),
                Self::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
                Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
                Self::Hostname => is_hostname(text),
            }
    }

    /// The shortest and the longest text.
    pub(in crate::text) fn lengths(self) -> (usize, usize) {
        match self {
            Self::Email => (3, 254),
            Self::Uri => (2, UNBOUNDED),
            Self::Uuid => (36, 36),
            Self::Date => (10, 10),
            Self::DateTime => (20, UNBOUNDED),
            Self::Time => (9, UNBOUNDED),
            Self::Ipv4 => (7, 15),
            Self::Ipv6 => (2, 45),
            Self::Hostname => (1, 253),
        }
    }
}

fn consists_of(text: &str, signs: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// RFC 1123, section 2.1.
fn is_hostname(text: &str) -> bool {
    text.split('.').all(|label| {
        (1..=63).contains(&label.len())
            && consists_of(label, "-")
            && !label.starts_with('-')
            && !label.ends_with('-')
    })
}

/// `Mailbox` in RFC 5321.
fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let is_atom = |atom: &str| !atom.is_empty() && consists_of(atom, "!#$%&'*+-/=?^_`{|}~");
    let is_local = match between(local, '"', '"') {
        Some(quoted) => {
            let bare = quoted.replace(r"\\", "").replace("\\\"", "");
            !bare.contains(|c: char| c == '"' || c.is_control()) && !bare.ends_with('\\')
        }
        None => local.split('.').all(is_atom),
    };
    let is_domain = match between(domain, '[', ']') {
        Some(address) => match address.strip_prefix("IPv6:") {
            Some(address) => TextFormat::Ipv6.accepts(address),
            None => TextFormat::Ipv4.accepts(address),
        },
        None => is_hostname(domain),
    };
    local.len() <= 64 && is_local && is_domain
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// `URI` in RFC 3986.
fn is_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (authority, path_and_query) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len())),
        None => ("", rest),
    };
    let (user, address) = authority.split_once('@').unwrap_or(("", authority));
    let (host, port) = match address.rsplit_once(':') {
        Some((host, port)) if !port.contains(']') => (host, port),
        _ => (address, ""),
    };
    let is_host = match between(host, '[', ']') {
        Some(address) => TextFormat::Ipv6.accepts(address),
        None => is_uri_part(host, ""),
    };
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && consists_of(scheme, "+-.")
        && is_uri_part(user, ":")
        && is_host
        && is_digits(port)
        && is_uri_part(path_and_query, ":@/?")
        && is_uri_part(fragment, ":@/?")
}

fn is_uri_part(text: &str, delimiters: &str) -> bool {
    let is_escape = |after: &str| after.bytes().take_while(u8::is_ascii_hexdigit).nth(1).is_some();
    consists_of(text, &format!("-._~!$&'()*+,;=%{delimiters}"))
        && text.split('%').skip(1).all(is_escape)
}

/// RFC 9562, section 4.
fn is_uuid(text: &str) -> bool {
    text.bytes().enumerate().all(|(index, byte)| match index {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    })
}

/// Numbers of exactly these widths, between separators.
fn fields<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i16; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number =
            parts.next().filter(|part| part.len() == width && is_digits(part))?.parse().ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

/// `full-date` in RFC 3339.
fn is_date(text: &str) -> bool {
    fields(text, '-', [4, 2, 2]).is_some_and(|[year, month, day]| {
        jiff::civil::Date::new(year, month as i8, day as i8).is_ok()
    })
}

/// `full-time` in RFC 3339.
fn is_time(text: &str) -> bool {
    let Some(at) = text.find(['Z', 'z', '+', '-']) else { return false };
    let (clock, zone) = text.split_at(at);
    let offset = match (zone, fields(&zone[1..], ':', [2, 2])) {
        ("Z" | "z", _) => 0,
        (_, Some([hours @ ..24, minutes @ ..60])) if zone.starts_with('+') => hours * 60 + minutes,
        (_, Some([hours @ ..24, minutes @ ..60])) if zone.starts_with('-') => -hours * 60 - minutes,
        _ => return false,
    };
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let Some([hour @ ..24, minute @ ..60, second]) = fields(clock, ':', [2, 2, 2]) else {
        return false;
    };
    let ends_utc_day = (hour * 60 + minute - offset + 1) % (24 * 60) == 0;
    !fraction.is_empty() && is_digits(fraction) && (second < 60 || second == 60 && ends_utc_day)
}
