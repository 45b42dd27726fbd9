//! A frozen linear layer, laid out once as the matrix kernels read it. Otherwise they lay it out
//! anew for every batch, which for one review takes a fifth of the time.

use candle_core::{Device, Error, Result, Tensor};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::MatrixLayout;

use super::matrix::matrix;
use super::with_values;

pub(crate) struct Packed {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Packed {
    /// `weight` is [outputs, inputs].
    pub fn new(weight: &Tensor, bias: &Tensor) -> Result<Self> {
        let inputs = weight.dim(1)?;
        with_values([weight, bias], |[weight, bias]| {
            let weights = executor().prepack_b(matrix(weight, inputs)?.transposed());
            Ok(Self { weights, bias: bias.to_vec() })
        })?
    }

    /// Rows of outputs, for rows of inputs.
    pub(super) fn outputs(&self, input: &[f32]) -> Result<Vec<f32>> {
        self.product(input, Some(&self.bias))
    }

    /// It records no gradient.
    pub fn apply(&self, input: &Tensor) -> Result<Tensor> {
        let output = with_values([&input.contiguous()?], |[input]| self.outputs(input))??;
        Tensor::from_vec(output, (input.dim(0)?, self.weights.cols()), input.device())
    }

    /// The weight that it was made from, exactly. Keeping both would double an encoder's memory.
    pub fn weight(&self) -> Result<Tensor> {
        let (inputs, outputs) = (self.weights.rows(), self.weights.cols());
        let mut identity = vec![0.0; inputs * inputs];
        identity.iter_mut().step_by(inputs + 1).for_each(|cell| *cell = 1.0);
        let transposed = self.product(&identity, None)?;
        Tensor::from_vec(transposed, (inputs, outputs), &Device::Cpu)?.t()?.contiguous()
    }

    fn product(&self, input: &[f32], bias: Option<&[f32]>) -> Result<Vec<f32>> {
        let input = matrix(input, self.weights.rows())?;
        let mut output = vec![0.0; input.rows() * self.weights.cols()];
        let options = GemmOptions { bias: bias.map(BiasVector::Row), ..GemmOptions::default() };
        let (left, right) = (GemmInputA::Unpacked(input), GemmInputB::Packed(&self.weights));
        executor().gemm(&mut output, left, right, options).map_err(Error::debug)?;
        Ok(output)
    }
}

fn executor() -> GemmExecutor<f32> {
    GemmExecutor::new()
}
