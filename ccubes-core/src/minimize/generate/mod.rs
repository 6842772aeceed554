//! Minimization without listing the primes, for tables that have too many.
//!
//! The work goes in turns of growing size, so that an easy table ends early and a hard one has its best answer at any time.
//! A turn generates columns, raises the bound, improves the cover and tries to close the gap.

mod gap;
mod greedy;
mod improve;
mod price;
mod prices;

use super::job::Job;
use crate::Result;
use crate::cover::Relaxation;
use prices::Prices;

/// Each turn is this many times the last.
const GROWTH: u64 = 4;

pub(super) struct Generator<'j, 'a> {
    pub job: &'j mut Job<'a>,
    lp: Relaxation,
    /// From the LP's latest duals.
    prices: Prices,
    rng: fastrand::Rng,
    /// For each purpose, the ticks that a beam takes for each unit of its width.
    beam_work: [u64; 3],
    rounds: usize,
}

impl<'j, 'a> Generator<'j, 'a> {
    pub fn new(job: &'j mut Job<'a>) -> Self {
        let (prices, matrix) = (Prices::new(&[], job.options.objective), job.matrix);
        let beam_work = 1000 + (2 * (matrix.on_rows() + matrix.off_rows()) * (3 + matrix.padded_words() / 2)) as u64;
        Self {
            job,
            lp: Relaxation::default(),
            prices,
            rng: fastrand::Rng::with_seed(0),
            beam_work: [2 * beam_work, beam_work, 4 * beam_work],
            rounds: 0,
        }
    }

    /// Works until the job is proven or must stop. The first turn is `quick` ticks in all.
    pub fn solve(&mut self, quick: u64) -> Result<()> {
        self.job.first_cover()?;
        let mut turn = quick;
        while !self.job.is_over() {
            // The last turn takes all that is left.
            let left = self.job.budget.left();
            let is_last = left / 2 < turn;
            let share = if is_last { left } else { turn } / 10;
            self.price(3 * share);
            // Where the LP finds no fault with the cover, the proof is all that is missing.
            let seems_optimal = self.lp.lower > self.job.cost() as f64 - 1.0;
            let shares = if seems_optimal { 9 } else { 3 };
            self.bound(if turn == quick { share } else { shares * share })?;
            if !self.job.is_over() {
                let rest = if is_last { self.job.budget.left() / 4 * 3 } else { 4 * share };
                self.improve(if seems_optimal { rest / 8 } else { rest });
            }
            self.close_gap(if self.job.lower + 1 == self.job.cost() { 10 * share } else { 2 * share })?;
            self.trim_pool();
            if is_last {
                self.job.budget.spend(u64::MAX);
            }
            turn = turn.saturating_mul(GROWTH).min(1 << 50);
        }
        Ok(())
    }

    /// Keeps the pool within the memory limit, by dropping the columns that the LP rates lowest.
    fn trim_pool(&mut self) {
        let (bytes, limit) = (self.job.pool.bytes(), (self.job.run.memory() / 4).min(1 << 28));
        if bytes > limit {
            let best = std::mem::take(&mut self.job.best);
            let mut kept = self.ranked();
            kept.truncate(kept.len() * (limit / 2) / bytes);
            self.job.pool.retain(self.job.matrix, &[&best[..], &kept].concat());
            self.job.best = (0..best.len() as u32).collect();
            self.lp.x.clear();
        }
    }
}
