//! From a function to its spec document.

use std::path::Path;

use casewise::error::SourceNote;
use casewise::error::wording::{counted, first_words};
use casewise::{Spec, Value};
use itertools::Itertools;

use crate::columns::{ANYTHING, Entries, Writer, listed, object};
use crate::flow::{Boundary, Findings};
use crate::module::{Function, Language, Module, qualified};
use crate::samples::Vocabulary;
use crate::shape::{Form, Member};
use crate::tree::{SELF, Span};
use crate::{examples, flow, samples, shape, target, uses};

/// The lines that one warning lists.
const MOST_LISTED: usize = 30;

const TAKE_A_LIST: &str = "test a small function that takes a list and calls this one";

pub struct Translated {
    pub document: Value,
    /// The place in the source of each column and boundary: its list's key, and its position.
    pub places: Vec<(&'static str, usize, Span)>,
    pub warnings: Vec<SourceNote>,
}

/// `text` is that of `file`, and `tests` is the folder that the tests go to.
pub fn translate(
    module: &Module,
    function: &Function,
    text: &str,
    file: &Path,
    tests: &Path,
) -> Result<Translated, Vec<SourceNote>> {
    let name = qualified(function.owner.as_deref(), &function.name);
    let mut warnings = Vec::new();
    let (uses, examples) = (uses::find(module, function), examples::find(module, function));
    let mut columns = shape::parameters(module, function, &uses, &examples, &mut warnings)?;
    columns.retain(|column| column.name != SELF || has_state(module, function, column));
    if columns.is_empty() {
        let message = format!("`{name}` has no parameter to give values to");
        let hint = if function.rest.is_some() { TAKE_A_LIST } else { "one test by hand covers it" };
        return Err(vec![SourceNote::new(function.span.clone(), message, hint)]);
    }
    if let Some(hint) = target::obstacle(module, function, file) {
        let message = format!("tests cannot import `{name}`");
        warnings.push(SourceNote::new(function.span.clone(), message, hint));
    }
    if let Some(span) = function.rest.clone() {
        warnings.push(SourceNote::new(span, "these arguments are always left out", TAKE_A_LIST));
    }
    warnings.extend(uses.doubtful_loops.iter().map(|span| {
        let hint = "nothing shows that it ends for every value; if the tests hang, convert the \
            function, and narrow its columns and `include`";
        SourceNote::new(span.clone(), "this loop may not end for some cases", hint)
    }));

    let findings = flow::follow(module, function, &columns, &uses);
    let unnamed = columns.iter_mut().filter(|column| !findings.names(&column.name));
    unnamed.for_each(Member::keep_to_default);
    let greatest = module.language.greatest_number();
    let vocabulary = Vocabulary::new(&uses, examples::quoted(&function.doc));
    let strings = &vocabulary.strings;
    let writer = Writer { findings: &findings, most_items: uses.most_items, greatest, strings };
    warnings.extend(columns.iter().filter_map(unreached_limit));
    let mut entries: Entries = vec![
        ("name", name.into()),
        ("columns", columns.iter().map(|column| writer.column(column)).collect_vec().into()),
    ];
    if entries[1].1.to_string().contains(&format!("\"alsoValid\": \"{ANYTHING}\"")) {
        entries
            .push(("definitions", object(vec![(ANYTHING, object(vec![("type", "any".into())]))])));
    }
    let (boundaries, refused) = readable(&entries, &findings);
    let unfollowed = findings.unfollowed.iter().chain(refused.iter().map(|it| &it.span));
    // The function's own come before those of the functions that it calls.
    let order = |span: &&Span| (!function.body.span.contains(&span.start), span.start);
    let unfollowed = unfollowed.sorted_by_key(order).dedup().collect_vec();
    warnings.extend(unfollowed_warning(&unfollowed, text));
    let has_conditions = !(boundaries.is_empty() && unfollowed.is_empty());
    if !has_conditions && examples.is_empty() {
        warnings.extend(handed_on(&columns));
    }

    let documented = samples::documented(function, &columns, &examples);
    let made_up = samples::made_up(&columns, &vocabulary, &documented, unfollowed.len());
    entries.extend(boundary_entries(&boundaries, &findings));
    entries.extend(listed("include", [documented, made_up].concat()));
    entries.extend(combining(&columns));
    // Without a condition to go by, only chance finds the limits that called code has.
    entries.push(("telling", if has_conditions { "few" } else { "many" }.into()));
    entries.push(("outcomes", [object(vec![("snapshot", true.into())])].into()));
    entries.push(("targets", target::targets(module, function, file, tests)));

    let of_columns = columns.iter().enumerate().map(|(at, it)| ("columns", at, it.span.clone()));
    let of_boundaries =
        boundaries.iter().enumerate().map(|(at, it)| ("boundaries", at, it.span.clone()));
    Ok(Translated {
        document: object(entries),
        places: of_columns.chain(of_boundaries).collect(),
        warnings,
    })
}

/// The warning for a function that decides nothing itself, and leaves that to another file.
fn handed_on(columns: &[Member]) -> Option<SourceNote> {
    let column = columns.iter().find(|it| it.shape.facts.is_handed_on)?;
    let message = format!(
        "no condition was found, and `{}` goes to code in another file, which is not read",
        column.name
    );
    let hint = "name the function that decides, or show valid calls in the doc comment";
    Some(SourceNote::new(column.span.clone(), message, hint))
}

/// The warning for a number that stays small for a loop's sake, though the code names a larger limit.
fn unreached_limit(column: &Member) -> Option<SourceNote> {
    let (shape, name) = (&column.shape, &column.name);
    let most = shape.facts.drive.and(shape.limits().1)?;
    let named = shape.facts.compared.iter().filter(|it| shape.holds(it)).filter_map(Value::as_i64);
    let limit = named.filter(|&it| it > most).min()?;
    let message = format!(
        "`{name}` drives a loop or a recursion, so it is tested up to {most} and not at its limit {limit}"
    );
    let hint = "if such a call ends soon, convert the function and raise the column's `max`";
    Some(SourceNote::new(column.span.clone(), message, hint))
}

/// Whether an instance holds anything. If not, the tests make one for themselves, except in Rust.
fn has_state(module: &Module, function: &Function, own: &Member) -> bool {
    let class = function.owner.as_deref().unwrap_or_default();
    module.language == Language::Rust
        || module.constructor(class).is_some()
        || module.constants.keys().any(|name| name.split('.').next() == Some(class))
        || !own.shape.parts().is_empty()
}

/// The boundaries that a spec can have, and the rest. Code may compare an enum with a string that
/// is none of its members, or have a pattern in a notation of its own.
fn readable(head: &Entries, findings: &Findings) -> (Vec<Boundary>, Vec<Boundary>) {
    let is_read = |boundaries: &[Boundary]| {
        let document = object([head.clone(), boundary_entries(boundaries, findings)].concat());
        Spec::from_str(&document.to_string()).is_ok()
    };
    if is_read(&findings.boundaries) {
        return (findings.boundaries.clone(), Vec::new());
    }
    findings.boundaries.iter().cloned().partition(|it| is_read(std::slice::from_ref(it)))
}

fn boundary_entries(boundaries: &[Boundary], findings: &Findings) -> Entries {
    // A plain expression would get cases for the choices in its terms too, which have their own.
    let is_plain = |it: &Boundary| {
        let has_choice = ["if ", "min(", "max(", "abs("].iter().any(|sign| it.test.contains(sign));
        it.when.is_none() && !has_choice && findings.lets_of(std::slice::from_ref(it)).is_empty()
    };
    let boundary = |it: &Boundary| match is_plain(it) {
        true => it.test.as_str().into(),
        false => {
            let when = it.when.as_deref().map(|when| ("when", when.into()));
            object([("test", it.test.as_str().into())].into_iter().chain(when).collect())
        }
    };
    let lets = findings.lets_of(boundaries);
    let lets = (!lets.is_empty()).then(|| ("let", lets.into_iter().collect()));
    lets.into_iter()
        .chain(listed("boundaries", boundaries.iter().map(boundary).collect()))
        .collect()
}

/// Only the columns that list their values are paired. The numbers and texts of the others are
/// made up, and the boundaries already combine those that the code does.
fn combining(columns: &[Member]) -> Entries {
    let mut entries = vec![("strength", 1.into()), ("negatives", "none".into())];
    let mut paired = Vec::new();
    add_listed(columns, "", &mut paired);
    if paired.len() > 1 {
        entries.push((
            "groups",
            [object(vec![("columns", paired.into()), ("strength", 2.into())])].into(),
        ));
    }
    entries
}

fn add_listed(members: &[Member], prefix: &str, paths: &mut Vec<String>) {
    for member in members {
        let path = format!("{prefix}{}", member.name);
        match &member.shape.form {
            Form::Listed(values) | Form::Words(values) if values.len() > 1 => paths.push(path),
            Form::Record(fields) => add_listed(fields, &format!("{path}."), paths),
            _ => {}
        }
    }
}

fn unfollowed_warning(spans: &[&Span], text: &str) -> Option<SourceNote> {
    let ends = text.match_indices('\n').map(|(at, _)| at).collect_vec();
    let line_of = |at: usize| ends.partition_point(|&end| end < at) + 1;
    let by_line = spans.chunk_by(|one, next| line_of(one.start) == line_of(next.start));
    let count = by_line.clone().count();
    let mut lines = String::new();
    for same in by_line.take(MOST_LISTED) {
        let (start, end) = (same[0].start, same.iter().map(|span| span.end).max()?);
        let code = first_words(text.get(start..end).unwrap_or_default(), 80);
        lines += &format!("\nline {}: {code}", line_of(start));
    }
    if count > MOST_LISTED {
        lines += &format!("\n… and {}", counted(count - MOST_LISTED, "more line"));
    }
    let message = format!(
        "{} could not be followed back to the parameters",
        counted(spans.len(), "condition")
    );
    let hint = format!(
        "only made-up calls may reach these; a call in the doc comment becomes a case too{lines}"
    );
    Some(SourceNote::new((*spans.first()?).clone(), message, hint))
}
