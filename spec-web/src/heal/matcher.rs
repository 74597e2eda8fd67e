//! Finds the elements of an old page in a new one, each at most once.
//!
//! A pair needs a reason of its own. Standing in the same place or being the only one left is
//! none, for that is just how a new field looks that replaces a removed one.

use std::collections::BTreeMap;

use super::evidence::{FAIR, STRONG, WordWeights};
use super::objection::{self, Objection};
use super::profile::{Channel, Profile};
use crate::page::{Element, Family};

/// By how much a pair's score must beat that of every other pair for either of its elements.
const MARGIN: f64 = 0.25;
/// The worth of having the same element before or after it. Both together reach the margin.
const NEIGHBOUR: f64 = 0.15;
/// The votes of an element that has not changed, and of a pair that is only possible.
const UNCHANGED: f64 = 4.0;
const FAINT: f64 = 0.001;
const MOST_CANDIDATES: usize = 5;

/// What became of an old element. The numbers are indices of new elements.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Match {
    Found(usize),
    /// It is one of these, best first, or none of them.
    Ambiguous(Vec<usize>),
    Gone,
}

struct Pair {
    old: usize,
    new: usize,
    naming: f64,
    score: f64,
    has_objection: bool,
    /// Whether it has reason enough to be taken if it has no rival.
    is_sure: bool,
}

/// One match for each of `old`. The more of the old page that holds, the safer they are: an
/// element that was there before takes its own place, and so cannot be taken for a removed one.
pub(super) fn match_elements(old: &[&Element], new: &[&Element]) -> Vec<Match> {
    let mut found: Vec<_> = old.iter().map(|element| unchanged(element, new)).collect();
    let old: Vec<_> = old.iter().map(|element| Profile::new(element)).collect();
    let new: Vec<_> = new.iter().map(|element| Profile::new(element)).collect();
    let mut pairs = open_pairs(&old, &new, &found);
    judge_by_forms(&mut pairs, &old, &new, &found);
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));

    while let Some(pair) = pairs.iter().find(|pair| pair.is_sure && !has_rival(pair, &pairs)) {
        let (from, to) = (pair.old, pair.new);
        found[from] = Some(to);
        pairs.retain(|other| other.old != from && other.new != to);
    }
    let to_match = |(at, found): (usize, Option<usize>)| {
        let candidates = pairs.iter().filter(|pair| pair.old == at).map(|pair| pair.new);
        let candidates: Vec<_> = candidates.take(MOST_CANDIDATES).collect();
        match found {
            Some(new) => Match::Found(new),
            None if candidates.is_empty() => Match::Gone,
            None => Match::Ambiguous(candidates),
        }
    };
    found.into_iter().enumerate().map(to_match).collect()
}

fn unchanged(old: &Element, new: &[&Element]) -> Option<usize> {
    fn identity(it: &Element) -> ([&String; 9], bool) {
        let Element { css, kind, label, text, name, id, placeholder, href, context, .. } = it;
        ([css, kind, label, text, name, id, placeholder, href, context], it.hidden)
    }
    new.iter().position(|new| !old.css.is_empty() && identity(old) == identity(new))
}

/// Every pair of elements that have not found their place and could be the same.
fn open_pairs(old: &[Profile], new: &[Profile], found: &[Option<usize>]) -> Vec<Pair> {
    let weights = WordWeights::new(old);
    let (old_sides, new_sides) = (neighbours(old), neighbours(new));
    let free: Vec<_> = (0..new.len()).filter(|&at| !found.contains(&Some(at))).collect();
    let mut pairs = Vec::new();
    for (from, before) in old.iter().enumerate().filter(|(at, _)| found[*at].is_none()) {
        for (to, after) in free.iter().map(|&at| (at, &new[at])) {
            let objection = objection::between(before, after);
            if objection == Objection::Veto {
                continue;
            }
            let evidence = weights.weigh(before, after);
            let stays_in_form = before.element.form.is_some() && after.element.form.is_some();
            let is_alike =
                before.element.kind == after.element.kind && before.is_link == after.is_link;
            if evidence.naming == 0.0 && !(is_alike || stays_in_form && before.submits()) {
                continue;
            }
            let sides = old_sides[from].iter().zip(&new_sides[to]);
            let same_sides =
                sides.filter(|(ours, theirs)| ours.is_some() && ours == theirs).count();
            let same_shape = before.has_marked_shape() && before.has_shape_of(after);
            let has_objection = objection == Objection::Weak;
            pairs.push(Pair {
                old: from,
                new: to,
                naming: evidence.naming,
                score: evidence.score + NEIGHBOUR * same_sides as f64,
                has_objection,
                is_sure: !has_objection
                    && evidence.naming >= if same_shape { FAIR } else { STRONG },
            });
        }
    }
    pairs
}

