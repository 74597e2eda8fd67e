//! Reads `Name: a, b | alias, ~c, d (3), <Other>`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::PictSyntax;
use super::lines::Piece;
use super::scalar::{Scalar, strtod};
use crate::error::{Note, Notes, Span, suggest};
use crate::model::{MAX_COLUMNS, MAX_VALUES};
use crate::value::{Value, parse_decimal};

pub(super) struct Parameter<'a> {
    pub name: Piece<'a>,
    pub choices: Vec<Choice<'a>>,
    /// Each choice as constraints see it.
    pub scalars: Vec<Scalar>,
    /// Each choice as cases hold it.
    pub values: Vec<Value>,
}

/// One value of a parameter.
#[derive(Clone)]
pub(super) struct Choice<'a> {
    pub name: Piece<'a>,
    pub aliases: Vec<Piece<'a>>,
    pub weight: u32,
    pub is_negative: bool,
}

pub(super) struct Parameters<'a> {
    pub syntax: PictSyntax,
    /// By folded name.
    pub all: IndexMap<String, Parameter<'a>>,
}

impl<'a> Parameters<'a> {
    pub fn read(lines: &[Piece<'a>], syntax: PictSyntax, notes: &mut Notes) -> Parameters<'a> {
        let mut parameters = Parameters { syntax, all: IndexMap::new() };
        notes.check_count(
            lines.iter().map(|line| line.span()),
            MAX_COLUMNS,
            |count| format!("there are {count} parameters"),
            "split the model, or leave out parameters that do not interact",
        );
        for &line in lines.iter().take(MAX_COLUMNS) {
            let added = parameters.add(line, notes);
            notes.keep(added);
        }
        parameters
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.all.get_index_of(&self.syntax.fold(name))
    }

    pub fn find(&self, name: &str, span: Span) -> Result<usize, Note> {
        self.position(name).ok_or_else(|| {
            let hint = suggest(name, self.all.values().map(|parameter| parameter.name.text));
            Note::error(span, format!("there is no parameter `{name}`"), hint)
        })
    }

    fn add(&mut self, line: Piece<'a>, notes: &mut Notes) -> Result<(), Note> {
        let separator = self.syntax.value_separator;
        let (name, list) =
            line.split_once(':').or_else(|| line.split_once(separator)).ok_or_else(|| {
                let hint = format!("write `Name: a{separator} b`; a comment starts with `#`");
                Note::error(line.trim().span(), "this parameter has no values", hint)
            })?;
        let name = check_name(name.trim(), notes);
        if self.position(name.text).is_some() {
            let message = format!("two parameters are named `{}`", name.text);
            return Err(Note::error(name.span(), message, "rename one"));
        }
        let choices = self.choices(list, notes);
        if choices.iter().all(|choice| choice.is_negative) {
            let message = format!("`{}` has only negative values", name.text);
            notes.error(name.span(), message, "give it a valid value too");
        }
        let parameter = Parameter::new(name, choices, self.syntax);
        self.all.insert(self.syntax.fold(name.text), parameter);
        Ok(())
    }

    fn choices(&self, list: Piece<'a>, notes: &mut Notes) -> Vec<Choice<'a>> {
        let mut choices = Choices::default();
        let mut reused = HashSet::new();
        for item in list.split(self.syntax.value_separator).map(Piece::trim) {
            let reference = item.text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
            match reference.and_then(|name| self.position(name)) {
                Some(other) if reused.insert(other) => {
                    for choice in &self.all[other].choices {
                        choices.add(choice.clone(), item.span(), notes);
                    }
                }
                Some(_) => notes.warn(item.span(), "this is listed twice", "remove one"),
                None => {
                    reference.inspect(|name| self.warn_of_near_name(name, item.span(), notes));
                    choices.add(read_choice(item, self.syntax), item.span(), notes);
                }
            }
            if choices.list.len() > MAX_VALUES {
                let message = format!("this parameter has more than {MAX_VALUES} values");
                notes.error(item.span(), message, "list one value of each class");
                break;
            }
        }
        choices.list
    }

    /// `<empty>` is an ordinary value, but `<Browsr>` is most likely a slip.
    fn warn_of_near_name(&self, name: &str, span: Span, notes: &mut Notes) {
        let names = self.all.values().map(|parameter| parameter.name.text);
        if let Some(meant) = crate::error::nearest(name, names) {
            let message = format!("no earlier parameter is named `{name}`, so this is plain text");
            notes.warn(span, message, format!("did you mean `<{meant}>`?"));
        }
    }
}

/// Refuses the kinds of parameter that have no counterpart, and gives the bare name.
fn check_name<'a>(name: Piece<'a>, notes: &mut Notes) -> Piece<'a> {
    if let Some((bare, strength)) = name.split_once('@')
        && strtod(strength.text.trim()).is_some()
    {
        let message = "a strength for one parameter (`Name @ N`) is not supported";
        let hint = "remove it; a sub-model, `{ A, B, C } @ 3`, gives some parameters their own";
        notes.error(name.span(), message, hint);
        return bare.trim();
    }
    if name.text.starts_with('$') {
        let hint = "drop the `$` to combine it like the others, or convert the model without it \
                    and add `outcomes` to the spec";
        notes.error(name.span(), "result parameters (`$Name`) are not supported", hint);
    } else if name.text.is_empty() {
        notes.error(name.span(), "this parameter has no name", "write `Name: a, b`");
    } else if name.text.contains('\t') {
        notes.error(name.span(), "a parameter's name cannot hold a tab", "use a space");
    }
    name
}

fn read_choice<'a>(item: Piece<'a>, syntax: PictSyntax) -> Choice<'a> {
    let weighted = item.rsplit_once('(').and_then(|(names, weight)| {
        let weight = strtod(weight.text.strip_suffix(')')?.trim())?;
        (weight >= 1.0).then_some((names.trim(), weight as u32))
    });
    let (names, weight) = weighted.unwrap_or((item, 1));
    let mut names = names.split(syntax.alias_separator).map(Piece::trim);
    let first = names.next().unwrap_or(item);
    let negated = first.strip_prefix(syntax.negative_prefix).map(Piece::trim);
    let (name, is_negative) = (negated.unwrap_or(first), negated.is_some());
    Choice { name, aliases: names.collect(), weight, is_negative }
}

