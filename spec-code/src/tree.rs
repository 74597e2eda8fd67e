//! The one small tree that every language is lowered to.
//!
//! A `match` or a `switch` becomes a [`Kind::Choice`], a comprehension becomes calls of `filter`
//! and `map`, and `x += 1` becomes `x = x + 1`. So an analysis knows few forms, and no language.

use std::ops::Range;

use casewise::Value;

/// Bytes of the source file.
pub type Span = Range<usize>;

/// An expression or a statement. Its kind says what its parts are.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub kind: Kind,
    pub parts: Vec<Node>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Literal(Value),
    /// A regular expression. Its only flag that changes what it matches is a leading `(?i)`.
    Pattern(String),
    Name(String),
    /// Of its one part. `Mode::Strict` is a field too.
    Field(String),
    /// A sequence and a position, or a map and a key.
    Index,
    /// A sequence, and any bounds.
    Slice,
    /// What is called, and then the arguments.
    Call,
    /// A keyword argument, or a field that a pattern takes apart. Its part is the value.
    Named(String),
    Not,
    Negate,
    Binary(Operator),
    /// Also a tuple, a set, and a pattern that takes one apart.
    List,
    /// Keys and values by turns.
    Map,
    /// Conditions and their bodies by turns. An odd last part is the `else`.
    Choice,
    /// Its value is that of its last part.
    Block,
    /// A target and a value.
    Assign,
    /// The same for a variable that ends with its block.
    Let,
    /// A target, what it runs over, and the body.
    For,
    /// A condition and the body.
    While,
    /// The list of its parameters, and the body.
    Lambda,
    /// The body, and then what may run in place of its end.
    Try,
    Return,
    /// Also a panic, and Rust's `Err`.
    Throw,
    /// `break` or `continue`.
    Jump,
    /// Anything else. Its parts are still looked into.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    /// `??`
    OrElse,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    /// `&`, `|` and `^`.
    Bits,
}

impl Operator {
    pub fn of(sign: &str) -> Option<Operator> {
        Some(match sign {
            "and" | "&&" => Operator::And,
            "or" | "||" => Operator::Or,
            "??" => Operator::OrElse,
            "==" | "===" | "is" => Operator::Equal,
            "!=" | "!==" | "is not" => Operator::Unequal,
            "<" => Operator::Less,
            "<=" => Operator::AtMost,
            ">" => Operator::Greater,
            ">=" => Operator::AtLeast,
            "in" => Operator::In,
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "/" => Operator::Divide,
            "//" => Operator::FloorDivide,
            "%" => Operator::Remainder,
            "**" => Operator::Power,
            "<<" => Operator::ShiftLeft,
            ">>" | ">>>" => Operator::ShiftRight,
            "&" | "|" | "^" => Operator::Bits,
            _ => return None,
        })
    }

    pub fn is_order(self) -> bool {
        matches!(self, Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast)
    }

    pub fn is_comparison(self) -> bool {
        self.is_order() || matches!(self, Operator::Equal | Operator::Unequal)
    }

    pub fn divides(self) -> bool {
        matches!(self, Operator::Divide | Operator::FloorDivide | Operator::ShiftRight)
    }

    pub fn is_logic(self) -> bool {
        matches!(self, Operator::And | Operator::Or)
    }
}

/// Names before a function's own that are no value, as in `Math.max(a, b)`.
const NAMESPACES: [&str; 19] = [
    "Array",
    "Decimal",
    "Math",
    "Number",
    "Object",
    "Regex",
    "String",
    "Vec",
    "bisect",
    "cmp",
    "collections",
    "datetime",
    "f32",
    "f64",
    "heapq",
    "i32",
    "itertools",
    "math",
    "re",
];

impl Node {
    pub fn new(kind: Kind, parts: impl IntoIterator<Item = Node>, span: Span) -> Node {
        Node { kind, parts: parts.into_iter().collect(), span }
    }

    pub fn leaf(kind: Kind, span: Span) -> Node {
        Node { kind, parts: Vec::new(), span }
    }

    pub fn literal(value: impl Into<Value>, span: Span) -> Node {
        Node::leaf(Kind::Literal(value.into()), span)
    }

    pub fn named(name: &str, span: Span) -> Node {
        Node::leaf(Kind::Name(name.into()), span)
    }

    pub fn binary(operator: Operator, left: Node, right: Node, span: Span) -> Node {
        Node::new(Kind::Binary(operator), [left, right], span)
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = Node>, span: Span) -> Node {
        Node::new(Kind::Call, [Node::named(name, span.clone())].into_iter().chain(arguments), span)
    }

    pub fn negated(self) -> Node {
        let span = self.span.clone();
        Node::new(Kind::Not, [self], span)
    }

    /// Tells it from any other node. Its span does not, since lowering makes several of one place.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// As in `os.path.join`, if it is only names and fields.
    pub fn path(&self) -> Option<String> {
        match &self.kind {
            Kind::Name(name) => Some(name.clone()),
            Kind::Field(name) => Some(format!("{}.{name}", self.parts[0].path()?)),
            _ => None,
        }
    }

    /// The name that a call has, and its operands. `a.max(b)`, `max(a, b)` and `Math.max(a, b)`
    /// all give `max`, with `a` and `b`.
    pub fn as_call(&self) -> Option<(&str, Vec<&Node>)> {
        let (callee, arguments) = self.parts.split_first().filter(|_| self.kind == Kind::Call)?;
        let (Kind::Name(name) | Kind::Field(name)) = &callee.kind else { return None };
        let is_value = |owner: &&Node| match &owner.kind {
            Kind::Name(name) => !NAMESPACES.contains(&&**name),
            _ => owner.path().is_none_or(|path| !path.starts_with("std.")),
        };
        Some((name, callee.parts.iter().filter(is_value).chain(arguments).collect()))
    }

    /// Itself and all that is inside it, in the order of the source.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.parts.iter().rev());
            Some(node)
        })
    }

    /// The variable that an assignment to this changes: `grid` for `grid[i][j]`, and `self.total`
    /// for itself.
    pub fn variable(&self) -> Option<String> {
        match &self.kind {
            Kind::Name(name) => Some(name.clone()),
            Kind::Field(_) if self.parts[0].name() == Some(SELF) => self.path(),
            Kind::Field(_) | Kind::Index | Kind::Slice => self.parts[0].variable(),
            _ => None,
        }
    }

    /// The same for each target in a pattern.
    pub fn variables(&self) -> Vec<String> {
        match self.variable() {
            Some(name) => vec![name],
            None => self.parts.iter().flat_map(Node::variables).collect(),
        }
    }
}

/// What `self` and `this` are lowered to, and the name of a method's first column.
pub const SELF: &str = "self";

/// Whether the variable is `self`, or one of its fields.
pub fn is_of_self(variable: &str) -> bool {
    variable.split('.').next() == Some(SELF)
}

/// Whether the word is in a list with spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}
