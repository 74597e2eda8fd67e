//! `FILE:FUNCTION`, and the way from it to a document.

use std::path::{Path, PathBuf};

use casewise::error::{SourceNote, error, errors_at, suggest};
use casewise::read::{Translation, read_text};
use casewise::stack::with_room;
use casewise::{Document, Error};
use itertools::Itertools;

use crate::effects;
use crate::module::{Function, Language, Module};
use crate::parse;
use crate::translate::{Translated, translate};
use crate::tree::Span;

/// Parsing takes many times a file's size in memory.
const MOST_MEBIBYTES: usize = 16;

/// A function in a file, as in `shop.py:fee` or `cart.ts:Cart.total`.
#[derive(Debug, Clone)]
pub struct Address {
    /// The source file.
    pub file: PathBuf,
    /// It is empty where only the file was named.
    function: String,
    language: Language,
}

/// What to do with a function that reaches files, processes or the network.
#[derive(Debug, Clone, Copy)]
pub enum Danger<'a> {
    /// It is an error, which names this way of going on all the same.
    Refuse(&'a str),
    /// It is a warning.
    Warn,
}

impl Address {
    /// `None` if the argument does not name a source file of one of the languages.
    pub fn parse(argument: &Path) -> Option<Address> {
        let text = argument.to_str()?;
        let address = |file: &str, function: &str| {
            let language = Language::of_extension(Path::new(file).extension()?.to_str()?)?;
            Some(Address {
                file: file.into(),
                function: function.trim_start_matches(':').replace("::", "."),
                language,
            })
        };
        let is_name = |name: &str| !name.contains(['/', '\\']);
        let mut splits = text.match_indices(':').map(|(at, _)| text.split_at(at));
        let named = splits
            .find_map(|(file, function)| address(file, function).filter(|_| is_name(function)));
        named.or_else(|| address(text, ""))
    }

    /// Reads the function as a spec, for tests that go to the folder `tests`.
    pub fn read(&self, tests: &Path, danger: Danger) -> Result<Document, Error> {
        let text = read_text(&self.file)?;
        if text.len() > MOST_MEBIBYTES << 20 {
            let message =
                format!("{} is larger than the limit of {MOST_MEBIBYTES} MiB", self.file.display());
            return Err(error(message, "move the function to a smaller file"));
        }
        let (span, Translated { document, places, warnings }) =
            with_room(|| self.translate(&text, tests, danger))?;
        let (path, name) = (self.file.clone(), self.function.clone());
        Document::from_translation(Translation {
            path,
            text,
            name,
            span,
            document,
            places,
            warnings,
        })
    }

    fn translate(
        &self,
        text: &str,
        tests: &Path,
        danger: Danger,
    ) -> Result<(Span, Translated), Error> {
        let located = |mistakes: Vec<SourceNote>| errors_at(&self.file, text, mistakes);
        let module =
            parse::module(self.language, text).map_err(|mistake| located(vec![mistake]))?;
        let function =
            module.functions.get(&self.function).ok_or_else(|| self.missing(&module, text))?;
        let (refusals, warnings) = self.effects(&module, function, danger);
        if !refusals.is_empty() {
            return Err(located(refusals));
        }
        let mut translated =
            translate(&module, function, text, &self.file, tests).map_err(located)?;
        translated.warnings.extend(warnings);
        Ok((function.span.clone(), translated))
    }

    /// The errors and the warnings for what the function does beside returning.
    fn effects(
        &self,
        module: &Module,
        function: &Function,
        danger: Danger,
    ) -> (Vec<SourceNote>, Vec<SourceNote>) {
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for (effect, span) in effects::find(module, function) {
            let message = format!("`{}` {}", self.function, effect.deed());
            let harm = "the tests call it with made-up values, which may do harm";
            match danger {
                _ if !effect.is_dangerous() => {
                    let hint = "its results may differ from run to run, and fail their snapshots; make this a parameter";
                    warnings.push(SourceNote::new(span, message, hint));
                }
                Danger::Refuse(way) => {
                    let hint = format!(
                        "{harm}; test the part that decides as a function of its own, or {way}"
                    );
                    errors.push(SourceNote::new(span, message, hint));
                }
                Danger::Warn => warnings.push(SourceNote::new(span, message, harm)),
            }
        }
        (errors, warnings)
    }

    fn missing(&self, module: &Module, text: &str) -> Error {
        let (file, wanted) = (self.file.display(), &self.function);
        let names = || module.functions.keys().map(String::as_str);
        let method = names().filter(|name| name.rsplit('.').next() == Some(wanted)).collect_vec();
        let hint = match (&method[..], names().next()) {
            (_, None) => "a source may be FILE:FUNCTION, but it has no function at its top level, and no method".to_owned(),
            ([only], _) => format!("did you mean `{only}`?"),
            (_, Some(first)) if wanted.is_empty() => {
                format!("name one of its functions, as in `{file}:{first}`")
            }
            _ => suggest(wanted, names()),
        };
        if wanted.is_empty() {
            return error(format!("{file} is source code, not a spec"), hint);
        }
        // Where the name stands for something else, that is the place to look at.
        let message = format!("there is no function `{}` in {file}", wanted.escape_debug());
        let span = module.constants.get(wanted).map_or(0..0, |it| it.span.clone());
        errors_at(&self.file, text, [SourceNote::new(span, message, hint)])
    }
}
