//! The state of one minimization of ON points: the pool, the best cover and the bound.

use super::pool::Pool;
use crate::budget::Budget;

use crate::search::{Found, Matrix, Query, Sink};
use crate::{Error, Options, Run, Stop, bits};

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
        self.run.report_bounds(self.cost(), self.lower);
    }

    /// The most primes that a list may have if it is to become a chart, given the rows that one covers.
    pub fn most_columns(&self, rows_each: usize) -> usize {
        Found::most(&self.matrix.space, self.matrix.on_rows(), self.run).min(self.run.memory() / (300 + 50 * rows_each))
    }

    /// The sink for primes that are to become a chart, before it is known how many rows each covers.
    pub fn chart_sink(&self) -> Sink {
        Sink::All(self.most_columns((1 + self.matrix.on_rows() / 16).min(64)))
    }

    /// The error for a row that no permitted prime covers.
    pub fn no_cover(&self, row: usize) -> Error {
        let mut point = self.matrix.keeps.row(row)[..self.matrix.negated.len()].to_vec();
        bits::xor(&mut point, &self.matrix.negated);
        super::problem::no_cover(&self.matrix.space, &point, self.options)
    }
}
