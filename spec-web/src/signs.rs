//! What the user says that success, or refusal, looks like.

use std::str::FromStr;

use casewise::Error;
use casewise::error::error;
use serde::{Deserialize, Serialize};

/// What holds after a submission. All that are given must hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    /// Text that the page shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// A part of the page's address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// The selector of an element that is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    /// The status of an answer to the submission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
}

impl Signs {
    /// All of these together, unless there are none. It fails if two are of the same kind.
    pub fn all(signs: Vec<Signs>) -> Result<Option<Signs>, Error> {
        if signs.is_empty() {
            return Ok(None);
        }
        signs.into_iter().try_fold(Signs::default(), Signs::and).map(Some)
    }

    fn and(self, other: Signs) -> Result<Signs, Error> {
        fn either<T>(kind: &str, one: Option<T>, other: Option<T>) -> Result<Option<T>, Error> {
            match (one, other) {
                (Some(_), Some(_)) => Err(error(format!("`{kind}` is given twice"), "keep one")),
                (one, other) => Ok(one.or(other)),
            }
        }
        Ok(Signs {
            text: either("text", self.text, other.text)?,
            url: either("url", self.url, other.url)?,
            selector: either("selector", self.selector, other.selector)?,
            status: either("status", self.status, other.status)?,
        })
    }

    /// Refuses a sign that would always hold, or never.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let texts = [&self.text, &self.url, &self.selector];
        if texts.into_iter().flatten().any(|text| text.trim().is_empty()) {
            return Err(error(
                "a sign is empty, so every page has it",
                "give text, or leave it out",
            ));
        }
        match self.status {
            Some(status) if !(200..500).contains(&status) => Err(error(
                format!("the status {status} is neither a success nor a refusal"),
                "give one from 200 to 499: a server's error always fails the test",
            )),
            _ => Ok(()),
        }
    }
}

impl FromStr for Signs {
    type Err = Error;

    /// Reads one sign, as in `text=Welcome`.
    fn from_str(sign: &str) -> Result<Signs, Error> {
        let wrong = || {
            let hint = "write text=Welcome, url=/thanks, selector=.done or status=201";
            error(format!("`{sign}` is not a sign"), hint)
        };
        let (kind, value) = sign.split_once('=').ok_or_else(wrong)?;
        let mut signs = Signs::default();
        match kind {
            "text" => signs.text = Some(value.to_owned()),
            "url" => signs.url = Some(value.to_owned()),
            "selector" => signs.selector = Some(value.to_owned()),
            "status" => signs.status = Some(value.parse().map_err(|_| wrong())?),
            _ => return Err(wrong()),
        }
        Ok(signs)
    }
}
