//! Starts a kernel of `kernels.cu`.

use candle_core::cuda::WrapErr;
use candle_core::cuda::cudarc::driver::{DevicePtr, LaunchConfig, PushKernelArg};
use candle_core::{D, Result, Storage, Tensor, bail};

const KERNELS: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

/// The threads that run in step.
pub(super) const WARP: usize = 32;
/// The usual number in a block.
pub(super) const THREADS: usize = 256;

/// What a kernel takes as a `float *`, a `size_t` or a `double`.
pub(super) trait Argument {
    fn bits(&self) -> Result<u64>;
}

impl Argument for Tensor {
    fn bits(&self) -> Result<u64> {
        let (storage, layout) = self.storage_and_layout();
        let (Storage::Cuda(storage), true) = (&*storage, layout.is_contiguous()) else {
            bail!("a kernel takes contiguous tensors on the GPU")
        };
        let numbers = storage.as_cuda_slice::<f32>()?;
        // The device has one stream, so the address serves for as long as the tensor lives.
        let (address, _) = numbers.device_ptr(numbers.stream());
        Ok(address + (layout.start_offset() * size_of::<f32>()) as u64)
    }
}

impl Argument for usize {
    fn bits(&self) -> Result<u64> {
        Ok(*self as u64)
    }
}

impl Argument for f64 {
    fn bits(&self) -> Result<u64> {
        Ok(self.to_bits())
    }
}

/// The kernel's parameters are `output`, and then the `others`.
///
/// # Safety
///
/// They must be of the kernel's types, and the tensors as large as its sizes and `blocks` imply.
pub(super) unsafe fn launch(
    kernel: &str,
    (blocks, threads): ([usize; 3], [usize; 2]),
    output: &Tensor,
    others: &[&dyn Argument],
) -> Result<()> {
    let all = [output.bits()].into_iter().chain(others.iter().map(|other| other.bits()));
    let all = all.collect::<Result<Vec<_>>>()?;
    let device = output.device().as_cuda_device()?;
    let function = device.get_or_load_custom_func(kernel, "clausa", KERNELS)?;
    let mut call = function.builder();
    for argument in &all {
        call.arg(argument);
    }
    let config = LaunchConfig {
        grid_dim: blocks.map(|count| count as u32).into(),
        block_dim: (threads[0] as u32, threads[1] as u32, 1),
        shared_mem_bytes: 0,
    };
    // SAFETY: it is the caller's.
    unsafe { call.launch(config) }.w().map(drop)
}

/// With a block for each row of `output`, and the rows' width as the last parameter.
///
/// # Safety
///
/// As for [`launch`].
pub(super) unsafe fn launch_by_row(
    kernel: &str,
    output: &Tensor,
    others: &[&dyn Argument],
) -> Result<()> {
    let width = output.dim(D::Minus1)?;
    // A thread has about four columns.
    let threads = width.div_ceil(4).next_multiple_of(WARP).min(THREADS);
    let grid = ([output.elem_count() / width.max(1), 1, 1], [threads, 1]);
    // SAFETY: it is the caller's.
    unsafe { launch(kernel, grid, output, &[others, &[&width]].concat()) }
}

pub(super) fn check_shape(tensor: &Tensor, dims: &[usize]) -> Result<()> {
    if tensor.dims() != dims {
        bail!("a kernel got the shape {:?}, and needs {dims:?}", tensor.dims())
    }
    Ok(())
}
