//! What lies outside a list of cubes: one such point, or all of them as cubes.
//!
//! Both split a region on the level that most cubes lack, until no cube meets it or one holds it. When one point is
//! enough, a level that is lacked by every cube that restricts its field is the only one tried (the unate rule): a point
//! outside the cubes stays outside when it moves to that level.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use crate::bits::{self, BitMatrix};
use crate::{Error, Result, Run, Space};

/// Calls `visit` with disjoint cubes of `region` that meet none of `cubes`. They make up all that is left of the region
/// if `whole`; otherwise there is at least one unless nothing is left.
fn visit_gaps<B>(
    space: &Space,
    region: &[u64],
    cubes: &[&[u64]],
    whole: bool,
    mut visit: impl FnMut(&[u64]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let meeting: Vec<_> = cubes.iter().copied().filter(|cube| space.meets(cube, region)).collect();
    let mut open = vec![(region.to_vec(), meeting)];
    let (mut lacking, mut restricting) = (Vec::new(), Vec::new());
    let mut missing = region.to_vec();
    while let Some((mut region, mut cubes)) = open.pop() {
        if cubes.is_empty() {
            visit(&region)?;
            continue;
        }
        if cubes.iter().any(|cube| bits::is_subset(&region, cube)) {
            continue;
        }
        lacking.clear();
        lacking.resize(space.width(), 0_u32);
        restricting.clear();
        restricting.resize(space.field_count(), 0_u32);
        for cube in &cubes {
            missing.copy_from_slice(&region);
            bits::and_not(&mut missing, cube);
            let mut last = usize::MAX;
            for bit in bits::ones(&missing) {
                lacking[bit] += 1;
                restricting[space.field_of(bit)] += u32::from(space.field_of(bit) != last);
                last = space.field_of(bit);
            }
        }
        let lacked = || (0..space.width()).filter(|&bit| lacking[bit] > 0);
        let mut unate = lacked().filter(|&bit| !whole && lacking[bit] == restricting[space.field_of(bit)]).peekable();
        if unate.peek().is_some() {
            unate.for_each(|bit| space.fix(&mut region, bit));
            cubes.retain(|cube| space.meets(cube, &region));
            open.push((region, cubes));
            continue;
        }
        let bit = lacked()
            .max_by_key(|&bit| (restricting[space.field_of(bit)], lacking[bit]))
            .expect("no cube holds the region");
        let mut rest = region.clone();
        bits::clear(&mut rest, bit);
        let others = cubes.iter().copied().filter(|cube| space.meets(cube, &rest)).collect();
        space.fix(&mut region, bit);
        cubes.retain(|cube| bits::get(cube, bit));
        open.extend([(rest, others), (region, cubes)]);
    }
    ControlFlow::Continue(())
}

/// The point of a cube that has the lowest level in every field.
pub(crate) fn first_point(space: &Space, cube: &[u64]) -> Vec<u64> {
    bits::from_members(
        space.width(),
        (0..space.field_count()).filter_map(|field| space.field(field).find(|&bit| bits::get(cube, bit))),
    )
}

/// A cube within `region` that meets none of `cubes`, unless they cover it.
pub(crate) fn find_gap(space: &Space, region: &[u64], cubes: &[&[u64]]) -> Option<Vec<u64>> {
    if cubes.iter().any(|cube| bits::is_subset(region, cube)) {
        return None;
    }
    visit_gaps(space, region, cubes, false, |gap| ControlFlow::Break(gap.to_vec())).break_value()
}

/// Appends to `gaps` all of `region` that is outside `cubes`.
fn push_gaps(space: &Space, region: &[u64], cubes: &[&[u64]], gaps: &mut BitMatrix, run: &Run) -> Result<()> {
    let flow = visit_gaps(space, region, cubes, true, |gap| {
        gaps.push(gap);
        // The search holds the rows several times over.
        let full = (gaps.words().len() * 64 > run.memory()).then_some(crate::Stop::MemoryLimit);
        full.or_else(|| run.stopped()).map_or(ControlFlow::Continue(()), ControlFlow::Break)
    });
    match flow {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(stop) => {
            Err(Error::Limit(format!("{stop} while the points that no row lists were worked out")))
        }
    }
}

/// All that is outside `cubes`, as cubes of one output each.
pub(crate) fn complement<'a>(space: &Space, cubes: impl Iterator<Item = &'a [u64]>, run: &Run) -> Result<BitMatrix> {
    let (cubes, mut gaps): (Vec<_>, _) = (cubes.collect(), BitMatrix::new(space.width()));
    space
        .parts([&space.universe()[..]])
        .iter()
        .try_for_each(|region| push_gaps(space, region, &cubes, &mut gaps, run))?;
    Ok(space.parts(gaps.iter()))
}

/// A list of cubes that answers for a point by hashing, where it holds points.
pub(crate) struct Index<'a> {
    space: &'a Space,
    points: FxHashSet<&'a [u64]>,
    wide: Vec<&'a [u64]>,
    pub(crate) all: Vec<&'a [u64]>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(space: &'a Space, cubes: impl Iterator<Item = &'a [u64]>) -> Self {
        let all: Vec<_> = cubes.collect();
        let (points, wide): (Vec<_>, Vec<_>) = all.iter().partition(|cube| space.is_point(cube));
        Self { space, points: points.into_iter().collect(), wide, all }
    }

    /// Whether some cube of the list shares a point with `cube`.
    pub(crate) fn meets(&self, cube: &[u64]) -> bool {
        if self.space.is_point(cube) {
            self.points.contains(cube) || self.wide.iter().any(|other| bits::is_subset(cube, other))
        } else {
            self.all.iter().any(|other| self.space.meets(cube, other))
        }
    }
}

/// What is left of `cubes` without `others`.
pub(crate) fn subtract(space: &Space, cubes: &BitMatrix, others: &BitMatrix) -> Result<BitMatrix> {
    let (others, mut rest) = (Index::new(space, others.iter()), BitMatrix::new(space.width()));
    for cube in cubes.iter() {
        if !others.meets(cube) {
            rest.push(cube);
        } else if !space.is_point(cube) {
            push_gaps(space, cube, &others.all, &mut rest, &Run::default())?;
        }
    }
    Ok(rest)
}
