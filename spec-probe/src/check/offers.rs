//! What a server lists: its tools, resources and prompts.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::Value;

use super::error::CheckError;
use crate::connection::{CallError, Connection};
use crate::json;

/// A list is missing if the check failed before it had one.
#[derive(Default)]
pub(super) struct Offers {
    pub tools: Option<Vec<Value>>,
    pub resources: Option<Vec<Value>>,
    pub prompts: Option<Vec<Value>>,
    pub warnings: Vec<String>,
}

impl Offers {
    /// Keeps the lists that came before a failure.
    pub fn list(
        &mut self,
        connection: &mut Connection,
        timeout: Duration,
    ) -> Result<(), CheckError> {
        let tools = connection.list_tools(timeout);
        let tools = tools.map_err(|error| CheckError::of_list("tools", &error, timeout))?;
        self.warnings = tool_warnings(&tools);
        self.tools = Some(tools);
        let mut optional = |kind: &str, listed| match listed {
            Ok(items) => Ok(items),
            Err(CallError::Rpc { code: CallError::METHOD_NOT_FOUND, .. }) => {
                self.warnings.push(format!("the server declares {kind}, but has no `{kind}/list`"));
                Ok(Vec::new())
            }
            Err(error) => Err(CheckError::of_list(kind, &error, timeout)),
        };
        self.resources = Some(optional("resources", connection.list_resources(timeout))?);
        self.prompts = Some(optional("prompts", connection.list_prompts(timeout))?);
        Ok(())
    }
}

/// Flaws for which some clients refuse a server's whole list.
fn tool_warnings(tools: &[Value]) -> Vec<String> {
    const MOST: usize = 20;
    let (mut warnings, mut names) = (Vec::new(), BTreeSet::new());
    for tool in tools {
        let name = json::text(&tool["name"]);
        if !names.insert(name) {
            warnings.push(format!("the tool `{name}` is listed more than once"));
        } else if tool["inputSchema"]["type"] != "object" {
            warnings.push(format!("the tool `{name}` has no `inputSchema` of type `object`"));
        }
    }
    if warnings.len() > MOST {
        let more = warnings.split_off(MOST).len();
        warnings.push(format!("{more} more tools have such flaws"));
    }
    warnings
}
