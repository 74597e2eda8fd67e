//! Boundary tests for a form, with no model: its HTML becomes a spec, and the core does the rest.

mod cases;
mod code;
mod draft;
mod fields;
mod scale;
mod signs;
#[cfg(test)]
mod tests;

use std::path::Path;

use casewise::plumbing::{error, read_text, write_text};
use casewise::{Error, Options, Spec};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::excerpt;
use crate::script::{literal, stamp};
use crate::write::{Job, slug};
use crate::{Setup, WriteOptions, Written};
use cases::Cases;
use code::Code;
use fields::Field;
use scale::Scale;
pub use signs::Signs;

/// Writes the form's spec, unless the user has edited it, and then its tests.
pub(crate) fn write(job: &Job) -> Result<Written, Error> {
    let form = fields::choose(job.page, job.options.form.as_deref())?;
    let slug = slug(&format!("{} {}", job.page_slug(), form.suffix));
    let settings = Settings::new(job.options, job.replaceable(&slug)?.as_deref())?;

    let spec_name = format!("{slug}.spec.json");
    let spec_file = job.folder.generated(&spec_name)?;
    let usable: Vec<_> = form.fields.iter().filter(|field| field.obstacle().is_none()).collect();
    let draft = draft::draft(&slug, &usable);
    let old_spec = spec_file.exists().then(|| read_text(&spec_file)).transpose()?;
    let edited = old_spec.filter(|text| stamp::unedited(text).is_none());
    if edited.is_none() {
        write_text(&spec_file, &draft)?;
    }
    let spec = read_spec(job.setup, &spec_file)?;
    let suite = spec.generate(&Options::default().monitor(job.setup.monitor.clone()))?;
    let fields = cases::columns(&suite, &form.fields)?;
    let cases = Cases::new(&suite, &fields);
    let valid = cases.entered.iter().filter(|each| each.case.is_valid()).count();
    if valid == 0 {
        let message = format!("no valid case of {} can be entered", spec_file.display());
        return Err(error(message, "list values that the fields take under `valid`"));
    }

    let (total, url) = (cases.entered.len(), &job.target.url);
    let caution = format!(
        "Running them SUBMITS THE FORM at {url} {total} times, so use a server for testing."
    );
    let about = format!(
        "Boundary tests of a form. To change them, edit {spec_name} and write them again.\n{caution}"
    );
    let code = Code {
        about: &about,
        target: &job.target,
        settings: &settings,
        fields: &fields,
        conditional: &conditional(&spec)?,
        submit: form.submit,
        cases: &cases.entered,
    };
    let source = if edited.is_some() { "your edited spec" } else { "the spec" };
    let mut notes = vec![
        format!("Wrote {total} tests ({valid} valid, {} invalid cases).", total - valid),
        caution,
        format!(
            "They come from {source} {}: add rules there, and write again.",
            spec_file.display()
        ),
    ];
    notes.extend(edited.and_then(|edited| draft::drift(&edited, &draft)));
    notes.extend(form.others.clone());
    notes.extend(settings.note());
    notes.extend(omissions(job, &form.fields, &fields, &cases));
    notes.extend(suite.warnings().iter().map(ToString::to_string));
    job.save(&slug, &code.render(), notes)
}

/// Reads a spec whose other files must be within the setup's reach too.
pub(crate) fn read_spec(setup: &Setup, spec_file: &Path) -> Result<Spec, Error> {
    let spec = Spec::from_path(spec_file)?;
    let lock = spec.lock_path().filter(|lock| lock.exists());
    for file in spec.referenced_files().iter().chain(&lock) {
        setup.path(file)?;
    }
    Ok(spec)
}

/// The names of the columns that have a `when`.
fn conditional(spec: &Spec) -> Result<Vec<String>, Error> {
    let document: Value = serde_json::from_str(&spec.to_json()?).unwrap_or_default();
    let columns = document["columns"].as_array().into_iter().flatten();
    let conditional = columns.filter(|column| column.get("when").is_some());
    Ok(conditional.filter_map(|column| column["name"].as_str().map(str::to_owned)).collect())
}

