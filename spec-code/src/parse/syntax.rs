//! tree-sitter's nodes together with their text, and what every language's lowering needs.

use casewise::Value;
use tree_sitter::{Parser, Tree};

use crate::module::Language;
use crate::tree::{Kind, Node, Operator, Span, is_among};

pub fn parse(language: Language, text: &str) -> Option<Tree> {
    let grammar = match language {
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Language::JavaScript => tree_sitter_typescript::LANGUAGE_TSX,
        Language::Rust => tree_sitter_rust::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    parser.parse(text, None)
}

#[derive(Clone, Copy)]
pub struct Syntax<'t> {
    node: tree_sitter::Node<'t>,
    text: &'t str,
    /// From its place in `text` to that in the file. A macro's arguments are parsed on their own.
    shift: isize,
}

impl<'t> Syntax<'t> {
    pub fn root(tree: &'t Tree, text: &'t str, shift: isize) -> Syntax<'t> {
        Syntax { node: tree.root_node(), text, shift }
    }

    fn at(self, node: tree_sitter::Node<'t>) -> Syntax<'t> {
        Syntax { node, ..self }
    }

    pub fn kind(self) -> &'t str {
        self.node.kind()
    }

    pub fn text(self) -> &'t str {
        self.text.get(self.node.byte_range()).unwrap_or_default()
    }

    pub fn span(self) -> Span {
        let moved = |at: usize| at.saturating_add_signed(self.shift);
        moved(self.node.start_byte())..moved(self.node.end_byte())
    }

    pub fn field(self, name: &str) -> Option<Syntax<'t>> {
        self.node.child_by_field_name(name).map(|node| self.at(node))
    }

    pub fn field_text(self, name: &str) -> &'t str {
        self.field(name).map_or("", Syntax::text)
    }

    pub fn fields(self, name: &str) -> Vec<Syntax<'t>> {
        let mut cursor = self.node.walk();
        self.node.children_by_field_name(name, &mut cursor).map(|node| self.at(node)).collect()
    }

    /// With keywords and punctuation, and without comments.
    pub fn tokens(self) -> Vec<Syntax<'t>> {
        let mut cursor = self.node.walk();
        let all = self.node.children(&mut cursor);
        all.filter(|node| !node.is_extra()).map(|node| self.at(node)).collect()
    }

    pub fn children(self) -> Vec<Syntax<'t>> {
        self.tokens().into_iter().filter(|child| child.node.is_named()).collect()
    }

    pub fn parent(self) -> Option<Syntax<'t>> {
        self.node.parent().map(|node| self.at(node))
    }

    pub fn first(self) -> Option<Syntax<'t>> {
        self.children().first().copied()
    }

    pub fn child(self, kind: &str) -> Option<Syntax<'t>> {
        self.tokens().into_iter().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    pub fn follows(self, kind: &str) -> bool {
        self.node.prev_sibling().is_some_and(|before| before.kind() == kind)
    }

    /// Every node of these kinds, at any depth.
    pub fn find_all(self, kinds: &[&str]) -> Vec<Syntax<'t>> {
        let (mut found, mut cursor) = (Vec::new(), self.node.walk());
        loop {
            if kinds.contains(&cursor.node().kind()) {
                found.push(self.at(cursor.node()));
            }
            if !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return found;
                    }
                }
            }
        }
    }

    /// The comments and attributes right before it, the nearest first.
    pub fn leads(self) -> Vec<Syntax<'t>> {
        let before = std::iter::successors(self.node.prev_sibling(), |node| node.prev_sibling());
        let is_lead = |it: &Syntax| it.kind().contains("comment") || it.kind() == "attribute_item";
        before.map(|node| self.at(node)).take_while(is_lead).collect()
    }

    /// The text of those comments, without their marks.
    pub fn comments(self) -> String {
        let comments = self.leads().into_iter().filter(|lead| lead.kind().contains("comment"));
        let lines = comments.rev().flat_map(|comment| comment.text().lines());
        let bare =
            lines.map(|line| line.trim().trim_end_matches("*/").trim_start_matches(['/', '*']));
        bare.collect::<Vec<_>>().join("\n")
    }

    pub fn node(self, kind: Kind, parts: impl IntoIterator<Item = Node>) -> Node {
        Node::new(kind, parts, self.span())
    }

    pub fn literal(self, value: impl Into<Value>) -> Node {
        Node::literal(value, self.span())
    }

    pub fn null(self) -> Node {
        self.node(Kind::Literal(Value::Null), [])
    }

    /// The lowered field, or a node that says nothing.
    pub fn part(self, name: &str, lower: fn(Syntax) -> Node) -> Node {
        self.field(name).map_or_else(|| self.node(Kind::Other, []), lower)
    }

    /// The same for its first child.
    pub fn inner(self, lower: fn(Syntax) -> Node) -> Node {
        self.first().map_or_else(|| self.node(Kind::Other, []), lower)
    }

    /// A node whose parts are its lowered children.
    pub fn around(self, kind: Kind, lower: fn(Syntax) -> Node) -> Node {
        self.node(kind, self.children().into_iter().map(lower))
    }

    /// A node whose parts are these lowered fields.
    pub fn of(self, kind: Kind, names: &[&str], lower: fn(Syntax) -> Node) -> Node {
        self.node(kind, names.iter().map(|name| self.part(name, lower)))
    }

    /// Its `left` and `right` with its `operator`, less the `=` of an assignment.
    pub fn operation(self, lower: fn(Syntax) -> Node) -> Node {
        let sign = self.field_text("operator");
        let operator = Operator::of(sign).or_else(|| Operator::of(sign.strip_suffix('=')?));
        self.of(operator.map_or(Kind::Other, Kind::Binary), &["left", "right"], lower)
    }

    /// `x += 1` as `x = x + 1`.
    pub fn update(self, lower: fn(Syntax) -> Node) -> Node {
        self.node(Kind::Assign, [self.part("left", lower), self.operation(lower)])
    }

    /// Its text as a number, in any language's notation.
    pub fn number(self) -> Node {
        let text = self.text().replace('_', "").to_lowercase();
        let radix =
            [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|it| text.starts_with(it.0));
        let value = match radix {
            Some((_, radix)) => {
                let digits = text[2..].split(['u', 'i', 'n']).next().unwrap_or_default();
                u128::from_str_radix(digits, radix).ok().map(Value::from)
            }
            None => {
                let digits = text.split(['u', 'i', 'f', 'n']).next().unwrap_or_default();
                let whole = digits.parse::<u128>().ok().map(Value::from);
                whole.or_else(|| {
                    digits.parse().ok().filter(|it: &f64| it.is_finite()).map(Value::from)
                })
            }
        };
        self.node(value.map_or(Kind::Other, Kind::Literal), [])
    }

    /// A `try`. Its `else` goes on from its body, and its `finally` from all of it.
    pub fn attempt(self, lower: fn(Syntax) -> Node) -> Node {
        let of = |kinds: &'static str| {
            self.children().into_iter().filter(move |it| is_among(it.kind(), kinds)).map(lower)
        };
        let body = self.node(Kind::Block, of("block statement_block else_clause"));
        let handlers = of("except_clause except_group_clause catch_clause");
        let attempt = self.node(Kind::Try, [body].into_iter().chain(handlers));
        self.node(Kind::Block, [attempt].into_iter().chain(of("finally_clause")))
    }

    /// `if not condition: throw`.
    pub fn assertion(self, condition: Node) -> Node {
        self.node(Kind::Choice, [condition.negated(), self.node(Kind::Throw, [])])
    }
}

