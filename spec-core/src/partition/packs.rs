//! Shares valid values out among arrays or objects that are still small enough to read.

use crate::value::Value;

/// How many values, at any depth, the parts of one pack have together.
const MOST_VALUES: usize = 24;

/// Runs of at most `most` parts. Only a part that stands alone makes its run larger than a person
/// can take in.
pub(crate) fn packs<T>(
    parts: impl IntoIterator<Item = T>,
    most: usize,
    value_of: impl Fn(&T) -> Option<&Value>,
) -> Vec<Vec<T>> {
    let (mut packs, mut load) = (Vec::<Vec<T>>::new(), 0);
    for part in parts {
        let own = value_of(&part).map_or(0, count);
        load += own;
        match packs.last_mut().filter(|pack| pack.len() < most && load <= MOST_VALUES) {
            Some(pack) => pack.push(part),
            None => {
                packs.push(vec![part]);
                load = own;
            }
        }
    }
    packs
}

fn count(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count).sum(),
        _ => value.entries().iter().map(|(_, part)| count(part)).sum::<usize>(),
    }
}
