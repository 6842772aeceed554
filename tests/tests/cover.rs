//! The covering solver on charts of its own.

use ccubes_core::{BigUint, Chart, CoverKind, Effort, Error, Status, cover};
use ccubes_tests::brute::irredundant_covers;
use ccubes_tests::cpu;

#[test]
fn random_charts_equal_brute_force() {
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (rows, odds) = (rng.usize(0..16), rng.u8(3..7));
        let columns: Vec<Vec<_>> =
            (0..rng.usize(0..26)).map(|_| (0..rows).filter(|_| rng.u8(..odds) == 0).collect()).collect();
        let costs: Vec<_> = columns.iter().map(|_| rng.u32(1..=[1, 3, u32::MAX][seed as usize % 3])).collect();
        let chart = Chart::new(rows, columns.clone()).unwrap().with_costs(&costs).unwrap();
        let cost = |cover: &[usize]| cover.iter().map(|&column| u64::from(costs[column])).sum::<u64>();
        let irredundant = irredundant_covers(rows, &columns, usize::MAX);
        let Some(least) = irredundant.iter().map(|cover| cost(cover)).min() else {
            assert!(matches!(cover::minimum(&chart, Effort::Exact, &cpu(1)), Err(Error::NoCover(_))));
            continue;
        };
        let minimum: Vec<_> = irredundant.iter().filter(|cover| cost(cover) == least).cloned().collect();
        let best = cover::minimum(&chart, Effort::Exact, &cpu(1)).unwrap();
        assert!(
            best.status == Status::Optimal && best.lower_bound == least && minimum.contains(&best.columns),
            "{seed}"
        );
        for (kind, expected) in [(CoverKind::Minimum, minimum), (CoverKind::Irredundant, irredundant)] {
            let all = cover::all(&chart, kind, Effort::Exact, &cpu(1)).unwrap();
            assert_eq!(all.iter().collect::<Vec<_>>(), expected, "{seed}");
            for position in (0..=expected.len()).step_by(1 + expected.len() / 7) {
                assert_eq!(all.get(position).as_ref(), expected.get(position), "{seed}");
            }
        }
    }
}

/// `count` rings of `size` rows, each column covering two neighbours, with the rings' columns interleaved.
fn rings(count: usize, size: usize) -> Chart {
    Chart::new(count * size, (0..count * size).map(|column| [column, (column + count) % (count * size)])).unwrap()
}

#[test]
fn more_covers_than_128_bits_hold_are_counted_and_reached() {
    let all = cover::all(&rings(60, 5), CoverKind::Minimum, Effort::Default, &cpu(1)).unwrap();
    let count = BigUint::from(5_u8).pow(60);
    assert_eq!((all.count(), all.cost, all.complete()), (count.clone(), 180, true));
    let middle = all.range(&count / 3_u8, 700);
    assert!(middle.len() == 700 && middle.is_sorted_by(|a, b| a < b));
    assert_eq!(all.get(&count / 3_u8 + 699_u32).as_ref(), middle.last());
    assert!(all.get(&count - 1_u8).is_some() && all.get(count).is_none());
    assert!(all.shares().iter().all(|share| (share - 0.6).abs() < 1e-12) && all.common().is_empty());
}

#[test]
fn a_long_ring_has_as_many_minimum_covers_as_rows() {
    let all = cover::all(&rings(1, 301), CoverKind::Minimum, Effort::Exact, &cpu(2)).unwrap();
    assert_eq!((all.count(), all.cost), (301_u32.into(), 151));
}

#[test]
fn a_chart_with_a_wide_gap_is_proven() {
    // The lines of the affine space of 27 points, to be hit by points: the LP gives 9, and the minimum is 18.
    let third =
        |a: usize, b: usize| [1, 3, 9].iter().map(|unit| (6 - a / unit % 3 - b / unit % 3) % 3 * unit).sum::<usize>();
    let lines: Vec<_> =
        (0..27).flat_map(|a| (a + 1..27).map(move |b| [a, b, third(a, b)])).filter(|[_, b, c]| b < c).collect();
    let chart = Chart::new(
        lines.len(),
        (0..27).map(|point| (0..lines.len()).filter(|&line| lines[line].contains(&point)).collect::<Vec<_>>()),
    )
    .unwrap();
    let best = cover::minimum(&chart, Effort::Exact, &cpu(2)).unwrap();
    assert_eq!((best.cost, best.status), (18, Status::Optimal));
    assert_eq!(cover::minimum(&chart, Effort::Exact, &cpu(1)).unwrap(), best);
}

#[test]
fn bad_charts_are_refused() {
    assert!(Chart::new(2, [[2]]).unwrap_err().to_string().contains("row 2"));
    assert!(Chart::new(1, [[0]]).unwrap().with_costs(&[0]).unwrap_err().to_string().contains("at least 1"));
    assert_eq!(Chart::new(3, [vec![0], vec![0, 1], vec![1, 0], vec![2]]).unwrap().undominated_columns(), [1, 2, 3]);
}
