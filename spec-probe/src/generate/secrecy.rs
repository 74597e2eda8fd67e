//! Keeps a server's secrets out of a suite, which gets committed, and out of its reports.

use serde_json::Value;

use crate::connection::Secrets;
use crate::secret_names::{self, words};

/// How a name or a description speaks of a process's environment.
const ENVIRONMENT: [&str; 4] =
    ["env var", "env variable", "environment var", "environment variable"];
const READING_VERBS: [&str; 7] = ["dump", "get", "list", "print", "read", "return", "show"];

/// Whether a tool says that it returns the environment or credentials: by a name such as `get-env`
/// or `readSecret`, or by a description such as "Returns all environment variables".
pub(super) fn gives_out_secrets(name: &str, tool: &Value) -> bool {
    let name = words(name);
    let last = name.last().map_or("", String::as_str);
    // A token is as often a coin or a piece of text, so it needs a word like `access` before it.
    let is_credential = match last.trim_end_matches('s') {
        "token" => name.iter().any(|word| ["access", "api", "auth"].contains(&word.as_str())),
        "key" => secret_names::member(name.concat().as_bytes()).is_some(),
        _ => secret_names::member(last.as_bytes()).is_some() && last != "auth",
    };
    let description = tool["description"].as_str().unwrap_or_default();
    let sentence = words(description.split(['.', '\n']).next().unwrap_or_default());
    let verb = sentence.first().map_or("", |word| word.trim_end_matches('s'));
    is_credential
        || ["env", "environ", "getenv", "printenv"].contains(&last)
        || names_environment(&name)
        || (READING_VERBS.contains(&verb) && names_environment(&sentence))
}

fn names_environment(words: &[String]) -> bool {
    words.windows(2).any(|pair| ENVIRONMENT.contains(&pair.join(" ").trim_end_matches('s')))
}

pub(super) fn reveals(value: &Value, secrets: &Secrets) -> bool {
    let text = value.to_string();
    secrets.redact(&text) != text
}

/// A default that is a secret would be the ordinary value of nearly every case.
pub(super) fn drop_defaults(schema: &mut Value, secrets: &Secrets) {
    match schema {
        Value::Object(entries) => {
            entries.retain(|key, value| {
                !matches!(key.as_str(), "default" | "examples") || !reveals(value, secrets)
            });
            entries.values_mut().for_each(|value| drop_defaults(value, secrets));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| drop_defaults(item, secrets)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::gives_out_secrets;

    #[test]
    fn a_tool_is_known_to_give_out_secrets_by_its_name_or_description() {
        for (name, description, expected) in [
            ("get-env", "", true),
            ("printEnv", "", true),
            ("list_environment_variables", "", true),
            ("readSecret", "", true),
            ("get_api_key", "", true),
            ("get_access_token", "", true),
            ("debug", "Prints all environment variables, for debugging", true),
            ("list_environments", "Lists staging and production", false),
            ("get_token", "Gets a coin by its symbol", false),
            ("get_key", "Reads an entry of the cache", false),
            ("search", "Searches the web. Needs the environment variable SEARCH_KEY.", false),
        ] {
            let tool = json!({ "description": description });
            assert_eq!(gives_out_secrets(name, &tool), expected, "{name}");
        }
    }
}
