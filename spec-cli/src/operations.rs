//! `--operation`, and going through every operation where it is not given.

use casewise::{Document, Spec};
use clap::Args;

use crate::exit::{Exit, Failure};
use crate::report;

#[derive(Args)]
pub struct Choice {
    /// One operation of an OpenAPI document or a list of tools: its id, or "POST /pets"
    #[arg(long, value_name = "ID")]
    operation: Option<String>,
}

impl Choice {
    /// Whether the document has operations, and none is named.
    pub fn is_all(&self, document: &Document) -> bool {
        self.operation.is_none() && !document.operations().is_empty()
    }

    pub fn spec(&self, document: &Document) -> Result<Spec, Failure> {
        Ok(document.spec(self.operation.as_deref())?)
    }
}

/// The results for the operations that could be served.
pub struct Served<T> {
    pub results: Vec<T>,
    left_out: Vec<String>,
}

/// Does the work for each operation. A failure is reported, and the others go on.
pub fn serve<T>(
    document: &Document,
    mut work: impl FnMut(Spec) -> Result<T, Failure>,
) -> Result<Served<T>, Failure> {
    report::warnings(document.warnings());
    let mut served = Served { results: Vec::new(), left_out: Vec::new() };
    for id in document.operations() {
        match document.spec(Some(id)).map_err(Failure::from).and_then(&mut work) {
            Ok(result) => served.results.push(result),
            Err(failure) if failure.exit == Exit::Interrupted => return Err(failure),
            Err(failure) => {
                report::note(format_args!("In `{id}`:\n{}\n", failure.text));
                served.left_out.push(format!("`{id}`"));
            }
        }
    }
    if served.results.is_empty() {
        return Err(Failure::new("no operation could be served", "mend the mistakes above"));
    }
    Ok(served)
}

impl<T> Served<T> {
    /// Turns the command's result into a failure if any operation was left out.
    pub fn finish(&self, exit: Exit) -> Result<Exit, Failure> {
        if self.left_out.is_empty() {
            return Ok(exit);
        }
        let (missed, done) = (self.left_out.len(), self.results.len());
        let message = format!(
            "left out {missed} of {} operations: {}",
            missed + done,
            self.left_out.join(", ")
        );
        Err(Failure::new(message, "the others are complete; the reasons are above"))
    }
}
