//! An encoder with seeded random weights, for benchmarks.

use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, json};

use super::weights::{WeightPlan, shapes};
use super::{Config, Encoder, Pieces, Transformer, Weights, computing};
use crate::error::Fallible;
use crate::{DeviceChoice, Error, Result};

/// Its words are `w000` and on, and each is one piece.
pub(crate) const WORDS: usize = 1000;
const SPECIAL: [&str; 3] = ["[CLS]", "[SEP]", "[UNK]"];

impl Config {
    pub fn sized(layers: usize, width: usize, heads: usize) -> Self {
        let vocabulary = SPECIAL.len() + WORDS;
        Self {
            vocabulary,
            width,
            inner_width: 4 * width,
            layers,
            heads,
            positions: 128,
            segments: 2,
            epsilon: 1e-5,
            first_position: 0,
        }
    }
}

impl Encoder {
    pub(crate) fn random(config: Config, device: DeviceChoice) -> Result<Self> {
        let (device, pieces) = (crate::device::open(device)?, Arc::new(pieces(&config)?));
        let mut generator = ChaCha8Rng::seed_from_u64(0);
        let draw = |(name, dims): (String, Vec<usize>)| {
            let centre = f64::from(name.ends_with("LayerNorm.weight"));
            let plan =
                WeightPlan { bound: (dims[dims.len() - 1] as f32).sqrt().recip(), name, dims };
            Ok((plan.name.clone(), (plan.draw(&mut generator, &device)? + centre)?))
        };
        let weights = shapes(&config).into_iter().map(draw).collect::<Fallible<Weights>>()?;
        let transformer = Transformer::new(config, device, weights).packed().map_err(computing)?;
        Ok(Self { transformer, pieces, fingerprint: "random".into(), fallback: None })
    }
}

fn pieces(config: &Config) -> Result<Pieces> {
    let words =
        SPECIAL.map(String::from).into_iter().chain((0..WORDS).map(|word| format!("w{word:03}")));
    let vocabulary: Map<_, _> = words.zip(0..).map(|(word, id)| (word, json!(id))).collect();
    let tokenizer = json!({
        "version": "1.0",
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 1]},
        "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": vocabulary},
    });
    let file = tempfile::NamedTempFile::new().map_err(Error::Scratch)?;
    std::fs::write(file.path(), tokenizer.to_string()).map_err(Error::Scratch)?;
    Pieces::read(file.path(), config)
}
