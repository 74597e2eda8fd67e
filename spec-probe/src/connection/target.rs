//! Which server to test, and what it is given.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::PathBuf;

use casewise::Error;
use casewise::error::error;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::{Host, Url};

use super::{Secrets, env_files};
use crate::secret_values::is_distinctive;

/// The protocol sets these itself.
const RESERVED_HEADERS: &[&str] =
    &["accept", "content-length", "content-type", "mcp-protocol-version", "mcp-session-id"];

/// A command to start, or a URL to reach. It displays without its secrets.
#[derive(Clone)]
pub struct Target {
    place: Place,
    secrets: Secrets,
}

#[derive(Clone)]
pub(super) enum Place {
    Command(Command),
    Url(Address),
}

#[derive(Clone)]
pub(super) struct Command {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub variables: BTreeMap<String, OsString>,
    pub folder: Option<PathBuf>,
}

#[derive(Clone)]
pub(super) struct Address {
    pub url: Url,
    pub headers: HeaderMap,
}

impl Target {
    /// A program that serves on its standard input and output. No shell is involved.
    pub fn command(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Target {
        let program: OsString = program.into();
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        let mut secrets = Secrets::default();
        let words = std::iter::once(&program).chain(&arguments);
        secrets.add_command(&words.filter_map(|word| word.to_str()).collect::<Vec<_>>());
        let command = Command { program, arguments, variables: BTreeMap::new(), folder: None };
        let mut target = Target { place: Place::Command(command), secrets };
        target.hide_own_credentials();
        target
    }

    /// The name and value of each credential that a command is likely to load from a `.env` file.
    pub(crate) fn own_credentials(&self) -> Vec<(String, String)> {
        match &self.place {
            Place::Command(command) => {
                env_files::credentials(command.folder.as_deref(), &command.arguments)
            }
            Place::Url(_) => Vec::new(),
        }
    }

    fn hide_own_credentials(&mut self) {
        for (name, value) in self.own_credentials() {
            if is_distinctive(&value) {
                self.secrets.add(&name, &value);
            }
        }
    }

    /// A Streamable HTTP endpoint.
    pub fn url(text: &str) -> Result<Target, Error> {
        // The text is not quoted: where it cannot be parsed, its password cannot be found.
        let hint = "write it like http://localhost:3000/mcp";
        let url =
            Url::parse(text).map_err(|why| error(format!("the URL is wrong: {why}"), hint))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(error("the URL must start with http:// or https://", hint));
        }
        let mut secrets = Secrets::default();
        secrets.add_url(&url);
        Ok(Target { place: Place::Url(Address { url, headers: HeaderMap::new() }), secrets })
    }

    /// Whether it is a command rather than a URL.
    pub(crate) fn is_command(&self) -> bool {
        matches!(self.place, Place::Command(_))
    }

    /// The names of the headers that go with each request.
    pub(super) fn header_names(&self) -> Vec<&str> {
        match &self.place {
            Place::Command(_) => Vec::new(),
            Place::Url(address) => address.headers.keys().map(HeaderName::as_str).collect(),
        }
    }

    /// The values that must appear in no output.
    pub(crate) fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// The value that has been set or passed for a variable.
    pub(crate) fn env(&self, name: &str) -> Option<&OsStr> {
        match &self.place {
            Place::Command(command) => command.variables.get(name).map(OsString::as_os_str),
            Place::Url(_) => None,
        }
    }

    /// Gives a command a variable whose value is no secret.
    pub(crate) fn set_env(&mut self, name: &str, value: impl Into<OsString>) -> Result<(), Error> {
        check_variable_name(name)?;
        self.command_mut("environment variables")?.variables.insert(name.to_owned(), value.into());
        Ok(())
    }

    /// Gives a command a variable whose value must appear in no output.
    pub(crate) fn set_secret_env(
        &mut self,
        name: &str,
        value: impl Into<OsString>,
    ) -> Result<(), Error> {
        let value = value.into();
        self.secrets.add(name, &value.to_string_lossy());
        self.set_env(name, value)
    }

    /// Passes one of our own variables on, as a secret: `--env NAME`.
    pub fn pass_env(&mut self, name: &str) -> Result<(), Error> {
        self.command_mut("environment variables")?;
        let value = own_variable(name)?;
        self.set_secret_env(name, value)
    }

