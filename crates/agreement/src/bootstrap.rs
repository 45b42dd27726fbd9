//! Percentile bootstrap over reviews.
//!
//! Every statistic here is a function of sums, so a resample is a weighted sum of one short row of
//! numbers a review. All the figures of one call share their resamples, which makes the difference
//! of any two a paired comparison.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Figure;

const SEED: u64 = 1971;

/// With fewer reviews, a bootstrap interval is far too narrow to show.
const FEWEST_REVIEWS: usize = 5;

/// Adding several reviews in one sweep saves most of the loads and stores.
const BATCH: usize = 4;

/// A value, or why there is none.
pub type Outcome = Result<f64, &'static str>;

pub fn ratio(part: f64, whole: f64, if_none: &'static str) -> Outcome {
    if whole > 0.0 { Ok(part / whole) } else { Err(if_none) }
}

/// One row of numbers for each review that has any.
pub struct Tally {
    width: usize,
    reviews: Vec<usize>,
    values: Vec<f64>,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        Self { width, reviews: Vec::new(), values: Vec::new() }
    }

    /// Reviews must come in order.
    pub fn row(&mut self, review: usize) -> &mut [f64] {
        if self.reviews.last() != Some(&review) {
            self.reviews.push(review);
            self.values.resize(self.values.len() + self.width, 0.0);
        }
        let start = self.values.len() - self.width;
        &mut self.values[start..]
    }

    pub fn reviews(&self) -> usize {
        self.reviews.len()
    }

    pub fn total(&self, column: usize) -> f64 {
        self.values.iter().skip(column).step_by(self.width).fold(0.0, |sum, value| sum + value)
    }
}

/// One sum out of another.
pub struct Rate(Tally);

impl Rate {
    pub fn new() -> Self {
        Self(Tally::new(2))
    }

    pub fn add(&mut self, review: usize, part: f64, whole: f64) {
        if whole > 0.0 {
            let row = self.0.row(review);
            row[0] += part;
            row[1] += whole;
        }
    }

    pub fn count(&mut self, review: usize, hit: bool) {
        self.add(review, f64::from(hit), 1.0);
    }

    pub fn part(&self) -> usize {
        self.0.total(0) as usize
    }

    pub fn whole(&self) -> usize {
        self.0.total(1) as usize
    }

    pub fn estimate(&self, bootstrap: &Bootstrap, if_none: &'static str) -> Estimate {
        bootstrap.sums(&self.0).estimate(|sums| ratio(sums[0], sums[1], if_none))
    }
}

pub struct Bootstrap {
    resamples: usize,
    /// How often each review is drawn in each resample: `[review * resamples + resample]`.
    draws: Vec<u8>,
}

impl Bootstrap {
    pub fn new(reviews: usize) -> Self {
        // Time grows with both, and a large corpus's intervals are narrow enough to need fewer.
        let resamples = if reviews <= 1000 { 1000 } else { 500 };
        let mut random = ChaCha8Rng::seed_from_u64(SEED);
        let mut draws = vec![0u8; reviews * resamples];
        let mut counts = vec![0u8; reviews];
        for resample in 0..resamples {
            for _ in 0..reviews {
                // A 32-bit range draws the same numbers on every platform.
                let count = &mut counts[random.random_range(0..reviews as u32) as usize];
                *count = count.saturating_add(1);
            }
            for (row, count) in draws.chunks_exact_mut(resamples).zip(&mut counts) {
                row[resample] = std::mem::take(count);
            }
        }
        Self { resamples, draws }
    }

    pub fn sums(&self, tally: &Tally) -> Sums {
        let (width, resamples) = (tally.width, self.resamples);
        let total = (0..width).map(|column| tally.total(column)).collect();
        if tally.reviews() < FEWEST_REVIEWS {
            return Sums { total, resampled: Vec::new() };
        }
        // Single precision halves the time, and is ample for an interval's ends.
        let mut columns = vec![vec![0f32; resamples]; width];
        let mut weights = [(); BATCH].map(|()| vec![0f32; resamples]);
        for (reviews, rows) in tally.reviews.chunks(BATCH).zip(tally.values.chunks(BATCH * width)) {
            for (weights, review) in weights.iter_mut().zip(reviews) {
                let draws = &self.draws[review * resamples..];
                weights
                    .iter_mut()
                    .zip(draws)
                    .for_each(|(weight, &count)| *weight = f32::from(count));
            }
            for (index, column) in columns.iter_mut().enumerate() {
                let value = |row: usize| rows.get(row * width + index).map_or(0.0, |&v| v as f32);
                add_scaled(column, &weights, std::array::from_fn(value));
            }
        }
        let resample = |index: usize| columns.iter().map(move |column| f64::from(column[index]));
        Sums { total, resampled: (0..resamples).flat_map(resample).collect() }
    }
}

fn add_scaled(sums: &mut [f32], weights: &[Vec<f32>; BATCH], values: [f32; BATCH]) {
    let [a, b, c, d] = weights;
    for ((((sum, a), b), c), d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *sum += (a * values[0] + b * values[1]) + (c * values[2] + d * values[3]);
    }
}

/// A tally's column totals, in the data and in each resample.
pub struct Sums {
    total: Vec<f64>,
    resampled: Vec<f64>,
}

impl Sums {
    pub fn estimate(&self, statistic: impl Fn(&[f64]) -> Outcome) -> Estimate {
        let resamples = self.resampled.chunks_exact(self.total.len().max(1));
        Estimate {
            value: statistic(&self.total),
            resampled: resamples.map(|sums| statistic(sums).ok()).collect(),
        }
    }
}

pub struct Estimate {
    value: Outcome,
    resampled: Vec<Option<f64>>,
}

impl Estimate {
    /// A value that gets no interval.
    pub fn exact(value: Outcome) -> Self {
        Self { value, resampled: Vec::new() }
    }

    /// The difference, resample by resample. `if_none` says why one side is missing.
    pub fn less(&self, other: &Self, if_none: [&'static str; 2]) -> Self {
        let value = match (self.value, other.value) {
            (Ok(first), Ok(second)) => Ok(first - second),
            (Err(_), _) => Err(if_none[0]),
            (_, Err(_)) => Err(if_none[1]),
        };
        let pairs = self.resampled.iter().zip(&other.resampled);
        Self { value, resampled: pairs.map(|(&first, &second)| Some(first? - second?)).collect() }
    }

    pub fn figure(&self) -> Figure {
        match self.value {
            Ok(value) => Figure { value: Some(value), interval: self.interval(), undefined: None },
            Err(why) => Figure { value: None, interval: None, undefined: Some(why.to_owned()) },
        }
    }

    fn interval(&self) -> Option<[f64; 2]> {
        let mut values: Vec<f64> = self.resampled.iter().flatten().copied().collect();
        // An interval from just the few resamples in which the figure is defined would mislead.
        if values.len() * 10 <= self.resampled.len() * 9 {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);
        let tail = values.len() / 40;
        let (low, high) = (values[tail], values[values.len() - 1 - tail]);
        // Reviews that are all alike give an interval of no width, which is not certainty.
        (high - low > 1e-5 * high.abs().max(1.0)).then_some([low, high])
    }
}
