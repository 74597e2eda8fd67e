//! The characters to build strings from, plainest first.

use std::collections::{BTreeMap, BTreeSet};

use super::regex::{CharSet, PRINTABLE, ascii_members, partition_ascii};

pub(super) const DIGITS: u128 = 0x3ff << b'0';
pub(super) const UPPERCASE: u128 = 0x3ff_ffff << b'A';
pub(super) const LOWERCASE: u128 = 0x3ff_ffff << b'a';

/// Every printable ASCII character. Those that need escaping or trimming somewhere come last.
const PREFERENCE: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ\
                          -_.!#@+=:,~*/?%&$^;|()[]{}<>'`\"\\ ";

/// Members of the common Unicode properties, so that those need no scan.
const FOREIGN: &str = "éÉßαΩяЖאبकก中あア가€§¿«»–";

/// Lower is plainer.
fn rank(c: char) -> (usize, char) {
    let tier = match c {
        _ if let Some(index) = PREFERENCE.find(c) => index,
        _ if FOREIGN.contains(c) => 100,
        '\u{10000}'.. => 105,
        _ if c.is_alphabetic() => 101,
        '\t' => 102,
        _ if c.is_control() || c.is_whitespace() => 104,
        _ => 103,
    };
    (tier, c)
}

/// The printable characters of the mask, plainest first.
pub(super) fn by_preference(mask: u128) -> impl Iterator<Item = char> {
    PREFERENCE.bytes().filter(move |byte| mask >> byte & 1 == 1).map(char::from)
}

/// The plainest member of a set.
pub(super) fn plainest(set: &CharSet) -> Option<char> {
    set.only().or_else(|| by_preference(set.ascii()).next()).or_else(|| {
        let others = ascii_members(set.ascii()).chain(beyond_ascii(&[set], 1));
        others.filter(|&c| set.contains(c)).min_by_key(|&c| rank(c))
    })
}

/// Whether every validator and test report treats the text as it looks.
pub(super) fn is_plain(text: &str) -> bool {
    text.trim_matches(' ').len() == text.len() && text.bytes().all(|b| (b' '..=b'~').contains(&b))
}

/// Which characters a search may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Repertoire {
    Alphanumeric,
    /// Printable ASCII, with no space at either end.
    Plain,
    /// All of Unicode, of which this many characters are taken from each range.
    Unicode(usize),
}

/// Characters that none of the sets tells apart, plainest first. Never empty.
pub(super) type Class = Vec<char>;

pub(super) fn classes(sets: &[&CharSet], repertoire: Repertoire) -> Vec<Class> {
    let whole = match repertoire {
        Repertoire::Alphanumeric => LOWERCASE | DIGITS | UPPERCASE,
        Repertoire::Plain => PRINTABLE,
        Repertoire::Unicode(_) => u128::MAX,
    };
    let masks = sets.iter().map(|set| set.ascii()).chain([1 << b' ']);
    let mut classes: Vec<Class> = partition_ascii(whole, masks)
        .into_iter()
        .map(|mask| by_preference(mask).chain(ascii_members(mask & !PRINTABLE)).collect())
        .collect();
    if let Repertoire::Unicode(per_range) = repertoire {
        let signature = |c| sets.iter().map(|set| set.contains(c)).collect::<Vec<_>>();
        let mut by_signature: BTreeMap<_, Class> = BTreeMap::new();
        for c in beyond_ascii(sets, per_range) {
            by_signature.entry(signature(c)).or_default().push(c);
        }
        classes.extend(by_signature.into_values().map(|mut class| {
            class.sort_by_cached_key(|&c| rank(c));
            class
        }));
    }
    classes.sort_by_cached_key(|class| rank(class[0]));
    classes
}

/// Characters from each stretch between the ends of the sets' ranges, and from their properties.
fn beyond_ascii(sets: &[&CharSet], per_range: usize) -> BTreeSet<char> {
    let ends = sets.iter().flat_map(|set| set.ranges()).flat_map(|&(low, high)| [low, high + 1]);
    let starts = ends.chain([0x80, 0xe000]).filter(|&code| code >= 0x80);
    let mut found: BTreeSet<char> = starts
        .flat_map(|start| (start..).take(per_range))
        .filter_map(char::from_u32)
        .chain(FOREIGN.chars())
        .collect();
    for set in sets.iter().filter(|set| set.has_properties()) {
        let known = FOREIGN.chars().find(|&c| set.contains(c));
        if let Some(member) = known.or_else(|| set.property_member()) {
            found.extend((member..=char::MAX).take(per_range).filter(|c| !c.is_ascii()));
        }
    }
    found
}
