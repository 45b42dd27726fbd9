//! Intervals for scores, since test sets are small.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

const RESAMPLES: usize = 1000;

/// With its 95% percentile interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Resamples `items`, always in the same way. `None` where the figure is undefined.
    pub fn of<T>(items: &[T], figure: impl Fn(&[&T]) -> Option<f64>) -> Option<Self> {
        let mut generator = ChaCha8Rng::seed_from_u64(0);
        let resample = |_| {
            figure(&items.iter().filter_map(|_| items.choose(&mut generator)).collect::<Vec<_>>())
        };
        let mut figures: Vec<_> = (0..RESAMPLES).filter_map(resample).collect();
        figures.sort_by(f64::total_cmp);
        let tail = figures.len() / 40;
        let (low, high) = (*figures.get(tail)?, figures[figures.len() - 1 - tail]);
        Some(Self { value: figure(&Vec::from_iter(items))?, low, high })
    }
}
