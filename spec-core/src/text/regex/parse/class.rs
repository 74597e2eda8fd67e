//! Character classes, and the escapes that stand for characters.

use super::{CharSet, Parsed, Parser};

/// The code point of a set that may be the end of a range. It can be a lone surrogate.
fn code_point(set: &CharSet) -> Option<u32> {
    match set.ranges() {
        [(low, high)] if low == high => Some(*low),
        _ => None,
    }
}

impl Parser<'_> {
    /// The rest of a class whose `[` is at `start`.
    pub(super) fn class(&mut self, start: usize) -> Parsed<CharSet> {
        let negated = self.eat("^");
        let mut set = CharSet::default();
        while !self.eat("]") {
            let from = self.at;
            let mut member = self.class_member(start)?;
            if !self.rest().starts_with("-]") && self.eat("-") {
                let last = self.class_member(start)?;
                member = match (code_point(&member), code_point(&last)) {
                    (Some(low), Some(high)) if low <= high => CharSet::range(low, high),
                    (Some(_), Some(_)) => return self.fail(from, "is a range that runs backwards"),
                    // As in `[\w-.]`, where the hyphen can only mean itself.
                    _ => member.union(CharSet::single('-')).union(last),
                };
            }
            set = set.union(member);
        }
        Ok(if negated { set.complement() } else { set })
    }

    fn class_member(&mut self, class_start: usize) -> Parsed<CharSet> {
        let start = self.at;
        if self.eat("[:") && !self.take_while(char::is_lowercase).is_empty() && self.eat(":]") {
            return self.fail(start, "is a POSIX class, which ECMAScript lacks; write its ranges");
        }
        self.at = start;
        match self.next() {
            Some('\\') if self.eat("b") => Ok(CharSet::single('\u{8}')),
            Some('\\') => self.set_escape(start),
            Some(c) => Ok(CharSet::single(c)),
            None => {
                self.at = class_start + 1;
                self.fail(class_start, "is never closed")
            }
        }
    }

    /// The rest of an escape whose backslash is at `start`.
    pub(super) fn set_escape(&mut self, start: usize) -> Parsed<CharSet> {
        let Some(letter) = self.next() else { return self.fail(start, "ends the pattern") };
        let code = match letter {
            'd' => return Ok(CharSet::digit()),
            'D' => return Ok(CharSet::digit().complement()),
            'w' => return Ok(CharSet::word()),
            'W' => return Ok(CharSet::word().complement()),
            's' => return Ok(CharSet::space()),
            'S' => return Ok(CharSet::space().complement()),
            'p' | 'P' => return self.property(start, letter),
            't' => Some(0x9),
            'n' => Some(0xa),
            'v' => Some(0xb),
            'f' => Some(0xc),
            'r' => Some(0xd),
            '0' => Some(self.octal()),
            'c' => self.next().filter(char::is_ascii_alphabetic).map(|c| u32::from(c) % 32),
            'x' => self.hex(2),
            'u' => self.unicode(),
            other => (!other.is_ascii_alphanumeric()).then_some(other.into()),
        };
        match code {
            Some(code) => Ok(CharSet::range(code, code)),
            None => self.fail(start, "is not a valid escape in ECMAScript"),
        }
    }

    fn property(&mut self, start: usize, letter: char) -> Parsed<CharSet> {
        let is_open = self.eat("{");
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '=');
        if !is_open || !self.eat("}") {
            return self.fail(start, r"needs a Unicode property in braces, such as `\p{L}`");
        }
        // Other dialects name a script on its own: `\p{Greek}`.
        CharSet::property(&format!(r"\{letter}{{{name}}}"))
            .or_else(|| CharSet::property(&format!(r"\{letter}{{Script={name}}}")))
            .map_or_else(|| self.fail(start, "is not a Unicode property"), Ok)
    }

    fn octal(&mut self) -> u32 {
        let digits = self.rest().chars().take(2).map_while(|c| c.to_digit(8));
        digits.inspect(|_| self.at += 1).fold(0, |code, digit| code * 8 + digit)
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |code, _| Some(code * 16 + self.next()?.to_digit(16)?))
    }

    fn unicode(&mut self) -> Option<u32> {
        if self.eat("{") {
            let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16).ok()?;
            return (self.eat("}") && code <= char::MAX.into()).then_some(code);
        }
        let first = self.hex(4)?;
        let after_first = self.at;
        if (0xd800..0xdc00).contains(&first)
            && self.eat(r"\u")
            && let Some(second @ 0xdc00..0xe000) = self.hex(4)
        {
            return Some(0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00));
        }
        self.at = after_first;
        Some(first)
    }
}
