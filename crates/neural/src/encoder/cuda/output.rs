//! Tensors for a kernel to fill. Until one does, they hold whatever the GPU's memory held.

use candle_core::backend::BackendDevice;
use candle_core::{CpuStorage, CudaStorage, CustomOp3, DType, Layout, Result, Shape, Tensor, bail};

/// On the device of `beside`, with no gradient.
pub(super) fn blank(shape: impl Into<Shape>, beside: &Tensor) -> Result<Tensor> {
    // SAFETY: any bits are an `f32`, and the CPU only ever reads a copy.
    unsafe { Tensor::empty(shape, DType::F32, beside.device()) }
}

/// The result of an operation on up to three `inputs`. From them, the result and its gradient,
/// `backward` gives the gradient of each input that [wants one](if_tracked).
pub(super) fn result_of<const N: usize>(
    inputs: [&Tensor; N],
    shape: impl Into<Shape>,
    backward: impl Backward<N>,
) -> Result<Tensor> {
    let operation = Operation { shape: shape.into(), backward };
    inputs[0].apply_op3(inputs[1 % N], inputs[2 % N], operation)
}

pub(super) fn if_tracked(
    input: &Tensor,
    gradient: impl FnOnce() -> Result<Tensor>,
) -> Result<Option<Tensor>> {
    input.track_op().then(gradient).transpose()
}

pub(super) trait Backward<const N: usize>:
    Fn([&Tensor; N], &Tensor, &Tensor) -> Result<[Option<Tensor>; N]> + Send + Sync + 'static
{
}

impl<const N: usize, F> Backward<N> for F where
    F: Fn([&Tensor; N], &Tensor, &Tensor) -> Result<[Option<Tensor>; N]> + Send + Sync + 'static
{
}

struct Operation<const N: usize, F> {
    shape: Shape,
    backward: F,
}

impl<const N: usize, F: Backward<N>> CustomOp3 for Operation<N, F> {
    fn name(&self) -> &'static str {
        "kernel"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        bail!("a kernel needs the GPU")
    }

    fn cuda_fwd(
        &self,
        first: &CudaStorage,
        _: &Layout,
        _: &CudaStorage,
        _: &Layout,
        _: &CudaStorage,
        _: &Layout,
    ) -> Result<(CudaStorage, Shape)> {
        // SAFETY: as in `blank`.
        Ok((unsafe { first.device.alloc_uninit(&self.shape, DType::F32) }?, self.shape.clone()))
    }

    fn bwd(
        &self,
        first: &Tensor,
        second: &Tensor,
        third: &Tensor,
        result: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let inputs = std::array::from_fn(|at| [first, second, third][at]);
        let mut each = (self.backward)(inputs, result, &gradient.contiguous()?)?.into_iter();
        Ok((each.next().flatten(), each.next().flatten(), each.next().flatten()))
    }
}
