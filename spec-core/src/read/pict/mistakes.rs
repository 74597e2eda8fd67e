//! Says what is wrong with a constraint's syntax, and finds where the next one starts.

use super::lex::Token;
use super::lines::{Piece, is_named};
use super::parse::Parser;
use crate::error::{Note, Span};

const EXAMPLE: &str = r#"a constraint looks like `IF [OS] = "Linux" THEN [Cores] IN {2, 4};`"#;

impl<'a> Parser<'a> {
    pub fn unexpected(&self, wanted: &str) -> Note {
        let span = self.span();
        let rest = self.source.text.get(span.start..).unwrap_or_default();
        let previous = self.at.checked_sub(1).map(|at| &self.tokens[at]);
        if let Some((_, last)) = previous
            && wanted == "`;`"
            && self.starts_line()
            && !matches!(self.peek(), Token::Sign("ELSE" | "THEN"))
        {
            let end = Span::from(last.end..last.end);
            return Note::error(end, "this constraint has no `;`", "end it with one");
        }
        // A bare word may start like a keyword, as `Orange` does.
        let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let found = if word.is_empty() { self.source.slice(span) } else { word };
        let found = found.lines().next().unwrap_or_default();
        let hint = match found.to_uppercase().as_str() {
            "!" if rest.starts_with("!=") => "write `<>`".into(),
            "!" => "write `NOT`".into(),
            "=" if wanted == "a value" => "compare with `=`, `<>`, `<=` or `>=`".into(),
            "&" => "write `AND`".into(),
            "|" => "write `OR`".into(),
            text if text.starts_with(['#', '/']) => {
                "a comment takes a line of its own, and starts with `#`".into()
            }
            "'" | "“" | "”" | "‘" | "’" => "strings take straight double quotes".into(),
            "IF" => "an `IF` cannot hold another: join their conditions with `AND`".into(),
            "ELSE" => "`ELSE` belongs to `IF … THEN …`, with no `;` before it".into(),
            "AND" | "OR" | "THEN" => EXAMPLE.into(),
            _ if !word.is_empty() && wanted == "a value" => format!("write `\"{word}\"`"),
            _ if !word.is_empty() && wanted == "a parameter" => format!("write `[{word}]`"),
            _ => EXAMPLE.to_owned(),
        };
        let span = Span::from(span.start..span.start + found.len());
        let found =
            if *self.peek() == Token::End { "the end".into() } else { format!("`{found}`") };
        Note::error(span, format!("expected {wanted}, found {found}"), hint)
    }

    /// The quote or bracket since token `first` that was left open, where one was.
    pub fn runaway(&self, first: usize) -> Option<Note> {
        self.tokens[first..=self.at].iter().find_map(|(token, span)| {
            let written = self.source.slice(*span);
            let close = if written.starts_with('"') { '"' } else { ']' };
            let is_open = *token == Token::Stray || written.contains(['\n', '\r']);
            (is_open && written.starts_with(['"', '['])).then(|| {
                Note::error(
                    *span,
                    "this is not closed on its line",
                    format!("end it with `{close}`"),
                )
            })
        })
    }

    /// The mistake of a parameter or sub-model at token `first`, where there is one.
    pub fn misplaced_line(&self, first: usize) -> Option<Note> {
        let line = self.line_from(first)?;
        let what = match self.late_parameter(first) {
            Some(_) => "parameter",
            None if line.text.starts_with('{') => "sub-model",
            None => return None,
        };
        let message = format!("this {what} comes after a constraint");
        Some(Note::error(line.span(), message, "move it above the first one"))
    }

    pub fn late_parameter(&self, first: usize) -> Option<Piece<'a>> {
        self.line_from(first).filter(|Piece { text, .. }| {
            !text.starts_with('{') && ['[', '"', '#'].iter().all(|&mark| is_named(text, mark))
        })
    }

    /// The line that starts with token `first`, if one does.
    fn line_from(&self, first: usize) -> Option<Piece<'a>> {
        let start = self.tokens[first].1.start;
        Some(self.line_at(start).trim()).filter(|line| line.start == start)
    }

    /// Moves on to the constraint after the faulty one that starts at token `first`.
    pub fn recover(&mut self, first: usize) {
        let start = self.tokens[first].1.start;
        let is_one_line = self.misplaced_line(first).is_some()
            || self.source.slice(self.tokens[first].1).starts_with(['#', '/']);
        if is_one_line {
            let end = self.line_at(start).span().end;
            self.at = first + 1;
            while *self.peek() != Token::End && self.span().start < end {
                self.at += 1;
            }
            return;
        }
        let is_next = |parser: &Self| {
            parser.at > first && *parser.peek() == Token::Sign("IF") && parser.starts_line()
        };
        while *self.peek() != Token::End && !is_next(self) && !self.take(";") {
            self.at += 1;
        }
    }

    fn starts_line(&self) -> bool {
        let start = self.span().start;
        *self.peek() == Token::End || self.line_at(start).trim().start == start
    }

    fn line_at(&self, offset: usize) -> Piece<'a> {
        self.lines[self.lines.partition_point(|line| line.start <= offset).saturating_sub(1)]
    }
}
