//! The function that a file of Rust tests calls, as far as the spec and its crate tell.

use std::path::Path;

use heck::ToSnakeCase;

use super::columns::Column;
use super::parameters::{Parameter, Parameters};
use super::shape::Shape;
use super::sources::Sources;
use crate::emit::code::calls::{completed, is_lone_value};
use crate::emit::code::{Language, Names};
use crate::error::Error;
use crate::model::Arguments;
use crate::suite::Suite;

pub(crate) struct Subject {
    pub path: String,
    /// The field of the result that holds its error.
    pub error_field: Option<String>,
    /// What each parameter takes, and its type if the function was found.
    pub parameters: Vec<(Column, Option<Shape>)>,
    /// The column for extra keys, unless a parameter takes it with the whole input.
    extra_key: Option<Column>,
    pub result: Option<Shape>,
}

impl Subject {
    /// The function is sought around the `file` of the tests, and then around the spec's.
    pub fn find(suite: &Suite, file: Option<&Path>) -> Result<Subject, Error> {
        let model = &suite.model;
        let target = completed(model.targets.rust.as_ref(), model, Language::Rust);
        let mut names = Names::new(model, Language::Rust);
        let (module, function) = target.callee();
        let path =
            [names.path(module, "shop::shipping"), names.path(function, "Order::new")].concat();
        let error_field =
            target.error_field().map(|field| names.path(Some(field), "error").join("."));
        if target.arguments == Some(Arguments::Keyword) {
            let hint = r#"write "positional", or "object" for a struct that serde can read"#;
            names.refuse(Some(target.span), "Rust has no keyword arguments".into(), hint.into());
        }
        names.finish()?;

        let (mut extra_keys, columns): (Vec<_>, Vec<_>) = model
            .top_level()
            .map(|id| Column::new(model, id))
            .partition(|column| column.is_extra_key);
        let must_take_whole = target.arguments == Some(Arguments::Object);
        // A schema cannot say how its subject takes the input, so the signature does.
        let may_take_whole =
            must_take_whole || (model.policies.is_one_document && !is_lone_value(model));
        let fits =
            |count| (count == 1 && may_take_whole) || (count == columns.len() && !must_take_whole);
        let spec = model.source.name.as_deref().map(Path::new).filter(|spec| spec.is_file());
        let found = file.into_iter().chain(spec).filter_map(Path::parent).find_map(|folder| {
            let sources = Sources::around(folder);
            let signature = sources.signature(&path, fits)?;
            let parameters =
                signature.parameters.into_iter().map(|(name, ty)| (name, Shape::of(ty, &sources)));
            Some((parameters.collect::<Vec<_>>(), Shape::of(signature.result, &sources)))
        });
        let (parameters, result) = found.unzip();

        let takes_whole = match (parameters.as_deref(), &columns[..]) {
            (Some([(name, shape)]), [only]) if !must_take_whole => {
                let is_named_so =
                    name.trim_start_matches("r#").to_snake_case() == only.path[0].to_snake_case();
                may_take_whole && matches!(shape, Shape::Other | Shape::Json) && !is_named_so
            }
            (Some(parameters), _) => may_take_whole && parameters.len() == 1,
            (None, _) => may_take_whole,
        };
        let columns = if takes_whole { vec![Column::whole(suite)] } else { columns };
        let mut shapes = parameters.into_iter().flatten().map(|(_, shape)| shape);
        Ok(Subject {
            path: path.join("::"),
            error_field,
            parameters: columns.into_iter().map(|column| (column, shapes.next())).collect(),
            extra_key: extra_keys.pop().filter(|_| !takes_whole),
            result,
        })
    }

    /// The parameters whose types are known.
    pub fn known_parameters<'a>(&'a self, suite: &'a Suite) -> Parameters<'a> {
        let known = self.parameters.iter().filter_map(|(column, shape)| {
            Some(Parameter::new(column.path.join("."), shape.clone()?, column, suite))
        });
        Parameters { all: known.collect(), extra_keys: self.extra_key.iter().collect() }
    }
}
