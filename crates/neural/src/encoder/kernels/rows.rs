//! Operations along each row: softmax, layer normalisation and GELU.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use candle_core::{
    CpuStorage, CustomOp1, CustomOp3, D, InplaceOp1, InplaceOp2, Layout, Result, Shape, Tensor,
};
use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::{Gradients, add, shaped_as, sum_of_products, values, values_mut, with_values};

/// The fewest numbers that are worth handing to another thread.
const SHARE: usize = 1 << 14;

pub(super) fn softmax(row: &mut [f32]) {
    rten_vecmath::Softmax::new_mut(row).dispatch();
}

/// Turns the gradient of a softmax's `shares` into that of its scores.
pub(super) fn softmax_backward(shares: &[f32], gradient: &mut [f32]) {
    let mean = sum_of_products(shares, gradient, |share, slope| share * slope);
    gradient.iter_mut().zip(shares).for_each(|(slope, share)| *slope = share * (*slope - mean));
}

pub(crate) struct Softmax;

impl CustomOp1 for Softmax {
    fn name(&self) -> &'static str {
        "softmax"
    }

    fn cpu_fwd(&self, scores: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut shares = values(scores, layout)?.to_vec();
        shares.chunks_exact_mut(layout.shape().dim(D::Minus1)?).for_each(softmax);
        Ok((CpuStorage::F32(shares), layout.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, shares: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let width = shares.dim(D::Minus1)?;
        let of_scores = with_values([shares, &gradient.contiguous()?], |[shares, gradient]| {
            let mut of_scores = gradient.to_vec();
            let rows = shares.chunks_exact(width).zip(of_scores.chunks_exact_mut(width));
            rows.for_each(|(shares, slopes)| softmax_backward(shares, slopes));
            of_scores
        })?;
        shaped_as(shares, of_scores).map(Some)
    }
}

pub(crate) struct LayerNorm {
    pub epsilon: f32,
}

impl LayerNorm {
    /// Gives a row the mean 0 and the variance 1, and returns what it was multiplied by.
    fn standardise(&self, row: &mut [f32]) -> f32 {
        self.normalise(row, None, None)
    }

    /// The same, and then the gain and the bias.
    fn normalise(&self, row: &mut [f32], gain: Option<&[f32]>, bias: Option<&[f32]>) -> f32 {
        let count = row.len() as f32;
        let mean = Sum::new(row).dispatch() / count;
        let scale = (SumSquareSub::new(row, mean).dispatch() / count + self.epsilon).sqrt().recip();
        let options = NormalizeOptions {
            pre_scale_bias: mean,
            scale,
            element_scale: gain,
            bias: 0.0,
            element_bias: bias,
        };
        Normalize::new_mut(row, options).dispatch();
        scale
    }
}

impl CustomOp3 for LayerNorm {
    fn name(&self) -> &'static str {
        "layer-norm"
    }

    fn cpu_fwd(
        &self,
        input: &CpuStorage,
        input_layout: &Layout,
        gain: &CpuStorage,
        gain_layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let (gain, bias) = (values(gain, gain_layout)?, values(bias, bias_layout)?);
        let mut output = values(input, input_layout)?.to_vec();
        let rows = output.par_chunks_exact_mut(gain.len()).with_min_len(SHARE / gain.len());
        rows.for_each(|row| {
            self.normalise(row, Some(gain), Some(bias));
        });
        Ok((CpuStorage::F32(output), input_layout.shape().clone()))
    }

    fn bwd(
        &self,
        input: &Tensor,
        gain: &Tensor,
        bias: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<Gradients> {
        let width = gain.elem_count();
        let (mut of_gain, mut of_bias) = (vec![0.0; width], vec![0.0; width]);
        let tensors = [input, gain, &gradient.contiguous()?];
        let of_input = with_values(tensors, |[input, gain, gradient]| {
            let (mut of_input, mut standard) = (gradient.to_vec(), vec![0.0; width]);
            for (slopes, row) in of_input.chunks_exact_mut(width).zip(input.chunks_exact(width)) {
                standard.copy_from_slice(row);
                let scale = self.standardise(&mut standard);
                add(&mut of_bias, slopes);
                for ((sum, slope), value) in of_gain.iter_mut().zip(&*slopes).zip(&standard) {
                    *sum += slope * value;
                }
                slopes.iter_mut().zip(gain).for_each(|(slope, gain)| *slope *= gain);
                let shift = sum_of_products(slopes, slopes, |slope, _| slope) / width as f32;
                let stretch = sum_of_products(slopes, &standard, |a, b| a * b) / width as f32;
                for (slope, value) in slopes.iter_mut().zip(&standard) {
                    *slope = scale * (*slope - shift - value * stretch);
                }
            }
            of_input
        })?;
        Ok((
            Some(shaped_as(input, of_input)?),
            gain.track_op().then(|| shaped_as(gain, of_gain)).transpose()?,
            bias.track_op().then(|| shaped_as(bias, of_bias)).transpose()?,
        ))
    }
}

/// Adds a residual and normalises, in place and with no gradient.
pub(crate) struct AddAndNormalise<'a> {
    pub norm: LayerNorm,
    pub gain: &'a Tensor,
    pub bias: &'a Tensor,
}

