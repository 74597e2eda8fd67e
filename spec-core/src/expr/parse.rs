//! Turns tokens into syntax. Spans count from the start of the expression.

use super::lex::{KEYWORDS, Token, tokens};
use super::{Operator, Relation};
use crate::error::{Note, Span};
use crate::value::Value;

const MAX_DEPTH: usize = 64;

/// The functions whose second argument is worked out for each item of the first.
pub(super) const FOLDS: [&str; 4] = ["sum", "count", "all", "any"];

#[derive(Debug, Clone)]
pub(crate) struct Syntax {
    pub(super) span: Span,
    pub(super) form: Form,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Literal(Value),
    Name(String),
    List(Vec<Syntax>),
    Call(String, Vec<Syntax>),
    /// A list, and a position in it.
    Index(Box<[Syntax; 2]>),
    Field(Box<Syntax>, String),
    Not(Box<Syntax>),
    Negative(Box<Syntax>),
    All(Vec<Syntax>),
    Any(Vec<Syntax>),
    /// Each term, and whether it is subtracted.
    Sum(Vec<(bool, Syntax)>),
    Binary(Operator, Box<[Syntax; 2]>),
    Compare(Relation, Box<[Syntax; 2]>),
    In(Box<[Syntax; 2]>),
    If(Box<[Syntax; 2]>, Option<Box<Syntax>>),
}

const OPERATORS: [(&str, Operator); 3] =
    [("*", Operator::Times), ("/", Operator::Over), ("%", Operator::Remainder)];

pub(crate) fn parse(text: &str) -> Result<Syntax, Note> {
    let mut parser = Parser { text, tokens: tokens(text)?, at: 0, depth: 0 };
    let syntax = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(syntax),
        _ => Err(parser.unexpected("an operator or the end")),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
}

