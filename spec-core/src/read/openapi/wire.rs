//! Keeps values out of the cases that would not reach the operation as they are.
//!
//! They are listed under `untested` in the spec document, so a converted spec shows them.

use std::cell::LazyCell;

use itertools::Itertools;

use super::body::Body;
use super::carrier::{Carrier, is_raw_body};
use super::columns::{BODY, column, fields, list, listed, remove};
use crate::error::Notes;
use crate::model::{Column, Form, Http, Location, Media, Model, Pick};
use crate::partition::{all_values, partition};
use crate::read::{Data, Node};
use crate::value::Value;

/// Servers refuse longer URLs and headers, often from 8 KB in all, whatever the schema allows.
const LONGEST_TEXT: usize = 4_096;

/// A request without one of its path's values is one to another route.
pub(super) fn keep_route(document: &mut Node) {
    let path = column(document, &[Location::Path.as_str()]);
    path.map(fields).unwrap_or_default().iter_mut().for_each(|field| remove(field, "optional"));
}

/// A schema with `properties` and no `type` allows null, which is not tested. The spec must not say
/// that such an object may be null, or a valid case would be sought that lacks its fields.
pub(super) fn drop_untested_nulls(parent: &mut Node) {
    for field in fields(parent) {
        let is_untested = listed(field, "untested").iter().any(|it| matches!(it.data, Data::Null));
        if is_untested && !fields(field).is_empty() {
            remove(field, "nullable");
        }
        drop_untested_nulls(field);
    }
}

pub(super) fn settle_missing_body(document: &mut Node, body: &Body) {
    let Some(column) = column(document, &[BODY]) else { return };
    match body.media {
        // Many servers take a body of `null` for none at all.
        Media::Json if !body.is_required => list(column, "untested", [Value::Null]),
        Media::Raw => {
            column.set("optional", Node::of(&Value::Bool(!body.is_required), column.span))
        }
        _ => {}
    }
}

/// Says whether there were any.
pub(super) fn exclude_unsendable(document: &mut Node, model: &Model, notes: &mut Notes) -> bool {
    let Some(http) = model.http() else { return false };
    // This takes long for a large JSON body, so it is only for columns that rules give values to.
    let by_column = LazyCell::new(|| partition(model, &mut Notes::default()));
    let (mut has_excluded, mut cut_short) = (false, Vec::new());
    for id in model.ids() {
        let names = model.names(id);
        if names[0] == BODY && http.media() == Media::Json {
            continue;
        }
        let own = model.column(id);
        let mut lost: Vec<Value> = match own.field.form {
            Form::Object(_) => own.field.invalid.iter().cloned().collect(),
            Form::Listed if !own.field.is_category() => {
                let picks = by_column[id.0].valid.keys().chain(by_column[id.0].invalid.keys());
                picks.filter_map(Pick::cell).cloned().collect()
            }
            _ => all_values(&own.field),
        };
        let is_long = |value: &Value| names[0] != BODY && value.to_string().len() > LONGEST_TEXT;
        lost.retain(|value| is_long(value) || !arrives(http, &names, value));
        if lost.iter().any(is_long) {
            cut_short.push(own);
        }
        if let Some(column) = column(document, &names).filter(|_| !lost.is_empty()) {
            list(column, "untested", lost);
            has_excluded = true;
        }
    }
    warn_of_long_values(&cut_short, notes);
    has_excluded
}

/// Whether the server reads this value of the column that the names lead to.
fn arrives(http: &Http, names: &[&str], value: &Value) -> bool {
    match *names {
        [BODY] if http.media() == Media::Raw => is_raw_body(http, value),
        [part] => {
            matches!(value, Value::Object(_))
                && value.entries().iter().all(|(name, it)| arrives(http, &[part, name], it))
        }
        [part, name] => Carrier::of(http, part, name).carries(value),
        [part, name, ..] => Carrier::of(http, part, name).carries_inside(value),
        [] => true,
    }
}

/// The message names no column, so that a whole document gets it once.
fn warn_of_long_values(columns: &[&Column], notes: &mut Notes) {
    let Some(first) = columns.first() else { return };
    let message = format!("parameters are not tested with values past {LONGEST_TEXT} bytes");
    let paths = columns.iter().map(|column| format!("`{}`", column.path)).join(", ");
    let hint = format!("servers limit the size of URLs and headers; this cuts {paths} short");
    notes.warn(first.field.span, message, hint);
}