impl InplaceOp2 for AddAndNormalise<'_> {
    fn name(&self) -> &'static str {
        "add-and-normalise"
    }

    fn cpu_fwd(
        &self,
        input: &mut CpuStorage,
        layout: &Layout,
        residual: &CpuStorage,
        residual_layout: &Layout,
    ) -> Result<()> {
        let (input, residual) = (values_mut(input, layout)?, values(residual, residual_layout)?);
        with_values([self.gain, self.bias], |[gain, bias]| {
            let rows = input.par_chunks_exact_mut(gain.len());
            let rows = rows.zip(residual.par_chunks_exact(gain.len()));
            rows.with_min_len(SHARE / gain.len()).for_each(|(row, residual)| {
                add(row, residual);
                self.norm.normalise(row, Some(gain), Some(bias));
            });
        })
    }
}

/// candle's GELU calls a scalar `erf`.
pub(crate) struct Gelu;

impl Gelu {
    fn apply(values: &mut [f32]) {
        values.par_chunks_mut(SHARE).for_each(|part| rten_vecmath::Gelu {}.map_mut(part));
    }

    /// Multiplies `gradient` by the slope at `input`, which is `Φ(x) + x φ(x)`.
    fn backward(input: &[f32], gradient: &mut [f32]) {
        let mut erf: Vec<f32> = input.iter().map(|x| x * FRAC_1_SQRT_2).collect();
        // Further out the bell is nothing, and would sink to slow subnormal numbers.
        let mut bell: Vec<f32> = erf.iter().map(|z| -(z * z).min(40.0)).collect();
        rten_vecmath::Erf {}.map_mut(&mut erf);
        rten_vecmath::Exp {}.map_mut(&mut bell);
        let height = TAU.sqrt().recip();
        for (((slope, x), erf), bell) in gradient.iter_mut().zip(input).zip(erf).zip(bell) {
            *slope *= 0.5 * (1.0 + erf) + x * bell * height;
        }
    }
}

impl InplaceOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, input: &mut CpuStorage, layout: &Layout) -> Result<()> {
        values_mut(input, layout).map(Self::apply)
    }
}

impl CustomOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, input: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut output = values(input, layout)?.to_vec();
        Self::apply(&mut output);
        Ok((CpuStorage::F32(output), layout.shape().clone()))
    }

    fn bwd(&self, input: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let of_input = with_values([input, &gradient.contiguous()?], |[input, gradient]| {
            let mut of_input = gradient.to_vec();
            let parts = input.par_chunks(SHARE).zip(of_input.par_chunks_mut(SHARE));
            parts.for_each(|(input, slopes)| Self::backward(input, slopes));
            of_input
        })?;
        shaped_as(input, of_input).map(Some)
    }
}