    /// Sets the folder that a command runs in.
    pub(crate) fn set_cwd(&mut self, folder: impl Into<PathBuf>) -> Result<(), Error> {
        self.command_mut("working folders")?.folder = Some(folder.into());
        self.hide_own_credentials();
        Ok(())
    }

    /// Sends a header with every request. Its value is a secret.
    pub(crate) fn set_header(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let Place::Url(address) = &mut self.place else {
            return Err(error("headers are for a URL, not a command", "leave them out"));
        };
        let name = HeaderName::try_from(name).map_err(|_| {
            error("a header's name is wrong", "use letters, digits and hyphens, as in X-Api-Key")
        })?;
        let refuse = |why, hint| Err(error(format!("the header `{name}` {why}"), hint));
        if RESERVED_HEADERS.contains(&name.as_str()) {
            return refuse("belongs to the protocol", "leave it out");
        }
        if address.headers.contains_key(&name) {
            return refuse("is given twice", "keep one");
        }
        let value = value.trim_matches([' ', '\t']);
        if value.is_empty() {
            return refuse("is empty", "give it a value");
        }
        let Ok(mut header) = HeaderValue::from_str(value) else {
            return refuse("holds a line break or another control character", "remove that");
        };
        header.set_sensitive(true);
        self.secrets.add_header(name.as_str(), value);
        address.headers.insert(name, header);
        Ok(())
    }

    /// Sends a header whose whole value is in one of our variables: `--header-env HEADER=VAR`.
    pub fn pass_header(&mut self, header_and_variable: &str) -> Result<(), Error> {
        let Some((header, variable)) = header_and_variable.split_once('=') else {
            let hint = "write HEADER=VAR, where the variable VAR holds the whole value";
            return Err(error("a header names no variable", hint));
        };
        let value = own_variable(variable)?.into_string().map_err(|_| {
            error(format!("the variable {variable} is not UTF-8"), "set it to plain text")
        })?;
        self.set_header(header, &value)
    }

    pub(crate) fn has_headers(&self) -> bool {
        matches!(&self.place, Place::Url(address) if !address.headers.is_empty())
    }

    pub(crate) fn has_bearer_token(&self) -> bool {
        let Place::Url(address) = &self.place else { return false };
        let value = address.headers.get("authorization").map(HeaderValue::as_bytes);
        value.is_some_and(|value| value.to_ascii_lowercase().starts_with(b"bearer "))
    }

    pub(super) fn place(&self) -> &Place {
        &self.place
    }

    fn command_mut(&mut self, what: &str) -> Result<&mut Command, Error> {
        match &mut self.place {
            Place::Command(command) => Ok(command),
            Place::Url(_) => {
                Err(error(format!("{what} are for a command, not a URL"), "leave them out"))
            }
        }
    }
}

/// Tells a URL from a command line, which may have one among its arguments.
pub(crate) fn has_scheme(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphanumeric))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::Url(address) => f.write_str(&self.secrets.redact_url(&address.url)),
            Place::Command(command) => {
                let words = std::iter::once(&command.program).chain(&command.arguments);
                let shown = words.map(|word| match self.secrets.redact(&word.to_string_lossy()) {
                    word if word.is_empty() || word.contains(' ') => format!("\"{word}\""),
                    word => word,
                });
                f.write_str(&shown.collect::<Vec<_>>().join(" "))
            }
        }
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Target({self})")
    }
}

/// The name is not quoted, since it may be a secret typed in the wrong place.
fn check_variable_name(name: &str) -> Result<(), Error> {
    if name.is_empty() || name.contains(['=', '\0']) || name.contains(char::is_whitespace) {
        let hint = "give only the name, such as API_KEY, and set its value in the environment";
        return Err(error("that is not the name of an environment variable", hint));
    }
    Ok(())
}

fn own_variable(name: &str) -> Result<OsString, Error> {
    check_variable_name(name)?;
    std::env::var_os(name).ok_or_else(|| {
        // Anything else may be the secret itself, which a shell put in place of its name.
        let is_a_name = name.chars().all(|letter| matches!(letter, 'A'..='Z' | '0'..='9' | '_'))
            || name.chars().all(|letter| matches!(letter, 'a'..='z' | '_'));
        let shown = if is_a_name { name } else { "that was named" };
        error(
            format!("the environment variable {shown} is not set"),
            "set it, and name it without `$`",
        )
    })
}
