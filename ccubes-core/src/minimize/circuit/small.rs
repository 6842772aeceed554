//! Circuits of few inputs, whose whole chart is cheap: every prime against every ON point.

use crate::bits;
use crate::budget::Budget;
use crate::chart::{Chart, Lists};
use crate::cover::{self, Hints};
use crate::minimize::{Outcome, Problem, ties};
use crate::search::dense::{self, span, subsets};
use crate::{Result, Term};

/// The most points of all primes together.
const MOST_POINTS: usize = 40_000_000;

/// `None` if the function is not one of those.
pub(super) fn solve(problem: &Problem, budget: &mut Budget) -> Result<Option<Outcome>> {
    let (space, run, objective) = (problem.table.space(), problem.run, problem.options.objective);
    let (inputs, most) = (space.inputs().len(), run.memory() / 500);
    let Some(found) = dense::primes(problem.table, most, run) else { return Ok(None) };
    let permitted =
        found.terms.iter().filter(|term| space.length_of(term) <= problem.options.max_literals.unwrap_or(usize::MAX));
    let (cubes, lengths): (Vec<_>, Vec<_>) = permitted.map(|term| (space.cube_of(term), space.length_of(term))).unzip();
    let outputs = |cube: &[u64]| space.output_bits().filter(|&bit| bits::get(cube, bit)).count().max(1);
    if cubes.iter().map(|cube| outputs(cube) << span(cube, inputs).1.count_ones()).sum::<usize>()
        > MOST_POINTS.min(run.memory() / 40)
    {
        return Ok(None);
    }
    let (mut is_on, mut rows) = (vec![false; space.outputs().len() << inputs], 0);
    problem.on.iter().for_each(|cube| points(space, cube, |point| is_on[point] = true));
    let mut numbers = vec![u32::MAX; is_on.len()];
    for (number, _) in numbers.iter_mut().zip(is_on).filter(|(_, is_on)| *is_on) {
        *number = rows;
        rows += 1;
    }
    let (mut columns, mut column) = (Lists::default(), Vec::new());
    for cube in &cubes {
        points(space, cube, |point| column.push(numbers[point]));
        columns.push(column.drain(..).filter(|&row| row != u32::MAX));
    }
    let chart = Chart {
        rows: rows as usize,
        columns,
        costs: lengths.iter().map(|&length| objective.cost(length).max(1)).collect(),
    };
    if let Some(row) = chart.uncoverable_row() {
        let point = numbers.iter().position(|&number| number as usize == row).expect("each row is a point");
        return Err(problem.no_cover(&space.point((0..inputs).map(|input| point >> input & 1), point >> inputs)));
    }
    run.phase("solving the chart");
    budget.allow(100 * chart.columns.entries() as u64);
    let before = budget.left();
    let outcome = cover::solve(&chart, Hints::default(), budget, run, &|cost, lower| run.report_bounds(cost, lower));
    let ticks = ties::allowance(problem.options.effort, chart.columns.entries(), before - budget.left());
    let cover = ties::resolve(
        &chart,
        |column| objective.other().cost(lengths[column]),
        (outcome.columns, outcome.lower),
        ticks,
        run,
    );
    let terms = cover.iter().map(|&column| Term::from_cube(space, &cubes[column as usize])).collect();
    Ok(Some(Outcome { terms, lower: outcome.lower, stopped: outcome.stopped }))
}

/// Visits the points of a cube in rising order, each numbered by its output above its inputs.
fn points(space: &crate::Space, cube: &[u64], mut visit: impl FnMut(usize)) {
    let inputs = space.inputs().len();
    let (base, free) = span(cube, inputs);
    let outputs = space.output_bits().enumerate().filter(|&(_, bit)| bits::get(cube, bit)).map(|(output, _)| output);
    for output in outputs.chain(space.output_bits().is_empty().then_some(0)) {
        subsets(free).for_each(|subset| visit(output << inputs | base | subset));
    }
}
