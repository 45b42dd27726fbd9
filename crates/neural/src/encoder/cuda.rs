//! Fused operations for an NVIDIA GPU, each with its backward pass. Built of candle's own, a step
//! of training starts twice as many kernels.
//!
//! A kernel trusts its sizes, so each function here checks its tensors' shapes first.

#![allow(unsafe_code)]

mod adam;
mod attention;
mod launch;
mod output;
mod rows;

pub(crate) use adam::{adam, sum_of_squares};
pub(super) use attention::{mean_shares, mix, shares};
pub(super) use rows::{gelu, layer_norm, linear, softmax};
