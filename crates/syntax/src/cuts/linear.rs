//! Logistic regression over hashed cues, trained by AdaGrad.

use serde::{Deserialize, Serialize};

use crate::network::sigmoid;
use crate::weights::{ByFeature, mix};

/// Stored weights are whole multiples of this.
const STEP: f32 = 1.0 / 128.0;
/// One cue in this many is hidden from each training case.
const DROPOUT: u64 = 3;
/// Nearly all places are plainly no cut. Passing over them keeps their cues out of the table.
const SMALLEST_ERROR: f32 = 0.003;

/// A place to learn from.
pub struct Case {
    pub cues: Vec<u32>,
    /// The log-odds that the weights are added to.
    pub prior: f32,
    pub is_cut: bool,
}

/// The differences between successive cues, in rising order, and their weights.
type Stored = (Vec<u32>, Vec<i16>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Linear(ByFeature<f32>);

impl Linear {
    pub fn score(&self, cues: &[u32]) -> f32 {
        cues.iter().filter_map(|cue| self.0.get(cue)).sum()
    }

    pub fn learn(cases: &[Case], epochs: u64, rate: f32) -> Self {
        // Each cue's weight, and the sum of its squared errors.
        let (mut weights, mut kept) = (ByFeature::<(f32, f32)>::default(), Vec::new());
        for epoch in 0..epochs {
            let mut order: Vec<_> =
                (0..cases.len()).map(|at| (mix(mix(epoch, 0), at as u64), at)).collect();
            order.sort_unstable();
            for (seed, at) in order {
                let Case { cues, prior, is_cut } = &cases[at];
                let is_kept =
                    |cue: &&u32| !(mix(seed, (**cue).into()) >> 40).is_multiple_of(DROPOUT);
                kept.clear();
                kept.extend(cues.iter().filter(is_kept).copied());
                let sum: f32 = kept.iter().filter_map(|cue| weights.get(cue)).map(|w| w.0).sum();
                let score = prior + sum * DROPOUT as f32 / (DROPOUT - 1) as f32;
                let error = sigmoid(score) - f32::from(*is_cut);
                for &cue in kept.iter().take_while(|_| error.abs() > SMALLEST_ERROR) {
                    let (weight, squares) = weights.entry(cue).or_insert((0.0, 1.0));
                    *squares += error * error;
                    *weight -= rate * error / squares.sqrt();
                }
            }
        }
        Self(weights.into_iter().map(|(cue, (weight, _))| (cue, weight)).collect())
    }

    /// With only so many weights: the largest.
    pub fn pruned(self, most: usize) -> Self {
        let mut weights: Vec<_> = self.0.into_iter().collect();
        weights.sort_unstable_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0)));
        Self(weights.into_iter().take(most).collect())
    }
}

impl From<Stored> for Linear {
    fn from((steps, weights): Stored) -> Self {
        let cues = steps.into_iter().scan(0, |cue, step| {
            *cue += step;
            Some(*cue)
        });
        Self(cues.zip(weights).map(|(cue, weight)| (cue, f32::from(weight) * STEP)).collect())
    }
}

impl From<Linear> for Stored {
    fn from(linear: Linear) -> Self {
        let mut weights: Vec<_> = linear.0.into_iter().collect();
        weights.sort_unstable_by_key(|entry| entry.0);
        let mut last = 0;
        let stored = |(cue, weight): (u32, f32)| {
            (cue - std::mem::replace(&mut last, cue), (weight / STEP).round() as i16)
        };
        weights.into_iter().map(stored).unzip()
    }
}
