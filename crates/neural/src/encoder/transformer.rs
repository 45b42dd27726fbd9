//! The BERT network. Unlike candle's own it gives every layer's states and attention, and any of
//! its weights can be trained. States are packed: [tokens, width].

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use candle_core::{DType, Device, Result, Tensor, bail};

use super::attention::Attention;
use super::kernels::Quantised;
use super::operations::Path;
use super::{Config, Input, Weights};
use crate::dropout::Dropout;

#[derive(Clone)]
pub(crate) struct Transformer {
    pub config: Config,
    pub device: Device,
    pub weights: Weights,
    pub path: Path,
    /// What the layers work in. Their results are single precision.
    pub dtype: DType,
    /// The linear layers that run in 8-bit integers where no gradient passes through them.
    pub quantised: BTreeMap<String, Arc<Quantised>>,
}

impl Transformer {
    /// This network, with the tuned weights and the adapters among `weights`.
    pub fn with(&self, weights: &Weights) -> Self {
        let mut changed = self.clone();
        let own = |name: &str| name.starts_with("encoder.") || name.starts_with("embeddings.");
        changed.weights.extend(weights.clone().into_iter().filter(|(name, _)| own(name)));
        changed.quantised.retain(|name, _| !weights.contains_key(&format!("{name}.weight")));
        changed
    }

    pub fn quantise(&mut self) -> Result<()> {
        let names = self
            .weights
            .iter()
            .filter(|(name, weight)| name.starts_with("encoder.") && weight.rank() == 2);
        for name in names.filter_map(|(name, _)| name.strip_suffix(".weight")) {
            let layer = Quantised::new(&self.weight(name, "weight")?, &self.weight(name, "bias")?)?;
            self.quantised.insert(name.to_owned(), Arc::new(layer));
        }
        Ok(())
    }

    /// The most tokens in a batch. On a CPU, so few that a job soon notices that it is cancelled.
    pub fn batch_tokens(&self) -> usize {
        let Config { layers, width, inner_width, .. } = self.config;
        let products_a_token = layers * width * (4 * width + 2 * inner_width);
        if self.device.is_cpu() {
            (20_000_000_000 / products_a_token).clamp(128, 768)
        } else {
            8192
        }
    }

    /// The states after the lowest `layers` layers.
    pub fn states_after(&self, input: &Input, layers: usize) -> Result<Tensor> {
        let dropout = &mut Dropout::off();
        let states = self.embeddings(input, dropout)?;
        let attention = Attention::new(input, self.path, states.dtype())?;
        let step =
            |states, layer| self.layer(layer, &states, &attention, dropout).map(|output| output.0);
        (0..layers).try_fold(states, step)?.to_dtype(DType::F32)
    }

    /// For each of `layers`, its states and its attention, averaged over the heads
    /// [sequences, longest, longest]. `below` is the states of the layer before, if any.
    pub fn run(
        &self,
        input: &Input,
        below: Option<Tensor>,
        layers: Range<usize>,
        dropout: &mut Dropout,
    ) -> Result<Vec<(Tensor, Tensor)>> {
        let mut states = below
            .map_or_else(|| self.embeddings(input, dropout), |below| below.to_dtype(self.dtype))?;
        let attention = Attention::new(input, self.path, states.dtype())?;
        let mut outputs = Vec::new();
        for layer in layers {
            let (next, shares) = self.layer(layer, &states, &attention, dropout)?;
            states = next;
            outputs.push((
                states.to_dtype(DType::F32)?,
                attention.mean(&shares)?.to_dtype(DType::F32)?,
            ));
        }
        Ok(outputs)
    }

    fn embeddings(&self, input: &Input, dropout: &mut Dropout) -> Result<Tensor> {
        let look_up = |table: &str, ids| {
            self.weight(&format!("embeddings.{table}_embeddings"), "weight")?.index_select(ids, 0)
        };
        let sum = (look_up("word", &input.ids)? + look_up("token_type", &input.segments)?)?;
        let sum = (sum + look_up("position", &input.positions)?)?;
        dropout.apply(self.normalise("embeddings", &sum)?)
    }

    fn layer(
        &self,
        layer: usize,
        states: &Tensor,
        attention: &Attention,
        dropout: &mut Dropout,
    ) -> Result<(Tensor, Tensor)> {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let project = |part: &str| self.linear(&name(&format!("attention.self.{part}")), states);
        let (mix, shares) =
            attention.attend(&[project("query")?, project("key")?, project("value")?])?;
        let states = self.add_back(&name("attention.output"), &mix, states, dropout)?;
        let inner = self.path.gelu(self.linear(&name("intermediate.dense"), &states)?)?;
        Ok((self.add_back(&name("output"), &inner, &states, dropout)?, shares))
    }

    /// The end of each half of a layer: project, add the residual and normalise.
    fn add_back(
        &self,
        name: &str,
        input: &Tensor,
        residual: &Tensor,
        dropout: &mut Dropout,
    ) -> Result<Tensor> {
        let projected = dropout.apply(self.linear(&format!("{name}.dense"), input)?)?;
        self.normalise(name, &(projected + residual)?)
    }

    fn linear(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let (weight, bias) = (self.weight(name, "weight")?, self.weight(name, "bias")?);
        let quantised = self.quantised.get(name).filter(|_| !input.track_op());
        if !self.weights.contains_key(&format!("{name}.down")) {
            return quantised.map_or_else(
                || self.path.linear(input, &weight, &bias),
                |layer| layer.apply(input),
            );
        }
        let (down, up) = (self.weight(name, "down")?, self.weight(name, "up")?);
        match quantised {
            Some(layer) => layer.apply(input)? + input.matmul(&down)?.matmul(&up)?,
            None => self.path.adapted(input, [&weight, &bias], [&down, &up]),
        }
    }

    fn normalise(&self, name: &str, input: &Tensor) -> Result<Tensor> {
        let (gain, bias) =
            (self.weight(name, "LayerNorm.weight")?, self.weight(name, "LayerNorm.bias")?);
        self.path.layer_norm(input, [&gain, &bias], self.config.epsilon)
    }

    fn weight(&self, name: &str, part: &str) -> Result<Tensor> {
        match self.weights.get(&format!("{name}.{part}")) {
            Some(weight) => weight.to_dtype(self.dtype),
            None => bail!("the encoder has no weight {name}.{part}"),
        }
    }
}
