//! Operations that are fused where no gradient is wanted.
//!
//! candle's fused softmax and layer norm drop the gradient without a word, so the choice is made
//! here, from the tensors themselves, and no caller can get it wrong.

use candle_core::{CpuStorage, D, InplaceOp2, Layout, Result, Tensor, bail};
use candle_nn::ops;

/// Added to a score, this leaves it no share of a softmax. It is finite, so that a row of padding
/// gives numbers and not NaN.
pub(crate) const MASKED: f32 = -1e9;

/// Over the last dimension.
pub(crate) fn softmax(scores: &Tensor) -> Result<Tensor> {
    if !scores.track_op() {
        return ops::softmax_last_dim(&scores.contiguous()?);
    }
    // The shift cancels, so it needs no gradient.
    let powers = scores.broadcast_sub(&scores.detach().max_keepdim(D::Minus1)?)?.exp()?;
    powers.broadcast_div(&powers.sum_keepdim(D::Minus1)?)
}

pub(super) fn layer_norm(input: &Tensor, gain: &Tensor, bias: &Tensor, eps: f32) -> Result<Tensor> {
    if input.track_op() || gain.track_op() || bias.track_op() {
        ops::layer_norm_slow(input, gain, bias, eps)
    } else {
        ops::layer_norm(input, gain, bias, eps)
    }
}

/// GELU of `product + bias`. It may overwrite `product`, which nothing else must hold.
pub(super) fn biased_gelu(product: Tensor, bias: &Tensor) -> Result<Tensor> {
    if product.track_op() || bias.track_op() || !product.device().is_cpu() {
        return product.broadcast_add(bias)?.gelu_erf();
    }
    product.inplace_op2(bias, &BiasedGelu)?;
    Ok(product)
}

/// candle's GELU calls a scalar `erf`. This one has no branch, so the compiler vectorises it.
struct BiasedGelu;

impl InplaceOp2 for BiasedGelu {
    fn name(&self) -> &'static str {
        "biased-gelu"
    }

    fn cpu_fwd(
        &self,
        product: &mut CpuStorage,
        product_layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<()> {
        let (CpuStorage::F32(product), Some((start, end)), Some((bias_start, bias_end))) =
            (product, product_layout.contiguous_offsets(), bias_layout.contiguous_offsets())
        else {
            bail!("biased-gelu takes contiguous f32 tensors")
        };
        let bias = &bias.as_slice::<f32>()?[bias_start..bias_end];
        for row in product[start..end].chunks_exact_mut(bias.len()) {
            row.iter_mut().zip(bias).for_each(|(value, bias)| *value = gelu(*value + bias));
        }
        Ok(())
    }
}

/// With `erf` by formula 7.1.28 of Abramowitz and Stegun, which is within 3e-7.
#[inline]
fn gelu(x: f32) -> f32 {
    const SERIES: [f32; 7] =
        [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];
    // Past 6 the tail is nothing, and its power would sink to slow subnormal numbers.
    let z = (x.abs() * std::f32::consts::FRAC_1_SQRT_2).min(6.0);
    let base = SERIES.iter().fold(0.0, |sum, term| sum * z + term);
    let power = (0..4).fold(base, |power: f32, _| power * power);
    0.5 * (x + x.abs() * (1.0 - 1.0 / power))
}
