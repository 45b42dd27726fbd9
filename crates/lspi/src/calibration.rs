//! Turns Q-values into probabilities.

use crate::Features;

/// For a policy with no held-out clause to go by.
pub(crate) const DEFAULT_TEMPERATURE: f32 = 0.25;
/// The starting temperature counts as much as this many held-out clauses.
const TRUST_IN_START: f32 = 100.0;
/// Over about this much probability, the linear curve bends to meet 0.
const BEND: f32 = 0.03;
/// What it shares among all the labels, so that none is ever certain.
const DOUBT: f32 = 0.012;

/// How probabilities rise with Q. Neither changes the labels' order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    Softmax,
    /// In step with Q, at the default temperature one for one. With guesses to follow, Q is
    /// already close to a probability, and a softmax would overrate a narrow lead.
    Linear,
}

impl Curve {
    pub fn of(review: &Features) -> Self {
        if review.guesses.is_some() { Self::Linear } else { Self::Softmax }
    }

    pub fn probabilities(self, values: &[f32], temperature: f32) -> Vec<f32> {
        match self {
            Self::Softmax => softmax(values, temperature),
            Self::Linear => linear(values, DEFAULT_TEMPERATURE / temperature),
        }
    }

    /// The temperature that makes the right labels likeliest, kept near `start` while they are few.
    pub fn fit_temperature(self, held_out: &[(Vec<f32>, usize)], start: f32) -> f32 {
        // The loss's slope has the sign of this, which falls as the temperature rises.
        let overconfidence = |temperature: f32| -> f32 {
            let excess = |(values, right): &(Vec<f32>, usize)| {
                let chances = self.probabilities(values, temperature);
                chances
                    .iter()
                    .zip(values)
                    .map(|(chance, q)| chance * (q - values[*right]))
                    .sum::<f32>()
            };
            held_out.iter().map(excess).sum()
        };
        let fitted = bisect(0.05f32.ln(), 2.0f32.ln(), |log| overconfidence(log.exp()) >= 0.0);
        let count = held_out.len() as f32;
        ((count * fitted + TRUST_IN_START * start.ln()) / (count + TRUST_IN_START)).exp()
    }
}

pub(crate) fn softmax(values: &[f32], temperature: f32) -> Vec<f32> {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    normalised(values.iter().map(|q| ((q - most) / temperature).exp()).collect())
}

/// `slope × Q`, shifted so that its positive parts add up to 1.
fn linear(values: &[f32], slope: f32) -> Vec<f32> {
    let most = values.iter().copied().fold(f32::MIN, f32::max);

    let shifted = |shift: f32| {
        let softplus = |x: f32| x.max(0.0) + BEND * (-x.abs() / BEND).exp().ln_1p();
        values.iter().map(move |q| softplus(slope * (q - most) + shift))
    };
    let shift = bisect(0.0, 1.0, |shift| shifted(shift).sum::<f32>() < 1.0);
    normalised(shifted(shift).map(|chance| chance + DOUBT / values.len() as f32).collect())
}

fn normalised(mut chances: Vec<f32>) -> Vec<f32> {
    let sum: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
    chances
}

/// The greatest number between the two that `is_low`.
fn bisect(mut low: f32, mut high: f32, is_low: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        if is_low(middle) { low = middle } else { high = middle }
    }
    low
}
