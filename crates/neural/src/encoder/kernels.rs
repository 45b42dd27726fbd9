//! Fused operations for the CPU, each with its backward pass. They take contiguous `f32` tensors,
//! and work along the last dimension.

use std::f32::consts::FRAC_1_SQRT_2;

use candle_core::backend::BackendStorage;
use candle_core::{
    CpuStorage, CustomOp1, CustomOp3, D, InplaceOp1, Layout, Result, Shape, Storage, Tensor, bail,
};

type Gradients = (Option<Tensor>, Option<Tensor>, Option<Tensor>);

/// `input × weightᵀ + bias`. candle's own product works out a gradient for a frozen weight too.
pub(super) struct Linear;

impl CustomOp3 for Linear {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn cpu_fwd(
        &self,
        input: &CpuStorage,
        input_layout: &Layout,
        weight: &CpuStorage,
        weight_layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let ((rows, inputs), bias) = (input_layout.shape().dims2()?, values(bias, bias_layout)?);
        if weight_layout.dims() != [bias.len(), inputs] {
            bail!("a weight of shape {:?} does not fit its input", weight_layout.dims())
        }
        let sizes = (1, rows, bias.len(), inputs);
        let transposed = weight_layout.transpose(0, 1)?;
        let mut output = input.matmul(weight, sizes, input_layout, &transposed)?;
        if let CpuStorage::F32(output) = &mut output {
            output.chunks_exact_mut(bias.len()).for_each(|row| add(row, bias));
        }
        Ok((output, (rows, bias.len()).into()))
    }

    fn bwd(
        &self,
        input: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<Gradients> {
        let gradient = gradient.contiguous()?;
        let of_bias = || {
            let mut sums = vec![0.0; bias.elem_count()];
            with_values([&gradient], |[gradient]| {
                gradient.chunks_exact(sums.len()).for_each(|row| add(&mut sums, row));
            })?;
            shaped_as(bias, sums)
        };
        Ok((
            input.track_op().then(|| gradient.matmul(&weight.detach())).transpose()?,
            weight.track_op().then(|| gradient.t()?.matmul(&input.detach())).transpose()?,
            bias.track_op().then(of_bias).transpose()?,
        ))
    }
}

pub(super) struct Softmax;

impl CustomOp1 for Softmax {
    fn name(&self) -> &'static str {
        "softmax"
    }

    fn cpu_fwd(&self, scores: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let mut shares = values(scores, layout)?.to_vec();
        for row in shares.chunks_exact_mut(layout.shape().dim(D::Minus1)?) {
            let greatest = row.iter().copied().fold(f32::MIN, f32::max);
            row.iter_mut().for_each(|score| *score = (*score - greatest).exp());
            let scale = sum_of_products(row, row, |power, _| power).recip();
            row.iter_mut().for_each(|power| *power *= scale);
        }
        Ok((CpuStorage::F32(shares), layout.shape().clone()))
    }

    fn bwd(&self, _: &Tensor, shares: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let width = shares.dim(D::Minus1)?;
        let of_scores = with_values([shares, &gradient.contiguous()?], |[shares, gradient]| {
            let mut of_scores = Vec::with_capacity(shares.len());
            for (shares, gradient) in shares.chunks_exact(width).zip(gradient.chunks_exact(width)) {
                let mean = sum_of_products(shares, gradient, |share, slope| share * slope);
                let row = shares.iter().zip(gradient);
                of_scores.extend(row.map(|(share, slope)| share * (slope - mean)));
            }
            of_scores
        })?;
        shaped_as(shares, of_scores).map(Some)
    }
}

pub(super) struct LayerNorm {
    pub epsilon: f32,
}

impl LayerNorm {
    /// Gives a row the mean 0 and the variance 1, and returns what it was multiplied by.
    fn standardise(&self, row: &mut [f32]) -> f32 {
        let count = row.len() as f32;
        let mean = sum_of_products(row, row, |value, _| value) / count;
        row.iter_mut().for_each(|value| *value -= mean);
        let scale = (sum_of_products(row, row, |a, b| a * b) / count + self.epsilon).sqrt().recip();
        row.iter_mut().for_each(|value| *value *= scale);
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
        for row in output.chunks_exact_mut(gain.len()) {
            self.standardise(row);
            for ((value, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
                *value = *value * gain + bias;
            }
        }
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
            Some(shaped_as(gain, of_gain)?),
            Some(shaped_as(bias, of_bias)?),
        ))
    }
}

/// candle's GELU calls a scalar `erf`. This one has no branch, so the compiler vectorises it.
pub(super) struct Gelu;

impl Gelu {
    /// Formula 7.1.28 of Abramowitz and Stegun: `erf` is within 3e-7 of one, less this series to
    /// the power of -16.
    const SERIES: [f32; 7] =
        [4.306_38e-5, 2.765_672e-4, 1.520_143e-4, 9.270_527e-3, 4.228_201e-2, 7.052_308e-2, 1.0];

    /// `erf(|x| / √2)`, and its slope in `|x|`.
    #[inline]
    fn erf(x: f32) -> (f32, f32) {
        // Past 6 the tail is nothing, and its power would sink to slow subnormal numbers.
        let z = (x.abs() * FRAC_1_SQRT_2).min(6.0);
        let horner = |(sum, slope): (f32, f32), term: &f32| (sum * z + term, slope * z + sum);
        let (base, slope) = Self::SERIES.iter().fold((0.0, 0.0), horner);
        let tail = (0..4).fold(base, |power: f32, _| power * power).recip();
        (1.0 - tail, 16.0 * FRAC_1_SQRT_2 * tail * slope / base)
    }

    #[inline]
    fn value(x: f32) -> f32 {
        0.5 * (x + x.abs() * Self::erf(x).0)
    }

    #[inline]
    fn slope(x: f32) -> f32 {
        let (erf, slope) = Self::erf(x);
        0.5 * (1.0 + erf.copysign(x) + x * slope)
    }
}

impl InplaceOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, input: &mut CpuStorage, layout: &Layout) -> Result<()> {
        let (CpuStorage::F32(input), Some((start, end))) = (input, layout.contiguous_offsets())
        else {
            bail!("gelu takes a contiguous f32 tensor")
        };
        input[start..end].iter_mut().for_each(|x| *x = Self::value(*x));
        Ok(())
    }
}

impl CustomOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, input: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let output = values(input, layout)?.iter().map(|&x| Self::value(x)).collect();
        Ok((CpuStorage::F32(output), layout.shape().clone()))
    }

    fn bwd(&self, input: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let of_input = with_values([input, &gradient.contiguous()?], |[input, gradient]| {
            input.iter().zip(gradient).map(|(&x, slope)| slope * Self::slope(x)).collect()
        })?;
        shaped_as(input, of_input).map(Some)
    }
}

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
