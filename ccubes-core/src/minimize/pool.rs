//! The primes at hand, and their chart.

use rustc_hash::FxHashMap;

use crate::Objective;
use crate::bits::{self, BitMatrix};
use crate::chart::{Chart, Lists};
use crate::search::{Found, Matrix};

/// Columns are only ever added, so their numbers last. Of primes with the same rows, only the first of the shortest stays.
pub(super) struct Pool {
    objective: Objective,
    pub terms: BitMatrix,
    pub chart: Chart,
    /// By a hash of their rows. A collision only keeps a column that could have been dropped.
    known: FxHashMap<u64, u32>,
}

impl Pool {
    pub fn new(matrix: &Matrix, objective: Objective) -> Self {
        let chart = Chart { rows: matrix.on_rows(), columns: Lists::default(), costs: Vec::new() };
        Self { objective, terms: BitMatrix::new(matrix.literals()), chart, known: FxHashMap::default() }
    }

    pub fn len(&self) -> usize {
        self.chart.columns()
    }

    /// The rows of an average column.
    pub fn rows_each(&self) -> usize {
        self.chart.columns.entries() / self.len().max(1) + 1
    }

    /// Adds a prime, and returns the column that stands for it.
    pub fn add(&mut self, matrix: &Matrix, term: &[u64], rows: &[u64]) -> u32 {
        let (next, length) = (self.len() as u32, matrix.length(term));
        let column =
            *self.known.entry(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, rows)).or_insert(next);
        if column != next && self.chart.column(column as usize).eq(bits::ones(rows)) {
            if length < matrix.length(self.terms.row(column as usize)) {
                self.terms.row_mut(column as usize).copy_from_slice(term);
                self.chart.costs[column as usize] = self.objective.cost(length);
            }
            return column;
        }
        self.terms.push(term);
        self.chart.columns.push(bits::ones(rows).map(|row| row as u32));
        self.chart.costs.push(self.objective.cost(length));
        next
    }

    pub fn extend(&mut self, matrix: &Matrix, found: &Found) -> Vec<u32> {
        found.terms.iter().zip(found.rows.iter()).map(|(term, rows)| self.add(matrix, term, rows)).collect()
    }

    /// Only the given columns, numbered in that order.
    pub fn retain(&mut self, matrix: &Matrix, columns: &[u32]) {
        let mut kept = Self::new(matrix, self.objective);
        for &column in columns {
            kept.add(
                matrix,
                self.terms.row(column as usize),
                &bits::from_members(self.chart.rows, self.chart.column(column as usize)),
            );
        }
        *self = kept;
    }

    /// A generous count of the memory that the pool and the solvers' copies of it take.
    pub fn bytes(&self) -> usize {
        40 * self.chart.columns.entries() + self.len() * (150 + 16 * self.terms.stride())
    }
}
