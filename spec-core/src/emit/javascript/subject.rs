//! What a file of JavaScript tests imports.

use heck::ToKebabCase;

use super::literal::JAVASCRIPT;
use super::modules::Import;
use crate::emit::code::Names;
use crate::error::Error;
use crate::model::{Name, Target};
use crate::suite::Suite;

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
}

/// An imported function.
pub(super) struct Callee {
    /// The names from the import down to the function.
    pub path: Vec<String>,
    /// What to say where there is no such function.
    pub missing: String,
}

impl Callee {
    fn import(module: &str, mut path: Vec<String>, alias: &'static str) -> (Callee, Import) {
        let missing = format!("cannot be run: {module} has no function {}", path.join("."));
        let import = Import::new(module, &path[0], alias);
        path[0] = alias.into();
        (Callee { path, missing }, import)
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
        let reference = names.reference(suite, target).map(|(from, function)| {
            let other = names.path(Some(function), "fee");
            if from.text == module && other == path {
                names.refuse_own_reference(function);
            }
            Callee::import(&from.text, other, "reference")
        });
        let (reference, second_import) = reference.unzip();
        let alias = if target.adapter.is_some() { "adapter" } else { "subject" };
        let (callee, import) = Callee::import(&module, path, alias);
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
        Ok(Subject { imports, callee, reference, rejection })
    }
}
