//! Which model to ask, where, and with which key.

use std::env;
use std::path::Path;
use std::time::Duration;

use casewise::Error;
use casewise::plumbing::error;
use url::{Host, Url};

use super::env_file::EnvFile;
use crate::setup::{ModelOptions, Setup};

const GROQ_URL: &str = "https://api.groq.com/openai/v1";
const GROQ_HOST: &str = "api.groq.com";
const DEFAULT_MODEL: &str = "openai/gpt-oss-120b";
const DEFAULT_SECONDS: u64 = 60;
const MOST_SECONDS: u64 = 3600;

const URL: &str = "CASEWISE_MODEL_URL";
const NAME: &str = "CASEWISE_MODEL";
const TIMEOUT: &str = "CASEWISE_MODEL_TIMEOUT";
/// The first of these that is set is the key.
const KEYS: [&str; 2] = ["CASEWISE_MODEL_KEY", "GROQ_API_KEY"];

/// Has no `Debug`, so that the key cannot reach a log.
pub(super) struct Settings {
    /// The address of chat completions.
    pub url: Url,
    pub name: String,
    pub key: Option<Setting>,
    pub timeout: Duration,
}

pub(super) struct Setting {
    pub name: &'static str,
    pub value: String,
    in_file: bool,
}

impl Settings {
    /// `None` if there is neither a key for Groq nor another endpoint.
    pub fn find(setup: &Setup) -> Result<Option<Settings>, Error> {
        // An MCP server's working folder need not be the project's.
        let own = Path::new(".env");
        let file =
            EnvFile::read(&if own.is_file() { own.into() } else { setup.project().join(own) })?;
        Settings::from_sources(&setup.model, &|name| env::var(name).ok(), &file)
    }

    fn from_sources(
        options: &ModelOptions,
        environment: &dyn Fn(&str) -> Option<String>,
        file: &EnvFile,
    ) -> Result<Option<Settings>, Error> {
        let get = |name: &'static str, given: Option<String>| -> Result<Option<Setting>, Error> {
            let setting = |value: Option<String>, in_file| {
                let value = value?.trim().to_owned();
                (!value.is_empty()).then_some(Setting { name, value, in_file })
            };
            match setting(given.or_else(|| environment(name)), false) {
                Some(found) => Ok(Some(found)),
                None => Ok(setting(file.get(name)?, true)),
            }
        };

        let base = get(URL, options.url.clone())?;
        let url = completions_url(base.as_ref().map_or(GROQ_URL, |base| &base.value))?;
        let is_groq = url.scheme() == "https" && url.host_str() == Some(GROQ_HOST);
        let key = match get(KEYS[0], None)? {
            Some(key) => Some(key),
            None => get(KEYS[1], None)?,
        };
        match &key {
            None if is_groq => return Ok(None),
            None => {}
            Some(key) => {
                check_characters(key)?;
                let from_file = base.is_some_and(|base| base.in_file);
                if from_file && !key.in_file && !is_groq && !is_loopback(&url) {
                    return Err(stray_file(key, &url));
                }
            }
        }

        let name = get(NAME, options.name.clone())?.map_or(DEFAULT_MODEL.into(), |name| name.value);
        let timeout = get(TIMEOUT, options.timeout.map(|seconds| seconds.to_string()))?;
        let seconds = timeout.map_or(Ok(DEFAULT_SECONDS), |timeout| seconds(&timeout.value))?;
        Ok(Some(Settings { url, name, key, timeout: Duration::from_secs(seconds) }))
    }

    /// The endpoint as messages name it: without a path, query or password.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Some endpoints repeat the key in their errors.
    pub fn without_key(&self, text: &str) -> String {
        // Local servers are given placeholders such as "x", which are parts of ordinary words.
        match self.key.as_ref().filter(|key| key.value.len() >= 8) {
            Some(key) => text.replace(&key.value, "[key]"),
            None => text.to_owned(),
        }
    }
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn completions_url(base: &str) -> Result<Url, Error> {
    let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| {
        error(
            "the model's base URL is not an http or https address",
            format!("set {URL} to one such as http://localhost:11434/v1"),
        )
    })?;
    let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
    url.set_path(&format!("{path}/chat/completions"));
    Ok(url)
}

