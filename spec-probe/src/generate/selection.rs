//! Which of a server's tools get cases.

use std::collections::BTreeMap;

use casewise::Error;
use casewise::error::wording::printable_line;
use casewise::error::{error, suggest};
use serde_json::Value;

use super::secrecy::gives_out_secrets;

/// By default, the tools that are marked read-only and do not give out secrets.
#[derive(Debug, Default)]
pub struct ToolSelection {
    /// Just these tools, read-only or not.
    pub only: Vec<String>,
    /// Never these.
    pub skipped: Vec<String>,
    /// Also the tools that are not marked read-only.
    pub is_all: bool,
}

impl ToolSelection {
    /// The selected tools by name, so that the order in which a server lists them does not matter.
    pub(super) fn apply<'a>(
        &self,
        listed: &'a [Value],
        notes: &mut Vec<String>,
    ) -> Result<BTreeMap<&'a str, &'a Value>, Error> {
        let mut tools = BTreeMap::new();
        for tool in listed {
            let name = tool["name"].as_str().unwrap_or_default();
            if name.trim().is_empty() {
                notes.push("warning: a tool without a name is left out".into());
            } else if tools.contains_key(name) {
                notes.push(format!("warning: {name} is listed twice, and the first is used"));
            } else {
                tools.insert(name, tool);
            }
        }
        if tools.is_empty() {
            return Err(error("the server has no tools", "check the command or the URL"));
        }
        // A misspelt --skip-tool would let the very tool in that it was meant to keep out.
        let mut named = self.only.iter().chain(&self.skipped);
        if let Some(name) = named.find(|name| !tools.contains_key(name.as_str())) {
            let hint = printable_line(&suggest(name, tools.keys().copied()));
            return Err(error(format!("the server has no tool `{}`", printable_line(name)), hint));
        }

        let mut left_out = BTreeMap::<_, Vec<&str>>::new();
        tools.retain(|name, tool| {
            let objection = self.objection(name, tool);
            if let Some(reason) = objection {
                left_out.entry(reason).or_default().push(name);
            }
            objection.is_none()
        });
        let left_out = left_out.iter().map(|(reason, names)| {
            printable_line(&format!("left out, {reason}: {}", names.join(", ")))
        });
        if tools.is_empty() {
            let message =
                format!("no tool is selected\n{}", left_out.collect::<Vec<_>>().join("\n"));
            return Err(error(
                message,
                "name tools that are safe to call with --tool, or pass --all-tools",
            ));
        }
        notes.extend(left_out);
        Ok(tools)
    }

    fn objection(&self, name: &str, tool: &Value) -> Option<&'static str> {
        let is_in = |names: &[String]| names.iter().any(|each| each == name);
        let wants_read_only = self.only.is_empty() && !self.is_all;
        if is_in(&self.skipped) {
            Some("by --skip-tool")
        } else if !self.only.is_empty() && !is_in(&self.only) {
            Some("not named by --tool")
        } else if wants_read_only && tool["annotations"]["readOnlyHint"] != true {
            Some("not marked read-only")
        } else if wants_read_only && gives_out_secrets(name, tool) {
            Some("as it seems to return secrets or the server's environment")
        } else if tool["execution"]["taskSupport"] == "required" {
            Some("callable only as a task")
        } else {
            None
        }
    }
}
