//! Steps 1 and 2 of the walk: which candidates keep an ON row, and leave every chosen literal needed.

use super::sets::{Literals, Rows, common_in_word};
use crate::bits;
use crate::search::Matrix;

/// Up to this many candidates, a test of each against all rows beats a pass over scattered rows for all of them.
const FEW_CANDIDATES: usize = 32;

/// 256 rows, which the compiler keeps in vector registers.
type Block = [u64; 4];

#[inline(always)]
fn zip(a: Block, b: Block, each: impl Fn(u64, u64) -> u64) -> Block {
    std::array::from_fn(|i| each(a[i], b[i]))
}

#[inline(always)]
fn any(block: Block) -> bool {
    block.iter().fold(0, |any, word| any | word) != 0
}

/// The literals chosen so far.
pub(super) struct Path<'a> {
    matrix: &'a Matrix,
    pub chosen: Vec<usize>,
    /// The ON rows that matter.
    pub live: Vec<u64>,
    /// The OFF rows that exactly one chosen literal excludes, and those that several do.
    once: Vec<u64>,
    several: Vec<u64>,
    /// For each chosen literal, the rows that it alone excludes.
    own: Vec<Block>,
    /// The ON rows that the chosen literals keep.
    kept: Vec<u64>,
}

impl<'a> Path<'a> {
    pub fn new(matrix: &'a Matrix, live: Vec<u64>) -> Self {
        let words = if matrix.is_short { 0 } else { matrix.excluded.stride() };
        Self {
            matrix,
            chosen: Vec::new(),
            live,
            once: vec![0; words],
            several: vec![0; words],
            own: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// The ticks of [`Self::drop_needless`] on a long table.
    pub fn work(&self) -> u64 {
        (self.chosen.len() * (8 + self.once.len() / 2)) as u64
    }

    /// Step 1 without weights. On a long table the first few rows usually settle it, so no list of them is kept.
    #[inline(always)]
    pub fn drop_empty<L: Literals, R: Rows>(&self, on: &R, candidates: &mut L) {
        let (matrix, mut empty) = (self.matrix, candidates.clone());
        if R::ONE_WORD {
            empty = on.common(empty, &matrix.keeps, false);
        } else {
            let (kept, words) = (matrix.kept.words(), self.live.len());
            for (word, &live) in self.live.iter().enumerate() {
                let rows = self.chosen.iter().fold(live, |rows, literal| rows & kept[literal * words + word]);
                if rows != 0 {
                    empty = common_in_word(empty, &matrix.keeps, word * 64, rows, false);
                    if bits::is_empty(empty.as_ref()) {
                        break;
                    }
                }
            }
        }
        bits::and_not(candidates.as_mut(), empty.as_ref());
    }

    /// Step 2.
    #[inline(always)]
    pub fn drop_needless<L: Literals, R: Rows>(&mut self, candidates: &mut L) {
        if !R::ONE_WORD && bits::count(candidates.as_ref()) <= FEW_CANDIDATES {
            self.find_own_rows();
            return retain(
                candidates.as_mut(),
                #[inline(always)]
                |literal| self.stay_needed(|block| self.blocks(literal)[block]),
            );
        }
        let (matrix, mut one_word, mut several) = (self.matrix, [0], [0]);
        let (once, several) = if R::ONE_WORD {
            (&mut one_word[..], &mut several[..])
        } else {
            (&mut self.once[..], &mut self.several[..])
        };
        matrix.count_exclusions(self.chosen.iter().copied(), once, several);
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

    /// Prepares [`Self::keep_primes`] for the branches of this node, on a long table.
    #[inline(always)]
    pub fn prepare_pairs(&mut self) {
        self.find_own_rows();
        self.kept.clone_from(&self.live);
        self.chosen.iter().for_each(|&literal| bits::and(&mut self.kept, self.matrix.kept.row(literal)));
    }

    /// Keeps the literals of `last` that make a prime with the chosen ones and `literal`.
    #[inline(always)]
    pub fn keep_primes(&self, literal: usize, last: &mut [u64]) {
        let (first, keeps) = (self.blocks(literal), self.matrix.kept.row(literal));
        let (once, several) = (self.once.as_chunks().0, self.several.as_chunks().0);
        retain(
            last,
            #[inline(always)]
            |other| {
                let (second, mut only) = (self.blocks(other), [[0; 4]; 3]);
                for (((&once, &several), &first), &second) in once.iter().zip(several).zip(first).zip(second) {
                    let admitted = zip(once, several, |once, several| !(once | several));
                    let parts = [
                        zip(first, second, |a, b| a & !b),
                        zip(first, second, |a, b| !a & b),
                        zip(first, second, |a, b| !a & !b),
                    ];
                    (0..3).for_each(|i| only[i] = zip(only[i], zip(parts[i], admitted, |a, b| a & b), |a, b| a | b));
                }
                let rows = self
                    .kept
                    .iter()
                    .zip(keeps)
                    .zip(self.matrix.kept.row(other))
                    .fold(0, |any, ((a, b), c)| any | a & b & c);
                (any(only[0]) & any(only[1]) & !any(only[2]) & (rows != 0))
                    && self.stay_needed(|block| zip(first[block], second[block], |a, b| a | b))
            },
        );
    }

    /// The OFF rows that a literal excludes.
    #[inline(always)]
    fn blocks(&self, literal: usize) -> &'a [Block] {
        let count = self.once.len() / 4;
        &self.matrix.excluded.words().as_chunks().0[literal * count..][..count]
    }

    #[inline(always)]
    fn find_own_rows(&mut self) {
        let (count, depth) = (self.once.len() / 4, self.chosen.len());
        self.own.resize(count * depth, [0; 4]);
        for block in 0..count {
            // The bits after the last row must not count as admitted.
            let past = |i: usize| {
                u64::MAX.unbounded_shl(self.matrix.off_rows().saturating_sub(256 * block + 64 * i).min(64) as u32)
            };
            let (mut once, mut several) = ([0; 4], std::array::from_fn(past));
            for &literal in &self.chosen {
                let excluded = self.blocks(literal)[block];
                several = zip(several, zip(once, excluded, |a, b| a & b), |a, b| a | b);
                once = zip(zip(once, excluded, |a, b| a | b), several, |a, b| a & !b);
            }
            (self.once.as_chunks_mut().0[block], self.several.as_chunks_mut().0[block]) = (once, several);
            for place in 0..depth {
                self.own[place * count + block] = zip(once, self.blocks(self.chosen[place])[block], |a, b| a & b);
            }
        }
    }

    /// Whether each chosen literal has a row of its own outside the `excluded` blocks.
    #[inline(always)]
    fn stay_needed(&self, excluded: impl Fn(usize) -> Block) -> bool {
        let escapes = |own: &Block, block: usize| any(zip(*own, excluded(block), |own, excluded| own & !excluded));
        match self.once.len() / 4 {
            1 => self.own.iter().fold(true, |all, own| all & escapes(own, 0)),
            count => {
                self.own.chunks_exact(count).all(|own| own.iter().enumerate().any(|(block, own)| escapes(own, block)))
            }
        }
    }
}

#[inline(always)]
fn retain(set: &mut [u64], keep: impl Fn(usize) -> bool) {
    for (word, members) in set.iter_mut().enumerate() {
        for bit in Rows::iter(&{ *members }) {
            *members &= !(u64::from(!keep(word * 64 + bit)) << bit);
        }
    }
}
