//! A test from an instruction in plain English. A model only plans it, as steps from a closed
//! vocabulary. They are checked against the crawl, and the Python is written here.

mod catalogue;
mod check;
mod code;
mod idleness;
mod prompt;
mod step;
#[cfg(test)]
mod tests;

use casewise::Error;
use casewise::error::error;
use casewise::error::wording::first_words;

use crate::job::{Job, WriteOptions, Written, slug};
use crate::model::{LanguageModel, ModelUse};
use catalogue::Catalogue;
use step::Plan;

const LONGEST_INSTRUCTION: usize = 4000;

pub(crate) fn write(job: &Job, instruction: &str) -> Result<Written, Error> {
    check_request(job.options, instruction)?;
    let model = LanguageModel::find(job.setup, ModelUse::Required)?.ok_or_else(|| {
        error(
            "an instruction needs a model, and none is set up",
            "set GROQ_API_KEY in the environment or in .env (or CASEWISE_MODEL_URL, for another \
             endpoint); or leave the instruction out, to test a form's boundaries with no model",
        )
    })?;
    let name = slug(&format!("{} {instruction}", job.page_slug()));
    // A file that cannot be replaced should cost no request.
    job.replaceable(&name)?;

    let catalogue = Catalogue::new(job.page, instruction);
    let plan = ask(job, &model, &catalogue, instruction)?;

    let about = format!("One test, planned by a model from this instruction:\n{instruction}");
    let script = code::script(&name, about, &catalogue, &plan);
    let mut notes =
        vec![format!("Wrote one test, as {} planned it. Check its steps:", model.name())];
    notes.extend(code::calls(&plan).iter().map(|call| format!("  {}", first_words(call, 200))));
    notes.push(format!(
        "Running it does this at {}, and so may submit a form.",
        job.page_settings.url
    ));
    if catalogue.left_out > 0 {
        notes.push(format!(
            "The page is large: the model did not see {} elements.",
            catalogue.left_out
        ));
    }
    job.save(&name, script, notes)
}

fn check_request(options: &WriteOptions, instruction: &str) -> Result<(), Error> {
    let WriteOptions { form, success, refusal, trust_browser, .. } = options;
    if form.is_some() || success.is_some() || refusal.is_some() || *trust_browser == Some(true) {
        return Err(error(
            "the choice of form, the signs and trust in the browser are for boundary tests",
            "leave them out and say it in the instruction, or leave the instruction out",
        ));
    }
    if instruction.chars().count() > LONGEST_INSTRUCTION {
        let message = format!("the instruction is longer than {LONGEST_INSTRUCTION} characters");
        return Err(error(message, "write one test for each part of it"));
    }
    Ok(())
}

/// Asks for a plan and, if it has mistakes, once for a better one.
fn ask(
    job: &Job,
    model: &LanguageModel,
    catalogue: &Catalogue,
    instruction: &str,
) -> Result<Plan, Error> {
    let mut question = prompt::question(job.page, catalogue, instruction);
    let mut is_repair = false;
    loop {
        let answer = model.ask(&question, job.setup.monitor.as_ref())?;
        let json = answer.json.map_err(|fault| vec![fault]);
        match json.and_then(|json| check::plan(&json, job.page, catalogue)) {
            Ok(plan) => return Ok(plan),
            Err(mistakes) if is_repair => {
                return Err(error(
                    format!(
                        "{} gave no usable plan in two tries: {}",
                        model.name(),
                        mistakes.join("; ")
                    ),
                    "nothing was written. Say which controls to use and what the page should show \
                     then, or choose a larger model with CASEWISE_MODEL",
                ));
            }
            Err(mistakes) => {
                log::debug!("the first plan is refused: {mistakes:?}");
                prompt::add_mistakes(&mut question, &answer.text, &mistakes);
            }
        }
        is_repair = true;
    }
}
