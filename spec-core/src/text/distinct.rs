//! Many different valid strings.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::alphabet::{Repertoire, is_plain};
use super::query::{FULL_BUDGET, Query};
use super::search::{Path, StringSearch};
use super::{MAX_TESTED_LENGTH, Shape};

/// A source is given up after this many useless proposals in a row, beyond those that earlier
/// sources account for.
const EXTRA_REFUSALS: usize = 2_000;

pub(super) fn strings(shape: &Shape, count: usize) -> Vec<String> {
    let query = Query::valid(shape);
    let Some(ordinary) = query.ordinary().text().filter(|_| count > 0) else { return Vec::new() };
    let length = ordinary.chars().count();
    let unicode = (!is_plain(&ordinary)).then_some(Repertoire::Unicode(count.min(4096)));
    let mut pool = Pool { query, count, refusals: 0, found: IndexSet::from([ordinary]) };
    if let Some(format) = shape.format {
        pool.refusals = EXTRA_REFUSALS;
        _ = (1..u32::MAX).try_for_each(|number| pool.offer(format.numbered(number)));
    }

    let repertoires = [Repertoire::Alphanumeric, Repertoire::Plain].into_iter().chain(unicode);
    for repertoire in repertoires {
        if pool.found.len() < count {
            pool.enumerate(repertoire, length);
        }
    }
    pool.found.into_iter().collect()
}

struct Pool<'a> {
    query: Query<'a>,
    count: usize,
    /// How many more repeats and invalid strings the current source may propose.
    refusals: usize,
    found: IndexSet<String>,
}

impl Pool<'_> {
    fn offer(&mut self, text: String) -> ControlFlow<()> {
        if self.found.len() >= self.count || self.refusals == 0 {
            return ControlFlow::Break(());
        }
        if self.query.admits(&text) && self.found.insert(text) {
            self.refusals = self.refusals.max(EXTRA_REFUSALS);
        } else {
            self.refusals -= 1;
        }
        ControlFlow::Continue(())
    }

    /// Goes through the lengths from the ordinary one up, and then down.
    fn enumerate(&mut self, repertoire: Repertoire, ordinary: usize) {
        self.refusals = self.found.len() + EXTRA_REFUSALS;
        let budget = FULL_BUDGET.saturating_add(self.count.saturating_mul(ordinary + 64));
        let mut search = StringSearch::new(&self.query.search_demands(), repertoire, budget);
        if !matches!(search.is_empty(), Ok(false)) {
            return;
        }
        let (own, automata) = (self.query.lengths(), search.lengths());
        let max = own.1.min(automata.1).min(MAX_TESTED_LENGTH);
        // A pattern such as `^a+$` has one string of each length; their total size must stay sane.
        let up = (ordinary..=max).take(4096);
        for length in up.chain((own.0..ordinary).rev()) {
            if !matches!(search.paths(length, |path| self.expand(path)), Ok(None)) {
                return;
            }
        }
    }

    /// Offers the strings of a path, in the order of an odometer.
    fn expand(&mut self, path: &Path) -> ControlFlow<()> {
        let wheels: Vec<_> =
            path.iter().flat_map(|&(class, count)| std::iter::repeat_n(class, count)).collect();
        let mut positions = vec![0; wheels.len()];
        let mut text: String = wheels.iter().map(|class| class[0]).collect();
        loop {
            self.offer(text.clone())?;
            let Some(turning) = (0..wheels.len()).rfind(|&i| positions[i] + 1 < wheels[i].len())
            else {
                return ControlFlow::Continue(());
            };
            positions[turning] += 1;
            positions[turning + 1..].fill(0);
            (turning..wheels.len()).for_each(|_| _ = text.pop());
            text.extend((turning..wheels.len()).map(|i| wheels[i][positions[i]]));
        }
    }
}
