//! Texts on whose validity Zod, Pydantic, Ajv and Python's jsonschema agree.
//!
//! Much that the RFCs refuse is missing on purpose. Pydantic takes a UUID without hyphens and a
//! plain `datetime` without a zone; jsonschema takes any email address that has an `@`.

use super::TextFormat;
use crate::text::Sample;

/// A text and its reason.
pub(in crate::text) type Example = (&'static str, &'static str);

impl TextFormat {
    /// The first is the ordinary one.
    #[rustfmt::skip]
    pub(in crate::text) fn valid_examples(self) -> &'static [Example] {
        match self {
            Self::Email => &[
                ("user@example.com", "is an ordinary email address"),
                ("first.last+tag@mail.example.org", "has a dot, a tag and a subdomain"),
            ],
            Self::Uri => &[
                ("https://example.com/path", "is an ordinary URI"),
                ("http://www.example.org:8080/a/b?q=1#top", "has a port, a query and a fragment"),
            ],
            Self::Uuid => &[
                ("3f2b8c1e-7a4d-4e9b-a6c5-0d1e2f3a4b5c", "is an ordinary UUID"),
                ("9C5B94B1-35AD-49BB-B118-8E8FC24ABF80", "is a UUID in upper case"),
            ],
            Self::Date => &[
                ("2024-06-15", "is an ordinary date"),
                ("2024-02-29", "is a leap day"),
                ("2023-12-31", "is the last day of a year"),
            ],
            Self::DateTime => &[
                ("2024-06-15T12:30:45Z", "is an ordinary date and time"),
                ("2024-02-29T23:59:59.999Z", "is the last millisecond of a leap day"),
            ],
            Self::Time => &[
                ("12:30:45Z", "is an ordinary time"),
                ("00:00:00Z", "is midnight"),
                ("23:59:59.999Z", "is the last millisecond of a day"),
            ],
            Self::Ipv4 => &[
                ("192.0.2.1", "is an ordinary IPv4 address"),
                ("0.0.0.0", "is the lowest IPv4 address"),
                ("255.255.255.255", "is the highest IPv4 address"),
            ],
            Self::Ipv6 => &[
                ("2001:db8::1", "is an ordinary IPv6 address"),
                ("2001:0db8:85a3:0000:0000:8a2e:0370:7334", "has all eight groups"),
            ],
            Self::Hostname => &[
                ("example.com", "is an ordinary host name"),
                ("api-2.eu.example.org", "has subdomains, a hyphen and a digit"),
            ],
        }
    }

    #[rustfmt::skip]
    pub(in crate::text) fn invalid_examples(self) -> &'static [Example] {
        match self {
            Self::Email => &[("user.example.com", "has no @")],
            Self::Uri => &[
                ("example.com/path", "has no scheme"),
                ("https://exa mple.com/path", "has a space in its host"),
            ],
            Self::Uuid => &[
                ("3f2b8c1e-7a4d-4e9b-a6c5-0d1e2f3a4b5", "is one digit short of a UUID"),
                ("3f2b8c1e-7a4d-4e9b-a6c5-0d1e2f3a4b5c6", "is one digit longer than a UUID"),
                ("3f2b8c1e-7a4d-4e9b-a6c5-0d1e2f3a4b5g", "has a g, which is no hex digit"),
            ],
            Self::Date => &[
                ("2023-02-29", "is 29 February in a common year"),
                ("2024-13-15", "has the month 13"),
                ("15/06/2024", "is not written as year-month-day"),
            ],
            Self::DateTime => &[
                ("2023-02-29T12:30:45Z", "is on 29 February in a common year"),
                ("2024-06-15T25:30:45Z", "has the hour 25"),
                ("15/06/2024T12:30:45Z", "does not start with year-month-day"),
            ],
            Self::Time => &[
                ("25:30:45Z", "has the hour 25"),
                ("12:60:45Z", "has the minute 60"),
            ],
            Self::Ipv4 => &[
                ("192.0.2.256", "has a part above 255"),
                ("192.0.2", "has only three parts"),
                ("192.0.2.1.1", "has five parts"),
            ],
            Self::Ipv6 => &[
                ("2001:db8::g", "has a g, which is no hex digit"),
                ("2001::db8::1", "has :: twice"),
                ("2001:db8:1:2:3:4:5", "has only seven groups"),
            ],
            Self::Hostname => &[
                ("-example.com", "starts with a hyphen"),
                ("exa mple.com", "has a space"),
                ("example..com", "has two dots in a row"),
            ],
        }
    }

    /// Edits that keep the length of a valid text and make every validator refuse it.
    pub(in crate::text) fn spoiled(self, valid: &str) -> Vec<Sample> {
        match self {
            Self::Email => vec![Sample::new(valid.replace('@', "."), "has no @")],
            Self::Uri => vec![Sample::new(valid.replace(':', "."), "has no scheme")],
            _ => {
                let stray = if self == Self::Hostname { "!" } else { "x" };
                let (mut tail, mut head) = (valid.chars(), valid.chars());
                tail.next();
                head.next_back();
                [[stray, tail.as_str()], [head.as_str(), stray]]
                    .map(|parts| Sample::new(parts.concat(), format!("has a stray {stray}")))
                    .into()
            }
        }
    }
}
