//! Whether live text fits stored text, which has marks where secrets were.
//!
//! A live request is fitted to the stored one, not redacted and compared, because a dummy key
//! such as `test` also occurs where the real key never did.

use super::escapes::unescape;
use super::placeholders::{Piece, pieces};
use super::variables::{Variables, spellings};

/// The most bytes that a mark stands for when its value is not known.
const MAX_SECRET: usize = 16 << 10;
/// `\u0041` is the longest escape of one byte.
const MAX_ESCAPE: usize = 6;

/// Whether `live` is `stored` with its marks filled in.
///
/// A variable's mark takes its present value. `[redacted]` takes anything without a `separator`.
/// A key's mark takes its present value, or else a dummy.
pub fn fits(stored: &[u8], mut live: &[u8], separators: &[u8], variables: &Variables) -> bool {
    let mut pieces = pieces(stored).peekable();
    let mut is_first = true;
    while let Some(piece) = pieces.next() {
        let length = match piece {
            Piece::Literal(literal) => live.starts_with(literal).then_some(literal.len()),
            Piece::Mark(_) => {
                let next = pieces.peek().copied();
                // A variable may have been a whole URL, and an XML element ends only at its tag.
                let is_unbounded = piece.variable().is_some()
                    || (is_first && piece.key().is_some())
                    || matches!(next, Some(Piece::Literal([b'<', b'/', ..])));
                let separators = if is_unbounded { &[] } else { separators };
                fill(piece, next, live, separators, variables)
            }
        };
        let Some(length) = length else { return false };
        live = &live[length..];
        is_first = false;
    }
    live.is_empty()
}

/// The fewest bytes of `live` that the mark can stand for, and after which the `next` piece follows.
fn fill(
    mark: Piece,
    next: Option<Piece>,
    live: &[u8],
    separators: &[u8],
    variables: &Variables,
) -> Option<usize> {
    let follows = |length: &usize| match next {
        Some(Piece::Literal(next)) => live[*length..].starts_with(next),
        Some(Piece::Mark(_)) => true,
        None => *length == live.len(),
    };
    let present: Vec<_> = variables.values(mark).iter().flat_map(|one| spellings(one)).collect();
    if let Some(longest) = present.iter().map(String::len).max() {
        let mut lengths = (0..=live.len().min(longest * MAX_ESCAPE)).filter(follows);
        let found = lengths.find(|&length| spells(&live[..length], &present));
        if found.is_some() || mark.variable().is_some() {
            return found;
        }
    }
    let most = live.iter().take(MAX_SECRET).take_while(|byte| !separators.contains(byte)).count();
    let length = (0..=most).find(follows)?;
    let is_allowed = |label| variables.keys.may_stand_for(label, &live[..length]);
    mark.key().is_none_or(is_allowed).then_some(length)
}

fn spells(written: &[u8], spellings: &[String]) -> bool {
    let plain = unescape(written).bytes;
    // A host name is in lower case, whatever it was made from.
    let mut values = spellings.iter().map(String::as_bytes);
    values.any(|value| value.eq_ignore_ascii_case(written) || value == plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_take_only_what_they_stand_for() {
        let passed =
            [("BASE", "http://API.test:80"), ("KEY", "test"), ("ODD", "a b/c"), ("NONE", "")];
        let variables = Variables::new(passed);
        for (stored, live, expected) in [
            ("[env:BASE]/[env:KEY]/latest", "http://api.test/test/latest", true),
            ("[env:BASE]/users", "http://api.test/teams/1/users", false),
            ("/a?q=[env:ODD]&r=[env:NONE]", "/a?q=a%20b%2Fc&r=", true),
            ("/[env:KEY][env:KEY]", "/testtest", true),
            ("/[env:KEY]", "/other", false),
            ("/bot[env:UNSET]/me", "/botundefined/me", true),
            ("/files/[redacted]", "/files/%5Bredacted%5D", true),
            ("/files/[redacted]", "/files/a/b", false),
            ("/v6/[key:OWN]/latest", "/v6/undefined/latest", true),
            ("/v6/[key:OWN]/latest", "/v6//latest", true),
            ("/v6/[key:OWN]/latest", "/v6/dummy/EUR/latest", false),
            ("[key:HOOK]", "http://chat.test/a/b", true),
            ("<Password>[redacted]</Password>", "<Password>a&amp;b</Password>", true),
            ("/a[0]", "/a[0]", true),
            ("/a", "/ab", false),
        ] {
            let found = fits(stored.as_bytes(), live.as_bytes(), b"/&", &variables);
            assert_eq!(found, expected, "{stored} and {live}");
        }
    }
}
