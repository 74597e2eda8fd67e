//! Searches for a family of a higher strength, where no formula gives a small one.
//!
//! A *clash* is a set of columns that is dependent in every block. The search makes one good block,
//! and then adds shuffled copies of it. After each, columns that clash move to the points where they
//! clash least.

use itertools::Itertools;

use super::family::Family;
use super::space::{Point, Space};
use crate::cover::CoverError;
use crate::cover::meter::Meter;
use crate::random::Random;

/// The shuffles of the first block from which a new one is chosen, if there is time.
const SHUFFLES: usize = 120;
/// For each column, the clashes that count as few.
const FEW_CLASHES: usize = 2;
/// For each column, the moves without gain that end a short search, and a long one.
const PATIENCE: (usize, usize) = (30, 400);
/// A move is made one time in this many for each clash that it adds.
const RELUCTANCE: usize = 6;

#[derive(Clone)]
struct Block {
    /// For each column.
    points: Vec<Point>,
    /// For each stem, where one more column would be dependent on it.
    planes: Vec<Point>,
}

pub(super) struct Hashing<'a, 'm> {
    space: Space<'a>,
    /// How many of the space's points may be used.
    choices: usize,
    /// The sets of one column fewer than the strength, and for each column those that have it.
    stems: Vec<Vec<usize>>,
    stems_with: Vec<Vec<usize>>,
    blocks: Vec<Block>,
    random: &'a mut Random,
    meter: &'a mut Meter<'m>,
}

