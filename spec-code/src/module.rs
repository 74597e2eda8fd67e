//! What a source file defines: functions, constants, types and imports.

use casewise::Value;
use indexmap::IndexMap;

use crate::tree::{Kind, Node, Operator, SELF, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    TypeScript,
    /// JavaScript, or either language with JSX.
    JavaScript,
    Rust,
}

/// A float of 64 bits holds every whole number up to this.
pub const EXACT_IN_FLOATS: i64 = 1_000_000_000_000_000;

impl Language {
    pub fn of_extension(extension: &str) -> Option<Language> {
        Some(match extension {
            "py" => Language::Python,
            "ts" | "mts" | "cts" => Language::TypeScript,
            "js" | "mjs" | "cjs" | "jsx" | "tsx" => Language::JavaScript,
            "rs" => Language::Rust,
            _ => return None,
        })
    }

    /// Any of its integers holds this, apart from Rust's 8 and 16 bits, which have limits of their own.
    pub fn greatest_number(self) -> i64 {
        if self == Language::Rust { i32::MAX.into() } else { EXACT_IN_FLOATS }
    }

    pub fn is_script(self) -> bool {
        matches!(self, Language::TypeScript | Language::JavaScript)
    }
}

#[derive(Debug)]
pub struct Module {
    pub language: Language,
    /// By name, such as `fee` or `Cart.total`.
    pub functions: IndexMap<String, Function>,
    /// By name, such as `LIMIT` or `Cart.LIMIT`. An enum's member is one too.
    pub constants: IndexMap<String, Node>,
    pub types: IndexMap<String, Type>,
    /// The dotted path of what each imported name stands for.
    pub imports: IndexMap<String, String>,
    /// The modules that are imported with `*`.
    pub globs: Vec<String>,
    /// What other files call each function or class that they can use. Rust's `pub use` adds its
    /// dotted path, which may end in `*`.
    pub exports: IndexMap<String, String>,
    /// The comment at its top.
    pub doc: String,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    /// Its class, the type that it belongs to, or its Rust module.
    pub owner: Option<String>,
    pub takes_self: bool,
    /// Without `self`.
    pub parameters: Vec<Parameter>,
    /// Where it has `*args` or `...rest`.
    pub rest: Option<Span>,
    pub decorators: Vec<Node>,
    pub body: Node,
    pub doc: String,
    /// Of its name.
    pub span: Span,
}

impl Function {
    /// What a call gives each parameter, by position or by name.
    pub fn arguments<'n>(&self, given: &'n [Node]) -> Vec<Option<&'n Node>> {
        let is_named = |node: &&Node| matches!(node.kind, Kind::Named(_));
        let argument = |(at, parameter): (usize, &Parameter)| {
            let named = given
                .iter()
                .find(|it| matches!(&it.kind, Kind::Named(name) if *name == parameter.name));
            named.map(|it| &it.parts[0]).or(given.get(at).filter(|it| !is_named(it)))
        };
        self.parameters.iter().enumerate().map(argument).collect()
    }
}

/// A parameter, or a field of a record.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub default: Option<Node>,
    pub is_optional: bool,
    /// Python's parameters before a `/`.
    pub is_positional_only: bool,
    pub span: Span,
}

impl Parameter {
    pub fn new(name: &str, ty: Type, default: Option<Node>, span: Span) -> Parameter {
        let is_optional = default.is_some();
        Parameter { name: name.into(), ty, default, is_optional, is_positional_only: false, span }
    }
}

/// A type as it is declared.
#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Unknown,
    Bool,
    /// With the least and the greatest value, where those are near enough to matter.
    Integer(Option<i64>, Option<i64>),
    Float,
    /// JavaScript's, which may be whole or not.
    Number,
    Decimal,
    Text,
    Char,
    /// `date`, `time` or `datetime`.
    Moment(&'static str),
    Listed(Vec<Value>),
    Union(Vec<Type>),
    /// With its size, if that is fixed.
    List(Box<Type>, Option<usize>),
    Tuple(Vec<Type>),
    /// From text to this.
    Map(Box<Type>),
    Record(Vec<Parameter>),
    /// What the class of this name makes from a plain value, such as a set from a list.
    Class(String, Box<Type>),
    /// One that the file may define.
    Named(String),
    /// Tests cannot make one, for this reason.
    Closed(String),
}

impl Type {
    pub const INTEGER: Type = Type::Integer(None, None);

    pub fn null() -> Type {
        Type::Listed(vec![Value::Null])
    }

    pub fn list(item: Type) -> Type {
        Type::List(Box::new(item), None)
    }

    pub fn made_by(self, class: &str) -> Type {
        Type::Class(class.into(), Box::new(self))
    }

    /// The named types in it.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Type::Named(name) => vec![name],
            Type::Union(all) | Type::Tuple(all) => all.iter().flat_map(Type::names).collect(),
            Type::List(inner, _) | Type::Map(inner) | Type::Class(_, inner) => inner.names(),
            Type::Record(fields) => fields.iter().flat_map(|field| field.ty.names()).collect(),
            _ => Vec::new(),
        }
    }
}

/// Constants that name each other in a circle end here.
const DEEPEST_CONSTANT: usize = 32;

