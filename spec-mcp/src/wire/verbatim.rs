//! Gets a spec that is sent as an object to the library exactly as the client wrote it.
//!
//! rmcp parses arguments into `serde_json::Value`, which sorts keys and rounds long numbers. The
//! features that stop this would change serde_json for every crate in a build. So before rmcp
//! sees a call, such an argument is replaced with a string that holds its text.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

/// The arguments that take JSON or its text.
const DOCUMENTS: [&str; 2] = ["specification", "cases"];

/// Gives nothing for a line that is not a tool call with arguments.
pub fn quote_documents(line: &str) -> Option<String> {
    // The places are found in a mended copy, but a document keeps its half of a surrogate pair:
    // a test value must not change in silence.
    let mended =
        String::from_utf8(casewise::read::without_half_surrogates(line.as_bytes())).ok()?;
    let parsed =
        jsonc_parser::parse_to_ast(&mended, &Default::default(), &Default::default()).ok()?;
    let message = parsed.value.as_ref()?.as_object()?;
    message.get_string("method").filter(|method| method.value == "tools/call")?;
    let arguments = message.get_object("params")?.get_object("arguments")?;
    let mut quoted = line.to_owned();
    // From the right, so that the places of the others hold.
    for argument in arguments.properties.iter().rev() {
        if DOCUMENTS.contains(&argument.name.as_str())
            && matches!(argument.value, Value::Object(_) | Value::Array(_))
        {
            let place = argument.value.start()..argument.value.end();
            quoted.replace_range(place.clone(), &serde_json::to_string(line.get(place)?).ok()?);
        }
    }
    Some(quoted)
}

#[cfg(test)]
mod tests {
    use super::quote_documents;

    fn call(arguments: &str) -> String {
        format!(r#"{{"id":"é","method":"tools/call","params":{{"arguments":{arguments}}}}}"#) + "\n"
    }

    #[test]
    fn documents_become_their_own_text() {
        let sent = call(r#"{"cases":[{"名":1.50}],"x":{},"specification":{"b":1e30,"a":"\n"}}"#);
        let quoted =
            r#"{"cases":"[{\"名\":1.50}]","x":{},"specification":"{\"b\":1e30,\"a\":\"\\n\"}"}"#;
        assert_eq!(quote_documents(&sent), Some(call(quoted)));
    }

    #[test]
    fn everything_else_is_left_alone() {
        let text = call(r#"{"specification":"{}","cases":null}"#);
        assert_eq!(quote_documents(&text), Some(text));
        let prompt = call(r#"{"specification":{}}"#).replace("tools/call", "prompts/get");
        for line in [&prompt, "", "[]", "{\"method\":", &"[".repeat(100_000)] {
            assert_eq!(quote_documents(line), None);
        }
    }
}