/// The labels of the elements just before and just after each, where they are known.
fn neighbours<'a>(all: &[Profile<'a>]) -> Vec<[Option<&'a str>; 2]> {
    let labels: BTreeMap<_, _> =
        all.iter().map(|it| (it.element.position, it.element.label.as_str())).collect();
    let label =
        |position: Option<usize>| labels.get(&position?).copied().filter(|it| !it.is_empty());
    let positions = all.iter().map(|it| it.element.position);
    positions.map(|at| [label(at.checked_sub(1)), label(at.checked_add(1))]).collect()
}

/// Adds what only whole forms show.
fn judge_by_forms(pairs: &mut [Pair], old: &[Profile], new: &[Profile], found: &[Option<usize>]) {
    // Each old form's fields vote for the new form that it became.
    let settled = found.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?, UNCHANGED)));
    let vote = |pair: &Pair| (pair.old, pair.new, if pair.is_sure { pair.score } else { FAINT });
    let open = pairs.iter().map(vote);
    let mut votes: BTreeMap<usize, BTreeMap<usize, f64>> = BTreeMap::new();
    for (from, to, score) in settled.chain(open) {
        if let (Some(before), Some(after)) = (old[from].element.form, new[to].element.form)
            && old[from].family != Family::Pressed
        {
            *votes.entry(before).or_default().entry(after).or_default() += score;
        }
    }
    for (before, votes) in votes {
        let Some((after, support)) = votes.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            continue;
        };
        let (old_form, new_form) = (members(old, before), members(new, after));
        let is_reworded = is_reworded(&old_form, &new_form);
        let senders = |form: &[&Profile]| form.iter().filter(|it| it.submits()).count();
        let is_same_form = is_reworded || support >= STRONG;
        let has_one_sender = is_same_form && senders(&old_form) == 1 && senders(&new_form) == 1;

        for pair in pairs.iter_mut().filter(|pair| old[pair.old].element.form == Some(before)) {
            let (ours, theirs) = (&old[pair.old], &new[pair.new]);
            if theirs.element.form == Some(after) {
                let sends = has_one_sender && ours.submits() && theirs.submits();
                let fits =
                    is_reworded && ours.family != Family::Pressed && ours.has_shape_of(theirs);
                pair.is_sure |= (sends || fits) && !pair.has_objection;
                pair.score += if sends { 1.0 } else { 0.3 };
            } else if is_same_form && (theirs.element.form.is_some() || pair.naming < STRONG) {
                pair.is_sure = false;
            }
        }
    }
}

fn members<'a>(all: &'a [Profile<'a>], form: usize) -> Vec<&'a Profile<'a>> {
    all.iter().filter(|it| it.element.form == Some(form) && it.family != Family::Hidden).collect()
}

/// Whether a form has the same fields by shape but hardly any of its labels, as when it is
/// translated. New words then do not suggest a new field, and shapes may be trusted.
fn is_reworded(old: &[&Profile], new: &[&Profile]) -> bool {
    let is_field = |it: &&Profile| it.family != Family::Pressed;
    let (old, new): (Vec<_>, Vec<_>) = (
        old.iter().copied().filter(is_field).collect(),
        new.iter().copied().filter(is_field).collect(),
    );
    let count = |form: &[&Profile], field: &Profile| {
        form.iter().filter(|it| it.has_shape_of(field)).count()
    };
    let keeps_label =
        |field: &&&Profile| new.iter().any(|it| it.element.label == field.element.label);
    old.len() >= 3
        && old.len() == new.len()
        && old.iter().all(|field| {
            count(&old, field) == count(&new, field) && !field.words(Channel::Label).is_empty()
        })
        && old.iter().filter(keeps_label).count() * 3 <= old.len()
}

fn has_rival(pair: &Pair, pairs: &[Pair]) -> bool {
    let close = pairs.iter().take_while(|other| other.score > pair.score - MARGIN);
    let mut rivals = close.filter(|other| (other.old == pair.old) != (other.new == pair.new));
    rivals.any(|other| other.is_sure || other.naming >= pair.naming)
}
