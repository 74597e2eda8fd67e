//! Rewrites an HTML `pattern`, which browsers read with the `v` flag, for a spec, which has none.
//!
//! The flag changes only classes: they nest, and take `--`, `&&` and `\q{…}`. So `[\w--\d]` becomes
//! `(?:(?!\d)\w)`, and a plain class stays as it is.

/// Classes nest no deeper than this.
const DEEPEST: usize = 32;
/// Two of one of these in a row are a mistake in a class.
const RESERVED: &str = "&!#$%*+,.:;<=>?@^`~";

/// None if the flag makes the pattern a mistake, which browsers then ignore.
pub(super) fn without_v_flag(pattern: &str) -> Option<String> {
    let (mut reader, mut plain) = (Reader { rest: pattern }, String::new());
    while !reader.rest.is_empty() {
        plain += &if reader.eat("[") { reader.class(0)? } else { reader.token()?.to_owned() };
    }
    Some(plain)
}

struct Reader<'a> {
    rest: &'a str,
}

enum Member {
    /// A character, a range or an escape, as it stands in a class.
    Plain(String),
    /// An expression of its own.
    Group(String),
}

impl Member {
    fn expression(&self) -> String {
        match self {
            Member::Plain(text) if text == "^" => r"\^".into(),
            Member::Plain(text) => format!("[{text}]"),
            Member::Group(text) => text.clone(),
        }
    }
}

impl<'a> Reader<'a> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// One character, or one whole escape.
    fn token(&mut self) -> Option<&'a str> {
        let mut chars = self.rest.chars();
        let length = match (chars.next()?, chars.next(), chars.next()) {
            ('\\', Some('p' | 'P' | 'u' | 'q'), Some('{')) => self.rest.find('}')? + 1,
            ('\\', Some('u'), _) => 6,
            ('\\', Some('x'), _) => 4,
            ('\\', Some('c'), _) => 3,
            ('\\', escaped, _) => 1 + escaped?.len_utf8(),
            (plain, ..) => plain.len_utf8(),
        };
        let (token, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(token)
    }

    /// The rest of a class, after its `[`.
    fn class(&mut self, depth: usize) -> Option<String> {
        let (start, is_negated) = (self.rest, self.eat("^"));
        let (mut members, mut conditions) = (Vec::new(), String::new());
        while !self.eat("]") {
            if members.len() == 1 && self.eat("--") {
                conditions += &format!("(?!{})", self.member(depth)?.expression());
            } else if members.len() == 1 && self.eat("&&") {
                conditions += &format!("(?={})", self.member(depth)?.expression());
            } else {
                members.push(self.member(depth).filter(|_| conditions.is_empty())?);
            }
        }
        if conditions.is_empty() && members.iter().all(|it| matches!(it, Member::Plain(_))) {
            return Some(format!("[{}", &start[..start.len() - self.rest.len()]));
        }
        let union = members.iter().map(Member::expression).collect::<Vec<_>>().join("|");
        let union = if members.len() > 1 { format!("(?:{union})") } else { union };
        Some(match is_negated {
            true => format!(r"(?:(?!{conditions}{union})[\s\S])"),
            false => format!("(?:{conditions}{union})"),
        })
    }

    fn member(&mut self, depth: usize) -> Option<Member> {
        if self.eat("[") {
            return (depth < DEEPEST).then(|| self.class(depth + 1))?.map(Member::Group);
        }
        let first = self.character()?;
        if let Some(strings) = first.strip_prefix(r"\q{") {
            let strings = strings.trim_end_matches('}');
            let quote = |c: char| if "^$.*+?".contains(c) { format!("\\{c}") } else { c.into() };
            let quoted: String = strings.chars().map(quote).collect();
            return Some(Member::Group(format!("(?:{quoted})")));
        }
        if !self.rest.starts_with("--") && self.eat("-") {
            return Some(Member::Plain(format!("{first}-{}", self.character()?)));
        }
        Some(Member::Plain(first.into()))
    }

    fn character(&mut self) -> Option<&'a str> {
        let token = self.token()?;
        let is_doubled = RESERVED.contains(token) && self.rest.starts_with(token);
        let is_syntax = token.len() == 1 && "()[]{}/-|".contains(token);
        (!is_doubled && !is_syntax).then_some(token)
    }
}

#[cfg(test)]
mod tests {
    use super::without_v_flag;

    #[test]
    fn set_operations_become_lookaheads_and_mistakes_give_nothing() {
        for (pattern, plain) in [
            (r"\[[^a-z\-\p{L}]+-x", Some(r"\[[^a-z\-\p{L}]+-x")),
            ("[[a-z]--[aeiou]]{3}", Some("(?:(?![aeiou])[a-z]){3}")),
            (r"[\w&&\p{Lu}]", Some(r"(?:(?=[\p{Lu}])[\w])")),
            (r"[^[a-c]\d]", Some(r"(?:(?!(?:[a-c]|[\d]))[\s\S])")),
            (r"[\q{a.|bc}x]", Some(r"(?:(?:(?:a\.|bc)|[x]))")),
            (r"[\w-]", None),
            ("[a(]", None),
            ("[a..]", None),
            ("[a", None),
        ] {
            assert_eq!(without_v_flag(pattern).as_deref(), plain, "{pattern}");
        }
    }
}