impl<'a, 'm> Hashing<'a, 'm> {
    pub fn new(
        (space, choices): (Space<'a>, usize),
        (columns, strength): (usize, usize),
        random: &'a mut Random,
        meter: &'a mut Meter<'m>,
    ) -> Self {
        let stems = (0..columns).combinations(strength - 1).collect_vec();
        let mut stems_with = vec![Vec::new(); columns];
        for (number, stem) in stems.iter().enumerate() {
            stem.iter().for_each(|&column| stems_with[column].push(number));
        }
        Hashing { space, choices, stems, stems_with, blocks: Vec::new(), random, meter }
    }

    /// Families of up to `most_blocks`: one without a clash, and before it one with few, which a few
    /// more rows may complete. Each number of blocks gets about so many `steps`.
    pub fn search(mut self, most_blocks: usize, steps: u64) -> Result<Vec<Family>, CoverError> {
        let columns = self.stems_with.len();
        let mut families = Vec::new();
        while self.blocks.len() < most_blocks {
            let clashes = self.add_block(steps / 8)?;
            // A long search is for the last clashes. The first block only has to be good.
            let clashes = self.improve(clashes, PATIENCE.0 * columns, steps / 4)?;
            let is_near = clashes <= FEW_CLASHES * columns;
            let clashes =
                if is_near { self.improve(clashes, PATIENCE.1 * columns, steps)? } else { clashes };
            if is_near {
                let vectors = |column: usize| {
                    self.blocks
                        .iter()
                        .map(|it| self.space.points[usize::from(it.points[column])])
                        .collect()
                };
                families.push((0..columns).map(vectors).collect());
            }
            if clashes == 0 {
                break;
            }
        }
        Ok(families)
    }

    /// Returns the clashes that are left.
    fn add_block(&mut self, steps: u64) -> Result<usize, CoverError> {
        let (columns, end) = (self.stems_with.len(), self.meter.spent() + steps);
        let mut best: Option<(usize, Block)> = None;
        for _ in 0..if self.blocks.is_empty() { 1 } else { SHUFFLES } {
            let mut points = match self.blocks.first() {
                Some(first) => first.points.clone(),
                None => (0..columns).map(|_| self.random.below(self.choices) as Point).collect(),
            };
            self.random.shuffle(&mut points);
            let through =
                |stem: &Vec<usize>| self.space.plane_through(stem.iter().map(|&it| points[it]));
            let planes = self.stems.iter().map(through).collect();
            self.blocks.push(Block { points, planes });
            let later = |(number, stem): (usize, &Vec<usize>)| {
                (stem[stem.len() - 1] + 1..columns)
                    .filter(|&it| self.covering(number, it).next().is_none())
                    .count()
            };
            let clashes = self.stems.iter().enumerate().map(later).sum();
            let block = self.blocks.pop().filter(|_| best.as_ref().is_none_or(|it| clashes < it.0));
            best = block.map(|block| (clashes, block)).or(best);
            self.meter.spend(
                std::mem::take(&mut self.space.steps) + (self.stems.len() * columns) as u64,
            )?;
            if self.meter.spent() > end || clashes == 0 {
                break;
            }
        }
        let (clashes, block) = best.unzip();
        self.blocks.extend(block);
        Ok(clashes.unwrap_or_default())
    }

    /// The blocks in which the column is independent of the stem.
    #[inline(always)]
    fn covering(&self, stem: usize, column: usize) -> impl Iterator<Item = usize> {
        self.blocks
            .iter()
            .positions(move |it| !self.space.is_on(it.planes[stem], it.points[column]))
    }

    /// Moves columns until so many moves in a row gain nothing. Returns the fewest clashes that it met,
    /// and leaves the blocks as they were then.
    fn improve(
        &mut self,
        mut clashes: usize,
        patience: usize,
        steps: u64,
    ) -> Result<usize, CoverError> {
        let end = self.meter.spent() + steps;
        let mut suspects: Vec<usize> = (0..self.stems_with.len()).collect();
        // The blocks are copied only when a move is about to spoil the best.
        let (mut fewest, mut best, mut idle) = (clashes, None, 0);
        while clashes > 0 && idle < patience && self.meter.spent() < end {
            let column = suspects.swap_remove(self.random.below(suspects.len()));
            let (fragile, before) = self.fragile_stems(column);
            if let Some((after, block, point)) =
                (before > 0).then(|| self.best_move(column, &fragile)).flatten()
                && (before..after).all(|_| self.random.one_in(RELUCTANCE))
            {
                if after > before && best.is_none() {
                    best = Some(self.blocks.clone());
                }
                self.place(block, column, point);
                clashes = clashes + after - before;
            }
            for &(stem, _) in
                fragile.iter().filter(|it| self.covering(it.0, column).next().is_none())
            {
                let clash = self.stems[stem].iter().chain([&column]);
                suspects.extend(clash.filter(|it| !suspects.contains(it)).collect_vec());
            }
            idle += 1;
            if clashes < fewest {
                (fewest, best, idle) = (clashes, None, 0);
            }
            self.meter.spend(std::mem::take(&mut self.space.steps))?;
        }
        self.blocks = best.unwrap_or(std::mem::take(&mut self.blocks));
        Ok(fewest)
    }

    /// The stems with which at most one block covers the column, each with that block, and how many
    /// of them clash.
    fn fragile_stems(&mut self, column: usize) -> (Vec<(usize, Option<usize>)>, usize) {
        let mut own = self.stems_with[column].iter().peekable();
        let others = (0..self.stems.len()).filter(|stem| own.next_if_eq(&stem).is_none());
        let fragile =
            others.filter_map(|stem| Some((stem, self.covering(stem, column).at_most_one().ok()?)));
        let fragile = fragile.collect_vec();
        self.space.steps += 3 * self.stems.len() as u64;
        let clashes = fragile.iter().filter(|(_, only)| only.is_none()).count();
        (fragile, clashes)
    }

    /// The column's clashes after its best move, and the block and the point of that.
    fn best_move(
        &mut self,
        column: usize,
        fragile: &[(usize, Option<usize>)],
    ) -> Option<(usize, usize, Point)> {
        let mut best: Option<((usize, usize), usize, Point)> = None;
        let (mut clashes, mut steps) = (vec![0; self.space.points.len()], 0);
        for (number, block) in self.blocks.iter().enumerate() {
            clashes.fill(0);
            for (stem, _) in fragile.iter().filter(|(_, only)| only.is_none_or(|it| it == number)) {
                let points = self.space.points_on(block.planes[*stem]);
                points.iter().for_each(|&point| clashes[usize::from(point)] += 1);
                steps += points.len() / 2 + 2;
            }
            for (point, &count) in (0..).zip(&clashes[..self.choices]) {
                if point != block.points[column] && best.is_none_or(|best| count <= best.0.0) {
                    let rank = (count, self.random.below(1 << 20));
                    best = best.filter(|best| best.0 < rank).or(Some((rank, number, point)));
                }
            }
        }
        self.space.steps += (steps + self.blocks.len() * (self.choices + fragile.len())) as u64;
        best.map(|((count, _), block, point)| (count, block, point))
    }

    fn place(&mut self, block: usize, column: usize, point: Point) {
        let Block { points, planes } = &mut self.blocks[block];
        points[column] = point;
        for &stem in &self.stems_with[column] {
            planes[stem] = self.space.plane_through(self.stems[stem].iter().map(|&it| points[it]));
        }
    }
}
