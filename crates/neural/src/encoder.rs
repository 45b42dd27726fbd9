//! A pretrained encoder of the BERT or RoBERTa architecture, with its tokenizer.

mod attention;
mod config;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
mod frozen;
mod input;
pub(crate) mod kernels;
pub(crate) mod operations;
mod pieces;
mod random;
mod transformer;
mod weights;
mod word_table;

use std::path::Path;
use std::sync::Arc;

use candle_core::{DType, Tensor};

pub(crate) use config::Config;
pub(crate) use input::Input;
pub(crate) use kernels::MASKED;
pub(crate) use operations::{gelu, linear, softmax};
pub use pieces::PairEncoding;
pub(crate) use pieces::{Pieces, Sequence, Token};
pub(crate) use random::WORDS;
pub(crate) use transformer::Transformer;
pub(crate) use weights::{WeightPlan, Weights, shapes};

use crate::dropout::Dropout;
use crate::error::Fallible;
use crate::{DeviceChoice, Error, Result};

pub(crate) const CONFIG_FILE: &str = "config.json";
pub(crate) const TOKENIZER_FILE: &str = "tokenizer.json";
pub(crate) const WEIGHTS_FILE: &str = "model.safetensors";

pub struct Encoder {
    pub(crate) transformer: Transformer,
    pub(crate) pieces: Arc<Pieces>,
    fingerprint: String,
    /// A warning, where it is on the CPU because a GPU could not be used.
    pub fallback: Option<String>,
}

/// The numbers that a CPU multiplies in the layers that are not being trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    /// 8-bit integers, where the processor is faster at those. They take a sixth of the memory.
    Int8,
    /// The same for an encoder that is wide enough to lose nothing by it, and else exact.
    Usual,
}

/// All that the encoder computed for one text or pair.
#[derive(Clone, Debug)]
pub struct Trace {
    /// Token ids, with the special tokens.
    pub ids: Vec<u32>,
    /// Each token's segment id.
    pub segments: Vec<u32>,
    pub layers: Vec<Layer>,
}

/// One layer's output, a row for each token.
#[derive(Clone, Debug)]
pub struct Layer {
    pub states: Vec<Vec<f32>>,
    /// The mean over the heads.
    pub attention: Vec<Vec<f32>>,
}

impl Encoder {
    /// Reads `config.json`, `tokenizer.json` and `model.safetensors` from `folder`.
    pub fn load(folder: &Path, device: DeviceChoice) -> Result<Self> {
        Self::load_in(Precision::Exact, folder, device)
    }

    pub fn load_in(precision: Precision, folder: &Path, device: DeviceChoice) -> Result<Self> {
        let device = crate::device::open(device)?;
        let config = Config::read(&folder.join(CONFIG_FILE))?;
        let pieces = Arc::new(Pieces::read(&folder.join(TOKENIZER_FILE), &config)?);
        let path = folder.join(WEIGHTS_FILE);
        let weights::WeightsFile { mut weights, words, fingerprint } =
            weights::read(&path, &config).map_err(|cause| broken(&path, cause))?;
        for weight in weights.values_mut() {
            *weight = crate::device::upload(weight, &device)?;
        }
        let transformer = Transformer::new(config, device, weights)
            .frozen(precision, words)
            .map_err(computing)?;
        Ok(Self { transformer, pieces, fingerprint, fallback: None })
    }

    /// The same encoder, run by candle's own operations as on Metal. That is slower, and serves
    /// to check the fused ones.
    #[must_use]
    pub fn unfused(mut self) -> Self {
        // Where this fails, the first use of a weight gives the error.
        if let Ok(unpacked) = self.transformer.unpacked(0..self.depth()) {
            self.transformer = unpacked;
        }
        self.transformer.path = operations::Path::Plain;
        self
    }

