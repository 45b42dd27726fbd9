//! The dual prior graph neural network of Sun et al. (2022), which classifies a pair of clauses.

mod graph;
mod model;
mod network;
mod optimiser;
mod settings;
mod states;
mod storage;
mod training;

use std::ops::ControlFlow;

pub use graph::{Component, Node, Pair};
pub use settings::{Settings, Shape, Tuning};

use crate::encoder::Weights;
use crate::{Encoder, Error, Result};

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

impl Dpgnn {
    /// Learns from pairs, each with the position of its class in `classes`.
    ///
    /// With `dev` pairs, training stops once they stop improving, and keeps the best epoch. With
    /// a `start`, it continues that model and takes its shape; classes are matched by name.
    /// `progress` gets the share done, and cancels with `Break`.
    pub fn train(
        encoder: &Encoder,
        classes: &[String],
        examples: &[(Pair, usize)],
        dev: &[(Pair, usize)],
        start: Option<&Dpgnn>,
        settings: &Settings,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        start.map_or(Ok(()), |start| start.check(encoder))?;
        Ok(training::train(encoder, classes, examples, dev, start, settings, progress)?)
    }

    /// For each pair, the probability of each of [`Dpgnn::classes`].
    pub fn score(&self, encoder: &Encoder, pairs: &[Pair]) -> Result<Vec<Vec<f32>>> {
        self.check(encoder)?;
        Ok(model::score(self, encoder, pairs)?)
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
        if self.encoder == encoder.fingerprint() {
            return Ok(());
        }
        let (trained_on, given) = (self.encoder.clone(), encoder.fingerprint().to_owned());
        Err(Error::OtherEncoder { trained_on, given })
    }
}

impl std::fmt::Debug for Dpgnn {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Dpgnn({:?} on {})", self.classes, self.encoder)
    }
}
