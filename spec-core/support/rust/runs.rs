//! What the macro's tests call their subject with. They may be async, so they catch no panic.

use super::{Inputs, NOT_RUN_HELP, Outcome, Value};

/// Names the spec and all the inputs in any failure, also where the subject panics.
pub struct Report(String, &'static str);

impl Report {
    pub fn new(spec: &str, inputs: Inputs<'_>, reason: &'static str) -> Report {
        Report(format!("spec: {spec}\ninputs: {}", Value::Object(inputs)), reason)
    }

    /// The outer error says why the subject was not called.
    pub fn close<T>(&self, run: Result<Result<T, String>, String>) -> Result<Outcome<T>, String> {
        let answer =
            run.map_err(|why| format!("was not run: {why}. {NOT_RUN_HELP}\n{}", self.0))?;
        Ok(Outcome { answer, details: self.0.clone() })
    }
}

impl Drop for Report {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}\nreason: {}", self.0, self.1);
        }
    }
}

/// A file's name and text, which a failing test leaves in Cargo's target folder. By it,
/// `casewise explain` knows a suite that has no spec.
pub struct Memory(pub &'static str, pub &'static str);

impl Drop for Memory {
    fn drop(&mut self) {
        let Some(test) = std::env::current_exe().ok().filter(|_| std::thread::panicking()) else {
            return;
        };
        let above = test.ancestors().take(5);
        if let Some(target) = above.filter(|it| it.join("CACHEDIR.TAG").exists()).last() {
            let _ = std::fs::create_dir_all(target.join("casewise"));
            let _ = std::fs::write(target.join("casewise").join(self.0), self.1);
        }
    }
}

/// A case that could not be run fails.
pub fn called<T>(run: Result<T, String>) -> T {
    run.unwrap_or_else(|why| panic!("{}", why))
}

/// A test of a known bug passes by panicking, so one that could not be run must not panic.
pub fn if_called<T>(run: Result<T, String>, check: impl FnOnce(T)) {
    run.map_or_else(|why| println!("But it {why}"), check);
}

/// Gives the answer where every argument could be made, and else the reason why one could not.
/// It is a macro because `Shown` needs the types that the call has just settled.
macro_rules! with_arguments {
    ($($name:ident),* => $answer:expr) => {{
        use ::core::result::Result::{Err, Ok};
        match ($($name,)*) {
            ($(Ok($name),)*) => Ok($answer),
            ($($name,)*) => {
                let mut run = Err(String::new());
                $(match $name.err() {
                    Some(Refusal::Parser(error)) => run = Ok(Err(Shown(&error).text())),
                    Some(Refusal::Type(why)) if run.is_err() => run = Err(why),
                    _ => {}
                })*
                run
            }
        }
    }};
}
pub(crate) use with_arguments;
