//! What can be chosen about a network and its training.

use serde::{Deserialize, Serialize};

use crate::Reading;
use crate::encoder::Config;

/// What is fixed when a network is made. It is stored with the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The width that the probed states are projected to, through a ReLU. `None` keeps the encoder's, with no
    /// projection, as the paper does.
    pub width: Option<usize>,
    pub reading: Reading,
    /// The most tokens in a pair, special ones included. Longer pairs are cut.
    pub max_tokens: usize,
}

/// How much of the encoder is trained. What is trained is stored with the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tuning {
    Frozen,
    TopLayers(usize),
    /// Every layer and the embeddings.
    Whole,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub shape: Shape,
    pub tuning: Tuning,
    pub seed: u64,
    pub epochs: usize,
    /// How many epochs the dev pairs may go without improving.
    pub patience: usize,
    pub batch_size: usize,
    /// The head's peak learning rate.
    pub learning_rate: f64,
    pub encoder_learning_rate: f64,
    pub weight_decay: f64,
    pub dropout: f32,
    /// A class weighs its frequency to the power of minus this: 0 is no weighting, and 1 makes
    /// all classes weigh the same in sum.
    pub balance: f32,
    /// How many examples the model that is continued counts for. With `n` new ones, its weights
    /// learn at `n / (n + start_examples)` of the rate, so that a handful changes it little.
    pub start_examples: usize,
    /// The memory for what frozen layers computed. The rest goes to a temporary file.
    pub cache_bytes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shape: Shape { width: Some(64), reading: Reading::Together, max_tokens: 128 },
            tuning: Tuning::Frozen,
            seed: 0,
            epochs: 4,
            patience: 5,
            batch_size: 32,
            learning_rate: 2e-3,
            encoder_learning_rate: 5e-5,
            weight_decay: 0.01,
            dropout: 0.1,
            balance: 1.0,
            start_examples: 4000,
            cache_bytes: 1_000_000_000,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        self.shape.check()?;
        let rates = [self.learning_rate, self.encoder_learning_rate, self.weight_decay];
        if self.epochs == 0 || self.batch_size == 0 {
            Err("epochs and batch_size must be at least 1")
        } else if !rates.iter().all(|rate| rate.is_finite() && *rate >= 0.0) {
            Err("the learning rates and weight_decay must be 0 or more")
        } else if !(0.0..1.0).contains(&self.dropout) || !(0.0..=1.0).contains(&self.balance) {
            Err("dropout must be at least 0 and under 1, and balance from 0 to 1")
        } else {
            Ok(())
        }
    }
}

impl Shape {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        if self.width.is_some_and(|width| !(1..=4096).contains(&width)) {
            Err("the width must be from 1 to 4096")
        } else if !(8..=8192).contains(&self.max_tokens) {
            Err("max_tokens must be from 8 to 8192")
        } else {
            Ok(())
        }
    }
}

impl Tuning {
    /// How many layers, from the bottom, stay as they are.
    pub(super) fn frozen_layers(self, config: &Config) -> usize {
        match self {
            Self::Frozen => config.layers,
            Self::TopLayers(count) => config.layers.saturating_sub(count),
            Self::Whole => 0,
        }
    }

    /// Whether the encoder's weight of this name is trained.
    pub(super) fn trains(self, name: &str, config: &Config) -> bool {
        let layer = name.strip_prefix("encoder.layer.").and_then(|rest| rest.split('.').next());
        match layer.and_then(|layer| layer.parse::<usize>().ok()) {
            Some(layer) => layer >= self.frozen_layers(config),
            None => self == Self::Whole,
        }
    }
}
