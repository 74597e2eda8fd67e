//! Sets of code points.

use std::sync::Arc;

/// The characters from the space to `~`, one bit each.
pub(crate) const PRINTABLE: u128 = (1 << 0x7f) - (1 << 0x20);

const LAST: u32 = char::MAX as u32;

/// The characters whose bits are set.
pub(crate) fn ascii_members(mut mask: u128) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| char::from(mask.trailing_zeros() as u8));
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// Splits `whole` into the groups of characters that none of the masks tells apart.
pub(crate) fn partition_ascii(whole: u128, masks: impl Iterator<Item = u128>) -> Vec<u128> {
    let mut groups = vec![whole];
    for mask in masks {
        for index in 0..groups.len() {
            let (inside, outside) = (groups[index] & mask, groups[index] & !mask);
            if inside != 0 && outside != 0 {
                groups[index] = inside;
                groups.push(outside);
            }
        }
    }
    groups
}

/// A `\p{..}` or `\P{..}` escape. Its table is private to `regress`, so it can only be asked.
#[derive(Debug, Clone)]
struct Property {
    source: String,
    regex: Arc<regress::Regex>,
}

impl Property {
    fn contains(&self, c: char) -> bool {
        self.regex.find(c.encode_utf8(&mut [0; 4])).is_some()
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// What one position of a pattern accepts.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct CharSet {
    ascii: u128,
    ranges: Vec<(u32, u32)>,
    properties: Vec<Property>,
    negated: bool,
}

impl CharSet {
    pub fn range(low: u32, high: u32) -> Self {
        let ascii = match low {
            0..128 => (u128::MAX << low) & (u128::MAX >> (127 - high.min(127))),
            _ => 0,
        };
        Self { ascii, ranges: vec![(low, high)], ..Self::default() }
    }

    pub fn single(c: char) -> Self {
        Self::range(c.into(), c.into())
    }

    pub fn of(ranges: &[(char, char)]) -> Self {
        let sets = ranges.iter().map(|&(low, high)| Self::range(low.into(), high.into()));
        sets.fold(Self::default(), Self::union)
    }

    pub fn any() -> Self {
        Self::range(0, LAST)
    }

    pub fn dot() -> Self {
        Self::of(&[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')]).complement()
    }

    pub fn digit() -> Self {
        Self::of(&[('0', '9')])
    }

    pub fn word() -> Self {
        Self::of(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')])
    }

    pub fn space() -> Self {
        let singles = " \u{a0}\u{1680}\u{202f}\u{205f}\u{3000}\u{feff}".chars().map(Self::single);
        let ranges = Self::of(&[('\t', '\r'), ('\u{2000}', '\u{200a}'), ('\u{2028}', '\u{2029}')]);
        singles.fold(ranges, Self::union)
    }

    /// The set for an escape such as `\p{Lu}`, if the property exists.
    pub fn property(source: &str) -> Option<Self> {
        let regex = Arc::new(regress::Regex::with_flags(source, "u").ok()?);
        let property = Property { source: source.to_owned(), regex };
        let members = (0..128).filter(|&byte| property.contains(char::from(byte)));
        let ascii = members.fold(0, |mask, byte| mask | 1 << byte);
        Some(Self { ascii, properties: vec![property], ..Self::default() })
    }

    /// Joins two members of a class. Neither may be the complement of a set with properties.
    pub fn union(mut self, other: Self) -> Self {
        self.ascii |= other.ascii;
        self.properties.extend(other.properties);
        self.ranges.extend(other.ranges);
        self.ranges.sort_unstable();
        self.ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        self
    }

    pub fn complement(mut self) -> Self {
        self.ascii = !self.ascii;
        if self.has_properties() {
            self.negated = !self.negated;
            return self;
        }
        let mut from = 0;
        for (low, high) in std::mem::take(&mut self.ranges) {
            if from < low {
                self.ranges.push((from, low - 1));
            }
            from = high + 1;
        }
        if from <= LAST {
            self.ranges.push((from, LAST));
        }
        self
    }

    pub fn contains(&self, c: char) -> bool {
        let code = u32::from(c);
        if code < 128 {
            return self.ascii >> code & 1 == 1;
        }
        let listed = self.ranges.iter().any(|&(low, high)| (low..=high).contains(&code))
            || self.properties.iter().any(|property| property.contains(c));
        listed != self.negated
    }

    /// The ASCII members, one bit each.
    pub fn ascii(&self) -> u128 {
        self.ascii
    }

    /// Without properties, membership changes only at the ends of these.
    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.ranges
    }

    pub fn has_properties(&self) -> bool {
        !self.properties.is_empty()
    }

    /// Whether the set is defined by what it leaves out, as `.`, `\S` and `[^,]` are.
    pub fn is_open(&self) -> bool {
        self.negated || self.ranges.last().is_some_and(|&(_, high)| high == LAST)
    }

    /// The member of a set of one.
    pub fn only(&self) -> Option<char> {
        match self.ranges[..] {
            [(low, high)] if low == high && !self.has_properties() => char::from_u32(low),
            _ => None,
        }
    }

    /// The first visible member beyond ASCII. It takes a scan.
    pub fn property_member(&self) -> Option<char> {
        ('\u{a1}'..='\u{1ffff}').find(|&c| self.contains(c))
    }
}
