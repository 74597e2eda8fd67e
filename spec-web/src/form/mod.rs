//! Boundary tests for a form, with no model: its HTML becomes a spec, and the core does the rest.

mod cases;
mod chosen;
mod code;
mod draft;
mod fields;
mod omissions;
mod pattern;
mod scale;
mod settings;
#[cfg(test)]
mod tests;

use casewise::error::error;
use casewise::live::Examples;
use casewise::output::write_text;
use casewise::read::read_text;
use casewise::{Error, Options, Spec, Value};

use crate::job::{Job, Written, slug};
use crate::script::stamp;
use cases::Cases;
use chosen::ChosenForm;
use code::FormTests;
use omissions::omissions;
use settings::Settings;
pub(crate) use settings::examples_in;

/// Writes the form's spec, unless the user has edited it, and then its tests.
pub(crate) fn write(job: &Job) -> Result<Written, Error> {
    let form = ChosenForm::new(job.page, job.options.form.as_deref())?;
    let slug = slug(&format!("{} {}", job.page_slug(), form.suffix));
    let settings = Settings::new(job.options, job.replaceable(&slug)?.as_deref())?;

    let spec_name = format!("{slug}.spec.json");
    let spec_file = job.folder.generated(&spec_name)?;
    let usable: Vec<_> = form.fields.iter().filter(|field| field.obstacle().is_none()).collect();
    let draft = draft::draft(&slug, &usable, &settings.named_examples().collect::<Vec<_>>());
    let old_spec = spec_file.exists().then(|| read_text(&spec_file)).transpose()?;
    let edited = old_spec.filter(|text| !stamp::is_unedited(text));
    if edited.is_none() {
        write_text(&spec_file, &draft)?;
    }
    let (spec, examples) =
        (job.setup.spec(&spec_file)?.live()?, Examples::parse(&settings.examples)?);
    Spec::check_examples(&examples, [spec.clone()])?;
    let spec = spec.with_examples(&examples)?;
    let suite = spec.generate(&Options::default().monitor(job.setup.monitor.clone()))?;
    let fields = cases::columns(&suite, &form.fields)?;
    let cases = Cases::new(&suite, &fields);
    let valid = cases.entered.iter().filter(|each| each.case.is_valid()).count();
    if valid == 0 {
        let message = format!("no valid case of {} can be entered", spec_file.display());
        return Err(error(message, "list values that the fields take under `valid`"));
    }

    let (total, url) = (cases.entered.len(), &job.page_settings.url);
    let caution = format!(
        "Running them SUBMITS THE FORM at {url} {total} times or more, so use a server for testing."
    );
    let about = format!(
        "Boundary tests of a form. To change them, edit {spec_name} and write them again.\n{caution}"
    );
    let code = FormTests {
        about: &about,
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
    notes.extend(omissions::no_limits(&fields).filter(|_| edited.is_none()));
    notes.extend(edited.and_then(|edited| draft::drift(&edited, &draft)));
    notes.extend(form.others.clone());
    notes.extend(settings.note());
    notes.extend(omissions(job.page, &form.fields, &fields, &cases));
    notes.extend(suite.warnings().iter().map(ToString::to_string));
    job.save(&slug, code.script(), notes)
}

/// The names of the columns that have a `when` or a formula, whose fields a page may leave out.
fn conditional(spec: &Spec) -> Result<Vec<String>, Error> {
    let document = spec.to_value()?;
    let Some(Value::Array(columns)) = document.get("columns") else { return Ok(Vec::new()) };
    let conditional = columns.iter().filter(|column| {
        column.get("when").or_else(|| column.get("values")?.get("formula")).is_some()
    });
    Ok(conditional.filter_map(|column| column.get("name")?.as_str().map(str::to_owned)).collect())
}
