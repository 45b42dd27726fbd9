//! Attention over padded sequences. Queries, keys and values are [tokens, width], and the shares
//! [sequences, heads, longest, longest].

use candle_core::{Result, Tensor};

use super::launch::{check_shape, launch, launch_by_row};
use super::output::{blank, if_tracked, result_of};
use super::rows::{softmax_backward, sum_rows};

/// A block's rows and columns, and its threads, as `attention.cuh` has them.
const TILE: usize = 32;
const TILE_THREADS: usize = 64;

/// The softmax of scaled scores, plus `mask`: [sequences, 1, longest, longest].
pub(crate) fn shares(
    queries: &Tensor,
    keys: &Tensor,
    mask: &Tensor,
    heads: usize,
) -> Result<Tensor> {
    let (sequences, longest) = (mask.dim(0)?, mask.dim(2)?);
    check_shape(mask, &[sequences, 1, longest, longest])?;
    let sizes = Sizes { sequences, heads, longest, size: queries.dim(1)? / heads };
    let scale = (sizes.size as f64).powf(-0.5);
    let shares = result_of([queries, keys], &sizes.squares(), move |[q, k], shares, gradient| {
        let of_scores = &softmax_backward(shares, gradient)?;
        Ok([
            if_tracked(q, || sizes.product(Product::Mix, [of_scores, k], scale))?,
            if_tracked(k, || sizes.product(Product::FlippedMix, [of_scores, q], scale))?,
        ])
    })?;
    sizes.fill(&shares, Product::Scores, [queries, keys], scale)?;
    // SAFETY: the mask has a square for each sequence.
    unsafe { launch_by_row("masked_softmax", &shares, &[mask, &heads]) }.map(|()| shares)
}

/// Each token's mix of the values.
pub(crate) fn mix(shares: &Tensor, values: &Tensor) -> Result<Tensor> {
    let (sequences, heads, longest, _) = shares.dims4()?;
    let sizes = Sizes { sequences, heads, longest, size: values.dim(1)? / heads };
    let mix = result_of([shares, values], values.shape(), move |[shares, values], _, gradient| {
        Ok([
            if_tracked(shares, || sizes.product(Product::Scores, [gradient, values], 1.0))?,
            if_tracked(values, || sizes.product(Product::FlippedMix, [shares, gradient], 1.0))?,
        ])
    })?;
    sizes.fill(&mix, Product::Mix, [shares, values], 1.0).map(|()| mix)
}

/// Over the heads: [sequences, longest, longest].
pub(crate) fn mean_shares(shares: &Tensor) -> Result<Tensor> {
    let (sequences, heads, rows, columns) = shares.dims4()?;
    let each = (heads as f64).recip();
    let mean = result_of([shares], (sequences, rows, columns), move |[shares], _, gradient| {
        Ok([Some((gradient * each)?.unsqueeze(1)?.broadcast_as(shares.shape())?)])
    })?;
    // SAFETY: these are their sizes.
    unsafe { sum_rows(&mean, shares, each, [sequences, heads, rows * columns]) }.map(|()| mean)
}

/// Within each head.
#[derive(Clone, Copy)]
enum Product {
    /// `states × statesᵀ`
    Scores,
    /// `squares × states`
    Mix,
    /// `squaresᵀ × states`
    FlippedMix,
}

#[derive(Clone, Copy)]
struct Sizes {
    sequences: usize,
    heads: usize,
    longest: usize,
    /// The width of a head.
    size: usize,
}

impl Sizes {
    fn squares(self) -> [usize; 4] {
        [self.sequences, self.heads, self.longest, self.longest]
    }

    fn states(self) -> [usize; 2] {
        [self.sequences * self.longest, self.heads * self.size]
    }

    fn product(self, product: Product, factors: [&Tensor; 2], scale: f64) -> Result<Tensor> {
        let output = match product {
            Product::Scores => blank(&self.squares(), factors[0])?,
            Product::Mix | Product::FlippedMix => blank(&self.states(), factors[0])?,
        };
        self.fill(&output, product, factors, scale).map(|()| output)
    }

    fn fill(
        self,
        output: &Tensor,
        product: Product,
        [left, right]: [&Tensor; 2],
        scale: f64,
    ) -> Result<()> {
        let Self { sequences, heads, longest, size } = self;
        let (kernel, columns, squares, states) = match product {
            Product::Scores => ("states_by_states", longest, output, left),
            Product::Mix => ("squares_by_states", size, left, output),
            Product::FlippedMix => ("flipped_squares_by_states", size, left, output),
        };
        check_shape(squares, &self.squares())?;
        check_shape(states, &self.states()).and(check_shape(right, &self.states()))?;
        let blocks = [sequences * heads, longest.div_ceil(TILE), columns.div_ceil(TILE)];
        let grid = (blocks, [TILE_THREADS, 1]);
        // SAFETY: the shapes are checked.
        unsafe { launch(kernel, grid, output, &[left, right, &scale, &heads, &longest, &size]) }
    }
}
