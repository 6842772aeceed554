//! The depth-first walk of one subtree.
//!
//! A node is a term that keeps an ON row and still admits an OFF row, with the candidate literals that may join it:
//!
//! 1. Drop the candidates that would keep no ON row, or too little weight.
//! 2. Drop those that exclude all the OFF rows which only one chosen literal excludes: that literal would be needless.
//! 3. A candidate that excludes every admitted row completes a prime, and can be part of no longer one.
//! 4. Every other prime has a literal that excludes any given admitted row. Take the row with the fewest such candidates
//!    and branch on them, barring each from the later branches, so that no prime comes up twice.
//!
//! Each step treats all candidates at once, so there is no work for each prime when primes are only counted. With weights
//! the lightest branch goes first: it has the most candidates, and the floor cuts it soonest.

use fearless_simd::Simd;

use super::lanes::{self, Lanes};
use super::output::Output;
use super::sets::{Literals, Rows, common_in_word};
use crate::bits;
use crate::search::{Matrix, Query};

/// Weights are scaled until the floor has at most this many bits, which leaves the lanes room to tell branches apart.
const FLOOR_BITS: u32 = 14;
/// From this many admitted rows, most pairs of literals fail to exclude them all, and signatures pay.
const SIGNATURE_ROWS: usize = 8;

pub(crate) struct Walker<'a, 'b, S, L, R> {
    simd: S,
    matrix: &'a Matrix,
    query: &'a Query,
    output: &'b mut Output<'a>,
    /// The chosen literals, as a list and as a set, and how many of them count.
    chosen: Vec<usize>,
    term: L,
    length: usize,
    free: L,
    has_free: bool,
    /// Whether a set of last literals can be counted without looking at each.
    plain_count: bool,
    live: Vec<u64>,
    /// The weights shifted right by `shift` and rounded up, so that the lanes never underrate a candidate.
    scaled: Vec<u16>,
    shift: Option<u32>,
    sums: Vec<Lanes>,
    /// For each literal, which of 32 admitted rows it excludes, at the node two literals short of the limit.
    signatures: [Vec<Lanes>; 2],
    /// The branches of all nodes on the path, each as its weight above its literal.
    order: Vec<u32>,
    /// The OFF rows that exactly one chosen literal excludes, and those that several do.
    once: Vec<u64>,
    several: Vec<u64>,
    spare: Vec<R>,
}

impl<'a, 'b, S: Simd, L: Literals, R: Rows> Walker<'a, 'b, S, L, R> {
    pub fn new(simd: S, matrix: &'a Matrix, query: &'a Query, output: &'b mut Output<'a>) -> Self {
        let words = matrix.padded_words();
        let row_words = if R::ONE_WORD { 0 } else { matrix.excluded.stride() };
        Self {
            simd,
            matrix,
            query,
            chosen: Vec::new(),
            term: L::padded(&[], words),
            length: 0,
            free: L::padded(&matrix.free, words),
            has_free: matrix.has_free(),
            plain_count: output.counting && !output.defer_primes && query.weights.is_none() && !matrix.has_free(),
            live: query
                .weights
                .as_ref()
                .map_or_else(|| bits::full(matrix.on_rows()), |weights| weights.live_rows(matrix)),
            scaled: Vec::new(),
            shift: None,
            sums: lanes::new_lanes(words),
            signatures: [lanes::new_lanes(words), lanes::new_lanes(words)],
            order: Vec::new(),
            once: vec![0; row_words],
            several: vec![0; row_words],
            spare: Vec::new(),
            output,
        }
    }

    /// Searches one task. Returns whether the search may go on.
    #[inline(always)]
    pub fn walk(&mut self, chosen: &[u64], candidates: &[u64]) -> bool {
        if self.output.poll() {
            return false;
        }
        let (matrix, words) = (self.matrix, self.matrix.padded_words());
        self.rescale();
        self.chosen.clear();
        self.chosen.extend(bits::ones(chosen));
        (self.term, self.length) = (L::padded(chosen, words), matrix.length(chosen));
        let (mut on, mut off) = (R::take(&mut self.spare), R::take(&mut self.spare));
        let mut kept = matrix.rows_of(chosen);
        bits::and(&mut kept, &self.live);
        on.assign(&kept);
        off.assign(&matrix.admitted_by(chosen));
        if on.len() > 0 && off.len() > 0 && self.length <= self.query.max_literals {
            let candidates = self.examine(&on, &off, L::padded(candidates, words));
            candidates.into_iter().for_each(|(candidates, row)| self.branch(&on, &off, candidates, row));
        }
        on.give_back(&mut self.spare);
        off.give_back(&mut self.spare);
        !self.output.halted
    }

