//! Column generation: solve the LP on the pool, ask for primes that are too heavy under its duals, and repeat.

use rustc_hash::FxHashMap;

use super::Generator;
use super::prices::Prices;
use crate::budget::{Budget, WORTH_THREADS};
use crate::chart::Chart;
use crate::cover::Relaxation;
use crate::search::{self, Beam, Query, Sink};
use crate::{Result, Run};

/// The powers that beams take in turn: tables differ in how much purity should count.
const PURITIES: [f32; 4] = [0.35, 0.55, 0.42, 0.8];

/// What beams are run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Columns for the LP.
    Price,
    /// The same, for the rows that a dive has left.
    Dive,
    /// Many lighter columns, for swap search.
    Pool,
}

/// Solves the LP of a pool. Rows that no column tells apart are solved as one, and share its dual evenly; long tables have
/// few kinds of row.
pub(super) fn relax(chart: &Chart, lp: &mut Relaxation, precision: f64, budget: &mut Budget, run: &Run) {
    let enough = |lower: f64, upper: f64| upper - lower < precision * upper;
    if chart.rows < 300 {
        return lp.solve(chart, enough, budget, run);
    }
    let (by_row, mut numbers, mut first_rows) = (chart.by_row(), FxHashMap::default(), Vec::new());
    let number = |(row, columns)| {
        *numbers.entry(columns).or_insert_with(|| {
            first_rows.push(row as u32);
            first_rows.len() - 1
        })
    };
    let kinds: Vec<_> = by_row.iter().enumerate().map(number).collect();
    let (mut sizes, mut y) =
        (vec![0.0; first_rows.len()], vec![0.0; if lp.y.is_empty() { 0 } else { first_rows.len() }]);
    kinds.iter().for_each(|&kind| sizes[kind] += 1.0);
    kinds.iter().zip(&lp.y).for_each(|(&kind, dual)| y[kind] += dual);
    lp.y = y;
    budget.spend(6 * chart.columns.entries() as u64);
    lp.solve(&chart.part(first_rows, 0..chart.columns() as u32).chart, enough, budget, run);
    let spread = |values: &[f32]| kinds.iter().map(|&kind| values[kind] / sizes[kind]).collect();
    (lp.y, lp.duals) = (spread(&lp.y), spread(&lp.duals));
}

impl Generator<'_, '_> {
    pub(super) fn relax(&mut self, precision: f64, ticks: u64) {
        let (chart, run) = (&self.job.pool.chart, self.job.run);
        self.job.budget.lend(ticks, |budget| relax(chart, &mut self.lp, precision, budget, run));
        self.prices = Prices::new(&self.lp.duals, self.job.options.objective);
    }

    /// Adds to the pool what beams of about `ticks` in all find, at most `keep` primes.
    /// Returns the greatest ratio of weight to cost among the new ones, as a share of the LP's.
    pub(super) fn explore(&mut self, prices: &Prices, purpose: Purpose, keep: usize, ticks: u64) -> f64 {
        let share = if purpose == Purpose::Pool { 0.6 } else { 0.9 };
        let keep = keep.min(self.job.most_columns(self.job.pool.rows_each()) / 8);
        let widest = (self.job.run.memory() / (16_384 * (2 + self.job.matrix.padded_words()))).max(1);
        let (matrix, run) = (self.job.matrix, self.job.run);
        let open: Vec<_> = (0..prices.rows.len()).filter(|&row| prices.rows[row] > 0).collect();
        // Two wide beams look for the heaviest primes, and narrow ones through single rows spread the finds.
        let states = (ticks / self.beam_work[purpose as usize]).max(4) as usize;
        let seeded = (states / 2).isqrt().min(open.len()) * 2;
        let above = prices.above((prices.unit as f64 * share) as u64, 0);
        let mut beams: Vec<_> = (0..2 + seeded)
            .map(|index| {
                let through = (index >= 2).then(|| open[self.rng.usize(..open.len())]);
                let parts = if index < 2 { 4 } else { 2 * seeded };
                let beam = self.job.beam(
                    &prices.rows,
                    (states / parts).clamp(1, widest),
                    PURITIES[(self.rounds + index) % PURITIES.len()],
                );
                Beam {
                    through,
                    floor: above.floor as f32,
                    per_literal: above.per_literal as f32,
                    keep: (keep / parts).max(2),
                    ..beam
                }
            })
            .collect();
        beams.sort_by_key(|beam| std::cmp::Reverse(beam.width));
        let (before, mut work) = (self.job.pool.len(), 0);
        for (found, spent) in run.map(beams.len(), ticks > WORTH_THREADS, |index| beams[index].search(matrix, run)) {
            self.job.pool.extend(matrix, &found);
            work += spent + 100 * found.len() as u64;
        }
        self.job.budget.spend(work);
        let measured = work / beams.iter().map(|beam| beam.width as u64).sum::<u64>();
        self.beam_work[purpose as usize] = measured.max(self.beam_work[purpose as usize] * 9 / 10).max(100);
        self.rounds += 1;
        let chart = &self.job.pool.chart;
        let ratios = (before..chart.columns())
            .map(|column| prices.weight(chart, column) as f64 / (chart.costs[column] * prices.unit) as f64);
        ratios.fold(0.0, f64::max)
    }

