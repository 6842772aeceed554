//! What lies outside a list of cubes: one such point, or all of them as cubes.
//!
//! Both split a region on the level that most cubes lack, until no cube meets it or one holds it. When one point is
//! enough, a level that is lacked by every cube that restricts its field is the only one tried (the unate rule): a point
//! outside the cubes stays outside when it moves to that level.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use crate::bits::{self, BitMatrix};
use crate::{Error, Result, Run, Space};

/// Shows `visit` the parts of `region` that no single cube holds, and whether each is a gap, which meets no cube at all. Others
/// are split further if it returns true. The gaps are disjoint. They make up all that is left of the region if `whole`;
/// otherwise there is at least one unless nothing is left.
fn visit_gaps<B>(
    space: &Space,
    region: &[u64],
    cubes: &[&[u64]],
    whole: bool,
    mut visit: impl FnMut(&[u64], bool) -> ControlFlow<B, bool>,
) -> ControlFlow<B> {
    let meeting: Vec<_> = cubes.iter().copied().filter(|cube| space.meets(cube, region)).collect();
    let mut open = vec![(region.to_vec(), meeting)];
    let (mut lacking, mut restricting) = (Vec::new(), Vec::new());
    let mut missing = region.to_vec();
    while let Some((mut region, mut cubes)) = open.pop() {
        if cubes.iter().any(|cube| bits::is_subset(&region, cube))
            || !visit(&region, cubes.is_empty())?
            || cubes.is_empty()
        {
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
    visit_gaps(space, region, cubes, false, |part, is_gap| {
        if is_gap { ControlFlow::Break(part.to_vec()) } else { ControlFlow::Continue(true) }
    })
    .break_value()
}

/// A gap with as many inputs set free as keeps it clear of `cubes`.
pub(crate) fn enlarged(space: &Space, gap: &[u64], cubes: &[&[u64]]) -> Vec<u64> {
    // Fields are named by their last bits. Each cube needs one field kept in which it conflicts with the gap.
    let (mut kept, mut conflicts, mut open) = (vec![0; gap.len()], vec![0; gap.len()], BitMatrix::new(space.width()));
    space.output_bits().last().into_iter().for_each(|bit| bits::set(&mut kept, bit));
    for cube in cubes {
        conflicts.iter_mut().zip(space.conflicts(gap, cube)).for_each(|(word, conflicts)| *word = conflicts);
        if !bits::intersects(&conflicts, &kept) {
            if bits::count(&conflicts) == 1 { bits::or(&mut kept, &conflicts) } else { open.push(&conflicts) }
        }
    }
    let open: Vec<_> = open.iter().filter(|conflicts| !bits::intersects(conflicts, &kept)).collect();
    let mut optional = vec![0; gap.len()];
    open.iter().for_each(|conflicts| bits::or(&mut optional, conflicts));
    for top in bits::ones(&optional.clone()) {
        bits::clear(&mut optional, top);
        if !open.iter().all(|conflicts| bits::intersects(conflicts, &optional)) {
            bits::set(&mut optional, top);
        }
    }
    let mut cube = space.universe();
    for bit in bits::ones(&kept).chain(bits::ones(&optional)).flat_map(|top| space.field(space.field_of(top))) {
        if !bits::get(gap, bit) {
            bits::clear(&mut cube, bit);
        }
    }
    cube
}

/// Cubes that make up all of `region`, which is all of one output, outside that output's `cubes`; and whether they do,
/// which is so unless `may_go_on` ended the listing.
pub(crate) fn large_gaps(
    space: &Space,
    region: &[u64],
    cubes: &[&[u64]],
    mut may_go_on: impl FnMut(&BitMatrix) -> bool,
) -> (BitMatrix, bool) {
    /// Enlarging a gap looks at every cube, which stops paying on longer lists.
    const FEW_CUBES: usize = 5000;
    /// A part is passed over if one of the latest gaps holds it.
    const LATEST: usize = 128;
    let mut gaps = BitMatrix::new(space.width());
    let flow = visit_gaps(space, region, cubes, true, |part, is_gap| {
        let is_new = cubes.len() > FEW_CUBES || !gaps.iter().rev().take(LATEST).any(|gap| bits::is_subset(part, gap));
        if is_new && is_gap {
            gaps.push(&if cubes.len() > FEW_CUBES { part.to_vec() } else { enlarged(space, part, cubes) });
        }
        if may_go_on(&gaps) { ControlFlow::Continue(is_new) } else { ControlFlow::Break(()) }
    });
    (space.parts(gaps.distinct().iter()), flow.is_continue())
}

fn too_many_gaps(run: &Run) -> Error {
    Error::Limit(format!(
        "{} while the points that no row lists were worked out",
        run.stopped().unwrap_or(crate::Stop::MemoryLimit)
    ))
}

/// Whether a list of gaps may grow. The search holds its rows several times over.
fn has_room(gaps: &BitMatrix, run: &Run) -> bool {
    gaps.words().len() * 64 < run.memory() && run.stopped().is_none()
}

/// All that is outside `cubes`, as cubes of one output each.
pub(crate) fn complement<'a>(space: &Space, cubes: impl Iterator<Item = &'a [u64]>, run: &Run) -> Result<BitMatrix> {
    let mut all = BitMatrix::new(space.width());
    for (region, cubes) in space.split_outputs(&space.universe()).iter().zip(space.by_output(cubes)) {
        let (gaps, is_whole) = large_gaps(space, region, &cubes, |gaps| has_room(gaps, run));
        all.append(&gaps);
        if !is_whole || !has_room(&all, run) {
            return Err(too_many_gaps(run));
        }
    }
    Ok(all)
}

/// All points of the cubes, unless there are more than `most`.
pub(crate) fn all_points(space: &Space, cubes: &BitMatrix, most: usize) -> Option<BitMatrix> {
    let size = |cube| (0..space.field_count()).map(|field| space.levels(cube, field).count() as f64).product::<f64>();
    if cubes.iter().all(|cube| space.is_point(cube)) {
        return Some(cubes.clone());
    }
    if cubes.iter().map(size).sum::<f64>() > most as f64 {
        return None;
    }
    let mut points = cubes.clone();
    for field in 0..space.field_count() {
        let mut split = BitMatrix::new(space.width());
        for cube in points.iter() {
            space.field(field).filter(|&bit| bits::get(cube, bit)).for_each(|bit| space.fix(split.push_mut(cube), bit));
        }
        points = split;
    }
    Some(points.distinct())
}

/// A list of cubes that answers for a point by hashing, where it holds points.
pub(crate) struct Index<'a> {
    space: &'a Space,
    points: FxHashSet<&'a [u64]>,
    /// For each output, the cubes that are not points, and all cubes.
    wide: Vec<Vec<&'a [u64]>>,
    all: Vec<Vec<&'a [u64]>>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(space: &'a Space, cubes: impl Iterator<Item = &'a [u64]>) -> Self {
        let all: Vec<_> = cubes.collect();
        let (points, wide): (Vec<_>, Vec<_>) = all.iter().partition(|cube| space.is_point(cube));
        Self {
            space,
            points: points.into_iter().collect(),
            wide: space.by_output(wide.into_iter()),
            all: space.by_output(all.into_iter()),
        }
    }

    /// A part of `cube`, which has one output, that meets no cube of the list.
    pub(crate) fn find_gap(&self, cube: &[u64]) -> Option<Vec<u64>> {
        let (output, alone) = (self.space.output_of(cube), BitMatrix::from_rows(self.space.width(), [cube]));
        let most = self.all[output].len() / (20 + self.wide[output].len());
        match (most > 8).then(|| all_points(self.space, &alone, most)).flatten() {
            Some(points) => points.iter().find(|point| !self.meets(point)).map(<[u64]>::to_vec),
            None => find_gap(self.space, cube, &self.all[output]),
        }
    }

    /// Whether some cube of the list shares a point with `cube`, which has one output.
    pub(crate) fn meets(&self, cube: &[u64]) -> bool {
        if self.space.is_point(cube) {
            self.points.contains(cube)
                || self.wide[self.space.output_of(cube)].iter().any(|other| bits::is_subset(cube, other))
        } else {
            self.all[self.space.output_of(cube)].iter().any(|other| self.space.meets(cube, other))
        }
    }
}

/// What is left of `cubes` without `others`.
pub(crate) fn subtract(space: &Space, cubes: &BitMatrix, others: &BitMatrix) -> Result<BitMatrix> {
    let (others, mut rest) = (Index::new(space, others.iter()), BitMatrix::new(space.width()));
    let run = Run::default();
    for cube in cubes.iter() {
        if !others.meets(cube) {
            rest.push(cube);
        } else if !space.is_point(cube) {
            let flow = visit_gaps(space, cube, &others.all[space.output_of(cube)], true, |part, is_gap| {
                is_gap.then(|| rest.push(part));
                if has_room(&rest, &run) { ControlFlow::Continue(true) } else { ControlFlow::Break(()) }
            });
            flow.continue_value().ok_or_else(|| too_many_gaps(&run))?;
        }
    }
    Ok(rest)
}
