//! The dual prior graph neural network of Sun et al. (2022), which classifies a pair of clauses.

mod checkpoint;
mod graph;
mod model;
mod network;
mod settings;
mod states;
mod storage;
mod training;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

pub(crate) use graph::{Graph, Masks};
pub(crate) use model::cross_entropy;
pub(crate) use network::{Network, Stack, plan};
pub use settings::{Probe, Settings, Shape, Tuning, Variant};

use self::training::TrainingTask;
use crate::encoder::Weights;
use crate::{Encoder, Pair, Result};

/// A trained network: its head, and any weights of the encoder that training changed.
#[derive(Clone)]
pub struct Dpgnn {
    classes: Vec<String>,
    shape: Shape,
    tuning: Tuning,
    /// The fingerprint of the encoder that it was trained on.
    encoder: String,
    weights: Weights,
}

#[derive(Debug)]
pub struct Trained {
    pub dpgnn: Dpgnn,
    /// The dev pairs' macro-F1 after each epoch.
    pub dev_scores: Vec<f64>,
    /// Whether it went on from a checkpoint.
    pub resumed: bool,
}

impl Dpgnn {
    /// Learns from pairs, each with the position of its class in `classes`.
    ///
    /// With `dev` pairs, training stops once they stop improving, and keeps the best epoch.
    /// `progress` gets the share done, and cancels with `Break`.
    ///
    /// It saves its state to `checkpoint` every few minutes, and when it is cancelled. It resumes
    /// from a checkpoint of the same training, to the same end, and refuses any other. The caller
    /// deletes the file once the model is safe.
    pub fn train(
        encoder: &Encoder,
        classes: &[String],
        examples: &[(Pair, usize)],
        dev: &[(Pair, usize)],
        checkpoint: Option<&Path>,
        settings: &Settings,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Trained> {
        let task = TrainingTask { classes, examples, dev, settings };
        Ok(training::train(encoder, &task, checkpoint, progress)?)
    }

    /// For each weight that it holds, the gradient of the mean cross-entropy of one batch, with
    /// no dropout. It serves to check one implementation or device against another.
    pub fn gradients(
        &self,
        encoder: &Encoder,
        examples: &[(Pair, usize)],
    ) -> Result<BTreeMap<String, Vec<f32>>> {
        self.check(encoder)?;
        Ok(model::gradients(self, encoder, examples)?)
    }

    /// For each pair, the probability of each of [`Dpgnn::classes`].
    pub fn score(&self, encoder: &Encoder, pairs: &[Pair]) -> Result<Vec<Vec<f32>>> {
        self.check(encoder)?;
        Ok(model::score(self, encoder, pairs)?)
    }

    /// For each word of the source, its attention to each word of the target.
    pub fn alignment(&self, encoder: &Encoder, pair: Pair) -> Result<Vec<Vec<f32>>> {
        self.check(encoder)?;
        Ok(model::alignment(self, encoder, pair)?)
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// A safetensors file. The same model always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        storage::write(self)
    }

    pub fn from_bytes(bytes: &[u8], encoder: &Encoder) -> Result<Self> {
        storage::read(bytes, encoder)
    }

    fn check(&self, encoder: &Encoder) -> Result<()> {
        encoder.check_fingerprint(&self.encoder)
    }
}

impl std::fmt::Debug for Dpgnn {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Dpgnn({:?} on {})", self.classes, self.encoder)
    }
}
