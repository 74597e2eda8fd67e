//! Refusals of values that each work in other cases: a faulty pair, or a rule between parameters.

use std::collections::BTreeMap;

use super::history::{ToolHistory, Trial};
use super::parts::{Part, Standing};

/// How many values of one input are tried in pairs.
const MOST_PARTS: usize = 64;
/// Two refused pairs among no more than this many are a rule, such as `from != to`.
const SMALL_TABLE: usize = 6;

pub(super) type Pair<'a> = [&'a Part; 2];

enum Cause<'a> {
    /// One or two pairs explain every such refusal.
    Pairs(Vec<Pair<'a>>),
    /// One number must be below another.
    Order(Order<'a>),
    /// Some other rule, which could explain any refusal in the same words.
    Rule,
}

struct Order<'a> {
    low: &'a str,
    high: &'a str,
    is_strict: bool,
}

impl Order<'_> {
    fn is_broken_by(&self, trial: &Trial) -> bool {
        let number = |path| trial.at(path).find_map(Part::number);
        let numbers = number(self.low).zip(number(self.high));
        numbers.is_some_and(|(low, high)| low > high || (self.is_strict && low == high))
    }
}

/// The cause of each pattern of error that such refusals have.
pub(super) struct Combinations<'a>(BTreeMap<&'a str, Cause<'a>>);

impl<'a> Combinations<'a> {
    pub fn new(history: &'a ToolHistory) -> Combinations<'a> {
        let mut groups = BTreeMap::<&str, Vec<_>>::new();
        for trial in history.trials.iter().filter(|trial| history.unproven(trial).next().is_none())
        {
            if let Some(error) = &trial.error {
                groups.entry(error).or_default().push(trial);
            }
        }
        let causes = groups.into_iter().map(|(pattern, refused)| {
            let pairs = faulty_pairs(history, &refused).map(Cause::Pairs);
            let cause = pairs.or_else(|| order(history, &refused).map(Cause::Order));
            (pattern, cause.unwrap_or(Cause::Rule))
        });
        Combinations(causes.collect())
    }

    /// Whether a rule between parameters may be why the trial was refused.
    pub fn excuses(&self, trial: &Trial, error: &str) -> bool {
        match self.0.get(error) {
            Some(Cause::Rule) => true,
            Some(Cause::Order(order)) => order.is_broken_by(trial),
            Some(Cause::Pairs(_)) | None => false,
        }
    }

    pub fn pair(&self, trial: &Trial, error: &str) -> Option<Pair<'a>> {
        let Cause::Pairs(pairs) = self.0.get(error)? else { return None };
        pairs.iter().copied().find(|&pair| holds(trial, pair))
    }
}

fn holds(trial: &Trial, [a, b]: Pair) -> bool {
    trial.holds(a) && trial.holds(b)
}

/// A few pairs of values that account for all of these refusals. If it takes many, the cause is
/// likelier a rule between the parameters, and this gives `None`.
fn faulty_pairs<'a>(history: &'a ToolHistory, refused: &[&'a Trial]) -> Option<Vec<Pair<'a>>> {
    if let Some(&pair) = common_pairs(history, refused).first() {
        return Some(vec![pair]);
    }
    let firsts = common_pairs(history, refused.get(..1)?);
    let covers = firsts.into_iter().take(MOST_PARTS).flat_map(|first| {
        let rest: Vec<_> = refused.iter().copied().filter(|it| !holds(it, first)).collect();
        common_pairs(history, &rest).into_iter().map(move |second| [first, second])
    });
    let paths = |pair: Pair<'a>| pair.map(|part| &part.path);
    // Pairs of the same two parameters are the simplest account, so it is the one to judge.
    let [first, second] = covers.min_by_key(|&[first, second]| paths(first) != paths(second))?;
    let table: usize = paths(first).iter().map(|path| history.accepted_at(path).count()).product();
    (paths(first) != paths(second) || table > SMALL_TABLE).then(|| vec![first, second])
}

/// The pairs of named values and limits that all of these trials hold, and no accepted one.
fn common_pairs<'a>(history: &ToolHistory, refused: &[&'a Trial]) -> Vec<Pair<'a>> {
    let Some(first) = refused.first() else { return Vec::new() };
    let shared: Vec<_> = (first.parts.iter())
        .filter(|part| matches!(part.standing, Standing::Named | Standing::Limit(_)))
        .filter(|part| refused.iter().all(|trial| trial.holds(part)))
        .take(MOST_PARTS)
        .collect();
    let pairs = shared.iter().enumerate();
    let pairs = pairs.flat_map(|(at, &a)| shared[at + 1..].iter().map(move |&b| [a, b]));
    pairs.filter(|[a, b]| !history.accepts_together(a, b)).collect()
}

/// An order of two numbers that all of these trials break, and no accepted one.
fn order<'a>(history: &ToolHistory, refused: &[&'a Trial]) -> Option<Order<'a>> {
    let numbers = refused.first()?.parts.iter().filter(|part| part.number().is_some());
    let paths: Vec<_> = numbers.map(|part| part.path.as_str()).take(MOST_PARTS).collect();
    let pairs = paths.iter().flat_map(|&low| paths.iter().map(move |&high| (low, high)));
    let mut orders = pairs
        .filter(|(low, high)| low != high)
        .flat_map(|(low, high)| [true, false].map(|is_strict| Order { low, high, is_strict }));
    orders.find(|order| {
        refused.iter().all(|trial| order.is_broken_by(trial))
            && !history.successes().any(|trial| order.is_broken_by(trial))
    })
}
