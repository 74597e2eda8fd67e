//! Solves linear inequalities over the integers, exactly.
//!
//! This is Pugh's Omega test ("The Omega test: a fast and practical integer programming algorithm
//! for dependence analysis", 1991), which here also gives back a point.

use super::budget::{Budget, GaveUp};
use super::linear::{Bounds, Inequality, Var};

const MAX_DEPTH: usize = 400;

type Solved = Result<bool, GaveUp>;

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
        let width = self.point.len();
        let Some(rows) = tidy(rows, width)? else { return Ok(false) };
        let mut equalities = Vec::new();
        for row in rows.iter().filter(|row| row.terms[0].1 > 0) {
            match opposite(&rows, row).map(|other| row.limit.saturating_add(other.limit)) {
                Some(..0) => return Ok(false),
                Some(0) => equalities.push(row),
                _ => {}
            }
        }
        // Shrinking one equality's factors can grow another's, so only the smallest is sure to end.
        let smallest_factor = |row: &&Inequality| row.terms.iter().map(|term| term.1.abs()).min();
        if let Some(equality) = equalities.into_iter().min_by_key(smallest_factor) {
            return self.substitute(&rows, equality);
        }
        easiest(&rows, width).map_or(Ok(true), |var| self.project(&rows, var))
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
        let (mut lowers, mut uppers, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for row in rows {
            match row.factor(var) {
                0 => others.push(row),
                factor @ ..0 => lowers.push((row, -factor)),
                factor => uppers.push((row, factor)),
            }
        }
        let pairs = lowers.len() * uppers.len();
        self.budget.spend(pairs)?;
        let shadow = |is_dark: bool| {
            let mut shadow = Vec::with_capacity(others.len() + pairs);
            shadow.extend(others.iter().copied().cloned());
            for (&(lower, b), &(upper, a)) in itertools::iproduct!(&lowers, &uppers) {
                let margin = if is_dark { (a - 1).checked_mul(b - 1)? } else { 0 };
                let mut row = lower.combined(a, upper, b)?;
                row.limit = row.limit.checked_sub(margin)?;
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

/// In order, the tightest row for each sum that the bounds leave in doubt. `None` if one is absurd.
fn tidy(mut rows: Vec<Inequality>, width: usize) -> Result<Option<Vec<Inequality>>, GaveUp> {
    rows.iter_mut().try_for_each(Inequality::divide_out).ok_or(GaveUp)?;
    let bounds = bounds_in(&rows, width);
    let mut is_absurd = false;
    rows.retain(|row| {
        let verdict = if row.terms.len() == 1 { None } else { row.within(&bounds) };
        is_absurd |= verdict == Some(false);
        verdict.is_none()
    });
    if is_absurd {
        return Ok(None);
    }
    rows.sort_unstable();
    rows.dedup_by(|looser, tighter| looser.terms == tighter.terms);
    Ok(Some(rows))
}

/// The one among tidy rows that limits the same sum from the other side.
fn opposite<'r>(rows: &'r [Inequality], row: &Inequality) -> Option<&'r Inequality> {
    let negated = || row.terms.iter().map(|&(var, factor)| (var, -factor));
    let at = rows.binary_search_by(|other| other.terms.iter().copied().cmp(negated())).ok()?;
    Some(&rows[at])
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
fn easiest(rows: &[Inequality], width: usize) -> Option<Var> {
    /// The rows that limit a variable from one side.
    #[derive(Clone, Copy, Default)]
    struct Side {
        rows: usize,
        largest_factor: i128,
    }
    let mut sides = vec![[Side::default(); 2]; width];
    for row in rows {
        for &(var, factor) in &row.terms {
            let side = &mut sides[var][usize::from(factor > 0)];
            side.rows += 1;
            side.largest_factor = side.largest_factor.max(factor.abs());
        }
    }
    let cost = |&var: &Var| {
        let [lower, upper] = sides[var];
        (lower.largest_factor.min(upper.largest_factor).max(1), lower.rows * upper.rows)
    };
    (0..width).rev().filter(|&var| sides[var].iter().any(|side| side.rows > 0)).min_by_key(cost)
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
            let found = solve(&rows.iter().collect_vec(), &bounds, &mut point, &mut { Budget::FULL });
            prop_assert_eq!(found, Ok(exists));
            prop_assert!(!exists || (fits(&point) && point.iter().all(|at| at.abs() <= 5)));
        }
    }
}