    fn rescale(&mut self) {
        let Some(weights) = &self.query.weights else { return };
        let highest = self.output.floor + weights.per_literal * self.query.max_literals.min(8) as i64;
        let shift = (64 - (highest.max(0) as u64).leading_zeros()).saturating_sub(FLOOR_BITS);
        if self.shift.replace(shift) != Some(shift) {
            self.scaled = weights.rows.iter().map(|&weight| scale(weight.into(), shift)).collect();
        }
    }

    /// Whether any literal that joins the term must complete it.
    #[inline(always)]
    fn is_last(&self) -> bool {
        !self.has_free && self.length + 1 >= self.query.max_literals
    }

    /// Takes steps 1 to 3. Returns the candidates that are left and the OFF row to branch on, unless the node is done.
    #[inline(always)]
    fn examine(&mut self, on: &R, off: &R, mut candidates: L) -> Option<(L, usize)> {
        let (matrix, words) = (self.matrix, candidates.as_ref().len());
        self.output.work += 25 + ((on.len() + off.len()) * (2 + words) / 3) as u64;
        if self.length >= self.query.max_literals {
            bits::and(candidates.as_mut(), self.free.as_ref());
        }
        if let Some(weights) = &self.query.weights {
            let shortest = self.length + usize::from(!self.has_free);
            let least = self.output.floor + weights.per_literal * shortest as i64;
            let scaled = self.scaled.as_slice();
            lanes::tally::<S, L>(self.simd, &matrix.keeps, on.iter().map(|row| (row, scaled[row])), 0, &mut self.sums);
            lanes::keep_at_least(
                self.simd,
                candidates.as_mut(),
                &self.sums,
                scale(least.max(0) as u64, self.shift.unwrap_or(0)),
            );
            if bits::is_empty(candidates.as_ref()) {
                return None;
            }
            if least <= 0 {
                self.drop_empty(on, &mut candidates);
            }
            if !self.is_last()
                && off.iter().any(|row| bits::count_common(L::row(&matrix.excludes, row), candidates.as_ref()) == 0)
            {
                return None;
            }
        } else {
            self.drop_empty(on, &mut candidates);
        }
        self.drop_needless(&mut candidates);
        let completing = off.common(candidates.clone(), &matrix.excludes, true);
        if self.plain_count {
            let wanted = self.length + 1 >= self.query.min_literals;
            self.output.counts[self.length + 1] += u64::from(wanted) * bits::count(completing.as_ref()) as u64;
        } else if !bits::is_empty(completing.as_ref()) {
            self.output.record(self.term.as_ref(), completing.clone().as_ref());
        }
        if self.is_last() {
            return None;
        }
        bits::and_not(candidates.as_mut(), completing.as_ref());
        let mut fewest = u64::MAX;
        for row in off.iter() {
            fewest = fewest.min(
                (bits::count_common(L::row(&matrix.excludes, row), candidates.as_ref()) as u64) << 32 | row as u64,
            );
        }
        (fewest >> 32 > 0).then_some((candidates, fewest as u32 as usize))
    }

    /// Step 1 without weights.
    #[inline(always)]
    fn drop_empty(&self, on: &R, candidates: &mut L) {
        let empty = on.common(candidates.clone(), &self.matrix.keeps, false);
        bits::and_not(candidates.as_mut(), empty.as_ref());
    }

    /// Step 2.
    #[inline(always)]
    fn drop_needless(&mut self, candidates: &mut L) {
        let matrix = self.matrix;
        let (mut one_word, mut several) = ([0], [0]);
        let (once, several) = if R::ONE_WORD {
            (&mut one_word[..], &mut several[..])
        } else {
            (&mut self.once[..], &mut self.several[..])
        };
        matrix.count_exclusions(self.chosen.iter().copied(), once, several);
        self.output.work += if R::ONE_WORD { 0 } else { (self.chosen.len() * (12 + once.len() / 2)) as u64 };
        let mut needless = L::padded(&[], candidates.as_ref().len());
        for &literal in &self.chosen {
            let excluded =
                if R::ONE_WORD { &matrix.excluded.words()[literal..][..1] } else { matrix.excluded.row(literal) };
            let mut rivals = candidates.clone();
            for (word, (once, excluded)) in once.iter().zip(excluded).enumerate() {
                if once & excluded != 0 {
                    rivals = common_in_word(rivals, &matrix.excludes, word * 64, once & excluded, true);
                    if !R::ONE_WORD && bits::is_empty(rivals.as_ref()) {
                        break;
                    }
                }
            }
            bits::or(needless.as_mut(), rivals.as_ref());
        }
        bits::and_not(candidates.as_mut(), needless.as_ref());
    }

