//! Checks the names that become code, so that none can be anything but a name.

use unicode_ident::is_xid_continue;

use super::language::Language;
use crate::error::{Error, Note, Notes, Span};
use crate::model::{Model, Name, Oracle, Target};
use crate::suite::Suite;

/// Collects the mistakes in one target.
pub(crate) struct Names<'a> {
    model: &'a Model,
    language: &'a Language,
    notes: Notes,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model, language: &'a Language) -> Names<'a> {
        Names { model, language, notes: Notes::default() }
    }

    /// The identifiers in a dotted name, or else the spec's name in the language's own style.
    /// There is at least one.
    pub fn path(&mut self, name: Option<&Name>, example: &str) -> Vec<String> {
        let Some(name) = name else { return vec![self.default_identifier()] };
        let language = self.language;
        let dotted = (language.dotted)(&name.text);
        if !dotted.split('.').all(|part| language.is_identifier(part)) {
            let text = name.text.escape_debug();
            let message = format!("`{text}` is not a name in {}", language.title);
            self.refuse(name.span, message, format!("write it like `{example}`"));
        }
        dotted.split('.').map(|part| (language.spell)(part)).collect()
    }

    /// The module and the function of the reference, if any case needs one.
    pub fn reference<'t>(&mut self, suite: &Suite, target: &'t Target) -> Option<&'t (Name, Name)> {
        suite.asks(Oracle::Reference).then_some(())?;
        if target.reference.is_none() {
            let mut outcomes = self.model.outcomes.iter();
            let outcome = outcomes.find(|outcome| outcome.oracle() == Some(Oracle::Reference));
            self.refuse(
                outcome.map(|outcome| outcome.span),
                format!("the target for {} names no reference", self.language.title),
                r#"add "reference": "MODULE:FUNCTION" to it, or give --reference"#.into(),
            );
        }
        target.reference.as_ref()
    }

    /// For a reference that has the subject's own module and name.
    pub fn refuse_own_reference(&mut self, reference: &Name) {
        let message = "the reference is the subject itself, so the tests could not fail";
        let hint = "name another function, such as a copy of the old code, or use a snapshot";
        self.refuse(reference.span, message.into(), hint.into());
    }

    pub fn refuse(&mut self, span: Option<Span>, message: String, hint: String) {
        self.notes.push(Note { span, ..Note::unplaced(message, hint) });
    }

    pub fn finish(self) -> Result<(), Error> {
        self.notes.finish(&self.model.source).map(drop)
    }

    fn default_identifier(&self) -> String {
        let name = self.model.name.replace(|c| !is_xid_continue(c), " ");
        let name = (self.language.style)(&name);
        let candidates = [format!("{name}_"), format!("_{name}")];
        let mut candidates = [name].into_iter().chain(candidates);
        let found = candidates.find(|name| name != "_" && self.language.is_identifier(name));
        (self.language.spell)(found.as_deref().unwrap_or("subject"))
    }
}
