//! An encoder's `config.json`.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::broken;
use crate::{Error, Result};

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Config {
    #[serde(rename = "vocab_size")]
    pub vocabulary: usize,
    #[serde(rename = "hidden_size")]
    pub width: usize,
    #[serde(rename = "intermediate_size")]
    pub inner_width: usize,
    #[serde(rename = "num_hidden_layers")]
    pub layers: usize,
    #[serde(rename = "num_attention_heads")]
    pub heads: usize,
    #[serde(rename = "max_position_embeddings")]
    pub positions: usize,
    #[serde(rename = "type_vocab_size")]
    pub segments: usize,
    #[serde(rename = "layer_norm_eps", default = "bert_epsilon")]
    pub epsilon: f32,
    /// RoBERTa counts positions from just after its padding id.
    #[serde(skip)]
    pub first_position: usize,
}

fn bert_epsilon() -> f32 {
    1e-12
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| broken(path, cause))?;
        let json: Value = serde_json::from_slice(&bytes).map_err(|cause| broken(path, cause))?;
        let unsupported = |what| Err(Error::UnsupportedEncoder(what));
        // The oldest BERT checkpoints name no type.
        let first_position = match json["model_type"].as_str().unwrap_or("bert") {
            "bert" => 0,
            "roberta" | "xlm-roberta" | "camembert" => {
                (json["pad_token_id"].as_u64().unwrap_or(1) as usize).saturating_add(1)
            }
            other => return unsupported(format!("is of the {other} architecture")),
        };
        for (key, known) in [("hidden_act", "gelu"), ("position_embedding_type", "absolute")] {
            if let Some(other) = json[key].as_str().filter(|&value| value != known) {
                return unsupported(format!("has {other} as its {key}"));
            }
        }
        let read = Self::deserialize(json).map_err(|cause| broken(path, cause))?;
        let config = Self { first_position, ..read };
        let sizes = [config.width, config.inner_width, config.heads, config.segments];
        if sizes.contains(&0)
            || !(1..=1024).contains(&config.layers)
            || !config.width.is_multiple_of(config.heads)
            || config.longest() < 8
        {
            return Err(broken(path, "its sizes make no encoder"));
        }
        Ok(config)
    }

    /// The most tokens in a sequence.
    pub fn longest(&self) -> usize {
        self.positions.saturating_sub(self.first_position)
    }
}
