//! What the Python and npm packages say to the binary that they start: a line of JSON for a line.
//!
//! Both ends are of one version, so none of this is stored or promised.
//!
//! | Request | Answer |
//! |---|---|
//! | `{spec, path?, schema?, filters?: [{name, columns?, reports?}], remember?, titled?}` | `{cases, warnings, types}` |
//! | `{explain: folder, results: [[name, passed]]}` | `{explanations: [{test, text}]}` |
//!
//! Either may be answered by `{errors: [{text}]}`. Before it answers, the binary
//! may put a [`Question`] as `{ask, columns, values, rows, invalid}`, with -1 for absent. The reply
//! is `{answers: [true, false, null]}`, where null allows an invalid row that the filter could not
//! judge, or `{stop: true}`.

use std::io::{self, BufRead, Lines, Write};
use std::path::Path;

use super::filter::{Filter, generate};
use super::grid::Question;
use super::memory;
use super::mistake::{Mistake, Place};
use super::reading::Written;
use super::record::Naming;
use crate::emit::case_as_json;
use crate::error::Error;
use crate::model::{Field, Form, Kind};
use crate::options::Options;
use crate::value::{Scale, Value};

struct Peer<R, W> {
    lines: Lines<R>,
    output: W,
}

/// Answers requests until the input ends.
pub fn serve(input: impl BufRead, output: impl Write) -> io::Result<()> {
    let mut peer = Peer { lines: input.lines(), output };
    while let Some(line) = peer.lines.next() {
        let answer = match line?.parse::<Value>() {
            Ok(request) if request.get("explain").is_some() => explain(&request),
            Ok(request) => cases(&request, &mut peer),
            Err(error) => Err(unplaced(&error)),
        };
        peer.send(&answer.unwrap_or_else(|errors| Value::object([("errors", listed(&errors))])))?;
    }
    Ok(())
}

impl<R: BufRead, W: Write> Peer<R, W> {
    fn send(&mut self, message: &Value) -> io::Result<()> {
        self.output.write_all(format!("{message}\n").as_bytes())?;
        self.output.flush()
    }

    fn ask(&mut self, question: &Question) -> Result<Vec<bool>, Error> {
        let position = |at: &Option<usize>| at.map_or(Value::number(-1), Value::number);
        let message = Value::object([
            ("ask", Value::number(question.filter)),
            ("columns", array(&question.columns, |name| Value::text(*name))),
            ("values", array(&question.values, |own| array(own, Value::clone))),
            ("rows", array(&question.rows, |row| array(row, position))),
            ("invalid", array(&question.invalid, |&at| Value::number(at))),
        ]);
        let reply = self.send(&message).ok().and_then(|()| self.lines.next()?.ok()?.parse().ok());
        let answers = reply.as_ref().map_or(&[][..], |reply| items(reply, "answers"));
        if answers.len() != question.rows.len() {
            return Err(Error::plain("a `where` function gave no answer", ""));
        }
        Ok(answers.iter().map(|answer| answer.as_bool() != Some(false)).collect())
    }
}

fn cases(
    request: &Value,
    peer: &mut Peer<impl BufRead, impl Write>,
) -> Result<Value, Vec<Mistake>> {
    let document = request.get("spec").unwrap_or(&Value::Null);
    let written = match (text(request, "path"), request.get("schema")) {
        (Some(path), _) => Written::from_path(Path::new(path), document)?,
        (None, Some(schema)) => Written::from_schema(schema, document)?,
        (None, None) => Written::from_columns(document.clone())?,
    };
    let filters: Vec<Filter> = items(request, "filters").iter().map(filter).collect();
    let suite = generate(&written.spec, &Options::default(), &filters, &mut |it| peer.ask(it))
        .map_err(|error| written.mistakes(&error))?;
    if let Some(file) = text(request, "remember") {
        let is_titled = request.get("titled") == Some(&Value::Bool(true));
        let naming = if is_titled { Naming::ByValues } else { Naming::ById };
        memory::remember(Path::new(file), &written, &suite, naming);
    }
    let warnings: Vec<Mistake> = suite.warnings().iter().map(|it| written.mistake(it)).collect();
    let mut types = Vec::new();
    for column in suite.model.top_level().map(|id| suite.model.column(id)) {
        note_types(&column.field, column.path.clone(), &mut types);
    }
    Ok(Value::object([
        ("cases", array(suite.cases(), case_as_json)),
        ("warnings", listed(&warnings)),
        ("types", Value::Object(types)),
    ]))
}

fn filter(filter: &Value) -> Filter {
    let names = items(filter, "columns").iter().filter_map(Value::as_str).map(str::to_owned);
    Filter {
        name: text(filter, "name").unwrap_or("where").to_owned(),
        columns: filter.get("columns").map(|_| names.collect()),
        reports_losses: filter.get("reports") == Some(&Value::Bool(true)),
    }
}

/// Notes the type of a field and of all within it, under paths such as `lines[].price`.
fn note_types(field: &Field, path: String, types: &mut Vec<(String, Value)>) {
    let shown = match &field.form {
        Form::Ranges(ranges) => match ranges.scale {
            Scale::Number if ranges.is_whole => Kind::Integer,
            Scale::Number => Kind::Number,
            Scale::Date => Kind::Date,
            Scale::Time(_) => Kind::Time,
            Scale::DateTime(_) => Kind::DateTime,
        },
        Form::Array(array) => {
            note_types(&array.items, format!("{path}[]"), types);
            Kind::Array
        }
        Form::Object(fields) => {
            fields.iter().for_each(|it| note_types(it, format!("{path}.{}", it.name), types));
            Kind::Object
        }
        Form::Text(_) => Kind::String,
        _ => field.kind.unwrap_or(Kind::Any),
    };
    let written = field.kind.filter(|_| !field.is_kind_inferred);
    types.push((path, Value::text(written.unwrap_or(shown).as_str())));
}

fn explain(request: &Value) -> Result<Value, Vec<Mistake>> {
    let results = items(request, "results").iter().filter_map(|result| match result {
        Value::Array(pair) => Some((pair.first()?.as_str()?, pair.get(1)?.as_bool()?)),
        _ => None,
    });
    let folder = text(request, "explain").unwrap_or_default().into();
    let all = memory::explain(&[folder], &results.collect::<Vec<_>>());
    let all = array(all.map_err(|error| unplaced(&error))?, |each| {
        let text = each.explanation.to_string();
        Value::object([("test", Value::text(each.test)), ("text", Value::text(text.trim_end()))])
    });
    Ok(Value::object([("explanations", all)]))
}

fn unplaced(error: &Error) -> Vec<Mistake> {
    let text = |text: &str| Mistake { place: Place::Elsewhere, text: text.to_owned() };
    error.diagnostics().iter().map(|diagnostic| text(diagnostic.message())).collect()
}

fn listed(mistakes: &[Mistake]) -> Value {
    array(mistakes, |mistake| Value::object([("text", Value::text(&mistake.text))]))
}

fn array<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> Value) -> Value {
    Value::Array(items.into_iter().map(each).collect())
}

fn text<'v>(object: &'v Value, key: &str) -> Option<&'v str> {
    object.get(key)?.as_str()
}

fn items<'v>(object: &'v Value, key: &str) -> &'v [Value] {
    match object.get(key) {
        Some(Value::Array(items)) => items,
        _ => &[],
    }
}
