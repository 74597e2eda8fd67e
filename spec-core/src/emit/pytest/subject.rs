//! What a pytest file imports.

use itertools::Itertools;

use super::literal::PYTHON;
use crate::emit::code::Names;
use crate::error::Error;
use crate::model::{Name, Target};
use crate::suite::Suite;

const BUILTIN_ERRORS: &str = "ArithmeticError AssertionError AttributeError EOFError \
    ExceptionGroup FileExistsError FileNotFoundError ImportError IndexError KeyError LookupError \
    NameError NotImplementedError OSError OverflowError PermissionError RecursionError \
    RuntimeError StopIteration SyntaxError SystemExit TimeoutError TypeError UnicodeDecodeError \
    UnicodeEncodeError UnicodeError ValueError ZeroDivisionError";

/// How the tests reach the code under test. A request needs none of it.
#[derive(Default)]
pub(super) struct Subject {
    pub imports: Vec<String>,
    /// The attributes that lead from the import to the function, if that is a method.
    pub method: Option<String>,
    /// The adapter's name as a fixture.
    pub fixture: Option<String>,
    /// The class of the exception that rejects an input, as the file names it.
    pub rejection: Option<String>,
}

impl Subject {
    pub fn new(suite: &Suite, target: &Target) -> Result<Subject, Error> {
        let mut subject = Subject::default();
        let mut names = Names::new(&suite.model, &PYTHON);
        let (module, function) = target.callee();
        let module = names.path(module, "shop.shipping").join(".");
        let path = names.path(function, "SignUp.model_validate");
        subject.method = (path.len() > 1).then(|| path[1..].join("."));
        match &target.adapter {
            None => subject.imports.push(format!("from {module} import {} as subject", path[0])),
            Some((_, name)) if path.len() > 1 => {
                let message =
                    format!("`{}` is not the name of a fixture", name.text.escape_debug());
                names.refuse(name.span, message, "write it like `conftest:run`".into());
            }
            // pytest loads that file itself, and importing it could find another.
            Some(_) if module.rsplit('.').next() == Some("conftest") => {
                subject.fixture = Some(path.concat());
            }
            Some(_) => {
                subject
                    .imports
                    .push(format!("from {module} import {} as adapter  # noqa: F401", path[0]));
                subject.fixture = Some("adapter".into());
            }
        }

        // Every crash is an `Exception` too, so naming that class says nothing.
        let is_telling = |class: &&Name| !matches!(&*class.text, "Exception" | "BaseException");
        let is_used = target.throws() && suite.cases().iter().any(|case| !case.is_valid());
        subject.rejection =
            target.error.as_ref().filter(is_telling).filter(|_| is_used).map(|class| {
                if BUILTIN_ERRORS.split(' ').contains(&&*class.text) {
                    return class.text.clone();
                }
                let dotted = Name { text: class.text.replacen(':', ".", 1), span: class.span };
                let mut from = names.path(Some(&dotted), "shop.errors.TooHeavy");
                let name = from.pop().unwrap_or_default();
                let from = if from.is_empty() { module.clone() } else { from.join(".") };
                subject.imports.push(format!("from {from} import {name} as Rejection"));
                "Rejection".into()
            });
        names.finish().map(|()| subject)
    }
}
