//! The search on an OpenCL device.
//!
//! Each launch of `ccubes_task` takes a batch of one level's tasks, by global offset, and leaves their children in the next
//! level's buffer. The host always drains the deepest level first, so memory is one buffer for each level. A batch is sized
//! from the time and the output of the last one at its level; if a buffer overflows all the same, the launch is discarded
//! and the batch is split, so nothing is lost or counted twice.

mod buffers;
mod definitions;

use std::time::Instant;

use super::{Collector, Matrix, Query, Tasks};
use crate::opencl::{Buffer, Kernel, Session};
use crate::{Result, Run, kernels};
use buffers::Buffers;
use definitions::Definitions;

/// Seconds that a launch should take at most: far below a display's watchdog, and short enough to hear a cancel.
const LAUNCH_SECONDS: f64 = 0.03;
/// Entries in a buffer for each compute unit, at most.
const ENTRIES_PER_UNIT: usize = 1 << 15;
/// The counters before those by length: the children and the primes appended.
const BY_LENGTH: usize = 2;

/// The tasks at one depth.
struct Level {
    tasks: Buffer,
    capacity: usize,
    /// The tasks from `next` to `end` are still to be run.
    next: usize,
    end: usize,
    /// The size of the next batch.
    batch: usize,
}

struct Search<'a> {
    session: &'a Session,
    kernel: Kernel,
    buffers: Buffers,
    counters: Buffer,
    matrix: &'a Matrix,
    collector: &'a Collector<'a>,
}

/// Searches all tasks on the session's device.
pub(super) fn search(
    session: &mut Session,
    matrix: &Matrix,
    query: &Query,
    tasks: &Tasks,
    collector: &Collector,
    run: &Run,
) -> Result<()> {
    let definitions = Definitions::new(matrix);
    let kernel = session.kernel(kernels::TASK, "ccubes_task", &definitions.build_options())?;
    let (session, task_words) = (&*session, 2 * definitions.literal_words);
    let units = session.info.compute_units as usize;
    // One task's output always fits. Below the first levels the buffers shrink, which bounds their sum.
    let entries = |words: usize, depth: usize| {
        let bytes = ((session.info.memory / 64) as usize).min(session.max_allocation) >> (depth / 16).min(20);
        let most = run.resources().device_buffer.unwrap_or(units * ENTRIES_PER_UNIT);
        (bytes / (4 * words)).min(most).max(matrix.literals() + 1)
    };
    let first_batch = units * kernel.group_size * 4;
    let level = |depth: usize, capacity: Option<usize>| -> Result<Level> {
        let capacity = capacity.unwrap_or_else(|| entries(task_words, depth));
        Ok(Level { tasks: session.buffer(capacity * task_words)?, capacity, next: 0, end: 0, batch: first_batch })
    };
    let buffers =
        Buffers::new((session, &kernel, definitions), matrix, query, collector.sink, |words| entries(words, 0))?;
    let counters = session.buffer(BY_LENGTH + matrix.longest() + 2)?;
    let mut search = Search { session, kernel, buffers, counters, matrix, collector };

    let mut levels = vec![level(0, Some(tasks.len().min(entries(task_words, 0))))?];
    let (mut uploaded, mut depth) = (0, 0);
    while !collector.is_full() {
        if let Some(stop) = run.stopped() {
            collector.stop(stop);
            break;
        }
        let top = &mut levels[depth];
        if top.next < top.end {
            if levels.len() == depth + 1 {
                levels.push(level(depth + 1, None)?);
            }
            let [parents, children, ..] = &mut levels[depth..] else { unreachable!("pushed above") };
            search.run_batch(parents, children)?;
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else if uploaded < tasks.len() {
            (top.next, top.end) = (0, top.capacity.min(tasks.len() - uploaded));
            let mut packed = Vec::with_capacity(top.end * task_words);
            for set in
                (uploaded..uploaded + top.end).flat_map(|task| [tasks.chosen.row(task), tasks.candidates.row(task)])
            {
                buffers::pack(set, definitions.literal_words, &mut packed);
            }
            session.write(&mut top.tasks, &packed)?;
            uploaded += top.end;
        } else {
            break;
        }
        run.report(|progress| {
            progress.fraction = Some((uploaded + levels[0].next - levels[0].end) as f64 / tasks.len() as f64)
        });
    }
    Ok(())
}

impl Search<'_> {
    /// Launches the next batch of `parents`. If all its output fits, its primes are collected and its children wait in
    /// `children`; otherwise nothing changes but the size of the batch.
    fn run_batch(&mut self, parents: &mut Level, children: &mut Level) -> Result<()> {
        // A task appends at most one entry for each literal, and the counters have 32 bits.
        let size = parents.batch.min(parents.end - parents.next).min(u32::MAX as usize / (self.matrix.literals() + 1));
        let batch = parents.next..parents.next + size;
        let counters = vec![0; BY_LENGTH + self.matrix.longest() + 2];
        self.session.write(&mut self.counters, &counters)?;
        self.kernel.set_buffer(0, &parents.tasks)?;
        self.kernel.set(1, batch.end as u32)?;
        self.kernel.set_buffer(2, &children.tasks)?;
        self.kernel.set(3, children.capacity as u32)?;
        self.kernel.set(4, self.collector.floor())?;
        self.kernel.set_buffer(5, &self.counters)?;
        let started = Instant::now();
        // SAFETY: the other arguments were set by `Buffers::new`, whose buffers `self` owns. All have the sizes that the
        // definitions give, the batch lies within the tasks written, and the kernel checks both capacities.
        unsafe { self.session.launch(&self.kernel, batch.clone())? };
        let seconds = started.elapsed().as_secs_f64();
        let counters = self.session.map(&self.counters, counters.len(), <[u32]>::to_vec)?;
        let (spawned, primes) = (counters[0] as usize, counters[1] as usize);

        let fill = (spawned as f64 / children.capacity as f64).max(primes as f64 / self.buffers.capacity.max(1) as f64);
        // Fewer work-items than the device runs at once would take just as long.
        let at_once = (self.session.info.compute_units as usize * self.kernel.group_size) as f64;
        let in_time = (size as f64 * LAUNCH_SECONDS / seconds).max(at_once);
        let fitting = (size as f64 * 0.7 / fill).min(in_time).min(parents.batch as f64 * 8.0);
        if fill > 1.0 || size == parents.batch {
            parents.batch = (fitting as usize).clamp(1, parents.capacity);
        }
        if fill > 1.0 {
            log::trace!("a batch of {size} tasks overflowed and is split");
            return Ok(());
        }
        (parents.next, children.next, children.end) = (batch.end, 0, spawned);
        self.collector.add_counts(counters[BY_LENGTH..].iter().map(|&count| count.into()));
        if primes > 0 {
            let (found, redundant) = self.buffers.read(self.session, self.matrix, primes)?;
            self.collector.add(&found, redundant);
        }
        Ok(())
    }
}