fn check_characters(key: &Setting) -> Result<(), Error> {
    if key.value.chars().all(|c| c.is_ascii_graphic()) {
        return Ok(());
    }
    Err(error(
        format!("{} has a space or another character that no key has", key.name),
        "copy the key again, with nothing around it",
    ))
}

/// A `.env` comes with any cloned repository, so it may not choose where the user's own key goes.
fn stray_file(key: &Setting, url: &Url) -> Error {
    let origin = url.origin().ascii_serialization();
    error(
        format!(".env sets {URL} to {origin}, but {} comes from the environment", key.name),
        format!(
            "nothing was sent. To send that key there, set {URL} in the environment too; \
             to send another, set {} in .env",
            KEYS[0]
        ),
    )
}

fn seconds(text: &str) -> Result<u64, Error> {
    text.parse().ok().filter(|seconds| (1..=MOST_SECONDS).contains(seconds)).ok_or_else(|| {
        error(
            format!("the model's time-out, {text:?}, is not from 1 to {MOST_SECONDS} seconds"),
            format!("set {TIMEOUT} to a whole number, such as {DEFAULT_SECONDS}"),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(environment: &str, file: &str) -> Result<Option<Settings>, Error> {
        let environment = |name: &str| EnvFile::from(environment).get(name).unwrap();
        Settings::from_sources(&ModelOptions::default(), &environment, &file.into())
    }

    fn key(environment: &str, file: &str) -> Option<String> {
        settings(environment, file).unwrap().unwrap().key.map(|key| key.value)
    }

    #[test]
    fn a_key_alone_means_groq() {
        let found = settings("", "GROQ_API_KEY=k").unwrap().unwrap();
        assert_eq!(found.url.as_str(), "https://api.groq.com/openai/v1/chat/completions");
        assert_eq!(found.name, "openai/gpt-oss-120b");
        assert!(settings("GROQ_API_KEY=", "").unwrap().is_none());
    }

    #[test]
    fn a_key_goes_where_its_owner_sends_it() {
        let remote = "CASEWISE_MODEL_URL=https://models.example/v1\n";
        let both = format!("{remote}GROQ_API_KEY=k");
        assert_eq!(key(&both, "GROQ_API_KEY=other").unwrap(), "k");
        assert_eq!(key("", &both).unwrap(), "k");
        assert_eq!(key(remote, "GROQ_API_KEY=k").unwrap(), "k");
        assert_eq!(key("GROQ_API_KEY=k", "CASEWISE_MODEL_URL=http://[::1]:8080").unwrap(), "k");
        assert_eq!(
            key("GROQ_API_KEY=k", &format!("{remote}CASEWISE_MODEL_KEY=own")).unwrap(),
            "own"
        );
        assert_eq!(key("", remote), None);
    }

    #[test]
    fn a_file_cannot_redirect_the_environments_key() {
        for url in
            ["https://models.example", "http://api.groq.com", "http://localhost@models.example"]
        {
            let found = settings("GROQ_API_KEY=k", &format!("CASEWISE_MODEL_URL={url}"));
            assert!(found.err().unwrap().to_string().contains("nothing was sent"), "{url}");
        }
    }

    #[test]
    fn a_base_url_may_be_written_in_full() {
        for base in ["http://h/v1", "http://h/v1/", "http://h/v1/chat/completions"] {
            assert_eq!(completions_url(base).unwrap().as_str(), "http://h/v1/chat/completions");
        }
        assert!(completions_url("localhost:8080/v1").is_err());
    }
}
