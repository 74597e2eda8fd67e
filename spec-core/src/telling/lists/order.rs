//! Arranges items in few lists, so that each kind comes first, last, and right after each kind.

use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub(super) struct Lengths {
    pub shortest: usize,
    pub longest: usize,
}

/// What no list has yet. All but `uses` are by kind.
struct Wanted<'a> {
    kinds: &'a [usize],
    first: Vec<bool>,
    last: Vec<bool>,
    /// `after[a][b]` is a `b` right after an `a`.
    after: Vec<Vec<bool>>,
    /// How often each item is in a list.
    uses: Vec<usize>,
}

/// Lists of positions in `kinds`, which gives the kind of each item. Every item is in some list.
pub(super) fn arrange(kinds: &[usize], lengths: Lengths, is_unique: bool) -> Vec<Vec<usize>> {
    if kinds.len() < 2 {
        return Vec::new();
    }
    let count = kinds.iter().max().map_or(0, |last| last + 1);
    let can_repeat = |kind| !is_unique || kinds.iter().filter(|&&it| it == kind).count() > 1;
    let can_follow = |a, b| lengths.longest > 1 && (a != b || can_repeat(a));
    let mut wanted = Wanted {
        kinds,
        first: vec![true; count],
        last: vec![true; count],
        after: (0..count).map(|a| (0..count).map(|b| can_follow(a, b)).collect()).collect(),
        uses: vec![0; kinds.len()],
    };
    std::iter::from_fn(|| wanted.next_list(lengths, is_unique)).collect()
}

impl Wanted<'_> {
    /// A list that has something that is wanted, if there is one. It grows by the item that adds
    /// most, and ends where no item adds anything or leads to more.
    fn next_list(&mut self, lengths: Lengths, is_unique: bool) -> Option<Vec<usize>> {
        let (mut list, mut gained): (Vec<usize>, usize) = (Vec::new(), 0);
        while list.len() < lengths.longest {
            let before = list.last().map(|&item| self.kinds[item]);
            let (may_end, must_end) =
                (list.len() + 1 >= lengths.shortest, list.len() + 1 == lengths.longest);
            let merit = |item: usize| {
                let kind = self.kinds[item];
                let ends_well = usize::from(self.last[kind]);
                let gain = self.gain(before, item) + if must_end { ends_well } else { 0 };
                let ways_on = self.after[kind].iter().filter(|&&it| it && !must_end).count();
                (gain, ways_on, self.last[kind] == may_end, Reverse(self.uses[item]), Reverse(item))
            };
            let free = (0..self.kinds.len()).filter(|item| !is_unique || !list.contains(item));
            let Some((_, ways_on, .., Reverse(item))) = free.map(merit).max() else { break };
            let is_good_end = |kind: Option<usize>| kind.is_some_and(|kind| self.last[kind]);
            let ends_better = is_good_end(Some(self.kinds[item])) && !is_good_end(before);
            let is_of_use = self.gain(before, item) + ways_on > 0;
            if !(is_of_use || ends_better || list.len() < lengths.shortest) {
                break;
            }
            gained += self.gain(before, item);
            *self.place(before, item) = false;
            self.uses[item] += 1;
            list.push(item);
        }
        gained += usize::from(std::mem::take(&mut self.last[self.kinds[*list.last()?]]));
        (gained > 0).then_some(list)
    }

    fn gain(&self, before: Option<usize>, item: usize) -> usize {
        let row = before.map_or(&self.first, |before| &self.after[before]);
        usize::from(row[self.kinds[item]]) + usize::from(self.uses[item] == 0)
    }

    fn place(&mut self, before: Option<usize>, item: usize) -> &mut bool {
        let row = before.map_or(&mut self.first, |before| &mut self.after[before]);
        &mut row[self.kinds[item]]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn every_kind_comes_first_last_and_after_each() {
        for (count, each, shortest, extra, is_unique) in
            iproduct!(2..7, 1..4, 1..4, [0, 1, 5], [false, true])
        {
            let kinds = (0..count * each).map(|item| item % count).collect_vec();
            if is_unique && shortest > kinds.len() {
                continue;
            }
            let lengths = Lengths { shortest, longest: shortest + extra };
            let lists = arrange(&kinds, lengths, is_unique);
            let setting = format!("{count} {each} {shortest} {extra} {is_unique}: {lists:?}");

            assert!(lists.iter().all(|it| (shortest..=lengths.longest).contains(&it.len())));
            assert!(!is_unique || lists.iter().all(|it| it.iter().all_unique()), "{setting}");
            assert_eq!(lists.iter().flatten().unique().count(), kinds.len(), "{setting}");
            for end in [<[usize]>::first, <[usize]>::last] {
                let ends = lists.iter().map(|list| kinds[*end(list).unwrap()]);
                assert_eq!(ends.unique().count(), count, "{setting}");
            }
            let neighbours = lists.iter().flat_map(|list| list.windows(2));
            let pairs: HashSet<_> = neighbours.map(|it| (kinds[it[0]], kinds[it[1]])).collect();
            let possible = if is_unique && each == 1 { count * (count - 1) } else { count * count };
            assert_eq!(pairs.len(), if lengths.longest > 1 { possible } else { 0 }, "{setting}");
        }
    }

    #[test]
    fn long_lists_hold_the_pairs_in_few() {
        let lengths = Lengths { shortest: 1, longest: 8 };
        assert_eq!(arrange(&[0, 1, 2], lengths, false).len(), 3);
        assert!(arrange(&[0, 1, 2, 3, 4, 5], lengths, false).len() <= 8);
    }
}
