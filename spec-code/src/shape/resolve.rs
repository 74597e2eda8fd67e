//! From declared types to shapes.

use casewise::Value;
use itertools::Itertools;

use super::infer;
use super::values::{Form, Member, Number, Shape};
use crate::examples::Example;
use crate::module::{Function, Language, Module, Parameter, Type};
use crate::tree::SELF;
use crate::uses::{Facts, Step, Uses, inside};
use casewise::error::SourceNote;

/// How often a type is opened inside itself, as a linked list is, and how many types in all.
const MOST_REPEATS: usize = 2;
const MOST_OPENED: usize = 200;

/// A member for each parameter that can be made. A method's first is `self`, unless its class is
/// made from nothing.
pub fn parameters(
    module: &Module,
    function: &Function,
    uses: &Uses,
    examples: &[Example],
    warnings: &mut Vec<SourceNote>,
) -> Result<Vec<Member>, Vec<SourceNote>> {
    let mut resolver = Resolver { module, uses, open: Vec::new(), opened: 0, is_guessed: false };
    let owner = function.owner.clone().filter(|_| function.takes_self);
    let own =
        owner.map(|owner| Parameter::new(SELF, Type::Named(owner), None, function.span.clone()));
    let seen = |at: usize| examples.iter().filter_map(|it| it[at].as_ref()).collect_vec();
    let listed = function.parameters.iter().enumerate().map(|(at, it)| (it, seen(at)));
    let (mut members, mut errors) = (Vec::new(), Vec::new());
    let mut is_cut = false;
    for (parameter, seen) in own.iter().map(|own| (own, Vec::new())).chain(listed) {
        let (name, span) = (&parameter.name, parameter.span.clone());
        match resolver.member(parameter, &[], seen) {
            Ok(_) if is_cut && parameter.is_optional => {}
            Ok(member) => members.push(member),
            Err(why) if parameter.is_optional => {
                let message = format!("`{name}` is always left out, since {why}");
                warnings.push(SourceNote::new(span, message, ""));
                // Only Python can leave out an argument and give the next one.
                is_cut = module.language != Language::Python;
            }
            Err(why) => {
                let by_example = match module.language {
                    Language::Rust => "",
                    _ => "show a call with plain values in the doc comment, ",
                };
                let hint = format!(
                    "{by_example}test a small function that takes plain values and calls this one, \
                     or write a spec with an adapter"
                );
                errors.push(SourceNote::new(
                    span,
                    format!("no value can be made for `{name}`: {why}"),
                    hint,
                ));
            }
        }
        if std::mem::take(&mut resolver.is_guessed) {
            let message = format!("nothing shows the type of `{name}`, so it is given integers");
            let hint = "declare its type, or show a call in the doc comment";
            warnings.push(SourceNote::new(parameter.span.clone(), message, hint));
        }
    }
    if errors.is_empty() { Ok(members) } else { Err(errors) }
}

struct Resolver<'m> {
    module: &'m Module,
    uses: &'m Uses,
    /// The named types that are being resolved, from the outermost.
    open: Vec<String>,
    opened: usize,
    /// Nothing showed the type of the last parameter.
    is_guessed: bool,
}

/// The error completes "no value can be made, since".
type Resolved<T> = Result<T, String>;

