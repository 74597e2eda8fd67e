//! How emitted tests reach the subject.

use crate::error::{Error, Span};

/// A target for each format of tests that has one, under that format's name.
#[derive(Debug, Clone, Default)]
pub(crate) struct Targets {
    by_format: Vec<(&'static str, Target)>,
    /// Stands in for the reference of every format.
    pub reference: Option<(Name, Name)>,
}

impl Targets {
    /// The keys of a spec's `targets`.
    pub const FORMATS: [&str; 4] = ["vitest", "jest", "pytest", "rust"];

    /// Asks for the target of each format.
    pub fn new(mut target_of: impl FnMut(&'static str) -> Option<Target>) -> Targets {
        let formats = Targets::FORMATS.into_iter();
        let by_format = formats.filter_map(|format| Some((format, target_of(format)?))).collect();
        Targets { by_format, reference: None }
    }

    pub fn get(&self, format: &str) -> Option<&Target> {
        self.by_format.iter().find(|(own, _)| *own == format).map(|(_, target)| target)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Target> {
        self.by_format.iter().map(|(_, target)| target)
    }
}

/// What is left out takes the language's default.
#[derive(Debug, Clone, Default)]
pub(crate) struct Target {
    pub span: Span,
    pub module: Option<Name>,
    pub function: Option<Name>,
    pub arguments: Option<Arguments>,
    /// The function is called on an instance of its class.
    pub is_method: bool,
    pub rejects: Option<Rejects>,
    /// The class of the exception that rejects an input.
    pub error: Option<Name>,
    /// The module and name of a function that stands in for all the above.
    pub adapter: Option<(Name, Name)>,
    /// The module and name of a function that is called as the subject or its adapter is.
    pub reference: Option<(Name, Name)>,
}

impl Target {
    /// The module and the function that the tests call.
    pub fn callee(&self) -> (Option<&Name>, Option<&Name>) {
        match &self.adapter {
            Some((module, name)) => (Some(module), Some(name)),
            None => (self.module.as_ref(), self.function.as_ref()),
        }
    }

    pub fn throws(&self) -> bool {
        self.adapter.is_none() && matches!(self.rejects, None | Some(Rejects::Throws))
    }

    pub fn has_no_error_text(&self) -> bool {
        matches!(self.rejects, Some(Rejects::False | Rejects::Null))
    }

    pub fn error_field(&self) -> Option<&Name> {
        match &self.rejects {
            Some(Rejects::Field(field)) => Some(field),
            _ => None,
        }
    }
}

/// Text that becomes part of the code, once the language's emitter has checked it.
#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub text: String,
    /// None where it is not from the spec.
    pub span: Option<Span>,
}

impl Name {
    /// Splits `MODULE:NAME` at the last colon that is not half of Rust's `::`, or else at the last `::`.
    pub fn pair(text: &str, span: Option<Span>) -> Option<(Name, Name)> {
        let is_lone = |&at: &usize| !text[..at].ends_with(':') && !text[at + 1..].starts_with(':');
        let at = text.rmatch_indices(':').map(|(at, _)| at).find(is_lone);
        let (module, item) =
            at.map(|at| (&text[..at], &text[at + 1..])).or(text.rsplit_once("::"))?;
        let name = |text: &str| (!text.is_empty()).then(|| Name { text: text.into(), span });
        name(module).zip(name(item))
    }

    /// The same for text that is not from the spec. `role` is like "target".
    pub fn given_pair(text: &str, role: &str) -> Result<(Name, Name), Error> {
        Name::pair(text, None).ok_or_else(|| {
            Error::plain(
                format!("the {role} `{}` is not MODULE:FUNCTION", text.escape_debug()),
                "write ./shipping.js:fee, shop.shipping:fee or shop::shipping::fee",
            )
        })
    }
}

keywords! {
    pub(crate) enum Arguments("a way to pass arguments") {
        Object = "object",
        Keyword = "keyword",
        Positional = "positional",
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Rejects {
    Throws,
    False,
    Null,
    /// The result carries its error in this field.
    Field(Name),
}