type Parsed = Result<Syntax, Note>;

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    fn since(&self, start: Span, form: Form) -> Syntax {
        Syntax { span: start.to(self.tokens[self.at - 1].1), form }
    }

    fn take(&mut self, sign: &str) -> bool {
        let is_next = matches!(self.peek(), Token::Sign(next) if *next == sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn take_any<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        signs.iter().find(|(sign, _)| self.take(sign)).map(|&(_, meaning)| meaning)
    }

    fn relation(&mut self) -> Option<Relation> {
        Relation::ALL.into_iter().find(|relation| self.take(relation.sign()))
    }

    fn expect(&mut self, sign: &str) -> Result<(), Note> {
        if self.take(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Note {
        let span = self.span();
        let found = &self.text[span.start..span.end];
        let hint = if KEYWORDS.contains(&&*found.to_lowercase()) && !KEYWORDS.contains(&found) {
            format!("write `{}`", found.to_lowercase())
        } else {
            "an expression looks like `if zone == 'eu' and not express then weight <= 10`".into()
        };
        let found = if found.is_empty() { "the end".into() } else { format!("`{found}`") };
        Note::error(span, format!("expected {wanted}, found {found}"), hint)
    }

    fn descend(&mut self) -> Result<(), Note> {
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            return Ok(());
        }
        let message = format!("this expression nests more than {MAX_DEPTH} deep");
        Err(Note::error(self.span(), message, "split it into several"))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        self.descend()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            parser.joined("or", Form::Any, |parser| parser.joined("and", Form::All, Self::negation))
        })
    }

    fn joined(
        &mut self,
        sign: &str,
        form: fn(Vec<Syntax>) -> Form,
        part: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let start = self.span();
        let mut parts = vec![part(self)?];
        while self.take(sign) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.since(start, form(parts)) })
    }

    fn negation(&mut self) -> Parsed {
        let start = self.span();
        if !self.take("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.since(start, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.span();
        let left = self.sum()?;
        if let Some(relation) = self.relation() {
            let right = self.sum()?;
            let next = self.span();
            if self.relation().is_some() {
                return Err(Note::error(
                    next,
                    "comparisons do not chain",
                    "write `a < b and b < c`",
                ));
            }
            return Ok(self.since(start, Form::Compare(relation, Box::new([left, right]))));
        }
        let is_negated = self.take("not");
        if is_negated {
            self.expect("in")?;
        } else if !self.take("in") {
            return Ok(left);
        }
        let list = self.sum()?;
        let test = self.since(start, Form::In(Box::new([left, list])));
        Ok(if is_negated { self.since(start, Form::Not(Box::new(test))) } else { test })
    }

    fn sum(&mut self) -> Parsed {
        let start = self.span();
        let mut terms = vec![(false, self.nested_product()?)];
        while let Some(is_subtracted) = self.take_any(&[("+", false), ("-", true)]) {
            terms.push((is_subtracted, self.nested_product()?));
        }
        Ok(if terms.len() == 1 { terms.remove(0).1 } else { self.since(start, Form::Sum(terms)) })
    }

    /// Each factor deepens the tree, so each counts towards the limit.
    fn nested_product(&mut self) -> Parsed {
        let (start, depth) = (self.span(), self.depth);
        let mut product = self.operand()?;
        while let Some(operator) = self.take_any(&OPERATORS) {
            self.descend()?;
            let factor = self.operand()?;
            product = self.since(start, Form::Binary(operator, Box::new([product, factor])));
        }
        self.depth = depth;
        Ok(product)
    }

    fn operand(&mut self) -> Parsed {
        let start = self.span();
        let token = self.peek().clone();
        if !matches!(
            token,
            Token::Literal(_) | Token::Name(_) | Token::Sign("-" | "(" | "[" | "if")
        ) {
            return Err(self.unexpected("a column or a value"));
        }
        self.at += 1;
        let form = match token {
            Token::Literal(value) => Form::Literal(value),
            Token::Name(name) if self.take("(") => Form::Call(name, self.list(")")?),
            Token::Name(name) => {
                let depth = self.depth;
                let reached = self.steps(self.since(start, Form::Name(name)));
                self.depth = depth;
                return reached;
            }
            Token::Sign("[") => Form::List(self.list("]")?),
            Token::Sign("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(inner);
            }
            Token::Sign("if") => self.conditional()?,
            _ => match self.nested(Self::operand)? {
                Syntax { form: Form::Literal(Value::Number(number)), .. } => {
                    Form::Literal(Value::Number(number.negated()))
                }
                inner => Form::Negative(Box::new(inner)),
            },
        };
        Ok(self.since(start, form))
    }

    /// Reads what leads into the value of a name, such as `[0].price`.
    fn steps(&mut self, mut whole: Syntax) -> Parsed {
        loop {
            let start = whole.span;
            let form = if self.take("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Form::Index(Box::new([whole, index]))
            } else if let Token::Field(name) = self.peek().clone() {
                self.at += 1;
                Form::Field(Box::new(whole), name)
            } else {
                return Ok(whole);
            };
            self.descend()?;
            whole = self.since(start, form);
        }
    }

    fn conditional(&mut self) -> Result<Form, Note> {
        let condition = self.expression()?;
        self.expect("then")?;
        let then = self.expression()?;
        let otherwise = if self.take("else") { Some(Box::new(self.expression()?)) } else { None };
        Ok(Form::If(Box::new([condition, then]), otherwise))
    }

    fn list(&mut self, close: &str) -> Result<Vec<Syntax>, Note> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.expression()?);
            if !self.take(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }
}

impl Syntax {
    pub(super) fn parts(&self) -> Vec<&Syntax> {
        match &self.form {
            Form::Name(_) | Form::Literal(_) => Vec::new(),
            Form::Not(inner) | Form::Negative(inner) | Form::Field(inner, _) => vec![inner],
            Form::List(parts) | Form::Call(_, parts) | Form::All(parts) | Form::Any(parts) => {
                parts.iter().collect()
            }
            Form::Sum(terms) => terms.iter().map(|(_, term)| term).collect(),
            Form::Binary(_, sides)
            | Form::Compare(_, sides)
            | Form::In(sides)
            | Form::Index(sides) => sides.iter().collect(),
            Form::If(parts, otherwise) => parts.iter().chain(otherwise.as_deref()).collect(),
        }
    }
}