/// A parameter's values, each name standing for just one of them.
#[derive(Default)]
struct Choices<'a> {
    list: Vec<Choice<'a>>,
    owners: HashMap<&'a str, usize>,
}

impl<'a> Choices<'a> {
    fn add(&mut self, mut choice: Choice<'a>, span: Span, notes: &mut Notes) {
        let text = choice.name.text;
        let aliases = std::mem::take(&mut choice.aliases);
        let at = *self.owners.entry(text).or_insert(self.list.len());
        match self.list.get(at) {
            None => self.list.push(choice),
            Some(first) if first.name.text != text => return notes.push(ambiguous(text, span)),
            Some(first) if first.is_negative != choice.is_negative => {
                let message = format!("`{text}` is both a valid and a negative value");
                return notes.error(span, message, "remove one");
            }
            Some(_) => {
                let message = format!("`{text}` is listed twice, and counts once");
                notes.warn(span, message, "remove one; a weight, as in `a (2)`, favours a value");
            }
        }
        for alias in aliases {
            match self.owners.get(alias.text) {
                Some(&owner) if owner == at => {}
                Some(_) => notes.push(ambiguous(alias.text, span)),
                None => {
                    self.owners.insert(alias.text, at);
                    self.list[at].aliases.push(alias);
                }
            }
        }
    }
}

fn ambiguous(name: &str, span: Span) -> Note {
    Note::error(span, format!("`{name}` names two values"), "give each value names of its own")
}

impl<'a> Parameter<'a> {
    fn new(name: Piece<'a>, choices: Vec<Choice<'a>>, syntax: PictSyntax) -> Parameter<'a> {
        let texts = || choices.iter().map(|choice| choice.name.text);
        let numbers: Option<_> = texts().map(|text| strtod(text).map(Scalar::Number)).collect();
        let scalars =
            numbers.unwrap_or_else(|| texts().map(|t| Scalar::Text(syntax.fold(t))).collect());
        let values: Option<_> = texts().map(faithful_number).collect();
        let values = values.unwrap_or_else(|| texts().map(Value::text).collect());
        Parameter { name, choices, scalars, values }
    }

    /// Whether constraints compare its values as numbers.
    pub fn is_numeric(&self) -> bool {
        self.scalars.first().is_some_and(Scalar::is_number)
    }

    /// Whether cases hold its values as numbers.
    pub fn holds_numbers(&self) -> bool {
        matches!(self.values.first(), Some(Value::Number(_)))
    }

    pub fn alias_value(&self, alias: &str) -> Value {
        let number = faithful_number(alias).filter(|_| self.holds_numbers());
        number.unwrap_or_else(|| Value::text(alias))
    }
}

/// The number, if it prints as it was written: `1.5` does, but not `1.50` or `007`.
fn faithful_number(text: &str) -> Option<Value> {
    parse_decimal(text).map(Value::number).filter(|number| number.to_string() == text)
}
