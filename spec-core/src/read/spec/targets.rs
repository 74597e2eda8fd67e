//! Reads how each language calls the subject.

use super::Reader;
use crate::error::Note;
use crate::model::{Name, Rejects, Target, Targets};
use crate::read::{Data, Node};

const CALL_KEYS: [&str; 6] = ["module", "function", "method", "arguments", "rejects", "error"];
const EXAMPLE: &str = r#"write {"module": "shop.shipping", "function": "fee"}"#;

impl Reader<'_> {
    pub(super) fn targets(&mut self, node: &Node) -> Targets {
        self.object(node, &Targets::FORMATS, r#"write {"pytest": {…}}"#);
        let targets = Targets::new(|format| self.target(node.get(format)?, format));
        if let Some(class) = node.get("rust").and_then(|node| node.get("error")) {
            let hint = "remove it: the function's signature says what the error is";
            self.notes.warn(class.span, "`error` has no effect in Rust", hint);
        }
        targets
    }

    fn target(&mut self, node: &Node, format: &str) -> Option<Target> {
        let keys = [&CALL_KEYS[..], &["adapter", "reference", "http"]].concat();
        self.object(node, &keys, EXAMPLE).then_some(())?;
        if let Some(sole) = ["adapter", "http"].into_iter().find(|key| node.get(key).is_some()) {
            let is_idle = |key| key != sole && (sole, key) != ("adapter", "reference");
            let others =
                node.entries().iter().filter(|e| is_idle(&e.key) && keys.contains(&&*e.key));
            for entry in others {
                let message = format!("`{}` has no effect beside `{sole}`", entry.key);
                self.notes.error(entry.key_span, message, "remove it: the adapter makes the call");
            }
        }
        // The request is the whole spec's, though it may be written here.
        if let Some(http) = node.get("http") {
            if format != "pytest" {
                self.notes.error(http.span, "only pytest tests send requests", "name an `adapter`");
            }
            return None;
        }
        let target = Target {
            span: node.span,
            module: self.name_at(node, "module"),
            function: self.name_at(node, "function"),
            arguments: node.get("arguments").and_then(|node| self.keyword(node)),
            is_method: self.flag_at(node, "method") == Some(true),
            rejects: node.get("rejects").and_then(|node| self.rejects(node)),
            error: self.name_at(node, "error"),
            adapter: node
                .get("adapter")
                .and_then(|node| self.pair(node, "an adapter", "./adapter.js:run")),
            reference: (node.get("reference"))
                .and_then(|node| self.pair(node, "a reference", "shop.legacy:fee")),
        };
        if let Some(class) =
            node.get("error").filter(|_| target.adapter.is_none() && !target.throws())
        {
            let message = "`error` has no effect where the subject rejects without throwing";
            self.notes.warn(class.span, message, "remove `error` or `rejects`");
        }
        Some(target)
    }

    fn rejects(&mut self, node: &Node) -> Option<Rejects> {
        let hint = r#"write "throws", false, null or {"field": "error"}"#;
        match &node.data {
            Data::Bool(false) => Some(Rejects::False),
            Data::Null => Some(Rejects::Null),
            Data::String(_) => {
                Some(match self.word(node, &["throws", "false", "null", "Err"])? {
                    "false" => Rejects::False,
                    "null" => Rejects::Null,
                    _ => Rejects::Throws,
                })
            }
            _ => {
                self.object(node, &["field"], hint).then_some(())?;
                self.required(node, "field", hint)?;
                self.name_at(node, "field").map(Rejects::Field)
            }
        }
    }

    fn name_at(&mut self, node: &Node, key: &str) -> Option<Name> {
        Some(Name { text: self.text_at(node, key)?, span: node.get(key).map(|node| node.span) })
    }

    fn pair(&mut self, node: &Node, what: &str, example: &str) -> Option<(Name, Name)> {
        let pair = Name::pair(self.string(node)?, Some(node.span));
        self.notes.keep(pair.ok_or_else(|| {
            let hint = format!("write \"{example}\"");
            Note::error(node.span, format!("{what} is written MODULE:NAME"), hint)
        }))
    }
}
