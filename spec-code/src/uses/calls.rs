//! What the common functions and methods of the languages do with their operands.

use super::facts::Facts;
use crate::module::{Type, keeps_value};
use crate::tree::{Span, is_among};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    /// Gives its operand.
    Same,
    /// Gives its operand with other letter case, or without its outer spaces.
    Tidy,
    /// Gives some of a sequence's items, perhaps in another order.
    Reorder,
    Slice,
    Length,
    Map,
    Fold,
    Split,
    /// Looks for its second operand in its first.
    Search,
    /// Gives one item.
    Take,
    /// Adds an item.
    Put,
    /// Copies the fields of its operands into one object.
    Merge,
    Extreme,
    Range,
    /// Makes something as large as its last operand says.
    Size,
    /// Takes time that grows very fast with its last operand.
    Explosive,
    Number,
    /// Divides its first operand by its second.
    Divide,
    /// Gives a small number, however large its operand is.
    Logarithm,
    Round,
    /// Reads a number from text, or converts one.
    Parse,
    /// Gives a character's code.
    Code,
    Match,
    TypeTest,
    /// Writes for people.
    Message,
    Other,
}

const MEANINGS: [(Call, &str); 25] = [
    (Call::Same, "as_bytes bytes chars to_string unwrap_or values"),
    (
        Call::Tidy,
        "casefold lower lstrip rstrip strip toLowerCase toUpperCase to_ascii_lowercase \
        to_ascii_uppercase to_lowercase to_uppercase trim trimEnd trimStart upper",
    ),
    (
        Call::Reorder,
        "... Counter Set concat filter rev reverse reversed set skip sort sort_by sorted \
        substr take toSorted",
    ),
    (Call::Slice, "slice substring"),
    (Call::Length, "enumerate indices is_empty len zip"),
    (Call::Map, "filter_map flatMap flat_map map"),
    (Call::Fold, "fold reduce"),
    (Call::Split, "lines rsplit split split_ascii_whitespace split_whitespace splitlines"),
    (
        Call::Search,
        "contains contains_key count endsWith ends_with endswith eq_ignore_ascii_case find has includes index indexOf \
        lastIndexOf matches replace replaceAll rfind startsWith starts_with startswith",
    ),
    (Call::Take, "at charAt first get heappop last next nth pop pop_front popleft shift"),
    (Call::Put, "add append appendleft heappush insert push push_back unshift"),
    (Call::Merge, "assign"),
    (Call::Extreme, "max min sum"),
    (Call::Range, "range range_inclusive"),
    (Call::Size, "Array center ljust padEnd padStart repeat resize rjust with_capacity zfill"),
    (Call::Explosive, "combinations factorial permutations pow sleep"),
    (Call::Number, "abs as_integer bin gcd hex isqrt sqrt unsigned_abs"),
    (Call::Divide, "div_ceil div_euclid divmod rem_euclid"),
    (Call::Logarithm, "ilog ilog10 ilog2 ln log log10 log2"),
    (Call::Round, "ceil floor round toFixed trunc"),
    (
        Call::Parse,
        "Decimal Number float int isdigit is_ascii_digit is_digit is_numeric parse parseFloat parseInt to_digit",
    ),
    (Call::Code, "charCodeAt codePointAt ord"),
    (Call::Match, "exec findall fullmatch is_match match search test"),
    (Call::TypeTest, "isinstance"),
    (Call::Message, "debug eprintln! error expect info print println! warn warning"),
];

pub fn meaning(name: &str) -> Call {
    let listed = MEANINGS.iter().find(|(_, names)| is_among(name, names)).map(|(call, _)| *call);
    listed.unwrap_or(if keeps_value(name) { Call::Same } else { Call::Other })
}

const OF_TEXT: &str = "capitalize charAt encode endsWith endswith format isalnum isalpha isdigit \
    islower isnumeric isspace isupper localeCompare normalize padEnd padStart partition replace \
    replaceAll startsWith startswith substr substring swapcase title zfill";
const OF_LISTS: &str = "append concat every extend fill filter findIndex flat flatMap forEach \
    insert map pop push reduce remove reverse shift some sort splice unshift";
const OF_MAPS: &str = "get items keys setdefault values";
const OF_ANY: &str = "bit_length hasOwnProperty is_integer toString valueOf";

/// Notes what it says of a value that it has this method.
pub fn note_method(name: &str, call: Call, is_python: bool, span: &Span, facts: &mut Facts) {
    let is_of_text = matches!(call, Call::Tidy | Call::Split | Call::Code | Call::Match);
    if is_of_text || is_among(name, OF_TEXT) || (is_python && is_among(name, "find join")) {
        facts.is_text = true;
    } else if is_among(name, OF_LISTS) || name == "join" {
        facts.is_list = true;
    } else if is_python && is_among(name, OF_MAPS) {
        facts.is_map = true;
    } else if call == Call::Other && !is_among(name, OF_ANY) {
        facts.strange_use = Some(span.clone());
    }
    facts.is_inspected |= !matches!(call, Call::Same | Call::Tidy);
}

/// Notes that the code asks whether a value has the type of this name.
pub fn note_type(name: &str, facts: &mut Facts) {
    facts.is_number |= is_among(name, "int number");
    facts.has_fraction |= name == "float";
    facts.is_text |= is_among(name, "str string");
    facts.is_list |= name == "list";
    facts.is_map |= name == "dict";
    facts.asked_types.extend(match name {
        "int" | "float" | "number" => Some(Type::Number),
        "str" | "string" => Some(Type::Text),
        "list" => Some(Type::list(Type::Unknown)),
        _ => None,
    });
}

/// As a spec writes them.
pub const SPECIAL_FLOATS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// The floats that a function such as `isnan` asks for, and whether it asks for none of them.
pub fn special_floats(name: &str) -> Option<(&'static [&'static str], bool)> {
    let all: &'static [&str] = &SPECIAL_FLOATS;
    match name {
        "isnan" | "isNaN" | "is_nan" => Some((&all[..1], false)),
        "isinf" | "is_infinite" => Some((&all[1..], false)),
        "isfinite" | "isFinite" | "is_finite" => Some((all, true)),
        _ => None,
    }
}
