//! The tools' work on every operation of a document. One that fails does not stop the others.

use casewise::output::Outputs;
use casewise::{Batch, Diagnostic, Document, Format, Options, Spec, Suite};

use crate::tools::call::confined;
use crate::tools::reply::{preview, with_warnings};
use crate::tools::{Call, Reply, ToolError};

struct Served {
    suites: Vec<(Spec, Suite)>,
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
    let served = serve(call, document, options, None)?;
    // A file in the folder may be a link.
    for path in served.suites.iter().filter_map(|(spec, _)| outputs.path(spec)) {
        casewise::output::confine(&path, &call.folders)?;
    }
    let first = match outputs.write(&served.suites)? {
        Some(code) => preview(code),
        None => format!("Wrote {}", path.unwrap_or_default().display()),
    };
    served.reply(first)
}

pub(super) fn validate(call: &Call, document: &Document, format: Option<Format>) -> Reply {
    let served = serve(call, document, call.options(), format)?;
    let (valid, all) = (served.suites.len(), document.operations().len());
    served.reply(format!("{valid} of {all} operations are valid."))
}

fn serve(
    call: &Call,
    document: &Document,
    options: Options,
    format: Option<Format>,
) -> Result<Served, ToolError> {
    let folders = call.folders.clone();
    let generate = move |spec, options: &Options| -> Result<(Spec, Suite), ToolError> {
        let spec = confined(spec, &folders)?;
        let suite = spec.generate(options)?;
        format.map(|format| suite.emit(format)).transpose()?;
        Ok((spec.for_output(), suite))
    };
    let results = match Batch::new(document, options).run(generate, |_| {}) {
        Ok(results) if !call.monitor.should_stop() => results,
        _ => return Err(ToolError::new("the call was cancelled", "nothing was written")),
    };
    let each = results.iter().filter_map(|(id, it)| Some((*id, it.as_ref().ok()?.1.warnings())));
    let warnings = document.warnings_with(each);
    let mut served = Served { suites: Vec::new(), failures: Vec::new(), warnings };
    for (id, result) in results {
        match result {
            Ok(pair) => served.suites.push(pair),
            Err(ToolError(text)) => served.failures.push(format!("`{id}` is left out:\n{text}")),
        }
    }
    if served.suites.is_empty() {
        return Err(ToolError(served.failures.join("\n\n")));
    }
    Ok(served)
}

impl Served {
    fn reply(self, first: String) -> Reply {
        let suites = self.suites.iter().map(|(_, suite)| suite);
        let mut items = vec![first, suites.map(Suite::summary).collect::<Vec<_>>().join("\n")];
        if !self.failures.is_empty() {
            items.push(self.failures.join("\n\n"));
        }
        with_warnings(items, &self.warnings)
    }
}
