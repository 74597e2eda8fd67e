//! Reads the cells that stand beside a row's inputs.

use super::cell::{EXACT, literal};
use super::checksum::without_checksum;
use super::conventions::Conventions;
use super::header::Remark;
use super::numbers;
use crate::error::{Note, Span};
use crate::expr::Type;
use crate::model::{Model, Returns};
use crate::read::rows::Remarks;
use crate::value::Value;

impl Remarks {
    /// Takes in one cell of a table. An empty one says nothing.
    pub(super) fn set_text(
        &mut self,
        remark: Remark,
        (text, span): (&str, Span),
        model: &Model,
        conventions: Conventions,
    ) -> Result<(), Note> {
        let text = text.trim();
        let value = match remark {
            _ if text.is_empty() => return Ok(()),
            Remark::Returns => result(text, span, model, conventions)?,
            _ => literal(text).filter(|it| it.as_str().is_some()).unwrap_or(Value::text(text)),
        };
        let is_stray_text = remark == Remark::Returns
            && conventions.has_numeric_results
            && value.as_str() == Some(text)
            && !returns_only_text(model);
        self.set(remark, value, span)?;
        if is_stray_text {
            let message =
                format!("this result is text among numbers, so the string `{text}` is expected");
            let hint =
                "write a number in plain digits, empty the cell, or put a string in JSON's quotes";
            return Err(Note::error(span, message, hint).into_lossless_warning());
        }
        Ok(())
    }

    pub(super) fn set(&mut self, remark: Remark, value: Value, span: Span) -> Result<(), Note> {
        let text = match &value {
            Value::Null => None,
            value => Some(super::plain(value).into_owned()).filter(|text| !text.trim().is_empty()),
        };
        match remark {
            Remark::Id => self.id = text,
            Remark::Valid => self.valid = text.map(|text| truth(&text, span)).transpose()?,
            Remark::Reason => self.reason = text.map(|text| without_checksum(&text)),
            Remark::Returns => self.returns = Some(value),
            Remark::Error => self.error = text,
            Remark::Known => self.known = text,
        }
        // Programs that write every key give a rejected case a result of null.
        if self.error.is_some() || self.valid == Some(false) {
            self.returns.take_if(|value| *value == Value::Null);
        }
        Ok(())
    }
}

fn truth(text: &str, span: Span) -> Result<bool, Note> {
    match &*text.to_lowercase() {
        "true" | "yes" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => {
            let message = "this `valid` is neither true nor false, so it is ignored";
            Err(Note::error(span, message, "write `true` or `false`").into_warning())
        }
    }
}

/// JSON, or what a spreadsheet makes of it, or else plain text.
fn result(text: &str, span: Span, model: &Model, conventions: Conventions) -> Result<Value, Note> {
    let json = literal(text.strip_prefix(EXACT).unwrap_or(text));
    if returns_only_text(model) && !text.starts_with('"') && !text.starts_with(EXACT) {
        return Ok(Value::text(text));
    }
    if let Ok(truth) = text.to_lowercase().parse() {
        return Ok(Value::Bool(truth));
    }
    if is_spreadsheet_error(text) {
        let message = format!("`{text}` in `returns` is a spreadsheet's error, and no result");
        let hint =
            "mend the cell's formula; if the subject returns this text, put it in JSON's quotes";
        return Err(Note::error(span, message, hint));
    }
    let number = numbers::read(text, conventions.result_mark, false).map_err(|ambiguity| {
        Note::error(
            span,
            format!("`{text}` in `returns` could be {}", ambiguity.readings),
            ambiguity.fix,
        )
    })?;
    let number = number.filter(|_| numbers::is_quantity(text)).map(Value::Number);
    // A spreadsheet shows a small loss as -0.00, and only JSON's own spelling asks for the sign.
    let number = number.map(|value| if text == "-0.0" { value } else { value.with_plain_zeros() });
    Ok(number.or(json).unwrap_or_else(|| Value::text(text)))
}

/// Such as `#DIV/0!`, `#NAME?` and `#N/A` in any language, `###` and `Err:502`, but not `#FFF`.
fn is_spreadsheet_error(text: &str) -> bool {
    if let Some(code) = text.strip_prefix("Err:") {
        return code.parse::<u16>().is_ok();
    }
    let Some(name) = text.strip_prefix('#') else { return false };
    let is_named = name.ends_with(['!', '?']) || name.starts_with("N/") || name == "NV";
    let is_too_wide = name.len() > 1 && name.bytes().all(|byte| byte == b'#');
    is_too_wide || (is_named && !name.contains(char::is_lowercase))
}

fn returns_only_text(model: &Model) -> bool {
    let mut all = model.outcomes.iter().map(|outcome| &outcome.returns);
    !model.outcomes.is_empty()
        && all.all(|it| matches!(it, Returns::Whole(it) if it.ty == Type::Text))
}
