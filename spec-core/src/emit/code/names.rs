//! Checks the names that become code, so that none can be anything but a name.

use heck::{ToLowerCamelCase, ToSnakeCase};
use itertools::Itertools;
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::error::{Error, Note, Notes, Span};
use crate::model::{Model, Name};

const PYTHON_KEYWORDS: &str = "False None True and as assert async await break class continue def \
    del elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield";

/// Those that `r#` turns into names.
const RUST_KEYWORDS: &str = "abstract as async await become box break const continue do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return static struct trait true try type typeof unsafe unsized use virtual where while \
    yield";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    JavaScript,
    Python,
    Rust,
}

impl Language {
    /// JavaScript's reserved words count, as they may be imported and follow a dot.
    pub fn is_identifier(self, text: &str) -> bool {
        let is_extra = |c| c == '_' || (c == '$' && self == Language::JavaScript);
        let is_refused = match self {
            Language::JavaScript => false,
            Language::Python => PYTHON_KEYWORDS.split(' ').contains(&text),
            Language::Rust => text == "_",
        };
        !is_refused
            && text.starts_with(|c| is_xid_start(c) || is_extra(c))
            && text.chars().all(|c| is_xid_continue(c) || is_extra(c))
    }

    fn spell(self, identifier: &str) -> String {
        let is_raw = self == Language::Rust && RUST_KEYWORDS.split(' ').contains(&identifier);
        format!("{}{identifier}", if is_raw { "r#" } else { "" })
    }

    fn title(self) -> &'static str {
        match self {
            Language::JavaScript => "JavaScript",
            Language::Python => "Python",
            Language::Rust => "Rust",
        }
    }
}

/// Collects the mistakes in one target.
pub(crate) struct Names<'a> {
    model: &'a Model,
    language: Language,
    notes: Notes,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model, language: Language) -> Names<'a> {
        Names { model, language, notes: Notes::default() }
    }

    /// The identifiers in a dotted name, or else the spec's name in the language's own style.
    /// There is at least one.
    pub fn path(&mut self, name: Option<&Name>, example: &str) -> Vec<String> {
        let Some(name) = name else { return vec![self.default_identifier()] };
        let language = self.language;
        let dotted = match language {
            Language::Rust => name.text.replace("::", ".").replace("r#", ""),
            _ => name.text.clone(),
        };
        if !dotted.split('.').all(|part| language.is_identifier(part)) {
            let text = name.text.escape_debug();
            let message = format!("`{text}` is not a name in {}", language.title());
            self.refuse(name.span, message, format!("write it like `{example}`"));
        }
        dotted.split('.').map(|part| language.spell(part)).collect()
    }

    pub fn refuse(&mut self, span: Option<Span>, message: String, hint: String) {
        self.notes.push(Note { span, ..Note::unplaced(message, hint) });
    }

    pub fn finish(self) -> Result<(), Error> {
        self.notes.finish(&self.model.source).map(drop)
    }

    fn default_identifier(&self) -> String {
        let name = self.model.name.replace(|c| !is_xid_continue(c), " ");
        let name = match self.language {
            Language::JavaScript => name.to_lower_camel_case(),
            Language::Python | Language::Rust => name.to_snake_case(),
        };
        let candidates = [format!("{name}_"), format!("_{name}")];
        let mut candidates = [name].into_iter().chain(candidates);
        let found = candidates.find(|name| name != "_" && self.language.is_identifier(name));
        self.language.spell(found.as_deref().unwrap_or("subject"))
    }
}
