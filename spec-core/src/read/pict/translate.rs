//! Works out which values each term allows, by PICT's rules, so that the spec needs none of them.

use indexmap::IndexMap;
use itertools::Itertools;

use super::absent::AbsentValues;
use super::formula::Formula;
use super::lines::Piece;
use super::parameter::{Parameter, Parameters};
use super::parse::{Comparison, Constraint, Literal, Name, Predicate, Term, Test};
use super::scalar::Scalar;
use crate::error::{Note, Notes, Span};
use crate::expr::Relation;
use crate::read::{Data, Node};
use crate::value::Value;

/// Bounds the time and memory of a translation, where a short term can stand for many values.
const MOST_COMPARISONS: usize = 20_000_000;

/// The constraints as expressions. One that always holds is left out.
pub(super) fn translate<'a>(
    constraints: &'a [Constraint],
    parameters: &'a Parameters<'a>,
    comments: &[Piece],
    notes: &mut Notes,
) -> Vec<Node> {
    let absent = AbsentValues::default();
    let mut translator = Translator { parameters, absent, notes, comparisons: 0 };
    let mut nodes = Vec::new();
    for constraint in constraints {
        let text = translator.constraint(constraint);
        nodes.extend(text.map(|text| Node { span: constraint.span, data: Data::String(text) }));
        if translator.comparisons > MOST_COMPARISONS {
            break;
        }
    }
    translator.absent.report(parameters, comments, notes);
    nodes
}

struct Translator<'a, 'n> {
    parameters: &'a Parameters<'a>,
    absent: AbsentValues<'a>,
    notes: &'n mut Notes,
    comparisons: usize,
}

