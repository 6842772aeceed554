//! The last few levels of branch and bound, where solving an LP would cost more than trying everything.
//!
//! The row weights of the node above stay fixed. The columns of a cover hold all the open weight between them, so each is
//! at least so heavy that the heaviest could make up the rest, and one of them has at least its share. The search branches
//! on the columns that have their share or on those of one row, whichever are fewer, barring each from the later branches.
//! Columns that cover the same open rows at the same cost are tried once, as a bundle.

use super::products::Products;
use crate::Run;
use crate::bits::{self, BitMatrix};
use crate::chart::Chart;

/// Ticks after which the search hands back what is left of its top level.
const SLICE: u64 = 3_000_000;
const SLICE_PER_ENTRY: u64 = 100;

/// A column of the node, and the weight of its open rows.
#[derive(Clone, Copy)]
struct Column {
    place: u32,
    load: i64,
}

pub(super) struct Finish<'a> {
    /// The node's columns, their costs, and their rows as bits over its open rows.
    columns: &'a [u32],
    costs: Vec<u64>,
    rows: BitMatrix,
    /// For each byte of a set of rows, the weight of each of its values.
    weights: Vec<[i64; 256]>,
    cheapest: u64,
    /// Whether to go on after the first cover.
    all: bool,
    /// The bundles on the path, each with its number once it has been stored.
    path: Vec<(Vec<u32>, Option<u32>)>,
    found: &'a mut Products,
    run: &'a Run,
    /// The length of the path at the top level, and the work at which that level pauses.
    pause: (usize, u64),
    /// The top level's columns, if it paused.
    pub unsearched: Option<Vec<u32>>,
    pub work: u64,
}

