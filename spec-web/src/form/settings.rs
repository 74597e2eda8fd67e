//! How a form's tests tell success from refusal, and its real values. A written file keeps this
//! for the next one.

use casewise::Error;
use casewise::live::Examples;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::job::WriteOptions;
use crate::script::literal;
use crate::signs::Signs;

pub(super) struct Settings {
    success: Signs,
    refusal: Signs,
    trust_browser: bool,
    pub examples: Vec<String>,
}

fn kept<T: DeserializeOwned + Default>(code: Option<&str>, name: &str) -> T {
    let value = code.and_then(|code| literal::assigned(code, name));
    value.and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
}

/// The examples that a test file was written with.
pub(crate) fn examples_in(code: &str) -> Result<Examples, Error> {
    Examples::parse(kept::<Vec<String>>(Some(code), "EXAMPLES"))
}

impl Settings {
    /// What the options leave open stays as it is in the file that is replaced.
    pub fn new(options: &WriteOptions, old_code: Option<&str>) -> Result<Settings, Error> {
        let success = options.success.clone().unwrap_or_else(|| kept(old_code, "SUCCESS"));
        let refusal = options.refusal.clone().unwrap_or_else(|| kept(old_code, "REFUSAL"));
        let trust_browser =
            options.trust_browser.unwrap_or_else(|| kept(old_code, "TRUST_BROWSER"));
        let examples = match options.examples.is_empty() {
            true => kept(old_code, "EXAMPLES"),
            false => options.examples.clone(),
        };
        success.check()?;
        refusal.check()?;
        Ok(Settings { success, refusal, trust_browser, examples })
    }

    pub fn render(&self) -> String {
        literal::assignment("SUCCESS", &json!(self.success))
            + &literal::assignment("REFUSAL", &json!(self.refusal))
            + &literal::assignment("TRUST_BROWSER", &json!(self.trust_browser))
            + &literal::assignment("EXAMPLES", &json!(self.examples))
    }

    pub fn named_examples(&self) -> impl Iterator<Item = (&str, &str)> {
        self.examples.iter().filter_map(|example| example.split_once('='))
    }

    pub fn note(&self) -> Option<String> {
        let signs = [("success is", &self.success), ("refusal is", &self.refusal)];
        let given = signs.into_iter().filter(|(_, signs)| **signs != Signs::default());
        let mut parts: Vec<_> =
            given.map(|(what, signs)| format!("{what} {}", json!(signs))).collect();
        parts.extend(self.trust_browser.then(|| "the browser's refusal counts".to_owned()));
        parts.extend(self.named_examples().map(|(name, _)| format!("an example of {name}")));
        let text = format!("Kept until given anew or forced: {}.", parts.join("; "));
        (!parts.is_empty()).then_some(text)
    }
}
