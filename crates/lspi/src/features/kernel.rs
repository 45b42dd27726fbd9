//! Random Fourier features (Rahimi and Recht, 2007) for a Gaussian kernel over a clause's measures.
//!
//! They let linear weights learn combinations such as "first in its paragraph, and long". They are
//! the same for every policy, so that one policy's weights can be another's prior.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::measures::COUNT;
use crate::hashing::{combine, to_unit};
use crate::ridge::dot;

pub(super) const WIDTH: usize = 768;
/// The kernel is `AMPLITUDE * exp(-SHARPNESS * squared distance)`.
const AMPLITUDE: f32 = 5.0;
const SHARPNESS: f32 = 0.08;

static FREQUENCIES: LazyLock<Vec<[f32; COUNT]>> = LazyLock::new(|| {
    let normal = |wave: usize, measure: usize| {
        let [radius, angle] = [0, 1].map(|n| to_unit(combine([wave as u64, measure as u64, n])));
        ((-2.0 * radius.ln()).sqrt() * (TAU * angle).cos()) as f32
    };
    let spread = (2.0 * SHARPNESS).sqrt();
    (0..WIDTH / 2).map(|wave| std::array::from_fn(|i| spread * normal(wave, i))).collect()
});

pub(super) fn expand(measures: &[f32; COUNT]) -> impl Iterator<Item = f32> {
    let scale = (AMPLITUDE / FREQUENCIES.len() as f32).sqrt();
    FREQUENCIES.iter().flat_map(move |frequency| {
        let phase = dot(frequency, measures);
        [scale * phase.cos(), scale * phase.sin()]
    })
}
