//! Parses a file, and lowers it to the common tree.

mod python;
mod rust;
mod script;
mod syntax;

use crate::module::{Language, Module};
use crate::tree::Node;
use casewise::error::SourceNote;
use syntax::Syntax;

/// Each analysis recurses through the tree, so its depth must fit on the stack.
const DEEPEST: u32 = 1_000;

pub fn module(language: Language, text: &str) -> Result<Module, SourceNote> {
    let tree = syntax::parse(language, text);
    let tree = tree.ok_or_else(|| SourceNote::new(0..0, "this file cannot be parsed", ""))?;
    check(&tree)?;
    let (root, mut module) = (Syntax::root(&tree, text, 0), Module::new(language));
    match language {
        Language::Python => python::read(root, &mut module),
        Language::TypeScript | Language::JavaScript => script::read(root, &mut module),
        Language::Rust => rust::read(root, &mut module),
    }
    Ok(module)
}

/// One expression, such as an example in a comment.
pub fn expression(language: Language, text: &str) -> Option<Node> {
    let file = match language {
        Language::Python => format!("x = ({text})"),
        Language::TypeScript | Language::JavaScript => format!("const x = ({text});"),
        Language::Rust => format!("const x: T = ({text});"),
    };
    module(language, &file).ok()?.constants.swap_remove("x")
}

/// Finds the first place that does not parse, or that nests too deep.
fn check(tree: &tree_sitter::Tree) -> Result<(), SourceNote> {
    let (mut cursor, mut depth) = (tree.walk(), 0);
    loop {
        let node = cursor.node();
        let has_inner_error = || node.children(&mut node.walk()).any(|child| child.has_error());
        if node.is_missing() {
            let message = format!("this does not parse: `{}` seems to be missing", node.kind());
            return Err(SourceNote::new(node.byte_range(), message, HINT));
        }
        if node.is_error() && !has_inner_error() {
            return Err(SourceNote::new(node.byte_range(), "this does not parse", HINT));
        }
        if depth > DEEPEST {
            let message = format!("this nests more than {DEEPEST} deep");
            return Err(SourceNote::new(
                node.byte_range(),
                message,
                "move the function to another file",
            ));
        }
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(());
            }
            depth -= 1;
        }
    }
}

const HINT: &str = "mend it; if it is right, move the function to a file without this syntax";