impl<'a> Translator<'a, '_> {
    fn constraint(&mut self, constraint: &'a Constraint) -> Option<String> {
        let always = || Some(Formula::Constant(true));
        let condition = constraint.condition.as_ref().map_or_else(always, |p| self.predicate(p));
        let then = self.predicate(&constraint.then);
        let otherwise = constraint.otherwise.as_ref().map_or_else(always, |p| self.predicate(p));
        let (condition, then, otherwise) = (condition?, then?, otherwise?);
        if constraint.condition.is_none() && then.constant() == Some(true) {
            self.note_wider_list(&constraint.then);
        }
        let whole = match (condition.constant(), then.constant(), otherwise.constant()) {
            (Some(true), ..) => then,
            (Some(false), ..) | (_, Some(true), Some(true)) => otherwise,
            (_, Some(false), Some(true)) => condition.negated(),
            (_, _, Some(true)) => return Some(format!("if {condition} then {then}")),
            _ => return Some(format!("if {condition} then {then} else {otherwise}")),
        };
        (whole.constant() != Some(true)).then(|| whole.to_string())
    }

    fn note_wider_list(&mut self, predicate: &Predicate) {
        if let Predicate::Term(Term { name, test: Test::In(members), .. }) = predicate
            && let Some(at) = self.parameters.position(&name.text)
        {
            self.absent.widen(at, members.iter().map(|member| self.scalar(member)).collect());
        }
    }

    fn predicate(&mut self, predicate: &'a Predicate) -> Option<Formula<'a>> {
        match predicate {
            Predicate::Not(inner) => self.predicate(inner).map(Formula::negated),
            Predicate::All(parts) => self.each(parts).map(Formula::all),
            Predicate::Any(parts) => self.each(parts).map(Formula::any),
            Predicate::Term(term) => {
                let formula = self.term(term);
                self.notes.keep(formula)
            }
            Predicate::IsNegative(name) => {
                let formula = self.is_negative(name.as_ref());
                self.notes.keep(formula)
            }
        }
    }

    /// Goes on after a faulty part, to find the mistakes in the others.
    fn each(&mut self, parts: &'a [Predicate]) -> Option<Vec<Formula<'a>>> {
        let formulas = parts.iter().map(|part| self.predicate(part)).collect_vec();
        formulas.into_iter().collect()
    }

    fn find(&self, name: &Name) -> Result<(usize, &'a Parameter<'a>), Note> {
        let at = self.parameters.find(&name.text, name.span)?;
        Ok((at, &self.parameters.all[at]))
    }

    fn spend(&mut self, comparisons: usize, span: Span) -> Result<(), Note> {
        self.comparisons = self.comparisons.saturating_add(comparisons);
        if self.comparisons <= MOST_COMPARISONS {
            return Ok(());
        }
        let message = format!("the constraints compare more than {MOST_COMPARISONS} values");
        Err(Note::error(span, message, "give the parameters that they read fewer values"))
    }

    fn is_negative(&mut self, name: Option<&Name>) -> Result<Formula<'a>, Note> {
        let parameters = match name {
            Some(name) => vec![self.find(name)?.1],
            None => self.parameters.all.values().collect(),
        };
        let count = parameters.iter().map(|parameter| parameter.choices.len()).sum();
        self.spend(count, name.map_or_else(Span::default, |name| name.span))?;
        let negatives = |parameter: &'a Parameter<'a>| {
            Formula::among(parameter, parameter.choices.iter().map(|c| c.is_negative).collect())
        };
        Ok(Formula::any(parameters.into_iter().map(negatives).collect()))
    }

    fn term(&mut self, term: &'a Term) -> Result<Formula<'a>, Note> {
        let (at, parameter) = self.find(&term.name)?;
        let (comparison, literals) = match &term.test {
            Test::Parameter(comparison, other) => {
                return self.between(parameter, *comparison, self.find(other)?.1, term.span);
            }
            Test::Literal(comparison, literal) => (*comparison, std::slice::from_ref(literal)),
            Test::In(members) => (Comparison::Is(Relation::Equal), &members[..]),
        };
        check_like(comparison, parameter, term.span)?;
        self.spend(literals.len().saturating_mul(parameter.scalars.len()), term.span)?;
        let mut allowed = vec![false; parameter.scalars.len()];
        let names_value = matches!(comparison, Comparison::Is(relation) if relation.is_equality());
        let mut aliases = Vec::new();
        for literal in literals {
            if let Some(owner) = self.owner_of_alias(parameter, literal).filter(|_| names_value) {
                aliases.push((owner, literal));
                continue;
            }
            check_type(parameter, literal)?;
            let scalar = self.scalar(literal);
            for (is_allowed, value) in allowed.iter_mut().zip(&parameter.scalars) {
                *is_allowed |= holds(value, comparison, &scalar);
            }
            if names_value && !parameter.scalars.contains(&scalar) {
                self.absent.add(at, literal, scalar);
            }
        }
        for (owner, literal) in aliases {
            let mut is_changed = false;
            for (is_allowed, value) in allowed.iter_mut().zip(&parameter.scalars) {
                let meets = holds(value, comparison, &parameter.scalars[owner]);
                is_changed |= meets && !*is_allowed;
                *is_allowed |= meets;
            }
            if is_changed {
                self.warn_of_alias(literal, parameter.choices[owner].name.text);
            }
        }
        let formula = Formula::among(parameter, allowed);
        if let Some(truth) = formula.constant().filter(|_| !names_value) {
            let amount = if truth { "every" } else { "no" };
            let message = format!("{amount} value of `{}` meets this term", parameter.name.text);
            self.notes.warn(term.span, message, "check it against the values, or remove it");
        }
        Ok(formula)
    }

    /// The position of the value that the literal is another name of. A first name comes first.
    fn owner_of_alias(&self, parameter: &Parameter, literal: &Literal) -> Option<usize> {
        if parameter.scalars.contains(&self.scalar(literal)) {
            return None;
        }
        let syntax = self.parameters.syntax;
        let written = syntax.fold(&literal.text);
        let is_written = |alias: &Piece| syntax.fold(alias.text) == written;
        parameter.choices.iter().position(|choice| choice.aliases.iter().any(is_written))
    }

    fn warn_of_alias(&mut self, alias: &Literal, name: &str) {
        let message = format!("`{}` stands for `{name}` here, and for nothing in PICT", alias.text);
        self.notes.warn(alias.span, message, format!("write `{name}` to mean the same in both"));
    }

    fn scalar(&self, literal: &Literal) -> Scalar {
        let text = || Scalar::Text(self.parameters.syntax.fold(&literal.text));
        literal.number.map_or_else(text, Scalar::Number)
    }

    fn between(
        &mut self,
        left: &'a Parameter<'a>,
        comparison: Comparison,
        right: &'a Parameter<'a>,
        span: Span,
    ) -> Result<Formula<'a>, Note> {
        check_pair(left, right, span)?;
        check_like(comparison, left, span)?;
        if let Comparison::Is(relation) = comparison
            && sorts_alike(left, right, relation.is_equality())
        {
            self.spend(left.scalars.len() + right.scalars.len(), span)?;
            return Ok(Formula::Compare(left, relation, right));
        }
        self.spend(left.scalars.len() * (left.scalars.len() + right.scalars.len()), span)?;
        // The left values, grouped by the right values that they go with.
        let mut groups: IndexMap<Vec<bool>, Vec<bool>> = IndexMap::new();
        for (at, value) in left.scalars.iter().enumerate() {
            let partners = right.scalars.iter().map(|other| holds(value, comparison, other));
            let members = groups.entry(partners.collect());
            members.or_insert_with(|| vec![false; left.scalars.len()])[at] = true;
        }
        let both = |(partners, members)| {
            Formula::all(vec![Formula::among(left, members), Formula::among(right, partners)])
        };
        Ok(Formula::any(groups.into_iter().map(both).collect()))
    }
}