impl Resolver<'_> {
    fn member(&mut self, field: &Parameter, owner: &[Step], seen: Vec<&Value>) -> Resolved<Member> {
        let default = field.default.as_ref().and_then(|node| self.module.value(node));
        let seen = seen.into_iter().chain(&default).collect_vec();
        let place = inside(owner, Step::Member(field.name.clone()));
        let mut shape = self.shape(&field.ty, &place, &seen)?;
        shape.is_nullable |= default == Some(Value::Null);
        let may_be_undefined = |ty: &Type| *ty == Type::Named("undefined".into());
        let is_setting = self.uses.of(owner).is_merged;
        // JavaScript does not say what may be left out, but the code shows it.
        let is_spared = self.module.language.is_script()
            && field.ty == Type::Unknown
            && (shape.facts.has_fallback || shape.facts.is_nullable || is_setting);
        let is_optional = field.is_optional
            || is_spared
            || matches!(&field.ty, Type::Union(all) if all.iter().any(may_be_undefined));
        let default = default.filter(|value| shape.holds(value));
        Ok(Member {
            name: field.name.clone(),
            is_rare: is_optional && is_setting && !matches!(shape.form, Form::Listed(_)),
            shape,
            is_optional,
            default,
            span: field.span.clone(),
        })
    }

    /// `seen` are the values that examples and defaults give the place.
    fn shape(&mut self, ty: &Type, place: &[Step], seen: &[&Value]) -> Resolved<Shape> {
        let facts = self.uses.of(place);
        let item = inside(place, Step::Item);
        let form = match ty {
            Type::Unknown => return self.inferred(place, seen),
            Type::Named(name) => return self.named(name, place, seen),
            Type::Closed(why) => return Err(why.clone()),
            Type::Union(all) => return self.union(all, place, seen),
            Type::Class(class, inner) => {
                return Ok(Shape { class: Some(class.clone()), ..self.shape(inner, place, seen)? });
            }
            Type::Bool => Form::Listed(vec![true.into(), false.into()]),
            Type::Listed(values) => Form::Listed(values.clone()),
            &Type::Integer(min, max) => Form::Number(Number { kind: "integer", min, max }),
            Type::Float => number("number"),
            Type::Decimal => number("decimal"),
            Type::Number => {
                let is_fraction =
                    |value: &&Value| value.as_f64().is_some() && value.as_i64().is_none();
                let is_counted = facts.is_index || facts.is_count;
                let has_fraction = seen.iter().any(is_fraction)
                    || ((facts.has_fraction || facts.may_be_special) && !is_counted);
                number(if has_fraction { "number" } else { "integer" })
            }
            Type::Text | Type::Char => self.text(place, *ty == Type::Char, seen),
            Type::Moment(kind) => Form::Moment(kind),
            Type::List(inner, size) => {
                let items = seen.iter().flat_map(|it| items_of(it)).collect_vec();
                Form::List(self.shape(inner, &item, &items)?.into(), *size)
            }
            Type::Map(inner) => {
                let items = seen.iter().flat_map(|it| items_of(it)).collect_vec();
                Form::Map(self.shape(inner, &item, &items)?.into())
            }
            Type::Tuple(types) => {
                let part = |(at, ty)| {
                    let own = seen.iter().filter_map(|it| items_of(it).get(at).copied());
                    self.shape(ty, &item, &own.collect_vec())
                };
                Form::Tuple(types.iter().enumerate().map(part).try_collect()?)
            }
            Type::Record(fields) => Form::Record(self.record(fields, place, seen)?),
        };
        Ok(Shape::new(form, facts))
    }

    fn inferred(&mut self, place: &[Step], seen: &[&Value]) -> Resolved<Shape> {
        let facts = self.uses.of(place);
        let has_members = !self.uses.members(place).is_empty();
        let ty = match infer::from_examples(seen, has_members) {
            None if facts.strange_use.is_some() => {
                return Err("the code uses it as a function, or as an object with methods".into());
            }
            ty => ty.or_else(|| self.enum_of(&facts)),
        };
        let ty = ty.or_else(|| infer::from_uses(self.uses, place, self.module.language));
        self.is_guessed |= ty.is_none() && place.len() == 1;
        let mut shape = self.shape(&ty.unwrap_or(Type::INTEGER), place, seen)?;
        shape.is_nullable |= facts.is_nullable || seen.contains(&&Value::Null);
        Ok(shape)
    }

    /// The file's enum whose members are all that the value is compared with.
    fn enum_of(&self, facts: &Facts) -> Option<Type> {
        let fits = |ty: &&Type| {
            let Type::Class(_, inner) = ty else { return false };
            matches!(&**inner, Type::Listed(all) if facts.compared.iter().all(|it| all.contains(it)))
        };
        self.module.types.values().find(fits).filter(|_| !facts.compared.is_empty()).cloned()
    }

    fn named(&mut self, name: &str, place: &[Step], seen: &[&Value]) -> Resolved<Shape> {
        let Some(ty) = self.module.types.get(name) else {
            // An example shows what an imported alias stands for. Rust would need the type itself.
            let shown = infer::from_examples(seen, false);
            if let Some(ty) = shown.filter(|_| self.module.language != Language::Rust) {
                return self.shape(&ty, place, seen);
            }
            let name = casewise::error::wording::first_words(name, 60);
            return Err(format!("`{name}` is no plain value, and no enum or record of this file"));
        };
        self.opened += 1;
        if self.open.iter().filter(|open| *open == name).count() > MOST_REPEATS
            || self.opened > MOST_OPENED
        {
            return Err(format!("`{name}` holds itself, or too many other types"));
        }
        self.open.push(name.into());
        let shape = self.shape(ty, place, seen);
        self.open.pop();
        shape
    }

    /// Leaves out the alternatives that cannot be made, if another can.
    fn union(&mut self, types: &[Type], place: &[Step], seen: &[&Value]) -> Resolved<Shape> {
        let (shapes, errors): (Vec<Shape>, Vec<String>) =
            types.iter().map(|ty| self.shape(ty, place, seen)).partition_result();
        let is_nullable = shapes.iter().any(|shape| shape.holds(&Value::Null));
        let (mut listed, mut others) = (Vec::new(), Vec::new());
        for shape in shapes {
            match shape.form {
                Form::Listed(values) if shape.class.is_none() => listed.extend(values),
                _ => others.push(shape),
            }
        }
        let plain = |form| Shape { is_nullable, ..Shape::new(form, self.uses.of(place)) };
        listed.retain(|value| *value != Value::Null);
        if !listed.is_empty() || (others.is_empty() && is_nullable) {
            others.insert(0, plain(Form::Listed(listed.into_iter().unique().collect())));
        }
        match others.len() {
            0 => Err(errors.into_iter().next().unwrap_or_else(|| "its type has no values".into())),
            1 => Ok(Shape { is_nullable, ..others.remove(0) }),
            _ => Ok(match leading_number(&others).filter(|_| place.len() == 1) {
                Some(at) => {
                    let number = others.remove(at);
                    Shape { is_nullable, others, ..number }
                }
                None => plain(Form::AnyOf(others)),
            }),
        }
    }

    fn record(
        &mut self,
        fields: &[Parameter],
        place: &[Step],
        seen: &[&Value],
    ) -> Resolved<Vec<Member>> {
        let mut members = Vec::new();
        for field in fields {
            let own = seen.iter().filter_map(|value| value.get(&field.name)).collect();
            match self.member(field, place, own) {
                Ok(member) => members.push(member),
                Err(_) if field.is_optional => {}
                Err(why) => return Err(why),
            }
        }
        Ok(members)
    }

    fn text(&self, place: &[Step], is_char: bool, seen: &[&Value]) -> Form {
        let facts = self.uses.of(place);
        let item = inside(place, Step::Item);
        let within = [self.uses.of(&item), self.uses.of(&inside(&item, Step::Item))];
        let named = facts.compared.iter().filter(|value| value.as_str().is_some()).collect_vec();
        // One word that is treated apart does not make a list of words.
        let is_opened = facts.is_inspected
            || facts.is_sequence
            || facts.is_parsed
            || (facts.is_handed_on && named.len() == 1);
        if !is_opened && named.iter().any(|value| value.as_str() != Some("")) {
            let seen = seen.iter().copied().filter(|value| value.as_str().is_some());
            let mut words = named.iter().copied().chain(seen).unique().cloned().collect_vec();
            let is_short =
                is_char || words.iter().all(|it| it.as_str().is_some_and(|it| it.len() == 1));
            let others = if is_short { ["x", "?", "é"] } else { ["other", "unknown", "?"] };
            words.extend(others.map(Value::from).into_iter().find(|it| !words.contains(it)));
            return Form::Words(words);
        }
        let inner = within.iter().flat_map(|facts| &facts.compared);
        let pieces = inner.chain(named).filter_map(Value::as_str).filter(|it| !it.is_empty());
        let has_digits = facts.is_parsed || within.iter().any(|facts| facts.is_parsed);
        Form::Text { pieces: pieces.unique().map(str::to_owned).collect(), is_char, has_digits }
    }
}

/// A spec compares only a column that holds nothing but numbers. So where the code computes with a
/// `float | str`, the number is the column, and the rest is left to made-up calls.
fn leading_number(alternatives: &[Shape]) -> Option<usize> {
    let facts = &alternatives.first()?.facts;
    let is_computed = facts.is_number || facts.has_fraction || facts.is_parsed;
    let position = |is_whole: bool| {
        alternatives
            .iter()
            .position(|it| matches!(it.form, Form::Number(own) if own.is_whole() == is_whole))
    };
    let are_plain = alternatives.iter().all(|it| !it.has(|part| part.class.is_some()));
    position(false).or(position(true)).filter(|_| is_computed && are_plain)
}

fn number(kind: &'static str) -> Form {
    Form::Number(Number { kind, min: None, max: None })
}

fn items_of(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}
