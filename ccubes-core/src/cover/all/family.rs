//! Counts a family of covers and lists any stretch of it in order, without building the rest.
//!
//! A family is a product of blocks, and a block is a sum of [`Products`]. To reach a position, the covers are divided by
//! their first column: those whose columns are all `t` or later can be counted from the bundles, so bisection finds the
//! first column of the cover at that position. The family is then narrowed to it, until it is small enough to build and sort.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::cover::exact::Products;

/// Families of up to this many covers are built whole.
const SMALL: usize = 512;

/// A sum of products that is quick while they fit in 128 bits.
#[derive(Clone, Default)]
pub(super) struct Tally {
    small: u128,
    big: BigUint,
}

impl Tally {
    pub fn add_product(&mut self, factors: impl Iterator<Item = usize> + Clone) {
        match factors
            .clone()
            .try_fold(1_u128, |product, factor| product.checked_mul(factor as u128))
            .and_then(|product| product.checked_add(self.small))
        {
            Some(sum) => self.small = sum,
            None => self.big += factors.map(BigUint::from).product::<BigUint>(),
        }
    }

    pub fn total(self) -> BigUint {
        self.big + self.small
    }
}

/// The products of a block that agree with the columns chosen so far, each with the number of its bundles still open. A
/// bundle is closed when one of its columns has been chosen.
#[derive(Clone)]
struct Narrowed<'a> {
    block: &'a Products,
    products: Vec<u32>,
    closed: Vec<u32>,
}

impl<'a> Narrowed<'a> {
    /// The columns from `first` on of each open bundle of a product.
    fn choices(&self, product: u32, first: u32) -> impl Iterator<Item = &'a [u32]> + Clone {
        let bundles = self.block.products[product as usize].iter().map(|&bundle| &self.block.bundles[bundle as usize]);
        let open = bundles.filter(|bundle| !self.closed.iter().any(|column| bundle.binary_search(column).is_ok()));
        open.map(move |bundle| &bundle[bundle.partition_point(|&column| column < first)..])
    }

    fn size(&self, product: u32) -> usize {
        self.block.products[product as usize].len() - self.closed.len()
    }
}

/// The covers that begin with `prefix` and go on with columns from `first` on.
#[derive(Clone)]
pub(super) struct Family<'a> {
    blocks: Vec<Narrowed<'a>>,
    prefix: Vec<u32>,
}

impl<'a> Family<'a> {
    pub fn new(blocks: &'a [Products]) -> Self {
        let narrowed = |block: &'a Products| Narrowed {
            block,
            products: (0..block.products.len() as u32).collect(),
            closed: Vec::new(),
        };
        Self { blocks: blocks.iter().map(narrowed).collect(), prefix: Vec::new() }
    }

    /// By their number of further columns, the covers that take them all from `first` on.
    pub fn counts(&self, first: u32) -> BTreeMap<usize, BigUint> {
        self.blocks.iter().fold([(0, BigUint::from(1_u8))].into(), |so_far, block| {
            let (mut tallies, mut counts) = (BTreeMap::<_, Tally>::new(), BTreeMap::new());
            for &product in &block.products {
                tallies
                    .entry(block.size(product))
                    .or_default()
                    .add_product(block.choices(product, first).map(<[u32]>::len));
            }
            for (size, count) in tallies.into_iter().map(|(size, tally)| (size, tally.total())) {
                so_far.iter().for_each(|(earlier, other)| *counts.entry(earlier + size).or_default() += other * &count);
            }
            counts
        })
    }

    fn count(&self, first: u32, size: usize) -> BigUint {
        self.counts(first).remove(&size).unwrap_or_default()
    }

    /// Appends to `covers`, until it has `wanted`, those with `size` further columns from `first` to `end`, less the first `skip`.
    pub fn list(
        &self,
        (mut first, end): (u32, u32),
        size: usize,
        mut skip: BigUint,
        wanted: usize,
        covers: &mut Vec<Vec<u32>>,
    ) {
        let mut total = self.count(first, size);
        while covers.len() < wanted && skip < total {
            if total <= BigUint::from(SMALL.max((wanted - covers.len()).saturating_mul(4))) {
                let mut all = self.build(first, size);
                all.sort_unstable();
                let missing = wanted - covers.len();
                return covers.extend(all.into_iter().skip(skip.try_into().unwrap_or(usize::MAX)).take(missing));
            }
            // The covers from `low` on include the one that is wanted, and those from `high` on do not.
            let (mut low, mut high, mut from_low, mut from_high) = (first, end, total.clone(), BigUint::ZERO);
            let from_wanted = &total - &skip;
            while high - low > 1 {
                let middle = low + (high - low) / 2;
                match self.count(middle, size) {
                    count if count >= from_wanted => (low, from_low) = (middle, count),
                    count => (high, from_high) = (middle, count),
                }
            }
            self.narrowed(low).list((high, end), size - 1, from_low - from_wanted, wanted, covers);
            (first, total, skip) = (high, from_high, BigUint::ZERO);
        }
    }

    /// The covers whose next column is `column`.
    fn narrowed(&self, column: u32) -> Self {
        let mut family = self.clone();
        for block in &mut family.blocks {
            let has = |&product: &u32| block.choices(product, column).any(|choice| choice.first() == Some(&column));
            let having: Vec<_> = block.products.iter().copied().filter(has).collect();
            if !having.is_empty() {
                block.products = having;
                block.closed.push(column);
            }
        }
        family.prefix.push(column);
        family
    }

    /// All the covers with `size` further columns from `first` on, each in rising order.
    fn build(&self, first: u32, size: usize) -> Vec<Vec<u32>> {
        let viable = |block: &Narrowed| -> Vec<u32> {
            block
                .products
                .iter()
                .copied()
                .filter(|&product| block.choices(product, first).all(|choice| !choice.is_empty()))
                .collect()
        };
        let products: Vec<_> = self.blocks.iter().map(viable).collect();
        // For each block, the sizes that the blocks after it can add up to.
        let mut reachable = vec![vec![false; size + 1]; self.blocks.len() + 1];
        reachable[self.blocks.len()][0] = true;
        for (index, block) in self.blocks.iter().enumerate().rev() {
            for own in products[index].iter().map(|&product| block.size(product)) {
                (own..=size).for_each(|sum| reachable[index][sum] |= reachable[index + 1][sum - own]);
            }
        }
        let mut covers = vec![self.prefix.clone()];
        for (index, block) in self.blocks.iter().enumerate() {
            let mut longer = Vec::new();
            for (cover, &product) in
                covers.iter().flat_map(|cover| products[index].iter().map(move |product| (cover, product)))
            {
                let left = (self.prefix.len() + size).checked_sub(cover.len() + block.size(product));
                if left.is_some_and(|left| reachable[index + 1][left]) {
                    let start = longer.len();
                    longer.push(cover.clone());
                    for choice in block.choices(product, first) {
                        let end = longer.len();
                        for (&column, partial) in
                            choice[1..].iter().flat_map(|column| (start..end).map(move |partial| (column, partial)))
                        {
                            longer.push([&longer[partial][..], &[column]].concat());
                        }
                        longer[start..end].iter_mut().for_each(|partial| partial.push(choice[0]));
                    }
                }
            }
            covers = longer;
        }
        covers.iter_mut().for_each(|cover| cover.sort_unstable());
        covers
    }
}