impl Module {
    pub fn new(language: Language) -> Module {
        Module {
            language,
            functions: IndexMap::new(),
            constants: IndexMap::new(),
            types: IndexMap::new(),
            imports: IndexMap::new(),
            globs: Vec::new(),
            exports: IndexMap::new(),
            doc: String::new(),
        }
    }

    pub fn add_function(&mut self, function: Function) {
        self.functions.insert(qualified(function.owner.as_deref(), &function.name), function);
    }

    /// What makes an instance of the class.
    pub fn constructor(&self, class: &str) -> Option<&Function> {
        let name = match self.language {
            Language::Python => "__init__",
            Language::Rust => match self.types.get(class)? {
                Type::Class(maker, _) => maker.split_once("::")?.1.trim_end_matches('?'),
                _ => return None,
            },
            _ => "constructor",
        };
        self.functions.get(&qualified(Some(class), name))
    }

    /// The function of this file that a name or a path stands for, inside `within`.
    pub fn function(&self, node: &Node, within: &Function) -> Option<&Function> {
        self.spellings(node, within.owner.as_deref()).find_map(|name| self.functions.get(&name))
    }

    /// The same for a constant's definition.
    pub fn constant(&self, node: &Node, owner: Option<&str>) -> Option<&Node> {
        self.spellings(node, owner).find_map(|name| self.constants.get(&name))
    }

    fn spellings(&self, node: &Node, owner: Option<&str>) -> impl Iterator<Item = String> {
        let path = node.path();
        let inside = path.as_deref().zip(owner).and_then(|(path, owner)| {
            let name = match path.split_once('.') {
                Some((SELF | "Self" | "cls", name)) => name,
                // A Rust module's items name each other plainly.
                None if self.language == Language::Rust && !self.types.contains_key(owner) => path,
                _ => return None,
            };
            Some(qualified(Some(owner), name))
        });
        inside.into_iter().chain(path)
    }

    /// The value of an expression that is made of literals and of the file's constants.
    pub fn value(&self, node: &Node) -> Option<Value> {
        self.value_within(node, DEEPEST_CONSTANT)
    }

    fn value_within(&self, node: &Node, depth: usize) -> Option<Value> {
        let value = |node: &Node| self.value_within(node, depth.checked_sub(1)?);
        match &node.kind {
            Kind::Literal(literal) => Some(literal.clone()),
            Kind::Field(key) if self.constant(node, None).is_none() => {
                value(&node.parts[0])?.get(key).cloned()
            }
            Kind::Name(_) | Kind::Field(_) => value(self.constant(node, None)?),
            Kind::Negate => fold(Operator::Subtract, &0.into(), &value(&node.parts[0])?),
            Kind::Binary(operator) => {
                fold(*operator, &value(&node.parts[0])?, &value(&node.parts[1])?)
            }
            Kind::List => node.parts.iter().map(value).collect::<Option<_>>().map(Value::Array),
            Kind::Map => {
                let entry = |pair: &[Node]| {
                    Some((value(&pair[0])?.as_str()?.to_owned(), value(pair.get(1)?)?))
                };
                node.parts.chunks(2).map(entry).collect()
            }
            Kind::Call => match node.as_call()? {
                ("Decimal", operands) => match value(operands.first()?)? {
                    Value::String(digits) => digits.parse().ok(),
                    number => Some(number),
                },
                ("pow", operands) if let [base, exponent] = operands[..] => {
                    fold(Operator::Power, &value(base)?, &value(exponent)?)
                }
                (name, operands) if operands.len() == 1 && keeps_value(name) => value(operands[0]),
                _ => None,
            },
            _ => None,
        }
    }
}

/// Whether the call gives the same value in another type, or a view or a copy of it.
pub fn keeps_value(name: &str) -> bool {
    crate::tree::is_among(
        name,
        "as_deref as_mut as_ref as_slice as_str clone cloned collect copied copy deepcopy deque \
        expect freeze from frozenset into into_iter iter iter_mut list to_owned to_vec tuple unwrap",
    )
}

pub fn qualified(owner: Option<&str>, name: &str) -> String {
    owner.map_or_else(|| name.to_owned(), |owner| format!("{owner}.{name}"))
}

/// Arithmetic on two constants, where every language agrees on the result.
pub fn fold(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    if let (Some(a), Some(b)) = (left.as_i64(), right.as_i64()) {
        let whole = match operator {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide if a.checked_rem(b)? == 0 => a.checked_div(b),
            Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
            Operator::Remainder if a >= 0 => a.checked_rem(b),
            Operator::Power => a.checked_pow(b.try_into().ok()?),
            Operator::ShiftLeft => a.checked_mul(2_i64.checked_pow(b.try_into().ok()?)?),
            _ => None,
        };
        return whole.map(Value::from);
    }
    let (a, b) = (left.as_f64()?, right.as_f64()?);
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        _ => return None,
    };
    result.is_finite().then(|| tidy(result))
}

/// The number without the last digits that floats add, as in 0.30000000000000004.
pub fn tidy(number: f64) -> Value {
    format!("{:.12e}", number + 0.0).parse().unwrap_or(Value::Null)
}
