//! What stands for a caller's value in a spec.

use std::any::Any;
use std::fmt::Debug;

use crate::value::Value;

/// The digits of an address, at the least.
const ADDRESS_DIGITS: usize = 8;

/// A value that is JSON stands for itself, and any other goes by what `Debug` prints.
pub(super) fn token<T: Debug + 'static>(value: &T) -> Value {
    let any: &dyn Any = value;
    let text = any.downcast_ref::<&str>().copied().or(any.downcast_ref().map(String::as_str));
    let text = text.map(str::to_owned).or(any.downcast_ref().map(char::to_string));
    text.map_or_else(|| parsed(format!("{value:?}")), Value::String)
}

fn parsed(printed: String) -> Value {
    let is_nested = printed.starts_with(['{', '(']);
    printed.parse().ok().filter(|_| !is_nested).unwrap_or(Value::String(printed))
}

/// Whether `Debug` printed an address, which differs from run to run.
pub(super) fn has_address(printed: &str) -> bool {
    let digits = |rest: &str| rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    !printed.starts_with('"') && printed.split("0x").skip(1).any(|it| digits(it) >= ADDRESS_DIGITS)
}
