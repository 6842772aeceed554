//! All irredundant covers of a block.
//!
//! Branch on the open row with the fewest columns, barring each from the later branches, and cut a branch as soon as a chosen
//! column is no longer the only one in some row. Every irredundant cover comes up once.

use crate::bits::{self, BitMatrix};
use crate::budget::Budget;
use crate::chart::Chart;
use crate::cover::exact::Products;
use crate::{Run, Stop};

/// A node: its open rows, the rows that exactly one chosen column covers, and its columns, of which it still has to branch
/// on the last `branches`.
struct Frame {
    open: Vec<u64>,
    once: Vec<u64>,
    columns: Vec<u32>,
    branches: usize,
}

/// The covers, and why they are not all, if they are not.
pub(super) fn enumerate(chart: &Chart, budget: &mut Budget, run: &Run) -> (Products, Option<Stop>) {
    let sets = chart.to_bits();
    let mut found =
        Products { bundles: (0..chart.columns() as u32).map(|column| [column]).collect(), ..Products::default() };
    let everything = (0..chart.columns() as u32).collect();
    let mut stack = vec![frame(&sets, bits::full(chart.rows), bits::from_members(chart.rows, []), everything)];
    let (mut chosen, mut nodes) = (Vec::<u32>::new(), 0_u64);
    while let Some(parent) = stack.last_mut() {
        nodes += 1;
        if nodes.is_multiple_of(256) {
            let full = (4 * found.bytes() > run.memory()).then_some(Stop::MemoryLimit);
            if let Some(stop) = full.or_else(|| budget.stopped(run)) {
                return (found, Some(stop));
            }
        }
        let Some(column) = parent.columns.pop().filter(|_| parent.branches > 0) else {
            stack.pop();
            chosen.pop();
            continue;
        };
        parent.branches -= 1;
        chosen.push(column);
        let rows = sets.row(column as usize);
        let open: Vec<_> = parent.open.iter().zip(rows).map(|(open, rows)| open & !rows).collect();
        let once: Vec<_> = parent
            .once
            .iter()
            .zip(&parent.open)
            .zip(rows)
            .map(|((once, open), rows)| once & !rows | open & rows)
            .collect();
        let own: Vec<_> = chosen
            .iter()
            .flat_map(|&column| sets.row(column as usize).iter().zip(&once).map(|(rows, once)| rows & once))
            .collect();
        let is_last = |other: u32| bits::is_subset(&open, sets.row(other as usize));
        let fits = |&other: &u32| {
            let rows = sets.row(other as usize);
            bits::intersects(rows, &open) && !own.chunks_exact(once.len()).any(|own| bits::is_subset(own, rows))
        };
        let (last, columns): (Vec<_>, Vec<_>) =
            parent.columns.iter().copied().filter(fits).partition(|&other| is_last(other));
        budget.spend(300 + (parent.columns.len() * (8 + own.len())) as u64);
        if !last.is_empty() || bits::is_empty(&open) {
            let bundle = (!last.is_empty()).then(|| found.bundle(last));
            found.products.push(chosen.iter().copied().chain(bundle));
        }
        stack.push(frame(&sets, open, once, columns));
    }
    (found, None)
}

fn frame(sets: &BitMatrix, open: Vec<u64>, once: Vec<u64>, mut columns: Vec<u32>) -> Frame {
    let mut counts = vec![0; sets.width()];
    columns.iter().flat_map(|&column| bits::ones(sets.row(column as usize))).for_each(|row| counts[row] += 1);
    let Some(row) = bits::ones(&open).min_by_key(|&row| counts[row]) else {
        return Frame { open, once, columns, branches: 0 };
    };
    // The widest branch is last, and goes first, so that a list that is cut short has short covers.
    let key = |&column: &u32| {
        (bits::get(sets.row(column as usize), row), bits::count_common(sets.row(column as usize), &open))
    };
    columns.sort_by_cached_key(key);
    Frame { open, once, columns, branches: counts[row] }
}