/// What a pattern of a `match` asks of its subject, and the variables that it then sets.
#[derive(Default)]
pub struct Matched {
    pub tests: Vec<Node>,
    pub bindings: Vec<Node>,
}

impl Matched {
    pub fn compare(&mut self, subject: &Node, operator: Operator, other: Node) {
        let span = other.span.clone();
        self.tests.push(Node::binary(operator, subject.clone(), other, span));
    }

    pub fn bind(&mut self, name: Syntax, value: Node) {
        self.bindings.push(name.node(Kind::Let, [Node::named(name.text(), name.span()), value]));
    }

    /// A pattern that cannot be followed. It may set variables of any name in it.
    pub fn give_up(&mut self, pattern: Syntax) {
        self.tests.push(pattern.node(Kind::Other, []));
        for name in pattern.find_all(&["identifier", "shorthand_field_identifier"]) {
            if name.text().starts_with(char::is_lowercase) {
                self.bind(name, name.node(Kind::Other, []));
            }
        }
    }

    /// Adds the test that one of the alternatives matches.
    pub fn any(&mut self, alternatives: impl Iterator<Item = Matched>, span: Span) {
        let conditions = alternatives.map(|each| each.condition(None, span.clone()));
        self.tests.extend(conditions.reduce(|a, b| Node::binary(Operator::Or, a, b, span.clone())));
    }

    pub fn condition(&self, guard: Option<Node>, span: Span) -> Node {
        let tests = self.tests.iter().cloned().chain(guard.map(|guard| self.before(guard)));
        let all = tests.reduce(|a, b| Node::binary(Operator::And, a, b, span.clone()));
        all.unwrap_or_else(|| Node::literal(true, span))
    }

    /// The node, with the variables set.
    pub fn before(&self, node: Node) -> Node {
        let span = node.span.clone();
        Node::new(Kind::Block, self.bindings.iter().cloned().chain([node]), span)
    }
}

/// What the text between a string's quotes stands for. An unknown escape stays as it is.
pub fn unescape(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let (character, length) = escaped(after).unwrap_or(('\\', 0));
        plain.push(character);
        rest = &after[length..];
    }
    plain + rest
}

/// The character for what follows a backslash, and how many bytes that takes.
fn escaped(text: &str) -> Option<(char, usize)> {
    let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    Some(match text.chars().next()? {
        'n' => ('\n', 1),
        't' => ('\t', 1),
        'r' => ('\r', 1),
        '0' => ('\0', 1),
        'x' => (code(text.get(1..3)?)?, 3),
        'u' if text.starts_with("u{") => (code(&text[2..text.find('}')?])?, text.find('}')? + 1),
        'u' => (code(text.get(1..5)?)?, 5),
        quote @ ('\\' | '\'' | '"' | '`') => (quote, 1),
        _ => return None,
    })
}
