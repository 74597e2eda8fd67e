//! Inputs and expected results as plain data, since a test does not name the subject's types.

use std::fmt;

/// An input, or an expected result.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Absent,
    Null,
    Bool(bool),
    Number(&'a str),
    /// A number that a float would round onto its neighbour, with the floats that stay apart.
    Rounded(&'a str, f32, f64),
    /// A number where a string belongs.
    NotText(&'a str),
    Text(&'a str),
    List(&'a [Value<'a>]),
    Object(Inputs<'a>),
    // Only with margins.
    /// An expected number, its margin, and its margin where an `f32` is in play.
    Near(&'a str, f64, f64),
    // Only with amounts.
    /// An expected number that may come as a string, as decimals often do.
    Amount(&'a Value<'a>),
    // Only with results.
    /// An expected object that may have more fields.
    Containing(Inputs<'a>),
}

pub type Inputs<'a> = &'a [(&'a str, Value<'a>)];

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: Vec<String>| items.join(", ");
        let keys = |all: Inputs<'_>| list(all.iter().map(|(k, v)| format!("{k}: {v}")).collect());
        match self {
            Value::Absent | Value::Null => write!(f, "None"),
            Value::Bool(truth) => write!(f, "{truth}"),
            Value::Number(n) | Value::NotText(n) | Value::Rounded(n, ..) => write!(f, "{n}"),
            Value::Text(text) => write!(f, "{:.5000}", format!("{text:?}")),
            Value::List(all) => write!(f, "[{}]", list(all.iter().map(Self::to_string).collect())),
            Value::Object(fields) => write!(f, "{{ {} }}", keys(fields)),
            // Only with margins.
            Value::Near(number, margin, _) => write!(f, "{number} ± {margin:?}"),
            // Only with amounts.
            Value::Amount(number) => write!(f, "{number}"),
            // Only with results.
            Value::Containing(fields) => write!(f, "{{ {}, .. }}", keys(fields)),
        }
    }
}

/// The input at the end of a path such as `["address", "zip"]`.
pub fn input_at<'a>(inputs: Inputs<'a>, path: &[&str]) -> Value<'a> {
    path.iter().fold(Value::Object(inputs), |value, name| match value {
        Value::Object(all) => {
            all.iter().find(|(key, _)| key == name).map_or(Value::Absent, |f| f.1)
        }
        _ => Value::Absent,
    })
}

/// NaN and the infinities, as a spec writes them.
pub fn is_special(text: &str) -> bool {
    matches!(text, "NaN" | "Infinity" | "-Infinity")
}