/// A note on each kind of thing that the tests do not cover.
fn omissions(job: &Job, all: &[Field], used: &[&Field], cases: &Cases) -> Vec<String> {
    let mut notes = Vec::new();
    let unused = all.iter().filter(|field| used.iter().all(|each| each.column != field.column));
    let named =
        |field: &Field| format!("{} ({})", field.column, field.obstacle().unwrap_or("no column"));
    let unused: Vec<_> = unused.map(named).collect();
    if !unused.is_empty() {
        notes.push(format!("Left as the page has them: {}.", unused.join(", ")));
    }
    let unread: Vec<_> = used.iter().flat_map(|field| unread_limits(field)).collect();
    if !unread.is_empty() {
        notes.push(format!("Not tested, since they cannot be read: {}.", unread.join(", ")));
    }
    if !cases.dropped.is_empty() {
        let reasons: Vec<_> = cases.dropped.iter().map(|case| case.reason()).collect();
        notes.push(format!("Left out, since a form cannot send them so: {}.", reasons.join("; ")));
    }
    if cases.entered.iter().any(|each| each.case.returns().is_some()) {
        notes.push("The spec's outcomes give cases, but their results are not compared.".into());
    }
    if job.page.format_version == 0 {
        notes.push("The crawl data is not Casewise's, so limits may be missing from it.".into());
    }
    notes
}

/// The field's `min` and `max`, where they are not in the form that HTML prescribes.
fn unread_limits(field: &Field) -> Vec<String> {
    let (limits, scale) = (&field.control.constraints, Scale::of(field.kind()));
    let unread = |(name, limit): (&str, &Option<String>)| {
        let text = limit.as_deref().filter(|text| !text.is_empty())?;
        let note = format!("{name}=\"{}\" of {}", excerpt(text, 40), field.column);
        scale?.point(text).is_none().then_some(note)
    };
    [("min", &limits.min), ("max", &limits.max)].into_iter().filter_map(unread).collect()
}

/// How the tests tell success from refusal.
struct Settings {
    success: Signs,
    refusal: Signs,
    trust_browser: bool,
}

impl Settings {
    /// What the options leave open stays as it is in the file that is replaced.
    fn new(options: &WriteOptions, old_code: Option<&str>) -> Result<Settings, Error> {
        fn kept<T: DeserializeOwned + Default>(code: Option<&str>, name: &str) -> T {
            let value = code.and_then(|code| literal::assigned(code, name));
            value.and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
        }
        let success = options.success.clone().unwrap_or_else(|| kept(old_code, "SUCCESS"));
        let refusal = options.refusal.clone().unwrap_or_else(|| kept(old_code, "REFUSAL"));
        let trust_browser =
            options.trust_browser.unwrap_or_else(|| kept(old_code, "TRUST_BROWSER"));
        success.check()?;
        refusal.check()?;
        Ok(Settings { success, refusal, trust_browser })
    }

    fn render(&self) -> String {
        literal::assignment("SUCCESS", &json!(self.success))
            + &literal::assignment("REFUSAL", &json!(self.refusal))
            + &literal::assignment("TRUST_BROWSER", &json!(self.trust_browser))
    }

    fn note(&self) -> Option<String> {
        let signs = [("success is", &self.success), ("refusal is", &self.refusal)];
        let given = signs.into_iter().filter(|(_, signs)| **signs != Signs::default());
        let mut parts: Vec<_> =
            given.map(|(what, signs)| format!("{what} {}", json!(signs))).collect();
        parts.extend(self.trust_browser.then(|| "the browser's refusal counts".to_owned()));
        let text = format!("Kept until given anew or forced: {}.", parts.join("; "));
        (!parts.is_empty()).then_some(text)
    }
}
