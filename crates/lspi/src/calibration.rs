//! Turns Q-values into probabilities.

/// For a policy with no held-out clause to go by.
pub(crate) const DEFAULT_TEMPERATURE: f32 = 0.25;
/// The starting temperature counts as much as this many held-out clauses.
const TRUST_IN_START: f32 = 100.0;

pub(crate) fn softmax(values: &[f32], temperature: f32) -> Vec<f32> {
    let most = values.iter().copied().fold(f32::MIN, f32::max);
    let mut chances: Vec<f32> = values.iter().map(|q| ((q - most) / temperature).exp()).collect();
    let sum: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
    chances
}

/// The temperature that makes the right labels likeliest, kept near `start` while they are few.
pub(crate) fn fit_temperature(held_out: &[(Vec<f32>, usize)], start: f32) -> f32 {
    // The likelihood's slope has the sign of this, which falls as the temperature rises.
    let overconfidence = |temperature: f32| -> f32 {
        let excess = |(values, right): &(Vec<f32>, usize)| {
            let chances = softmax(values, temperature);
            chances.iter().zip(values).map(|(chance, q)| chance * (q - values[*right])).sum::<f32>()
        };
        held_out.iter().map(excess).sum()
    };
    let (mut low, mut high) = (0.05f32.ln(), 2.0f32.ln());
    for _ in 0..16 {
        let middle = (low + high) / 2.0;
        if overconfidence(middle.exp()) >= 0.0 { low = middle } else { high = middle }
    }
    let count = held_out.len() as f32;
    ((count * low + TRUST_IN_START * start.ln()) / (count + TRUST_IN_START)).exp()
}
