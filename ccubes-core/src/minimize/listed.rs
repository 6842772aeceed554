//! Minimization on the full chart, for tables with few primes.

use super::job::Job;
use crate::Result;
use crate::cover::{self, Hints};
use crate::search::{self, Estimate, Known, Query};

/// Lists shorter than this are not worth two passes.
const ONE_PASS: f64 = 20_000.0;

/// Lists the primes and covers their chart. Returns false if a limit kept it from listing them.
pub(super) fn solve(job: &mut Job, estimate: &Estimate) -> Result<bool> {
    job.phase("listing primes");
    let (matrix, run, mut query) = (job.matrix, job.run, job.query());
    let sink = job.chart_sink();
    // The few short primes make most of the long ones redundant, and those then never reach the host's memory.
    let mut lengths = 0..estimate.primes.len();
    let first_long = lengths
        .find(|&length| estimate.primes[..=length].iter().sum::<f64>() > estimate.total() / 8.0)
        .filter(|&length| length > 1 && estimate.total() > ONE_PASS);
    if let Some(min_literals) = first_long {
        let short = search::search(matrix, &Query { max_literals: min_literals - 1, ..query.clone() }, sink, run)?;
        if short.stopped.is_some() {
            return Ok(false);
        }
        job.pool.extend(matrix, &short.found);
        query = Query { min_literals, known: Some(Known::new(matrix, &short.found)), ..query };
    }
    let answer = search::search_estimated(matrix, &query, sink, estimate, run)?;
    if answer.stopped.is_some() {
        return Ok(false);
    }
    job.pool.extend(matrix, &answer.found);
    job.budget.spend(estimate.work as u64 + 200 * answer.found.len() as u64);
    log::debug!("the chart has {} columns; {} primes were flagged as redundant", job.pool.len(), answer.redundant);
    drop(answer);
    if let Some(row) = job.pool.chart.uncoverable_row() {
        return Err(job.no_cover(row));
    }
    job.phase("solving the chart");
    let report = |cost, lower| run.report_bounds(cost, lower);
    let outcome = cover::solve(&job.pool.chart, Hints::default(), &mut job.budget, run, &report);
    job.offer(outcome.columns);
    job.raise(outcome.lower);
    job.stopped = outcome.stopped;
    Ok(true)
}
