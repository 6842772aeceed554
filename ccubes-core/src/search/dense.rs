//! All the primes of a function of few binary inputs, from its whole truth table.
//!
//! For each set of dashed inputs there is a bitmap of the cubes that are implicants, and dashing one more input is an AND of
//! the bitmap with its own mirror image. A cube is prime if, for each input left, it feeds some output that its mirror image
//! does not. Unlike DenseQMC (Udovenko 2023), which holds all 3^n cubes, this keeps one bitmap for each depth and visits only
//! its words that are not zero, which are few from the third dash on.

use super::Found;
use crate::bits::{self, BitMatrix};
use crate::simd::with_simd;
use crate::{Run, Space, Table};

/// For each of the six inputs within a word, the points at which it is 0.
const LOW: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0xffff_ffff,
];
const MOST_INPUTS: usize = 26;
/// Word operations that are always worth trying, and those for each row of the table.
const WORK: (f64, f64) = (3e7, 4e3);

/// The bitmaps of one set of dashes. A point's number has input `i` at bit `i`, and a cube stands at its lowest point.
#[derive(Default)]
struct Level {
    /// For each word of points and each output: the implicants, and those of them that hold an ON point.
    implicants: Vec<u64>,
    needed: Vec<u64>,
    /// The words of points that have an implicant. All other entries of `implicants` are zero.
    occupied: Vec<u32>,
}

struct Dense<'a> {
    space: &'a Space,
    inputs: usize,
    outputs: usize,
    levels: Vec<Level>,
    primes: BitMatrix,
    most: usize,
    work_left: i64,
    run: &'a Run,
}

/// The points of a cube of binary inputs: the bits that they all have, and the bits that vary.
pub(crate) fn span(cube: &[u64], inputs: usize) -> (usize, usize) {
    let gather = |mut word: u64| {
        word &= LOW[0] & ((1 << (2 * inputs)) - 1);
        (0..5).fold(word, |word, step| (word | word >> (1 << step)) & LOW[step + 1]) as usize
    };
    let (zeros, ones) = (gather(cube[0]), gather(cube[0] >> 1));
    (ones & !zeros, ones & zeros)
}

/// All numbers whose bits are among those of `mask`.
pub(crate) fn subsets(mask: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), move |&subset: &usize| (subset != mask).then(|| subset.wrapping_sub(mask) & mask))
}

/// The primes that cover an ON point, in no order and without rows, if the table suits this method and has at most `most`.
pub(crate) fn primes(table: &Table, most: usize, run: &Run) -> Option<Found> {
    let (space, rows) =
        (table.space(), table.on.len() + table.dont_care.len() + table.off.as_ref().map_or(0, BitMatrix::len));
    let (inputs, outputs) = (space.inputs().len(), space.outputs().len());
    if inputs > MOST_INPUTS
        || space.inputs().iter().any(|input| input.levels.len() != 2)
        || !bits::is_empty(&table.unnamed)
    {
        return None;
    }
    let words = 1_usize << inputs.saturating_sub(6);
    let worst = 3_f64.powi(inputs as i32 - 6) * 64.0 * (inputs * (4 + outputs / 4)) as f64;
    let is_filled = rows >= 4 * words * outputs;
    if worst > WORK.0 && !is_filled || 16 * words * outputs * (inputs + 1) > run.memory() {
        return None;
    }
    let bitmap = |cubes: &mut dyn Iterator<Item = &[u64]>| {
        let mut bitmap = vec![0; words * outputs];
        for cube in cubes {
            let ((base, free), output) = (span(cube, inputs), space.output_of(cube));
            let word = subsets(free % 64).fold(0, |word, subset| word | 1 << (base % 64 + subset));
            subsets(free / 64).for_each(|subset| bitmap[(base / 64 + subset) * outputs + output] |= word);
        }
        bitmap
    };
    let implicants = match &table.off {
        None => bitmap(&mut table.on.iter().chain(table.dont_care.iter())),
        Some(off) => bitmap(&mut off.iter()).iter().map(|off| !off & u64::MAX >> (64 - (1 << inputs.min(6)))).collect(),
    };
    let top = Level { implicants, needed: bitmap(&mut table.on.iter()), occupied: (0..words as u32).collect() };
    let work_left = (2.0 * WORK.0 + WORK.1 * rows as f64) as i64;
    let mut dense = Dense {
        space,
        inputs,
        outputs,
        levels: vec![top],
        primes: BitMatrix::new(space.width()),
        most,
        work_left,
        run,
    };
    dense.levels.resize_with(inputs + 2, Level::default);
    dense.descend(0, 0).then(|| Found {
        coverage: vec![0; dense.primes.len()],
        rows: BitMatrix::new(table.on.len()),
        terms: dense.primes,
    })
}

