//! The encoder's operations: fused on the CPU, and built of candle's own on a GPU.
//!
//! candle's fused softmax and layer norm drop the gradient without a word, so the choice is made
//! here, from the tensors themselves, and no caller can get it wrong.

use candle_core::{D, Device, Result, Tensor};
use candle_nn::ops;

use super::kernels::{Adapted, Gelu, LayerNorm, Linear, Softmax};

/// Added to a score, this leaves it no share of a softmax. It is finite, so that a row of padding
/// gives numbers and not NaN.
pub(crate) const MASKED: f32 = -1e9;

/// Over the last dimension.
pub(crate) fn softmax(scores: &Tensor) -> Result<Tensor> {
    Path::on(scores.device()).softmax(scores)
}

/// `input` is [rows, inputs], and `weight` is [outputs, inputs].
pub(crate) fn linear(input: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
    Path::on(input.device()).linear(input, weight, bias)
}

/// It may overwrite `input`, which nothing else must hold.
pub(crate) fn gelu(input: Tensor) -> Result<Tensor> {
    Path::on(input.device()).gelu(input)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Path {
    Fused,
    /// What a GPU runs. It runs on a CPU too, where it checks the other.
    Plain,
}

impl Path {
    pub fn on(device: &Device) -> Self {
        if device.is_cpu() { Self::Fused } else { Self::Plain }
    }

    pub fn softmax(self, scores: &Tensor) -> Result<Tensor> {
        match self {
            Self::Fused => scores.contiguous()?.apply_op1(Softmax),
            Self::Plain if scores.track_op() => ops::softmax(scores, D::Minus1),
            Self::Plain => ops::softmax_last_dim(&scores.contiguous()?),
        }
    }

    pub fn layer_norm(
        self,
        input: &Tensor,
        [gain, bias]: [&Tensor; 2],
        eps: f32,
    ) -> Result<Tensor> {
        match self {
            Self::Fused => input.contiguous()?.apply_op3(gain, bias, LayerNorm { epsilon: eps }),
            Self::Plain if input.track_op() || gain.track_op() || bias.track_op() => {
                ops::layer_norm_slow(input, gain, bias, eps)
            }
            Self::Plain => ops::layer_norm(input, gain, bias, eps),
        }
    }

    pub fn linear(self, input: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
        match self {
            Self::Fused => input.contiguous()?.apply_op3(weight, bias, Linear),
            Self::Plain => input.matmul(&weight.t()?)?.broadcast_add(bias),
        }
    }

    /// A frozen [`Path::linear`], plus `input × down × up`.
    pub fn adapted(
        self,
        input: &Tensor,
        [weight, bias]: [&Tensor; 2],
        [down, up]: [&Tensor; 2],
    ) -> Result<Tensor> {
        if self == Self::Plain || weight.track_op() || bias.track_op() {
            return self.linear(input, weight, bias)? + input.matmul(down)?.matmul(up)?;
        }
        let frozen = Adapted { weight: weight.clone(), bias: bias.clone() };
        input.contiguous()?.apply_op3(down, up, frozen)
    }

    pub fn gelu(self, input: Tensor) -> Result<Tensor> {
        match self {
            Self::Plain => input.gelu_erf(),
            Self::Fused if input.track_op() => input.apply_op1(Gelu),
            Self::Fused => input.inplace_op1(&Gelu).map(|()| input),
        }
    }
}
