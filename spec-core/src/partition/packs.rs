//! Shares valid values out among arrays or objects that are still small enough to read.

use crate::value::Value;

/// How many values, at any depth, the parts of one pack have together.
const MOST_VALUES: usize = 24;

/// Cuts the parts into runs of at most `most`, in order. A run also ends before it would hold more
/// than [`MOST_VALUES`], so a part that is larger than that gets a run to itself.
pub(crate) fn packs<T>(
    parts: impl IntoIterator<Item = T>,
    most: usize,
    value_of: impl Fn(&T) -> Option<&Value>,
) -> Vec<Vec<T>> {
    let (mut packs, mut load) = (Vec::<Vec<T>>::new(), 0);
    for part in parts {
        let own = value_of(&part).map_or(0, |value| 1 + value.count_nested());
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
