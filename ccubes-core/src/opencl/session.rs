//! An open device with its queue and compiled programs. Every handle is released when its owner is dropped, and every
//! command has finished when its method returns.

use std::collections::HashMap;
use std::ops::Range;
use std::ptr::{null, null_mut};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::memory::{CL_MAP_READ, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use super::{DeviceInfo, DeviceKind, discover, failed};
use crate::{Error, Result};

/// Work-groups are small because their work-items share nothing and finish at different times.
const GROUP_SIZE: usize = 64;

pub(crate) struct Session {
    pub info: DeviceInfo,
    /// The largest buffer, in bytes.
    pub max_allocation: usize,
    /// By their build options.
    programs: HashMap<String, Program>,
    queue: CommandQueue,
    context: Context,
    device: Device,
}

/// Device memory of 32-bit words.
pub(crate) struct Buffer {
    memory: opencl3::memory::Buffer<u32>,
    words: usize,
}

pub(crate) struct Kernel {
    kernel: opencl3::kernel::Kernel,
    pub group_size: usize,
}

impl Session {
    /// Opens the device with that number, or with that text in its name or its platform's; by default, the first.
    pub fn open(choice: Option<&str>, only_gpu: bool) -> Result<Self> {
        let mut devices = discover()?;
        let chosen = |info: &DeviceInfo| match choice.map(|choice| (choice.parse::<usize>(), choice.to_lowercase())) {
            None => !only_gpu || info.kind == DeviceKind::Gpu,
            Some((Ok(index), _)) => info.index == index,
            Some((_, text)) => format!("{} {}", info.name, info.platform).to_lowercase().contains(&text),
        };
        let Some(position) = devices.iter().position(|(info, _)| chosen(info)) else {
            let list: Vec<_> = devices.iter().map(|(info, _)| format!("{} ({})", info.index, info.name)).collect();
            return Err(Error::Device(format!(
                "no device matches {:?}; there are {}",
                choice.unwrap_or("GPU"),
                list.join(", ")
            )));
        };
        let (info, device) = devices.swap_remove(position);
        log::debug!("opening {}", info.name);
        let max_allocation =
            device.max_mem_alloc_size().map_err(failed("clGetDeviceInfo"))?.try_into().unwrap_or(usize::MAX);
        let context = Context::from_device(&device).map_err(failed("clCreateContext"))?;
        let queue = CommandQueue::create_default(&context, 0).map_err(failed("clCreateCommandQueue"))?;
        Ok(Self { info, max_allocation, programs: HashMap::new(), queue, context, device })
    }

    /// A kernel of `source`, which is built once for each set of options.
    pub fn kernel(&mut self, source: &str, name: &str, options: &str) -> Result<Kernel> {
        if !self.programs.contains_key(options) {
            log::debug!("building {name} with {options}");
            let mut program =
                Program::create_from_source(&self.context, source).map_err(failed("clCreateProgramWithSource"))?;
            program.build(&[self.device.id()], options).map_err(|error| {
                let log = program.get_build_log(self.device.id()).unwrap_or_default();
                Error::Device(format!("clBuildProgram failed with {error} on {}:\n{}", self.info.name, log.trim_end()))
            })?;
            self.programs.insert(options.to_owned(), program);
        }
        let kernel =
            opencl3::kernel::Kernel::create(&self.programs[options], name).map_err(failed("clCreateKernel"))?;
        let most = kernel.get_work_group_size(self.device.id()).map_err(failed("clGetKernelWorkGroupInfo"))?;
        let multiple =
            kernel.get_work_group_size_multiple(self.device.id()).map_err(failed("clGetKernelWorkGroupInfo"))?;
        let widest =
            self.device.max_work_item_sizes().map_err(failed("clGetDeviceInfo"))?.first().copied().unwrap_or(1);
        Ok(Kernel { kernel, group_size: GROUP_SIZE.next_multiple_of(multiple.max(1)).min(most).min(widest).max(1) })
    }

    /// A buffer of undefined content.
    pub fn buffer(&self, words: usize) -> Result<Buffer> {
        // SAFETY: there is no host pointer, and the size is not zero.
        let memory =
            unsafe { opencl3::memory::Buffer::create(&self.context, CL_MEM_READ_WRITE, words.max(1), null_mut()) };
        Ok(Buffer { memory: memory.map_err(failed("clCreateBuffer"))?, words })
    }

    /// A buffer that holds `words`.
    pub fn upload(&self, words: &[u32]) -> Result<Buffer> {
        let mut buffer = self.buffer(words.len())?;
        self.write(&mut buffer, words).map(|()| buffer)
    }

    /// Overwrites the start of a buffer.
    pub fn write(&self, buffer: &mut Buffer, words: &[u32]) -> Result<()> {
        assert!(words.len() <= buffer.words);
        if !words.is_empty() {
            // SAFETY: the write blocks, so `words` outlives it, and it fits in the buffer.
            unsafe { self.queue.enqueue_write_buffer(&mut buffer.memory, CL_BLOCKING, 0, words, &[]) }
                .map_err(failed("clEnqueueWriteBuffer"))?;
        }
        Ok(())
    }

    /// Maps the first `words` of a buffer into host memory for the time of `read`.
    pub fn map<T>(&self, buffer: &Buffer, words: usize, read: impl FnOnce(&[u32]) -> T) -> Result<T> {
        assert!(words <= buffer.words);
        if words == 0 {
            return Ok(read(&[]));
        }
        let mut mapped = null_mut();
        // SAFETY: the range lies in the buffer, and the call blocks until `mapped` points to it.
        unsafe {
            self.queue.enqueue_map_buffer(&buffer.memory, CL_BLOCKING, CL_MAP_READ, 0, words * 4, &mut mapped, &[])
        }
        .map_err(failed("clEnqueueMapBuffer"))?;
        // SAFETY: the mapping is aligned, `words` long and unchanged until it is undone below, and `read` cannot keep it.
        let result = read(unsafe { std::slice::from_raw_parts(mapped.cast(), words) });
        // SAFETY: this is the pointer that mapping this buffer gave.
        let unmapped = unsafe { self.queue.enqueue_unmap_mem_object(buffer.memory.get(), mapped, &[]) };
        unmapped.and_then(|event| event.wait()).map_err(failed("clEnqueueUnmapMemObject"))?;
        Ok(result)
    }

    /// Runs the work-items of `batch`, and a few more to fill the last group.
    ///
    /// # Safety
    /// All arguments must be set, their buffers alive, and large enough for what the kernel does with them.
    pub unsafe fn launch(&self, kernel: &Kernel, batch: Range<usize>) -> Result<()> {
        let (size, offset) =
            (batch.len().next_multiple_of(kernel.group_size), if batch.start == 0 { null() } else { &batch.start });
        // SAFETY: the sizes point to one value each, as one dimension asks; the caller answers for the arguments.
        let event = unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.kernel.get(), 1, offset, &size, &kernel.group_size, &[])
        };
        event.and_then(|event| event.wait()).map_err(failed("clEnqueueNDRangeKernel"))
    }
}

impl Kernel {
    pub fn set_buffer(&self, index: u32, buffer: &Buffer) -> Result<()> {
        self.set(index, buffer.memory.get())
    }

    pub fn set<T: Copy>(&self, index: u32, value: T) -> Result<()> {
        // SAFETY: the driver copies the value and checks its size; nothing is read through it before a launch.
        unsafe { self.kernel.set_arg(index, &value) }.map_err(failed("clSetKernelArg"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_build_carries_its_log_and_a_good_one_is_reused() {
        let Ok(mut session) = Session::open(None, false) else {
            return assert_ne!(std::env::var("CI").as_deref(), Ok("true"), "CI needs an OpenCL device");
        };
        let error = session.kernel("__kernel void k() { no_such_name; }", "k", "-DBAD").err().expect("an error");
        assert!(error.to_string().contains("no_such_name"), "{error}");
        for _ in 0..2 {
            session.kernel("__kernel void k() {}", "k", "-DGOOD").unwrap();
        }
        assert_eq!(session.programs.len(), 1);
    }
}
