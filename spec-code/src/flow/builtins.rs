//! The functions and methods of the languages that the spec's language can say too.

use casewise::Value;
use itertools::Itertools;

use super::cond::{Atom, Cond};
use super::known::{Known, arithmetic, compare, contains, is_null, matches, matches_at};
use super::term::{Rank, Sort, Term, escape};
use crate::module::{Language, keeps_value};
use crate::pattern::{LOWER_CASE, Pattern, UPPER_CASE};
use crate::tree::{Operator, is_among};
use crate::uses::special_floats;

/// Each test of characters, and those that pass it.
const CLASSES: [(&str, &str); 6] = [
    ("isdigit isdecimal isnumeric is_ascii_digit is_numeric", "[0-9]"),
    ("isalpha is_alphabetic is_ascii_alphabetic", "[A-Za-z]"),
    ("isalnum is_alphanumeric is_ascii_alphanumeric", "[A-Za-z0-9]"),
    ("isupper is_uppercase is_ascii_uppercase", "[A-Z]"),
    ("islower is_lowercase is_ascii_lowercase", "[a-z]"),
    ("isspace is_whitespace is_ascii_whitespace", "[ \\t]"),
];

/// Each change to a text, and what the text must lack to stay as it is.
const TIDYINGS: [(&str, &str); 3] = [
    ("casefold lower toLowerCase to_ascii_lowercase to_lowercase", UPPER_CASE),
    ("toUpperCase to_ascii_uppercase to_uppercase upper", LOWER_CASE),
    ("lstrip rstrip strip trim trimEnd trimStart trim_end trim_start", "^\\s|\\s$"),
];

/// A call's value, and the conditions at which that value bends, as `min(a, b)` does at `a < b`.
pub fn call<'m>(name: &str, operands: &[Known<'m>], language: Language) -> (Known<'m>, Vec<Cond>) {
    let less = |a: &Known, b: &Known| compare(Operator::Less, a, b);
    let bends = match (name, operands) {
        ("min" | "max", [a, b]) => vec![less(a, b)],
        ("clamp", [x, low, high]) => vec![less(x, low), compare(Operator::Greater, x, high)],
        ("abs" | "fabs", [x]) => vec![less(x, &Known::constant(0))],
        ("saturating_sub" | "checked_sub" | "abs_diff", [a, b]) => vec![less(a, b)],
        _ => Vec::new(),
    };
    let truth = || test(name, operands, language).map(Known::Truth);
    let number = || of_numbers(name, operands, language).map(|term| Some(term).into());
    (truth().or_else(number).or_else(|| other(name, operands, language)).unwrap_or_default(), bends)
}

fn test(name: &str, operands: &[Known], language: Language) -> Option<Cond> {
    let class = CLASSES.iter().find(|(names, _)| is_among(name, names)).map(|(_, class)| *class);
    Some(match (name, operands) {
        (_, [Known::Character(text, at)]) if class.is_some() => matches_at(text, *at, class?),
        ("isupper" | "islower", [_]) => return None,
        (_, [text]) if class.is_some() => matches(text.text()?, &format!("^{}+$", class?)),
        ("bool" | "Boolean", [value]) => value.truth(language),
        ("is_empty", [value]) => compare(Operator::Equal, &value.length(), &Known::constant(0)),
        ("is_integer" | "isInteger", [Known::Term(x)]) if x.sort == Sort::Fraction => {
            let floor = Known::Term(Term::call("floor", Sort::Whole, &[x]));
            compare(Operator::Equal, &floor, &operands[0])
        }
        ("is_none", [value]) => is_null(value.term()?),
        ("is_some", [value]) => is_null(value.term()?).negated(),
        ("contains" | "contains_key" | "has" | "includes", [whole, part]) => contains(whole, part),
        ("startswith" | "startsWith" | "starts_with", [text, start]) => {
            affix(text.text()?, start, "^", "")?
        }
        ("endswith" | "endsWith" | "ends_with", [text, end]) => affix(text.text()?, end, "", "$")?,
        ("test" | "exec" | "is_match" | "search" | "match" | "fullmatch", [first, second]) => {
            let is_second = matches!(second, Known::Pattern(_));
            let (pattern, text) = if is_second { (second, first) } else { (first, second) };
            let pattern = match pattern {
                Known::Pattern(pattern) => pattern,
                other => other.term()?.as_str()?,
            };
            let (pattern, mut text) = (Pattern::new(pattern, name, language), text.text()?.clone());
            for letters in pattern.unfit_letters()? {
                let need = matches(&text, letters).negated().text(false);
                text = text.needing(need);
            }
            matches(&text, &pattern.text)
        }
        ("isArray", [value]) => has_type(value.term()?, &["list"])?,
        (_, [value]) if let Some((floats, is_denial)) = special_floats(name) => {
            let is_special = is_special_float(value.number()?, floats)?;
            if is_denial { is_special.negated() } else { is_special }
        }
        ("all" | "any", [items @ Known::Items(_)]) => {
            let items = items.items()?;
            let holds = items.item.truth(language);
            let each = match name {
                "all" => Cond::any([items.keep.clone().negated(), holds]),
                _ => Cond::all([items.keep.clone(), holds]),
            };
            Known::Term(items.over(name, &each)?).truth(language)
        }
        _ => return None,
    })
}

