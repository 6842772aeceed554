//! Better covers: dives that price as they go, and swap search over the primes that the LP rates highest.

use super::Generator;
use super::price::Purpose;
use super::prices::Prices;
use crate::bits;
use crate::cover::{Improver, Relaxation, greedy};

impl Generator<'_, '_> {
    /// The pool's columns, heaviest for their cost first.
    pub(super) fn ranked(&self) -> Vec<u32> {
        let chart = &self.job.pool.chart;
        let mut ranked: Vec<_> = (0..chart.columns() as u32).collect();
        ranked
            .sort_by_cached_key(|&column| !(self.prices.weight(chart, column as usize) / chart.costs[column as usize]));
        ranked
    }

    /// Fixes the columns that the LP favours, a few at a time, and generates primes for the rows that are left: the last
    /// terms of a good cover are light ones that fit its gaps, which no ranking of all primes would offer.
    pub(super) fn dive(&mut self, mut fixed: Vec<u32>, ticks: u64) {
        let (rows, run) = (self.job.matrix.on_rows(), self.job.run);
        let steps = (self.job.best.len().saturating_sub(fixed.len())).clamp(1, 16);
        let (stride, slice) =
            (self.job.best.len().saturating_sub(fixed.len()).div_ceil(steps).max(1), ticks / steps as u64);
        let (mut x, mut y) = (self.lp.x.clone(), self.lp.y.clone());
        loop {
            let mut open = bits::full(rows);
            fixed
                .iter()
                .flat_map(|&column| self.job.pool.chart.column(column as usize))
                .for_each(|row| bits::clear(&mut open, row));
            if bits::is_empty(&open) || self.job.is_over() {
                break;
            }
            for round in 0..3 {
                let chart = &self.job.pool.chart;
                let part = chart.part(bits::ones(&open).map(|row| row as u32).collect(), 0..chart.columns() as u32);
                x.resize(chart.columns(), 0.0);
                let gather =
                    |values: &[f32], indices: &[u32]| indices.iter().map(|&index| values[index as usize]).collect();
                let mut lp =
                    Relaxation { x: gather(&x, &part.columns), y: gather(&y, &part.rows), ..Relaxation::default() };
                self.job.budget.spend(2 * chart.columns.entries() as u64);
                self.job.budget.lend(slice / 8, |budget| super::price::relax(&part.chart, &mut lp, 0.02, budget, run));
                x.fill(0.0);
                y.fill(0.0);
                part.columns.iter().zip(&lp.x).for_each(|(&column, &value)| x[column as usize] = value);
                part.rows.iter().zip(&lp.y).for_each(|(&row, &value)| y[row as usize] = value);
                if round == 2
                    || self.explore(
                        &Prices::new(&y, self.job.options.objective),
                        Purpose::Dive,
                        2 * part.rows.len().min(300),
                        slice / 3,
                    ) < 1.01
                {
                    break;
                }
            }
            let mut favourites: Vec<_> = (0..x.len() as u32).filter(|&column| x[column as usize] > 0.0).collect();
            favourites.sort_by_key(|&column| !x[column as usize].to_bits());
            let (before, mut taken) = (fixed.len(), bits::from_members(rows, []));
            for column in favourites {
                let (chart, value) = (&self.job.pool.chart, x[column as usize]);
                let own = || chart.column(column as usize).filter(|&row| bits::get(&open, row));
                if fixed.len() >= before + stride && value < 0.9 {
                    break;
                }
                if value >= 0.9 || own().filter(|&row| bits::get(&taken, row)).count() * 8 <= own().count() {
                    own().for_each(|row| bits::set(&mut taken, row));
                    fixed.push(column);
                }
            }
            if fixed.len() == before {
                break;
            }
        }
        let cover = greedy::complete(&self.job.pool.chart, &fixed, |_| 1.0);
        log::trace!("a dive ends at {}", self.job.pool.chart.cost_of(&cover));
        self.job.offer(cover);
    }

    pub(super) fn swap(&mut self, ticks: u64) {
        let (ranked, job) = (self.ranked(), &mut *self.job);
        let (below, rows) = (job.cost(), job.matrix.on_rows());
        let most = (ticks / 20 / job.pool.rows_each() as u64 / (8 + rows as u64 / 24)) as usize;
        let sizes = [(40 * rows).min(most / 3), most];
        let found = job.budget.lend(ticks, |budget| {
            Improver::new(&job.pool.chart, &ranked, &sizes, &job.best, budget, job.run)
                .search(below, job.lower, budget, job.run)
        });
        found.into_iter().for_each(|cover| job.offer(cover));
    }

    /// Spends about `ticks` on a better cover.
    pub(super) fn improve(&mut self, ticks: u64) {
        self.job.phase("improving the cover");
        self.dive(Vec::new(), ticks / 3);
        if !self.job.is_over() {
            let keep = (ticks / 4000).min(100_000) as usize;
            self.explore(&self.prices.clone(), Purpose::Pool, keep, ticks / 4);
            self.job.phase("swapping terms");
            self.swap(ticks / 2);
        }
    }
}
