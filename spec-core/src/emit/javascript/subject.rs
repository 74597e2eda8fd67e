//! What a file of JavaScript tests imports.

use heck::ToKebabCase;

use super::literal::JAVASCRIPT;
use super::modules::{Import, WHOLE};
use crate::emit::code::Names;
use crate::emit::code::classes::plans;
use crate::error::Error;
use crate::model::{Name, Target};
use crate::suite::Suite;
use crate::value::Value;

const GLOBAL_ERRORS: [&str; 8] = [
    "AggregateError",
    "DOMException",
    "EvalError",
    "RangeError",
    "ReferenceError",
    "SyntaxError",
    "TypeError",
    "URIError",
];

/// How the tests reach the code under test.
pub(super) struct Subject {
    pub imports: Vec<Import>,
    pub callee: Callee,
    pub reference: Option<Callee>,
    pub rejection: Option<Rejection>,
    /// How to make each argument, where any has a class.
    pub plans: Option<Value>,
}

/// An imported function.
pub(super) struct Callee {
    /// The names from the import down to the function.
    pub path: Vec<String>,
    /// What to say where there is no such function.
    pub missing: String,
    /// Where a function of the file's own makes the arguments first: the import of the whole
    /// module, and the names from there down to the real function.
    pub wraps: Option<(&'static str, Vec<String>)>,
}

impl Callee {
    fn import(
        module: &str,
        mut path: Vec<String>,
        alias: &'static str,
        is_wrapped: bool,
    ) -> (Callee, Import) {
        let missing = format!("cannot be run: {module} has no function {}", path.join("."));
        if is_wrapped {
            let whole = if alias == "reference" { "referenceModule" } else { "subjectModule" };
            let callee = Callee { path: vec![alias.into()], missing, wraps: Some((whole, path)) };
            return (callee, Import::new(module, WHOLE, whole));
        }
        let import = Import::new(module, &path[0], alias);
        path[0] = alias.into();
        (Callee { path, missing, wraps: None }, import)
    }
}

/// The class of the error that rejects an input.
pub(super) enum Rejection {
    Global(String),
    /// It is imported as `Rejection`.
    Imported(String),
}

impl Subject {
    /// `extension` ends the name of the module where the target has none.
    pub fn new(suite: &Suite, target: &Target, extension: &str) -> Result<Subject, Error> {
        let mut names = Names::new(&suite.model, &JAVASCRIPT);
        let (module, function) = target.callee();
        let path = names.path(function, "SignUp.safeParse");
        let module = module.map_or_else(
            || format!("./{}{extension}", suite.name().to_kebab_case()),
            |name| name.text.clone(),
        );
        let plans = plans(&suite.model, target);
        let reference = names.reference(suite, target).map(|(from, function)| {
            let other = names.path(Some(function), "fee");
            if from.text == module && other == path {
                names.refuse_own_reference(function);
            }
            Callee::import(&from.text, other, "reference", plans.is_some())
        });
        let (reference, second_import) = reference.unzip();
        let alias = if target.adapter.is_some() { "adapter" } else { "subject" };
        let (callee, import) = Callee::import(&module, path, alias, plans.is_some());
        let mut imports = vec![import];

        // Every crash is an `Error` too, so naming that class says nothing.
        let class = target.error.as_ref().filter(|class| class.text != "Error" && target.throws());
        let class = class.filter(|_| suite.cases().iter().any(|case| !case.is_valid()));
        let rejection = class.map(|class| {
            if GLOBAL_ERRORS.contains(&&*class.text) {
                return Rejection::Global(class.text.clone());
            }
            let (from, name) = class.text.rsplit_once(['.', ':']).unwrap_or((&module, &class.text));
            let name =
                names.path(Some(&Name { text: name.into(), span: class.span }), "zod.ZodError");
            imports.push(Import::new(from, &name[0], "Rejection"));
            Rejection::Imported(name.concat())
        });
        names.finish()?;
        imports.extend(second_import);
        Ok(Subject { imports, callee, reference, rejection, plans })
    }
}
