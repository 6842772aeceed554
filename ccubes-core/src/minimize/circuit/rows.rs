//! The part of a circuit's chart that is known: witness points, and the primes through them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::off_set::{OffSet, Witness};
use crate::bits::{self, BitMatrix};
use crate::chart::{Chart, Lists};
use crate::search::{self, Matrix, Query};
use crate::{Run, Space};

struct Row {
    point: Vec<u64>,
    primes: Vec<u32>,
    /// For a row that lacks some of its primes, how many of the known primes have been tried on it.
    tried: Option<usize>,
}

pub(super) struct Rows<'a> {
    space: &'a Space,
    /// The primes, as cubes, and their lengths.
    pub cubes: BitMatrix,
    pub lengths: Vec<usize>,
    numbers: FxHashMap<Box<[u64]>, u32>,
    /// The terms that proved to hold an OFF point.
    refuted: FxHashSet<u32>,
    rows: Vec<Row>,
    points: FxHashSet<Vec<u64>>,
    seeds: u64,
}

/// The primes through a witness, whether they are all, and the ticks spent.
fn primes_through(
    space: &Space,
    mut witness: Witness,
    (query, most): (&Query, usize),
    run: &Run,
) -> (Witness, BitMatrix, bool) {
    // A limit on literals has to see the forced ones.
    if query.max_literals < space.inputs().len() {
        bits::ones(&witness.forced)
            .for_each(|literal| witness.edges.push(&bits::from_members(space.width(), [literal])));
        witness.forced.fill(0);
    }
    if witness.edges.is_empty() {
        let prime = BitMatrix::from_rows(space.width(), [&witness.forced]);
        return (witness, prime, true);
    }
    let (mut terms, is_whole, work) = search::hitting_sets(&Matrix::of_edges(space, &witness.edges), query, most, run);
    (0..terms.len()).for_each(|term| bits::or(terms.row_mut(term), &witness.forced));
    witness.work += 4000 + work + 150 * terms.len() as u64;
    (witness, terms, is_whole)
}

impl<'a> Rows<'a> {
    pub fn new(space: &'a Space) -> Self {
        let (cubes, numbers) = (BitMatrix::new(space.width()), FxHashMap::default());
        Self {
            space,
            cubes,
            lengths: Vec::new(),
            numbers,
            refuted: FxHashSet::default(),
            rows: Vec::new(),
            points: FxHashSet::default(),
            seeds: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn entries(&self) -> usize {
        self.rows.iter().map(|row| row.primes.len()).sum()
    }

    /// The number of rows that lack some of their primes.
    pub fn partial(&self) -> usize {
        self.rows.iter().filter(|row| row.tried.is_some()).count()
    }

    /// Adds a witness of each region, with up to `most` of its primes; one that has more is left out if it is `optional`.
    /// Returns the ticks spent, or else a point that no permitted term covers.
    pub fn add(
        &mut self,
        off: &OffSet,
        regions: &BitMatrix,
        (query, most): (&Query, usize),
        optional: bool,
        run: &Run,
    ) -> Result<u64, Vec<u64>> {
        let (space, mut work) = (self.space, 0);
        for first in (0..regions.len()).step_by(256).take_while(|_| run.stopped().is_none()) {
            let (count, seeds, points) = ((regions.len() - first).min(256), self.seeds, &self.points);
            let results = run.map(count, count > 48 || work > 1_000_000, |index| {
                let witness = off.witness(regions.row(first + index), seeds + index as u64);
                (!points.contains(&witness.point)).then(|| primes_through(space, witness, (query, most), run))
            });
            self.seeds += count as u64;
            for (witness, terms, is_whole) in results.into_iter().flatten() {
                work += witness.work;
                if is_whole && terms.is_empty() {
                    return Err(witness.point);
                }
                if (is_whole || !optional && !terms.is_empty()) && self.points.insert(witness.point.clone()) {
                    let primes = terms.iter().map(|term| self.number(term)).collect();
                    self.rows.push(Row { point: witness.point, primes, tried: (!is_whole).then_some(0) });
                }
            }
        }
        for row in &mut self.rows {
            if let Some(tried) = &mut row.tried {
                row.primes.truncate(if *tried == 0 { 0 } else { usize::MAX });
                let holding =
                    (*tried..self.cubes.len()).filter(|&prime| bits::is_subset(&row.point, self.cubes.row(prime)));
                row.primes.extend(holding.map(|prime| prime as u32).filter(|prime| !self.refuted.contains(prime)));
                work += 2 * (self.cubes.len() - std::mem::replace(tried, self.cubes.len())) as u64;
            }
        }
        Ok(work)
    }

    fn number(&mut self, term: &[u64]) -> u32 {
        self.numbers.get(term).copied().unwrap_or_else(|| {
            self.numbers.insert(term.into(), self.lengths.len() as u32);
            self.cubes.push(&self.space.cube_of(term));
            self.lengths.push(self.space.length_of(term));
            self.lengths.len() as u32 - 1
        })
    }

    /// Removes the rows that have one of these terms, which are no implicants, and returns their points.
    pub fn refute(&mut self, terms: &[u32]) -> BitMatrix {
        self.refuted.extend(terms);
        let terms: FxHashSet<_> = terms.iter().collect();
        self.remove(|row| row.primes.iter().any(|prime| terms.contains(prime)))
    }

    /// Removes the rows that lack some of their primes, and returns their points.
    pub fn take_partial(&mut self) -> BitMatrix {
        self.remove(|row| row.tried.is_some())
    }

    fn remove(&mut self, is_removed: impl Fn(&Row) -> bool) -> BitMatrix {
        let removed = BitMatrix::from_rows(
            self.space.width(),
            self.rows.extract_if(.., |row| is_removed(row)).map(|row| row.point),
        );
        removed.iter().for_each(|point| _ = self.points.remove(point));
        removed
    }

    /// The chart of all rows, or of those that have all their primes. Only the latter bounds the function.
    pub fn chart(&self, only_whole: bool, cost: impl Fn(usize) -> u64) -> Chart {
        let rows: Lists = self
            .rows
            .iter()
            .filter(|row| !only_whole || row.tried.is_none())
            .map(|row| row.primes.iter().copied())
            .collect();
        Chart {
            rows: rows.len(),
            columns: rows.transposed(self.lengths.len()),
            costs: self.lengths.iter().map(|&length| cost(length)).collect(),
        }
    }
}
