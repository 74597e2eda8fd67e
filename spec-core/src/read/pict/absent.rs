//! Values that constraints name, but that their parameter lacks.
//!
//! Most are misspelt, and PICT would apply the constraint to nothing. But a model may also be cut
//! down to a few values while its constraints stay. That is accepted where the model shows the
//! wider list: in a constraint `[Name] IN {…};` that holds every present value, or in a comment
//! `# Name: …`. Where Casewise stands in for PICT, the others too are only warned of.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::lines::Piece;
use super::parameter::Parameters;
use super::parse::Literal;
use super::scalar::Scalar;
use crate::error::{Note, Notes, suggest};

/// Past this many mistakes, the search for what was meant is left out.
const MOST_HINTS: usize = 100;

#[derive(Default)]
pub(super) struct AbsentValues<'a> {
    /// By the parameter's position.
    named: BTreeMap<usize, Vec<(&'a Literal, Scalar)>>,
    wider_lists: BTreeMap<usize, Vec<Scalar>>,
}

impl<'a> AbsentValues<'a> {
    pub fn add(&mut self, parameter: usize, literal: &'a Literal, scalar: Scalar) {
        self.named.entry(parameter).or_default().push((literal, scalar));
    }

    pub fn widen(&mut self, parameter: usize, list: Vec<Scalar>) {
        self.wider_lists.entry(parameter).or_default().extend(list);
    }

    pub fn report(self, parameters: &Parameters, comments: &[Piece], notes: &mut Notes) {
        let mut reported = 0;
        for (at, named) in self.named {
            let parameter = &parameters.all[at];
            let wider = self.wider_lists.get(&at).map_or(&[][..], Vec::as_slice);
            let commented = commented_values(parameters, at, comments);
            let (dropped, unknown): (Vec<_>, Vec<_>) =
                named.iter().partition(|(literal, scalar)| {
                    wider.contains(scalar)
                        || commented.contains(&parameters.syntax.fold(&literal.text))
                });
            for (literal, _) in unknown {
                reported += 1;
                let names = parameter.choices.iter().map(|choice| choice.name.text);
                let hint = (reported <= MOST_HINTS).then(|| suggest(&literal.text, names));
                let name = parameter.name.text;
                let message = format!("`{}` is not one of the values of `{name}`", literal.text);
                let note = Note::error(literal.span, message, hint.unwrap_or_default());
                notes.push(Note { is_error: !parameters.syntax.allows_unknown_values, ..note });
            }
            if let Some((first, _)) = dropped.first() {
                let mut list = dropped.iter().map(|(each, _)| format!("`{}`", each.text)).unique();
                let (name, list) = (parameter.name.text, list.join(", "));
                let message = format!("constraints name values that `{name}` lacks: {list}");
                notes.warn(first.span, message, "no case has them; add them to test them");
            }
        }
    }
}

/// The folded values that comments of the form `# Name: a, b` list.
fn commented_values(parameters: &Parameters, at: usize, comments: &[Piece]) -> Vec<String> {
    let syntax = parameters.syntax;
    let lists = comments.iter().filter_map(|comment| comment.text.split_once(':'));
    let lists = lists.filter(|(name, _)| parameters.position(name.trim()) == Some(at));
    let items = lists.flat_map(|(_, list)| list.split(syntax.value_separator));
    let names = items.filter_map(|item| item.split([syntax.alias_separator, '(']).next());
    names.map(|name| syntax.fold(name.trim().trim_start_matches(syntax.negative_prefix))).collect()
}