impl Dense<'_> {
    /// Lists the primes whose dashes are `dashes` and any of the inputs from `first` on. Returns false if it must give up.
    fn descend(&mut self, dashes: usize, first: usize) -> bool {
        let depth = dashes.count_ones() as usize;
        let binding = with_simd!(_simd => match self.outputs {
            1 => self.collect(depth, dashes, 1),
            outputs => self.collect(depth, dashes, outputs),
        });
        self.work_left -= (self.levels[depth].occupied.len() * self.inputs * (2 + self.outputs / 4)) as i64;
        if self.work_left < 0 || self.primes.len() > self.most || self.run.stopped().is_some() {
            return false;
        }
        for input in first..self.inputs {
            // An input that binds no cube here binds none below, so no prime there can keep it.
            if !(binding | dashes) & ((1 << input) - 1) != 0 {
                break;
            }
            let is_needed = with_simd!(_simd => match self.outputs {
                1 => self.dash(depth, input, 1),
                outputs => self.dash(depth, input, outputs),
            });
            if is_needed && !self.descend(dashes | 1 << input, input + 1) {
                return false;
            }
        }
        true
    }

    /// Records the primes at this depth. Returns the inputs that some implicant could not drop.
    #[inline(always)]
    fn collect(&mut self, depth: usize, dashes: usize, outputs: usize) -> usize {
        let (level, mut binding) = (&self.levels[depth], 0);
        let spread =
            |number: usize| (0..5).rev().fold(number as u64, |word, step| (word | word << (1 << step)) & LOW[step]);
        let kept = !dashes & ((1 << self.inputs) - 1);
        let (fixed, mut term) = (spread(kept) * 3, vec![0; self.primes.stride()]);
        for word in level.occupied.iter().map(|&word| word as usize) {
            let own = &level.implicants[word * outputs..][..outputs];
            let mut primes = level.needed[word * outputs..][..outputs].iter().fold(0, |any, needed| any | needed);
            for input in bits::ones(&[kept as u64]) {
                let bound = match LOW.get(input) {
                    Some(low) => own
                        .iter()
                        .fold(0, |any, own| any | own & !((own & low) << (1 << input) | (own >> (1 << input)) & low)),
                    None => own
                        .iter()
                        .zip(&level.implicants[(word ^ 1 << (input - 6)) * outputs..][..outputs])
                        .fold(0, |any, (own, mirror)| any | own & !mirror),
                };
                binding |= usize::from(bound != 0) << input;
                primes &= bound;
            }
            for bit in bits::ones(&[primes]) {
                term.fill(0);
                term[0] = (LOW[0] + spread(word * 64 + bit)) & fixed;
                self.space
                    .output_bits()
                    .zip(own)
                    .filter(|(_, own)| *own >> bit & 1 == 0)
                    .for_each(|(literal, _)| bits::set(&mut term, literal));
                self.primes.push(&term);
            }
        }
        binding
    }

    /// Fills the next depth with this one's cubes joined across `input`. Returns whether any of them holds an ON point.
    #[inline(always)]
    fn dash(&mut self, depth: usize, input: usize, outputs: usize) -> bool {
        let [parent, child, ..] = &mut self.levels[depth..] else { unreachable!("there is a level for each depth") };
        child.occupied.drain(..).for_each(|word| child.implicants[word as usize * outputs..][..outputs].fill(0));
        child.implicants.resize(parent.implicants.len(), 0);
        child.needed.resize(parent.implicants.len(), 0);
        let (shift, low, step) =
            LOW.get(input).map_or_else(|| (0, u64::MAX, 1 << (input - 6)), |&low| (1 << input, low, 0));
        let (mut count, mut any_needed) = (0, 0);
        child.occupied.resize(parent.occupied.len(), 0);
        for word in parent.occupied.iter().map(|&word| word as usize).filter(|word| word & step == 0) {
            let (own, mirror, mut any) =
                (word * outputs..(word + 1) * outputs, (word + step) * outputs..(word + step + 1) * outputs, 0);
            let implicants = parent.implicants[own.clone()].iter().zip(&parent.implicants[mirror.clone()]);
            let needed = parent.needed[own.clone()].iter().zip(&parent.needed[mirror]);
            let targets = child.implicants[own.clone()].iter_mut().zip(&mut child.needed[own]);
            for (((own, mirror), (own_needed, mirror_needed)), (implicants, needed)) in
                implicants.zip(needed).zip(targets)
            {
                *implicants = own & mirror >> shift & low;
                *needed = (own_needed | mirror_needed >> shift) & *implicants;
                (any, any_needed) = (any | *implicants, any_needed | *needed);
            }
            child.occupied[count] = word as u32;
            count += usize::from(any != 0);
        }
        child.occupied.truncate(count);
        any_needed != 0
    }
}
