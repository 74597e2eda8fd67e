//! Turns the tokens of the constraints into trees.

use super::lex::{Token, tokens};
use super::lines::Piece;
use crate::error::{Note, Notes, Source, Span};
use crate::expr::Relation;

/// Well under the limit of expressions: each bracket may hold both an `OR` and an `AND`.
const MAX_DEPTH: usize = 30;

const RELATIONS: [(&str, Relation); 6] = [
    ("=", Relation::Equal),
    ("<>", Relation::Unequal),
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
];

pub(super) struct Constraint {
    pub span: Span,
    pub condition: Option<Predicate>,
    pub then: Predicate,
    pub otherwise: Option<Predicate>,
}

pub(super) enum Predicate {
    Not(Box<Predicate>),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    Term(Term),
    /// Without a name, whether any parameter is.
    IsNegative(Option<Name>),
}

pub(super) struct Term {
    pub span: Span,
    pub name: Name,
    pub test: Test,
}

pub(super) enum Test {
    Literal(Comparison, Literal),
    Parameter(Comparison, Name),
    In(Vec<Literal>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    Is(Relation),
    Like,
}

pub(super) struct Name {
    pub span: Span,
    pub text: String,
}

pub(super) struct Literal {
    pub span: Span,
    /// A string's content, or a number as it was written.
    pub text: String,
    pub number: Option<f64>,
}

/// The constraints that are well formed, and the lines among them that are parameters. Each of
/// those is noted, like every other mistake.
pub(super) fn constraints<'a>(
    lines: &'a [Piece<'a>],
    source: &'a Source,
    notes: &mut Notes,
) -> (Vec<Constraint>, Vec<Piece<'a>>) {
    let mut parser = Parser { source, lines, tokens: tokens(lines), at: 0, depth: 0 };
    let (mut constraints, mut late_parameters) = (Vec::new(), Vec::new());
    while *parser.peek() != Token::End {
        let first = parser.at;
        match parser.constraint() {
            Ok(constraint) => constraints.push(constraint),
            Err(note) => {
                let runaway = parser.runaway(first);
                // From an unclosed quote on, strings and the rest have changed places.
                if let Some(note) = runaway {
                    notes.push(note);
                    break;
                }
                notes.push(parser.misplaced_line(first).unwrap_or(note));
                late_parameters.extend(parser.late_parameter(first));
                parser.recover(first);
            }
        }
    }
    (constraints, late_parameters)
}

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    pub lines: &'a [Piece<'a>],
    pub tokens: Vec<(Token, Span)>,
    pub at: usize,
    depth: usize,
}

type Parsed<T> = Result<T, Note>;

impl Parser<'_> {
    pub fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at - 1].1)
    }

    pub fn take(&mut self, sign: &'static str) -> bool {
        let is_next = *self.peek() == Token::Sign(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, sign: &'static str) -> Parsed<()> {
        if self.take(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn constraint(&mut self) -> Parsed<Constraint> {
        let start = self.span();
        let mut condition = None;
        if self.take("IF") {
            condition = Some(self.predicate()?);
            self.expect("THEN")?;
        }
        let then = self.predicate()?;
        let has_else = condition.is_some() && self.take("ELSE");
        let otherwise = has_else.then(|| self.predicate()).transpose()?;
        self.expect(";")?;
        Ok(Constraint { span: self.since(start), condition, then, otherwise })
    }

    fn predicate(&mut self) -> Parsed<Predicate> {
        self.joined("OR", Predicate::Any, |parser| parser.joined("AND", Predicate::All, Self::unit))
    }

    fn joined(
        &mut self,
        sign: &'static str,
        join: fn(Vec<Predicate>) -> Predicate,
        part: fn(&mut Self) -> Parsed<Predicate>,
    ) -> Parsed<Predicate> {
        let mut parts = vec![part(self)?];
        while self.take(sign) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Parsed<Predicate>) -> Parsed<Predicate> {
        if self.depth == MAX_DEPTH {
            let message = format!("this constraint nests more than {MAX_DEPTH} deep");
            return Err(Note::error(self.span(), message, "split it into several"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn unit(&mut self) -> Parsed<Predicate> {
        if self.take("NOT") {
            Ok(Predicate::Not(Box::new(self.nested(Self::unit)?)))
        } else if self.take("(") {
            let inner = self.nested(Self::predicate)?;
            self.expect(")").map(|()| inner)
        } else if self.take("ISNEGATIVE") {
            self.is_negative()
        } else if self.take("ISPOSITIVE") {
            Ok(Predicate::Not(Box::new(self.is_negative()?)))
        } else {
            self.term()
        }
    }

    fn is_negative(&mut self) -> Parsed<Predicate> {
        self.expect("(")?;
        let name = self.name();
        self.expect(")").map(|()| Predicate::IsNegative(name))
    }

    fn term(&mut self) -> Parsed<Predicate> {
        let name = self.name().ok_or_else(|| self.unexpected("a parameter"))?;
        let is_negated = self.take("NOT");
        let test = if self.take("IN") {
            Test::In(self.set()?)
        } else if self.take("LIKE") {
            self.compared(Comparison::Like)?
        } else if is_negated {
            return Err(self.unexpected("`IN` or `LIKE`"));
        } else {
            let found = RELATIONS.into_iter().find(|(sign, _)| self.take(sign));
            let (_, relation) = found.ok_or_else(|| self.unexpected("a comparison"))?;
            self.compared(Comparison::Is(relation))?
        };
        let term = Predicate::Term(Term { span: self.since(name.span), name, test });
        Ok(if is_negated { Predicate::Not(Box::new(term)) } else { term })
    }

    fn compared(&mut self, comparison: Comparison) -> Parsed<Test> {
        match self.name() {
            Some(name) => Ok(Test::Parameter(comparison, name)),
            None => Ok(Test::Literal(comparison, self.literal()?)),
        }
    }

    fn set(&mut self) -> Parsed<Vec<Literal>> {
        self.expect("{")?;
        let mut members = vec![self.literal()?];
        while self.take(",") {
            members.push(self.literal()?);
        }
        self.expect("}").map(|()| members)
    }

    fn name(&mut self) -> Option<Name> {
        let (Token::Name(text), span) = &self.tokens[self.at] else { return None };
        self.at += 1;
        Some(Name { span: *span, text: text.clone() })
    }

    fn literal(&mut self) -> Parsed<Literal> {
        let span = self.span();
        let (text, number) = match self.peek() {
            Token::Text(text) => (text.clone(), None),
            Token::Number(number) => (self.source.slice(span).to_owned(), Some(*number)),
            _ => return Err(self.unexpected("a value")),
        };
        self.at += 1;
        Ok(Literal { span, text, number })
    }
}
