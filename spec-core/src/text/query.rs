//! Finds one string that meets a set of demands.

use std::ops::ControlFlow;

use itertools::Either;

use super::alphabet::{Repertoire, is_plain};
use super::regex::{CharSet, UNBOUNDED};
use super::search::{Demand, Exhausted, Path, StringSearch};
use super::shape::MAX_BUILT_LENGTH;
use super::{Found, Pattern, Shape, TextFormat, spell};

/// Steps for a search whose failure would cost a limit its test.
pub(super) const FULL_BUDGET: usize = 300_000;

/// Steps for a search that has something to fall back on.
pub(super) const MODEST_BUDGET: usize = 20_000;

/// Steps for a search that only adds variety.
const SMALL_BUDGET: usize = 5_000;

const ORDINARY_LENGTH: usize = 8;

/// Automata can be loose, so a path may fail the real check. This many are tried at each length.
const PATHS_PER_LENGTH: usize = 8;

/// The real check may backtrack, at a cost that grows with each length tried.
const MAX_LENGTHS_REFUSED: usize = 4;

/// Which of the possible lengths is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Aim {
    Shortest,
    Longest,
    /// A short one, with a string that reads well.
    Natural,
}

#[derive(Debug, Clone)]
pub(super) struct Query<'a> {
    pub demands: Vec<Demand<'a>>,
    pub format: Option<TextFormat>,
    pub min: usize,
    pub max: usize,
    pub budget: usize,
}

impl<'a> Query<'a> {
    pub fn valid(shape: &'a Shape) -> Self {
        let (min, max) = shape.lengths();
        let demands = shape.patterns.iter().map(|pattern| (pattern, true)).collect();
        Self { demands, format: shape.format, min, max, budget: FULL_BUDGET }
    }

    /// For strings that are valid but for their length.
    pub fn any_length(shape: &'a Shape) -> Self {
        Self { min: 0, max: UNBOUNDED, ..Self::valid(shape) }
    }

    pub fn within(&self, min: usize, max: usize) -> Self {
        Self { min: self.min.max(min), max: self.max.min(max), ..self.clone() }
    }

    /// A cheap search for a plain string that also matches `guide`.
    pub fn guided_by(&self, guide: &Pattern) -> Option<String> {
        // Each lookahead doubles the number of states.
        let budget = SMALL_BUDGET << guide.lookaheads().saturating_sub(4).min(6);
        let mut query: Query = Query { budget, ..self.clone() };
        query.demands.push((guide, true));
        query.plain(Aim::Shortest)
    }

    /// Whether the text meets the demands, and no validator would doubt its format.
    pub fn admits(&self, text: &str) -> bool {
        (self.min..=self.max).contains(&text.chars().count())
            && self.demands.iter().all(|(pattern, wanted)| pattern.is_match(text) == *wanted)
            && self.format.is_none_or(|format| {
                format.valid_examples().iter().any(|example| example.0 == text)
                    || format.accepts(text) && format.cautious_pattern().is_match(text)
            })
    }

    pub fn shortest(&self) -> Found {
        self.find(Aim::Shortest)
    }

    pub fn longest(&self) -> Found {
        self.find(Aim::Longest)
    }

    /// A string as a person might type it, away from the length limits where there is room.
    pub fn ordinary(&self) -> Found {
        let examples = self.format.iter().flat_map(|format| format.valid_examples());
        let mut ready: Vec<_> = examples.map(|example| example.0.to_owned()).collect();
        let drafts = self.required().filter_map(|pattern| spell::ordinary(pattern.root()));
        let (shortest, longest) = self.lengths();
        ready.extend(drafts.filter(|text| text.len() > self.min || shortest == longest));
        let length = self.ordinary_length();
        ready.extend(self.format.and_then(|format| format.of_length(length.min(MAX_BUILT_LENGTH))));
        ready.retain(|text| !text.is_empty() && is_plain(text) && self.admits(text));
        if let Some(text) = ready.into_iter().next() {
            return Found::Text(text);
        }
        let longer = self.within(length, UNBOUNDED).find(Aim::Natural);
        if matches!(&longer, Found::Text(text) if is_plain(text)) {
            return longer;
        }
        match (longer, self.within(0, length.saturating_sub(1)).longest()) {
            (Found::Text(text), Found::Text(shorter)) if shorter.is_empty() => Found::Text(text),
            (_, Found::Text(text)) | (Found::Text(text), _) => Found::Text(text),
            (Found::Impossible, Found::Impossible) => Found::Impossible,
            _ => Found::Unknown,
        }
    }

    /// Two steps from each limit, which have tests of their own, or else halfway between them.
    fn ordinary_length(&self) -> usize {
        let (min, max) = (self.min.saturating_add(2), self.max.saturating_sub(2));
        if min <= max {
            return ORDINARY_LENGTH.clamp(min, max);
        }
        self.min.checked_add(self.max).map_or(self.min, |sum| sum.div_ceil(2))
    }