    /// A copy that works in half precision, which on a GPU scores faster. It is not for training.
    pub fn halved(&self) -> Result<Self> {
        let mut transformer = self.transformer.unpacked(0..self.depth()).map_err(computing)?;
        (transformer.path, transformer.dtype) = (operations::Path::Plain, DType::F16);
        for weight in transformer.weights.values_mut() {
            *weight = weight.to_dtype(DType::F16).map_err(computing)?;
        }
        Ok(self.with(transformer))
    }

    /// What it works in, which may be more exact than was asked for.
    pub fn precision(&self) -> Precision {
        if self.transformer.quantised.is_empty() { Precision::Exact } else { Precision::Int8 }
    }

    /// `cpu`, `cuda` or `metal`.
    pub fn device_name(&self) -> &'static str {
        crate::device::name(&self.transformer.device)
    }

    /// The start of the weights' SHA-256.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The length of a state, and so of a vector from [`Encoder::embed`].
    pub fn width(&self) -> usize {
        self.transformer.config.width
    }

    /// How many layers it has.
    pub fn depth(&self) -> usize {
        self.transformer.config.layers
    }

    /// For each text, the mean of the last layer over all tokens, scaled to length 1.
    /// A text that is too long for the encoder is cut.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let sequences = texts.iter().map(|text| self.pieces.single(text));
        let sequences = sequences.collect::<Result<Vec<_>>>()?;
        let sums = |members: &[&Sequence]| self.summed_states(members);
        let mut vectors = self.transformer.in_batches(&sequences, Sequence::len, sums)?;
        for vector in &mut vectors {
            let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
            vector.iter_mut().for_each(|value| *value /= length);
        }
        Ok(vectors)
    }

    /// Each layer's states and attention, for one text or for a pair read together.
    pub fn trace(&self, first: &str, second: Option<&str>) -> Result<Trace> {
        let sequence = match second {
            Some(second) => {
                self.pieces.pair([first, second], PairEncoding::Together, usize::MAX)?
            }
            None => self.pieces.single(first)?,
        };
        Ok(Trace {
            ids: sequence.tokens.iter().map(|token| token.id).collect(),
            segments: sequence.tokens.iter().map(|token| token.segment).collect(),
            layers: self.layers(&sequence)?,
        })
    }

    /// Fails unless this is the encoder that a model was trained on.
    pub(crate) fn check_fingerprint(&self, trained_on: &str) -> Result<()> {
        if trained_on == self.fingerprint {
            return Ok(());
        }
        Err(Error::OtherEncoder {
            trained_on: trained_on.to_owned(),
            given: self.fingerprint.clone(),
        })
    }

    fn with(&self, transformer: Transformer) -> Self {
        let (fingerprint, fallback) = (self.fingerprint.clone(), self.fallback.clone());
        Self { transformer, pieces: self.pieces.clone(), fingerprint, fallback }
    }

    fn layers(&self, sequence: &Sequence) -> Fallible<Vec<Layer>> {
        let input = self.transformer.input(&[sequence])?;
        let all = 0..self.transformer.config.layers;
        let outputs = self.transformer.run(&input, None, all, &mut Dropout::off())?;
        let layer = |(states, attention): (Tensor, Tensor)| {
            Ok(Layer { states: states.to_vec2()?, attention: attention.squeeze(0)?.to_vec2()? })
        };
        outputs.into_iter().map(layer).collect()
    }

    fn summed_states(&self, sequences: &[&Sequence]) -> Fallible<Vec<Vec<f32>>> {
        let input = self.transformer.input(sequences)?;
        let states = self.transformer.states_after(&input, self.transformer.config.layers)?;
        Ok(input.sum_each(&states)?.to_vec2()?)
    }
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Encoder({} on {})", self.fingerprint, self.device_name())
    }
}

fn computing(cause: candle_core::Error) -> Error {
    Error::Compute(cause.to_string())
}

fn broken(path: &Path, cause: impl ToString) -> Error {
    Error::BrokenEncoder { path: path.to_owned(), cause: cause.to_string() }
}
