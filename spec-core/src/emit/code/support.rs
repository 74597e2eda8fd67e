//! Picks the support code that an emitted file needs.
//!
//! That code is ordinary source in `support/`, where linters and unit tests see it. An emitted file
//! must run without Casewise, so it carries a copy of each definition that its tests mention, and
//! of whatever those mention in turn.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::Language;

/// The words that come just before a name that is being defined.
const DEFINERS: [&str; 11] = [
    "class",
    "const",
    "def",
    "enum",
    "fn",
    "function",
    "interface",
    "macro_rules",
    "struct",
    "trait",
    "type",
];

pub(crate) struct Support {
    language: Language,
    parts: Vec<Part>,
    /// The words of the code that the emitter has written.
    mentioned: RefCell<BTreeSet<&'static str>>,
}

/// An import, or a definition with all that belongs to it.
struct Part {
    lines: Vec<&'static str>,
    is_import: bool,
}

impl Support {
    pub fn new(language: Language, files: &[&'static str]) -> Support {
        let parts = files.iter().flat_map(|file| split(language, file)).collect();
        Support { language, parts, mentioned: RefCell::default() }
    }

    /// Notes what the code needs, and gives it back. No text of a user's can pass through here.
    pub fn using(&self, code: &'static str) -> &'static str {
        self.mentioned.borrow_mut().extend(words(code));
        code
    }

    /// The imports of the standard library and of other packages, once each.
    pub fn imports(&self) -> Vec<&'static str> {
        let imports = self.needed().filter(|part| part.is_import).map(|part| part.lines[0]);
        imports.sorted_by_key(|line| (line.starts_with("from"), *line)).dedup().collect()
    }

    /// The definitions, in the order of their files.
    pub fn definitions(&self) -> Vec<String> {
        let text = |part: &Part| {
            let lines = part.lines.iter().map(|line| match self.language {
                Language::JavaScript => line.strip_prefix("export ").unwrap_or(line),
                _ => *line,
            });
            lines.format("\n").to_string().trim_end().to_owned()
        };
        self.needed().filter(|part| !part.is_import).map(text).collect()
    }

    fn needed(&self) -> impl Iterator<Item = &Part> {
        let mut mentioned = self.mentioned.borrow().clone();
        let mut is_needed = vec![false; self.parts.len()];
        while let Some(at) = (0..self.parts.len()).find(|&at| {
            !is_needed[at] && self.parts[at].names().iter().any(|name| mentioned.contains(name))
        }) {
            is_needed[at] = true;
            if !self.parts[at].is_import {
                mentioned.extend(self.parts[at].code().flat_map(words));
            }
        }
        self.parts.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).map(|(part, _)| part)
    }
}

impl Part {
    /// Its lines, without the comments and docstrings.
    fn code(&self) -> impl Iterator<Item = &'static str> {
        let is_prose = |line: &str| {
            ["//", "/*", "* ", "# ", "\"\"\""]
                .iter()
                .any(|mark| line.trim_start().starts_with(mark))
        };
        self.lines.iter().copied().filter(move |line| !is_prose(line))
    }

    fn names(&self) -> Vec<&'static str> {
        if self.is_import {
            let line = self.lines[0];
            let names = line.rsplit_once("import ").or(line.rsplit_once("::"));
            return names.into_iter().flat_map(|(_, names)| words(names)).collect();
        }
        let unindented = self.code().filter(|line| line.starts_with(char::is_alphabetic));
        unindented.filter_map(defined_name).collect()
    }
}

/// What follows a word such as `def`, or else starts an assignment such as `LIMIT: int = 3`.
fn defined_name(line: &'static str) -> Option<&'static str> {
    let declared = words(line).tuple_windows().find(|(word, _)| DEFINERS.contains(word));
    let assigned = words(line).next().filter(|_| line.starts_with(char::is_uppercase));
    declared.map(|(_, name)| name).or(assigned)
}

/// A part starts after an empty line, in the first column. In Rust it starts with a doc comment, so
/// that the `impl`s and helpers below an item go with it.
fn split(language: Language, file: &'static str) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for (before, line) in [""].into_iter().chain(file.lines()).tuple_windows() {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if starts_with_any(&["from .", "use super::", "import {"]) {
            // It names another support file, whose definitions will stand in the same place.
            continue;
        }
        let is_import = starts_with_any(&["import ", "from ", "use "]);
        let starts_a_definition = match language {
            Language::Rust => line.starts_with("///"),
            _ => line.starts_with(|c: char| !c.is_whitespace()),
        };
        match parts.last_mut() {
            _ if is_import || (before.is_empty() && starts_a_definition) => {
                parts.push(Part { lines: vec![line], is_import });
            }
            Some(part) if !part.is_import => part.lines.push(line),
            _ => {}
        }
    }
    parts
}

fn words(code: &'static str) -> impl Iterator<Item = &'static str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gets_what_it_mentions_and_what_that_needs() {
        let first =
            "\"\"\"Head.\"\"\"\n\nimport os\nimport re\n\nLIMIT = 3\n\n\ndef spare():\n    os.x";
        let second = "import re\n\nfrom .first import LIMIT\n\n\ndef cut(text):\n    \"\"\"No spare.\"\"\"\n\n    re.cut(LIMIT)\n";
        let support = Support::new(Language::Python, &[first, second]);
        assert!(support.definitions().is_empty());
        support.using("cut(line)");
        assert_eq!(support.imports(), ["import re"]);
        let cut = "def cut(text):\n    \"\"\"No spare.\"\"\"\n\n    re.cut(LIMIT)";
        assert_eq!(support.definitions(), ["LIMIT = 3", cut]);
    }

    #[test]
    fn a_rust_item_brings_its_impls() {
        let file = "/// A.\npub struct A;\n\nimpl Copy for A {}\n\n/// B.\npub struct B;\n";
        let support = Support::new(Language::Rust, &[file]);
        support.using("A::new()");
        assert_eq!(support.definitions(), ["/// A.\npub struct A;\n\nimpl Copy for A {}"]);
    }
}
