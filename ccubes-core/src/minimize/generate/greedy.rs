//! Covers built one term at a time, each the best that a beam finds for the rows that are still open.

use crate::bits;
use crate::minimize::job::Job;
use crate::search::{self, Beam, Found, Matrix, Query, Sink, Weights};
use crate::{Objective, Result, Run};

/// The primes that each step adds to the pool beside the one that it takes.
const SPARES: usize = 6;

/// The primes that a pass met, and those of them that it took.
pub(super) struct Pass {
    pub found: Found,
    pub taken: Vec<usize>,
    pub work: u64,
}

/// Covers the rows that have weight, as far as `beam` can. With `seeded`, each term goes through the heaviest open row.
pub(super) fn pass(matrix: &Matrix, objective: Objective, beam: Beam, seeded: bool, run: &Run) -> Pass {
    let (mut weights, mut pass) =
        (beam.weights.to_vec(), Pass { found: Found::new(matrix), taken: Vec::new(), work: 0 });
    while let Some(heaviest) =
        (0..weights.len()).max_by_key(|&row| weights[row]).filter(|&row| weights[row] > 0 && run.stopped().is_none())
    {
        let (found, work) = Beam { weights: &weights, through: seeded.then_some(heaviest), ..beam }.search(matrix, run);
        pass.work += work;
        let merit = |&prime: &usize| {
            (u64::from(found.coverage[prime]) << 16) / objective.cost(matrix.length(found.terms.row(prime))).max(1)
        };
        let Some(prime) = (0..found.len()).rev().max_by_key(merit) else { break };
        bits::ones(found.rows.row(prime)).for_each(|row| weights[row] = 0);
        pass.taken.push(pass.found.len() + prime);
        pass.found.append(&found);
    }
    pass
}

impl Job<'_> {
    /// A beam of this job for any prime with some weight.
    pub(super) fn beam<'a>(&self, weights: &'a [u32], width: usize, purity: f32) -> Beam<'a> {
        Beam {
            weights,
            per_literal: 0.0,
            floor: 0.0,
            through: None,
            width,
            purity,
            max_literals: self.query().max_literals,
            keep: SPARES,
        }
    }

    /// Makes the first covers. A row that the beams cannot cover within the limit on literals gets an exhaustive search.
    pub(super) fn first_cover(&mut self) -> Result<()> {
        self.phase("making a first cover");
        let (matrix, run, weights) = (self.matrix, self.run, vec![1; self.matrix.on_rows()]);
        let beams = [self.beam(&weights, 2, 0.4), self.beam(&weights, 2, 0.8)];
        let parallel = matrix.on_rows() * matrix.off_rows() > 20_000;
        for pass in
            run.map(beams.len(), parallel, |index| pass(matrix, self.options.objective, beams[index], false, run))
        {
            self.budget.spend(pass.work);
            let columns = self.pool.extend(matrix, &pass.found);
            let taken: Vec<_> = pass.taken.iter().map(|&prime| columns[prime]).collect();
            if self.pool.chart.select(&taken).uncoverable_row().is_none() {
                self.offer(crate::cover::greedy::complete(&self.pool.chart, &taken, |_| 1.0));
            } else if !self.is_whole {
                self.best = taken;
            }
        }
        while !self.is_whole && run.stopped().is_none() {
            let Some(row) = self.pool.chart.uncoverable_row() else {
                self.offer(crate::cover::greedy::complete(&self.pool.chart, &self.best, |_| 1.0));
                break;
            };
            let rows = (0..matrix.on_rows()).map(|other| u32::from(other == row)).collect();
            let mut query =
                Query { weights: Some(Weights { rows, floor: 1, per_literal: 0 }), max_literals: 0, ..self.query() };
            let before = self.pool.len();
            while self.pool.len() == before && run.stopped().is_none() {
                if query.max_literals > self.query().max_literals.min(matrix.longest()) {
                    return Err(self.no_cover(row));
                }
                self.pool.extend(matrix, &search::search(matrix, &query, Sink::Best(SPARES), run)?.found);
                query.max_literals += 1;
            }
        }
        Ok(())
    }
}
