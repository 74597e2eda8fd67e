//! The tools' work on every operation of a document. One that fails does not stop the others.

use casewise::output::Outputs;
use casewise::{Document, Format, Options, Spec, Suite};

use crate::tools::reply::{preview, with_warnings};
use crate::tools::{Call, Failure, Reply};

struct Served {
    suites: Vec<(Spec, Suite)>,
    /// Why each of the others was left out.
    failures: Vec<String>,
}

pub(super) fn generate(call: &Call, document: &Document) -> Reply {
    let path = call.path("output")?;
    let mut outputs = Outputs::new(document, path.as_deref(), call.word("format")?)?;
    let mut options = call.limited_options()?;
    if call.flag("lock")? {
        (outputs, options) = (outputs.with_locks(), options.for_lock());
    }
    let served = serve(call, document, &options, None)?;
    // A file in the folder may be a link.
    for path in served.suites.iter().filter_map(|(spec, _)| outputs.path(spec)) {
        casewise::output::confine(&path, &call.folders)?;
    }
    let first = match outputs.write(&served.suites)? {
        Some(code) => preview(code),
        None => format!("Wrote {}", path.unwrap_or_default().display()),
    };
    served.reply(first, document)
}

pub(super) fn validate(call: &Call, document: &Document, format: Option<Format>) -> Reply {
    let served = serve(call, document, &call.options(), format)?;
    let (valid, all) = (served.suites.len(), document.operations().len());
    served.reply(format!("{valid} of {all} operations are valid."), document)
}

fn serve(
    call: &Call,
    document: &Document,
    options: &Options,
    format: Option<Format>,
) -> Result<Served, Failure> {
    let generate = |id| -> Result<(Spec, Suite), Failure> {
        let spec = call.confined(document.spec(Some(id))?)?;
        let suite = spec.generate(options)?;
        format.map(|format| suite.emit(format)).transpose()?;
        Ok((spec, suite))
    };
    let mut served = Served { suites: Vec::new(), failures: Vec::new() };
    for id in document.operations() {
        match generate(id) {
            _ if call.monitor.should_stop() => {
                return Err(Failure::new("the call was cancelled", "nothing was written"));
            }
            Ok(pair) => served.suites.push(pair),
            Err(Failure(text)) => served.failures.push(format!("`{id}` is left out:\n{text}")),
        }
    }
    if served.suites.is_empty() {
        return Err(Failure(served.failures.join("\n\n")));
    }
    Ok(served)
}

impl Served {
    fn reply(self, first: String, document: &Document) -> Reply {
        let suites = || self.suites.iter().map(|(_, suite)| suite);
        let mut items = vec![first, suites().map(Suite::summary).collect::<Vec<_>>().join("\n")];
        if !self.failures.is_empty() {
            items.push(self.failures.join("\n\n"));
        }
        let warnings = document.warnings().iter().chain(suites().flat_map(Suite::warnings));
        with_warnings(items, &warnings.cloned().collect::<Vec<_>>())
    }
}
