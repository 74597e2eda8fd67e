//! Tells a slip of the programmer's from a refusal, by the words of language runtimes.

use serde_json::{Map, Value};

/// Nobody writes these on purpose, so they count anywhere in a reply.
const SLIPS: &[&str] = &[
    // V8 and Node
    "Cannot read properties of",
    "Cannot set properties of",
    "Cannot destructure property",
    "Cannot convert undefined or null to object",
    "Cannot convert object to primitive value",
    "Cannot convert a BigInt value to a number",
    "Cannot mix BigInt and other types",
    "Cannot use 'in' operator",
    "Cannot assign to read only property",
    "Assignment to constant variable",
    "Converting circular structure to JSON",
    "Do not know how to serialize a BigInt",
    "Maximum call stack size exceeded",
    "Reduce of empty array with no initial value",
    " cannot be converted to a BigInt because",
    " digits argument must be between",
    " radix must be between",
    "toPrecision() argument must be between",
    "' before initialization",
    " is not a function",
    " is not a constructor",
    " is not iterable",
    "\" argument must be of type ",
    // CPython
    "Traceback (most recent call last)",
    "'NoneType' object",
    "' object has no attribute '",
    "' object is not subscriptable",
    "' object is not callable",
    "' object cannot be interpreted as an integer",
    "' not supported between instances of '",
    "unsupported operand type",
    "can only concatenate ",
    "unhashable type: ",
    "list index out of range",
    "tuple index out of range",
    "string index out of range",
    "list assignment index out of range",
    "indices must be integers",
    " values to unpack (expected ",
    "pop from empty list",
    "() arg is an empty sequence",
    "() iterable argument is empty",
    "range() arg 3 must not be zero",
    "float division by zero",
    "integer division or modulo by zero",
    "integer modulo by zero",
    "int too large to convert to",
    "cannot access local variable '",
    " referenced before assignment",
    " required positional argument",
    " got an unexpected keyword argument ",
    " is not JSON serializable",
    "maximum recursion depth exceeded",
    // Java, .NET, Go and Rust
    "NullPointerException",
    "IndexOutOfBoundsException",
    "Object reference not set",
    "runtime error: ",
    "panicked at",
    "Unhandled exception",
];

/// A tool may catch these and pass them on, so they count only with no words of its own before.
const BARE_SLIPS: [&str; 11] = [
    "Invalid time value",
    "Invalid array length",
    "Invalid typed array length",
    "Invalid string length",
    "Invalid count value",
    "Invalid code point",
    "URI malformed",
    "math domain error",
    "math range error",
    "date value out of range",
    "cannot convert float ",
];

const CLASSES: [&str; 8] = [
    "TypeError:",
    "ReferenceError:",
    "AttributeError:",
    "IndexError:",
    "KeyError:",
    "NameError:",
    "OverflowError:",
    "ZeroDivisionError:",
];

/// JavaScript throws a `TypeError` for these too, though the text or the network is at fault.
const NO_SLIPS: [&str; 4] =
    ["Invalid URL", "Failed to parse URL", "fetch failed", "Failed to fetch"];

pub(super) fn is_exception(text: &str, input: &Map<String, Value>) -> bool {
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    let bare = without_labels(text);
    has(SLIPS)
        || (has(&CLASSES) && !has(&NO_SLIPS))
        || BARE_SLIPS.iter().any(|phrase| bare.starts_with(phrase))
        || names_undefined_variable(bare, input)
}

/// Takes off what SDKs and catch-all handlers put first, such as `Error: RangeError: `.
fn without_labels(mut text: &str) -> &str {
    let is_label = |label: &str| {
        label.starts_with("MCP error ")
            || label.starts_with("Error executing tool ")
            || label.starts_with("Error calling tool ")
            || (label.ends_with("Error") && !label.contains(' '))
    };
    while let Some((_, rest)) = text.split_once(": ").filter(|(label, _)| is_label(label)) {
        text = rest;
    }
    text
}

/// A tool that evaluates its input says the same of a made-up word.
fn names_undefined_variable(text: &str, input: &Map<String, Value>) -> bool {
    let Some(subject) = text.strip_suffix(" is not defined") else { return false };
    let name = subject.trim_start_matches("name ").trim_matches('\'');
    let mut texts = input.values().filter_map(Value::as_str);
    !name.contains(' ') && !texts.any(|text| text.contains(name))
}
