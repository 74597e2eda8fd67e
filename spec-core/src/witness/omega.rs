//! Solves linear inequalities over the integers, exactly.
//!
//! This is Pugh's Omega test ("The Omega test: a fast and practical integer programming algorithm
//! for dependence analysis", 1991), which here also gives back a point.

use std::collections::BTreeMap;

use super::linear::{Bounds, Inequality, Var};
use super::{Budget, GaveUp};

const MAX_DEPTH: usize = 400;

type Solved = Result<bool, GaveUp>;

/// The limit of each sum of terms.
type Limits = BTreeMap<Vec<(Var, i128)>, i128>;

/// Whether the rows have a solution within the bounds. If so, `point` moves to one near it.
pub(super) fn solve(
    rows: &[&Inequality],
    bounds: &[Bounds],
    point: &mut [i128],
    budget: &mut Budget,
) -> Solved {
    let wanted: Vec<i128> =
        point.iter().zip(bounds).map(|(&at, bounds)| bounds.nearest(at)).collect();
    point.copy_from_slice(&wanted);
    // Elimination can multiply the rows, so only those that turn out to matter take part.
    let mut active: Vec<Inequality> = Vec::new();
    let mut is_bounded = vec![false; bounds.len()];
    while let Some(&broken) = rows.iter().find(|row| !row.holds_at(point)) {
        budget.spend(rows.len())?;
        for &(var, _) in &broken.terms {
            if !std::mem::replace(&mut is_bounded[var], true) {
                active.extend(bound_rows(var, bounds[var]));
            }
        }
        active.push(broken.clone());
        point.copy_from_slice(&wanted);
        if !(Elimination { point, budget, depth: 0 }).solve(active.clone())? {
            return Ok(false);
        }
        if !broken.holds_at(point) {
            return Err(GaveUp);
        }
    }
    Ok(true)
}

fn bound_rows(var: Var, Bounds { low, high }: Bounds) -> impl Iterator<Item = Inequality> {
    let low = (low > i128::MIN).then(|| Inequality { terms: vec![(var, -1)], limit: -low });
    let high = (high < i128::MAX).then(|| Inequality { terms: vec![(var, 1)], limit: high });
    low.into_iter().chain(high)
}

struct Elimination<'a> {
    /// What each variable would like to be, until it is given its value.
    point: &'a mut [i128],
    budget: &'a mut Budget,
    depth: usize,
}

