//! The server that an assistant asks for, as a `Target`.

use std::path::Path;

use serde_json::Value;

use super::error::{StepError, StepErrorKind};
use crate::command_line;
use crate::connection::{Target, has_scheme};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The arguments of `connect_to_server`. No error quotes them, since they may hold secrets.
#[derive(Default)]
pub struct Destination<'a> {
    /// A URL, the path of a script, or a command line. With `command` it is not used.
    pub url: Option<&'a str>,
    /// The program to start.
    pub command: Option<&'a str>,
    /// An array of further arguments.
    pub args: Value,
    /// An object of environment variables.
    pub env: Value,
    /// The folder to start in.
    pub cwd: Option<&'a str>,
    /// An object of HTTP headers.
    pub headers: Value,
    /// A bearer token, alone or as `{"type": "bearer", "token": …}`.
    pub auth: Value,
}

impl Destination<'_> {
    /// The target. A command is refused unless `allow_commands` is set.
    pub fn target(&self, allow_commands: bool) -> Result<Target, StepError> {
        let mut target = match (given(self.command), given(self.url)) {
            (None, None) => return Err(invalid("`url` is missing", "send it, or `command`")),
            (None, Some(url)) if has_scheme(url) => {
                if !self.arguments()?.is_empty() {
                    return Err(invalid("`args` is for a command, not a URL", "leave it out"));
                }
                Target::url(url)?
            }
            _ if !allow_commands => {
                let message = "starting a local command needs `casewise mcp --allow-commands`";
                let hint = "ask the user to add that flag to this server's settings, or give a URL \
                            that starts with http:// or https://";
                return Err(StepError::new(StepErrorKind::ConnectionFailed, message, hint));
            }
            (Some(program), _) => Target::command(program, self.arguments()?),
            (None, Some(line)) => {
                let mut words = self.words(line)?.into_iter().chain(self.arguments()?);
                Target::command(words.next().unwrap_or_default(), words)
            }
        };
        for (name, value) in pairs("env", &self.env)? {
            target.set_secret_env(name, value)?;
        }
        if let Some(folder) = given(self.cwd) {
            target.set_cwd(folder)?;
        }
        // mcp-test-mcp takes these with a command too, and ignores them.
        if !target.is_command() {
            for (name, value) in pairs("headers", &self.headers)? {
                target.set_header(name, &value)?;
            }
            if let Some(token) = self.token()? {
                target.set_header("authorization", &format!("Bearer {token}"))?;
            }
        }
        Ok(target)
    }

    /// The command for a script's path or a command line.
    fn words(&self, line: &str) -> Result<Vec<String>, StepError> {
        let is_file = Path::new(self.cwd.unwrap_or(".")).join(line).is_file();
        let words = if is_file { Some(vec![line.to_owned()]) } else { command_line::split(line) };
        let mut words = words.filter(|words| !words.is_empty()).ok_or_else(|| {
            invalid("`url` is no URL, file or command line", "use `command` and `args`")
        })?;
        let extension = words.first().and_then(|first| Path::new(first).extension()?.to_str());
        match extension {
            Some("py") => words.insert(0, PYTHON.to_owned()),
            Some("js" | "mjs" | "cjs") => words.insert(0, "node".to_owned()),
            _ => {}
        }
        Ok(words)
    }

    fn arguments(&self) -> Result<Vec<String>, StepError> {
        let arguments = match &self.args {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(scalar).collect(),
            _ => None,
        };
        arguments.ok_or_else(|| invalid("`args` has the wrong type", "send an array of strings"))
    }

    fn token(&self) -> Result<Option<String>, StepError> {
        let hint = r#"send a bearer token, alone or as {"type": "bearer", "token": "…"}"#;
        let token = match &self.auth {
            Value::Null => return Ok(None),
            Value::Object(object) if object.is_empty() => return Ok(None),
            auth if auth == "oauth" || auth["type"] == "oauth" => {
                return Err(invalid("signing in through OAuth is not supported", hint));
            }
            auth if auth["type"] == "bearer" => scalar(&auth["token"]),
            auth => scalar(auth),
        };
        let token = token.ok_or_else(|| invalid("`auth` has the wrong shape", hint))?;
        let token = match token.trim().split_once(' ') {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("bearer") => rest,
            _ => &token,
        };
        Ok(given(Some(token)).map(str::to_owned))
    }
}

fn invalid(message: &str, hint: &str) -> StepError {
    StepError::new(StepErrorKind::InvalidArguments, message, hint)
}

/// Assistants fill an argument that they do not need with an empty string.
fn given(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}

/// Assistants write a port as a number.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn pairs<'a>(argument: &str, value: &'a Value) -> Result<Vec<(&'a str, String)>, StepError> {
    let pairs = match value {
        Value::Null => Some(Vec::new()),
        Value::Object(object) => {
            object.iter().map(|(name, value)| Some((name.as_str(), scalar(value)?))).collect()
        }
        _ => None,
    };
    let message = format!("`{argument}` has the wrong type");
    pairs.ok_or_else(|| invalid(&message, "send an object of strings"))
}
