//! A spec from the function itself, whose parameters are the columns.

mod column;
mod forms;
mod listed;
mod token;

use casewise::emit::macro_support::{Shape, Sources};
use casewise::inline::{Description, Mistake, Naming, Place, Written, record};
use casewise::{Options, Value};
use itertools::Itertools;
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{Error, ExprAssign};

use crate::arguments::Settings;
use crate::chosen::{Chosen, Expressions};
use crate::report::{Warnings, refuse};
use crate::signature::{Function, Input, Role};
use column::Described;

struct Columns<'a> {
    function: &'a Function,
    settings: &'a Settings,
    all: Vec<(&'a Input, Described)>,
}

pub(crate) fn choose(
    function: &Function,
    settings: &Settings,
    sources: &Sources,
    warnings: &mut Warnings,
) -> syn::Result<Chosen> {
    let inputs = function.inputs.iter().filter(|input| input.role == Role::Column);
    let (all, errors): (Vec<_>, Vec<_>) = inputs
        .map(|input| Ok((input, column::describe(&input.ty, &input.attributes, sources)?)))
        .partition_result();
    refuse(errors)?;
    if all.is_empty() {
        let message = "there is nothing to choose cases for\nhelp: add a parameter such as \
                       `#[range(1..=12)] month: u8`, or give the path of a spec";
        return Err(Error::new(function.name.span(), message));
    }
    let columns = Columns { function, settings, all };
    refuse(columns.unseen_values())?;
    columns.warn_of_idle_rejections(warnings);

    let written = Written::from_columns(columns.document()?).map_err(|it| columns.error(it))?;
    let suite = written.spec.generate(&Options::default().for_macro());
    let suite = suite.map_err(|error| columns.error(written.mistakes(&error)))?;
    for mistake in suite.warnings().iter().map(|warning| written.mistake(warning)) {
        warnings.push(columns.span_of(&mistake.place), mistake.text);
    }
    let listed = columns.all.iter().filter(|(_, column)| column.is_only_listed);
    let expressions = listed.map(|(input, column)| {
        let values = column.listed.iter().map(|it| (it.token.clone(), it.expression.clone()));
        let is_list = column.keys.get("items").is_some();
        (input.name.clone(), Expressions { values: values.collect(), is_list })
    });
    let record = Some(record(&written, &suite, Naming::ById));
    Ok(Chosen { suite, expressions: expressions.collect(), record })
}

impl Columns<'_> {
    fn document(&self) -> syn::Result<Value> {
        let mut spec = Description::default();
        spec.set("name", self.function.name.to_string());
        for (input, column) in &self.all {
            let mut keys = column.keys.clone();
            keys.set("name", &*input.name);
            spec.add("columns", keys.to_column());
        }
        for (option, expression) in &self.settings.expressions {
            spec.add(if *option == "where" { "constraints" } else { option }, expression.value());
        }
        if !self.function.takes_invalid_cases() {
            spec.set("negatives", "none");
        }
        for (option, choice) in &self.settings.choices {
            spec.set(option, token::literal(choice).unwrap_or(Value::Null));
        }
        for inputs in &self.settings.include {
            spec.add(
                "include",
                inputs.iter().map(|it| self.input(it)).try_collect::<_, Value, _>()?,
            );
        }
        Ok(spec.to_spec())
    }

    /// One `name = value` of an `include`.
    fn input(&self, pair: &ExprAssign) -> syn::Result<(String, Value)> {
        let name = token::spelling(&pair.left).trim_start_matches("r#").to_owned();
        let own = self.all.iter().find(|(input, _)| input.name == name);
        let listed = own.map_or(&[][..], |(_, column)| &column.listed);
        let is_known = |token: &Value| {
            let is_closed = |it: &Described| it.is_only_listed && it.keys.get("items").is_none();
            own.is_none_or(|(_, column)| !is_closed(column))
                || *token == Value::Null
                || listed.iter().any(|it| it.token == *token)
        };
        let unlisted = || Error::new_spanned(&pair.right, format!("this is no value of `{name}`"));
        let token = listed::token_of(&pair.right, listed).filter(is_known).ok_or_else(unlisted)?;
        Ok((name, token))
    }

    /// An expression that compares a constant's name with a number would hold for no reason.
    fn unseen_values(&self) -> impl Iterator<Item = Error> {
        let texts = self.settings.expressions.iter().map(|(_, text)| text.value()).join(" ");
        let is_read = move |name: &str| {
            texts.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        };
        let is_plain = |shape: &Shape| {
            matches!(shape, Shape::Integer { .. } | Shape::Float { .. } | Shape::Text | Shape::Bool)
        };
        let read =
            self.all.iter().filter(move |(it, own)| is_plain(&own.shape) && is_read(&it.name));
        read.filter_map(|(input, column)| {
            let unseen = column.listed.iter().find(|it| !it.is_constant)?;
            let message = format!(
                "an expression reads `{}`, and a macro cannot see this value\nhelp: write a literal",
                input.name
            );
            Some(Error::new_spanned(&unseen.expression, message))
        })
    }

    fn warn_of_idle_rejections(&self, warnings: &mut Warnings) {
        let invalid = self.all.iter().filter_map(|(input, _)| input.attributes.get("invalid"));
        let rules = self.settings.expressions.iter().filter(|(option, _)| *option == "rules");
        let mut places =
            invalid.map(|attribute| attribute.path().span()).chain(rules.map(|it| it.1.span()));
        if let Some(span) = places.next().filter(|_| !self.function.takes_invalid_cases()) {
            let text = "this function gets no invalid case, so no rejection is checked\n\
                        help: take `valid: bool`, or return a `Result`";
            warnings.push(span, text);
        }
    }

    fn error(&self, mistakes: Vec<Mistake>) -> Error {
        let errors = mistakes.iter().map(|it| Error::new(self.span_of(&it.place), &it.text));
        refuse(errors).err().unwrap_or_else(|| Error::new(Span::call_site(), "there are no cases"))
    }

    fn span_of(&self, place: &Place) -> Span {
        let Settings { expressions, choices, include } = self.settings;
        let span = match place {
            Place::Column(path) => {
                self.all.iter().find(|(input, _)| input.name == *path).map(|(input, _)| input.span)
            }
            Place::Option(name, at) if name == "include" => include.get(*at).map(Spanned::span),
            Place::Option(name, at) => {
                let expressions = expressions.iter().map(|(option, it)| (option, it.span()));
                let all = expressions.chain(choices.iter().map(|(option, it)| (option, it.span())));
                all.filter(|(option, _)| *option == name).nth(*at).map(|(_, span)| span)
            }
            Place::Elsewhere => None,
        };
        span.unwrap_or(self.function.name.span())
    }
}
