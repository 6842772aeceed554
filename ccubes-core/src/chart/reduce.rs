//! Shrinks a chart to its cyclic core.
//!
//! - **Essentials.** The only column of a row is in every cover. Keeps all covers.
//! - **Row dominance.** A row that has all the columns of another is covered whenever that one is. Keeps all covers.
//! - **Equal columns** of equal cost are interchangeable and become a group. Keeps all irredundant covers.
//! - **Column dominance.** A column whose rows another covers at no more cost can be swapped for it. Keeps one optimum.

use rustc_hash::FxHashMap;

use super::{Chart, Lists, Part};
use crate::Run;
use crate::budget::Budget;

/// The ticks that the reductions may take in all, and for each entry of the chart; past them they cost more than they save.
const WORK: (f64, f64) = (2e7, 400.0);

/// What must survive the reductions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    OneOptimum,
    AllCovers,
}

/// Each cover of the core, with the forced groups, gives covers of the chart: one for each choice within the groups.
pub(crate) struct Reduced {
    pub core: Chart,
    /// The columns of the chart that each column of the core stands for.
    pub groups: Lists,
    pub forced: Lists,
}

impl Reduced {
    /// Every row must have a column.
    pub fn new(chart: &Chart, keep: Keep, budget: &mut Budget, run: &Run) -> Self {
        // Reductions always pay, so they are not cut short by a small effort.
        let allowed = WORK.0 + WORK.1 * chart.columns.entries() as f64;
        let mut own = Budget::new(allowed);
        let reduced = Self::reduce(chart, keep, &mut own, run);
        budget.spend(allowed as u64 - own.left());
        reduced
    }

    fn reduce(chart: &Chart, keep: Keep, budget: &mut Budget, run: &Run) -> Self {
        let mut reduced = Self {
            core: chart.clone(),
            groups: (0..chart.columns() as u32).map(|column| [column]).collect(),
            forced: Lists::default(),
        };
        loop {
            let before = reduced.core.columns.entries();
            if keep == Keep::AllCovers {
                let (groups, core) = group_equal(&reduced.core);
                let members = |group: &[u32]| {
                    group.iter().flat_map(|&column| &reduced.groups[column as usize]).copied().collect::<Vec<_>>()
                };
                (reduced.groups, reduced.core) = (groups.iter().map(members).collect(), core);
            } else {
                let dominated = dominated_columns(&reduced.core, budget, run);
                reduced.shrink(&vec![false; reduced.core.rows], &dominated);
            }
            if keep == Keep::OneOptimum && run.stopped().is_some() {
                return reduced;
            }
            let by_row = reduced.core.by_row();
            let (mut gone_rows, mut gone_columns) = (vec![false; by_row.len()], vec![false; reduced.core.columns()]);
            for (row, columns) in by_row.iter().enumerate() {
                if let (&[column], false) = (columns, gone_rows[row]) {
                    gone_columns[column as usize] = true;
                    reduced.forced.push(reduced.groups[column as usize].iter().copied());
                    reduced.core.column(column as usize).for_each(|row| gone_rows[row] = true);
                }
            }
            mark_dominated_rows(&by_row, reduced.core.columns(), &mut gone_rows, budget, run);
            reduced.shrink(&gone_rows, &gone_columns);
            // Passes that gain next to nothing are left to the bounds.
            let after = reduced.core.columns.entries();
            if after == 0 || (before - after) * 500 < before || budget.stopped(run).is_some() {
                return reduced;
            }
        }
    }

    fn shrink(&mut self, gone_rows: &[bool], gone_columns: &[bool]) {
        let left = |gone: &[bool]| (0..gone.len() as u32).filter(|&index| !gone[index as usize]).collect::<Vec<_>>();
        let Part { chart, columns, .. } = self.core.part(left(gone_rows), left(gone_columns));
        self.groups = columns.iter().map(|&column| self.groups[column as usize].iter().copied()).collect();
        self.core = chart;
    }
}

/// The groups of equal columns, and the chart with one column for each.
pub(super) fn group_equal(chart: &Chart) -> (Lists, Chart) {
    let mut numbers = FxHashMap::with_capacity_and_hasher(chart.columns(), Default::default());
    let number = |key| {
        let next = numbers.len() as u32;
        [*numbers.entry(key).or_insert(next)]
    };
    let groups = chart.columns.iter().zip(&chart.costs).map(number).collect::<Lists>().transposed(numbers.len());
    let distinct = chart.select(&groups.iter().map(|group| group[0]).collect::<Vec<_>>());
    (groups, distinct)
}

