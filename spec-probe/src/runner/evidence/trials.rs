//! Sets a tool's refusals of valid input against the valid input that it accepted.

use std::collections::{BTreeMap, BTreeSet};

use super::Refusal;
use super::marks::reports_absence;
use super::parts::{Part, Standing};

/// Made-up text shorter than this may be in a message by chance.
const SHORTEST_QUOTE: usize = 4;

/// One valid input, and the error that it got, if any.
pub(super) struct Trial<'a> {
    pub parts: Vec<Part>,
    pub refusal: Option<&'a Refusal>,
}

/// Why a refusal is a fault.
#[derive(Clone)]
pub(super) enum Fault<'a> {
    /// The error says that the parameters are invalid, and no made-up text can be meant.
    InvalidParams,
    /// A value at a limit is never accepted, unlike most values inside it. Where an input holds
    /// several, as an array's items may, any of them can be the cause.
    Limits(Vec<&'a Part>),
    /// A value that the schema names is never accepted, unlike others.
    Named(&'a Part),
    /// Each value is accepted by itself, and one pair explains every such refusal.
    Pair(&'a Part, &'a Part),
}

/// The fault of each trial that has one.
pub(super) fn weigh<'a>(trials: &'a [Trial]) -> Vec<Option<Fault<'a>>> {
    let record = Record::new(trials);
    let mut faults: Vec<_> = trials.iter().map(|trial| record.fault(trial)).collect();
    let unexplained: Vec<_> = (0..trials.len())
        .filter(|&at| {
            let Trial { parts, refusal } = &trials[at];
            refusal.is_some_and(|refusal| !is_about_data(refusal, parts))
                && parts.iter().all(|part| record.accepted.contains(part))
        })
        .collect();
    if let Some(pair) = common_pair(trials, &unexplained) {
        for at in unexplained {
            faults[at].get_or_insert_with(|| pair.clone());
        }
    }
    faults
}

struct Record<'a> {
    accepted: BTreeSet<&'a Part>,
    /// By path and keyword.
    broken_limits: BTreeSet<(&'a str, Standing)>,
}

impl<'a> Record<'a> {
    fn new(trials: &'a [Trial]) -> Record<'a> {
        let successes = trials.iter().filter(|trial| trial.refusal.is_none());
        let accepted: BTreeSet<_> = successes.flat_map(|trial| &trial.parts).collect();
        let mut limits = BTreeMap::new();
        for part in trials.iter().flat_map(|trial| &trial.parts) {
            if let Standing::Limit(_) = part.standing {
                *limits.entry((&*part.path, part.standing)).or_default() |= accepted.contains(part);
            }
        }
        let broken_limits = limits
            .into_iter()
            .filter(|&(limit, is_met): &(_, bool)| {
                !is_met && inside_works(limit, trials, &accepted)
            })
            .map(|(limit, _)| limit)
            .collect();
        Record { accepted, broken_limits }
    }

    fn fault(&self, trial: &'a Trial) -> Option<Fault<'a>> {
        let refusal = trial.refusal.filter(|refusal| !reports_absence(&refusal.text))?;
        let strangers: Vec<_> =
            trial.parts.iter().filter(|part| !self.accepted.contains(part)).collect();
        let is_broken = |part: &Part| self.broken_limits.contains(&(&*part.path, part.standing));
        // A guess that never worked is the likelier cause, unless it is a part of the suspect.
        let stands_alone = |suspect: &Part| {
            strangers.iter().all(|other| {
                other.is_related_to(suspect)
                    || other.standing == Standing::Named
                    || is_broken(other)
            })
        };
        let mut suspects = strangers.iter().copied().filter(|part| stands_alone(part));
        let is_named = |part: &&Part| part.standing == Standing::Named;
        let has_data = !self.accepted.is_empty();
        let limits: Vec<_> = suspects.clone().filter(|part| is_broken(part)).collect();
        if has_data && !limits.is_empty() {
            Some(Fault::Limits(limits))
        } else if is_about_data(refusal, &trial.parts) {
            None
        } else if let Some(part) = suspects.find(is_named).filter(|_| has_data) {
            Some(Fault::Named(part))
        } else {
            let has_text = strangers.iter().any(|part| part.free_text().is_some());
            (refusal.blames_parameters && !has_text).then_some(Fault::InvalidParams)
        }
    }
}

/// Whether the tool takes most of the values inside a limit. If not, they stand for things, like
/// ids or pages, and the limit is only one more thing that is not there.
fn inside_works(limit: (&str, Standing), trials: &[Trial], accepted: &BTreeSet<&Part>) -> bool {
    let (path, standing) = limit;
    let is_limit = |part: &Part| part.path == path && part.standing == standing;
    let is_inside = |part: &&Part| {
        part.path == path && part.standing == Standing::Guess && !part.value.is_empty()
    };
    let apart = trials.iter().filter(|trial| !trial.parts.iter().any(is_limit));
    let inside: BTreeSet<_> = apart.flat_map(|trial| &trial.parts).filter(is_inside).collect();
    if inside.is_empty() {
        return !matches!(standing, Standing::Limit("minLength" | "maxLength"));
    }
    2 * inside.intersection(accepted).count() > inside.len()
}

/// The error says that something is not there, or quotes the input's made-up text.
fn is_about_data(refusal: &Refusal, parts: &[Part]) -> bool {
    let mut texts = parts.iter().filter_map(Part::free_text);
    reports_absence(&refusal.text)
        || texts.any(|text| text.len() >= SHORTEST_QUOTE && refusal.text.contains(text))
}

/// A rule between two parameters, like `start <= end`, refuses many pairs and so has none.
fn common_pair<'a>(trials: &'a [Trial], refused: &[usize]) -> Option<Fault<'a>> {
    let holds = |trial: &Trial, part: &Part| trial.parts.binary_search(part).is_ok();
    let shared: Vec<_> = trials[*refused.first()?]
        .parts
        .iter()
        .filter(|part| part.standing != Standing::Guess)
        .filter(|part| refused.iter().all(|&at| holds(&trials[at], part)))
        .collect();
    let works = |a: &Part, b: &Part| {
        trials.iter().any(|trial| trial.refusal.is_none() && holds(trial, a) && holds(trial, b))
    };
    let mut pairs = shared
        .iter()
        .enumerate()
        .flat_map(|(at, &a)| shared[at + 1..].iter().map(move |&b| (a, b)));
    pairs.find(|(a, b)| !works(a, b)).map(|(a, b)| Fault::Pair(a, b))
}
