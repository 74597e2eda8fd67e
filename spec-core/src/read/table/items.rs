//! Finds the cases in a JSON table, so that they can be parsed one at a time.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::limits::check_row;
use crate::error::{Note, Notes, Span};
use crate::read::json::syntax_error;
use crate::read::{Data, Node, parse_json};

pub(super) const FORMS: &str = r#"write [{"age": 18}, …], or give the output of `-f json`"#;

/// The keys that Casewise writes around a suite's cases.
const SUITE_KEYS: [&str; 5] = ["formatVersion", "name", "checksum", "coverage", "operations"];

/// Visits the items of the list at the root or under `cases`, or else the root itself. `is_suite`
/// says whether a key `cases` holds them.
///
/// Gives the place of the first thing that is part of no case and no suite, such as a comment.
pub(super) fn each_case(
    text: &str,
    is_suite: bool,
    notes: &mut Notes,
    visit: &mut dyn FnMut(&Node, &mut Notes),
) -> Option<Span> {
    let scanner = Scanner::new(text, &ScannerOptions::default());
    let mut cases = CaseScanner { text, scanner, aside: None };
    let result = cases.root(is_suite, &mut |span| {
        if let Some(case) = parse(text, span, notes) {
            visit(&case, notes);
        }
    });
    notes.keep(result);
    cases.aside
}

struct CaseScanner<'t> {
    text: &'t str,
    scanner: Scanner<'t>,
    aside: Option<Span>,
}

impl<'t> CaseScanner<'t> {
    fn root(&mut self, is_suite: bool, visit: &mut dyn FnMut(Span)) -> Result<(), Note> {
        match self.token()? {
            Token::OpenBracket => self.list(visit)?,
            Token::OpenBrace if is_suite => self.suite(visit)?,
            token => visit(self.skip_value(token)?),
        }
        match self.next()? {
            Some(_) => Err(self.mistake("this is after the end of the table", FORMS)),
            None => Ok(()),
        }
    }

    /// The rest of a list.
    fn list(&mut self, visit: &mut dyn FnMut(Span)) -> Result<(), Note> {
        let mut token = self.token()?;
        while token != Token::CloseBracket {
            visit(self.skip_value(token)?);
            token = self.after_item(&Token::CloseBracket)?;
        }
        Ok(())
    }

    /// The rest of an object, which is itself a case if it has keys but no `cases`.
    fn suite(&mut self, visit: &mut dyn FnMut(Span)) -> Result<(), Note> {
        let start = self.span();
        let (mut has_keys, mut has_cases, mut other_key) = (false, false, None);
        let mut token = self.token()?;
        while token != Token::CloseBrace {
            let key_span = self.span();
            let (Token::String(key), Token::Colon) = (token, self.token()?) else {
                return Err(Note::error(key_span, "expected a key and a colon", FORMS));
            };
            match (&*key, self.token()?) {
                ("cases", Token::OpenBracket) => self.list(visit)?,
                ("cases", _) => return Err(self.mistake("expected a list", FORMS)),
                (_, first) => drop(self.skip_value(first)?),
            }
            (has_keys, has_cases) = (true, has_cases || key == "cases");
            if key != "cases" && !SUITE_KEYS.contains(&&*key) {
                other_key.get_or_insert(key_span);
            }
            token = self.after_item(&Token::CloseBrace)?;
        }
        if has_cases {
            self.aside = self.aside.or(other_key);
        } else if has_keys {
            visit(start.to(self.span()));
        }
        Ok(())
    }

    /// The first token of the next item, or the one that closes them all.
    fn after_item(&mut self, close: &Token<'t>) -> Result<Token<'t>, Note> {
        match self.token()? {
            Token::Comma => self.token(),
            token if token == *close => Ok(token),
            _ => Err(self.mistake("expected comma", "add a comma")),
        }
    }

    /// The place of the value that starts with this token. Only its brackets are looked at.
    fn skip_value(&mut self, mut token: Token<'t>) -> Result<Span, Note> {
        let (start, mut depth) = (self.span(), 0_usize);
        loop {
            match token {
                Token::OpenBrace | Token::OpenBracket => depth += 1,
                Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 {
                return Ok(start.to(self.span()));
            }
            let unclosed = || Note::error(start, "this is never closed", "close it");
            token = self.next()?.ok_or_else(unclosed)?;
        }
    }

    fn token(&mut self) -> Result<Token<'t>, Note> {
        self.next()?.ok_or_else(|| self.mistake("the table ends too soon", "close its brackets"))
    }

    /// The next token that is no comment.
    fn next(&mut self) -> Result<Option<Token<'t>>, Note> {
        loop {
            match self.scanner.scan().map_err(|error| syntax_error(self.text, &error))? {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {
                    self.aside = self.aside.or(Some(self.span()));
                }
                token => return Ok(token),
            }
        }
    }

    fn span(&self) -> Span {
        Span::from(self.scanner.token_start()..self.scanner.token_end())
    }

    fn mistake(&self, message: &str, hint: &str) -> Note {
        Note::error(self.span(), message, hint)
    }
}

/// Parses a part of the text, with places in the whole.
fn parse(text: &str, part: Span, notes: &mut Notes) -> Option<Node> {
    let written = &text[part.start..part.end];
    notes.keep(check_row(written, part))?;
    let mut own = Notes::default();
    let node = parse_json(written, &mut own);
    for note in own {
        notes.push(Note { span: note.span.map(|span| shifted(span, part.start)), ..note });
    }
    let mut node = node?;
    shift(&mut node, part.start);
    Some(node)
}

fn shifted(span: Span, by: usize) -> Span {
    Span::from(span.start + by..span.end + by)
}

fn shift(node: &mut Node, by: usize) {
    node.span = shifted(node.span, by);
    match &mut node.data {
        Data::Array(items) => items.iter_mut().for_each(|item| shift(item, by)),
        Data::Object(entries) => {
            for entry in entries {
                entry.key_span = shifted(entry.key_span, by);
                shift(&mut entry.value, by);
            }
        }
        _ => {}
    }
}
