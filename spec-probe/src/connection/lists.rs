//! A server's tools, resources and prompts, through every page.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::deadline::Deadline;
use super::{CallError, Connection, shape};

const MOST_PAGES: usize = 10_000;
const MOST_ITEMS: usize = 100_000;
const MOST_BYTES: usize = 64 << 20;

impl Connection {
    /// Every tool, each with a string `name`. The time limit is for all the pages together.
    pub fn list_tools(&mut self, timeout: Duration) -> Result<Vec<Value>, CallError> {
        self.has_listed_tools = true;
        // Small servers often have tools without saying so.
        match self.list("tools", "name", timeout) {
            Err(CallError::Rpc { code: CallError::METHOD_NOT_FOUND, .. })
                if !self.info.offers("tools") =>
            {
                Ok(Vec::new())
            }
            listed => listed,
        }
    }

    /// Every resource, each with a string `uri`. A server without the capability has none.
    pub fn list_resources(&mut self, timeout: Duration) -> Result<Vec<Value>, CallError> {
        self.list_if_offered("resources", "uri", timeout)
    }

    /// Every prompt, each with a string `name`. A server without the capability has none.
    pub fn list_prompts(&mut self, timeout: Duration) -> Result<Vec<Value>, CallError> {
        self.list_if_offered("prompts", "name", timeout)
    }

    fn list_if_offered(
        &self,
        kind: &str,
        key: &str,
        timeout: Duration,
    ) -> Result<Vec<Value>, CallError> {
        if self.info.offers(kind) { self.list(kind, key, timeout) } else { Ok(Vec::new()) }
    }

    fn list(&self, kind: &str, key: &str, timeout: Duration) -> Result<Vec<Value>, CallError> {
        let deadline = Deadline::after(timeout, &*self.monitor);
        let listed = self.runtime.block_on(self.pages(kind, key, &deadline));
        listed.map_err(|error| error.redacted(self.secrets()))
    }

    async fn pages(
        &self,
        kind: &str,
        key: &str,
        deadline: &Deadline<'_>,
    ) -> Result<Vec<Value>, CallError> {
        let method = format!("{kind}/list");
        let endless =
            |limit: String| CallError::Endless(format!("the pages of `{method}` {limit}"));
        let (mut items, mut cursors, mut bytes) = (Vec::new(), HashSet::new(), 0);
        let mut params = json!({});
        for pages in 0..MOST_PAGES {
            // Servers of the earlier versions may write "" for "no more pages". Asked for that
            // page, they refuse the cursor or start over.
            let may_be_over = params["cursor"] == "" && !self.info.is_stateless;
            let mut page = match self.client.request(&method, params, deadline).await {
                Err(CallError::Rpc { .. }) if may_be_over => return Ok(items),
                Err(CallError::Timeout) if pages > 1 => {
                    return Err(endless(format!("had not ended in time, after {pages} of them")));
                }
                page => page?,
            };
            self.check_complete(&page)?;
            let first = shape::items(&page, kind, key).map_err(CallError::Malformed)?.first();
            if may_be_over && first.is_some_and(|first| is_among(first, &items, key)) {
                return Ok(items);
            }
            bytes += weight(&page);
            if let Some(Value::Array(more)) = page.get_mut(kind) {
                items.append(more);
            }
            if items.len() > MOST_ITEMS {
                return Err(endless(format!("hold more than {MOST_ITEMS} items")));
            }
            if bytes > MOST_BYTES {
                return Err(endless(format!("take more than {} MiB", MOST_BYTES >> 20)));
            }
            let cursor = match &page["nextCursor"] {
                Value::Null => return Ok(items),
                Value::String(cursor) if cursor.is_empty() && may_be_over => return Ok(items),
                Value::String(cursor) => cursor,
                _ => return Err(CallError::Malformed("`nextCursor` is not a string".to_owned())),
            };
            if !cursors.insert(cursor.clone()) {
                let why = format!("`{method}` repeats a cursor, so its pages would never end");
                return Err(CallError::Endless(why));
            }
            params = json!({ "cursor": cursor });
        }
        Err(endless(format!("had not ended after {MOST_PAGES} of them")))
    }
}

fn is_among(item: &Value, items: &[Value], key: &str) -> bool {
    items.iter().any(|other| other[key] == item[key])
}

/// About how many bytes of memory a value takes.
fn weight(value: &Value) -> usize {
    let inner = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(object) => {
            object.iter().map(|(key, value)| size_of::<Value>() + key.len() + weight(value)).sum()
        }
        _ => 0,
    };
    size_of::<Value>() + inner
}
