//! The neural models, as plain types. `Candle` implements these.

use std::borrow::Cow;
use std::sync::Arc;

use clausa_corpus::Span;
use clausa_syntax::Word;
use serde::{Deserialize, Serialize};

use crate::{Code, Device, Error, Job};

/// Finds, downloads and loads encoders. A name is a hub name or a folder.
pub trait Neural: Send + Sync {
    fn default_encoder(&self) -> &str;
    /// `None` where the encoder is not on this computer. Never uses the network.
    fn load(&self, name: &str) -> Result<Option<Arc<dyn Encoder>>, Error>;
    fn download(&self, name: &str, job: &Job) -> Result<(), Error>;
    /// [`Neural::load`] on a device, or on the CPU where that one is missing.
    fn load_on(&self, name: &str, _device: Device) -> Result<Option<Arc<dyn Encoder>>, Error> {
        self.load(name)
    }
    /// The choices that this build has.
    fn devices(&self) -> Vec<Device> {
        vec![Device::Auto, Device::Cpu]
    }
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

    /// A copy that works in 8-bit integers, where there can be one.
    fn quantised(&self) -> Result<Option<Arc<dyn Encoder>>, Error> {
        Ok(None)
    }
    /// What each reader makes of a review. Only an encoder that has a starter reader is asked.
    fn read(&self, _readers: &[&Reader], _passage: Passage<'_>) -> Result<Vec<Impression>, Error> {
        Err(runs_no_reader(self.name()))
    }
    /// For each word of a source, the attention of a reader's DPGNN to each word of a target.
    fn align(
        &self,
        _reader: &Reader,
        _passage: Passage<'_>,
        _pair: (usize, usize),
    ) -> Result<Option<Vec<Vec<f32>>>, Error> {
        Ok(None)
    }
    /// Returns the weights.
    fn train_reader(
        &self,
        _syllabus: &Syllabus<'_>,
        _start: Option<&Reader>,
        _job: &Job,
    ) -> Result<Vec<u8>, Error> {
        Err(runs_no_reader(self.name()))
    }
}

pub trait PairScorer: Send + Sync {
    fn classes(&self) -> &[String];
    /// For each pair, each class's probability.
    fn score(&self, pairs: &[Pair<'_>]) -> Result<Vec<Vec<f32>>, Error>;
    /// For each word of the source, its attention to each word of the target.
    fn align(&self, _pair: Pair<'_>) -> Result<Option<Vec<Vec<f32>>>, Error> {
        Ok(None)
    }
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

/// Adapters and heads that read a whole review at once.
pub struct Reader {
    /// Names these very weights.
    pub id: String,
    pub weights: Cow<'static, [u8]>,
}

/// A review, with one dependency tree a clause.
#[derive(Clone, Copy, Debug)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub clauses: &'a [Span],
    pub trees: &'a [Vec<Word>],
}

/// What a reader makes of a review. The last three lists have one entry a clause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impression {
    pub labels: Vec<String>,
    pub link_types: Vec<String>,
    /// Unit vectors.
    pub states: Vec<Vec<f32>>,
    /// The probability of each of `labels`.
    pub chances: Vec<Vec<f32>>,
    /// The other clauses that it was read with.
    pub targets: Vec<Vec<Target>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub clause: usize,
    /// What to add to the log of the ranker's belief in it.
    pub score: f32,
    /// The probability of each link type, given that there is a link.
    pub types: Vec<f32>,
    /// For the likeliest targets, DPGNN's probability of each link type, and then of no link.
    pub dpgnn: Option<Vec<f32>>,
}

/// What a reader is to learn.
pub struct Syllabus<'a> {
    pub labels: Vec<String>,
    pub link_types: Vec<String>,
    pub lessons: Vec<Lesson<'a>>,
}

/// For each clause, its label, and its link's target and type.
pub struct Lesson<'a> {
    pub passage: Passage<'a>,
    pub labels: Vec<Option<usize>>,
    pub links: Vec<Option<(usize, usize)>>,
    /// The targets that the labels allow, each with the log of the ranker's belief in it.
    pub candidates: Vec<Vec<(usize, f32)>>,
}

fn runs_no_reader(name: &str) -> Error {
    Error::new(Code::Model, format!("{name} can't read whole reviews; choose another encoder"))
}
