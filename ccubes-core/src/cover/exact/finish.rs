//! The last few levels of branch and bound, where solving an LP would cost more than trying everything.
//!
//! It branches on the open row with the fewest columns, barring each from the later branches, and prunes with the row
//! weights of the node above. Columns that cover the same open rows at the same cost are tried once, as a bundle.

use super::products::Products;
use crate::bits::{self, BitMatrix};
use crate::chart::Chart;
use crate::cover::bound::Bound;

pub(super) struct Finish<'a> {
    chart: &'a Chart,
    bound: &'a Bound,
    /// The node's columns, and their rows as bits over its open rows.
    columns: &'a [u32],
    rows: BitMatrix,
    weights: Vec<i64>,
    cheapest: u64,
    /// Whether to go on after the first cover.
    all: bool,
    /// The bundles on the path, each with its number once it has been stored.
    path: Vec<(Vec<u32>, Option<u32>)>,
    found: &'a mut Products,
    work: u64,
}

impl<'a> Finish<'a> {
    /// Adds to `found` one or `all` of the ways to complete `chosen` at a further cost of at most `allowance`. For all of
    /// them, no cheaper way may exist. Returns the ticks done.
    pub fn run(
        (chart, bound): (&'a Chart, &'a Bound),
        (chosen, open, columns): (&[u32], &[u64], &'a [u32]),
        allowance: u64,
        all: bool,
        found: &'a mut Products,
    ) -> u64 {
        let part = chart.part(bits::ones(open).map(|row| row as u32).collect(), columns.iter().copied());
        debug_assert_eq!(part.columns, columns);
        let mut rows = BitMatrix::zeros(columns.len(), part.rows.len());
        (0..columns.len())
            .for_each(|place| part.chart.column(place).for_each(|row| bits::set(rows.row_mut(place), row)));
        let weights = part.rows.iter().map(|&row| bound.weights[row as usize]).collect();
        let path = chosen.iter().map(|&column| (vec![column], None)).collect();
        let cheapest = part.chart.costs.iter().copied().min().unwrap_or(1);
        let work = 3 * part.chart.columns.entries() as u64;
        let mut finish = Finish { chart, bound, columns, rows, weights, cheapest, all, path, found, work };
        finish.descend(&bits::full(part.rows.len()), &(0..columns.len() as u32).collect::<Vec<_>>(), allowance);
        finish.work
    }

    fn cost(&self, place: u32) -> u64 {
        self.chart.costs[self.columns[place as usize] as usize]
    }

    /// Returns whether the search is over.
    fn descend(&mut self, open: &[u64], places: &[u32], allowance: u64) -> bool {
        self.work += 40 + 2 * places.len() as u64;
        if bits::is_empty(open) {
            return self.record();
        }
        if allowance < 2 * self.cheapest {
            let last = places.iter().filter(|&&place| {
                bits::is_subset(open, self.rows.row(place as usize)) && self.cost(place) <= allowance
            });
            let last: Vec<_> = last.map(|&place| self.columns[place as usize]).collect();
            return !last.is_empty() && self.with_bundle(last, Self::record);
        }
        let weight: i64 = bits::ones(open).map(|row| self.weights[row]).sum();
        let slack = (allowance as i64).saturating_mul(self.bound.scale).min(1 << 62) + self.bound.excess - weight;
        let (mut live, mut counts, mut rows) =
            (Vec::with_capacity(places.len()), vec![0_u32; self.weights.len()], open.to_vec());
        for &place in places {
            rows.copy_from_slice(open);
            bits::and(&mut rows, self.rows.row(place as usize));
            let load: i64 = bits::ones(&rows).map(|row| self.weights[row]).sum();
            if !bits::is_empty(&rows)
                && self.cost(place) <= allowance
                && self.cost(place) as i64 * self.bound.scale - load <= slack
            {
                bits::ones(&rows).for_each(|row| counts[row] += 1);
                live.push(place);
            }
        }
        self.work += 15 * places.len() as u64;
        let Some(row) = bits::ones(open).min_by_key(|&row| counts[row]) else { return false };
        let (mut branches, mut live): (Vec<_>, Vec<_>) =
            live.into_iter().partition(|&place| bits::get(self.rows.row(place as usize), row));
        let left = |finish: &Self, place: u32| {
            open.iter().zip(finish.rows.row(place as usize)).map(|(open, rows)| open & !rows).collect::<Vec<_>>()
        };
        branches.sort_by_cached_key(|&place| {
            (bits::count_common(open, self.rows.row(place as usize)), left(self, place), self.cost(place))
        });
        // The widest branch is last and goes first; each sees those before it in the list.
        let others = live.len();
        live.extend(&branches);
        while let Some(&place) = live[others..].last() {
            let (rest, cost) = (left(self, place), self.cost(place));
            let alike = |&&other: &&u32| {
                self.cost(other) == cost
                    && open
                        .iter()
                        .zip(self.rows.row(other as usize))
                        .zip(&rest)
                        .all(|((open, rows), rest)| open & !rows == *rest)
            };
            let bundle: Vec<_> =
                live[others..].iter().rev().take_while(alike).map(|&place| self.columns[place as usize]).collect();
            live.truncate(live.len() - bundle.len());
            if self.with_bundle(bundle, |finish| finish.descend(&rest, &live, allowance - cost)) {
                return true;
            }
        }
        false
    }

    fn with_bundle(&mut self, bundle: Vec<u32>, search: impl FnOnce(&mut Self) -> bool) -> bool {
        self.path.push((bundle, None));
        let over = search(self);
        self.path.pop();
        over
    }

    fn record(&mut self) -> bool {
        for (columns, number) in &mut self.path {
            number.get_or_insert_with(|| self.found.bundle(columns.iter().copied()));
        }
        self.found.products.push(self.path.iter().filter_map(|(_, number)| *number));
        self.work += 100;
        !self.all
    }
}