impl Elimination<'_> {
    fn solve(&mut self, rows: Vec<Inequality>) -> Solved {
        self.depth += 1;
        let solved = if self.depth > MAX_DEPTH { Err(GaveUp) } else { self.reduce(rows) };
        self.depth -= 1;
        solved
    }

    fn reduce(&mut self, rows: Vec<Inequality>) -> Solved {
        self.budget.spend(rows.iter().map(|row| 1 + row.terms.len()).sum())?;
        let Some(limits) = self.tidy(rows)? else { return Ok(false) };
        // Shrinking one equality's factors can grow another's, so only the smallest is sure to end.
        let smallest = |terms: &[(Var, i128)]| terms.iter().map(|term| term.1.abs()).min();
        let mut equality: Option<Inequality> = None;
        for (terms, &limit) in limits.iter().filter(|(terms, _)| terms[0].1 > 0) {
            let opposite: Vec<(Var, i128)> =
                terms.iter().map(|&(var, factor)| (var, -factor)).collect();
            match limits.get(&opposite).map(|&other| limit.saturating_add(other)) {
                Some(..0) => return Ok(false),
                Some(0)
                    if equality
                        .as_ref()
                        .is_none_or(|row| smallest(terms) < smallest(&row.terms)) =>
                {
                    equality = Some(Inequality { terms: terms.clone(), limit })
                }
                _ => {}
            }
        }
        let rows: Vec<Inequality> =
            limits.into_iter().map(|(terms, limit)| Inequality { terms, limit }).collect();
        match (equality, easiest(&rows)) {
            (Some(equality), _) => self.substitute(&rows, &equality),
            (None, Some(var)) => self.project(&rows, var),
            (None, None) => Ok(true),
        }
    }

    /// The tightest limit of each sum that the bounds leave in doubt, unless a row is absurd.
    fn tidy(&self, rows: Vec<Inequality>) -> Result<Option<Limits>, GaveUp> {
        let rows = rows.into_iter().map(|row| Inequality::new(row.terms, row.limit).ok_or(GaveUp));
        let rows: Vec<Inequality> = rows.collect::<Result<_, _>>()?;
        let bounds = bounds_in(&rows, self.point.len());
        let mut limits = BTreeMap::new();
        for row in rows {
            match row.within(&bounds).filter(|_| row.terms.len() != 1) {
                Some(true) => {}
                Some(false) => return Ok(None),
                None => {
                    let limit = limits.entry(row.terms).or_insert(row.limit);
                    *limit = row.limit.min(*limit);
                }
            }
        }
        Ok(Some(limits))
    }

    /// Removes a variable by the equality or, as in Euclid's algorithm, shrinks its factors.
    fn substitute(&mut self, rows: &[Inequality], equality: &Inequality) -> Solved {
        let &(var, factor) =
            equality.terms.iter().rev().min_by_key(|term| term.1.abs()).ok_or(GaveUp)?;
        // The variable becomes `shift.limit - shift.terms`, plus itself if it stays.
        let stays = factor.abs() != 1;
        let others = equality.terms.iter().filter(|term| term.0 != var);
        let terms =
            others.map(|&(other, own)| (other, own.div_euclid(factor))).filter(|term| term.1 != 0);
        let shift = Inequality {
            terms: terms.collect(),
            limit: if stays { 0 } else { equality.limit * factor },
        };
        let replace = |row: &Inequality| {
            let mut replaced = row.combined(1, &shift, -row.factor(var))?;
            replaced.terms.retain(|term| stays || term.0 != var);
            Some(replaced)
        };
        let replaced = rows.iter().map(replace).collect::<Option<_>>().ok_or(GaveUp)?;
        let wanted = self.point[var];
        if !self.solve(replaced)? {
            return Ok(false);
        }
        let own = if stays { self.point[var] } else { 0 };
        let value =
            shift.sum_at(self.point).and_then(|sum| own.checked_add(shift.limit)?.checked_sub(sum));
        self.point[var] = value.unwrap_or(wanted);
        value.map(|_| true).ok_or(GaveUp)
    }

    /// Fourier-Motzkin elimination, with Pugh's dark shadow and splinters where it is not exact.
    fn project(&mut self, rows: &[Inequality], var: Var) -> Solved {
        let with = |sign: i128| rows.iter().filter(move |row| row.factor(var).signum() == sign);
        self.budget.spend(with(1).count() * with(-1).count())?;
        let shadow = |is_dark: bool| {
            let mut shadow: Vec<Inequality> = with(0).cloned().collect();
            for (lower, upper) in itertools::iproduct!(with(-1), with(1)) {
                let (a, b) = (upper.factor(var), -lower.factor(var));
                let mut row = lower.combined(a, upper, b)?;
                row.limit = row.limit.checked_sub(if is_dark {
                    (a - 1).checked_mul(b - 1)?
                } else {
                    0
                })?;
                shadow.push(row);
            }
            Some(shadow)
        };
        let wanted = self.point.to_vec();
        for is_dark in [false, true] {
            self.point.copy_from_slice(&wanted);
            let is_solved = self.solve(shadow(is_dark).ok_or(GaveUp)?)?;
            if is_solved && self.place(rows, var)? {
                return Ok(true);
            } else if !is_solved && !is_dark {
                return Ok(false);
            }
        }
        for on in splinters(rows, var, self.point.len())? {
            let back = on.combined(-1, &on, 0).ok_or(GaveUp)?;
            self.point.copy_from_slice(&wanted);
            if self.solve(rows.iter().cloned().chain([on, back]).collect())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives the variable the nearest value that the others leave room for, if there is one.
    fn place(&mut self, rows: &[Inequality], var: Var) -> Solved {
        let wanted = std::mem::take(&mut self.point[var]);
        let mut room = Bounds::OPEN;
        for row in rows.iter().filter(|row| row.factor(var) != 0) {
            let rest = row.sum_at(self.point).and_then(|sum| row.limit.checked_sub(sum));
            room.narrow(row.factor(var), rest.ok_or(GaveUp)?);
        }
        self.point[var] = room.nearest(wanted);
        Ok(!room.is_empty())
    }
}

/// Equalities, one of which holds in any solution outside the dark shadow: Pugh's, close to a
/// lower bound of the variable, or each value of the narrowest variable if those are fewer.
fn splinters(
    rows: &[Inequality],
    var: Var,
    width: usize,
) -> Result<impl Iterator<Item = Inequality>, GaveUp> {
    let steepest = rows.iter().map(|row| row.factor(var)).max().unwrap_or(1);
    let mut bands = Vec::new();
    for lower in rows.iter().filter(|row| row.factor(var) < 0) {
        let b = -lower.factor(var);
        bands.push((
            lower.clone(),
            (steepest.checked_mul(b).ok_or(GaveUp)? - steepest - b).div_euclid(steepest),
        ));
    }
    let count = bands.iter().fold(0_i128, |count, band| count.saturating_add(band.1 + 1));
    let bounded = bounds_in(rows, width).into_iter().enumerate();
    let bounded = bounded.filter_map(|(var, Bounds { low, high })| {
        Some((high.checked_sub(low).filter(|_| high < i128::MAX)?, var, high))
    });
    if let Some((span, var, high)) = bounded.min().filter(|narrowest| narrowest.0 < count) {
        bands = vec![(Inequality { terms: vec![(var, 1)], limit: high }, span)];
    }
    Ok(bands.into_iter().flat_map(|(edge, last)| {
        (0..=last).map(move |slack| Inequality {
            limit: edge.limit.saturating_sub(slack),
            ..edge.clone()
        })
    }))
}

fn bounds_in(rows: &[Inequality], width: usize) -> Vec<Bounds> {
    let mut bounds = vec![Bounds::OPEN; width];
    for row in rows {
        if let [(var, factor)] = row.terms[..] {
            bounds[var].narrow(factor, row.limit);
        }
    }
    bounds
}

/// The variable whose elimination is exact, if any is, and adds the fewest rows.
fn easiest(rows: &[Inequality]) -> Option<Var> {
    // For each variable and side: the rows, and their largest factor.
    let mut sides: BTreeMap<Var, [(usize, i128); 2]> = BTreeMap::new();
    for &(var, factor) in rows.iter().flat_map(|row| &row.terms) {
        let (count, largest) = &mut sides.entry(var).or_default()[usize::from(factor > 0)];
        (*count, *largest) = (*count + 1, factor.abs().max(*largest));
    }
    let cost =
        |[lower, upper]: &[(usize, i128); 2]| (lower.1.min(upper.1).max(1), lower.0 * upper.0);
    sides.iter().rev().min_by_key(|(_, sides)| cost(sides)).map(|(&var, _)| var)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(400))]

        #[test]
        fn agrees_with_trying_every_point(
            rows in prop::collection::vec((prop::collection::vec(-9..=9_i128, 3), -25..=25_i128, 0..4_i128), 1..5),
            wanted in prop::collection::vec(-9..=9_i128, 3),
        ) {
            // Narrow bands are where the real numbers have a solution and the integers may not.
            let rows: Vec<Inequality> = rows.into_iter().flat_map(|(factors, limit, width)| {
                let terms = factors.into_iter().enumerate().filter(|term| term.1 != 0).collect();
                let upper = Inequality { terms, limit };
                let lower = Inequality { limit: width * width - limit, ..upper.combined(-1, &upper, 0).unwrap() };
                [Some(upper), (width < 3).then_some(lower)].into_iter().flatten()
            }).collect();
            let fits = |point: &[i128]| rows.iter().all(|row| row.holds_at(point));
            let exists = (0..3).map(|_| -5..=5).multi_cartesian_product().any(|point| fits(&point));

            let (bounds, mut point) = ([Bounds { low: -5, high: 5 }; 3], wanted);
            let found = solve(&rows.iter().collect_vec(), &bounds, &mut point, &mut Budget::default());
            prop_assert_eq!(found, Ok(exists));
            prop_assert!(!exists || (fits(&point) && point.iter().all(|at| at.abs() <= 5)));
        }
    }
}
