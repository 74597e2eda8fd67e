//! What a written file keeps of the elements that it does not use.
//!
//! When "Email" is removed, "Work email" looks just like a rewording of it, unless it is known to
//! have been there all along.

use super::evidence::WordWeights;
use super::profile::Profile;
use crate::page::{Element, Family, Page};
use crate::script::key::{free_key, key_for};
use crate::script::{ElementTable, Entry};

const MOST_OTHERS: usize = 60;

/// Adds the page's other elements to the table.
pub(crate) fn remember_others(table: &mut ElementTable, page: &Page) {
    let is_used = |it: &Element| table.entries.iter().any(|(_, used)| used.locator == it.locator());
    let rest: Vec<_> = page.elements().filter(|it| !is_used(it)).collect();
    table.others = others(table, &rest);
}

/// Those of `rest` that are most like an element of the table. Links that are like none are left out.
pub(super) fn others(table: &ElementTable, rest: &[&Element]) -> Vec<(String, Entry)> {
    let used: Vec<_> =
        table.entries.iter().map(|(_, entry)| Profile::new(&entry.element)).collect();
    let weights = WordWeights::new(&used);
    let rank = |element| {
        let other = Profile::new(element);
        let kin = used.iter().filter(|it| it.family == other.family);
        let likeness = kin.map(|it| weights.weigh(it, &other).naming).fold(0.0, f64::max);
        let matters = other.family != Family::Hidden && (likeness > 0.0 || !other.is_link);
        matters.then_some((likeness, element))
    };
    let mut ranked: Vec<_> = rest.iter().copied().filter_map(rank).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(MOST_OTHERS);
    ranked.sort_by_key(|(_, element)| element.position);

    let mut others: Vec<(String, Entry)> = Vec::new();
    for (_, element) in ranked {
        let key = free_key(&key_for(element), |key| others.iter().any(|(own, _)| own == key));
        others.push((key, Entry::new(element)));
    }
    others
}
