//! A cache of the keys that were used last.

use std::collections::VecDeque;

/// Keeps a number of keys, and drops the one that was used longest ago.
#[derive(Debug)]
pub struct Recent {
    capacity: usize,
    keys: VecDeque<char>,
}

impl Recent {
    /// An empty one.
    pub fn new(capacity: usize) -> Recent {
        Recent { capacity, keys: VecDeque::new() }
    }

    /// Uses the key, and says whether it was still there.
    pub fn touch(&mut self, key: char) -> bool {
        let place = self.keys.iter().position(|&kept| kept == key);
        let was_there = place.and_then(|at| self.keys.remove(at)).is_some();
        self.keys.push_front(key);
        self.keys.truncate(self.capacity);
        was_there
    }
}