impl<'a> Finish<'a> {
    /// Adds to `found` one or `all` of the ways to complete `chosen` at a further cost of at most `allowance`. For all of
    /// them, no cheaper way may exist. Each of `columns` must have an open row.
    pub fn search(
        (chart, weights): (&Chart, &[i64]),
        (chosen, open, columns): (&[u32], &[u64], &'a [u32]),
        (allowance, all): (u64, bool),
        found: &'a mut Products,
        run: &'a Run,
    ) -> Self {
        let part = chart.part(bits::ones(open).map(|row| row as u32).collect(), columns.iter().copied());
        debug_assert_eq!(part.columns, columns);
        let table = |rows: &[u32]| {
            let mut table = [0; 256];
            (1..1_usize << rows.len()).for_each(|set| {
                table[set] = table[set & (set - 1)] + weights[rows[set.trailing_zeros() as usize] as usize]
            });
            table
        };
        let (weights, entries) = (part.rows.chunks(8).map(table).collect(), part.chart.columns.entries() as u64);
        let mut finish = Self {
            columns,
            rows: part.chart.to_bits(),
            weights,
            cheapest: part.chart.costs.iter().copied().min().unwrap_or(1),
            costs: part.chart.costs,
            all,
            path: chosen.iter().map(|&column| (vec![column], None)).collect(),
            found,
            run,
            pause: (chosen.len(), SLICE + SLICE_PER_ENTRY * entries),
            unsearched: None,
            work: 4 * entries + 40 * part.rows.len() as u64,
        };
        let everything: Vec<_> = (0..columns.len() as u32).map(|place| Column { place, load: i64::MAX / 2 }).collect();
        finish.descend(&bits::full(part.rows.len()), &everything, allowance, i64::MAX);
        finish
    }

    /// The weight of the rows in both sets.
    #[inline(always)]
    fn weigh(&self, open: &[u64], rows: &[u64]) -> i64 {
        let word = |((tables, open), rows): ((&[[i64; 256]], &u64), &u64)| {
            tables.iter().zip((open & rows).to_le_bytes()).map(|(table, byte)| table[usize::from(byte)]).sum::<i64>()
        };
        self.weights.chunks(8).zip(open).zip(rows).map(word).sum()
    }

    /// No column's load is above `ratio` times its cost. Returns whether the search is over.
    fn descend(&mut self, open: &[u64], columns: &[Column], allowance: u64, ratio: i64) -> bool {
        self.work += 100 + 2 * columns.len() as u64;
        if bits::is_empty(open) {
            return self.record();
        }
        let weight = self.weigh(open, open);
        let can_finish = |load: i64, cost: u64, ratio: i64| {
            cost <= allowance && ((allowance - cost) as i64).saturating_mul(ratio) >= weight - load
        };
        let (mut live, mut top) = (Vec::new(), 0);
        for &Column { place, load } in columns {
            let (cost, rows) = (self.costs[place as usize], self.rows.row(place as usize));
            if can_finish(load, cost, ratio) {
                let load = self.weigh(open, rows);
                self.work += 3 + self.weights.len() as u64 / 2;
                let is_useful = || {
                    if allowance - cost < self.cheapest {
                        bits::is_subset(open, rows)
                    } else {
                        bits::intersects(open, rows)
                    }
                };
                if can_finish(load, cost, ratio) && is_useful() {
                    top = top.max(if cost == 1 { load } else { (load as u64).div_ceil(cost) as i64 });
                    live.push(Column { place, load });
                }
            }
        }
        live.retain(|column| can_finish(column.load, self.costs[column.place as usize], top));
        if live.is_empty() || allowance < 2 * self.cheapest {
            let last: Vec<_> = live.iter().map(|column| self.columns[column.place as usize]).collect();
            return !last.is_empty() && self.with_bundle(last, Self::record);
        }

        let mut counts = vec![0_u32; self.rows.width()];
        let open_rows =
            |column: &Column| open.iter().zip(self.rows.row(column.place as usize)).map(|(open, rows)| open & rows);
        for (word, rows) in live.iter().flat_map(|column| open_rows(column).enumerate()) {
            bits::ones(&[rows]).for_each(|row| counts[word * 64 + row] += 1);
        }
        let Some(row) = bits::ones(open).min_by_key(|&row| counts[row]) else { return false };
        let has_share = |column: &Column| {
            i128::from(column.load) * i128::from(allowance)
                >= i128::from(weight) * i128::from(self.costs[column.place as usize])
        };
        let by_share = live.iter().filter(|column| has_share(column)).count() < counts[row] as usize;
        let is_branch = |column: &Column| {
            if by_share { has_share(column) } else { bits::get(self.rows.row(column.place as usize), row) }
        };
        let (mut branches, mut live): (Vec<_>, Vec<_>) = live.into_iter().partition(is_branch);
        // The heaviest branch is last and goes first; each sees those before it in the list.
        let cost = |column: &Column| self.costs[column.place as usize];
        let order = |a: &Column, b: &Column| {
            (a.load, cost(a)).cmp(&(b.load, cost(b))).then_with(|| open_rows(a).cmp(open_rows(b)))
        };
        branches.sort_unstable_by(order);
        let sizes: Vec<_> = branches.chunk_by(|a, b| order(a, b).is_eq()).map(<[Column]>::len).collect();
        self.work += 300 + 25 * live.len() as u64 + 80 * branches.len() as u64;
        live.extend(branches);
        for (done, size) in sizes.into_iter().rev().enumerate() {
            if done > 0 && self.path.len() == self.pause.0 && self.work > self.pause.1
                || self.work > SLICE && live.len() > 500 && self.run.stopped().is_some()
            {
                // After a stop, a deeper level may be unfinished, so nothing is taken as done.
                let left = live.iter().map(|column| self.columns[column.place as usize]);
                self.unsearched =
                    Some(if self.run.stopped().is_some() { self.columns.to_vec() } else { left.collect() });
                return true;
            }
            let place = live[live.len() - 1].place as usize;
            let rest: Vec<_> = open.iter().zip(self.rows.row(place)).map(|(open, rows)| open & !rows).collect();
            let bundle = live.drain(live.len() - size..).map(|column| self.columns[column.place as usize]).collect();
            if self.with_bundle(bundle, |finish| finish.descend(&rest, &live, allowance - finish.costs[place], top)) {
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
        self.work += 200;
        !self.all
    }
}
