//! Matrix products, by rten's kernels. They read any strides, and use every core.

use candle_core::{Error, Result};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::{Matrix, MatrixLayout};

/// `rows` rows of `columns` numbers, each `stride` after the one before.
pub(super) fn strided(
    values: &[f32],
    [rows, columns]: [usize; 2],
    stride: usize,
) -> Result<Matrix<'_>> {
    Matrix::from_slice_with_strides([rows, columns], values, [stride, 1]).map_err(Error::debug)
}

pub(super) fn matrix(values: &[f32], columns: usize) -> Result<Matrix<'_>> {
    strided(values, [values.len() / columns, columns], columns)
}

pub(super) fn product(left: Matrix, right: Matrix) -> Result<Vec<f32>> {
    biased_product(left, right, None)
}

/// With `bias` added to each row.
pub(super) fn biased_product(
    left: Matrix,
    right: Matrix,
    bias: Option<&[f32]>,
) -> Result<Vec<f32>> {
    let mut output = vec![0.0; left.rows() * right.cols()];
    let options = GemmOptions { bias: bias.map(BiasVector::Row), ..GemmOptions::default() };
    multiply(&mut output, left, right, options).map(|()| output)
}

/// Adds `scale` times the product to `output`.
pub(super) fn add_product(
    output: &mut [f32],
    left: Matrix,
    right: Matrix,
    scale: f32,
) -> Result<()> {
    multiply(output, left, right, GemmOptions { alpha: scale, beta: 1.0, ..GemmOptions::default() })
}

fn multiply(
    output: &mut [f32],
    left: Matrix,
    right: Matrix,
    options: GemmOptions<f32, f32, f32>,
) -> Result<()> {
    let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
    GemmExecutor::<f32>::new().gemm(output, left, right, options).map_err(Error::debug)
}
