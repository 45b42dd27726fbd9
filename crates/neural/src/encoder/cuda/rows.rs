//! Operations along each row: a linear layer, softmax, layer normalisation and GELU.

use candle_core::{Result, Tensor};

use super::launch::{Argument, WARP, check_shape, launch, launch_by_row};
use super::output::{blank, if_tracked, result_of};

/// `input × weightᵀ + bias`
pub(crate) fn linear(input: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
    let product = input.detach().matmul(&weight.detach().t()?)?;
    check_shape(bias, &[product.dims2()?.1])?;
    let output = result_of([input, weight, bias], product.shape(), |[x, w, bias], _, gradient| {
        Ok([
            if_tracked(x, || gradient.matmul(&w.detach()))?,
            if_tracked(w, || gradient.t()?.matmul(&x.detach()))?,
            if_tracked(bias, || column_sums(gradient))?,
        ])
    })?;
    // SAFETY: the output has the product's shape, and the bias its width.
    unsafe { launch_by_row("add_bias", &output, &[&product, bias]) }.map(|()| output)
}

pub(crate) fn gelu(input: &Tensor) -> Result<Tensor> {
    let output = result_of([input], input.shape(), |[input], _, gradient| {
        let of_input = blank(input.shape(), input)?;
        // SAFETY: all have one shape.
        unsafe { launch_by_row("gelu_backward", &of_input, &[input, gradient]) }?;
        Ok([Some(of_input)])
    })?;
    // SAFETY: both have one shape.
    unsafe { launch_by_row("gelu", &output, &[input]) }.map(|()| output)
}

pub(crate) fn softmax(scores: &Tensor) -> Result<Tensor> {
    let shares = result_of([scores], scores.shape(), |_, shares, gradient| {
        Ok([Some(softmax_backward(shares, gradient)?)])
    })?;
    // SAFETY: both have one shape.
    unsafe { launch_by_row("softmax", &shares, &[scores]) }.map(|()| shares)
}

/// Turns the gradient of a softmax's `shares` into that of its scores.
pub(super) fn softmax_backward(shares: &Tensor, gradient: &Tensor) -> Result<Tensor> {
    check_shape(gradient, shares.dims())?;
    let of_scores = blank(shares.shape(), shares)?;
    // SAFETY: all have one shape.
    unsafe { launch_by_row("softmax_backward", &of_scores, &[shares, gradient]) }?;
    Ok(of_scores)
}

pub(crate) fn layer_norm(
    input: &Tensor,
    [gain, bias]: [&Tensor; 2],
    epsilon: f64,
) -> Result<Tensor> {
    let (_, width) = input.dims2()?;
    check_shape(gain, &[width]).and(check_shape(bias, &[width]))?;
    let output =
        result_of([input, gain, bias], input.shape(), move |[input, gain, bias], _, gradient| {
            let (of_input, of_gain) = (blank(input.shape(), input)?, blank(input.shape(), input)?);
            // SAFETY: the gain has the width of the rest, which have one shape.
            unsafe {
                let others: [&dyn Argument; _] = [&of_gain, input, gain, gradient, &epsilon];
                launch_by_row("layer_norm_backward", &of_input, &others)?;
            }
            Ok([
                if_tracked(input, || Ok(of_input))?,
                if_tracked(gain, || column_sums(&of_gain))?,
                if_tracked(bias, || column_sums(gradient))?,
            ])
        })?;
    // SAFETY: the output has the input's shape, and the gain and the bias its width.
    unsafe { launch_by_row("layer_norm", &output, &[input, gain, bias, &epsilon]) }.map(|()| output)
}

fn column_sums(input: &Tensor) -> Result<Tensor> {
    let (rows, width) = input.dims2()?;
    let sums = blank(width, input)?;
    // SAFETY: these are their sizes.
    unsafe { sum_rows(&sums, input, 1.0, [1, rows, width]) }.map(|()| sums)
}

/// Fills `sums` with `factor` times the sum of each matrix's rows.
///
/// # Safety
///
/// `input` must hold [matrices, rows, width], and `sums` [matrices, width].
pub(super) unsafe fn sum_rows(
    sums: &Tensor,
    input: &Tensor,
    factor: f64,
    [matrices, rows, width]: [usize; 3],
) -> Result<()> {
    let grid = ([matrices, width.div_ceil(WARP), 1], [WARP, rows.div_ceil(4).min(WARP)]);
    // SAFETY: it is the caller's.
    unsafe { launch("sum_rows", grid, sums, &[input, &factor, &rows, &width]) }
}
