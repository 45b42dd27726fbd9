//! What can be chosen about a network and its training.

use serde::{Deserialize, Serialize};

use crate::encoder::{Config, WeightPlan};
use crate::{Encoder, PairEncoding};

/// An encoder or a graph that is wider than this is trained more gently.
const WIDE: usize = 512;

/// What is fixed when a network is made. It is stored with the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The width that the probed states are projected to, through a ReLU. `None` keeps the
    /// encoder's, with no projection, as the paper does.
    pub width: Option<usize>,
    pub reading: PairEncoding,
    /// The most tokens in a pair, special ones included. Longer pairs are cut.
    pub max_tokens: usize,
    #[serde(default)]
    pub probe: Probe,
    #[serde(default)]
    pub variant: Variant,
}

/// What shares one mix of the encoder's layers: the rows of the paper's Table 5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probe {
    #[default]
    Pair,
    Component,
    Word,
}

/// The whole network, an ablation of the paper's Table 4, or its baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variant {
    #[default]
    Full,
    /// "w/o MDG"
    NoDependencyGraph,
    /// "w/o DI": GAT joins all of a component's vertices, whatever its tree.
    NoTrees,
    /// "w/o PG"
    NoProbingGraph,
    /// "w/o PR": the vertices start from the last layer's states.
    NoProbedStates,
    /// No graph: a linear classifier of the first token's last state.
    Plain,
}

/// How much of the encoder is trained. What is trained is stored with the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tuning {
    Frozen,
    /// Low-rank adapters of this rank (Hu et al., 2022), on every layer's queries and values.
    Adapters(usize),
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
    /// The peak learning rate of the head, and of adapters.
    pub learning_rate: f64,
    pub encoder_learning_rate: f64,
    pub weight_decay: f64,
    pub dropout: f32,
    /// A class weighs its frequency to the power of minus this: 0 is no weighting, and 1 makes
    /// all classes weigh the same in sum.
    pub balance: f32,
    /// The memory for what frozen layers computed. The rest goes to a temporary file.
    pub cache_bytes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shape: Shape {
                width: Some(64),
                reading: PairEncoding::Together,
                max_tokens: 128,
                probe: Probe::Pair,
                variant: Variant::Full,
            },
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
            cache_bytes: 1_000_000_000,
        }
    }
}

impl Settings {
    /// Tunes every layer for a few epochs, which a small encoder does in minutes on a laptop.
    pub fn fine_tuning(encoder: &Encoder) -> Self {
        let (usual, is_wide) = (Self::default(), encoder.width() > WIDE);
        Self {
            shape: Shape { width: usual.shape.width.filter(|_| is_wide), ..usual.shape },
            tuning: Tuning::TopLayers(encoder.transformer.config.layers),
            learning_rate: 5e-4,
            encoder_learning_rate: if is_wide { 3e-5 } else { 1e-4 },
            ..usual
        }
    }

    /// Those of the paper's section 4.4. It gives no number of epochs.
    pub fn paper() -> Self {
        let usual = Self::default();
        Self {
            shape: Shape { width: None, ..usual.shape },
            tuning: Tuning::Whole,
            epochs: 20,
            learning_rate: 1e-3,
            encoder_learning_rate: 1e-5,
            weight_decay: 1e-3,
            balance: 0.0,
            ..usual
        }
    }

    /// The peak learning rate of a weight that the encoder does not have. A step moves the
    /// biaffine's scores by the square of the graphs' width, so a wide one needs less to settle.
    pub(super) fn rate_of(&self, plan: &WeightPlan, encoder: &Encoder) -> f64 {
        let is_wide = self.shape.width.unwrap_or(encoder.width()) > WIDE;
        let is_slowed = is_wide && plan.name.starts_with("biaffine.");
        self.learning_rate / if is_slowed { plan.dims[1] as f64 } else { 1.0 }
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        self.shape.check()?;
        self.tuning.check()?;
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
    pub(super) fn check(self) -> Result<(), &'static str> {
        match self {
            Self::Adapters(0 | 257..) => Err("the rank of adapters must be from 1 to 256"),
            _ => Ok(()),
        }
    }

    /// An adapter adds `input × down × up` to a projection, and starts as nothing.
    pub(super) fn adapters(self, config: &Config) -> Vec<WeightPlan> {
        let Self::Adapters(rank) = self else { return Vec::new() };
        let (width, mut plan) = (config.width, Vec::new());
        for layer in 0..config.layers {
            for part in ["query", "value"] {
                let name = |end| format!("encoder.layer.{layer}.attention.self.{part}.{end}");
                let bound = (width as f32).sqrt().recip();
                plan.push(WeightPlan { name: name("down"), dims: vec![width, rank], bound });
                plan.push(WeightPlan { name: name("up"), dims: vec![rank, width], bound: 0.0 });
            }
        }
        plan
    }

    /// How many layers, from the bottom, stay as they are.
    pub(super) fn frozen_layers(self, config: &Config) -> usize {
        match self {
            Self::Frozen => config.layers,
            Self::TopLayers(count) => config.layers.saturating_sub(count),
            Self::Adapters(_) | Self::Whole => 0,
        }
    }

    /// Whether the encoder's weight of this name is trained.
    pub(super) fn trains(self, name: &str, config: &Config) -> bool {
        let layer = name.strip_prefix("encoder.layer.").and_then(|rest| rest.split('.').next());
        match layer.and_then(|layer| layer.parse::<usize>().ok()) {
            Some(layer) => {
                !matches!(self, Self::Adapters(_)) && layer >= self.frozen_layers(config)
            }
            None => self == Self::Whole,
        }
    }
}
