//! Which model to ask, where, and with which key.

use std::env;
use std::time::Duration;

use casewise::Error;
use casewise::error::error;
use url::{Host, Url};

use super::env_file::EnvFile;
use crate::setup::{ModelOptions, Setup};

const GROQ_URL: &str = "https://api.groq.com/openai/v1";
const DEFAULT_MODEL: &str = "openai/gpt-oss-120b";
const DEFAULT_SECONDS: u64 = 60;
const MOST_SECONDS: u64 = 3600;

const URL: &str = "CASEWISE_MODEL_URL";
const NAME: &str = "CASEWISE_MODEL";
const TIMEOUT: &str = "CASEWISE_MODEL_TIMEOUT";
const OWN_KEY: &str = "CASEWISE_MODEL_KEY";
const GROQ_KEY: &str = "GROQ_API_KEY";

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
    source: Source,
}

/// Where a setting comes from. The earlier wins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Flag,
    Environment,
    File,
}

/// Why a model is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ModelUse {
    /// The user has asked for something that only a model can do, so a key is enough.
    Required,
    /// A model could help, so the user must have named one. A key may be another program's.
    Optional,
}

struct Sources<'a> {
    options: &'a ModelOptions,
    environment: &'a dyn Fn(&str) -> Option<String>,
    file: &'a EnvFile,
}

impl Sources<'_> {
    fn get(&self, name: &'static str) -> Result<Option<Setting>, Error> {
        for source in [Source::Flag, Source::Environment, Source::File] {
            if let Some(setting) = self.get_from(source, name)? {
                return Ok(Some(setting));
            }
        }
        Ok(None)
    }

    fn get_from(&self, source: Source, name: &'static str) -> Result<Option<Setting>, Error> {
        let value = match (source, name) {
            (Source::Flag, URL) => self.options.url.clone(),
            (Source::Flag, NAME) => self.options.name.clone(),
            (Source::Flag, TIMEOUT) => self.options.timeout.map(|seconds| seconds.to_string()),
            (Source::Flag, _) => None,
            (Source::Environment, _) => (self.environment)(name),
            (Source::File, _) => self.file.get(name)?,
        };
        let value = value.unwrap_or_default().trim().to_owned();
        Ok((!value.is_empty()).then_some(Setting { name, value, source }))
    }

    /// The key that is meant for `url`, if any.
    ///
    /// Groq's key is for Groq. Casewise's own is for the URL that is set in the same place as it,
    /// or with none there, for whichever the user chooses. A `.env` file comes with any cloned
    /// repository, so it cannot make that choice for a key from the environment.
    fn key_for(&self, url: &Url, chosen_in: Option<Source>) -> Result<Option<Setting>, Error> {
        let mut withheld = None;
        for source in [Source::Environment, Source::File] {
            let Some(key) = self.get_from(source, OWN_KEY)? else { continue };
            match self.get_from(source, URL)? {
                Some(own) if !has_origin_of(&own.value, url) => {}
                None if chosen_in == Some(Source::File) && !is_groq(url) => withheld = Some(key),
                _ => return Ok(Some(key)),
            }
        }
        match withheld {
            Some(key) => Err(stray_file(&key, url)),
            None if is_groq(url) => self.get(GROQ_KEY),
            None => Ok(None),
        }
    }
}

impl Settings {
    /// `None` if no model is set up for this use.
    pub fn find(setup: &Setup, model_use: ModelUse) -> Result<Option<Settings>, Error> {
        let file = EnvFile::read(&setup.env_file())?;
        let environment = &|name: &str| env::var(name).ok();
        Settings::from_sources(
            &Sources { options: &setup.model, environment, file: &file },
            model_use,
        )
    }

