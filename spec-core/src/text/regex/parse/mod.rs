//! Reads a pattern: ECMAScript with the `u` flag, plus the lax forms that other dialects allow and
//! whose meaning is not in doubt.

mod class;

use std::sync::Arc;

use itertools::Itertools;

use super::{CharSet, Kind, Node, UNBOUNDED};

const MAX_DEPTH: usize = 64;

/// A matcher goes through all of these at every character.
const MAX_EMPTY_ROUNDS: usize = 10_000;

type Parsed<T> = Result<T, String>;

pub(super) fn parse(source: &str) -> Parsed<Arc<Node>> {
    let mut parser = Parser { source, at: 0, depth: 0, groups: Vec::new(), all_groups: None };
    let root = parser.whole()?;
    if !root.any(|kind| matches!(kind, Kind::Backreference(_))) {
        return Ok(root);
    }
    // A backreference may come before its group, so it takes a second pass to resolve one.
    parser.all_groups = Some(std::mem::take(&mut parser.groups));
    parser.at = 0;
    parser.whole()
}

struct Parser<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
    /// The names of the capturing groups opened so far.
    groups: Vec<Option<&'a str>>,
    all_groups: Option<Vec<Option<&'a str>>>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    fn take_while(&mut self, test: fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !test(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn node(&self, start: usize, kind: Kind) -> Arc<Node> {
        Arc::new(Node { kind, span: start..self.at })
    }

    /// An error about the text from `start` to here.
    fn fail<T>(&self, start: usize, problem: &str) -> Parsed<T> {
        let position = self.source[..start].chars().count() + 1;
        Err(format!("`{}` at character {position} {problem}", &self.source[start..self.at]))
    }

    fn whole(&mut self) -> Parsed<Arc<Node>> {
        let root = self.choice()?;
        if self.eat(")") {
            return self.fail(self.at - 1, r"closes no group; write `\)` for the character");
        }
        Ok(root)
    }

    fn choice(&mut self) -> Parsed<Arc<Node>> {
        let start = self.at;
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(match &branches[..] {
            [only] => Arc::clone(only),
            _ => self.node(start, Kind::Choice(branches)),
        })
    }

    fn sequence(&mut self) -> Parsed<Arc<Node>> {
        let start = self.at;
        let mut items = Vec::new();
        while !matches!(self.rest().as_bytes().first(), None | Some(b'|' | b')')) {
            items.push(self.term()?);
        }
        Ok(match &items[..] {
            [only] => Arc::clone(only),
            _ => self.node(start, Kind::Sequence(items)),
        })
    }

    fn term(&mut self) -> Parsed<Arc<Node>> {
        let start = self.at;
        if self.quantifier().is_some() {
            return self.fail(start, "has nothing to repeat; put `\\` before it for the character");
        }
        let is_group = self.eat("(");
        let body = if is_group { self.group(start)? } else { self.atom()? };
        let Some((min, max)) = self.quantifier() else { return Ok(body) };
        if !is_group && !matches!(body.kind, Kind::Set(_) | Kind::Backreference(_)) {
            return self.fail(start, "repeats something that takes up no characters");
        }
        if min > max {
            return self.fail(start, "has its counts the wrong way round");
        }
        let lazy = self.eat("?");
        let repeat = self.node(start, Kind::Repeat { body, min, max, lazy });
        if repeat.rounds(|body| body.width().0 == 0) > MAX_EMPTY_ROUNDS {
            let problem = format!("repeats what may be empty over {MAX_EMPTY_ROUNDS} times");
            return self.fail(start, &problem);
        }
        Ok(repeat)
    }

    fn quantifier(&mut self) -> Option<(usize, usize)> {
        let start = self.at;
        let counts = match self.next() {
            Some('*') => Some((0, UNBOUNDED)),
            Some('+') => Some((1, UNBOUNDED)),
            Some('?') => Some((0, 1)),
            Some('{') => self.counts(),
            _ => None,
        };
        if counts.is_none() {
            self.at = start;
        }
        counts
    }

    fn counts(&mut self) -> Option<(usize, usize)> {
        let min = self.number()?;
        let max = if self.eat(",") { self.number().unwrap_or(UNBOUNDED) } else { min };
        self.eat("}").then_some((min, max))
    }

    /// No text is longer than the cap, so capping changes no match.
    fn number(&mut self) -> Option<usize> {
        const CAP: usize = i32::MAX as usize;
        let digits = self.take_while(|c| c.is_ascii_digit());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(CAP).min(CAP))
    }

    fn atom(&mut self) -> Parsed<Arc<Node>> {
        let start = self.at;
        if self.eat("{,") && self.number().is_some() && self.eat("}") {
            return self.fail(start, "is a count in Python but text in JavaScript; write `{0,`");
        }
        self.at = start;
        let kind = match self.next() {
            Some('^') => Kind::Start,
            Some('$') => Kind::End,
            Some('.') => Kind::Set(CharSet::dot()),
            Some('[') => Kind::Set(self.class(start)?),
            Some('\\') => self.escape(start)?,
            Some(c) => Kind::Set(CharSet::single(c)),
            None => Kind::Sequence(Vec::new()),
        };
        Ok(self.node(start, kind))
    }

    fn escape(&mut self, start: usize) -> Parsed<Kind> {
        Ok(if self.eat("b") || self.eat("B") {
            Kind::WordBoundary { negated: self.source[..self.at].ends_with('B') }
        } else if self.eat("A") {
            Kind::Start
        } else if self.eat("Z") || self.eat("z") {
            Kind::End
        } else if self.eat("k<") {
            self.named_reference(start, ">")?
        } else if !self.rest().starts_with('0')
            && let Some(number) = self.number()
        {
            if self.all_groups.as_ref().is_some_and(|groups| number > groups.len()) {
                return self.fail(start, "refers to a group that does not exist");
            }
            Kind::Backreference(number)
        } else {
            Kind::Set(self.set_escape(start)?)
        })
    }

    fn name(&mut self, start: usize, close: &str) -> Parsed<&'a str> {
        let name = self.take_while(|c| c.is_alphanumeric() || c == '_' || c == '$');
        if name.is_empty() || !self.eat(close) {
            return self.fail(start, &format!("needs a group name and then `{close}`"));
        }
        Ok(name)
    }

    fn named_reference(&mut self, start: usize, close: &str) -> Parsed<Kind> {
        let name = self.name(start, close)?;
        let Some(groups) = &self.all_groups else { return Ok(Kind::Backreference(0)) };
        match groups.iter().positions(|group| *group == Some(name)).collect_array() {
            Some([index]) => Ok(Kind::Backreference(index + 1)),
            None => self.fail(start, "must name exactly one group"),
        }
    }

    fn group(&mut self, start: usize) -> Parsed<Arc<Node>> {
        const LOOKS: [(&str, bool, bool); 4] =
            [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)];
        let kind = if self.eat("?:") {
            return self.group_body(start);
        } else if let Some(&(_, behind, negated)) = LOOKS.iter().find(|look| self.eat(look.0)) {
            Kind::Look { body: self.group_body(start)?, behind, negated }
        } else if self.eat("?P=") {
            self.named_reference(start, ")")?
        } else {
            let is_named = self.eat("?<") || self.eat("?P<");
            let name = if is_named { Some(self.name(start, ">")?) } else { None };
            if !is_named && self.eat("?") {
                let problem = match self.next() {
                    Some('i') => "sets a flag, which is not supported; write both cases, as `[aA]`",
                    Some('m' | 's' | 'x' | 'u' | '-') => "sets a flag, which is not supported",
                    _ => "is not a kind of group in ECMAScript",
                };
                return self.fail(start, problem);
            }
            self.groups.push(name);
            Kind::Capture { number: self.groups.len(), body: self.group_body(start)? }
        };
        Ok(self.node(start, kind))
    }

    fn group_body(&mut self, start: usize) -> Parsed<Arc<Node>> {
        if self.depth == MAX_DEPTH {
            return self.fail(start, &format!("nests groups more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let body = self.choice()?;
        self.depth -= 1;
        if !self.eat(")") {
            self.at = start + 1;
            return self.fail(start, "is never closed");
        }
        Ok(body)
    }
}