/// Python takes a tuple of affixes too.
fn affix(text: &Term, affixes: &Known, before: &str, after: &str) -> Option<Cond> {
    let affixes = match affixes.value()? {
        Value::Array(all) => all,
        one => vec![one],
    };
    let test =
        |affix: &Value| Some(matches(text, &format!("{before}{}{after}", escape(affix.as_str()?))));
    affixes.iter().map(test).collect::<Option<Vec<_>>>().map(Cond::any)
}

/// Only a column can be NaN or infinite. What is worked out from one is not followed.
fn is_special_float(number: &Term, floats: &[&str]) -> Option<Cond> {
    if !number.shape?.has_special_floats() {
        return Some(Cond::Always(false));
    }
    let is = |float: &&str| {
        let text = |sign: &str| format!("{} {sign} '{float}'", number.text);
        let needs = number.needs.clone();
        Cond::Atom(Atom { text: text("=="), opposite: text("!="), needs, comparison: None }.into())
    };
    Some(Cond::any(floats.iter().map(is)))
}

/// Whether the value is of one of these types of Python's.
pub fn has_type(value: &Term, types: &[&str]) -> Option<Cond> {
    let own: &[&str] = match value.sort {
        _ if !value.is_plain() => return None,
        Sort::Whole => &["int"],
        Sort::Fraction => &["int", "float"],
        Sort::Text => &["str"],
        Sort::List => &["list"],
        _ => return None,
    };
    let is_builtin =
        |name: &&str| is_among(name, "bool bytes dict float int list set str timedelta tuple");
    match own.iter().filter(|it| types.contains(it)).count() {
        0 => types.iter().all(is_builtin).then_some(Cond::Always(false)),
        count => (count == own.len()).then(|| is_null(value).negated()),
    }
}

/// What JavaScript's `typeof` gives.
fn type_name(value: &Term) -> Option<&'static str> {
    match value.sort {
        _ if !value.is_plain() || is_null(value) != Cond::Always(false) => None,
        Sort::Whole | Sort::Fraction => Some("number"),
        Sort::Text => Some("string"),
        Sort::Bool => Some("boolean"),
        _ => None,
    }
}

fn of_numbers<'m>(name: &str, operands: &[Known<'m>], language: Language) -> Option<Term<'m>> {
    let all: Vec<&Term> = operands.iter().map(Known::number).collect::<Option<_>>()?;
    let sort = all.iter().try_fold(Sort::Whole, |sort, term| sort.or(term.sort))?;
    let is_constant = all.iter().all(|term| term.value.is_some());
    Some(match (name, &all[..]) {
        ("int" | "as_integer" | "trunc" | "floor" | "ceil" | "round", [x])
            if x.sort == Sort::Whole =>
        {
            (*x).clone()
        }
        ("float" | "Number" | "Decimal", [x]) => Term {
            sort: if language == Language::Rust { Sort::Fraction } else { x.sort },
            ..(*x).clone()
        },
        _ if is_constant => return None,
        ("min" | "max", [_, _, ..]) | ("abs", [_]) => Term::call(name, sort, &all),
        ("clamp", [x, low, high]) => {
            Term::call("min", sort, &[&Term::call("max", sort, &[x, low]), high])
        }
        ("floor" | "ceil", [_]) => Term::call(name, Sort::Whole, &all),
        ("int" | "trunc", [x]) if x.may_be_negative() => {
            let (own, whole) = (x.within(Rank::Sum), &x.text);
            let text = format!("if {own} >= 0 then floor({whole}) else ceil({whole})");
            Term::new(text, Rank::Choice, Sort::Whole, &all)
        }
        ("int" | "as_integer" | "trunc", [x]) => {
            Term::call("floor", Sort::Whole, &all).needing(format!("{} >= 0", x.within(Rank::Sum)))
        }
        ("round", [x, places @ ..]) => {
            let name = if language == Language::Python { "round_even" } else { "round" };
            let places = places.first().map_or(Some(0), |places| places.as_i64())?;
            let term = Term::call(name, Sort::Fraction, &[x, &Term::constant(places.into())]);
            if language.is_script() {
                term.needing(format!("{} >= 0", x.within(Rank::Sum)))
            } else {
                term
            }
        }
        ("fract", [x]) => arithmetic(Operator::Remainder, x, &Term::constant(1.into()), language)?,
        ("pow" | "powi", [a, b]) => arithmetic(Operator::Power, a, b, language)?,
        _ => return None,
    })
}

