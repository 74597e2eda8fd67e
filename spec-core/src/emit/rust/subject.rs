//! The function that a file of Rust tests calls, as far as the spec and its crate tell.

use std::path::Path;

use heck::ToSnakeCase;

use super::columns::ColumnRef;
use super::literal::RUST;
use super::parameters::{Parameter, Parameters};
use super::shape::Shape;
use super::sources::Sources;
use super::types::Type;
use crate::emit::code::calls::is_lone_value;
use crate::emit::code::{Destination, Names};
use crate::error::Error;
use crate::model::{Arguments, Name, Target};
use crate::suite::Suite;

pub(super) struct Subject {
    pub function: Function,
    pub reference: Option<Function>,
    /// The field of the result that holds its error.
    pub error_field: Option<String>,
    /// What each parameter takes, and its type if the function was found.
    pub parameters: Vec<(ColumnRef, Option<Type>)>,
    /// The column for extra keys, unless a parameter takes it with the whole input.
    extra_key: Option<ColumnRef>,
    pub result: Option<Type>,
    pub is_async: bool,
    pub is_generic: bool,
}

/// The path of a function.
pub(super) struct Function {
    pub path: Vec<String>,
    /// The place in the path of the name to import: a function's own, or a method's type.
    pub imported: usize,
}

impl Function {
    fn new(module: Option<&Name>, function: Option<&Name>, names: &mut Names) -> Function {
        let module = names.path(module, "shop::shipping");
        let ends_in_a_type = module.last().is_some_and(|it| it.starts_with(char::is_uppercase));
        let imported = module.len() - usize::from(ends_in_a_type);
        Function { path: [module, names.path(function, "Order::new")].concat(), imported }
    }

    /// The target's subject, and its reference if any case needs one.
    pub fn of(suite: &Suite, target: &Target, names: &mut Names) -> (Function, Option<Function>) {
        let (module, function) = target.callee();
        let subject = Function::new(module, function, names);
        let reference = names.reference(suite, target).map(|(module, function)| {
            let reference = Function::new(Some(module), Some(function), names);
            if reference.path == subject.path {
                names.refuse_own_reference(function);
            }
            reference
        });
        (subject, reference)
    }
}

impl Subject {
    /// The function is sought around the file of the tests, and then around the spec's.
    pub fn find(suite: &Suite, target: &Target, to: &Destination) -> Result<Subject, Error> {
        let model = &suite.model;
        let mut names = Names::new(model, &RUST);
        let (function, reference) = Function::of(suite, target, &mut names);
        let error_field =
            target.error_field().map(|field| names.path(Some(field), "error").join("."));
        if target.arguments == Some(Arguments::Keyword) {
            let hint = r#"write "positional", or "object" for a struct that serde can read"#;
            names.refuse(Some(target.span), "Rust has no keyword arguments".into(), hint.into());
        }
        names.finish()?;

        let (mut extra_keys, columns): (Vec<_>, Vec<_>) = model
            .top_level()
            .map(|id| ColumnRef::new(model, id))
            .partition(|column| column.is_extra_key);
        let must_take_whole = target.arguments == Some(Arguments::Object);
        // A schema cannot say how its subject takes the input, so the signature does.
        let may_take_whole =
            must_take_whole || (model.policies.is_one_document && !is_lone_value(model));
        let fits =
            |count| (count == 1 && may_take_whole) || (count == columns.len() && !must_take_whole);
        let spec = model.source.name.as_deref().map(Path::new).filter(|spec| spec.is_file());
        let found = to.file.as_deref().into_iter().chain(spec).filter_map(Path::parent).find_map(
            |folder| {
                let sources = Sources::among(&to.crates, folder);
                Some((sources.signature(&function.path, fits)?, sources))
            },
        );
        let parameters = found.as_ref().map(|(signature, sources)| {
            let parameters = signature.parameters.iter().cloned();
            parameters.map(|(name, ty)| (name, Type::of(ty, sources))).collect::<Vec<_>>()
        });

        let takes_whole = match (parameters.as_deref(), &columns[..]) {
            (Some([(name, ty)]), [only]) if !must_take_whole => {
                let is_named_so =
                    name.trim_start_matches("r#").to_snake_case() == only.path[0].to_snake_case();
                may_take_whole
                    && matches!(Shape::from_type(ty), Shape::Other | Shape::Json)
                    && !is_named_so
            }
            (Some(parameters), _) => may_take_whole && parameters.len() == 1,
            (None, _) => may_take_whole,
        };
        let columns = if takes_whole { vec![ColumnRef::whole(suite)] } else { columns };
        let mut types = parameters.into_iter().flatten().map(|(_, ty)| ty);
        Ok(Subject {
            function,
            reference,
            error_field,
            parameters: columns.into_iter().map(|column| (column, types.next())).collect(),
            extra_key: extra_keys.pop().filter(|_| !takes_whole),
            result: found.as_ref().map(|(it, sources)| Type::of(it.result.clone(), sources)),
            is_async: found.as_ref().is_some_and(|(it, _)| it.is_async),
            is_generic: found.as_ref().is_some_and(|(it, _)| it.is_generic),
        })
    }

    /// The parameters whose types are known.
    pub fn known_parameters<'a>(&'a self, suite: &'a Suite) -> Parameters<'a> {
        let known = self.parameters.iter().filter_map(|(column, ty)| {
            Some(Parameter::new(
                column.path.join("."),
                Shape::from_type(ty.as_ref()?),
                column,
                suite,
            ))
        });
        Parameters { all: known.collect(), extra_keys: self.extra_key.iter().collect() }
    }
}
