//! Where a call may read and write, and the settings of the machine that it runs on.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use casewise::error::error;
use casewise::{Document, Error, Monitor, Spec};
use url::Url;

const VENV_PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
/// On Windows, `python3` is mostly a stub that offers the Microsoft Store.
const PYTHONS: [&str; 2] = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);

/// What crawling, writing and running need from their caller.
#[derive(Clone)]
pub struct Setup {
    pub(crate) monitor: Arc<dyn Monitor>,
    /// The folders that paths must stay in, if any.
    roots: Option<Vec<PathBuf>>,
    pub(crate) model: ModelOptions,
}

/// Settings that win over the environment and `.env`.
///
/// The key is sent to `url`, so these must come from the user, and never from a tool call.
#[derive(Debug, Clone, Default)]
pub struct ModelOptions {
    /// The base URL of an OpenAI-compatible endpoint.
    pub url: Option<String>,
    /// The model's name there.
    pub name: Option<String>,
    /// How many seconds to wait for one reply.
    pub timeout: Option<u64>,
}

impl Setup {
    /// For the user's own commands: any path may be used, and `file:` addresses too.
    pub fn new(monitor: Arc<dyn Monitor>) -> Setup {
        Setup { monitor, roots: None, model: ModelOptions::default() }
    }

    /// For an assistant's calls: paths stay in `roots`, and addresses are HTTP.
    pub fn confined(monitor: Arc<dyn Monitor>, roots: Vec<PathBuf>) -> Setup {
        Setup { monitor, roots: Some(roots), model: ModelOptions::default() }
    }

    /// With the user's own choice of model.
    pub fn with_model(self, model: ModelOptions) -> Setup {
        Setup { model, ..self }
    }

    /// The path, if it may be used, in the form that messages give. For the user's own commands it
    /// starts at the working folder where it can. An assistant does not know that folder.
    pub(crate) fn path(&self, path: &Path) -> Result<PathBuf, Error> {
        let absolute = self.absolute(path)?;
        Ok(match absolute.strip_prefix(self.project()) {
            Ok(relative) if self.roots.is_none() => relative.to_owned(),
            _ => absolute,
        })
    }

    /// The absolute path, if it may be used.
    pub(crate) fn absolute(&self, path: &Path) -> Result<PathBuf, Error> {
        let path = match &self.roots {
            Some(roots) => casewise::output::confine(path, roots)?,
            None => path.to_owned(),
        };
        std::path::absolute(&path).map_err(|cause| {
            error(format!("cannot use the path \"{}\": {cause}", path.display()), "check the path")
        })
    }

    /// The spec in this file, if it and the files that it leads to may be used.
    pub(crate) fn spec(&self, file: &Path) -> Result<Spec, Error> {
        let file = self.path(file)?;
        let Some(roots) = &self.roots else { return Spec::from_path(file) };
        let spec = Document::from_path_within(&file, roots)?.spec(None)?;
        spec.lock_path().map(|lock| self.path(&lock)).transpose()?;
        Ok(spec)
    }

    /// The address, if it may be opened.
    pub(crate) fn url(&self, text: &str) -> Result<Url, Error> {
        let is_allowed = |url: &Url| match url.scheme() {
            "http" | "https" => true,
            "file" => self.roots.is_none(),
            _ => false,
        };
        Url::parse(text).ok().filter(is_allowed).ok_or_else(|| {
            let hint = "give it whole, as in http://localhost:3000/sign-up";
            error(format!("{text} is not an http or https address"), hint)
        })
    }

    /// The folder of the user's project.
    pub(crate) fn project(&self) -> PathBuf {
        let root = self.roots.as_ref().and_then(|roots| roots.first().cloned());
        root.or_else(|| env::current_dir().ok()).unwrap_or_default()
    }

    /// The `.env` file to take settings from. An MCP server's working folder need not be the project's.
    pub(crate) fn env_file(&self) -> PathBuf {
        let own = env::current_dir().unwrap_or_default().join(".env");
        if own.is_file() { own } else { self.project().join(".env") }
    }

    /// The Python of the setting, the active or the project's virtual environment, or PATH.
    pub(crate) fn python(&self) -> Result<PathBuf, Error> {
        let hint = &format!(
            "install Python 3.10 or later, run `{} -m pip install playwright pytest`, \
             and name that Python in CASEWISE_PYTHON if it is not on PATH",
            PYTHONS[0]
        );
        if let Some(name) = setting("CASEWISE_PYTHON") {
            let message = format!("CASEWISE_PYTHON names {name}, which is not a program");
            return which::which(&name).map_err(|_| error(message, hint));
        }
        let project = self.project();
        // A folder above the repository may be somebody else's.
        let top = project.ancestors().position(|folder| folder.join(".git").exists());
        let folders = project.ancestors().take(top.unwrap_or(0) + 1);
        let own = folders.flat_map(|folder| [folder.join(".venv"), folder.join("venv")]);
        let active = setting("VIRTUAL_ENV").map(PathBuf::from);
        let mut pythons = active.into_iter().chain(own).map(|venv| venv.join(VENV_PYTHON));
        pythons
            .find(|python| python.is_file())
            .or_else(|| PYTHONS.iter().find_map(|name| which::which(name).ok()))
            .ok_or_else(|| error("Python is not installed", hint))
    }

    /// How long a page may take to load, or a server to answer.
    pub(crate) fn timeout(&self) -> Result<Duration, Error> {
        let Some(text) = setting("CASEWISE_WEB_TIMEOUT") else { return Ok(DEFAULT_TIMEOUT) };
        let seconds = text.parse().ok().filter(|seconds| (1.0..=3600.0).contains(seconds));
        seconds.map(Duration::from_secs_f64).ok_or_else(|| {
            error(format!("CASEWISE_WEB_TIMEOUT is {text}"), "give seconds, from 1 to 3600")
        })
    }
}

/// An environment variable, unless it is empty.
pub(crate) fn setting(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