    /// Generates columns with beams, for about `ticks` or until they find nothing that the LP wants.
    pub(super) fn price(&mut self, ticks: u64) {
        self.job.phase("generating primes");
        let end = self.job.budget.left().saturating_sub(ticks);
        let (rows, mut heaviest) = (self.job.matrix.on_rows(), 1.5);
        while self.job.budget.left() > end && !self.job.is_over() && heaviest > 1.005 {
            self.relax(((heaviest - 1.0) / 8.0_f64).clamp(0.004, 0.05), ticks / 12);
            heaviest = self.explore(&self.prices.clone(), Purpose::Price, 2 * rows.min(500), ticks / 12);
            log::trace!("the LP is near {:.3}, and a new prime weighs {heaviest:.3}", self.lp.lower);
        }
        self.relax(0.002, ticks / 6);
    }

    /// Asks whether any prime passes `ratio` under the current prices, if that takes at most `ticks`, and adds the heaviest
    /// that do to the pool. `None` if it was too dear or was stopped; else a ratio that no prime passes, if one is known.
    pub(super) fn check(&mut self, ratio: u64, ticks: u64) -> Result<Option<Option<u64>>> {
        let query = Query { weights: Some(self.prices.above(ratio, 1)), ..self.job.query() };
        let most = (4 * self.job.matrix.on_rows()).clamp(200, 2000);
        let Some(found) = self.ask(&query, Sink::Best(most), ticks)? else { return Ok(None) };
        self.job.pool.extend(self.job.matrix, &found);
        // Under the literals objective, the primes with the most gain need not be those with the greatest ratio.
        let is_known = found.len() < most || self.job.options.objective == crate::Objective::Terms;
        let proven = is_known.then(|| ratio.max(self.prices.ratio(&self.job.pool.chart)));
        proven.into_iter().for_each(|ratio| self.job.raise(self.prices.bound(ratio)));
        Ok(Some(proven))
    }

    /// Runs an exhaustive query whole, if its estimate is within `ticks` and the budget and the list is not too long.
    pub(super) fn ask(&mut self, query: &Query, sink: Sink, ticks: u64) -> Result<Option<search::Found>> {
        let (matrix, run, ticks) = (self.job.matrix, self.job.run, ticks.min(self.job.budget.left()) as f64);
        let estimate = search::estimate(matrix, query, ticks, run);
        self.job.budget.spend(estimate.spent);
        let work = estimate.work + if matches!(sink, Sink::All(_)) { 600.0 * estimate.total() } else { 0.0 };
        if work > ticks || matches!(sink, Sink::All(most) if estimate.total() > most as f64) {
            log::trace!("passing over a search of {work:.2e} ticks and {:.2e} primes", estimate.total());
            return Ok(None);
        }
        self.job.budget.spend(work as u64);
        let answer = search::search_estimated(matrix, query, sink, &estimate, run)?;
        log::trace!("a search of {work:.2e} ticks found {} primes", answer.found.len());
        Ok(answer.stopped.is_none().then_some(answer.found))
    }

    /// Raises the bound as far as exhaustive searches of about `ticks` in all can. It aims at the LP's value, and comes down
    /// until a search is affordable: a lower aim is a higher floor.
    pub(super) fn bound(&mut self, ticks: u64) -> Result<()> {
        self.job.phase("proving a bound");
        let end = self.job.budget.left().saturating_sub(ticks);
        let mut shortfall = 0;
        while !self.job.is_over() && self.job.budget.left() > end {
            let reachable = self.prices.bound(self.prices.ratio(&self.job.pool.chart)).min(self.job.cost());
            let aim = reachable.saturating_sub(shortfall);
            if aim <= self.job.lower {
                break;
            }
            match self.check(self.prices.ratio_proving(aim), self.job.budget.left() - end)? {
                None => shortfall += 1 + (aim - self.job.lower) / 6,
                Some(_) if self.job.lower >= aim => break,
                Some(_) => self.relax(0.002, ticks / 8),
            }
        }
        Ok(())
    }
}