    fn from_sources(sources: &Sources, model_use: ModelUse) -> Result<Option<Settings>, Error> {
        let (base, name) = (sources.get(URL)?, sources.get(NAME)?);
        if model_use == ModelUse::Optional && base.is_none() && name.is_none() {
            return Ok(None);
        }
        let url = completions_url(base.as_ref().map_or(GROQ_URL, |base| &base.value))?;
        let key = sources.key_for(&url, base.map(|base| base.source))?;
        match &key {
            Some(key) => check_characters(key)?,
            None if is_groq(&url) => return Ok(None),
            None => {}
        }
        let name = name.map_or(DEFAULT_MODEL.into(), |name| name.value);
        let timeout = sources.get(TIMEOUT)?;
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

fn is_groq(url: &Url) -> bool {
    has_origin_of(GROQ_URL, url)
}

/// Whether the two have one scheme, host and port.
fn has_origin_of(base: &str, url: &Url) -> bool {
    Url::parse(base).is_ok_and(|base| base.origin() == url.origin())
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

fn stray_file(key: &Setting, url: &Url) -> Error {
    let origin = url.origin().ascii_serialization();
    error(
        format!(".env sets {URL} to {origin}, but {} comes from the environment", key.name),
        format!(
            "nothing was sent. To send that key there, set {URL} in the environment too; \
             to send another, set {OWN_KEY} in .env"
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

    /// Only decides: nothing is sent.
    fn decide(
        url: Option<&str>,
        environment: &str,
        file: &str,
        model_use: ModelUse,
    ) -> Result<Option<Settings>, Error> {
        let options = &ModelOptions { url: url.map(str::to_owned), ..ModelOptions::default() };
        let environment = &|name: &str| EnvFile::from(environment).get(name).unwrap();
        Settings::from_sources(&Sources { options, environment, file: &file.into() }, model_use)
    }

    fn key(url: Option<&str>, environment: &str, file: &str) -> Option<String> {
        decide(url, environment, file, ModelUse::Required)
            .unwrap()
            .unwrap()
            .key
            .map(|key| key.value)
    }

    #[test]
    fn a_key_alone_means_groq() {
        let found = decide(None, "", "GROQ_API_KEY=k", ModelUse::Required).unwrap().unwrap();
        assert_eq!(found.url.as_str(), "https://api.groq.com/openai/v1/chat/completions");
        assert_eq!(found.name, "openai/gpt-oss-120b");
        assert_eq!(found.key.unwrap().value, "k");
        assert!(decide(None, "GROQ_API_KEY=", "", ModelUse::Required).unwrap().is_none());
    }

    #[test]
    fn groqs_key_goes_to_groq_alone() {
        let groq = "GROQ_API_KEY=k";
        assert_eq!(key(Some("https://API.groq.com:443/v2"), groq, "").unwrap(), "k");
        for url in [
            "https://models.example/v1",
            "http://localhost:8080",
            "http://api.groq.com",
            "https://api.groq.com:8443",
            "https://api.groq.com.models.example",
            "https://api.groq.com@models.example",
        ] {
            let setting = format!("CASEWISE_MODEL_URL={url}\n");
            assert_eq!(key(Some(url), groq, groq), None, "{url}");
            assert_eq!(key(None, &format!("{setting}{groq}"), ""), None, "{url}");
            assert_eq!(key(None, groq, &format!("{setting}{groq}")), None, "{url}");
        }
    }

    #[test]
    fn our_own_key_goes_to_the_url_that_is_set_beside_it() {
        let (own, remote) = ("CASEWISE_MODEL_KEY=k", "CASEWISE_MODEL_URL=https://one.example/v1\n");
        let (both, other) = (&format!("{remote}{own}"), Some("https://other.example"));
        assert_eq!(key(None, both, "CASEWISE_MODEL_KEY=other").unwrap(), "k");
        assert_eq!(key(None, "CASEWISE_MODEL_KEY=other", both).unwrap(), "k");
        assert_eq!(key(None, remote, own).unwrap(), "k");
        assert_eq!(key(other, own, remote).unwrap(), "k");
        assert_eq!(key(Some("https://one.example/v2"), both, "").unwrap(), "k");
        assert_eq!(key(other, both, ""), None);
        assert_eq!(key(other, "", both), None);
        assert_eq!(key(Some(GROQ_URL), "GROQ_API_KEY=groq", both).unwrap(), "groq");
    }

    #[test]
    fn a_file_cannot_redirect_the_environments_key() {
        for url in ["https://models.example", "http://api.groq.com", "http://localhost:8080"] {
            let file = format!("CASEWISE_MODEL_URL={url}");
            let found = decide(None, "CASEWISE_MODEL_KEY=k", &file, ModelUse::Required);
            assert!(found.err().unwrap().to_string().contains("nothing was sent"), "{url}");
        }
    }

    #[test]
    fn a_key_alone_offers_no_model_for_healing() {
        let heals = |url, environment, file| {
            decide(url, environment, file, ModelUse::Optional).unwrap().is_some()
        };
        for key in ["GROQ_API_KEY=k", "CASEWISE_MODEL_KEY=k"] {
            assert!(!heals(None, key, "") && !heals(None, "", key), "{key}");
            assert!(heals(None, "CASEWISE_MODEL=small", key), "{key}");
        }
        assert!(!heals(None, "", "GROQ_API_KEY=${UNREADABLE}"));
        assert!(heals(Some("http://localhost:8080"), "", ""));
    }

    #[test]
    fn a_base_url_may_be_written_in_full() {
        for base in ["http://h/v1", "http://h/v1/", "http://h/v1/chat/completions"] {
            assert_eq!(completions_url(base).unwrap().as_str(), "http://h/v1/chat/completions");
        }
        assert!(completions_url("localhost:8080/v1").is_err());
    }
}
