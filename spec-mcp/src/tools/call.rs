//! One call of a tool, and its arguments as the library's types.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use casewise::{Error, Monitor, Options};
use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Reply, State, ToolError};

/// What serde's messages say, and what a client knows it as.
const JSON_WORDS: [(&str, &str); 6] = [
    ("expected u64", "expected a whole number, 0 or more"),
    ("expected usize", "expected a whole number, 0 or more"),
    ("expected i64", "expected a whole number"),
    ("expected f64", "expected a number"),
    ("expected struct", "expected an object, the"),
    ("unknown variant", "unknown value"),
];

pub struct Call {
    pub arguments: JsonObject,
    /// Where its paths may lead. Relative ones start at the first. With none, no path may be used.
    pub folders: Vec<PathBuf>,
    /// Says to stop once the client has cancelled, or the server is ending.
    pub monitor: Arc<dyn Monitor>,
    pub state: Arc<State>,
}

/// A document that may come in either of two arguments.
pub(super) enum Given<'a> {
    Text(&'a str),
    File(PathBuf),
}

impl Call {
    pub(super) fn refuse_unknown(&self, known: &JsonObject) -> Result<(), ToolError> {
        let Some(name) = self.arguments.keys().find(|&name| !known.contains_key(name)) else {
            return Ok(());
        };
        let names: Vec<_> = known.keys().map(|name| format!("`{name}`")).collect();
        let hint = match (names.join(", "), known.contains_key("specification")) {
            (names, true) => format!("use {names}; a spec's keys go inside `specification`"),
            (names, false) if names.is_empty() => "it takes none".to_owned(),
            (names, false) => format!("use {names}"),
        };
        Err(ToolError::new(format!("`{name}` is not an argument of this tool"), hint))
    }

    /// Some clients fill the arguments that they do not need with null or an empty string.
    pub(super) fn text(&self, name: &str) -> Result<Option<&str>, ToolError> {
        match self.arguments.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.as_str()).filter(|text| !text.is_empty())),
            Some(_) => Err(ToolError::new(format!("`{name}` has the wrong type"), "send a string")),
        }
    }

    /// An argument that is no string. Some clients send its JSON as one all the same.
    pub(super) fn value<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, ToolError> {
        let (value, unquoted) = match self.arguments.get(name) {
            None | Some(Value::Null) => return Ok(None),
            Some(Value::String(text)) if text.is_empty() => return Ok(None),
            Some(value) => (value, value.as_str().and_then(|text| serde_json::from_str(text).ok())),
        };
        let parsed = unquoted.map_or_else(|| serde_path_to_error::deserialize(value), Ok);
        parsed.map(Some).map_err(|error| {
            let reword = |text: String, (rust, json): &(&str, &str)| text.replace(rust, json);
            let why = JSON_WORDS.iter().fold(error.to_string(), reword);
            ToolError::new(format!("`{name}` is wrong: {why}"), "see the tool's input schema")
        })
    }

    /// A list of strings. A lone one needs no list around it.
    pub(super) fn texts(&self, name: &str) -> Result<Vec<String>, ToolError> {
        match self.text(name) {
            Ok(Some(text)) if !text.starts_with('[') => Ok(vec![text.to_owned()]),
            _ => Ok(self.value(name)?.unwrap_or_default()),
        }
    }

    pub(super) fn flag(&self, name: &str) -> Result<bool, ToolError> {
        Ok(self.value(name)?.unwrap_or(false))
    }

    /// As in `call.required("url", Call::text)`.
    pub(super) fn required<'a, T>(
        &'a self,
        name: &str,
        read: impl FnOnce(&'a Call, &str) -> Result<Option<T>, ToolError>,
    ) -> Result<T, ToolError> {
        read(self, name)?.ok_or_else(|| ToolError::new(format!("`{name}` is missing"), "send it"))
    }

    pub(super) fn word<T: FromStr<Err = Error>>(&self, name: &str) -> Result<Option<T>, ToolError> {
        let number = self.arguments.get(name).filter(|value| value.is_number());
        match number {
            Some(number) => Ok(Some(number.to_string().parse()?)),
            None => Ok(self.text(name)?.map(str::parse).transpose()?),
        }
    }

    pub(super) fn path(&self, name: &str) -> Result<Option<PathBuf>, ToolError> {
        let Some(path) = self.text(name)? else { return Ok(None) };
        Ok(Some(casewise::output::confine(Path::new(path), self.usable_folders()?)?))
    }

    /// The folders, for a tool that cannot do without one.
    pub(super) fn usable_folders(&self) -> Result<&[PathBuf], ToolError> {
        if self.folders.is_empty() {
            return Err(ToolError::new(
                "no file may be used: the client has named no roots, and the server's working \
                 folder is not a project's",
                "have the user add `--root FOLDER` to the arguments of `casewise mcp` in the \
                 client's settings. A spec can also be sent as text, with no `output`",
            ));
        }
        Ok(&self.folders)
    }

    pub(super) fn either(&self, text: &str, path: &str) -> Result<Given<'_>, ToolError> {
        match (self.text(text)?, self.path(path)?) {
            (Some(text), None) => Ok(Given::Text(text)),
            (None, Some(path)) => Ok(Given::File(path)),
            (Some(_), Some(_)) => {
                Err(ToolError::new(format!("both `{text}` and `{path}` are given"), "keep one"))
            }
            (None, None) => Err(ToolError::new(
                format!("`{text}` is missing"),
                format!("send it, or name a file in `{path}`"),
            )),
        }
    }

    /// Runs a tool, and abandons its work as soon as the call is cancelled. It must start no
    /// program, since nothing would end that.
    pub(super) fn until_cancelled(&self, run: fn(&Call) -> Reply) -> Reply {
        let monitor = self.monitor.clone();
        casewise::stack::interruptible(move || monitor.should_stop(), || run(self))
    }

    pub(super) fn options(&self) -> Options {
        Options::default().monitor(self.monitor.clone())
    }

    /// The options, with the argument `max_cases`.
    pub(super) fn limited_options(&self) -> Result<Options, ToolError> {
        let Some(most) = self.value::<NonZeroUsize>("max_cases")? else {
            return Ok(self.options());
        };
        if self.flag("lock")? || self.text("extend")?.is_some() {
            let message = "`max_cases` drops cases that `lock` and `extend` are there to keep";
            return Err(ToolError::new(message, "leave one of them out"));
        }
        Ok(self.options().max_cases(most.get()))
    }
}
