//! Minimization of a table of observed rows: on its whole chart if it has few primes, and by column generation otherwise.

use super::generate::Generator;
use super::job::Job;
use super::{Outcome, Problem, listed, ties};
use crate::bits::BitMatrix;
use crate::budget::Budget;
use crate::search::{self, Estimate, Matrix};
use crate::{Result, Strategy, Term};

/// A limit may leave the cover unfinished.
pub(super) fn solve(problem: &Problem, off: &BitMatrix, budget: Budget) -> Result<Outcome> {
    let Problem { table, options, run, .. } = *problem;
    let matrix = Matrix::new(table, &problem.on, off);
    let mut job = Job::new(&matrix, options, budget, run);
    let is_listed = match worth_listing(problem, &job, options.effort.pick(5e3, 3e4, 3e4)) {
        Some(estimate) if !job.is_whole => listed::solve(&mut job, &estimate)?,
        _ => job.is_whole,
    };
    if !is_listed {
        Generator::new(&mut job).solve(problem.quick() as u64)?;
    }
    let stopped = job.must_stop().filter(|_| !job.is_proven());
    let Job { pool, mut best, lower, .. } = job;
    if job.is_whole {
        let second = |column: usize| options.objective.other().cost(matrix.length(pool.terms.row(column)));
        let ticks = ties::allowance(options.effort, pool.chart.columns.entries(), budget.left() - job.budget.left());
        best = ties::resolve(&pool.chart, second, (best, lower), ticks, run);
    }
    let terms =
        best.iter().map(|&column| Term::from_literals(&matrix.space, pool.terms.row(column as usize))).collect();
    Ok(Outcome { terms, lower, stopped })
}

/// The size of the search for all primes, if the strategy is to list them. `auto` does if they are at most `few`.
pub(super) fn worth_listing(problem: &Problem, job: &Job, few: f64) -> Option<Estimate> {
    if job.options.strategy == Strategy::Generate {
        return None;
    }
    let affordable = (job.budget.left() as f64 / 3.0).min(few * 3e3 + problem.quick());
    let estimate = search::estimate(job.matrix, &job.query(), affordable, job.run);
    log::debug!("there are about {:.2e} primes, at {:.2e} ticks", estimate.total(), estimate.work);
    let is_few = estimate.total() <= few.max(4.0 * job.matrix.on_rows() as f64) && estimate.work <= affordable;
    (is_few || job.options.strategy == Strategy::Chart).then_some(estimate)
}
