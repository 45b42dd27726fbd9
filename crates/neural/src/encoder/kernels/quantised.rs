//! A frozen linear layer in 8-bit integers. Each output has a scale of its own, and so has each token.

use candle_core::{DType, Device, Error, Result, Tensor};
use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, PackedAMatrix, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;

use super::matrix::{fresh_product, identity};
use super::with_values;

/// Without VNNI, x86 adds two products in 16 bits, which larger weights would overflow. Every
/// processor keeps to this, so that all give the same results.
const LARGEST_WEIGHT: f32 = 63.0;

/// A float in 0..256 that is added to this has its nearest integer as its lowest byte. Unlike a
/// cast, that vectorises.
const ROUNDER: f32 = (1 << 23) as f32;

pub(crate) struct Quantised {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Quantised {
    /// Whether this processor has instructions that multiply more bytes than floats at once.
    pub fn is_fast() -> bool {
        let executor = executor();
        !["generic", "mlal"].iter().any(|slow| executor.kernel_name().contains(slow))
    }

    /// `weight` is [outputs, inputs].
    pub fn new(weight: &Tensor, bias: &Tensor) -> Result<Self> {
        let (outputs, inputs) = weight.dims2()?;
        with_values([weight, bias], |[weight, bias]| {
            let (mut scales, mut whole) = (Vec::new(), Vec::with_capacity(weight.len()));
            for row in weight.chunks_exact(inputs) {
                let (least, most) = range(row);
                let scale = most.max(-least).max(f32::MIN_POSITIVE) / LARGEST_WEIGHT;
                whole.extend(row.iter().map(|value| (value / scale).round() as i8));
                scales.push(scale);
            }
            let whole = Matrix::from_data([outputs, inputs], &whole[..]);
            Self { weights: executor().prepack_b(whole.transposed()), scales, bias: bias.to_vec() }
        })
    }

    /// It records no gradient.
    pub fn apply(&self, input: &ByteRows) -> Result<Tensor> {
        Tensor::from_vec(self.times(input)?, (input.scales.len(), self.scales.len()), &Device::Cpu)
    }

    /// The weight that it was made from, as it was rounded.
    pub fn weight(&self) -> Result<Tensor> {
        self.columns()?.t()?.contiguous()
    }

    /// The layer that passes a gradient back through this one.
    pub fn transposed(&self) -> Result<Self> {
        let no_bias = Tensor::zeros(self.weights.rows(), DType::F32, &Device::Cpu)?;
        Self::new(&self.columns()?, &no_bias)
    }

    /// [inputs, outputs]. The kernels' own layout is private, so it is read by multiplying.
    fn columns(&self) -> Result<Tensor> {
        let inputs = self.weights.rows();
        let outputs = Tensor::from_vec(
            self.outputs(&identity(inputs))?,
            (inputs, self.bias.len()),
            &Device::Cpu,
        )?;
        outputs.broadcast_sub(&Tensor::new(&self.bias[..], &Device::Cpu)?)
    }

    /// Rows of outputs, for rows of inputs.
    pub(super) fn outputs(&self, input: &[f32]) -> Result<Vec<f32>> {
        self.times(&ByteRows::new(input, self.weights.rows())?)
    }

    fn times(&self, ByteRows { bytes, scales }: &ByteRows) -> Result<Vec<f32>> {
        let (left, right) = (GemmInputA::Packed(bytes), GemmInputB::Packed(&self.weights));
        let (mut sums, outputs) =
            (fresh_product(&executor(), left, right, 1.0)?, self.scales.len());
        // Each float takes the place of its sum, so that no second buffer is needed.
        sums.par_chunks_exact_mut(outputs).zip(scales).with_min_len(16).for_each(|(sums, &own)| {
            for ((sum, scale), bias) in sums.iter_mut().zip(&self.scales).zip(&self.bias) {
                *sum = (*sum as f32 * own * scale + bias).to_bits().cast_signed();
            }
        });
        Ok(sums.into_iter().map(|bits| f32::from_bits(bits.cast_unsigned())).collect())
    }
}

/// A layer's input, which several layers can share.
pub(crate) struct ByteRows {
    bytes: PackedAMatrix<u8>,
    scales: Vec<f32>,
}

impl ByteRows {
    pub fn of(input: &Tensor) -> Result<Self> {
        let width = input.dim(1)?;
        with_values([&input.contiguous()?], |[input]| Self::new(input, width))?
    }

    fn new(input: &[f32], width: usize) -> Result<Self> {
        let mut bytes = vec![0u8; input.len()];
        let each_row = input.par_chunks_exact(width).zip(bytes.par_chunks_exact_mut(width));
        let (scales, zeros): (Vec<f32>, Vec<u8>) = each_row.map(quantise).unzip();
        // Packed here, it is packed once, and not for each block of columns.
        let bytes = Matrix::from_data([scales.len(), width], &bytes[..]);
        let bytes = executor().prepack_a_quantized(bytes, QuantParams { zero_point: &zeros });
        Ok(Self { bytes: bytes.map_err(Error::debug)?, scales })
    }
}

fn executor() -> GemmExecutor<u8, i8, i32> {
    GemmExecutor::new()
}

/// It always takes in 0.
fn range(row: &[f32]) -> (f32, f32) {
    let (least, most) = rten_vecmath::MinMax::new(row).dispatch();
    (least.min(0.0), most.max(0.0))
}

/// Gives the row's scale, and the byte that stands for 0.
fn quantise((row, bytes): (&[f32], &mut [u8])) -> (f32, u8) {
    let (least, most) = range(row);
    // One step is spare, since both the value and the zero are rounded.
    let scale = (most - least).max(1e-20) / 254.0;
    let (inverse, zero) = (scale.recip(), (-least / scale).ceil());
    for (byte, value) in bytes.iter_mut().zip(row) {
        *byte = ((value * inverse + zero).max(0.0) + ROUNDER).to_bits() as u8;
    }
    (scale, zero as u8)
}