/// Sets, largest first, with a way to find those that hold a given one.
struct Ranked<'a> {
    sets: &'a Lists,
    order: Vec<u32>,
    /// For each element, the ranks of the sets that have it, and beside each its signature: a bit for each of its
    /// elements modulo 64.
    holders: Lists,
    signatures: Vec<Vec<u64>>,
}

fn signature(set: &[u32]) -> u64 {
    set.iter().fold(0, |signature, &element| signature | 1 << (element % 64))
}

impl<'a> Ranked<'a> {
    fn new(sets: &'a Lists, elements: usize, mut order: Vec<u32>, tie: impl Fn(usize) -> u64) -> Self {
        order.sort_by_cached_key(|&set| (u32::MAX - sets[set as usize].len() as u32, tie(set as usize)));
        let ranked: Lists = order.iter().map(|&set| sets[set as usize].iter().copied()).collect();
        let (own, holders): (Vec<_>, _) = (ranked.iter().map(signature).collect(), ranked.transposed(elements));
        let signatures = holders.iter().map(|ranks| ranks.iter().map(|&rank| own[rank as usize]).collect()).collect();
        Self { sets, order, holders, signatures }
    }

    /// Shows `visit` the earlier sets that hold the one at `rank`, until it returns true. Returns the comparisons made.
    fn visit_supersets(&self, rank: usize, mut visit: impl FnMut(usize, &dyn Fn() -> bool) -> bool) -> usize {
        let set = &self.sets[self.order[rank] as usize];
        let Some(&rarest) = set.iter().min_by_key(|&&element| self.holders[element as usize].len()) else { return 0 };
        let (ranks, own) = (&self.holders[rarest as usize], signature(set));
        let earlier = &self.signatures[rarest as usize][..ranks.partition_point(|&other| (other as usize) < rank)];
        let mut comparisons = 0;
        for (signatures, ranks) in earlier.chunks(16).zip(ranks.chunks(16)) {
            comparisons += 16;
            if signatures.iter().fold(true, |none, other| none & (own & !other != 0)) {
                continue;
            }
            for (_, &other) in signatures.iter().zip(ranks).filter(|&(other, _)| own & !other == 0) {
                let other = self.order[other as usize] as usize;
                let holds = || {
                    let mut rest = self.sets[other].iter();
                    self.holders.len() <= 64
                        || set.iter().all(|element| rest.find(|&found| found >= element) == Some(element))
                };
                comparisons += 16;
                if visit(other, &holds) {
                    return comparisons;
                }
            }
        }
        comparisons
    }

    /// Calls `each`, which returns its comparisons, for the ranks, until the budget or the run is at an end.
    fn within_budget(
        &self,
        ranks: impl Iterator<Item = usize>,
        budget: &mut Budget,
        run: &Run,
        mut each: impl FnMut(usize) -> usize,
    ) {
        budget.spend(20 * self.sets.entries() as u64 + 100 * self.sets.len() as u64);
        for rank in ranks {
            budget.spend(each(rank) as u64 / 3);
            if budget.left() == 0 || rank % 256 == 255 && run.stopped().is_some() {
                return;
            }
        }
    }
}

/// For each column, whether another covers its rows at no more cost. Of equal columns the first stays.
pub(super) fn dominated_columns(chart: &Chart, budget: &mut Budget, run: &Run) -> Vec<bool> {
    let ranked =
        Ranked::new(&chart.columns, chart.rows, (0..chart.columns() as u32).collect(), |column| chart.costs[column]);
    let mut dominated: Vec<_> = chart.columns.iter().map(<[u32]>::is_empty).collect();
    ranked.within_budget(0..chart.columns(), budget, run, |rank| {
        let column = ranked.order[rank] as usize;
        ranked.visit_supersets(rank, |other, holds| {
            dominated[column] = !dominated[other] && chart.costs[other] <= chart.costs[column] && holds();
            dominated[column]
        })
    });
    dominated
}

/// Marks each row that has all the columns of a row that stays.
fn mark_dominated_rows(by_row: &Lists, columns: usize, gone: &mut [bool], budget: &mut Budget, run: &Run) {
    let ranked =
        Ranked::new(by_row, columns, (0..by_row.len() as u32).filter(|&row| !gone[row as usize]).collect(), |_| 0);
    ranked.within_budget((0..ranked.order.len()).rev(), budget, run, |rank| {
        if gone[ranked.order[rank] as usize] {
            return 0;
        }
        ranked.visit_supersets(rank, |other, holds| {
            gone[other] = gone[other] || holds();
            false
        })
    });
}