fn holds(left: &Scalar, comparison: Comparison, right: &Scalar) -> bool {
    match comparison {
        Comparison::Is(relation) => left.relates(relation, right),
        Comparison::Like => left.is_like(right),
    }
}

/// Whether comparing the values as cases hold them gives what PICT's comparison gives.
fn sorts_alike(left: &Parameter, right: &Parameter, is_equality: bool) -> bool {
    if left.is_numeric() && !(left.holds_numbers() && right.holds_numbers()) {
        return false;
    }
    let mut pairs: Vec<(&Value, &Scalar)> =
        [left, right].iter().flat_map(|side| side.values.iter().zip(&side.scalars)).collect();
    pairs.sort_by_key(|(value, _)| (value.as_number(), value.as_str()));
    pairs.dedup_by_key(|(value, _)| *value);
    if is_equality && !left.is_numeric() {
        return pairs.iter().map(|(_, scalar)| scalar.as_text()).all_unique();
    }
    pairs.iter().tuple_windows().all(|(low, high)| low.1.relates(Relation::Less, high.1))
}

fn check_like(comparison: Comparison, parameter: &Parameter, span: Span) -> Result<(), Note> {
    if comparison == Comparison::Like && parameter.is_numeric() {
        let message = format!("`LIKE` matches strings, and `{}` has numbers", parameter.name.text);
        return Err(Note::error(span, message, "use `IN`, `<` or `>`"));
    }
    Ok(())
}

fn check_type(parameter: &Parameter, literal: &Literal) -> Result<(), Note> {
    let (name, text) = (parameter.name.text, &literal.text);
    let (message, hint) = match (parameter.is_numeric(), literal.number.is_some()) {
        (true, false) => (
            format!("`{name}` has numbers, and this is a string"),
            "write a number, without quotes".to_owned(),
        ),
        (false, true) => (
            format!("`{name}` has strings, and this is a number"),
            format!("write `\"{text}\"`: one value that is no number makes them all strings"),
        ),
        _ => return Ok(()),
    };
    Err(Note::error(literal.span, message, hint))
}

fn check_pair(left: &Parameter, right: &Parameter, span: Span) -> Result<(), Note> {
    let (first, second) = (left.name.text, right.name.text);
    if first == second {
        return Err(Note::error(
            span,
            format!("`{first}` is compared with itself"),
            "name another",
        ));
    }
    if left.is_numeric() != right.is_numeric() {
        let (numbers, strings) = if left.is_numeric() { (first, second) } else { (second, first) };
        let message = format!("`{numbers}` has numbers, and `{strings}` has strings");
        return Err(Note::error(span, message, "compare like with like"));
    }
    Ok(())
}
