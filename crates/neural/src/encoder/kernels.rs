//! Fused operations for the CPU, each with its backward pass. They take contiguous `f32` tensors.
//! The rten crates choose their vector instructions at run time.

mod attention;
mod each;
mod linear;
mod matrix;
mod packed;
mod quantised;
mod rows;

use candle_core::{CpuStorage, Layout, Result, Storage, Tensor, bail};

pub(super) use attention::{Attend, MeanShares, Mix, Shares};
pub(crate) use each::{Each, sum_of_squares};
pub(super) use linear::{Adapted, AddLowRank, Linear};
pub(super) use packed::Packed;
pub(super) use quantised::{ByteRows, Quantised};
pub(super) use rows::{AddAndNormalise, Gelu, LayerNorm, Softmax};

/// Added to a score, this leaves it no share of a softmax. It is finite, so that a row of padding
/// gives numbers and not NaN.
pub(crate) const MASKED: f32 = -1e9;

type Gradients = (Option<Tensor>, Option<Tensor>, Option<Tensor>);

fn add(sums: &mut [f32], row: &[f32]) {
    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
}

/// In several lanes, since the compiler may not reorder a single sum to vectorise it.
#[inline]
fn sum_of_products(left: &[f32], right: &[f32], product: impl Fn(f32, f32) -> f32) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        for ((sum, &a), &b) in lanes.iter_mut().zip(left).zip(right) {
            *sum += product(a, b);
        }
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(&a, &b)| product(a, b))).sum()
}

fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    let Some((start, end)) = layout.contiguous_offsets() else {
        bail!("a fused operation takes contiguous tensors")
    };
    Ok(&storage.as_slice::<f32>()?[start..end])
}

fn values_mut<'a>(storage: &'a mut CpuStorage, layout: &Layout) -> Result<&'a mut [f32]> {
    match (storage, layout.contiguous_offsets()) {
        (CpuStorage::F32(values), Some((start, end))) => Ok(&mut values[start..end]),
        _ => bail!("a fused operation takes contiguous f32 tensors"),
    }
}

fn with_values<const N: usize, T>(
    tensors: [&Tensor; N],
    work: impl FnOnce([&[f32]; N]) -> T,
) -> Result<T> {
    let locked = tensors.map(Tensor::storage_and_layout);
    let mut slices = [&[][..]; N];
    for (slice, (storage, layout)) in slices.iter_mut().zip(&locked) {
        let Storage::Cpu(storage) = &**storage else { bail!("a fused operation needs the CPU") };
        *slice = values(storage, layout)?;
    }
    Ok(work(slices))
}

fn shaped_as(model: &Tensor, values: Vec<f32>) -> Result<Tensor> {
    Tensor::from_vec(values, model.shape(), model.device())
}
