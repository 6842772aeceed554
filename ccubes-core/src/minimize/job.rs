//! The state of one minimization of ON points: the pool, the best cover and the bound.

use super::pool::Pool;
use crate::budget::Budget;
use crate::cover::{self, Hints};
use crate::search::{Found, Matrix, Query};
use crate::{Error, Options, Run, Stop, Term, bits};

pub(super) struct Job<'a> {
    pub matrix: &'a Matrix,
    pub options: &'a Options,
    pub run: &'a Run,
    pub budget: Budget,
    pub pool: Pool,
    /// Columns of the pool. They cover every row, unless the run was stopped before there was a cover.
    pub best: Vec<u32>,
    pub is_whole: bool,
    /// No cover costs less.
    pub lower: u64,
    /// A limit that was met. Spent effort shows in the budget instead.
    pub stopped: Option<Stop>,
}

impl<'a> Job<'a> {
    pub fn new(matrix: &'a Matrix, options: &'a Options, budget: Budget, run: &'a Run) -> Self {
        let (pool, is_whole) = (Pool::new(matrix, options.objective), matrix.on_rows() == 0);
        Self {
            matrix,
            options,
            run,
            budget,
            pool,
            best: Vec::new(),
            is_whole,
            lower: u64::from(!is_whole),
            stopped: None,
        }
    }

    pub fn phase(&self, phase: &'static str) {
        log::trace!("{:.3e} ticks are left", self.budget.left());
        self.run.phase(phase);
    }

    /// The query for all permitted primes.
    pub fn query(&self) -> Query {
        Query::up_to(self.options.max_literals)
    }

    pub fn cost(&self) -> u64 {
        if self.is_whole { self.pool.chart.cost_of(&self.best) } else { u64::MAX }
    }

    pub fn is_proven(&self) -> bool {
        self.lower >= self.cost()
    }

    /// Why the job must end without a proof, if it must.
    pub fn must_stop(&self) -> Option<Stop> {
        self.stopped.or_else(|| self.budget.stopped(self.run))
    }

    pub fn is_over(&self) -> bool {
        self.is_proven() || self.must_stop().is_some()
    }

    /// Takes a whole cover if it is cheaper than the best.
    pub fn offer(&mut self, cover: Vec<u32>) {
        if self.pool.chart.cost_of(&cover) < self.cost() {
            (self.best, self.is_whole) = (cover, true);
            self.announce();
        }
    }

    /// Takes a proven bound.
    pub fn raise(&mut self, lower: u64) {
        if lower > self.lower {
            self.lower = lower;
            self.announce();
        }
    }

    fn announce(&self) {
        log::debug!("between {} and {}, with {} columns", self.lower, self.cost(), self.pool.len());
        self.run.report(|progress| {
            (progress.best, progress.lower_bound) = (self.is_whole.then(|| self.cost()), Some(self.lower))
        });
    }

    /// The most primes that a list may have if it is to become a chart, given the rows that one covers.
    pub fn most_columns(&self, rows_each: usize) -> usize {
        Found::most(self.matrix, self.run).min(self.run.memory() / (300 + 50 * rows_each))
    }

    /// The error for a row that no permitted prime covers.
    pub fn no_cover(&self, row: usize) -> Error {
        let mut point = self.matrix.keeps.row(row)[..self.matrix.outputs.len()].to_vec();
        point.iter_mut().zip(&self.matrix.negated).for_each(|(word, negated)| *word ^= negated);
        let row = Term::from_cube(&self.matrix.space, &point).describe(&self.matrix.space);
        Error::NoCover(match self.options.max_literals {
            Some(limit) => format!("no term of at most {limit} literals covers {row} and no OFF row; raise the limit"),
            None => format!("no permitted term covers {row} and no OFF row"),
        })
    }

    /// Among the pool's covers that cost as much as the best, looks for the smallest by the other objective.
    pub fn break_ties(&mut self, ticks: u64) {
        if !self.is_whole || self.best.is_empty() || self.run.stopped().is_some() {
            return;
        }
        self.phase("breaking ties");
        let second =
            |column: usize| self.options.objective.other().cost(self.matrix.length(self.pool.terms.row(column)));
        // A cover that is dearer by the first objective then always loses to the best.
        let unit = 1 + self.best.iter().map(|&column| second(column as usize)).sum::<u64>();
        let mut chart = self.pool.chart.clone();
        chart.costs.iter_mut().enumerate().for_each(|(column, cost)| *cost = *cost * unit + second(column));
        let mut cover = self.best.clone();
        shorten(&chart, &mut cover);
        if 100 * chart.columns.entries() as u64 <= ticks {
            let hints = Hints { start: &cover, lower: self.lower * unit, below: None };
            cover = cover::solve(&chart, hints, &mut Budget::new(ticks as f64), self.run, &|_, _| {}).columns;
        }
        if self.pool.chart.cost_of(&cover) <= self.cost() {
            self.best = cover;
        }
    }
}

/// Replaces each column by the cheapest one that has all the rows which it alone covers.
fn shorten(chart: &crate::Chart, cover: &mut [u32]) {
    let (by_row, mut counts) = (chart.by_row(), vec![0_u32; chart.rows]);
    cover.iter().flat_map(|&column| chart.column(column as usize)).for_each(|row| counts[row] += 1);
    for column in cover {
        chart.column(*column as usize).for_each(|row| counts[row] -= 1);
        let own: Vec<_> = chart.column(*column as usize).filter(|&row| counts[row] == 0).collect();
        let wanted = bits::from_members(chart.rows, own.iter().copied());
        let rivals = own.iter().map(|&row| &by_row[row]).min_by_key(|rivals| rivals.len()).unwrap_or_default();
        for &rival in rivals {
            let is_cheaper = chart.costs[rival as usize] < chart.costs[*column as usize];
            if is_cheaper && chart.column(rival as usize).filter(|&row| bits::get(&wanted, row)).count() == own.len() {
                *column = rival;
            }
        }
        chart.column(*column as usize).for_each(|row| counts[row] += 1);
    }
}