    /// Step 4. This is the one call that is not inlined, so it enables the instruction set anew.
    #[inline(never)]
    fn branch(&mut self, on: &R, off: &R, candidates: L, row: usize) {
        self.simd.vectorize(
            #[inline(always)]
            || self.visit_branches(on, off, candidates, row),
        );
    }

    #[inline(always)]
    fn visit_branches(&mut self, on: &R, off: &R, mut candidates: L, row: usize) {
        if self.output.poll() {
            return;
        }
        let (matrix, first) = (self.matrix, self.order.len());
        let mut branches = candidates.clone();
        bits::and(branches.as_mut(), L::row(&matrix.excludes, row));
        if self.query.weights.is_some() {
            self.order.extend(
                bits::ones(branches.as_ref())
                    .map(|literal| u32::from(lanes::lane(&self.sums, literal)) << 16 | literal as u32),
            );
            self.order[first..].sort_unstable();
        } else {
            bits::ones(branches.as_ref()).for_each(|literal| self.order.push(literal as u32));
        }
        let use_signatures =
            !self.has_free && self.length + 2 == self.query.max_literals && off.len() >= SIGNATURE_ROWS;
        if use_signatures {
            self.sign(off);
        }
        let (mut child_on, mut child_off) = (R::take(&mut self.spare), R::take(&mut self.spare));
        for position in first..self.order.len() {
            let literal = self.order[position] as u16 as usize;
            bits::clear(candidates.as_mut(), literal);
            let mut remaining = candidates.clone();
            if matrix.has_cubes {
                bits::clear_range(remaining.as_mut(), matrix.rivals(literal));
            }
            if use_signatures {
                lanes::keep_completing(self.simd, remaining.as_mut(), &self.signatures, literal);
            }
            self.output.work += 4;
            if bits::is_empty(remaining.as_ref()) {
                continue;
            }
            bits::set(self.term.as_mut(), literal);
            if let Some(children) = &mut self.output.children {
                children.push(self.term.as_ref(), remaining.clone().as_ref());
            } else {
                let column = |columns: &'a bits::BitMatrix| {
                    if R::ONE_WORD { &columns.words()[literal..][..1] } else { columns.row(literal) }
                };
                child_on.narrow(on, column(&matrix.kept), true);
                child_off.narrow(off, column(&matrix.excluded), false);
                let counts = usize::from(!self.has_free || !bits::get(self.free.as_ref(), literal));
                self.chosen.push(literal);
                self.length += counts;
                if let Some((candidates, row)) = self.examine(&child_on, &child_off, remaining) {
                    self.branch(&child_on, &child_off, candidates, row);
                }
                self.length -= counts;
                self.chosen.pop();
            }
            bits::clear(self.term.as_mut(), literal);
        }
        self.order.truncate(first);
        child_on.give_back(&mut self.spare);
        child_off.give_back(&mut self.spare);
    }

    /// Gives each literal a bit for each of the first 32 admitted rows that it excludes. Bits without a row are set.
    #[inline(always)]
    fn sign(&mut self, off: &R) {
        for (half, signatures) in self.signatures.iter_mut().enumerate() {
            let rows = off.len().saturating_sub(16 * half).min(16);
            let bits = off.iter().skip(16 * half).zip(0..16).map(|(row, bit)| (row, 1 << bit));
            lanes::tally::<S, L>(self.simd, &self.matrix.excludes, bits, (u32::MAX << rows) as u16, signatures);
        }
        self.output.work += 10 * self.matrix.padded_words() as u64;
    }
}

/// A weight in the lanes' units. Rounding both weights and floors up keeps every sum that reaches its floor.
#[inline(always)]
fn scale(weight: u64, shift: u32) -> u16 {
    ((weight + (1 << shift) - 1) >> shift).min(u16::MAX.into()) as u16
}
