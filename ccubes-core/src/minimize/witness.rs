//! Covers ON cubes without expanding them to points.
//!
//! Rows are generated as lazily as columns are: cover some witness points, look for points that the cover misses, add them
//! and repeat. Every cover of the function covers the witnesses, so a bound on them holds for the whole.

use super::{Outcome, Problem};
use crate::bits::{self, BitMatrix};
use crate::budget::Budget;
use crate::table::cubes;
use crate::{Result, Space};

/// Functions with no more ON points than this have all of them as witnesses from the start.
const FEW_POINTS: usize = 1 << 14;

/// All points of the cubes, unless there are more than `most`.
pub(super) fn all_points(space: &Space, cubes: &BitMatrix, most: usize) -> Option<BitMatrix> {
    let size = |cube| (0..space.field_count()).map(|field| space.levels(cube, field).count() as f64).product::<f64>();
    if cubes.iter().map(size).sum::<f64>() > most.max(cubes.len()) as f64 {
        return None;
    }
    let mut points = cubes.clone();
    for field in 0..space.field_count() {
        let mut split = BitMatrix::new(space.width());
        for cube in points.iter() {
            space.field(field).filter(|&bit| bits::get(cube, bit)).for_each(|bit| space.fix(split.push_mut(cube), bit));
        }
        points = split;
    }
    Some(points.distinct())
}

pub(super) fn solve(problem: &Problem, budget: &mut Budget) -> Result<Outcome> {
    let space = problem.table.space();
    if let Some(points) = all_points(space, &problem.on, FEW_POINTS) {
        return problem.cover_points(&points, budget);
    }
    let mut witnesses =
        BitMatrix::from_rows(space.width(), problem.on.iter().map(|cube| cubes::first_point(space, cube))).distinct();
    let mut lower = 0;
    loop {
        let outcome = budget.lend(budget.left() / 2, |budget| problem.cover_points(&witnesses, budget))?;
        lower = lower.max(outcome.lower);
        let cover: Vec<_> = outcome.terms.iter().map(|term| term.to_cube(space)).collect();
        let cover: Vec<_> = cover.iter().map(Vec::as_slice).collect();
        let before = witnesses.len();
        problem
            .on
            .iter()
            .filter_map(|cube| cubes::find_gap(space, cube, &cover))
            .for_each(|gap| witnesses.push(&cubes::first_point(space, &gap)));
        if witnesses.len() == before {
            return Ok(Outcome { lower, ..outcome });
        }
        if let Some(stop) = problem.run.stopped() {
            return Ok(Outcome { lower, stopped: Some(stop), ..outcome });
        }
        witnesses = witnesses.distinct();
    }
}
