//! Steps over every number of a tensor, which copy nothing.

use candle_core::{CpuStorage, InplaceOp3, Layout, Result, Tensor};

use super::{sum_of_products, values, values_mut, with_values};

/// Replaces each number by a function of it and of those at its place in two other tensors.
pub(crate) struct Each<F: Fn(f32, f32, f32) -> f32>(pub F);

impl<F: Fn(f32, f32, f32) -> f32> InplaceOp3 for Each<F> {
    fn name(&self) -> &'static str {
        "each"
    }

    fn cpu_fwd(
        &self,
        own: &mut CpuStorage,
        own_layout: &Layout,
        left: &CpuStorage,
        left_layout: &Layout,
        right: &CpuStorage,
        right_layout: &Layout,
    ) -> Result<()> {
        let others = values(left, left_layout)?.iter().zip(values(right, right_layout)?);
        for (own, (&left, &right)) in values_mut(own, own_layout)?.iter_mut().zip(others) {
            *own = self.0(*own, left, right);
        }
        Ok(())
    }
}

/// Summed in rows of this length.
pub(crate) fn sum_of_squares(numbers: &Tensor, row: usize) -> Result<f32> {
    with_values([numbers], |[all]| {
        all.chunks(row).map(|row| sum_of_products(row, row, |a, b| a * b)).sum()
    })
}
