//! The encoder's operations: fused on the CPU and on CUDA, and elsewhere built of candle's own.
//!
//! candle's fused softmax and layer norm drop the gradient without a word, so the choice is made
//! here, from the tensors themselves, and no caller can get it wrong.

use candle_core::{D, Device, Result, Tensor};
use candle_nn::ops;

#[cfg(feature = "cuda")]
use super::cuda;
use super::kernels::{AddAndNormalise, AddLowRank, Gelu, LayerNorm, Linear, Softmax};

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
    Cpu,
    #[cfg(feature = "cuda")]
    Cuda,
    /// For Metal and for half precision. It runs on any device, and so checks the others.
    Plain,
}

impl Path {
    pub fn on(device: &Device) -> Self {
        match device {
            Device::Cpu => Self::Cpu,
            #[cfg(feature = "cuda")]
            Device::Cuda(_) => Self::Cuda,
            _ => Self::Plain,
        }
    }

    pub fn softmax(self, scores: &Tensor) -> Result<Tensor> {
        match self {
            Self::Cpu => scores.contiguous()?.apply_op1(Softmax),
            #[cfg(feature = "cuda")]
            Self::Cuda => cuda::softmax(&scores.contiguous()?),
            Self::Plain if scores.track_op() => ops::softmax(scores, D::Minus1),
            Self::Plain => ops::softmax_last_dim(&scores.contiguous()?),
        }
    }

    /// Layer normalisation of a sum. It may overwrite `input`, which nothing else must hold.
    pub fn add_and_normalise(
        self,
        input: Tensor,
        residual: &Tensor,
        [gain, bias]: [&Tensor; 2],
        epsilon: f32,
    ) -> Result<Tensor> {
        let (norm, is_tracked) =
            (LayerNorm { epsilon }, any_tracked([&input, residual, gain, bias]));
        match self {
            Self::Cpu if is_tracked => (input + residual)?.apply_op3(gain, bias, norm),
            Self::Cpu => {
                let fused = AddAndNormalise { norm, gain, bias };
                input.inplace_op2(&residual.contiguous()?, &fused).map(|()| input)
            }
            #[cfg(feature = "cuda")]
            Self::Cuda => cuda::layer_norm(&(input + residual)?, [gain, bias], epsilon.into()),
            Self::Plain if is_tracked => {
                ops::layer_norm_slow(&(input + residual)?, gain, bias, epsilon)
            }
            Self::Plain => ops::layer_norm(&(input + residual)?, gain, bias, epsilon),
        }
    }

    pub fn linear(self, input: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
        match self {
            Self::Cpu => input.contiguous()?.apply_op3(weight, bias, Linear),
            #[cfg(feature = "cuda")]
            Self::Cuda => cuda::linear(&input.contiguous()?, weight, bias),
            Self::Plain => input.matmul(&weight.t()?)?.broadcast_add(bias),
        }
    }

    /// `output + input × down × up`. It may overwrite `output`, which nothing else must hold.
    pub fn add_adapter(
        self,
        output: Tensor,
        input: &Tensor,
        [down, up]: &[Tensor; 2],
    ) -> Result<Tensor> {
        if self != Self::Cpu || any_tracked([&output, input, down, up]) {
            return output + input.matmul(down)?.matmul(up)?;
        }
        output.inplace_op2(&input.contiguous()?, &AddLowRank { down, up }).map(|()| output)
    }

    pub fn gelu(self, input: Tensor) -> Result<Tensor> {
        match self {
            Self::Plain => input.gelu_erf(),
            #[cfg(feature = "cuda")]
            Self::Cuda => cuda::gelu(&input.contiguous()?),
            Self::Cpu if input.track_op() => input.apply_op1(Gelu),
            Self::Cpu => input.inplace_op1(&Gelu).map(|()| input),
        }
    }
}

fn any_tracked<const N: usize>(tensors: [&Tensor; N]) -> bool {
    tensors.into_iter().any(Tensor::track_op)
}
