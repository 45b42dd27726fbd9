//! The neural models, as plain types. `Candle` implements these.

use std::sync::Arc;

use clausa_syntax::Word;

use crate::{Error, Job};

/// Finds, downloads and loads encoders. A name is a hub name or a folder.
pub trait Neural: Send + Sync {
    fn default_encoder(&self) -> &str;
    /// `None` where the encoder is not on this computer. Never uses the network.
    fn load(&self, name: &str) -> Result<Option<Arc<dyn Encoder>>, Error>;
    fn download(&self, name: &str, job: &Job) -> Result<(), Error>;
}

pub trait Encoder: Send + Sync {
    fn name(&self) -> &str;
    /// Identifies the weights. A model trained over one encoder means nothing over another.
    fn fingerprint(&self) -> &str;
    fn device(&self) -> &str;
    /// One unit vector a text.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error>;
    /// Trains DPGNN, from the weights `start` if given, and returns its weights.
    fn train_pairs(
        &self,
        classes: &[String],
        examples: &[(Pair<'_>, usize)],
        start: Option<&[u8]>,
        job: &Job,
    ) -> Result<Vec<u8>, Error>;
    fn load_pairs(&self, weights: &[u8]) -> Result<Box<dyn PairScorer>, Error>;
}

pub trait PairScorer: Send + Sync {
    fn classes(&self) -> &[String];
    /// For each pair, each class's probability.
    fn score(&self, pairs: &[Pair<'_>]) -> Result<Vec<Vec<f32>>, Error>;
}

/// A clause with its dependency tree.
#[derive(Clone, Copy, Debug)]
pub struct Parsed<'a> {
    pub text: &'a str,
    pub words: &'a [Word],
}

#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    pub source: Parsed<'a>,
    pub target: Parsed<'a>,
}
