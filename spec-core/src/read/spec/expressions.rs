//! Reads the expressions in a spec's strings, and places their mistakes inside those strings.

use super::Reader;
use crate::error::{Note, Source, Span};
use crate::expr::{Checker, Cond, Named, NamedTerm, Scope, Syntax, Walk, parse};
use crate::model::{Boundary, Condition, Formula, Known, Rule};
use crate::read::{Data, Node};

pub(super) struct Expressions<'a> {
    pub scope: &'a Scope,
    pub source: &'a Source,
}

impl Expressions<'_> {
    pub fn condition(&self, reader: &mut Reader, node: &Node, within: &str) -> Option<Condition> {
        self.check(reader, node, within, |checker, syntax| to_condition(&checker, syntax, node))
    }

    pub fn formula(&self, reader: &mut Reader, node: &Node, within: &str) -> Option<Formula> {
        self.check(reader, node, within, |checker, syntax| {
            let typed = checker.check(syntax)?;
            Ok(Formula { term: typed.term, ty: typed.ty, span: node.span })
        })
    }

    pub fn rule(&self, reader: &mut Reader, node: &Node) -> Option<Rule> {
        let hint = r#"a rule is an expression, or {"require": "start <= end", "error": "…"}"#;
        let mut require = node;
        if !matches!(node.data, Data::String(_)) {
            reader.object(node, &["require", "name", "error"], hint).then_some(())?;
            require = reader.required(node, "require", hint)?;
        }
        let (name, error) = (reader.text_at(node, "name"), reader.text_at(node, "error"));
        self.check(reader, require, "", |checker, syntax| {
            Ok(Rule {
                require: to_condition(&checker, syntax, require)?,
                as_written: to_condition(
                    &Checker { expands_formulas: false, ..checker },
                    syntax,
                    require,
                )?,
                name,
                error,
            })
        })
    }

    pub fn boundary(&self, reader: &mut Reader, node: &Node) -> Option<Boundary> {
        if !matches!(node.data, Data::Object(_)) {
            let test = self.condition(reader, node, "")?;
            return Some(Boundary { test, when: Cond::TRUE, is_shallow: false });
        }
        let hint = r#"a boundary is an expression, or {"test": "weight > 10", "when": "express"}"#;
        reader.object(node, &["test", "when"], hint);
        let test =
            reader.required(node, "test", hint).and_then(|it| self.condition(reader, it, ""));
        let when = match node.get("when") {
            Some(when) => self.condition(reader, when, "")?.cond.surely(),
            None => Cond::TRUE,
        };
        Some(Boundary { test: test?, when, is_shallow: true })
    }

    pub fn known(&self, reader: &mut Reader, node: &Node) -> Option<Known> {
        let hint = r#"a known bug is {"when": "age == 120", "reason": "…"}"#;
        reader.object(node, &["when", "reason"], hint).then_some(())?;
        let when =
            reader.required(node, "when", hint).and_then(|when| self.condition(reader, when, ""));
        reader.required(node, "reason", hint)?;
        Some(Known { reason: reader.text_at(node, "reason")?, when: when? })
    }

    pub fn named_term(&self, reader: &mut Reader, node: &Node) -> Option<NamedTerm> {
        self.check(reader, node, "", |checker, syntax| {
            let expanded = checker.named_term(syntax)?;
            let as_written = match self.scope.symbols.values().any(|it| it.formula.is_some()) {
                true => Checker { expands_formulas: false, ..checker }.named_term(syntax)?,
                false => expanded.clone(),
            };
            Ok(NamedTerm { expanded, as_written })
        })
    }

    /// The columns and terms that an expression names, as far as it can be read.
    pub fn named_in(&self, node: &Node, within: &str) -> Vec<Named> {
        let syntax = node.as_str().and_then(|text| parse(text).ok());
        syntax.map_or_else(Vec::new, |syntax| self.scope.named_in(&syntax, within))
    }

    fn check<T>(
        &self,
        reader: &mut Reader,
        node: &Node,
        within: &str,
        check: impl FnOnce(Checker, &Syntax) -> Result<T, Note>,
    ) -> Option<T> {
        let hint = r#"write it as a string, such as "if express then weight <= 10""#;
        let text = node.as_str().or_else(|| reader.refuse(node, "an expression", hint))?;
        // Where escapes or another format make the source differ, the whole string is shown.
        let start = self.source.slice(node.span).find(text).map(|at| node.span.start + at);
        let locate =
            |span: Span| start.map_or(node.span, |at| Span::from(at + span.start..at + span.end));
        let syntax = parse(text).map_err(|note| Note { span: note.span.map(locate), ..note });
        let syntax = reader.notes.keep(syntax)?;
        if self.scope.named_in(&syntax, within).into_iter().any(|it| self.scope.has_mistake(it)) {
            return None;
        }
        let checker = Checker {
            scope: self.scope,
            text,
            within,
            items: &[],
            expands_formulas: true,
            locate: &locate,
        };
        reader.notes.keep(check(checker, &syntax))
    }
}

fn to_condition(checker: &Checker, syntax: &Syntax, node: &Node) -> Result<Condition, Note> {
    let cond = checker.condition(syntax)?;
    Ok(Condition { columns: cond.columns(), cond, text: checker.text.to_owned(), span: node.span })
}
