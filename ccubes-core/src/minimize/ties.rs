//! Among the covers that are as good by the first objective, the smallest by the second.

use crate::budget::Budget;
use crate::cover::{self, Hints};
use crate::{Chart, Effort, Run, bits};

/// Charts with no more entries get enough work to settle ties exactly.
const SMALL: usize = 2000;

/// The ticks for breaking ties, given the entries of the chart and the ticks that the first objective took.
pub(super) fn allowance(effort: Effort, entries: usize, spent: u64) -> u64 {
    let least = if entries <= SMALL { 100_000_000 } else { 2_000_000 };
    effort.pick(300_000, least, least) + effort.pick(0, 1, 1) * spent.min(2_000_000_000) / 4
}

/// A cover that costs no more than the given one, and is no larger by `second`. No cover costs less than `lower`.
pub(super) fn resolve(
    chart: &Chart,
    second: impl Fn(usize) -> u64,
    (mut cover, lower): (Vec<u32>, u64),
    ticks: u64,
    run: &Run,
) -> Vec<u32> {
    if cover.is_empty() || run.stopped().is_some() {
        return cover;
    }
    run.phase("breaking ties");
    // A cover that is dearer by the first objective then always loses to the given one.
    let unit = 1 + cover.iter().map(|&column| second(column as usize)).sum::<u64>();
    let mut chart = chart.clone();
    chart.costs.iter_mut().enumerate().for_each(|(column, cost)| *cost = *cost * unit + second(column));
    shorten(&chart, &mut cover);
    if 100 * chart.columns.entries() as u64 > ticks {
        return cover;
    }
    let hints = Hints { start: &cover, lower: lower * unit, ..Hints::default() };
    cover::solve(&chart, hints, &mut Budget::new(ticks as f64), run, &|_, _| {}).columns
}

/// Replaces each column by the cheapest one that has all the rows which it alone covers.
fn shorten(chart: &Chart, cover: &mut [u32]) {
    let (by_row, mut counts) = (chart.by_row(), vec![0_u32; chart.rows]);
    cover.iter().flat_map(|&column| chart.column(column as usize)).for_each(|row| counts[row] += 1);
    for column in cover {
        chart.column(*column as usize).for_each(|row| counts[row] -= 1);
        let own: Vec<_> = chart.column(*column as usize).filter(|&row| counts[row] == 0).collect();
        let wanted = bits::from_members(chart.rows, own.iter().copied());
        let rivals = own.iter().map(|&row| &by_row[row]).min_by_key(|rivals| rivals.len()).unwrap_or_default();
        for &rival in rivals {
            let is_cheaper = chart.costs[rival as usize] < chart.costs[*column as usize];
            if is_cheaper && chart.column(rival as usize).filter(|&row| bits::get(&wanted, row)).count() == own.len() {
                *column = rival;
            }
        }
        chart.column(*column as usize).for_each(|row| counts[row] += 1);
    }
}
