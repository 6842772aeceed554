//! The sets that the walk is specialised on: literals in a fixed number of words, and rows as one word or as a list.

use crate::bits::{self, BitMatrix};

/// A set of literals. Arrays live in registers; wider sets are boxed.
pub(crate) trait Literals: Clone + AsRef<[u64]> + AsMut<[u64]> {
    /// The words that one pass of a tally takes. The set is a whole number of such blocks.
    const BLOCK: usize;

    /// The set of `words` words that begins with `source`.
    fn padded(source: &[u64], words: usize) -> Self;

    /// A row of a matrix whose rows are such sets.
    fn row(matrix: &BitMatrix, row: usize) -> &[u64];
}

impl<const N: usize> Literals for [u64; N] {
    const BLOCK: usize = N;

    #[inline(always)]
    fn padded(source: &[u64], _: usize) -> Self {
        std::array::from_fn(|i| source.get(i).copied().unwrap_or(0))
    }

    #[inline(always)]
    fn row(matrix: &BitMatrix, row: usize) -> &[u64] {
        &matrix.words().as_chunks::<N>().0[row]
    }
}

impl Literals for Box<[u64]> {
    const BLOCK: usize = 8;

    fn padded(source: &[u64], words: usize) -> Self {
        source.iter().copied().chain(std::iter::repeat(0)).take(words).collect()
    }

    #[inline(always)]
    fn row(matrix: &BitMatrix, row: usize) -> &[u64] {
        matrix.row(row)
    }
}

/// The ON rows that a node keeps, or the OFF rows that it admits.
pub(crate) trait Rows: Default {
    /// Whether all rows of the table fit in one word.
    const ONE_WORD: bool;

    fn assign(&mut self, rows: &[u64]);

    /// Becomes the rows of `parent` whose bit in `column` is `wanted`.
    fn narrow(&mut self, parent: &Self, column: &[u64], wanted: bool);

    fn len(&self) -> usize;

    fn iter(&self) -> impl Iterator<Item = usize> + Clone;

    /// The literals of `set` whose bit in `matrix` is `wanted` for all of these rows, of which there is at least one.
    fn common<L: Literals>(&self, set: L, matrix: &BitMatrix, wanted: bool) -> L;

    /// An unused set from `spare`.
    fn take(spare: &mut Vec<Self>) -> Self {
        if Self::ONE_WORD { Self::default() } else { spare.pop().unwrap_or_default() }
    }

    fn give_back(self, spare: &mut Vec<Self>) {
        if !Self::ONE_WORD {
            spare.push(self);
        }
    }
}

#[inline(always)]
fn keep<L: Literals>(set: &mut L, matrix: &BitMatrix, row: usize, wanted: bool) {
    if wanted { bits::and(set.as_mut(), L::row(matrix, row)) } else { bits::and_not(set.as_mut(), L::row(matrix, row)) }
}

/// [`Rows::common`] for the rows `first + i` with bit `i` set in `rows`, which is not zero. Rows are taken four at a time,
/// repeating the last, since a mispredicted branch costs more than the repeats.
#[inline(always)]
pub(crate) fn common_in_word<L: Literals>(
    mut set: L,
    matrix: &BitMatrix,
    first: usize,
    mut rows: u64,
    wanted: bool,
) -> L {
    let last = 1 << (63 - rows.leading_zeros());
    loop {
        for _ in 0..4 {
            keep(&mut set, matrix, first + (rows | last).trailing_zeros() as usize, wanted);
            rows &= rows.wrapping_sub(1);
        }
        if (rows == 0) | bits::is_empty(set.as_ref()) {
            return set;
        }
    }
}

impl Rows for u64 {
    const ONE_WORD: bool = true;

    fn assign(&mut self, rows: &[u64]) {
        *self = rows[0];
    }

    #[inline(always)]
    fn narrow(&mut self, parent: &Self, column: &[u64], wanted: bool) {
        *self = parent & if wanted { column[0] } else { !column[0] };
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.count_ones() as usize
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        let mut rest = *self;
        std::iter::from_fn(move || {
            let row = (rest != 0).then_some(rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            row
        })
    }

    #[inline(always)]
    fn common<L: Literals>(&self, set: L, matrix: &BitMatrix, wanted: bool) -> L {
        common_in_word(set, matrix, 0, *self, wanted)
    }
}

/// Row numbers in rising order. The list shrinks down the tree, so deep nodes cost the same in a table of any length.
#[derive(Default)]
pub(crate) struct RowList {
    /// Only the first `len` count.
    rows: Vec<u32>,
    len: usize,
}

impl Rows for RowList {
    const ONE_WORD: bool = false;

    fn assign(&mut self, rows: &[u64]) {
        self.rows.clear();
        self.rows.extend(bits::ones(rows).map(|row| row as u32));
        self.len = self.rows.len();
    }

    #[inline(always)]
    fn narrow(&mut self, parent: &Self, column: &[u64], wanted: bool) {
        if self.rows.len() < parent.len {
            self.rows.resize(parent.len, 0);
        }
        let (rows, mut len) = (self.rows.as_mut_slice(), 0);
        for &row in &parent.rows[..parent.len] {
            rows[len] = row;
            len += usize::from(bits::get(column, row as usize) == wanted);
        }
        self.len = len;
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.rows[..self.len].iter().map(|&row| row as usize)
    }

    #[inline(always)]
    fn common<L: Literals>(&self, mut set: L, matrix: &BitMatrix, wanted: bool) -> L {
        let (rows, mut first) = (&self.rows[..self.len], 0);
        loop {
            for i in first..first + 8 {
                keep(&mut set, matrix, rows[i.min(rows.len() - 1)] as usize, wanted);
            }
            first += 8;
            if (first >= rows.len()) | bits::is_empty(set.as_ref()) {
                return set;
            }
        }
    }
}