fn other<'m>(name: &str, operands: &[Known<'m>], language: Language) -> Option<Known<'m>> {
    let tidying = TIDYINGS.iter().find(|(names, _)| is_among(name, names));
    Some(match (name, operands) {
        ("len", [value]) | ("count", [value @ Known::Items(_)]) => value.length(),
        ("sum", [items]) => items.items()?.sum().into(),
        ("first", [list]) => list.at(0),
        ("last", [list]) => list.at(-1),
        ("at" | "charAt", [list, at]) => list.at(at.term()?.as_i64()?),
        ("unwrap_or", [value, default]) => {
            default.clone().or_else(&is_null(value.term()?), value.clone())
        }
        ("compile" | "RegExp" | "new", [pattern]) => {
            Known::Pattern(pattern.term()?.as_str()?.into())
        }
        ("set" | "Set", [constant]) => Known::constant(constant.value()?),
        ("Decimal", [digits]) => Known::constant(digits.term()?.as_str()?.parse::<Value>().ok()?),
        ("date", [_, _, _]) => {
            let parts: Vec<i64> =
                operands.iter().map(|it| it.term()?.as_i64()).collect::<Option<_>>()?;
            let text = format!("'{}'", parts.iter().map(|part| format!("{part:02}")).join("-"));
            Known::Term(Term::new(text, Rank::Atom, Sort::Date, &[]))
        }
        ("year" | "month" | "day" | "isoweekday" | "weekday", [Known::Term(date)])
            if date.sort == Sort::Date =>
        {
            let part = Term::call(name.trim_start_matches("iso"), Sort::Whole, &[date]);
            let before = Term::constant(i64::from(name == "weekday").into());
            arithmetic(Operator::Subtract, &part, &before, language).into()
        }
        (_, [text]) if tidying.is_some() => unless_found(text, tidying?.1)?,
        ("replace" | "replaceAll", [text, Known::Term(piece), _]) => {
            unless_found(text, &escape(piece.as_str()?))?
        }
        ("replace" | "replaceAll", [text, Known::Pattern(written), _])
        | ("sub", [Known::Pattern(written), _, text]) => {
            let pattern = Pattern::new(written, name, language);
            unless_found(text, &Some(pattern).filter(|it| !it.ignores_case)?.text)?
        }
        ("typeof", [value]) => Known::constant(type_name(value.term()?)?),
        ("assign", [record]) => record.clone(),
        ("to_string" | "str" | "String" | "chars", [text]) => Known::Term(text.text()?.clone()),
        (_, [value, ..]) if keeps_value(name) && (operands.len() == 1 || name == "expect") => {
            value.clone()
        }
        _ => return None,
    })
}

/// The result of a change that leaves a text as it is, unless the pattern is found in it.
fn unless_found<'m>(text: &Known<'m>, pattern: &str) -> Option<Known<'m>> {
    let text = text.text().filter(|text| text.value.is_none())?;
    Some(Known::Term(text.clone().needing(matches(text, pattern).negated().text(false))))
}

/// Whether the method changes what it is called on.
pub fn is_mutating(name: &str) -> bool {
    is_among(
        name,
        "add append appendleft clear dedup discard drain extend fill heapify heappop heappush insert \
        pop pop_back pop_front popleft push push_back push_front push_str remove retain reverse set \
        shift sort sort_by sort_by_key sort_unstable splice swap truncate unshift update",
    )
}
