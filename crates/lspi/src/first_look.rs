//! The policy without history, which scores each clause from its features alone.
//!
//! Without windows the next state does not depend on the action, so the discounted future is the
//! same for every label, and LSTD-Q ranks labels exactly as a ridge regression of the reward does.

use serde::{Deserialize, Serialize};

use crate::features::DENSE;
use crate::hashing::BUCKETS;
use crate::ridge::{add_scaled, dot};
use crate::{Error, Features};

/// Weights are whole multiples of this. Most then take one byte, and a score moves by about 0.001.
const STEP: f32 = 1.0 / 512.0;
/// How many numbers compare a clause's encoder state with others in its review.
const LIKENESSES: usize = 5;
/// The typical length of a state among the features.
const STATE_SCALE: f32 = 0.85;

/// How a policy takes in encoder states. Encoders differ widely in how far their states spread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StateScaling {
    pub mean: Vec<f32>,
    pub scale: f32,
}

impl StateScaling {
    /// `None` unless all the reviews have states.
    pub fn fit(reviews: &[&Features]) -> Option<Self> {
        let states: Option<Vec<_>> = reviews.iter().map(|review| review.states.as_ref()).collect();
        let states: Vec<_> = states?.into_iter().flatten().collect();
        let mut mean = vec![0.0; states.first()?.len()];
        states.iter().for_each(|state| add_scaled(&mut mean, state, 1.0 / states.len() as f32));
        // States have unit length. One imagined outlier keeps a handful from being blown up.
        let variance = (1.0 - dot(&mean, &mean)).max(0.0) + 1.0 / states.len() as f32;
        Some(Self { mean, scale: variance.sqrt().recip() })
    }

    fn apply(&self, review: &Features) -> Result<Vec<Vec<f32>>, Error> {
        let (expected, found) =
            (self.mean.len(), review.state_width().ok_or(Error::MissingStates)?);
        if found != expected {
            return Err(Error::StateWidth { expected, found });
        }
        let scale = |state: &[f32]| {
            state.iter().zip(&self.mean).map(|(value, mean)| self.scale * (value - mean)).collect()
        };
        Ok(review.states.iter().flatten().map(|state| scale(state)).collect())
    }
}

/// How many dense features a clause has.
pub(crate) fn dense_width(scaling: Option<&StateScaling>) -> usize {
    DENSE + scaling.map_or(0, |scaling| LIKENESSES + scaling.mean.len())
}

/// The dense features of each clause in turn: the hand-built ones, then the encoder's.
pub(crate) fn dense_rows(
    review: &Features,
    scaling: Option<&StateScaling>,
) -> Result<Vec<f32>, Error> {
    let Some(scaling) = scaling.filter(|_| !review.is_empty()) else {
        return Ok(review.clauses.iter().flat_map(|clause| clause.dense()).collect());
    };
    let states = scaling.apply(review)?;
    let mut mean = vec![0.0; scaling.mean.len()];
    states.iter().for_each(|state| add_scaled(&mut mean, state, 1.0 / states.len() as f32));
    let mut rows = Vec::with_capacity(review.len() * dense_width(Some(scaling)));
    for (index, (clause, state)) in review.clauses.iter().zip(&states).enumerate() {
        let like = |other: usize| {
            states.get(other).filter(|_| other != index).map_or(0.0, |other| dot(state, other))
        };
        let others = [0, index.wrapping_sub(1), index + 1, states.len() - 1];
        rows.extend(clause.dense());
        rows.push(dot(state, &mean));
        rows.extend(others.map(like));
        rows.extend(state.iter().map(|value| STATE_SCALE * value));
    }
    Ok(rows)
}

/// One weight a label for each feature in turn, the sparse features first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FirstLook(pub Vec<i16>);

impl FirstLook {
    pub fn from_weights(weights: impl Iterator<Item = f32>) -> Self {
        Self(weights.map(|weight| (weight / STEP).round() as i16).collect())
    }

    pub fn weights(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|&steps| f32::from(steps) * STEP)
    }

    /// One score a label for each clause in turn, from the review's [`dense_rows`].
    pub fn scores(&self, review: &Features, rows: &[f32], labels: usize) -> Vec<f32> {
        let mut scores = vec![0.0; review.len() * labels];
        let rows = rows.chunks(self.0.len() / labels - BUCKETS);
        for ((scores, clause), row) in scores.chunks_mut(labels).zip(&review.clauses).zip(rows) {
            let sparse = clause.terms.iter().map(|&(bucket, value)| (usize::from(bucket), value));
            for (feature, value) in sparse.chain((BUCKETS..).zip(row.iter().copied())) {
                let weights = scores.iter_mut().zip(&self.0[feature * labels..]);
                weights.for_each(|(score, &steps)| *score += value * STEP * f32::from(steps));
            }
        }
        scores
    }
}
