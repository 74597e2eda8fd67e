//! A condition in words, and as JSON.

use super::conditions::{Condition, End, Measure, ValueClass};
use super::interpolate;
use super::strata::Strata;
use crate::expr::ColumnId;
use crate::model::Pick;
use crate::value::Value;

/// The values of one column that are named.
const MOST_NAMED: usize = 10;

impl Strata {
    fn path(&self, column: usize) -> &str {
        &self.suite.model.column(ColumnId(column)).path
    }

    /// Such as `zone = eu or world`, `closes missing` or `days above 3`.
    pub fn phrase(&self, condition: &Condition) -> String {
        let (path, picks) = (self.path(condition.column), &self.picks[condition.column]);
        match condition.class {
            ValueClass::Listed => {
                self.equation(condition.column, &condition.values.ones().collect::<Vec<_>>())
            }
            ValueClass::Sort(sort) => format!("{path} {sort}"),
            ValueClass::Given => format!("{path} given"),
            ValueClass::Missing => format!("{path} missing (absent or null)"),
            ValueClass::Not(value) if picks[value] == Pick::Absent => format!("{path} present"),
            ValueClass::Not(value) => format!("{path} other than {}", label(&picks[value], picks)),
            ValueClass::Range { measure, low, high } => {
                let range = self.range(condition.column, measure, low, high);
                match measure {
                    Measure::Value => format!("{path} {range}"),
                    Measure::Length => format!("{path} of length {range}"),
                }
            }
        }
    }

    /// It says "above 3" only if the value after 3 is in the range. Else it names the first that is.
    fn range(
        &self,
        column: usize,
        measure: Measure,
        low: Option<End>,
        high: Option<End>,
    ) -> String {
        let show = |value: usize| match self.measured(column, value, measure) {
            Value::String(date) => date,
            number => number.brief(),
        };
        match (low, high) {
            (Some(low), Some(high)) if low.inside == high.inside => show(low.inside),
            (Some(low), Some(high)) => {
                format!("from {} to {}", show(low.inside), show(high.inside))
            }
            (Some(end), _) if self.is_tight(column, measure, end) => {
                format!("above {}", show(end.outside))
            }
            (Some(end), _) => format!("at least {}", show(end.inside)),
            (_, Some(end)) if self.is_tight(column, measure, end) => {
                format!("below {}", show(end.outside))
            }
            (_, Some(end)) => format!("at most {}", show(end.inside)),
            (None, None) => "anything".to_owned(),
        }
    }

    fn is_tight(&self, column: usize, measure: Measure, end: End) -> bool {
        let field = &self.suite.model.column(ColumnId(column)).field;
        let [inside, outside] = [end.inside, end.outside].map(|at| self.picks[column][at].cell());
        let untested =
            inside.zip(outside).and_then(|(a, b)| interpolate::between(field, measure, [a, b], 1));
        untested.is_some_and(|values| values.is_empty())
    }

    fn measured(&self, column: usize, value: usize, measure: Measure) -> Value {
        let value = self.picks[column][value].cell().unwrap_or(&Value::Null);
        match (measure, value.length()) {
            (Measure::Length, Some(length)) => Value::number(length),
            _ => value.clone(),
        }
    }

    /// Such as `zone = eu or world`.
    pub fn equation(&self, column: usize, values: &[usize]) -> String {
        let picks = || values.iter().take(MOST_NAMED).map(|&value| &self.picks[column][value]);
        let sign = if matches!(picks().next(), Some(Pick::Value(_))) { " =" } else { "" };
        let mut words: Vec<String> = picks().map(|it| label(it, &self.picks[column])).collect();
        if words.iter().any(|word| word.starts_with('"')) {
            let quoted = |(word, pick): (String, &Pick)| match word.starts_with('…') {
                true => word,
                false => pick.brief(),
            };
            words = words.into_iter().zip(picks()).map(quoted).collect();
        }
        words.extend(
            (values.len() > MOST_NAMED).then(|| format!("{} more", values.len() - MOST_NAMED)),
        );
        format!("{}{sign} {}", self.path(column), list(words, "or"))
    }

    /// The tested values that meet a condition, with its limits if it is a range.
    pub fn condition_as_json(&self, condition: &Condition) -> Value {
        let column = condition.column;
        let picks = || condition.values.ones().map(|value| &self.picks[column][value]);
        let mut entries = vec![
            ("column", Value::text(self.path(column))),
            ("text", Value::text(self.phrase(condition))),
            ("values", Value::Array(picks().filter_map(Pick::cell).cloned().collect())),
            ("absent", Value::Bool(picks().any(|pick| *pick == Pick::Absent))),
        ];
        if let ValueClass::Range { measure, low, high } = condition.class {
            let keys = match measure {
                Measure::Value => ["min", "max"],
                Measure::Length => ["minLength", "maxLength"],
            };
            for (key, end) in keys.into_iter().zip([low, high]) {
                entries.extend(end.map(|end| (key, self.measured(column, end.inside, measure))));
            }
        }
        Value::object(entries)
    }
}

/// A long value that starts like another of its column is shown from where the two differ.
pub(super) fn label<'a>(pick: &Pick, others: impl IntoIterator<Item = &'a Pick>) -> String {
    const SHOWN: usize = 20;
    let short = short_label(pick);
    let Some(own) = pick.cell().filter(|_| short.contains('…')).map(Value::to_string) else {
        return short;
    };
    let alike = others.into_iter().filter(|&other| other != pick && short_label(other) == short);
    let shared = alike.filter_map(Pick::cell).map(|other| {
        own.chars().zip(other.to_string().chars()).take_while(|(a, b)| a == b).count()
    });
    let Some(start) = shared.max() else { return short };
    let mut rest = own.chars().skip(start);
    let part: String = rest.by_ref().take(SHOWN).collect();
    format!("…{part}{}", if rest.next().is_some() { "…" } else { "" })
}

/// A plain word needs no quotes, unless it could be taken for another type.
fn short_label(pick: &Pick) -> String {
    let Pick::Value(value) = pick else { return pick.brief() };
    let is_word = |text: &&str| {
        text.len() <= 30
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
            && !["true", "false", "null", "absent", "present"].contains(text)
    };
    value.as_str().filter(is_word).map_or_else(|| value.brief(), str::to_owned)
}

pub(super) fn list(items: Vec<String>, word: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {word} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_values_of_one_column_get_different_labels() {
        let pad = "x".repeat(80);
        let texts = [format!("{pad}one{pad}"), format!("{pad}two{pad}"), format!("{pad}end")];
        let picks = texts.map(|text| Pick::Value(Value::String(text)));
        let [one, two, end] = picks.each_ref().map(|pick| label(pick, &picks));
        assert!(one.starts_with("…onex") && two.starts_with("…twox"), "{one} {two}");
        assert!(end.ends_with("(83 characters)"), "{end}");
    }
}
