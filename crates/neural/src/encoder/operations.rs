//! The encoder's operations: fused on the CPU, and built of candle's own on a GPU.
//!
//! candle's fused softmax and layer norm drop the gradient without a word, so the choice is made
//! here, from the tensors themselves, and no caller can get it wrong.

use candle_core::{D, Result, Tensor};
use candle_nn::ops;

use super::kernels::{Gelu, LayerNorm, Linear, Softmax};

/// Added to a score, this leaves it no share of a softmax. It is finite, so that a row of padding
/// gives numbers and not NaN.
pub(crate) const MASKED: f32 = -1e9;

/// Over the last dimension.
pub(crate) fn softmax(scores: &Tensor) -> Result<Tensor> {
    if !scores.track_op() {
        ops::softmax_last_dim(&scores.contiguous()?)
    } else if scores.device().is_cpu() {
        scores.contiguous()?.apply_op1(Softmax)
    } else {
        ops::softmax(scores, D::Minus1)
    }
}

pub(super) fn layer_norm(input: &Tensor, gain: &Tensor, bias: &Tensor, eps: f32) -> Result<Tensor> {
    if input.device().is_cpu() {
        input.contiguous()?.apply_op3(gain, bias, LayerNorm { epsilon: eps })
    } else if input.track_op() || gain.track_op() || bias.track_op() {
        ops::layer_norm_slow(input, gain, bias, eps)
    } else {
        ops::layer_norm(input, gain, bias, eps)
    }
}

/// `input` is [rows, inputs], and `weight` is [outputs, inputs].
pub(super) fn linear(input: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
    if input.device().is_cpu() {
        input.contiguous()?.apply_op3(weight, bias, Linear)
    } else {
        input.matmul(&weight.t()?)?.broadcast_add(bias)
    }
}

/// It may overwrite `input`, which nothing else must hold.
pub(super) fn gelu(input: Tensor) -> Result<Tensor> {
    if !input.device().is_cpu() {
        input.gelu_erf()
    } else if input.track_op() {
        input.apply_op1(Gelu)
    } else {
        input.inplace_op1(&Gelu)?;
        Ok(input)
    }
}
