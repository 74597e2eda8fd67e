//! What a pytest file imports.

use itertools::Itertools;

use super::literal::PYTHON;
use crate::emit::code::Names;
use crate::emit::code::classes::plans;
use crate::error::Error;
use crate::model::{Name, Target};
use crate::suite::Suite;
use crate::value::Value;

const BUILTIN_ERRORS: &str = "ArithmeticError AssertionError AttributeError EOFError \
    ExceptionGroup FileExistsError FileNotFoundError ImportError IndexError KeyError LookupError \
    NameError NotImplementedError OSError OverflowError PermissionError RecursionError \
    RuntimeError StopIteration SyntaxError SystemExit TimeoutError TypeError UnicodeDecodeError \
    UnicodeEncodeError UnicodeError ValueError ZeroDivisionError";

/// How the tests reach the code under test. A request needs none of it.
#[derive(Default)]
pub(super) struct Subject {
    pub imports: Vec<String>,
    /// Assignments that look each method up once, so that a missing one cannot pass for a rejection.
    pub lookups: Vec<String>,
    /// Where arguments have classes, the name of each function that makes them before a call, with
    /// the module and the path of what it calls.
    pub wrapped: Vec<(&'static str, String, String)>,
    pub plans: Option<Value>,
    /// An expression for the function. That of an adapter asks `request` for its fixture.
    pub callee: String,
    pub reference: Option<String>,
    /// The class of the exception that rejects an input, as the file names it.
    pub rejection: Option<String>,
}

/// Where a function is defined.
struct Place<'a> {
    module: &'a str,
    path: &'a [String],
    /// The path as the user wrote it.
    name: Option<&'a Name>,
}

impl Subject {
    pub fn new(suite: &Suite, target: &Target) -> Result<Subject, Error> {
        let mut subject = Subject { plans: plans(&suite.model, target), ..Subject::default() };
        let mut names = Names::new(&suite.model, &PYTHON);
        let (module, function) = target.callee();
        let module = names.path(module, "shop.shipping").join(".");
        let path = names.path(function, "SignUp.model_validate");
        let is_adapter = target.adapter.is_some();
        let aliases = [if is_adapter { "adapter" } else { "subject" }, "method"];
        let place = Place { module: &module, path: &path, name: function };
        subject.callee = subject.import(place, is_adapter, aliases, &mut names);
        subject.reference = names.reference(suite, target).map(|(from, function)| {
            let from = names.path(Some(from), "shop.legacy").join(".");
            let other = names.path(Some(function), "fee");
            if from == module && other == path {
                names.refuse_own_reference(function);
            }
            let place = Place { module: &from, path: &other, name: Some(function) };
            subject.import(place, is_adapter, ["reference", "reference_method"], &mut names)
        });

        // Every crash is an `Exception` too, so naming that class says nothing.
        let is_telling = |class: &&Name| !matches!(&*class.text, "Exception" | "BaseException");
        let is_used = target.throws()
            && (subject.reference.is_some() || suite.cases().iter().any(|case| !case.is_valid()));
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

    /// Gives an expression for the function, which takes the second name if it is a method.
    fn import(
        &mut self,
        Place { module, path, name }: Place,
        is_fixture: bool,
        [alias, method]: [&'static str; 2],
        names: &mut Names,
    ) -> String {
        let import = format!("from {module} import {} as {alias}", path[0]);
        let fixture = |name: &str| format!("request.getfixturevalue(\"{name}\")");
        match (is_fixture, &path[1..]) {
            _ if self.plans.is_some() => {
                self.wrapped.push((alias, module.into(), path.join(".")));
                alias.into()
            }
            (false, []) => {
                self.imports.push(import);
                alias.into()
            }
            (false, attributes) => {
                self.imports.push(import);
                self.lookups.push(format!("{method} = {alias}.{}", attributes.join(".")));
                method.into()
            }
            // pytest loads that file itself, and importing it could find another.
            (true, []) if module.rsplit('.').next() == Some("conftest") => fixture(&path[0]),
            (true, []) => {
                self.imports.push(import + "  # noqa: F401");
                fixture(alias)
            }
            (true, _) => {
                let text =
                    name.map(|name| name.text.escape_debug().to_string()).unwrap_or_default();
                let message = format!("`{text}` is not the name of a fixture");
                let hint = "write it like `conftest:run`".into();
                names.refuse(name.and_then(|name| name.span), message, hint);
                String::new()
            }
        }
    }
}
