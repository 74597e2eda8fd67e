//! Whether live text fits stored text, which has marks where secrets were.
//!
//! A live request is fitted to the stored one, not redacted and compared, because a dummy key
//! such as `test` also occurs where the real key never did.

use super::escapes::unescape;
use super::marks::{Piece, pieces};
use super::variables::Variables;

/// The most bytes that a mark stands for when its value is not known.
const MAX_SECRET: usize = 16 << 10;
/// `\u0041` is the longest escape of one byte.
const MAX_ESCAPE: usize = 6;

/// Whether `live` is `stored` with its marks filled in.
///
/// A variable's mark takes its present value. `[redacted]` takes anything without a `separator`.
pub fn fits(stored: &[u8], mut live: &[u8], separators: &[u8], variables: &Variables) -> bool {
    let mut pieces = pieces(stored).peekable();
    while let Some(piece) = pieces.next() {
        let length = match piece {
            Piece::Literal(literal) => live.starts_with(literal).then_some(literal.len()),
            Piece::Mark(_) => {
                let follows = |length: &usize| match pieces.peek() {
                    Some(Piece::Literal(next)) => live[*length..].starts_with(next),
                    Some(Piece::Mark(_)) => true,
                    None => *length == live.len(),
                };
                fill(piece, live, separators, variables, follows)
            }
        };
        let Some(length) = length else { return false };
        live = &live[length..];
    }
    live.is_empty()
}

/// The fewest bytes of `live` that the mark can stand for, and after which the rest `follows`.
fn fill(
    mark: Piece,
    live: &[u8],
    separators: &[u8],
    variables: &Variables,
    follows: impl FnMut(&usize) -> bool,
) -> Option<usize> {
    let name = mark.variable();
    let Some(spellings) = name.and_then(|name| variables.spellings(name)) else {
        // A variable that is not passed now may have been a whole URL.
        let within = |byte: &&u8| name.is_some() || !separators.contains(byte);
        return (0..=live.iter().take(MAX_SECRET).take_while(within).count()).find(follows);
    };
    let longest = spellings.iter().map(String::len).max().unwrap_or(0) * MAX_ESCAPE;
    (0..=longest.min(live.len())).filter(follows).find(|&length| {
        let (written, plain) = (&live[..length], unescape(&live[..length]).bytes);
        // A host name is in lower case, whatever it was made from.
        let spells = |value: &[u8]| value.eq_ignore_ascii_case(written) || value == plain;
        spellings.iter().any(|spelling| spells(spelling.as_bytes()))
    })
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
            ("/a[0]", "/a[0]", true),
            ("/a", "/ab", false),
        ] {
            let found = fits(stored.as_bytes(), live.as_bytes(), b"/&", &variables);
            assert_eq!(found, expected, "{stored} and {live}");
        }
    }
}
