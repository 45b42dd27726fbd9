//! The optimiser's two passes over a weight's numbers.

use candle_core::{Context, Result, Tensor};

use super::launch::{Argument, THREADS, check_shape, launch};
use super::output::blank;

/// How many blocks share the sum of one tensor.
const PARTS: usize = 256;

pub(crate) fn sum_of_squares(tensors: &[Tensor]) -> Result<Tensor> {
    let parts = blank((tensors.len(), PARTS), tensors.first().context("there is nothing to sum")?)?;
    for (at, numbers) in tensors.iter().enumerate() {
        let (grid, own) = (([PARTS, 1, 1], [THREADS, 1]), parts.narrow(0, at, 1)?);
        // SAFETY: there is a place for each block's sum.
        unsafe { launch("sum_squares", grid, &own, &[numbers, &numbers.elem_count()]) }?;
    }
    parts.sum_all()
}

/// AdamW's step, in place. The `factors` are in the order of the kernel's parameters.
pub(crate) fn adam(
    weights: &Tensor,
    [means, squares]: [&Tensor; 2],
    gradient: &Tensor,
    factors: [f64; 8],
) -> Result<()> {
    [means, squares, gradient].into_iter().try_for_each(|own| check_shape(own, weights.dims()))?;
    let count = weights.elem_count();
    let mut others: Vec<&dyn Argument> = vec![means, squares, gradient, &count];
    others.extend(factors.iter().map(|factor| factor as &dyn Argument));
    let grid = ([count.div_ceil(4 * THREADS), 1, 1], [THREADS, 1]);
    // SAFETY: all have one shape.
    unsafe { launch("adam", grid, weights, &others) }
}