    /// The demands that a search must meet, the format's among them.
    pub fn search_demands(&self) -> Vec<Demand<'a>> {
        let format = self.format.map(|format| (format.cautious_pattern(), true));
        self.demands.iter().copied().chain(format).collect()
    }

    /// The length limits, narrowed by those of the patterns and the format.
    pub fn lengths(&self) -> (usize, usize) {
        let bounds = self.required().map(Pattern::lengths).chain(self.format.map(|f| f.lengths()));
        bounds.fold((self.min, self.max), |a, b| (a.0.max(b.0), a.1.min(b.1)))
    }

    fn required(&self) -> impl Iterator<Item = &'a Pattern> {
        self.demands.iter().filter(|demand| demand.1).map(|demand| demand.0)
    }

    fn find(&self, aim: Aim) -> Found {
        let (min, max) = self.lengths();
        if min > max {
            return Found::Impossible;
        }
        if let Some(text) = self.plain(aim) {
            return Found::Text(text);
        }
        if self.format.is_none() {
            return self.search(&self.demands, aim, Repertoire::Unicode(1));
        }
        // The cautious pattern leaves valid strings out, so only the rest can give a proof.
        match (Self { format: None, ..self.within(min, max) }).shortest() {
            Found::Impossible => Found::Impossible,
            Found::Text(_) | Found::Unknown => Found::Unknown,
        }
    }

    /// Tries each way of making a string, short of a search through all of Unicode.
    fn plain(&self, aim: Aim) -> Option<String> {
        let (min, max) = self.lengths();
        let max = max.min(MAX_BUILT_LENGTH);
        if min > max {
            return None;
        }
        let target = if aim == Aim::Longest { max } else { min };
        let stretched = self.format.and_then(|format| format.of_length(target));
        if let Some(text) = stretched.filter(|text| self.admits(text)) {
            return Some(text);
        }
        if let Some(usual) = self.format.and_then(TextFormat::usual_pattern) {
            let demands = [self.search_demands(), vec![(usual, true)]].concat();
            if let Found::Text(text) = self.search(&demands, aim, Repertoire::Plain) {
                return Some(text);
            }
        }
        // Spelling follows the backreferences and large counts that automata only approximate.
        let irregular = self.required().filter(|pattern| !pattern.is_regular());
        let drafts = irregular.flat_map(|pattern| spell::sized(pattern.root(), target));
        let mut texts: Vec<_> = drafts.filter(|text| self.admits(text)).collect();
        let mut demands = self.search_demands();
        let mut found = self.search(&demands, aim, Repertoire::Plain).text();
        // A loose automaton that must refuse loses strings. Without it, only the real check is left.
        if found.is_none() && demands.iter().any(loses_strings) {
            demands.retain(|demand| !loses_strings(demand));
            found = self.search(&demands, aim, Repertoire::Plain).text();
        }
        texts.extend(found);
        match aim {
            Aim::Longest => texts.into_iter().max_by_key(|text| text.chars().count()),
            Aim::Shortest | Aim::Natural => {
                texts.into_iter().min_by_key(|text| text.chars().count())
            }
        }
    }

    /// `Impossible` speaks only of the repertoire, and of the cautious part of the format.
    fn search(&self, demands: &[Demand], aim: Aim, repertoire: Repertoire) -> Found {
        // Where paths may fail the real check, going on for long seldom helps.
        let is_exact = self.demands.iter().all(|(pattern, _)| pattern.is_regular());
        let budget = if is_exact { self.budget } else { self.budget.min(MODEST_BUDGET) };
        let mut search = StringSearch::new(demands, repertoire, budget);
        let (own, automata) = (self.lengths(), search.lengths());
        let (min, max) = (own.0.max(automata.0), own.1.min(automata.1));
        // The alphabet holds only samples of each Unicode property.
        let mut sets = demands.iter().flat_map(|(pattern, _)| pattern.sets());
        let is_complete = !demands.iter().any(loses_strings) && !sets.any(CharSet::has_properties);
        match self.scan(&mut search, min, max, aim) {
            Ok(Some(text)) => Found::Text(text),
            Ok(None) if is_complete => Found::Impossible,
            _ => Found::Unknown,
        }
    }

    /// `None` means that the automata have no path of any of the lengths.
    fn scan(
        &self,
        search: &mut StringSearch,
        min: usize,
        max: usize,
        aim: Aim,
    ) -> Result<Option<String>, Exhausted> {
        let tested = min..=max.min(MAX_BUILT_LENGTH);
        let lengths = match aim {
            Aim::Longest => Either::Left(tested.rev()),
            Aim::Shortest | Aim::Natural => Either::Right(tested),
        };
        let mut lengths_refused = 0;
        for (tried, length) in lengths.enumerate() {
            if tried == 4 && search.is_empty()? {
                return Ok(None);
            }
            if aim != Aim::Longest && lengths_refused == 0 && search.rules_out_longer(tried)? {
                return Ok(None);
            }
            let mut refused = 0;
            let found = search.paths(length, |path| {
                let text = self.realize(path, aim == Aim::Natural && length <= 64);
                refused += usize::from(text.is_none());
                if text.is_some() || refused == PATHS_PER_LENGTH {
                    return ControlFlow::Break(text);
                }
                ControlFlow::Continue(())
            });
            if let Some(text) = found?.flatten() {
                return Ok(Some(text));
            }
            search.spend(1 + refused * (length + 100))?;
            lengths_refused += usize::from(refused > 0);
            if lengths_refused == MAX_LENGTHS_REFUSED && self.format.is_none() {
                return Err(Exhausted);
            }
        }
        let is_covered = max <= MAX_BUILT_LENGTH || min > max;
        if lengths_refused == 0 && is_covered { Ok(None) } else { Err(Exhausted) }
    }

    /// A string of the path: in runs, or with its letters varied, whichever passes.
    fn realize(&self, path: &Path, prefers_varied: bool) -> Option<String> {
        let spell = |is_varied| {
            let mut text = String::new();
            for &(class, count) in path {
                if is_varied {
                    let alike = class.iter().take_while(|c| c.is_alphanumeric()).count().max(1);
                    text.extend(class[..alike].iter().cycle().skip(text.len() % alike).take(count));
                } else {
                    text.push_str(&class[0].encode_utf8(&mut [0; 4]).repeat(count));
                }
            }
            text
        };
        [prefers_varied, !prefers_varied].into_iter().map(spell).find(|text| self.admits(text))
    }
}

fn loses_strings(&(pattern, wanted): &Demand) -> bool {
    !wanted && !pattern.is_regular()
}
