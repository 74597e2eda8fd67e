//! The tools' work on every operation of a document. One that fails does not stop the others.

use std::sync::Arc;

use casewise::output::Outputs;
use casewise::{Batch, Diagnostic, Document, Error, Format, Options, Spec};

use crate::tools::reply::{preview, with_warnings};
use crate::tools::source::confined;
use crate::tools::{Call, Reply, ToolError};

/// An operation's summary and warnings, and what else is kept of its suite.
type Done<T> = (String, Vec<Diagnostic>, T);

/// What a reply says of all the operations.
struct Report {
    summaries: Vec<String>,
    /// Why each of the others was left out.
    failures: Vec<String>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn generate(call: &Call, document: &Document) -> Reply {
    let path = call.path("output")?;
    let mut outputs = Outputs::new(document, path.as_deref(), call.word("format")?)?;
    let mut options = call.limited_options()?;
    if call.flag("lock")? {
        (outputs, options) = (outputs.with_locks(), options.for_lock());
    }
    let outputs = Arc::new(outputs.within(&call.folders));
    let shared = outputs.clone();
    let (parts, report) = serve(call, document, options, move |spec, options| {
        let part = shared.generate(spec, options)?;
        Ok((part.summary.clone(), part.warnings.clone(), part))
    })?;
    let first = match outputs.write(parts)? {
        Some(code) => preview(code),
        None => format!("Wrote {}", path.unwrap_or_default().display()),
    };
    report.reply(first)
}

pub(super) fn validate(call: &Call, document: &Document, format: Option<Format>) -> Reply {
    let (valid, report) = serve(call, document, call.options(), move |spec, options| {
        let suite = spec.generate(options)?;
        format.map(|format| suite.emit(format)).transpose()?;
        Ok((suite.summary(), suite.warnings().to_vec(), ()))
    })?;
    let (valid, all) = (valid.len(), document.operations().len());
    report.reply(format!("{valid} of {all} operations are valid."))
}

fn serve<T: Send + 'static>(
    call: &Call,
    document: &Document,
    options: Options,
    work: impl Fn(Spec, &Options) -> Result<Done<T>, Error> + Send + Sync + 'static,
) -> Result<(Vec<T>, Report), ToolError> {
    let folders = call.folders.clone();
    let generate = move |spec, options: &Options| -> Result<Done<T>, ToolError> {
        Ok(work(confined(spec, &folders)?, options)?)
    };
    let results = match Batch::new(document, options).run(generate, |_| {}) {
        Ok(results) if !call.monitor.should_stop() => results,
        _ => return Err(ToolError::new("the call was cancelled", "nothing was written")),
    };
    let each = results.iter().filter_map(|(id, it)| Some((*id, &*it.as_ref().ok()?.1)));
    let warnings = document.warnings_with(each);
    let (mut kept, mut summaries, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (id, result) in results {
        match result {
            Ok((summary, _, own)) => {
                summaries.push(summary);
                kept.push(own);
            }
            Err(ToolError(text)) => failures.push(format!("`{id}` is left out:\n{text}")),
        }
    }
    if kept.is_empty() {
        return Err(ToolError(failures.join("\n\n")));
    }
    Ok((kept, Report { summaries, failures, warnings }))
}

impl Report {
    fn reply(self, first: String) -> Reply {
        let mut items = vec![first, self.summaries.join("\n")];
        if !self.failures.is_empty() {
            items.push(self.failures.join("\n\n"));
        }
        with_warnings(items, &self.warnings)
    }
}
